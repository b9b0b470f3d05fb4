//! Re-entrant locks with wait sets.

use smallvec::SmallVec;

use super::transaction::Effect;
use super::views::MONITOR;
use super::{Blocker, End, Flow, Hold, Level, Machine, Stop, Thread, Wait, fault, trap};
use crate::program::bir::{Builtin, Trap};
use crate::program::checker::program::Opcode;

impl Machine<'_> {
    fn monitor_class(&self, monitor: u32) -> u32 {
        self.program.layout.monitor_class(self.heap.ty(monitor))
    }

    fn monitor_level(&self, monitor: u32) -> Level {
        self.levels.of(self.monitor_class(monitor))
    }

    /// Among the other threads.
    fn holder(&self, monitor: u32) -> Option<usize> {
        self.threads.iter().position(|thread| thread.holds(monitor) > 0)
    }

    /// Blocks the thread, perhaps because of another.
    pub(super) fn block(&mut self, other: Option<usize>) -> Flow {
        self.transaction.blockers.extend(other.map(|thread| Blocker { thread, is_firm: true }));
        Err(Stop::End(End::Blocked))
    }

    fn await_free(&mut self, monitor: u32) -> Flow {
        self.transaction.needs.extend(self.program.needs_fairness.then_some(monitor));
        self.holder(monitor).map_or(Ok(()), |holder| self.block(Some(holder)))
    }

    fn admit_taking(&mut self, me: &Thread, monitor: u32) -> Flow {
        let is_watched = self.monitor_level(monitor) == Level::Visible;
        self.admit(me, if is_watched { Effect::Contended } else { Effect::Acquire })?;
        self.transaction.monitor = monitor;
        if me.atomic.is_none() {
            self.transaction.taken = monitor;
        }
        self.await_free(monitor)?;
        self.acquire(me, (monitor, MONITOR));
        Ok(())
    }

    /// Lets go of a monitor altogether.
    fn release(&mut self, me: &mut Thread, monitor: u32) -> Flow {
        if self.heap.is_shared(monitor) {
            // Who must wait for the monitor may depend on what the transaction has changed since it
            // took it.
            if self.program.needs_fairness
                && self.transaction.monitor == monitor
                && self.transaction.has_committed()
            {
                self.admit(me, Effect::Visible)?;
            }
            let is_watched = self.monitor_level(monitor) == Level::Visible;
            self.admit(me, if is_watched { Effect::Visible } else { Effect::Release })?;
            self.release_to(me, (monitor, MONITOR));
        }
        me.holds.retain(|held| held.monitor != monitor);
        Ok(())
    }

    pub(super) fn lock(&mut self, me: &mut Thread, monitor: u32) -> Flow {
        if let Some(held) = me.holds.iter_mut().find(|held| held.monitor == monitor) {
            held.count =
                held.count.checked_add(1).map_or(fault("a monitor is taken too often"), Ok)?;
            return Ok(());
        }
        if self.monitor_level(monitor) == Level::Frozen {
            self.refute(self.monitor_class(monitor), Level::Guarded)?;
        }
        if self.heap.is_shared(monitor) {
            self.admit_taking(me, monitor)?;
        }
        me.holds.push(Hold { monitor, count: 1 });
        Ok(())
    }

    pub(super) fn unlock(&mut self, me: &mut Thread, monitor: u32) -> Flow {
        match me.holds.iter_mut().find(|held| held.monitor == monitor) {
            None => trap(Trap::Monitor),
            Some(Hold { count: 1, .. }) => self.release(me, monitor),
            Some(Hold { count, .. }) => {
                *count -= 1;
                Ok(())
            }
        }
    }

    pub(super) fn ask_owner(&mut self, me: &Thread, monitor: u32) -> Flow<u32> {
        if me.holds(monitor) > 0 {
            return Ok(me.handle);
        }
        if self.heap.is_shared(monitor) {
            if self.monitor_level(monitor) != Level::Visible {
                self.refute(self.monitor_class(monitor), Level::Visible)?;
            }
            self.admit(me, Effect::Visible)?;
        }
        Ok(self.holder(monitor).map_or(0, |holder| self.threads[holder].handle))
    }

    pub(super) fn pass(&mut self, me: &Thread, monitor: u32, wakes_all: bool) -> Flow {
        if self.monitor_level(monitor) == Level::Frozen || !self.heap.is_shared(monitor) {
            return Ok(());
        }
        self.admit(me, Effect::Contended)?;
        self.await_free(monitor)?;
        self.acquire(me, (monitor, MONITOR));
        if wakes_all {
            self.waiters(monitor).into_iter().for_each(|waiter| self.wake(waiter));
        }
        Ok(())
    }

    pub(super) fn enlist(&mut self, me: &mut Thread, monitor: u32) -> Flow {
        let holds = me.holds(monitor);
        if holds == 0 {
            return trap(Trap::Monitor);
        }
        if me.wait.is_some() {
            return fault("`enlist` comes twice without `relock`");
        }
        self.release(me, monitor)?;
        me.wait = Some(Wait { monitor, holds, is_enlisted: true });
        Ok(())
    }

    pub(super) fn is_enlisted(&mut self, me: &Thread) -> Flow<bool> {
        self.admit(me, Effect::Visible)?;
        Ok(me.wait.is_some_and(|wait| wait.is_enlisted))
    }

    pub(super) fn delist(&mut self, me: &mut Thread) -> Flow {
        self.admit(me, Effect::Visible)?;
        me.wait.iter_mut().for_each(|wait| wait.is_enlisted = false);
        Ok(())
    }

    pub(super) fn relock(&mut self, me: &mut Thread) -> Flow {
        let wait = me.wait.filter(|wait| me.holds(wait.monitor) == 0);
        let Some(Wait { monitor, holds, is_enlisted }) = wait else {
            return fault("`relock` does not follow `enlist`");
        };
        self.admit_taking(me, monitor)?;
        if is_enlisted {
            return self.block(None);
        }
        me.wait = None;
        me.holds.push(Hold { monitor, count: holds });
        Ok(())
    }

    fn waiters(&self, monitor: u32) -> SmallVec<[usize; 8]> {
        let waits = |thread: &Thread| {
            thread.wait.is_some_and(|wait| wait.is_enlisted && wait.monitor == monitor)
        };
        (0..self.threads.len()).filter(|&at| waits(&self.threads[at])).collect()
    }

    fn wake(&mut self, waiter: usize) {
        self.save(waiter);
        self.threads[waiter].wait.iter_mut().for_each(|wait| wait.is_enlisted = false);
    }

    pub(super) fn notify(&mut self, me: &Thread, monitor: u32, wakes_all: bool) -> Flow {
        if me.holds(monitor) == 0 {
            return trap(Trap::Monitor);
        }
        let mut waiters = self.waiters(monitor);
        let may_leave = |&waiter: &usize| {
            let next = self.program.instructions[self.threads[waiter].pc as usize].opcode;
            next != Opcode::Builtin(Builtin::Relock)
        };
        let is_visible = waiters.iter().any(may_leave) || me.atomic.is_some() || !self.joins_steps;
        if !wakes_all && waiters.len() > 1 {
            let effect = if is_visible { Effect::Visible } else { Effect::Guarded };
            self.admit_choice(me, Some(effect))?;
            let (count, option) = (waiters.len() as u32, |at| waiters[at as usize] as i64);
            let chosen =
                self.choices.make(count, option, |at| waiters.contains(&(at as usize)), true);
            waiters.retain(|waiter| *waiter as i64 == chosen);
        } else if is_visible {
            self.admit(me, Effect::Visible)?;
        }
        waiters.into_iter().for_each(|waiter| self.wake(waiter));
        Ok(())
    }
}
