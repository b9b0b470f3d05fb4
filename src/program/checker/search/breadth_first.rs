//! The exhaustive search, breadth first.
//!
//! Workers expand states side by side, but their results are taken in the order of the states. So
//! what is found, and by which path, is the same with any number of workers.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use super::explorer::{Cut, Event, Explorer, Summary};
use super::preemptions::Deferred;
use super::random::RandomSearch;
use super::reserves::WORK_BEFORE_A_SURVEY;
use super::results::Results;
use super::rounds::{Item, Round};
use super::spins::Spins;
use crate::program::checker::machine::{Level, Levels, Start, Tick};
use crate::program::checker::program::Program;
use crate::program::checker::states::{Refusal, Root, Store, Visited};
use crate::program::checker::temporal::Graph;
use crate::program::checker::{Bound, Obstacle, Property, UnknownReason};

/// About how much work a round has, and the least that is worth another thread.
const WORK_OF_A_ROUND: u64 = 4_000_000;
const WORK_FOR_A_THREAD: u64 = 30_000;
/// Each time that the search has done this much work, the random search gets a part of it more.
const WORK_BETWEEN_RANDOM_SEARCHES: u64 = 20_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Complete,
    Cut,
    /// An assumption about a class is false.
    Refuted(u32, Level),
    /// The search must begin again, with less assumed or more pinned.
    Restart,
}

/// Breaks when the search ends.
pub(super) type Going<T = ()> = ControlFlow<Ending, T>;

pub(super) struct Search<'s, 'p> {
    pub program: &'p Program<'p>,
    pub results: &'s mut Results<'p>,
    random: Option<&'s mut RandomSearch<'p>>,
    pub store: Store,
    pub visited: Visited,
    pub explorers: Vec<Explorer<'p>>,
    pub graph: Graph,
    /// The size of the product that decided a temporal property.
    pub product_states: usize,
    pub spins: Spins,
    pub deferred: Deferred,
    pub better_start: Option<Arc<Start>>,
    /// The states before this one have been expanded.
    pub next: usize,
    /// The states with a cycle of waits that might be broken.
    suspects: Vec<u32>,
    began: Instant,
    next_random_search: u64,
    /// The work before this search, and how much of its own it does before the next survey.
    earlier_work: u64,
    next_survey: u64,
    /// Once an assumption has proved false, the search goes on until then only to find more such.
    pub restart_at: Option<u64>,
}

impl<'s, 'p> Search<'s, 'p> {
    pub fn new(
        start: &Arc<Start>,
        levels: &Levels,
        results: &'s mut Results<'p>,
        random: Option<&'s mut RandomSearch<'p>>,
    ) -> Self {
        let (program, control, earlier_work) = (results.program, results.control, results.work);
        let workers = 0..program.options.workers.max(1);
        Self {
            program,
            results,
            random,
            store: Store::new(),
            visited: Visited::default(),
            explorers: workers.map(|_| Explorer::new(program, start, levels, control)).collect(),
            graph: Graph::default(),
            product_states: 0,
            spins: Spins::default(),
            deferred: Deferred::default(),
            better_start: None,
            next: 0,
            suspects: Vec::new(),
            began: Instant::now(),
            next_random_search: earlier_work + WORK_BETWEEN_RANDOM_SEARCHES,
            earlier_work,
            next_survey: WORK_BEFORE_A_SURVEY,
            restart_at: None,
        }
    }

    /// Lowers the `levels` that prove false, and replaces the `start` by one that pins more.
    pub fn run(mut self, start: &mut Arc<Start>, levels: &mut Levels) -> Ending {
        self.results.statistics.transitions = self.results.earlier.transitions;
        let ending = loop {
            match self.explore().break_value() {
                Some(Ending::Refuted(class, level)) => {
                    levels.lower(class, level);
                    if self.program.observer.is_some() {
                        break Ending::Restart;
                    }
                    for explorer in &mut self.explorers {
                        explorer.machine.levels.lower(class, level);
                    }
                    let work = self.results.work;
                    self.restart_at = Some(work + (work - self.earlier_work) / 2 + WORK_OF_A_ROUND);
                }
                ending => break ending.unwrap_or(Ending::Complete),
            }
        };
        self.count();
        if ending == Ending::Complete {
            self.note_endless_run();
        }
        let dropped = self.explorers.iter_mut().filter_map(|explorer| explorer.dropped.take());
        let place =
            |reason: &UnknownReason| reason.place.as_ref().map(|at| (at.file.clone(), at.line));
        self.results.dropped = dropped.chain(self.results.dropped.take()).max_by_key(place);
        self.better_start.into_iter().for_each(|better| *start = better);
        ending
    }

    fn count(&mut self) {
        let Results { statistics, earlier, .. } = self.results;
        statistics.states = earlier.states + self.product_states.max(self.visited.roots().len());
        statistics.bytes = self.store.bytes() + self.visited.bytes() + self.graph.bytes();
        statistics.seconds = earlier.seconds + self.began.elapsed().as_secs_f64();
    }

    fn explore(&mut self) -> Going {
        if self.visited.roots().is_empty() {
            let first = self.store_as_is()?;
            self.visited.insert(first, 0);
        }
        let mut work_of_a_state = WORK_OF_A_ROUND;
        while self.next < self.visited.roots().len() || self.find_more()? {
            self.make_room(0)?;
            let size =
                (WORK_OF_A_ROUND / work_of_a_state).max(self.explorers.len() as u64) as usize;
            let states = self.next..self.visited.roots().len().min(self.next + size);
            let worth = (states.len() as u64 * work_of_a_state / WORK_FOR_A_THREAD) as usize;
            let workers = worth.clamp(1, self.explorers.len().min(states.len()));
            let (work, next, settled) = (self.results.work, self.next, self.results.settled());
            let round =
                Round { store: &self.store, visited: &self.visited, states, settled: &settled };
            for chunk in round.run(&mut self.explorers[..workers]) {
                for item in chunk.items {
                    self.take(item)?;
                }
                if let Some(Cut::Stopped(obstacle)) = chunk.cut {
                    return self.stop(obstacle);
                }
            }
            if self.next > next {
                work_of_a_state = ((self.results.work - work) / (self.next - next) as u64).max(1);
            }
            self.count();
            (self.results.control.progress)(&self.results.statistics);
        }
        if self.restart_at.is_some() {
            return Going::Break(Ending::Restart);
        }
        self.judge_graph()?;
        self.judge_termination(true)?;
        let suspects = std::mem::take(&mut self.suspects);
        self.judge_suspects(&suspects)
    }

    /// Once every state has been expanded: whether there are more all the same.
    fn find_more(&mut self) -> Going<bool> {
        match self.program.options.bounds_preemptions {
            true => self.allow_another_preemption(),
            false => self.tick_in_spins(),
        }
    }

    #[inline]
    pub fn take(&mut self, item: Item) -> Going {
        // The way to a state can be found again only with the levels under which it was taken.
        let needs_way = match &item {
            Item::Violation(goal) => self.results.seeks(*goal),
            Item::UnknownReason(reason) => self.results.wants_run_to(reason),
            _ => false,
        };
        if self.restart_at.is_some_and(|then| needs_way || self.results.work > then) {
            return Going::Break(Ending::Restart);
        }
        match item {
            Item::Successor(root) => {
                let (position, _) = self.visited.insert(root, self.next);
                self.graph.targets.extend(self.program.keeps_graph().then_some(position));
            }
            Item::Known(position) => self.graph.targets.push(position),
            Item::Neglect(id, recurrence) => {
                self.graph.neglected.push(id);
                self.graph.recurrences.push(recurrence);
            }
            Item::Preempting(root) => {
                self.deferred.add(root, self.next);
                self.graph.targets.extend(self.program.keeps_graph().then_some(u32::MAX));
            }
            Item::Violation(goal) if self.results.seeks(goal) => {
                let finding = self.finding(self.next, goal, None)?;
                self.results.record(finding);
                if self.results.is_done() {
                    return Going::Break(Ending::Cut);
                }
            }
            Item::Cycle if self.suspects.last() != Some(&(self.next as u32)) => {
                self.suspects
                    .extend(self.results.is_open(Property::Deadlock).then_some(self.next as u32));
            }
            Item::Violation(_) | Item::Cycle => {}
            Item::Refuted(class, level) => return Going::Break(Ending::Refuted(class, level)),
            Item::UnknownReason(reason) => {
                if self.results.wants_run_to(&reason) {
                    let run = self.run_to_gap(self.next, &reason)?;
                    self.results.unlinked_runs.push(run);
                }
                self.results.note_reason(*reason);
            }
            Item::Done(Summary { work, transitions, letter, may_end, must_drop, timing }) => {
                self.next += 1;
                self.results.work += work;
                self.results.statistics.transitions += u64::from(transitions);
                if self.program.keeps_graph() {
                    self.graph.add_state(letter, may_end, must_drop);
                    self.spins.timings.push(timing);
                    self.results.has_run |= may_end;
                    if self.next.is_power_of_two() || self.results.is_done() {
                        self.judge_graph()?;
                        self.judge_termination(false)?;
                    }
                }
                if self.results.work >= self.next_random_search {
                    self.next_random_search = self.results.work + WORK_BETWEEN_RANDOM_SEARCHES;
                    self.random.iter_mut().for_each(|random| random.resume(self.results));
                }
                if self.results.is_done() {
                    return Going::Break(Ending::Cut);
                }
                if self.results.work - self.earlier_work >= self.next_survey {
                    self.next_survey = 2 * (self.results.work - self.earlier_work);
                    self.survey()?;
                }
            }
        }
        Going::Continue(())
    }

    /// Lets the store grow, within what is left beside the states and `other` bytes.
    pub fn make_room(&mut self, other: usize) -> Going {
        let most = self.program.options.limits.bytes();
        // The table of states doubles when it is full.
        let tables = (self.visited.bytes() + self.deferred.bytes()) / 2 * 3;
        let left = most.saturating_sub(tables + self.graph.bytes() + other);
        let is_addressable =
            self.visited.roots().len().max(self.graph.targets.len()) < u32::MAX as usize / 2;
        match self.store.grow(left) {
            Ok(()) if self.store.bytes() <= left && is_addressable => Going::Continue(()),
            _ => self.stop(Obstacle::Bound(Bound::Memory)),
        }
    }

    /// Stores the state that the first explorer's machine is in.
    pub fn store_as_is(&mut self) -> Going<Root> {
        loop {
            let Explorer { machine, codec, .. } = &mut self.explorers[0];
            match codec.store_whole(machine, &self.store) {
                Ok(root) => return Going::Continue(root),
                Err(Refusal::Full) => self.make_room(0)?,
                Err(Refusal::TooManyObjects) => {
                    return self.stop(Obstacle::Bound(Bound::Objects));
                }
            }
        }
    }

    /// Expands one state on this thread, and gives what `pick` makes of its events.
    pub fn expand<T>(
        &mut self,
        root: Root,
        mut pick: impl FnMut(&Explorer, Event) -> Option<T>,
    ) -> Going<Vec<T>> {
        loop {
            let mut picked = Vec::new();
            let tell = |explorer: &Explorer, event| picked.extend(pick(explorer, event));
            self.explorers[0].forced = self.spins.forced.get(&root).copied().unwrap_or_default();
            let expanded = self.explorers[0].expand(&self.store, root, tell);
            self.explorers[0].forced = Tick::None;
            match expanded {
                Ok(()) => return Going::Continue(picked),
                Err(Cut::Full) => self.make_room(0)?,
                Err(Cut::Stopped(obstacle)) => return self.stop(obstacle),
            }
        }
    }

    pub fn stop<T>(&mut self, obstacle: Obstacle) -> Going<T> {
        self.results.note_reason(obstacle.into());
        Going::Break(Ending::Cut)
    }
}
