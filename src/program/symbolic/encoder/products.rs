//! Products of variables, in linear arithmetic.
//!
//! A product is multiplied out, so that `(q + 1) * d` is `q * d + d`. Each product of two terms that
//! are no sums is then a variable, of which little is known.

use super::{Encoder, numeral};
use crate::program::bir::Binary;
use crate::program::symbolic::term::{Node, Operator, Overflow, Term};

/// Deeper terms are not multiplied out.
const DEEPEST: u32 = 6;

impl Encoder<'_> {
    /// The product of two integers, which does not wrap round.
    pub fn product(&mut self, left: Term, right: Term) -> String {
        self.text(left);
        self.text(right);
        self.multiplied(left, right, DEEPEST)
    }

    fn multiplied(&mut self, left: Term, right: Term, depth: u32) -> String {
        let expanded =
            self.expanded(left, right, depth).or_else(|| self.expanded(right, left, depth));
        let text = expanded.unwrap_or_else(|| self.monomial(left.min(right), left.max(right)));
        self.named(text)
    }

    /// `None` unless the first factor can be taken apart.
    fn expanded(&mut self, factor: Term, other: Term, depth: u32) -> Option<String> {
        let (terms, times) =
            (self.terms, |number| format!("(* {} {})", numeral(number), self.texts[&other]));
        if let Some(number) = terms.as_integer(factor) {
            return Some(times(number));
        }
        let (Node { operator, operands, .. }, depth) = (&terms[factor], depth.checked_sub(1)?);
        terms.is_linear(factor).then_some(())?;
        Some(match (*operator, &operands[..]) {
            (Operator::Convert(_, Overflow::NEVER), &[inner]) => {
                self.multiplied(inner, other, depth)
            }
            (Operator::If, &[condition, then, otherwise]) => {
                let [then, otherwise] =
                    [then, otherwise].map(|arm| self.multiplied(arm, other, depth));
                format!("(ite {} {then} {otherwise})", self.texts[&condition])
            }
            (Operator::Binary(Binary::Mul, Overflow::NEVER), &[inner, scale]) => {
                format!(
                    "(* {} {})",
                    self.texts[&scale].clone(),
                    self.multiplied(inner, other, depth)
                )
            }
            (Operator::Binary(op @ (Binary::Add | Binary::Sub), overflow), &[left, right]) => {
                let [first, second] = [left, right].map(|part| self.multiplied(part, other, depth));
                let sum = format!("({} {first} {second})", op.word());
                if overflow == Overflow::NEVER {
                    return Some(sum);
                }
                let exact = format!("({} {} {})", op.word(), self.texts[&left], self.texts[&right]);
                let whole = self.monomial(factor.min(other), factor.max(other));
                format!("(ite (= {} {exact}) {sum} {whole})", self.texts[&factor])
            }
            _ => return None,
        })
    }

    fn monomial(&mut self, left: Term, right: Term) -> String {
        if let Some(known) = self.monomials.get(&(left, right)) {
            return known.clone();
        }
        let product = self.variable("p", None);
        let (a, b) = (&self.texts[&left], &self.texts[&right]);
        for (one, other) in [(a, b), (b, a)] {
            self.facts.push(format!("(=> (= {one} 0) (= {product} 0))"));
            self.facts.push(format!("(=> (= {one} 1) (= {product} {other}))"));
            self.facts
                .push(format!("(=> (and (<= 1 {one}) (<= 0 {other})) (<= {other} {product}))"));
        }
        for ((first, second), same) in &self.monomials {
            let (c, d) = (&self.texts[first], &self.texts[second]);
            let are_equal =
                format!("(or (and (= {a} {c}) (= {b} {d})) (and (= {a} {d}) (= {b} {c})))");
            self.facts.push(format!("(=> {are_equal} (= {product} {same}))"));
        }
        self.monomials.insert((left, right), product.clone());
        product
    }
}
