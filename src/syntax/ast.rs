//! The syntax tree. It holds what was written, which may be more than the language allows.

pub(crate) use super::literal::Literal;
use crate::source::Span;

#[derive(Debug, Default)]
pub(crate) struct File {
    pub abstractions: Vec<Abstraction>,
    pub exprs: Exprs,
}

#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Abstraction {
    pub name: Name,
    pub extends: Name,
    pub members: Vec<Member>,
}

#[derive(Debug)]
pub(crate) enum Member {
    Tokens(Declaration),
    Default(Declaration),
    OneToOne(Declaration),
    Function(Function),
    Block(Block),
    /// Something that did not parse, and was reported.
    Damaged,
}

/// `KEYWORD = NAME;` or `KEYWORD = {NAME, ...};`
#[derive(Debug)]
pub(crate) struct Declaration {
    pub keyword: Span,
    pub value: Names,
}

/// One name, or a set of them in braces.
#[derive(Debug)]
pub(crate) struct Names {
    pub names: Vec<Name>,
    pub span: Span,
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

#[derive(Debug)]
pub(crate) struct Rule {
    pub patterns: Vec<Pattern>,
    pub left: Span,
    pub result: Names,
}

#[derive(Debug)]
pub(crate) enum Pattern {
    Any,
    Name(Name),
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
#[derive(Debug)]
pub(crate) enum ExprKind {
    Name(String),
    Literal(Literal),
    Parenthesised,
    Prefix(Symbol),
    Infix(Symbol),
    Conditional,
    Call {
        function: Box<Name>,
        arguments: usize,
    },
    /// A malformed literal, which was reported.
    Damaged,
}

impl ExprKind {
    pub fn operands(&self) -> usize {
        match self {
            Self::Name(_) | Self::Literal(_) | Self::Damaged => 0,
            Self::Parenthesised | Self::Prefix(_) => 1,
            Self::Infix(_) => 2,
            Self::Conditional => 3,
            Self::Call { arguments, .. } => *arguments,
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

    /// The nodes of an expression, each after its operands.
    pub fn postfix(&self, root: ExprId) -> &[Expr] {
        let end = root.0 as usize + 1;
        &self.0[end - self.0[end - 1].size as usize..end]
    }
}
