//! Reduced products (Cousot and Cousot, POPL 1979): a token for each pair of tokens that some value has.

use std::collections::HashSet;
use std::sync::Arc;

use super::outline::Outline;
use super::{Body, Checker};
use crate::abstraction::classifier::Arm;
use crate::abstraction::prove::{Factors, ProductTokens};
use crate::abstraction::tokens::MAX_TOKENS;
use crate::abstraction::{Classifier, Places, Token, TokenUse};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::source::Span;
use crate::logic::concrete::Nodes;
use crate::syntax::ast::Member;
use crate::typing::Env;

impl<'p> Checker<'p, '_> {
    pub(super) fn product(
        &mut self,
        factors: [Outline<'p>; 2],
        span: Span,
        env: &Env,
    ) -> Option<Outline<'p>> {
        let [left, right] = &factors;
        let size = left.classifier.nodes.len() + right.classifier.nodes.len();
        env.spend(size, span, self.diagnostics)?;
        let question = Factors([left, right].map(|factor| Arc::new(factor.classifier.clone())));
        let pairs = pairs((self.prover)(question), &factors, span);
        let pairs = self.diagnostics.report(pairs)?;
        let mut taken = HashSet::new();
        let mut name = |&(a, b): &(Token, Token)| {
            let mut name = format!("{}_{}", left.tokens[a], right.tokens[b]);
            while !taken.insert(name.clone()) {
                name.push('_');
            }
            name
        };
        // A part of a single value is that value.
        let single = |(token, &(a, b)): (Token, &(Token, Token))| {
            let claim = |(factor, part): (&Outline, Token)| {
                factor.one_to_one.iter().find(|claim| claim.token == part).copied()
            };
            Some(TokenUse { token, ..[(left, a), (right, b)].into_iter().find_map(claim)? })
        };
        let spans = vec![span; pairs.len()];
        let bodies = left.bodies.iter().chain(&right.bodies);
        Some(Outline {
            tokens: pairs.iter().map(&mut name).collect(),
            classifier: classifier(&left.classifier, &right.classifier, &pairs),
            places: Places { name: span, tokens: spans.clone(), function: span, arms: spans },
            default: None,
            one_to_one: pairs.iter().enumerate().filter_map(single).collect(),
            doc: None,
            token_docs: vec![None; pairs.len()],
            bodies: bodies.flat_map(values_alone).collect(),
        })
    }
}

/// Of a factor's members, only `values` still applies in the product.
fn values_alone<'p>(Body { members, env }: &Body<'p>) -> Vec<Body<'p>> {
    let values = members.chunks(1).filter(|one| matches!(one, [Member::Values(..)]));
    values.map(|members| Body { members, env: env.clone() }).collect()
}

fn pairs(
    found: ProductTokens,
    factors: &[Outline; 2],
    span: Span,
) -> Result<Vec<(Token, Token)>, Diagnostic> {
    let undecided = |message: String| {
        let error = Diagnostic::new(Code::Undecided, message).at(span, "in this product");
        Err(error.help("try a higher `--effort` or `--timeout`, or simpler guards"))
    };
    match found {
        ProductTokens::Pairs(pairs) if pairs.len() <= MAX_TOKENS => Ok(pairs),
        ProductTokens::Pairs(_) => {
            let message = format!("this product has more than the limit of {MAX_TOKENS} tokens");
            let error = Diagnostic::new(Code::PastLimit, message).at(span, "too many tokens");
            Err(error.help("use fewer factors, or coarser ones"))
        }
        ProductTokens::Partial(factor, value) => {
            Err(Diagnostic::new(Code::ValueWithoutToken, format!("{value} has no token"))
                .at(factors[factor].places.function, format!("this gives {value} none"))
                .at(span, "in this product")
                .help("end the function with `_ -> TOKEN;`, and let no guard divide by zero"))
        }
        ProductTokens::Open(a, b) => {
            let [a, b] = [&factors[0].tokens[a], &factors[1].tokens[b]].map(|name| quoted(name));
            undecided(format!("cannot decide whether a value is both {a} and {b}"))
        }
        ProductTokens::Unknown => {
            undecided("cannot decide which tokens this product has".to_owned())
        }
    }
}

/// It has no last catch-all, so the proof that it is total shows again that no pair was lost.
fn classifier(left: &Classifier, right: &Classifier, pairs: &[(Token, Token)]) -> Classifier {
    let mut nodes = Nodes::default();
    let variables = left.declare(&mut nodes);
    let [lefts, rights] = [left, right].map(|factor| factor.memberships(&mut nodes, &variables));
    let arm = |(token, &(a, b)): (Token, &(Token, Token))| Arm {
        guard: nodes.all(vec![lefts[a], rights[b]]),
        token,
    };
    let arms = pairs.iter().enumerate().map(arm).collect();
    Classifier { tokens: pairs.len(), nodes, arms, ..left.clone() }
}
