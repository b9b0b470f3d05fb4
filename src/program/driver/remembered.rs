//! Answers a test from the cache, if its model has not changed since it was proved.
//!
//! Most of the work of extraction is to find out what a test needs. That is kept with the proof, so
//! the model can be linked at once. It is not trusted: the proof counts only if the model is the
//! same, and a model has all the code that its test can reach and no other.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::extraction::{Origin, Specified};
use super::{Check, Decided, Decision, Engine, Job, Session, TestRun, typestates};
use crate::base::diagnostic::Verdict;
use crate::logic::solver::CacheEntry;
use crate::program::bir::{Builtin, Model};
use crate::program::checker::{Options, Statistics};
use crate::program::java::{Needs, Request, Test};

/// One test's place in the cache.
pub(super) struct Memory<'a> {
    entry: CacheEntry<'a>,
    test: &'a Test,
}

#[derive(Serialize, Deserialize)]
struct Proof {
    needs: Needs,
    model: [u8; 32],
    reason: String,
    engine: Engine,
    invariant: Vec<String>,
    checks: Vec<Check>,
    is_skipped: bool,
    assumptions: Vec<String>,
    states: usize,
    transitions: u64,
}

/// A hash of all that a run depends on. Lines, scopes and most names only serve traces.
fn fingerprint(mut model: Model) -> [u8; 32] {
    let reads_names = model.uses(Builtin::Frame);
    model.types.iter_mut().for_each(|ty| ty.labels.clear());
    for procedure in &mut model.procedures {
        if !reads_names {
            procedure.name.clear();
        }
        procedure.code.locals.iter_mut().for_each(|local| local.scope.clear());
        for command in &mut procedure.code.commands {
            (command.line, command.offset) = (0, 0);
        }
    }
    Sha256::digest(format!("{model:?}")).into()
}

impl<'a> Memory<'a> {
    /// `None` if the job needs more than one model's verdict.
    pub fn new(
        request: &'a Request,
        test: &'a Test,
        specified: &Specified,
        job: &Job,
    ) -> Option<Self> {
        let has_typestates = !typestates::wanted(&specified.specification, &job.wanted).is_empty();
        (!has_typestates && !job.wants_page && job.stored.is_empty()).then_some(())?;
        // The number of workers, and their shares of the memory, change no proof.
        let mut options = Options { workers: 1, ..job.options.clone() };
        options.limits.megabytes = 0;
        // These become facts, which are among a test's needs.
        let settings = (
            request.wakes_spuriously,
            request.time_threshold,
            request.uses_shortcuts,
            &request.properties,
        );
        let (name, how) = (
            test.name(),
            format!("{options:?} {:?} {:?} {:?}", job.wanted, job.engine, job.reductions),
        );
        let question = (env!("BASL_CHECKER_FINGERPRINT"), name, &test.place.file, settings, how);
        Some(Self { entry: request.cache.as_ref()?.entry(&question), test })
    }

    /// `origin` has not been run yet.
    pub fn recall(&self, mut origin: Origin, session: &mut Session) -> Option<Decided> {
        let Proof {
            needs,
            model,
            reason,
            engine,
            invariant,
            checks,
            is_skipped,
            assumptions,
            states,
            transitions,
        } = self.entry.load()?;
        origin.program.adopt(needs).ok()?;
        let outer = std::mem::take(&mut session.compiler.diagnostics);
        let subject = origin.subject(None, &[], session);
        let said = std::mem::replace(&mut session.compiler.diagnostics, outer);
        (fingerprint(subject?.model) == model).then(|| {
            session.compiler.diagnostics.absorb(said);
            Decided {
                decisions: vec![Decision {
                    engine,
                    invariant,
                    ..Decision::new(self.test.name(), Verdict::Holds, reason)
                }],
                assumptions,
                statistics: Statistics { states, transitions, ..Statistics::default() },
                test: Some(TestRun {
                    is_skipped,
                    is_cached: true,
                    ..TestRun::new(self.test, checks)
                }),
                ..Decided::default()
            }
        })
    }

    /// `model` is the one that was decided. Only a proof is kept.
    pub fn keep(&self, origin: &Origin, model: Model, decided: &Decided) {
        let (Decision { verdict: Verdict::Holds, reason, engine, invariant, .. }, Some(run)) =
            (&decided.decisions[0], &decided.test)
        else {
            return;
        };
        self.entry.store(&Proof {
            needs: origin.program.needs(),
            model: fingerprint(model),
            reason: reason.clone(),
            engine: *engine,
            invariant: invariant.clone(),
            checks: run.checks.clone(),
            is_skipped: run.is_skipped,
            assumptions: decided.assumptions.clone(),
            states: decided.statistics.states,
            transitions: decided.statistics.transitions,
        });
    }
}
