//! Which commands can only run before a second thread has been started.

use super::{Model, Op, ProcId};

pub(crate) struct SingleThreadedPrefix {
    /// For each procedure and each command, whether another thread may exist when it begins.
    has_company: Vec<Vec<bool>>,
}

impl SingleThreadedPrefix {
    pub fn new(model: &Model) -> Self {
        let spawns = model.reaching(|command| matches!(command.op, Op::Spawn(_)));
        let codes = || model.procedures.iter().map(|procedure| &procedure.code);
        let mut has_company: Vec<_> =
            codes().map(|code| vec![false; code.commands.len()]).collect();
        let mut pending: Vec<_> = model.traps.iter().map(|&(_, handler)| (handler, 0)).collect();
        let traps_spawn = model.traps.iter().any(|&(_, handler)| spawns[handler.index()]);
        for (code, id) in codes().zip((0..).map(ProcId)) {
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
            if !std::mem::replace(&mut has_company[id.index()][at], true) {
                let code = &model[id].code;
                pending.extend(code.successors(at).map(|(next, _)| (id, next)));
                pending.extend(model.callees(&code.commands[at].op).map(|callee| (callee, 0)));
            }
        }
        Self { has_company }
    }

    pub fn is_alone(&self, id: ProcId, at: usize) -> bool {
        !self.has_company[id.index()][at]
    }
}
