//! Imports from crates outside a build, where the command asks Cargo. Nothing here is compiled.

use crate::SCHOOL_SIGNS;
use crate::sandbox::{Run, Sandbox, codes};

/// `more` follows the first keys of `[package]`.
fn add_crate(sandbox: &Sandbox, folder: &str, name: &str, more: &str) {
    let version = if folder == name { "1.0.0" } else { "2.0.0" };
    let manifest = format!("[package]\nname = \"{name}\"\nversion = \"{version}\"\n{more}\n");
    sandbox.write(&format!("{folder}/Cargo.toml"), manifest);
    sandbox.write(&format!("{folder}/src/lib.rs"), "");
    sandbox.write(&format!("{folder}/build.rs"), "compile_error!(\"it must not be built\");");
}

/// Its `lib.basl` has an abstraction `Lib` with this many tokens.
fn add_library(sandbox: &Sandbox, folder: &str, name: &str, tokens: usize) {
    add_crate(sandbox, folder, name, &format!("links = \"{folder}\""));
    let source = format!("abstraction Lib extends u8 = Modulo({tokens});");
    sandbox.write(&format!("{folder}/basl/lib.basl"), source);
}

fn add_user(sandbox: &Sandbox, dependencies: &str) {
    add_crate(sandbox, "user", "user", &format!("[workspace]\n{dependencies}"));
    let mut cargo = sandbox.command(env!("CARGO"), "generate-lockfile --offline");
    Run::of(cargo.current_dir(sandbox.path("user"))).expect(0);
}

/// What `check` says of a file that imports this.
fn check(sandbox: &Sandbox, import: &str) -> String {
    sandbox.write(
        "user/specs/a.basl",
        format!("import \"{import}\"; abstraction A extends u8 = Lib;"),
    );
    sandbox.basl("check user/specs/a.basl").shown()
}

#[track_caller]
fn expect(sandbox: &Sandbox, import: &str, words: &str) {
    let shown = check(sandbox, import);
    assert!(shown.contains(words), "{shown}");
}

fn two_libraries() -> Sandbox {
    let sandbox = Sandbox::new();
    add_library(&sandbox, "first", "first", 2);
    add_library(&sandbox, "second", "second", 3);
    add_user(&sandbox, "[dependencies]\nfirst.path = \"../first\"\nsecond.path = \"../second\"");
    sandbox
}

#[test]
fn an_import_names_its_crate_and_none_is_guessed() {
    let sandbox = two_libraries();
    expect(&sandbox, "first/lib.basl", "holds: A on u8, with 2 tokens");
    expect(&sandbox, "second/lib.basl", "holds: A on u8, with 3 tokens");
    expect(&sandbox, "lib.basl", "did you mean `first/lib.basl` or `second/lib.basl`?");
    expect(&sandbox, "frist/lib.basl", "did you mean `first/lib.basl`?");
    expect(&sandbox, "first/lob.basl", "did you mean `lib.basl`?");
    expect(&sandbox, "first/other.basl", "`exclude` in the Cargo.toml of `first`");
    expect(&sandbox, "first/../../second/basl/lib.basl", "E0002");
    // What resolves without Cargo keeps its meaning.
    sandbox.write("user/specs/first/lib.basl", "abstraction Lib extends u8 = Modulo(4);");
    expect(&sandbox, "first/lib.basl", "with 4 tokens");
    sandbox.write(
        "second/basl/lib.basl",
        format!("{SCHOOL_SIGNS} abstraction Lib extends u8 = Point;"),
    );
    expect(&sandbox, "second/lib.basl", "violated");
}

#[test]
fn a_library_imports_from_its_own_dependencies() {
    let sandbox = Sandbox::new();
    add_library(&sandbox, "inner", "inner", 2);
    add_library(&sandbox, "newer", "inner", 3);
    add_crate(
        &sandbox,
        "outer",
        "outer",
        "links = \"outer\"\n[dependencies]\ninner.path = \"../inner\"",
    );
    sandbox.write("outer/basl/deep/lib.basl", "import \"inner/lib.basl\";");
    let outer = "[dependencies]\nouter.path = \"../outer\"\n";
    add_user(&sandbox, outer);
    expect(&sandbox, "outer/deep/lib.basl", "with 2 tokens");
    expect(&sandbox, "inner/lib.basl", "a crate must be under `[dependencies]`");
    let newer = "newer = { package = \"inner\", path = \"../newer\" }\n";
    add_user(&sandbox, &format!("{outer}{newer}"));
    expect(&sandbox, "outer/deep/lib.basl", "with 2 tokens");
    expect(&sandbox, "inner/lib.basl", "with 3 tokens");
    add_user(&sandbox, &format!("{outer}{newer}inner.path = \"../inner\""));
    expect(&sandbox, "inner/lib.basl", "two libraries are named `inner`");
}

#[test]
fn what_a_build_would_not_find_is_refused_with_the_mend() {
    let sandbox = Sandbox::new();
    add_library(&sandbox, "first", "first", 2);
    add_user(&sandbox, "[build-dependencies]\nfirst.path = \"../first\"");
    expect(&sandbox, "first/lib.basl", "it is not under `[dependencies]`");
    add_user(&sandbox, "[dependencies]\nfirst.path = \"../first\"");
    add_crate(&sandbox, "first", "first", "");
    expect(&sandbox, "first/lib.basl", "it has no `links` key");
    std::fs::remove_dir_all(sandbox.path("first/basl")).unwrap();
    expect(&sandbox, "first/lib.basl", "it has no folder `basl`");
}

#[cfg(unix)]
#[test]
fn asking_cargo_writes_nothing_and_runs_nothing_of_the_project() {
    let sandbox = two_libraries();
    sandbox.write(
        "user/wrapper",
        format!("#!/bin/sh\ntouch {:?}\nexec \"$@\"\n", sandbox.path("user/ran")),
    );
    sandbox.run("chmod", "+x user/wrapper");
    sandbox.write("user/.cargo/config.toml", "[build]\nrustc-wrapper = \"./wrapper\"\n");
    sandbox.write("user/target/product", "of a build");
    sandbox.write("user/specs/a.basl", "import \"first/lib.basl\";");
    let listing = || [sandbox.list("user"), sandbox.list("user/target")];
    let before = listing();
    Run::of(sandbox.basl_command("check specs/a.basl").current_dir(sandbox.path("user"))).expect(0);
    assert_eq!(listing(), before);

    std::fs::remove_file(sandbox.path("user/Cargo.lock")).unwrap();
    expect(&sandbox, "first/lib.basl", "run `cargo fetch`");
    assert_eq!(codes(&sandbox.json("check user/specs/a.basl")), ["E0224"]);
    assert!(!sandbox.path("user/Cargo.lock").exists());
    // An import that names no crate is not blamed on Cargo.
    expect(&sandbox, "nowhere.basl", "E0002");
}

#[test]
fn a_vendored_library_is_found() {
    let sandbox = Sandbox::new();
    add_library(&sandbox, "inner", "inner", 2);
    add_crate(&sandbox, "first", "first", "links = \"first\"\n[dependencies]\ninner = \"1\"");
    sandbox.write("first/basl/lib.basl", "import \"inner/lib.basl\";");
    std::fs::create_dir_all(sandbox.path("user/vendor")).unwrap();
    for name in ["first", "inner"] {
        sandbox.write(&format!("{name}/.cargo-checksum.json"), "{\"files\": {}}");
        std::fs::rename(sandbox.path(name), sandbox.path(&format!("user/vendor/{name}"))).unwrap();
    }
    let sources =
        "[source.crates-io]\nreplace-with = \"here\"\n[source.here]\ndirectory = \"vendor\"\n";
    sandbox.write("user/.cargo/config.toml", sources);
    add_user(&sandbox, "[dependencies]\nfirst = \"1\"");
    expect(&sandbox, "first/lib.basl", "with 2 tokens");
    // The library has no lock file, so its own file is read as part of its user's build.
    sandbox.basl("check user/specs/a.basl user/vendor/first/basl/lib.basl").expect(0);
}

#[cfg(unix)]
#[test]
fn a_library_keeps_its_own_dependencies_behind_a_link() {
    for (target, link) in
        [("shared", "linked/basl"), ("shared/outer.basl", "linked/basl/outer.basl")]
    {
        let sandbox = Sandbox::with("shared/outer.basl", "import \"inner.basl\";");
        sandbox.write("shared/inner.basl", "import \"util/lib.basl\";");
        add_library(&sandbox, "util", "util", 2);
        add_library(&sandbox, "newer", "util", 3);
        add_crate(
            &sandbox,
            "linked",
            "linked",
            "links = \"linked\"\n[dependencies]\nutil.path = \"../util\"",
        );
        std::fs::create_dir_all(sandbox.path(link).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(sandbox.path(target), sandbox.path(link)).unwrap();
        add_user(&sandbox, "[dependencies]\nlinked.path = \"../linked\"\nutil.path = \"../newer\"");
        expect(&sandbox, "linked/outer.basl", "with 2 tokens");
    }
}
