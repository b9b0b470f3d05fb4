//! A model for one search, which observes no more than that search needs.

use super::{Command, Gap, Model, Op, PredicateId};
use crate::property::Temporal;

impl Model {
    /// With only this temporal property, or with none. Its predicates are numbered from zero.
    pub fn focus(&self, temporal: Option<usize>) -> Self {
        let mut model = self.clone();
        model.temporals = temporal.map(|at| self.temporals[at].clone()).into_iter().collect();
        let kept = model.temporals.first_mut().map(Temporal::compact).unwrap_or_default();
        model.predicates = kept.iter().map(|&atom| self[PredicateId(atom)].clone()).collect();
        for procedure in &mut model.procedures {
            procedure.code.retain(|command| match &mut command.op {
                Op::Mark(id, _) => {
                    let position = kept.iter().position(|&atom| atom == id.0);
                    position.map(|at| *id = PredicateId::at(at)).is_some()
                }
                _ => true,
            });
        }
        // What the other predicates read must not seem to matter.
        for (is_reached, procedure) in model.reached().into_iter().zip(&mut model.procedures) {
            if !is_reached {
                let gap = Op::Gap(Gap::Unsupported, Gap::UNREACHABLE.into());
                procedure.code.commands = vec![Command::new(None, gap, &[])];
                procedure.code.prune();
            }
        }
        model
    }
}
