//! The compiler, as its users meet it.

#[path = "../support/browser.rs"]
#[allow(dead_code, reason = "the tests of the report page use the rest")]
mod browser;
#[path = "../support/mangle.rs"]
mod mangle;
#[path = "../support/oracle.rs"]
#[allow(dead_code, reason = "the prover's own tests use the rest")]
mod oracle;
#[path = "../support/sandbox.rs"]
mod sandbox;

mod architecture;
mod build_script;
mod cache;
mod commands;
mod crates;
mod doc;
mod domains;
mod encodings;
mod fix;
mod floats;
mod format;
mod generics;
mod imports;
mod java;
mod library;
mod limits;
mod mangled;
mod manual;
mod objects;
mod outputs;
mod precision;
mod rules;
mod rust;
#[cfg(unix)]
mod signals;
mod smtlib;
mod snapshots;

const SIGNS: &str = include_str!("../../examples/signs.basl");
const SCHOOL_SIGNS: &str = include_str!("../../examples/school-signs.basl");

/// An abstraction named `A`, from its type, tokens, function body and other members.
fn abstraction(ty: &str, tokens: &str, arms: &str, members: &str) -> String {
    format!(
        "abstraction A extends {ty} begin\nTOKENS = {{{tokens}}};\n\
         abstract (n) begin\n{arms}\nend\n{members}\nend\n"
    )
}

/// A function that is total on the samples of a wide type may be partial on the rest. Any other
/// failure of `check` fails the test.
#[track_caller]
fn is_total(source: &str) -> bool {
    let report = sandbox::Sandbox::with("a.basl", source).json("check a.basl");
    let is_partial = sandbox::codes(&report).iter().any(|code| ["E0301", "E0302"].contains(code));
    assert_eq!(report["verdict"], if is_partial { "violated" } else { "holds" }, "{source}");
    !is_partial
}

/// Compares a committed file with what generates it now. `test` is the name of the caller.
#[track_caller]
fn check_committed(path: &str, fresh: &str, test: &str) {
    if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
        std::fs::write(format!("{}/{path}", sandbox::ROOT), fresh).unwrap();
    }
    assert!(sandbox::project_file(path) == fresh, "run: INSTA_UPDATE=always ./x test {test}");
}

/// `K0` for the negative numbers, one token for each number from 0 on, and one for the rest.
fn range(ty: &str, tokens: usize) -> String {
    let names: Vec<_> = (0..tokens).map(|token| format!("K{token}")).collect();
    let arms: String = (1..tokens - 1).map(|k| format!("n == {} -> K{k};\n", k - 1)).collect();
    abstraction(ty, &names.join(", "), &format!("n < 0 -> K0;\n{arms}_ -> K{};", tokens - 1), "")
}
