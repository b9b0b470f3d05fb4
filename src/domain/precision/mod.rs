//! Whether a block is the best possible (Cousot and Cousot, POPL 1979): whether, for any arguments,
//! no element with only some of its result's values would do.
//!
//! A [`Survey`] on a narrow type counts the exact results, and gives hints at what is not. A hint
//! counts once it is confirmed on the real type. Without one, [`optimality`] seeks a proof.

#[cfg(feature = "cli")]
pub(crate) mod comparison;
mod optimality;
mod slack;
pub(super) mod specification;
mod survey;
pub(super) mod universe;
mod witnesses;

use dashu_base::BitTest;
use dashu_int::IBig;
use serde::{Deserialize, Serialize};
pub(crate) use survey::{Share, Survey};
pub(crate) use universe::Universe;

use super::explain::{show, spell_call};
use super::obligation::Statement;
use super::{Domains, Lowering};
use crate::base::deadline::Deadline;
use crate::logic::concrete::integer::power_of_two;
use crate::logic::concrete::{Machine, Type, Value};
use crate::logic::solver::{Answer, Effort};
use crate::typing::{BlockId, Sort};
use optimality::Search;
use slack::Slack;

/// It has no names and no places, so its answer can be cached.
#[derive(Serialize)]
pub(crate) struct Question {
    slacks: Vec<Slack>,
    survey: Option<Survey>,
    effort: Effort,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Precision {
    /// `None` if that is not decided.
    pub is_best: Option<bool>,
    pub loose: Option<Loose>,
    pub share: Option<Share>,
}

/// Arguments for which a smaller element would do, and that element.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Loose {
    component: usize,
    values: Vec<Value>,
}

/// A call of a block on constants, in words.
pub(crate) struct Example {
    pub arguments: Vec<String>,
    pub call: String,
    pub result: String,
    /// What would do in place of the result.
    pub smaller: Option<String>,
}

impl Question {
    /// `None` if the block is too large.
    pub fn new(
        domains: &Domains,
        block: BlockId,
        survey: Option<Survey>,
        effort: Effort,
    ) -> Option<Self> {
        Some(Self { slacks: Slack::of(domains, block)?, survey, effort })
    }

    pub fn answer(&self, deadline: Deadline) -> Precision {
        let (share, hints) = self.survey.as_ref().map(Survey::count).unzip();
        let verdict = |is_best, loose| Precision { is_best, loose, share };
        let mut searches = Vec::from_iter(
            self.slacks.iter().map(|slack| Search::new(slack, self.effort, deadline)),
        );
        if let Some((survey, hints)) = self.survey.as_ref().zip(hints) {
            let (narrow, slack) = (survey.universe.machine, &self.slacks[0]);
            let wide = slack.variables[0].machine().expect("it has a narrower version");
            if narrow == wide && hints.is_empty() && share.is_some_and(|share| share.is_exhaustive)
            {
                return verdict(Some(true), None);
            }
            for hint in &hints {
                for way in Widening::ALL {
                    let types = slack.variables[slack.members..].iter();
                    let values = hint.values.iter().zip(types).map(|(value, &ty)| match value {
                        Value::Integer(number) if ty == Type::Machine(wide) => {
                            Value::Integer(way.apply(number, narrow, wide))
                        }
                        _ => value.clone(),
                    });
                    let (component, values) = (hint.component, Vec::from_iter(values));
                    if searches[component].confirms(&values) {
                        return verdict(Some(false), Some(Loose { component, values }));
                    }
                }
            }
        }
        let mut is_best = Some(true);
        for (component, search) in searches.iter_mut().enumerate() {
            match search.run(share.is_some_and(|share| share.exact == share.of)) {
                Answer::Found(values) => {
                    return verdict(Some(false), Some(Loose { component, values }));
                }
                Answer::Undecided => is_best = None,
                Answer::Impossible => {}
            }
        }
        verdict(is_best, None)
    }
}

/// A way to carry a field over from a narrow type.
#[derive(Clone, Copy)]
enum Widening {
    Same,
    /// As far from the least or the greatest value, if it is near one.
    FromEnd,
    HighBits,
    /// The same, with the lowest bit repeated below them.
    Stretched,
}

impl Widening {
    const ALL: [Self; 4] = [Self::Same, Self::FromEnd, Self::HighBits, Self::Stretched];

    fn apply(self, number: &IBig, narrow: Machine, wide: Machine) -> IBig {
        let (half, scale) = (IBig::from(2), power_of_two(usize::from(wide.bits - narrow.bits)));
        match self {
            Self::FromEnd if number * &half > narrow.max() => wide.max() - narrow.max() + number,
            Self::FromEnd if number * &half < narrow.min() => wide.min() - narrow.min() + number,
            Self::Same | Self::FromEnd => number.clone(),
            Self::Stretched if number.bit(0) => (number + IBig::ONE) * scale - IBig::ONE,
            Self::HighBits | Self::Stretched => number * scale,
        }
    }
}

impl std::fmt::Display for Example {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} gives {}", self.call, self.result)?;
        self.smaller.iter().try_for_each(|smaller| write!(f, ", but {smaller} would do"))
    }
}

impl Loose {
    pub fn example(&self, domains: &Domains, block: BlockId) -> Example {
        example(domains, block, &self.values, Some(self.component))
    }
}

/// `values` has the fields of the arguments, and then a smaller element for the `component`.
fn example(domains: &Domains, id: BlockId, values: &[Value], component: Option<usize>) -> Example {
    let block = &domains.blocks[id];
    let unused = if block.role == super::Role::Abstract { 0 } else { block.role.members() };
    let mut values = std::iter::repeat_n(None, unused).chain(values.iter().cloned().map(Some));
    let mut constant = |lowering: &mut Lowering, ty: Type| {
        lowering.graph.constant(values.next().flatten().unwrap_or(ty.zero()), ty)
    };
    let Statement { mut lowering, inputs, sorts, .. } = Statement::on(domains, id, &mut constant);
    let result = lowering.call(id, inputs.arguments.clone()).parts;
    let sort = &block.routine.result;
    let smaller = component.map(|component| {
        let mut components = lowering.components(sort, &result);
        let mut element =
            slack::smaller_element(&mut lowering, &components[component].0, &mut constant);
        if let Sort::Outcome(_) = sort {
            let (dropped, never) =
                (usize::from(lowering.is(element[0], false)), lowering.truth(false));
            element = result.clone();
            element[dropped] = never;
        }
        components[component].1 = &element;
        let parts = Vec::from_iter(components.iter().flat_map(|(_, parts)| *parts).copied());
        show(domains, &lowering, sort, &parts)
    });
    let shown = sorts.iter().zip(&inputs.arguments);
    let arguments =
        Vec::from_iter(shown.map(|(sort, parts)| show(domains, &lowering, sort, parts)));
    let (call, result) =
        (spell_call(domains, block, &arguments), show(domains, &lowering, sort, &result));
    Example { arguments, call, result, smaller }
}
