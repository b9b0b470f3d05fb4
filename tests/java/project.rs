//! `basl.toml`.

use crate::programs::{main, violated};
use crate::sandbox::{Run, codes};

#[test]
fn a_bare_verify_repeats_the_job_and_flags_take_its_place() {
    let sandbox = main("assert args.length == 0;");
    sandbox.write("specs/a.prop", "predicate end = at A.main:return; property ends = end exists;");
    let job = "inputs = ['A.java']\nprop = 'specs/a.prop'\ncheck = ['assertion', 'ends']\n\
        arguments = ['--all', 2]\nall = true\ntimeout = 30.5\nmax-threads = 1_0\n";
    sandbox.write("basl.toml", job);
    assert_eq!(violated(&sandbox.json("verify")), "assertion ends");
    assert_eq!(violated(&sandbox.json("verify --check ends")), "ends");
    assert_eq!(violated(&sandbox.json("verify A.java")), "");
    Run::of(sandbox.basl_command("verify").current_dir(sandbox.path("specs"))).expect(1);
    assert!(sandbox.basl("extract").expect(0).stdout.contains("temporal ends"));

    sandbox.write("specs/other.toml", "inputs = '../A.java'");
    assert_eq!(
        violated(&sandbox.json("verify --project specs/other.toml --all -- x")),
        "assertion"
    );
}

#[test]
fn a_fault_is_shown_in_its_place() {
    let sandbox = main("");
    assert_eq!(codes(&sandbox.json("verify --project none.toml")), ["E0002"]);
    for (text, code, line, words) in [
        ("inputs = 'A.java'\nengin = 'spin'", "E0203", 2, "did you mean `engine`?"),
        ("inputs = 'A.java'\nengine = 'spun'", "E0001", 2, "possible values: auto, builtin"),
        ("inputs = 'A.java'\n\nall = 'yes'", "E0001", 3, "`all` cannot have this value"),
        ("[verify]\ninputs = 'A.java'", "E0203", 1, "a key is `inputs`"),
        ("inputs = A.java", "E0103", 1, "double quotes"),
    ] {
        sandbox.write("basl.toml", text);
        let report = sandbox.json("verify");
        assert_eq!(
            (codes(&report), &report["diagnostics"][0]["line"]),
            (vec![code], &line.into()),
            "{text}"
        );
        assert!(report.to_string().contains(words), "{report}");
    }
    sandbox.write("basl.toml", "all = true");
    assert_eq!(codes(&sandbox.json("verify")), ["E0205"]);
}
