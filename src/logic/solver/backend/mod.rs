//! Hands terms to Z3 and reads its models.
//!
//! The `z3` crate keeps one context for each thread, made on first use.

#[cfg(feature = "engines")]
pub(super) mod server;

use std::time::Duration;

use dashu_int::IBig;
use dashu_ratio::RBig;
use z3::ast::{Ast, BV, Bool, Dynamic, Int, Real};
use z3::{Params, SatResult, Solver, Statistics, StatisticsValue, Symbol, Tactic};

use super::smtlib;
use super::term::{Function as F, Sort, Term, TermId, Terms};
use crate::logic::concrete::Value;

pub(super) fn version() -> &'static str {
    z3::full_version()
}

/// There is no nonlinear integer logic here: Z3 does not keep to its limits on that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Logic {
    LinearIntegers,
    BitVectors,
    Reals,
    /// With any other sorts. Its queries go as text, each to a session of its own.
    Floats,
}

pub(super) enum Reply {
    /// The values of the variables asked for; a bit-vector's is unsigned.
    Satisfiable(Vec<Value>),
    Unsatisfiable,
    /// Also for a model with an irrational value, which could not be replayed.
    Unknown,
}

/// One solver, reused for many small queries.
pub(super) struct Session {
    solver: Solver,
    logic: Logic,
    limits: Option<(u32, Option<Duration>)>,
}

impl Session {
    /// For one large query at a time. Measured on transfer functions, these beat Z3's own choices
    /// several times over: its older simplex, and bit-blasting after little rewriting.
    pub fn for_large_queries(logic: Logic) -> Self {
        let tactic = match logic {
            Logic::LinearIntegers => {
                let mut params = Params::new();
                params.set_u32("arith.solver", 2);
                Tactic::new("smt").with(&params)
            }
            Logic::BitVectors => {
                let later = ["solve-eqs", "bit-blast", "sat"].map(Tactic::new);
                later.iter().fold(Tactic::new("simplify"), |earlier, next| earlier.and_then(next))
            }
            _ => return Self::new(logic),
        };
        Self { solver: tactic.solver(), logic, limits: None }
    }

    pub fn new(logic: Logic) -> Self {
        let solver = match logic {
            Logic::LinearIntegers => Solver::new_for_logic("QF_LIA"),
            Logic::BitVectors => Solver::new_for_logic("QF_BV"),
            Logic::Floats => Some(Tactic::new("qffp").solver()),
            Logic::Reals => Some(Tactic::new("qfnra-nlsat").solver()),
        };
        Self { solver: solver.expect("Z3 knows these logics"), logic, limits: None }
    }

    /// Each query may take `steps` of Z3's resource units, which do not depend on the clock.
    pub fn limit(&mut self, steps: u32, time: Option<Duration>) {
        if self.limits.replace((steps, time)) == Some((steps, time)) {
            return;
        }
        let mut params = Params::new();
        params.set_u32("rlimit", steps);
        params.set_bool("ctrl_c", false);
        let milliseconds = time.and_then(|time| time.as_millis().try_into().ok());
        params.set_u32("timeout", milliseconds.unwrap_or(u32::MAX).max(1));
        self.solver.set_params(&params);
    }

    /// The resource units that this thread's context has used so far.
    pub fn steps_used(&self) -> u64 {
        steps_used(&self.solver.get_statistics())
    }

    pub fn check(&self, terms: &Terms, goal: TermId, variables: &[Sort]) -> Reply {
        self.solver.push();
        match self.logic {
            Logic::Floats => self.solver.from_string(smtlib::assertion(terms, goal, variables)),
            _ => self.solver.assert(boolean(&translate(terms, goal))),
        }
        let reply = match self.solver.check() {
            SatResult::Unsat => Reply::Unsatisfiable,
            SatResult::Unknown => Reply::Unknown,
            SatResult::Sat => self.model(variables).map_or(Reply::Unknown, Reply::Satisfiable),
        };
        self.solver.pop(1);
        reply
    }

    fn model(&self, variables: &[Sort]) -> Option<Vec<Value>> {
        let model = self.solver.get_model()?;
        let read = |(index, &sort)| {
            let name = match self.logic {
                Logic::Floats => smtlib::variable(index).into(),
                _ => numbered(index),
            };
            let value = model.eval(&variable(name, sort), true)?;
            Some(match sort {
                Sort::Bool => Value::Boolean(value.as_bool()?.as_bool()?),
                Sort::BitVec(..=64) => Value::Integer(value.as_bv()?.as_u64()?.into()),
                Sort::BitVec(_) => Value::Integer(
                    IBig::from_str_with_radix_prefix(&value.to_string().replace('#', "0")).ok()?.0,
                ),
                Sort::Float(format) => Value::Float(format.with_bits(value.as_bv()?.as_u64()?)),
                Sort::Int => Value::Integer(numeral(&value.to_string())?.numerator().clone()),
                Sort::Real => Value::Real(numeral(&value.to_string())?),
            })
        };
        variables.iter().enumerate().map(read).collect()
    }
}

fn steps_used(statistics: &Statistics) -> u64 {
    match statistics.value("rlimit count") {
        Some(StatisticsValue::UInt(steps)) => steps.into(),
        Some(StatisticsValue::Double(steps)) => steps as u64,
        None => 0,
    }
}

/// Reads `7`, `(- 7)`, `7.0` or `(- (/ 1.0 3.0))`.
fn numeral(text: &str) -> Option<RBig> {
    let mut words: Vec<_> = text.split(['(', ')', ' ', '\n']).filter(|w| !w.is_empty()).collect();
    let negative = words.contains(&"-");
    words.retain(|&word| word != "-");
    let integer = |word: &str| word.strip_suffix(".0").unwrap_or(word).parse::<IBig>().ok();
    let magnitude = match words[..] {
        [whole] => RBig::from(integer(whole)?),
        ["/", over, under] => RBig::from_parts_signed(integer(over)?, integer(under)?),
        _ => return None,
    };
    Some(if negative { -magnitude } else { magnitude })
}

fn numbered(index: usize) -> Symbol {
    u32::try_from(index).expect("formulas are limited in size").into()
}

fn variable(name: Symbol, sort: Sort) -> Dynamic {
    match sort {
        Sort::Bool => Bool::new_const(name).into(),
        Sort::Int => Int::new_const(name).into(),
        Sort::Real => Real::new_const(name).into(),
        Sort::BitVec(width) => BV::new_const(name, width.into()).into(),
        Sort::Float(format) => BV::new_const(name, format.bits().into()).into(),
    }
}

fn translate(terms: &Terms, root: TermId) -> Dynamic {
    let mut done: Vec<Option<Dynamic>> = vec![None; root.index() + 1];
    for (index, term, _) in terms.parts_of(root) {
        done[index] = Some(match term {
            Term::Bool(truth) => Bool::from_bool(*truth).into(),
            Term::Int(n) => match i64::try_from(n) {
                Ok(small) => Int::from_i64(small).into(),
                Err(_) => n.to_string().parse::<Int>().expect("a numeral").into(),
            },
            Term::Real(r) => {
                let (over, under) = (r.numerator().to_string(), r.denominator().to_string());
                Real::from_rational_str(&over, &under).expect("a numeral").into()
            }
            Term::Bits { value, width } => match u64::try_from(value) {
                Ok(small) => BV::from_u64(small, (*width).into()).into(),
                Err(_) => {
                    BV::from_str((*width).into(), &value.to_string()).expect("a numeral").into()
                }
            },
            Term::Variable(index, sort) => variable(numbered(*index), *sort),
            Term::Apply(function, arguments) => {
                let earlier =
                    |id: &TermId| done[id.index()].as_ref().expect("arguments come first");
                apply(*function, &arguments.iter().map(earlier).collect::<Vec<_>>())
            }
        });
    }
    done.pop().flatten().expect("the root is a part of itself")
}

const WELL_SORTED: &str = "terms are well sorted";

fn boolean(term: &Dynamic) -> Bool {
    term.as_bool().expect(WELL_SORTED)
}

/// `Int` and `Real` have the same arithmetic, under no common trait.
macro_rules! arithmetic {
    ($sort:ident, $function:expr, $operands:expr) => {
        match ($function, &$operands[..]) {
            (F::Add, all) => $sort::add(all).into(),
            (F::Sub, all) => $sort::sub(all).into(),
            (F::Mul, all) => $sort::mul(all).into(),
            (F::Neg, [a]) => a.unary_minus().into(),
            (F::AtMost, [a, b]) => a.le(b).into(),
            (F::Less, [a, b]) => a.lt(b).into(),
            (other, _) => unreachable!("{other:?} is outside the logics that Z3 is given"),
        }
    };
}

fn apply(function: F, arguments: &[&Dynamic]) -> Dynamic {
    fn all<T>(arguments: &[&Dynamic], cast: fn(&Dynamic) -> Option<T>) -> Option<Vec<T>> {
        arguments.iter().map(|argument| cast(argument)).collect()
    }
    let booleans = || all(arguments, Dynamic::as_bool).expect(WELL_SORTED);
    match function {
        F::And => Bool::and(&booleans()).into(),
        F::Or => Bool::or(&booleans()).into(),
        F::Not => boolean(arguments[0]).not().into(),
        F::Equal => Ast::eq(arguments[0], arguments[1].clone()).into(),
        F::Ite => boolean(arguments[0]).ite(arguments[1], arguments[2]),
        _ => {
            if let Some(integers) = all(arguments, Dynamic::as_int) {
                arithmetic!(Int, function, integers)
            } else if let Some(reals) = all(arguments, Dynamic::as_real) {
                match function {
                    F::RealDiv => reals[0].div(&reals[1]).into(),
                    _ => arithmetic!(Real, function, reals),
                }
            } else {
                on_bits(function, &all(arguments, Dynamic::as_bv).expect(WELL_SORTED))
            }
        }
    }
}

fn on_bits(function: F, operands: &[BV]) -> Dynamic {
    match (function, operands) {
        (F::BvNeg, [a]) => a.bvneg().into(),
        (F::BvNot, [a]) => a.bvnot().into(),
        (F::SignExtend(extra), [a]) => a.sign_ext(extra.into()).into(),
        (F::ZeroExtend(extra), [a]) => a.zero_ext(extra.into()).into(),
        (F::LowBits(bits), [a]) => a.extract(u32::from(bits) - 1, 0).into(),
        (F::BvAdd, [a, b]) => a.bvadd(b).into(),
        (F::BvSub, [a, b]) => a.bvsub(b).into(),
        (F::BvMul, [a, b]) => a.bvmul(b).into(),
        (F::BvUdiv, [a, b]) => a.bvudiv(b).into(),
        (F::BvSdiv, [a, b]) => a.bvsdiv(b).into(),
        (F::BvUrem, [a, b]) => a.bvurem(b).into(),
        (F::BvSrem, [a, b]) => a.bvsrem(b).into(),
        (F::BvSmod, [a, b]) => a.bvsmod(b).into(),
        (F::BvAnd, [a, b]) => a.bvand(b).into(),
        (F::BvOr, [a, b]) => a.bvor(b).into(),
        (F::BvXor, [a, b]) => a.bvxor(b).into(),
        (F::BvShl, [a, b]) => a.bvshl(b).into(),
        (F::BvLshr, [a, b]) => a.bvlshr(b).into(),
        (F::BvAshr, [a, b]) => a.bvashr(b).into(),
        (F::BvUle, [a, b]) => a.bvule(b).into(),
        (F::BvSle, [a, b]) => a.bvsle(b).into(),
        (F::BvUlt, [a, b]) => a.bvult(b).into(),
        (F::BvSlt, [a, b]) => a.bvslt(b).into(),
        _ => unreachable!("{WELL_SORTED}"),
    }
}
