//! The values that an expression may have: one, several by a table, or none after a trap.

use smallvec::{SmallVec, smallvec};

use super::sort::Datum;
use super::typed::{Code, Instruction};
use crate::abstraction::{Domain, OperationTable};
use crate::logic::concrete::{Op, Overflow, Type, Value};

/// They ascend.
pub(super) type Data = SmallVec<[Datum; 4]>;

#[derive(Default)]
pub(super) struct Evaluator<'a> {
    pub tables: &'a [OperationTable],
    /// A value for each variable.
    pub values: Vec<Datum>,
    /// How many operations have been done.
    pub work: usize,
    /// Whether a table has given several results, of which real values would give one.
    pub has_guessed: bool,
    /// Whether an expression has had no value.
    pub has_trapped: bool,
}

impl Evaluator<'_> {
    pub fn evaluate(&mut self, code: &Code) -> Data {
        let mut stack = SmallVec::<[Data; 8]>::new();
        for instruction in &code.instructions {
            let arity = match instruction {
                Instruction::Constant(_) | Instruction::Variable(_) => 0,
                Instruction::Token(..) | Instruction::Not => 1,
                Instruction::AndAlso | Instruction::OrElse => 2,
                Instruction::Conditional => 3,
                Instruction::Exact(op) => op.arity(),
                Instruction::Table(table) => self.tables[*table].operation.operands.len(),
            };
            let mut result = self.step(instruction, &stack[stack.len() - arity..]);
            result.sort_unstable();
            result.dedup();
            self.has_guessed |= matches!(instruction, Instruction::Table(_)) && result.len() > 1;
            stack.truncate(stack.len() - arity);
            stack.push(result);
        }
        let result = stack.pop().expect("an expression has a result");
        self.has_trapped |= result.is_empty();
        result
    }

    fn step(&mut self, instruction: &Instruction, operands: &[Data]) -> Data {
        self.work += operands.iter().map(Data::len).product::<usize>();
        // A branch that is not taken may trap without harm.
        let choose = |yes: &[Datum], no: &[Datum]| {
            operands[0]
                .iter()
                .flat_map(|&truth| if truth == 1 { yes } else { no })
                .copied()
                .collect()
        };
        match instruction {
            Instruction::Constant(value) => smallvec![*value],
            Instruction::Variable(variable) => smallvec![self.values[*variable]],
            Instruction::Token(first, tokens) => {
                operands[0].iter().map(|n| tokens[(n - first) as usize]).collect()
            }
            Instruction::Not => choose(&[0], &[1]),
            Instruction::AndAlso => choose(&operands[1], &[0]),
            Instruction::OrElse => choose(&[1], &operands[1]),
            Instruction::Conditional => choose(&operands[1], &operands[2]),
            Instruction::Exact(op) => {
                let seconds = operands.get(1).map_or(&[0][..], |seconds| seconds);
                operands[0]
                    .iter()
                    .flat_map(|&a| seconds.iter().filter_map(move |&b| exact(*op, a, b)))
                    .collect()
            }
            Instruction::Table(table) => look_up(&self.tables[*table], operands),
        }
    }
}

fn exact(op: Op, a: Datum, b: Datum) -> Option<Datum> {
    match op.apply(
        Type::LONG,
        Overflow::Wraps,
        &Value::Integer(a.into()),
        &Value::Integer(b.into()),
    )? {
        Value::Integer(n) => n.try_into().ok(),
        truth => Some((truth == Value::TRUE).into()),
    }
}

fn look_up(OperationTable { operation, cells }: &OperationTable, operands: &[Data]) -> Data {
    // The token of truth comes first, and its datum last.
    let swap = |is_truth, value: usize| if is_truth { Domain::FALSE - value } else { value };
    let mut positions = vec![0];
    for (domain, values) in operation.operands.iter().zip(operands) {
        let tokens = || values.iter().map(|&value| swap(domain.is_truth(), value as usize));
        positions = positions
            .iter()
            .flat_map(|at| tokens().map(move |t| at * domain.tokens.len() + t))
            .collect();
    }
    let results =
        positions.into_iter().map(|position| cells[position].results).reduce(|a, b| a | b);
    results
        .unwrap_or_default()
        .iter()
        .map(|token| swap(operation.result.is_truth(), token) as Datum)
        .collect()
}
