//! How threads begin, wait for each other and end.

use super::movers::Effect;
use super::{Executor, Flow, Mode, Stop, fault, unencodable};
use crate::program::bir::{ProcId, Test};
use crate::program::symbolic::Halt;
use crate::program::symbolic::path::{Blocker, Ending, Event, Path};
use crate::program::symbolic::state::{Entry, Sharing, Static, Status, Thread, Value};
use crate::program::symbolic::term::Term;

/// In one state. With more, the product of their locations is too large.
const MOST_THREADS: usize = 8;
const MANY_UNJOINED: u8 = 9;

impl Executor<'_> {
    fn claim(&mut self, path: &mut Path, handle: Value) -> Flow {
        match handle {
            Value::Object(object) if !path.state.heap[object as usize].is_spawned => {
                path.state.heap[object as usize].is_spawned = true;
                Ok(())
            }
            Value::Shared(_) => Ok(()),
            Value::Pooled(..) => Err(Stop::Halt(Halt::TooLarge("any number of threads"))),
            _ => fault("a thread's object is a constant, or has stood for another thread"),
        }
    }

    pub(super) fn adopt(&mut self, path: &mut Path, handle: Value) -> Flow {
        self.claim(path, handle)?;
        path.me_mut().handle = handle;
        Ok(())
    }

    pub(super) fn spawn(
        &mut self,
        path: &mut Path,
        procedure: ProcId,
        handle: Value,
        is_daemon: bool,
    ) -> Flow {
        if self.model[procedure].is_atomic {
            return unencodable("a thread that is one atomic call");
        }
        let thread = Thread {
            is_daemon,
            ..Thread::new(self.frame(procedure, Entry::Call, None, &[handle]), handle)
        };
        // What a daemon starts may or may not come before the end of the program.
        self.admit(path, if path.me().is_daemon { Effect::Visible } else { Effect::Release })?;
        if self.mode == Mode::Modular {
            self.admit_signal(path)?;
            self.claim(path, handle)?;
            self.hand_over(path, thread)?;
        } else {
            self.claim(path, handle)?;
            self.add_thread(path, thread)?;
        }
        path.transaction.commits = true;
        path.transaction.must_end |= self.is_observed();
        Ok(())
    }

    fn add_thread(&mut self, path: &mut Path, thread: Thread) -> Flow {
        if path.state.context.is_some() {
            return Err(Stop::Halt(Halt::TooLarge("threads that a recursive call starts")));
        } else if path.state.living().count() >= MOST_THREADS {
            return match self.mode {
                Mode::Bounded => unencodable("more than 8 threads at once"),
                _ => Err(Stop::Halt(Halt::TooLarge("more than 8 threads at once"))),
            };
        }
        self.share(path, thread.handle)?;
        if !std::mem::replace(&mut path.state.has_spawned, true) {
            self.name_shared_objects(path);
        }
        let threads = &mut path.state.threads;
        let place = threads.iter().position(Option::is_none).unwrap_or(threads.len());
        threads.resize(threads.len().max(place + 1), None);
        threads[place] = Some(thread);
        self.histories.note(path, Event::Spawned(place));
        path.transaction.started.extend((!self.is_observed()).then_some(place));
        Ok(())
    }

    /// Lets a thread that the transaction has started run up to its first step that others can see.
    pub(super) fn run_started_thread(&mut self, path: &mut Path) -> bool {
        let is_exclusive = path.state.living().any(|(_, thread)| thread.is_in_atomic_call());
        let may_run = !is_exclusive && !path.state.is_over;
        let Some(thread) = path.transaction.started.pop().filter(|_| may_run) else { return false };
        self.histories.note_steps(path);
        path.thread = thread;
        path.transaction.laps.clear();
        true
    }

    pub(super) fn end_thread(&mut self, path: &mut Path) -> Flow {
        let has_daemons = path.state.living().any(|(_, thread)| thread.is_daemon);
        let is_visible = self.layout.watches_ends || has_daemons && self.mode != Mode::Modular;
        self.admit(path, if is_visible { Effect::Visible } else { Effect::Release })?;
        let state = &mut path.state;
        let Thread { handle, holds, .. } = state.threads[path.thread].take().expect("it is alive");
        state.unjoined = MANY_UNJOINED.min(state.unjoined + 1);
        state.abandoned.extend(holds.iter().map(|hold| hold.monitor));
        if let Value::Shared(_) = handle {
            state.statics.insert(Static::Thread(handle), Value::Status(Status::Done));
        }
        while state.threads.last().is_some_and(Option::is_none) {
            state.threads.pop();
        }
        let is_over = state.living().all(|(_, thread)| thread.is_daemon);
        (state.is_over, self.ending) = (is_over, Some(Ending::Pause));
        Ok(())
    }

    pub(super) fn halt(&mut self, path: &mut Path) -> Flow {
        self.admit(path, Effect::Visible)?;
        (path.state.is_over, self.ending) = (true, Some(Ending::Pause));
        Ok(())
    }

    fn thread_of(&self, path: &Path, handle: Value) -> Option<usize> {
        path.state.living().find(|(_, thread)| thread.handle == handle).map(|(at, _)| at)
    }

    /// `None` if only a copy of the thread's object is at hand.
    fn sees_end(&mut self, path: &mut Path, handle: Value) -> Flow<Option<bool>> {
        Ok(match (handle, self.sharing(path, handle)) {
            _ if self.thread_of(path, handle).is_some() => Some(false),
            (_, Sharing::Copied { .. }) => None,
            (Value::Object(object), _) => Some(path.state.heap[object as usize].is_spawned),
            (Value::Shared(_), _) => {
                Some(self.read_static(path, Static::Thread(handle))? == Value::Status(Status::Done))
            }
            _ => Some(false),
        })
    }

    pub(super) fn has_ended(&mut self, path: &mut Path, handle: Value) -> Flow<bool> {
        self.admit(path, Effect::Visible)?;
        match self.sees_end(path, handle)? {
            Some(has_ended) => Ok(has_ended),
            None => self.guess(path),
        }
    }

    pub(super) fn guess(&mut self, path: &mut Path) -> Flow<bool> {
        path.transaction.has_guessed = true;
        Ok(self.pick(path, 2)? == 0)
    }

    pub(super) fn join(&mut self, path: &mut Path, handle: Value) -> Flow {
        self.admit(path, Effect::Acquire)?;
        if self.sees_end(path, handle)?.map_or_else(|| self.guess(path), Ok)? {
            if let (Value::Object(object), 1..MANY_UNJOINED) = (handle, path.state.unjoined) {
                let was_joined =
                    std::mem::replace(&mut path.state.heap[object as usize].is_joined, true);
                path.state.unjoined -= u8::from(!was_joined);
            }
            return Ok(());
        }
        self.block(path, Blocker::Busy(Static::Thread(handle), self.thread_of(path, handle)))
    }

    pub(super) fn blame(&self, path: &mut Path, handle: Value) {
        if handle != Value::Null {
            let thread = self.thread_of(path, handle);
            path.transaction.blames.push(thread);
        }
    }

    pub(super) fn await_truth(&mut self, path: &mut Path, truth: Term) -> Flow {
        if self.compares(path, truth, Test::Ne, 0)? {
            path.transaction.blames.clear();
            return Ok(());
        }
        self.block(path, Blocker::Condition(path.transaction.blames.clone()))
    }
}
