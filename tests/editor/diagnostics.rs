//! Errors and refutations, compared with the command's.

use serde_json::{Value, json};

use crate::editor::{self, Editor, covered};
use crate::sandbox::{Sandbox, project_file, project_files};
use crate::seeds::seeds;
use crate::{CEILING, SCHOOL_SIGNS, start};

/// Z3 works on this block until it is stopped.
pub const ENDLESS: &str = "domain Hard extends u64 begin
    field most; contains (n) = n <= most; top = Hard(MAX);
    operator * mul (a, b) = a.most > 1 && b.most > 1 && a.most < 1 << 32 && b.most < 1 << 32
        && a.most * b.most == 9223372036854775783 ? Hard(0) : T;
end\n";

fn message(found: &Value) -> &str {
    found["message"].as_str().unwrap()
}

#[test]
fn each_fixture_gets_the_diagnostics_of_the_command() {
    let folders = [
        ("compiler/fail", "basl"),
        ("compiler/pass", "basl"),
        ("spad/fail", "spad"),
        ("java/typestates/fail", "prop"),
    ];
    let sandbox = Sandbox::new();
    let mut editor = start(&sandbox);
    for (folder, extension) in folders {
        let paths = project_files(&format!("tests/{folder}"), extension);
        assert!(!paths.is_empty());
        for path in paths {
            let text = project_file(&path);
            sandbox.write(&path, &text);
            let (published, report) =
                (editor.check(&path, &text), sandbox.json(&format!("check {path}")));
            let theirs = report["diagnostics"].as_array().unwrap();
            assert_eq!(
                (published.verdict.as_str(), published.diagnostics.len()),
                (report["verdict"].as_str().unwrap(), theirs.len()),
                "{path}"
            );
            for (ours, theirs) in published.diagnostics.iter().zip(theirs) {
                assert_eq!(ours["code"], theirs["code"], "{path}");
                if let Some(line) = theirs["line"].as_u64().filter(|_| theirs["file"] == path) {
                    let before = &text[..editor::offset(&text, &ours["range"]["start"])];
                    let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
                    assert_eq!(
                        (&ours["range"]["start"]["line"], json!(column)),
                        (&json!(line - 1), theirs["column"].clone()),
                        "{path}"
                    );
                }
            }
            editor.close(&path);
        }
    }
}

#[test]
fn a_refutation_underlines_its_rule_whatever_comes_before_it() {
    let sandbox = Sandbox::new();
    let mut editor = start(&sandbox);
    let text = SCHOOL_SIGNS.replace("(POS, POS)", "/* é𝄞漢 */ (POS, POS)");
    let one_line = "\u{feff}/* 𝄞 */ ".to_owned()
        + &Vec::from_iter(text.lines().filter_map(|line| line.split("//").next())).join(" ");
    for text in [text.clone(), text.replace('\n', "\r\n"), text.replace('\n', "\r"), one_line] {
        for name in ["ein Maß #1.basl", "untitled:Untitled-1"] {
            let published = editor.check(name, &text);
            let rules = Vec::from_iter(
                published.diagnostics.iter().map(|found| covered(&text, &found["range"])),
            );
            assert_eq!((&*published.verdict, rules), ("violated", vec!["(POS, POS) -> POS"]));
            assert!(
                message(&published.diagnostics[0])
                    .contains("help: write `(POS, POS) -> {NEG, POS};`")
            );
        }
    }
}

#[test]
fn partial_edits_give_the_text_that_the_editor_has() {
    let sandbox = Sandbox::new();
    let mut editor = start(&sandbox);
    for seed in seeds(10) {
        let (mut rng, mut comment) = (fastrand::Rng::with_seed(seed), String::new());
        let whole = |comment: &str| format!("/* {comment} */ oops");
        editor.open("a.basl", &whole(""));
        for _ in 0..20 {
            let mut changes = Vec::new();
            for _ in 0..rng.usize(1..4) {
                let is_place = |&at: &usize| {
                    comment.is_char_boundary(at)
                        && !(comment[..at].ends_with('\r') && comment[at..].starts_with('\n'))
                };
                let places = Vec::from_iter((0..=comment.len()).filter(is_place));
                let first = rng.usize(..places.len());
                let (start, end) =
                    (places[first], places[(first + rng.usize(..3)).min(places.len() - 1)]);
                let typed = String::from_iter(
                    (0..rng.usize(..4))
                        .map(|_| rng.choice(["a", "é", "𝄞", "漢", "\n", "\r\n", "\r"]).unwrap()),
                );
                let [from, to] =
                    [start, end].map(|at| editor::position(&whole(&comment), at + "/* ".len()));
                changes.push(json!({"range": {"start": from, "end": to}, "text": typed}));
                comment.replace_range(start..end, &typed);
            }
            let version = editor.change("a.basl", changes.into());
            let published = editor.decided("a.basl", version);
            assert_eq!(
                covered(&whole(&comment), &published.diagnostics[0]["range"]),
                "oops",
                "{seed}"
            );
        }
    }
}

#[test]
fn an_unsaved_import_counts_until_it_is_closed() {
    let (user, library) = (
        "import \"lib/mid.basl\";\nabstraction B extends int = Signs3;",
        SCHOOL_SIGNS.replace("abstraction Signs", "abstraction Signs3"),
    );
    let sandbox = Sandbox::with("lib/mid.basl", "import \"signs.basl\";");
    let mut editor = start(&sandbox);
    let version = editor.open("user.basl", user);
    let missing = editor.decided("user.basl", version);
    assert_eq!(
        (missing.codes(), covered(user, &missing.diagnostics[0]["range"])),
        (vec!["E0002"], "\"lib/mid.basl\"")
    );
    assert!(
        message(&missing.diagnostics[0]).starts_with("mid.basl:1: there is no file `signs.basl`")
    );

    editor.open("lib/signs.basl", &library);
    let refuted = editor.decided("user.basl", version);
    let places =
        Vec::from_iter(refuted.diagnostics.iter().map(|found| covered(user, &found["range"])));
    assert_eq!((&*refuted.verdict, places), ("violated", vec!["\"lib/mid.basl\"", "Signs3"]));
    let related = &refuted.diagnostics[0]["relatedInformation"][0]["location"];
    assert_eq!(
        (&related["uri"], covered(&library, &related["range"])),
        (&json!(editor.uri("lib/signs.basl")), "(POS, POS) -> POS")
    );

    let mended = library.replace("(POS, POS) -> POS", "(POS, POS) -> {NEG, POS}");
    editor.replace("lib/signs.basl", &mended);
    assert_eq!(editor.decided("user.basl", version).verdict, "holds");
    editor.close("lib/signs.basl");
    assert_eq!(editor.decided("user.basl", version).codes(), ["E0002"]);

    sandbox.write("lib/signs.basl", mended);
    assert_eq!(editor.decided("user.basl", version).verdict, "holds");
}

#[test]
fn only_what_has_changed_is_proved_again() {
    let sandbox = Sandbox::new();
    let mut editor = start(&sandbox);
    let other =
        SCHOOL_SIGNS.replace("abstraction Signs extends int", "abstraction Wide extends long");
    let mut text = [SCHOOL_SIGNS, &other, CEILING].concat();
    editor.check("a.basl", &text);
    // A block is sampled first, and then proved.
    let edits = [
        ("abstraction Wide", "// Moved.\nabstraction Wider", 0),
        ("(POS, POS) -> POS", "(POS, POS) -> T", 1),
        ("Ceiling(a.most + b.most)", "T", 2),
    ];
    for (old, new, proofs) in edits {
        let before = sandbox.list("cache").len();
        assert!(text.contains(old), "{old}");
        text = text.replacen(old, new, 1);
        let version = editor.replace("a.basl", &text);
        assert_eq!(editor.decided("a.basl", version).verdict, "violated");
        assert_eq!(sandbox.list("cache").len() - before, proofs, "{new}");
    }
}

/// The processes that the server has started, and that have not been reaped.
#[cfg(target_os = "linux")]
fn workers(editor: &Editor) -> Vec<String> {
    let server = editor.server.id();
    let children =
        std::fs::read_to_string(format!("/proc/{server}/task/{server}/children")).unwrap();
    children.split_whitespace().map(str::to_owned).collect()
}

#[cfg(target_os = "linux")]
#[test]
fn a_slow_proof_holds_no_refutation_back_and_ends_with_the_next_edit_or_the_server() {
    let sandbox = Sandbox::new();
    let command = sandbox.basl_command("lsp --effort 1000000 --timeout 600");
    let mut editor = Editor::start(command, json!({"window": {"workDoneProgress": true}}));
    let await_end = |worker: &str| {
        let is_running = || {
            std::fs::read_to_string(format!("/proc/{worker}/stat"))
                .is_ok_and(|stat| !stat.contains(") Z "))
        };
        assert!((0..3000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            !is_running()
        }));
    };
    let begin = |editor: &mut Editor| {
        let version = editor.open("a.basl", &[ENDLESS, CEILING, SCHOOL_SIGNS].concat());
        let published = std::iter::repeat_with(|| editor.published("a.basl", version))
            .find(|found| found.diagnostics.len() == 2)
            .unwrap();
        assert_eq!((&*published.verdict, published.codes()), ("proving", vec!["E0305", "E0311"]));
        editor.wait("$/progress", |progress| progress["value"]["kind"] == "begin");
        workers(editor).pop().unwrap()
    };
    let worker = begin(&mut editor);
    let version = editor.replace("a.basl", "abstraction A extends int = Signs;");
    assert_eq!(editor.decided("a.basl", version).verdict, "holds");
    editor.wait("$/progress", |progress| progress["value"]["kind"] == "end");
    await_end(&worker);
    let worker = begin(&mut editor);
    drop(editor);
    await_end(&worker);
}

#[test]
fn a_time_out_is_unknown() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(
        sandbox.basl_command("lsp --effort 1000000 --timeout 0.3 --no-cache"),
        json!({}),
    );
    let published = editor.check("a.basl", ENDLESS);
    assert_eq!((&*published.verdict, published.codes().last()), ("unknown", Some(&"E0402")));
    assert!(sandbox.list("cache").is_empty());
}

#[test]
fn a_reachable_bad_set_is_underlined_with_its_trace() {
    let sandbox = Sandbox::new();
    let mut editor = start(&sandbox);
    let text = "process A, B, C;\nA -> B;\ninit A;\nbad near = B;\nbad far = A || A;\n";
    let published = editor.check("a.spad", text);
    let reached = published.diagnostics.iter().filter(|found| found["severity"] == 1);
    let reached =
        Vec::from_iter(reached.map(|found| (covered(text, &found["range"]), message(found))));
    assert!(matches!(reached[..], [("near", said)] if said.contains("A -> B")), "{reached:?}");
}

#[test]
fn an_import_from_a_crate_is_found_and_counts_unsaved() {
    let sandbox = Sandbox::with("lib/basl/signs.basl", SCHOOL_SIGNS);
    let manifests = [
        ("lib", "links = \"lib\""),
        ("user", "[workspace]\n[dependencies]\nlib.path = \"../lib\""),
    ];
    for (name, more) in manifests {
        sandbox
            .write(&format!("{name}/Cargo.toml"), format!("[package]\nname = \"{name}\"\n{more}"));
        ["src/lib.rs", "build.rs"]
            .iter()
            .for_each(|file| sandbox.write(&format!("{name}/{file}"), ""));
    }
    sandbox.run(env!("CARGO"), "generate-lockfile --offline --manifest-path user/Cargo.toml");
    let mut editor = start(&sandbox);
    let version = editor.open("user/a.basl", "import \"lib/signs.basl\";");
    assert_eq!(editor.decided("user/a.basl", version).codes(), ["E0305"]);
    editor.open("lib/basl/signs.basl", &SCHOOL_SIGNS.replace("(POS, POS) -> POS;", ""));
    assert_eq!(editor.decided("user/a.basl", version).verdict, "holds");
}

#[cfg(unix)]
#[test]
fn a_verdict_follows_links_and_folders_that_move() {
    let sandbox = Sandbox::with("bad.basl", SCHOOL_SIGNS);
    sandbox.write("good.basl", "abstraction A extends int = Signs;");
    sandbox.write("lib/other.basl", "");
    let link = |target: &str| {
        std::os::unix::fs::symlink(sandbox.path(target), sandbox.path("new")).unwrap();
        std::fs::rename(sandbox.path("new"), sandbox.path("lib/link.basl")).unwrap();
    };
    link("good.basl");
    let mut editor = start(&sandbox);
    editor.check("good.basl", &sandbox.read("good.basl"));
    let version = editor.open("user.basl", "import \"lib/link.basl\";");
    assert_eq!(editor.decided("user.basl", version).verdict, "holds");
    link("bad.basl");
    assert_eq!(editor.decided("user.basl", version).verdict, "violated");
    // Each name of one file has its own text.
    assert_eq!(editor.check("lib/link.basl", "junk").verdict, "error");
    assert_eq!(editor.check("bad.basl", SCHOOL_SIGNS).verdict, "violated");
    let mut editor = start(&sandbox);
    let version = editor.open("user.basl", "import \"lib/other.basl\";");
    assert_eq!(editor.decided("user.basl", version).verdict, "holds");
    std::fs::rename(sandbox.path("lib"), sandbox.path("moved")).unwrap();
    assert_eq!(editor.decided("user.basl", version).codes(), ["E0002"]);
}

#[test]
fn what_has_not_been_verified_is_not_said_to_hold() {
    let sandbox = Sandbox::new();
    let mut editor = start(&sandbox);
    let cases = [
        ("a.prop", "predicate p = A.x; property never = p is absent;", "well-formed"),
        ("a.spad", "process P; init P;", "well-formed"),
        ("a.spad", "process P; init P; bad two = P || P;", "holds"),
    ];
    for (name, text, verdict) in cases {
        assert_eq!(editor.check(name, text).verdict, verdict);
    }
}

#[test]
fn a_type_error_in_a_generic_definition_does_not_wait_for_proofs() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(sandbox.basl_command("lsp --effort 1000000"), json!({}));
    let generics = "abstraction A<N> extends N begin TOKENS = {X}; abstract (n) begin _ -> Y; end end
        domain D<N: machine> extends N begin field most; contains (n) = n <= least; top = D(MAX); end";
    let version = editor.open("a.basl", &[ENDLESS, generics].concat());
    let published = editor.published("a.basl", version);
    assert_eq!((&*published.verdict, published.codes()), ("proving", vec!["E0202", "E0203"]));
}
