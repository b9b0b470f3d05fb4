//! The exhaustive search, breadth first.
//!
//! Workers expand states side by side, but their results are taken in the order of the states. So
//! what is found, and by which path, is the same with any number of workers.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use super::explorer::{Cut, Event, Explorer};
use super::ledger::Ledger;
use super::quick::Hunt;
use super::reserves::WORK_BEFORE_A_SURVEY;
use super::rounds::{Item, Round};
use super::spins::Spins;
use crate::program::checker::machine::{Lapse, Level, Levels, Start};
use crate::program::checker::program::Program;
use crate::program::checker::states::{Refusal, Root, Store, Visited};
use crate::program::checker::temporal::Graph;
use crate::program::checker::{Bound, Control, Obstacle, Property, UnknownReason};

/// About how much work a round has, and the least that is worth another thread.
const WORK_OF_A_ROUND: u64 = 4_000_000;
const WORK_FOR_A_THREAD: u64 = 30_000;
/// Each time that the search has done this much work, the hunt gets a part of it more.
const WORK_BETWEEN_HUNTS: u64 = 20_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Complete,
    Cut,
    /// An assumption about a class is false.
    Refuted(u32, Level),
    /// The search must begin again, with less assumed or more pinned.
    Restart,
}

pub(super) type Going<T = ()> = ControlFlow<Ending, T>;

pub(super) struct Search<'p> {
    pub program: &'p Program<'p>,
    pub store: Store,
    pub visited: Visited,
    pub explorers: Vec<Explorer<'p>>,
    pub graph: Graph,
    /// The size of the product that decided a temporal property.
    pub product_states: usize,
    pub spins: Spins,
    pub better_start: Option<Arc<Start>>,
    /// The states before this one have been expanded.
    pub next: usize,
    /// The states with a cycle of waits that might be broken.
    suspects: Vec<u32>,
    began: Instant,
    next_hunt: u64,
    /// The work before this search, and how much of its own it does before the next survey.
    earlier_work: u64,
    next_survey: u64,
    /// Once an assumption has proved false, the search goes on until then only to find more such.
    restart_at: Option<u64>,
}

impl<'p> Search<'p> {
    pub fn new(
        program: &'p Program,
        start: &Arc<Start>,
        levels: &Levels,
        control: Control<'p>,
    ) -> Self {
        let workers = 0..program.options.workers.max(1);
        Self {
            program,
            store: Store::new(),
            visited: Visited::default(),
            explorers: workers.map(|_| Explorer::new(program, start, levels, control)).collect(),
            graph: Graph::default(),
            product_states: 0,
            spins: Spins::default(),
            better_start: None,
            next: 0,
            suspects: Vec::new(),
            began: Instant::now(),
            next_hunt: 0,
            earlier_work: 0,
            next_survey: WORK_BEFORE_A_SURVEY,
            restart_at: None,
        }
    }

    /// Lowers the `levels` that prove false, and replaces the `start` by one that pins more.
    pub fn run(
        mut self,
        start: &mut Arc<Start>,
        levels: &mut Levels,
        ledger: &mut Ledger,
        mut hunt: Option<&mut Hunt>,
    ) -> Ending {
        ledger.statistics.transitions = ledger.earlier.transitions;
        self.earlier_work = ledger.work;
        self.next_hunt = ledger.work + WORK_BETWEEN_HUNTS;
        let ending = loop {
            match self.explore(ledger, hunt.as_deref_mut()).break_value() {
                Some(Ending::Refuted(class, level)) => {
                    levels.lower(class, level);
                    if self.program.observer.is_some() {
                        break Ending::Restart;
                    }
                    self.explorers
                        .iter_mut()
                        .for_each(|explorer| explorer.machine.levels.lower(class, level));
                    self.restart_at =
                        Some(ledger.work + (ledger.work - self.earlier_work) / 2 + WORK_OF_A_ROUND);
                }
                ending => break ending.unwrap_or(Ending::Complete),
            }
        };
        self.count(ledger);
        if ending == Ending::Complete {
            self.note_endless_run(ledger);
        }
        let dropped = self.explorers.iter_mut().filter_map(|explorer| explorer.dropped.take());
        let place =
            |reason: &UnknownReason| reason.place.as_ref().map(|at| (at.file.clone(), at.line));
        ledger.dropped = dropped.chain(ledger.dropped.take()).max_by_key(place);
        self.better_start.into_iter().for_each(|better| *start = better);
        ending
    }

    fn count(&self, ledger: &mut Ledger) {
        ledger.statistics.states =
            ledger.earlier.states + self.product_states.max(self.visited.roots().len());
        ledger.statistics.bytes = self.store.bytes() + self.visited.bytes() + self.graph.bytes();
        ledger.statistics.seconds = ledger.earlier.seconds + self.began.elapsed().as_secs_f64();
    }

    fn explore(&mut self, ledger: &mut Ledger, mut hunt: Option<&mut Hunt>) -> Going {
        if self.visited.roots().is_empty() {
            let first = self.store_as_is(ledger)?;
            self.visited.insert(first, 0);
        }
        let mut work_of_a_state = WORK_OF_A_ROUND;
        while self.next < self.visited.roots().len() || self.outlast_spins(ledger)? {
            self.make_room(ledger, 0)?;
            let size =
                (WORK_OF_A_ROUND / work_of_a_state).max(self.explorers.len() as u64) as usize;
            let states = self.next..self.visited.roots().len().min(self.next + size);
            let worth = (states.len() as u64 * work_of_a_state / WORK_FOR_A_THREAD) as usize;
            let workers = worth.clamp(1, self.explorers.len().min(states.len()));
            let (work, next, settled) = (ledger.work, self.next, ledger.settled());
            let round =
                Round { store: &self.store, visited: &self.visited, states, settled: &settled };
            for share in round.run(&mut self.explorers[..workers]) {
                share.items.into_iter().try_for_each(|item| self.take(item, ledger, &mut hunt))?;
                if let Some(Cut::Stopped(obstacle)) = share.cut {
                    return stop(ledger, obstacle);
                }
            }
            if self.next > next {
                work_of_a_state = ((ledger.work - work) / (self.next - next) as u64).max(1);
            }
            self.count(ledger);
            (ledger.control.progress)(&ledger.statistics);
        }
        if self.restart_at.is_some() {
            return Going::Break(Ending::Restart);
        }
        self.judge_graph(ledger)?;
        let suspects = std::mem::take(&mut self.suspects);
        self.judge_suspects(&suspects, ledger)
    }

    #[inline]
    pub fn take(&mut self, item: Item, ledger: &mut Ledger, hunt: &mut Option<&mut Hunt>) -> Going {
        // The way to a state can be found again only with the levels under which it was taken.
        let needs_way = match &item {
            Item::Violation(goal) => ledger.seeks(*goal),
            Item::UnknownReason(reason) => ledger.wants_lead(reason),
            _ => false,
        };
        if self.restart_at.is_some_and(|then| needs_way || ledger.work > then) {
            return Going::Break(Ending::Restart);
        }
        match item {
            Item::Successor(root) => {
                let (position, _) = self.visited.insert(root, self.next);
                self.graph.targets.extend(self.program.keeps_graph().then_some(position));
            }
            Item::Known(position) => self.graph.targets.push(position),
            Item::Neglect(id) => self.graph.neglected.push(id),
            Item::Violation(goal) if ledger.seeks(goal) => {
                let finding = self.finding(self.next, goal, None, ledger)?;
                ledger.record(finding);
                if ledger.is_done() {
                    return Going::Break(Ending::Cut);
                }
            }
            Item::Cycle if self.suspects.last() != Some(&(self.next as u32)) => {
                self.suspects
                    .extend(ledger.is_open(Property::Deadlock).then_some(self.next as u32));
            }
            Item::Violation(_) | Item::Cycle => {}
            Item::Refuted(class, level) => return Going::Break(Ending::Refuted(class, level)),
            Item::UnknownReason(reason) => {
                if ledger.wants_lead(&reason) {
                    let lead = self.lead(self.next, &reason, ledger)?;
                    ledger.leads.push(lead);
                }
                ledger.note_reason(*reason);
            }
            Item::Done { work, transitions, letter, may_end, timing } => {
                self.next += 1;
                ledger.work += work;
                ledger.statistics.transitions += u64::from(transitions);
                if self.program.keeps_graph() {
                    self.graph.add_state(letter, may_end);
                    self.spins.timings.push(timing);
                    ledger.has_run |= may_end;
                    if self.next.is_power_of_two() || ledger.is_done() {
                        self.judge_graph(ledger)?;
                    }
                }
                if ledger.work >= self.next_hunt {
                    self.next_hunt = ledger.work + WORK_BETWEEN_HUNTS;
                    hunt.iter_mut().for_each(|hunt| hunt.resume(ledger));
                }
                if ledger.is_done() {
                    return Going::Break(Ending::Cut);
                }
                if ledger.work - self.earlier_work >= self.next_survey {
                    self.next_survey = 2 * (ledger.work - self.earlier_work);
                    self.survey()?;
                }
            }
        }
        Going::Continue(())
    }

    /// Lets the store grow, within what is left beside the states and `other` bytes.
    pub fn make_room(&mut self, ledger: &mut Ledger, other: usize) -> Going {
        let most = self.program.options.limits.bytes();
        // The table of states doubles when it is full.
        let left = most.saturating_sub(self.visited.bytes() / 2 * 3 + self.graph.bytes() + other);
        let is_addressable =
            self.visited.roots().len().max(self.graph.targets.len()) < u32::MAX as usize / 2;
        match self.store.grow(left) {
            Ok(()) if self.store.bytes() <= left && is_addressable => Going::Continue(()),
            _ => stop(ledger, Obstacle::Bound(Bound::Memory)),
        }
    }

    /// Stores the state that the first explorer's machine is in.
    pub fn store_as_is(&mut self, ledger: &mut Ledger) -> Going<Root> {
        loop {
            let Explorer { machine, codec, .. } = &mut self.explorers[0];
            match codec.store_whole(machine, &self.store) {
                Ok(root) => return Going::Continue(root),
                Err(Refusal::Full) => self.make_room(ledger, 0)?,
                Err(Refusal::TooManyObjects) => {
                    return stop(ledger, Obstacle::Bound(Bound::Objects));
                }
            }
        }
    }

    /// Expands one state on this thread, and gives what `pick` makes of its events.
    pub fn expand<T>(
        &mut self,
        root: Root,
        ledger: &mut Ledger,
        mut pick: impl FnMut(&Explorer, Event) -> Option<T>,
    ) -> Going<Vec<T>> {
        loop {
            let mut picked = Vec::new();
            let tell = |explorer: &Explorer, event| picked.extend(pick(explorer, event));
            self.explorers[0].forced = self.spins.forced.get(&root).copied().unwrap_or_default();
            let expanded = self.explorers[0].expand(&self.store, root, tell);
            self.explorers[0].forced = Lapse::None;
            match expanded {
                Ok(()) => return Going::Continue(picked),
                Err(Cut::Full) => self.make_room(ledger, 0)?,
                Err(Cut::Stopped(obstacle)) => return stop(ledger, obstacle),
            }
        }
    }
}

pub(super) fn stop<T>(ledger: &mut Ledger, obstacle: Obstacle) -> Going<T> {
    ledger.note_reason(obstacle.into());
    Going::Break(Ending::Cut)
}
