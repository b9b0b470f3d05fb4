//! Computes on values as the machine holds them: an `int` or a `float` in the low half of a word.

use std::cmp::Ordering;

use crate::program::bir::{Binary, Kind, Math, Scalar};

#[inline]
pub(crate) fn int(value: i32) -> u64 {
    u64::from(value as u32)
}

fn float(value: f32) -> u64 {
    // Processors differ in which NaN they give.
    if value.is_nan() { f32::NAN } else { value }.to_bits().into()
}

fn double(value: f64) -> u64 {
    if value.is_nan() { f64::NAN } else { value }.to_bits()
}

fn compared(op: Binary, order: Option<Ordering>) -> u64 {
    int(order.map_or(if op == Binary::CompareLow { -1 } else { 1 }, |order| order as i32))
}

macro_rules! integer {
    ($op:expr, $left:expr, $right:expr, $signed:ty, $unsigned:ty) => {{
        let (left, right) = ($left as $signed, $right as $signed);
        let result = match $op {
            Binary::Div | Binary::Rem if right == 0 => return None,
            Binary::Add => left.wrapping_add(right),
            Binary::Sub => left.wrapping_sub(right),
            Binary::Mul => left.wrapping_mul(right),
            Binary::Div => left.wrapping_div(right),
            Binary::Rem => left.wrapping_rem(right),
            Binary::And => left & right,
            Binary::Or => left | right,
            Binary::Xor => left ^ right,
            Binary::Shl => left.wrapping_shl(right as u32),
            Binary::Shr => left.wrapping_shr(right as u32),
            Binary::Ushr => (left as $unsigned).wrapping_shr(right as u32) as $signed,
            Binary::CompareLow | Binary::CompareHigh => return Some(int(left.cmp(&right) as i32)),
        };
        result as $unsigned as u64
    }};
}

macro_rules! real {
    ($op:expr, $left:expr, $right:expr, $held:ident) => {
        match $op {
            Binary::Add => $held($left + $right),
            Binary::Sub => $held($left - $right),
            Binary::Mul => $held($left * $right),
            Binary::Div => $held($left / $right),
            Binary::Rem => $held($left % $right),
            op => compared(op, $left.partial_cmp(&$right)),
        }
    };
}

/// Nothing, on a division of integers by zero.
#[inline]
pub(super) fn binary(op: Binary, kind: Kind, left: u64, right: u64) -> Option<u64> {
    Some(match kind {
        Kind::Int | Kind::Ref => integer!(op, left, right, i32, u32),
        Kind::Long => integer!(op, left, right, i64, u64),
        Kind::Float => real!(op, f32::from_bits(left as u32), f32::from_bits(right as u32), float),
        Kind::Double => real!(op, f64::from_bits(left), f64::from_bits(right), double),
    })
}

pub(super) fn negated(kind: Kind, value: u64) -> u64 {
    match kind {
        Kind::Int | Kind::Ref => int((value as i32).wrapping_neg()),
        Kind::Long => value.wrapping_neg(),
        Kind::Float => value ^ 1 << 31,
        Kind::Double => value ^ 1 << 63,
    }
}

pub(super) fn converted(from: Kind, to: Scalar, value: u64) -> u64 {
    macro_rules! from {
        ($number:expr) => {
            match to {
                Scalar::Long => $number as i64 as u64,
                Scalar::Float => float($number as f32),
                Scalar::Double => double($number as f64),
                Scalar::Byte => int(($number as i32 as i8).into()),
                Scalar::Short => int(($number as i32 as i16).into()),
                Scalar::Char => int(($number as i32 as u16).into()),
                _ => int($number as i32),
            }
        };
    }
    match from {
        Kind::Int | Kind::Ref => from!(value as i32),
        Kind::Long => from!(value as i64),
        Kind::Float => from!(f32::from_bits(value as u32)),
        Kind::Double => from!(f64::from_bits(value)),
    }
}

/// By a library that gives the same result on every platform.
pub(super) fn math(function: Math, x: u64, y: u64) -> u64 {
    let (x, y) = (f64::from_bits(x), f64::from_bits(y));
    double(match function {
        Math::Sqrt => libm::sqrt(x),
        Math::Cbrt => libm::cbrt(x),
        Math::Sin => libm::sin(x),
        Math::Cos => libm::cos(x),
        Math::Tan => libm::tan(x),
        Math::Asin => libm::asin(x),
        Math::Acos => libm::acos(x),
        Math::Atan => libm::atan(x),
        Math::Sinh => libm::sinh(x),
        Math::Cosh => libm::cosh(x),
        Math::Tanh => libm::tanh(x),
        Math::Exp => libm::exp(x),
        Math::Expm1 => libm::expm1(x),
        Math::Log => libm::log(x),
        Math::Log10 => libm::log10(x),
        Math::Log1p => libm::log1p(x),
        Math::Pow => libm::pow(x, y),
        Math::Atan2 => libm::atan2(x, y),
        Math::Hypot => libm::hypot(x, y),
        Math::Remainder => libm::remainder(x, y),
    })
}
