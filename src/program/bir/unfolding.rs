//! Gives each call of a procedure that is `apart` its own copy. Every run keeps its steps.

use std::borrow::Cow;

use petgraph::graph::DiGraph;

use super::{MethodId, Model, Op, ProcId};

/// Past this many copied commands, calls share the original: Spin's verifier would take minutes to
/// compile.
const MOST_COPIED: usize = 3000;

impl Model {
    /// For each procedure, whether it can call itself.
    fn recursive(&self) -> Vec<bool> {
        let (mut calls, mut all) = (DiGraph::<(), ()>::new(), vec![false; self.procedures.len()]);
        self.procedures.iter().for_each(|_| _ = calls.add_node(()));
        for (procedure, id) in self.procedures.iter().zip(0..) {
            let ops = procedure.code.ops().filter(|op| !matches!(op, Op::Spawn(_)));
            let callees = ops.flat_map(|op| self.callees(op));
            calls.extend_with_edges(callees.map(|callee| (id, callee.0)));
        }
        for group in petgraph::algo::kosaraju_scc(&calls) {
            let is_cycle = group.len() > 1 || calls.contains_edge(group[0], group[0]);
            group.iter().for_each(|node| all[node.index()] = is_cycle);
        }
        all
    }

    /// One that can call itself stays as it is.
    pub fn unfolded(&self) -> Cow<'_, Self> {
        if !self.procedures.iter().any(|procedure| procedure.is_apart) {
            return Cow::Borrowed(self);
        }
        let (mut model, is_recursive, mut copied) = (self.clone(), self.recursive(), 0);
        let is_copied = |id: ProcId| self[id].is_apart && !is_recursive[id.index()];
        let all = (0..self.procedures.len()).map(ProcId::at);
        let mut pending: std::collections::VecDeque<_> = all.filter(|&id| !is_copied(id)).collect();
        let mut is_called = vec![false; self.procedures.len()];
        while let Some(caller) = pending.pop_front() {
            let mut copy = |model: &mut Self, id: ProcId| {
                if !is_copied(id) {
                    return id;
                } else if !std::mem::replace(&mut is_called[id.index()], true) {
                    pending.push_back(id);
                    return id;
                }
                copied += self[id].code.commands.len();
                if copied > MOST_COPIED {
                    return id;
                }
                model.procedures.push(self[id].clone());
                pending.push_back(ProcId::at(model.procedures.len() - 1));
                ProcId::at(model.procedures.len() - 1)
            };
            for at in 0..model[caller].code.commands.len() {
                model[caller].code.commands[at].op = match model[caller].code.commands[at].op {
                    Op::Call(callee) => Op::Call(copy(&mut model, callee)),
                    Op::Dispatch(id) if self[id].cases.iter().any(|&(_, case)| is_copied(case)) => {
                        let (mut method, mut copies) =
                            (self[id].clone(), rustc_hash::FxHashMap::default());
                        for (_, case) in &mut method.cases {
                            *case = *copies.entry(*case).or_insert_with(|| copy(&mut model, *case));
                        }
                        model.methods.push(method);
                        Op::Dispatch(MethodId::at(model.methods.len() - 1))
                    }
                    _ => continue,
                };
            }
        }
        Cow::Owned(model)
    }
}
