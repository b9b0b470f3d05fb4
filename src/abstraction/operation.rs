//! Operations on domains: built-in, defined by the user, or methods. A *cell* of an operation is one
//! token for each of its operands.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Classifier, Domain, Token};
use crate::base::source::Span;
use crate::logic::concrete::{Formula, Op, Value};

/// As many as two operands of 256 tokens have.
pub(crate) const MAX_CELLS: usize = 1 << 16;

/// One token for each operand.
pub(crate) type Arguments = SmallVec<[Token; 3]>;

pub(crate) struct Operation {
    pub name: String,
    pub doc: Option<String>,
    /// A name for each operand.
    pub parameters: Vec<String>,
    pub operands: Vec<Arc<Domain>>,
    pub result: Arc<Domain>,
    pub meaning: Meaning,
}

pub(crate) enum Meaning {
    BuiltIn(Op, Formula),
    Defined(Formula),
    /// The tokens of its result are its outcomes, and classify its inputs.
    Method(Box<Method>),
}

pub(crate) struct Method {
    pub is_constructor: bool,
    /// The names of the inputs that the model leaves open.
    pub choices: Vec<String>,
    pub returns: Option<Arc<Domain>>,
    /// What each token of the result stands for.
    pub outcomes: Vec<Outcome>,
    /// Classifies the inputs by the case that they take.
    pub by_case: Classifier,
    pub place: Span,
    pub case_places: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Outcome {
    /// The object's token afterwards. `None` if the object is sure to be unchanged.
    pub next: Option<Token>,
    pub exit: Exit,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Exit {
    Return(Option<Token>),
    Throw(String),
}

impl Outcome {
    /// As a rule's result is written: `NONEMPTY return TRUE`.
    pub fn spell(&self, object: &Domain, returns: Option<&Domain>) -> String {
        let exit = match &self.exit {
            Exit::Return(token) => {
                returns.zip(*token).map(|(d, token)| format!("return {}", d.tokens[token]))
            }
            Exit::Throw(exception) => Some(format!("throw {exception}")),
        };
        let next = self.next.map(|next| object.tokens[next].clone());
        next.into_iter().chain(exit).collect::<Vec<_>>().join(" ")
    }
}

impl Operation {
    pub fn built_in(op: Op, domain: &Arc<Domain>) -> Self {
        let result = if op.is_test() { Domain::truth() } else { Arc::clone(domain) };
        let meaning = Meaning::BuiltIn(op, Formula::of_operator(op, domain.ty()));
        Self::new(op.name(), vec![Arc::clone(domain); op.arity()], result, meaning)
    }

    /// One that no user has named.
    pub fn defined(operands: Vec<Arc<Domain>>, result: Arc<Domain>, formula: Formula) -> Self {
        Self::new("derived", operands, result, Meaning::Defined(formula))
    }

    /// One of at most two operands, which are named `a` and `b`.
    pub fn new(
        name: &str,
        operands: Vec<Arc<Domain>>,
        result: Arc<Domain>,
        meaning: Meaning,
    ) -> Self {
        let parameters = ["a", "b"][..operands.len()].iter().map(|&name| name.to_owned()).collect();
        Self { name: name.to_owned(), doc: None, parameters, operands, result, meaning }
    }

    pub fn op(&self) -> Option<Op> {
        if let Meaning::BuiltIn(op, _) = self.meaning { Some(op) } else { None }
    }

    pub fn method(&self) -> Option<&Method> {
        if let Meaning::Method(method) = &self.meaning { Some(method) } else { None }
    }

    /// `None` for a method.
    pub fn formula(&self) -> Option<&Formula> {
        match &self.meaning {
            Meaning::BuiltIn(_, formula) | Meaning::Defined(formula) => Some(formula),
            Meaning::Method(_) => None,
        }
    }

    /// Whether it has a division, which may be by zero.
    pub fn may_trap(&self) -> bool {
        self.formula().is_some_and(Formula::divides)
    }

    /// The formula that traps where this one overflows, if the table records overflows.
    pub fn checked_formula(&self) -> Option<Formula> {
        self.formula().filter(|_| !self.result.is_truth())?.checked()
    }

    /// The domains whose tokens appear in its table.
    pub fn domains(&self) -> impl Iterator<Item = &Arc<Domain>> {
        let result = self.method().map_or(Some(&self.result), |method| method.returns.as_ref());
        self.operands.iter().chain(result)
    }

    /// Runs it on inputs from a cell, with nothing but what was written: the result, and its token.
    pub fn replay(&self, cell: usize, inputs: &[Value]) -> Option<(Value, Token)> {
        let mut rest = inputs;
        for (operand, token) in self.operands.iter().zip(self.shape().arguments(cell)) {
            let fields = operand.classifier.take_fields(&mut rest);
            operand.classifier.token_of_fields(fields).filter(|&found| found == token)?;
        }
        let result =
            self.formula().map_or(Some(Value::Record(inputs.into())), |f| f.evaluate(inputs))?;
        let token = self.result.classifier.token_of(&result)?;
        Some((result, token))
    }

    pub fn shape(&self) -> Shape {
        Shape(self.operands.iter().map(|domain| domain.tokens.len()).collect())
    }

    pub fn argument_names(&self, cell: usize) -> impl Iterator<Item = &str> + Clone {
        let arguments = self.shape().arguments(cell);
        self.operands.iter().zip(arguments).map(|(domain, token)| &*domain.tokens[token])
    }

    /// A cell as a rule's left side is written: `(NEG, POS)`.
    pub fn spell_pattern(&self, cell: usize) -> String {
        format!("({})", self.argument_names(cell).collect::<Vec<_>>().join(", "))
    }

    /// A cell as an expression: `NEG + POS`.
    pub fn spell_cell(&self, cell: usize) -> String {
        self.spell(&self.argument_names(cell).collect::<Vec<_>>())
    }

    /// The operation on operands that are already spelt: `a + b`.
    pub fn spell(&self, operands: &[impl AsRef<str>]) -> String {
        let operands: Vec<_> = operands.iter().map(AsRef::as_ref).collect();
        match (self.op().map(|op| op.symbol(self.operands[0].ty())), &operands[..]) {
            (Some(symbol), [a, b]) => format!("{a} {symbol} {b}"),
            (Some(symbol), [a]) => format!("{symbol}{a}"),
            _ => format!("{}({})", self.name, operands.join(", ")),
        }
    }

    /// The operation on values: `0 - (-1)`.
    pub fn spell_values(&self, values: &[Value]) -> String {
        let operand = |(position, value): (usize, &Value)| {
            let text = value.to_string();
            let follows_symbol = position + 1 == values.len();
            let is_unclear = text.contains('/') || follows_symbol && text.starts_with('-');
            if is_unclear && self.op().is_some() { format!("({text})") } else { text }
        };
        self.spell(&values.iter().enumerate().map(operand).collect::<Vec<_>>())
    }
}

/// How many tokens each operand has. Cells are numbered with the last operand running fastest.
#[derive(Clone, Debug)]
pub(crate) struct Shape(pub SmallVec<[usize; 3]>);

impl Shape {
    pub fn cells(&self) -> usize {
        self.0.iter().product()
    }

    pub fn arguments(&self, mut cell: usize) -> Arguments {
        let mut arguments = self.0.clone();
        for argument in arguments.iter_mut().rev() {
            (*argument, cell) = (cell % *argument, cell / *argument);
        }
        arguments
    }
}
