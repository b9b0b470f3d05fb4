//! Writes cases as the lines of a block.

use std::collections::BTreeMap;

use super::guards::Literal;
use super::terms::{Operator, Term, TermId, Terms};
use super::{Answer, Case, Names};
use crate::logic::concrete::{Op, Type};

const LONGEST_LINE: usize = 100;

struct Printer<'a> {
    names: &'a Names,
    terms: &'a Terms<'a>,
    /// The features that have a `let`.
    bound: BTreeMap<TermId, String>,
}

/// An expression, and the operator that it has outermost, if that is an infix one.
struct Text {
    code: String,
    infix: Option<&'static str>,
}

impl Text {
    fn atom(code: String) -> Self {
        Self { code, infix: None }
    }

    /// Few readers know how tightly `&` binds, so only sums and like operators go without brackets.
    fn within(self, outer: &str, is_left: bool) -> String {
        let is_sum = |symbol| matches!(symbol, "+" | "-");
        let is_comparison = |symbol| matches!(symbol, "==" | "!=" | "<" | "<=" | ">" | ">=");
        let is_plain = self.infix.is_none_or(|inner| {
            inner == outer && matches!(inner, "&" | "|" | "^")
                || is_left && is_sum(inner) && is_sum(outer)
                || is_comparison(outer) && (is_sum(inner) || matches!(inner, "*" | "/" | "%"))
        });
        if is_plain { self.code } else { format!("({})", self.code) }
    }
}

/// The lines are indented relative to the header. `operands` has the fields of each argument.
pub(super) fn block(
    names: &Names,
    terms: &Terms,
    operands: &[Vec<TermId>],
    cases: &[Case],
) -> Vec<String> {
    let mut printer = Printer { names, terms, bound: BTreeMap::new() };
    let cases = cases.split_inclusive(|case| case.guard.is_empty()).next().unwrap_or_default();
    let mut uses = BTreeMap::new();
    for Case { guard, answer } in cases {
        let fields = if let Answer::Fields(fields) = answer { &fields[..] } else { &[] };
        let roots = guard.iter().map(|literal| literal.condition).chain(fields.iter().copied());
        roots.for_each(|root| count_features(terms, root, &mut uses));
    }
    let mut lines = Vec::new();
    for (feature, _) in
        uses.into_iter().filter(|&(feature, uses)| uses > 1 || terms.length(feature) > 7)
    {
        let Term::Feature(name, term) = &terms.all[feature] else {
            unreachable!("only they are counted")
        };
        // A `let` is computed before any guard has ruled out a trap.
        if !terms.column(feature).contains(&terms.trap) {
            let is_taken = printer.bound.values().any(|other| other == name);
            let name =
                if is_taken { format!("{name}{}", printer.bound.len() + 1) } else { name.clone() };
            lines.push(format!("let {name} = {};", printer.term(*term).code));
            printer.bound.insert(feature, name);
        }
    }
    for alike in cases.chunk_by(|a, b| a.answer == b.answer) {
        let conjunction = |case: &Case| {
            Vec::from_iter(case.guard.iter().map(|&literal| printer.literal(literal))).join(" && ")
        };
        let answer = printer.answer(&alike[0].answer, operands);
        let single = format!("{} = {answer};", names.header);
        if alike.iter().any(|case| case.guard.is_empty()) {
            if lines.is_empty() {
                return folded(&single);
            }
            lines.push(format!("_ -> {answer};"));
            continue;
        }
        let guards = Vec::from_iter(alike.iter().map(conjunction));
        let joined = Some(guards.join(" || ")).filter(|joined| joined.len() <= LONGEST_LINE - 10);
        lines.extend(
            joined
                .map_or(guards, |joined| vec![joined])
                .iter()
                .map(|guard| format!("{guard} -> {answer};")),
        );
    }
    let body = lines.iter().flat_map(|line| folded(line)).map(|line| format!("    {line}"));
    [names.header.clone(), "  begin".into()]
        .into_iter()
        .chain(body)
        .chain(["  end".into()])
        .collect()
}

/// Breaks a long line where few brackets are open.
fn folded(line: &str) -> Vec<String> {
    let depth = |at: usize| {
        line[..at].matches('(').count() as isize - line[..at].matches(')').count() as isize
    };
    let is_break = |&at: &usize| {
        line[..at].ends_with(',')
            || line[..at].ends_with(" =")
            || line[..at].ends_with("->")
            || line[at..].starts_with(" &&")
            || line[at..].starts_with(" ||")
    };
    let breaks =
        line.match_indices(' ').map(|(at, _)| at).filter(|&at| (12..LONGEST_LINE).contains(&at));
    let best = breaks.filter(is_break).max_by_key(|&at| (-depth(at), line[..at].ends_with("->")));
    let Some(at) = best.filter(|_| line.len() > LONGEST_LINE) else { return vec![line.to_owned()] };
    let rest = folded(&line[at + 1..]).into_iter().map(|rest| format!("    {}", rest.trim_start()));
    [line[..at].to_owned()].into_iter().chain(rest).collect()
}

fn count_features(terms: &Terms, term: TermId, uses: &mut BTreeMap<TermId, usize>) {
    match terms.all[term] {
        Term::Apply(operator, a, b) => [a, b][..operator.arity()]
            .iter()
            .for_each(|&operand| count_features(terms, operand, uses)),
        Term::Feature(_, inner) => {
            // One operator on a field is no longer than a name.
            let count = uses.entry(term).or_default();
            let is_first = *count == 0;
            *count += usize::from(terms.costs[inner] > 2);
            if is_first {
                count_features(terms, inner, uses);
            }
        }
        Term::Leaf(_) | Term::Constant(_) => {}
    }
}

impl Printer<'_> {
    fn answer(&self, answer: &Answer, operands: &[Vec<TermId>]) -> String {
        let fields = match answer {
            Answer::Top => return "T".into(),
            Answer::Empty => return "{}".into(),
            Answer::Outcome(truth) => return truth.to_string().to_uppercase(),
            Answer::Fields(fields) => fields,
        };
        let element = |fields: &[TermId]| {
            let operand = operands.iter().position(|operand| operand == fields);
            if let Some(operand) = operand.filter(|_| self.names.parameters != ["n"]) {
                return self.names.parameters[operand].clone();
            }
            let texts = fields.iter().zip(&self.names.fields).map(|(&term, field)| {
                match field.other_type {
                    Some(ty) => format!("({ty}) {}", self.prefixed(term)),
                    None => self.term(term).code,
                }
            });
            format!("{}({})", self.names.constructor, Vec::from_iter(texts).join(", "))
        };
        match &Vec::from_iter(fields.chunks(self.names.fields.len()).map(element))[..] {
            [only] => only.clone(),
            several => format!("({})", several.join(", ")),
        }
    }

    fn literal(&self, Literal { condition, is_negated }: Literal) -> String {
        let opposite = |op| match op {
            Op::Eq => Op::Ne,
            Op::Ne => Op::Eq,
            Op::Lt => Op::Ge,
            Op::Le => Op::Gt,
            Op::Gt => Op::Le,
            _ => Op::Lt,
        };
        match self.terms.all[condition] {
            Term::Apply(Operator::Primitive(op), a, b) => {
                self.infix(if is_negated { opposite(op) } else { op }, a, b).code
            }
            _ => format!("{}{}", if is_negated { "!" } else { "" }, self.prefixed(condition)),
        }
    }

    /// As an operand of `&&` or `||`.
    fn in_chain(&self, term: TermId) -> String {
        let Text { code, infix } = self.term(term);
        if infix == Some("?") { format!("({code})") } else { code }
    }

    /// As the operand of a prefix operator.
    fn prefixed(&self, term: TermId) -> String {
        let Text { code, infix } = self.term(term);
        if infix.is_some() || code.starts_with(['-', '(']) { format!("({code})") } else { code }
    }

    fn infix(&self, op: Op, a: TermId, b: TermId) -> Text {
        if matches!(&self.terms.all[b], Term::Constant(text) if text == "-1" || text == "~0")
            && matches!(op, Op::Add | Op::Sub)
        {
            let symbol = if op == Op::Add { "-" } else { "+" };
            return Text {
                code: format!("{} {symbol} 1", self.term(a).within(symbol, true)),
                infix: Some(symbol),
            };
        }
        let symbol = op.symbol(Type::INT);
        let (left, right) = (self.term(a).within(symbol, true), self.term(b).within(symbol, false));
        Text { code: format!("{left} {symbol} {right}"), infix: Some(symbol) }
    }

    /// `min(p, q, r)` has all of its operands in one call.
    fn arguments(&self, operator: Operator, term: TermId) -> String {
        match self.terms.all[term] {
            Term::Apply(inner, a, b) if inner == operator => {
                format!("{}, {}", self.arguments(operator, a), self.arguments(operator, b))
            }
            _ => self.term(term).code,
        }
    }

    fn term(&self, term: TermId) -> Text {
        let (operator, a, b) = match self.terms.all[term] {
            Term::Leaf(ref text) | Term::Constant(ref text) => return Text::atom(text.clone()),
            Term::Feature(_, inner) => {
                return self.bound.get(&term).cloned().map_or_else(|| self.term(inner), Text::atom);
            }
            Term::Apply(operator, a, b) => (operator, a, b),
        };
        let call = |name: &str| {
            Text::atom(format!("{name}({}, {})", self.term(a).code, self.term(b).code))
        };
        match operator {
            Operator::Min => Text::atom(format!("min({})", self.arguments(operator, term))),
            Operator::Max => Text::atom(format!("max({})", self.arguments(operator, term))),
            Operator::Overflows(op) => call(&format!("{}Overflows", op.name())),
            Operator::Primitive(op @ (Op::Gcd | Op::FloorMod)) => call(op.name()),
            Operator::Primitive(op) if op.arity() == 1 => {
                Text::atom(format!("{}{}", op.symbol(Type::INT), self.prefixed(a)))
            }
            Operator::Primitive(op) => self.infix(op, a, b),
            Operator::Either => Text {
                code: format!("{} || {}", self.in_chain(a), self.in_chain(b)),
                infix: Some("||"),
            },
            Operator::Both => {
                let [left, right] = [a, b].map(|part| {
                    if self.term(part).infix == Some("||") {
                        self.prefixed(part)
                    } else {
                        self.in_chain(part)
                    }
                });
                Text { code: format!("{left} && {right}"), infix: Some("&&") }
            }
            Operator::Opposite => Text::atom(format!("!{}", self.prefixed(a))),
            Operator::Defined(_) => self.defined([a, b]),
        }
    }

    /// The user's formula, with these terms for its operands.
    fn defined(&self, terms: [TermId; 2]) -> Text {
        let (operands, formula) = self.names.definition.as_ref().expect("the operation is defined");
        let is_in_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '.');
        let letters = Vec::from_iter(formula.chars());
        let words =
            letters.chunk_by(|&a, &b| is_in_name(a) && is_in_name(b)).map(String::from_iter);
        let code = String::from_iter(words.map(|word| {
            match operands.iter().position(|operand| *operand == word) {
                Some(position) => self.prefixed(terms[position]),
                None => word,
            }
        }));
        let call = formula.split_once('(').filter(|(name, _)| name.chars().all(is_in_name));
        let is_call = call.is_some_and(|(_, rest)| rest.find(')') == Some(rest.len() - 1));
        Text { code, infix: (!is_call).then_some("?") }
    }
}
