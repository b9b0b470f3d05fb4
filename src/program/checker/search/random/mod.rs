//! Random search: seeded runs that store no states. It can find a bug, but cannot prove that there
//! is none.
//!
//! A run is scheduled by [`pct`] or by [`pos`], since each finds bugs that the other is slow to. It
//! begins at the program's start, or at one of the [`checkpoints`].

mod checkpoints;
mod pct;
mod pos;

use std::hash::BuildHasher;
use std::sync::Arc;

use fastrand::Rng;
use rustc_hash::FxBuildHasher;

use super::explorer::WORK_OF_A_TRANSACTION;
use super::races::next_accesses_meet;
use super::results::{Finding, Goal, Results};
use crate::program::bir::{Gap, Kind};
use crate::program::checker::machine::{
    Choices, End, Level, Levels, Machine, PendingAccess, RunMode, Start, Tick,
};
use crate::program::checker::{Move, Obstacle, Program, Property, Reduction, Waits, Witness};
use checkpoints::{Checkpoints, History, LONG_ROUTINE};
use pct::{Places, Preemptions};
use pos::{Footprint, Priorities};

/// The work before the exhaustive search begins: some milliseconds, and more if runs are long.
const FIRST_WORK: u64 = 1_000_000;
const WORK_FOR_LONG_RUNS: u64 = 10_000_000;
/// What the random search gets each time that the search gives way, at first and after so many
/// times.
const WORK_OF_A_RESUMPTION: [u64; 2] = [2_000_000, 400_000];
const RICH_RESUMPTIONS: u32 = 25;
/// A run that finds an assumption false begins again, unless it has taken this many steps.
const STEPS_WORTH_KEEPING: u64 = 100_000;
const MOST_TRANSACTIONS: usize = 1 << 22;
const UNLINKED: Obstacle = Obstacle::Gap(Gap::Unlinked);

pub(super) struct RandomSearch<'p> {
    machine: Machine<'p>,
    starts: &'p [Arc<Start>],
    rng: Rng,
    history: History,
    /// What is left of the work, which one run may overdraw.
    credit: i64,
    resumptions: u32,
    most_threads: usize,
    /// The most transactions of any run so far.
    longest: usize,
    /// Those that follow the start of the current run.
    places: Places,
    checkpoints: Checkpoints,
}

enum Scheduler {
    Pct(Preemptions),
    Pos(Priorities),
}

impl<'p> RandomSearch<'p> {
    pub fn new(program: &'p Program, starts: &'p [Arc<Start>]) -> Self {
        let mut rng = Rng::with_seed(program.options.seed);
        let mut machine = Machine::new(program, Levels::new(program), RunMode::EachAccess);
        machine.choices = Choices::random(rng.u64(..));
        let (history, places, checkpoints) = Default::default();
        let (credit, resumptions, most_threads, longest) = (0, 0, 0, 0);
        Self {
            machine,
            starts,
            rng,
            history,
            credit,
            resumptions,
            most_threads,
            longest,
            places,
            checkpoints,
        }
    }

    /// What the random search has seen to be false, which spares the search from finding it out.
    pub fn levels(&self) -> &Levels {
        &self.machine.levels
    }

    pub fn begin(&mut self, results: &mut Results) {
        self.run(FIRST_WORK, results);
        // Only a program that ends, or that gets past its routine, repays a longer look.
        let has_long_runs = self.longest >= 4 * LONG_ROUTINE && self.most_threads > 1;
        if has_long_runs && (results.has_run || !self.checkpoints.is_empty()) {
            self.run(WORK_FOR_LONG_RUNS, results);
        }
    }

    pub fn resume(&mut self, results: &mut Results) {
        self.resumptions += 1;
        let work = WORK_OF_A_RESUMPTION[usize::from(self.resumptions > RICH_RESUMPTIONS)];
        // Among many threads a run costs more, and the search is less likely to get anywhere.
        let crowding = (self.most_threads as u64 / 20).pow(2).min(16);
        self.run(work * (1 + crowding), results);
    }

    /// Needs no memory, so it takes the turns that a search with more of it would have given.
    pub fn finish(&mut self, results: &mut Results) {
        while self.resumptions < RICH_RESUMPTIONS {
            self.resume(results);
        }
    }

    fn run(&mut self, work: u64, results: &mut Results) {
        self.credit += work as i64;
        // A run may be longer than all that are before it together.
        let overdraft = work as i64 * i64::from(1 + self.resumptions.min(64));
        while self.credit > 0 && results.has_open() && results.control.go_on().is_ok() {
            match self.checkpoints.take(&mut self.rng) {
                None => {
                    if self.starts.len() > 1 {
                        let start = &self.starts[self.rng.usize(..self.starts.len())];
                        self.machine.start = Arc::clone(start);
                    }
                    self.machine.reset();
                    self.history.clear();
                    self.run_once(overdraft, results);
                }
                Some(mut checkpoint) => {
                    checkpoint.restore(&mut self.machine, &mut self.history);
                    self.credit -= self.history.moves.len() as i64;
                    std::mem::swap(&mut self.places, &mut checkpoint.places);
                    let is_valid = self.run_once(overdraft, results);
                    std::mem::swap(&mut self.places, &mut checkpoint.places);
                    if is_valid {
                        self.checkpoints.keep(checkpoint, &mut self.rng);
                    }
                }
            }
            results.has_run |= self.machine.is_over;
            self.most_threads = self.most_threads.max(self.machine.threads.len());
            self.longest = self.longest.max(self.history.moves.len());
        }
    }

    fn scheduler(&mut self) -> Scheduler {
        let options = self.machine.program.options;
        let prefers_pos = !options.uses(Reduction::Pct) || self.rng.u8(..3) == 0;
        match options.uses(Reduction::Pos) && prefers_pos {
            true => Scheduler::Pos(Priorities::draw(self.machine.threads.len(), &mut self.rng)),
            false => Scheduler::Pct(Preemptions::draw(&self.places, self.longest, &mut self.rng)),
        }
    }

    /// Most runs are cut short, since the program may never end. Some go further than any before.
    fn most_transactions(&mut self) -> usize {
        let usual = 1 << self.rng.u32(8..=12 + (2 * self.resumptions).min(10));
        let far = if self.rng.u8(..4) == 0 { (4 * self.longest).min(MOST_TRANSACTIONS) } else { 0 };
        self.history.moves.len() + (usual + 16 * self.most_threads).max(far)
    }

    /// Goes on from the machine's state. Gives false if the run has refuted an assumption.
    fn run_once(&mut self, overdraft: i64, results: &mut Results) -> bool {
        let (mut scheduler, most) = (self.scheduler(), self.most_transactions());
        self.machine.tick = Tick::None;
        self.places.begin_run();
        self.credit -= (WORK_OF_A_TRANSACTION + self.machine.heap.size() as u64 / 32) as i64;
        let (mut streak, mut blocked, mut is_valid) = (0, Vec::new(), true);
        let Some(mut thread) = self.pick(&scheduler, usize::MAX, &[]) else { return true };
        while self.history.moves.len() < most && self.credit > -overdraft && !self.machine.is_over {
            self.machine.choices.clear();
            let is_pos = matches!(scheduler, Scheduler::Pos(_));
            let footprint = is_pos.then(|| Footprint::of(&self.machine, thread)).flatten();
            let end = self.machine.run_transaction(thread);
            self.credit -= (WORK_OF_A_TRANSACTION / 2 + self.machine.transaction.work()) as i64;
            match end {
                End::Refuted(class, level) => {
                    self.machine.undo();
                    self.machine.levels.lower(class, level);
                    self.checkpoints.clear();
                    is_valid = false;
                    // An atomic call that has paused may have relied on what is false, as may a
                    // view.
                    if self.machine.threads.iter().any(|thread| thread.atomic.is_some())
                        || self.machine.program.follows_orders
                        || self.history.moves.iter().map(|step| step.steps).sum::<u64>()
                            < STEPS_WORTH_KEEPING
                    {
                        break;
                    }
                    continue;
                }
                End::Paused | End::Failed(_) => {
                    self.history.moves.push(Move::last(&self.machine, thread));
                    blocked.clear();
                    self.machine.tick = Tick::None;
                    streak = if self.machine.has_new_threads() { 0 } else { streak + 1 };
                    self.inspect(thread, end, results);
                    let visit = self.arrive(thread);
                    match &mut scheduler {
                        Scheduler::Pos(priorities) => {
                            priorities.renew(&self.machine, thread, footprint, &mut self.rng);
                        }
                        Scheduler::Pct(preemptions) => {
                            let is_due = |visit| preemptions.is_due(visit, &mut self.rng);
                            if !visit.is_some_and(is_due)
                                && self.machine.is_alive(thread)
                                && streak < preemptions.slice
                            {
                                continue;
                            }
                        }
                    }
                }
                End::Blocked | End::Dropped | End::Stuck(_) => {
                    if end == End::Stuck(UNLINKED) {
                        self.report_unlinked(thread, results);
                    }
                    let waits_for_one =
                        self.machine.transaction.blockers.iter().any(|blocker| blocker.is_firm);
                    self.machine.undo();
                    blocked.push(thread);
                    let is_last = self.candidates(&blocked).next().is_none();
                    if end == End::Blocked && (is_last || waits_for_one && blocked.len() == 2) {
                        self.look_for_deadlock(results);
                    }
                }
            }
            if self.candidates(&blocked).next().is_none() && self.lets_time_pass() {
                blocked.clear();
            }
            match self.pick(&scheduler, thread, &blocked).filter(|_| results.has_open()) {
                Some(next) => (thread, streak) = (next, 0),
                None => break,
            }
        }
        is_valid
    }

    /// Notes where a thread has got to, if another could run instead.
    fn arrive(&mut self, thread: usize) -> Option<pct::Visit> {
        self.machine.is_alive(thread).then_some(())?;
        let kind = self.kind(thread);
        if self.history.arrive(thread, kind) {
            self.credit -= (self.machine.heap.size() / 32 + self.history.moves.len()) as i64;
            self.checkpoints.offer(&self.machine, &self.history, &mut self.rng);
        }
        self.candidates(&[thread]).next()?;
        Some(self.places.visit(kind, self.machine.threads[thread].callers.len()))
    }

    fn lets_time_pass(&mut self) -> bool {
        let (machine, mut work) = (&mut self.machine, 0);
        let is_idle = machine.program.watches_time
            && machine.tick == Tick::None
            && Waits::survey(machine, &mut work).is_still();
        self.credit -= work as i64;
        if is_idle {
            machine.tick = Tick::Idle;
        }
        is_idle
    }

    fn record(&self, goal: Goal, approaches: Vec<Move>, results: &mut Results) {
        if results.lacks(goal) {
            let finding = Finding::new(goal, self.history.moves.clone(), &self.machine);
            results.record(Finding { approaches, ..finding });
        }
    }

    fn report_unlinked(&self, thread: usize, results: &mut Results) {
        let reason = self.machine.reason(&self.machine.threads[thread], UNLINKED);
        if results.wants_run_to(&reason) {
            let moves = [&self.history.moves[..], &[Move::last(&self.machine, thread)]].concat();
            results.unlinked_runs.push(Witness::run_to_gap(&self.machine.start, &moves));
        }
        results.note_reason(reason);
    }

    fn inspect(&mut self, thread: usize, end: End, results: &mut Results) {
        if let End::Failed(property) = end {
            self.record(Property::Declared(property).into(), Vec::new(), results);
        }
        self.credit -= self.machine.threads.len() as i64;
        let meets = |how| next_accesses_meet(&self.machine, thread, how);
        if let Some(class) = meets(PendingAccess::conflicts_with) {
            if meets(PendingAccess::races_with).is_some() {
                self.record(Goal::race(class), Vec::new(), results);
            }
            // In this mode the two levels behave alike.
            if self.machine.levels.of(class) == Level::Guarded {
                self.machine.levels.lower(class, Level::Visible);
            }
        }
    }

    fn look_for_deadlock(&mut self, results: &mut Results) {
        if results.is_open(Property::Deadlock) {
            let mut work = 0;
            let approaches = Waits::survey(&mut self.machine, &mut work).ways_to_deadlock();
            self.credit -= work as i64;
            approaches
                .into_iter()
                .for_each(|moves| self.record(Property::Deadlock.into(), moves, results));
        }
    }

    fn candidates<'a>(&'a self, except: &'a [usize]) -> impl Iterator<Item = usize> + 'a {
        (0..self.machine.threads.len())
            .filter(|at| self.machine.is_alive(*at) && !except.contains(at))
    }

    /// For PCT, another thread if there is one, with every kind equally likely.
    fn pick(&mut self, scheduler: &Scheduler, last: usize, blocked: &[usize]) -> Option<usize> {
        if let Scheduler::Pos(priorities) = scheduler {
            self.credit -= 2 * self.machine.threads.len() as i64;
            return priorities.highest(self.candidates(blocked));
        }
        let (salt, offset) = (self.rng.u64(..), self.rng.u64(..));
        self.credit -= 8 * self.machine.threads.len() as i64;
        self.candidates(blocked).min_by_key(|&at| {
            let draw = |seed| Rng::with_seed(seed).u64(..);
            (at == last, draw(salt ^ self.kind(at)), draw(offset ^ at as u64))
        })
    }

    /// Where a thread stands, and the types of what it was started with.
    fn kind(&self, thread: usize) -> u64 {
        let (thread, heap) = (&self.machine.threads[thread], &self.machine.heap);
        let parts = (thread.handle != 0)
            .then(|| heap.references(thread.handle, &self.machine.program.layout));
        let types =
            parts.into_iter().flatten().take(16).fold(heap.ty(thread.handle), |all, offset| {
                all.rotate_left(7) ^ heap.ty(heap.read(thread.handle, offset, Kind::Ref) as u32)
            });
        let users = thread.users_frame(self.machine.program).map(|frame| frame.pc);
        FxBuildHasher.hash_one((thread.pc, users, types))
    }
}
