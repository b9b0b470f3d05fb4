//! Java's operators on bit-vectors. A float is held as its bits.

use crate::program::bir::{Binary, Kind, Scalar};
use crate::program::symbolic::term::Operator;

/// `from` is the kind of the first operand, and `to` that of the result.
pub(super) fn encode(operator: Operator, from: Kind, to: Kind, operands: &[String]) -> String {
    let first = &operands[0];
    match operator {
        Operator::Binary(op, _) if from.is_integer() => on_integers(op, from, first, &operands[1]),
        Operator::Binary(op, _) => on_floats(op, &float(from, first), &float(from, &operands[1])),
        Operator::Negate => format!("(fp.to_ieee_bv (fp.neg {}))", float(from, first)),
        Operator::Convert(scalar, _) if to.is_integer() => {
            let integer = if from.is_integer() {
                resized(from, to, first)
            } else {
                truncated(from, to, first)
            };
            match scalar {
                Scalar::Byte => format!("((_ sign_extend 24) ((_ extract 7 0) {integer}))"),
                Scalar::Short => format!("((_ sign_extend 16) ((_ extract 15 0) {integer}))"),
                Scalar::Char => format!("((_ zero_extend 16) ((_ extract 15 0) {integer}))"),
                _ => integer,
            }
        }
        Operator::Convert(..) => {
            let operand = if from.is_integer() { first.clone() } else { float(from, first) };
            format!("(fp.to_ieee_bv ({} RNE {operand}))", to_float(to))
        }
        _ => first.clone(),
    }
}

fn ordering(is_less: &str, is_equal: &str, is_greater: &str, unordered: i32) -> String {
    let [less, equal, greater, otherwise] =
        [-1, 0, 1, unordered].map(|result: i32| format!("#x{result:08x}"));
    format!(
        "(ite {is_less} {less} (ite {is_equal} {equal} (ite {is_greater} {greater} {otherwise})))"
    )
}

fn on_integers(op: Binary, kind: Kind, left: &str, right: &str) -> String {
    let function = match op {
        Binary::Add => "bvadd",
        Binary::Sub => "bvsub",
        Binary::Mul => "bvmul",
        Binary::Div => "bvsdiv",
        Binary::Rem => "bvsrem",
        Binary::And => "bvand",
        Binary::Or => "bvor",
        Binary::Xor => "bvxor",
        Binary::Shl => "bvshl",
        Binary::Shr => "bvashr",
        Binary::Ushr => "bvlshr",
        Binary::CompareLow | Binary::CompareHigh => {
            return ordering(
                &format!("(bvslt {left} {right})"),
                &format!("(= {left} {right})"),
                "true",
                1,
            );
        }
    };
    if !op.is_shift() {
        return format!("({function} {left} {right})");
    }
    let used = kind.bits().ilog2();
    format!(
        "({function} {left} ((_ zero_extend {}) ((_ extract {} 0) {right})))",
        kind.bits() - used,
        used - 1
    )
}

/// `%` is left out, since its circuit is huge. No proof rests on floats, and each run is replayed.
fn on_floats(op: Binary, left: &str, right: &str) -> String {
    let function = match op {
        Binary::Add => "fp.add RNE",
        Binary::Sub => "fp.sub RNE",
        Binary::Mul => "fp.mul RNE",
        Binary::Div => "fp.div RNE",
        Binary::CompareLow | Binary::CompareHigh => {
            let [less, equal, greater] =
                ["lt", "eq", "gt"].map(|test| format!("(fp.{test} {left} {right})"));
            return ordering(
                &less,
                &equal,
                &greater,
                if op == Binary::CompareLow { -1 } else { 1 },
            );
        }
        _ => return format!("(fp.to_ieee_bv {left})"),
    };
    format!("(fp.to_ieee_bv ({function} {left} {right}))")
}

fn to_float(kind: Kind) -> &'static str {
    if kind.is_wide() { "(_ to_fp 11 53)" } else { "(_ to_fp 8 24)" }
}

fn float(kind: Kind, bits: &str) -> String {
    format!("({} {bits})", to_float(kind))
}

fn resized(from: Kind, to: Kind, operand: &str) -> String {
    match (from.is_wide(), to.is_wide()) {
        (false, true) => format!("((_ sign_extend 32) {operand})"),
        (true, false) => format!("((_ extract 31 0) {operand})"),
        _ => operand.to_owned(),
    }
}

/// Any integer, if the float is out of range.
fn truncated(from: Kind, to: Kind, operand: &str) -> String {
    format!("((_ fp.to_sbv {}) RTZ {})", to.bits(), float(from, operand))
}
