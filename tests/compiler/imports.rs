use serde_json::json;

use crate::sandbox::{Run, Sandbox, codes};
use crate::{SCHOOL_SIGNS, SIGNS};

fn project(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(name, text)| sandbox.write(name, text));
    sandbox
}

/// The first diagnostic's code, and the file and line of each of its places.
#[track_caller]
fn check(files: &[(&str, &str)], expected: &str) {
    let (root, _) = files[0];
    let report = project(files).json(&format!("check {root}"));
    let found = &report["diagnostics"][0];
    let places = [found].into_iter().chain(found["related"].as_array().unwrap());
    let places =
        places.map(|place| format!(" {}:{}", place["file"].as_str().unwrap(), place["line"]));
    assert_eq!(codes(&report).concat() + &places.collect::<String>(), expected, "{report}");
}

const SMALL: &str = "abstraction Small extends int = Range(0, 1);";

#[test]
fn an_import_is_sought_beside_its_file_then_in_the_flags_then_in_the_environment() {
    let sandbox =
        project(&[("src/a.basl", "import \"lib.basl\"; abstraction A extends int = Lib;")]);
    for (folder, size) in [("environment", 2), ("flag", 3), ("src", 4)] {
        sandbox.write(
            &format!("{folder}/lib.basl"),
            format!("abstraction Lib extends int = Modulo({size});"),
        );
        let run = Run::of(
            sandbox.basl_command("check src/a.basl -I flag").env("BASL_PATH", "environment"),
        );
        assert_eq!(
            run.expect(0).stdout,
            format!("holds: A on int, with {size} tokens and 0 rules\n")
        );
    }
}

#[test]
fn a_file_reached_by_two_paths_is_one_file() {
    let user = |name| {
        format!(
            "import \"../{name}/../small.basl\"; abstraction {name} extends int = Point begin convert to Small; end"
        )
    };
    let root =
        "import \"B/b.basl\"; import \"C/c.basl\"; abstraction A extends int = Small * B * C;";
    let sandbox = project(&[
        ("a.basl", root),
        ("B/b.basl", &user("B")),
        ("C/c.basl", &user("C")),
        ("small.basl", SMALL),
    ]);
    assert_eq!(sandbox.json("table a.basl")["abstractions"].as_array().unwrap().len(), 1);
    let rust = sandbox.basl("build B/b.basl C/c.basl small.basl").expect(0).stdout;
    assert_eq!(rust.matches("pub enum").count(), 3);
    assert_eq!(codes(&sandbox.json("build a.basl -o small.basl")), ["E0001"]);
}

#[test]
fn cycles_missing_files_and_clashes() {
    check(
        &[("a.basl", "import \"b.basl\";"), ("b.basl", "\nimport \"./a.basl\";")],
        "E0212 b.basl:2",
    );
    check(&[("a.basl", "\nimport \"nowhere.basl\";")], "E0002 a.basl:2");
    check(&[("a.basl", "import \".\";")], "E0002 a.basl:1");
    let both = "import \"b.basl\";\nimport \"c.basl\";";
    check(
        &[("a.basl", both), ("b.basl", SMALL), ("c.basl", SMALL)],
        "E0213 a.basl:2 b.basl:1 c.basl:1",
    );
    check(
        &[("a.basl", &format!("import \"b.basl\";\n{SMALL}")), ("b.basl", SMALL)],
        "E0213 a.basl:1 a.basl:2 b.basl:1",
    );
}

#[test]
fn an_error_in_an_instance_points_at_the_definition_and_the_use() {
    let library = "abstraction Above<N>(k) extends N begin TOKENS = {NO, YES};
        abstract (n) begin n > k -> YES; _ -> NO; end
        operator + add begin (YES, YES) -> YES; end end";
    let with = |instance| [("a.basl", instance), ("lib.basl", library)];
    check(
        &with("import \"lib.basl\";\nabstraction A extends u8 = Above(256);"),
        "E0207 lib.basl:2 a.basl:2",
    );
    let unsound = with("import \"lib.basl\";\nabstraction A extends int = Above(0);");
    check(&unsound, "E0305 lib.basl:3 a.basl:2");
    let sandbox = project(&unsound);
    sandbox.basl("fix a.basl").expect(1);
    assert_eq!([sandbox.read("a.basl"), sandbox.read("lib.basl")], unsound.map(|(_, text)| text));
    assert_eq!(codes(&sandbox.json("check lib.basl")), ["E0414"]);
    assert_eq!(sandbox.json("check lib.basl a.basl --as integral")["diagnostics"], json!([]));
}

#[test]
fn nothing_holds_on_top_of_an_unsound_import_or_a_stale_proof() {
    let sandbox = project(&[("a.basl", &format!("import \"b.basl\"; {SMALL}")), ("b.basl", SIGNS)]);
    for (library, code) in [(SIGNS, 0), (SCHOOL_SIGNS, 1)] {
        sandbox.write("b.basl", library);
        for command in ["check", "table", "build"] {
            sandbox.basl(&format!("{command} a.basl")).expect(code);
        }
    }
}
