//! Temporal properties of random programs, by each engine, against brute force.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::loops::{Program, Runs};
use crate::programs::{REDUCTIONS, compiled, verify, violated};
use crate::seeds::seeds;
use crate::smv::violated_in_nusmv;

const PROPERTIES: [(&str, &str); 7] = [
    ("apart", "p && q is absent"),
    ("ordered", "p precedes q"),
    ("once", "p exists at most 1 times"),
    ("reached", "p exists"),
    ("answered", "q responds to p"),
    ("settles", "ltl <>[]!q"),
    ("kept", "ltl []<>p -> []<>q"),
];

/// Whether each is violated.
fn decide(runs: &Runs, p: &[bool], q: &[bool], is_fair: bool) -> [bool; 7] {
    let all = runs.reach([0], |_| true);
    let those = |states: &[usize], truths: &[bool], truth| -> Vec<_> {
        states.iter().copied().filter(|&state| truths[state] == truth).collect()
    };
    let later = |states: &[usize], truth| runs.reach(those(states, p, truth), |_| true);
    [
        all.iter().any(|&state| p[state] && q[state]),
        runs.reach([0], |state| !p[state]).iter().any(|&state| q[state]),
        !later(&later(&later(&all, true), false), true).is_empty(),
        runs.can_stay(&runs.reach([0], |state| !p[state]), |_| true, is_fair),
        runs.can_stay(&runs.reach(those(&all, p, true), |state| !q[state]), |_| true, is_fair),
        runs.can_stay(&all, |state| q[state], is_fair),
        runs.can_stay(&those(&all, q, false), |state| p[state], is_fair),
    ]
}

/// `flags` gives, for a seed, the ways to check its program and the properties to check in each.
fn compare(
    count: u64,
    flags: impl Fn(usize) -> Vec<(String, Vec<usize>)>,
) -> BTreeSet<(usize, bool)> {
    let generated: Vec<_> = seeds(count)
        .map(|seed| (seed, Program::random(&format!("P{seed}"), &mut Rng::with_seed(seed))))
        .collect();
    let sandbox = compiled(
        &generated
            .iter()
            .map(|(seed, program)| (format!("P{seed}"), program.lines.join("\n")))
            .collect::<Vec<_>>(),
    );
    let mut outcomes = BTreeSet::new();
    for (seed, program) in &generated {
        let (name, runs, rng) =
            (format!("P{seed}"), Runs::new(program), &mut Rng::with_seed(*seed));
        let [(p, p_text), (q, q_text)] = [(); 2].map(|()| program.predicate(&name, rng));
        let properties =
            PROPERTIES.map(|(name, text)| format!("property {name} = {text};\n")).concat();
        let text = format!("predicate p = {p_text};\npredicate q = {q_text};\n{properties}");
        sandbox.write("a.prop", &text);
        for (flags, mut chosen) in flags(*seed as usize) {
            let all =
                decide(&runs, &runs.truths(p), &runs.truths(q), !flags.contains("--no-fairness"));
            outcomes.extend(chosen.iter().map(|&at| (at, all[at])));
            let names = PROPERTIES.map(|(name, _)| name);
            let checks: String =
                chosen.iter().map(|&at| format!(" --check {}", names[at])).collect();
            chosen.retain(|&at| all[at]);
            let expected: Vec<_> = chosen.iter().map(|&at| names[at]).collect();
            if let Some(flags) = flags.strip_prefix("NuSMV") {
                let found =
                    violated_in_nusmv(&sandbox, &name, &format!("--prop a.prop {flags}{checks}"));
                assert_eq!(
                    found,
                    expected.join(" "),
                    "seed {seed}, {flags}:\n{text}{}",
                    program.lines.join("\n")
                );
                continue;
            }
            let report = sandbox.json(&verify(&name, &format!("--prop a.prop {flags}{checks}")));
            let context = format!("seed {seed}, {flags}:\n{text}{}", program.lines.join("\n"));
            assert!(
                !report.to_string().contains("\"unknown\""),
                "{context}\n{}",
                report["diagnostics"]
            );
            assert_eq!(violated(&report), expected.join(" "), "{context}");
        }
    }
    outcomes
}

#[test]
fn the_checkers_verdicts_are_those_of_brute_force() {
    let outcomes = compare(150, |seed| {
        let reduced = format!("--without {}", REDUCTIONS[1 + seed % 6]);
        [String::new(), "--no-fairness".to_owned(), reduced]
            .map(|flags| (flags, (0..7).collect()))
            .into()
    });
    assert_eq!(outcomes.len(), 14, "each property must both hold and fail");
}

#[test]
fn spins_verdicts_are_those_of_brute_force() {
    compare(10, |seed| {
        let fairness = if seed % 3 == 0 { " --no-fairness" } else { "" };
        vec![(format!("--engine spin{fairness}"), vec![seed % 3, 3 + seed % 4])]
    });
}

#[test]
fn nusmvs_verdicts_are_those_of_brute_force() {
    compare(14, |seed| {
        let flags = if seed % 3 == 0 { "NuSMV --no-fairness" } else { "NuSMV" };
        [seed % 3, 3 + seed % 4].map(|property| (flags.to_owned(), vec![property])).into()
    });
}
