//! Shows that no counter leaves the range of an `int`, since a `natural` never wraps round.
//!
//! Either a guard bounds each increment, or the counter gains at most one for each thread that is
//! started: that thread may add it, or else the first thread as it starts that one.

use super::data::{MOST_INITIAL_COUNT, coarsen};
use super::system::{Content, Rule, Sum, System};
use crate::program::symbolic::{Executor, Form, Halt, Static, Value};

/// Revises each counter of which that cannot be shown. `unguarded` are those of the second sort.
pub(super) fn check(
    system: &System,
    unguarded: &[Static],
    executor: &mut Executor,
) -> Result<(), Halt> {
    let counters =
        executor.variables.contents.iter().filter(|(_, contents)| contents.form == Form::Counter);
    for counter in Vec::from_iter(counters.map(|(&counter, _)| counter)) {
        let initial = match executor.initial_value(counter) {
            Value::Number(number) if executor.variables.may_be_initial(counter) => {
                executor.terms.as_integer(number)
            }
            _ => Some(0),
        };
        let begins_in_range =
            initial.is_some_and(|initial| (0..=MOST_INITIAL_COUNT).contains(&initial));
        if !begins_in_range
            || unguarded.contains(&counter)
                && ![0, 1].into_iter().any(|credit| counts_threads(system, counter, credit))
        {
            return Err(coarsen(&mut executor.variables, counter));
        }
    }
    Ok(())
}

/// By the most that a thread can have added, since any point, on its way to each process.
/// `credit` is what the starter may add for a thread.
fn counts_threads(system: &System, counter: Static, credit: i128) -> bool {
    let increment =
        |rule: &Rule| match rule.assignments.iter().find(|(variable, _)| *variable == counter) {
            Some((_, Content::Count(Sum { counter: Some(_), constant }))) => *constant,
            _ => 0,
        };
    let is_first = |process: usize| {
        system.processes[process].shape.living().any(|(_, thread)| thread.is_first)
    };
    let steps = system.rules.keys().map(|rule| {
        let allowed = if rule.started().is_some() { credit } else { 0 };
        (rule.process, increment(rule) - allowed, rule.next())
    });
    let steps = Vec::from_iter(
        steps
            .chain(system.sleepers.iter().map(|sleeper| (sleeper.process, 0, Some(sleeper.woken)))),
    );
    let mut gains = vec![0; system.processes.len()];
    // Bellman and Ford: only a cycle that adds something needs more rounds.
    for _ in 0..=gains.len() {
        let mut has_changed = false;
        for &(process, increment, next) in &steps {
            let gain = gains[process] + increment;
            if gain > if is_first(process) { MOST_INITIAL_COUNT } else { 1 - credit } {
                return false;
            } else if let Some(next) = next.filter(|&next| gains[next] < gain) {
                (gains[next], has_changed) = (gain, true);
            }
        }
        if !has_changed {
            return true;
        }
    }
    false
}
