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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_local_lives_round_a_loop_and_into_a_handler() {
        let declarations = "proc main()\nreturn\nproc f(%n: int, %old: int): int\nlocal %e: ref\n\
            loop:\ncatch %e -> caught\n%old = call f(%n, 0)\ncatch\nif %old > 0 goto loop\n\
            return 0\ncaught:\nreturn %old";
        let model = crate::program::bir::parsed(declarations).unwrap();
        let (code, both) = (&model.procedures[1].code, [Local(0), Local(1)]);
        let liveness = Liveness::new(code, |_, _| true);
        assert_eq!([0, 1, 2, 3].map(|at| liveness.before(at)), [&both, &both, &[][..], &both[1..]]);
        assert_eq!(liveness.during(code, 0)[..], both);
        assert_eq!(Liveness::new(code, |command, _| command.to.is_some()).before(0), [Local(0)]);
    }
}
