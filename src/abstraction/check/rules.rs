//! Checks `operator` and `test` blocks.

use std::collections::HashMap;
use std::sync::Arc;

use super::duplicate;
use super::names::unknown_token;
use crate::abstraction::operation::{Pattern, Rule};
use crate::abstraction::{Domain, Operation, Rules, Token, TokenSet};
use crate::concrete::{Op, Type};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, closest, count, list, quoted};
use crate::syntax::ast::{self, Block, Name};

/// The name that stands for every result, unless a token has it.
const ANY_RESULT: &str = "T";

/// Every operation of the domain's type, with the rules that `blocks` give it.
pub(super) fn check(
    blocks: &[&Block],
    domain: &Arc<Domain>,
    diagnostics: &mut Diagnostics,
) -> Vec<(Arc<Operation>, Rules)> {
    let mut written = HashMap::new();
    for &block in blocks {
        match operator_of(block, domain.ty()) {
            Err(error) => diagnostics.push(error),
            Ok(op) => {
                let first: &Block = written.entry(op).or_insert(block);
                if first.header != block.header {
                    let what = format!("the block for `{}`", op.name());
                    let error = duplicate(&what, block.header, first.header);
                    diagnostics.push(error.help("move these rules into the first block"));
                }
            }
        }
    }
    let with_rules = |op| {
        let operation = Operation::built_in(op, domain);
        let rules = written.get(&op).map_or(&[][..], |block| &block.rules);
        let rules = RuleChecker::new(&operation).check_all(rules, diagnostics);
        (Arc::new(operation), rules)
    };
    Op::TABULATED.into_iter().filter(|op| op.applies_to(domain.ty())).map(with_rules).collect()
}

/// The symbol decides. The name is free, as in `test != neq`, unless it is another operation's.
fn operator_of(block: &Block, ty: Type) -> Result<Op, Diagnostic> {
    let error = |message: String, help: String| {
        let diagnostic = Diagnostic::new(Code::NoSuchOperation, message);
        Err(diagnostic.at(block.header, "in this header").help(help))
    };
    let symbol = block.symbol.text;
    let name = block.name.as_ref().map(|name| &*name.text);
    let named = Op::TABULATED.into_iter().find(|op| Some(op.name()) == name);
    let is_spelt = |op: &Op| op.symbol(ty) == symbol && op.applies_to(ty);
    let spelt: Vec<_> = Op::TABULATED.into_iter().filter(is_spelt).collect();
    let takes_one = |rule: &ast::Rule| matches!(rule.patterns[..], [ast::Pattern::Name(_)]);
    let op = match (&spelt[..], named) {
        ([], _) => {
            let known = Op::TABULATED.into_iter().filter(|op| op.applies_to(ty) && *op != Op::Neg);
            let known: Vec<_> = known.map(|op| op.symbol(ty)).collect();
            let help =
                format!("remove the block; the operations of `{ty}` are {}", known.join(" "));
            return error(format!("`{ty}` has no operation `{symbol}`"), help);
        }
        (_, Some(named)) if spelt.contains(&named) => named,
        (_, Some(named)) => {
            let names = list(spelt.iter().map(|op| quoted(op.name())), "or");
            let message = format!("`{}` is not the name of `{symbol}`", named.name());
            return error(message, format!("name it {names}, or write `{}`", named.symbol(ty)));
        }
        ([.., unary], None) if block.rules.iter().any(takes_one) => *unary,
        ([first, ..], None) => *first,
    };
    if op.is_test() != block.is_test {
        let (kind, keyword) =
            if op.is_test() { ("a test", "test") } else { ("an operator", "operator") };
        return error(format!("`{symbol}` is {kind}"), format!("start the block with `{keyword}`"));
    }
    Ok(op)
}

struct RuleChecker<'a> {
    operation: &'a Operation,
    operands: Vec<HashMap<&'a str, Token>>,
    results: HashMap<&'a str, Token>,
}

/// A name in a pattern that is no token.
struct Variable<'a> {
    name: &'a Name,
    operand: usize,
}

impl<'a> RuleChecker<'a> {
    fn new(operation: &'a Operation) -> Self {
        let index = |domain: &'a Arc<Domain>| domain.tokens.iter().map(|t| &**t).zip(0..).collect();
        let operands = operation.operands.iter().map(index).collect();
        Self { operation, operands, results: index(&operation.result) }
    }

    fn check_all(&self, rules: &[ast::Rule], diagnostics: &mut Diagnostics) -> Rules {
        let checked = rules.iter().filter_map(|rule| self.check(rule, diagnostics));
        Rules::new(checked.collect(), &self.operation.shape())
    }

    fn check(&self, rule: &ast::Rule, diagnostics: &mut Diagnostics) -> Option<Rule> {
        let (patterns, variables) = self.patterns(rule, diagnostics)?;
        let (mut tokens, mut copied) = (TokenSet::EMPTY, Vec::new());
        let result = &self.operation.result;
        for name in &rule.result.names {
            let variable = variables.iter().find(|variable| variable.name.text == name.text);
            match (self.results.get(&*name.text), variable) {
                (Some(&token), _) => tokens.insert(token),
                (_, Some(variable)) if self.can_copy(variable) => copied.push(variable.operand),
                _ if name.text == ANY_RESULT => tokens = result.all(),
                _ if result.is_truth() => diagnostics.push_with(Code::UnknownToken, || {
                    let message = format!("a test cannot give {}", quoted(&name.text));
                    Diagnostic::new(Code::UnknownToken, message)
                        .at(name.span, "not an outcome")
                        .help("write `TRUE`, `FALSE`, or `T` for either")
                }),
                _ => diagnostics.push_with(Code::UnknownToken, || {
                    unknown_token(name, result.names(result.all()))
                }),
            }
        }
        copied.sort_unstable();
        copied.dedup();
        for variable in &variables {
            self.check_use(variable, copied.contains(&variable.operand), diagnostics);
        }
        Some(Rule { patterns, tokens, copied, left: rule.left, right: rule.result.span })
    }

    fn can_copy(&self, variable: &Variable) -> bool {
        Arc::ptr_eq(&self.operation.operands[variable.operand], &self.operation.result)
    }

    fn patterns<'r>(
        &self,
        rule: &'r ast::Rule,
        diagnostics: &mut Diagnostics,
    ) -> Option<(Vec<Pattern>, Vec<Variable<'r>>)> {
        let arity = self.operands.len();
        if matches!(rule.patterns[..], [ast::Pattern::Any]) {
            return Some((vec![Pattern::Any; arity], Vec::new()));
        }
        if rule.patterns.len() != arity {
            let message = format!("`{}` takes {}", self.operation.name(), count(arity, "operand"));
            let example = self.operation.spell_pattern(0);
            diagnostics.push(
                Diagnostic::new(Code::WrongArity, message)
                    .at(rule.left, format!("this has {}", rule.patterns.len()))
                    .help(format!("write a pattern like `{example}`, or `_` for every cell")),
            );
            return None;
        }
        let mut variables: Vec<Variable> = Vec::new();
        let resolve = |(operand, pattern): (usize, &'r ast::Pattern)| {
            let ast::Pattern::Name(name) = pattern else { return Pattern::Any };
            if let Some(&token) = self.operands[operand].get(&*name.text) {
                return Pattern::Token(token);
            }
            let domains = &self.operation.operands;
            let is_same = |earlier: &&Variable| {
                earlier.name.text == name.text
                    && Arc::ptr_eq(&domains[earlier.operand], &domains[operand])
            };
            if let Some(earlier) = variables.iter().find(is_same) {
                return Pattern::SameAs(earlier.operand);
            }
            variables.push(Variable { name, operand });
            Pattern::Any
        };
        let patterns = rule.patterns.iter().enumerate().map(resolve).collect();
        Some((patterns, variables))
    }

    fn check_use(&self, variable: &Variable, is_used: bool, diagnostics: &mut Diagnostics) {
        let Name { text, span } = variable.name;
        let tokens = || self.operation.operands[variable.operand].tokens.iter().map(|t| &**t);
        if text == ANY_RESULT {
            diagnostics.push(
                Diagnostic::new(Code::UnknownToken, "`T` is a result, and not a pattern")
                    .at(*span, "not a token")
                    .help("write `_` to match any token"),
            );
        } else if !is_used {
            diagnostics.push_with(Code::UnusedVariable, || {
                let message =
                    format!("{} is no token, and the result does not use it", quoted(text));
                Diagnostic::new(Code::UnusedVariable, message)
                    .at(*span, "taken for a variable")
                    .suggest(text, tokens(), "write a token, or `_` to match any")
            });
        } else if text.chars().count() > 1
            && !text.chars().any(char::is_lowercase)
            && let Some(token) = closest(text, tokens())
        {
            let message = format!("{} is no token, so it matches every one", quoted(text));
            diagnostics.push(
                Diagnostic::new(Code::VariableLikeToken, message)
                    .at(*span, "taken for a variable")
                    .help(format!("did you mean `{token}`? If not, write it in lower case")),
            );
        }
    }
}
