//! Finds deadlocks in the wait-for graph of one state.

use smallvec::SmallVec;

use super::machine::{Blocker, End, Machine};
use super::witness::Move;

#[derive(Clone, Default)]
enum Status {
    #[default]
    Ended,
    Moves,
    /// It waits for time to pass, and may or may not be able to stop early.
    Timed,
    /// It waits after some steps that no other thread can see.
    Blocked {
        steps: u64,
        blockers: SmallVec<[Blocker; 2]>,
    },
}

#[derive(Default)]
pub(super) struct Waits(Vec<Status>);

impl Waits {
    /// Tries every transaction of every thread, and adds their steps to `work`.
    pub fn survey(machine: &mut Machine, work: &mut u64) -> Self {
        Self::survey_except(machine, None, work)
    }

    pub fn survey_except(machine: &mut Machine, except: Option<usize>, work: &mut u64) -> Self {
        let (mut waits, choices) = (Self::default(), std::mem::take(&mut machine.choices));
        waits.clear(machine.threads.len());
        for thread in 0..machine.threads.len() {
            machine.choices.clear();
            let mut has_transaction = machine.is_alive(thread) && except != Some(thread);
            while has_transaction {
                let end = machine.run_transaction(thread);
                waits.note(machine, thread, end);
                machine.undo();
                *work += machine.threads.len() as u64 + machine.transaction.work();
                has_transaction =
                    !matches!(waits.0[thread], Status::Moves) && machine.choices.next_alternative();
            }
        }
        machine.choices = choices;
        waits
    }

    pub fn clear(&mut self, threads: usize) {
        self.0.clear();
        self.0.resize(threads, Status::Ended);
    }

    /// Notes how a transaction of a thread has ended. It is blocked if all its transactions are.
    #[inline]
    pub fn note(&mut self, machine: &Machine, thread: usize, end: End) {
        let transaction = &machine.transaction;
        self.0[thread] = match &self.0[thread] {
            Status::Moves => return,
            _ if transaction.asks_idle => Status::Timed,
            Status::Ended if end == End::Blocked => {
                let is_sure = machine.choices.made().is_empty();
                let mut blockers = transaction.blockers.clone();
                blockers.iter_mut().for_each(|blocker| blocker.is_firm &= is_sure);
                Status::Blocked { steps: transaction.steps - transaction.unfinished, blockers }
            }
            Status::Blocked { .. } | Status::Timed if end == End::Blocked => return,
            _ => Status::Moves,
        };
    }

    /// Now, or once time has passed.
    pub fn moves(&self, thread: usize) -> bool {
        matches!(self.0[thread], Status::Moves | Status::Timed)
    }

    pub fn moves_now(&self, thread: usize) -> bool {
        matches!(self.0[thread], Status::Moves)
    }

    /// Whether no thread can do anything but wait, for time to pass or for ever.
    pub fn is_still(&self) -> bool {
        !self.0.iter().any(|status| matches!(status, Status::Moves))
    }

    fn is_blocked(&self, thread: usize) -> bool {
        matches!(self.0[thread], Status::Blocked { .. })
    }

    /// The moves that bring blocked threads to where they wait.
    pub fn approaches(&self, threads: &[usize]) -> Vec<Move> {
        let steps =
            |thread| if let Status::Blocked { steps, .. } = self.0[thread] { steps } else { 0 };
        threads.iter().map(|&thread| Move::approach(thread, steps(thread))).collect()
    }

    /// The same for the threads that are certainly deadlocked, if there are any.
    pub fn ways_to_deadlock(&self) -> Option<Vec<Move>> {
        self.deadlocked().map(|threads| self.approaches(&threads))
    }

    fn edges(&self, thread: usize, must_be_firm: bool) -> impl Iterator<Item = usize> {
        let blockers = match &self.0[thread] {
            Status::Blocked { blockers, .. } => &blockers[..],
            _ => &[],
        };
        let counted = blockers.iter().filter(move |blocker| blocker.is_firm || !must_be_firm);
        counted.map(|blocker| blocker.thread)
    }

    pub fn is_halted(&self) -> bool {
        !(0..self.0.len()).any(|at| self.moves(at))
    }

    /// The threads that are certainly deadlocked: all, if none can move, or a cycle of firm waits.
    pub fn deadlocked(&self) -> Option<Vec<usize>> {
        if !self.is_halted() {
            return self.cycles(true).into_iter().next();
        }
        Some((0..self.0.len()).filter(|&at| self.is_blocked(at)).collect::<Vec<_>>())
            .filter(|all| !all.is_empty())
    }

    /// The largest groups of threads in which each waits, through others, for all.
    pub fn cycles(&self, must_be_firm: bool) -> Vec<Vec<usize>> {
        // Nearly always, following the waits soon leads to a thread that does not wait.
        let mut budget = 4 * self.0.len();
        if (0..self.0.len()).all(|thread| self.ends(thread, &mut budget)) {
            return Vec::new();
        }
        let edges = (0..self.0.len()).flat_map(|from| {
            self.edges(from, must_be_firm).map(move |to| (from as u32, to as u32))
        });
        let graph = petgraph::graph::DiGraph::<(), ()>::from_edges(edges);
        let groups = petgraph::algo::kosaraju_scc(&graph).into_iter();
        let cyclic = groups.filter(|all| all.len() > 1 || graph.contains_edge(all[0], all[0]));
        let mut cycles: Vec<Vec<_>> =
            cyclic.map(|all| all.into_iter().map(|node| node.index()).collect()).collect();
        cycles.iter_mut().for_each(|cycle| cycle.sort_unstable());
        cycles.sort_unstable();
        cycles
    }

    fn ends(&self, thread: usize, budget: &mut usize) -> bool {
        self.edges(thread, false).all(|next| {
            *budget = budget.saturating_sub(1);
            *budget > 0 && self.ends(next, budget)
        })
    }
}
