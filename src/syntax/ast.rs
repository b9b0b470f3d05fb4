//! The syntax tree. It holds what was written, which may be more than the language allows.

use std::collections::HashMap;

use super::claims::{Claim, Probe};
use super::domain;
pub(crate) use super::literal::Literal;
use super::rewrite::{Statement, Statements};
use crate::base::source::{FileId, Span};

#[derive(Debug, Default)]
pub(crate) struct File {
    pub id: Option<FileId>,
    pub imports: Vec<Name>,
    pub abstractions: Vec<Abstraction>,
    pub domains: Vec<Domain>,
    /// Those that are outside any definition.
    pub functions: Vec<domain::Function>,
    pub models: Vec<Model>,
    /// Present in a `.spad` file that has no syntax error.
    pub system: Option<Statements>,
    /// What can be made out of one that has.
    pub damaged_system: Option<Statements>,
    pub claims: Vec<Claim>,
    pub exprs: Exprs,
    /// The text of doc comments, by the offset of what follows them.
    pub(super) docs: HashMap<usize, String>,
}

impl File {
    /// The doc comment just before `span`.
    pub fn doc(&self, span: Span) -> Option<&str> {
        self.docs.get(&span.range().start).map(String::as_str)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: String,
    pub span: Span,
}

pub(crate) type Abstraction = Definition<Member>;
pub(crate) type Domain = Definition<domain::Member>;

#[derive(Debug)]
pub(crate) struct Definition<Member> {
    pub span: Span,
    pub name: Name,
    pub type_parameter: Option<TypeParameter>,
    pub parameters: Vec<Parameter>,
    pub extends: Name,
    /// What follows `=`: one factor for an instance, and several for a product.
    pub factors: Vec<Factor>,
    pub members: Vec<Member>,
}

/// What a definition has between its keyword and its body.
pub(crate) struct Header {
    pub name: Name,
    pub type_parameter: Option<TypeParameter>,
    pub parameters: Vec<Parameter>,
    pub extends: Name,
}

impl Header {
    pub(super) fn define<Member>(
        self,
        span: Span,
        factors: Vec<Factor>,
        members: Vec<Member>,
    ) -> Definition<Member> {
        let Self { name, type_parameter, parameters, extends } = self;
        Definition { span, name, type_parameter, parameters, extends, factors, members }
    }
}

impl<Member> Definition<Member> {
    pub fn is_generic(&self) -> bool {
        self.type_parameter.is_some() || !self.parameters.is_empty()
    }

    /// From the name to the type.
    pub fn signature(&self) -> Span {
        self.name.span.to(self.extends.span)
    }
}

/// `<N>` or `<N: integer>`
#[derive(Debug)]
pub(crate) struct TypeParameter {
    pub name: Name,
    pub kind: Option<Name>,
}

/// `k`, or `values...`
#[derive(Debug)]
pub(crate) struct Parameter {
    pub name: Name,
    pub is_list: bool,
}

/// `Signs` or `Range(0, 3)`
#[derive(Clone, Debug)]
pub(crate) struct Factor {
    pub name: Name,
    pub arguments: Vec<ExprId>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Member {
    Require(ExprId),
    Tokens(Declaration),
    Default(Declaration),
    OneToOne(Declaration),
    Function(Function),
    Helper(domain::Function),
    Block(Block),
    Operation(Operation),
    /// `convert to NAME;`
    Conversion(Span, Name),
    /// `values TYPE = FACTORS;`
    Values(Name, Vec<Factor>),
    /// `method NAME begin ... end`
    Method(Name, Vec<Rule>),
    /// Something that did not parse, and was reported.
    Damaged,
}

/// `KEYWORD = NAME;` or `KEYWORD = {NAME, ...};`
#[derive(Debug)]
pub(crate) struct Declaration {
    pub keyword: Span,
    pub value: Names,
}

/// `NEG`, or a member of a family: `N[i + 1]`.
#[derive(Debug)]
pub(crate) struct TokenName {
    pub name: Name,
    pub index: Option<ExprId>,
    pub span: Span,
}

/// What repeats a line or an element, or leaves it out.
#[derive(Debug)]
pub(crate) enum Clause {
    /// `for NAME in LIST` or `for NAME in FIRST..LAST`
    For(Name, ExprId, Option<ExprId>),
    If(ExprId),
}

/// One element, or a set of them in braces.
#[derive(Debug)]
pub(crate) struct Names {
    pub elements: Vec<(Element, Vec<Clause>)>,
    pub span: Span,
}

/// A token. In a method's rule it is the object's next one, and may come with a `return`.
#[derive(Debug)]
pub(crate) enum Element {
    Token(TokenName),
    Return(Option<TokenName>, TokenName),
    Throw(Name),
}

/// `abstract (n) begin ... end`
#[derive(Debug)]
pub(crate) struct Function {
    pub keyword: Span,
    pub variable: Name,
    pub arms: Vec<Arm>,
}

#[derive(Debug)]
pub(crate) struct Arm {
    /// `None` for `_`.
    pub guard: Option<ExprId>,
    pub result: Names,
    pub clauses: Vec<Clause>,
    pub span: Span,
}

/// `operator + add begin ... end` or `test < lt begin ... end`
#[derive(Debug)]
pub(crate) struct Block {
    pub is_test: bool,
    pub symbol: Symbol,
    pub name: Option<Name>,
    pub header: Span,
    pub rules: Vec<Rule>,
}

/// `operation max(a, b) = a > b ? a : b`, and perhaps rules.
#[derive(Debug)]
pub(crate) struct Operation {
    pub keyword: Span,
    pub name: Name,
    pub operands: Vec<(Name, Option<Name>)>,
    pub result: Option<Name>,
    pub body: ExprId,
    pub rules: Vec<Rule>,
}

#[derive(Debug)]
pub(crate) struct Rule {
    /// `None` for `_`.
    pub patterns: Vec<Option<TokenName>>,
    pub left: Span,
    pub result: Names,
    pub clauses: Vec<Clause>,
}

/// What is known of a class: some fields, and what each method does to them.
#[derive(Debug)]
pub(crate) struct Model {
    pub span: Span,
    pub name: Name,
    pub extends: Option<Name>,
    pub members: Vec<Feature>,
}

#[derive(Debug)]
pub(crate) enum Feature {
    Field(Typed),
    Invariant(ExprId),
    Method(Method),
}

/// `NAME: TYPE`
#[derive(Debug)]
pub(crate) struct Typed {
    pub name: Name,
    pub ty: Name,
}

#[derive(Debug)]
pub(crate) struct Method {
    pub keyword: Span,
    pub is_constructor: bool,
    pub name: Name,
    pub parameters: Vec<Typed>,
    pub result: Option<Name>,
    /// `choose (CHOICES) where CONDITION`: what the model does not determine.
    pub choices: Vec<Typed>,
    pub condition: Option<ExprId>,
    pub cases: Vec<Case>,
}

/// `GUARD -> EFFECT, ...;`
#[derive(Debug)]
pub(crate) struct Case {
    pub guard: Option<ExprId>,
    pub effects: Vec<Effect>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Effect {
    Assign(Name, ExprId),
    Return(Option<ExprId>),
    Throw(Name),
}

pub(crate) enum Item {
    Import(Name),
    Abstraction(Box<Abstraction>),
    Domain(Box<Domain>),
    Function(domain::Function),
    Model(Model),
    Statement(Statement),
    Claim(Claim),
}

/// An operator as it is spelt.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Symbol {
    pub text: &'static str,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ExprId(u32);

#[derive(Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    /// How many nodes the expression has, itself included.
    size: u32,
}

/// An expression's operands are not named here: they are the expressions just before it.
#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    Name(String),
    Literal(Literal),
    Parenthesised,
    Cast(Box<Name>),
    Prefix(Symbol),
    Infix(Symbol),
    Conditional,
    Call {
        function: Box<Name>,
        arguments: usize,
    },
    Probe(Box<Probe>),
    /// A malformed literal, which was reported.
    Damaged,
}

impl ExprKind {
    pub fn operands(&self) -> usize {
        match self {
            Self::Name(_) | Self::Literal(_) | Self::Damaged => 0,
            Self::Parenthesised | Self::Prefix(_) | Self::Cast(_) => 1,
            Self::Infix(_) => 2,
            Self::Conditional => 3,
            Self::Call { arguments, .. } => *arguments,
            Self::Probe(probe) => probe.operands(),
        }
    }
}

/// A file's expressions in postfix order, so that no pass needs recursion to walk one.
#[derive(Debug, Default)]
pub(crate) struct Exprs(Vec<Expr>);

impl Exprs {
    /// Adds an expression whose operands run from `first_operand` to the last one added.
    pub(super) fn push(&mut self, kind: ExprKind, span: Span, first: Option<ExprId>) -> ExprId {
        let id = u32::try_from(self.0.len()).expect("files are limited in size");
        let size = first.map_or(1, |first| id - first.0 + self.0[first.0 as usize].size);
        self.0.push(Expr { kind, span, size });
        ExprId(id)
    }

    /// Adds a literal that no parser has read.
    pub fn literal(&mut self, literal: Literal, span: Span) -> ExprId {
        self.push(ExprKind::Literal(literal), span, None)
    }

    pub fn span(&self, id: ExprId) -> Span {
        self.0[id.0 as usize].span
    }

    pub fn kind(&self, id: ExprId) -> &ExprKind {
        &self.0[id.0 as usize].kind
    }

    pub fn operands(&self, id: ExprId) -> Vec<ExprId> {
        let mut end = id.0;
        let mut previous = |_| {
            let last = end - 1;
            end -= self.0[last as usize].size;
            ExprId(last)
        };
        let mut operands: Vec<_> = (0..self.kind(id).operands()).map(&mut previous).collect();
        operands.reverse();
        operands
    }

    /// The nodes of an expression, each after its operands.
    pub fn postfix(&self, root: ExprId) -> &[Expr] {
        let end = root.0 as usize + 1;
        &self.0[end - self.0[end - 1].size as usize..end]
    }
}
