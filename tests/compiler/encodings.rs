//! How a file is saved changes no answer, no line and no column.

use std::fs;

use crate::SCHOOL_SIGNS;
use crate::sandbox::{Sandbox, codes};

/// The same characters, saved in each way.
fn savings(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    let (marked, windows) = (format!("\u{feff}{text}"), text.replace('\n', "\r\n"));
    vec![
        marked.clone().into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(&format!("\u{feff}{windows}"), u16::to_le_bytes),
        windows.into(),
        text.replace('\n', "\r").into(),
        text.replace("  ", "\t\t").into(),
        latin1(text),
    ]
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap()).collect()
}

fn commented() -> String {
    SCHOOL_SIGNS.replace("(POS, POS)", "/* déjà vu, 1 ÷ 2 */ (POS, POS)")
}

#[test]
fn reports_are_the_same() {
    let misspelt = commented().replace("-> POS;", "-> /* é */ PSO;");
    for text in [commented(), misspelt, "/* à */ abstraction 7".to_owned()] {
        let sandbox = Sandbox::with("a.basl", &text);
        let (json, short) = ("check a.basl", "check a.basl --format short");
        let (report, shown) = (sandbox.json(json), sandbox.basl(short).shown());
        assert_ne!(report["verdict"], "holds");
        for bytes in savings(&text) {
            sandbox.write("a.basl", bytes);
            assert_eq!(sandbox.json(json), report);
            assert_eq!(sandbox.basl(short).shown(), shown);
        }
    }
}

#[test]
fn fix_keeps_the_encoding_and_the_line_ends() {
    let text = commented().replace("(ZERO, x) -> x;", "(NEG, x) -> x; // ça");
    let sandbox = Sandbox::with("a.basl", &text);
    sandbox.basl("fix a.basl").expect(0);
    let fixed = sandbox.read("a.basl");
    assert!(fixed.lines().count() > text.lines().count(), "{fixed}");
    for (before, after) in savings(&text).into_iter().zip(savings(&fixed)) {
        sandbox.write("a.basl", before);
        sandbox.basl("fix a.basl").expect(0);
        assert_eq!(fs::read(sandbox.path("a.basl")).unwrap(), after);
    }
}

#[test]
fn what_is_not_text_is_refused() {
    let sandbox = Sandbox::with("a.basl", b"\xCA\xFE\xBA\xBE\0\0\0\x3D");
    assert_eq!(codes(&sandbox.json("check a.basl")), ["E0004"]);
    sandbox.write(
        "a.basl",
        SCHOOL_SIGNS.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    assert!(sandbox.basl("fmt a.basl").expect(2).stderr.contains("byte-order mark"));
    assert_eq!(codes(&sandbox.json("check .")), ["E0002"]);
}

#[test]
fn fmt_keeps_stray_bytes() {
    // Some of these begin a character of UTF-8 and do not finish it.
    let comment = "/* â\u{82} ð\u{9f}\u{98} Ã© \0 ÿ*/";
    let text =
        |space| format!("{comment}\nabstraction{space}A extends int = Signs;{space}{comment}\n");
    let sandbox = Sandbox::with("a.basl", latin1(&text("   ")));
    sandbox.basl("fmt a.basl").expect(0);
    assert_eq!(fs::read(sandbox.path("a.basl")).unwrap(), latin1(&text(" ")));
}

#[test]
fn stray_bytes_outside_comments_are_refused_at_their_line() {
    for (command, name, text) in [
        ("check", "a.basl", "// é\nabstraction Größe extends int = Signs;"),
        ("fix", "a.basl", "// é\nabstraction A extends char = Set('é');"),
        ("fmt", "a.basl", "// é\nabstraction  A extends String = OneOf(\"é\");"),
        ("verify", "a.spad", "// é\nprocess é; init 0;"),
        ("verify", "a.spad", "(* é *)\nOps été:0"),
        ("check", "a.prop", "// é\nabstraction A extends char = Set('é');"),
        ("verify", "a.bir", "bir 1 // é\nproperty `é`\nend"),
        ("verify --project", "a.toml", "inputs = [\"A.java\", # é\n\"é.java\"]"),
    ] {
        let sandbox = Sandbox::with(name, latin1(text));
        let report = sandbox.json(&format!("{command} {name}"));
        let first = &report["diagnostics"][0];
        assert_eq!((&first["code"], &first["line"]), (&"E0004".into(), &2.into()), "{report:#}");
        assert_eq!(fs::read(sandbox.path(name)).unwrap(), latin1(text));
    }
    Sandbox::with("a.basl", "abstraction A extends char = Set('\u{fffd}');")
        .basl("check a.basl")
        .expect(0);
}
