//! Concurrent bugs and their fixes. The first line of each names the properties that it violates.

use crate::programs::{BUT_RACES, EVERYTHING, REDUCTIONS, compiled, programs, verify, violated};

/// A search of pools or futures would take minutes with a reduction off.
pub const MOST_STATES: u64 = 600;
/// With every reduction off, two threads in a long model interleave in millions of ways.
const MOST_LINES: usize = 5000;

/// The properties that are violated, and the flags.
fn expectation(source: &str) -> (&str, &str) {
    let line = source.lines().next().unwrap().strip_prefix("// violates: ").unwrap();
    let (names, flags) = line.split_once("; with ").unwrap_or((line, ""));
    (if names == "nothing" { "" } else { names }, flags)
}

#[test]
fn every_bug_has_its_fix() {
    let all = programs("corpus");
    assert!(all.len() >= 40);
    for (name, source) in &all {
        let twin = name.strip_suffix("Fixed").map_or(format!("{name}Fixed"), str::to_owned);
        assert!(all.iter().any(|(other, _)| *other == twin), "{twin} is lacking");
        let (violated, _) = expectation(source);
        assert_eq!(violated.is_empty(), name.ends_with("Fixed"), "{name}");
    }
}

/// Takes every other program, so that two cores share the work.
fn compare(half: usize) {
    let all: Vec<_> = programs("corpus").into_iter().skip(half).step_by(2).collect();
    let sandbox = compiled(&all);
    for (name, source) in &all {
        let (expected, flags) = expectation(source);
        let report = sandbox.json(&verify(name, &format!("{EVERYTHING} {flags}")));
        assert_eq!(violated(&report), expected, "{name}");

        if report["results"][0]["states"].as_u64().unwrap() > MOST_STATES {
            continue;
        }

        sandbox.basl(&format!("extract out/{name}.class -o a.bir {flags}")).expect(0);
        // Random search would hide what a reduction loses.
        let each_off =
            REDUCTIONS.map(|reduction| format!("{EVERYTHING} --without quick,{reduction}"));
        let is_small = sandbox.read("a.bir").lines().count() <= MOST_LINES;
        let all_off = is_small.then(|| format!("{EVERYTHING} --without {}", REDUCTIONS.join(",")));
        for flags in each_off.into_iter().chain(all_off) {
            assert_eq!(
                violated(&sandbox.json(&format!("verify a.bir --jobs 1 {flags}"))),
                expected,
                "{name} {flags}"
            );
        }
        // Where races are not sought, more is left out of the states.
        let report = sandbox.json(&format!("verify a.bir --jobs 1 {BUT_RACES} --without quick"));
        assert_eq!(violated(&report), expected.trim_end_matches("race").trim_end(), "{name}");
    }
}

#[test]
fn no_reduction_hides_a_bug() {
    compare(0);
}

#[test]
fn no_reduction_breaks_a_fix() {
    compare(1);
}
