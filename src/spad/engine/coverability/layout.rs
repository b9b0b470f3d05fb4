//! The places of the net: what each of them counts.
//!
//! A term is a tree whose leaves are the active processes, and whose other nodes are the *frames*
//! that wait for what is above them. A *context* is what is remembered of the frames below a node.

use crate::spad::{Interner, Linear, ProcessId, Shape, TermId, Terms, table_bytes};

pub(in crate::spad) type PlaceId = u32;
pub(in crate::spad) type ContextId = usize;
/// The tokens in each place.
pub(in crate::spad) type Marking = Linear;

/// The context of what has no frame below it.
pub(super) const BOTTOM: ContextId = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::spad) enum Kind {
    Active,
    Frame,
    /// A process that has yet to take its rule in a broadcast, which has this number.
    Pending(u32),
    /// A finite variable has one token, in the place of its value. A `natural` has one place.
    Value {
        variable: u32,
        value: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::spad) struct Place {
    /// A process, or for a frame perhaps a group.
    pub link: TermId,
    pub below: ContextId,
    pub kind: Kind,
}

impl Place {
    pub fn is_frame(self) -> bool {
        self.kind == Kind::Frame
    }

    pub fn active_process(self, terms: &Terms) -> Option<ProcessId> {
        let Shape::Process(process) = terms.shape(self.link) else { return None };
        (self.kind == Kind::Active).then_some(process)
    }
}

#[derive(Default)]
pub(in crate::spad) struct Context {
    /// The frames that give what is above them this context.
    pub frames: Vec<PlaceId>,
    /// The processes and frames that have this context.
    pub holds: Vec<PlaceId>,
    /// Whether one frame may have several nodes directly above it.
    pub is_shared: bool,
}

#[derive(Default)]
pub(in crate::spad) struct Layout {
    pub places: Interner<Place>,
    /// For each frame, the context that it gives.
    pub above: Vec<Option<ContextId>>,
    pub contexts: Vec<Context>,
    /// For each shared variable, its places.
    pub variables: Vec<std::ops::Range<PlaceId>>,
    /// The pending processes and the active nonterminals. They are empty between the system's steps.
    pub transient: Linear,
}

impl Layout {
    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn bytes(&self) -> usize {
        table_bytes::<[usize; 8]>(self.len() + self.contexts.len())
    }

    pub fn place(&self, id: PlaceId) -> Place {
        self.places[id as usize]
    }

    pub fn all(&self) -> impl Iterator<Item = (PlaceId, Place)> {
        (0..).zip(self.places.iter().copied())
    }

    /// Adds a place that is new. A frame has a context above it.
    pub(super) fn add(&mut self, place: Place, above: Option<ContextId>) -> PlaceId {
        let id = self.len() as PlaceId;
        self.places.insert(place);
        self.above.push(above);
        self.contexts[place.below].holds.extend((place.link != TermId::NIL).then_some(id));
        above.into_iter().for_each(|above| self.contexts[above].frames.push(id));
        id
    }
}
