//! The specification patterns of Dwyer, Avrunin and Corbett (ICSE 1999), as formulas.
//!
//! A pattern is written once, for a stretch of a run that lasts up to a state where `end` is true. A
//! scope says where such stretches begin.

use super::Formula;
use crate::syntax::claims::{Pattern, Scope};

struct Stretch<'a> {
    end: &'a Formula,
}

impl Stretch<'_> {
    fn always(&self, state: Formula) -> Formula {
        state.unless(self.end.clone())
    }

    fn sometime(&self, state: Formula) -> Formula {
        (!self.end.clone()).until(state.and(!self.end.clone()))
    }

    /// Each comes true, none before the one before it.
    fn in_order<'f>(&self, chain: impl DoubleEndedIterator<Item = &'f Formula>) -> Formula {
        chain.rfold(Formula::TRUE, |rest, link| self.sometime(link.clone().and(rest)))
    }

    fn satisfies(&self, pattern: &Pattern<Formula>) -> Formula {
        match pattern {
            Pattern::Absent(state) => self.always(!state.clone()),
            Pattern::Universal(state) => self.always(state.clone()),
            Pattern::Exists(state) => self.sometime(state.clone()),
            Pattern::Bounded(state, most) => {
                let both = [state.clone(), !state.clone()];
                let changes: Vec<_> = both.iter().cycle().take(2 * *most as usize + 1).collect();
                !self.in_order(changes.into_iter())
            }
            Pattern::Precedes(causes, effects) => {
                let begins = effects[0].clone().and(self.in_order(effects[1..].iter()));
                causes.iter().rfold(Formula::TRUE, |rest, cause| {
                    (!begins.clone()).unless(self.end.clone().or(cause.clone().and(rest)))
                })
            }
            Pattern::Responds(responses, stimuli) => {
                let response = self.in_order(responses.iter());
                let demand = |rest, stimulus: &Formula| self.always(stimulus.clone().implies(rest));
                stimuli.iter().rfold(response, demand)
            }
        }
    }
}

/// `inside` says what must hold of a stretch, from its beginning on.
fn within(scope: &Scope<Formula>, inside: impl Fn(Stretch) -> Formula) -> Formula {
    let endless = || inside(Stretch { end: &Formula::FALSE });
    let opens = |begin: &Formula, end: &Formula| begin.clone().and(!end.clone());
    match scope {
        Scope::Globally => endless(),
        Scope::Before(end) => end.clone().eventually().implies(inside(Stretch { end })),
        Scope::After(begin) => (!begin.clone()).unless(begin.clone().and(endless())),
        Scope::Between(begin, end) => opens(begin, end)
            .and(end.clone().eventually())
            .implies(inside(Stretch { end }))
            .always(),
        Scope::Until(begin, end) => opens(begin, end).implies(inside(Stretch { end })).always(),
    }
}

pub(super) fn formula(pattern: &Pattern<Formula>, scope: &Scope<Formula>) -> Formula {
    within(scope, |stretch| stretch.satisfies(pattern))
}

/// That no run has a stretch of the scope.
pub(super) fn never_entered(scope: &Scope<Formula>) -> Formula {
    within(scope, |_| Formula::FALSE)
}

/// That a chain never happens within the scope.
pub(super) fn never_happens(chain: &[Formula], scope: &Scope<Formula>) -> Formula {
    within(scope, |stretch| !stretch.in_order(chain.iter()))
}
