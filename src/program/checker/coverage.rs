//! What the runs of a search have met, as far as a proof has to tell of it or allow for it.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::clock::COMBINED;
use super::{Obstacle, Opcode, Place, Program, UnknownReason};
use crate::program::bir::{Builtin, Gap, Op, Scalar};

/// Workers share it.
#[derive(Default)]
pub(super) struct Coverage {
    /// For each instruction, three pairs of bits: the ways in which it has gone, those after which a
    /// run has ordered times again, and those in which it has gone right after a stall.
    ways: Box<[AtomicU8]>,
    /// Each `warn` that has been met, with its operand.
    warnings: Mutex<BTreeSet<(u32, u32)>>,
}

impl Coverage {
    pub fn new(instructions: usize) -> Self {
        Self { ways: (0..instructions).map(|_| AtomicU8::new(0)).collect(), ..Self::default() }
    }

    pub fn warn(&self, pc: u32, here: u32) {
        self.warnings.lock().expect("no worker panics with it").insert((pc, here));
    }

    pub fn note(&self, pc: u32, outcome: bool) {
        self.set(pc, 1 << u8::from(outcome));
    }

    pub fn note_not_final(&self, pc: u32, outcome: bool) {
        self.set(pc, 4 << u8::from(outcome));
    }

    pub fn note_after_stall(&self, pc: u32, outcome: bool) {
        self.set(pc, 16 << u8::from(outcome));
    }

    fn set(&self, pc: u32, bit: u8) {
        if let Some(ways) = self.ways.get(pc as usize).filter(|ways| ways.load(Relaxed) & bit == 0)
        {
            ways.fetch_or(bit, Relaxed);
        }
    }

    /// The instructions that have been met, each with its bits.
    fn met(&self) -> impl Iterator<Item = (u32, u8)> {
        let all = (0..).zip(self.ways.iter().map(|ways| ways.load(Relaxed)));
        all.filter(|&(_, ways)| ways != 0)
    }
}

impl Program<'_> {
    pub(super) fn assumptions(&self) -> Vec<String> {
        let text = |(pc, _)| match &self.command(pc).op {
            Op::Gap(Gap::Assumption, text) => Some(text.to_string()),
            _ => None,
        };
        let texts = self.coverage.met().filter_map(text);
        BTreeSet::from_iter(texts).into_iter().collect()
    }

    pub(super) fn warnings(&self) -> Vec<(Place, String)> {
        let warning = |&(pc, here): &(u32, u32)| {
            let Op::Gap(_, text) = &self.command(pc).op else { return None };
            let subject =
                here.checked_sub(1).filter(|&at| (at as usize) < self.instructions.len())?;
            Some((self.place(subject)?, text.to_string()))
        };
        let all = self.coverage.warnings.lock().expect("no worker panics with it");
        all.iter().filter_map(warning).collect()
    }

    pub(super) fn has_met(&self, opcode: Opcode) -> bool {
        self.coverage.met().any(|(pc, _)| self.instructions[pc as usize].opcode == opcode)
    }

    /// Whether a thread may have got hold of an object without synchronising. What was done to that
    /// while it was private can then race too.
    pub(super) fn has_glimpsed_object(&self) -> bool {
        let fills_array = self.model.reaching(|command| command.op == Builtin::Store.into());
        self.coverage.met().any(|(pc, _)| {
            self.instructions[pc as usize].opcode == Opcode::Builtin(Builtin::Glimpse)
                && (self.code(pc).result == Some(Scalar::Ref)
                    || fills_array[self.owner(pc).index()])
        })
    }

    /// A reason for `unknown`, if an ordering of the clock's readings has gone both ways, and is
    /// not the only one. A loop may repeat it until it goes one way, if it reads the clock in each
    /// round and a stall ends it: the longest stall in each round then stands for the shorter ones.
    pub(super) fn combined_orderings(&self) -> Option<UnknownReason> {
        let is_ordering = |&(pc, _): &(u32, u8)| {
            matches!(self.instructions[pc as usize].opcode, Opcode::Ordering(..))
        };
        let orderings: Vec<_> = self.coverage.met().filter(is_ordering).collect();
        let has_others = orderings.len() > 1 || self.clock_uses.has_unguarded_wait;
        let is_combined = |ways: u8| {
            let [taken, not_final, after_stall] = [0, 2, 4].map(|shift| ways >> shift & 0b11);
            taken == 0b11 && (has_others || not_final != 0 && after_stall & !not_final == 0)
        };
        let &(split, _) = orderings.iter().find(|&&(_, ways)| is_combined(ways))?;
        let (text, place) = (COMBINED.to_owned(), self.place(split));
        Some(UnknownReason { text, place, ..Obstacle::Gap(Gap::UnderApproximation).into() })
    }
}
