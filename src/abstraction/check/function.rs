//! Checks the abstraction function.

use super::names::TokenNames;
use crate::abstraction::Classifier;
use crate::abstraction::classifier::Arm;
use crate::base::diagnostic::Diagnostics;
use crate::base::source::Span;
use crate::logic::concrete::Type;
use crate::syntax::ast;
use crate::typing::Env;
use crate::typing::Expressions;
use crate::typing::Model;

/// The function, and the place of each arm. Arms with errors are left out.
pub(super) fn check<'p>(
    function: Option<&'p ast::Function>,
    env: &Env<'p>,
    tokens: &TokenNames,
    diagnostics: &mut Diagnostics,
) -> (Classifier, Vec<Span>) {
    let (ty, model) = (env.subject.ty, env.subject.model.as_deref());
    let variables = function.map_or_else(Vec::new, |function| match model {
        Some(model) => model.fields_of(&function.variable),
        None => vec![(function.variable.clone(), ty)],
    });
    let mut guards = Expressions::new(model.map_or(ty, |_| Type::Integral), variables, diagnostics);
    let (mut arms, mut spans) = (Vec::new(), Vec::new());
    for arm in function.iter().flat_map(|function| &function.arms) {
        env.each(&arm.clauses, diagnostics, |env, diagnostics| {
            let guard = guards.guard(arm.guard, env, diagnostics);
            let token = tokens.only(&arm.result, env, diagnostics)?.token;
            arms.push(Arm { token, guard: guard? });
            spans.push(arm.span);
            Some(())
        });
    }
    // Folding leaves constants behind that nothing uses.
    let roots: Vec<_> = arms.iter().map(|arm| arm.guard).collect();
    let (nodes, roots) = guards.finish(&roots);
    arms.iter_mut().zip(roots).for_each(|(arm, root)| arm.guard = root);
    let fields = model.map_or_else(Vec::new, Model::field_types);
    let invariant = model.map(|model| model.invariant.clone());
    (Classifier { ty, fields, invariant, tokens: tokens.len(), nodes, arms }, spans)
}
