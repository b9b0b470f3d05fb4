//! Random abstractions and their meaning, in plain `i128` arithmetic that shares no code with basl.

use std::fmt;

use fastrand::Rng;

pub const BINARY: [(&str, &str); 11] = [
    ("add", "+"),
    ("sub", "-"),
    ("mul", "*"),
    ("div", "/"),
    ("rem", "%"),
    ("and", "&"),
    ("or", "|"),
    ("xor", "^"),
    ("shl", "<<"),
    ("shr", ">>"),
    ("ushr", ">>>"),
];
pub const TESTS: [(&str, &str); 6] =
    [("eq", "=="), ("ne", "!="), ("lt", "<"), ("le", "<="), ("gt", ">"), ("ge", ">=")];

#[path = "seeds.rs"]
mod seeds;
pub use seeds::seeds;

#[derive(Clone, Copy, Debug)]
pub struct Integers {
    pub signed: bool,
    /// 0 for the mathematical integers, of which only small ones are used.
    pub bits: u32,
}

impl fmt::Display for Integers {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.bits, self.signed) {
            (0, _) => write!(f, "integral"),
            (bits, true) => write!(f, "i{bits}"),
            (bits, false) => write!(f, "u{bits}"),
        }
    }
}

impl Integers {
    pub fn random(bits: u32, rng: &mut Rng) -> Self {
        Self { signed: bits == 0 || rng.u8(..3) > 0, bits }
    }

    pub fn values(self) -> std::ops::RangeInclusive<i128> {
        let size = 1 << if self.bits == 0 { 10 } else { self.bits };
        if self.signed { -size / 2..=size / 2 - 1 } else { 0..=size - 1 }
    }

    fn wrap(self, n: i128) -> i128 {
        let spare = (128 - self.bits) % 128;
        if self.signed { n << spare >> spare } else { ((n as u128) << spare >> spare) as i128 }
    }

    /// Mostly small values, the ends, and those around powers of two.
    pub fn draw(self, rng: &mut Rng) -> i128 {
        let (near, values) = (rng.i128(-3..=3), self.values());
        self.wrap(match rng.u8(..8) {
            0 => values.end() + near,
            1 => rng.i128(values),
            2 => (rng.i128(0..2) * 2 - 1) * (1 << rng.u32(..self.bits.max(8))) + near,
            3 | 4 => rng.i128(-20..=20),
            _ => near,
        })
    }

    /// The result and whether it overflowed, or `None` for a trap. A test gives 1 for true.
    pub fn apply(self, operation: &str, a: i128, b: i128) -> Option<(i128, bool)> {
        let distance = || b.rem_euclid(self.bits.into());
        let exact = |n| Some((self.wrap(n), self.wrap(n) != n));
        let bits = |n| Some((self.wrap(n), false));
        match operation {
            "add" => exact(a + b),
            "sub" => exact(a - b),
            "mul" => a.checked_mul(b).map_or(Some((self.wrap(a.wrapping_mul(b)), true)), exact),
            "div" => exact(a.checked_div(b)?),
            "neg" => exact(-a),
            "rem" => bits(a.checked_rem(b)?),
            "floorMod" => bits((a.checked_rem(b)? + b) % b),
            "abs" => bits(a.abs()),
            "and" => bits(a & b),
            "or" => bits(a | b),
            "xor" => bits(a ^ b),
            "not" => bits(!a),
            "shl" => bits(a << distance()),
            "shr" => bits(a >> distance()),
            "ushr" => bits(Self { signed: false, ..self }.wrap(a) >> distance()),
            "eq" => bits((a == b).into()),
            "ne" => bits((a != b).into()),
            "lt" => bits((a < b).into()),
            "le" => bits((a <= b).into()),
            "gt" => bits((a > b).into()),
            "ge" => bits((a >= b).into()),
            _ => panic!("no operation is named {operation}"),
        }
    }
}

#[derive(Clone, Debug)]
enum Expr {
    N,
    Number(i128),
    /// An operation's name, its symbol or function, and its operands.
    Apply(&'static str, &'static str, Vec<Expr>),
}

impl Expr {
    fn number(ty: Integers, depth: u32, rng: &mut Rng) -> Self {
        if depth == 0 {
            return Self::N;
        }
        let mut operands = vec![Self::number(ty, depth - 1, rng)];
        let (name, symbol) = match rng.u8(..10) {
            0 => [("neg", "-"), ("abs", "abs"), ("not", "~")]
                [rng.usize(..2 + ty.bits.min(1) as usize)],
            1 | 2 => ("floorMod", "floorMod"),
            3 | 4 => ("rem", "%"),
            _ => BINARY[rng.usize(..if ty.bits == 0 { 5 } else { BINARY.len() })],
        };
        if !matches!(name, "neg" | "abs" | "not") {
            operands.push(match rng.u8(..8) {
                0 => Self::number(ty, rng.u32(..depth), rng),
                1 | 2 => Self::Number(ty.draw(rng)),
                _ => Self::Number(rng.i128(2..8)),
            });
            if rng.u8(..8) == 0 {
                operands.reverse();
            }
        }
        Self::Apply(name, symbol, operands)
    }

    fn guard(ty: Integers, depth: u32, rng: &mut Rng) -> Self {
        let part = |rng: &mut Rng| Self::guard(ty, depth, rng);
        match rng.u8(..14) {
            0 => Self::Apply("&&", "&&", vec![part(rng), part(rng)]),
            1 => Self::Apply("||", "||", vec![part(rng), part(rng)]),
            2 => Self::Apply("!", "!", vec![part(rng)]),
            _ => {
                let left = Self::number(ty, rng.u32(..=depth), rng);
                // A value that the left side takes makes the test matter.
                let taken = left.evaluate(ty, ty.draw(rng)).unwrap_or(0);
                let right = match depth > 1 && rng.u8(..8) == 0 {
                    true => Self::number(ty, 1, rng),
                    false => Self::Number(taken),
                };
                let (name, symbol) = TESTS[rng.usize(..TESTS.len() + 2) % TESTS.len()];
                Self::Apply(name, symbol, vec![left, right])
            }
        }
    }

    fn evaluate(&self, ty: Integers, n: i128) -> Option<i128> {
        let (name, operands) = match self {
            Self::N => return Some(n),
            Self::Number(number) => return Some(*number),
            Self::Apply(name, _, operands) => (*name, operands),
        };
        let a = operands[0].evaluate(ty, n)?;
        let b = || operands.last()?.evaluate(ty, n);
        match (name, a) {
            ("!", _) => Some(1 - a),
            ("&&", 0) | ("||", 1) => Some(a),
            ("&&" | "||", _) => b(),
            _ => Some(ty.apply(name, a, b()?)?.0),
        }
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::N => write!(f, "n"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Apply(_, symbol, operands) => match &operands[..] {
                [a] => write!(f, "{symbol}({a})"),
                [a, b] if *symbol == "floorMod" => write!(f, "floorMod({a}, {b})"),
                [a, b] => write!(f, "({a} {symbol} {b})"),
                _ => unreachable!(),
            },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoToken {
    NoArm,
    Trap,
}

/// An abstraction with the tokens `K0`, `K1` and so on.
#[derive(Clone, Debug)]
pub struct Model {
    pub ty: Integers,
    pub tokens: usize,
    arms: Vec<(Option<Expr>, usize)>,
}

/// A cell, with one bit for each token. A test's results are bit 0 for true and bit 1 for false.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Observed {
    pub results: u64,
    pub without_overflow: u64,
    pub traps: bool,
}

impl Model {
    /// One whose function may be partial.
    pub fn arbitrary(ty: Integers, depth: u32, rng: &mut Rng) -> Self {
        let tokens = rng.usize(2..=5);
        let arm = |i: usize| (Some(Expr::guard(ty, depth, rng)), i % tokens);
        let mut arms: Vec<_> = (0..tokens + 1).map(arm).collect();
        arms.truncate(rng.usize(tokens - 1..=tokens + 1));
        if rng.u8(..4) > 0 {
            arms.push((None, tokens - 1));
        }
        Self { ty, tokens, arms }
    }

    /// One that gives a token to each of its [`Self::samples`].
    pub fn total(ty: Integers, depth: u32, rng: &mut Rng) -> Self {
        loop {
            let model = Self::arbitrary(ty, depth, rng);
            let tokens: Result<Vec<_>, _> =
                model.samples(rng).iter().map(|&n| model.token_of(n)).collect();
            if tokens.is_ok_and(|tokens| tokens.iter().any(|&token| token != tokens[0])) {
                return model;
            }
        }
    }

    /// One on a machine type, whose guards only test some bits, or compare with a number.
    pub fn of_masks(ty: Integers, rng: &mut Rng) -> Self {
        let tokens = rng.usize(3..=8);
        let mut guard = || {
            let and = |a, b| ty.apply("and", a, b).unwrap().0;
            let bit = |rng: &mut Rng| ty.apply("shl", 1, rng.i128(0..64)).unwrap().0;
            let mask = (0..rng.u8(1..4)).fold(0, |mask, _| mask | bit(rng));
            let masked = Expr::Apply("and", "&", vec![Expr::N, Expr::Number(mask)]);
            match rng.u8(..5) {
                0 => Expr::Apply("lt", "<", vec![Expr::N, Expr::Number(ty.draw(rng))]),
                _ => Expr::Apply("eq", "==", vec![masked, Expr::Number(and(mask, ty.draw(rng)))]),
            }
        };
        let arms = (0..tokens).map(|token| ((token + 1 < tokens).then(&mut guard), token));
        Self { ty, tokens, arms: arms.collect() }
    }

    /// Every value of an 8-bit type, and as many likely ones of another.
    pub fn samples(&self, rng: &mut Rng) -> Vec<i128> {
        match self.ty.bits {
            8 => self.ty.values().collect(),
            _ => (0..256).map(|_| self.ty.draw(rng)).collect(),
        }
    }

    /// The tokens that some value of an 8-bit type has.
    pub fn inhabited(&self) -> Vec<usize> {
        let has_value = |&token: &usize| self.ty.values().any(|n| self.token_of(n) == Ok(token));
        (0..self.tokens).filter(has_value).collect()
    }

    pub fn token_of(&self, n: i128) -> Result<usize, NoToken> {
        for (guard, token) in &self.arms {
            if guard.as_ref().map_or(Some(1), |g| g.evaluate(self.ty, n)).ok_or(NoToken::Trap)? == 1
            {
                return Ok(*token);
            }
        }
        Err(NoToken::NoArm)
    }

    pub fn source(&self, name: &str, members: &str) -> String {
        let tokens: Vec<_> = (0..self.tokens).map(|token| format!("K{token}")).collect();
        let arm = |(guard, token): &(Option<Expr>, usize)| {
            format!("  {} -> K{token};\n", guard.as_ref().map_or("_".to_owned(), Expr::to_string))
        };
        let (tokens, arms) = (tokens.join(", "), self.arms.iter().map(arm).collect::<String>());
        format!(
            "abstraction {name} extends {} begin\nTOKENS = {{{tokens}}};\n\
             abstract (n) begin\n{arms}end\n{members}\nend\n",
            self.ty
        )
    }

    /// An operation's cells as far as `values` show them, the last operand running fastest.
    pub fn observe(&self, operation: &str, values: &[i128]) -> Vec<Observed> {
        let is_unary = matches!(operation, "neg" | "not");
        let is_test = TESTS.iter().any(|&(name, _)| name == operation);
        let mut known = std::collections::HashMap::new();
        let mut token = |n| *known.entry(n).or_insert_with(|| self.token_of(n).unwrap());
        let values: Vec<_> = values.iter().map(|&n| (n, token(n))).collect();
        let (others, columns) =
            if is_unary { (&[(0, 0)][..], 1) } else { (&values[..], self.tokens) };
        let mut cells = vec![Observed::default(); self.tokens * columns];
        for (&(a, row), &(b, column)) in
            values.iter().flat_map(|a| others.iter().map(move |b| (a, b)))
        {
            let cell = &mut cells[row * columns + column];
            let Some((result, overflows)) = self.ty.apply(operation, a, b) else {
                cell.traps = true;
                continue;
            };
            let bit = 1 << if is_test { 1 - result as usize } else { token(result) };
            cell.results |= bit;
            cell.without_overflow |= if overflows { 0 } else { bit };
        }
        cells
    }
}
