//! A system whose names and types are resolved, and whose parameters have no values yet.

use std::sync::Arc;

use super::{Datum, Family, Joint, Sort};
use crate::abstraction::{Domain, Operation};
use crate::base::source::Span;
use crate::logic::concrete::Op;
use crate::syntax::ast::Name;

pub(crate) struct Typed {
    pub processes: Vec<Family>,
    pub actions: Vec<Family>,
    pub(super) rules: Vec<Rule>,
    pub(super) sets: Vec<Set>,
    pub(super) init: Set,
    pub(super) bad: Vec<Set>,
    /// The operations whose tables the rules run on.
    pub operations: Vec<Arc<Operation>>,
    /// Whether the sets are tree automata, which need not be regular modulo equality.
    pub(super) has_automata: bool,
}

impl Typed {
    pub fn sorts(&self) -> impl Iterator<Item = &Sort> {
        self.processes.iter().chain(&self.actions).flat_map(|family| &family.parameters)
    }

    /// Whether a process or an action has a parameter of this abstraction.
    pub fn has_parameter_of(&self, domain: &Arc<Domain>) -> bool {
        self.sorts()
            .any(|sort| matches!(sort, Sort::Abstraction(used) if Arc::ptr_eq(used, domain)))
    }
}

/// The variables of a rule or a set, and what restricts their values.
#[derive(Default)]
pub(super) struct Scope {
    pub variables: Vec<Variable>,
    pub guards: Vec<Code>,
}

pub(super) struct Variable {
    pub name: Name,
    pub sort: Sort,
}

pub(super) struct Rule {
    pub scope: Scope,
    pub left: Vec<Use>,
    pub label: Option<Label>,
    pub right: Term,
    pub span: Span,
}

/// One half of a handshake.
pub(super) struct Label {
    pub action: Use,
    /// Whether it is written with `~`.
    pub is_partner: bool,
}

pub(super) struct Set {
    pub name: Name,
    pub scope: Scope,
    pub members: Term,
}

pub(super) enum Term {
    Any,
    Process(Use),
    /// A position among the named sets.
    Set(usize),
    Joined(Joint, Vec<Term>, Span),
}

impl Term {
    /// The processes that are written in it.
    pub fn uses(&self) -> Vec<&Use> {
        match self {
            Self::Process(used) => vec![used],
            Self::Joined(_, parts, _) => parts.iter().flat_map(Self::uses).collect(),
            Self::Any | Self::Set(_) => Vec::new(),
        }
    }
}

/// A process or an action, with its arguments. `None` is `_`.
pub(super) struct Use {
    pub family: usize,
    pub arguments: Vec<Option<Code>>,
}

/// An expression, each operator after its operands.
pub(super) struct Code {
    pub instructions: Vec<Instruction>,
    pub span: Span,
}

impl Code {
    pub fn has_variable(&self) -> bool {
        self.instructions.iter().any(|step| matches!(step, Instruction::Variable(_)))
    }
}

pub(super) enum Instruction {
    Constant(Datum),
    Variable(usize),
    /// The token of a number, from a list that begins at this number.
    Token(Datum, Vec<Datum>),
    /// As Java computes on `long`.
    Exact(Op),
    /// A position among the operations.
    Table(usize),
    /// `?:`
    Conditional,
    Not,
    AndAlso,
    OrElse,
}
