//! Finds by static analysis where a typestate may be violated, and which procedures need their calling
//! context for that. What it does not suspect cannot happen; a search settles the rest.
//!
//! It works on an [`outline`], in stages of rising cost (Fink et al., ISSTA 2006). [`points_to`] finds
//! the objects and the calls. [`uses`] clears each object that is safe in whatever order it is used.
//! [`tabulation`] follows the others along every path.

mod endings;
mod locations;
pub(crate) mod outline;
mod points_to;
mod tabulation;
#[cfg(test)]
mod tests;
mod uses;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use locations::Locations;

use crate::base::deadline::Deadline;
use crate::program::bir::ProcId;
use crate::property::Typestate;
use endings::{Endings, Root};
use outline::{Action, Object, Outline, Point};
use points_to::PointsTo;
use tabulation::Tabulation;
use uses::Uses;

/// Which procedures are told apart by where they are called from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Policy {
    None,
    #[default]
    Adaptive,
    Full,
}

impl Policy {
    pub const ALL: [(Self, &str); 3] =
        [(Self::None, "none"), (Self::Adaptive, "adaptive"), (Self::Full, "full")];
}

/// What may go wrong on a line.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Suspect {
    pub file: String,
    pub line: u32,
    pub fault: Fault,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Fault {
    /// The event has no transition.
    Event(usize),
    /// The object that comes from here is left in a state that is not accepting.
    Leak,
    /// A call that the library makes has no transition.
    Library,
    /// What is named here could do anything.
    Opaque(String),
}

type Suspects = BTreeSet<Suspect>;

#[derive(Default)]
pub(crate) struct Analysis {
    pub suspects: Suspects,
    /// Each with the suspect that arises if its calls are merged, where one is known.
    pub sensitive: BTreeMap<ProcId, Option<Suspect>>,
}

/// What is known of a program whatever the policy.
pub(crate) struct Analyser<'a> {
    outline: &'a Outline,
    points_to: PointsTo<'a>,
    endings: Endings,
    deadline: Deadline,
}

impl<'a> Analyser<'a> {
    pub fn new(outline: &'a Outline, deadline: Deadline) -> Self {
        let points_to = PointsTo::new(outline);
        Self { outline, endings: Endings::new(&points_to), points_to, deadline }
    }

    fn suspect(&self, point: Point, fault: Fault) -> Suspect {
        let file = self.outline.procedure(point.id).file.clone();
        Suspect { file, line: self.outline[point].line, fault }
    }

    pub fn analyse(&self, typestate: &Typestate, policy: Policy) -> Analysis {
        let mut analysis = Analysis::default();
        for point in self.points_to.points() {
            let opaque = self.outline[point].opaque.clone().map(Fault::Opaque);
            analysis.suspects.extend(opaque.map(|fault| self.suspect(point, fault)));
        }
        let objects = &self.outline.objects;
        for object in (0..objects.len()).filter(|&object| objects[object].is_followed) {
            let uses = Uses::new(self, typestate, object);
            let in_any_order = uses.in_any_order();
            let in_order = (!in_any_order.is_empty() && uses.has_known_order())
                .then(|| Self::follow(&uses, policy, &mut analysis.sensitive))
                .flatten();
            analysis.suspects.extend(in_order.unwrap_or(in_any_order));
        }
        if policy == Policy::Full {
            analysis.sensitive = self.points_to.reached().map(|id| (id, None)).collect();
        }
        analysis
    }

    /// Adds to `sensitive` until no suspect is left that merging alone explains. None is that there
    /// are too many facts.
    fn follow(
        uses: &Uses,
        policy: Policy,
        sensitive: &mut BTreeMap<ProcId, Option<Suspect>>,
    ) -> Option<Suspects> {
        let (mut chosen, mut fewest) = (BTreeMap::new(), usize::MAX);
        loop {
            let is_sensitive = |id| policy == Policy::Full || chosen.contains_key(&id);
            let Some(found) = Tabulation::run(uses, &is_sensitive) else {
                // Merged contexts can have more facts than separate ones.
                let apart =
                    (policy == Policy::Adaptive).then(|| Tabulation::run(uses, &|_| true))??;
                apart.entered.iter().for_each(|&id| _ = sensitive.entry(id).or_default());
                return Some(apart.suspects);
            };
            // Context that has taken no suspect away is not needed.
            if found.suspects.len() < std::mem::replace(&mut fewest, found.suspects.len()) {
                for (id, why) in chosen.clone() {
                    sensitive.entry(id).or_insert(why);
                }
            }
            if policy != Policy::Adaptive || found.blamed.is_empty() {
                return Some(found.suspects);
            }
            chosen.extend(found.blamed.into_iter().map(|(id, why)| (id, Some(why))));
        }
    }
}
