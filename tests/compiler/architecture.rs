//! Holds the modules to the invariants in `docs/internals/architecture.md`.

use crate::sandbox::{project_file, project_files};

/// Each module, with those that it may use. Any may use `base`. A name stands for all below it too.
const USES: [(&str, &str); 32] = [
    ("base", ""),
    ("syntax", ""),
    ("logic::concrete", ""),
    ("logic::interval", "logic::concrete"),
    ("logic::solver", "logic"),
    ("typing", "syntax logic"),
    ("abstraction", "syntax logic typing"),
    ("domain", "syntax logic typing"),
    ("spad", "syntax logic typing abstraction Error"),
    ("property", "syntax"),
    ("codegen", "logic typing abstraction domain spad property"),
    ("driver", "syntax logic typing abstraction domain spad property codegen"),
    ("program::scratch", ""),
    ("program::stdlib", "logic::concrete abstraction"),
    ("program::bir", "logic::concrete property"),
    ("program::flow", "logic program::bir"),
    ("program::typestate", "property program::bir program::flow"),
    ("program::checker", "logic::concrete property program::bir"),
    (
        "program::java",
        "syntax logic property program::scratch program::bir program::typestate program::checker",
    ),
    ("program::reduce", "logic abstraction property program::bir program::flow program::checker"),
    ("program::solver", "logic::solver program::symbolic"),
    (
        "program::symbolic",
        "logic::solver program::bir program::flow program::checker program::reduce program::solver",
    ),
    (
        "program::horn",
        "logic::solver program::bir program::flow program::checker program::symbolic program::solver",
    ),
    (
        "program::rewriting",
        "driver spad program::bir program::flow program::checker program::symbolic",
    ),
    ("program::smv", "property program::bir program::flow program::checker program::symbolic"),
    ("program::promela", "property program::bir"),
    ("program::spin", "program::scratch program::bir program::checker program::promela"),
    ("program::driver", "syntax logic typing abstraction property driver program"),
    ("build", "logic driver"),
    ("lsp", "syntax logic typing abstraction domain spad property codegen driver views"),
    ("views", "typing abstraction domain driver"),
    (
        "cli",
        "syntax logic typing abstraction domain spad property codegen driver program views lsp",
    ),
];

/// Each file of the product, with its code apart from its tests.
fn files() -> impl Iterator<Item = (String, String)> {
    let paths = project_files("src", "rs").into_iter().filter(|path| !path.ends_with("tests.rs"));
    paths.map(|path| {
        let code = project_file(&path).split("#[cfg(test)]\nmod tests {").next().unwrap().into();
        (path, code)
    })
}

#[test]
fn dependencies_point_one_way() {
    let roots = ["lib.rs", "main.rs", "fuzzing.rs", "logic::mod.rs", "program::mod.rs"];
    for (path, code) in files() {
        let name = path["src/".len()..].replace('/', "::");
        if roots.contains(&&*name) {
            continue;
        }
        let (module, uses) = USES.iter().find(|(module, _)| name.starts_with(module)).expect(&path);
        for used in code.split("crate::").skip(1) {
            let mut allowed = uses.split_whitespace().chain(["base", module]);
            let line = used.lines().next().unwrap();
            assert!(allowed.any(|module| used.starts_with(module)), "{path} uses {line}");
        }
    }
}

#[test]
fn effects_stay_where_they_belong() {
    let confined = [
        ("z3::", &["src/logic/solver/backend/"][..]),
        (
            "fs::",
            &[
                "src/base/files.rs",
                "src/program/java/inputs/",
                "src/program/spin/tools.rs",
                "src/logic/solver/cache.rs",
                "src/build.rs",
            ],
        ),
        (
            "process::Command",
            &[
                "src/program/java/inputs/",
                "src/driver/libraries/metadata.rs",
                "src/program/scratch.rs",
                "src/program/solver.rs",
                "src/lsp/worker.rs",
                "src/program/spin/tools.rs",
            ],
        ),
        ("println!", &["src/build.rs"]),
        ("io::std", &["src/cli/", "src/lsp/"]),
    ];
    for (path, code) in files() {
        for (effect, homes) in confined {
            let is_home = homes.iter().any(|home| path.starts_with(home));
            assert!(is_home || !code.contains(effect), "{path} uses {effect}");
        }
    }
}

#[test]
fn the_engines_test_for_no_name_of_java() {
    let engines = [
        "bir",
        "checker",
        "flow",
        "promela",
        "reduce",
        "spin",
        "typestate",
        "symbolic",
        "horn",
        "rewriting",
        "smv",
    ];
    // What names imply in a stored model, and the summaries of the JDK's classes.
    let exempt = ["src/program/bir/text/implied.rs", "src/program/reduce/objects/"];
    for (path, code) in files() {
        let is_engine =
            engines.iter().any(|name| path.starts_with(&format!("src/program/{name}/")));
        if is_engine && !exempt.iter().any(|start| path.starts_with(start)) {
            for name in ["\"java.", "\"java/", "\"jdk.", "\"this\"", "<init>", "<clinit>"] {
                assert!(!code.contains(name), "{path} has {name}");
            }
        }
    }
}
