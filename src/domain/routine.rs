//! A block after type checking: statements over one graph of expressions.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use smallvec::SmallVec;

use crate::base::source::Span;
use crate::logic::concrete::{Node, NodeId, Nodes};
use crate::typing::{Call, Sort};

pub(crate) struct Routine {
    pub nodes: Nodes,
    /// What each variable of the nodes stands for.
    pub calls: Vec<Call>,
    /// Where some of the calls are written.
    pub places: HashMap<NodeId, Span>,
    pub parameters: Vec<Variable>,
    pub result: Sort,
    pub body: Vec<Statement>,
    /// How many statements at the start deal with arguments that are `{}`.
    pub cases_for_empty: usize,
}

#[derive(Clone)]
pub(crate) struct Variable {
    pub name: String,
    pub node: NodeId,
}

pub(crate) enum Statement {
    Let { variable: Variable, span: Option<Span> },
    Return { guard: NodeId, value: NodeId, span: Option<Span> },
    Loop(Loop),
}

pub(crate) struct Loop {
    pub index: Variable,
    pub range: RangeInclusive<i64>,
    pub state: Vec<LoopVariable>,
    pub body: Vec<Statement>,
    pub invariant: Option<LoopInvariant>,
}

/// A variable that a loop assigns.
pub(crate) struct LoopVariable {
    /// Its value when a round begins.
    pub current: Variable,
    pub initial: NodeId,
    /// Its value when the round ends.
    pub next: NodeId,
    /// Its value after the loop.
    pub last: NodeId,
}

/// True at the end of each round, of the index and of the `current` variables with their new values.
pub(crate) struct LoopInvariant {
    /// Inputs that stand for members of the block's operands.
    pub members: Vec<NodeId>,
    pub condition: NodeId,
    pub span: Span,
}

impl Routine {
    pub fn call(&self, node: NodeId) -> Option<&Call> {
        if let Node::Variable(index) = self.nodes[node] { Some(&self.calls[index]) } else { None }
    }

    pub fn sort_of(&self, node: NodeId) -> Sort {
        Sort::of(node, &self.nodes, |index| &self.calls[index])
    }

    pub fn operands(&self, node: NodeId) -> SmallVec<[NodeId; 4]> {
        self.call(node)
            .map_or_else(|| self.nodes[node].operands(), |call| call.arguments[..].into())
    }

    /// The nodes that `root` needs, each after its operands, apart from those that are known.
    pub fn needed(&self, root: NodeId, is_known: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
        let (mut needed, mut pending) = (std::collections::BTreeSet::new(), vec![root]);
        while let Some(node) = pending.pop() {
            if !is_known(node) && needed.insert(node) {
                pending.extend(self.operands(node));
            }
        }
        needed.into_iter().collect()
    }

    pub fn has_loop(&self) -> bool {
        self.body.iter().any(|statement| matches!(statement, Statement::Loop(_)))
    }

    pub fn invariants(&self) -> impl Iterator<Item = &LoopInvariant> {
        self.body.iter().filter_map(|statement| match statement {
            Statement::Loop(looped) => looped.invariant.as_ref(),
            _ => None,
        })
    }
}
