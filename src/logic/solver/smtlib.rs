//! Prints formulas as SMT-LIB text, in the direct encoding, for another solver to check.

use std::fmt::Write as _;

use dashu_int::IBig;

use super::encode::Symbolic;
use super::exact;
use super::term::{Function as F, Sort, Term, TermId, Terms};
use crate::logic::concrete::integer::magnitude;
use crate::logic::concrete::{Format, Formula, Type};

/// A longer term gets a name, which keeps the text shallow and printing linear.
const LONGEST_INLINE: usize = 200;

#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub(crate) fn sort(ty: Type) -> String {
    match exact::sort(ty) {
        Sort::Bool => "Bool".to_owned(),
        Sort::Int => "Int".to_owned(),
        Sort::Real => "Real".to_owned(),
        Sort::BitVec(width) => format!("(_ BitVec {width})"),
        Sort::Float(format) => format!("(_ FloatingPoint {})", widths(format)),
    }
}

fn widths(format: Format) -> String {
    format!("{} {}", format.bits() - format.precision(), format.precision())
}

/// A script that asserts `goal` of variables named by [`variable`]. A float is declared as its bits.
pub(super) fn assertion(terms: &Terms, goal: TermId, sorts: &[Sort]) -> String {
    let mut script = String::new();
    let declare = |(index, &sort): (usize, &Sort)| {
        let (symbol, bits) = (variable(index), |width| format!("(_ BitVec {width})"));
        let (declared, used) = match sort {
            Sort::Float(format) => {
                (bits(format.bits()), format!("({} {symbol})", name(F::FloatOfBits(format))))
            }
            Sort::BitVec(width) => (bits(width), symbol.clone()),
            _ => (format!("{sort:?}"), symbol.clone()),
        };
        let _ = write!(script, "(declare-const {symbol} {declared})");
        used
    };
    let names: Vec<_> = sorts.iter().enumerate().map(declare).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    format!("{script}(assert {})", text(terms, goal, &names))
}

pub(super) fn variable(index: usize) -> String {
    format!("v{index}")
}

/// A formula as two terms over its named variables.
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub(crate) struct Printed {
    /// Arbitrary where it traps.
    pub value: String,
    pub traps: String,
}

#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub(crate) fn print(formula: &Formula, variables: &[(&str, Type)]) -> Printed {
    let (names, types): (Vec<_>, Vec<_>) = variables.iter().copied().unzip();
    let (terms, encoded) = exact::encode_exactly(formula, &types);
    let (Symbolic::Truth(value) | Symbolic::Number(value)) = encoded.value;
    Printed { value: text(&terms, value, &names), traps: text(&terms, encoded.traps, &names) }
}

fn text(terms: &Terms, root: TermId, names: &[&str]) -> String {
    let mut texts = vec![String::new(); root.index() + 1];
    let (mut out, mut bindings) = (String::new(), 0);
    for (index, term, uses) in terms.parts_of(root) {
        texts[index] = match term {
            Term::Bool(truth) => truth.to_string(),
            Term::Int(n) => signed(n, ""),
            Term::Real(r) if r.is_int() => signed(r.numerator(), ".0"),
            Term::Real(r) => format!("(/ {} {}.0)", signed(r.numerator(), ".0"), r.denominator()),
            Term::Bits { value, width } if width % 4 != 0 => format!("(_ bv{value} {width})"),
            Term::Bits { value, width } => format!("#x{value:00$x}", usize::from(width / 4)),
            Term::Variable(index, _) => names[*index].to_owned(),
            Term::Apply(function, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(|id| &*texts[id.index()]).collect();
                let call = format!("({} {})", name(*function), arguments.join(" "));
                if index == root.index() || uses == 1 && call.len() <= LONGEST_INLINE {
                    call
                } else {
                    bindings += 1;
                    let _ = write!(out, "(let ((t{bindings} {call})) ");
                    format!("t{bindings}")
                }
            }
        };
    }
    out + &texts[root.index()] + &")".repeat(bindings)
}

fn signed(n: &IBig, suffix: &str) -> String {
    if *n < IBig::ZERO { format!("(- {}{suffix})", magnitude(n)) } else { format!("{n}{suffix}") }
}

fn name(function: F) -> String {
    match function {
        F::Equal => "=".to_owned(),
        F::Add => "+".to_owned(),
        F::Sub | F::Neg => "-".to_owned(),
        F::Mul => "*".to_owned(),
        F::AtMost => "<=".to_owned(),
        F::Less => "<".to_owned(),
        F::IntDiv => "div".to_owned(),
        F::IntMod => "mod".to_owned(),
        F::RealDiv => "/".to_owned(),
        F::SignExtend(extra) => format!("(_ sign_extend {extra})"),
        F::ZeroExtend(extra) => format!("(_ zero_extend {extra})"),
        F::LowBits(bits) => format!("(_ extract {} 0)", bits - 1),
        F::IntOfBits => "bv2nat".to_owned(),
        F::BitsOfInt(bits) => format!("(_ int2bv {bits})"),
        F::FpAdd => "fp.add RNE".to_owned(),
        F::FpSub => "fp.sub RNE".to_owned(),
        F::FpMul => "fp.mul RNE".to_owned(),
        F::FpDiv => "fp.div RNE".to_owned(),
        F::FpRem => "fp.rem".to_owned(),
        F::FpNeg => "fp.neg".to_owned(),
        F::FpAbs => "fp.abs".to_owned(),
        F::FpEqual => "fp.eq".to_owned(),
        F::FpLess => "fp.lt".to_owned(),
        F::FpAtMost => "fp.leq".to_owned(),
        F::FpIsNegative => "fp.isNegative".to_owned(),
        F::FloatOfBits(format) => format!("(_ to_fp {})", widths(format)),
        F::FloatOf(format) => format!("(_ to_fp {}) RNE", widths(format)),
        F::FloatOfUnsigned(format) => format!("(_ to_fp_unsigned {}) RNE", widths(format)),
        F::SignedOfFloat(bits) => format!("(_ fp.to_sbv {bits}) RTZ"),
        F::UnsignedOfFloat(bits) => format!("(_ fp.to_ubv {bits}) RTZ"),
        // The other variants are named after their functions.
        _ => format!("{function:?}").to_lowercase(),
    }
}
