//! Temporal properties, whose formulas are written as nested calls.

use std::fmt::{self, Formatter};

use super::Spelt;
use super::declarations::Parser;
use super::print::Escaped;
use super::tokens::{Line, Parsed, Token};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::program::bir::{Model, Part, PredicateId};
use crate::property::{Connective, Formula, Temporal, Vacuity};

const DEEPEST: usize = 1000;

fn connective(word: &str) -> Option<Connective> {
    Connective::ALL.iter().find(|&&(_, spelling)| spelling == word).map(|&(known, _)| known)
}

fn is_keyword(word: &str) -> bool {
    ["true", "false", "not"].contains(&word) || connective(word).is_some()
}

impl Parser {
    pub(super) fn temporal(&mut self, line: &mut Line, members: &[Line]) -> Parsed<()> {
        self.places.insert(Part::Temporal(self.model.temporals.len()), line.span);
        let name = self.property_name(line)?;
        line.expect("=")?;
        let (formula, vacuities) = (self.formula(line, 0)?, Vec::new());
        let mut temporal = Temporal { name, formula, from: Formula::TRUE, vacuities };
        for mut line in members.iter().copied() {
            if line.eat("from") {
                temporal.from = self.formula(&mut line, 0)?;
            } else {
                line.expect("vacuous")?;
                let reason = line.text()?;
                temporal.vacuities.push(Vacuity { reason, formula: self.formula(&mut line, 0)? });
            }
            line.finish()?;
        }
        self.model.temporals.push(temporal);
        Ok(())
    }

    fn formula(&self, line: &mut Line, depth: usize) -> Parsed<Formula> {
        let word = match line.peek() {
            _ if depth > DEEPEST => {
                let message = format!("a formula is nested more than {DEEPEST} levels deep");
                let error = Diagnostic::new(Code::PastLimit, message).at(line.last, "here");
                return Err(error.help("split it into several properties"));
            }
            Some((Token::Word, word)) if is_keyword(word) && line.eat(word) => word,
            _ => return self.predicates.read(line).map(|at| Formula::Atom(at as u32)),
        };
        if let Ok(value) = word.parse() {
            return Ok(Formula::Constant(value));
        }
        line.expect("(")?;
        let first = self.formula(line, depth + 1)?;
        let whole = match connective(word) {
            Some(connective) => {
                line.expect(",")?;
                Formula::Binary(connective, Box::new([first, self.formula(line, depth + 1)?]))
            }
            None => !first,
        };
        line.expect(")").map(|()| whole)
    }
}

impl Model {
    pub(super) fn write_temporal(&self, f: &mut Formatter, temporal: &Temporal) -> fmt::Result {
        let name = Spelt::Name(&temporal.name);
        writeln!(f, "temporal {name} = {}", self.spelt(&temporal.formula))?;
        if temporal.from != Formula::TRUE {
            writeln!(f, "  from {}", self.spelt(&temporal.from))?;
        }
        temporal.vacuities.iter().try_for_each(|Vacuity { reason, formula }| {
            writeln!(f, "  vacuous {} {}", Spelt::Text(reason), self.spelt(formula))
        })
    }

    fn spelt(&self, formula: &Formula) -> String {
        match formula {
            Formula::Constant(value) => value.to_string(),
            Formula::Atom(atom) => match &self[PredicateId(*atom)].name {
                name if is_keyword(name) => Escaped(name).to_string(),
                name => Spelt::Name(name).to_string(),
            },
            Formula::Not(inner) => format!("not({})", self.spelt(inner)),
            Formula::Binary(connective, both) => {
                let entry = Connective::ALL.iter().find(|(known, _)| known == connective);
                let word = entry.map_or("", |&(_, spelling)| spelling);
                format!("{word}({}, {})", self.spelt(&both[0]), self.spelt(&both[1]))
            }
        }
    }
}
