//! Abstracts the numbers at the end of a transaction.
//!
//! A thread keeps a small constant as it is, and any other number as a token: one of the ranges
//! between the constants that such numbers are compared with. A shared variable lists its values
//! if they are few, is a counter if it only goes up and down, and else holds a token.

use rustc_hash::FxHashSet;

use super::system::{Content, Datum, Requirement, Sum};
use crate::program::bir::{Operand, Test};
use crate::program::flow::Interval;
use crate::program::symbolic::{
    Executor, Form, Halt, Operator, Path, Static, Term, Value, Variables,
};

/// How many constants become tokens: at first, and after a spurious trace.
pub(super) const FEW_CUTS: usize = 6;
const MANY_CUTS: usize = 16;
const FEW_VALUES: usize = 4;
const MANY_VALUES: usize = 24;
/// A thread keeps these exactly, and the literals of the program.
const SMALL_NUMBERS: std::ops::RangeInclusive<i128> = -2..=8;
/// The most that a counter may be set to.
pub(super) const MOST_INITIAL_COUNT: i128 = 200_000;

pub(super) struct Abstraction {
    literals: FxHashSet<i128>,
}

/// One way for a transaction to end.
pub(super) struct Case {
    pub path: Path,
    pub assignments: Vec<(Static, Content)>,
    /// A variable that it gives a value which the system lacks.
    pub escape: Option<Static>,
}

/// Gives a variable its next form, which is a revision.
pub(super) fn coarsen(variables: &mut Variables, variable: Static) -> Halt {
    let (contents, has_counters) = (&mut variables.contents[&variable], !variables.avoids_counters);
    contents.values.clear();
    contents.form = match contents.form {
        Form::FewValues if has_counters => Form::Counter,
        Form::FewValues | Form::Counter => Form::ManyValues,
        Form::ManyValues | Form::Tokens => Form::Tokens,
    };
    Halt::Revised
}

/// Changes the abstraction after a spurious trace, if there is a change left to try. The `escaping`
/// variables get values that it lacks. `is_stuck` says that something else has gone wrong.
pub(super) fn refine(variables: &mut Variables, escaping: &[Static], is_stuck: bool) -> bool {
    let has_counters = variables.contents.values().any(|contents| contents.form == Form::Counter);
    if let [first, ..] = *escaping {
        coarsen(variables, first);
    } else if is_stuck
        && variables.cuts.len() >= variables.most_cuts
        && variables.most_cuts < MANY_CUTS
    {
        variables.most_cuts = MANY_CUTS;
    } else if is_stuck && has_counters {
        // Listed values can be added to each other, and copied.
        variables.avoids_counters = true;
        variables.contents.clear();
    } else {
        return false;
    }
    true
}

/// The path on which an integer is in a range, unless there is none.
fn within(executor: &mut Executor, path: &Path, number: Term, range: Interval) -> Option<Path> {
    let terms = &mut executor.terms;
    let mut path = (!path.condition.range(terms, number).intersection(&range).is_empty())
        .then(|| path.clone())?;
    for (test, end) in [(Test::Ge, range.low), (Test::Le, range.high)] {
        let end = terms.integer(terms.kind(number), end);
        let truth = terms.test(test, number, end);
        path.condition.assume(terms, truth).then_some(())?;
    }
    Some(path)
}

/// A path for each token that an integer may have.
fn by_token(executor: &mut Executor, path: &Path, number: Term) -> Vec<(Path, Interval)> {
    let tokens = executor.variables.tokens(executor.terms.kind(number)).into_iter();
    tokens.filter_map(|token| Some((within(executor, path, number, token)?, token))).collect()
}

/// A term as a counter that the transaction has read, plus a constant.
fn sum(executor: &Executor, path: &Path, term: Term) -> Option<Sum> {
    if let Some(constant) = executor.terms.as_integer(term) {
        return Some(Sum { counter: None, constant });
    }
    let (base, constant) = executor.terms.as_offset(term);
    let &(variable, _) =
        path.transaction.reads.iter().find(|&&(_, read)| read == Value::Number(base))?;
    (executor.variables.contents[&variable].form == Form::Counter)
        .then_some(Sum { counter: Some(variable), constant })
}

/// What a path needs of the shared variables, and whether that is all it needs.
pub(super) fn guard(executor: &Executor, path: &Path) -> (Vec<Requirement>, bool) {
    let (mut guard, mut is_exact) = (Vec::new(), !path.transaction.has_guessed);
    for &(variable, value) in &path.transaction.reads {
        let content = match (executor.variables.contents[&variable].form, value) {
            (Form::Counter, Value::Number(_)) => continue,
            (Form::Tokens, Value::Number(number)) => {
                let (low, tokens) = (
                    path.condition.range(&executor.terms, number).low,
                    executor.variables.tokens(executor.terms.kind(number)),
                );
                Content::Token(
                    *tokens.iter().find(|token| token.contains(&low)).expect("they cover the kind"),
                )
            }
            _ => Content::Value(value),
        };
        guard.push(Requirement::Holds(variable, content));
    }
    for node in path.condition.conjuncts.iter().map(|&conjunct| &executor.terms[conjunct]) {
        let sides = Vec::from_iter(node.operands.iter().map(|&side| sum(executor, path, side)));
        match (node.operator, &sides[..]) {
            (Operator::Test(test), &[Some(left), Some(right)]) => {
                guard.push(Requirement::Compares(left, test, right))
            }
            _ => is_exact = false,
        }
    }
    (guard, is_exact)
}

/// Takes the shared variables out of a path's state, as assignments.
pub(super) fn assign(executor: &mut Executor, mut path: Path) -> Result<Vec<Case>, Halt> {
    let written = if path.state.has_spawned {
        std::mem::take(&mut path.state.statics)
    } else {
        Default::default()
    };
    let (mut cases, mut escapes) =
        (vec![Case { path, assignments: Vec::new(), escape: None }], Vec::new());
    for (variable, value) in written {
        let mut next = Vec::new();
        for case in cases {
            let resolved = |value, executor: &mut Executor| match value {
                Value::Number(number) => {
                    Value::Number(case.path.condition.resolve(&mut executor.terms, number))
                }
                _ => value,
            };
            let read = case.path.transaction.reads.iter().find(|(read, _)| *read == variable);
            let value = resolved(value, executor);
            if read.is_some_and(|&(_, old)| resolved(old, executor) == value) {
                next.push(case);
                continue;
            }
            for (path, content) in contents(executor, &case.path, variable, value)? {
                let assignments =
                    [&case.assignments[..], content.map(|content| (variable, content)).as_slice()]
                        .concat();
                let escape = content.is_none().then_some(variable);
                if content.is_some() { &mut next } else { &mut escapes }.push(Case {
                    path,
                    assignments,
                    escape,
                });
            }
        }
        cases = next;
    }
    cases.extend(escapes);
    Ok(cases)
}

/// What a variable comes to hold, on each of some paths. `None` is a value that its form lacks.
fn contents(
    executor: &mut Executor,
    path: &Path,
    variable: Static,
    value: Value,
) -> Result<Vec<(Path, Option<Content>)>, Halt> {
    let number = match value {
        Value::Number(number) | Value::Interned(_, number) => Some(number),
        _ => None,
    };
    let Executor { terms, variables, .. } = &mut *executor;
    let contents = variables.contents.entry(variable).or_default();
    let is_constant = number.is_none_or(|number| terms.is_constant(number));
    let integer =
        number.filter(|&number| value == Value::Number(number) && terms.is_integer(number));
    contents.kind = integer.map(|integer| terms.kind(integer)).or(contents.kind);
    match (contents.form, integer) {
        (Form::Tokens, Some(integer)) => Ok(by_token(executor, path, integer)
            .into_iter()
            .map(|(path, token)| (path, Some(Content::Token(token))))
            .collect()),
        (Form::Counter, Some(integer)) => {
            let is_step = |sum: &Sum| match sum.counter {
                Some(counter) => counter == variable,
                None => sum.constant <= MOST_INITIAL_COUNT,
            };
            let Some(sum) = sum(executor, path, integer).filter(is_step) else {
                return Err(coarsen(&mut executor.variables, variable));
            };
            let whole = Interval::of_kind(executor.terms.kind(integer));
            let signs = [
                (Interval { low: 0, ..whole }, Some(Content::Count(sum))),
                (Interval { high: -1, ..whole }, None),
            ];
            Ok(signs
                .into_iter()
                .filter_map(|(sign, content)| {
                    Some((within(executor, path, integer, sign)?, content))
                })
                .collect())
        }
        (form, _) => {
            let most =
                if form == Form::FewValues && integer.is_some() { FEW_VALUES } else { MANY_VALUES };
            let has_room = contents.values.len() < most || contents.values.contains(&value);
            match integer {
                _ if is_constant && has_room => {
                    variables.has_grown |= contents.values.insert(value);
                    Ok(vec![(path.clone(), Some(Content::Value(value)))])
                }
                Some(_) if is_constant && form == Form::ManyValues => {
                    Ok(vec![(path.clone(), None)])
                }
                Some(_) => Err(coarsen(variables, variable)),
                None => Err(Halt::TooLarge("a shared variable with many floats, boxes or objects")),
            }
        }
    }
}

impl Abstraction {
    pub fn new(executor: &Executor) -> Self {
        let operands = executor.model.commands().flat_map(|command| &command.operands);
        let literals = operands.filter_map(|&operand| match operand {
            Operand::Int(number) => Some(number.into()),
            Operand::Long(number) => Some(number.into()),
            _ => None,
        });
        Self { literals: literals.collect() }
    }

    /// The data that some slots may have, each with the path on which they do.
    pub fn split(
        &self,
        executor: &mut Executor,
        path: Path,
        slots: &[Term],
    ) -> Result<Vec<(Path, Vec<Datum>)>, Halt> {
        const MOST_CASES: usize = 2000;
        let mut cases = vec![(path, Vec::new())];
        for &slot in slots {
            let (mut next, kind) = (Vec::new(), executor.terms.kind(slot));
            for (path, data) in cases {
                let slot = path.condition.resolve(&mut executor.terms, slot);
                let with = |datum| [&data[..], &[datum]].concat();
                let is_kept =
                    |number| SMALL_NUMBERS.contains(&number) || self.literals.contains(&number);
                match executor.terms.as_integer(slot) {
                    Some(number) if is_kept(number) => {
                        next.push((path, with(Datum::Constant(slot))))
                    }
                    _ if !kind.is_integer() => next.push((path, with(Datum::Float(kind)))),
                    _ => {
                        for (path, token) in by_token(executor, &path, slot) {
                            let point = (token.size() == 1)
                                .then(|| executor.terms.integer(kind, token.low));
                            next.push((
                                path,
                                with(point.map_or(Datum::Token(kind, token), Datum::Constant)),
                            ));
                        }
                    }
                }
            }
            if next.len() > MOST_CASES {
                return Err(Halt::TooLarge("too many numbers in one thread"));
            }
            cases = next;
        }
        Ok(cases)
    }
}
