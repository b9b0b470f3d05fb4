//! Whether an object can still be reached, which is what a weak reference needs to know.

use fixedbitset::FixedBitSet;

use super::transaction::Effect;
use super::{Flow, Machine, Thread};
use crate::program::bir::Kind;

impl Machine<'_> {
    /// Whether the constants, the globals or the threads lead to `target`, and not by way of an
    /// object of the same type as `weak`.
    pub(super) fn is_reachable(&mut self, me: &Thread, target: u32, weak: u32) -> Flow<bool> {
        let program = self.program;
        if target < program.layout.first_allocated || program.is_growing {
            return Ok(true);
        }
        self.admit(me, Effect::Visible)?;
        let mut pending = std::collections::VecDeque::new();
        for thread in self.threads.iter().chain([me]).filter(|thread| thread.is_alive) {
            pending.push_back(thread.handle);
            pending.extend(thread.holds.iter().map(|held| held.monitor));
            for (frame, is_calling) in thread.frames() {
                // The command that asks does not count as a use.
                let is_asking = std::ptr::eq(thread, me) && !is_calling;
                let slots = program.live(frame.pc, is_calling).iter();
                let references = slots.filter(|slot| slot.kind == Kind::Ref && !is_asking);
                let values =
                    references.map(|slot| thread.stack[(frame.base + slot.index) as usize]);
                pending.extend(values.map(|value| value as u32));
            }
        }
        let mut roots = (1..program.layout.first_allocated).rev();
        let (mut seen, barrier) =
            (FixedBitSet::with_capacity(self.heap.count() as usize), self.heap.ty(weak));
        while let Some(object) = pending.pop_front().or_else(|| roots.next()) {
            if object == target {
                return Ok(true);
            }
            if object != 0 && !seen.put(object as usize) && self.heap.ty(object) != barrier {
                pending.extend(self.heap.targets(object, &program.layout));
            }
        }
        Ok(false)
    }
}
