//! How threads begin and end.

use super::transaction::{Blame, Effect};
use super::views::{KNOWN, SPECULATING};
use super::{Flow, Machine, PAUSE, Thread, fault};
use crate::program::bir::Kind;
use crate::program::checker::{Address, Bound, Instruction};

impl Machine<'_> {
    fn claim(&mut self, handle: u32) -> Flow {
        if handle < self.program.layout.first_allocated || self.heap.is_spawned(handle) {
            return fault("a thread's object is a constant, or has stood for another thread");
        }
        self.heap.mark_spawned(handle);
        self.heap.share(handle, &self.program.layout);
        Ok(())
    }

    pub(super) fn adopt(&mut self, me: &mut Thread, handle: u32) -> Flow {
        if me.handle != 0 || self.has_spawned() {
            return fault("`become` comes twice, or after `spawn`");
        }
        me.handle = handle;
        self.claim(handle)
    }

    pub(super) fn spawn(&mut self, me: &Thread, instruction: &Instruction) -> Flow {
        let handle = self.object(me, instruction.a)?;
        self.leave_prefix()?;
        let others = self.threads.iter().filter(|thread| thread.remains()).count();
        if others + 1 >= self.program.options.limits.threads {
            return self.exceed(me, Bound::Threads);
        }
        // What a daemon starts may or may not come before the end of the program.
        self.admit(me, if me.is_daemon { Effect::Visible } else { Effect::Release })?;
        self.claim(handle)?;
        let mut thread = Thread::starting(&self.program.routines[instruction.c as usize]);
        (thread.handle, thread.is_daemon) = (handle, self.value(me, instruction.b) != 0);
        (thread.stack[0], thread.is_new) = (handle.into(), self.joins_steps);
        self.threads.push(thread);
        self.release_to(me, (handle, KNOWN));
        self.memory.views.forget((me.handle, SPECULATING));
        let Address { object, offset } = self.program.layout.has_spawned;
        self.heap.write(object, offset, Kind::Int, 1);
        self.transaction.is_alone = false;
        self.transaction.commit();
        Ok(())
    }

    /// Whether a thread has ended. If so, all that it did comes before.
    pub(super) fn sees_end(&mut self, me: &Thread, handle: u32) -> bool {
        let has_ended =
            self.heap.is_spawned(handle) && me.handle != handle && self.living(handle).is_none();
        if has_ended {
            self.acquire(me, (handle, KNOWN));
        }
        has_ended
    }

    /// Makes the state after a thread's transaction say that this thread has moved last.
    pub fn make_current(&mut self, thread: usize) {
        if let Some(earlier) = self.threads.iter().position(|thread| thread.is_current) {
            self.save(earlier);
            self.threads[earlier].is_current = false;
        }
        self.threads[thread].is_current = self.threads[thread].is_alive;
    }

    pub fn living(&self, handle: u32) -> Option<usize> {
        self.threads.iter().position(|thread| thread.is_alive && thread.handle == handle)
    }

    /// A thread that has ended stays so, so seeing that commutes with other threads.
    pub(super) fn join(&mut self, me: &Thread, handle: u32) -> Flow {
        if self.sees_end(me, handle) {
            return Ok(());
        }
        self.admit(me, Effect::Acquire)?;
        self.transaction.blames.push(Blame { handle, is_firm: true });
        self.block(None)
    }

    pub(super) fn end_thread(&mut self, me: &mut Thread) -> Flow {
        self.leave_prefix()?;
        let is_last = !me.is_daemon
            && !self.threads.iter().any(|thread| thread.is_alive && !thread.is_daemon);
        let is_visible = is_last || self.program.watches_ends;
        self.admit(me, if is_visible { Effect::Visible } else { Effect::Release })?;
        (me.is_alive, me.atomic, me.wait) = (false, None, None);
        me.stack.clear();
        self.is_over = is_last;
        self.transaction.steps += 1;
        Err(PAUSE)
    }

    pub(super) fn halt(&mut self, me: &mut Thread) -> Flow {
        self.leave_prefix()?;
        self.admit(me, Effect::Visible)?;
        (self.is_over, me.atomic) = (true, None);
        self.transaction.steps += 1;
        Err(PAUSE)
    }
}
