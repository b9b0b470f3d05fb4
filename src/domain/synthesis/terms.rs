//! Expressions over the arguments, and their values on the examples.

use std::collections::HashMap;

use rustc_hash::FxHashSet;

use super::examples::{Code, Examples, Instance};
use crate::logic::concrete::{Op, Overflow, Type, Value};

pub(super) type TermId = usize;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Operator {
    Primitive(Op),
    Min,
    Max,
    Overflows(Op),
    /// `||`
    Either,
    /// `&&`
    Both,
    /// `!`
    Opposite,
    /// The operation that the user has defined, with its number of operands.
    Defined(usize),
}

impl Operator {
    pub fn arity(self) -> usize {
        match self {
            Self::Primitive(op) => op.arity(),
            Self::Defined(arity) => arity,
            Self::Opposite => 1,
            _ => 2,
        }
    }

    fn commutes(self) -> bool {
        let is_symmetric = |op: Op| op.is_bitwise() || matches!(op, Op::Add | Op::Mul | Op::Gcd);
        matches!(self, Self::Min | Self::Max | Self::Either | Self::Both)
            || matches!(self, Self::Primitive(op) if is_symmetric(op))
    }

    /// `None` if it traps.
    fn apply(self, instance: &Instance, a: &Value, b: &Value) -> Option<Value> {
        let ty = Type::Machine(instance.universe.machine);
        match self {
            Self::Primitive(op) => op.apply(ty, Overflow::Wraps, a, b),
            // Truths have the codes of the two least values.
            Self::Min | Self::Max | Self::Either | Self::Both => {
                let is_less = a.as_integer() < b.as_integer();
                Some(if is_less == matches!(self, Self::Min | Self::Both) { a } else { b }.clone())
            }
            Self::Opposite => Some(Value::Boolean(instance.universe.position(a) == 0)),
            Self::Overflows(op) => {
                let exact = op.apply(Type::Integral, Overflow::Wraps, a, b)?;
                Some(Value::Boolean(!instance.universe.machine.fits(exact.as_integer()?)))
            }
            Self::Defined(_) => {
                let ([value, fails], operands) =
                    (instance.meaning.as_ref()?, [a.clone(), b.clone()]);
                value.evaluate(&operands).filter(|_| !value.divides() || !fails.holds(&operands))
            }
        }
    }
}

pub(super) enum Term {
    Leaf(String),
    Constant(String),
    /// A unary operator has its operand twice.
    Apply(Operator, TermId, TermId),
    /// A term that costs as little as a leaf, and may get this name.
    Feature(String, TermId),
}

pub(super) struct Terms<'e> {
    examples: &'e Examples<'e>,
    pub all: Vec<Term>,
    /// How many leaves and operators each has.
    pub costs: Vec<usize>,
    /// The values of each term that is no application, on all examples.
    columns: HashMap<TermId, Vec<Code>>,
    /// For each operator, its result on each pair of codes.
    tables: HashMap<Operator, Vec<Code>>,
    /// The code for a trap, which comes after all others.
    pub trap: Code,
}

/// Terms in the order of their cost, each with its operands before it.
pub(super) struct Bank(pub Vec<TermId>);

impl<'e> Terms<'e> {
    pub fn new(examples: &'e Examples<'e>) -> Self {
        let trap =
            examples.instances.last().map_or(0, |last| last.code(last.universe.values.len()));
        let (all, costs, columns, tables) = Default::default();
        Self { examples, all, costs, columns, tables, trap }
    }

    pub fn leaf(&mut self, term: Term, column: Vec<Code>) -> TermId {
        self.columns.insert(self.all.len(), column);
        self.push(term, 1)
    }

    fn push(&mut self, term: Term, cost: usize) -> TermId {
        self.all.push(term);
        self.costs.push(cost);
        self.all.len() - 1
    }

    pub fn apply(&mut self, operator: Operator, a: TermId, b: TermId) -> TermId {
        self.tabulate(operator);
        let second = if operator.arity() == 2 { self.costs[b] } else { 0 };
        self.push(Term::Apply(operator, a, b), 1 + self.costs[a] + second)
    }

    pub fn feature(&mut self, name: String, term: TermId) -> TermId {
        match self.all[term] {
            Term::Apply(..) => self.leaf(Term::Feature(name, term), self.column(term)),
            _ => term,
        }
    }

    /// Its cost with each feature written out.
    pub fn length(&self, term: TermId) -> usize {
        match self.all[term] {
            Term::Apply(operator, a, b) => {
                1 + [a, b][..operator.arity()]
                    .iter()
                    .map(|&operand| self.length(operand))
                    .sum::<usize>()
            }
            Term::Feature(_, inner) => self.length(inner),
            Term::Leaf(_) | Term::Constant(_) => 1,
        }
    }

    pub fn tabulate(&mut self, operator: Operator) {
        let (stride, instances) = (usize::from(self.trap) + 1, &self.examples.instances);
        self.tables.entry(operator).or_insert_with(|| {
            let mut table = vec![self.trap; stride * stride];
            for instance in instances {
                let values = || (instance.first_code..).zip(&instance.universe.values);
                for ((row, a), (column, b)) in values().flat_map(|a| values().map(move |b| (a, b)))
                {
                    let result = operator.apply(instance, a, b);
                    table[row * stride + column] = result.map_or(self.trap, |result| {
                        instance.code(instance.universe.position(&result))
                    });
                }
            }
            table
        });
    }

    /// Of an operator that has been tabulated.
    pub fn function(&self, operator: Operator) -> impl Fn(Code, Code) -> Code {
        let (table, stride) = (&self.tables[&operator][..], usize::from(self.trap) + 1);
        move |a, b| table[usize::from(a) * stride + usize::from(b)]
    }

    pub fn combine(&self, operator: Operator, a: &[Code], b: &[Code]) -> Vec<Code> {
        let function = self.function(operator);
        a.iter().zip(b).map(|(&a, &b)| function(a, b)).collect()
    }

    /// Its values on all examples.
    pub fn column(&self, term: TermId) -> Vec<Code> {
        match self.all[term] {
            Term::Apply(operator, a, b) => self.combine(operator, &self.column(a), &self.column(b)),
            _ => self.columns[&term].clone(),
        }
    }

    pub fn values(&self, term: TermId, examples: &[usize]) -> Vec<Code> {
        match self.all[term] {
            Term::Apply(operator, a, b) => {
                self.combine(operator, &self.values(a, examples), &self.values(b, examples))
            }
            _ => pick(&self.columns[&term], examples),
        }
    }

    /// The values of each term of a bank.
    pub fn matrix(&self, bank: &Bank, examples: &[usize]) -> Vec<Vec<Code>> {
        let (mut rows, mut positions): (Vec<Vec<Code>>, _) = (Vec::new(), vec![0; self.all.len()]);
        for &term in &bank.0 {
            positions[term] = rows.len();
            rows.push(match self.all[term] {
                Term::Apply(operator, a, b) => {
                    self.combine(operator, &rows[positions[a]], &rows[positions[b]])
                }
                _ => self.values(term, examples),
            });
        }
        rows
    }

    /// Those that differ on some example, each from the earlier ones.
    pub fn distinct(&self, terms: impl IntoIterator<Item = TermId>) -> Vec<TermId> {
        let mut seen = FxHashSet::default();
        terms.into_iter().filter(|&term| seen.insert(self.column(term))).collect()
    }

    /// Bottom-up enumeration that keeps one term for each behaviour on the `examples` (Udupa and
    /// others, PLDI 2013). It ends with `most` terms, or when it has tried some times as many.
    pub fn enumerate(
        &mut self,
        leaves: &[TermId],
        operators: &[Operator],
        examples: &[usize],
        most: usize,
    ) -> Bank {
        operators.iter().for_each(|&operator| self.tabulate(operator));
        let mut bank = Bank(leaves.to_vec());
        let mut rows = self.matrix(&bank, examples);
        let mut seen = FxHashSet::from_iter(rows.iter().cloned());
        // For each cost, where its terms are in the bank.
        let (mut levels, mut tries_left) = (vec![0..0, 0..leaves.len()], 8 * most);
        for cost in 2..=9 {
            let start = rows.len();
            for &operator in operators {
                let splits = if operator.arity() == 1 { cost - 1..cost } else { 1..cost - 1 };
                for left_cost in splits.rev() {
                    for left in levels[left_cost].clone() {
                        let is_unary = operator.arity() == 1;
                        let rights = if is_unary {
                            left..left + 1
                        } else {
                            levels[cost - 1 - left_cost].clone()
                        };
                        for right in rights.filter(|&right| !operator.commutes() || left < right) {
                            if rows.len() >= most || tries_left == 0 {
                                return bank;
                            }
                            tries_left -= 1;
                            let row = self.combine(operator, &rows[left], &rows[right]);
                            if !seen.contains(&row) {
                                seen.insert(row.clone());
                                rows.push(row);
                                bank.0.push(self.apply(operator, bank.0[left], bank.0[right]));
                            }
                        }
                    }
                }
            }
            levels.push(start..rows.len());
        }
        bank
    }
}

pub(super) fn pick(column: &[Code], examples: &[usize]) -> Vec<Code> {
    examples.iter().map(|&example| column[example]).collect()
}
