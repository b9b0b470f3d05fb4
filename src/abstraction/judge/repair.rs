//! The smallest edit that makes a refuted rule sound.

use super::rules::Claim;
use crate::abstraction::rules::Rule;
use crate::abstraction::{Operation, TokenSet};
use crate::base::diagnostic::list;
use crate::base::source::{Edit, Sources, Span};
use crate::syntax::has_comment;

pub(super) struct Repair {
    pub advice: String,
    pub edits: Vec<Edit>,
}

impl Repair {
    pub fn new(
        operation: &Operation,
        rule: &Rule,
        claims: &[Claim],
        keeps_old: bool,
        sources: &Sources,
    ) -> Self {
        let corrected = |claim: &Claim| match claim.missing().is_empty() {
            true => claim.results,
            false if keeps_old => claim.results | claim.finding.results.possible(),
            false => claim.finding.results.possible(),
        };
        let spell_rule = |claim: &Claim| {
            let results = operation.result.spell(corrected(claim));
            format!("{} -> {results};", operation.spell_pattern(claim.cell))
        };
        let results = corrected(&claims[0]);
        let is_uniform = claims.iter().all(|claim| corrected(claim) == results);
        if is_uniform && rule.copied.is_empty() && rule.by_argument.is_empty() {
            let left = match claims {
                [only] => operation.spell_pattern(only.cell),
                _ => sources.text(rule.left).split_whitespace().collect::<Vec<_>>().join(" "),
            };
            let advice = format!("write `{left} -> {};`", operation.result.spell(results));
            return Self { advice, edits: vec![new_results(operation, rule, results, sources)] };
        }
        let wrong: Vec<_> = claims.iter().filter(|claim| !claim.missing().is_empty()).collect();
        let rules = list(wrong.iter().map(|claim| format!("`{}`", spell_rule(claim))), "and");
        // A rule that no cell would be left to is replaced, unless a comment would go with it.
        let is_replaced = wrong.len() == claims.len() && !has_comment(sources.text(rule.span()));
        let separator = separator(rule.left, sources);
        let text: String = wrong.iter().map(|claim| spell_rule(claim) + &separator).collect();
        let (advice, edit) = if is_replaced {
            let text = text.trim_end().trim_end_matches(';').to_owned();
            (format!("write {rules} instead"), Edit { span: rule.span(), text })
        } else {
            (format!("put {rules} before it"), Edit { span: rule.left.start(), text })
        };
        Self { advice, edits: vec![edit] }
    }
}

fn new_results(operation: &Operation, rule: &Rule, results: TokenSet, sources: &Sources) -> Edit {
    if !has_comment(sources.text(rule.right)) {
        return Edit { span: rule.right, text: operation.result.spell(results) };
    }
    // To keep the comments between the braces, the old results stay too.
    let added = operation.result.names(results - rule.tokens).collect::<Vec<_>>().join(", ");
    let after_brace = rule.right.range().start + 1;
    let comma = if rule.tokens.is_empty() { "" } else { ", " };
    Edit { span: Span::new(rule.right.file, after_brace..after_brace), text: added + comma }
}

/// What goes between rules at `place`: a line break and its indentation, if it starts a line.
fn separator(place: Span, sources: &Sources) -> String {
    let before = &sources.get(place.file).text()[..place.range().start];
    let code = before.trim_end_matches([' ', '\t']);
    if code.ends_with('\n') { format!("\n{}", &before[code.len()..]) } else { " ".to_owned() }
}
