//! A model's one temporal property, made ready for a search.

use super::layout::Layout;
use crate::bir::{Builtin, Model, Op, TypeId};
use crate::property::{Automaton, Temporal};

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
                    Op::Read(global) => reads[layout.global(global).1 as usize] = true,
                    Op::Builtin(Builtin::Load) => {
                        let kind = command.to.map(|to| code.kind(to));
                        for ty in (0..model.types.len()).map(TypeId::at) {
                            reads[layout.element_class(ty.0) as usize] |=
                                model[ty].element().map(|own| own.kind()) == kind;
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
