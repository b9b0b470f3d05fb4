//! The hunt: seeded random runs with few preemptions. It stores nothing, and proves nothing.
//!
//! Places to preempt and threads to switch to are drawn by their kind, so a hundred threads that do
//! the same do not hide the one that does something else.

use std::hash::BuildHasher;

use fastrand::Rng;
use rustc_hash::FxBuildHasher;

use super::explorer::WORK_OF_A_TURN;
use super::ledger::{Finding, Ledger};
use super::shorten::{deadlock, racing};
use crate::bir::Kind;
use crate::checker::Property;
use crate::checker::machine::{Choices, End, Level, Levels, Machine, Pace};
use crate::checker::program::Program;
use crate::checker::witness::Move;

const MOST_PREEMPTIONS: u32 = 3;
/// What the hunt gets each time that the search gives way, until it has had its fill.
const WORK_OF_A_RESUMPTION: [u64; 2] = [2_000_000, 400_000];
const RICH_RESUMPTIONS: u32 = 25;

pub(super) struct Hunt<'p> {
    machine: Machine<'p>,
    rng: Rng,
    moves: Vec<Move>,
    /// What is left of the work, which one run may overdraw.
    credit: i64,
    resumptions: u32,
}

/// When one run takes the processor from a thread that could go on.
struct Plan {
    preemptions: u32,
    /// One place in this many, or one turn.
    rarity: u64,
    /// Picks the places. Without it, turns are picked.
    salt: Option<u64>,
    /// A thread that spins gives way after this many turns.
    slice: u32,
    turns: usize,
}

impl<'p> Hunt<'p> {
    pub fn new(program: &'p Program) -> Self {
        let mut rng = Rng::with_seed(program.options.seed);
        let mut machine = Machine::new(program, Levels::new(program), Pace::Fine);
        machine.choices = Choices::random(rng.u64(..));
        Self { machine, rng, moves: Vec::new(), credit: 0, resumptions: 0 }
    }

    /// What the hunt has seen to be false, which spares the search from finding it out.
    pub fn levels(&self) -> &Levels {
        &self.machine.levels
    }

    pub fn resume(&mut self, ledger: &mut Ledger) {
        self.resumptions += 1;
        self.run(WORK_OF_A_RESUMPTION[usize::from(self.resumptions > RICH_RESUMPTIONS)], ledger);
    }

    pub fn run(&mut self, work: u64, ledger: &mut Ledger) {
        self.credit += work as i64;
        // A run may be longer than all that are before it together.
        let overdraft = work as i64 * i64::from(1 + self.resumptions.min(64));
        while self.credit > 0 && ledger.has_open() && ledger.control.go_on().is_ok() {
            let plan = Plan {
                preemptions: self.rng.u32(..=MOST_PREEMPTIONS),
                rarity: 1 << self.rng.u32(1..=7),
                salt: self.rng.bool().then(|| self.rng.u64(..)),
                slice: 1 << self.rng.u32(4..=12),
                turns: 1 << self.rng.u32(8..=12 + self.resumptions.min(4)),
            };
            self.run_once(plan, overdraft, ledger);
        }
    }

    fn run_once(&mut self, mut plan: Plan, overdraft: i64, ledger: &mut Ledger) {
        self.machine.reset();
        self.moves.clear();
        self.credit -= (WORK_OF_A_TURN + self.machine.program.layout.forms.len() as u64 / 8) as i64;
        let (mut thread, mut streak, mut blocked) = (0, 0, Vec::new());
        while self.moves.len() < plan.turns && self.credit > -overdraft && !self.machine.is_over {
            self.machine.choices.clear();
            let end = self.machine.take_turn(thread);
            self.credit -= (WORK_OF_A_TURN / 2 + self.machine.turn.steps) as i64;
            match end {
                End::Refuted(class, level) => return self.machine.levels.lower(class, level),
                End::Paused | End::Failed(_) => {
                    self.moves.push(Move::last(&self.machine, thread));
                    blocked.clear();
                    streak += 1;
                    self.inspect(thread, end, ledger);
                    if self.machine.is_alive(thread)
                        && streak < plan.slice
                        && !self.preempts(&mut plan, thread)
                    {
                        continue;
                    }
                }
                End::Blocked | End::Dropped | End::Stuck(_) => {
                    let waits_for_one = self.machine.turn.blockers.iter().any(|own| own.1);
                    self.machine.undo();
                    blocked.push(thread);
                    let is_last = self.candidates(&blocked).next().is_none();
                    if end == End::Blocked && (is_last || waits_for_one && blocked.len() == 2) {
                        self.look_for_deadlock(ledger);
                    }
                }
            }
            let Some(next) = self.pick(thread, &blocked) else { return };
            (thread, streak) = (next, 0);
            if !ledger.has_open() {
                return;
            }
        }
    }

    fn record(&self, property: Property, approaches: Vec<Move>, ledger: &mut Ledger) {
        if ledger.is_open(property) {
            let (moves, levels) = (self.moves.clone(), self.machine.levels.clone());
            ledger.record(Finding { property, moves, approaches, levels, pace: Pace::Fine });
        }
    }

    fn inspect(&mut self, thread: usize, end: End, ledger: &mut Ledger) {
        if let End::Failed(property) = end {
            self.record(Property::Declared(property), Vec::new(), ledger);
        }
        self.credit -= self.machine.threads.len() as i64;
        if let Some(class) = racing(&self.machine, thread) {
            self.record(Property::Race, Vec::new(), ledger);
            // At this pace the two levels behave alike.
            if self.machine.levels.of(class) == Level::Guarded {
                self.machine.levels.lower(class, Level::Visible);
            }
        }
    }

    fn look_for_deadlock(&mut self, ledger: &mut Ledger) {
        if ledger.is_open(Property::Deadlock) {
            let mut work = 0;
            let approaches = deadlock(&mut self.machine, &mut work);
            self.credit -= work as i64;
            approaches.into_iter().for_each(|own| self.record(Property::Deadlock, own, ledger));
        }
    }

    fn preempts(&mut self, plan: &mut Plan, thread: usize) -> bool {
        let draw = match plan.salt {
            _ if plan.preemptions == 0 || self.candidates(&[thread]).next().is_none() => {
                return false;
            }
            Some(salt) => Rng::with_seed(salt ^ self.kind(thread)).u64(..),
            None => self.rng.u64(..),
        };
        plan.preemptions -= u32::from(draw % plan.rarity == 0);
        draw % plan.rarity == 0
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
        let users = thread.users_frame(self.machine.program).0.map(|frame| frame.pc);
        FxBuildHasher.hash_one((thread.pc, users, types))
    }
}
