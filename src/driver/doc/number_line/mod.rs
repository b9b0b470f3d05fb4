//! Where each token of an abstraction lies on the number line.
//!
//! Each part of the answer is guessed by evaluating the abstraction's function, and then proved. What
//! cannot be proved, or has too many parts to be drawn, is a [`Fill::Sample`].

mod reals;
mod walk;

use std::ops::Bound;

use dashu_int::IBig;
use serde::{Deserialize, Serialize};

use crate::abstraction::{Classifier, Token};
use crate::base::deadline::Deadline;
use crate::logic::concrete::{Type, Value};
use crate::logic::solver::{Effort, Searcher};

/// Stretches that cover the type, in ascending order. NaN comes last.
#[derive(Serialize, Deserialize)]
pub(crate) struct NumberLine(pub Vec<Stretch>);

#[derive(Serialize, Deserialize)]
pub(crate) struct Stretch {
    pub low: Bound<Value>,
    pub high: Bound<Value>,
    pub fill: Fill,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Fill {
    /// Every value has this token.
    Token(Token),
    /// Every value has the token of the one that is this much nearer to zero.
    Repeat(IBig),
    /// Some values have these tokens, and others may have others.
    Sample(Vec<Token>),
}

impl NumberLine {
    /// The classifier is total, and not of objects.
    pub(super) fn of(classifier: &Classifier, effort: Effort, deadline: Deadline) -> Self {
        let searcher = &mut Searcher::new(effort, deadline);
        let point = |value| Stretch::point(classifier, value);
        Self(match classifier.ty {
            Type::Boolean => vec![point(Value::FALSE), point(Value::TRUE)],
            Type::Real => joined(reals::stretches(classifier, searcher)),
            ty => {
                let mut all = joined(walk::stretches(classifier, searcher));
                all.extend(ty.float().map(|format| point(Value::Float(format.round(f64::NAN)))));
                all
            }
        })
    }
}

impl Stretch {
    fn point(classifier: &Classifier, value: Value) -> Self {
        let fill = Fill::Token(token_of(classifier, &value));
        Self { low: Bound::Included(value.clone()), high: Bound::Included(value), fill }
    }
}

fn token_of(classifier: &Classifier, value: &Value) -> Token {
    classifier.token_of(value).expect("the function is proved total")
}

fn sample(classifier: &Classifier, values: impl Iterator<Item = Value>) -> Fill {
    let mut tokens = Vec::from_iter(values.map(|value| token_of(classifier, &value)));
    tokens.sort_unstable();
    tokens.dedup();
    Fill::Sample(tokens)
}

/// Makes one stretch of neighbours that have one token.
fn joined(mut stretches: Vec<Stretch>) -> Vec<Stretch> {
    stretches.dedup_by(|next, last| {
        let is_same = matches!(last.fill, Fill::Token(_)) && last.fill == next.fill;
        if is_same {
            last.high = next.high.clone();
        }
        is_same
    });
    stretches
}
