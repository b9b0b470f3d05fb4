//! Random search: seeded runs with few preemptions, after PCT (Burckhardt et al., ASPLOS 2010). It
//! stores no states. It can find a bug, but cannot prove that there is none.
//!
//! PCT draws priorities and steps. This draws the places to preempt and the threads to switch to by
//! their kind, so that a hundred threads that do the same do not hide one that does something else.

use std::hash::BuildHasher;
use std::sync::Arc;

use fastrand::Rng;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::explorer::WORK_OF_A_TRANSACTION;
use super::races::next_accesses_meet;
use super::results::{Finding, Goal, Results};
use crate::program::bir::{Gap, Kind};
use crate::program::checker::machine::{
    Choices, End, Level, Levels, Machine, PendingAccess, RunMode, Start, Tick,
};
use crate::program::checker::{Move, Obstacle, Program, Property, Waits, Witness};

/// How many preemptions a run may get. Most bugs need one.
const PREEMPTIONS: [u32; 8] = [0, 1, 1, 1, 2, 2, 3, 3];
/// What the random search gets each time that the search gives way, at first and after so many
/// times.
const WORK_OF_A_RESUMPTION: [u64; 2] = [2_000_000, 400_000];
const RICH_RESUMPTIONS: u32 = 25;
const FEW_PLACES: usize = 32;
/// A run that finds an assumption false begins again, unless it has taken this many steps.
const STEPS_WORTH_KEEPING: u64 = 100_000;
const UNLINKED: Obstacle = Obstacle::Gap(Gap::Unlinked);

pub(super) struct RandomSearch<'p> {
    machine: Machine<'p>,
    starts: &'p [Arc<Start>],
    rng: Rng,
    moves: Vec<Move>,
    /// What is left of the work, which one run may overdraw.
    credit: i64,
    resumptions: u32,
    most_threads: usize,
    /// Each kind of place where a thread could have been preempted.
    places: IndexMap<u64, Visits, FxBuildHasher>,
}

#[derive(Default)]
struct Visits {
    in_this_run: u32,
    most: u32,
    /// Within how many calls the place is.
    depth: usize,
}

/// When one run takes the processor from a thread that could go on.
struct Plan {
    /// Places, each with the visit at which to do so.
    targets: Vec<(usize, u32)>,
    /// How often to do so besides, at one transaction in `rarity`.
    untargeted: u32,
    rarity: u64,
    /// A thread that spins gives way after this many transactions.
    slice: u32,
    transactions: usize,
}

/// Deep in a library places abound, and would crowd out the few between its calls.
fn draw_place(places: &IndexMap<u64, Visits, FxBuildHasher>, rng: &mut Rng) -> usize {
    if places.len() <= FEW_PLACES {
        return rng.usize(..places.len());
    }
    let (count, slack) = (1 << (3 * rng.u32(..4)), rng.usize(..4));
    let drawn = Vec::from_iter((0..count).map(|_| rng.usize(..places.len())));
    let least = drawn.iter().map(|&place| places[place].depth).min().unwrap_or(0);
    let is_shallow = |place: &usize| places[*place].depth <= least + slack;
    drawn.into_iter().find(is_shallow).expect("one is the shallowest")
}

impl<'p> RandomSearch<'p> {
    pub fn new(program: &'p Program, starts: &'p [Arc<Start>]) -> Self {
        let mut rng = Rng::with_seed(program.options.seed);
        let mut machine = Machine::new(program, Levels::new(program), RunMode::EachAccess);
        machine.choices = Choices::random(rng.u64(..));
        let (moves, places) = Default::default();
        Self { machine, starts, rng, moves, credit: 0, resumptions: 0, most_threads: 0, places }
    }

    /// What the random search has seen to be false, which spares the search from finding it out.
    pub fn levels(&self) -> &Levels {
        &self.machine.levels
    }

    pub fn resume(&mut self, results: &mut Results) {
        self.resumptions += 1;
        let work = WORK_OF_A_RESUMPTION[usize::from(self.resumptions > RICH_RESUMPTIONS)];
        // Among many threads a run costs more, and the search is less likely to get anywhere.
        let crowding = (self.most_threads as u64 / 20).pow(2).min(16);
        self.run(work * (1 + crowding), results);
    }

    pub fn run(&mut self, work: u64, results: &mut Results) {
        self.credit += work as i64;
        // A run may be longer than all that are before it together.
        let overdraft = work as i64 * i64::from(1 + self.resumptions.min(64));
        while self.credit > 0 && results.has_open() && results.control.go_on().is_ok() {
            let plan = self.plan();
            self.run_once(plan, overdraft, results);
            results.has_run |= self.machine.is_over;
            self.most_threads = self.most_threads.max(self.machine.threads.len());
        }
    }

    fn plan(&mut self) -> Plan {
        let rng = &mut self.rng;
        let preemptions = PREEMPTIONS[rng.usize(..PREEMPTIONS.len())];
        let untargeted = if self.places.is_empty() || rng.u8(..3) == 0 { preemptions } else { 0 };
        let target = |_| {
            let place = draw_place(&self.places, rng);
            (place, if rng.bool() { 1 } else { rng.u32(1..=self.places[place].most) })
        };
        Plan {
            targets: (untargeted..preemptions).map(target).collect(),
            untargeted,
            rarity: 1 << rng.u32(1..=7),
            slice: 1 << rng.u32(4..=12),
            transactions: (1 << rng.u32(8..=12 + (2 * self.resumptions).min(10)))
                + 16 * self.most_threads,
        }
    }

    fn run_once(&mut self, mut plan: Plan, overdraft: i64, results: &mut Results) {
        if self.starts.len() > 1 {
            self.machine.start = Arc::clone(&self.starts[self.rng.usize(..self.starts.len())]);
        }
        self.machine.reset();
        self.machine.tick = Tick::None;
        self.moves.clear();
        self.places.values_mut().for_each(|visits| visits.in_this_run = 0);
        self.credit -= (WORK_OF_A_TRANSACTION + self.machine.heap.size() as u64 / 32) as i64;
        let (mut thread, mut streak, mut blocked) = (0, 0, Vec::new());
        let most = plan.transactions;
        while self.moves.len() < most && self.credit > -overdraft && !self.machine.is_over {
            self.machine.choices.clear();
            let end = self.machine.run_transaction(thread);
            self.credit -= (WORK_OF_A_TRANSACTION / 2 + self.machine.transaction.work()) as i64;
            match end {
                End::Refuted(class, level) => {
                    self.machine.undo();
                    self.machine.levels.lower(class, level);
                    // An atomic call that has paused may have relied on what is false, as may a
                    // view.
                    if self.machine.threads.iter().any(|thread| thread.atomic.is_some())
                        || self.machine.program.follows_orders
                        || self.moves.iter().map(|step| step.steps).sum::<u64>()
                            < STEPS_WORTH_KEEPING
                    {
                        return;
                    }
                    continue;
                }
                End::Paused | End::Failed(_) => {
                    self.moves.push(Move::last(&self.machine, thread));
                    blocked.clear();
                    self.machine.tick = Tick::None;
                    streak = if self.machine.has_new_threads() { 0 } else { streak + 1 };
                    self.inspect(thread, end, results);
                    if self.machine.is_alive(thread)
                        && streak < plan.slice
                        && !self.preempts(&mut plan, thread)
                    {
                        continue;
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
            let Some(next) = self.pick(thread, &blocked) else { return };
            (thread, streak) = (next, 0);
            if !results.has_open() {
                return;
            }
        }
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
            let finding = Finding::new(goal, self.moves.clone(), &self.machine);
            results.record(Finding { approaches, ..finding });
        }
    }

    fn report_unlinked(&self, thread: usize, results: &mut Results) {
        let reason = self.machine.reason(&self.machine.threads[thread], UNLINKED);
        if results.wants_run_to(&reason) {
            let moves = [&self.moves[..], &[Move::last(&self.machine, thread)]].concat();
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

    fn preempts(&mut self, plan: &mut Plan, thread: usize) -> bool {
        if self.candidates(&[thread]).next().is_none() {
            return false;
        }
        if plan.untargeted > 0 && self.rng.u64(..plan.rarity) == 0 {
            plan.untargeted -= 1;
            return true;
        }
        let entry = self.places.entry(self.kind(thread));
        let (place, visits) = (entry.index(), entry.or_default());
        visits.in_this_run += 1;
        visits.depth = self.machine.threads[thread].callers.len();
        visits.most = visits.most.max(visits.in_this_run);
        plan.targets.contains(&(place, visits.in_this_run))
    }

    fn candidates<'a>(&'a self, except: &'a [usize]) -> impl Iterator<Item = usize> + 'a {
        (0..self.machine.threads.len())
            .filter(|at| self.machine.is_alive(*at) && !except.contains(at))
    }

    /// Another thread if there is one, with every kind equally likely.
    fn pick(&mut self, last: usize, blocked: &[usize]) -> Option<usize> {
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
