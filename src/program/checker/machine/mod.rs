//! The interpreter's state. It runs one thread for one transaction, and can take that back.
//!
//! Each kind of command has a file that extends [`Machine`]. `interpreter` has the main loop, and
//! `transaction` decides where a thread must pause.

mod access;

mod calls;
mod choices;
mod happens_before_races;
mod heap;
mod interpreter;
mod monitors;
mod predicates;
mod protection;
mod pure_calls;
mod reachability;
mod reserve;
mod start;
mod thread;
mod threads;
mod time;
mod transaction;
mod views;
mod weak_memory;

pub(crate) use access::Trust;
pub(super) use access::{Access, Manner, PendingAccess};
pub(super) use choices::{Choice, Choices};
pub(super) use happens_before_races::{Unordered, Watching};
pub(super) use heap::{Change, Heap, Sharing};
pub(super) use protection::{Level, Levels};
pub(super) use reserve::Survey;
pub(super) use start::Start;
pub(super) use thread::{AtomicCall, Frame, Hold, Thread, Wait};
pub(super) use time::Tick;
pub(super) use transaction::{Blocker, End, RunMode, Transaction};
pub(super) use weak_memory::{Memory, Underway};

use std::sync::Arc;

use super::{Obstacle, Program, Property, Reduction, UnknownReason};
use crate::program::bir::{Kind, Op, Trap};

/// Why an instruction did not simply go on to the next.
#[derive(Clone, Copy)]
enum Stop {
    End(End),
    Trap(Trap, u32, u32),
}

type Flow<T = ()> = Result<T, Stop>;

const BUDGETS: [u64; 2] = [1 << 16, 1 << 20];
/// A cycle of transactions may go round a loop once for each of its steps, and is replayed.
const BUDGETS_IN_LOOPS: [u64; 2] = [1 << 12; 2];
/// About what it takes to store an object, in steps.
const STEPS_FOR_AN_OBJECT: u64 = 32;

const PAUSE: Stop = Stop::End(End::Paused);

fn trap<T>(trap: Trap) -> Flow<T> {
    Err(Stop::Trap(trap, 0, 0))
}

fn stuck<T>(obstacle: Obstacle) -> Flow<T> {
    Err(Stop::End(End::Stuck(obstacle)))
}

fn fault<T>(rule: &'static str) -> Flow<T> {
    stuck(Obstacle::Fault(rule))
}

#[derive(Default)]
pub(super) struct SavedThread {
    pub position: usize,
    pub before: Thread,
}

pub(super) struct Machine<'p> {
    pub program: &'p Program<'p>,
    pub start: Arc<Start>,
    pub levels: Levels,
    pub mode: RunMode,
    pub heap: Heap,
    /// One that has ended keeps its position until the state is stored.
    pub threads: Vec<Thread>,
    pub is_over: bool,
    pub choices: Choices,
    pub transaction: Transaction,
    pub memory: Memory,
    pub tick: Tick,
    /// Whether a tick that the choices give must be shown to be due.
    pub checks_ticks: bool,
    pub wants_races: bool,
    /// How many steps a transaction may take before it ends at a loop or a call, among others and
    /// alone.
    pub budgets: [u64; 2],
    joins_steps: bool,
    /// Whether each command that blocks or unblocks ends a transaction. Otherwise a thread might
    /// seem to be preempted where it has only met a lock that was taken.
    shows_blocking: bool,
    seeks_cycles: bool,
    tracks_escapes: bool,
    /// The threads that this transaction has changed, as they were. The rest of `spares` is for
    /// reuse.
    spares: Vec<SavedThread>,
    saved: usize,
    threads_before: usize,
    /// For reuse by pure calls.
    pure_caller: Thread,
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program<'p>, levels: Levels, mode: RunMode) -> Self {
        Self::at(program, &program.initial, levels, mode)
    }

    /// For a replay, which cannot begin again when it finds a weak load.
    pub fn for_replay(program: &'p Program<'p>) -> Self {
        Self::new(program, Levels::expecting_weak_loads(program), RunMode::SingleStep)
    }

    pub fn at(program: &'p Program<'p>, start: &Arc<Start>, levels: Levels, mode: RunMode) -> Self {
        let mut machine = Self {
            program,
            start: Arc::clone(start),
            budgets: BUDGETS,
            levels,
            mode,
            heap: Heap::new(),
            threads: Vec::new(),
            is_over: false,
            choices: Choices::default(),
            transaction: Transaction::default(),
            memory: Memory::default(),
            tick: Tick::None,
            checks_ticks: false,
            wants_races: program.options.wants(Property::Race),
            joins_steps: program.options.uses(Reduction::Transactions),
            shows_blocking: program.options.bounds_preemptions,
            seeks_cycles: program.options.wants(Property::Termination),
            tracks_escapes: program.options.uses(Reduction::Local),
            spares: Vec::new(),
            saved: 0,
            threads_before: 0,
            pure_caller: Thread::default(),
        };
        machine.reset();
        machine
    }

    /// Goes back to its start.
    pub fn reset(&mut self) {
        self.heap.copy_from(&self.start.heap);
        self.threads.clear();
        self.threads.push(self.start.thread.clone());
        for &Hold { monitor, .. } in &self.start.thread.holds {
            let class = self.program.layout.monitor_class(self.heap.ty(monitor));
            self.levels.lower(class, Level::Guarded);
        }
        self.is_over = false;
    }

    /// Lets a transaction run for as long as it takes to store its state, so that the time to build
    /// a heap does not grow as its square.
    pub fn fit_budgets(&mut self) {
        let objects = u64::from(self.heap.count() - self.start.first_dynamic);
        let budgets = if self.program.judges_loops { BUDGETS_IN_LOOPS } else { BUDGETS };
        self.budgets = budgets.map(|least| least.max(STEPS_FOR_AN_OBJECT * objects));
    }

    pub fn is_alive(&self, thread: usize) -> bool {
        !self.is_over && self.threads.get(thread).is_some_and(|thread| thread.is_alive)
    }

    /// Runs a living thread up to its next pause. [`Self::undo`] takes that back.
    pub fn run_transaction(&mut self, thread: usize) -> End {
        let end = self.try_transaction(thread, None);
        if self.program.observer.is_none() || !self.has_overshot(thread, end) {
            return end;
        }
        self.undo();
        self.choices.go_back_to(0);
        self.try_transaction(thread, Some(self.transaction.steps - 1))
    }

    #[inline]
    fn try_transaction(&mut self, thread: usize, most_steps: Option<u64>) -> End {
        self.heap.begin();
        (self.saved, self.threads_before) = (0, self.threads.len());
        self.save(thread);
        self.go_on(thread, most_steps)
    }

    /// Runs one more transaction after [`Self::run_transaction`]. [`Self::undo`] takes back both.
    pub fn prolong(&mut self, thread: usize) -> End {
        self.go_on(thread, None)
    }

    /// Like [`Self::run_transaction`], but it cannot be taken back.
    pub fn advance(&mut self, thread: usize) -> End {
        self.heap.begin();
        self.saved = 0;
        self.go_on(thread, None)
    }

    fn go_on(&mut self, thread: usize, most_steps: Option<u64>) -> End {
        let mut me = std::mem::take(&mut self.threads[thread]);
        let is_new = std::mem::take(&mut me.is_new);
        self.begin(thread, is_new, most_steps);
        if self.follows_orders() {
            self.load_views();
        }
        let end = self.run(&mut me);
        let may_stay = is_new || matches!(self.mode, RunMode::Prefix(_));
        let has_stayed = end == End::Paused && self.transaction.steps == 0;
        assert!(!has_stayed || may_stay, "a transaction must get somewhere");
        self.transaction.finish(&me);
        self.threads[thread] = me;
        if self.follows_orders() {
            self.store_views();
        }
        if end == End::Blocked && !self.transaction.asks_idle {
            self.name_blockers(thread);
        }
        end
    }

    fn name_blockers(&mut self, thread: usize) {
        // An atomic call may take another way next time, and so not need the same monitor.
        let is_settled = self.threads[thread].atomic.is_none();
        self.transaction.blockers.iter_mut().for_each(|blocker| blocker.is_firm = is_settled);
        for transaction::Blame { handle, is_firm } in std::mem::take(&mut self.transaction.blames) {
            let blocker = self.living(handle).filter(|_| handle != 0);
            self.transaction.blockers.extend(blocker.map(|thread| Blocker { thread, is_firm }));
        }
    }

    pub fn undo(&mut self) {
        self.heap.undo();
        self.threads.truncate(self.threads_before);
        for saved in &mut self.spares[..self.saved] {
            std::mem::swap(&mut self.threads[saved.position], &mut saved.before);
        }
        (self.saved, self.is_over) = (0, false);
    }

    /// The threads that the transaction changed, as they were before it.
    pub fn changed_threads(&self) -> &[SavedThread] {
        &self.spares[..self.saved]
    }

    /// Whether there has ever been a second thread.
    fn has_spawned(&self) -> bool {
        self.heap.read_at(self.program.layout.has_spawned, Kind::Int) != 0
    }

    pub fn has_new_threads(&self) -> bool {
        self.threads.len() > self.threads_before
    }

    fn save(&mut self, thread: usize) {
        if thread >= self.threads_before
            || self.changed_threads().iter().any(|saved| saved.position == thread)
        {
            return;
        }
        if self.saved == self.spares.len() {
            self.spares.push(Default::default());
        }
        let SavedThread { position, before } = &mut self.spares[self.saved];
        *position = thread;
        before.copy_from(&self.threads[thread]);
        self.saved += 1;
    }

    /// What the last gap says of itself, followed by its operand: a number, or an array of
    /// characters.
    fn last_gap(&self) -> String {
        let (pc, operand) = (self.transaction.gap_pc, self.transaction.gap_operand);
        let command = self.program.command(pc);
        let Op::Gap(_, text) = &command.op else { return String::new() };
        match command.operands.first().map(|&operand| self.program.code(pc).kind(operand)) {
            None => text.to_string(),
            Some(Kind::Ref) => {
                let units = self.heap.object(operand).iter().skip(1).map(|&unit| unit as u16);
                format!("{text} {}", String::from_utf16_lossy(&Vec::from_iter(units)))
            }
            Some(_) => format!("{text} {}", operand as i32),
        }
    }

    /// An obstacle that a thread has met, in the user's terms.
    pub fn reason(&self, thread: &Thread, obstacle: Obstacle) -> UnknownReason {
        let program = self.program;
        let (users, entered) = (thread.users_frame(program), thread.library_frame(program));
        let text =
            matches!(obstacle, Obstacle::Gap(_)).then(|| self.last_gap()).unwrap_or_default();
        let call = entered.map(|frame| program.procedure(frame.pc).name.clone());
        let place = users.and_then(|frame| program.place(frame.pc));
        UnknownReason { obstacle, text, place, call }
    }
}
