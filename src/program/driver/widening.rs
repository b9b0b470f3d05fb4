//! Begins again on a larger model, for as long as a search meets parts of the program that it lacks.

use super::{Compiler, Origin, Subject};
use crate::program::checker::{Bound, Obstacle, Report};

/// Why some work on a model was left unfinished.
pub(super) enum Abort {
    /// An error has been reported.
    Failed,
    /// The next model will be larger.
    Widened,
}

pub(super) type Attempt<T = ()> = Result<T, Abort>;

impl Compiler {
    pub(super) fn until_wide_enough<T>(
        &mut self,
        mut attempt: impl FnMut(&mut Self) -> Attempt<T>,
    ) -> Option<T> {
        loop {
            match attempt(self) {
                Err(Abort::Widened) => {}
                outcome => return outcome.ok(),
            }
        }
    }

    /// The same, with a subject for each attempt, of which the first is at hand.
    pub(super) fn widening_subject<T>(
        &mut self,
        subject: Subject,
        mut origin: Option<&mut Origin>,
        mut attempt: impl FnMut(&mut Self, Subject, Option<&mut Origin>) -> Attempt<T>,
    ) -> Option<T> {
        let mut first = Some(subject);
        self.until_wide_enough(|compiler| {
            let extract = || Some(compiler.subject(origin.as_deref_mut()?, None, &[])?.0);
            let subject = first.take().or_else(extract).ok_or(Abort::Failed)?;
            attempt(compiler, subject, origin.as_deref_mut())
        })
    }

    /// Aborts if a search has met a part of the program that its model lacks, and the next will have.
    pub(super) fn widen(&mut self, origin: Option<&mut Origin>, report: &mut Report) -> Attempt {
        let Some(origin) = origin else { return Ok(()) };
        if !self.deadline.has_passed() {
            let has_grown = self.report(origin.program.widen(report)).ok_or(Abort::Failed)?;
            return if has_grown { Err(Abort::Widened) } else { Ok(()) };
        }
        // With more time it would have been linked.
        let (before, late) = (report.reasons.len(), Obstacle::Bound(Bound::Time));
        report.reasons.retain(|reason| !reason.is_unlinked() && reason.obstacle != late);
        report.reasons.extend((report.reasons.len() < before).then(|| late.into()));
        Ok(())
    }
}
