//! Type-checks expressions, as a stack machine over their postfix form.

mod builtin;
mod call;
mod element;
mod graph;
mod helper;
mod literal;
mod untyped;

use std::collections::HashMap;

pub(crate) use builtin::Builtin;
#[cfg(feature = "cli")]
pub(crate) use call::function_names;
pub(crate) use element::Vocabulary;
pub(crate) use graph::Graph;
use graph::MAX_FACTORS;
use indexmap::IndexSet;
pub(crate) use literal::{negated, value as literal_value};
use untyped::{Step, defer};

use super::constant::Constant;

use super::env::Env;
use super::{Call, for_tables, refuse_duplicates};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, list, quoted};
use crate::base::source::Span;
use crate::logic::concrete::{Format, Node, NodeId, Nodes, Op, Type, Value};
use crate::syntax::ast::{Expr, ExprId, ExprKind, Literal, Name, Symbol};

#[derive(Clone)]
enum Kind {
    Node(NodeId),
    /// Waits for its sign, and for the type of what it meets.
    Literal(Literal),
    Untyped(Vec<Step>),
    /// An `&&` (true) or `||` (false) chain that may still grow.
    Chain(bool, Vec<NodeId>),
    /// `T` or `{}`, which waits for the sort of what it meets.
    Extremum {
        is_top: bool,
    },
    Tuple(Vec<Operand>),
}

/// A name that `let` or a parameter gives.
struct Local {
    name: Name,
    /// `None` after an error.
    kind: Option<Kind>,
}

#[derive(Clone)]
struct Operand {
    kind: Kind,
    span: Span,
}

/// `None` is an error that has been reported.
type Checked<T> = Result<T, Option<Diagnostic>>;

fn fail<T>(diagnostic: Diagnostic) -> Checked<T> {
    Err(Some(diagnostic))
}

pub(crate) struct Expressions {
    /// The type of a literal that meets no other.
    ty: Type,
    variables: Vec<(Name, Type)>,
    pub graph: Graph,
    locals: Vec<Local>,
    /// The helper functions whose bodies are being checked.
    inlining: Vec<Span>,
    /// The rest are for a domain, whose variables all stand for calls.
    vocabulary: Option<Vocabulary>,
    calls: IndexSet<Call>,
    places: HashMap<NodeId, Span>,
}

impl Expressions {
    pub fn new(ty: Type, variables: Vec<(Name, Type)>, diagnostics: &mut Diagnostics) -> Self {
        let names = variables.iter().map(|(name, _)| name);
        refuse_duplicates("name", names, "rename one of them", diagnostics);
        Self::over(ty, variables, None)
    }

    pub fn of_domain(ty: Type, vocabulary: Vocabulary) -> Self {
        Self::over(ty, Vec::new(), Some(vocabulary))
    }

    fn over(ty: Type, variables: Vec<(Name, Type)>, vocabulary: Option<Vocabulary>) -> Self {
        let (graph, locals, inlining, calls, places) = Default::default();
        Self { ty, variables, graph, locals, inlining, vocabulary, calls, places }
    }

    /// With what each variable stands for, and where some calls are written.
    pub fn into_parts(self) -> (Nodes, Vec<Call>, HashMap<NodeId, Span>) {
        (self.graph.nodes, self.calls.into_iter().collect(), self.places)
    }

    /// `None` stands for `_`.
    pub fn guard(
        &mut self,
        root: Option<ExprId>,
        env: &Env,
        diagnostics: &mut Diagnostics,
    ) -> Option<NodeId> {
        let Some(root) = root else { return Some(self.graph.constant(Value::TRUE, Type::Boolean)) };
        let operand = self.run(root, env, diagnostics)?;
        diagnostics.report(self.condition(operand))
    }

    /// An expression of the type `ty`, or else a condition if that is allowed.
    pub fn value(
        &mut self,
        root: ExprId,
        ty: Type,
        allows_condition: bool,
        env: &Env,
        diagnostics: &mut Diagnostics,
    ) -> Option<NodeId> {
        let operand = self.run(root, env, diagnostics)?;
        let (span, node) = (operand.span, diagnostics.report(self.node(operand, ty))?);
        let found = self.graph.nodes.type_of(node);
        if found == ty || allows_condition && found == Type::Boolean {
            return Some(node);
        }
        let help = match found.casts_to(ty) {
            true => format!("cast it with `({ty})`, or name another abstraction for the result"),
            false => format!("write an expression of type `{ty}`"),
        };
        let error =
            Diagnostic::new(Code::TypeMismatch, format!("expected `{ty}`, found `{found}`"));
        diagnostics.fail(error.at(span, format!("this is `{found}`")).help(help))
    }

    pub fn variable(&mut self, index: usize) -> NodeId {
        let (_, ty) = self.variables[index];
        self.graph.add(Node::Variable(index), ty)
    }

    pub fn zero(&mut self, ty: Type) -> NodeId {
        self.graph.constant(ty.zero(), ty)
    }

    pub fn into_nodes(self) -> Nodes {
        self.graph.nodes
    }

    /// The nodes that `roots` need, and the roots among them.
    pub fn finish(self, roots: &[NodeId]) -> (Nodes, Vec<NodeId>) {
        let mut nodes = Nodes::default();
        let variables = nodes.variables(self.variables.iter().map(|&(_, ty)| ty));
        let roots = nodes.inline(&self.graph.nodes, roots, &variables);
        (nodes, roots)
    }

    fn run(&mut self, root: ExprId, env: &Env, diagnostics: &mut Diagnostics) -> Option<Operand> {
        match self.inlining.last() {
            Some(&call) => env.spend(env.file.exprs.postfix(root).len(), call, diagnostics)?,
            None => env.charge(root, diagnostics)?,
        }
        let mut stack: Vec<Option<Operand>> = Vec::new();
        for expr in env.file.exprs.postfix(root) {
            let operands = stack.drain(stack.len() - expr.kind.operands()..).collect::<Option<_>>();
            let kind = operands.and_then(|operands| {
                if let ExprKind::Call { function, .. } = &expr.kind
                    && let Some(helper) = diagnostics.report(env.helper(function))?
                {
                    return self.inline(&helper, function, operands, diagnostics);
                }
                diagnostics.report(self.step(expr, operands, env))
            });
            stack.push(kind.map(|kind| Operand { kind, span: expr.span }));
        }
        stack.pop().flatten()
    }

    fn step(&mut self, expr: &Expr, mut operands: Vec<Operand>, env: &Env) -> Checked<Kind> {
        let mut last = || operands.pop().expect("the parser counted the operands");
        match &expr.kind {
            ExprKind::Damaged | ExprKind::Probe(_) => Err(None),
            ExprKind::Literal(literal) => Ok(Kind::Literal(literal.clone())),
            ExprKind::Name(name) => self.name(name, expr.span, env),
            ExprKind::Cast(to) => {
                let ty = env.scalar_type(to)?;
                let ty = if self.vocabulary.is_some() { ty } else { for_tables(ty, to.span)? };
                self.cast(ty, last())
            }
            ExprKind::Parenthesised => Ok(last().kind),
            ExprKind::Prefix(symbol) => self.prefix(*symbol, last()),
            ExprKind::Infix(symbol) => {
                let (right, left) = (last(), last());
                self.infix(*symbol, left, right)
            }
            ExprKind::Conditional => {
                let (otherwise, then, test) = (last(), last(), last());
                let test = self.condition(test)?;
                self.conditional(test, then, otherwise)
            }
            ExprKind::Call { function, .. } => {
                match self.call_in_domain(function, operands, expr.span) {
                    Ok(result) => result.map(Kind::Node),
                    Err(operands) => self.call(function, operands, env),
                }
            }
        }
    }

    fn conditional(&mut self, test: NodeId, then: Operand, otherwise: Operand) -> Checked<Kind> {
        if then.is_untyped() && otherwise.is_untyped() {
            return Ok(defer([then, otherwise], Step::Choose(test)));
        }
        let (then, otherwise) = self.alike(then, otherwise)?;
        Ok(Kind::Node(self.graph.choose(test, then, otherwise)))
    }

    fn name(&mut self, name: &str, span: Span, env: &Env) -> Checked<Kind> {
        let mut path = name.split('.');
        let first = path.next().unwrap_or_default();
        if let Some(local) = self.locals.iter().rfind(|local| local.name.text == first) {
            let kind = local.kind.clone().ok_or(None)?;
            if let Kind::Untyped(steps) = &kind {
                // Each use copies it, so a chain of names could double it again and again.
                env.spend(steps.len(), span, &mut Diagnostics::default()).ok_or_else(|| {
                    let error = Diagnostic::new(Code::PastLimit, "this expands to too much")
                        .at(span, "used here");
                    error.help("give the constant a type, with a cast")
                })?;
            }
            return self.select(Operand { kind, span }, path);
        }
        // A function sees only its parameters.
        let visible = if self.inlining.is_empty() { &self.variables[..] } else { &[] };
        if let Some(index) = visible.iter().position(|(known, _)| known.text == name) {
            if env.binding(name).is_some() {
                let message = format!("{} could be the variable or the parameter", quoted(name));
                let error = Diagnostic::new(Code::Duplicate, message).at(span, "has two meanings");
                let (variable, _) = &self.variables[index];
                return fail(error.at(variable.span, "the variable").help("rename one of them"));
            }
            return Ok(Kind::Node(self.variable(index)));
        }
        let mut constants =
            vec![("true", Value::TRUE, Type::Boolean), ("false", Value::FALSE, Type::Boolean)];
        constants.extend(self.ty.constants().into_iter().map(|(name, v)| (name, v, self.ty)));
        let (value, ty) =
            match (env.binding(name), constants.iter().find(|(known, ..)| *known == name)) {
                (Some(Constant::Literal(literal)), _) => return Ok(Kind::Literal(literal.clone())),
                (Some(&Constant::Truth(truth)), _) => (Value::Boolean(truth), Type::Boolean),
                (Some(_), _) => {
                    let message = format!("{} is not one value", quoted(name));
                    let error =
                        Diagnostic::new(Code::TypeMismatch, message).at(span, "a list or a type");
                    return fail(error.help("go through a list with `for`"));
                }
                (_, Some((_, value, ty))) => (value.clone(), *ty),
                _ if name == "WIDTH" && self.ty.machine().is_some() => {
                    return Ok(Kind::Literal(Literal::Integer(
                        self.ty.machine().map_or(0, |machine| machine.bits).into(),
                    )));
                }
                _ if self.vocabulary.is_some() && ["T", "TRUE", "FALSE"].contains(&name) => {
                    return self.domain_constant(name).ok_or(None);
                }
                _ => {
                    let variables = visible.iter().map(|(variable, _)| &*variable.text);
                    let variables =
                        variables.chain(self.locals.iter().map(|local| &*local.name.text));
                    let known = variables
                        .chain(env.bindings.iter().map(|&(name, _)| name))
                        .chain(constants.iter().map(|&(name, ..)| name));
                    return fail(unknown_name(name, span, &known.collect::<Vec<_>>()));
                }
            };
        Ok(Kind::Node(self.graph.constant(value, ty)))
    }

    fn cast(&mut self, to: Type, operand: Operand) -> Checked<Kind> {
        let is_decimal = |l: &Literal| matches!(l, Literal::Decimal(_) | Literal::NegativeZero);
        let assumed = match (&operand.kind, to) {
            (Kind::Literal(Literal::Integer(_) | Literal::Long(_)), Type::Machine(_)) => {
                Type::Integral
            }
            (_, Type::Machine(_) | Type::Float(_)) if operand.has_literal(is_decimal) => {
                Type::Float(Format::Double)
            }
            _ => to,
        };
        let (span, node) = (operand.span, self.node(operand, assumed)?);
        match self.graph.nodes.type_of(node) {
            from if from == to => Ok(Kind::Node(node)),
            from if from.casts_to(to) => Ok(Kind::Node(self.graph.cast(node, to))),
            from => fail(no_cast(from, to, span)),
        }
    }

    fn prefix(&mut self, symbol: Symbol, operand: Operand) -> Checked<Kind> {
        let span = operand.span;
        let operand = match (symbol.text, operand.kind) {
            (_, text @ Kind::Literal(Literal::Text(_))) => Operand { kind: text, span },
            ("-", Kind::Literal(literal)) => return Ok(Kind::Literal(literal::negated(literal))),
            ("+", literal @ Kind::Literal(_)) => return Ok(literal),
            (_, kind) => Operand { kind, span },
        };
        if symbol.text == "!" {
            let truth = self.condition(operand)?;
            return self.apply(Op::Not, symbol, truth, truth).map(Kind::Node);
        }
        let op = (symbol.text != "+").then_some(if symbol.text == "-" { Op::Neg } else { Op::Not });
        if operand.is_untyped() {
            return Ok(match op {
                Some(op) => defer([operand], Step::Apply(op, symbol)),
                None => operand.kind,
            });
        }
        let number = self.alone(operand)?;
        if self.graph.nodes.type_of(number) == Type::Boolean {
            return fail(inapplicable(symbol, Type::Boolean).help("negate a boolean with `!`"));
        }
        op.map_or(Ok(number), |op| self.apply(op, symbol, number, number)).map(Kind::Node)
    }

    fn infix(&mut self, symbol: Symbol, left: Operand, right: Operand) -> Checked<Kind> {
        if let "&&" | "||" = symbol.text {
            let is_all = symbol.text == "&&";
            let mut parts = self.chain_parts(is_all, left)?;
            parts.extend(self.chain_parts(is_all, right)?);
            return Ok(Kind::Chain(is_all, parts));
        }
        let op = Op::infix(symbol.text);
        if left.is_untyped() && right.is_untyped() && !op.is_test() {
            return Ok(defer([left, right], Step::Apply(op, symbol)));
        }
        let (a, b) = self.alike(left, right)?;
        self.apply(op, symbol, a, b).map(Kind::Node)
    }

    fn chain_parts(&mut self, is_all: bool, operand: Operand) -> Checked<Vec<NodeId>> {
        match operand.kind {
            Kind::Chain(same, parts) if same == is_all => Ok(parts),
            _ => Ok(vec![self.condition(operand)?]),
        }
    }

    fn apply(&mut self, op: Op, symbol: Symbol, a: NodeId, b: NodeId) -> Checked<NodeId> {
        let ty = self.graph.nodes.type_of(a);
        if ty == Type::Object {
            return self.apply_to_records(op, symbol, a, b);
        } else if !op.applies_to(ty) {
            return fail(inapplicable(symbol, ty).help(match ty {
                Type::Boolean => "booleans have `!`, `&&`, `||`, `&`, `|`, `^`, `==` and `!=`",
                Type::Text => "strings have `==`, `!=` and `length`",
                _ if op == Op::Length => "only a `text` has a length",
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
        Ok(result)
    }

    fn type_of(&self, operand: &Operand) -> Option<Type> {
        match operand.kind {
            Kind::Node(id) => Some(self.graph.nodes.type_of(id)),
            Kind::Literal(_) | Kind::Untyped(_) => None,
            Kind::Chain(..) => Some(Type::Boolean),
            Kind::Extremum { .. } | Kind::Tuple(_) => Some(Type::Object),
        }
    }

    /// Two operands that must have one type.
    fn alike(&mut self, left: Operand, right: Operand) -> Checked<(NodeId, NodeId)> {
        let types = [&left, &right].map(|operand| self.type_of(operand));
        if types.contains(&Some(Type::Object)) {
            return self.alike_records(left, right);
        }
        let is_long =
            || [&left, &right].iter().any(|o| o.has_literal(|l| matches!(l, Literal::Long(_))));
        let ty = match types {
            [None, None] if is_long() && self.ty.machine().is_some_and(|m| m.bits < 64) => {
                Type::LONG
            }
            [None, None] if matches!(left.kind, Kind::Literal(Literal::Text(_))) => Type::Text,
            [_, Some(Type::Integral)] => Type::Integral,
            _ => types[0].or(types[1]).unwrap_or(self.ty),
        };
        let agree = |other: &Option<Type>| {
            other.map_or(ty != Type::Boolean, |other| other == ty || widens(other, ty))
        };
        if types.iter().all(agree) || types == [None; 2] {
            return Ok((self.node(left, ty)?, self.node(right, ty)?));
        }
        let help = match types {
            [Some(a), Some(b)] if a.casts_to(b) => {
                "nothing is promoted; cast one side, as in `(long) n`"
            }
            _ if self.ty == Type::Boolean => "the booleans are `true` and `false`",
            _ => {
                "write `a < n && n < b` for a range, and `(n & 1) == 0` with its parentheses, as in Java"
            }
        };
        let [a, b] = types.map(|ty| ty.map_or("a number".to_owned(), |ty| format!("`{ty}`")));
        fail(
            Diagnostic::new(Code::TypeMismatch, format!("cannot combine {a} with {b}"))
                .at(left.span, format!("this is {a}"))
                .at(right.span, format!("this is {b}"))
                .help(help),
        )
    }

    fn condition(&mut self, operand: Operand) -> Checked<NodeId> {
        if self.type_of(&operand) == Some(Type::Boolean) {
            return self.node(operand, Type::Boolean);
        } else if self.type_of(&operand) == Some(Type::Object) {
            return self.coerce(operand, &super::Sort::BOOLEAN);
        }
        fail(
            Diagnostic::new(Code::TypeMismatch, "expected a condition, found a number")
                .at(operand.span, "neither true nor false")
                .help(match operand.kind {
                    Kind::Literal(_) => "a guard is a condition, such as `n == 0`",
                    _ => "compare it with something, as in `... != 0`",
                }),
        )
    }

    fn alone(&mut self, operand: Operand) -> Checked<NodeId> {
        let is_text = matches!(operand.kind, Kind::Literal(Literal::Text(_)));
        let ty = self.type_of(&operand).unwrap_or(if is_text { Type::Text } else { self.ty });
        self.node(operand, ty)
    }

    /// A literal takes the type `ty`, and so does what widens to it. The rest keep their own.
    fn node(&mut self, operand: Operand, ty: Type) -> Checked<NodeId> {
        Ok(match operand.kind {
            Kind::Node(id) if widens(self.graph.nodes.type_of(id), ty) => self.graph.cast(id, ty),
            Kind::Node(id) => id,
            Kind::Untyped(steps) => self.resume(steps, ty)?,
            Kind::Chain(is_all, parts) => self.graph.chain(is_all, parts),
            Kind::Extremum { is_top } => {
                self.extremum(is_top, &self.default_element()).ok_or(None)?
            }
            Kind::Tuple(components) => {
                let nodes = components.into_iter().map(|component| self.alone(component));
                nodes.collect::<Checked<_>>().map(|nodes| self.tuple(nodes))?
            }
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

/// The one conversion that needs no cast, since it changes no value and no result.
fn widens(from: Type, to: Type) -> bool {
    from.machine().is_some() && to == Type::Integral
}

pub(crate) fn no_cast(from: Type, to: Type, span: Span) -> Diagnostic {
    Diagnostic::new(Code::TypeMismatch, format!("there is no cast from `{from}` to `{to}`"))
        .at(span, "cannot be cast")
        .help("casts go between machine integers and floats, or machine integers and `integral`")
}

fn unknown_name(name: &str, span: Span, known: &[&str]) -> Diagnostic {
    let error = Diagnostic::new(Code::UnknownName, format!("{} is not defined here", quoted(name)))
        .at(span, "unknown name");
    let last = name.rsplit('.').next().unwrap_or(name);
    let alias = match last {
        "MAX_VALUE" => "MAX",
        "MIN_VALUE" => "MIN",
        "POSITIVE_INFINITY" | "INFINITY" => "Infinity",
        "else" | "default" | "otherwise" => {
            return error.help("write `_` for every value that is left");
        }
        _ => last,
    };
    match known.iter().find(|known| known.rsplit('.').next() == Some(alias)) {
        Some(meant) => error.help(format!("did you mean `{meant}`?")),
        None => {
            let names = list(known.iter().map(|name| quoted(name)), "and");
            error.suggest(name, known.iter().copied(), format!("the names here are {names}"))
        }
    }
}
