//! A broadcast is a transfer (Esparza, Finkel and Mayr, LICS 1999): all the tokens of each receiver
//! move at once.
//!
//! A receiver that has a choice, or needs frames, moves to a pending place, and takes its rule from
//! there. The next broadcast waits until those places are empty.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::net::Origin;
use super::transitions::{Builder, Effect};
use super::{Kind, Marking, Place, PlaceId};
use crate::spad::engine::Move;
use crate::spad::{Access, Bound, Budgeted, Interner, RuleId, Stop, Test};

/// The most ways in which the receivers' guards may turn out.
const MAX_CASES: usize = 4096;

type Effects<'a> = &'a [(RuleId, Effect)];

impl Builder<'_> {
    /// `all` has the senders and the receivers of each action.
    pub fn broadcasts(&mut self, all: &[(Effects, Effects)]) -> Budgeted<()> {
        let (mut transfers, mut receptions) = (Vec::new(), 0);
        for &(senders, receivers) in all {
            let mut known = BTreeMap::new();
            for case in self.cases(receivers)? {
                self.budget.proceed(receivers.len())?;
                let is_enabled = |&at: &usize| {
                    let (rule, _) = receivers[at];
                    self.access(rule).is_none_or(|guard| follows(&case, guard))
                };
                let enabled: Vec<_> = (0..receivers.len()).filter(is_enabled).collect();
                if !known.contains_key(&enabled) {
                    let effects =
                        enabled.iter().map(|&at| &receivers[at]).map(|(_, effect)| effect);
                    receptions += 1;
                    known.insert(enabled.clone(), self.reception(receptions, effects)?);
                }
                transfers.push((senders, known[&enabled], case));
            }
        }
        let transient = &self.net.layout.transient;
        let settled = (!transient.is_empty()).then(|| Rc::new(transient.at_most(0)));
        for (senders, transfer, case) in transfers {
            for (rule, effect) in senders {
                let accesses: Vec<_> = self.access(*rule).into_iter().chain([&case]).collect();
                for effect in self.unpooled(effect) {
                    let mut transition = self.transition(Origin::Step(Move::alone(*rule)), &effect);
                    transition.transfers.push(transfer);
                    transition.bounds.extend(settled.clone());
                    self.add_with(transition, &accesses)?;
                }
            }
        }
        Ok(())
    }

    /// Guards that cover all stores, and each decide every receiver's guard.
    fn cases(&self, receivers: Effects) -> Budgeted<Vec<Access>> {
        let guards = || receivers.iter().filter_map(|&(rule, _)| self.access(rule));
        let tests: Interner<&Test> = guards().flat_map(|guard| &guard.tests).collect();
        let mut thresholds = BTreeMap::<_, Vec<_>>::new();
        for bound in guards().flat_map(|guard| &guard.bounds) {
            let is_upper = bound.sum.iter().next().is_some_and(|(_, factor)| factor < 0);
            let Bound { sum, least } = if is_upper { bound.negated() } else { bound.clone() };
            thresholds.entry(sum).or_default().push(least);
        }
        let mut alternatives = Vec::<Vec<Access>>::new();
        for variable in Interner::from_iter(tests.iter().map(|test| test.variable)) {
            let of_variable: Vec<_> =
                tests.iter().filter(|test| test.variable == variable).collect();
            let mut alike = BTreeMap::<Vec<_>, Vec<_>>::new();
            for value in 0..self.system.variables[variable as usize].values.len() as u32 {
                let outcomes = of_variable.iter().map(|test| test.allows(value.into())).collect();
                alike.entry(outcomes).or_default().push(value);
            }
            let case =
                |values| Access { tests: vec![Test { variable, values }], ..Access::default() };
            alternatives.push(alike.into_values().map(case).collect());
        }
        for (sum, mut thresholds) in thresholds {
            thresholds.sort_unstable();
            thresholds.dedup();
            let between = |above: usize| {
                let floor =
                    above.checked_sub(1).map(|below| sum.clone().at_least(thresholds[below]));
                let ceiling = thresholds.get(above).map(|&least| sum.at_most(least - 1));
                Access { bounds: floor.into_iter().chain(ceiling).collect(), ..Access::default() }
            };
            alternatives.push((0..=thresholds.len()).map(between).collect());
        }
        alternatives.iter().try_fold(vec![Access::default()], |cases, more| {
            let both = |(a, b): (&Access, &Access)| Access {
                tests: [&a.tests[..], &b.tests].concat(),
                bounds: [&a.bounds[..], &b.bounds].concat(),
                assignments: Vec::new(),
            };
            let pairs = cases.iter().flat_map(|case| more.iter().map(move |other| (case, other)));
            let is_within = cases.len() * more.len() <= MAX_CASES;
            is_within.then(|| pairs.map(both).collect()).ok_or(Stop::TooLarge)
        })
    }

    /// The transfer by which these receivers move.
    fn reception<'e>(
        &mut self,
        number: u32,
        effects: impl Iterator<Item = &'e Effect>,
    ) -> Budgeted<usize> {
        let (mut by_head, mut images) = (BTreeMap::<PlaceId, Vec<_>>::new(), Vec::new());
        for effect in effects {
            let mut heads =
                effect.takes.indices().filter(|&place| !self.net.layout.place(place).is_frame());
            by_head
                .entry(heads.next().expect("a receiver is not pooled"))
                .or_default()
                .push(effect);
        }
        for (head, effects) in by_head {
            if let [only] = effects[..]
                && only.takes.len() == 1
            {
                images.push((head, only.gives.clone()));
                continue;
            }
            let layout = &mut self.net.layout;
            let pending =
                layout.add(Place { kind: Kind::Pending(number), ..layout.place(head) }, None);
            layout.transient.add(pending, 1);
            images.push((head, Marking::of(pending)));
            let stay = Effect::exchange(Marking::of(head), Marking::of(head));
            let may_stay = effects.iter().all(|effect| effect.is_doubtful);
            for effect in effects.into_iter().chain(may_stay.then_some(&stay)) {
                let takes = effect.takes.clone().with(head, -1).with(pending, 1);
                self.add(self.transition(
                    Origin::Reception,
                    &Effect::exchange(takes, effect.gives.clone()),
                ))?;
            }
        }
        self.budget.proceed(4 * images.len())?;
        Ok(self.transfer(images))
    }
}

/// Whether a guard passes in a case that decides it.
fn follows(case: &Access, guard: &Access) -> bool {
    let passes = |test: &Test| {
        let mut known = case.tests.iter().filter(|known| known.variable == test.variable);
        known.all(|known| test.allows(known.values[0].into()))
    };
    let is_kept = |bound: &Bound| {
        case.bounds.iter().any(|known| known.sum == bound.sum && known.least >= bound.least)
    };
    guard.tests.iter().all(passes) && guard.bounds.iter().all(is_kept)
}
