//! Decides a program without loops by trying every interleaving. It shares nothing with basl, and
//! finds races as the memory model defines them, with vector clocks.

use std::collections::HashSet;

/// The variable that is volatile, and the lock that is a `ReentrantLock`.
pub const VOLATILE: usize = 3;
pub const REENTRANT: usize = 2;

#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// Into the thread's one register.
    Read(usize),
    Write(usize, u8),
    Increment(usize),
    FailIf(u8),
    /// These three jump or go on.
    Unless(u8, usize),
    Either(usize),
    TryLock(usize),
    Lock(usize),
    Unlock(usize),
    Enlist(usize),
    /// With whether the wait is timed.
    Leave(bool),
    Relock(usize),
    /// With whether all are woken.
    Notify(usize, bool),
    Start(usize),
    Join(usize),
    Interrupt(usize),
    Exit,
}

pub struct Program {
    pub threads: Vec<Vec<Step>>,
    pub daemons: Vec<bool>,
    pub interrupts: bool,
}

type Clock = [u8; 4];

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Thread {
    is_started: bool,
    has_ended: bool,
    at: usize,
    register: u8,
    enlisted: Option<usize>,
    holds_before_wait: u8,
    is_interrupted: bool,
    will_throw: bool,
    clock: Clock,
    interrupters: Clock,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Lock {
    owner: usize,
    holds: u8,
    clock: Clock,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct State {
    threads: [Thread; 4],
    values: [u8; 4],
    locks: [Lock; 3],
    /// For each variable, when each thread last read it and wrote it.
    reads: [Clock; 4],
    writes: [Clock; 4],
    is_over: bool,
}

fn join(into: &mut Clock, other: Clock) {
    into.iter_mut().zip(other).for_each(|(time, other)| *time = other.max(*time));
}

#[derive(Default)]
struct Found {
    assertion: bool,
    deadlock: bool,
    race: bool,
}

impl State {
    /// What others are to see of a thread's past.
    fn release(&mut self, me: usize) -> Clock {
        let clock = self.threads[me].clock;
        self.threads[me].clock[me] += 1;
        clock
    }

    fn access(&mut self, me: usize, variable: usize, written: Option<u8>, found: &mut Found) {
        let clock = self.threads[me].clock;
        let is_after = |earlier: Clock| earlier.iter().zip(clock).all(|(then, now)| *then <= now);
        match (variable, written) {
            (VOLATILE, None) => join(&mut self.threads[me].clock, self.writes[VOLATILE]),
            (VOLATILE, Some(_)) => {
                let clock = self.release(me);
                join(&mut self.writes[VOLATILE], clock);
            }
            _ => {
                found.race |= !is_after(self.writes[variable])
                    || written.is_some() && !is_after(self.reads[variable]);
                let all = if written.is_some() { &mut self.writes } else { &mut self.reads };
                all[variable][me] = clock[me];
            }
        }
        self.threads[me].register = if written.is_some() { 0 } else { self.values[variable] };
        self.values[variable] = written.unwrap_or(self.values[variable]);
    }

    fn holder(&self, lock: usize, me: usize) -> Option<usize> {
        Some(self.locks[lock].owner).filter(|&owner| self.locks[lock].holds > 0 && owner != me)
    }

    fn take(&mut self, lock: usize, me: usize, times: u8) {
        join(&mut self.threads[me].clock, self.locks[lock].clock);
        self.locks[lock] =
            Lock { owner: me, holds: self.locks[lock].holds + times, ..self.locks[lock] };
    }

    fn give(&mut self, lock: usize, me: usize, times: u8) {
        let holds = self.locks[lock].holds - times;
        self.locks[lock] =
            Lock { owner: if holds > 0 { me } else { 0 }, holds, clock: self.release(me) };
    }

    fn take_interrupt(&mut self, me: usize) -> bool {
        let thread = &mut self.threads[me];
        join(&mut thread.clock, thread.interrupters);
        std::mem::take(&mut thread.is_interrupted)
    }

    fn is_alive(&self, thread: usize) -> bool {
        self.threads[thread].is_started && !self.threads[thread].has_ended
    }

    fn blocker(&self, program: &Program, me: usize) -> Option<usize> {
        match program.threads[me].get(self.threads[me].at).filter(|_| self.is_alive(me))? {
            Step::Lock(lock) | Step::Relock(lock) => self.holder(*lock, me),
            Step::Leave(false) => self.holder(self.threads[me].enlisted?, me),
            Step::Join(other) => Some(*other).filter(|&other| self.is_alive(other)),
            _ => None,
        }
    }

    fn successors(&self, program: &Program, me: usize, found: &mut Found) -> Vec<Self> {
        let (mut next, current) = (self.clone(), self.threads[me]);
        let Some(&step) = program.threads[me].get(current.at) else {
            next.threads[me].has_ended = true;
            next.is_over =
                !(0..program.threads.len()).any(|at| next.is_alive(at) && !program.daemons[at]);
            return vec![next];
        };
        next.threads[me].at += 1;
        match step {
            Step::Read(variable) => next.access(me, variable, None, found),
            Step::Write(variable, value) => next.access(me, variable, Some(value), found),
            Step::Increment(variable) => {
                next.access(me, variable, Some(current.register + 1), found)
            }
            Step::FailIf(value) => found.assertion |= current.register == value,
            Step::Unless(value, to) if current.register != value => next.threads[me].at = to,
            Step::Unless(..) => {}
            Step::Either(to) => {
                let mut other = next.clone();
                other.threads[me].at = to;
                return vec![next, other];
            }
            Step::TryLock(to) if self.holder(REENTRANT, me).is_some() => {
                next.threads[me].at = to;
            }
            Step::TryLock(_) => next.take(REENTRANT, me, 1),
            Step::Lock(lock) | Step::Relock(lock) if self.holder(lock, me).is_some() => {
                return vec![];
            }
            Step::Lock(lock) => next.take(lock, me, 1),
            Step::Unlock(lock) => next.give(lock, me, 1),
            Step::Enlist(_) if current.is_interrupted => {
                next.take_interrupt(me);
                next.threads[me].at += 2;
            }
            Step::Enlist(lock) => {
                (next.threads[me].enlisted, next.threads[me].holds_before_wait) =
                    (Some(lock), self.locks[lock].holds);
                next.give(lock, me, self.locks[lock].holds);
            }
            Step::Leave(false) if current.enlisted.is_some() && !current.is_interrupted => {
                return vec![];
            }
            Step::Leave(_) => {
                next.threads[me].will_throw = next.threads[me].enlisted.take().is_some()
            }
            Step::Relock(lock) => {
                next.take(lock, me, current.holds_before_wait);
                if std::mem::take(&mut next.threads[me].will_throw) {
                    next.take_interrupt(me);
                }
            }
            Step::Notify(lock, wakes_all) => {
                let waiters: Vec<_> =
                    (0..4).filter(|&at| self.threads[at].enlisted == Some(lock)).collect();
                let woken = |some: &[usize]| {
                    let mut state = next.clone();
                    some.iter().for_each(|&at| state.threads[at].enlisted = None);
                    state
                };
                return if wakes_all || waiters.is_empty() {
                    vec![woken(&waiters)]
                } else {
                    waiters.chunks(1).map(woken).collect()
                };
            }
            Step::Start(other) => {
                let clock = next.release(me);
                join(&mut next.threads[other].clock, clock);
                next.threads[other].is_started = true;
            }
            Step::Join(other) if self.is_alive(other) => {
                if !next.take_interrupt(me) {
                    return vec![];
                }
            }
            Step::Join(other) if self.threads[other].has_ended => {
                join(&mut next.threads[me].clock, self.threads[other].clock)
            }
            Step::Join(_) => {}
            Step::Interrupt(other) => {
                let clock = next.release(me);
                join(&mut next.threads[other].interrupters, clock);
                next.threads[other].is_interrupted = true;
            }
            Step::Exit => next.is_over = true,
        }
        vec![next]
    }
}

/// The names of the properties that are violated.
pub fn violated(program: &Program) -> String {
    let (mut first, mut found) = (State::default(), Found::default());
    first.threads.iter_mut().enumerate().for_each(|(at, thread)| thread.clock[at] = 1);
    first.threads[0].is_started = true;
    let (mut seen, mut pending, threads) = (HashSet::new(), vec![first], program.threads.len());
    while let Some(state) = pending.pop() {
        let living = (0..threads).filter(|&at| state.is_alive(at));
        let next: Vec<_> =
            living.flat_map(|at| state.successors(program, at, &mut found)).collect();
        // With interrupts a program cannot end early, so a cycle that stays stops everything in time.
        let chain = |from| std::iter::successors(Some(from), |&at| state.blocker(program, at));
        found.deadlock |= next.is_empty()
            || !program.interrupts && (0..threads).any(|at| chain(at).nth(threads).is_some());
        pending.extend(
            next.into_iter()
                .filter(|successor| !successor.is_over && seen.insert(successor.clone())),
        );
    }
    let names =
        [(found.assertion, "assertion"), (found.deadlock, "deadlock"), (found.race, "race")];
    names
        .iter()
        .filter(|(is_found, _)| *is_found)
        .map(|&(_, name)| name)
        .collect::<Vec<_>>()
        .join(" ")
}
