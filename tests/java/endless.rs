//! `termination`, on programs that say whether they end, and on random ones against brute force.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::loops::{Program, Runs};
use crate::programs::{REDUCTIONS, compiled, programs, verify};
use crate::seeds::seeds;

#[test]
fn an_endless_run_is_shown_with_its_loop() {
    let all = programs("endless");
    let sandbox = compiled(&all);
    for (name, source) in &all {
        let ends = source.contains("/** Ends");
        for flags in ["", "--without transactions,symmetry,models"] {
            let report = sandbox.json(&verify(name, &format!("--check termination {flags}")));
            assert_eq!(
                report["verdict"],
                if ends { "holds" } else { "violated" },
                "{name} {flags}"
            );
            assert_eq!(report["results"][0]["loop"].is_null(), ends, "{name} {flags}");
        }
    }
}

#[test]
fn verdicts_are_those_of_brute_force() {
    let generate = |seed| (seed, Program::random(&format!("P{seed}"), &mut Rng::with_seed(seed)));
    let generated = Vec::from_iter(seeds(40).map(generate));
    let sources =
        generated.iter().map(|(seed, program)| (format!("P{seed}"), program.lines.join("\n")));
    let (sandbox, mut outcomes) = (compiled(&Vec::from_iter(sources)), BTreeSet::new());
    for (seed, program) in &generated {
        let (runs, reduced) =
            (Runs::new(program), format!("--without {}", REDUCTIONS[1 + *seed as usize % 6]));
        for flags in ["", "--no-fairness", &reduced] {
            let may_go_on = runs.may_go_on(flags != "--no-fairness");
            let report =
                sandbox.json(&verify(&format!("P{seed}"), &format!("--check termination {flags}")));
            let expected = if may_go_on { "violated" } else { "holds" };
            assert_eq!(
                report["verdict"],
                expected,
                "seed {seed}, {flags}:\n{}",
                program.lines.join("\n")
            );
        }
        outcomes.insert([true, false].map(|is_fair| runs.may_go_on(is_fair)));
    }
    assert_eq!(outcomes.len(), 3, "fairness must make a difference to some");
}
