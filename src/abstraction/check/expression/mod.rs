//! Type-checks expressions, as a stack machine over their postfix form.

mod graph;
mod literal;

use graph::{Graph, MAX_FACTORS};

use crate::concrete::{Node, NodeId, Nodes, Op, Type, Value};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, count, list, quoted};
use crate::source::Span;
use crate::syntax::ast::{Expr, ExprId, ExprKind, Exprs, Literal, Name, Symbol};

const FUNCTIONS: [Op; 2] = [Op::FloorMod, Op::Abs];

enum Kind {
    Node(NodeId),
    /// Waits for its sign, and for the type of what it meets.
    Literal(Literal),
    /// An `&&` (true) or `||` (false) chain that may still grow.
    Chain(bool, Vec<NodeId>),
}

struct Operand {
    kind: Kind,
    span: Span,
}

/// `None` is an error that has been reported.
type Checked<T> = Result<T, Option<Diagnostic>>;

fn fail<T>(diagnostic: Diagnostic) -> Checked<T> {
    Err(Some(diagnostic))
}

pub(super) struct Expressions<'a> {
    exprs: &'a Exprs,
    /// The type of a literal that meets no other.
    ty: Type,
    variables: &'a [(&'a str, Type)],
    graph: Graph,
}

impl<'a> Expressions<'a> {
    pub fn new(exprs: &'a Exprs, ty: Type, variables: &'a [(&'a str, Type)]) -> Self {
        Self { exprs, ty, variables, graph: Graph::default() }
    }

    /// `None` stands for `_`.
    pub fn guard(&mut self, root: Option<ExprId>, diagnostics: &mut Diagnostics) -> Option<NodeId> {
        let Some(root) = root else { return Some(self.graph.constant(Value::TRUE, Type::Boolean)) };
        let operand = self.run(root, diagnostics)?;
        report(self.condition(operand), diagnostics)
    }

    /// The nodes that `roots` need, and the roots among them.
    pub fn finish(self, roots: &[NodeId]) -> (Nodes, Vec<NodeId>) {
        let mut nodes = Nodes::default();
        let declare = |(index, &(_, ty)): (usize, &(&str, Type))| nodes.variable(index, ty);
        let variables: Vec<_> = self.variables.iter().enumerate().map(declare).collect();
        let roots = nodes.inline(&self.graph.nodes, roots, &variables);
        (nodes, roots)
    }

    fn run(&mut self, root: ExprId, diagnostics: &mut Diagnostics) -> Option<Operand> {
        let mut stack: Vec<Option<Operand>> = Vec::new();
        for expr in self.exprs.postfix(root) {
            let operands = stack.drain(stack.len() - expr.kind.operands()..).collect::<Option<_>>();
            let kind = operands.and_then(|operands| report(self.step(expr, operands), diagnostics));
            stack.push(kind.map(|kind| Operand { kind, span: expr.span }));
        }
        stack.pop().flatten()
    }

    fn step(&mut self, expr: &Expr, mut operands: Vec<Operand>) -> Checked<Kind> {
        let mut last = || operands.pop().expect("the parser counted the operands");
        match &expr.kind {
            ExprKind::Damaged => Err(None),
            ExprKind::Literal(literal) => Ok(Kind::Literal(literal.clone())),
            ExprKind::Name(name) => self.name(name, expr.span).map(Kind::Node),
            ExprKind::Parenthesised => Ok(last().kind),
            ExprKind::Prefix(symbol) => self.prefix(*symbol, last()),
            ExprKind::Infix(symbol) => {
                let (right, left) = (last(), last());
                self.infix(*symbol, left, right)
            }
            ExprKind::Conditional => {
                let (otherwise, then, test) = (last(), last(), last());
                let test = self.condition(test)?;
                let (then, otherwise) = self.alike(then, otherwise)?;
                Ok(Kind::Node(self.graph.choose(test, then, otherwise)))
            }
            ExprKind::Call { function, .. } => self.call(function, operands),
        }
    }

    fn name(&mut self, name: &str, span: Span) -> Checked<NodeId> {
        if let Some(index) = self.variables.iter().position(|(known, _)| *known == name) {
            return Ok(self.graph.add(Node::Variable(index), self.variables[index].1));
        }
        let mut constants =
            vec![("true", Value::TRUE, Type::Boolean), ("false", Value::FALSE, Type::Boolean)];
        constants.extend(self.ty.constants().into_iter().map(|(name, v)| (name, v, self.ty)));
        if let Some((_, value, ty)) = constants.iter().find(|(known, ..)| *known == name) {
            return Ok(self.graph.constant(value.clone(), *ty));
        }
        let known = self.variables.iter().map(|v| v.0).chain(constants.iter().map(|c| c.0));
        let fallback = format!("the names here are {}", list(known.clone().map(quoted), "and"));
        fail(
            Diagnostic::new(Code::UnknownName, format!("{} is not defined here", quoted(name)))
                .at(span, "unknown name")
                .suggest(name, known, fallback),
        )
    }

    fn prefix(&mut self, symbol: Symbol, operand: Operand) -> Checked<Kind> {
        let span = operand.span;
        let operand = match (symbol.text, operand.kind) {
            ("-", Kind::Literal(literal)) => return Ok(Kind::Literal(literal::negated(literal))),
            ("+", literal @ Kind::Literal(_)) => return Ok(literal),
            (_, kind) => Operand { kind, span },
        };
        if symbol.text == "!" {
            let truth = self.condition(operand)?;
            return self.apply(Op::Not, symbol, truth, truth);
        }
        let number = self.node(operand, self.ty)?;
        if self.graph.nodes.type_of(number) == Type::Boolean {
            return fail(inapplicable(symbol, Type::Boolean).help("negate a boolean with `!`"));
        }
        match symbol.text {
            "+" => Ok(Kind::Node(number)),
            "-" => self.apply(Op::Neg, symbol, number, number),
            _ => self.apply(Op::Not, symbol, number, number),
        }
    }

    fn infix(&mut self, symbol: Symbol, left: Operand, right: Operand) -> Checked<Kind> {
        if let "&&" | "||" = symbol.text {
            let is_all = symbol.text == "&&";
            let mut parts = self.chain_parts(is_all, left)?;
            parts.extend(self.chain_parts(is_all, right)?);
            return Ok(Kind::Chain(is_all, parts));
        }
        let is_spelt = |op: &Op| op.arity() == 2 && op.symbol(self.ty) == symbol.text;
        let op = Op::TABULATED.into_iter().find(is_spelt).expect("the grammar has no others");
        let (a, b) = self.alike(left, right)?;
        self.apply(op, symbol, a, b)
    }

    fn chain_parts(&mut self, is_all: bool, operand: Operand) -> Checked<Vec<NodeId>> {
        match operand.kind {
            Kind::Chain(same, parts) if same == is_all => Ok(parts),
            _ => Ok(vec![self.condition(operand)?]),
        }
    }

    fn call(&mut self, function: &Name, mut operands: Vec<Operand>) -> Checked<Kind> {
        let Some(op) = FUNCTIONS.into_iter().find(|op| op.name() == function.text) else {
            let known = FUNCTIONS.map(Op::name);
            let message = format!("there is no function {}", quoted(&function.text));
            let fallback = format!("the functions are {}", list(known.map(quoted), "and"));
            let error = Diagnostic::new(Code::UnknownName, message).at(function.span, "unknown");
            return fail(error.suggest(&function.text, known, fallback));
        };
        if operands.len() != op.arity() {
            let example = ["n", "10"][..op.arity()].join(", ");
            let message = format!("`{}` takes {}", op.name(), count(op.arity(), "argument"));
            return fail(
                Diagnostic::new(Code::WrongArity, message)
                    .at(function.span, format!("given {}", operands.len()))
                    .help(format!("write it like `{}({example})`", op.name())),
            );
        }
        let first = operands.remove(0);
        let (a, b) = match operands.pop() {
            Some(second) => self.alike(first, second)?,
            None => self.node(first, self.ty).map(|only| (only, only))?,
        };
        self.apply(op, Symbol { text: op.name(), span: function.span }, a, b)
    }

    fn apply(&mut self, op: Op, symbol: Symbol, a: NodeId, b: NodeId) -> Checked<Kind> {
        let ty = self.graph.nodes.type_of(a);
        if !op.applies_to(ty) {
            return fail(inapplicable(symbol, ty).help(match ty {
                Type::Boolean => "booleans have `!`, `&&`, `||`, `&`, `|`, `^`, `==` and `!=`",
                _ if op.divides() => "only integers have remainders",
                _ => "only machine integers, such as `int`, have bits",
            }));
        }
        let result = self.graph.apply(op, a, b);
        if self.graph.factors(result) > MAX_FACTORS {
            let message = format!("a product in `{ty}` has more than {MAX_FACTORS} factors");
            return fail(
                Diagnostic::new(Code::PastLimit, message)
                    .at(symbol.span, "the limit is passed here")
                    .help("use a machine type such as `long`, or a smaller product"),
            );
        }
        Ok(Kind::Node(result))
    }

    fn type_of(&self, operand: &Operand) -> Option<Type> {
        match operand.kind {
            Kind::Node(id) => Some(self.graph.nodes.type_of(id)),
            Kind::Literal(_) => None,
            Kind::Chain(..) => Some(Type::Boolean),
        }
    }

    /// Two operands that must have one type.
    fn alike(&mut self, left: Operand, right: Operand) -> Checked<(NodeId, NodeId)> {
        let types = [&left, &right].map(|operand| self.type_of(operand));
        let ty = types[0].or(types[1]).unwrap_or(self.ty);
        let agree = |other: &Option<Type>| other.map_or(ty != Type::Boolean, |other| other == ty);
        if types.iter().all(agree) || types == [None; 2] {
            return Ok((self.node(left, ty)?, self.node(right, ty)?));
        }
        let [a, b] = types.map(|ty| ty.map_or("a number".to_owned(), |ty| format!("`{ty}`")));
        fail(
            Diagnostic::new(Code::TypeMismatch, format!("cannot combine {a} with {b}"))
                .at(left.span, format!("this is {a}"))
                .at(right.span, format!("this is {b}"))
                .help(
                    "write `a < n && n < b` for a range, and `(n & 1) == 0` with its parentheses, \
                     as in Java",
                ),
        )
    }

    fn condition(&mut self, operand: Operand) -> Checked<NodeId> {
        if self.type_of(&operand) == Some(Type::Boolean) {
            return self.node(operand, Type::Boolean);
        }
        fail(
            Diagnostic::new(Code::TypeMismatch, "expected a condition, found a number")
                .at(operand.span, "neither true nor false")
                .help("compare it with something, as in `... != 0`"),
        )
    }

    /// A literal takes the type `ty`; anything else keeps its own.
    fn node(&mut self, operand: Operand, ty: Type) -> Checked<NodeId> {
        Ok(match operand.kind {
            Kind::Node(id) => id,
            Kind::Chain(is_all, parts) => self.graph.chain(is_all, parts),
            Kind::Literal(written) => {
                self.graph.constant(literal::value(written, ty, operand.span).map_err(Some)?, ty)
            }
        })
    }
}

fn inapplicable(symbol: Symbol, ty: Type) -> Diagnostic {
    Diagnostic::new(Code::TypeMismatch, format!("`{}` does not apply to `{ty}`", symbol.text))
        .at(symbol.span, format!("used on `{ty}`"))
}

fn report<T>(checked: Checked<T>, diagnostics: &mut Diagnostics) -> Option<T> {
    checked.map_err(|error| error.map(|error| diagnostics.push(error))).ok()
}
