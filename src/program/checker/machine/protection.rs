//! What the search assumes of how each field, array type and monitor is protected.
//!
//! The stronger the assumption, the longer a transaction can be. The search checks each one.

use crate::program::checker::{Program, Reduction};

/// A search that finds an assumption false lowers it and begins again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    /// Data that is never written once it is shared. A monitor that is never taken.
    Frozen,
    /// Data that is free of races. A monitor whose owner is never asked for.
    Guarded,
    /// Nothing is assumed.
    Visible,
}

#[derive(Clone, Default)]
pub(crate) struct Levels(Vec<Level>);

impl Levels {
    pub fn new(program: &Program) -> Self {
        let layout = &program.layout;
        let mut levels = vec![Level::Frozen; layout.classes()];
        if !program.options.uses(Reduction::Protected) {
            let (data, monitors) = levels.split_at_mut(layout.monitor_class(0) as usize);
            data.fill(Level::Visible);
            monitors.fill(Level::Guarded);
        }
        Self(levels)
    }

    pub(super) fn expecting_weak_loads(program: &Program) -> Self {
        let mut levels = Self::new(program);
        levels.0[program.layout.weak_class(0) as usize..].fill(Level::Visible);
        levels
    }

    pub fn assuming_nothing(classes: usize) -> Self {
        Self(vec![Level::Visible; classes])
    }

    #[inline]
    pub fn of(&self, class: u32) -> Level {
        self.0[class as usize]
    }

    pub fn lower(&mut self, class: u32, level: Level) {
        self.0[class as usize] = self.of(class).max(level);
    }

    pub fn meet(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(level, other)| *level = (*level).max(*other));
    }
}
