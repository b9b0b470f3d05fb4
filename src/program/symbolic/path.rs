//! One path of a symbolic execution, or several that have been merged, and how it got there.

use smallvec::SmallVec;

use super::condition::Condition;
use super::state::{Class, Frame, State, Static, Thread, Value};
use super::term::{Inputs, Term, Terms, signed};
use crate::program::checker::{Stretch, Trust, UnknownReason, Witness};

/// The position of a path's last [`Event`] among those of the executor.
pub(crate) type History = Option<u32>;

/// Threads are named by their places in the state.
#[derive(Clone, Copy)]
pub(crate) enum Event {
    /// They make the choices that were noted since the last steps.
    Steps {
        thread: usize,
        count: u64,
    },
    Choice(Term),
    /// The choice of `notifyOne`.
    Woken(usize),
    Spawned(usize),
    /// The history is the `other` one unless this is true.
    Merged {
        is_mine: Term,
        other: History,
    },
}

/// An access that no lock orders.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct RacyAccess {
    pub class: Class,
    pub holder: Value,
    pub index: Option<Term>,
    pub is_write: bool,
    pub trust: Trust,
}

/// What a transaction does to other threads, when each thread is explored alone.
#[derive(Clone)]
pub(crate) enum Signal {
    Starts(Box<State>),
    Wakes { monitor: Value, wakes_all: bool },
}

/// When a path was last at the head of a loop.
#[derive(Clone, Copy)]
pub(super) struct Lap {
    pub depth: usize,
    pub head: u32,
    /// `None` if the path began within the loop.
    pub forks: Option<u32>,
    pub count: u32,
}

/// A summarised call that a path has made: the location at which it ends, and the slots there.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Atom {
    pub location: usize,
    pub slots: Vec<Term>,
}

/// What a path has done since it was last paused.
#[derive(Clone, Default)]
pub(crate) struct Transaction {
    pub has_moved: bool,
    /// It has done something that does not commute to the right.
    pub is_committed: bool,
    /// Its current command commits it, if that completes.
    pub(super) commits: bool,
    /// It is to pause after the current command, or the atomic call around that.
    pub must_end: bool,
    /// The threads that it has started, and that have not run yet.
    pub(super) started: SmallVec<[usize; 2]>,
    pub(super) laps: SmallVec<[Lap; 2]>,
    /// The threads that the next `await` waits for. `None` is one that is not in the state.
    pub(super) blames: Vec<Option<usize>>,
    /// How often it has taken one of several ways.
    pub forks: u32,
    /// Whether the way that it took depends on more than the values that it has read.
    pub has_guessed: bool,
    /// It began with this.
    pub racy_access: Option<RacyAccess>,
    /// When each thread is explored alone: the shared variables that it has read, with their values.
    pub reads: Vec<(Static, Value)>,
    pub signal: Option<Signal>,
}

#[derive(Clone)]
pub(crate) struct Path {
    pub state: State,
    pub condition: Condition,
    pub calls: Vec<Atom>,
    /// The thread that runs.
    pub thread: usize,
    pub transaction: Transaction,
    pub history: History,
    /// Those that are not in the history yet.
    pub(super) steps: u64,
    /// Whether it is to run its command again, after a fork.
    pub(super) is_forked: bool,
    /// Of its normalised state, once that is known.
    pub(super) shape_hash: Option<u64>,
    /// Which way the current command is to take, when it is run again after a fork.
    pub(super) preset: Option<usize>,
}

/// Why a path goes no further for now.
#[derive(Clone)]
pub(crate) enum Ending {
    /// Where another thread may run, at the head of a loop, or at the end of the run.
    Pause,
    /// In a new frame, whose procedure is summarised.
    Call,
    /// The summarised call has ended.
    Exit,
    /// One of the model's declared properties. Another path goes on from there.
    Fails(u32),
    Blocked(Blocker),
    Dropped,
    Obstacle(Box<UnknownReason>),
}

/// What a thread waits for.
#[derive(Clone)]
pub(crate) enum Blocker {
    /// A monitor, an initialiser or a thread's end, with the thread that has it if that is known.
    Busy(Static, Option<usize>),
    Notification,
    /// An `await`, with the threads that it blames.
    Condition(Vec<Option<usize>>),
}

impl RacyAccess {
    /// Whether they race if they are to the same object and element.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        self.class == other.class
            && (self.is_write || other.is_write)
            && !self.trust.excuses(other.trust)
    }
}

impl Blocker {
    pub fn threads(&self) -> &[Option<usize>] {
        match self {
            Self::Busy(_, holder) => std::slice::from_ref(holder),
            Self::Notification => &[],
            Self::Condition(blamed) => blamed,
        }
    }
}

impl Path {
    pub fn new(state: State, condition: Condition) -> Self {
        let (calls, transaction, history, preset) = Default::default();
        Self {
            state,
            condition,
            calls,
            thread: 0,
            transaction,
            history,
            steps: 0,
            is_forked: false,
            shape_hash: None,
            preset,
        }
    }

    /// The same path, about to begin a transaction of a thread.
    pub fn for_thread(&self, thread: usize) -> Self {
        Self { thread, transaction: Transaction::default(), ..self.clone() }
    }

    pub fn me(&self) -> &Thread {
        self.state.threads[self.thread].as_ref().expect("a thread that runs is alive")
    }

    pub(super) fn me_mut(&mut self) -> &mut Thread {
        self.state.threads[self.thread].as_mut().expect("a thread that runs is alive")
    }

    pub(super) fn frame(&self) -> &Frame {
        self.me().frames.last().expect("a thread that runs has a frame")
    }

    pub(super) fn frame_mut(&mut self) -> &mut Frame {
        self.me_mut().frames.last_mut().expect("a thread that runs has a frame")
    }
}

/// The histories of all paths, as a tree.
#[derive(Default)]
pub(crate) struct Histories(Vec<(History, Event)>);

impl Histories {
    pub(super) fn note(&mut self, path: &mut Path, event: Event) {
        self.0.push((path.history, event));
        path.history = Some(self.0.len() as u32 - 1);
    }

    pub(super) fn note_steps(&mut self, path: &mut Path) {
        if path.steps > 0 {
            let count = std::mem::take(&mut path.steps);
            self.note(path, Event::Steps { thread: path.thread, count });
        }
    }

    /// The run that a history stands for, given its inputs.
    pub fn witness(&self, mut history: History, terms: &Terms, mut known: Inputs) -> Witness {
        let mut events = Vec::new();
        while let Some((earlier, event)) = history.map(|at| self.0[at as usize]) {
            history = match event {
                Event::Merged { is_mine, other } if terms.evaluate(is_mine, &mut known) == 0 => {
                    other
                }
                _ => earlier,
            };
            events.push(event);
        }
        // A witness numbers the threads in the order in which they start.
        let (mut numbers, mut started) = (vec![0], 1);
        let (mut stretches, mut choices) = (Vec::new(), Vec::new());
        for event in events.into_iter().rev() {
            match event {
                Event::Steps { thread, count } => {
                    let choices = std::mem::take(&mut choices);
                    stretches.push(Stretch { thread: numbers[thread], steps: count, choices });
                }
                Event::Choice(term) => {
                    choices.push(signed(terms.kind(term), terms.evaluate(term, &mut known)));
                }
                Event::Woken(thread) => choices.push(numbers[thread] as i64),
                Event::Spawned(thread) => {
                    numbers.resize(numbers.len().max(thread + 1), 0);
                    (numbers[thread], started) = (started, started + 1);
                }
                Event::Merged { .. } => {}
            }
        }
        Witness { stretches: Stretch::joined(stretches), cycle: Vec::new() }
    }
}
