//! Ever larger slices of a search's model, and then the model itself.

use std::borrow::Cow;

use super::valid;
use crate::base::deadline::Deadline;
use crate::program::bir::{Builtin, Order};
use crate::program::checker::Property;
use crate::program::driver::searches::Search;
use crate::program::reduce::{self, Criterion, Reduced, Slice};

/// The next slice after one with this reach assumes nothing of starvation.
pub(in crate::program::driver) const LONGEST_REACH: u32 = 1;

const MOST_LIBRARY_COMMANDS: usize = 4000;

pub(in crate::program::driver) struct Slices<'a> {
    search: &'a Search<'a>,
    /// What is sliced, unless that is the search's own model.
    source: Option<&'a Reduced>,
    pub current: Option<Reduced>,
    /// As a [`Criterion`] has it. None, if nothing is sliced.
    reach: Option<u32>,
    /// Whether a lock at which a thread could starve is left out.
    pub has_stalls: bool,
}

impl Search<'_> {
    pub(super) fn seeks_races(&self) -> bool {
        self.options.properties.contains(&Property::Race) && self.model.starts_threads()
    }

    /// A large model takes longer to slice than to search.
    fn is_worth_slicing(&self) -> bool {
        let model = &self.model;
        // Any command may bear on what is reachable, on when no thread can move, on the stack and on order.
        let is_entangled = model.uses(Builtin::Reachable)
            || model.uses(Builtin::Idle)
            || model.uses(Builtin::Frame)
            || model.has_weak_orders();
        // A slice's races are led back one at a time, and only where the two accesses can meet.
        let mut orders = model.procedures.iter().filter_map(|procedure| procedure.order);
        let has_subtle_races = self.seeks_races()
            && (self.options.wants_all
                || orders.any(|order| matches!(order, Order::Plain | Order::Sequential)));
        !is_entangled && !has_subtle_races && self.library_commands() <= MOST_LIBRARY_COMMANDS
    }

    fn library_commands(&self) -> usize {
        let library = self.model.procedures.iter().filter(|procedure| procedure.file.is_none());
        library.map(|procedure| procedure.code.commands.len()).sum()
    }

    fn aim(&self, reach: u32) -> Criterion {
        let (model, properties) = (&self.model, &self.options.properties);
        let declared = properties.iter().filter(|own| matches!(own, Property::Declared(_)));
        let has_liveness = model.temporals.iter().any(|temporal| temporal.has_liveness());
        Criterion {
            failures: declared.map(|own| own.name(model).to_owned()).collect(),
            wants_deadlock: properties.contains(&Property::Deadlock),
            wants_races: self.seeks_races(),
            liveness: has_liveness.then_some(self.options.is_fair),
            starvation_depth: reach,
        }
    }
}

impl<'a> Slices<'a> {
    pub fn new(
        search: &'a Search,
        source: Option<&'a Reduced>,
        reach: Option<u32>,
        deadline: Deadline,
    ) -> Self {
        let mut slices =
            Self { search, source, current: source.cloned(), reach: None, has_stalls: false };
        let slice = |reach| reduce::slice(&slices.reduced(), &search.aim(reach), deadline);
        if let Some(Slice { reduced: sliced, omits_starvation: has_stalls }) =
            reach.filter(|_| search.is_worth_slicing()).and_then(slice)
            && let current @ Some(_) = valid(sliced)
        {
            (slices.current, slices.reach, slices.has_stalls) = (current, reach, has_stalls);
        }
        slices
    }

    /// Whether what holds of it holds of its source.
    pub(super) fn proves(&self) -> bool {
        !self.has_stalls || self.reach != Some(0)
    }

    /// Whether there is a next one.
    pub(super) fn refine(&mut self, deadline: Deadline) -> bool {
        let Some(reach) = self.reach else { return false };
        let next = if reach < LONGEST_REACH { reach + 1 } else { u32::MAX };
        *self = Self::new(self.search, self.source, self.has_stalls.then_some(next), deadline);
        true
    }

    pub fn reduced(&self) -> Cow<'_, Reduced> {
        self.current
            .as_ref()
            .map_or_else(|| Cow::Owned(Reduced::whole(&self.search.model)), Cow::Borrowed)
    }
}
