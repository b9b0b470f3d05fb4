//! The extractor and the checker together, against brute force on random programs.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::generate::generate;
use crate::oracle;
use crate::programs::{BUT_RACES, EVERYTHING, REDUCTIONS, compiled, verify, violated};
use crate::seeds::seeds;

#[test]
fn verdicts_are_those_of_brute_force() {
    let generated = seeds(150).map(|seed| {
        let name = format!("P{seed}");
        let (source, program) = generate(&name, &mut Rng::with_seed(seed));
        ((name, source), (seed, oracle::violated(&program)))
    });
    let (programs, expected): (Vec<_>, Vec<_>) = generated.unzip();
    let sandbox = compiled(&programs);
    for ((name, source), (seed, expected)) in programs.iter().zip(&expected) {
        let check = |flags: &str, expected: &str| {
            assert_eq!(
                violated(&sandbox.json(&verify(name, flags))),
                expected,
                "seed {seed}, {flags}:\n{source}"
            );
        };
        check(&format!("{EVERYTHING} --without quick"), expected);
        check(
            &format!("{BUT_RACES} --without quick"),
            expected.trim_end_matches("race").trim_end(),
        );
        check(&format!("{EVERYTHING} --without {}", REDUCTIONS[1 + *seed as usize % 6]), expected);
    }
    let outcomes: BTreeSet<_> = expected.iter().map(|(_, violated)| violated).collect();
    assert!(outcomes.len() >= 6, "the programs are too much alike: {outcomes:?}");
}

/// The engines for unbounded programs may give up, but must not on most.
#[test]
fn the_other_engines_agree_with_brute_force() {
    let generated = seeds(40).map(|seed| {
        let name = format!("P{seed}");
        let (source, program) = generate(&name, &mut Rng::with_seed(seed));
        ((name, source), oracle::violated(&program))
    });
    let (programs, expected): (Vec<_>, Vec<_>) = generated.unzip();
    let (sandbox, mut decided) = (compiled(&programs), [0; 3]);
    for ((name, source), expected) in programs.iter().zip(&expected) {
        for (engine, decided) in ["symbolic", "rewrite"].iter().zip(&mut decided) {
            let report =
                sandbox.json(&verify(name, &format!("{EVERYTHING} --engine {engine} --timeout 2")));
            for result in report["results"].as_array().unwrap() {
                let is_violated = expected.contains(result["property"].as_str().unwrap());
                assert_ne!(
                    result["verdict"],
                    if is_violated { "holds" } else { "violated" },
                    "{engine}: {result}\n{source}"
                );
                *decided += usize::from(result["verdict"] != "unknown");
            }
        }
        // A bounded search answers first on these, so the clauses are tried by themselves.
        for property in ["assertion", "exception", "deadlock", "race"] {
            sandbox
                .basl(&format!("extract out/{name}.class --check {property} --emit horn -o a.smt2"))
                .expect(0);
            let is_proved =
                sandbox.command("z3", "-T:1 a.smt2").output().unwrap().stdout == b"sat\n";
            assert!(!is_proved || !expected.contains(property), "{property}:\n{source}");
            decided[2] += usize::from(is_proved || expected.contains(property));
        }
    }
    assert!(decided.iter().all(|&count| count >= 2 * programs.len()), "{decided:?}");
}
