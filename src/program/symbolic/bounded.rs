//! Bounded model checking (Biere et al., TACAS 1999), one layer of transactions after another.
//!
//! Each path keeps inputs that take it, so the solver is asked only where those no longer do. If no
//! path is left, every run has been seen, and that is a proof.

use std::collections::VecDeque;
use std::rc::Rc;

use indexmap::IndexMap;

use super::encoder::{Encoder, Theory};
use super::executor::{Executor, Mode, Outcome};
use super::expansion::Goal;
use super::path::Path;
use super::term::{Inputs, Operator, Sort, Term, bits};
use super::{Answer, Halt, Proof, Task, unproved};
use crate::base::deadline::Deadline;
use crate::base::diagnostic::count;
use crate::logic::solver::{Question, Reply, Satisfiability};
use crate::program::bir::{Kind, Test};
use crate::program::checker::{Obstacle, Property, UnknownReason};
use crate::program::solver::Solver;

/// A single thread's paths are merged only if a layer has more, since merging loses constants.
const MOST_UNMERGED: usize = 64;
/// How often one input is changed at random, before the solver is asked.
const SAMPLES: usize = 12;
const MOST_WAITING: usize = 50_000;
/// A violation is shown with inputs of at most the first of these sizes that will do.
const SMALL_INPUTS: [i128; 2] = [100, 1 << 16];

struct Frontier {
    path: Path,
    /// They took the path to where it last paused.
    inputs: Rc<Inputs>,
}

pub(crate) struct BoundedSearch<'t> {
    executor: Executor<'t>,
    layer: VecDeque<Frontier>,
    next_layer: Vec<Frontier>,
    depth: usize,
    rng: fastrand::Rng,
    /// Why the search proves nothing, even if it ends.
    reasons: Vec<UnknownReason>,
    /// Those of which a violation has been reached, even if no replay confirms it.
    reached: Vec<Property>,
    /// Whether some run has been followed to its end.
    has_run: bool,
}

/// Whether a truth can hold.
enum Feasibility {
    Possible(Rc<Inputs>),
    Impossible,
    Unknown,
}

impl<'t> BoundedSearch<'t> {
    pub fn new(task: Task<'t>) -> Self {
        let (layer, next_layer, reasons, reached) = Default::default();
        let executor = Executor::new(task, Mode::Bounded);
        let mut search = Self {
            executor,
            layer,
            next_layer,
            depth: 0,
            rng: fastrand::Rng::with_seed(task.options.seed),
            reasons,
            reached,
            has_run: false,
        };
        search.restart();
        search
    }

    fn restart(&mut self) {
        self.layer = [Frontier { path: self.executor.start(), inputs: Rc::default() }].into();
        (self.next_layer, self.depth) = (Vec::new(), 0);
    }

    /// Goes on until the deadline, or until it has found something about an `open` property.
    pub fn advance(
        &mut self,
        open: &[Property],
        solver: &mut Solver,
        deadline: Deadline,
    ) -> Answer {
        let mut answer = Answer::default();
        while answer.findings.is_empty() && answer.reasons.is_empty() && !deadline.has_passed() {
            let Some(frontier) = self.layer.pop_front() else {
                if self.next_layer.is_empty() {
                    return self.conclude(open);
                }
                self.begin_layer();
                continue;
            };
            match self.visit(&frontier, open, solver, deadline, &mut answer) {
                Ok(()) => {}
                Err(Halt::Revised) => self.restart(),
                Err(Halt::Stopped) => {
                    self.layer.push_front(frontier);
                    break;
                }
                Err(halt) => return Answer::given_up(halt),
            }
        }
        answer
    }

    pub fn has_wide_input(&self) -> bool {
        self.executor.observations.has_wide_input
    }

    fn begin_layer(&mut self) {
        let is_wide = self.next_layer.len() > MOST_UNMERGED;
        let mut groups = IndexMap::<_, (Vec<Path>, Rc<Inputs>)>::new();
        for Frontier { path, inputs } in self.next_layer.drain(..) {
            if is_wide || path.state.has_spawned {
                let (paths, _) = groups.entry(path.state.shape()).or_insert((Vec::new(), inputs));
                self.executor.add_or_merge(paths, path.for_thread(0));
            } else {
                self.layer.push_back(Frontier { path, inputs });
            }
        }
        for (paths, inputs) in groups.into_values() {
            self.layer.extend(
                paths.into_iter().map(|path| Frontier { path, inputs: Rc::clone(&inputs) }),
            );
        }
        self.depth += 1;
    }

    fn visit(
        &mut self,
        Frontier { path, inputs }: &Frontier,
        open: &[Property],
        solver: &mut Solver,
        deadline: Deadline,
        answer: &mut Answer,
    ) -> Result<(), Halt> {
        self.executor.task.go_on()?;
        let mut expansion = self.executor.expand(path)?;
        expansion.goals.retain(|(goal, _)| goal.bears_on(open));
        for (goal, path) in expansion.goals {
            if let Feasibility::Possible(inputs) = self.solve(&path, inputs, solver, deadline)? {
                self.reach(goal, &path, inputs, solver, deadline, answer)?;
            }
        }
        let (selector, mut successors) =
            (self.executor.terms.variable(Sort::Number(Kind::Int)), Vec::new());
        let has_choice = path.state.living().count() > 1;
        for (thread, Outcome { mut path, .. }) in expansion.moves {
            if path.state.is_over && self.has_run {
                continue;
            }
            let terms = &mut self.executor.terms;
            if has_choice {
                let thread = terms.int(thread as i128);
                let is_chosen = terms.test(Test::Eq, selector, thread);
                path.condition.assume(terms, is_chosen);
            }
            let inputs = match self.solve(&path, inputs, solver, deadline)? {
                Feasibility::Possible(inputs) => inputs,
                Feasibility::Impossible | Feasibility::Unknown => continue,
            };
            self.has_run |= path.state.is_over;
            path.condition.keep_ranges(&self.executor.terms, &path.state.slots());
            successors.extend((!path.state.is_over).then_some(Frontier { path, inputs }));
        }
        self.next_layer.extend(successors);
        if self.next_layer.len() > MOST_WAITING {
            Err(Halt::TooLarge("too many paths"))
        } else {
            Ok(())
        }
    }

    /// Deals with a goal that some inputs reach.
    fn reach(
        &mut self,
        goal: Goal,
        path: &Path,
        mut inputs: Rc<Inputs>,
        solver: &mut Solver,
        deadline: Deadline,
        answer: &mut Answer,
    ) -> Result<(), Halt> {
        if let Goal::Obstacle(reason) = &goal
            && !reason.is_unlinked()
        {
            self.note(UnknownReason::clone(reason));
            return Ok(());
        }
        for size in SMALL_INPUTS {
            let small = self.with_small_inputs(path, size);
            if let Feasibility::Possible(found) = self.ask(small, &inputs, solver, deadline)? {
                inputs = found;
                break;
            }
        }
        let Executor { histories, terms, task, .. } = &self.executor;
        let mut witness = histories.witness(path.history, terms, Inputs::clone(&inputs));
        match goal {
            Goal::Violation(property)
                if answer.findings.iter().any(|(found, _)| *found == property) => {}
            Goal::Violation(property) => {
                self.reached.extend((!self.reached.contains(&property)).then_some(property));
                answer
                    .findings
                    .extend(task.replay(property, &witness).map(|finding| (property, finding)));
            }
            Goal::Obstacle(reason) => {
                // One more step, so that the thread goes on into the gap.
                witness.stretches.last_mut().into_iter().for_each(|last| last.steps += 1);
                answer.unlinked_runs.push(witness);
                answer.reasons.push(UnknownReason::clone(&reason));
                self.note(*reason);
            }
        }
        Ok(())
    }

    fn note(&mut self, reason: UnknownReason) {
        if !self
            .reasons
            .iter()
            .any(|known| (known.obstacle, &known.text) == (reason.obstacle, &reason.text))
        {
            self.reasons.push(reason);
        }
    }

    fn with_small_inputs(&mut self, path: &Path, size: i128) -> Term {
        let (terms, mut truths) = (&mut self.executor.terms, path.condition.conjuncts.clone());
        for part in terms.parts(&path.condition.conjuncts, |_| false) {
            if matches!(terms[part].operator, Operator::Variable(_)) && terms.is_integer(part) {
                let [least, most] = [-size, size].map(|end| terms.integer(terms.kind(part), end));
                truths
                    .extend([terms.test(Test::Le, least, part), terms.test(Test::Le, part, most)]);
            }
        }
        terms.all(&truths)
    }

    /// Notes a reason, if it cannot tell.
    fn solve(
        &mut self,
        path: &Path,
        earlier: &Rc<Inputs>,
        solver: &mut Solver,
        deadline: Deadline,
    ) -> Result<Feasibility, Halt> {
        let terms = &mut self.executor.terms;
        let truth = terms.all(&path.condition.conjuncts);
        let inputs = path
            .condition
            .nearest_inputs(terms, earlier)
            .map_or_else(|| Rc::clone(earlier), Rc::new);
        let feasibility = self.ask(truth, &inputs, solver, deadline)?;
        if let Feasibility::Unknown = feasibility {
            self.note(unproved("the solver cannot decide whether some path can be taken; leave floats and products of variables out, or bind them to abstractions"));
        }
        Ok(feasibility)
    }

    fn ask(
        &mut self,
        truth: Term,
        guess: &Rc<Inputs>,
        solver: &mut Solver,
        deadline: Deadline,
    ) -> Result<Feasibility, Halt> {
        let terms = &self.executor.terms;
        if terms.evaluate(truth, &mut Inputs::clone(guess)) != 0 {
            return Ok(Feasibility::Possible(Rc::clone(guess)));
        }
        let parts = terms.parts(&[truth], |_| false);
        let has_floats = parts.iter().any(|&part| !terms.kind(part).is_integer());
        let is_linear = parts.iter().all(|&part| terms.is_linear(part));
        let variables =
            parts.into_iter().filter(|&part| matches!(terms[part].operator, Operator::Variable(_)));
        let variables = Vec::from_iter(variables);
        for _ in 0..if variables.is_empty() { 0 } else { SAMPLES } {
            let (mut sample, variable) =
                (Inputs::clone(guess), variables[self.rng.usize(..variables.len())]);
            let width = self.rng.u32(1..32);
            let magnitude = self.rng.i128(0..1 << width);
            sample.insert(
                variable,
                bits(
                    terms.kind(variable),
                    if self.rng.u8(..4) == 0 { -magnitude } else { magnitude },
                ),
            );
            if terms.evaluate(truth, &mut sample.clone()) != 0 {
                return Ok(Feasibility::Possible(Rc::new(sample)));
            }
        }
        // The integers are quicker, and what is impossible there is so in any case.
        for theory in [Theory::Integers].into_iter().chain((!is_linear).then_some(Theory::Bits)) {
            let mut encoder = Encoder::new(terms, theory);
            let text = encoder.text(truth);
            let width = |variable| (theory == Theory::Bits).then(|| terms.kind(variable).bits());
            let wanted = variables
                .iter()
                .map(|&variable| (encoder.text(variable), width(variable)))
                .collect();
            let question =
                Satisfiability { script: encoder.script(&[text]), wanted, assumptions: Vec::new() };
            match solver.ask(&Question::Satisfiability(question), deadline)? {
                Reply::Satisfiable(values) => {
                    let found = variables
                        .iter()
                        .zip(values)
                        .map(|(&variable, value)| (variable, bits(terms.kind(variable), value)));
                    let found = Inputs::from_iter(found);
                    if terms.evaluate(truth, &mut found.clone()) != 0 {
                        return Ok(Feasibility::Possible(Rc::new(found)));
                    }
                }
                // Z3 has given wrong answers on floats.
                Reply::Unsatisfiable(_) if theory == Theory::Bits && has_floats => {}
                Reply::Unsatisfiable(_) => return Ok(Feasibility::Impossible),
                _ => {}
            }
        }
        Ok(Feasibility::Unknown)
    }

    /// Once no path is left.
    fn conclude(&mut self, open: &[Property]) -> Answer {
        let observations = &self.executor.observations;
        let mut answer =
            Answer { reasons: self.reasons.clone(), is_final: true, ..Answer::default() };
        if !self.has_run && observations.may_drop_runs && answer.reasons.is_empty() {
            answer.reasons.push(Obstacle::NoRun.into());
        }
        if answer.reasons.is_empty() {
            let means =
                format!("following each path to its end, within {}", count(self.depth + 1, "step"));
            let proof = Proof {
                means,
                assumptions: observations.assumptions.iter().cloned().collect(),
                ..Proof::default()
            };
            let is_proved = |property: &&Property| {
                !self.reached.contains(property)
                    && (**property != Property::Race || observations.covers_races())
            };
            answer.prove(&Vec::from_iter(open.iter().filter(is_proved).copied()), &proof);
        }
        answer
    }
}
