//! Strings as numbers, so that the integer solver can reason about their length and equality.
//!
//! A string's number is its UTF-16 units as digits, times [`length_modulus`], plus its length.
//! Other numbers stand for no string, and only add to what a proof covers.

use dashu_int::IBig;

use super::integer::{power_of_two, residue};
use super::{NodeId, Nodes, Op, Type, Value};

const LENGTH_BITS: usize = 31;
/// A longer string is described, not shown.
const LONGEST_SHOWN: usize = 1000;

pub(crate) fn length_modulus() -> IBig {
    power_of_two(LENGTH_BITS)
}

pub(crate) fn number(units: &[u16]) -> IBig {
    let digits = units.iter().rev().fold(IBig::ZERO, |n, &unit| (n << 16) + unit);
    (digits << LENGTH_BITS) + units.len()
}

pub(crate) fn length(number: &IBig) -> IBig {
    residue(number, &length_modulus())
}

pub(crate) fn units(number: &IBig) -> Option<Vec<u16>> {
    let length = usize::try_from(length(number)).ok().filter(|&n| n <= LONGEST_SHOWN)?;
    let unit = |i| u16::try_from(number >> (LENGTH_BITS + 16 * i) & IBig::from(u16::MAX)).ok();
    (0..length).map(unit).collect::<Option<Vec<_>>>().filter(|units| self::number(units) == *number)
}

/// For each text among `values`, the fact that only one string is empty.
pub(crate) fn are_strings(nodes: &mut Nodes, values: &[NodeId]) -> Vec<NodeId> {
    let texts: Vec<_> =
        values.iter().copied().filter(|&id| nodes.type_of(id) == Type::Text).collect();
    let fact = |text| {
        let (length, zero) = (nodes.apply(Op::Length, text, text), || Value::Integer(IBig::ZERO));
        let cases = vec![
            nodes.apply_to_constant(Op::Gt, length, zero()),
            nodes.apply_to_constant(Op::Eq, text, zero()),
        ];
        nodes.any(cases)
    };
    texts.into_iter().map(fact).collect()
}

pub(crate) fn describe(number: &IBig) -> String {
    match units(number) {
        Some(units) => format!("{:?}", String::from_utf16_lossy(&units)),
        None => format!("a string of length {}", length(number)),
    }
}
