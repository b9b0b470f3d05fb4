//! Detects the data races that only the happens-before order shows.
//!
//! `search::races` is enough unless a thread learns of another without synchronising. Then a second
//! search picks each access in its turn, and *watches* it until every thread is ordered after it. A
//! conflicting access by a thread that is not so ordered is a race.

use super::access::{Manner, PendingAccess, Trust};
use super::views::{Action, Event, View};
use super::{Machine, Thread};

/// Which accesses are followed until every thread is ordered after them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Watching {
    #[default]
    None,
    /// The one at this position among those that the transaction offers.
    One(usize),
    All,
}

/// An access that is not ordered after an earlier one.
#[derive(Clone, Copy)]
pub(crate) struct Unordered {
    pub access: PendingAccess,
    pub thread: usize,
    /// The steps before it, since the machine's start.
    pub steps: u64,
    pub earlier_thread: usize,
    pub earlier_is_write: bool,
    pub earlier_place: u32,
}

impl Machine<'_> {
    /// Checks an access against those that are watched, and may watch it too.
    pub(super) fn watch(&mut self, me: &Thread, access: PendingAccess, manner: Manner) {
        if !self.program.watches_races {
            return;
        }
        let (memory, mut replaced, mut is_watching) = (&mut self.memory, View::new(), false);
        for (at, event) in memory.views.events.iter().enumerate() {
            let Action::Watched { is_write, manner: earlier, trust, place } = event.action else {
                continue;
            };
            is_watching = true;
            if !event.is_at(&access) {
                continue;
            }
            let is_alike = (is_write, earlier, trust) == (access.is_write, manner, access.trust);
            replaced.extend((is_alike && event.author == me.handle).then_some(at));
            if (is_write || access.is_write)
                && earlier.races(trust, manner, access.trust)
                && !memory.views.knows(me.handle, at)
            {
                let is_author = |thread: &Thread| thread.handle == event.author;
                memory.race.get_or_insert(Unordered {
                    access,
                    thread: self.transaction.thread,
                    steps: memory.steps + self.transaction.steps,
                    earlier_thread: self.threads.iter().position(is_author).unwrap_or(0),
                    earlier_is_write: is_write,
                    earlier_place: place,
                });
            }
        }
        let offer = (self.heap.address(access.object, access.offset), access.is_write);
        let mut place = 0;
        let is_meant = access.trust == Trust::Full && !manner.synchronises();
        if is_meant || !self.threads.iter().any(|thread| thread.is_alive) {
            return;
        } else if memory.watching == Watching::All {
            place = me.users_frame(self.program).map_or(me.pc, |frame| frame.pc);
            memory.views.remove(&replaced);
        } else if is_watching || manner.synchronises() || memory.watchable.contains(&offer) {
            return;
        } else {
            memory.watchable.push(offer);
            if memory.watching != Watching::One(memory.watchable.len() - 1) {
                return;
            }
        }
        let action =
            Action::Watched { is_write: access.is_write, manner, trust: access.trust, place };
        let event =
            Event { object: access.object, offset: access.offset, author: me.handle, action };
        memory.views.insert(memory.views.events.len(), event, []);
    }
}
