//! The syntax tree of a domain's members, and of the helper functions that abstractions have too.

use super::ast::{ExprId, Name, Symbol, TypeParameter};
use crate::base::source::Span;

#[derive(Debug)]
pub(crate) enum Member {
    Require(ExprId),
    /// `field a, b: TYPE;`
    Fields(Vec<Name>, Option<Name>),
    Invariant(ExprId),
    Function(Function),
    Operation(Operation),
    Block(Block),
    Conversion(Conversion),
    /// `if CONDITION begin MEMBERS end`
    Section(ExprId, Vec<Member>),
    /// Something that did not parse, and was reported.
    Damaged,
}

/// `function NAME(PARAMETERS) BODY`
#[derive(Debug)]
pub(crate) struct Function {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: Vec<Line>,
}

/// `operation NAME(OPERANDS) = EXPRESSION where PRECONDITION;`
#[derive(Debug)]
pub(crate) struct Operation {
    pub keyword: Span,
    pub name: Name,
    pub operands: Vec<Name>,
    pub body: ExprId,
    pub precondition: Option<ExprId>,
}

/// `join (a, b) BODY`, `operator + add (a, b) BODY` and the like. The checker knows the keywords.
#[derive(Debug)]
pub(crate) struct Block {
    pub keyword: Name,
    /// `not` after `narrow`, `with` after `reduce`, and the name of an operation or a domain.
    pub words: Vec<Name>,
    pub symbol: Option<Symbol>,
    pub header: Span,
    /// Whether `best` comes before the keyword.
    pub claims_best: bool,
    pub parameters: Vec<Name>,
    pub body: Vec<Line>,
    pub span: Span,
}

impl Block {
    pub(super) fn new(keyword: Name) -> Self {
        let (header, (words, parameters, body)) = (keyword.span, Default::default());
        let claims_best = false;
        Self { keyword, words, symbol: None, header, claims_best, parameters, body, span: header }
    }

    pub(super) fn finish(mut self, parameters: Vec<Name>, body: Vec<Line>, end: Span) -> Self {
        let claims_best = self.keyword.text == "best" && !self.words.is_empty();
        if claims_best {
            self.keyword = self.words.remove(0);
        }
        Self { claims_best, parameters, body, span: self.header.to(end), ..self }
    }
}

/// `convert to NAME;`, `convert to NAME (a) BODY` or `convert to<M> (a) BODY`
#[derive(Debug)]
pub(crate) struct Conversion {
    pub header: Span,
    pub target: Target,
    pub parameters: Vec<Name>,
    pub body: Option<Vec<Line>>,
}

#[derive(Debug)]
pub(crate) enum Target {
    Named(Name),
    /// Any other instance of the same definition.
    Instance(TypeParameter),
}

/// `= VALUE;` is the one line `_ -> VALUE;`.
#[derive(Debug)]
pub(crate) enum Line {
    /// Several names take a tuple apart.
    Let(Vec<Name>, ExprId),
    Assign(Name, ExprId),
    /// The guard is `None` for `_`.
    Case {
        guard: Option<ExprId>,
        value: Value,
        span: Span,
    },
    Loop(Loop),
    /// `invariant (MEMBERS) = CONDITION;`
    Invariant {
        members: Vec<Name>,
        condition: ExprId,
        span: Span,
    },
    Damaged,
}

#[derive(Debug)]
pub(crate) enum Value {
    Expression(ExprId),
    /// `{}`
    Empty(Span),
    Tuple(Vec<ExprId>, Span),
}

/// `for INDEX in FIRST..LAST begin LINES end`
#[derive(Debug)]
pub(crate) struct Loop {
    pub index: Name,
    pub first: ExprId,
    pub last: ExprId,
    pub body: Vec<Line>,
}
