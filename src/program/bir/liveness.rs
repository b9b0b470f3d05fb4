//! Which locals may still be read at each command.

use smallvec::SmallVec;

use super::{Code, Command, Local};

/// For each command, in rising order, the locals that are live just before it.
pub(crate) struct Liveness(Vec<SmallVec<[Local; 6]>>);

impl Liveness {
    /// Counts only the reads that `matter`. No command may run off the end of the code.
    pub fn new(code: &Code, matter: impl Fn(&Command, Local) -> bool) -> Self {
        let size = code.commands.len();
        let mut sources = vec![SmallVec::<[_; 2]>::new(); size];
        let mut readers = vec![SmallVec::<[_; 2]>::new(); code.locals.len()];
        for (at, command) in code.commands.iter().enumerate() {
            code.successors(at).for_each(|(next, assigned)| sources[next].push((at, assigned)));
            let reads = command.reads().filter(|&local| matter(command, local));
            reads.for_each(|local| readers[local.index()].push(at));
        }
        let (mut live, mut pending) = (vec![SmallVec::new(); size], Vec::new());
        for (local, readers) in readers.into_iter().enumerate() {
            let local = Local::at(local);
            pending.extend(readers);
            while let Some(at) = pending.pop() {
                if live[at].last() != Some(&local) {
                    live[at].push(local);
                    let kept = sources[at].iter().filter(|(_, assigned)| *assigned != Some(local));
                    pending.extend(kept.map(|(source, _)| source));
                }
            }
        }
        Self(live)
    }

    pub fn before(&self, at: usize) -> &[Local] {
        &self.0[at]
    }

    /// What must be kept while the command is calling a procedure.
    pub fn during(&self, code: &Code, at: usize) -> SmallVec<[Local; 6]> {
        let mut live = SmallVec::<[Local; 6]>::new();
        for (next, assigned) in code.successors(at) {
            live.extend(self.0[next].iter().copied().filter(|&local| Some(local) != assigned));
        }
        live.sort_unstable();
        live.dedup();
        live
    }
}
