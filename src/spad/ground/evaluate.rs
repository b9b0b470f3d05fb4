//! Evaluates an expression to the values that it may have: one, several where an abstraction's table
//! allows several, or none after a division by zero.

use smallvec::{SmallVec, smallvec};

use super::naturals::{Assumed, Obstacle, Operand};
use crate::abstraction::{Domain, OperationTable};
use crate::logic::concrete::{Op, Overflow, Type, Value};
use crate::spad::sort::Datum;
use crate::spad::typed::{Code, Instruction};

/// Possible values, in ascending order.
pub(in crate::spad) type Data = SmallVec<[Datum; 4]>;

#[derive(Default)]
pub(in crate::spad) struct Evaluator<'a> {
    pub tables: &'a [OperationTable],
    /// For each slot one value, or several if the variable is pooled. A `natural` has none, except
    /// in `init`.
    pub values: Vec<Data>,
    pub(super) assumed: Assumed,
    /// How many operations have been done.
    pub work: usize,
    /// Whether a table has given several results, of which real values would give one.
    pub is_inexact: bool,
    /// Whether an expression has had no value.
    pub has_trapped: bool,
}

impl Evaluator<'_> {
    pub fn evaluate(&mut self, code: &Code) -> Result<Data, Obstacle> {
        match self.operand(code) {
            Operand::Data(data) => Ok(data),
            Operand::Sum(_) => Err(Obstacle::Unbounded),
            Operand::Blocked(obstacle) => Err(*obstacle),
        }
    }

    pub(super) fn operand(&mut self, code: &Code) -> Operand {
        let mut stack = SmallVec::<[Operand; 8]>::new();
        for instruction in &code.instructions {
            let arity = match instruction {
                Instruction::Constant(_) | Instruction::Variable(_) | Instruction::Natural(_) => 0,
                Instruction::Token(..) | Instruction::Not => 1,
                Instruction::AndAlso | Instruction::OrElse => 2,
                Instruction::Conditional => 3,
                Instruction::Exact(op) => op.arity(),
                Instruction::Table(table) => self.tables[*table].operation.operands.len(),
            };
            let operands = &stack[stack.len() - arity..];
            let known: SmallVec<[_; 3]> = operands.iter().map_while(Operand::data).collect();
            let result = match instruction {
                &Instruction::Natural(slot) if self.values[slot].is_empty() => Operand::of(slot),
                _ if known.len() < arity => self.assumed.step(instruction, operands),
                _ => {
                    let mut result = self.step(instruction, &known);
                    result.sort_unstable();
                    result.dedup();
                    self.is_inexact |=
                        matches!(instruction, Instruction::Table(_)) && result.len() > 1;
                    Operand::Data(result)
                }
            };
            drop(known);
            stack.truncate(stack.len() - arity);
            stack.push(result);
        }
        let result = stack.pop().expect("an expression has a result");
        self.has_trapped |= result.data().is_some_and(<[_]>::is_empty);
        result
    }

    fn step(&mut self, instruction: &Instruction, operands: &[&[Datum]]) -> Data {
        self.work += operands.iter().map(|values| values.len()).product::<usize>();
        // A branch that is not taken may trap without harm.
        let choose = |yes: &[Datum], no: &[Datum]| {
            let branches = operands[0].iter().flat_map(|&truth| if truth == 1 { yes } else { no });
            branches.copied().collect()
        };
        match instruction {
            Instruction::Constant(value) => smallvec![*value],
            Instruction::Variable(slot) | Instruction::Natural(slot) => {
                Data::from_slice(&self.values[*slot])
            }
            Instruction::Token(first, tokens) => {
                operands[0].iter().map(|n| tokens[(n - first) as usize]).collect()
            }
            Instruction::Not => choose(&[0], &[1]),
            Instruction::AndAlso => choose(operands[1], &[0]),
            Instruction::OrElse => choose(&[1], operands[1]),
            Instruction::Conditional => choose(operands[1], operands[2]),
            Instruction::Exact(op) => {
                if let [&[a], &[b]] = *operands {
                    return Data::from_slice(exact(*op, a, b).as_slice());
                }
                let seconds = operands.get(1).map_or(&[0][..], |seconds| seconds);
                let results = |&a| seconds.iter().filter_map(move |&b| exact(*op, a, b));
                operands[0].iter().flat_map(results).collect()
            }
            Instruction::Table(table) => look_up(&self.tables[*table], operands),
        }
    }
}

fn exact(op: Op, a: Datum, b: Datum) -> Option<Datum> {
    if op.is_test() {
        return Some(op.holds(&a, &b).into());
    }
    let (a, b) = (Value::Integer(a.into()), Value::Integer(b.into()));
    let Value::Integer(n) = op.apply(Type::LONG, Overflow::Wraps, &a, &b)? else { return None };
    n.try_into().ok()
}

fn look_up(OperationTable { operation, cells }: &OperationTable, operands: &[&[Datum]]) -> Data {
    // `TRUE` is token 0, but the datum 1.
    let swap = |is_truth, value: usize| if is_truth { Domain::FALSE - value } else { value };
    let mut positions = vec![0];
    for (domain, values) in operation.operands.iter().zip(operands) {
        let tokens = || values.iter().map(|&value| swap(domain.is_truth(), value as usize));
        let extend = |at| tokens().map(move |token| at * domain.tokens.len() + token);
        positions = positions.into_iter().flat_map(extend).collect();
    }
    let results = positions.into_iter().map(|position| cells[position].results);
    let results = results.reduce(|a, b| a | b).unwrap_or_default();
    results.iter().map(|token| swap(operation.result.is_truth(), token) as Datum).collect()
}
