//! The commands that only give a value, as expressions.
//!
//! Promela's numbers have 32 bits. A `long` is kept in those for as long as it fits.

use super::writer::Writer;
use crate::program::bir::{
    Binary, Builtin, Code, Command, Kind, Op, Operand, ProcId, Scalar, Trap,
};

pub(super) const LONG: &str = "a `long` that needs more than 32 bits";
const FLOATS: &str = "floating-point arithmetic";

pub(super) struct Expression {
    pub text: String,
    /// When the text is not the value, which then does not fit.
    pub overflows: Option<String>,
}

/// When a command traps, if it has passed its earlier checks, and what the handler is given.
pub(super) struct TrapTest {
    pub test: String,
    pub arguments: Vec<String>,
}

/// When a command must wait, and for which threads, as bits.
pub(super) struct Wait {
    pub test: String,
    pub blockers: String,
}

/// A literal that is no constant, if it fits a word.
pub(super) fn number(literal: Operand) -> Option<i32> {
    match literal {
        Operand::Int(value) => Some(value),
        Operand::Long(value) => value.try_into().ok(),
        Operand::Float(bits) => Some(bits as i32),
        Operand::Double(bits) => (bits == 0).then_some(0),
        Operand::Null | Operand::Local(_) | Operand::Constant(_) => Some(0),
    }
}

pub(super) fn spelt(value: i32) -> String {
    match value {
        i32::MIN => "LEAST".to_owned(),
        _ if value < 0 => format!("({value})"),
        _ => value.to_string(),
    }
}

/// How a comparison comes out, if it is with a literal that no value here can reach.
fn foregone(command: &Command) -> Option<[i64; 2]> {
    let is_comparison =
        matches!(command.op, Op::Branch(..) | Op::Binary(Binary::CompareLow | Binary::CompareHigh));
    let value = |operand: Operand| if let Operand::Long(value) = operand { value } else { 0 };
    let is_wide = |operand: &Operand| i32::try_from(value(*operand)).is_err();
    (is_comparison && command.operands.iter().any(is_wide))
        .then(|| [0, 1].map(|at| value(command.operands[at])))
}

/// `values` are those that the command needs.
pub(super) fn refusal(
    code: &Code,
    command: &Command,
    mut values: impl Iterator<Item = Operand>,
) -> Option<&'static str> {
    let is_float = |operand: &Operand| matches!(code.kind(*operand), Kind::Float | Kind::Double);
    match command.op {
        Op::Builtin(Builtin::Frame) => Some("a walk of the stack"),
        Op::Builtin(Builtin::Reachable) => Some("a weak reference"),
        Op::Builtin(Builtin::Spinning | Builtin::Stalls | Builtin::Stall | Builtin::Reading) => {
            Some("the clock")
        }
        Op::Math(_) | Op::Convert(Scalar::Float | Scalar::Double) => Some(FLOATS),
        Op::Binary(_) | Op::Convert(_) | Op::Builtin(Builtin::Neg)
            if command.operands.iter().any(is_float) =>
        {
            Some(FLOATS)
        }
        Op::Builtin(Builtin::Bits) if code.kind(command.operands[0]).is_wide() => Some(FLOATS),
        _ if foregone(command).is_some() => None,
        _ => values
            .find(|&operand| number(operand).is_none())
            .map(|operand| if is_float(&operand) { FLOATS } else { LONG }),
    }
}

fn binary(op: Binary, is_long: bool, a: &str, b: &str) -> Expression {
    let distance = format!("({b} & {})", if is_long { 63 } else { 31 });
    let text = match op {
        Binary::Add => format!("({a} + {b})"),
        Binary::Sub => format!("({a} - {b})"),
        Binary::Mul => format!("({a} * {b})"),
        Binary::Div => format!("({b} == -1 -> 0 - {a} : {a} / {b})"),
        Binary::Rem => format!("({b} == -1 -> 0 : {a} % {b})"),
        Binary::And | Binary::Or | Binary::Xor => format!("({a} {} {b})", op.word()),
        Binary::Shl => format!("({a} << ({b} & 31))"),
        Binary::Shr | Binary::Ushr if is_long => {
            format!("({a} >> ({distance} > 31 -> 31 : {distance}))")
        }
        Binary::Shr => format!("({a} >> {distance})"),
        Binary::Ushr => format!("({a} >> {distance} & ~(LEAST >> {distance} << 1))"),
        Binary::CompareLow | Binary::CompareHigh => format!("(({a} > {b}) - ({a} < {b}))"),
    };
    let overflows = match op {
        _ if !is_long => None,
        Binary::Add => Some(format!("(({a} ^ {text}) & ({b} ^ {text})) < 0")),
        Binary::Sub => Some(format!("(({a} ^ {b}) & ({a} ^ {text})) < 0")),
        Binary::Mul => {
            Some(format!("({a} == -1 -> {b} == LEAST : {a} != 0 && {a} * {b} / {a} != {b})"))
        }
        Binary::Div => Some(format!("{a} == LEAST && {b} == -1")),
        Binary::Shl => {
            Some(format!("{a} != 0 && ({distance} > 31 || {a} << {distance} >> {distance} != {a})"))
        }
        Binary::Ushr => Some(format!("{a} < 0 && {distance} != 0")),
        _ => None,
    };
    Expression { text, overflows }
}

impl Writer<'_> {
    /// `operands` are the command's, as expressions. `me` is the thread that runs it.
    pub fn expression(
        &self,
        id: ProcId,
        command: &Command,
        operands: &[String],
        me: &str,
    ) -> Option<Expression> {
        let [a, b] = [0, 1].map(|at| operands.get(at).map_or("", String::as_str));
        let (code, first) = (&self.plan.model[id].code, command.operands.first());
        let is_long = first.is_some_and(|&first| code.kind(first) == Kind::Long);
        let text = match (&command.op, foregone(command)) {
            (Op::Branch(test, _), Some([a, b])) => test.passes(a, b).to_string(),
            (_, Some([a, b])) => spelt(a.cmp(&b) as i32),
            (Op::Branch(test, _), _) => format!("({a} {} {b})", test.word()),
            (Op::Binary(op), _) => return Some(binary(*op, is_long, a, b)),
            (Op::Builtin(Builtin::Neg), _) => return Some(binary(Binary::Sub, is_long, "0", a)),
            (Op::Convert(Scalar::Byte), _) => format!("({a} << 24 >> 24)"),
            (Op::Convert(Scalar::Short), _) => format!("({a} << 16 >> 16)"),
            (Op::Convert(Scalar::Char), _) => format!("({a} & 65535)"),
            (Op::Copy | Op::Convert(_) | Op::Builtin(Builtin::Bits), _) => a.to_owned(),
            (Op::Is(ty), _) => self.heap.is(a, *ty),
            (Op::Intern(ty), _) => self.heap.interned(*ty, a),
            (Op::Get(field), _) => self.heap.field(a, *field),
            (Op::Read(global), _) => self.global(*global),
            (Op::Builtin(builtin), _) => match builtin {
                Builtin::Load => format!("WORD({a}, 2 + {b})"),
                Builtin::Length => format!("WORD({a}, 1)"),
                Builtin::Tag => format!("tag_of[TYPE({a})]"),
                Builtin::Holds => format!("(HOLDER({a}) == {me} + 1 -> HOLDS({a}) : 0)"),
                Builtin::Owner => format!("(HOLDER({a}) == 0 -> 0 : handle[HOLDER({a}) - 1])"),
                Builtin::Enlisted => format!("enlisted[{me}]"),
                Builtin::Current => format!("handle[{me}]"),
                Builtin::Ended => format!("HAS_ENDED({a})"),
                _ => return None,
            },
            _ => return None,
        };
        Some(Expression { text, overflows: None })
    }

    pub fn trap_test(
        &self,
        trap: Trap,
        command: &Command,
        operands: &[String],
        me: &str,
    ) -> TrapTest {
        let [a, b, c] = [0, 1, 2].map(|at| operands.get(at).cloned().unwrap_or_default());
        let last = operands.last().cloned().unwrap_or_default();
        let (test, arguments) = match (trap, &command.op) {
            (Trap::Null, _) => (format!("{a} == 0"), vec![]),
            (Trap::Index, _) => {
                (format!("({b} < 0 || {b} >= WORD({a}, 1))"), vec![b, format!("WORD({a}, 1)")])
            }
            (Trap::Size, _) => (format!("{last} < 0"), vec![last]),
            (Trap::Division, _) => (format!("{b} == 0"), vec![]),
            (Trap::Cast, Op::Cast(ty)) => {
                (format!("({a} != 0 && !{})", self.heap.is(&a, *ty)), vec![a])
            }
            (Trap::Once, Op::Once(callee)) => (format!("{} == FAILED", self.once(*callee)), vec![]),
            (Trap::Store, _) => (self.heap.refuses(&a, &c), vec![c]),
            _ => (format!("HOLDER({a}) != {me} + 1"), vec![]),
        };
        TrapTest { test, arguments }
    }

    pub fn wait_test(&self, command: &Command, operands: &[String], me: &str) -> Option<Wait> {
        let a = operands.first().map_or("", String::as_str);
        let (test, blockers) = match command.op {
            Op::Builtin(Builtin::Lock | Builtin::Pass) => {
                (format!("IS_TAKEN({a}, {me})"), format!("BIT(HOLDER({a}))"))
            }
            Op::Builtin(Builtin::Relock) => (
                format!("(enlisted[{me}] || HOLDER(awaited[{me}]) != 0)"),
                format!("BIT(HOLDER(awaited[{me}]))"),
            ),
            Op::Builtin(Builtin::Join) => {
                (format!("({a} != 0 && !HAS_ENDED({a}))"), format!("BIT(THREAD({a}))"))
            }
            Op::Builtin(Builtin::Await) => (format!("{a} == 0"), "0".to_owned()),
            Op::Once(callee) => {
                let once = self.once(callee);
                let test = format!("({once} >= RUNNING && {once} != RUNNING + {me})");
                (test, format!("BIT({once} - RUNNING + 1)"))
            }
            _ => return None,
        };
        Some(Wait { test, blockers })
    }
}
