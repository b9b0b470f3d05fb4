//! Abstract type inference: finds which variables hold tokens, and of which sort.
//!
//! They are those that are bound, those to which their values flow, and those that carry an
//! unbounded input to any of these.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Binding, BindingFlow, Conflict, Edge, Graph, Node, SortId, Tables};
use crate::program::bir::{Builtin, FieldId, Kind, Local, Target};
use crate::program::checker::Place;
use crate::program::flow::{Cell, Flow, NULL, Site, Value};
use crate::program::reduce::Reduced;

/// A choice with more values is made among tokens, if its result goes to a variable that has them.
pub(super) const WIDE: i128 = 256;

/// Why a variable has its sort.
#[derive(Clone, Copy)]
enum Reason {
    Bound(usize),
    Flows(Edge),
}

pub(super) struct Typing {
    /// By node.
    pub sorts: Vec<Option<SortId>>,
    /// Of a node whose sort comes from a precision, its group in that.
    pub groups: FxHashMap<Node, usize>,
    reasons: FxHashMap<Node, Reason>,
}

/// The results of choices that may have more than `most` values.
pub(super) fn wide_choices(flow: &Flow, most: i128) -> impl Iterator<Item = (Site, Local)> {
    let choices = flow.sites().filter(|&site| flow.command(site).op == Builtin::Choose.into());
    let wide = choices
        .filter(move |&site| flow.exact_result(site).is_some_and(|range| range.size() > most));
    wide.filter_map(|site| Some((site, flow.command(site).to?)))
}

/// The numbers in what a variable refers to: the elements of arrays, and the values of boxes.
fn contents(flow: &Flow, graph: &Graph, value: &Value) -> Vec<Node> {
    let fields = (0..flow.model.fields.len()).map(FieldId::at);
    let boxed: Vec<_> = fields.filter(|&field| flow.model[field].name == "value").collect();
    let (mut nodes, mut seen) = (Vec::new(), FxHashSet::from_iter([NULL]));
    let mut pending = value.objects.to_vec();
    while let Some(object) = pending.pop() {
        if !seen.insert(object) {
            continue;
        }
        let fields = boxed.iter().map(|&field| Cell::Field(object, field));
        for cell in fields.chain([Cell::Elements(object)]) {
            pending.extend(flow.cells.get(&cell).into_iter().flat_map(|held| &held.objects));
            nodes.extend(graph.cell(cell));
        }
    }
    nodes
}

#[derive(Clone, Copy)]
enum Holder {
    Local { instance: usize, local: Local },
    Cell(Cell),
}

/// A place where a variable is kept, with what it may hold.
pub(crate) struct Holding<'a> {
    holder: Holder,
    pub value: &'a Value,
}

/// Each instance's local, or each cell, that is this variable.
pub(crate) fn holdings<'a>(from: &Reduced, flow: &'a Flow, variable: &Target) -> Vec<Holding<'a>> {
    if let &Target::Local(id, local) = variable {
        let holding = |instance: usize| {
            let value = flow.instances[instance].values.get(local.index())?;
            Some(Holding { holder: Holder::Local { instance, local }, value })
        };
        let is_of_procedure = |&at: &usize| from.origins[flow.id(at).index()].id == id;
        return (0..flow.instances.len()).filter(is_of_procedure).filter_map(holding).collect();
    }
    let cells =
        flow.cells.iter().filter(|(cell, _)| cell.target(flow.model).as_ref() == Some(variable));
    cells.map(|(&cell, value)| Holding { holder: Holder::Cell(cell), value }).collect()
}

impl Typing {
    pub fn new(
        from: &Reduced,
        flow: &Flow,
        graph: &Graph,
        bindings: &[Binding],
        tables: &mut Tables,
    ) -> Result<Self, Conflict> {
        let (groups, reasons) = Default::default();
        let mut typing = Self { sorts: vec![None; graph.kinds.len()], groups, reasons };
        let mut pending = VecDeque::new();
        let nodes = |Holding { holder, value }| {
            contents(flow, graph, value).into_iter().chain(match holder {
                Holder::Local { instance, local } => Some(graph.local(instance, local)),
                Holder::Cell(cell) => graph.cell(cell),
            })
        };
        let of_numbers = bindings.iter().enumerate().filter(|(_, binding)| binding.model.is_none());
        for (position, binding) in of_numbers {
            let held = binding.variables.iter().flat_map(|variable| holdings(from, flow, variable));
            for node in held.flat_map(nodes).filter(|&node| graph.kinds[node] != Kind::Ref) {
                let sort = tables.sort(binding.family, graph.kinds[node]);
                if typing.sorts[node].replace(sort).is_some_and(|old| old != sort) {
                    let second = BindingFlow { binding: position, places: Vec::new() };
                    return Err(Conflict { flows: [typing.flow_to(flow, node), second] });
                }
                typing.reasons.insert(node, Reason::Bound(position));
                pending.push_back(node);
            }
        }
        typing.propagate(flow, graph, tables, pending)?;
        typing.reach_inputs(flow, graph, tables);
        Ok(typing)
    }

    fn propagate(
        &mut self,
        flow: &Flow,
        graph: &Graph,
        tables: &mut Tables,
        mut pending: VecDeque<Node>,
    ) -> Result<(), Conflict> {
        while let Some(node) = pending.pop_front() {
            for &edge in &graph.leaving[node] {
                let is_bound = matches!(self.reasons.get(&edge.to), Some(Reason::Bound(_)));
                if graph.is_pure[edge.to] || is_bound {
                    continue;
                }
                let Some(sort) = self.sorts[node] else { continue };
                let new = tables.sort(tables.sorts[sort].family, graph.kinds[edge.to]);
                // Of two abstractions that meet, the coarser goes on.
                match self.sorts[edge.to] {
                    Some(old) if old == new || tables.refines(new, old) => continue,
                    Some(old) if !tables.refines(old, new) => {
                        let (first, mut second) =
                            (self.flow_to(flow, edge.to), self.flow_to(flow, node));
                        second.places.extend(place(flow, edge.site));
                        second.places.dedup();
                        return Err(Conflict { flows: [first, second] });
                    }
                    _ => self.sorts[edge.to] = Some(new),
                }
                self.reasons.insert(edge.to, Reason::Flows(edge));
                pending.push_back(edge.to);
            }
        }
        Ok(())
    }

    /// The binding whose values get to a node, and the places on their way.
    fn flow_to(&self, flow: &Flow, mut node: Node) -> BindingFlow {
        let mut places = Vec::new();
        for _ in 0..self.reasons.len() {
            let Reason::Flows(edge) = self.reasons[&node] else { break };
            places.extend(place(flow, edge.site));
            node = edge.from;
        }
        places.reverse();
        places.dedup();
        let binding = if let Reason::Bound(position) = self.reasons[&node] { position } else { 0 };
        BindingFlow { binding, places }
    }

    /// The nodes without a sort to which values flow from these.
    pub fn downstream(&self, graph: &Graph, first: impl IntoIterator<Item = Node>) -> Vec<Node> {
        let (mut reached, mut pending) = (indexmap::IndexSet::new(), Vec::from_iter(first));
        while let Some(node) = pending.pop() {
            if self.sorts[node].is_none() && !graph.is_pure[node] && reached.insert(node) {
                pending.extend(graph.leaving[node].iter().map(|edge| edge.to));
            }
        }
        reached.into_iter().collect()
    }

    /// An input that goes to a token is a token from the start, and wherever else it goes.
    fn reach_inputs(&mut self, flow: &Flow, graph: &Graph, tables: &mut Tables) {
        let inputs = wide_choices(flow, WIDE).map(|(site, to)| graph.local(site.instance, to));
        let downstream = self.downstream(graph, inputs);
        let mut sources = FxHashMap::<_, Vec<_>>::default();
        let edges = || downstream.iter().flat_map(|&node| &graph.leaving[node]);
        edges().for_each(|edge| sources.entry(edge.to).or_default().push(edge.from));
        let mut sorted: Vec<_> =
            edges().map(|edge| edge.to).filter(|&node| self.sorts[node].is_some()).collect();
        for is_forward in [false, true] {
            let mut next = 0;
            while let Some(&node) = sorted.get(next) {
                let family = self.sorts[node].map(|sort| tables.sorts[sort].family);
                let others = match is_forward {
                    true => graph.leaving[node].iter().map(|edge| edge.to).collect(),
                    false => sources.remove(&node).unwrap_or_default(),
                };
                for other in others {
                    if self.sorts[other].is_none() && !graph.is_pure[other] {
                        self.sorts[other] =
                            family.map(|family| tables.sort(family, graph.kinds[other]));
                        sorted.push(other);
                    }
                }
                next += 1;
            }
        }
    }
}

/// Of a command in the user's code.
pub(crate) fn place(flow: &Flow, site: Site) -> Option<Place> {
    let file = flow.model[flow.id(site.instance)].file.clone()?;
    Some(Place { file, line: flow.command(site).line })
}
