//! Counterexample-guided abstraction refinement (CEGAR; Clarke, Grumberg, Jha, Lu and Veith, CAV 2000).
//!
//! The variables that the user has bound keep their abstractions. For the wide inputs that remain,
//! basl chooses intervals and residues, and makes them finer with each spurious counterexample.

use super::slicing::{FULL_DEPTH, Slices, is_valid};
use super::{Attempt, Failure, Search, Searcher, Specialisation, reasons};
use crate::base::deadline::Deadline;
use crate::base::diagnostic::Diagnostic;
use crate::program::bir::{Builtin, Command, Model, Operand, Target};
use crate::program::checker::UnknownReason;
use crate::program::flow::Flow;
use crate::program::java;
use crate::program::reduce::{
    self, AbstractionError, Binding, Library, Plan, Precision, Product, Reduced,
};

/// How often spurious runs that refine nothing are excluded, in search of a real one.
const MOST_EXCLUSIONS: usize = 8;
/// The work of a search on concrete values before an abstraction is chosen.
const WORK_BEFORE_ABSTRACTION: u64 = 30_000_000;
/// The work of each search for a real violation, after an abstraction has failed.
const WORK_AFTER_FAILURE: u64 = 300_000_000;

/// What searching the abstractions has left.
pub(super) struct Abstracted {
    /// Whether any of them was the user's.
    pub is_bound: bool,
    /// Why properties are left open.
    pub reasons: Vec<UnknownReason>,
}

/// An abstraction that basl has chosen for a variable.
#[derive(Clone)]
pub(super) struct Inferred {
    pub target: Target,
    /// As a `bind` line names it.
    pub variable: String,
    pub abstraction: Product,
}

/// The model with summaries in the place of the objects that are bound, if any is.
pub(super) fn summarise_objects(
    search: &Search,
    bindings: &[Binding],
    library: &mut dyn Library,
    deadline: Deadline,
) -> Result<Option<Reduced>, AbstractionError> {
    let is_wanted = !search.seeks_races() && bindings.iter().any(|binding| binding.model.is_some());
    let flow = if is_wanted { Flow::new(&search.model, deadline) } else { None };
    let Some(flow) = flow else { return Ok(None) };
    let summary = reduce::summarise(&Reduced::whole(&search.model), &flow, bindings, library)?;
    Ok(summary.filter(is_valid))
}

/// Searches abstractions of the current slice, if it has anything to abstract. `is_eager` is as
/// for [`Plan::initial_precision`].
pub(super) fn search(
    searcher: &mut Searcher,
    slices: &Slices,
    bindings: &[Binding],
    library: &mut dyn Library,
    is_eager: bool,
) -> Result<Option<Abstracted>, Failure> {
    let model = slices.current.as_ref().map_or(&*searcher.search.model, |slice| &slice.model);
    let most_choices = searcher.search.options.limits.choices;
    if bindings.is_empty() && !may_choose_widely(model, most_choices) {
        return Ok(None);
    }
    let slice = slices.reduced();
    let Some(flow) = Flow::new(&slice.model, searcher.control.deadline) else { return Ok(None) };
    let mut plan = Plan::new(&slice, &flow, bindings, library)?;
    let precision = plan.initial_precision(most_choices, is_eager);
    let is_bound = !plan.is_empty() || slice.is_summarised();
    if !is_bound && precision.is_empty() {
        return Ok(None);
    }
    let attempt = Attempt { reduced: Some(&slice), ..slices.attempt() };
    if !is_bound && !is_eager && searcher.engine.is_builtin() {
        searcher.run(Attempt { work: Some(WORK_BEFORE_ABSTRACTION), ..attempt })?;
    }
    let reasons = refine(searcher, &mut plan, precision, &slice.model, attempt)?;
    Ok(Some(Abstracted { is_bound, reasons }))
}

/// The loop of CEGAR. It gives the reasons for which properties are left open.
fn refine(
    searcher: &mut Searcher,
    plan: &mut Plan,
    mut precision: Precision,
    concrete: &Model,
    attempt: Attempt,
) -> Result<Vec<UnknownReason>, Diagnostic> {
    let (mut pending, mut reasons) = (searcher.open(), Vec::new());
    while !pending.is_empty() && !searcher.is_over() {
        let named = |(target, abstraction)| {
            let variable = java::spelling(&searcher.search.model, &target)?;
            Some(Inferred { target, variable, abstraction })
        };
        let inferred: Vec<_> = plan.adopt(&precision).into_iter().filter_map(named).collect();
        let Some(mut abstracted) = plan.specialise().filter(is_valid) else {
            reasons.push(reasons::too_many_predicates());
            break;
        };
        let specialisation = Some(Specialisation { concrete, inferred: &inferred });
        let (reduced, properties) = (Some(&abstracted), Some(&pending[..]));
        let mut left = searcher.run(Attempt { reduced, specialisation, properties, ..attempt })?;
        if left.spurious.is_empty() {
            reasons.append(&mut left.reasons);
            break;
        }
        if left.spurious.iter().filter(|(_, run)| precision.refine(&run.refinements)).count() > 0 {
            continue;
        }
        // No finer abstraction helps. These properties cannot be proved, but may yet be refuted.
        let lost: Vec<_> = left.spurious.iter().map(|&(property, _)| property).collect();
        reasons.extend(left.spurious.iter().map(|(_, run)| reasons::spurious(run)));
        pending.retain(|property| !lost.contains(property));
        for _ in 0..MOST_EXCLUSIONS {
            let excluded =
                left.spurious.iter().filter(|(_, run)| abstracted.exclude_choice(run)).count();
            if excluded > 0 && !searcher.is_over() {
                let bounded = Attempt::bounded(Some(&abstracted), WORK_AFTER_FAILURE);
                left =
                    searcher.run(Attempt { specialisation, properties: Some(&lost), ..bounded })?;
            }
        }
    }
    Ok(reasons)
}

/// The last resort where the user's abstractions have decided nothing: a concrete search.
pub(super) fn seek_violation(searcher: &mut Searcher, may_slice: bool) -> Result<(), Diagnostic> {
    let depth = may_slice.then_some(FULL_DEPTH);
    let slices = Slices::new(searcher.search, None, depth, searcher.control.deadline);
    searcher.run(Attempt::bounded(slices.current.as_ref(), WORK_AFTER_FAILURE)).map(drop)
}

fn may_choose_widely(model: &Model, most_choices: u32) -> bool {
    let is_narrow = |choice: &Command| match choice.operands[..] {
        [Operand::Int(low), Operand::Int(high)] => low.abs_diff(high) < most_choices,
        _ => false,
    };
    model.commands().any(|command| command.op == Builtin::Choose.into() && !is_narrow(command))
}
