//! Counterexample-guided abstraction refinement (CEGAR; Clarke, Grumberg, Jha, Lu and Veith, CAV
//! 2000) for unbounded inputs.
//!
//! The variables that such inputs reach are put in groups. A [`Precision`] gives each group an
//! abstraction: intervals times residues. At first the intervals are cut where the program compares
//! with a constant, and the modulus is that of its remainders. Each spurious counterexample then
//! adds [`Refinement`]s.

use std::collections::BTreeSet;

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::typing::wide_choices;
use super::{Node, Plan, Product, value_of};
use crate::logic::concrete::{Format, Value};
use crate::program::bir::{Binary, Builtin, Kind, Local, Op, Target, Test};
use crate::program::flow::{Cell, Interval, Site};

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

/// The abstractions that are inferred so far.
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
                let common = (1..=LARGEST_MODULUS).find(|multiple| {
                    multiple % self.modulus == 0 && multiple.checked_rem(*new) == Some(0)
                });
                return common.is_some_and(|common| {
                    self.kind.is_integer()
                        && fits(self.cuts.len(), common)
                        && std::mem::replace(&mut self.modulus, common) != common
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
    /// For the choices of more than `most` values that no binding covers. Unless it `is_eager`,
    /// only for those whose bounds are constants, since the others may well be narrow.
    pub fn initial_precision(&self, most: u32, is_eager: bool) -> Precision {
        let (flow, graph, typing) = (self.flow, &self.graph, &self.typing);
        let is_fixed = |site| (0..2).all(|at| graph.operand(flow, site, at).is_none());
        let inputs =
            wide_choices(flow, most.into()).filter(|&(site, _)| is_eager || is_fixed(site));
        let nodes =
            typing.downstream(graph, inputs.map(|(site, to)| graph.local(site.instance, to)));
        let is_comparison = |site: &Site| match flow.command(*site).op {
            Op::Binary(op) => op.is_comparison(),
            ref op => matches!(op, Op::Branch(..)),
        };
        let both = |site| graph.operand(flow, site, 0).zip(graph.operand(flow, site, 1));
        let compared = flow.sites().filter(is_comparison).filter_map(both);
        let compared: Vec<_> =
            compared.flat_map(|(left, right)| [(left, right), (right, left)]).collect();
        // A counter that runs up to an input has as many values.
        let counts = |node: Node| graph.leaving[node].iter().any(|edge| edge.to == node);
        let counters =
            compared.iter().filter(|&&(input, other)| nodes.contains(&input) && counts(other));
        let nodes = typing
            .downstream(graph, counters.map(|&(_, counter)| counter).chain(nodes.iter().copied()));

        let mut classes = UnionFind::new(graph.kinds.len());
        let members: FxHashSet<_> = nodes.iter().copied().collect();
        // All instances of a variable get one abstraction, so that a `bind` line can say it.
        let mut namesakes = FxHashMap::default();
        let named = self.named().into_iter().filter(|&(node, _)| members.contains(&node));
        let named = named.map(|(node, name)| (node, *namesakes.entry(name).or_insert(node)));
        let edges = graph.edges().map(|edge| (edge.from, edge.to));
        for (one, other) in edges.chain(compared).chain(named) {
            let are_members = members.contains(&one) && members.contains(&other);
            if are_members && graph.kinds[one] == graph.kinds[other] {
                classes.union(one, other);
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
            let chosen = flow.command(site).to.filter(|_| flow.is_any(site, &[Builtin::Choose]));
            let mut refine = |node: Option<Node>, splits: &dyn Fn() -> Option<Vec<Split>>| {
                if let Some(node) = node.filter(|node| members.contains(node)) {
                    let group = &mut precision.groups[positions[&classes.find_mut(node)]];
                    splits().iter().flatten().for_each(|split| _ = group.refine(split));
                }
            };
            for at in 0..2 {
                refine(graph.operand(flow, site, at), &|| self.operand_splits(site, at));
            }
            // The bounds of a choice.
            for (at, test) in [(0, Test::Ge), (1, Test::Le)] {
                let node = chosen.map(|to| graph.local(site.instance, to));
                refine(node, &|| Some(Split::of_test(test, &self.literal(site, at)?)));
            }
        }
        precision
    }

    /// The value of an operand that is always the same number.
    fn literal(&self, site: Site, position: usize) -> Option<Value> {
        let operand =
            self.flow.folded(site.instance, *self.flow.command(site).operands.get(position)?);
        (operand.local().is_none() && operand.kind(&[]) != Kind::Ref).then(|| value_of(operand))
    }

    /// What a command needs to know of its first or second operand.
    fn operand_splits(&self, site: Site, position: usize) -> Option<Vec<Split>> {
        let other = self.literal(site, 1 - position);
        let integer = other.as_ref().and_then(|value| i128::try_from(value.as_integer()?).ok());
        let equals = |value: i32| Split::of_test(Test::Eq, &Value::Integer(value.into()));
        Some(match (&self.flow.command(site).op, position) {
            (&Op::Branch(test, _), 0) => Split::of_test(test, &other?),
            (&Op::Branch(test, _), _) => Split::of_test(test.mirrored(), &other?),
            (Op::Binary(op), _) if op.is_comparison() => Split::of_test(Test::Eq, &other?),
            (Op::Switch(cases, _), _) => cases.iter().flat_map(|&(case, _)| equals(case)).collect(),
            (Op::Binary(Binary::Div | Binary::Rem), 1) => equals(0),
            (Op::Binary(Binary::Rem), _) => {
                vec![Split::Cut(Value::Integer(0.into())), Split::Modulus(integer?.abs())]
            }
            (Op::Binary(Binary::And), _) => {
                let mask = u32::try_from(integer?).ok()?;
                vec![Split::Modulus(1 << (u32::BITS - mask.leading_zeros()))]
            }
            _ => return None,
        })
    }

    /// The variables that have names.
    fn named(&self) -> Vec<(Node, Target)> {
        let (flow, graph, mut named) = (self.flow, &self.graph, Vec::new());
        for (at, instance) in flow.instances.iter().enumerate() {
            let id = self.from.origins[instance.id.index()].id;
            for (local, variable) in (0..).map(Local).zip(&flow.code(at).locals) {
                if variable.name.is_some() && flow.model[instance.id].file.is_some() {
                    named.push((graph.local(at, local), Target::Local(id, local)));
                }
            }
        }
        let target = |&cell: &Cell| graph.cell(cell).zip(cell.target(flow.model));
        named.extend(graph.cells.keys().filter_map(target));
        named.sort();
        named
    }

    /// Takes a precision in the place of any earlier one, and gives the variables with their
    /// abstractions.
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

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::Arc;

    use crate::abstraction::{Cell, Domain, Operation, Table};
    use crate::base::deadline::Deadline;
    use crate::logic::concrete::{self, Type};
    use crate::program::bir::parsed;
    use crate::program::flow::Flow;
    use crate::program::reduce::{Family, Library, Reduced};

    struct NoLibrary;

    impl Library for NoLibrary {
        fn standard(&mut self, _: &Product) -> Family {
            Family(0)
        }
        fn domain(&mut self, _: Family, _: Type) -> Option<Arc<Domain>> {
            None
        }
        fn compiled(&self, _: Family, _: Type, _: concrete::Op) -> Option<Vec<Cell>> {
            None
        }
        fn derive(&mut self, _: Vec<Operation>) -> Vec<Option<Vec<Cell>>> {
            Vec::new()
        }
        fn methods(&mut self, _: Family, _: &str) -> Option<Table> {
            None
        }
    }

    /// The precision for a `main` in which `%x` and `%y` are unbounded inputs. A semicolon ends a
    /// line.
    fn inferred(commands: &str) -> Precision {
        let main = format!(
            "proc main(); local %x: int, %y: int, %r: int
            %x = choose(-2147483648, 2147483647); %y = choose(0, 2147483647); {commands}; done:; return"
        );
        let whole = Reduced::whole(&parsed(&main.replace(';', "\n")).unwrap());
        let flow = Flow::new(&whole.model, Deadline::NEVER).unwrap();
        let library = &mut NoLibrary;
        Plan::new(&whole, &flow, &[], library).ok().unwrap().initial_precision(1000, true)
    }

    fn abstractions(precision: &Precision) -> Vec<String> {
        let mut all: Vec<_> =
            precision.groups.iter().map(|group| group.abstraction().to_string()).collect();
        all.sort();
        all
    }

    #[test]
    fn cuts_are_where_the_program_compares() {
        let precision = inferred("if %x > 9 goto done; if 5 == %x goto done; %r = %y % 4");
        assert_eq!(abstractions(&precision), ["Intervals(0) * Modulo(4)", "Intervals(5, 6, 10)"]);
    }

    #[test]
    fn variables_that_are_compared_share_their_cuts() {
        let precision = inferred("if %x < 7 goto done; if %x < %y goto done");
        assert_eq!(abstractions(&precision), ["Intervals(0, 7)"]);
    }

    #[test]
    fn refinement_ends_at_the_most_tokens() {
        let mut precision = inferred("if %x < %y goto done");
        let mut refine = |split| precision.refine(&[Refinement { group: 0, split }]);
        let are_finer = [2, 3, 2, 5].map(|modulus| refine(Split::Modulus(modulus)));
        assert_eq!(are_finer, [true, true, false, false]);
        let added = (0..100).filter(|&cut| refine(Split::Cut(Value::Integer(cut.into())))).count();
        // There was a cut at zero, and each interval has six residues.
        assert_eq!((added + 2) * 6, MOST_TOKENS);
    }
}
