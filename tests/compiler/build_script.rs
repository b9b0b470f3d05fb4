//! The build-script API, under Cargo and on its own.

use std::path::Path;

use crate::sandbox::{ROOT, Run, Sandbox, project_file, project_files};
use crate::{SCHOOL_SIGNS, SIGNS};

/// A copy of an example crate, with the project's locked versions.
fn example_crate(name: &str) -> Sandbox {
    let (sandbox, folder) =
        (Sandbox::with("Cargo.lock", project_file("Cargo.lock")), format!("examples/{name}"));
    for path in ["rs", "basl", "spad"].map(|extension| project_files(&folder, extension)).concat() {
        sandbox.write(&path[folder.len() + 1..], project_file(&path));
    }
    let manifest =
        project_file(&format!("{folder}/Cargo.toml")).replace("\"../..\"", &format!("{ROOT:?}"));
    // Without debug information, a dependency and a build dependency are compiled once for both.
    sandbox.write("Cargo.toml", manifest + "\n[workspace]\n[profile.dev]\ndebug = false\n");
    sandbox
}

/// In the project's own target folder, where the lints need the same build dependencies.
fn cargo_run(sandbox: &Sandbox) -> Run {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    Run::of(
        sandbox
            .command(env!("CARGO"), "run --offline --color never")
            .env("CARGO_TARGET_DIR", target),
    )
}

/// One test, since they share a target folder and would only wait for each other.
#[test]
fn the_example_crates_build_run_and_follow_their_sources() {
    sign_analyser();
    gauge();
    mutex();
    bounds_checker();
}

fn bounds_checker() {
    let expected = "masked: safe\n\
        divided: the load at 3 may be outside the buffer, or misaligned\n\
        loop below 64: safe\n\
        loop below 65: the load at 5 may be outside the buffer, or misaligned\n";
    assert_eq!(cargo_run(&example_crate("bounds-checker")).expect(0).stdout, expected);
}

fn mutex() {
    let sandbox = example_crate("mutex");
    let shown = cargo_run(&sandbox).expect(0).stdout;
    assert!(shown.starts_with("line 6 takes the lock\nholds: two_inside, by counting"), "{shown}");
    sandbox.write(
        "specs/mutex.spad",
        sandbox.read("specs/mutex.spad").replace("-> Lock(true)", "-> Lock(_)"),
    );
    assert!(cargo_run(&sandbox).expect(101).stderr.contains("`two_inside` can be reached"));
}

fn gauge() {
    let sandbox = example_crate("gauge");
    // The nearest folder to a missing import is then the package, with its `target`.
    let script = sandbox.read("build.rs").replace(".include(", ".include(\"./missing\").include(");
    sandbox.write("build.rs", script);
    let expected = "a + b is in {INVALID, EMPTY, PARTIAL, FULL}\n\
        fill(a, b) is in {EMPTY, PARTIAL, FULL}\n\
        a full tank reads as {REST}\n";
    assert_eq!(cargo_run(&sandbox).expect(0).stdout, expected);
    sandbox.write("target/product", "of a build");
    assert!(!cargo_run(&sandbox).expect(0).stderr.contains("Compiling"));
    sandbox.write(
        "library/levels.basl",
        sandbox.read("library/levels.basl").replace("{PARTIAL, FULL}", "FULL"),
    );
    assert!(cargo_run(&sandbox).expect(101).stderr.contains("fill(1, 1) = 2, which is PARTIAL"));
}

fn sign_analyser() {
    let sandbox = example_crate("sign-analyser");
    let cargo = || cargo_run(&sandbox);
    let expected = "x * 0 is in {ZERO}\n\
        100 / x is in {NEG, ZERO, POS}, and may divide by zero\n\
        x > 0 ? 100 / x : 0 is in {ZERO, POS}\n\
        x > 0 ? x + 1 : 1 is in {NEG, POS}\n";
    assert_eq!(cargo().expect(0).stdout, expected);
    assert!(!cargo().expect(0).stderr.contains("Compiling"));

    sandbox.write("specs/new.basl", SCHOOL_SIGNS);
    let report = cargo().expect(101).stderr;
    assert!(report.contains("2147483647 + 1 = -2147483648, which is NEG"), "{report}");
    assert!(report.contains("specs/new.basl:15:9"), "{report}");

    sandbox.write("specs/new.basl", SCHOOL_SIGNS.replace("(x, ZERO) -> x", "(_, _) -> T"));
    assert!(cargo().expect(0).stderr.contains("W0501"));

    std::fs::remove_file(sandbox.path("specs/sign.basl")).unwrap();
    assert!(cargo().expect(101).stderr.contains("sign.rs"));
}

fn builder(sandbox: &Sandbox) -> basl::Builder {
    basl::Builder::new().dir(sandbox.path("specs")).out_dir(sandbox.path("out"))
}

#[test]
fn an_unchanged_output_is_not_written_again() {
    let sandbox = Sandbox::with("specs/signs.basl", SIGNS);
    sandbox.write("specs/.#signs.basl", "an editor's lock");
    sandbox.write("specs/notes.txt", "not a source");
    builder(&sandbox).compile().unwrap();
    assert_eq!(sandbox.list("out"), ["signs.rs"]);
    let output =
        || std::fs::File::options().write(true).open(sandbox.path("out/signs.rs")).unwrap();
    output().set_modified(std::time::UNIX_EPOCH).unwrap();
    sandbox.write("specs/signs.basl", format!("// A new comment.\n{SIGNS}"));
    builder(&sandbox).compile().unwrap();
    assert_eq!(output().metadata().unwrap().modified().unwrap(), std::time::UNIX_EPOCH);
}

#[test]
fn anything_not_proved_is_an_error_and_writes_nothing() {
    let sandbox = Sandbox::with("specs/signs.basl", SIGNS);
    sandbox.write("loose.basl", SCHOOL_SIGNS.replace("(x, ZERO) -> x", "(_, _) -> T"));
    sandbox.write("other/signs.basl", SIGNS);
    // Cargo gives tests an `OUT_DIR`, where a proof that another test stored would need no time.
    sandbox.write("unproved.basl", "abstraction Unproved extends i16 = Range(41, 43);");
    let failures = [
        (
            builder(&sandbox)
                .file(sandbox.path("unproved.basl"))
                .timeout(std::time::Duration::ZERO),
            "E0402",
        ),
        (builder(&sandbox).file(sandbox.path("loose.basl")).deny_warnings(true), "W0501"),
        (builder(&sandbox).dir(sandbox.path("missing")), "E0002"),
        (builder(&sandbox).dir(sandbox.path("other")), "E0211"),
    ];
    for (builder, code) in failures {
        let report = builder.compile().unwrap_err().to_string();
        assert!(report.contains(code), "{report}");
        assert!(sandbox.list("out").is_empty());
    }
}

#[test]
fn a_system_without_a_bad_set_is_not_verified() {
    let sandbox = Sandbox::with("specs/a.spad", "process A; init A;");
    assert!(builder(&sandbox).verify(true).compile().unwrap_err().to_string().contains("E0205"));
    builder(&sandbox).compile().unwrap();
}
