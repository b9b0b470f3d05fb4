//! Holds the modules to the invariants in `docs/architecture.md`.

use crate::sandbox::{project_file, project_files};

/// Each module, with those that it may use.
const USES: [(&str, &str); 23] = [
    ("source", ""),
    ("diagnostic", "source"),
    ("files", "source diagnostic"),
    ("scratch", ""),
    ("syntax", "source diagnostic"),
    ("concrete", ""),
    ("solver", "concrete"),
    ("abstraction", "source diagnostic syntax concrete solver"),
    ("spad", "source diagnostic syntax concrete solver abstraction Error"),
    ("codegen", "diagnostic concrete solver abstraction spad property"),
    ("stdlib", ""),
    ("property", "source diagnostic syntax"),
    ("bir", "source diagnostic property"),
    ("typestate", "solver property bir"),
    ("java", "source diagnostic files scratch syntax solver property bir typestate checker"),
    ("checker", "diagnostic solver property bir"),
    ("flow", "solver bir"),
    ("reduce", "concrete solver abstraction property bir flow checker"),
    ("promela", "property bir"),
    ("spin", "diagnostic files scratch bir checker promela"),
    (
        "driver",
        "source diagnostic files syntax concrete solver abstraction spad codegen stdlib property bir typestate java flow checker reduce spin",
    ),
    ("build", "diagnostic files solver driver"),
    (
        "cli",
        "source diagnostic files syntax concrete solver abstraction spad typestate java checker spin driver",
    ),
];

/// Each file that belongs to a module, with that module and its code apart from its tests.
fn modules() -> impl Iterator<Item = (String, String, String)> {
    project_files("src", "rs").into_iter().filter_map(|path| {
        let module = path.split(['/', '.']).nth(1)?.to_owned();
        let code = project_file(&path).split("#[cfg(test)]\nmod tests {").next()?.to_owned();
        let is_product =
            !["fuzzing", "lib", "main"].contains(&&*module) && !path.ends_with("tests.rs");
        is_product.then_some((path, module, code))
    })
}

#[test]
fn dependencies_point_one_way() {
    for (path, module, code) in modules() {
        let (_, allowed) = USES.iter().find(|(name, _)| *name == module).expect(&path);
        for after in code.split("crate::").skip(1) {
            let used = after.split(|c: char| !c.is_alphanumeric()).next().unwrap();
            assert!(used == module || allowed.split(' ').any(|a| a == used), "{path} uses {used}");
        }
    }
}

#[test]
fn effects_stay_where_they_belong() {
    let confined = [
        ("z3::", &["src/solver/backend/"][..]),
        (
            "fs::",
            &[
                "src/files.rs",
                "src/java/inputs/",
                "src/spin/tools.rs",
                "src/solver/cache.rs",
                "src/build.rs",
            ],
        ),
        ("process::Command", &["src/java/inputs/", "src/scratch.rs", "src/spin/tools.rs"]),
        ("println!", &["src/build.rs"]),
        ("io::std", &["src/cli/"]),
    ];
    for (path, _, code) in modules() {
        for (effect, homes) in confined {
            let is_home = homes.iter().any(|home| path.starts_with(home));
            assert!(is_home || !code.contains(effect), "{path} uses {effect}");
        }
    }
}
