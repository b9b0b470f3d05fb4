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
        utf16(&windows, u16::to_le_bytes),
        windows.into(),
        text.replace('\n', "\r").into(),
        text.replace("  ", "\t\t").into(),
        text.chars().map(|c| u8::try_from(c).unwrap()).collect(),
    ]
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
        let expected = (sandbox.json(json), sandbox.basl(short).shown());
        assert_ne!(expected.0["verdict"], "holds");
        for bytes in savings(&text) {
            sandbox.write("a.basl", bytes);
            assert_eq!((sandbox.json(json), sandbox.basl(short).shown()), expected);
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
    assert_eq!(codes(&sandbox.json("check .")), ["E0002"]);
}
