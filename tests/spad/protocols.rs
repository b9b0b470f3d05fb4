//! On random protocols, the verdicts, the witnesses and the invariants agree with a plain search.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fastrand::Rng;
use serde_json::Value;

use crate::oracle::{Judge, NIL, Set, System, Term};
use crate::protocol::{Bad, Protocol, State, VARIABLES};
use crate::sandbox::Sandbox;
use crate::seeds::seeds;

const LARGEST: usize = 6;
const WAYS: [&str; 5] = [
    "--timeout 2 --memory 60",
    "--method search --memory 1",
    "--method summary --memory 4",
    "--method counting --timeout 1",
    "--depth 1 --memory 4",
];

/// Some reachable states, and whether they are all.
fn search(protocol: &Protocol) -> (BTreeSet<State>, bool) {
    let mut seen: BTreeSet<_> =
        protocol.initial_terms(3).into_iter().map(|term| (term, protocol.store)).collect();
    seen.retain(|(term, _)| term.size() <= LARGEST);
    let (mut pending, mut is_all) =
        (VecDeque::from_iter(seen.clone()), protocol.is_finite() && !seen.is_empty());
    while let Some(state) = pending.pop_front() {
        for next in protocol.successors(&state) {
            if next.0.size() > LARGEST || seen.len() > 600 {
                is_all = false;
            } else if seen.insert(next.clone()) {
                pending.push_back(next);
            }
        }
    }
    (seen, is_all)
}

fn is_bad(
    protocol: &Protocol,
    Bad { terms, guard, is_deadlock }: &Bad,
    state @ (term, store): &State,
) -> bool {
    let sets =
        System { processes: vec![], rules: vec![], sets: vec![], init: Set::Nil, bad: vec![] };
    guard.holds(*store)
        && Judge::new(&sets).has(terms, term)
        && (!is_deadlock || *term != NIL && protocol.successors(state).is_empty())
}

fn number(value: &str) -> i64 {
    value.parse().unwrap_or_else(|_| value.parse::<bool>().unwrap().into())
}

fn states(result: &Value) -> Vec<State> {
    let mut store = [-1; 5];
    let state = |step: &Value| {
        for (name, value) in step["variables"].as_object().unwrap() {
            store[VARIABLES.iter().position(|known| known == name).unwrap()] =
                number(value.as_str().unwrap());
        }
        (Term::parse(step["state"].as_str().unwrap()), store)
    };
    result["trace"].as_array().unwrap().iter().map(state).collect()
}

/// Reads a clause of an invariant as a user would. `None` if it speaks of frames or has a run.
fn holds(clause: &str, state @ (term, store): &State) -> Option<bool> {
    if clause.contains(['.', '%', '\'']) {
        return None;
    } else if let Some(conditions) = clause.strip_prefix("never ") {
        let truths: Option<Vec<_>> =
            conditions.split(" and ").map(|one| holds(one, state)).collect();
        return Some(truths?.contains(&false));
    }
    let value = |summand: &str| -> i64 {
        let (factor, name) = summand.split_once(" * ").unwrap_or(("1", summand));
        let test = name.strip_prefix('[').map(|test| test.replace(']', "").replace('=', " == "));
        let count = match VARIABLES.iter().position(|known| *known == name) {
            _ if test.is_some() => holds(&test.unwrap_or_default(), state).unwrap().into(),
            Some(variable) => store[variable],
            None if name.starts_with(char::is_uppercase) => {
                term.active().iter().filter(|&&one| one == name).count() as i64
            }
            None => number(name),
        };
        number(factor) * count
    };
    let mut packed = String::new();
    for (at, part) in clause.split(['[', ']']).enumerate() {
        packed +=
            &if at % 2 == 1 { format!("[{}]", part.replace(" == ", "=")) } else { part.to_owned() };
    }
    let relation =
        [" <= ", " >= ", " == ", " != "].into_iter().find(|relation| packed.contains(relation))?;
    let (left, right) = packed.split_once(relation)?;
    let [left, right] = [left, right].map(|sum| sum.split(" + ").map(value).sum::<i64>());
    Some(
        [left <= right, left >= right, left == right, left != right]
            ["<>=!".find(&relation[1..2])?],
    )
}

#[test]
fn engines_agree_with_a_plain_search() {
    let (mut tally, mut clauses) = (BTreeMap::<_, usize>::new(), 0);
    for seed in seeds(50) {
        let protocol = Protocol::random(&mut Rng::with_seed(seed));
        let (source, (reached, is_all)) = (protocol.source(), search(&protocol));
        let (sandbox, mut decided) = (Sandbox::with("a.spad", &source), BTreeMap::new());
        for way in WAYS {
            let report = sandbox.json(&format!("verify a.spad {way}"));
            assert_ne!(
                report["verdict"], "error",
                "seed {seed}, {way}\n{source}\n{:#}",
                report["diagnostics"]
            );
            for (number, result) in report["results"].as_array().unwrap().iter().enumerate() {
                let (verdict, bad) =
                    (result["verdict"].as_str().unwrap().to_owned(), &protocol.bad[number]);
                let found = reached.iter().find(|state| is_bad(&protocol, bad, state));
                let context =
                    format!("seed {seed}, {way}\n{source}\n{result:#}\nbrute force: {found:?}");
                assert!(verdict != "holds" || found.is_none(), "{context}");
                assert!(verdict != "violated" || found.is_some() || !is_all, "{context}");
                assert!(!result["reason"].to_string().contains("could not confirm"), "{context}");
                let run = states(result);
                if let (Some(first), Some(last)) = (run.first(), run.last())
                    && run.iter().all(|(term, _)| term.size() < 12)
                {
                    assert!(
                        protocol.initial_terms(12).contains(&first.0) && first.1 == protocol.store,
                        "{context}"
                    );
                    assert!(
                        run.windows(2).all(|pair| protocol.successors(&pair[0]).contains(&pair[1])),
                        "{context}"
                    );
                    assert!(is_bad(&protocol, bad, last), "{context}");
                }
                for clause in result["invariant"].as_array().into_iter().flatten() {
                    let truths: Vec<_> =
                        reached.iter().filter_map(|state| holds(clause.as_str()?, state)).collect();
                    assert!(!truths.contains(&false), "{clause} in {context}");
                    clauses += usize::from(!truths.is_empty());
                }
                if verdict != "unknown" {
                    assert_eq!(
                        *decided.entry(number).or_insert(verdict.clone()),
                        verdict,
                        "{context}"
                    );
                }
                *tally.entry((way, verdict)).or_default() += 1;
            }
        }
    }
    println!("{tally:?}, {clauses} clauses");
    let count = |way, verdict: &str| tally.get(&(way, verdict.to_owned())).copied().unwrap_or(0);
    let undecided = count(WAYS[3], "unknown");
    assert!(
        count(WAYS[3], "holds") > 2 * undecided
            && count(WAYS[3], "violated") > 2 * undecided
            && clauses > 20
    );
}

#[test]
fn cvc5_confirms_the_invariants() {
    let mut obligations = 0;
    for seed in seeds(50) {
        let source = Protocol::random(&mut Rng::with_seed(seed)).source();
        let sandbox = Sandbox::with("a.spad", &source);
        let script = sandbox.basl("verify a.spad --emit smtlib --timeout 0.5").stdout;
        sandbox.write("a.smt2", &script);
        let answers = sandbox.run("cvc5", "--incremental a.smt2");
        assert_eq!(
            answers,
            "unsat\n".repeat(script.matches("(check-sat) (pop").count()),
            "seed {seed}\n{source}\n{script}"
        );
        obligations += answers.lines().count();
    }
    assert!(obligations > 200);
}
