//! Whether a program could tell the last digit of a function that machines round differently.

use crate::program::bir::{Kind, Math, Model, Op, ProcId, Procedure, Relevance, Test};

pub(super) const LAST_DIGIT: &str = "the last digit of a function such as `sin` or `pow` differs \
    between machines, and is compared for equality; compare within a tolerance";

pub(crate) fn is_approximate(function: Math) -> bool {
    !matches!(function, Math::Sqrt | Math::Remainder)
}

/// A result of few digits, such as a power of two, is one that every machine gets exactly.
pub(crate) fn is_rounded(result: f64) -> bool {
    result.is_finite() && result.fract() != 0.0 && f64::from(result as f32) != result
}

/// Whether the user's code tests for equality what comes of such a function.
pub(super) fn compares_approximations<'r>(
    model: &Model,
    relevance: impl FnOnce() -> &'r Relevance,
) -> bool {
    let is_source = |op: &Op| matches!(*op, Op::Math(function) if is_approximate(function));
    if !model.commands().any(|command| is_source(&command.op)) {
        return false;
    }
    let is_approximation = relevance()
        .flow_graph(model)
        .downstream(model.results_of(|_, command| is_source(&command.op)));
    let mut users =
        (0..).map(ProcId).zip(&model.procedures).filter(|(_, body)| body.file.is_some());
    users.any(|(id, Procedure { code, .. })| {
        let is_inexact = |local| code.kind(local) == Kind::Double && is_approximation(id, local);
        code.commands.windows(2).any(|pair| {
            matches!(pair[1].op, Op::Branch(Test::Eq | Test::Ne, _))
                && matches!(pair[0].op, Op::Binary(_))
                && pair[0].reads().any(is_inexact)
        })
    })
}
