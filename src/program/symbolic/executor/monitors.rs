//! Re-entrant locks with wait sets.

use super::movers::Effect;
use super::{Executor, Flow, Mode, fault, trap, unencodable};
use crate::program::bir::Trap;
use crate::program::symbolic::path::{Blocker, Event, Path, Signal};
use crate::program::symbolic::state::{Hold, Sharing, Static, Status, Value, Wait};

const MANY_MONITORS: &str = "any number of monitors that threads share";

impl Executor<'_> {
    /// Whether another thread could take a monitor.
    fn is_contested(&self, path: &Path, monitor: Value) -> Flow<bool> {
        match (monitor, self.sharing(path, monitor)) {
            (Value::Pooled(..), _) | (_, Sharing::Copied { is_owner: false }) => {
                unencodable(MANY_MONITORS)
            }
            (Value::Interned(..) | Value::Boxed(..), _) => {
                unencodable("the monitor of a boxed number")
            }
            (_, sharing) => Ok(matches!(sharing, Sharing::Shared(_))),
        }
    }

    /// Whether a monitor is a variable, since the other threads are not in the state.
    fn is_variable(&self, path: &Path, monitor: Value) -> bool {
        self.mode == Mode::Modular && path.state.has_spawned && !matches!(monitor, Value::Object(_))
    }

    /// The thread does not hold the monitor.
    fn await_free(&mut self, path: &mut Path, monitor: Value, effect: Effect) -> Flow {
        if !self.is_contested(path, monitor)? {
            return Ok(());
        }
        self.admit(path, effect)?;
        let (variable, mut threads) = (Static::Monitor(monitor), path.state.living());
        let holder = threads.find(|(_, thread)| thread.holds(monitor) > 0).map(|(at, _)| at);
        drop(threads);
        let is_busy = match self.is_variable(path, monitor) {
            true => self.read_static(path, variable)? == Value::Status(Status::Busy),
            false => holder.is_some() || path.state.abandoned.contains(&monitor),
        };
        if is_busy { self.block(path, Blocker::Busy(variable, holder)) } else { Ok(()) }
    }

    fn take(&mut self, path: &mut Path, hold: Hold) -> Flow {
        self.await_free(path, hold.monitor, Effect::Acquire)?;
        self.set_monitor(path, hold.monitor, Status::Busy);
        path.me_mut().holds.push(hold);
        Ok(())
    }

    pub(super) fn set_monitor(&self, path: &mut Path, monitor: Value, status: Status) {
        if self.is_variable(path, monitor) {
            path.state.statics.insert(Static::Monitor(monitor), Value::Status(status));
        }
    }

    fn release(&mut self, path: &mut Path, monitor: Value) -> Flow {
        if self.is_contested(path, monitor)? {
            self.admit(path, Effect::Release)?;
        }
        self.set_monitor(path, monitor, Status::Idle);
        path.me_mut().holds.retain(|hold| hold.monitor != monitor);
        Ok(())
    }

    pub(super) fn lock(&mut self, path: &mut Path, monitor: Value) -> Flow {
        match path.me_mut().holds.iter_mut().find(|hold| hold.monitor == monitor) {
            Some(hold) => hold.count += 1,
            None => self.take(path, Hold { monitor, count: 1 })?,
        }
        Ok(())
    }

    pub(super) fn unlock(&mut self, path: &mut Path, monitor: Value) -> Flow {
        match path.me_mut().holds.iter_mut().find(|hold| hold.monitor == monitor) {
            None => trap(Trap::Monitor)?,
            Some(Hold { count: 1, .. }) => self.release(path, monitor)?,
            Some(hold) => hold.count -= 1,
        }
        Ok(())
    }

    pub(super) fn owner(&mut self, path: &mut Path, monitor: Value) -> Flow<Value> {
        if path.me().holds(monitor) > 0 {
            Ok(path.me().handle)
        } else if path.state.has_spawned {
            unencodable("asking which thread holds a lock")
        } else {
            Ok(Value::Null)
        }
    }

    pub(super) fn pass(&mut self, path: &mut Path, monitor: Value, wakes_all: bool) -> Flow {
        if path.me().holds(monitor) == 0 {
            self.await_free(path, monitor, Effect::Contended)?;
        }
        if wakes_all { self.wake(path, monitor, true) } else { Ok(()) }
    }

    pub(super) fn enlist(&mut self, path: &mut Path, monitor: Value) -> Flow {
        let count = path.me().holds(monitor);
        if count == 0 {
            return trap(Trap::Monitor);
        } else if path.me().wait.is_some() {
            return fault("`enlist` comes twice without `relock`");
        }
        self.release(path, monitor)?;
        path.me_mut().wait = Some(Wait { hold: Hold { monitor, count }, is_enlisted: true });
        Ok(())
    }

    pub(super) fn is_enlisted(&mut self, path: &mut Path) -> Flow<bool> {
        self.admit(path, Effect::Visible)?;
        Ok(path.me().wait.is_some_and(|wait| wait.is_enlisted))
    }

    pub(super) fn delist(&mut self, path: &mut Path) -> Flow {
        self.admit(path, Effect::Visible)?;
        path.me_mut().wait.iter_mut().for_each(|wait| wait.is_enlisted = false);
        Ok(())
    }

    pub(super) fn relock(&mut self, path: &mut Path) -> Flow {
        let Some(Wait { hold, is_enlisted }) = path.me().wait else {
            return fault("`relock` does not follow `enlist`");
        };
        if is_enlisted {
            return self.block(path, Blocker::Notification);
        }
        self.take(path, hold)?;
        path.me_mut().wait = None;
        Ok(())
    }

    pub(super) fn notify(&mut self, path: &mut Path, monitor: Value, wakes_all: bool) -> Flow {
        if path.me().holds(monitor) == 0 {
            return trap(Trap::Monitor);
        }
        self.wake(path, monitor, wakes_all)
    }

    fn wake(&mut self, path: &mut Path, monitor: Value, wakes_all: bool) -> Flow {
        if self.layout.watches_waits {
            self.admit(path, Effect::Visible)?;
        }
        if self.is_variable(path, monitor) {
            self.admit_signal(path)?;
            path.transaction.signal = Some(Signal::Wakes { monitor, wakes_all });
            // A replay adds the choice of the waiter, which is simplest if that is the last.
            path.transaction.must_end |= !wakes_all;
            return Ok(());
        }
        let is_waiting = |wait: Wait| wait.is_enlisted && wait.hold.monitor == monitor;
        let waiters = path.state.living().filter(|(_, thread)| thread.wait.is_some_and(is_waiting));
        let mut waiters = Vec::from_iter(waiters.map(|(at, _)| at));
        if !wakes_all && waiters.len() > 1 {
            waiters = vec![waiters[self.pick(path, waiters.len())?]];
            self.histories.note(path, Event::Woken(waiters[0]));
        }
        for waiter in waiters {
            let wait = path.state.threads[waiter].as_mut().and_then(|thread| thread.wait.as_mut());
            wait.expect("it waits").is_enlisted = false;
        }
        Ok(())
    }
}
