//! The specialiser: puts tokens in the place of numbers, and look-ups in the place of operations.
//!
//! A token is stored as a small number of its variable's own kind, so no type changes.

mod classify;
mod commands;
mod cover;
mod graph;
mod look_up;
mod numbers;
mod operations;
mod precision;
mod predicates;
mod product;
mod tables;
mod typing;

use std::sync::Arc;

use super::Reduced;
use super::assembly::Assembly;
use super::body::Body;
use crate::abstraction::{Cell, Domain, Operation};
use crate::logic::concrete::{self, Type};
use crate::program::bir::{Local, Op, Operand, ProcId, Test};
use crate::program::checker::Place;
use crate::program::flow::{Flow, Mode};
pub(super) use classify::classify;
use commands::Writer;
pub(super) use cover::cover;
use graph::Graph;
pub(super) use numbers::operator;
pub(crate) use numbers::value_of;
pub(crate) use precision::{Precision, Refinement, Split};
use predicates::Predicates;
pub(crate) use product::Product;
use tables::Tables;
use typing::Typing;
pub(super) use typing::{holdings, place};

/// An abstraction as it is written, which has a domain for each type that it suits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Family(pub usize);

/// The compiler, as the specialiser sees it.
pub(crate) trait Library {
    fn standard(&mut self, product: &Product) -> Family;
    /// None, unless it is proved for that type.
    fn domain(&mut self, family: Family, ty: Type) -> Option<Arc<Domain>>;
    /// A table that is compiled into basl.
    fn compiled(&self, family: Family, ty: Type, op: concrete::Op) -> Option<Vec<Cell>>;
    /// The cells of each operation, unless the time runs out.
    fn derive(&mut self, operations: Vec<Operation>) -> Vec<Option<Vec<Cell>>>;
    /// The table of an abstraction of objects, likewise.
    fn methods(&mut self, family: Family, model: &str) -> Option<crate::abstraction::Table>;
}

pub(crate) struct Binding {
    /// Those that hold objects stand for the numbers in those.
    pub variables: Vec<crate::program::bir::Target>,
    pub family: Family,
    /// The model that it extends, if it abstracts objects.
    pub model: Option<&'static str>,
}

/// Two bindings' values meet, and neither abstraction follows from the other.
pub(crate) struct Conflict {
    /// The last place of the second is where they meet.
    pub flows: [BindingFlow; 2],
}

/// The places that the values of a binding pass.
pub(crate) struct BindingFlow {
    /// A position among the bindings.
    pub binding: usize,
    pub places: Vec<Place>,
}

/// An operand as a path's formula has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Term {
    Concrete(Operand),
    /// The value for which the token in a local stands.
    Token(Local),
}

/// What it means for concrete values that a command is about to run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Note {
    /// It copies, stores, loads, passes or returns a token.
    Move,
    /// With the group of the result, if that is guessed.
    Define(Local, Op, Vec<Term>, Option<usize>),
    /// A `choose` between two bounds.
    Input(Local, [Term; 2], Option<usize>),
    Require(Test, Term, Term),
    /// It is a `switch` that picks one of a cell's outcomes, of a test or for a local.
    Decide(Option<Local>),
    /// A mark of the unabstracted model: its predicate, and its test with the operands.
    Observe(u32, Option<ProcId>, Vec<Term>),
}

/// Which variables of a model are abstracted, and how.
pub(crate) struct Plan<'a> {
    from: &'a Reduced,
    flow: &'a Flow<'a>,
    graph: Graph,
    tables: Tables<'a>,
    typing: Typing,
}

impl<'a> Plan<'a> {
    /// `flow` is that of `from`.
    pub fn new(
        from: &'a Reduced,
        flow: &'a Flow<'a>,
        bindings: &[Binding],
        library: &'a mut dyn Library,
    ) -> Result<Self, Conflict> {
        let (graph, mut tables) = (Graph::new(flow), Tables::new(library));
        let typing = Typing::new(from, flow, &graph, bindings, &mut tables)?;
        Ok(Self { from, flow, graph, tables, typing })
    }

    pub fn is_empty(&self) -> bool {
        self.typing.sorts.iter().all(Option::is_none)
    }

    /// None, if the property would be about too many predicates.
    pub fn specialise(&mut self) -> Option<Reduced> {
        loop {
            let reduced = self.write();
            if !self.tables.derive_wanted() {
                return reduced;
            }
        }
    }

    fn write_instance(
        &mut self,
        instance: usize,
        predicates: &Predicates,
        assembly: &mut Assembly,
    ) -> Body {
        let (flow, graph, typing) = (self.flow, &self.graph, &self.typing);
        let body = Body::new(flow.code(instance));
        let site = crate::program::flow::Site { instance, at: 0 };
        Writer { flow, graph, typing, tables: &mut self.tables, body, site }
            .write(predicates, assembly)
    }

    fn write(&mut self) -> Option<Reduced> {
        let (flow, mut predicates) = (self.flow, Predicates::default());
        let mut assembly = Assembly::new(flow);
        let (tests, others): (Vec<_>, Vec<_>) =
            (0..flow.instances.len()).partition(|&at| flow.instances[at].mode == Mode::Test);
        for (instances, are_tests) in [(tests, true), (others, false)] {
            for instance in instances.into_iter().filter(|&at| flow.sites_of(at).next().is_some()) {
                let body = self.write_instance(instance, &predicates, &mut assembly);
                assembly.drafts[instance] =
                    Some(body.finish(self.from, flow.instances[instance].id));
            }
            if are_tests {
                predicates = Predicates::new(flow, &mut assembly)?;
            }
        }
        Some(assembly.finish())
    }
}
