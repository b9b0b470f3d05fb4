//! Runs the engines for unbounded programs, in rounds that each give every engine more time.

use std::cell::{Cell, OnceCell};
use std::time::Duration;

use super::slicing::{FULL_DEPTH, Slices};
use super::{Engine, Search};
use crate::base::deadline::Deadline;
use crate::logic::solver::Effort;
use crate::program::bir::Model;
use crate::program::checker::{Control, Obstacle, Property, UnknownReason, Witness};
use crate::program::reduce::{Confirmer, Reduced};
use crate::program::solver::Solver;
use crate::program::symbolic::{
    Answer, BoundedSearch, Finding, Graph, HEAP_SUFFICES, Halt, Layout, Mode, STACK_SUFFICES, Task,
    unproved,
};
use crate::program::{horn, rewriting};

/// What an engine gets in the first round, and in the last unless `--effort` is raised.
const FIRST_TURN: Duration = Duration::from_millis(100);
const LAST_TURN: Duration = Duration::from_millis(6400);
const GROWTH: u32 = 4;

const OUT_OF_TURNS: &str = "neither a proof nor a violation was found for inputs of any size; \
raise `--effort`, or bound the inputs";
const CATCHES_EXHAUSTION: &str = "a proof would assume that the stack or the heap does not run out, \
but the program catches that error; catch `Exception`, or bound the inputs";
const ONLY_SAFETY: &str = "this engine decides no temporal property, and `termination` only where \
runs are bounded; leave `--engine` out";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    Rewriting,
    Bounded,
    Horn,
}

/// What the engines have found. Each violation has been replayed on the whole model.
#[derive(Default)]
pub(super) struct Results {
    pub findings: Vec<(Property, Engine, Finding)>,
    pub reasons: Vec<UnknownReason>,
    pub unlinked_runs: Vec<Witness>,
    /// Whether the program has been seen to have no bound that an explicit search could keep to.
    pub is_needed: bool,
}

/// What the engines ask of whoever runs them.
pub(super) trait Schedule {
    /// Waits until an engine may have a turn this long, and gives the properties that are still
    /// sought. `is_needed` says that the program has been shown to have no bound.
    fn wait(&self, turn: Duration, is_needed: bool) -> Vec<Property>;
    fn is_wanted(&self) -> bool;
}

pub(super) struct Portfolio<'a> {
    pub search: &'a Search<'a>,
    pub engine: Engine,
    pub may_slice: bool,
    pub control: Control<'a>,
    pub effort: u32,
}

impl Results {
    /// Those of some properties that are still sought.
    pub fn open(&self, sought: &[Property], wants_all: bool) -> Vec<Property> {
        let stops = |(property, _, finding): &(_, _, Finding)| {
            *property != Property::Race && matches!(finding, Finding::Violation(_))
        };
        let is_open =
            |property: &Property| self.findings.iter().all(|(found, ..)| found != property);
        sought
            .iter()
            .copied()
            .filter(|_| wants_all || !self.findings.iter().any(stops))
            .filter(is_open)
            .collect()
    }
}

impl Portfolio<'_> {
    pub fn run(&self, schedule: &dyn Schedule) -> Results {
        let (options, mut results) = (&self.search.options, Results::default());
        if !self.search.model.temporals.is_empty() {
            return Results { reasons: vec![unproved(ONLY_SAFETY)], ..results };
        } else if schedule.wait(FIRST_TURN / 2, false).is_empty() {
            return results;
        }
        let slice = Slices::new(
            self.search,
            None,
            self.may_slice.then_some(FULL_DEPTH),
            self.control.deadline,
        )
        .current;
        let layout = Layout::new(slice.as_ref().map_or(&self.search.model, |slice| &slice.model));
        let turn_ends = Cell::new(Deadline::NEVER);
        let is_wanted = || schedule.is_wanted() && self.control.go_on().is_ok();
        let may_go_on = || is_wanted() && !turn_ends.get().has_passed();
        let task = Task { layout: &layout, options, may_go_on: &may_go_on };
        let mut methods = match self.engine {
            Engine::Rewrite => vec![Method::Rewriting],
            Engine::Auto if layout.starts_threads => {
                vec![Method::Bounded, Method::Rewriting, Method::Horn]
            }
            _ => vec![Method::Bounded, Method::Horn],
        };
        let (mut solver, graph) = (Solver::new(&is_wanted), OnceCell::new());
        let (mut rewriting, mut bounded, mut horn) =
            (rewriting::Prover::new(task), BoundedSearch::new(task), None);
        let mut turn = FIRST_TURN;
        while turn <= LAST_TURN * self.effort && !methods.is_empty() {
            for method in methods.clone() {
                let length =
                    if method == Method::Bounded && methods.len() > 1 { turn / 2 } else { turn };
                let open =
                    results.open(&schedule.wait(length, results.is_needed), options.wants_all);
                if open.is_empty() || !is_wanted() {
                    return results;
                }
                let deadline = Deadline::after(length);
                turn_ends.set(deadline);
                let answer = match method {
                    Method::Rewriting => rewriting.advance(&open, &is_wanted, deadline),
                    Method::Bounded => bounded.advance(&open, &mut solver, deadline),
                    Method::Horn => {
                        let new =
                            || graph_within(task, &turn_ends).map(|new| graph.get_or_init(|| new));
                        match graph.get().map_or_else(new, Ok) {
                            Ok(graph) => horn
                                .get_or_insert_with(|| horn::Prover::new(graph))
                                .advance(&open, &mut solver, deadline),
                            Err(halt) => Answer::given_up(halt),
                        }
                    }
                };
                methods.retain(|&other| other != method || !answer.is_final);
                results.is_needed |= rewriting.is_unbounded() || bounded.has_wide_input();
                self.record(answer, method, slice.as_ref(), &mut results);
                // A proof about no runs would prove nothing, and a larger model may have more to say.
                if results
                    .reasons
                    .iter()
                    .any(|reason| reason.obstacle == Obstacle::NoRun || reason.is_unlinked())
                {
                    return results;
                }
            }
            turn *= GROWTH;
        }
        let open = results.open(&options.properties, options.wants_all);
        if !methods.is_empty() || results.reasons.is_empty() {
            results.reasons.push(unproved(if open.iter().any(|property| property.is_safety()) {
                OUT_OF_TURNS
            } else {
                ONLY_SAFETY
            }));
        }
        results
    }

    fn record(
        &self,
        answer: Answer,
        method: Method,
        slice: Option<&Reduced>,
        results: &mut Results,
    ) {
        let engine = if method == Method::Rewriting { Engine::Rewrite } else { Engine::Symbolic };
        results.reasons.extend(answer.reasons);
        results.unlinked_runs.extend(answer.unlinked_runs.into_iter().filter(|_| slice.is_none()));
        for (property, mut finding) in answer.findings {
            if let (Finding::Violation(found), Some(reduced)) = (&mut finding, slice) {
                let (whole, options, control) =
                    (&*self.search.model, &self.search.options, self.control);
                let confirmer = Confirmer {
                    whole,
                    reduced,
                    unabstracted: None,
                    options,
                    control,
                    effort: Effort::new(self.effort),
                };
                let Ok(real) = confirmer.confirm(property, &found.witness) else { continue };
                **found = real;
            }
            if let Finding::Proof(proof) = &finding
                && proof
                    .assumptions
                    .iter()
                    .any(|assumption| expects_failure_of(&self.search.model, assumption))
            {
                results.reasons.push(unproved(CATCHES_EXHAUSTION));
                continue;
            }
            results.findings.push((property, engine, finding));
        }
    }
}

/// The whole graph if half of a turn is enough for that, and else one that is simpler.
fn graph_within<'t>(task: Task<'t>, turn_ends: &Cell<Deadline>) -> Result<Graph<'t>, Halt> {
    let deadline = turn_ends.replace(turn_ends.get().share(2));
    let whole = Graph::new(task, Mode::General);
    turn_ends.set(deadline);
    match whole {
        // The first turn is too short to tell.
        Err(Halt::Stopped) if deadline.remaining() < Some(FIRST_TURN / 2) => whole,
        _ => whole.or_else(|_| Graph::without_exceptions(task)),
    }
}

/// Whether the user's code catches the error that comes when an assumption of an engine is false.
fn expects_failure_of(model: &Model, assumption: &str) -> bool {
    let error = match assumption {
        STACK_SUFFICES => "StackOverflowError",
        HEAP_SUFFICES => "OutOfMemoryError",
        _ => return false,
    };
    let users = model.procedures.iter().filter(|procedure| procedure.file.is_some());
    let handlers = users.flat_map(|procedure| procedure.code.catches.iter().flatten());
    let mut caught =
        handlers.filter_map(|handler| model[handler.ty?].name.strip_prefix("java.lang."));
    caught.any(|name| [error, "VirtualMachineError", "Error", "Throwable"].contains(&name))
}
