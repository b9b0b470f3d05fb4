//! A quick superset of what a system can do from each alternative of `init`.

use fixedbitset::FixedBitSet;

use super::engine::counting::fold::Memory;
use super::engine::counting::net::Net;
use super::engine::counting::unfold::Unfolded;
use super::meter::{Meter, Metered};
use super::rules::Rules;
use super::sets::Grammar;
use super::system::{NodeId, System};
use super::terms::Shape;
use crate::base::deadline::Deadline;

/// A system that takes more steps than this gets a coarser look.
const STEPS_FOR_THE_NET: u64 = 2_000_000;
/// More alternatives than this are only looked at together.
const MOST_STARTS: usize = 32;

pub(super) struct Reach {
    pub active: FixedBitSet,
    /// The processes that a term may have, active or not.
    pub present: FixedBitSet,
    pub rules: FixedBitSet,
}

pub(super) struct Reaches {
    /// As if the alternatives of `init` ran side by side.
    pub together: Reach,
    separate: Vec<Reach>,
}

impl Reaches {
    pub fn new(system: &System) -> Metered<Self> {
        let rules = Rules::new(system)?;
        let meter = || Meter::new(Deadline::NEVER, STEPS_FOR_THE_NET, usize::MAX);
        let Ok(together) = by_counting(system, &system.factors(system.init), &rules, &mut meter())
        else {
            return Ok(Self { together: by_mention(system, &rules)?, separate: Vec::new() });
        };
        let (starts, meter) = (starts(system), &mut meter());
        let separate = starts.iter().map(|start| by_counting(system, start, &rules, meter));
        Ok(Self { together, separate: separate.collect::<Metered<_>>().unwrap_or_default() })
    }

    /// Whether something may be so from one of the alternatives.
    pub fn any(&self, test: impl Fn(&Reach) -> bool) -> bool {
        if self.separate.is_empty() { test(&self.together) } else { self.separate.iter().any(test) }
    }
}

/// The factors of each alternative of `init`, if it has several and not too many.
fn starts(system: &System) -> Vec<Vec<NodeId>> {
    let mut starts = vec![Vec::new()];
    for factor in system.factors(system.init) {
        let alternatives = system.alternatives(factor);
        if starts.len() * alternatives.len() > MOST_STARTS {
            return Vec::new();
        }
        let choices: Vec<_> = alternatives.iter().map(|&choice| system.factors(choice)).collect();
        starts = starts
            .iter()
            .flat_map(|start| choices.iter().map(move |choice| [&start[..], choice].concat()))
            .collect();
    }
    if starts.len() > 1 { starts } else { Vec::new() }
}

fn by_counting(
    system: &System,
    factors: &[NodeId],
    rules: &Rules,
    meter: &mut Meter,
) -> Metered<Reach> {
    let mut rules = rules.clone();
    let Unfolded { start, first_seed, .. } = Unfolded::new(system, factors, &mut rules, meter)?;
    let net = Net::new(start, &rules, Memory { frames: 1, bad: None, first_seed }, meter)?;
    let heads = net.places.iter().filter(|place| !place.is_frame);
    let active = heads.filter_map(|place| match rules.terms.shape(place.link) {
        Shape::Process(process) => Some(process as usize),
        _ => None,
    });
    let present = net.places.iter().flat_map(|place| rules.terms.contents(place.link).0);
    let mut present: FixedBitSet = present.map(|process| process as usize).collect();
    // A part of `init` that never becomes active is never grown from its seed.
    present.extend(initial_processes(system, factors)?.into_iter().map(|process| process as usize));
    Ok(Reach {
        active: active.collect(),
        present,
        rules: net.halves.iter().map(|half| half.rule as usize).collect(),
    })
}

fn initial_processes(system: &System, factors: &[NodeId]) -> Metered<Vec<u32>> {
    Ok(Grammar::new(system, factors)?.processes_below(Grammar::ROOT).collect())
}

fn by_mention(system: &System, rules: &Rules) -> Metered<Reach> {
    let meter = &mut Meter::new(Deadline::NEVER, u64::MAX, usize::MAX);
    let potential = rules.potential(initial_processes(system, &[system.init])?, meter)?;
    let present: FixedBitSet =
        potential.processes.into_iter().map(|process| process as usize).collect();
    Ok(Reach { active: present.clone(), present, rules: potential.rules })
}
