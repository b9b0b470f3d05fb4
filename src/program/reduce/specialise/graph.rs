//! The value-flow graph: along which commands numbers get from one of a model's variables to
//! another.

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use crate::program::bir::{Binary, Builtin, Kind, Local, Op, Operand};
use crate::program::flow::{Cell, Flow, Mode, Site};

/// The most values of a remainder or a masking that stay concrete.
const FEW: i128 = 64;

/// A class of variables that must have the same abstraction, since one command may access any of
/// them.
pub(super) type Node = usize;

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub from: Node,
    pub to: Node,
    pub site: Site,
}

#[derive(Default)]
pub(super) struct Graph {
    /// For each instance, the number of the variable for its result. Those of its locals follow.
    firsts: Vec<usize>,
    pub cells: FxHashMap<Cell, usize>,
    nodes: Vec<Node>,
    /// By node, like the next two.
    pub kinds: Vec<Kind>,
    /// A pure call uses it, and so cannot choose.
    pub is_pure: Vec<bool>,
    pub leaving: Vec<Vec<Edge>>,
}

impl Graph {
    pub fn new(flow: &Flow) -> Self {
        let mut graph = Self::default();
        for instance in 0..flow.instances.len() {
            let code = flow.code(instance);
            graph.firsts.push(graph.kinds.len());
            graph.kinds.push(code.result.map_or(Kind::Ref, |scalar| scalar.kind()));
            graph.kinds.extend(code.locals.iter().map(|local| local.scalar.kind()));
        }
        let mut alike = Vec::new();
        for site in flow.sites() {
            let (code, command) = (flow.code(site.instance), flow.command(site));
            let value = command.to.map(Operand::from).or(command.operands.last().copied());
            let cells = flow.access(site).map(|access| access.cells).unwrap_or_default();
            for &cell in &cells {
                graph.cells.entry(cell).or_insert_with(|| {
                    graph.kinds.push(value.map_or(Kind::Ref, |operand| code.kind(operand)));
                    graph.kinds.len() - 1
                });
                alike.push((graph.cells[&cell], graph.cells[&cells[0]]));
            }
            for (callee, other) in flow.callees(site).zip(flow.callees(site).skip(1)) {
                let pair = |at| (graph.firsts[callee] + at, graph.firsts[other] + at);
                alike.extend((0..=flow.code(callee).parameters).map(pair));
            }
        }
        let mut classes = UnionFind::new(graph.kinds.len());
        alike.into_iter().for_each(|(one, other)| _ = classes.union(one, other));
        graph.nodes = classes.into_labeling();
        graph.is_pure = vec![false; graph.nodes.len()];
        graph.leaving = vec![Vec::new(); graph.nodes.len()];
        for site in flow.sites() {
            graph.add_edges(flow, site);
        }
        graph
    }

    pub fn local(&self, instance: usize, local: Local) -> Node {
        self.nodes[self.firsts[instance] + 1 + local.index()]
    }

    pub fn result(&self, instance: usize) -> Node {
        self.nodes[self.firsts[instance]]
    }

    pub fn cell(&self, cell: Cell) -> Option<Node> {
        self.cells.get(&cell).map(|&variable| self.nodes[variable])
    }

    /// What a command reads from the heap, or writes there.
    pub fn accessed(&self, flow: &Flow, site: Site) -> Option<Node> {
        self.cell(*flow.access(site)?.cells.first()?)
    }

    /// None, if the operand always has the same value.
    pub fn operand(&self, flow: &Flow, site: Site, position: usize) -> Option<Node> {
        let operand = flow.folded(site.instance, *flow.command(site).operands.get(position)?);
        Some(self.local(site.instance, operand.local()?))
    }

    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        self.leaving.iter().flatten().copied()
    }

    fn add_edges(&mut self, flow: &Flow, site: Site) {
        let command = flow.command(site);
        let (to, cell) =
            (command.to.map(|local| self.local(site.instance, local)), self.accessed(flow, site));
        let operand = |at| self.operand(flow, site, at);
        let mut flows = Vec::new();
        match command.op {
            _ if cell.is_some() && to.is_some() => flows.push((cell, to)),
            _ if cell.is_some() => flows.push((operand(command.operands.len() - 1), cell)),
            Op::Return => flows.push((operand(0), Some(self.result(site.instance)))),
            Op::Binary(op) if op.is_comparison() || few_results(flow, site).is_some() => {}
            ref op if is_arithmetic(op) => flows.extend([(operand(0), to), (operand(1), to)]),
            _ => {
                if let Some(callee) = flow.callees(site).next() {
                    let passed = |at| (operand(at), Some(self.local(callee, Local::at(at))));
                    flows.extend((0..flow.code(callee).parameters).map(passed));
                    flows.push((Some(self.result(callee)), to));
                }
            }
        }
        if flow.mode(site) == Mode::Pure {
            let locals = command.reads().map(|local| self.local(site.instance, local));
            let used: Vec<_> =
                locals.chain(to).chain(cell).chain([self.result(site.instance)]).collect();
            used.into_iter().for_each(|node| self.is_pure[node] = true);
        }
        for (from, to) in flows.into_iter().filter_map(|(from, to)| from.zip(to)) {
            if self.kinds[from] != Kind::Ref && self.kinds[to] != Kind::Ref {
                self.leaving[from].push(Edge { from, to, site });
            }
        }
    }
}

/// Whether it computes a number from numbers alone.
pub(super) fn is_arithmetic(op: &Op) -> bool {
    matches!(op, Op::Copy | Op::Binary(_) | Op::Convert(_) | Op::Math(_))
        || matches!(op, Op::Builtin(Builtin::Neg | Builtin::Bits | Builtin::Choose))
}

/// All that a remainder by a small literal, or a masking of a few bits, can give.
pub(super) fn few_results(flow: &Flow, site: Site) -> Option<Vec<i64>> {
    let command = flow.command(site);
    let literal = |at: usize| match flow.folded(site.instance, command.operands[at]) {
        Operand::Int(value) => Some(i64::from(value)),
        Operand::Long(value) => Some(value),
        _ => None,
    };
    match command.op {
        Op::Binary(Binary::Rem) => {
            let range =
                literal(1).and(flow.exact_result(site)).filter(|range| range.size() <= FEW)?;
            Some((range.low as i64..=range.high as i64).collect())
        }
        Op::Binary(Binary::And) => {
            let mask = literal(1).or(literal(0)).filter(|mask| 1 << mask.count_ones() <= FEW)?;
            let next = |&subset: &i64| (subset != 0).then(|| subset.wrapping_sub(1) & mask);
            Some(std::iter::successors(Some(mask), next).collect())
        }
        _ => None,
    }
}
