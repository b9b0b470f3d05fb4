//! Judges a model: each method must have an outcome, which keeps the invariant, for every input.

use super::{Judge, MORE_EFFORT};
use crate::abstraction::Operation;
use crate::abstraction::classifier::Unclassified;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::logic::solver::Answer;

impl Judge<'_> {
    pub(super) fn method(&mut self, operation: &Operation, undefined: &Answer) {
        let Some(method) = operation.method() else { return };
        let name = quoted(&operation.name);
        let inputs = match undefined {
            Answer::Impossible => return,
            Answer::Found(point) => &point[0],
            Answer::Undecided => {
                let message = format!("cannot decide whether {name} always has an outcome");
                let error =
                    Diagnostic::new(Code::Undecided, message).at(method.place, "this method");
                return self.report(error.help(MORE_EFFORT));
            }
        };
        let shown = operation.result.show(inputs);
        let (problem, place, help) = match method.by_case.arm_of(inputs) {
            _ if !method.by_case.admits(inputs.fields()) => (
                "divides by zero",
                method.place,
                "test the divisor first, in `where` and in the invariant",
            ),
            Err(Unclassified::NoArm) => ("has no case", method.place, "end it with a case for `_`"),
            Err(Unclassified::TrapsIn(case)) => {
                ("divides by zero", method.case_places[case], "test the divisor first")
            }
            Ok(case) => (
                "breaks the invariant, or divides by zero,",
                method.case_places[case],
                "let an earlier case take these values, or change what this one assigns",
            ),
        };
        let error = Diagnostic::new(Code::BrokenModel, format!("{name} {problem} for {shown}"));
        // The fault is the model's, whichever instance met it.
        let uses = std::mem::take(&mut self.diagnostics.context.uses);
        self.report(error.at(place, "here").help(help));
        self.diagnostics.context.uses = uses;
    }
}
