//! Constant folding: simplifies expressions once some of their variables are known. Each keeps its
//! value, and traps exactly where it did.

use super::{Formula, Node, NodeId, Nodes, Overflow, Type, Value};

impl Nodes {
    /// What `roots` come to where each variable has its value in `known`, if it has one there.
    /// Nodes that they no longer need are left in.
    pub fn folded(&self, roots: &[NodeId], known: &[Option<Value>]) -> (Self, Vec<NodeId>) {
        let (mut folder, mut copies) =
            (Folder::default(), Vec::<NodeId>::with_capacity(self.len()));
        for (node, ty) in self.iter() {
            copies.push(folder.fold(node.renumbered(|id| copies[id.index()]), ty, known));
        }
        (folder.nodes, roots.iter().map(|root| copies[root.index()]).collect())
    }
}

impl Formula {
    /// See [`Nodes::folded`].
    pub fn folded(&self, known: &[Option<Value>]) -> Self {
        let (nodes, roots) = self.nodes.folded(&[self.root], known);
        nodes.finish(roots[0])
    }
}

#[derive(Default)]
struct Folder {
    nodes: Nodes,
    /// For each node. False only where it cannot.
    may_trap: Vec<bool>,
}

impl Folder {
    /// The operands of `node` are folded already.
    fn fold(&mut self, node: Node, ty: Type, known: &[Option<Value>]) -> NodeId {
        let constant = |id| self.nodes.as_constant(id);
        let value = match node {
            Node::Variable(index) => known.get(index).cloned().flatten(),
            Node::Constant(_) => None,
            Node::Apply(op, overflow, a, b) => (constant(a).zip(constant(b)))
                .and_then(|(x, y)| op.apply(self.nodes.type_of(a), overflow, x, y)),
            Node::Cast(overflow, operand) => constant(operand).and_then(|x| x.cast(ty, overflow)),
            Node::All(parts) => return self.chain(parts, false),
            Node::Any(parts) => return self.chain(parts, true),
            Node::If(condition, then, otherwise) => match constant(condition) {
                Some(truth) => return if *truth == Value::TRUE { then } else { otherwise },
                None => None,
            },
            Node::Traps(operand) => (!self.may_trap[operand.index()]).then_some(Value::FALSE),
        };
        self.push(value.map_or(node, Node::Constant), ty)
    }

    /// `&&` or `||`, which stops at the first part that is `decisive`.
    fn chain(&mut self, mut parts: Vec<NodeId>, decisive: bool) -> NodeId {
        let is = |id: NodeId, truth| self.nodes.as_constant(id) == Some(&Value::Boolean(truth));
        parts.retain(|&part| !is(part, !decisive));
        if let Some(last) = parts.iter().position(|&part| is(part, decisive)) {
            parts.truncate(last + 1);
            if !parts.iter().any(|part| self.may_trap[part.index()]) {
                return parts[last];
            }
        }
        let node = match parts[..] {
            [] => Node::Constant(Value::Boolean(!decisive)),
            [only] => return only,
            _ if decisive => Node::Any(parts),
            _ => Node::All(parts),
        };
        self.push(node, Type::Boolean)
    }

    fn push(&mut self, node: Node, ty: Type) -> NodeId {
        let operand_may_trap = node.operands().iter().any(|id| self.may_trap[id.index()]);
        self.may_trap.push(match node {
            Node::Traps(_) => false,
            Node::Apply(_, Overflow::Traps, ..) | Node::Cast(Overflow::Traps, _) => true,
            Node::Apply(op, ..) if op.traps_on(ty) => true,
            _ => operand_may_trap,
        });
        self.nodes.push(node, ty)
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::abstraction::tests::oracle::seeds;
    use crate::logic::concrete::Op;

    /// Numbers and conditions over three variables, many of which can trap.
    fn random_nodes(ty: Type, rng: &mut Rng) -> Nodes {
        let mut nodes = Nodes::default();
        let mut numbers = nodes.variables([ty; 3]);
        numbers.push(nodes.constant(Value::Integer(100.into()), ty));
        let mut truths = vec![nodes.apply(Op::Lt, numbers[0], numbers[1])];
        for _ in 0..40 {
            let [a, b] = [(); 2].map(|()| numbers[rng.usize(..numbers.len())]);
            let parts: Vec<_> =
                (0..rng.usize(1..4)).map(|_| truths[rng.usize(..truths.len())]).collect();
            let op = [Op::Add, Op::Mul, Op::Div, Op::Rem][rng.usize(..4)];
            match rng.u8(..8) {
                0 => numbers.push(nodes.apply(op, a, b)),
                1 => numbers.push(nodes.push(Node::Apply(op, Overflow::Traps, a, b), ty)),
                2 => numbers.push(nodes.push(Node::If(parts[0], a, b), ty)),
                3 => truths.push(nodes.traps(if rng.bool() { a } else { parts[0] })),
                4 => truths.push(nodes.all(parts)),
                5 => truths.push(nodes.any(parts)),
                _ => truths.push(nodes.apply(Op::Le, a, b)),
            }
        }
        nodes
    }

    #[test]
    fn folding_keeps_every_value_and_every_trap() {
        for seed in seeds(300) {
            let rng = &mut Rng::with_seed(seed);
            let nodes = random_nodes(Type::named("i8").unwrap(), rng);
            let roots: Vec<_> = nodes.ids().collect();
            for code in 0..64 {
                let point =
                    [0, 2, 4].map(|i| Value::Integer([-128, -1, 0, 2][code >> i & 3].into()));
                let known = point.clone().map(|value| rng.bool().then_some(value));
                let (folded, copies) = nodes.folded(&roots, &known);
                let (before, after) = (nodes.evaluate(&point), folded.evaluate(&point));
                for (&root, copy) in roots.iter().zip(copies) {
                    assert_eq!(before.get(root), after.get(copy), "seed {seed}");
                }
            }
        }
    }
}
