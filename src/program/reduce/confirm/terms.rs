//! The terms of a path condition, hash-consed and with constants folded.

use rustc_hash::FxHashMap;

use crate::logic::concrete::{self, Formula, Node, NodeId, Nodes, Overflow, Type, Value};
use crate::program::bir::{Kind, Op, Operand, Test};
use crate::program::reduce::specialise::{operator, value_of};

#[derive(Default)]
pub(super) struct Terms {
    pub nodes: Nodes,
    known: FxHashMap<(Node, Type), NodeId>,
    pub variables: Vec<Type>,
}

impl Terms {
    pub fn push(&mut self, node: Node, ty: Type) -> NodeId {
        let constant = |id| self.nodes.as_constant(id);
        let folded = match node {
            Node::Apply(op, overflow, left, right) => {
                let (ty, values) = (self.nodes.type_of(left), constant(left).zip(constant(right)));
                values.and_then(|(left, right)| op.apply(ty, overflow, left, right))
            }
            Node::Cast(overflow, operand) => {
                constant(operand).and_then(|value| value.cast(ty, overflow))
            }
            Node::If(_, then, otherwise) if then == otherwise => return then,
            Node::If(test, then, otherwise) if constant(test).is_some() => {
                return if self.truth(test) == Some(true) { then } else { otherwise };
            }
            _ => None,
        };
        let node = folded.map_or(node, Node::Constant);
        let known = self.known.entry((node, ty));
        *known.or_insert_with_key(|(node, _)| self.nodes.push(node.clone(), ty))
    }

    pub fn variable(&mut self, kind: Kind) -> NodeId {
        self.variables.push(kind.scalar().concrete());
        self.push(Node::Variable(self.variables.len() - 1), kind.scalar().concrete())
    }

    /// A number as the machine holds it.
    pub fn number(&mut self, bits: u64, kind: Kind) -> NodeId {
        let literal = Operand::from_bits(bits, kind).expect("it is a number");
        self.push(Node::Constant(value_of(literal)), kind.scalar().concrete())
    }

    /// The result of an operation that formulas lack is a new variable.
    pub fn apply(&mut self, op: &Op, operands: &[NodeId], kind: Kind) -> NodeId {
        let typed: Vec<_> =
            operands.iter().map(|&operand| (operand, self.nodes.type_of(operand))).collect();
        operator(op, &typed, &mut |node, ty| self.push(node, ty))
            .unwrap_or_else(|| self.variable(kind))
    }

    pub fn test(&mut self, test: Test, left: NodeId, right: NodeId) -> NodeId {
        self.apply(&Op::Branch(test, 0), &[left, right], Kind::Int)
    }

    pub fn same(&mut self, left: NodeId, right: NodeId) -> NodeId {
        self.push(Node::Apply(concrete::Op::Same, Overflow::Wraps, left, right), Type::Boolean)
    }

    pub fn boolean(&mut self, truth: bool) -> NodeId {
        self.push(Node::Constant(Value::Boolean(truth)), Type::Boolean)
    }

    pub fn truth(&self, id: NodeId) -> Option<bool> {
        self.nodes.as_constant(id).map(|value| *value == Value::TRUE)
    }

    pub fn choice(&mut self, test: NodeId, then: NodeId, otherwise: NodeId) -> NodeId {
        match (self.truth(then), self.truth(otherwise)) {
            (Some(true), Some(false)) => test,
            _ => self.push(Node::If(test, then, otherwise), Type::Boolean),
        }
    }

    /// That all of these are true, with nothing that they do not need.
    pub fn formula(&self, truths: &[NodeId]) -> Formula {
        let mut nodes = Nodes::default();
        let variables = nodes.variables(self.variables.iter().copied());
        let copies = nodes.inline(&self.nodes, truths, &variables);
        let root = nodes.all(copies);
        nodes.finish(root)
    }
}
