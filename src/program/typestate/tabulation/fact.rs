//! What is known of one real object at one point of one run.

use smallvec::SmallVec;

use crate::program::bir::Local;
use crate::program::typestate::outline::Point;
use crate::property::State;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Itself,
    Wrapper,
}

/// Exactly the variables that hold the object or a wrapper of it, in their order.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Aliases(SmallVec<[(u32, Role); 3]>);

impl Aliases {
    pub fn get(&self, variable: u32) -> Option<Role> {
        self.0.iter().find(|&&(alias, _)| alias == variable).map(|&(_, role)| role)
    }

    pub fn set(&mut self, variable: u32, role: Option<Role>) {
        self.0.retain(|&mut (alias, _)| alias != variable);
        let at = self.0.partition_point(|&(alias, _)| alias < variable);
        role.into_iter().for_each(|role| self.0.insert(at, (variable, role)));
    }

    pub fn keep(&mut self, live: &[Local]) {
        self.0.retain(|&mut (alias, _)| live.binary_search(&Local(alias)).is_ok());
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Fact {
    pub state: State,
    /// From where on the program must not leave it in a state that is not accepting.
    pub obligation: Option<Point>,
    /// Not yet, if its constructor has neither returned nor used it.
    pub is_due: bool,
    pub has_closed_wrapper: bool,
    /// Whether a field or an array may hold it.
    pub is_stored: bool,
    pub locals: Aliases,
    pub globals: Aliases,
}

impl Fact {
    pub fn role(&self, local: impl Into<Option<Local>>) -> Option<Role> {
        self.locals.get(local.into()?.0)
    }

    pub fn with(mut self, local: impl Into<Option<Local>>, role: Option<Role>) -> Self {
        local.into().into_iter().for_each(|local| self.locals.set(local.0, role));
        self
    }

    /// As another procedure sees it.
    pub fn without_locals(&self) -> Self {
        Self { locals: Aliases::default(), ..self.clone() }
    }

    pub fn is_on_heap(&self) -> bool {
        self.is_stored || !self.globals.is_empty()
    }
}
