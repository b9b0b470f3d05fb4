//! What the solver asks of a domain of paths.

use std::hash::Hash;

use fixedbitset::FixedBitSet;

use crate::spad::engine::space::Space;
use crate::spad::{Budget, Budgeted, Label, RuleId};

/// A labelled step. `None` is a handshake.
pub(super) type Letter = Option<Label>;

/// The labels that can still meet a partner. Without a view, all can.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    /// Equal views have the same number.
    pub id: usize,
    pub labels: &'a FixedBitSet,
}

/// A domain in which the constraints are solved. It has no infinite rising chain.
pub(super) trait Paths {
    /// Some paths, at least one.
    type Set: Copy + Eq;
    /// What is known at each end of a path.
    type Point: Copy + Eq + Hash;

    fn bytes(&self) -> usize;
    /// The path without a labelled step.
    fn stay(&self) -> Self::Set;
    /// The paths of one rule with a label or an access, from a point, each with the point where it ends.
    fn act(
        &mut self,
        at: Self::Point,
        rule: RuleId,
        space: &mut Space,
        budget: &mut Budget,
    ) -> Budgeted<Vec<(Self::Point, Self::Set)>>;
    fn union(&mut self, a: Self::Set, b: Self::Set, budget: &mut Budget) -> Budgeted<Self::Set>;
    fn concat(&mut self, a: Self::Set, b: Self::Set, budget: &mut Budget) -> Budgeted<Self::Set>;
    /// The interleavings, in which a label and its partner may become one handshake.
    fn shuffle(
        &mut self,
        a: Self::Set,
        b: Self::Set,
        view: Option<View>,
        budget: &mut Budget,
    ) -> Budgeted<Self::Set>;
    fn contains(&self, set: Self::Set, word: &[Letter]) -> bool;
    /// What each side gives to each letter of a word of their shuffle.
    fn unshuffle(&self, a: Self::Set, b: Self::Set, word: &[Letter]) -> Vec<[Option<Letter>; 2]>;
}
