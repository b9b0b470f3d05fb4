//! Runs one thread of a state for one turn, and takes the turn back.

mod access;
mod arithmetic;
mod aside;
mod calls;
mod choices;
mod heap;
mod levels;
mod monitors;
mod predicates;
mod run;
mod thread;
mod threads;
mod turn;

pub(super) use access::{Access, Pending};
pub(super) use choices::{Choice, Choices};
pub(super) use heap::Heap;
pub(super) use levels::{Level, Levels};
pub(super) use thread::{Frame, Thread, Wait};
pub(super) use turn::{End, Pace, Turn};

use super::program::Program;
use super::{Obstacle, Property, Reduction, Setback};
use crate::bir::{Op, Trap};

/// Why an instruction did not simply go on to the next.
#[derive(Clone, Copy)]
enum Stop {
    End(End),
    Trap(Trap, u32, u32),
}

type Flow<T = ()> = Result<T, Stop>;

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

pub(super) struct Machine<'p> {
    pub program: &'p Program<'p>,
    pub levels: Levels,
    pub pace: Pace,
    pub heap: Heap,
    /// One that has ended keeps its position until the state is stored.
    pub threads: Vec<Thread>,
    pub is_over: bool,
    pub choices: Choices,
    pub turn: Turn,
    pub wants_races: bool,
    joins_steps: bool,
    tracks_escapes: bool,
    /// The threads that this turn has changed, as they were. The rest of `spares` is for reuse.
    spares: Vec<(usize, Thread)>,
    saved: usize,
    threads_before: usize,
    /// For reuse by pure calls.
    aside: Thread,
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program<'p>, levels: Levels, pace: Pace) -> Self {
        let mut machine = Self {
            program,
            levels,
            pace,
            heap: program.layout.initial.clone(),
            threads: Vec::new(),
            is_over: false,
            choices: Choices::default(),
            turn: Turn::default(),
            wants_races: program.options.wants(Property::Race),
            joins_steps: program.options.uses(Reduction::Transactions),
            tracks_escapes: program.options.uses(Reduction::Local),
            spares: Vec::new(),
            saved: 0,
            threads_before: 0,
            aside: Thread::default(),
        };
        machine.reset();
        machine
    }

    /// Goes back to the initial state.
    pub fn reset(&mut self) {
        let layout = &self.program.layout;
        self.heap.restore(&layout.initial, layout.first_global);
        self.threads.clear();
        self.threads
            .push(Thread::starting(&self.program.routines[self.program.model.start.index()]));
        self.is_over = false;
    }

    pub fn is_alive(&self, thread: usize) -> bool {
        !self.is_over && self.threads.get(thread).is_some_and(|own| own.is_alive)
    }

    /// Runs a living thread up to its next pause. [`Self::undo`] takes that back.
    pub fn take_turn(&mut self, thread: usize) -> End {
        let end = self.try_turn(thread, None);
        if self.program.observer.is_none() || !self.has_overshot(thread, end) {
            return end;
        }
        self.undo();
        self.choices.rewind();
        self.try_turn(thread, Some(self.turn.steps - 1))
    }

    #[inline]
    fn try_turn(&mut self, thread: usize, most_steps: Option<u64>) -> End {
        self.heap.begin();
        (self.saved, self.threads_before) = (0, self.threads.len());
        self.save(thread);
        self.go_on(thread, most_steps)
    }

    /// The same, for good.
    pub fn advance(&mut self, thread: usize) -> End {
        self.heap.begin();
        self.saved = 0;
        self.go_on(thread, None)
    }

    fn go_on(&mut self, thread: usize, most_steps: Option<u64>) -> End {
        let mut me = std::mem::take(&mut self.threads[thread]);
        let is_new = std::mem::take(&mut me.is_new);
        self.begin_turn(is_new, most_steps);
        let end = self.run(&mut me);
        assert!(end != End::Paused || self.turn.steps > 0 || is_new, "a turn must get somewhere");
        self.turn.finish(&me);
        self.threads[thread] = me;
        if end == End::Blocked {
            self.name_blockers(thread);
        }
        end
    }

    fn name_blockers(&mut self, thread: usize) {
        // An atomic call may take another way next time, and so not need the same monitor.
        let is_settled = self.threads[thread].atomic.is_none();
        self.turn.blockers.iter_mut().for_each(|blocker| blocker.1 = is_settled);
        for (handle, is_firm) in std::mem::take(&mut self.turn.blames) {
            let blocker = self.living(handle).filter(|_| handle != 0);
            self.turn.blockers.extend(blocker.map(|blocker| (blocker, is_firm)));
        }
    }

    pub fn undo(&mut self) {
        self.heap.undo();
        self.threads.truncate(self.threads_before);
        for (thread, old) in &mut self.spares[..self.saved] {
            std::mem::swap(&mut self.threads[*thread], old);
        }
        (self.saved, self.is_over) = (0, false);
    }

    /// The threads that the turn changed, as they were before it.
    pub fn changed_threads(&self) -> &[(usize, Thread)] {
        &self.spares[..self.saved]
    }

    pub fn has_new_threads(&self) -> bool {
        self.threads.len() > self.threads_before
    }

    fn save(&mut self, thread: usize) {
        if thread >= self.threads_before || self.changed_threads().iter().any(|own| own.0 == thread)
        {
            return;
        }
        if self.saved == self.spares.len() {
            self.spares.push(Default::default());
        }
        let (position, copy) = &mut self.spares[self.saved];
        *position = thread;
        copy.copy_from(&self.threads[thread]);
        self.saved += 1;
    }

    /// An obstacle that a thread has met, in the user's terms.
    pub fn setback(&self, thread: &Thread, obstacle: Obstacle) -> Setback {
        let program = self.program;
        let (users, entered) = thread.users_frame(program);
        let text = match (obstacle, &program.command(self.turn.gap).op) {
            (Obstacle::Gap(_), Op::Gap(_, text)) => text.to_string(),
            _ => String::new(),
        };
        let call = entered.map(|own| program.model[program.owner(own.pc)].name.clone());
        Setback { obstacle, text, place: users.and_then(|own| program.place(own.pc)), call }
    }
}
