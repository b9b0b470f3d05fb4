//! Follows who has the locks that a library builds from ordinary data, which to the machine are no
//! monitors. It watches the procedures that take and free them.

use indexmap::IndexMap;

use crate::program::bir::{Locking, Scalar};
use crate::program::checker::machine::Machine;

/// The objects on which a thread's calls are made, innermost first.
fn receivers<'m>(machine: &'m Machine, thread: usize) -> impl Iterator<Item = u32> + 'm {
    let (program, me) = (machine.program, &machine.threads[thread]);
    let frames = me.frames().rev().filter(|(frame, _)| program.procedure(frame.pc).has_receiver);
    frames.map(|(frame, _)| me.stack[frame.base as usize] as u32)
}

/// That a thread has a lock, or wants it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Claim {
    pub thread: usize,
    /// Its synchroniser.
    pub lock: u32,
    pub is_shared: bool,
}

#[derive(Default)]
pub(super) struct Locks {
    /// A shared one is there once for each time that it was taken.
    held: Vec<Claim>,
    /// The attempts that have failed in calls of the library that are not over, oldest first.
    wanted: Vec<Claim>,
    /// For each lock and whether it is shared, the object through which the program takes it.
    faces: IndexMap<(u32, bool), u32>,
}

impl Locks {
    /// A thread is about to run a command of the user's.
    pub fn leave_library(&mut self, thread: usize) {
        self.wanted.retain(|claim| claim.thread != thread);
    }

    /// A thread is about to return from a procedure.
    pub fn note_return(&mut self, machine: &Machine, thread: usize) {
        let (program, me) = (machine.program, &machine.threads[thread]);
        let procedure = program.procedure(me.pc);
        let Some(effect) = procedure.locking.filter(|_| procedure.has_receiver) else {
            return;
        };
        let Some(&result) = program.command(me.pc).operands.first() else { return };
        let (lock, result) = (me.stack[me.base as usize] as u32, me.operand(result) as i32);
        let is_shared = matches!(effect, Locking::Shares | Locking::Unshares);
        let claim = Claim { thread, lock, is_shared };
        let succeeds = match effect {
            Locking::Takes => result != 0,
            Locking::Shares if procedure.code.result == Some(Scalar::Boolean) => result != 0,
            Locking::Shares => result >= 0,
            Locking::Frees if result == 0 => return,
            Locking::Frees | Locking::Unshares => {
                let position = self.held.iter().position(|held| *held == claim);
                position.into_iter().for_each(|at| _ = self.held.remove(at));
                return;
            }
        };
        let face = || receivers(machine, thread).find(|&outer| outer != lock);
        self.faces.entry((lock, is_shared)).or_insert_with(|| face().unwrap_or(lock));
        if succeeds {
            self.wanted.retain(|wanted| *wanted != claim);
            self.held.retain(|held| is_shared || held.lock != lock || held.is_shared);
            self.held.push(claim);
        } else if !self.wanted.contains(&claim) {
            self.wanted.push(claim);
        }
    }

    pub fn is_lock(&self, object: u32) -> bool {
        [false, true].into_iter().any(|is_shared| self.faces.contains_key(&(object, is_shared)))
    }

    /// Each with the object by which the program knows it.
    pub fn held_by(&self, thread: usize) -> Vec<(Claim, u32)> {
        let with_face = |&claim: &Claim| (claim, self.faces[&(claim.lock, claim.is_shared)]);
        let mut all = Vec::new();
        for held in self.held.iter().filter(|claim| claim.thread == thread).map(with_face) {
            all.extend((!all.contains(&held)).then_some(held));
        }
        all
    }

    /// The threads that keep one from a lock for which it waits.
    pub fn rivals(&self, machine: &Machine, thread: usize, lock: u32) -> Vec<usize> {
        let of_lock = |claim: &&Claim| claim.lock == lock;
        let (held, wanted) = (self.held.iter().filter(of_lock), self.wanted.iter().filter(of_lock));
        let read_lock = self.faces.get(&(lock, true));
        let reads = receivers(machine, thread).any(|receiver| Some(&receiver) == read_lock);
        let excludes = |claim: &&Claim| !reads || !claim.is_shared;
        let holders = Vec::from_iter(held.filter(excludes).map(|claim| claim.thread));
        if !reads || !holders.is_empty() {
            return holders;
        }
        // A reader does not overtake a writer.
        let earlier = wanted.take_while(|claim| claim.thread != thread);
        earlier.filter(excludes).map(|claim| claim.thread).collect()
    }
}
