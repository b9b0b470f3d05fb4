//! Types a predicate's conditions as Java would, and compiles them to a test.

use super::points::{Site, VisibleLocal};
use crate::base::diagnostic::{Code as Error, Diagnostic};
use crate::base::source::Span;
use crate::program::bir::{
    Binary, Builtin, CodeBuilder, Command, Kind, Label, Op, Operand, ProcId, Scalar, Test,
};
use crate::program::java::Name;
use crate::program::java::descriptor::{scalar, spelt};
use crate::program::java::link::{Found, ModelBuilder};
use crate::property::{Atom, Condition};
use crate::syntax::ast::{ExprKind, Literal};
use crate::syntax::claims::Probe;

/// The type of `null`.
pub(super) const NULL: &str = "Lnull;";

#[derive(Clone)]
pub(super) struct Value {
    pub operand: Operand,
    pub descriptor: String,
}

/// Labels that are still to be placed.
type Jumps = Vec<Label>;

pub(super) struct Tester<'t> {
    pub builder: &'t mut ModelBuilder,
    pub out: CodeBuilder,
    /// Whose fields need no qualifying.
    pub class: Name,
    /// Those of the location. Each is a parameter, until the unused ones are dropped.
    pub locals: Vec<VisibleLocal>,
    /// Taken where the current comparison cannot be evaluated, and so is false.
    pub failures: Jumps,
}

/// The test of an atom's conditions, and the locals of the site that it takes.
pub(super) fn compile_test(
    builder: &mut ModelBuilder,
    atom: &Atom,
    site: Option<Site>,
) -> Found<(ProcId, Vec<Operand>)> {
    let class = site.map_or_else(|| builder.loader.main(), |site| site.method.class.name.clone());
    let locals = site.map(|site| site.locals()).unwrap_or_default();
    let parameters = locals.iter().map(|local| scalar(&local.descriptor));
    let out = CodeBuilder::new(parameters, Some(Scalar::Boolean));
    let mut tester = Tester { builder, out, class, locals, failures: Vec::new() };
    let mut otherwise = Vec::new();
    for condition in &atom.conditions {
        otherwise.extend(tester.require(condition, true)?);
    }
    tester.out.effect(Op::Return, &[Operand::Int(1)]);
    tester.land(otherwise);
    tester.out.effect(Op::Return, &[Operand::Int(0)]);
    let (mut code, locals) = (tester.out.finish(), tester.locals);
    let is_read = |at: &usize| {
        code.commands.iter().flat_map(Command::reads).any(|local| local.index() == *at)
    };
    let operands: Vec<_> =
        (0..locals.len()).filter(is_read).map(|at| locals[at].local.into()).collect();
    // Pruning keeps every parameter.
    code.parameters = 0;
    code.prune();
    code.parameters = operands.len();
    let id = builder.declare(&atom.name);
    builder.model[id].code = code;
    Ok((id, operands))
}

pub(super) fn mismatch<T>(value: &Value, wanted: &str, span: Span) -> Found<T> {
    let message =
        format!("expected {wanted}, found `{}`", spelt(&value.descriptor)).replace('$', ".");
    let help = match &*value.descriptor {
        "Ljava/lang/Object;" => "a generic type is erased: cast it, as in `(Integer) x`",
        _ if wanted == "a `boolean`" => "compare it, as in `x != null` or `n > 0`",
        _ => "a condition is typed as in Java",
    };
    Err(Diagnostic::new(Error::TypeMismatch, message).at(span, "of another type").help(help).into())
}

fn infix(condition: &Condition) -> Option<&'static str> {
    if let ExprKind::Infix(symbol) = condition.kind { Some(symbol.text) } else { None }
}

fn promoted(left: &Value, right: &Value) -> &'static str {
    let is_one =
        |descriptor: &&str| left.descriptor == *descriptor || right.descriptor == *descriptor;
    ["D", "F", "J"].into_iter().find(is_one).unwrap_or("I")
}

impl Tester<'_> {
    pub fn compute(&mut self, op: impl Into<Op>, operands: &[Operand], descriptor: &str) -> Value {
        let operand = self.out.value(op, operands, scalar(descriptor));
        Value { operand, descriptor: descriptor.to_owned() }
    }

    pub fn fail_if(&mut self, left: Operand, test: Test, right: Operand) {
        self.failures.push(self.out.branch(left, test, right));
    }

    fn land(&mut self, jumps: Jumps) {
        jumps.into_iter().for_each(|label| self.out.place(label));
    }

    /// Goes on if the condition's truth is as wanted, and otherwise takes one of the jumps.
    fn require(&mut self, condition: &Condition, wanted: bool) -> Found<Jumps> {
        let operands = &condition.operands;
        let decisive = match &condition.kind {
            ExprKind::Parenthesised => return self.require(&operands[0], wanted),
            ExprKind::Prefix(symbol) if symbol.text == "!" => {
                return self.require(&operands[0], !wanted);
            }
            _ => infix(condition) != Some("||"),
        };
        if wanted != decisive {
            let settled = self.require(condition, decisive)?;
            let jump = self.out.label();
            self.out.goto(jump);
            self.land(settled);
            return Ok(vec![jump]);
        }
        if matches!(infix(condition), Some("&&" | "||")) {
            let left = self.require(&operands[0], wanted)?;
            return Ok([left, self.require(&operands[1], wanted)?].concat());
        }
        let outer = std::mem::take(&mut self.failures);
        match infix(condition).and_then(Test::named) {
            Some(test) => self.compare(test, operands)?,
            None => {
                let truth = self.boolean(condition)?;
                self.fail_if(truth, Test::Eq, Operand::Int(0));
            }
        }
        Ok(std::mem::replace(&mut self.failures, outer))
    }

    fn boolean(&mut self, condition: &Condition) -> Found<Operand> {
        let value = self.value(condition)?;
        match self.unboxed(value)? {
            truth if truth.descriptor == "Z" => Ok(truth.operand),
            other => mismatch(&other, "a `boolean`", condition.span),
        }
    }

    fn compare(&mut self, test: Test, both: &[Condition]) -> Found {
        let (left, right) = (self.value(&both[0])?, self.value(&both[1])?);
        let is_equality = matches!(test, Test::Eq | Test::Ne);
        if is_equality && [&left, &right].iter().all(|side| scalar(&side.descriptor) == Scalar::Ref)
        {
            if !self.may_be_same(&left.descriptor, &right.descriptor)? {
                return mismatch(&right, &format!("`{}`", spelt(&left.descriptor)), both[1].span);
            }
            self.fail_if(left.operand, test.opposite(), right.operand);
            return Ok(());
        }
        let (left, right) = (self.unboxed(left)?, self.unboxed(right)?);
        let (mut operands, kind) =
            match is_equality && left.descriptor == "Z" && right.descriptor == "Z" {
                true => ([left.operand, right.operand], "I"),
                false => self.numbers([left, right], both)?,
            };
        if matches!(kind, "F" | "D") {
            // Of two that are unordered, only `!=` is true.
            let is_less = matches!(test, Test::Lt | Test::Le);
            let order = if is_less { Binary::CompareHigh } else { Binary::CompareLow };
            operands = [self.compute(Op::Binary(order), &operands, "I").operand, Operand::Int(0)];
        }
        self.fail_if(operands[0], test.opposite(), operands[1]);
        Ok(())
    }

    pub fn number(&mut self, value: Value, span: Span) -> Found<Value> {
        match self.unboxed(value)? {
            other if matches!(scalar(&other.descriptor), Scalar::Boolean | Scalar::Ref) => {
                mismatch(&other, "a number", span)
            }
            number => Ok(number),
        }
    }

    pub fn converted(&mut self, value: Value, descriptor: &str) -> Value {
        match value.descriptor == descriptor {
            true => value,
            false => self.compute(Op::Convert(scalar(descriptor)), &[value.operand], descriptor),
        }
    }

    fn numbers(
        &mut self,
        [left, right]: [Value; 2],
        both: &[Condition],
    ) -> Found<([Operand; 2], &'static str)> {
        let (left, right) = (self.number(left, both[0].span)?, self.number(right, both[1].span)?);
        let kind = promoted(&left, &right);
        Ok(([left, right].map(|side| self.converted(side, kind).operand), kind))
    }

    pub fn integer(&mut self, condition: &Condition) -> Found<Value> {
        let value = self.value(condition)?;
        match self.number(value, condition.span)? {
            number if scalar(&number.descriptor).kind().is_integer() => {
                Ok(self.converted(number.clone(), promoted(&number, &number)))
            }
            other => mismatch(&other, "an integer", condition.span),
        }
    }

    pub fn value(&mut self, condition: &Condition) -> Found<Value> {
        let (operands, span) = (&condition.operands, condition.span);
        if let Some(op) = infix(condition).and_then(Binary::named) {
            return self.arithmetic(op, operands);
        }
        match &condition.kind {
            ExprKind::Name(path) => self.path(path, span),
            ExprKind::Call { function, arguments: 0 } => {
                self.path(&format!("{}()", function.text), span)
            }
            ExprKind::Literal(literal) => literal_value(literal, false, span),
            ExprKind::Parenthesised => self.value(&operands[0]),
            ExprKind::Cast(to) => self.cast(to, &operands[0]),
            ExprKind::Probe(probe) => match &**probe {
                Probe::Member(path) => self
                    .value(&operands[0])
                    .and_then(|object| self.members(object, &path.text, span)),
                _ => self.element(&operands[0], &operands[1]),
            },
            ExprKind::Conditional => self.conditional(operands),
            ExprKind::Prefix(symbol) if symbol.text != "!" => {
                self.prefix(symbol.text, &operands[0])
            }
            ExprKind::Prefix(_) | ExprKind::Infix(_) => {
                let truth = self.compute(Op::Copy, &[Operand::Int(0)], "Z");
                let otherwise = self.require(condition, true)?;
                self.out.push(Command::new(truth.operand.local(), Op::Copy, &[Operand::Int(1)]));
                self.land(otherwise);
                Ok(truth)
            }
            ExprKind::Call { .. } | ExprKind::Damaged => Err(super::values::no_calls(span).into()),
        }
    }

    fn prefix(&mut self, symbol: &str, operand: &Condition) -> Found<Value> {
        if let ("-", ExprKind::Literal(literal)) = (symbol, &operand.kind) {
            return literal_value(literal, true, operand.span);
        }
        let value = if symbol == "~" { self.integer(operand)? } else { self.value(operand)? };
        let value = self.number(value, operand.span)?;
        let kind = promoted(&value, &value);
        let value = self.converted(value, kind);
        let ones = if kind == "J" { Operand::Long(-1) } else { Operand::Int(-1) };
        Ok(match symbol {
            "-" => self.compute(Builtin::Neg, &[value.operand], kind),
            "~" => self.compute(Op::Binary(Binary::Xor), &[value.operand, ones], kind),
            _ => value,
        })
    }

    fn arithmetic(&mut self, op: Binary, both: &[Condition]) -> Found<Value> {
        if op.is_shift() {
            let (value, distance) = (self.integer(&both[0])?, self.integer(&both[1])?);
            let operands = [value.operand, self.converted(distance, "I").operand];
            return Ok(self.compute(Op::Binary(op), &operands, &value.descriptor));
        }
        let (left, right) = (self.value(&both[0])?, self.value(&both[1])?);
        let is_bitwise = matches!(op, Binary::And | Binary::Or | Binary::Xor);
        if is_bitwise && left.descriptor == "Z" && right.descriptor == "Z" {
            return Ok(self.compute(Op::Binary(op), &[left.operand, right.operand], "Z"));
        }
        let (operands, kind) = self.numbers([left, right], both)?;
        match scalar(kind).kind() {
            Kind::Float | Kind::Double if is_bitwise => {
                let value = Value { operand: operands[0], descriptor: kind.to_owned() };
                return mismatch(&value, "integers", both[0].span.to(both[1].span));
            }
            kind if op.traps_on(kind) => self.fail_if(operands[1], Test::Eq, Operand::zero(kind)),
            _ => {}
        }
        Ok(self.compute(Op::Binary(op), &operands, kind))
    }

    fn conditional(&mut self, parts: &[Condition]) -> Found<Value> {
        let otherwise = self.require(&parts[0], true)?;
        let first = self.value(&parts[1])?;
        // It is replaced when the type of the result is known.
        let (copy, done) = (self.out.code.commands.len(), self.out.label());
        self.out.effect(Op::Copy, &[first.operand]);
        self.out.goto(done);
        self.land(otherwise);
        let second = self.value(&parts[2])?;
        let (op, descriptor) = match [&first, &second].map(|side| scalar(&side.descriptor)) {
            _ if first.descriptor == second.descriptor => (Op::Copy, &*first.descriptor),
            [Scalar::Ref, _] if second.descriptor == NULL => (Op::Copy, &*first.descriptor),
            [_, Scalar::Ref] if first.descriptor == NULL => (Op::Copy, &*second.descriptor),
            [Scalar::Ref | Scalar::Boolean, _] | [_, Scalar::Ref | Scalar::Boolean] => {
                let wanted = format!("`{}`", spelt(&first.descriptor));
                return mismatch(&second, &wanted, parts[2].span);
            }
            _ => (Op::Convert(scalar(promoted(&first, &second))), promoted(&first, &second)),
        };
        let either = self.compute(op.clone(), &[second.operand], descriptor);
        self.out.code.commands[copy] = Command::new(either.operand.local(), op, &[first.operand]);
        self.out.place(done);
        Ok(either)
    }
}

fn literal_value(literal: &Literal, is_negated: bool, span: Span) -> Found<Value> {
    let value =
        |operand, descriptor: &str| Ok(Value { operand, descriptor: descriptor.to_owned() });
    match literal {
        Literal::Integer(number) | Literal::Long(number) => {
            let number = if is_negated { -number } else { number.clone() };
            match (literal, i32::try_from(&number), i64::try_from(&number)) {
                (Literal::Integer(_), Ok(int), _) => value(Operand::Int(int), "I"),
                (_, _, Ok(long)) => value(Operand::Long(long), "J"),
                _ => {
                    let error =
                        Diagnostic::new(Error::LiteralOutOfRange, "this does not fit a `long`");
                    Err(error.at(span, "too large").help("write a smaller number").into())
                }
            }
        }
        Literal::Decimal(number) => {
            let size = number.to_f64().value();
            value(Operand::Double(if is_negated { -size } else { size }.to_bits()), "D")
        }
        Literal::NegativeZero | Literal::Text(_) => {
            let error =
                Diagnostic::new(Error::TypeMismatch, "a predicate cannot look into a string");
            let help = "keep the state in an enum, a number or a flag";
            Err(error.at(span, "a string").help(help).into())
        }
    }
}
