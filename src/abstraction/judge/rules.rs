//! Judges the written rules of one operation.

use std::sync::Arc;

use super::repair::Repair;
use super::{Judge, MORE_EFFORT, NO_TOP, Unsound};
use crate::abstraction::operation::Shape;
use crate::abstraction::prove::Finding;
use crate::abstraction::rules::Rule;
use crate::abstraction::{Domain, Operation, Role, Rules, Token, TokenSet};
use crate::base::diagnostic::{Code, Diagnostic, list, quoted};
use crate::logic::concrete::Value;

/// A cell that a rule decides.
pub(super) struct Claim<'a> {
    pub cell: usize,
    pub results: TokenSet,
    pub finding: &'a Finding,
}

impl Claim<'_> {
    pub fn missing(&self) -> TokenSet {
        self.finding.results.found - self.results
    }
}

impl Judge<'_> {
    pub(super) fn rules(&mut self, operation: &Operation, rules: &Rules, findings: &[Finding]) {
        let shape = operation.shape();
        let mut claims: Vec<Vec<Claim>> = rules.all.iter().map(|_| Vec::new()).collect();
        for (cell, finding) in findings.iter().enumerate() {
            if let (Some(rule), Some(results)) = (rules.deciding(cell), rules.claim(&shape, cell)) {
                claims[rule].push(Claim { cell, results, finding });
            }
        }
        for (rule, claims) in rules.all.iter().zip(&claims) {
            if claims.is_empty() {
                self.dead(rule, rules, &shape);
            } else if claims.iter().any(|claim| !claim.missing().is_empty()) {
                self.refuted(operation, rule, claims);
            }
            self.undecided(operation, rule, claims);
            self.loose(operation, rule, claims);
        }
        // What one line expands to with `for` is judged together.
        for line in rules.all.chunk_by(|a, b| a.span() == b.span()) {
            self.vacuous(operation, line, findings);
        }
    }

    /// Only the abstraction's own tokens are counted.
    fn empty_tokens(&self, domain: &Arc<Domain>) -> TokenSet {
        let is_counted = Arc::ptr_eq(domain, &self.abstraction.domain);
        if is_counted { self.findings.empty_tokens() } else { TokenSet::EMPTY }
    }

    /// The name of an operand's token that no value has.
    fn empty_operand<'o>(&self, operation: &'o Operation, cell: usize) -> Option<&'o str> {
        let mut operands = operation.operands.iter().zip(operation.shape().arguments(cell));
        let (domain, token) =
            operands.find(|(domain, token)| self.empty_tokens(domain).contains(*token))?;
        Some(&domain.tokens[token])
    }

    /// An operation on values gives a result or traps, whichever abstractions they are of.
    fn has_values(&self, operation: &Operation, cell: usize, finding: &Finding) -> bool {
        let may_happen = !finding.results.possible().is_empty() || finding.traps != Some(false);
        may_happen && self.empty_operand(operation, cell).is_none()
    }

    /// Any result is sound for operands that no value has, so such a rule only seems to be proved.
    fn vacuous(&mut self, operation: &Operation, line: &[Rule], findings: &[Finding]) {
        let (rule, shape) = (&line[0], operation.shape());
        // The token may have values on the type that the rule was written for.
        let is_as_written = self.abstraction.context.owns(rule.span())
            && self.abstraction.declared_type == self.abstraction.domain.ty();
        let has_values = |cell| self.has_values(operation, cell, &findings[cell]);
        let first = rule.first_cell(&shape);
        if !is_as_written
            || has_values(first)
            || line.iter().flat_map(|rule| rule.matching_cells(&shape)).any(has_values)
        {
            return;
        }
        let message = match self.empty_operand(operation, first) {
            Some(token) => format!("this rule says nothing, since no value is {}", quoted(token)),
            None => "this rule says nothing, since no values match it".to_owned(),
        };
        self.report(
            Diagnostic::new(Code::VacuousRule, message)
                .at(rule.span(), "any result would pass here")
                .help(format!("remove the token and its rules, or give it values; {NO_TOP}")),
        );
    }

    fn dead(&mut self, rule: &Rule, rules: &Rules, shape: &Shape) {
        self.report_with(Code::DeadRule, |_| {
            let earlier = rules.deciding(rule.first_cell(shape)).expect("it is covered");
            Diagnostic::new(Code::DeadRule, "this rule never applies")
                .at(rule.span(), "earlier rules match everything that it does")
                .at(rules.all[earlier].left, "this one, for example")
                .help("remove it, or move it up: the first rule that matches wins")
        });
    }

    fn refuted(&mut self, operation: &Operation, rule: &Rule, claims: &[Claim]) {
        let wrong: Vec<_> = claims.iter().filter(|claim| !claim.missing().is_empty()).collect();
        let examples: Vec<_> =
            wrong.iter().map(|claim| Example::replay(operation, claim)).collect();
        let is_repaired = rule.is_plain
            && self.abstraction.context.owns(rule.span())
            && self.abstraction.role == Role::Own;
        for (claim, example) in wrong.iter().zip(&examples) {
            let others = claim.missing() - TokenSet::of(example.token);
            let missing = [example.token].into_iter().chain(others.iter());
            self.unsound.push(Unsound {
                abstraction: self.abstraction.domain.name.clone(),
                operation: operation.name.clone(),
                args: operation.argument_names(claim.cell).map(str::to_owned).collect(),
                is_repaired,
                missing: missing.map(|token| operation.result.tokens[token].clone()).collect(),
                witness: match operation.method() {
                    Some(_) => operation.result.show_fields(example.operands),
                    None => example.operands.iter().map(Value::to_string).collect(),
                },
            });
        }
        // The file still claims its own type, for which the old results may be needed.
        let keeps_old = self.abstraction.declared_type != self.abstraction.domain.ty();
        let repair = Repair::new(operation, rule, claims, keeps_old, self.sources);
        self.report_with(Code::UnsoundRule, |_| {
            let message = format!("unsound rule: {}", examples[0].spell(operation));
            let left_out = list(operation.result.names(wrong[0].missing()), "and");
            let label = match claims.len() {
                1 => format!("leaves out {left_out}"),
                _ => {
                    format!("leaves out {left_out} for {}", operation.spell_pattern(wrong[0].cell))
                }
            };
            let mut error = Diagnostic::new(Code::UnsoundRule, message).at(rule.span(), label);
            if wrong.len() > 1 {
                let others = wrong[1..].iter().map(|claim| operation.spell_pattern(claim.cell));
                error = error.note(format!("it is also wrong for {}", list(others, "and")));
            }
            if let Some(method) = operation.method().filter(|method| !method.choices.is_empty()) {
                let choices = list(method.choices.iter().map(|choice| quoted(choice)), "and");
                error = error.note(format!(
                    "the model lets {choices} be anything, so it may allow more than the class does"
                ));
            }
            error.help(repair.advice.clone())
        });
        self.repairs.extend(repair.edits.into_iter().filter(|_| is_repaired));
    }

    fn undecided(&mut self, operation: &Operation, rule: &Rule, claims: &[Claim]) {
        let unproved = |claim: &Claim| claim.finding.results.open - claim.results;
        let is_open = |claim: &&Claim| claim.missing().is_empty() && !unproved(claim).is_empty();
        let Some(claim) = claims.iter().find(is_open) else { return };
        self.report_with(Code::Undecided, |_| {
            let cell = operation.spell_cell(claim.cell);
            let tokens = list(operation.result.names(unproved(claim)), "or");
            let enlarged = operation.result.spell(claim.results | unproved(claim));
            let safe = format!("{} -> {enlarged};", operation.spell_pattern(claim.cell));
            let message = format!("cannot decide whether {cell} can be {tokens}");
            Diagnostic::new(Code::Undecided, message)
                .at(rule.span(), "neither proved nor refuted")
                .help(format!("`{safe}` is proved; or {MORE_EFFORT}"))
        });
    }

    fn loose(&mut self, operation: &Operation, rule: &Rule, claims: &[Claim]) {
        let empty = self.empty_tokens(&operation.result);
        let spare = |claim: &Claim| claim.results - claim.finding.results.possible() - empty;
        let is_loose = |claim: &&Claim| {
            !spare(claim).is_empty() && self.has_values(operation, claim.cell, claim.finding)
        };
        let is_sound = claims.iter().all(|claim| claim.missing().is_empty());
        let Some(claim) = claims.iter().find(is_loose).filter(|_| is_sound) else { return };
        let (best, spare) = (claim.finding.results.possible(), spare(claim));
        self.report_with(Code::LooseRule, |_| {
            let cell = operation.spell_cell(claim.cell);
            let pattern = operation.spell_pattern(claim.cell);
            let (fact, help) = if best.is_empty() {
                ("always traps".to_owned(), "a trap needs no rule".to_owned())
            } else {
                let never = list(operation.result.names(spare), "or");
                let rule = format!("{pattern} -> {};", operation.result.spell(best));
                (format!("is never {never}"), format!("the best rule is `{rule}`"))
            };
            Diagnostic::new(Code::LooseRule, format!("loose rule: {cell} {fact}"))
                .at(rule.span(), "sound, but less precise than it could be")
                .help(format!("{help}; a cell without a rule gets the best entry"))
        });
    }
}

/// A witness, evaluated once more with nothing but the written function.
struct Example<'a> {
    operands: &'a [Value],
    result: Value,
    token: Token,
}

impl<'a> Example<'a> {
    fn replay(operation: &Operation, claim: &Claim<'a>) -> Self {
        let replay = || {
            let operands = claim.finding.witness.as_deref()?;
            let (result, token) = operation.replay(claim.cell, operands)?;
            claim.missing().contains(token).then_some(Self { operands, result, token })
        };
        replay().expect("a witness refutes its cell")
    }

    fn spell(&self, operation: &Operation) -> String {
        let (computed, token) =
            (operation.spell_values(self.operands), &operation.result.tokens[self.token]);
        match operation.result.is_truth() {
            _ if operation.method().is_some() => {
                let inputs = operation.result.show(&self.result);
                format!("{} on {inputs} gives `{token}`", operation.name)
            }
            true => format!("{computed} is {token}"),
            false => format!("{computed} = {}, which is {token}", self.result),
        }
    }
}
