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

fn cargo_run(sandbox: &Sandbox) -> Run {
    cargo_run_in(sandbox, "")
}

/// In the project's own target folder, where the lints need the same build dependencies.
fn cargo_run_in(sandbox: &Sandbox, folder: &str) -> Run {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    Run::of(
        sandbox
            .command(env!("CARGO"), "run --offline --color never --keep-going")
            .current_dir(sandbox.path(folder))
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
    published_library();
}

const LATENCIES: &str = "in turn: {B1, B2}\nat once: {B1}\n";

/// Packages an example crate, and unpacks it in a folder of `into`. Its paths are gone by then.
fn unpack(name: &str, exclude: &str, into: &Sandbox, folder: &str) {
    let source = example_crate(name);
    let manifest =
        source.read("Cargo.toml").replace("\"../buckets", &format!("\"{ROOT}/examples/buckets"));
    source.write(
        "Cargo.toml",
        manifest.replace("publish = false", &format!("exclude = [{exclude:?}]")),
    );
    source.run(
        env!("CARGO"),
        "package --offline --no-verify --exclude-lockfile --allow-dirty --target-dir target",
    );
    _ = std::fs::remove_dir_all(into.path(folder));
    std::fs::create_dir_all(into.path(folder)).unwrap();
    // With the times of now, or Cargo would take these files for those that it has built before.
    let mut tar = into.command("tar", &format!("-xzm --strip-components=1 -C {folder} -f"));
    Run::of(tar.arg(source.path(&format!("target/package/{name}-0.1.0.crate")))).expect(0);
}

fn published_library() {
    let sandbox = Sandbox::with("old/Cargo.lock", project_file("Cargo.lock"));
    let workspace = format!(
        "[workspace]\nmembers = [\"user\"]\nresolver = \"3\"\n[profile.dev]\ndebug = false\n\
         [patch.crates-io]\nbasl.path = {ROOT:?}\nbuckets.path = \"library\"\n"
    );
    sandbox.write("old/Cargo.toml", workspace);
    unpack("histogram", "none", &sandbox, "old/user");
    unpack("buckets", "basl", &sandbox, "old/library");
    let report = cargo_run_in(&sandbox, "old/user").expect(101).stderr;
    assert!(report.contains("let `include` and `exclude` in Cargo.toml keep"), "{report}");
    unpack("buckets", "none", &sandbox, "old/library");
    assert_eq!(cargo_run_in(&sandbox, "old/user").expect(0).stdout, LATENCIES);
    assert!(!cargo_run_in(&sandbox, "old/user").expect(0).stderr.contains("Compiling"));
    sandbox.basl("check old/user/specs/latency.basl").expect(0);

    // A copy has the same times and the same target folder, and yet must use its own library.
    sandbox.run("cp", "-Rp old new");
    let cargo = || cargo_run_in(&sandbox, "new/user");
    let fails = |words: &str| {
        let report = cargo().expect(101).stderr;
        assert!(report.contains(words), "{report}");
    };
    let edit = |path: &str, from: &str, to: &str| {
        sandbox.write(path, sandbox.read(path).replace(from, to))
    };
    assert_eq!(cargo().expect(0).stdout, LATENCIES);
    edit("new/library/basl/buckets.basl", "B[i]", "K[i]");
    assert_eq!(cargo().expect(0).stdout, LATENCIES.replace('B', "K"));

    // It is proved although the user does not import it.
    sandbox.write("new/library/basl/more/signs.basl", SCHOOL_SIGNS);
    fails("2147483647 + 1 = -2147483648, which is NEG");
    std::fs::remove_dir_all(sandbox.path("new/library/basl/more")).unwrap();

    // The library hands its definition over to one of its own, which the user does not depend on.
    let manifest =
        sandbox.read("new/library/Cargo.toml").replace("name = \"buckets\"", "name = \"inner\"");
    sandbox.run("cp", "-R new/library new/inner");
    sandbox.write("new/inner/Cargo.toml", manifest.replace("links = \"basl-buckets\"", ""));
    sandbox.write("new/library/basl/buckets.basl", "import \"inner/buckets.basl\";");
    edit("new/library/Cargo.toml", "[lib]", "[dependencies]\ninner.path = \"../inner\"\n[lib]");
    fails("add `links = \"basl-inner\"` under `[package]`");
    sandbox.write("new/inner/Cargo.toml", manifest.replace("basl-buckets", "basl-inner"));
    assert_eq!(cargo().expect(0).stdout, LATENCIES.replace('B', "K"));
    edit("new/user/specs/latency.basl", "buckets/", "inner/");
    fails("a crate must be under `[dependencies]`");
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
