//! Builds typed nodes, sharing equal ones and folding constants.

use std::collections::{HashMap, HashSet};

use dashu_base::BitTest;

use crate::logic::concrete::{Formula, Node, NodeId, Nodes, Op, Overflow, Type, Value};

/// Bounds the size of the numbers that a formula over an unbounded type computes.
pub(crate) const MAX_FACTORS: usize = 256;
/// A constant counts as one factor for each this many bits.
const BITS_OF_A_FACTOR: usize = 512;

#[derive(Default)]
pub(crate) struct Graph {
    pub nodes: Nodes,
    known: HashMap<(Node, Type), NodeId>,
    /// For each node, the most factors in one of its products.
    factors: Vec<usize>,
}

impl Graph {
    pub fn add(&mut self, node: Node, ty: Type) -> NodeId {
        let factors = self.count_factors(&node, ty);
        *self.known.entry((node, ty)).or_insert_with_key(|(node, _)| {
            self.factors.push(factors);
            self.nodes.push(node.clone(), ty)
        })
    }

    pub fn factors(&self, id: NodeId) -> usize {
        self.factors[id.index()]
    }

    fn count_factors(&self, node: &Node, ty: Type) -> usize {
        match node {
            _ if !matches!(ty, Type::Integral | Type::Real) => 0,
            Node::Constant(Value::Integer(n)) => 1 + n.bit_len() / BITS_OF_A_FACTOR,
            Node::Constant(Value::Real(r)) => {
                1 + (r.numerator().bit_len() + r.denominator().bit_len()) / BITS_OF_A_FACTOR
            }
            Node::Apply(Op::Mul | Op::Div, _, a, b) => {
                self.factors(*a).saturating_add(self.factors(*b))
            }
            _ => node.operands().iter().map(|&id| self.factors(id)).max().unwrap_or(1),
        }
    }

    /// A variable of each type, numbered in their order.
    pub fn variables(&mut self, types: &[Type]) -> Vec<NodeId> {
        types.iter().enumerate().map(|(index, &ty)| self.add(Node::Variable(index), ty)).collect()
    }

    pub fn constant(&mut self, value: Value, ty: Type) -> NodeId {
        self.add(Node::Constant(value), ty)
    }

    pub fn apply(&mut self, op: Op, a: NodeId, b: NodeId) -> NodeId {
        let ty = self.nodes.type_of(a);
        let constants = self.nodes.as_constant(a).zip(self.nodes.as_constant(b));
        match constants.and_then(|(a, b)| op.apply(ty, Overflow::Wraps, a, b)) {
            Some(value) => self.constant(value, op.result_type(ty)),
            None => self.add(Node::Apply(op, Overflow::Wraps, a, b), op.result_type(ty)),
        }
    }

    pub fn not(&mut self, condition: NodeId) -> NodeId {
        match self.nodes[condition] {
            Node::Apply(Op::Not, _, negated, _) => negated,
            _ => self.apply(Op::Not, condition, condition),
        }
    }

    pub fn cast(&mut self, a: NodeId, to: Type) -> NodeId {
        if self.nodes.type_of(a) == to {
            return a;
        }
        match self.nodes.as_constant(a).and_then(|value| value.cast(to, Overflow::Wraps)) {
            Some(value) => self.constant(value, to),
            None => self.add(Node::Cast(Overflow::Wraps, a), to),
        }
    }

    /// `&&` if evaluation goes on while the parts are true, and `||` if while they are false.
    pub fn chain(&mut self, goes_on_while: bool, mut parts: Vec<NodeId>) -> NodeId {
        let neutral = Value::Boolean(goes_on_while);
        let mut seen = HashSet::new();
        parts.retain(|&part| self.nodes.as_constant(part) != Some(&neutral) && seen.insert(part));
        if let Some(last) = parts.iter().position(|&part| self.nodes.as_constant(part).is_some()) {
            parts.truncate(last + 1);
        }
        match parts[..] {
            [] => self.constant(neutral, Type::Boolean),
            [only] => only,
            _ if goes_on_while => self.add(Node::All(parts), Type::Boolean),
            _ => self.add(Node::Any(parts), Type::Boolean),
        }
    }

    /// Builds a formula anew, with `arguments` for its variables.
    pub fn call(&mut self, formula: &Formula, arguments: &[NodeId]) -> NodeId {
        let mut copies: Vec<NodeId> = Vec::new();
        for (node, ty) in formula.nodes.iter() {
            let copy = |id: &NodeId| copies[id.index()];
            let built = match node {
                &Node::Variable(index) => arguments[index],
                Node::Constant(value) => self.constant(value.clone(), ty),
                Node::Apply(op, _, a, b) => self.apply(*op, copy(a), copy(b)),
                Node::Cast(_, operand) => self.cast(copy(operand), ty),
                Node::All(parts) => self.chain(true, parts.iter().map(copy).collect()),
                Node::Any(parts) => self.chain(false, parts.iter().map(copy).collect()),
                Node::If(test, then, otherwise) => {
                    self.choose(copy(test), copy(then), copy(otherwise))
                }
                Node::Traps(operand) => self.add(Node::Traps(copy(operand)), ty),
            };
            copies.push(built);
        }
        copies[formula.root.index()]
    }

    pub fn choose(&mut self, condition: NodeId, then: NodeId, otherwise: NodeId) -> NodeId {
        match self.nodes.as_constant(condition) {
            Some(truth) if *truth == Value::TRUE => then,
            Some(_) => otherwise,
            None => self.add(Node::If(condition, then, otherwise), self.nodes.type_of(then)),
        }
    }
}
