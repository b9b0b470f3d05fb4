//! Runs one search on as small a model as will decide it.
//!
//! What holds in a reduced model holds. A violation counts once it is replayed on the whole model;
//! where that fails, the next model is finer.

mod abstractions;
mod progress;
mod slices;

use super::searches::{Engine, Search};
use super::{Compiler, Subject, reasons};
use crate::base::diagnostic::Diagnostic;
use crate::logic::solver::Effort;
use crate::program::bir;
use crate::program::checker::{Bound, Control, Obstacle, Report, UnknownReason};
use crate::program::reduce::{AbstractionError, Library, Reduced};
use progress::{Attempt, Progress};
pub(super) use slices::{LONGEST_REACH, Slices};

const LOOK_FOR_LEADS: u64 = 25_000_000;

/// Which reductions of the model are wanted.
#[derive(Clone, Copy)]
pub(crate) struct Reductions {
    pub slices: bool,
    pub abstracts: bool,
}

impl Reductions {
    pub(super) fn of(self, subject: &Subject) -> Self {
        let Self { slices, abstracts } = self;
        Self {
            slices: slices && subject.is_extracted,
            abstracts: abstracts && subject.is_extracted,
        }
    }
}

/// What the model of a last search was.
#[derive(Clone, Default)]
pub(crate) struct Extent {
    /// How many commands of the whole model it has, and how many there are.
    pub commands: [usize; 2],
    pub is_abstract: bool,
    /// The commands that it has, unless it is the whole model.
    pub kept: Option<Kept>,
    pub guessed: Vec<Guessed>,
}

pub(super) type Kept = rustc_hash::FxHashSet<(bir::ProcId, usize)>;

/// An abstraction that was guessed for a variable.
#[derive(Clone)]
pub(crate) struct Guessed {
    pub target: bir::Target,
    /// Both as a `bind` line has them.
    pub variable: String,
    pub abstraction: String,
}

impl Extent {
    /// The `bind` lines of the abstractions that were guessed.
    pub fn bind_lines(&self) -> Vec<String> {
        let each = self.guessed.iter().map(|own| (&own.variable, &own.abstraction));
        let named = std::collections::BTreeMap::from_iter(each);
        named.iter().map(|(name, own)| format!("bind {name} : {own};")).collect()
    }
}

/// Why a search has no report.
pub(super) enum Refusal {
    Failed(Box<Diagnostic>),
    Hindered(AbstractionError),
}

impl From<Diagnostic> for Refusal {
    fn from(error: Diagnostic) -> Self {
        Self::Failed(Box::new(error))
    }
}

impl From<AbstractionError> for Refusal {
    fn from(abstraction_error: AbstractionError) -> Self {
        Self::Hindered(abstraction_error)
    }
}

/// A reduction that breaks BIR's rules is a bug, which must not cost a user the verdict.
pub(super) fn valid(reduced: Reduced) -> Option<Reduced> {
    let validity = bir::validate(&reduced.model);
    debug_assert!(validity.is_ok(), "{validity:?} in\n{}", reduced.model);
    validity.ok().map(|()| reduced)
}

impl Progress<'_> {
    /// Gives why properties are left open.
    fn reduce(
        &mut self,
        subject: &Subject,
        wanted: Reductions,
        library: &mut dyn Library,
    ) -> Result<Vec<UnknownReason>, Refusal> {
        let (search, deadline) = (self.search, self.control.deadline);
        let summary =
            if wanted.abstracts { search.summary(subject, library, deadline)? } else { None };
        let mut slices =
            Slices::new(search, summary.as_ref(), wanted.slices.then_some(0), deadline);
        loop {
            let mut abstracted = |progress: &mut Self, is_eager| match wanted.abstracts {
                true => {
                    progress.search_abstractions(&slices, (&subject.bindings, library), is_eager)
                }
                false => Ok(None),
            };
            let mut tried = abstracted(self, false)?;
            let (mut reasons, mut is_faithful) = (Vec::new(), true);
            // What the user has bound may be all that makes the search end.
            let is_bound = tried.as_ref().is_some_and(|own| own.is_bound);
            if !is_bound {
                let found = self.attempt(Attempt {
                    proves: slices.proves(),
                    ..Attempt::on(slices.current.as_ref())
                })?;
                is_faithful = found.is_faithful();
                reasons = found.reasons;
            }
            let lacks = |reasons: &[UnknownReason]| reasons.iter().any(UnknownReason::is_unlinked);
            if lacks(&reasons) || tried.as_ref().is_some_and(|tried| lacks(&tried.reasons)) {
                // Only a run of the whole model can be scouted, to find what lies beyond the gap.
                if slices.current.is_some() || is_bound {
                    reasons.extend(
                        self.attempt(Attempt::look(None, LOOK_FOR_LEADS))?
                            .reasons
                            .into_iter()
                            .filter(UnknownReason::is_unlinked),
                    );
                }
                return Ok(tried
                    .into_iter()
                    .flat_map(|tried| tried.reasons)
                    .chain(reasons)
                    .collect());
            }
            if tried.is_none()
                && reasons.iter().any(|own| own.obstacle == Obstacle::Bound(Bound::Choices))
            {
                tried = abstracted(self, true)?;
            }
            is_faithful &= slices.proves() && !(tried.is_some() && slices.has_stalls);
            if is_faithful || self.is_over() || !slices.refine(deadline) {
                if is_bound && !self.is_over() {
                    let concrete =
                        Slices::new(search, None, wanted.slices.then_some(u32::MAX), deadline);
                    self.attempt(Attempt::look(
                        concrete.current.as_ref(),
                        abstractions::LAST_LOOK,
                    ))?;
                }
                // What failed on a guess of basl's own says nothing about the program.
                let is_told =
                    |reason: &UnknownReason| is_bound || reason.obstacle != Obstacle::Unconfirmed;
                let abstracted = tried.into_iter().flat_map(|tried| tried.reasons).filter(is_told);
                return Ok(abstracted.chain(reasons).collect());
            }
        }
    }
}

impl Compiler {
    pub(super) fn settle(
        &mut self,
        subject: &Subject,
        search: &Search,
        (engine, wanted): (Engine, Reductions),
        control: Control,
    ) -> Option<(Report, Extent)> {
        let mut progress = Progress::new(search, engine, control, Effort::new(self.options.effort));
        let outer = std::mem::replace(&mut self.deadline, control.deadline);
        let reasons = progress.reduce(subject, wanted.of(subject), self);
        self.deadline = outer;
        Some(progress.finish(self.refuse(subject, reasons)?))
    }

    pub(super) fn refuse<T>(&mut self, subject: &Subject, ending: Result<T, Refusal>) -> Option<T> {
        let ending = ending.map_err(|refusal| match refusal {
            Refusal::Failed(error) => *error,
            Refusal::Hindered(own) => {
                reasons::abstraction_error(&own, &subject.lines, &mut self.sources)
            }
        });
        self.report(ending)
    }
}
