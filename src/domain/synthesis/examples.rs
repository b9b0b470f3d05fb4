//! Arguments on narrow types, each with the best result. Several widths are mixed, so that what is
//! true only at one of them is not learnt.

use std::collections::HashMap;

use crate::domain::precision::specification::{Purpose, Specification, meaning};
use crate::domain::precision::universe::{Element, Universe, ValueSet};
use crate::domain::{Domains, Role};
use crate::logic::concrete::Formula;
use crate::typing::DomainId;

/// The narrowest type is tried in full if that takes no more, so that every corner case is seen.
const MOST_IN_FULL: usize = 20_000;
const SAMPLE: usize = 3_000;

/// A value of one of the types: the type's first code, plus the value's position.
pub(super) type Code = u16;

/// The domain on one narrow type.
pub(crate) struct Instance<'u> {
    pub(super) universe: &'u Universe,
    pub(super) specification: Specification,
    pub(super) meaning: Option<[Formula; 2]>,
    pub(super) first_code: usize,
}

impl<'u> Instance<'u> {
    pub fn new(
        domains: &Domains,
        domain: DomainId,
        role: &Role,
        universe: &'u Universe,
    ) -> Option<Self> {
        let specification = Specification::new(domains, domain, role, universe)?;
        Some(Self {
            universe,
            specification,
            meaning: meaning(domains, domain, role),
            first_code: 0,
        })
    }

    pub(super) fn code(&self, position: usize) -> Code {
        (self.first_code + position) as Code
    }
}

pub(super) struct Example<'u> {
    pub instance: usize,
    pub arguments: Vec<usize>,
    /// For each element of the result.
    pub required: Vec<ValueSet>,
    /// Nothing, for a test or if the best result is empty.
    pub best: Vec<&'u Element>,
    /// How many values the best result has, and `T`.
    pub least_size: u32,
    pub top_size: u32,
}

pub(super) struct Examples<'u> {
    pub instances: Vec<Instance<'u>>,
    pub all: Vec<Example<'u>>,
}

impl<'u> Examples<'u> {
    pub fn new(mut instances: Vec<Instance<'u>>) -> Self {
        let narrowest = instances.iter().map(|instance| instance.universe.machine.bits).min();
        let (mut all, mut first_code) = (Vec::new(), 0);
        for (position, instance) in instances.iter_mut().enumerate() {
            let Instance { universe, ref specification, .. } = *instance;
            let most = if Some(universe.machine.bits) == narrowest { MOST_IN_FULL } else { SAMPLE };
            let (everything, mut least) =
                (ValueSet::from_iter(0..universe.values.len()), HashMap::new());
            let (mut choices, is_exhaustive) = specification.arguments(universe, most);
            if !is_exhaustive {
                favour_usual(universe, &mut choices);
            }
            for arguments in choices {
                let required = specification.required(universe, &arguments);
                let (mut best, mut least_size, mut top_size) = (Vec::new(), required[0].len(), 2);
                if specification.purpose != Purpose::Test {
                    let filled = required.iter().filter(|set| set.len() > 0);
                    best.extend(filled.filter_map(|&set| {
                        *least.entry(set).or_insert_with(|| universe.least_between(set, everything))
                    }));
                    least_size = best.iter().map(|element| element.members.len()).sum();
                    top_size = everything.len() * required.len() as u32;
                }
                all.push(Example {
                    instance: position,
                    arguments,
                    required,
                    best,
                    least_size,
                    top_size,
                });
            }
            // Aligned codes differ in the same bits as their values do.
            first_code = usize::next_multiple_of(first_code, universe.values.len());
            instance.first_code = first_code;
            first_code += universe.values.len();
        }
        Self { instances, all }
    }

    pub fn purpose(&self) -> Purpose {
        self.instances[0].specification.purpose
    }

    /// A value for each example, from its position in the example's type.
    pub fn column(&self, position: impl Fn(&Example<'u>, &Universe) -> usize) -> Vec<Code> {
        let code = |example: &Example<'u>| {
            let instance = &self.instances[example.instance];
            instance.code(position(example, instance.universe))
        };
        self.all.iter().map(code).collect()
    }

    /// How many values a result with these fields has. `None` if it is unsound, or no element.
    pub fn size(&self, example: usize, fields: &[Code]) -> Option<u32> {
        let Example { instance, required, .. } = &self.all[example];
        let Instance { universe, first_code, .. } = self.instances[*instance];
        let position = |&code: &Code| usize::from(code).wrapping_sub(first_code);
        fields.iter().all(|code| position(code) < universe.values.len()).then_some(())?;
        let elements = fields.chunks(universe.field_types.len()).zip(required);
        let sizes = elements.map(|(fields, required)| {
            let members = universe.element(fields.iter().map(position))?.members;
            required.is_subset(members).then(|| members.len())
        });
        sizes.sum()
    }
}

/// An analyser mostly meets elements that have few members, or are near zero. Each kind gets a third.
fn favour_usual(universe: &Universe, choices: &mut [Vec<usize>]) {
    let count = universe.elements.len();
    let mut by_weight = Vec::from_iter(0..count);
    by_weight.sort_by_key(|&id| universe.weight(&universe.elements[id].fields));
    for (position, arguments) in
        choices.iter_mut().enumerate().filter(|(position, _)| position % 3 > 0)
    {
        for id in arguments {
            let early = (0..4).fold(*id, |early, _| early * *id / count);
            *id = if position % 3 == 1 { early } else { by_weight[early] };
        }
    }
}

/// At most `count` of some examples, at random.
pub(super) fn sample(examples: &[usize], count: usize) -> Vec<usize> {
    fastrand::Rng::with_seed(0).choose_multiple(examples.iter().copied(), count)
}
