//! An output whose name basl chooses replaces only another output.

use crate::SIGNS;
use crate::sandbox::{Sandbox, codes};

const BY_HAND: &str = "// Written by hand.\n";

#[test]
fn a_folder_keeps_its_other_files() {
    for (language, name) in [("rust", "b.rs"), ("smtlib", "b.smt2"), ("java", "Signs.java")] {
        let sandbox = Sandbox::with("a.basl", "abstraction Other extends i8 = EvenOdd;");
        sandbox.write("b.basl", SIGNS);
        let (command, output) =
            (format!("build a.basl b.basl --emit {language} -o out/"), format!("out/{name}"));
        sandbox.write(&output, BY_HAND);
        assert_eq!(codes(&sandbox.json(&command)), ["E0003"]);
        assert_eq!(sandbox.read(&output), BY_HAND);
        assert_eq!(sandbox.list("out"), [name]);

        sandbox.write(&output, "");
        sandbox.basl(&command).expect(0);
        let generated = sandbox.read(&output);
        sandbox.write(&output, format!("\u{feff}{}stale", generated.replace('\n', "\r\n")));
        sandbox.basl(&command).expect(0);
        assert_eq!(sandbox.read(&output), generated);
    }
}

#[test]
fn so_does_that_of_a_build_script() {
    let sandbox = Sandbox::with("specs/lib.basl", SIGNS);
    sandbox.write("src/lib.rs", BY_HAND);
    let built =
        basl::Builder::new().dir(sandbox.path("specs")).out_dir(sandbox.path("src")).compile();
    assert!(built.unwrap_err().to_string().contains("basl did not generate it"));
    assert_eq!(sandbox.read("src/lib.rs"), BY_HAND);
}
