//! The Horn clauses of a symbolic graph, over integers alone.
//!
//! A relation does not take an array, but any index `k` and the element there (Monniaux and Gonnord,
//! SAS 2016). A clause then has its premises once for each index that it reads.

use std::fmt::Write;

use indexmap::IndexSet;

use super::Invariants;
use crate::logic::solver::Expression;
use crate::program::bir::{Binary, reaching};
use crate::program::checker::Property;
use crate::program::flow::Interval;
use crate::program::symbolic::{Edge, Encoder, Goal, Graph, Operator, Sort, Target, Term, Theory};

/// A premise is left out for any further indices, which only loses precision.
const MOST_INSTANCES: usize = 8;
/// With more numbers than this, a relation has no products.
const MOST_FACTORS: usize = 4;

/// A variable is given by its position among those of the location.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Parameter {
    Number(usize),
    /// Only if the program multiplies variables.
    Product(usize, usize),
    Index,
    Element(usize),
}

pub(super) struct Relation {
    pub name: String,
    pub location: usize,
    pub parameters: Vec<Parameter>,
    /// From the ranges of its variables. Each clause may rely on them.
    pub ranges: Vec<Expression>,
}

pub(super) struct Application {
    pub relation: usize,
    pub arguments: Vec<String>,
}

/// It has a head or a goal.
pub(super) struct Clause<'g> {
    pub encoder: Encoder<'g>,
    pub premises: Vec<Application>,
    pub guard: String,
    pub head: Option<Application>,
    pub goal: Option<&'g Goal>,
}

pub(super) struct System<'g> {
    pub graph: &'g Graph<'g>,
    pub relations: Vec<Relation>,
    pub clauses: Vec<Clause<'g>>,
}

impl Relation {
    /// Floats are left out, and so may be anything.
    fn new(graph: &Graph, number: usize, location: usize, has_products: bool) -> Self {
        let (terms, variables) = (&graph.executor.terms, &graph.locations[location].variables);
        let (mut parameters, mut elements, mut ranges) = (Vec::new(), Vec::new(), Vec::new());
        for (position, variable) in variables.iter().enumerate() {
            if let Some(range) = variable.range {
                let (whole, name) = (
                    Interval::of_kind(terms.kind(variable.term)),
                    Expression::Variable(parameters.len()),
                );
                let ends = [(">=", range.low, whole.low), ("<=", range.high, whole.high)];
                let ends = ends.into_iter().filter(|(_, end, limit)| end != limit);
                ranges.extend(ends.map(|(test, end, _)| {
                    Expression::apply(test, [name.clone(), Expression::Number(end)])
                }));
                parameters.push(Parameter::Number(position));
            } else if matches!(terms[variable.term].sort, Sort::Array(kind) if kind.is_integer()) {
                elements.push(Parameter::Element(position));
            }
        }
        let factors =
            Vec::from_iter((0..variables.len()).filter(|&at| variables[at].range.is_some()));
        for (count, &left) in
            (1..).zip(&factors).filter(|_| has_products && factors.len() <= MOST_FACTORS)
        {
            parameters
                .extend(factors[..count].iter().map(|&right| Parameter::Product(right, left)));
        }
        parameters.extend((!elements.is_empty()).then_some(Parameter::Index));
        parameters.extend(elements);
        Self { name: format!("at{number}"), location, parameters, ranges }
    }

    pub fn positions(&self, is_meant: impl Fn(Parameter) -> bool) -> Vec<usize> {
        (0..self.parameters.len()).filter(|&at| is_meant(self.parameters[at])).collect()
    }

    fn has_index(&self) -> bool {
        self.parameters.contains(&Parameter::Index)
    }

    /// `values` has a term for each variable of the location.
    fn arguments(&self, values: &[Term], index: &str, encoder: &mut Encoder) -> Vec<String> {
        let argument = |parameter: &Parameter| match *parameter {
            Parameter::Number(variable) => encoder.text(values[variable]),
            Parameter::Product(left, right) => encoder.product(values[left], values[right]),
            Parameter::Index => index.to_owned(),
            Parameter::Element(variable) => encoder.element(values[variable], index),
        };
        self.parameters.iter().map(argument).collect()
    }
}

impl Application {
    /// That all these formulas are true of its arguments.
    pub fn satisfies<'e>(&self, formulas: impl IntoIterator<Item = &'e Expression>) -> String {
        let texts =
            Vec::from_iter(formulas.into_iter().map(|formula| formula.smtlib(&self.arguments)));
        match &texts[..] {
            [] => "true".to_owned(),
            [only] => only.clone(),
            _ => format!("(and {})", texts.join(" ")),
        }
    }
}

impl Clause<'_> {
    pub fn bears_on(&self, properties: &[Property]) -> bool {
        self.goal.is_none_or(|goal| goal.bears_on(properties))
    }
}

impl<'g> System<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        let (reached, terms) = (Vec::from_iter(graph.reached()), &graph.executor.terms);
        let has_products = graph.terms().into_iter().any(|term| {
            matches!(terms[term].operator, Operator::Binary(Binary::Mul, _))
                && terms.is_integer(term)
                && !terms.is_linear(term)
        });
        let relations = reached
            .iter()
            .enumerate()
            .map(|(number, &location)| Relation::new(graph, number, location, has_products));
        let mut system = Self { graph, relations: relations.collect(), clauses: Vec::new() };
        let relation_of = |location| reached.binary_search(&location).expect("it is reached");
        system.clauses = graph.edges.iter().map(|edge| system.clause(edge, relation_of)).collect();
        system
    }

    fn clause(&self, edge: &'g Edge, relation_of: impl Fn(usize) -> usize) -> Clause<'g> {
        let (locations, mut encoder) =
            (&self.graph.locations, Encoder::new(&self.graph.executor.terms, Theory::Integers));
        let source = edge.source.map(|at| {
            (at, Vec::from_iter(locations[at].variables.iter().map(|variable| variable.term)))
        });
        let calls =
            edge.calls.iter().map(|call| (call.location, locations[call.location].arguments(call)));
        let atoms = Vec::from_iter(
            source.into_iter().chain(calls).map(|(at, values)| (relation_of(at), values)),
        );
        let guard = encoder.text(edge.guard);
        let mut any_index = None;
        let mut apply = |relation: usize,
                         values: &[Term],
                         index: Option<&str>,
                         encoder: &mut Encoder| {
            let relation_itself = &self.relations[relation];
            let index = match index {
                None if relation_itself.has_index() => {
                    any_index.get_or_insert_with(|| encoder.variable("k", None))
                }
                _ => index.unwrap_or_default(),
            };
            Application { relation, arguments: relation_itself.arguments(values, index, encoder) }
        };
        let head = edge.head().map(|atom| {
            apply(
                relation_of(atom.location),
                &locations[atom.location].arguments(atom),
                None,
                &mut encoder,
            )
        });
        let (indexed, plain): (Vec<_>, Vec<_>) =
            atoms.iter().partition(|&&(relation, _)| self.relations[relation].has_index());
        let mut premises = Vec::from_iter(
            plain.iter().map(|(relation, values)| apply(*relation, values, None, &mut encoder)),
        );
        let mut used = IndexSet::new();
        while let Some(index) = encoder
            .indices()
            .into_iter()
            .find(|index| !used.contains(index))
            .filter(|_| used.len() < MOST_INSTANCES)
        {
            premises.extend(
                indexed
                    .iter()
                    .map(|(relation, values)| apply(*relation, values, Some(&index), &mut encoder)),
            );
            used.insert(index);
        }
        if used.is_empty() {
            premises.extend(
                indexed
                    .iter()
                    .map(|(relation, values)| apply(*relation, values, None, &mut encoder)),
            );
        }
        let goal = if let Target::Goal(goal) = &edge.target { Some(goal) } else { None };
        Clause { encoder, premises, guard, head, goal }
    }

    pub fn has_arrays(&self) -> bool {
        self.relations.iter().any(Relation::has_index)
    }

    /// A clause's guard, and what is known of its premises.
    pub fn body(&self, clause: &Clause, known: &Invariants) -> Vec<String> {
        let premise = |premise: &Application| {
            premise.satisfies(
                self.relations[premise.relation].ranges.iter().chain(&known[premise.relation]),
            )
        };
        clause
            .premises
            .iter()
            .map(premise)
            .chain([clause.guard.clone()])
            .filter(|truth| truth != "true")
            .collect()
    }

    /// For each relation, whether a goal of these properties depends on it.
    pub fn cone(&self, properties: &[Property]) -> Vec<bool> {
        let (mut sources, mut pending) = (vec![Vec::new(); self.relations.len()], Vec::new());
        for clause in self.clauses.iter().filter(|clause| clause.bears_on(properties)) {
            let premises = clause.premises.iter().map(|premise| premise.relation);
            clause
                .head
                .as_ref()
                .map_or(&mut pending, |head| &mut sources[head.relation])
                .extend(premises);
        }
        reaching(&sources, pending)
    }

    /// The declarations and the clauses on which the goals of some properties depend.
    pub fn horn(
        &self,
        known: &Invariants,
        properties: &[Property],
        comment: &dyn Fn(usize) -> String,
    ) -> String {
        let (mut script, is_needed) = (String::new(), self.cone(properties));
        for (position, relation) in
            self.relations.iter().enumerate().filter(|&(at, _)| is_needed[at])
        {
            let sorts = vec!["Int"; relation.parameters.len()].join(" ");
            let _ = writeln!(
                script,
                "{}(declare-fun {} ({sorts}) Bool)",
                comment(position),
                relation.name
            );
        }
        let atom = |Application { relation, arguments }: &Application| match &arguments[..] {
            [] => self.relations[*relation].name.clone(),
            _ => format!("({} {})", self.relations[*relation].name, arguments.join(" ")),
        };
        for clause in &self.clauses {
            if !clause.bears_on(properties)
                || clause.head.as_ref().is_some_and(|head| !is_needed[head.relation])
            {
                continue;
            }
            let body = clause
                .premises
                .iter()
                .map(atom)
                .chain(self.body(clause, known))
                .chain(clause.encoder.facts());
            let body = Vec::from_iter(body).join(" ");
            let head = clause.head.as_ref().map_or("false".to_owned(), atom);
            let formula = clause.encoder.closed(&format!("(=> (and true {body})\n      {head})"));
            let variables = Vec::from_iter(
                clause.encoder.variables.iter().map(|(name, sort)| format!("({name} {sort})")),
            );
            let _ = match &variables[..] {
                [] => writeln!(script, "(assert {formula})"),
                _ => writeln!(script, "(assert (forall ({})\n  {formula}))", variables.join(" ")),
            };
        }
        script
    }
}
