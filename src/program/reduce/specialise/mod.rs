//! Data abstraction of numbers, as in Bandera (Dwyer et al., ICSE 2001): tokens take the place of
//! numbers, and look-ups in proved tables that of operations.
//!
//! `graph` finds how numbers flow, `typing` infers which variables hold tokens, and `precision`
//! chooses abstractions for inputs that have none. A `Writer` then rewrites each instance. A token
//! is stored as a small number of its variable's own kind, so no type changes. A [`Note`] on a new
//! command says what it means for the concrete values, so that an abstract run can be executed
//! symbolically.

mod classify;
mod commands;
mod conversions;
mod cover;
mod graph;
mod look_up;
mod numbers;
mod offsets;
mod operations;
mod precision;
mod predicates;
mod product;
mod tables;
mod typing;

use std::sync::Arc;

use super::assembly::Assembly;
use super::body::Body;
use super::{AbstractionError, Reduced};
use crate::abstraction::{Cell, Domain, Operation, Table};
use crate::logic::concrete::{self, Type};
use crate::program::bir::{Local, Op, Operand, ProcId, Target, Test};
use crate::program::checker::Place;
use crate::program::flow::{Flow, Mode, Site};
pub(super) use classify::classify;
use commands::Writer;
pub(super) use cover::cover;
use graph::{Edge, Graph, Node};
pub(super) use numbers::operator;
pub(crate) use numbers::value_of;
pub(crate) use precision::{Precision, Refinement, Split};
use predicates::Predicates;
pub(crate) use product::Product;
use tables::{SortId, Tables};
use typing::{Typing, WIDE};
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
    fn methods(&mut self, family: Family, model: &str) -> Option<Table>;
}

pub(crate) struct Binding {
    /// For one that refers to an array or a box, the numbers inside are bound.
    pub variables: Vec<Target>,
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

/// An operand in a [`Note`].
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
    /// It gives a local the token of an operation's result. `group` is that of the [`Precision`],
    /// if any.
    Define { to: Local, op: Op, operands: Vec<Term>, group: Option<usize> },
    /// Likewise, for a `choose`.
    Input { to: Local, bounds: [Term; 2], group: Option<usize> },
    /// It runs only if this test passes.
    Require(Term, Test, Term),
    /// It is a `switch` that picks one of a cell's outcomes, for a local or else for a test.
    Decide(Option<Local>),
    /// It stands for a mark of the unabstracted model.
    Observe { predicate: u32, test: Option<ProcId>, operands: Vec<Term> },
}

impl Note {
    fn copy(to: Local, from: Term, group: Option<usize>) -> Self {
        Self::Define { to, op: Op::Copy, operands: vec![from], group }
    }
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
    ) -> Result<Self, AbstractionError> {
        let (graph, mut tables) = (Graph::new(flow), Tables::new(library));
        let typing = Typing::new(from, flow, &graph, bindings, &mut tables)
            .map_err(AbstractionError::Conflict)?;
        Ok(Self { from, flow, graph, tables, typing })
    }

    pub fn is_empty(&self) -> bool {
        self.typing.sorts.iter().all(Option::is_none)
    }

    /// None, if the property would be about too many predicates.
    pub fn specialise(&mut self) -> Option<Reduced> {
        // Writing finds out which tables are needed. They are derived together, and it is done
        // again.
        loop {
            let reduced = self.write();
            if !self.tables.derive_wanted() {
                return reduced;
            }
        }
    }

    fn write(&mut self) -> Option<Reduced> {
        let Self { from, flow, ref graph, ref typing, ref mut tables } = *self;
        let mut write = |instances: Vec<_>, predicates: &Predicates, assembly: &mut Assembly| {
            for instance in instances {
                let (body, site) = (Body::new(flow.code(instance)), Site { instance, at: 0 });
                let writer = Writer { flow, graph, typing, tables, body, site };
                let draft = writer.write(predicates, assembly).into_draft(from, flow.id(instance));
                assembly.drafts[instance] = Some(draft);
            }
        };
        let reached = (0..flow.instances.len()).filter(|&at| flow.sites_of(at).next().is_some());
        let (tests, others) = reached.partition(|&at| flow.instances[at].mode == Mode::Test);
        // The marks depend on which tests the tokens leave undecided.
        let mut assembly = Assembly::new(flow);
        write(tests, &Predicates::default(), &mut assembly);
        write(others, &Predicates::new(flow, &mut assembly)?, &mut assembly);
        Some(assembly.finish())
    }
}
