//! Partial-order sampling (POS; Yuan, Yang and Gu, CAV 2018).
//!
//! Each thread's next transaction has a random priority, and the highest runs. When it has run,
//! those that conflict with it get new priorities. So a transaction that has been put off keeps
//! waiting while only unrelated ones run, and has an even chance against each that matters to it.

use fastrand::Rng;

use crate::program::bir::Builtin;
use crate::program::checker::{Machine, Opcode};

/// What a thread's next command is about.
#[derive(Clone, Copy)]
pub(super) struct Footprint {
    object: u32,
    /// None stands for the whole object, as an atomic call or a monitor does.
    offset: Option<u32>,
    only_reads: bool,
}

impl Footprint {
    pub fn of(machine: &Machine, thread: usize) -> Option<Self> {
        use Builtin::{Enlist, Lock, NotifyEvery, NotifyOne, Owner, Pass, Unlock};
        let me = Some(&machine.threads[thread]).filter(|me| me.is_alive)?;
        let whole = |object| Self { object, offset: None, only_reads: false };
        if let Some(access) = machine.next_access(me) {
            let (object, offset) = (access.object, Some(access.offset));
            let word = Self { object, offset, only_reads: !access.is_write };
            return Some(if me.atomic.is_some() { whole(object) } else { word });
        }
        let next = machine.program.instructions[me.pc as usize];
        match next.opcode {
            Opcode::Builtin(Lock | Unlock | Pass | Owner | Enlist | NotifyOne | NotifyEvery) => {
                Some(whole(machine.value(me, next.a) as u32))
            }
            _ => me.wait.map(|wait| whole(wait.monitor)),
        }
    }

    fn conflicts_with(self, other: Self) -> bool {
        self.object == other.object
            && self.offset.zip(other.offset).is_none_or(|(mine, theirs)| mine == theirs)
            && !(self.only_reads && other.only_reads)
    }
}

pub(super) struct Priorities(Vec<u64>);

impl Priorities {
    pub fn draw(threads: usize, rng: &mut Rng) -> Self {
        Self((0..threads).map(|_| rng.u64(..)).collect())
    }

    /// A thread has run a transaction that began with this footprint.
    pub fn renew(
        &mut self,
        machine: &Machine,
        mover: usize,
        ran: Option<Footprint>,
        rng: &mut Rng,
    ) {
        self.0.resize_with(machine.threads.len(), || rng.u64(..));
        for (thread, priority) in self.0.iter_mut().enumerate() {
            let conflicts = |ran: Footprint| {
                Footprint::of(machine, thread).is_some_and(|next| next.conflicts_with(ran))
            };
            if thread == mover || ran.is_some_and(conflicts) {
                *priority = rng.u64(..);
            }
        }
    }

    pub fn highest(&self, threads: impl Iterator<Item = usize>) -> Option<usize> {
        threads.max_by_key(|&thread| self.0[thread])
    }
}
