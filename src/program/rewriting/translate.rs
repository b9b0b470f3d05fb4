//! Finds the processes and the rules, by running one transaction from each process in turn.

use indexmap::IndexSet;

use super::counters;
use super::data::{self, Abstraction, Case};
use super::deadlock::{self, Blocked};
use super::system::{
    Content, Datum, Effect, Failure, Process, Role, Rule, Sleeper, Successor, Sum, System,
};
use crate::program::checker::{Bound, Obstacle, Stretch};
use crate::program::symbolic::{
    COUNTER_LIMIT, Condition, Ending, Executor, Halt, Inputs, Outcome, Path, RacyAccess, Signal,
    Sort, State, Static, Value,
};

const MOST_PROCESSES: usize = 5000;
const MOST_RULES: usize = 100_000;

struct Translator<'e, 't> {
    executor: &'e mut Executor<'t>,
    abstraction: Abstraction,
    system: System,
    /// The entries with their continuations, and with their exits.
    calls: IndexSet<(usize, usize)>,
    exits: Vec<(usize, usize)>,
    accesses: Vec<(usize, RacyAccess)>,
    blocked: Vec<Blocked>,
    abandons_monitors: bool,
    /// The counters that some rule increments with no guard that bounds them.
    unguarded: Vec<Static>,
}

/// The left side of a rule.
#[derive(Clone, Copy)]
struct Left {
    process: usize,
    caller: Option<usize>,
}

pub(super) fn system(executor: &mut Executor) -> Result<System, Halt> {
    executor.variables.has_grown = false;
    let (system, calls, exits, accesses, blocked, unguarded) = Default::default();
    let abstraction = Abstraction::new(executor);
    let mut translator = Translator {
        executor,
        abstraction,
        system,
        calls,
        exits,
        accesses,
        blocked,
        abandons_monitors: false,
        unguarded,
    };
    translator.explore()?;
    let Translator { mut system, accesses, blocked, abandons_monitors, unguarded, .. } = translator;
    if executor.variables.has_grown {
        return Err(Halt::Revised);
    }
    counters::check(&system, &unguarded, executor)?;
    system.counts_threads = !unguarded.is_empty();
    system.waiters = deadlock::waiters(&system, &blocked, abandons_monitors);
    for (position, (process, access)) in accesses.iter().enumerate() {
        let may_meet = |other: &RacyAccess| {
            let indices = [access, other].map(|access| executor.terms.as_integer(access.index?));
            access.holder == other.holder
                && !matches!(indices, [Some(first), Some(second)] if first != second)
        };
        let racing = accesses[..=position]
            .iter()
            .filter(|(_, other)| access.conflicts_with(other) && may_meet(other));
        system.races.extend(racing.map(|&(other, _)| (other, *process)));
    }
    Ok(system)
}

impl Translator<'_, '_> {
    fn explore(&mut self) -> Result<(), Halt> {
        let mut state = self.executor.start().state;
        let slots = state.slots().into_iter().map(Datum::Constant).collect();
        self.intern(&state, slots, Role::Running);
        let (mut explored, mut returned) = (0, IndexSet::new());
        loop {
            while explored < self.system.processes.len() {
                self.run(explored)?;
                explored += 1;
            }
            let pairs = self.calls.iter().flat_map(|&(entry, caller)| {
                let exits = self.exits.iter().filter(move |&&(context, _)| context == entry);
                exits.map(move |&(_, process)| (process, caller))
            });
            let pairs = Vec::from_iter(pairs.filter(|&pair| returned.insert(pair)));
            if pairs.is_empty() {
                self.refuse_endless_calls();
                return Ok(());
            }
            for (process, caller) in pairs {
                let mut path = self.path(caller, Condition::default());
                let Path { state, condition, .. } = self.path(process, path.condition);
                path.condition = condition;
                path.resume(state);
                path.transaction.must_end = true;
                self.add_rules(Left { process, caller: Some(caller) }, path)?;
            }
        }
    }

    /// No stack has room for a call that can never end.
    fn refuse_endless_calls(&mut self) {
        let entries = IndexSet::<_>::from_iter(self.calls.iter().map(|&(entry, _)| entry));
        for process in entries {
            if self.exits.iter().all(|&(entry, _)| entry != process) {
                let path = self.path(process, Condition::default());
                let reason =
                    self.executor.reason(&path, Obstacle::Bound(Bound::Frames), String::new());
                self.add_failure(
                    Left { process, caller: None },
                    &path,
                    Failure::Obstacle(Box::new(reason)),
                );
            }
        }
    }

    fn intern(&mut self, state: &State, slots: Vec<Datum>, role: Role) -> usize {
        let (position, _) =
            self.system.processes.insert_full(Process { shape: state.shape(), slots, role });
        position
    }

    /// From any state of a process.
    fn path(&mut self, position: usize, mut condition: Condition) -> Path {
        let (Process { shape, slots, role }, terms) =
            (&self.system.processes[position], &mut self.executor.terms);
        let instance = |datum: &Datum| match *datum {
            Datum::Constant(constant) => constant,
            Datum::Float(kind) => terms.variable(Sort::Number(kind)),
            Datum::Token(kind, token) => {
                let number = terms.variable(Sort::Number(kind));
                condition.restrict(terms, number, token);
                number
            }
        };
        let state = shape.clone().with_slots(slots.iter().map(instance));
        Path::new(
            if *role == Role::Entry { state.with_context(position, Vec::new()) } else { state },
            condition,
        )
    }

    fn run(&mut self, process: usize) -> Result<(), Halt> {
        self.executor.task.go_on()?;
        if self.system.processes.len() > MOST_PROCESSES || self.system.rules.len() > MOST_RULES {
            return Err(Halt::TooLarge("threads with too many states"));
        }
        let Process { shape, slots, role } = self.system.processes[process].clone();
        if role == Role::Continuation {
            return Ok(());
        } else if let (Some(context), Some(_)) = (&shape.context, shape.exit) {
            self.exits.push((context.entry, process));
            return Ok(());
        }
        let mut woken = shape;
        let wait = woken.threads.iter_mut().flatten().find_map(|thread| thread.wait.as_mut());
        if let Some(wait) = wait.filter(|wait| wait.is_enlisted) {
            wait.is_enlisted = false;
            let monitor = wait.hold.monitor;
            let woken = self.intern(&woken, slots, role);
            self.system.sleepers.push(Sleeper { process, monitor, woken });
        }
        let path = self.path(process, Condition::default());
        self.add_rules(Left { process, caller: None }, path)
    }

    fn add_rules(&mut self, left: Left, path: Path) -> Result<(), Halt> {
        for Outcome { path, ending } in self.executor.advance(path)? {
            if let Some(access) = path.transaction.racy_access {
                let index = access
                    .index
                    .map(|index| path.condition.resolve(&mut self.executor.terms, index));
                let entry = (left.process, RacyAccess { index, ..access });
                self.accesses.extend((!self.accesses.contains(&entry)).then_some(entry));
            }
            match ending {
                Ending::Dropped => {}
                Ending::Blocked(blocker) => {
                    let (_, is_exact) = data::guard(self.executor, &path);
                    self.blocked.push(Blocked { process: left.process, blocker, is_exact });
                }
                Ending::Fails(property) => {
                    self.add_failure(left, &path, Failure::Property(property))
                }
                Ending::Obstacle(reason) => {
                    self.add_failure(left, &path, Failure::Obstacle(reason))
                }
                Ending::Pause | Ending::Exit | Ending::Call => {
                    for case in data::assign(self.executor, path)? {
                        match case.escape {
                            Some(counter) => {
                                self.add_failure(left, &case.path, Failure::Escape(counter))
                            }
                            None => self.add_moves(left, case, matches!(ending, Ending::Call))?,
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn add_failure(&mut self, left: Left, path: &Path, failure: Failure) {
        let is_same = |known: &Failure| match (known, &failure) {
            (Failure::Property(known), Failure::Property(new)) => known == new,
            (Failure::Escape(known), Failure::Escape(new)) => known == new,
            (Failure::Obstacle(known), Failure::Obstacle(new)) => {
                (known.obstacle, &known.text) == (new.obstacle, &new.text)
            }
            _ => false,
        };
        let failures = &mut self.system.failures;
        let position = failures.iter().position(is_same).unwrap_or(failures.len());
        failures.extend((position == failures.len()).then_some(failure));
        self.add_rule(left, path, Vec::new(), Successor::Fails(position), None);
    }

    /// A rule for each of the tokens that the thread's numbers may have, and those of one that it starts.
    fn add_moves(
        &mut self,
        left: Left,
        Case { mut path, assignments, .. }: Case,
        is_call: bool,
    ) -> Result<(), Halt> {
        self.abandons_monitors |= !path.state.abandoned.is_empty();
        let mut state = std::mem::take(&mut path.state);
        let (mut started, waking) = match path.transaction.signal.take() {
            Some(Signal::Starts(started)) => (Some(*started), None),
            Some(Signal::Wakes { monitor, wakes_all }) => {
                (None, Some(Effect::Wakes { monitor, wakes_all }))
            }
            None => (None, None),
        };
        let mut entry = is_call.then(|| state.entry_of_call()).map(|(entry, _)| entry);
        let mine = if state.is_over { Vec::new() } else { state.slots() };
        let [passed, given] = [&mut entry, &mut started]
            .map(|state| state.as_mut().map(State::slots).unwrap_or_default());
        for (path, mut data) in
            self.abstraction.split(self.executor, path, &[&mine[..], &passed, &given].concat())?
        {
            let (given, passed) =
                (data.split_off(mine.len() + passed.len()), data.split_off(mine.len()));
            let successor = match &entry {
                Some(entry) => {
                    let (entry, continuation) = (
                        self.intern(entry, passed, Role::Entry),
                        self.intern(&state, data, Role::Continuation),
                    );
                    self.calls.insert((entry, continuation));
                    Successor::Calls { entry, continuation }
                }
                None if state.is_over => Successor::Ends,
                None => Successor::Moves(self.intern(&state, data, Role::Running)),
            };
            let effect = started
                .as_ref()
                .map(|started| Effect::Starts(self.intern(started, given, Role::Running)));
            self.note_increments(&path, &assignments);
            self.add_rule(left, &path, assignments.clone(), successor, effect.or(waking));
        }
        Ok(())
    }

    fn note_increments(&mut self, path: &Path, assignments: &[(Static, Content)]) {
        for &(variable, content) in assignments {
            let read = path.transaction.reads.iter().find(|(read, _)| *read == variable);
            if let (
                Content::Count(Sum { counter: Some(_), constant }),
                Some(&(_, Value::Number(old))),
            ) = (content, read)
                && path.condition.range(&self.executor.terms, old).high + constant > COUNTER_LIMIT
            {
                self.unguarded.push(variable);
            }
        }
    }

    fn add_rule(
        &mut self,
        Left { process, caller }: Left,
        path: &Path,
        assignments: Vec<(Static, Content)>,
        successor: Successor,
        effect: Option<Effect>,
    ) {
        let (guard, _) = data::guard(self.executor, path);
        let Executor { terms, histories, .. } = &*self.executor;
        self.system
            .rules
            .entry(Rule { process, caller, guard, assignments, successor, effect })
            .or_insert_with(|| {
                let inputs = path.condition.nearest_inputs(terms, &Inputs::default());
                let run = histories.witness(path.history, terms, inputs.unwrap_or_default());
                run.stretches.into_iter().next().unwrap_or(Stretch {
                    thread: 0,
                    steps: 0,
                    choices: Vec::new(),
                })
            });
    }
}
