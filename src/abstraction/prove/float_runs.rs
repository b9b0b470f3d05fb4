//! A classifier on floats, restated as proved runs of one token, as `integer_runs` does for integers.

use super::integer_runs::Failure;
use super::pieces::Piece;
use super::samples::constants;
use crate::abstraction::{Classifier, Token};
use crate::logic::concrete::{Format, Value};
use crate::logic::solver::{Answer, Region, Searcher};

/// How many ends of runs may be searched for, where the constants did not show them.
const MAX_SPLITS: usize = 64;

/// Each token's pieces. Success proves that every value has a token.
pub(super) fn pieces(
    classifier: &Classifier,
    format: Format,
    searcher: &mut Searcher,
) -> Result<Vec<Vec<Piece>>, Failure> {
    let token_at = |rank| {
        let value = Value::Float(format.with_rank(rank));
        classifier.token_of(&value).ok_or(Failure::Unclassified(value))
    };
    let ranks =
        constants(classifier).filter_map(Value::as_float).map(|x| format.round(x.get()).rank());
    let mut cuts: Vec<_> = ranks.flat_map(|rank| [rank, rank - 1, !rank, !rank - 1]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    let (mut pieces, mut splits_left) = (vec![Vec::new(); classifier.tokens], MAX_SPLITS);
    // In the order that makes the simplest witnesses.
    for (first, last) in [3, 4, 1, 2, 5, 0, 6].map(|class| format.classes()[class]) {
        let inner = cuts.iter().rev().copied().filter(|cut| (first..last).contains(cut));
        let mut ends: Vec<_> = [last].into_iter().chain(inner).collect();
        let (mut runs, mut low) = (Vec::<(i64, i64, Token)>::new(), first);
        while let Some(&high) = ends.last() {
            let (token, region) = (token_at(low)?, Region::floats(format, low, high));
            match searcher.insist(&classifier.lacks(token), &[region]) {
                Answer::Impossible => {
                    let earlier = runs.pop_if(|(.., earlier)| *earlier == token);
                    let start = earlier.map_or(low, |(start, ..)| start);
                    runs.push((start, high, token));
                    low = high + 1;
                    ends.pop();
                }
                Answer::Found(point) if splits_left > 0 => {
                    splits_left -= 1;
                    let (mut same, mut other) = (low, point[0].as_float().expect("a float").rank());
                    token_at(other)?;
                    while other - same > 1 {
                        let middle = same.midpoint(other);
                        *(if token_at(middle)? == token { &mut same } else { &mut other }) = middle;
                    }
                    ends.push(same);
                }
                _ => return Err(Failure::Irregular),
            }
        }
        for (low, high, token) in runs {
            pieces[token].push(run(format, low, high));
        }
    }
    Ok(pieces)
}

fn run(format: Format, low: i64, high: i64) -> Piece {
    let simple = [1.0, -1.0, 2.0, -2.0, 0.5, -0.5].map(|x| format.round(x).rank());
    let mut samples = Vec::new();
    for rank in simple.into_iter().chain([low, high, low.midpoint(high)]) {
        let value = Value::Float(format.with_rank(rank));
        if (low..=high).contains(&rank) && !samples.contains(&value) {
            samples.push(value);
        }
    }
    Piece { region: Region::floats(format, low, high), is_exact: true, samples }
}
