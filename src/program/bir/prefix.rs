//! The single-threaded prefix: the commands that can only run before a second thread has started.

use super::{Model, Op, ProcId};

pub(crate) struct SingleThreadedPrefix {
    /// For each procedure and each command, whether another thread may exist when it begins.
    is_concurrent: Vec<Vec<bool>>,
}

impl SingleThreadedPrefix {
    pub fn new(model: &Model) -> Self {
        let spawns = model.reaching(|command| matches!(command.op, Op::Spawn(_)));
        let mut is_concurrent: Vec<_> =
            model.codes().map(|code| vec![false; code.commands.len()]).collect();
        let mut pending: Vec<_> = model.traps.iter().map(|&(_, handler)| (handler, 0)).collect();
        let traps_spawn = model.traps.iter().any(|&(_, handler)| spawns[handler.index()]);
        for (code, id) in model.codes().zip((0..).map(ProcId)) {
            for (at, command) in code.commands.iter().enumerate() {
                if let Op::Spawn(root) = command.op {
                    pending.push((root, 0));
                } else if !traps_spawn
                    && !model.callees(&command.op).any(|callee| spawns[callee.index()])
                {
                    continue;
                }
                pending.extend(code.successors(at).map(|(next, _)| (id, next)));
            }
        }
        while let Some((id, at)) = pending.pop() {
            if !std::mem::replace(&mut is_concurrent[id.index()][at], true) {
                let code = &model[id].code;
                pending.extend(code.successors(at).map(|(next, _)| (id, next)));
                pending.extend(model.callees(&code.commands[at].op).map(|callee| (callee, 0)));
            }
        }
        Self { is_concurrent }
    }

    pub fn is_alone(&self, id: ProcId, at: usize) -> bool {
        !self.is_concurrent[id.index()][at]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_ends_after_a_spawn_and_leaves_out_what_is_called_again_later() {
        let declarations = "record T\nproc main()\ncall helper\ncall fork\ncall helper\nreturn\n\
            proc fork()\nlocal %t: ref\n%t = new T\nspawn work(%t, 0)\nreturn\n\
            proc helper()\nreturn\nproc work(%t: ref)\nreturn";
        let model = crate::program::bir::parsed(declarations).unwrap();
        let prefix = SingleThreadedPrefix::new(&model);
        let alone = |id, at| prefix.is_alone(ProcId(id), at);
        assert_eq!([0, 1, 2, 3].map(|at| alone(0, at)), [true, true, false, false]);
        assert_eq!([0, 1, 2].map(|at| alone(1, at)), [true, true, false]);
        assert!(!alone(2, 0) && !alone(3, 0));
    }
}
