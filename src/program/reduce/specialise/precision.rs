//! Chooses abstractions for unbounded inputs: intervals that are cut where the program compares,
//! times the residues that it takes.

use std::collections::BTreeSet;

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::graph::Node;
use super::numbers::value_of;
use super::typing::wide_choices;
use super::{Plan, Product};
use crate::logic::concrete::{Format, Value};
use crate::program::bir::{Binary, Builtin, Kind, Local, Op, Target, Test};
use crate::program::flow::{Interval, Site};

/// With these a product has few enough tokens for its tables to be proved in seconds.
const MOST_TOKENS: usize = 96;
const LARGEST_MODULUS: i128 = 16;

/// What a spurious run shows that a group should tell apart.
pub(crate) struct Refinement {
    pub group: usize,
    pub split: Split,
}

/// A way to divide tokens.
#[derive(Clone, Debug)]
pub(crate) enum Split {
    /// The values below this one from the others.
    Cut(Value),
    Modulus(i128),
}

/// Variables that get one abstraction, since values flow between them or are compared.
struct Group {
    kind: Kind,
    nodes: Vec<Node>,
    /// Integers, or the ranks of floats.
    cuts: BTreeSet<i128>,
    modulus: i128,
}

#[derive(Default)]
pub(crate) struct Precision {
    groups: Vec<Group>,
}

impl Group {
    fn format(&self) -> Format {
        if self.kind == Kind::Float { Format::Single } else { Format::Double }
    }

    /// Whether that makes it finer.
    fn refine(&mut self, split: &Split) -> bool {
        let fits = |cuts: usize, modulus: i128| (cuts + 1) * modulus as usize <= MOST_TOKENS;
        let cut = match split {
            Split::Modulus(new) => {
                let mut common =
                    (1..=LARGEST_MODULUS).filter(|modulus| modulus % self.modulus == 0);
                let found = common.find(|modulus| modulus.checked_rem(*new) == Some(0));
                let found = found
                    .filter(|&modulus| self.kind.is_integer() && fits(self.cuts.len(), modulus));
                return found.is_some_and(|modulus| {
                    std::mem::replace(&mut self.modulus, modulus) != modulus
                });
            }
            Split::Cut(Value::Integer(integer)) if self.kind.is_integer() => {
                let whole = Interval::of_kind(self.kind);
                i128::try_from(integer).ok().filter(|&cut| whole.low < cut && cut <= whole.high)
            }
            Split::Cut(Value::Float(float)) if !self.kind.is_integer() => {
                // The two zeros are equal.
                let rounded = self.format().round(float.get() + 0.0);
                rounded.get().is_finite().then(|| rounded.rank().into())
            }
            Split::Cut(_) => None,
        };
        cut.is_some_and(|cut| fits(self.cuts.len() + 1, self.modulus) && self.cuts.insert(cut))
    }

    fn abstraction(&self) -> Product {
        let value = |&cut: &i128| match self.kind.is_integer() {
            true => Value::Integer(cut.into()),
            false => Value::Float(self.format().with_rank(cut as i64)),
        };
        Product::partition(self.cuts.iter().map(value).collect(), self.modulus)
    }
}

impl Split {
    /// The cuts that decide a test of a variable against a value.
    pub fn of_test(test: Test, value: &Value) -> Vec<Self> {
        let next = match value {
            Value::Float(float) if float.get().is_finite() => {
                let rounded = float.format().round(float.get() + 0.0);
                Value::Float(rounded.format().with_rank(rounded.rank() + 1))
            }
            Value::Integer(integer) => Value::Integer(integer + 1),
            _ => return Vec::new(),
        };
        let cuts = match test {
            Test::Lt | Test::Ge => vec![value.clone()],
            Test::Le | Test::Gt => vec![next],
            Test::Eq | Test::Ne => vec![value.clone(), next],
        };
        cuts.into_iter().map(Self::Cut).collect()
    }
}

impl Precision {
    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    /// Whether any group becomes finer.
    pub fn refine(&mut self, refinements: &[Refinement]) -> bool {
        let mut is_finer = false;
        for Refinement { group, split } in refinements {
            is_finer |= self.groups[*group].refine(split);
        }
        is_finer
    }
}

impl Plan<'_> {
    /// For the choices of more than `most` values that no binding covers. Unless it `is_eager`, only
    /// for those whose bounds are constants, since the others may well be narrow.
    pub fn initial_precision(&self, most: u32, is_eager: bool) -> Precision {
        let (flow, graph) = (self.flow, &self.graph);
        let is_fixed = |site| (0..2).all(|at| graph.operand(flow, site, at).is_none());
        let inputs =
            wide_choices(flow, most.into()).filter(|&(site, _)| is_eager || is_fixed(site));
        let mut nodes =
            self.typing.tainted(graph, inputs.map(|(site, to)| graph.local(site.instance, to)));
        let is_comparison = |site: &Site| match flow.command(*site).op {
            Op::Binary(op) => op.is_comparison(),
            ref op => matches!(op, Op::Branch(..)),
        };
        let both = |site| graph.operand(flow, site, 0).zip(graph.operand(flow, site, 1));
        let compared: Vec<_> = flow
            .sites()
            .filter(is_comparison)
            .filter_map(both)
            .flat_map(|(a, b)| [(a, b), (b, a)])
            .collect();
        // A counter that runs up to an input has as many values.
        let counts = |node: Node| graph.leaving[node].iter().any(|edge| edge.to == node);
        let counters =
            compared.iter().filter(|&&(input, other)| nodes.contains(&input) && counts(other));
        nodes = self
            .typing
            .tainted(graph, counters.map(|&(_, counter)| counter).chain(nodes.iter().copied()));

        let mut classes = UnionFind::new(graph.kinds.len());
        let members: rustc_hash::FxHashSet<_> = nodes.iter().copied().collect();
        let mut namesakes = FxHashMap::default();
        let named = self.named().into_iter().filter(|&(node, _)| members.contains(&node));
        let named = named.map(|(node, name)| (node, *namesakes.entry(name).or_insert(node)));
        for (a, b) in graph.edges().map(|edge| (edge.from, edge.to)).chain(compared).chain(named) {
            if members.contains(&a) && members.contains(&b) && graph.kinds[a] == graph.kinds[b] {
                classes.union(a, b);
            }
        }
        let (mut precision, mut positions) = (Precision::default(), FxHashMap::default());
        for node in nodes {
            let at = *positions.entry(classes.find_mut(node)).or_insert(precision.groups.len());
            if at == precision.groups.len() {
                let (nodes, cuts) = Default::default();
                precision.groups.push(Group { kind: graph.kinds[node], nodes, cuts, modulus: 1 });
            }
            precision.groups[at].nodes.push(node);
        }
        for site in flow.sites() {
            for (node, splits) in self.splits(site).filter(|&(node, _)| members.contains(&node)) {
                let group = &mut precision.groups[positions[&classes.find_mut(node)]];
                splits.iter().for_each(|split| _ = group.refine(split));
            }
        }
        precision
    }

    /// What a command needs to know of its operands, and what is known of a choice.
    fn splits(&self, site: Site) -> impl Iterator<Item = (Node, Vec<Split>)> {
        let (flow, command) = (self.flow, self.flow.command(site));
        let literal = move |at: usize| {
            let operand = flow.folded(site.instance, *command.operands.get(at)?);
            (operand.local().is_none() && operand.kind(&[]) != Kind::Ref).then(|| value_of(operand))
        };
        let integer =
            move |at| literal(at).and_then(|value| i128::try_from(value.as_integer()?).ok());
        let number = |value: i64| Value::Integer(value.into());
        let of_operand = move |at: usize| {
            let against = |test| literal(1 - at).map(|value| Split::of_test(test, &value));
            match (&command.op, at) {
                (&Op::Branch(test, _), 0) => against(test),
                (&Op::Branch(test, _), _) => against(test.mirrored()),
                (Op::Binary(op), _) if op.is_comparison() => against(Test::Eq),
                (Op::Switch(cases, _), _) => Some(
                    cases
                        .iter()
                        .flat_map(|&(case, _)| Split::of_test(Test::Eq, &number(case.into())))
                        .collect(),
                ),
                (Op::Binary(Binary::Div | Binary::Rem), 1) => {
                    Some(Split::of_test(Test::Eq, &number(0)))
                }
                (Op::Binary(Binary::Rem), _) => {
                    Some(vec![Split::Cut(number(0)), Split::Modulus(integer(1)?.abs())])
                }
                (Op::Binary(Binary::And), _) => {
                    let mask = u32::try_from(integer(1 - at)?).ok()?;
                    Some(vec![Split::Modulus(1 << (u32::BITS - mask.leading_zeros()))])
                }
                _ => None,
            }
        };
        let operands =
            (0..2).filter_map(move |at| self.graph.operand(flow, site, at).zip(Some(at)));
        let chosen = command.to.filter(|_| command.op == Builtin::Choose.into()).map(|to| {
            let ends = [(Test::Ge, literal(0)), (Test::Le, literal(1))].into_iter();
            let cuts =
                ends.filter_map(|(test, bound)| Some(Split::of_test(test, &bound?))).flatten();
            (self.graph.local(site.instance, to), cuts.collect())
        });
        operands.filter_map(move |(node, at)| Some((node, of_operand(at)?))).chain(chosen)
    }

    /// The variables that have names.
    fn named(&self) -> Vec<(Node, Target)> {
        let (flow, mut all) = (self.flow, Vec::new());
        for (at, instance) in flow.instances.iter().enumerate() {
            let (locals, id) = (
                flow.code(at).locals.iter().zip((0..).map(Local)),
                self.from.origins[instance.id.index()].id,
            );
            let named = locals
                .filter(|local| local.0.name.is_some() && flow.model[instance.id].file.is_some());
            all.extend(
                named.map(|(_, local)| (self.graph.local(at, local), Target::Local(id, local))),
            );
        }
        all.extend(
            self.graph
                .cells
                .keys()
                .filter_map(|&cell| self.graph.cell(cell).zip(cell.target(flow.model))),
        );
        all.sort();
        all
    }

    /// Takes a precision in the place of any earlier one, and gives the variables with their abstractions.
    pub fn adopt(&mut self, precision: &Precision) -> Vec<(Target, Product)> {
        let abstractions: Vec<_> = precision.groups.iter().map(Group::abstraction).collect();
        for (at, group) in precision.groups.iter().enumerate() {
            let family = self.tables.library.standard(&abstractions[at]);
            let sort = self.tables.sort(family, group.kind);
            for &node in &group.nodes {
                self.typing.sorts[node] = Some(sort);
                self.typing.groups.insert(node, at);
            }
        }
        let bind =
            |(node, target)| Some((target, abstractions[*self.typing.groups.get(&node)?].clone()));
        self.named().into_iter().filter_map(bind).collect()
    }
}
