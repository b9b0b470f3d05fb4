//! Judges the abstraction function, `DEFAULT` and `ONE2ONE`.

use super::{Judge, MORE_EFFORT, NO_TOP};
use crate::abstraction::classifier::Unclassified;
use crate::abstraction::prove::Cardinality;
use crate::abstraction::{Token, TokenUse};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::source::Span;
use crate::logic::concrete::Value;
use crate::logic::solver::Answer;

impl Judge<'_> {
    pub(super) fn function(&mut self) {
        let (abstraction, findings) = (self.abstraction, self.findings);
        match &findings.unclassified {
            Answer::Impossible => {}
            Answer::Found(point) => self.unclassified(&point[0]),
            Answer::Undecided => self.report(
                Diagnostic::new(Code::Undecided, "cannot decide whether every value has a token")
                    .at(abstraction.places.function, "in this function")
                    .help(format!("end it with `_ -> TOKEN;`, or {MORE_EFFORT}")),
            ),
        }
        if let Some(TokenUse { token, span }) = abstraction.default {
            self.default(token, span);
        }
        for &TokenUse { token, span } in &abstraction.one_to_one {
            if let Some(cardinality) = findings.cardinalities.get(token) {
                self.one_to_one(token, span, cardinality);
            }
        }
        self.unused_parts();
    }

    fn token(&self, token: Token) -> String {
        quoted(&self.abstraction.domain.tokens[token])
    }

    fn unclassified(&mut self, value: &Value) {
        let places = &self.abstraction.places;
        let (domain, fields) = (&self.abstraction.domain, value.fields());
        let (arm, value) = (domain.classifier.arm_of(value), domain.show(value));
        self.report(match arm {
            _ if !domain.classifier.admits(fields) => {
                let message = format!("the invariant divides by zero for {value}");
                let error =
                    Diagnostic::new(Code::BrokenModel, message).at(places.name, "in this model");
                error.help("test the divisor first, with `&&`")
            }
            Err(Unclassified::NoArm) => {
                Diagnostic::new(Code::ValueWithoutToken, format!("{value} has no token"))
                    .at(places.function, format!("no guard here is true of {value}"))
                    .help("widen a guard, or end the function with `_ -> TOKEN;`")
            }
            Err(Unclassified::TrapsIn(arm)) => {
                Diagnostic::new(Code::GuardTraps, format!("this guard divides by zero for {value}"))
                    .at(places.arms[arm], format!("{value} gets no token"))
                    .help("test the divisor first, with `&&` or in an earlier guard")
            }
            Ok(_) => unreachable!("witnesses are replayed"),
        });
    }

    fn default(&mut self, claimed: Token, span: Span) {
        let domain = &self.abstraction.domain;
        let zero = domain.show(&domain.zero());
        if let Some(token) =
            domain.classifier.token_of(&domain.zero()).filter(|&token| token != claimed)
        {
            let message = format!("wrong DEFAULT: {zero} is {}", domain.tokens[token]);
            self.report(
                Diagnostic::new(Code::WrongDefault, message)
                    .at(span, format!("not the token of {zero}"))
                    .help(format!("write `DEFAULT = {};`", domain.tokens[token])),
            );
        }
    }

    fn one_to_one(&mut self, token: Token, span: Span, cardinality: &Cardinality) {
        let name = self.token(token);
        let (code, message) = match cardinality {
            Cardinality::One(_) => return,
            Cardinality::None => {
                (Code::WrongOneToOne, format!("wrong ONE2ONE: no value is {name}"))
            }
            Cardinality::Several(a, b) => {
                let [a, b] = [a, b].map(|value| self.abstraction.domain.show(value));
                (Code::WrongOneToOne, format!("wrong ONE2ONE: {a} and {b} are both {name}"))
            }
            Cardinality::Undecided => {
                (Code::Undecided, format!("cannot decide whether {name} has exactly one value"))
            }
        };
        let error = Diagnostic::new(code, message).at(span, "said to stand for exactly one value");
        self.report(error.help(format!("remove {name} from ONE2ONE")));
    }

    fn unused_parts(&mut self) {
        let (abstraction, findings) = (self.abstraction, self.findings);
        // A generic definition keeps its tokens on every type, even those that have no value there.
        if !self.abstraction.context.owns(abstraction.places.function) {
            return;
        }
        for token in findings.empty_tokens().iter() {
            let message =
                format!("no value of `{}` is {}", abstraction.domain.type_name, self.token(token));
            self.report(
                Diagnostic::new(Code::EmptyToken, message)
                    .at(abstraction.places.tokens[token], "an empty token")
                    .note(NO_TOP)
                    .help("remove it, or give it a guard that no earlier one covers"),
            );
        }
        for &arm in &findings.dead_arms {
            self.report(
                Diagnostic::new(Code::DeadRule, "no value takes this guard")
                    .at(abstraction.places.arms[arm], "never true of a value that gets this far")
                    .help("remove it, or move it before the guards that cover it"),
            );
        }
    }
}
