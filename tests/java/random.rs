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
