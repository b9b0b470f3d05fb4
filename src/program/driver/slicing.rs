//! Ever larger slices of a search's model, and last the model itself.
//!
//! A slice may leave out a lock at which a thread could starve, and let the thread stop there
//! instead. Each slice keeps more such locks than the one before; see [`Criterion::starvation_depth`].

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::{Attempt, Search};
use crate::base::deadline::Deadline;
use crate::program::bir::{self, Builtin, Order, ProcId};
use crate::program::checker::Property;
use crate::program::reduce::{self, Criterion, Reduced, Slice};

/// The slice after one with this starvation depth has [`FULL_DEPTH`].
pub(super) const LAST_BOUNDED_DEPTH: u32 = 1;
/// It keeps every lock at which a thread could starve.
pub(super) const FULL_DEPTH: u32 = u32::MAX;
/// A larger model takes longer to slice than to search.
const MOST_LIBRARY_COMMANDS: usize = 4000;

pub(super) struct Slices<'a> {
    search: &'a Search<'a>,
    /// What is sliced, unless that is the search's own model.
    source: Option<&'a Reduced>,
    /// `None` is the search's own model.
    pub current: Option<Reduced>,
    /// `None` if nothing is sliced.
    depth: Option<u32>,
    /// Whether a lock at which a thread could starve is left out.
    pub omits_starvation: bool,
}

impl<'a> Slices<'a> {
    pub fn new(
        search: &'a Search,
        source: Option<&'a Reduced>,
        depth: Option<u32>,
        deadline: Deadline,
    ) -> Self {
        let mut slices =
            Self { search, source, current: source.cloned(), depth: None, omits_starvation: false };
        let slice = |depth| reduce::slice(&slices.reduced(), &criterion(search, depth), deadline);
        if let Some(Slice { reduced: sliced, omits_starvation }) =
            depth.filter(|_| is_worth_slicing(search)).and_then(slice)
            && is_valid(&sliced)
        {
            (slices.current, slices.depth, slices.omits_starvation) =
                (Some(sliced), depth, omits_starvation);
        }
        slices
    }

    /// Whether what holds of the current slice holds of its source.
    pub fn proves(&self) -> bool {
        !self.omits_starvation || self.depth != Some(0)
    }

    /// An exhaustive search of the current slice.
    pub fn attempt(&self) -> Attempt<'_> {
        Attempt { proves: self.proves(), ..Attempt::exhaustive(self.current.as_ref()) }
    }

    /// Goes on to the next slice, and says whether there was one.
    pub fn refine(&mut self, deadline: Deadline) -> bool {
        let Some(depth) = self.depth else { return false };
        let next = if depth < LAST_BOUNDED_DEPTH { depth + 1 } else { FULL_DEPTH };
        *self =
            Self::new(self.search, self.source, self.omits_starvation.then_some(next), deadline);
        true
    }

    pub fn reduced(&self) -> Cow<'_, Reduced> {
        let whole = || Cow::Owned(Reduced::whole(&self.search.model));
        self.current.as_ref().map_or_else(whole, Cow::Borrowed)
    }
}

/// A reduction that breaks BIR's rules is a bug, which must not cost a user the verdict.
pub(super) fn is_valid(reduced: &Reduced) -> bool {
    let validity = bir::validate(&reduced.model);
    debug_assert!(validity.is_ok(), "{validity:?} in\n{}", reduced.model);
    validity.is_ok()
}

/// As [`reduce::bearing`], for a model that can be sliced.
pub(super) fn bearing(
    search: &Search,
    deadline: Deadline,
) -> Option<FxHashMap<(ProcId, usize), bool>> {
    is_worth_slicing(search).then_some(())?;
    reduce::bearing(&search.model, &criterion(search, FULL_DEPTH), deadline)
}

fn is_worth_slicing(search: &Search) -> bool {
    let model = &search.model;
    // Any command may bear on what is reachable, on when no thread can move, on the stack and on order.
    let builtins = [Builtin::Reachable, Builtin::Idle, Builtin::Frame];
    let is_entangled = builtins.into_iter().any(|op| model.uses(op)) || model.has_weak_orders();
    // A slice's races are confirmed one at a time, and only where the two accesses can meet.
    let mut orders = model.procedures.iter().filter_map(|procedure| procedure.order);
    let has_subtle_races = search.seeks_races()
        && (search.options.wants_all
            || orders.any(|order| matches!(order, Order::Plain | Order::Sequential)));
    let library = model.procedures.iter().filter(|procedure| procedure.file.is_none());
    let library_commands: usize = library.map(|procedure| procedure.code.commands.len()).sum();
    // So may any loop or lock bear on whether the program ends.
    let is_entangled = is_entangled || search.options.properties.contains(&Property::Termination);
    !is_entangled && !has_subtle_races && library_commands <= MOST_LIBRARY_COMMANDS
}

fn criterion(search: &Search, depth: u32) -> Criterion {
    let (model, properties) = (&search.model, &search.options.properties);
    let declared = properties.iter().filter(|property| matches!(property, Property::Declared(_)));
    let has_liveness = model.temporals.iter().any(|temporal| temporal.has_liveness());
    Criterion {
        failures: declared.map(|property| property.name(model).to_owned()).collect(),
        wants_deadlock: properties.contains(&Property::Deadlock),
        wants_races: search.seeks_races(),
        liveness: has_liveness.then_some(search.options.is_fair),
        starvation_depth: depth,
    }
}
