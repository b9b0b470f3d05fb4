//! `basl doc`: what the page claims, its pictures against plain arithmetic, and its layout in Chromium.

use serde_json::json;

use crate::browser::Browser;
use crate::oracle::seeds;
use crate::sandbox::{Sandbox, codes, project_file};
use crate::{SCHOOL_SIGNS, SIGNS, abstraction};

fn page(source: &str) -> String {
    Sandbox::with("a.basl", source).basl("doc a.basl").expect(0).stdout
}

/// What each stretch of each picture says it is.
fn pictures(page: &str) -> Vec<Vec<&str>> {
    fn titles(figure: &str) -> Vec<&str> {
        figure.split("<title>").skip(1).map(|rest| rest.split_once("</title>").unwrap().0).collect()
    }
    page.split("<figure>").skip(1).map(titles).collect()
}

/// A picture of a machine type, as its reader understands it.
struct Line<'a>(Vec<(i128, i128, &'a str)>);

impl<'a> Line<'a> {
    #[track_caller]
    fn new(titles: &[&'a str], least: i128, greatest: i128) -> Self {
        let stretch = |title: &&'a str| {
            let (ends, label) = title.split_once(": ").unwrap();
            let (low, high) =
                ends.trim_matches(['[', ']']).split_once(", ").unwrap_or((ends, ends));
            (low.parse().unwrap(), high.parse().unwrap(), label)
        };
        let all = Vec::from_iter(titles.iter().map(stretch));
        assert_eq!([all[0].0, all[all.len() - 1].1], [least, greatest]);
        assert!(all.iter().all(|(low, high, _)| low <= high), "{all:?}");
        assert!(all.windows(2).all(|pair| pair[0].1 + 1 == pair[1].0), "{all:?}");
        Self(all)
    }

    fn label_at(&self, n: i128) -> &'a str {
        let (low, high, label) = self.0[self.0.partition_point(|&(_, high, _)| high < n)];
        match label.strip_prefix("repeats every ").map(|period| period.parse::<i128>().unwrap()) {
            None => label,
            Some(period) if n >= 0 => self.label_at(n - ((n - low) / period + 1) * period),
            Some(period) => self.label_at(n + ((high - n) / period + 1) * period),
        }
    }
}

/// A guard, and what it means.
fn random_guard(rng: &mut fastrand::Rng, least: i128) -> (String, Box<dyn Fn(i128) -> bool>) {
    let (cut, divisor, mask) = (least + rng.i128(0..256), rng.i128(2..20), rng.i128(1..128));
    match rng.u8(..6) {
        0 => (format!("n < {cut}"), Box::new(move |n| n < cut)),
        1 => (format!("n == {cut}"), Box::new(move |n| n == cut)),
        2 => (format!("n % {divisor} == 1"), Box::new(move |n| n % divisor == 1)),
        3 => (format!("floorMod(n, {divisor}) < 2"), Box::new(move |n| n.rem_euclid(divisor) < 2)),
        4 => (format!("n / {divisor} % 2 == 0"), Box::new(move |n| n / divisor % 2 == 0)),
        _ => (format!("(n & {mask}) == 0"), Box::new(move |n| n & mask == 0)),
    }
}

#[test]
fn pictures_of_bytes_are_right_at_every_value() {
    for seed in seeds(12) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (ty, least) = if rng.bool() { ("i8", -128) } else { ("u8", 0) };
        let [(first, is_first), (second, is_second)] =
            [(); 2].map(|()| random_guard(&mut rng, least));
        let arms = format!("{first} -> P; {second} -> Q; _ -> R;");
        let page = page(&abstraction(ty, "P, Q, R", &arms, ""));
        let line = Line::new(&pictures(&page)[0], least, least + 255);
        for n in least..least + 256 {
            let token = if is_first(n) {
                "P"
            } else if is_second(n) {
                "Q"
            } else {
                "R"
            };
            assert_eq!(line.label_at(n), token, "{n} of {ty} in {arms}");
        }
    }
}

#[test]
fn pictures_of_wide_types_are_right_up_to_their_extremes() {
    type Guard = fn(i128) -> bool;
    let (long, unsigned) = ((i64::MIN.into(), i64::MAX.into()), (0, u64::MAX.into()));
    let cases: [(_, _, _, Guard); 6] = [
        ("long", long, "(n & 0x5555) == 0x1041", |n| n & 0x5555 == 0x1041),
        ("long", long, "floorMod(n, 3) == 0", |n| n.rem_euclid(3) == 0),
        ("long", long, "n > MIN + 1 && n < MAX", |n| {
            n > i128::from(i64::MIN) + 1 && n < i64::MAX.into()
        }),
        ("u64", unsigned, "(n & 0x8000000000010002) == 0", |n| n & 0x8000_0000_0001_0002 == 0),
        // No guess comes upon this exception, so only a proof can.
        ("long", long, "(n & 1) == 0 && n != 1234567890122", |n| {
            n & 1 == 0 && n != 1_234_567_890_122
        }),
        ("i16", (-32768, 32767), "n % 1000 == 999", |n| n % 1000 == 999),
    ];
    for (ty, (least, greatest), guard, holds) in cases {
        let page = page(&abstraction(ty, "P, Q", &format!("{guard} -> P; _ -> Q;"), ""));
        let (line, mut rng) =
            (Line::new(&pictures(&page)[0], least, greatest), fastrand::Rng::with_seed(0));
        let ends = line.0.iter().flat_map(|&(low, high, _)| [low, high]).chain([1_234_567_890_122]);
        let centres = ends.chain((0..2000).map(|_| rng.i128(least..=greatest)));
        for n in centres
            .flat_map(|centre| centre - 3..=centre + 3)
            .filter(|n| (least..=greatest).contains(n))
        {
            assert_eq!(line.label_at(n), if holds(n) { "P" } else { "Q" }, "{n} in {guard}");
        }
        assert!(page.contains("Exact for every value"));
    }
}

#[test]
fn a_mask_of_scattered_bits_is_drawn_exactly() {
    let page = page("abstraction A extends i16 = Mask(0x155);");
    let line = Line::new(&pictures(&page)[0], -32768, 32767);
    (-32768..=32767).for_each(|n| assert_eq!(line.label_at(n), format!("B{}", n & 0x155)));
}

#[test]
fn pictures_of_floats_reals_and_unbounded_integers() {
    let source = "abstraction F extends float = FloatSigns;
        abstraction R extends real begin TOKENS = {P, Q}; abstract (n) begin 3 * n <= 1 -> P; _ -> Q; end end
        abstraction Z extends integral = EvenOdd;
        abstraction B extends boolean = Item;";
    let expected = [
        &[
            "[-Infinity, -1e-45]: NEG",
            "-0.0: NEG_ZERO",
            "0.0: POS_ZERO",
            "[1e-45, Infinity]: POS",
            "NaN: NAN",
        ][..],
        &["(-∞, 1/3]: P", "(1/3, ∞): Q"],
        &[
            "(-∞, -3]: repeats every 2",
            "-2: EVEN",
            "-1: ODD",
            "0: EVEN",
            "1: ODD",
            "[2, ∞): repeats every 2",
        ],
        &["false: OTHER", "true: TRACKED"],
    ];
    assert_eq!(pictures(&page(source)), expected);
}

#[test]
fn a_picture_that_is_only_a_sample_says_so() {
    let page = page(&abstraction("real", "P, Q", "n + n + n < 1 -> P; _ -> Q;", ""));
    assert_eq!(pictures(&page), [["(-∞, 0]: P", "(0, 1): sample: P, Q", "[1, ∞): Q"]]);
    assert!(page.contains("Partly a sample") && !page.contains("Exact for every value"));
    let page = self::page(&abstraction("u16", "P, Q", "(n * n & 0x4000) == 0 -> P; _ -> Q;", ""));
    let line = Line::new(&pictures(&page)[0], 0, 65535);
    let is_first = |n: i128| (n * n) & 0x4000 == 0;
    for n in 0..=65535 {
        assert!(
            [if is_first(n) { "P" } else { "Q" }, "sample: P, Q"].contains(&line.label_at(n)),
            "{n}"
        );
    }
    assert!(page.contains("Partly a sample") && line.label_at(40_000).starts_with("sample"));
}

#[test]
fn what_is_refuted_or_undecided_gets_no_page() {
    let sandbox = Sandbox::with("signs.basl", SIGNS);
    sandbox.write("school.basl", SCHOOL_SIGNS);
    sandbox.write("user.basl", "import \"school.basl\"; abstraction A extends u8 = Point;");
    sandbox.write("ceiling.basl", project_file("examples/ceiling.basl"));
    sandbox.write(
        "generic.basl",
        SCHOOL_SIGNS.replace("Signs extends int", "Signs<N: machine> extends N"),
    );
    sandbox.write("a.spad", "process A; init A;");
    for (words, verdict) in [
        ("signs.basl school.basl", "violated"),
        ("user.basl", "violated"),
        ("ceiling.basl", "violated"),
        ("generic.basl", "violated"),
        ("signs.basl --timeout 0", "unknown"),
        ("signs.basl missing.basl", "error"),
        ("a.spad", "error"),
    ] {
        assert_eq!(
            sandbox.json(&format!("doc {words} -o page.html"))["verdict"],
            verdict,
            "{words}"
        );
        assert!(!sandbox.path("page.html").exists());
        assert_eq!(sandbox.basl(&format!("doc {words}")).stdout, "");
    }
}

#[test]
fn a_page_is_the_same_anywhere_and_replaces_only_what_basl_generated() {
    let sandbox = Sandbox::with("signs.basl", SIGNS);
    sandbox.write("else/where/signs.basl", SIGNS);
    sandbox.basl("doc signs.basl -o site/ --title Old").expect(0);
    sandbox.basl("doc signs.basl ./signs.basl -o site").expect(0);
    assert_eq!(
        sandbox.json("doc else/where/signs.basl --no-cache")["output"],
        sandbox.read("site/index.html")
    );
    sandbox.write("site/index.html", "<!doctype html>Mine");
    assert_eq!(codes(&sandbox.json("doc signs.basl -o site")), ["E0003"]);
    assert_eq!(codes(&sandbox.json("doc signs.basl -o ./signs.basl")), ["E0001"]);
    assert_eq!(
        [sandbox.read("site/index.html"), sandbox.read("signs.basl")],
        ["<!doctype html>Mine", SIGNS]
    );
}

const LIBRARY: &str = r#"
/// Is <b>not</b> bold &amp; `a < b`. </style><img src=x onerror=alert(1)>
///
/// A second paragraph.
abstraction Loose extends i8
  begin
    TOKENS = {/** Below "zero". */ NEG, A_TOKEN_WHOSE_NAME_IS_LONGER_THAN_A_TELEPHONE_IS_WIDE_BY_FAR};
    abstract (n) begin n < 0 -> NEG; _ -> A_TOKEN_WHOSE_NAME_IS_LONGER_THAN_A_TELEPHONE_IS_WIDE_BY_FAR; end
    operator & and begin (NEG, NEG) -> T; end
  end
abstraction Above<N>(k) extends N begin TOKENS = {NO, YES}; abstract (n) begin n > k -> YES; _ -> NO; end end
abstraction Unused<N>(k) extends N = Above(k);
abstraction Used extends u8 = Above(3);
abstraction Tried<N: floating> extends N = Point;
model Counter begin field n: int; /** Starts again. */ method reset() begin _ -> n = 0; end end
abstraction Counted extends Counter = Point;
domain Most extends u8
  begin
    field most;
    contains (n) = n <= most;
    top = Most(MAX);
    join (a, b) = Most(max(a.most, b.most));
    operator & and (a, b) = a;
  end
/// Doubles.
function twice(n) = n + n;
"#;

const RULES: &str = "/// Shut it.
typestate door for a.Door begin start Shut; accept Shut; Shut -[open]-> Open; Open -[shut]-> Shut; end
/// It has begun.
predicate begun = A.mark == ';';
property never = begun precedes begun globally;
abstraction Used extends boolean = Point;";

#[test]
fn the_page_says_what_is_proved_and_fits_any_screen() {
    let sandbox = Sandbox::with("library.basl", LIBRARY);
    sandbox.write("rules.prop", RULES);
    let arms = "n == 618970019642690137449562111 -> PRIME; n > 1 -> MANY; _ -> FEW;";
    sandbox.write("prime.basl", abstraction("integral", "PRIME, MANY, FEW", arms, ""));
    sandbox.basl("doc library.basl rules.prop prime.basl -o a.html --title <i>&").expect(0);
    let mut browser = Browser::start();
    browser.open(&sandbox.path("a.html"), "abstraction.Loose.and");
    assert_eq!(browser.evaluate("document.querySelector(':target').checkVisibility()"), true);
    assert_eq!([browser.text("h1"), browser.text("title:not(svg *)")], ["<i>&"; 2]);
    assert_eq!(browser.texts("b, i, img, script"), [""; 0]);
    let mut expect = |anchor: &str, selector: &str, words: &str| {
        let text = browser.text(&format!("[id='{anchor}'] {selector}"));
        assert!(text.contains(words), "{anchor} {selector}: {text}");
    };
    expect(
        "abstraction.Loose",
        "> p",
        "Is <b>not</b> bold &amp; a < b. </style><img src=x onerror=alert(1)>\nA second",
    );
    expect("abstraction.Loose", ".tokens", "Below \"zero\".");
    expect("abstraction.Loose", ".proved", "72 cells: 71 the most precise and 1 loose");
    expect("abstraction.Loose.and", ".loose", "(loose: never A_TOKEN");
    expect("abstraction.A.mul", ".unsettled", "(?)");
    expect("abstraction.Above", ".open", "It is proved only as part of Used.");
    expect("abstraction.Unused", ".open", "Not proved. These files have no instance");
    expect("abstraction.Tried", ".proved", "holds on float and double.");
    expect("abstraction.Used-2", ".proved", "Proved on boolean.");
    expect("model.Counter", ".assumed", "basl cannot know that it is true");
    expect("model.Counter", ".methods", "Starts again.");
    expect("abstraction.Counted", ".assumed a", "Counter");
    expect("domain.Most", "tr", "joinwrittenbest");
    expect("domain.Most", "tr", "andwrittennot best");
    expect("domain.Most", "tr", "orderderived");
    expect("domain.Most", "tr", "adddefault");
    expect("function.twice", "p", "Doubles.");
    expect("typestate.door", "tr", "Shutshutnot allowed");
    expect("predicate.begun", "> *", "predicate begun = A.mark == ';';\nIt has begun.");
    expect("property.never", "pre", "property never = begun precedes begun globally;");
    let unproved =
        "abstraction.Above abstraction.Unused model.Counter typestate.door property.never";
    for anchor in unproved.split(' ') {
        assert_eq!(browser.texts(&format!("[id='{anchor}'] .proved")), [""; 0], "{anchor}");
    }
    assert!(browser.text("header").contains("Not proved, for want of an instance: Unused."));
    assert_eq!(browser.texts("nav a").len(), browser.texts("section").len());
    let faults = "document.querySelectorAll('details').forEach(own => own.open = true);
        ({
          broken: [...document.links].filter(link => document.querySelectorAll(`[id='${link.hash.slice(1)}']`).length != 1).length,
          isTooWide: document.documentElement.scrollWidth > innerWidth,
          clipped: [...document.querySelectorAll('svg text')].filter(text => {
            const {x, width} = text.getBBox();
            return x < 0 || x + width > text.ownerSVGElement.viewBox.baseVal.width;
          }).length,
          back: getComputedStyle(document.body).backgroundColor,
        })";
    for (width, scheme, back) in
        [(390, "dark", "rgb(18, 22, 27)"), (1360, "light", "rgb(245, 246, 248)")]
    {
        browser.resize(width);
        browser.prefer(scheme);
        assert_eq!(
            browser.evaluate(faults),
            json!({"broken": 0, "isTooWide": false, "clipped": 0, "back": back})
        );
    }
}

#[test]
fn the_standard_library_is_proved_by_the_instances_of_its_built_in_copy() {
    let sandbox = Sandbox::with("own.basl", "abstraction Few extends u8 = Range(1, 1);");
    for name in ["numbers.basl", "arrays.basl", "typestates.prop"] {
        sandbox.write(name, project_file(&format!("stdlib-abstractions/{name}")));
    }
    let range = |page: &str| {
        let (_, section) = page.split_once("<section id=\"abstraction.Range\">").unwrap();
        section.split_once("</section>").unwrap().0.to_owned()
    };
    let page =
        sandbox.basl("doc numbers.basl arrays.basl typestates.prop own.basl").expect(0).stdout;
    assert!(range(&page).contains("as part of <a href=\"#abstraction.Few\">"));
    assert!(page.contains("id=\"typestate.Streams\"") && page.contains("id=\"model.Array\""));
    // With any change it is another definition, of which that instance proves nothing.
    sandbox.write("numbers.basl", sandbox.read("numbers.basl").replace("n < lo", "n > lo"));
    assert!(
        range(&sandbox.basl("doc numbers.basl own.basl").expect(0).stdout).contains("Not proved.")
    );
}
