//! Solves an abstract run's path condition for inputs. If it has no solution, a binary search finds
//! its shortest unsatisfiable prefix, and so the decision that is to blame.

use super::{Confirmer, Loss, Spurious, Symbolic, refinements};
use crate::logic::concrete::{NodeId, Value};
use crate::logic::solver::{Answer, Region, Searcher};
use crate::program::checker::Counterexample;

pub(super) fn solve(
    confirmer: &Confirmer,
    mut symbolic: Symbolic,
    has_cycle: bool,
    replay: impl Fn(&[i64]) -> Option<Counterexample>,
) -> Result<Counterexample, Spurious> {
    let (violation, conjuncts) =
        (symbolic.violation(), Vec::from_iter(symbolic.path_condition.keys().copied()));
    let terms = &symbolic.terms;
    let regions: Vec<_> = terms.variables.iter().map(|&ty| Region::of_type(ty)).collect();
    let is_false = |&truth: &NodeId| terms.truth(truth) == Some(false);
    let searcher = || Searcher::new(confirmer.effort, confirmer.control.deadline);
    let satisfy = |truths: &[NodeId]| match truths.iter().any(is_false) {
        true => Answer::Impossible,
        false => searcher().insist(&terms.formula(truths), &regions),
    };
    let violating = [&conjuncts[..], violation.as_slice()].concat();
    let repeating =
        (!symbolic.repeats.is_empty()).then(|| [&violating[..], &symbolic.repeats].concat());
    let mut answer = Answer::Undecided;
    // The numbers may also repeat after several laps.
    for truths in repeating.iter().chain([&violating]) {
        answer = satisfy(truths);
        if let Answer::Found(values) = &answer {
            let integer = |value: &Value| {
                value.as_integer().and_then(|integer| integer.try_into().ok()).unwrap_or(0)
            };
            if let Some(found) = replay(&Vec::from_iter(values.iter().map(integer))) {
                return Ok(found);
            }
        }
    }
    let lengths: Vec<_> = (1..=conjuncts.len()).filter(|_| answer == Answer::Impossible).collect();
    let possible =
        lengths.partition_point(|&length| satisfy(&conjuncts[..length]) != Answer::Impossible);
    let (decisions, failed) = (&symbolic.decisions, (possible < lengths.len()).then_some(possible));
    let in_cycle = || {
        (symbolic.first_decision_in_cycle..decisions.len()).max_by_key(|&at| decisions[at].is_test)
    };
    let (blame, loss) = match failed.map(|at| symbolic.path_condition[at]) {
        Some(Some(at)) => {
            (Some(at), if decisions[at].is_test { Loss::Test } else { Loss::Operation })
        }
        None if answer == Answer::Impossible => (None, Loss::Predicate),
        None if has_cycle && answer != Answer::Undecided => (in_cycle(), Loss::Loop),
        _ => (None, Loss::Unknown),
    };
    let decision = blame.map(|at| &decisions[at]);
    let place = decision.and_then(|decision| decision.place.clone());
    let choice = decision.or(decisions.last()).map(|decision| decision.choice);
    let truths = failed.map_or(&violating[..], |at| &conjuncts[..=at]);
    Err(Spurious { loss, place, choice, refinements: refinements::find(&symbolic, truths) })
}
