//! Values that are worth trying: near a function's constants, and at the edges of its type.

use std::collections::HashSet;

use dashu_base::Abs;
use dashu_int::IBig;
use dashu_ratio::RBig;

use crate::abstraction::Classifier;
use crate::logic::concrete::integer::{magnitude, power_of_two};
use crate::logic::concrete::{Float, Format, Node, Type, Value};
use crate::logic::solver::{Interval, Progression};

/// Bounds the work of classifying the samples, in nodes evaluated.
const MAX_WORK: usize = 8_000_000;

pub(super) fn constants(classifier: &Classifier) -> impl Iterator<Item = &Value> {
    classifier.nodes.iter().filter_map(|(node, _)| match node {
        Node::Constant(value) => Some(value),
        _ => None,
    })
}

/// Distinct values of the classifier's type, the simplest first.
pub(super) fn likely_values(classifier: &Classifier) -> Vec<Value> {
    let mut values: Vec<_> = match classifier.ty {
        Type::Boolean => vec![Value::FALSE, Value::TRUE],
        Type::Real => reals(classifier).into_iter().map(Value::Real).collect(),
        Type::Float(format) => floats(classifier, format).into_iter().map(Value::Float).collect(),
        ty => integers(classifier).into_iter().filter_map(|n| ty.integer(n)).collect(),
    };
    values.dedup();
    spread(values, (MAX_WORK / classifier.nodes.len().max(1)).max(8))
}

/// At most `count` of the values, evenly spaced from the first to the last.
pub(super) fn spread(values: Vec<Value>, count: usize) -> Vec<Value> {
    if values.len() <= count {
        return values;
    }
    (0..count).map(|i| values[i * (values.len() - 1) / (count - 1)].clone()).collect()
}

fn integers(classifier: &Classifier) -> Vec<IBig> {
    let range = Interval::of_type(classifier.ty);
    let mut centres: Vec<_> =
        constants(classifier).filter_map(Value::as_integer).cloned().collect();
    centres.extend((0..=64).map(power_of_two));
    centres.extend((0..128).step_by(3).map(IBig::from));
    let mut values: Vec<_> = centres.iter().flat_map(|n| [n - 1, n.clone(), n + 1]).collect();
    values.extend(values.clone().into_iter().map(|n| -n));
    let (whole, mut rng) = (Progression::whole(range), fastrand::Rng::with_seed(0));
    for part in whole.by_sign() {
        values.extend((0..128).map(|_| part.draw(&mut rng)));
    }
    values.sort_by_cached_key(|n| (magnitude(n), *n < IBig::ZERO));
    values
}

fn reals(classifier: &Classifier) -> Vec<RBig> {
    let real = |value: &Value| if let Value::Real(r) = value { Some(r.clone()) } else { None };
    let mut centres: Vec<_> = constants(classifier).filter_map(real).collect();
    centres.extend([RBig::ZERO, RBig::ONE]);
    centres.sort();
    centres.dedup();
    let ratio = |over: i32, under: u32| RBig::from_parts(over.into(), under.into());
    let mut values: Vec<_> = centres.windows(2).map(|c| (&c[0] + &c[1]) * ratio(1, 2)).collect();
    for step in [ratio(0, 1), ratio(1, 1), ratio(2, 1), ratio(1, 1000), ratio(1000, 1)] {
        values.extend(centres.iter().flat_map(|centre| [centre + &step, centre - &step]));
    }
    values.extend(values.clone().into_iter().map(|r| -r));
    values.sort_by_cached_key(|r| (r.denominator().clone(), r.clone().abs(), *r < RBig::ZERO));
    values
}

fn floats(classifier: &Classifier, format: Format) -> Vec<Float> {
    let written = constants(classifier).filter_map(Value::as_float).map(Float::get);
    let centres = written.chain((0..32).map(|quarters| f64::from(quarters) / 4.0));
    let mut values: Vec<_> = centres.flat_map(|x| [x, -x]).map(|x| format.round(x)).collect();
    values.extend(
        format.classes().into_iter().flat_map(<[_; 2]>::from).map(|rank| format.with_rank(rank)),
    );
    let mut rng = fastrand::Rng::with_seed(0);
    values.extend((0..128).map(|_| format.with_bits(rng.u64(..) >> (64 - format.bits()))));
    let mut seen = HashSet::new();
    values.retain(|&value| seen.insert(value));
    values
}
