//! Checks the rules of an operation.

use std::sync::Arc;

use super::names::{TokenNames, not_a_method};
use crate::abstraction::operation::{Exit, Method, Outcome};
use crate::abstraction::rules::{Pattern, Rule};
use crate::abstraction::{Domain, Operation, Rules, Token, TokenSet};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, closest, count, list, quoted};
use crate::base::source::Span;
use crate::logic::concrete::{Op, Type};
use crate::syntax::ast::{self, Block, Element, Name, TokenName};
use crate::typing::Env;

/// The name that stands for every result, unless a token has it.
const ANY_RESULT: &str = "T";

pub(super) fn check<'p>(
    operation: &Operation,
    rules: &'p [ast::Rule],
    env: &Env<'p>,
    diagnostics: &mut Diagnostics,
) -> Rules {
    let operands = operation.operands.iter().map(|domain| TokenNames::of(&domain.tokens)).collect();
    let checker =
        RuleChecker { operation, operands, results: TokenNames::of(&operation.result.tokens) };
    let mut checked = Vec::new();
    for rule in rules {
        env.each(&rule.clauses, diagnostics, |env, diagnostics| {
            let errors = diagnostics.errors();
            checked.push(checker.check(rule, env, diagnostics)?);
            (diagnostics.errors() == errors).then_some(())
        });
    }
    Rules::new(checked, &operation.shape())
}

/// The symbol decides. The name is free, as in `test != neq`, unless it is another operation's.
pub(crate) fn operator_of(block: &Block, ty: Type) -> Result<Op, Diagnostic> {
    let error = |message: String, help: String| {
        let diagnostic = Diagnostic::new(Code::NoSuchOperation, message);
        Err(diagnostic.at(block.header, "in this header").help(help))
    };
    let symbol = block.symbol.text;
    let name = block.name.as_ref().map(|name| &*name.text);
    let named = Op::TABULATED.into_iter().find(|op| Some(op.name()) == name);
    let is_spelt = |op: &Op| op.symbol(ty) == symbol && op.applies_to(ty);
    let spelt: Vec<_> = Op::TABULATED.into_iter().filter(is_spelt).collect();
    let takes_one = |rule: &ast::Rule| matches!(rule.patterns[..], [Some(_)]);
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
    operands: Vec<TokenNames<'a>>,
    results: TokenNames<'a>,
}

/// A name in a pattern that is no token.
struct Variable {
    name: Name,
    operand: usize,
    is_used: bool,
    /// Whether a later operand must have the same token.
    is_repeated: bool,
}

/// What a name in a result stands for.
enum Tokens {
    Fixed(TokenSet),
    /// The token of this operand.
    Copied(usize),
}

impl Tokens {
    fn operand(&self) -> Option<usize> {
        if let Self::Copied(operand) = self { Some(*operand) } else { None }
    }

    fn admits(&self, token: Token, arguments: &[Token]) -> bool {
        match *self {
            Self::Fixed(tokens) => tokens.contains(token),
            Self::Copied(operand) => arguments[operand] == token,
        }
    }
}

impl RuleChecker<'_> {
    fn check<'p>(
        &self,
        rule: &'p ast::Rule,
        env: &Env<'p>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Rule> {
        let (patterns, mut variables) = self.patterns(rule, env, diagnostics)?;
        let (left, right) = (rule.left, rule.result.span);
        let is_plain = rule.clauses.is_empty();
        let (tokens, copied, by_argument) = Default::default();
        let mut checked = Rule { patterns, tokens, copied, by_argument, left, right, is_plain };
        for (element, clauses) in &rule.result.elements {
            env.each(clauses, diagnostics, |env, diagnostics| {
                let mut names =
                    Results { checker: self, variables: &mut variables, env, diagnostics };
                match (element, self.operation.method()) {
                    (_, Some(method)) => names.add_outcomes(element, method, &mut checked)?,
                    (Element::Token(name), _) => {
                        match names.resolve(name, &self.operation.result)? {
                            Tokens::Fixed(tokens) => checked.tokens |= tokens,
                            Tokens::Copied(operand) => checked.copied.push(operand),
                        }
                    }
                    _ => return not_a_method(right, diagnostics),
                }
                Some(())
            });
        }
        checked.copied.sort_unstable();
        checked.copied.dedup();
        variables.iter().for_each(|variable| self.check_use(variable, diagnostics));
        Some(checked)
    }

    fn patterns(
        &self,
        rule: &ast::Rule,
        env: &Env,
        diagnostics: &mut Diagnostics,
    ) -> Option<(Vec<Pattern>, Vec<Variable>)> {
        let arity = self.operands.len();
        if matches!(rule.patterns[..], [None]) {
            return Some((vec![Pattern::Any; arity], Vec::new()));
        }
        if rule.patterns.len() != arity {
            let message = format!("`{}` takes {}", self.operation.name, count(arity, "operand"));
            let example = self.operation.spell_pattern(0);
            let help = format!("write a pattern like `{example}`, or `_` for every cell");
            let error = Diagnostic::new(Code::WrongArity, message).help(help);
            return diagnostics
                .fail(error.at(rule.left, format!("this has {}", rule.patterns.len())));
        }
        let mut variables: Vec<Variable> = Vec::new();
        let resolve = |(operand, pattern): (usize, &Option<TokenName>)| {
            let Some(written) = pattern else { return Some(Pattern::Any) };
            let (name, tokens) = (env.spell(written, diagnostics)?, &self.operands[operand]);
            if written.index.is_some() || tokens.get(&name.text).is_some() {
                return tokens.resolve(&name, diagnostics).map(Pattern::Token);
            }
            let domains = &self.operation.operands;
            let is_same = |earlier: &&mut Variable| {
                earlier.name.text == name.text
                    && Arc::ptr_eq(&domains[earlier.operand], &domains[operand])
            };
            if let Some(earlier) = variables.iter_mut().find(is_same) {
                earlier.is_repeated = true;
                return Some(Pattern::SameAs(earlier.operand));
            }
            variables.push(Variable { name, operand, is_used: false, is_repeated: false });
            Some(Pattern::Any)
        };
        let patterns = rule.patterns.iter().enumerate().map(resolve).collect::<Option<_>>()?;
        Some((patterns, variables))
    }

    fn check_use(&self, variable: &Variable, diagnostics: &mut Diagnostics) {
        let Name { text, span } = &variable.name;
        let tokens = || self.operation.operands[variable.operand].tokens.iter().map(|t| &**t);
        // A token may be misspelt twice, as in `(PSO, PSO)`.
        let is_unlike_tokens = || {
            (text.chars().count() == 1 || text.starts_with(char::is_lowercase))
                && closest(text, tokens()).is_none()
        };
        let has_purpose = variable.is_used || variable.is_repeated && is_unlike_tokens();
        if text == ANY_RESULT {
            diagnostics.push(
                Diagnostic::new(Code::UnknownToken, "`T` is a result, and not a pattern")
                    .at(*span, "not a token")
                    .help("write `_` to match any token"),
            );
        } else if !has_purpose {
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

/// Reads the names on the right of one rule.
struct Results<'a> {
    checker: &'a RuleChecker<'a>,
    variables: &'a mut [Variable],
    env: &'a Env<'a>,
    diagnostics: &'a mut Diagnostics,
}

impl Results<'_> {
    fn resolve(&mut self, written: &TokenName, domain: &Arc<Domain>) -> Option<Tokens> {
        let (name, operation) =
            (self.env.spell(written, self.diagnostics)?, self.checker.operation);
        let other =
            (!Arc::ptr_eq(domain, &operation.result)).then(|| TokenNames::of(&domain.tokens));
        let tokens = other.as_ref().unwrap_or(&self.checker.results);
        let can_copy = |variable: &&mut Variable| {
            variable.name.text == name.text
                && Arc::ptr_eq(&operation.operands[variable.operand], domain)
        };
        match (tokens.get(&name.text), self.variables.iter_mut().find(can_copy)) {
            (None, Some(variable)) => {
                variable.is_used = true;
                Some(Tokens::Copied(variable.operand))
            }
            (None, _) if name.text == ANY_RESULT => Some(Tokens::Fixed(domain.all())),
            (None, _) if domain.is_truth() => {
                let message = format!("a test cannot give {}", quoted(&name.text));
                let error =
                    Diagnostic::new(Code::UnknownToken, message).at(name.span, "not an outcome");
                self.diagnostics.fail(error.help("write `TRUE`, `FALSE`, or `T` for either"))
            }
            _ => Some(Tokens::Fixed(TokenSet::of(tokens.resolve(&name, self.diagnostics)?))),
        }
    }

    /// What an element leaves unsaid may be anything, except that only `throw` throws.
    fn add_outcomes(&mut self, element: &Element, method: &Method, rule: &mut Rule) -> Option<()> {
        let operation = self.checker.operation;
        let (next, result) = match element {
            Element::Token(next) => (Some(next), None),
            Element::Return(next, result) => (next.as_ref(), Some(result)),
            Element::Throw(name) => {
                let exit = Exit::Throw(name.text.clone());
                let Some(token) = method.outcomes.iter().position(|outcome| outcome.exit == exit)
                else {
                    return self.refuse(&format!("never throws {}", quoted(&name.text)), name.span);
                };
                rule.tokens.insert(token);
                return Some(());
            }
        };
        let next = match next {
            Some(any)
                if any.name.text == ANY_RESULT && result.is_none() && !self.has_token_t(method) =>
            {
                rule.tokens = operation.result.all();
                return Some(());
            }
            Some(next) if method.is_constructor => {
                return self.refuse("has no object until it returns one", next.span);
            }
            Some(next) => Some(self.resolve(next, &operation.operands[0])?),
            None => None,
        };
        let result = match (result, &method.returns) {
            (Some(result), Some(returns)) => Some(self.resolve(result, returns)?),
            (Some(result), None) => return self.refuse("returns nothing", result.span),
            (None, _) => None,
        };
        let copies = [&next, &result].into_iter().flatten().filter_map(Tokens::operand);
        let is_fixed = copies.count() == 0
            && (next.is_none() || method.outcomes.iter().any(|o| o.next.is_some()));
        let shape = operation.shape();
        let cells = if is_fixed { vec![0] } else { rule.matching_cells(&shape) };
        self.env.spend(cells.len(), rule.right, self.diagnostics)?;
        for arguments in cells.into_iter().map(|cell| shape.arguments(cell)) {
            let admits = |outcome: &Outcome| match outcome.exit {
                Exit::Throw(_) => false,
                Exit::Return(returned) => {
                    let after = || outcome.next.unwrap_or(arguments[0]);
                    let returned = result.as_ref().zip(returned);
                    next.as_ref().is_none_or(|next| next.admits(after(), &arguments))
                        && returned.is_none_or(|(result, token)| result.admits(token, &arguments))
                }
            };
            let tokens = (0..method.outcomes.len()).filter(|&at| admits(&method.outcomes[at]));
            let tokens: TokenSet = tokens.collect();
            match is_fixed {
                true => rule.tokens |= tokens,
                false => *rule.by_argument.entry(arguments).or_default() |= tokens,
            }
        }
        Some(())
    }

    fn has_token_t(&self, method: &Method) -> bool {
        !method.is_constructor && self.checker.operands[0].get(ANY_RESULT).is_some()
    }

    fn refuse(&mut self, fact: &str, span: Span) -> Option<()> {
        let operation = self.checker.operation;
        let outcomes = list(operation.result.tokens.iter().map(|outcome| quoted(outcome)), "and");
        let error = Diagnostic::new(Code::UnknownToken, format!("`{}` {fact}", operation.name));
        let help = format!("its outcomes are {outcomes}");
        self.diagnostics.fail(error.at(span, "not an outcome").help(help))
    }
}
