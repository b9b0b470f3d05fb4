//! How precise a domain's blocks are, and deriving them.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, codes};

const MASKED: &str = "field value, mask;
    invariant (value & mask) == 0;
    contains (n) = (n & ~mask) == value;
    top = D(0, ~0);";
const ZEROS_AND_ONES: &str = "field zeros, ones;
    contains (n) = (n & zeros) == 0 && (n & ones) == ones;
    invariant (zeros & ones) == 0;
    top = D(0, 0);";
const ENDS: &str = "field lo, hi;
    invariant lo <= hi;
    contains (n) = lo <= n && n <= hi;
    top = D(MIN, MAX);";
/// It forgets that a known 1 decides the bit.
const LOOSE_OR: &str =
    "operator | or (a, b) = D((a.value | b.value) & ~(a.mask | b.mask), a.mask | b.mask);";

fn domain(ty: &str, members: &[&str]) -> String {
    format!("domain D extends {ty}\n  begin\n    {}\n  end\n", members.join("\n    "))
}

fn blocks(sandbox: &Sandbox, flags: &str) -> Value {
    sandbox.json(&format!("table a.basl {flags}"))["domains"][0]["operations"].take()
}

fn qualities(report: &Value) -> Vec<(&str, Option<bool>)> {
    let derived = report["derived"].as_array().unwrap_or_else(|| panic!("{report}"));
    derived
        .iter()
        .map(|block| (block["operation"].as_str().unwrap(), block["best"].as_bool()))
        .collect()
}

#[test]
fn a_loose_block_gets_an_example_and_its_share() {
    let blocks = blocks(&Sandbox::with("a.basl", domain("u64", &[MASKED, LOOSE_OR])), "");
    // Of the 9 cases of each bit, 2 are loose.
    let share = json!({"bits": 4, "exact": 7 * 7 * 7 * 7, "of": 9 * 9 * 9 * 9, "exhaustive": true});
    let example =
        json!({"args": ["D(1, 0)", "D(0, 1)"], "gives": "D(0, 1)", "would_do": "D(1, 0)"});
    assert_eq!(
        blocks["or"],
        json!({"origin": "written", "best": false, "share": share, "example": example})
    );
    assert_eq!(blocks["contains"]["best"], Value::Null);
}

#[test]
fn the_best_at_a_narrow_width_need_not_be_so_at_the_real_one() {
    let join = "best join (a, b) = a.lo > 0 && a.hi >> 1 >> 1 >> 1 >> 1 == 5 ? T : D(min(a.lo, b.lo), max(a.hi, b.hi));";
    let sandbox = Sandbox::with("a.basl", domain("long", &[ENDS, join]));
    sandbox.basl("check a.basl --as i4").expect(0);
    let report = sandbox.json("check a.basl");
    assert_eq!(
        (codes(&report), &report["unsound"][0]["operation"]),
        (vec!["E0313"], &json!("join"))
    );
    sandbox.basl("build a.basl").expect(1);
    assert_eq!(qualities(&sandbox.json("fix a.basl")), [("join", Some(true))]);
    assert!(
        sandbox.read("a.basl").contains("best join (a, b) = D(min(a.lo, b.lo), max(a.hi, b.hi));")
    );
}

#[test]
fn the_standard_domains_are_the_best_where_the_manual_says_so() {
    let comparisons = "add sub neg eq ne lt le gt ge";
    for (base, more) in [("i16 = KnownBits", "and or xor not"), ("long = Interval", "")] {
        let blocks = blocks(&Sandbox::with("a.basl", format!("domain D extends {base};")), "");
        for name in comparisons.split(' ').chain(more.split_whitespace()) {
            assert_eq!(blocks[name]["best"], true, "{name} of {base}");
        }
        assert_eq!(blocks["mul"]["best"], false);
    }
}

#[test]
fn two_versions_are_compared() {
    let old =
        domain("u32", &[MASKED, LOOSE_OR, "operator ~ not (a) = D(~(a.value | a.mask), a.mask);"]);
    let tight =
        "operator | or (a, b) = D(a.value | b.value, (a.mask | b.mask) & ~(a.value | b.value));";
    let sandbox = Sandbox::with("a.basl", domain("u32", &[MASKED, tight]));
    sandbox.write("old.basl", old);
    let blocks = blocks(&sandbox, "--against old.basl");
    let ways =
        |name: &str| ["tighter", "looser"].map(|way| blocks[name]["against"][way].is_object());
    assert_eq!(
        [ways("or"), ways("not"), ways("add")],
        [[true, false], [false, true], [false, false]]
    );
    assert_eq!(blocks["not"]["against"]["looser"]["gave"], "D(4294967295, 0)");
    sandbox.write(
        "old.basl",
        domain("u32", &[&MASKED.replace("value, mask", "mask, value").replace("0, ~0", "~0, 0")]),
    );
    assert_eq!(codes(&sandbox.json("table a.basl --against old.basl")), ["W0523"]);
}

#[test]
fn the_best_blocks_are_derived_for_any_encoding() {
    let length = "field start, length; invariant !addOverflows(start, length);
    contains (n) = start <= n && n - start <= length; top = D(0, MAX);";
    let size = "operation size(x) = abs(x);";
    let cases = [
        (domain("u16", &[MASKED]), "add,and,xor,eq"),
        (domain("i16", &[ZEROS_AND_ONES]), "meet,sub,or,lt"),
        (domain("long", &[ENDS, size]), "join,add,neg,size,narrow_lt"),
        (domain("u64", &[length]), "join,sub"),
    ];
    for (text, names) in cases {
        let sandbox = Sandbox::with("a.basl", text);
        let report = sandbox.json(&format!("derive a.basl --op {names}"));
        assert_eq!(
            qualities(&report),
            Vec::from_iter(names.split(',').map(|name| (name, Some(true))))
        );
        sandbox.basl("check a.basl").expect(0);
    }
}

#[test]
fn deriving_adds_only_lines_in_the_standard_layout_and_always_the_same() {
    let members = domain("u32", &["// Kept.", ENDS, "abstract (n) = D(n, n); // Kept too."]);
    let text = format!("{members}\ndomain Wide extends u4 = KnownBits * Interval;\n")
        .replace('\n', "\r\n");
    let [first, second] = [(); 2].map(|()| {
        let sandbox = Sandbox::with("a.basl", &text);
        let is_formatted = sandbox.basl("fmt --check a.basl").code == 0;
        let report = sandbox.json("derive a.basl --op meet,mul,abstract");
        assert_eq!(qualities(&report), [("meet", Some(true)), ("mul", Some(false))]);
        assert_eq!(codes(&report), ["W0522"; 2]);
        assert!(is_formatted && sandbox.basl("fmt --check a.basl").code == 0);
        sandbox.read("a.basl")
    });
    assert_eq!(first, second);
    let (before, _) = text.split_once("  end").unwrap();
    assert!(first.starts_with(before) && !first.replace("\r\n", "").contains('\n'), "{first}");
}

#[test]
fn an_instance_gets_a_body_and_a_generic_domain_blocks_for_both_signs() {
    let generic = domain("N", &[ENDS]).replacen('D', "D<N: machine>", 1);
    let sandbox = Sandbox::with("generic.basl", format!("{generic}domain Byte extends u8 = D;\n"));
    sandbox.write("a.basl", "import \"generic.basl\";\ndomain E extends int = D;\n");
    sandbox.basl("derive a.basl --op not").expect(0);
    let expected =
        "domain E extends int = D\n  begin\n    operator ~ not (a) = E(~a.hi, ~a.lo);\n  end\n";
    assert!(sandbox.read("a.basl").ends_with(expected));
    assert_eq!(qualities(&sandbox.json("derive generic.basl --op add")), [("add", Some(true))]);
    sandbox.basl("check generic.basl --as i16").expect(0);
}

#[test]
fn fields_that_are_booleans_are_derived() {
    let members =
        "field odd, even: boolean; contains (n) = (n & 1) == 1 ? odd : even; top = D(true, true);";
    let sandbox = Sandbox::with(
        "a.basl",
        domain("int", &[members]) + "domain E extends u8 = D;domain F extends u8 = D;",
    );
    let report = sandbox.json("derive a.basl --op abstract,join,add");
    assert_eq!(qualities(&report), ["abstract", "join", "add"].map(|name| (name, Some(true))));
    sandbox.write("b.basl", "import \"a.basl\"; domain G extends u8 = D;domain H extends u8 = D;");
    assert_eq!(qualities(&sandbox.json("derive b.basl --op meet")), [("meet", Some(true)); 2]);
}

#[test]
fn a_block_that_is_derived_as_another_type_is_sound_for_its_own() {
    let members = "field most; contains (n) = n <= most; top = D(MAX);
    operation least(x, y) = min(x, /* or ) */ y);";
    let sandbox = Sandbox::with("a.basl", domain("i8", &[members]));
    sandbox.basl("derive a.basl --as u8 --op and,least").expect(0);
    sandbox.basl("check a.basl").expect(0);
    assert!(sandbox.read("a.basl").contains("least (a, b) = D(min(a.most, b.most));"));
}

#[test]
fn a_narrow_block_that_calls_a_wider_domain_is_judged_as_it_is() {
    let members = "field most; contains (n) = n <= most; top = D(MAX);";
    let wide = domain("u8", &[members]).replace('D', "Wide");
    let blocks = "convert to Wide (a) = Wide((u8) a.most);
    best join (a, b) begin let wide = toWide(b); b.most == 14 && ~wide.most > 15 -> T; _ -> D(max(a.most, b.most)); end";
    let sandbox = Sandbox::with("a.basl", domain("u4", &[members, blocks]) + &wide);
    assert_eq!(codes(&sandbox.json("check a.basl")), ["E0313"]);
}

#[test]
fn a_file_is_left_alone_unless_all_is_well() {
    let wrong = domain("int", &[ENDS, "operator + add (a, b) = a;"]);
    for (text, flags, code) in [(&wrong, "", 1), (&domain("int", &[ENDS]), "--op join,ad", 2)] {
        let sandbox = Sandbox::with("a.basl", text);
        sandbox.basl(&format!("derive a.basl {flags}")).expect(code);
        assert_eq!(sandbox.read("a.basl"), *text);
    }
}

#[test]
fn a_refuted_block_is_mended_and_its_comments_stay() {
    let wrong = "/// A sum.\n    operator + add (p, q)\n      begin\n        // No ?berlauf.\n        _ -> D(p.lo, q.hi);\n      end";
    let text = domain("u32", &[ENDS, wrong, "operator ~ not (a) = T;"]);
    let stray = |byte| if byte == b'?' { 0xFC } else { byte };
    let sandbox = Sandbox::with("a.basl", Vec::from_iter(text.bytes().map(stray)));
    let report = sandbox.json("fix a.basl");
    assert_eq!(
        (qualities(&report), &report["verdict"]),
        (vec![("add", Some(true))], &json!("holds"))
    );
    let bytes = std::fs::read(sandbox.path("a.basl")).unwrap().into_iter();
    let text = String::from_iter(bytes.map(|byte| if byte == 0xFC { '?' } else { byte.into() }));
    assert!(
        text.contains("    /// A sum.\n    // No ?berlauf.\n    operator + add (a, b)"),
        "{text}"
    );
    assert!(text.ends_with("    operator ~ not (a) = T;\n  end\n"), "{text}");
}
