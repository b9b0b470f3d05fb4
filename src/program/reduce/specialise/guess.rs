//! Chooses abstractions for unbounded inputs: intervals that are cut where the program compares,
//! times the residues that it takes.

use std::collections::BTreeSet;

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::Plan;
use super::graph::Node;
use super::numbers::value_of;
use super::typing::wide_choices;
use crate::logic::concrete::{Format, Value};
use crate::program::bir::{Binary, Builtin, Kind, Local, Op, Target, Test};
use crate::program::flow::{Interval, Site};

/// With these a product has few enough tokens for its tables to be proved in seconds.
const MOST_TOKENS: usize = 96;
const LARGEST_MODULUS: i128 = 16;

/// What a spurious run shows that a group should tell apart.
#[derive(Clone, Debug)]
pub(crate) enum Lesson {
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
pub(crate) struct Guess {
    groups: Vec<Group>,
}

impl Group {
    fn format(&self) -> Format {
        if self.kind == Kind::Float { Format::Single } else { Format::Double }
    }

    /// Whether that makes it finer.
    fn learn(&mut self, lesson: &Lesson) -> bool {
        let fits = |cuts: usize, modulus: i128| (cuts + 1) * modulus as usize <= MOST_TOKENS;
        let cut = match lesson {
            Lesson::Modulus(new) => {
                let mut common = (1..=LARGEST_MODULUS).filter(|own| own % self.modulus == 0);
                let found = common.find(|own| own.checked_rem(*new) == Some(0));
                let found =
                    found.filter(|&own| self.kind.is_integer() && fits(self.cuts.len(), own));
                return found.is_some_and(|own| std::mem::replace(&mut self.modulus, own) != own);
            }
            Lesson::Cut(Value::Integer(own)) if self.kind.is_integer() => {
                let whole = Interval::of_kind(self.kind);
                i128::try_from(own).ok().filter(|&own| whole.low < own && own <= whole.high)
            }
            Lesson::Cut(Value::Float(own)) if !self.kind.is_integer() => {
                // The two zeros are equal.
                let own = self.format().round(own.get() + 0.0);
                own.get().is_finite().then(|| own.rank().into())
            }
            Lesson::Cut(_) => None,
        };
        cut.is_some_and(|own| fits(self.cuts.len() + 1, self.modulus) && self.cuts.insert(own))
    }

    fn spelling(&self) -> String {
        let spell = |&own: &i128| match self.kind {
            Kind::Float => format!("{:?}", self.format().with_rank(own as i64).get() as f32),
            Kind::Double => format!("{:?}", self.format().with_rank(own as i64).get()),
            _ => own.to_string(),
        };
        let cuts = self.cuts.iter().map(spell).collect::<Vec<_>>().join(", ");
        let intervals = (!cuts.is_empty()).then(|| format!("Intervals({cuts})"));
        let residues = (self.modulus > 1).then(|| format!("Modulo({})", self.modulus));
        let factors: Vec<_> = intervals.into_iter().chain(residues).collect();
        if factors.is_empty() { "Point".to_owned() } else { factors.join(" * ") }
    }
}

impl Lesson {
    /// The cuts that decide a test of a variable against a value.
    pub fn of_test(test: Test, value: &Value) -> Vec<Self> {
        let next = match value {
            Value::Float(own) if own.get().is_finite() => {
                let own = own.format().round(own.get() + 0.0);
                Value::Float(own.format().with_rank(own.rank() + 1))
            }
            Value::Integer(own) => Value::Integer(own + 1),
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

impl Guess {
    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    /// Whether any group becomes finer.
    pub fn learn(&mut self, lessons: &[(usize, Lesson)]) -> bool {
        lessons.iter().filter(|own| self.groups[own.0].learn(&own.1)).count() > 0
    }
}

impl Plan<'_> {
    /// For the choices of more than `most` values that no binding covers. Unless it `is_eager`, only
    /// for those whose bounds are constants, since the others may well be narrow.
    pub fn guess(&self, most: u32, is_eager: bool) -> Guess {
        let (flow, graph) = (self.flow, &self.graph);
        let is_fixed = |site| (0..2).all(|at| graph.operand(flow, site, at).is_none());
        let inputs = wide_choices(flow, most.into()).filter(|own| is_eager || is_fixed(own.0));
        let mut nodes =
            self.typing.tainted(graph, inputs.map(|own| graph.local(own.0.instance, own.1)));
        let is_comparison = |own: &Site| match flow.command(*own).op {
            Op::Binary(op) => op.is_comparison(),
            ref op => matches!(op, Op::Branch(..)),
        };
        let both = |own| graph.operand(flow, own, 0).zip(graph.operand(flow, own, 1));
        let compared: Vec<_> = flow
            .sites()
            .filter(is_comparison)
            .filter_map(both)
            .flat_map(|(a, b)| [(a, b), (b, a)])
            .collect();
        // A counter that runs up to an input has as many values.
        let counts = |node: Node| graph.leaving[node].iter().any(|own| own.to == node);
        let counters = compared.iter().filter(|own| nodes.contains(&own.0) && counts(own.1));
        nodes = self.typing.tainted(graph, counters.map(|own| own.1).chain(nodes.iter().copied()));

        let mut classes = UnionFind::new(graph.kinds.len());
        let members: rustc_hash::FxHashSet<_> = nodes.iter().copied().collect();
        let mut namesakes = FxHashMap::default();
        let named = self.named().into_iter().filter(|own| members.contains(&own.0));
        let named = named.map(|(node, name)| (node, *namesakes.entry(name).or_insert(node)));
        for (a, b) in graph.edges().map(|own| (own.from, own.to)).chain(compared).chain(named) {
            if members.contains(&a) && members.contains(&b) && graph.kinds[a] == graph.kinds[b] {
                classes.union(a, b);
            }
        }
        let (mut guess, mut positions) = (Guess::default(), FxHashMap::default());
        for node in nodes {
            let at = *positions.entry(classes.find_mut(node)).or_insert(guess.groups.len());
            if at == guess.groups.len() {
                let (nodes, cuts) = Default::default();
                guess.groups.push(Group { kind: graph.kinds[node], nodes, cuts, modulus: 1 });
            }
            guess.groups[at].nodes.push(node);
        }
        for site in flow.sites() {
            for (node, lessons) in self.lessons(site).filter(|own| members.contains(&own.0)) {
                let group = &mut guess.groups[positions[&classes.find_mut(node)]];
                lessons.iter().for_each(|own| _ = group.learn(own));
            }
        }
        guess
    }

    /// What a command needs to know of its operands, and what is known of a choice.
    fn lessons(&self, site: Site) -> impl Iterator<Item = (Node, Vec<Lesson>)> {
        let (flow, command) = (self.flow, self.flow.command(site));
        let literal = move |at: usize| {
            let operand = flow.folded(site.instance, *command.operands.get(at)?);
            (operand.local().is_none() && operand.kind(&[]) != Kind::Ref).then(|| value_of(operand))
        };
        let integer = move |at| literal(at).and_then(|own| i128::try_from(own.as_integer()?).ok());
        let number = |own: i64| Value::Integer(own.into());
        let of_operand = move |at: usize| {
            let against = |test| literal(1 - at).map(|own| Lesson::of_test(test, &own));
            match (&command.op, at) {
                (&Op::Branch(test, _), 0) => against(test),
                (&Op::Branch(test, _), _) => against(test.mirrored()),
                (Op::Binary(op), _) if op.is_comparison() => against(Test::Eq),
                (Op::Switch(cases, _), _) => Some(
                    cases
                        .iter()
                        .flat_map(|own| Lesson::of_test(Test::Eq, &number(own.0.into())))
                        .collect(),
                ),
                (Op::Binary(Binary::Div | Binary::Rem), 1) => {
                    Some(Lesson::of_test(Test::Eq, &number(0)))
                }
                (Op::Binary(Binary::Rem), _) => {
                    Some(vec![Lesson::Cut(number(0)), Lesson::Modulus(integer(1)?.abs())])
                }
                (Op::Binary(Binary::And), _) => {
                    let mask = u32::try_from(integer(1 - at)?).ok()?;
                    Some(vec![Lesson::Modulus(1 << (u32::BITS - mask.leading_zeros()))])
                }
                _ => None,
            }
        };
        let operands =
            (0..2).filter_map(move |at| self.graph.operand(flow, site, at).zip(Some(at)));
        let chosen = command.to.filter(|_| command.op == Builtin::Choose.into()).map(|to| {
            let ends = [(Test::Ge, literal(0)), (Test::Le, literal(1))].into_iter();
            let cuts = ends.filter_map(|own| Some(Lesson::of_test(own.0, &own.1?))).flatten();
            (self.graph.local(site.instance, to), cuts.collect())
        });
        operands.filter_map(move |(node, at)| Some((node, of_operand(at)?))).chain(chosen)
    }

    /// The variables that have names.
    fn named(&self) -> Vec<(Node, Target)> {
        let (flow, mut all) = (self.flow, Vec::new());
        for (at, own) in flow.instances.iter().enumerate() {
            let (locals, id) = (
                flow.code(at).locals.iter().zip((0..).map(Local)),
                self.from.origins[own.id.index()].id,
            );
            let named =
                locals.filter(|local| local.0.name.is_some() && flow.model[own.id].file.is_some());
            all.extend(named.map(|own| (self.graph.local(at, own.1), Target::Local(id, own.1))));
        }
        all.extend(
            self.graph
                .cells
                .keys()
                .filter_map(|&own| self.graph.cell(own).zip(own.target(flow.model))),
        );
        all.sort();
        all
    }

    /// Takes a guess in the place of any earlier one, and gives the variables with their abstractions.
    pub fn adopt(&mut self, guess: &Guess) -> Vec<(Target, String)> {
        let spellings: Vec<_> = guess.groups.iter().map(Group::spelling).collect();
        for (at, group) in guess.groups.iter().enumerate() {
            let family = self.tables.library.standard(&spellings[at]);
            let sort = self.tables.sort(family, group.kind);
            for &node in &group.nodes {
                self.typing.sorts[node] = Some(sort);
                self.typing.groups.insert(node, at);
            }
        }
        let spelt =
            |(node, target)| Some((target, spellings[*self.typing.groups.get(&node)?].clone()));
        self.named().into_iter().filter_map(spelt).collect()
    }
}
