//! All that can happen next in a state that has every thread, and when that state is itself wrong.

use super::Halt;
use super::executor::{Executor, Outcome};
use super::path::{Ending, Path, RacyAccess};
use super::state::Value;
use super::term::Term;
use crate::program::bir::Test;
use crate::program::checker::{Obstacle, Property, UnknownReason};

/// What a proof must show that no run reaches.
#[derive(Clone)]
pub(crate) enum Goal {
    Violation(Property),
    Obstacle(Box<UnknownReason>),
}

impl Goal {
    pub fn bears_on(&self, properties: &[Property]) -> bool {
        match self {
            Self::Violation(property) => properties.contains(property),
            Self::Obstacle(_) => true,
        }
    }
}

#[derive(Default)]
pub(super) struct Expansion {
    /// Each with the thread whose transaction it is. They pause, call or exit.
    pub moves: Vec<(usize, Outcome)>,
    pub goals: Vec<(Goal, Path)>,
    /// For each thread that may be blocked, when it is.
    pub blocked: Vec<(usize, Term)>,
}

/// A thread's wait for some others, and when that is so.
struct Waiting {
    thread: usize,
    blockers: Vec<usize>,
    condition: Term,
}

impl Executor<'_> {
    pub(super) fn expand(&mut self, path: &Path) -> Result<Expansion, Halt> {
        let living = Vec::from_iter(path.state.living().filter(|_| !path.state.is_over));
        let exclusive = living.iter().find(|(_, thread)| thread.is_in_atomic_call());
        let movers = exclusive.map_or(&living[..], std::slice::from_ref);
        let (mut expansion, mut waits, mut accesses) =
            (Expansion::default(), Vec::new(), Vec::new());
        for &(thread, _) in movers {
            for mut outcome in self.advance(path.for_thread(thread))? {
                let condition = self
                    .terms
                    .all(&outcome.path.condition.conjuncts[path.condition.conjuncts.len()..]);
                accesses.extend(
                    outcome.path.transaction.racy_access.map(|access| (thread, access, condition)),
                );
                if let (Ending::Blocked(_), Some(_)) = (&outcome.ending, exclusive) {
                    let obstacle = Obstacle::Unencodable("an atomic call that blocks after a loop");
                    outcome.ending = Ending::Obstacle(Box::new(self.reason(
                        &outcome.path,
                        obstacle,
                        String::new(),
                    )));
                }
                match outcome.ending {
                    Ending::Blocked(blocker) => {
                        let blockers = blocker.threads().iter().flatten().copied().collect();
                        waits.push(Waiting { thread, blockers, condition });
                    }
                    _ => expansion.add(thread, outcome),
                }
            }
        }
        for &(thread, _) in movers {
            let conditions =
                waits.iter().filter(|wait| wait.thread == thread).map(|wait| wait.condition);
            expansion.blocked.push((thread, self.terms.any(&Vec::from_iter(conditions))));
        }
        let deadlock =
            if movers.is_empty() { Term::FALSE } else { self.deadlock(&expansion.blocked, &waits) };
        for (property, condition) in
            [(Property::Deadlock, deadlock), (Property::Race, self.race(&accesses))]
        {
            if condition != Term::FALSE && self.task.wants(property) {
                let mut path = path.clone();
                path.condition.conjuncts.push(condition);
                expansion.goals.push((Goal::Violation(property), path));
            }
        }
        Ok(expansion)
    }

    /// When all threads are blocked, or some wait for each other in a cycle.
    fn deadlock(&mut self, blocked: &[(usize, Term)], waits: &[Waiting]) -> Term {
        let all = Vec::from_iter(blocked.iter().map(|&(_, condition)| condition));
        let mut cases = vec![self.terms.all(&all)];
        let mut chains = Vec::from_iter(waits.iter().map(|wait| vec![wait]));
        while let Some(chain) = chains.pop() {
            let (first, last) = (chain[0], chain[chain.len() - 1]);
            if last.blockers.contains(&first.thread) {
                cases
                    .push(self.terms.all(&Vec::from_iter(chain.iter().map(|wait| wait.condition))));
            }
            let is_next = |next: &&Waiting| {
                next.thread > first.thread
                    && last.blockers.contains(&next.thread)
                    && chain.iter().all(|wait| wait.thread != next.thread)
            };
            chains.extend(waits.iter().filter(is_next).map(|next| [&chain[..], &[next]].concat()));
        }
        self.terms.any(&cases)
    }

    /// When two threads are about to make conflicting accesses.
    fn race(&mut self, accesses: &[(usize, RacyAccess, Term)]) -> Term {
        let mut cases = Vec::new();
        for (position, &(thread, access, condition)) in accesses.iter().enumerate() {
            for &(other_thread, other, other_condition) in &accesses[..position] {
                if thread != other_thread && access.conflicts_with(&other) {
                    let same_holder = match (access.holder, other.holder) {
                        (Value::Pooled(ty, id), Value::Pooled(other_ty, other_id))
                            if ty == other_ty =>
                        {
                            self.terms.test(Test::Eq, id, other_id)
                        }
                        (holder, other_holder) => Term::of(holder == other_holder),
                    };
                    let indices = access.index.zip(other.index);
                    let same_index = indices
                        .map_or(Term::TRUE, |(left, right)| self.terms.test(Test::Eq, left, right));
                    cases.push(self.terms.all(&[
                        condition,
                        other_condition,
                        same_holder,
                        same_index,
                    ]));
                }
            }
        }
        self.terms.any(&cases)
    }
}

impl Expansion {
    /// A thread that blocks here is the only one.
    pub fn add(&mut self, thread: usize, Outcome { path, ending }: Outcome) {
        match ending {
            Ending::Fails(property) => {
                self.goals.push((Goal::Violation(Property::Declared(property)), path))
            }
            Ending::Obstacle(reason) => self.goals.push((Goal::Obstacle(reason), path)),
            Ending::Blocked(_) => self.goals.push((Goal::Violation(Property::Deadlock), path)),
            Ending::Dropped => {}
            Ending::Pause | Ending::Call | Ending::Exit => {
                self.moves.push((thread, Outcome { path, ending }))
            }
        }
    }
}
