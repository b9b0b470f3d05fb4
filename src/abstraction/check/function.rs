//! Checks the abstraction function.

use super::expression::Expressions;
use super::names::TokenNames;
use crate::abstraction::Classifier;
use crate::abstraction::domain::Arm;
use crate::concrete::Type;
use crate::diagnostic::Diagnostics;
use crate::source::Span;
use crate::syntax::ast;

/// The function, and the place of each arm. Arms with errors are left out.
pub(super) fn check(
    function: Option<&ast::Function>,
    ty: Type,
    tokens: &TokenNames,
    exprs: &ast::Exprs,
    diagnostics: &mut Diagnostics,
) -> (Classifier, Vec<Span>) {
    let variable = function.map(|function| (&*function.variable.text, ty));
    let mut guards = Expressions::new(exprs, ty, variable.as_slice());
    let (mut arms, mut spans) = (Vec::new(), Vec::new());
    for arm in function.iter().flat_map(|function| &function.arms) {
        let guard = guards.guard(arm.guard, diagnostics);
        if let (Some(guard), Some((token, _))) = (guard, tokens.only(&arm.result, diagnostics)) {
            arms.push(Arm { guard, token });
            spans.push(arm.span);
        }
    }
    // Folding leaves constants behind that nothing uses.
    let roots: Vec<_> = arms.iter().map(|arm| arm.guard).collect();
    let (nodes, roots) = guards.finish(&roots);
    arms.iter_mut().zip(roots).for_each(|(arm, root)| arm.guard = root);
    (Classifier { ty, tokens: tokens.len(), nodes, arms }, spans)
}
