//! Proves a model for any number of threads, as a rewrite system.
//!
//! `translate` explores each thread alone (Flanagan and Qadeer, SPIN 2003): its states between
//! transactions are the processes, and the transactions the rules. `data` abstracts the numbers, and
//! `counters` shows that none overflows. `text` writes the system, which is then decided like any
//! other. `witness` turns a trace back into a run.

mod counters;
mod data;
mod deadlock;
mod system;
mod text;
mod translate;
mod witness;

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::base::deadline::Deadline;
use crate::base::diagnostic::count;
use crate::base::source::Source;
use crate::driver::{Compiler, Options};
use crate::program::checker::{Obstacle, Property};
use crate::program::symbolic::{Answer, Executor, Halt, Mode, Proof, Task, unproved, until_stable};
use crate::spad::engine::{self, Conclusion, Limit, Outcome, Question};
use system::{Failure, System};
use text::{BEYOND, Document};

const POLLING_INTERVAL: Duration = Duration::from_millis(5);

const FEW_THREADS: &str = "fewer than 2,147,000,000 threads are started";
const SPURIOUS: &str = "the rewrite system has a violation that no run was found to follow; \
its numbers are only counters and ranges, so keep to those in what threads share";
const UNDECIDED: &str = "no engine can decide the rewrite system; \
`basl extract --emit spad` writes it, for a closer look";
const MAY_DEADLOCK: &str = "deadlock is not decided for any number of threads that take locks in \
several orders or join each other; check it for a fixed number";

/// The system in the language of `.spad` files.
pub(crate) fn text(task: Task) -> Result<String, Halt> {
    let mut prover = Prover::new(task);
    Ok(prover.translate()?.document.text)
}

struct Translation {
    system: System,
    document: Document,
}

pub(crate) struct Prover<'t> {
    executor: Executor<'t>,
    translation: Option<Translation>,
    /// The bad sets of that translation that cannot be reached, each with its invariant.
    excluded: Vec<(String, Vec<String>)>,
}

/// What came of one translation.
enum Attempt {
    Refined,
    Answered(Answer),
}

impl<'t> Prover<'t> {
    pub fn new(task: Task<'t>) -> Self {
        let mut executor = Executor::new(task, Mode::Modular);
        executor.variables.cuts.insert(0);
        executor.variables.most_cuts = data::FEW_CUTS;
        Self { executor, translation: None, excluded: Vec::new() }
    }

    /// Whether the program has been seen to have a wide input, or to start threads without end.
    pub fn is_unbounded(&self) -> bool {
        self.executor.observations.has_wide_input
            || self
                .translation
                .as_ref()
                .is_some_and(|translation| translation.system.starts_without_end())
    }

    fn translate(&mut self) -> Result<Translation, Halt> {
        let system = until_stable(|| translate::system(&mut self.executor))?;
        Ok(Translation { document: Document::new(&system, &mut self.executor), system })
    }

    pub fn advance(
        &mut self,
        open: &[Property],
        is_wanted: &dyn Fn() -> bool,
        deadline: Deadline,
    ) -> Answer {
        loop {
            let translation = match self.translation.take().map_or_else(|| self.translate(), Ok) {
                Ok(translation) => translation,
                Err(halt) => return Answer::given_up(halt),
            };
            match self.attempt(&translation, open, is_wanted, deadline) {
                Attempt::Refined => self.excluded.clear(),
                Attempt::Answered(answer) => {
                    self.translation = Some(translation);
                    return answer;
                }
            }
        }
    }

    fn attempt(
        &mut self,
        Translation { system, document }: &Translation,
        open: &[Property],
        is_wanted: &dyn Fn() -> bool,
        deadline: Deadline,
    ) -> Attempt {
        if system.rules.is_empty() && self.executor.observations.may_drop_runs {
            return Attempt::Answered(Answer::unproved(Obstacle::NoRun.into()));
        }
        let asked =
            open.iter().filter(|property| property.is_safety()).map(|&property| Some(property));
        let bad_set = |property: Option<Property>| {
            property.map_or(BEYOND, |property| document.bad_set(property))
        };
        let is_excluded = |excluded: &[(String, _)], name: &str| {
            !document.has_bad_set(name) || excluded.iter().any(|(known, _)| known == name)
        };
        let asked = Vec::from_iter(
            asked.chain([None]).filter(|&property| !is_excluded(&self.excluded, bad_set(property))),
        );
        let names = asked.iter().map(|&property| bad_set(property).to_owned()).collect();
        let Some(outcomes) = decide(document.text.clone(), names, is_wanted, deadline) else {
            return Attempt::Answered(Answer::default());
        };
        let (mut answer, mut may_refine) =
            (Answer { is_final: true, ..Answer::default() }, Vec::new());
        for (&property, Outcome { property: name, conclusion, progress }) in
            asked.iter().zip(outcomes)
        {
            match conclusion {
                Conclusion::Holds(..) => {
                    self.excluded.push((
                        name,
                        progress.invariant.map(|invariant| invariant.clauses).unwrap_or_default(),
                    ));
                }
                Conclusion::Unknown(Limit::Time, _) => answer.is_final = false,
                Conclusion::Unknown(..) => answer.reasons.push(unproved(UNDECIDED)),
                Conclusion::Violated(_, trace) => {
                    let (run, failure) = witness::run(system, document, &trace).unwrap_or_default();
                    match (property, failure) {
                        (Some(property), _) => match self.executor.task.replay(property, &run) {
                            Some(finding) => answer.findings.push((property, finding)),
                            None => answer.reasons.push(unproved(SPURIOUS)),
                        },
                        (None, Some(Failure::Escape(counter))) => may_refine.push(*counter),
                        (None, Some(Failure::Obstacle(reason))) => {
                            answer.reasons.push((**reason).clone())
                        }
                        (None, _) => answer.reasons.push(unproved(UNDECIDED)),
                    }
                }
            }
        }
        let (variables, is_stuck) = (&mut self.executor.variables, !answer.reasons.is_empty());
        if answer.findings.is_empty() && data::refine(variables, &may_refine, is_stuck) {
            return Attempt::Refined;
        }
        answer.is_final &= may_refine.is_empty();
        let covers_races = self.executor.observations.covers_races();
        for &property in open.iter().filter(|_| is_excluded(&self.excluded, BEYOND)) {
            match property {
                Property::Deadlock if system.waiters.is_none() => {
                    answer.reasons.push(unproved(MAY_DEADLOCK))
                }
                Property::Race if !covers_races => {}
                _ if property.is_safety()
                    && is_excluded(&self.excluded, document.bad_set(property)) =>
                {
                    answer.prove(&[property], &self.proof(system, document.bad_set(property)));
                }
                _ => {}
            }
        }
        Attempt::Answered(answer)
    }

    fn proof(&self, system: &System, bad_set: &str) -> Proof {
        let means =
            format!("a system of {}, for any number of threads", count(system.rules.len(), "rule"));
        let invariants = self.excluded.iter().filter(|(name, _)| name == bad_set || name == BEYOND);
        let invariant =
            indexmap::IndexSet::<_>::from_iter(invariants.flat_map(|(_, clauses)| clauses.clone()));
        let assumed = self.executor.observations.assumptions.iter().cloned();
        let assumptions =
            assumed.chain(system.counts_threads.then(|| FEW_THREADS.to_owned())).collect();
        Proof { means, invariant: invariant.into_iter().collect(), assumptions }
    }
}

/// An outcome for each of some bad sets. The engines end at the deadline, even if nobody waits.
fn decide(
    text: String,
    names: Vec<String>,
    is_wanted: &dyn Fn() -> bool,
    deadline: Deadline,
) -> Option<Vec<Outcome>> {
    if names.is_empty() {
        return Some(Vec::new());
    }
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let timeout = || deadline.remaining().unwrap_or(Duration::MAX);
        let mut compiler = Compiler::new(Options { timeout: timeout(), ..Options::default() });
        let file = compiler
            .sources
            .add(Source::decode(Path::new("program.spad"), text.into_bytes()).ok()?);
        let unit = compiler.load_files(&[file])?;
        let system = &compiler.ground(&unit)?.system;
        let question = |name: &String| {
            Some(Question { system, bad: system.bad.iter().position(|bad| bad.name == *name)? })
        };
        let questions = names.iter().map(question).collect::<Option<Vec<_>>>()?;
        sender
            .send(engine::verify(
                &questions,
                &engine::Options { timeout: timeout(), ..Default::default() },
            ))
            .ok()
    });
    loop {
        match receiver.recv_timeout(POLLING_INTERVAL) {
            Err(RecvTimeoutError::Timeout) if is_wanted() => {}
            outcomes => return outcomes.ok(),
        }
    }
}
