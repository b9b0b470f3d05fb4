//! The tables of the commonest standard abstractions, so that binding one needs no solver.
//!
//! A test in `tests/compiler/library.rs` generates `tables.rs`, and fails if it is out of date.

#[rustfmt::skip]
mod tables;

use crate::abstraction::Cell;
use crate::logic::concrete::{Op, Type};

/// The cells of an operator on a standard abstraction, such as `Signs`, if its table is here.
pub(crate) fn cells(abstraction: &str, ty: Type, op: Op) -> Option<Vec<Cell>> {
    let tokens = |bits: u8| (0..8).filter(|token| bits >> token & 1 != 0).collect();
    let unpack = |&[results, overflow_only, traps]: &[u8; 3]| Cell {
        results: tokens(results),
        overflow_only: tokens(overflow_only),
        traps: traps != 0,
        unsettled: false,
    };
    Some(tables::packed(abstraction, &ty.to_string(), op.name())?.iter().map(unpack).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::abstraction::{Domain, TokenSet};

    #[test]
    fn the_cells_of_signs_are_those_of_arithmetic() {
        let [neg, zero, pos] = [0, 1, 2];
        let int = Type::named("int").unwrap();
        let cell = |op, a: usize, b: usize| cells("Signs", int, op).unwrap()[3 * a + b];
        assert_eq!(cell(Op::Add, pos, pos).results, TokenSet::from_iter([neg, pos]));
        assert_eq!(cell(Op::Add, pos, pos).overflow_only, TokenSet::of(neg));
        assert!(cell(Op::Div, pos, zero).traps && !cell(Op::Div, zero, pos).traps);
        assert_eq!(cell(Op::Lt, neg, zero).results, TokenSet::of(Domain::TRUE));
        assert_eq!(cells("Range(0, 1)", int, Op::Add), None);
    }
}
