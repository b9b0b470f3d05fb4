//! Over-approximates what a system can do from each alternative of `init`: by the places and
//! transitions of its coarsest Petri net, or if that is too large, by what its rules mention.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use crate::base::deadline::Deadline;
use crate::spad::engine::coverability::{Initial, Net, Precision};
use crate::spad::system::{NodeId, System};
use crate::spad::{Budget, Budgeted, Grammar, Role, Rules};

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
    pub fn new(system: &System) -> Budgeted<Self> {
        let rules = Rules::new(system)?;
        let budget = || Budget::new(Deadline::NEVER, STEPS_FOR_THE_NET, usize::MAX);
        let Ok(together) = by_net(system, &system.factors(system.init), &rules, &mut budget())
        else {
            return Ok(Self { together: by_mention(system, &rules)?, separate: Vec::new() });
        };
        let (starts, budget) = (starts(system), &mut budget());
        let separate = starts.iter().map(|start| by_net(system, start, &rules, budget));
        Ok(Self { together, separate: separate.collect::<Budgeted<_>>().unwrap_or_default() })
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
        let extend = |start: &Vec<_>| {
            Vec::from_iter(choices.iter().map(|choice| [&start[..], choice].concat()))
        };
        starts = starts.iter().flat_map(extend).collect();
    }
    if starts.len() > 1 { starts } else { Vec::new() }
}

fn by_net(
    system: &System,
    factors: &[NodeId],
    rules: &Rules,
    budget: &mut Budget,
) -> Budgeted<Reach> {
    let mut rules = rules.clone();
    let initial = Initial::new(system, factors, &mut rules, budget)?;
    let precision = Precision { frames: 1, bad: None, first_symbol: initial.first_symbol };
    let net = Net::new(system, &initial, &rules, precision, budget)?;
    let places =
        || net.layout.all().filter(|&(id, _)| net.is_ever_marked(id)).map(|(_, place)| place);
    let active = places().filter_map(|place| place.active_process(&rules.terms));
    let active: FixedBitSet = active.map(|process| process as usize).collect();
    let present = places().flat_map(|place| rules.terms.contents(place.link).processes);
    let mut present: FixedBitSet = present.map(|process| process as usize).collect();
    // A part of `init` that never becomes active is never derived from its nonterminal.
    present.extend(initial_processes(system, factors)?.into_iter().map(|process| process as usize));
    let leads: FxHashSet<_> = net.rules().map(|rule| rules.effect(rule).role).collect();
    let mut fired: FixedBitSet = net.rules().map(|rule| rule as usize).collect();
    for (id, rule) in system.rules.iter().enumerate() {
        let follows = match rule.role {
            Role::Party { first, .. } => fired.contains(first as usize),
            Role::Receive(action) => {
                leads.contains(&Role::Send(action))
                    && system.heads(rule).iter().any(|&head| active.contains(head as usize))
            }
            _ => false,
        };
        fired.extend(follows.then_some(id));
    }
    Ok(Reach { active, present, rules: fired })
}

fn initial_processes(system: &System, factors: &[NodeId]) -> Budgeted<Vec<u32>> {
    Ok(Grammar::new(system, factors)?.processes_below(Grammar::ROOT).collect())
}

fn by_mention(system: &System, rules: &Rules) -> Budgeted<Reach> {
    let budget = &mut Budget::unlimited();
    let potential = rules.potential(initial_processes(system, &[system.init])?, budget)?;
    let present: FixedBitSet =
        potential.processes.into_iter().map(|process| process as usize).collect();
    Ok(Reach { active: present.clone(), present, rules: potential.rules })
}
