//! Finds the calls in a block whose arguments cannot be `{}`, and so need no test for that.

use std::collections::HashMap;

use crate::domain::{Domains, Role, Statement};
use crate::logic::concrete::{Node, NodeId};
use crate::typing::{BlockId, Callee, Sort};

pub(super) struct Emptiness<'d> {
    domains: &'d Domains,
    /// Whether a block gives no `{}` unless it is given one.
    keeps_filled: HashMap<BlockId, bool>,
}

impl<'d> Emptiness<'d> {
    pub fn new(domains: &'d Domains) -> Self {
        Self { domains, keeps_filled: HashMap::new() }
    }

    /// For each node, whether it is no `{}` once the block has tested its arguments.
    pub fn filled(&mut self, id: BlockId) -> Vec<bool> {
        let block = &self.domains.blocks[id];
        let routine = &block.routine;
        let loops = routine.body.iter().filter_map(|statement| match statement {
            Statement::Loop(looped) => Some(&looped.state),
            _ => None,
        });
        // A loop's variables are taken to be filled until that fails.
        let mut assumed = Vec::from_iter(loops.flatten());
        loop {
            let mut filled = vec![false; routine.nodes.len()];
            let tested = routine
                .parameters
                .iter()
                .filter(|_| !matches!(block.role, Role::Invariant | Role::Rank));
            let variables =
                assumed.iter().flat_map(|variable| [variable.current.node, variable.last]);
            tested
                .map(|parameter| parameter.node)
                .chain(variables)
                .for_each(|node| filled[node.index()] = true);
            for node in routine.nodes.ids() {
                let is_filled = |node: &NodeId| filled[node.index()];
                filled[node.index()] |= match (&routine.nodes[node], routine.call(node)) {
                    _ if matches!(routine.sort_of(node), Sort::Scalar(_)) => true,
                    (Node::If(_, then, otherwise), _) => is_filled(then) && is_filled(otherwise),
                    (_, Some(call)) if call.arguments.iter().all(is_filled) => match call.callee {
                        Callee::Build => true,
                        Callee::Block(callee) => self.keeps_filled(callee),
                        _ => false,
                    },
                    _ => false,
                };
            }
            let count = assumed.len();
            assumed.retain(|variable| {
                filled[variable.initial.index()] && filled[variable.next.index()]
            });
            if assumed.len() == count {
                return filled;
            }
        }
    }

    fn keeps_filled(&mut self, id: BlockId) -> bool {
        if let Some(&known) = self.keeps_filled.get(&id) {
            return known;
        }
        let (routine, filled) = (&self.domains.blocks[id].routine, self.filled(id));
        let (mut pending, mut keeps) =
            (Vec::from_iter(&routine.body[routine.cases_for_empty..]), true);
        while let Some(statement) = pending.pop() {
            match statement {
                Statement::Return { value, .. } => keeps &= filled[value.index()],
                Statement::Loop(looped) => pending.extend(&looped.body),
                Statement::Let { .. } => {}
            }
        }
        *self.keeps_filled.entry(id).or_insert(keeps)
    }
}
