//! The configurations that a search has reached, each with the step that led to it.

use super::space::{Configuration, Move, Step};
use crate::spad::terms::TermId;

/// An initial term, and steps from it.
pub(super) struct Run {
    pub start: TermId,
    pub steps: Vec<Step>,
}

/// A visit's position.
pub(super) type Visit = u32;

struct Entry {
    at: Configuration,
    /// `None` for an initial term.
    from: Option<(Visit, Move)>,
}

#[derive(Default)]
pub(super) struct Visits(Vec<Entry>);

impl Visits {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }

    pub fn add(&mut self, at: Configuration, from: Option<(Visit, Move)>) -> Visit {
        self.0.push(Entry { at, from });
        self.0.len() as Visit - 1
    }

    pub fn at(&self, visit: Visit) -> Configuration {
        self.0[visit as usize].at
    }

    pub fn run_to(&self, mut visit: Visit) -> Run {
        let mut steps = Vec::new();
        while let Entry { at, from: Some((parent, by)) } = self.0[visit as usize] {
            steps.push(Step { by, next: at });
            visit = parent;
        }
        steps.reverse();
        Run { start: self.at(visit).term, steps }
    }
}
