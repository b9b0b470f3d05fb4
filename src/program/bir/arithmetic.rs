//! What BIR's operators compute: each is one of `logic::concrete`, on the bits of its operands.

use super::{Binary, Kind, Math, Scalar, Test};
use crate::logic::concrete::{Format, Machine, Op, Type, word};

impl Scalar {
    #[inline(always)]
    pub fn concrete(self) -> Type {
        match self {
            Self::Boolean => Type::Boolean,
            Self::Byte => Type::Machine(Machine { signed: true, bits: 8 }),
            Self::Char => Type::Machine(Machine { signed: false, bits: 16 }),
            Self::Short => Type::Machine(Machine { signed: true, bits: 16 }),
            Self::Int => Type::INT,
            Self::Long => Type::LONG,
            Self::Float => Type::Float(Format::Single),
            Self::Double => Type::Float(Format::Double),
            Self::Ref => Type::Object,
        }
    }
}

impl Kind {
    pub fn negate(self, value: u64) -> u64 {
        word::apply(Op::Neg, self.scalar().concrete(), value, value).expect("only divisions trap")
    }

    /// A result that is narrower than an `int` is widened again.
    pub fn convert(self, to: Scalar, value: u64) -> u64 {
        let result = word::convert(self.scalar().concrete(), to.concrete(), value);
        if to.kind() == Self::Int {
            word::convert(to.concrete(), Type::INT, result)
        } else {
            result
        }
    }
}

impl Binary {
    /// The two comparisons have none.
    #[inline(always)]
    pub fn operator(self) -> Option<Op> {
        Some(match self {
            Self::Add => Op::Add,
            Self::Sub => Op::Sub,
            Self::Mul => Op::Mul,
            Self::Div => Op::Div,
            Self::Rem => Op::Rem,
            Self::And => Op::And,
            Self::Or => Op::Or,
            Self::Xor => Op::Xor,
            Self::Shl => Op::Shl,
            Self::Shr => Op::Shr,
            Self::Ushr => Op::Ushr,
            Self::CompareLow | Self::CompareHigh => return None,
        })
    }

    /// `None` if an integer is divided by zero.
    #[inline]
    pub fn apply(self, kind: Kind, left: u64, right: u64) -> Option<u64> {
        // Each arm is compiled for its constant type.
        match kind {
            Kind::Int | Kind::Ref => self.apply_to(Type::INT, left, right),
            Kind::Long => self.apply_to(Type::LONG, left, right),
            Kind::Float => self.apply_to(Type::Float(Format::Single), left, right),
            Kind::Double => self.apply_to(Type::Float(Format::Double), left, right),
        }
    }

    #[inline(always)]
    fn apply_to(self, ty: Type, left: u64, right: u64) -> Option<u64> {
        let order = match (self.operator(), ty) {
            (Some(op), _) => return word::apply(op, ty, left, right),
            (_, Type::Machine(machine)) => machine.extend(left).partial_cmp(&machine.extend(right)),
            (_, Type::Float(format)) => format.decode(left).partial_cmp(&format.decode(right)),
            _ => None,
        };
        let unordered = if self == Self::CompareLow { -1 } else { 1 };
        Some(order.map_or(unordered, |order| order as i32).cast_unsigned().into())
    }
}

impl Test {
    #[inline(always)]
    pub fn operator(self) -> Op {
        match self {
            Self::Eq => Op::Eq,
            Self::Ne => Op::Ne,
            Self::Lt => Op::Lt,
            Self::Le => Op::Le,
            Self::Gt => Op::Gt,
            Self::Ge => Op::Ge,
        }
    }

    #[inline]
    pub fn passes(self, left: i64, right: i64) -> bool {
        self.operator().holds(&left, &right)
    }
}

impl Math {
    /// By a library that gives the same result on every platform.
    pub fn apply(self, x: u64, y: u64) -> u64 {
        let (x, y) = (f64::from_bits(x), f64::from_bits(y));
        Format::Double.encode(match self {
            Self::Sqrt => libm::sqrt(x),
            Self::Cbrt => libm::cbrt(x),
            Self::Sin => libm::sin(x),
            Self::Cos => libm::cos(x),
            Self::Tan => libm::tan(x),
            Self::Asin => libm::asin(x),
            Self::Acos => libm::acos(x),
            Self::Atan => libm::atan(x),
            Self::Sinh => libm::sinh(x),
            Self::Cosh => libm::cosh(x),
            Self::Tanh => libm::tanh(x),
            Self::Exp => libm::exp(x),
            Self::Expm1 => libm::expm1(x),
            Self::Log => libm::log(x),
            Self::Log10 => libm::log10(x),
            Self::Log1p => libm::log1p(x),
            Self::Pow => libm::pow(x, y),
            Self::Atan2 => libm::atan2(x, y),
            Self::Hypot => libm::hypot(x, y),
            Self::Remainder => libm::remainder(x, y),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DOUBLES: [f64; 10] =
        [0.0, -0.0, 0.1, -7.5, 300.7, 3e9, -1e19, 1e-44, f64::INFINITY, f64::NAN];

    fn int(number: i32) -> u64 {
        number.cast_unsigned().into()
    }

    #[test]
    fn integers_behave_as_the_java_specification_says() {
        for (op, left, right, result) in [
            (Binary::Div, i32::MIN, -1, Some(i32::MIN)),
            (Binary::Rem, -7, 2, Some(-1)),
            (Binary::Rem, 1, 0, None),
            (Binary::Shl, 1, 33, Some(2)),
            (Binary::Shr, -8, 1, Some(-4)),
            (Binary::Ushr, -1, -1, Some(1)),
            (Binary::CompareHigh, -1, 1, Some(-1)),
        ] {
            assert_eq!(op.apply(Kind::Int, int(left), int(right)), result.map(int), "{op:?}");
        }
        assert_eq!(Binary::Shl.apply(Kind::Long, 1, int(-1)), Some(1 << 63));
    }

    #[test]
    fn floats_agree_with_the_processor() {
        let bits = |x: f32| u64::from(if x.is_nan() { f32::NAN } else { x }.to_bits());
        let floats = DOUBLES.map(|x| x as f32);
        for (x, y) in floats.iter().flat_map(|&x| floats.map(|y| (x, y))) {
            let results = Binary::ALL.iter().zip([x + y, x - y, x * y, x / y, x % y].map(bits));
            let low = if x > y { 1 } else { i32::from(x == y) - 1 };
            for (op, result) in results.chain([(&Binary::CompareLow, int(low))]) {
                assert_eq!(op.apply(Kind::Float, bits(x), bits(y)), Some(result), "{x} {op:?} {y}");
            }
        }
    }

    #[test]
    fn conversions_agree_with_rust() {
        for x in DOUBLES {
            let to = |scalar| Kind::Double.convert(scalar, x.to_bits());
            assert_eq!((to(Scalar::Long), to(Scalar::Int)), (x as i64 as u64, int(x as i32)));
            assert_eq!(to(Scalar::Byte), int((x as i32 as i8).into()));
            assert_eq!(to(Scalar::Char), int((x as i32 as u16).into()));
        }
        // By way of a `double`, this would be rounded down.
        let long = (1 << 60) + (1 << 36) + 1;
        assert_eq!(Kind::Long.convert(Scalar::Float, long), u64::from((long as f32).to_bits()));
        assert_eq!(Kind::Int.convert(Scalar::Long, int(-2)), -2i64 as u64);
    }
}
