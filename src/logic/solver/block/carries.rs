//! Decides whether a sum can have some known bits, by following the carries that are possible.

use super::{Bits, Block, Operator};
use crate::logic::concrete::Op;

/// An adder has eight cases in each place: one for each value of its three inputs. These are the
/// sets of the cases in which an input or an output is one.
const LEFT: u8 = 0b1010_1010;
const RIGHT: u8 = 0b1100_1100;
const CARRY_IN: u8 = 0b1111_0000;
const SUM: u8 = LEFT ^ RIGHT ^ CARRY_IN;
const CARRY_OUT: u8 = LEFT & RIGHT | (LEFT | RIGHT) & CARRY_IN;

impl Operator {
    pub fn is_sum(self) -> bool {
        matches!(self.op, Op::Add | Op::Sub)
    }

    /// Members of `a` and `b` whose sum or difference is likely to be in `target`. `None` proves
    /// that there are none.
    pub fn solve_sum(self, a: &Block, b: &Block, target: &Block) -> Option<(i128, i128)> {
        // `a - b` is the complement of `!a + b`.
        let is_difference = self.op == Op::Sub;
        let flip = |bits: Bits| if is_difference { bits.complement() } else { bits };
        let (left, right) = addends(flip(a.bits), b.bits, flip(target.bits), self.width())?;
        let left = if is_difference { !left } else { left };
        Some((a.nearest(self.wrap(left.into())), b.nearest(self.wrap(right.into()))))
    }
}

fn addends(left: Bits, right: Bits, sum: Bits, width: u32) -> Option<(u64, u64)> {
    let mut cases = [0_u8; 64];
    let (cases, mut carried) = (&mut cases[..width as usize], !CARRY_IN);
    for (place, possible) in cases.iter_mut().enumerate() {
        let allowed = |bits: Bits, when_one: u8| match bits.known >> place & 1 {
            0 => u8::MAX,
            _ => when(when_one, bits.ones >> place & 1 == 1),
        };
        *possible = carried & allowed(left, LEFT) & allowed(right, RIGHT) & allowed(sum, SUM);
        let passed_on = |carry| match *possible & when(CARRY_OUT, carry) {
            0 => 0,
            _ => when(CARRY_IN, carry),
        };
        carried = passed_on(false) | passed_on(true);
        if carried == 0 {
            return None;
        }
    }
    let (mut x, mut y, mut needed) = (0, 0, u8::MAX);
    for possible in cases.iter().rev() {
        let case = 1 << (possible & needed).trailing_zeros();
        (x, y) = (x << 1 | u64::from(case & LEFT != 0), y << 1 | u64::from(case & RIGHT != 0));
        needed = when(CARRY_OUT, case & CARRY_IN != 0);
    }
    Some((x, y))
}

/// The cases in which a signal has this value.
fn when(cases_of_one: u8, is_one: bool) -> u8 {
    if is_one { cases_of_one } else { !cases_of_one }
}
