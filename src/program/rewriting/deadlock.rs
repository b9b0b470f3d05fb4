//! Which deadlocks a rewrite system shows.
//!
//! It shows those in which no thread can move. There is no other if what threads wait for while
//! they hold something else makes no cycle.

use indexmap::IndexSet;

use super::system::System;
use crate::base::graph::components;
use crate::program::symbolic::{Blocker, Static};

/// A process that may be blocked.
pub(super) struct Blocked {
    pub process: usize,
    pub blocker: Blocker,
    /// Whether the shared variables alone decide that.
    pub is_exact: bool,
}

/// For [`System::waiters`]. `abandons_monitors` says that a thread may end while it holds one.
pub(super) fn waiters(
    system: &System,
    blocked: &[Blocked],
    abandons_monitors: bool,
) -> Option<IndexSet<usize>> {
    let (mut resources, mut order, mut may_halt) = (IndexSet::new(), Vec::new(), abandons_monitors);
    let mut number = |resource| {
        let (number, _) = resources.insert_full(resource);
        number
    };
    for Blocked { process, blocker, is_exact } in blocked {
        is_exact.then_some(())?;
        match blocker {
            Blocker::Busy(wanted, _) => {
                may_halt |= matches!(wanted, Static::Thread(_));
                for (_, thread) in system.processes[*process].shape.living() {
                    let monitors = thread.holds.iter().map(|hold| Static::Monitor(hold.monitor));
                    let held =
                        monitors.chain(thread.initialising.iter().copied().map(Static::Once));
                    order.extend(
                        held.chain([Static::Thread(thread.handle)])
                            .map(|held| (number(held), number(*wanted))),
                    );
                }
            }
            Blocker::Condition(blamed) if !blamed.is_empty() => return None,
            Blocker::Condition(_) | Blocker::Notification => may_halt = true,
        }
    }
    let has_cycle = order.iter().any(|(held, wanted)| held == wanted)
        || components(resources.len(), order).iter().any(|group| group.len() > 1);
    (!has_cycle)
        .then(|| blocked.iter().filter(|_| may_halt).map(|blocked| blocked.process).collect())
}
