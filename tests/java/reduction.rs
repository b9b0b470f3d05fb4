//! Slices and abstractions against the same search on the whole, concrete model.

use fastrand::Rng;
use serde_json::Value;

use crate::corpus::MOST_STATES;
use crate::numeric::generate;
use crate::programs::{compiled, programs, verify};
use crate::sandbox::{Sandbox, codes};
use crate::seeds::seeds;

const WHOLE: &str = "--no-slice --no-abstract";

#[derive(Debug, PartialEq)]
struct Outcome {
    property: String,
    verdict: String,
}

fn verdicts(report: &Value) -> Vec<Outcome> {
    let text = |field: &Value| field.as_str().unwrap().to_owned();
    let results = report["results"].as_array().unwrap_or_else(|| panic!("{report}"));
    results
        .iter()
        .map(|result| Outcome {
            property: text(&result["property"]),
            verdict: text(&result["verdict"]),
        })
        .collect()
}

/// Whether every model was cut. A slice that is written out has no whole model to fall back on.
#[track_caller]
fn check_slices(
    sandbox: &Sandbox,
    name: &str,
    flags: &str,
    expected: &[Outcome],
    context: &str,
) -> bool {
    let mut is_sliced = true;
    for whole in expected {
        let (check, wanted) = (
            format!("{flags} --check {} --no-abstract", whole.property),
            std::slice::from_ref(whole),
        );
        let report = sandbox.json(&verify(name, &format!("{check} --stats")));
        assert_eq!(verdicts(&report), wanted, "{context}");
        let result = &report["results"][0];
        if result["commands"].as_u64() >= result["all_commands"].as_u64() {
            is_sliced = false;
            continue;
        }
        sandbox.basl(&format!("extract out/{name}.class -o a.bir {check}")).expect(0);
        assert_eq!(verdicts(&sandbox.json("verify a.bir --jobs 1")), wanted, "{context}");
    }
    is_sliced
}

#[test]
fn slicing_changes_no_verdict_of_the_corpus() {
    let all = programs("corpus");
    let sandbox = compiled(&all);
    let mut sliced = 0;
    for (name, source) in &all {
        let flags =
            source.lines().next().unwrap().split_once("; with ").map_or("", |(_, flags)| flags);
        let report = sandbox.json(&verify(name, &format!("--all --stats {WHOLE} {flags}")));
        if report["results"][0]["states"].as_u64().unwrap() <= MOST_STATES {
            sliced += usize::from(check_slices(&sandbox, name, flags, &verdicts(&report), name));
        }
    }
    // A model with much library code, or with weak references, stays whole.
    assert!(sliced >= 40, "{sliced}");
}

#[test]
fn no_reduction_of_a_random_program_gives_another_verdict() {
    let all: Vec<_> = seeds(32)
        .map(|seed| (format!("P{seed}"), generate(&format!("P{seed}"), &mut Rng::with_seed(seed))))
        .collect();
    let sandbox = compiled(&Vec::from_iter(
        all.iter().map(|(name, program)| (name.clone(), program.source.clone())),
    ));
    let mut decided = std::collections::BTreeMap::<_, usize>::new();
    for (name, program) in &all {
        let context = format!("{}\n{}{}", program.source, program.properties, program.bindings);
        sandbox.write("a.prop", &program.properties);
        sandbox.write("bound.prop", format!("{}{}", program.properties, program.bindings));
        let expected =
            verdicts(&sandbox.json(&verify(name, &format!("--all --prop a.prop {WHOLE}"))));
        assert!(expected.iter().all(|whole| whole.verdict != "unknown"), "{context}");
        assert!(check_slices(&sandbox, name, "--prop a.prop", &expected, &context), "{context}");
        // With so few choices allowed, every input gets a guess.
        for (way, flags) in [
            ("bound", "bound.prop"),
            ("bound", "bound.prop --no-slice"),
            ("guessed", "a.prop --max-choices 9"),
        ] {
            let report =
                sandbox.json(&verify(name, &format!("--all --stats --timeout 60 --prop {flags}")));
            if codes(&report).contains(&"E0222") {
                continue;
            }
            for ((reduced, expected), result) in
                verdicts(&report).iter().zip(&expected).zip(report["results"].as_array().unwrap())
            {
                assert!(
                    reduced == expected || reduced.verdict == "unknown",
                    "{context}\n{flags}: {reduced:?}"
                );
                *decided.entry((way, reduced.verdict.clone())).or_default() +=
                    usize::from(result["abstract"] == true);
            }
        }
    }
    println!("{decided:?}");
    for (way, verdict) in [("bound", "holds"), ("bound", "violated"), ("guessed", "holds")] {
        assert!(decided[&(way, verdict.to_owned())] >= all.len() / 8, "{decided:?}");
    }
}
