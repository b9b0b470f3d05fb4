//! Random programs of weak accesses, compared with every run of two well-known machines.

use std::collections::{BTreeSet, VecDeque};

use fastrand::Rng;

use crate::programs::{compiled, verify, violated};
use crate::seeds::seeds;

const VARIABLES: usize = 2;

#[derive(Clone, Copy)]
enum Access {
    Release(u64),
    Acquire,
    Set(u64),
    Get,
    Swap(u64),
}

type Step = (usize, Access);
type Outcomes = BTreeSet<u64>;

/// What each thread has loaded, a digit for each load, and then the last values.
fn outcome(seen: impl Iterator<Item = u64>, last: [u64; VARIABLES]) -> u64 {
    last.into_iter()
        .fold(seen.fold(0, |all, digits| 1000 * all + digits), |all, value| 10 * all + value)
}

/// For each variable, a position among its messages.
type View = [usize; VARIABLES];

/// Strong release and acquire (Lahav, Giannarakis and Vafeiadis, POPL 2016).
#[derive(Clone)]
struct Messages<'a> {
    threads: Vec<(&'a [Step], View, u64)>,
    messages: [Vec<(u64, View)>; VARIABLES],
}

impl Messages<'_> {
    fn run(&self, all: &mut Outcomes) {
        if self.threads.iter().all(|(steps, ..)| steps.is_empty()) {
            let last = self
                .messages
                .each_ref()
                .map(|messages| messages[messages.len() - 1])
                .map(|(value, _)| value);
            all.insert(outcome(self.threads.iter().map(|&(.., seen)| seen), last));
        }
        for (thread, &(steps, view, seen)) in self.threads.iter().enumerate() {
            let Some((&(variable, access), rest)) = steps.split_first() else { continue };
            let messages = &self.messages[variable];
            if let Access::Release(value) = access {
                let (mut next, mut view) = (self.clone(), view);
                view[variable] = messages.len();
                next.messages[variable].push((value, view));
                next.threads[thread] = (rest, view, seen);
                next.run(all);
                continue;
            }
            for &(value, carried) in &messages[view[variable]..] {
                let mut next = self.clone();
                let view = std::array::from_fn(|at| view[at].max(carried[at]));
                next.threads[thread] = (rest, view, 10 * seen + value);
                next.run(all);
            }
        }
    }
}

/// Total store order, as on x86: each thread has a queue of stores.
#[derive(Clone)]
struct Buffers<'a> {
    threads: Vec<(&'a [Step], u64)>,
    queues: Vec<VecDeque<(usize, u64)>>,
    memory: [u64; VARIABLES],
}

impl Buffers<'_> {
    fn run(&self, all: &mut Outcomes) {
        let is_over = self.threads.iter().all(|(steps, _)| steps.is_empty());
        if is_over && self.queues.iter().all(VecDeque::is_empty) {
            all.insert(outcome(self.threads.iter().map(|&(_, seen)| seen), self.memory));
        }
        for (thread, &(steps, seen)) in self.threads.iter().enumerate() {
            let (queue, mut next) = (&self.queues[thread], self.clone());
            if let Some((variable, value)) = next.queues[thread].pop_front() {
                next.memory[variable] = value;
                next.run(all);
            }
            let Some((&(variable, access), rest)) = steps.split_first() else { continue };
            let queued = queue.iter().rev().find(|&&(other, _)| other == variable);
            let loaded = 10 * seen + queued.map_or(self.memory[variable], |&(_, value)| value);
            let mut next = self.clone();
            let loads = !matches!(access, Access::Release(_) | Access::Set(_));
            next.threads[thread] = (rest, if loads { loaded } else { seen });
            match access {
                Access::Release(value) => next.queues[thread].push_back((variable, value)),
                Access::Set(_) | Access::Swap(_) if !queue.is_empty() => continue,
                Access::Set(value) | Access::Swap(value) => next.memory[variable] = value,
                Access::Get | Access::Acquire => {}
            }
            next.run(all);
        }
    }
}

/// It asserts that its outcome is among its arguments.
fn source(name: &str, threads: &[Vec<Step>]) -> String {
    let statement = |&(variable, access): &Step| match access {
        Access::Release(value) => format!("V[{variable}].setRelease({value});"),
        Access::Set(value) => format!("V[{variable}].set({value});"),
        Access::Acquire => format!("seen = 10 * seen + V[{variable}].getAcquire();"),
        Access::Get => format!("seen = 10 * seen + V[{variable}].get();"),
        Access::Swap(value) => format!("seen = 10 * seen + V[{variable}].getAndSet({value});"),
    };
    let mut body = String::new();
    for (at, steps) in threads.iter().enumerate() {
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
            for (AtomicInteger last : V) outcome = 10 * outcome + last.get();
            for (String known : args) if (Long.parseLong(known) == outcome) return;
            assert false : outcome;
        }} }}",
        count = threads.len()
    )
}

/// `access` is given a fresh value, and whether a store is likelier than a load.
fn compare(access: fn(&mut Rng, u64, bool) -> Access, oracle: fn(&[Vec<Step>]) -> Outcomes) {
    let generate = |seed: u64| {
        let (mut rng, mut value) = (Rng::with_seed(seed), 0);
        let (threads, length) = if seed.is_multiple_of(2) { (2, 3) } else { (3, 2) };
        let mut step = |thread: usize, position: usize| {
            value = value % 4 + 1;
            let variable = (thread + position + usize::from(rng.u8(..5) == 0)) % VARIABLES;
            let is_store = rng.u8(..5) < if position == 0 { 4 } else { 2 };
            (variable, access(&mut rng, value, is_store))
        };
        let steps = (0..threads).map(|thread| (0..length).map(|at| step(thread, at)).collect());
        (format!("Litmus{seed}"), Vec::<Vec<_>>::from_iter(steps))
    };
    let all: Vec<_> = seeds(8).map(generate).collect();
    let sources =
        Vec::from_iter(all.iter().map(|(name, threads)| (name.clone(), source(name, threads))));
    let sandbox = compiled(&sources);
    for ((name, threads), (_, source)) in all.iter().zip(&sources) {
        let outcomes = oracle(threads);
        for lacking in outcomes.iter().map(Some).chain([None]) {
            let known = outcomes.iter().filter(|&outcome| Some(outcome) != lacking);
            let known = Vec::from_iter(known.map(u64::to_string)).join(" ");
            let report = sandbox.json(&verify(name, &format!("--check assertion -- {known}")));
            let found = &report["results"][0]["reason"];
            assert_eq!(
                violated(&report).is_empty(),
                lacking.is_none(),
                "{lacking:?}, {found}: {source}"
            );
        }
    }
}

#[test]
fn release_and_acquire_have_the_outcomes_of_their_semantics() {
    compare(
        |_, value, is_store| if is_store { Access::Release(value) } else { Access::Acquire },
        |threads| {
            let threads = threads.iter().map(|steps| (&steps[..], View::default(), 0)).collect();
            let (messages, mut all) =
                (std::array::from_fn(|_| vec![(0, View::default())]), Outcomes::new());
            Messages { threads, messages }.run(&mut all);
            all
        },
    );
}

#[test]
fn release_stores_among_volatile_accesses_have_the_outcomes_of_x86() {
    compare(
        |rng, value, is_store| match (is_store, rng.u8(..6)) {
            (true, 0) => Access::Set(value),
            (true, 1) => Access::Swap(value),
            (true, _) => Access::Release(value),
            (false, _) => Access::Get,
        },
        |threads| {
            let (queues, mut all) = (vec![VecDeque::new(); threads.len()], Outcomes::new());
            let threads = threads.iter().map(|steps| (&steps[..], 0)).collect();
            Buffers { threads, queues, memory: [0; VARIABLES] }.run(&mut all);
            all
        },
    );
}
