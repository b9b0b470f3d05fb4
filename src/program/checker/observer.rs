//! A model's one temporal property, made ready for a search.

use super::layout::Layout;
use super::machine::Machine;
use crate::program::bir::{Builtin, Model, Op, TypeId};
use crate::property::{Automaton, Letter, Temporal};

pub(super) struct Observer<'m> {
    pub temporal: &'m Temporal,
    pub automaton: Automaton,
    /// For each class of data, whether a test may read it.
    pub reads: Vec<bool>,
}

impl<'m> Observer<'m> {
    pub fn new(model: &'m Model, temporal: &'m Temporal, layout: &Layout) -> Self {
        let mut reads = vec![false; layout.classes()];
        for code in model.tests().map(|test| &model[test].code) {
            for command in &code.commands {
                match command.op {
                    Op::Get(field) => reads[field.index()] = true,
                    Op::Read(global) => reads[layout.global_cell(global) as usize] = true,
                    Op::Builtin(Builtin::Load) => {
                        let kind = command.to.map(|to| code.kind(to));
                        for ty in (0..model.types.len()).map(TypeId::at) {
                            reads[layout.element_class(ty.0) as usize] |=
                                model[ty].element().map(|element| element.kind()) == kind;
                        }
                    }
                    _ => {}
                }
            }
        }
        let automaton =
            Automaton::of_violations(&temporal.formula, &temporal.from, model.predicates.len());
        Self { temporal, automaton: automaton.expect("the model is valid"), reads }
    }
}

/// The letters of a run from where it begins, without repetitions.
pub(super) struct History {
    pub letters: Vec<Letter>,
}

impl History {
    pub fn new(machine: &mut Machine) -> Self {
        let mut history = Self { letters: Vec::new() };
        history.note(machine);
        history
    }

    /// Whether the machine's state adds a letter.
    pub fn note(&mut self, machine: &mut Machine) -> bool {
        let (letter, observer) = (machine.letter(), machine.program.observer.as_ref());
        let has_begun =
            || observer.is_some_and(|observer| observer.temporal.from.holds_on(&[letter], 0));
        let is_new = self.letters.last().map_or_else(has_begun, |&last| last != letter);
        self.letters.extend(is_new.then_some(letter));
        is_new
    }
}
