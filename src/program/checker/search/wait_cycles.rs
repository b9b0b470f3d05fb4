//! Decides whether a cycle of waits that an interrupt could break is a deadlock.
//!
//! It is one if, from that state on, no run lets any thread of the cycle move.

use rustc_hash::FxHashSet;

use super::breadth_first::{Ending, Going, Search};
use super::explorer::{Event, Explorer};
use crate::program::checker::Property;
use crate::program::checker::states::{Root, Visited};

impl Search<'_, '_> {
    pub(super) fn judge_suspects(&mut self, suspects: &[u32]) -> Going {
        let mut freeable = FxHashSet::default();
        for state in suspects.iter().map(|&state| state as usize) {
            let root = self.visited.roots()[state];
            let cycle = |_: &Explorer, event| {
                if let Event::Cycle(threads) = event { Some(threads) } else { None }
            };
            for cycle in self.expand(root, cycle)? {
                if !self.results.is_open(Property::Deadlock) {
                    return Going::Continue(());
                }
                let watched = self.watching(root, &cycle)?;
                if !self.may_be_freed(watched, &mut freeable)? {
                    let finding = self.finding(state, Property::Deadlock.into(), Some(&cycle))?;
                    self.results.record(finding);
                }
            }
        }
        Going::Continue(())
    }

    /// The same state, with these threads marked so that they are known wherever they are moved.
    fn watching(&mut self, root: Root, threads: &[usize]) -> Going<Root> {
        let mark = |search: &mut Self, is_watched| {
            let all = &mut search.explorers[0].machine.threads;
            threads.iter().for_each(|&thread| all[thread].is_watched = is_watched);
        };
        let Explorer { machine, codec, .. } = &mut self.explorers[0];
        codec.load(machine, &self.store, root);
        mark(self, true);
        let watched = self.store_as_is();
        mark(self, false);
        watched
    }

    /// Whether some run lets a watched thread move. `freeable` has the states of which that is
    /// known.
    fn may_be_freed(&mut self, from: Root, freeable: &mut FxHashSet<Root>) -> Going<bool> {
        let (mut seen, mut pending) = (Visited::default(), vec![0]);
        seen.insert(from, 0);
        while let Some(state) = pending.pop() {
            let root = seen.roots()[state];
            let mut is_freed = freeable.contains(&root);
            if !is_freed {
                self.make_room(seen.bytes() + 16 * freeable.len())?;
                for event in self.expand(root, |_, event| Some(event))? {
                    match event {
                        Event::Successor(next, _) => {
                            let (position, is_new) = seen.insert(next, state);
                            pending.extend(is_new.then_some(position as usize));
                        }
                        Event::Refuted(class, level) => {
                            return Going::Break(Ending::Refuted(class, level));
                        }
                        // What is not explored might free them.
                        Event::UnknownReason(reason, _) => {
                            self.results.note_reason(*reason);
                            is_freed = true;
                        }
                        _ => {}
                    }
                }
                let Explorer { machine, waits, .. } = &self.explorers[0];
                let mut threads = machine.threads.iter().enumerate();
                is_freed |= threads.any(|(at, thread)| thread.is_watched && waits.moves(at));
            }
            if is_freed {
                freeable.extend(seen.ancestry(state).map(|at| seen.roots()[at]));
                return Going::Continue(true);
            }
        }
        Going::Continue(false)
    }
}
