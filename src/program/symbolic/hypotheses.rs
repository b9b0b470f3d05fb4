//! What the executor takes for granted until a path shows otherwise. Then all work begins again.
//!
//! Each set only grows, so that ends. A result counts only if nothing was revised while it was found.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::state::{Class, Name, Site};
use crate::program::bir::{ConstId, ProcId, TypeId};

/// A kind of reference that a column may hold, besides null.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Referent {
    Pooled(TypeId),
    Boxed(TypeId),
    Constant(ConstId),
}

/// A monitor that means the same to every thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Guard {
    /// That of the object that is accessed.
    Holder,
    Constant(ConstId),
    Named(Name),
}

/// The lockset of some variables (Savage et al., TOCS 1997), from the accesses beside other threads.
#[derive(Default)]
pub(super) struct Lockset {
    is_written: bool,
    /// `None` before the first access.
    guards: Option<Vec<Guard>>,
}

impl Lockset {
    /// Whether an access commutes with all that other threads can do at the same time.
    pub fn commutes(&self) -> bool {
        !self.is_written || self.guards.as_ref().is_none_or(|guards| !guards.is_empty())
    }

    pub fn note(&mut self, held: &[Guard], is_write: bool) {
        self.is_written |= is_write;
        self.guards.get_or_insert_with(|| held.to_vec()).retain(|guard| held.contains(guard));
    }
}

#[derive(Default)]
pub(crate) struct Hypotheses {
    /// The types of which there may be any number of objects.
    pub pooled: IndexSet<TypeId>,
    /// The sites of the arrays whose elements are no slots of their own.
    pub mapped: FxHashSet<Site>,
    pub referents: FxHashMap<Class, IndexSet<Referent>>,
    /// The procedures that call themselves.
    pub summarised: FxHashSet<ProcId>,
    /// The heads of the loops that are too long to unroll.
    pub long_loops: FxHashSet<(ProcId, u32)>,
    pub(super) locksets: FxHashMap<Class, Lockset>,
    /// The sites from which several objects reach other threads.
    pub repeated: FxHashSet<Site>,
    /// What the owners of copies change.
    pub changed_in_copies: FxHashSet<Class>,
}
