//! Accesses that order less than volatile ones, and races by default.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::programs::{check_verdicts, class, compiled, verify, violated};
use crate::seeds::seeds;

#[test]
fn each_program_gets_its_verdict_with_and_without_reductions() {
    check_verdicts("orders");
}

const VARIABLES: usize = 2;

/// A release store of a value, or an acquiring load.
#[derive(Clone, Copy)]
struct Step {
    variable: usize,
    stored: Option<u32>,
}

/// For each variable, a position among its messages.
type View = [usize; VARIABLES];

/// Strong release and acquire (Lahav, Giannarakis and Vafeiadis, POPL 2016), by every run.
#[derive(Clone)]
struct Run<'a> {
    threads: Vec<(&'a [Step], View, u64)>,
    messages: [Vec<(u32, View)>; VARIABLES],
}

impl Run<'_> {
    fn outcomes(&self, all: &mut BTreeSet<u64>) {
        if self.threads.iter().all(|(steps, ..)| steps.is_empty()) {
            all.insert(self.threads.iter().fold(0, |sum, (.., seen)| 1000 * sum + seen));
        }
        for (thread, &(steps, view, seen)) in self.threads.iter().enumerate() {
            let Some((&Step { variable, stored }, rest)) = steps.split_first() else { continue };
            let messages = &self.messages[variable];
            if let Some(value) = stored {
                let (mut next, mut view) = (self.clone(), view);
                view[variable] = messages.len();
                next.messages[variable].push((value, view));
                next.threads[thread] = (rest, view, seen);
                next.outcomes(all);
                continue;
            }
            for &(value, carried) in &messages[view[variable]..] {
                let (mut next, view) =
                    (self.clone(), std::array::from_fn(|at| view[at].max(carried[at])));
                next.threads[thread] = (rest, view, 10 * seen + u64::from(value));
                next.outcomes(all);
            }
        }
    }
}

/// A program that asserts that its outcome is not among its arguments, or with none first that it is.
fn litmus(name: &str, threads: &[Vec<Step>]) -> String {
    let mut body = String::new();
    for (at, steps) in threads.iter().enumerate() {
        let statement = |step: &Step| match step.stored {
            Some(value) => format!("V[{}].setRelease({value});", step.variable),
            None => format!("seen = 10 * seen + V[{}].getAcquire();", step.variable),
        };
        let statements: String = steps.iter().map(statement).collect();
        body += &format!(
            "all[{at}] = new Thread(() -> {{ long seen = 0; {statements} saw[{at}] = seen; }});\n"
        );
    }
    format!(
        "import java.util.concurrent.atomic.*;
        class {name} {{ public static void main(String[] args) throws Exception {{
            AtomicInteger[] V = {{ new AtomicInteger(), new AtomicInteger() }};
            Thread[] all = new Thread[{count}];
            long[] saw = new long[{count}];
            {body}
            for (Thread thread : all) thread.start();
            for (Thread thread : all) thread.join();
            long outcome = 0;
            for (long seen : saw) outcome = 1000 * outcome + seen;
            for (String known : args) if (Long.parseLong(known) == outcome) return;
            assert false;
        }} }}",
        count = threads.len()
    )
}

#[test]
fn release_and_acquire_have_the_outcomes_of_brute_force() {
    let generate = |seed: u64| {
        let (mut rng, mut value) = (Rng::with_seed(seed), 0);
        let (threads, length) = if seed.is_multiple_of(2) { (2, 3) } else { (3, 2) };
        let mut step = |position| {
            let is_store = rng.u8(..4) < if position == 0 { 3 } else { 1 };
            value += 1;
            Step { variable: rng.usize(..VARIABLES), stored: is_store.then_some(value) }
        };
        let steps =
            Vec::from_iter((0..threads).map(|_| Vec::from_iter((0..length).map(&mut step))));
        (format!("Litmus{seed}"), steps)
    };
    let all: Vec<_> = seeds(10).map(generate).collect();
    let sources =
        Vec::from_iter(all.iter().map(|(name, threads)| (name.clone(), litmus(name, threads))));
    let sandbox = compiled(&sources);
    for ((name, threads), (_, source)) in all.iter().zip(&sources) {
        let threads = threads.iter().map(|steps| (&steps[..], View::default(), 0)).collect();
        let messages = std::array::from_fn(|_| vec![(0, View::default())]);
        let mut outcomes = BTreeSet::new();
        Run { threads, messages }.outcomes(&mut outcomes);
        for lacking in outcomes.iter().map(Some).chain([None]) {
            let known = outcomes.iter().filter(|&outcome| Some(outcome) != lacking);
            let known = Vec::from_iter(known.map(u64::to_string)).join(" ");
            let report = sandbox.json(&verify(name, &format!("--check assertion -- {known}")));
            assert_eq!(violated(&report).is_empty(), lacking.is_none(), "{lacking:?} in {source}");
        }
    }
}

const TWO_RACES: &str = "static int hits, misses;
    static void count() { hits++; misses++; }
    public static void main(String[] args) throws Exception {
        Thread other = new Thread(A::count);
        other.start();
        count();
        other.join();
        assert hits == 2;
    }";

#[test]
fn a_race_does_not_hide_its_failure_and_all_lists_every_field() {
    let sandbox = class(TWO_RACES);
    for flags in ["", "--without quick", "--engine spin"] {
        let results = sandbox.json(&format!("verify A.java {flags}"))["results"].clone();
        assert_eq!([&results[0]["verdict"], &results[3]["verdict"]], ["violated"; 2], "{flags}");
    }
    for flags in ["", "--without quick"] {
        let report = sandbox.json(&format!("verify A.java --all {flags}"));
        let said = report["results"][3]["violations"].to_string();
        assert!(said.contains("A.hits is") && said.contains("A.misses is"), "{said}");
    }
}

#[test]
fn a_proof_names_the_races_that_are_accepted() {
    let sandbox = class(TWO_RACES);
    sandbox.write("one.prop", "accept race A.hits;\n");
    assert_eq!(violated(&sandbox.json("verify A.java one.prop --check race")), "race");
    sandbox.write("both.prop", "accept race A.hits;\naccept race A.misses;\n");
    let report = sandbox.json("verify A.java both.prop --check race");
    assert_eq!(report["verdict"], "holds");
    let assumptions = report["results"][0]["assumptions"].to_string();
    assert!(assumptions.contains("A.hits") && assumptions.contains("A.misses"), "{assumptions}");
    for wrong in
        ["accept race A.hit;", "accept race B.hits;", "accept races A.hits;", "accept race A;"]
    {
        sandbox.write("wrong.prop", wrong);
        sandbox.basl("verify A.java wrong.prop").expect(2);
    }
}
