//! Symbolic execution (King, CACM 1976) of BIR, one transaction at a time.
//!
//! A command that can go several ways forks: a copy of the path takes another way, by running the
//! same command again. So no command changes anything before its last fork. Paths of one shape are
//! merged where they meet.

mod arrays;
mod calls;
mod columns;
mod commands;
mod heap;
mod merging;
mod monitors;
mod movers;
mod shared;
mod summaries;
mod threads;

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::condition::Condition;
use super::hypotheses::Hypotheses;
use super::layout::Layout;
use super::path::{Ending, Histories, Lap, Path};
use super::state::{Entry, State, Static, Thread, Value};
use super::term::{Sort, Term, Terms};
use super::{Halt, Task};
use crate::program::bir::{Command, Kind, Model, Op, Test, Trap, TypeId};
use crate::program::checker::{Obstacle, Place, UnknownReason};
use crate::program::flow::Interval;

pub(crate) use calls::STACK_SUFFICES;
pub(crate) use heap::{Allocation, HEAP_SUFFICES, Named};
pub(crate) use shared::{COUNTER_LIMIT, Form, Variables};

/// Of one transaction.
const MOST_PATHS: usize = 20_000;
const MOST_STEPS: u64 = 50_000_000;
const MOST_TERMS: usize = 4_000_000;

/// How often a loop without a fork is unrolled: in the user's code, and in a library.
const MOST_LAPS: [u32; 2] = [32, 4096];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Nothing is generalised, so each path is a set of real runs.
    Bounded,
    /// States are generalised, with summaries for recursion and pools for growing heaps.
    General,
    /// The same, without summaries and pools.
    Finite,
    /// Each thread is explored alone, and what threads share is in variables.
    Modular,
}

enum Stop {
    /// The command has had no effect.
    End(Ending),
    Trap(Trap, Vec<Value>),
    Obstacle(Obstacle, String),
    Infeasible,
    Halt(Halt),
}

type Flow<T = ()> = Result<T, Stop>;

const PAUSE: Stop = Stop::End(Ending::Pause);
const REVISED: Stop = Stop::Halt(Halt::Revised);

fn trap<T>(trap: Trap) -> Flow<T> {
    Err(Stop::Trap(trap, Vec::new()))
}

fn fault<T>(rule: &'static str) -> Flow<T> {
    Err(Stop::Obstacle(Obstacle::Fault(rule), String::new()))
}

fn unencodable<T>(what: &'static str) -> Flow<T> {
    Err(Stop::Obstacle(Obstacle::Unencodable(what), String::new()))
}

pub(crate) struct Outcome {
    pub path: Path,
    pub ending: Ending,
}

/// What the paths so far have come across.
#[derive(Default)]
pub(crate) struct Observations {
    pub assumptions: IndexSet<String>,
    pub may_drop_runs: bool,
    /// In a finite model, the range of each variable that a choice makes.
    pub inputs: FxHashMap<Term, Interval>,
    /// Whether a choice has more values than an explicit search tries.
    pub has_wide_input: bool,
    has_glimpsed: bool,
    has_ordered_race: bool,
}

impl Observations {
    /// Whether every race shows as two threads that are about to make conflicting accesses.
    pub fn covers_races(&self) -> bool {
        !self.has_ordered_race && !self.has_glimpsed
    }
}

pub(crate) struct Executor<'t> {
    pub task: Task<'t>,
    pub model: &'t Model,
    pub layout: &'t Layout<'t>,
    pub mode: Mode,
    /// Whether a path stops where a library prepares an exception, which a proof must then exclude.
    pub avoids_exceptions: bool,
    pub terms: Terms,
    pub hypotheses: Hypotheses,
    pub histories: Histories,
    pub observations: Observations,
    pub sites: IndexSet<Allocation>,
    pub names: IndexSet<Named>,
    pub variables: Variables,
    subtypes: FxHashMap<(TypeId, TypeId), bool>,
    /// The paths that the current command has forked off, and those that have ended.
    forks: Vec<Path>,
    outcomes: Vec<Outcome>,
    /// What the current command has led to, besides a new state.
    ending: Option<Ending>,
    has_jumped_back: bool,
    /// Whether a predicate's test is running.
    is_testing: bool,
    pub steps: u64,
}

impl<'t> Executor<'t> {
    pub fn new(task: Task<'t>, mode: Mode) -> Self {
        let (hypotheses, histories, observations, sites, names, variables) = Default::default();
        Self {
            task,
            model: task.layout.model,
            layout: task.layout,
            mode,
            avoids_exceptions: false,
            terms: Terms::new(),
            hypotheses,
            histories,
            observations,
            sites,
            names,
            variables,
            subtypes: FxHashMap::default(),
            forks: Vec::new(),
            outcomes: Vec::new(),
            ending: None,
            has_jumped_back: false,
            is_testing: false,
            steps: 0,
        }
    }

    /// Where every run begins.
    pub fn start(&mut self) -> Path {
        let frame = self.frame(self.model.start, Entry::Call, None, &[]);
        let thread = Thread { is_first: true, ..Thread::new(frame, Value::Null) };
        let mut state = State { threads: vec![Some(thread)], ..State::default() };
        for global in self.layout.variable_globals().map(Static::Global) {
            state.statics.insert(global, self.initial_value(global));
        }
        for ty in self.hypotheses.pooled.clone() {
            state.pools.insert(ty, self.empty_pool(ty));
        }
        Path::new(state, Condition::default())
    }

    /// Runs all paths of one transaction. The states at which they end are normalised.
    pub fn advance(&mut self, path: Path) -> Result<Vec<Outcome>, Halt> {
        (self.forks, self.outcomes) = (vec![path], Vec::new());
        let (mut waiting, last_step) = (BTreeMap::<_, Vec<Path>>::new(), self.steps + MOST_STEPS);
        loop {
            for path in std::mem::take(&mut self.forks) {
                let frames = path.me().frames.iter();
                let position = Vec::from_iter(frames.map(|frame| (frame.procedure, frame.at)));
                self.add_or_merge(waiting.entry((path.thread, position)).or_default(), path);
            }
            if waiting.len() + self.outcomes.len() > MOST_PATHS || self.terms.len() > MOST_TERMS {
                return Err(Halt::TooLarge("too many paths"));
            }
            let Some(mut first) = waiting.first_entry() else { break };
            let path = first.get_mut().pop().expect("no list is empty");
            if first.get().is_empty() {
                first.remove();
            }
            self.run(path, !waiting.is_empty(), last_step)?;
        }
        let (mut paused, mut outcomes) = (IndexMap::<_, Vec<Path>>::new(), Vec::new());
        for Outcome { mut path, ending } in std::mem::take(&mut self.outcomes) {
            self.histories.note_steps(&mut path);
            if matches!(ending, Ending::Pause | Ending::Call | Ending::Exit) {
                self.normalise(&mut path);
            }
            match ending {
                Ending::Pause => {
                    self.add_or_merge(paused.entry(path.state.control()).or_default(), path);
                }
                _ => outcomes.push(Outcome { path, ending }),
            }
        }
        let paused = paused.into_values().flatten();
        outcomes.extend(paused.map(|path| Outcome { path, ending: Ending::Pause }));
        Ok(outcomes)
    }

    /// Runs a path until it ends, or may meet one of the `others` or of its own forks.
    fn run(&mut self, mut path: Path, has_others: bool, last_step: u64) -> Result<(), Halt> {
        loop {
            self.steps += 1;
            if self.steps.is_multiple_of(1024) {
                self.task.go_on()?;
                if self.steps > last_step || self.forks.len() > MOST_PATHS {
                    return Err(Halt::TooLarge("a run that is too long"));
                }
            }
            let ending = match self.step(&mut path) {
                Ok(()) => {
                    let has_others = has_others || !self.forks.is_empty();
                    let frame = path.frame();
                    if has_others && self.layout.routine(frame.procedure).is_join[frame.at as usize]
                    {
                        self.forks.push(path);
                        return Ok(());
                    }
                    continue;
                }
                Err(Stop::End(Ending::Pause)) if self.run_started_thread(&mut path) => continue,
                Err(Stop::End(ending)) => ending,
                Err(Stop::Obstacle(obstacle, text)) => {
                    Ending::Obstacle(Box::new(self.reason(&path, obstacle, text)))
                }
                // Only a test ends at a trap, and is then false.
                Err(Stop::Infeasible | Stop::Trap(..)) => return Ok(()),
                Err(Stop::Halt(halt)) => return Err(halt),
            };
            self.outcomes.push(Outcome { path, ending });
            return Ok(());
        }
    }

    fn step(&mut self, path: &mut Path) -> Flow {
        (self.ending, self.has_jumped_back, path.transaction.commits) = (None, false, false);
        (path.is_forked, path.shape_hash) = (false, None);
        if path.state.exit.is_some() {
            self.return_from_summary(path)?;
        } else {
            let counts = !path.frame().is_pure;
            match self.command(path) {
                Err(Stop::Trap(trap, arguments)) if !self.is_testing => {
                    self.call_trap(path, trap, &arguments)?;
                }
                other => other?,
            }
            path.steps += u64::from(counts);
            path.transaction.has_moved = true;
        }
        path.transaction.is_committed |= path.transaction.commits;
        if let Some(ending) = self.ending.take() {
            return Err(Stop::End(ending));
        }
        if path.transaction.must_end && !path.me().is_in_atomic_call() {
            return Err(PAUSE);
        }
        self.count_lap(path)
    }

    /// Pauses at the head of a loop, unless the last lap was plain and the loop may be unrolled.
    fn count_lap(&mut self, path: &mut Path) -> Flow {
        let (procedure, head, depth) =
            (path.frame().procedure, path.frame().at, path.me().frames.len());
        if !self.layout.routine(procedure).is_loop_head[head as usize] {
            return Ok(());
        }
        let (is_alone, forks) = (self.is_alone(path), path.transaction.forks);
        let laps = &mut path.transaction.laps;
        let last = laps.iter().position(|lap| (lap.depth, lap.head) == (depth, head));
        let last = last.map(|at| laps.swap_remove(at));
        let (forks, count) = match last {
            _ if !self.has_jumped_back => (Some(forks), 0),
            // The lap will end where the last transaction did, which saves a location.
            None if !is_alone && self.mode != Mode::Modular => (None, 0),
            Some(last) if last.forks == Some(forks) => (last.forks, last.count + 1),
            _ => return self.cut_loop(path),
        };
        laps.push(Lap { depth, head, forks, count });
        if count > 0 && self.hypotheses.long_loops.contains(&(procedure, head)) {
            return self.cut_loop(path);
        }
        let is_short = self.mode != Mode::Bounded && self.model[procedure].file.is_some();
        match count > MOST_LAPS[usize::from(!is_short)] {
            true if self.mode == Mode::Bounded => Err(PAUSE),
            true => {
                self.hypotheses.long_loops.insert((procedure, head));
                Err(REVISED)
            }
            false => Ok(()),
        }
    }

    fn cut_loop(&self, path: &Path) -> Flow {
        if self.mode == Mode::Modular && path.me().is_in_atomic_call() {
            return unencodable("a loop within an atomic call");
        }
        Err(PAUSE)
    }

    /// Whether a truth holds, on this path from now on. A fork has the opposite.
    fn decide(&mut self, path: &mut Path, truth: Term) -> Flow<bool> {
        if let Some(outcome) = path.condition.known(&mut self.terms, truth) {
            if !self.terms.is_constant(truth) {
                let fact = if outcome { truth } else { self.terms.not(truth) };
                self.assume(path, fact)?;
            }
            return Ok(outcome);
        }
        self.variables.note_test(&self.terms, truth);
        path.transaction.forks += 1;
        let (mut other, opposite) = (path.clone(), self.terms.not(truth));
        if other.condition.assume(&mut self.terms, opposite) {
            self.forks.push(Path { is_forked: true, ..other });
        }
        self.assume(path, truth).map(|()| true)
    }

    fn passes(&mut self, path: &mut Path, test: Test, left: Term, right: Term) -> Flow<bool> {
        let truth = self.terms.test(test, left, right);
        self.decide(path, truth)
    }

    /// Tests an integer against a constant.
    fn compares(&mut self, path: &mut Path, left: Term, test: Test, right: i128) -> Flow<bool> {
        let right = self.terms.integer(self.terms.kind(left), right);
        self.passes(path, test, left, right)
    }

    /// One of the values in a range that an integer has, the least first. Forks take the others.
    fn concretise(&mut self, path: &mut Path, number: Term, range: Interval) -> Flow<Option<i128>> {
        for value in range.low..=range.high {
            if self.compares(path, number, Test::Eq, value)? {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    fn assume(&mut self, path: &mut Path, truth: Term) -> Flow {
        if path.condition.assume(&mut self.terms, truth) { Ok(()) } else { Err(Stop::Infeasible) }
    }

    /// One of several ways. A fork takes each other. No command picks twice without remembering.
    fn pick(&mut self, path: &mut Path, ways: usize) -> Flow<usize> {
        if ways <= 1 {
            return if ways == 1 { Ok(0) } else { Err(Stop::Infeasible) };
        } else if let Some(way) = path.preset.take() {
            return Ok(way);
        }
        path.transaction.forks += 1;
        let mut copies = self.alternatives(path, ways).into_iter();
        *path = copies.next().expect("there are several");
        self.forks.extend((1..).zip(copies).map(|(way, copy)| Path {
            is_forked: true,
            preset: Some(way),
            ..copy
        }));
        Ok(0)
    }

    /// A variable for a choice. Keeping it in its range is up to the caller.
    fn input(&mut self, kind: Kind, range: Interval) -> Term {
        let input = self.terms.variable(Sort::Number(kind));
        self.observations.inputs.extend((self.mode == Mode::Finite).then_some((input, range)));
        input
    }

    /// Copies of a path whose conditions exclude each other, so that they can be merged again.
    fn alternatives(&mut self, path: &Path, ways: usize) -> Vec<Path> {
        let mut copies = vec![path.clone(); ways];
        if ways > 1 && self.mode != Mode::Modular {
            let selector = self.input(Kind::Int, Interval::between(0, ways as i128 - 1));
            for (way, copy) in (0..).zip(&mut copies) {
                let way = self.terms.int(way);
                let is_taken = self.terms.test(Test::Eq, selector, way);
                copy.condition.assume(&mut self.terms, is_taken);
            }
        }
        copies
    }

    /// The innermost line of the user's code in a thread, with the library call that it makes.
    pub fn place(&self, thread: &Thread) -> Option<(Place, Option<String>)> {
        let model = self.model;
        let depth = thread.frames.iter().rposition(|frame| {
            model[frame.procedure].file.is_some() && !model[frame.procedure].is_folded
        })?;
        let frame = &thread.frames[depth];
        let (procedure, callee) = (&model[frame.procedure], thread.frames.get(depth + 1));
        let line = procedure.code.commands[frame.at as usize].line;
        let call = callee.map(|callee| model[callee.procedure].name.clone());
        Some((Place { file: procedure.file.clone()?, line }, call))
    }

    pub fn reason(&self, path: &Path, obstacle: Obstacle, text: String) -> UnknownReason {
        let thread = path.state.threads.get(path.thread).and_then(Option::as_ref);
        let (place, call) = thread.and_then(|thread| self.place(thread)).unzip();
        UnknownReason { obstacle, text, place, call: call.flatten() }
    }

    /// The marks at which a thread stands.
    pub fn marks(&self, thread: &Thread) -> &'t [Command] {
        let Some(frame) = thread.frames.last() else { return &[] };
        let rest = &self.model[frame.procedure].code.commands[frame.at as usize..];
        &rest[..rest.iter().take_while(|command| matches!(command.op, Op::Mark(..))).count()]
    }
}
