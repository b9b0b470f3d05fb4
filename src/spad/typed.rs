//! A system whose names and types are resolved, and whose parameters have no values yet.

use std::sync::Arc;

use super::{Datum, Family, Joint, Sort};
use crate::abstraction::{Domain, Operation};
use crate::base::source::Span;
use crate::logic::concrete::Op;
use crate::syntax::ast::Name;
use crate::syntax::rewrite::Half;

pub(crate) struct Typed {
    pub processes: Vec<Family>,
    pub actions: Vec<Family>,
    pub(super) shared: Vec<Shared>,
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
        let families = self.processes.iter().chain(&self.actions);
        let of_variables = self.shared.iter().flat_map(|variable| &variable.sort);
        families.flat_map(|family| &family.parameters).chain(of_variables)
    }

    /// Its expressions and the processes that it mentions, without names or places. A rename keeps these.
    #[cfg(feature = "cli")]
    pub fn bytes(&self) -> Vec<u8> {
        let sets = || self.sets.iter().chain([&self.init]).chain(&self.bad);
        let in_rules = self.rules.iter().flat_map(|rule| {
            let taken = rule.parties.iter().flat_map(|party| &party.left);
            taken.chain(rule.given()).chain(rule.label.iter().map(|label| &label.action))
        });
        let uses = Vec::from_iter(in_rules.chain(sets().flat_map(|set| set.members.uses())));
        let scopes = self.rules.iter().map(|rule| &rule.scope).chain(sets().map(|set| &set.scope));
        let assigned =
            self.rules.iter().flat_map(|rule| &rule.assignments).flat_map(|line| &line.value);
        let codes =
            uses.iter().flat_map(|used| used.codes()).chain(scopes.flat_map(|scope| &scope.guards));
        let codes =
            codes.chain(assigned).chain(self.shared.iter().map(|variable| &variable.initial));
        let all = (
            Vec::from_iter(uses.iter().map(|used| used.family)),
            Vec::from_iter(codes.map(|code| &code.instructions)),
            Vec::from_iter(self.operations.iter().map(|operation| operation.formula())),
        );
        postcard::to_stdvec(&all).expect("plain data can be serialised")
    }

    /// Whether a parameter or a shared variable is of this abstraction.
    pub fn has_parameter_of(&self, domain: &Arc<Domain>) -> bool {
        self.sorts()
            .any(|sort| matches!(sort, Sort::Abstraction(used) if Arc::ptr_eq(used, domain)))
    }
}

/// A shared variable.
pub(super) struct Shared {
    pub name: Name,
    /// `None` for a `natural`.
    pub sort: Option<Sort>,
    pub initial: Code,
}

/// The variables that a rule or a set binds or reads, and what restricts their values.
#[derive(Default)]
pub(super) struct Scope {
    pub variables: Vec<Variable>,
    /// What `&&` joins in its guards.
    pub guards: Vec<Code>,
}

/// The first slots are the shared variables'. The next is `deadlock`'s, and the rest are a scope's own.
pub(super) type Slot = usize;

#[derive(Clone)]
pub(super) struct Variable {
    pub name: Name,
    pub sort: Sort,
    pub slot: Slot,
    pub is_natural: bool,
}

pub(super) struct Rule {
    pub scope: Scope,
    pub parties: Vec<Party>,
    pub label: Option<Label>,
    pub assignments: Vec<Assignment>,
    pub span: Span,
}

/// What a rule does at one active process.
pub(super) struct Party {
    pub left: Vec<Use>,
    pub right: Term,
}

pub(super) struct Label {
    pub action: Use,
    pub half: Half,
}

pub(super) struct Assignment {
    pub variable: Slot,
    /// `None` is `_`.
    pub value: Option<Code>,
    pub span: Span,
}

impl Rule {
    /// The processes of its right sides.
    pub fn given(&self) -> impl Iterator<Item = &Use> {
        self.parties.iter().flat_map(|party| party.right.uses())
    }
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
    Repeated(Box<Term>),
    Joined(Joint, Vec<Term>, Span),
}

impl Term {
    /// Itself, and the terms that it is made of.
    pub fn subterms(&self) -> Vec<&Self> {
        let parts = match self {
            Self::Joined(_, parts, _) => &parts[..],
            Self::Repeated(inner) => std::slice::from_ref(&**inner),
            Self::Any | Self::Process(_) | Self::Set(_) => &[],
        };
        [self].into_iter().chain(parts.iter().flat_map(Self::subterms)).collect()
    }

    /// The processes that are written in it.
    pub fn uses(&self) -> impl Iterator<Item = &Use> {
        let subterms = self.subterms().into_iter();
        subterms.filter_map(|term| if let Self::Process(used) = term { Some(used) } else { None })
    }

    pub fn named_sets(&self) -> impl Iterator<Item = usize> {
        let subterms = self.subterms().into_iter();
        subterms.filter_map(|term| if let Self::Set(set) = term { Some(*set) } else { None })
    }
}

/// A process or an action, with its arguments. `None` is `_`.
pub(super) struct Use {
    pub family: usize,
    pub arguments: Vec<Option<Code>>,
}

impl Use {
    pub fn codes(&self) -> impl Iterator<Item = &Code> {
        self.arguments.iter().flatten()
    }
}

/// An expression, each operator after its operands.
pub(super) struct Code {
    pub instructions: Vec<Instruction>,
    pub span: Span,
}

impl Code {
    pub fn has_variable(&self) -> bool {
        self.slots().next().is_some()
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.instructions.iter().filter_map(|step| match step {
            Instruction::Variable(slot) | Instruction::Natural(slot) => Some(*slot),
            _ => None,
        })
    }

    pub fn has_natural(&self) -> bool {
        self.instructions.iter().any(|step| matches!(step, Instruction::Natural(_)))
    }
}

#[derive(serde::Serialize)]
pub(super) enum Instruction {
    Constant(Datum),
    Variable(Slot),
    Natural(Slot),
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
