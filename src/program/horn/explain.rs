//! Puts relations and their invariants into the program's names, with Java's operators.

use indexmap::IndexSet;

use super::Invariants;
use super::clauses::{Parameter, System};
use super::linear::Linear;
use crate::base::diagnostic::printable;
use crate::logic::solver::Expression;
use crate::program::symbolic::Spelling;

/// What each parameter of a relation stands for.
fn parameters(system: &System, relation: usize) -> Vec<Spelling> {
    let relation = &system.relations[relation];
    let variables = system.graph.spell_variables(relation.location);
    let mut names = std::iter::successors(Some("k".to_owned()), |name| Some(format!("{name}'")));
    let index = names
        .find(|name| variables.iter().all(|variable| variable.name != *name))
        .expect("there is no last");
    let spell = |parameter: &Parameter| match *parameter {
        Parameter::Number(at) => variables[at].clone(),
        Parameter::Product(left, right) => Spelling {
            name: format!("{} * {}", variables[left].name, variables[right].name),
            ..variables[left].clone()
        },
        Parameter::Index => Spelling { name: index.clone(), is_written: true, is_boolean: false },
        Parameter::Element(at) => {
            Spelling { name: variables[at].name.replace("{}", &index), ..variables[at].clone() }
        }
    };
    relation.parameters.iter().map(spell).collect()
}

/// A comment for a relation's declaration.
pub(super) fn heading(system: &System, relation: usize) -> String {
    let names =
        Vec::from_iter(parameters(system, relation).into_iter().map(|parameter| parameter.name));
    let place = system.graph.spell_location(system.relations[relation].location);
    format!("; {}\n", printable(&format!("{place}: ({})", names.join(", "))))
}

/// A line for each location of which there is something to say.
pub(super) fn invariant(system: &System, needed: &Invariants) -> Vec<String> {
    let mut lines = IndexSet::new();
    for (position, (relation, needed)) in system.relations.iter().zip(needed).enumerate() {
        let names = parameters(system, position);
        let ranges = relation
            .ranges
            .iter()
            .filter(|range| range.mentions(&|at| names[at].is_written && !names[at].is_boolean));
        let is_universal = |formula: &Expression| {
            formula.mentions(&|at| {
                matches!(relation.parameters[at], Parameter::Index | Parameter::Element(_))
            })
        };
        let (universal, plain): (Vec<_>, Vec<_>) =
            ranges.chain(needed).partition(|formula| is_universal(formula));
        let place = system.graph.spell_location(relation.location);
        if needed.contains(&Expression::truth(false)) {
            continue;
        }
        let equalities = system.graph.spell_equalities(relation.location);
        let strength = if plain.len() + equalities.len() > 1 { AND } else { IMPLIES };
        let conjuncts = plain.into_iter().map(|formula| spell(formula, &names, strength, true));
        let conjuncts = IndexSet::<_>::from_iter(equalities.into_iter().chain(conjuncts));
        lines.extend(
            (!conjuncts.is_empty())
                .then(|| format!("{place}: {}", Vec::from_iter(conjuncts).join(" && "))),
        );
        let index = relation.parameters.iter().position(|&parameter| parameter == Parameter::Index);
        for (formula, index) in universal.into_iter().zip(index.into_iter().cycle()) {
            lines.insert(format!(
                "{place}, for every {}: {}",
                names[index].name,
                spell(formula, &names, IMPLIES, true)
            ));
        }
    }
    lines.into_iter().collect()
}

/// How tightly an operator binds.
const IMPLIES: u8 = 0;
const OR: u8 = 1;
const AND: u8 = 2;
const OPERAND: u8 = 3;

/// A formula or its opposite, in brackets if it binds less tightly than its `context` needs.
fn spell(expression: &Expression, names: &[Spelling], context: u8, is_true: bool) -> String {
    let (function, operands) = match expression {
        Expression::Variable(at) => return names[*at].name.clone(),
        Expression::Number(number) => return number.to_string(),
        Expression::Apply(function, operands) => (&**function, &operands[..]),
    };
    let joined = |operator: &str, strength: u8, is_true: bool| {
        Vec::from_iter(operands.iter().map(|operand| spell(operand, names, strength, is_true)))
            .join(operator)
    };
    let (text, strength) = match (function, operands, is_true) {
        ("true" | "false", _, _) => return ((function == "true") == is_true).to_string(),
        ("not", [inner], _) => return spell(inner, names, context, !is_true),
        ("and" | "or", [only], _) => return spell(only, names, context, is_true),
        ("and", _, true) | ("or", _, false) => (joined(" && ", AND, is_true), AND),
        ("or", _, true) | ("and", _, false) => (joined(" || ", OR, is_true), OR),
        ("=>", _, true) => (joined(" ==> ", OR, true), IMPLIES),
        ("=" | "<=" | ">=" | "<" | ">", [left, right], _) => {
            (comparison(function, is_true, left, right, names), AND)
        }
        ("+", ..) if Linear::of(expression).is_some() => {
            (sum(&Linear::of(expression).unwrap_or_default(), names), AND)
        }
        ("+" | "-" | "*", [_, _, ..], _) => (joined(&format!(" {function} "), OPERAND, true), AND),
        ("mod", ..) => (format!("floorMod({})", joined(", ", IMPLIES, true)), OPERAND),
        _ => (
            format!(
                "{}{function}({})",
                if is_true { "" } else { "!" },
                joined(", ", IMPLIES, true)
            ),
            OPERAND,
        ),
    };
    if strength < context { format!("({text})") } else { text }
}

fn sum(Linear { factors, constant }: &Linear, names: &[Spelling]) -> String {
    let terms = factors.iter().map(|(&at, &factor)| match factor.abs() {
        1 => (factor, names[at].name.clone()),
        size => (factor, format!("{size} * {}", names[at].name)),
    });
    let mut terms = Vec::from_iter(
        terms.chain((*constant != 0).then(|| (*constant, constant.abs().to_string()))),
    );
    terms.sort_by_key(|&(factor, _)| factor < 0);
    let text = String::from_iter(
        terms
            .iter()
            .map(|(factor, term)| format!(" {} {term}", if *factor < 0 { '-' } else { '+' })),
    );
    text.strip_prefix(" + ").unwrap_or(text.trim_start()).to_owned()
}

/// With every term on the side where it is positive.
fn comparison(
    test: &str,
    is_true: bool,
    left: &Expression,
    right: &Expression,
    names: &[Spelling],
) -> String {
    let test = match (test, is_true) {
        ("=", true) => "==",
        ("=", false) => "!=",
        ("<=", true) | (">", false) => "<=",
        (">=", true) | ("<", false) => ">=",
        ("<", true) | (">=", false) => "<",
        _ => ">",
    };
    let difference =
        Linear::of(left).zip(Linear::of(right)).and_then(|(left, right)| left.plus(&right, -1));
    let Some(Linear { factors, constant }) = difference else {
        return format!(
            "{} {test} {}",
            spell(left, names, OPERAND, true),
            spell(right, names, OPERAND, true)
        );
    };
    let side = |sign: i128| {
        let factors = factors
            .iter()
            .map(|(&at, factor)| (at, factor * sign))
            .filter(|&(_, factor)| factor > 0);
        sum(&Linear { factors: factors.collect(), constant: 0 }, names)
    };
    let (mut left, mut right, mut test, mut constant) =
        (side(1), side(-1), test.to_owned(), -constant);
    if left.is_empty() {
        let mirrored = |letter| {
            if letter == '<' {
                '>'
            } else if letter == '>' {
                '<'
            } else {
                letter
            }
        };
        (left, right, test, constant) =
            (right, left, test.chars().map(mirrored).collect(), -constant);
    }
    match (&*test, constant, &*right) {
        (_, _, "") => format!("{} {test} {constant}", if left.is_empty() { "0" } else { &left }),
        ("<=", -1, _) => format!("{left} < {right}"),
        (">=", 1, _) => format!("{left} > {right}"),
        (_, 0, _) => format!("{left} {test} {right}"),
        _ => format!(
            "{left} {test} {right} {} {}",
            if constant < 0 { '-' } else { '+' },
            constant.unsigned_abs()
        ),
    }
}
