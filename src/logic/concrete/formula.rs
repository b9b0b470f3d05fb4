//! Typed expressions, stored flat with each node after its operands.
//!
//! Every pass over them is one loop, so no input can exhaust the stack. All nodes are computed,
//! and a trap is a value that spreads only to the nodes which Java's order of evaluation reaches.

use std::ops::Index;

use serde::Serialize;

use super::{Op, Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub(crate) struct NodeId(u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What happens to a result that does not fit its machine type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) enum Overflow {
    Wraps,
    Traps,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) enum Node {
    Variable(usize),
    Constant(Value),
    /// A unary operator has its operand twice.
    Apply(Op, Overflow, NodeId, NodeId),
    /// To the node's own type.
    Cast(Overflow, NodeId),
    /// `&&`, which stops at the first false operand.
    All(Vec<NodeId>),
    /// `||`, which stops at the first true operand.
    Any(Vec<NodeId>),
    If(NodeId, NodeId, NodeId),
    /// Whether the operand traps.
    Traps(NodeId),
}

impl Node {
    pub fn operands(&self) -> smallvec::SmallVec<[NodeId; 4]> {
        match *self {
            Self::Variable(_) | Self::Constant(_) => [][..].into(),
            Self::Apply(op, _, a, b) => [a, b][..op.arity()].into(),
            Self::All(ref parts) | Self::Any(ref parts) => parts[..].into(),
            Self::If(condition, then, otherwise) => [condition, then, otherwise][..].into(),
            Self::Cast(_, operand) | Self::Traps(operand) => [operand][..].into(),
        }
    }

    pub(super) fn renumbered(&self, new: impl Fn(NodeId) -> NodeId) -> Self {
        match *self {
            Self::Variable(_) | Self::Constant(_) => self.clone(),
            Self::Apply(op, overflow, a, b) => Self::Apply(op, overflow, new(a), new(b)),
            Self::All(ref parts) => Self::All(parts.iter().copied().map(new).collect()),
            Self::Any(ref parts) => Self::Any(parts.iter().copied().map(new).collect()),
            Self::If(test, then, otherwise) => Self::If(new(test), new(then), new(otherwise)),
            Self::Cast(overflow, operand) => Self::Cast(overflow, new(operand)),
            Self::Traps(operand) => Self::Traps(new(operand)),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Nodes(Vec<(Node, Type)>);

impl Index<NodeId> for Nodes {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        let (node, _) = &self.0[id.index()];
        node
    }
}

impl Nodes {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Node, Type)> {
        self.0.iter().map(|(node, ty)| (node, *ty))
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (0..self.0.len() as u32).map(NodeId)
    }

    pub fn type_of(&self, id: NodeId) -> Type {
        let (_, ty) = self.0[id.index()];
        ty
    }

    pub fn as_constant(&self, id: NodeId) -> Option<&Value> {
        match &self[id] {
            Node::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub fn push(&mut self, node: Node, ty: Type) -> NodeId {
        let id = NodeId(u32::try_from(self.0.len()).expect("files are limited in size"));
        self.0.push((node, ty));
        id
    }

    pub fn variable(&mut self, index: usize, ty: Type) -> NodeId {
        self.push(Node::Variable(index), ty)
    }

    /// A variable of each type, numbered in their order.
    pub fn variables(&mut self, types: impl IntoIterator<Item = Type>) -> Vec<NodeId> {
        types.into_iter().enumerate().map(|(index, ty)| self.variable(index, ty)).collect()
    }

    pub fn constant(&mut self, value: Value, ty: Type) -> NodeId {
        self.push(Node::Constant(value), ty)
    }

    pub fn apply(&mut self, op: Op, a: NodeId, b: NodeId) -> NodeId {
        self.push(Node::Apply(op, Overflow::Wraps, a, b), op.result_type(self.type_of(a)))
    }

    /// `a op value`
    pub fn apply_to_constant(&mut self, op: Op, a: NodeId, value: Value) -> NodeId {
        let b = self.constant(value, self.type_of(a));
        self.apply(op, a, b)
    }

    pub fn not(&mut self, operand: NodeId) -> NodeId {
        self.apply(Op::Not, operand, operand)
    }

    pub fn all(&mut self, parts: Vec<NodeId>) -> NodeId {
        if let [only] = parts[..] { only } else { self.push(Node::All(parts), Type::Boolean) }
    }

    pub fn any(&mut self, parts: Vec<NodeId>) -> NodeId {
        if let [only] = parts[..] { only } else { self.push(Node::Any(parts), Type::Boolean) }
    }

    pub fn traps(&mut self, operand: NodeId) -> NodeId {
        self.push(Node::Traps(operand), Type::Boolean)
    }

    /// Whether the operand does not trap.
    pub fn completes(&mut self, operand: NodeId) -> NodeId {
        let traps = self.traps(operand);
        self.not(traps)
    }

    /// A copy of `formula`, with `arguments` for its variables.
    pub fn call(&mut self, formula: &Formula, arguments: &[NodeId]) -> NodeId {
        self.inline(&formula.nodes, &[formula.root], arguments)[0]
    }

    /// Copies what `roots` need from `other`, with `arguments` for its variables, and returns the
    /// copies of `roots`.
    pub fn inline(&mut self, other: &Self, roots: &[NodeId], arguments: &[NodeId]) -> Vec<NodeId> {
        let needed = other.needed_by(roots);
        let mut copies = Vec::with_capacity(needed.len());
        for ((node, ty), needed) in other.iter().zip(needed) {
            copies.push(needed.then(|| match node {
                Node::Variable(index) => arguments[*index],
                _ => self.push(node.renumbered(|id| copy_of(&copies, id)), ty),
            }));
        }
        roots.iter().map(|&root| copy_of(&copies, root)).collect()
    }

    /// Only what `roots` need, with the same variables, and their copies.
    pub fn excerpt(&self, roots: &[NodeId]) -> (Self, Vec<NodeId>) {
        let (mut excerpt, mut copies) = (Self::default(), Vec::new());
        for ((node, ty), is_needed) in self.iter().zip(self.needed_by(roots)) {
            let copy =
                is_needed.then(|| excerpt.push(node.renumbered(|id| copy_of(&copies, id)), ty));
            copies.push(copy);
        }
        (excerpt, roots.iter().map(|&root| copy_of(&copies, root)).collect())
    }

    pub fn formula(&self, root: NodeId) -> Formula {
        let (nodes, roots) = self.excerpt(&[root]);
        nodes.finish(roots[0])
    }

    /// For each node up to the last root, whether a root depends on it.
    pub fn needed_by(&self, roots: &[NodeId]) -> Vec<bool> {
        let mut needed = vec![false; roots.iter().max().map_or(0, |last| last.index() + 1)];
        roots.iter().for_each(|root| needed[root.index()] = true);
        for index in (0..needed.len()).rev() {
            if needed[index] {
                self[NodeId(index as u32)]
                    .operands()
                    .iter()
                    .for_each(|id| needed[id.index()] = true);
            }
        }
        needed
    }

    /// The value of every node, `None` where it traps.
    pub fn evaluate(&self, arguments: &[Value]) -> Values {
        let mut values = Values(smallvec::SmallVec::with_capacity(self.len()));
        for (node, ty) in self.iter() {
            let value = self.compute(node, ty, arguments, &values);
            values.0.push(value);
        }
        values
    }

    fn compute(&self, node: &Node, ty: Type, arguments: &[Value], known: &Values) -> Option<Value> {
        let first_that_is = |parts: &[NodeId], wanted: bool| {
            let decisive = parts.iter().map(|&id| known.truth(id)).find(|&t| t != Some(!wanted));
            decisive.unwrap_or(Some(!wanted)).map(Value::Boolean)
        };
        match *node {
            Node::Variable(index) => Some(arguments[index].clone()),
            Node::Constant(ref value) => Some(value.clone()),
            Node::Apply(op, overflow, a, b) => {
                op.apply(self.type_of(a), overflow, known.get(a)?, known.get(b)?)
            }
            Node::Cast(overflow, operand) => known.get(operand)?.cast(ty, overflow),
            Node::All(ref parts) => first_that_is(parts, false),
            Node::Any(ref parts) => first_that_is(parts, true),
            Node::If(condition, then, otherwise) => {
                known.get(if known.truth(condition)? { then } else { otherwise }).cloned()
            }
            Node::Traps(operand) => Some(Value::Boolean(known.get(operand).is_none())),
        }
    }

    pub fn finish(self, root: NodeId) -> Formula {
        Formula { nodes: self, root }
    }
}

fn copy_of(copies: &[Option<NodeId>], id: NodeId) -> NodeId {
    copies[id.index()].expect("operands are copied before their users")
}

/// The outcome of [`Nodes::evaluate`].
pub(crate) struct Values(smallvec::SmallVec<[Option<Value>; 4]>);

impl Values {
    pub fn get(&self, id: NodeId) -> Option<&Value> {
        self.0[id.index()].as_ref()
    }

    pub fn truth(&self, id: NodeId) -> Option<bool> {
        self.get(id).map(|value| *value == Value::TRUE)
    }
}

/// One expression over numbered variables.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Formula {
    pub nodes: Nodes,
    pub root: NodeId,
}

impl Formula {
    /// `op` on one variable for each operand.
    pub fn of_operator(op: Op, ty: Type) -> Self {
        let mut nodes = Nodes::default();
        let a = nodes.variable(0, ty);
        let b = if op.arity() == 2 { nodes.variable(1, ty) } else { a };
        let root = nodes.apply(op, a, b);
        nodes.finish(root)
    }

    pub fn uses(&self, is_meant: impl Fn(Op) -> bool) -> bool {
        self.nodes.iter().any(|(node, _)| matches!(node, &Node::Apply(op, ..) if is_meant(op)))
    }

    /// Whether it has a division that could trap.
    pub fn divides(&self) -> bool {
        self.nodes.iter().any(|(node, ty)| matches!(node, Node::Apply(op, ..) if op.traps_on(ty)))
    }

    /// The same, but trapping wherever it overflows. `None` if it has no step that could.
    pub fn checked(&self) -> Option<Self> {
        let (mut checked, mut is_changed) = (self.clone(), false);
        for (node, ty) in &mut checked.nodes.0 {
            let overflow = match node {
                Node::Apply(op, overflow, ..) if op.tracks_overflow(*ty) => overflow,
                Node::Cast(overflow, from) if ty.can_lose(self.nodes.type_of(*from)) => overflow,
                _ => continue,
            };
            (*overflow, is_changed) = (Overflow::Traps, true);
        }
        is_changed.then_some(checked)
    }

    /// `None` if it traps.
    pub fn evaluate(&self, arguments: &[Value]) -> Option<Value> {
        self.nodes.evaluate(arguments).0[self.root.index()].take()
    }

    /// Whether it is true, which a formula that traps is not.
    pub fn holds(&self, arguments: &[Value]) -> bool {
        self.evaluate(arguments) == Some(Value::TRUE)
    }
}
