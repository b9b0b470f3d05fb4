//! On random systems, no engine contradicts a plain search or another engine.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use fastrand::Rng;
use serde_json::Value;

use crate::generate;
use crate::oracle::{HANDSHAKE, Judge, Set, System, Term};
use crate::sandbox::Sandbox;
use crate::seeds::seeds;

/// Brute force decides membership only for terms up to this size.
const LARGEST: usize = 7;

/// A term, with the length of one run to it.
#[derive(Debug)]
struct Run {
    term: Term,
    steps: usize,
    handshakes: usize,
}

/// What a bounded search reaches.
struct Reached {
    terms: Vec<Run>,
    is_everything: bool,
}

fn search(system: &System) -> Reached {
    let init = system.members(&system.init, 6);
    let is_one_term = !system.init.to_string().contains(['S', '_', 'v']) && !init.is_empty();
    let mut reached = Reached {
        terms: Vec::new(),
        is_everything: is_one_term && init == system.members(&system.init, 99),
    };
    let mut pending: VecDeque<_> = init.iter().map(|term| (term.clone(), 0, 0)).collect();
    let mut seen = init;
    while let Some((term, steps, handshakes)) = pending.pop_front() {
        for (is_handshake, next) in system.steps(&term) {
            if next.size() > LARGEST || seen.len() > 400 {
                reached.is_everything = false;
            } else if seen.insert(next.clone()) {
                pending.push_back((next, steps + 1, handshakes + usize::from(is_handshake)));
            }
        }
        reached.terms.push(Run { term, steps, handshakes });
    }
    reached
}

/// The first and the last term of a trace, after checking each step.
fn replay(system: &System, result: &Value) -> [Term; 2] {
    let trace = result["trace"].as_array().unwrap();
    let terms: Vec<_> =
        trace.iter().map(|step| Term::parse(step["state"].as_str().unwrap())).collect();
    for (pair, step) in terms.windows(2).zip(&trace[1..]) {
        let is_handshake = step["moves"].as_array().unwrap().len() == 2;
        assert!(system.steps(&pair[0]).contains(&(is_handshake, pair[1].clone())), "{result:#}");
    }
    [terms[0].clone(), terms[terms.len() - 1].clone()]
}

const WAYS: [&str; 8] = [
    "--timeout 2 --memory 60",
    "--method search --memory 1",
    "--method summary --memory 8",
    "--method counting --timeout 1",
    "--depth 0 --memory 8",
    "--depth 1 --memory 8",
    "--depth 2 --memory 8",
    "--depth 4 --memory 4",
];

/// Counts the verdicts of each way.
fn compare(system: &System, source: &str, tally: &mut BTreeMap<(&str, String), usize>) {
    let (sandbox, reached, judge) =
        (Sandbox::with("a.spad", source), search(system), &mut Judge::new(system));
    let runs =
        |bad| reached.terms.iter().filter(|run| judge.has(bad, &run.term)).collect::<Vec<_>>();
    let runs: Vec<_> = system.bad.iter().map(runs).collect();
    let mut decided = HashMap::new();
    for way in WAYS {
        let report = sandbox.json(&format!("verify a.spad {way}"));
        assert_ne!(report["verdict"], "error", "{way}\n{source}\n{:#}", report["diagnostics"]);
        for (number, result) in report["results"].as_array().unwrap().iter().enumerate() {
            let (verdict, runs) = (result["verdict"].as_str().unwrap().to_owned(), &runs[number]);
            let context = format!("{way}\n{source}\n{result:#}\nbrute force: {:?}", runs.first());
            let is_past = |key: &str, length: usize| {
                result[key].as_u64().is_none_or(|safe| length as u64 > safe)
            };
            assert!(
                runs.iter().all(|run| is_past("safe_steps", run.steps)
                    && is_past("safe_handshakes", run.handshakes)),
                "{context}"
            );
            assert!(verdict != "holds" || runs.is_empty(), "{context}");
            if verdict == "violated" {
                assert!(!reached.is_everything || !runs.is_empty(), "{context}");
                for (term, set) in
                    replay(system, result).iter().zip([&system.init, &system.bad[number]])
                {
                    assert!(term.size() > LARGEST + 1 || judge.has(set, term), "{context}");
                }
            }
            if verdict != "unknown" {
                assert_eq!(*decided.entry(number).or_insert(verdict.clone()), verdict, "{context}");
            }
            *tally.entry((way, verdict)).or_default() += 1;
        }
    }
}

/// Lest the comparison pass because nothing is decided.
fn check_tally(tally: &BTreeMap<(&str, String), usize>) {
    println!("{tally:?}");
    let count = |way, verdict: &str| tally.get(&(way, verdict.to_owned())).copied().unwrap_or(0);
    assert!(WAYS.iter().all(|way| count(*way, "holds") > 0) && count(WAYS[0], "violated") > 0);
}

#[test]
fn engines_agree_with_brute_force_and_with_each_other() {
    let mut tally = BTreeMap::new();
    for seed in seeds(50) {
        let system = generate::system(&mut Rng::with_seed(seed), false);
        compare(&system, &format!("// seed {seed}\n{}", generate::source(&system)), &mut tally);
    }
    check_tally(&tally);
}

#[test]
fn so_they_do_on_tree_automata() {
    let mut tally = BTreeMap::new();
    for seed in seeds(60) {
        let system = generate::system(&mut Rng::with_seed(seed), true);
        compare(
            &system,
            &format!("(* seed {seed} *)\n{}", generate::classic_source(&system)),
            &mut tally,
        );
    }
    check_tally(&tally);
}

type Language = BTreeSet<(Vec<String>, bool)>;

/// `None` if there are too many paths to follow.
fn prefixes(system: &System, bad: &Set, depth: usize) -> Option<Language> {
    let start = system.members(&system.init, 99).pop_first().unwrap();
    let mut pending = vec![(start, Vec::new(), false)];
    let (mut seen, mut language, judge) =
        (BTreeSet::new(), Language::new(), &mut Judge::new(system));
    while let Some((term, word, is_cut)) = pending.pop() {
        if term.size() > LARGEST || seen.len() > 3000 {
            return None;
        }
        for (label, next) in system.moves(&term) {
            let longer: Vec<_> = word.iter().cloned().chain(label).collect();
            let next =
                (next, longer[..longer.len().min(depth)].to_vec(), is_cut || longer.len() > depth);
            pending.extend(seen.insert(next.clone()).then_some(next));
        }
        if !language.contains(&(word.clone(), is_cut)) && judge.has(bad, &term) {
            language.insert((word, is_cut));
        }
    }
    Some(language)
}

#[test]
fn the_prefix_language_is_that_of_the_paths() {
    let mut words = 0;
    for seed in seeds(60) {
        let rng = &mut Rng::with_seed(seed);
        let (system, depth) = (generate::terminating_system(rng), rng.usize(..4));
        let source = generate::source(&system);
        let sandbox = Sandbox::with("a.spad", &source);
        let [shown, hidden] = ["--prefixes", ""]
            .map(|flag| sandbox.json(&format!("verify a.spad --depth {depth} {flag}")));
        for (number, bad) in system.bad.iter().enumerate() {
            let Some(expected) = prefixes(&system, bad, depth) else { break };
            let listed = shown["results"][number]["prefixes"]["words"].as_array().unwrap().iter();
            let word = |word: &Value| {
                (serde_json::from_value(word["actions"].clone()).unwrap(), word["cut"] == true)
            };
            assert_eq!(
                listed.map(word).collect::<Language>(),
                expected,
                "seed {seed}, b{number}\n{source}"
            );
            let good =
                expected.iter().filter(|(word, _)| word.iter().all(|letter| letter == HANDSHAKE));
            let verdict = good
                .map(|&(_, is_cut)| is_cut)
                .min()
                .map_or("holds", |is_cut| if is_cut { "unknown" } else { "violated" });
            for report in [&shown, &hidden] {
                assert_eq!(
                    report["results"][number]["verdict"], verdict,
                    "seed {seed}, b{number}\n{source}"
                );
            }
            words += expected.len();
        }
    }
    assert!(words > 100);
}
