//! Writes look-ups: a switch on the operands' tokens, and a choice where a cell has several
//! outcomes.

use std::hash::Hash;

use indexmap::{IndexMap, IndexSet};

use super::conversions::Number;
use super::{Note, Writer};
use crate::abstraction::Token;
use crate::program::bir::{Binary, Builtin, Kind, Label, Local, Op, Operand, Scalar};
use crate::program::flow::Mode;

impl Writer<'_, '_> {
    /// A number's bits, as an integer.
    pub fn bits(&mut self, operand: Operand) -> Operand {
        match self.body.code.kind(operand) {
            Kind::Float => self.body.value(Builtin::Bits, &[operand], Scalar::Int),
            Kind::Double => self.body.value(Builtin::Bits, &[operand], Scalar::Long),
            _ => operand,
        }
    }

    /// For each cell of a table of these numbers, the token of each. A concrete number has none.
    pub fn combinations(&self, numbers: &[Number]) -> Vec<Vec<Option<Token>>> {
        numbers.iter().fold(vec![Vec::new()], |prefixes, number| {
            let tokens: Vec<_> = match number.sort {
                Some(sort) => (0..self.tables.sorts[sort].size()).map(Some).collect(),
                None => vec![None],
            };
            let mut longer = Vec::new();
            for prefix in prefixes {
                longer.extend(tokens.iter().map(|&token| [&prefix[..], &[token]].concat()));
            }
            longer
        })
    }

    /// `cells` has the outcomes for each of the [`Self::combinations`]. They are for the local
    /// `to`, or else for a test. `write` writes the code of one outcome, which must not fall
    /// through.
    pub fn look_up<T: Hash + Eq>(
        &mut self,
        numbers: &[Number],
        cells: &[Vec<T>],
        to: Option<Local>,
        mut write: impl FnMut(&mut Self, &T),
    ) {
        let (mut outcomes, mut choices) = (IndexMap::new(), IndexMap::new());
        let (mut cases, unreachable) = (Vec::new(), self.body.unreachable());
        for (tokens, cell) in self.combinations(numbers).into_iter().zip(cells) {
            let label = |outcome| *outcomes.entry(outcome).or_insert_with(|| self.body.label());
            let labels = Vec::from_iter(cell.iter().map(label).collect::<IndexSet<_>>());
            let label = match labels.len() {
                0 => continue,
                1 => labels[0],
                _ => *choices.entry(labels).or_insert_with(|| self.body.label()),
            };
            let digits =
                numbers.iter().zip(tokens).filter_map(|(number, token)| number.sort.zip(token));
            let sorts = &self.tables.sorts;
            let case = digits
                .fold(0, |case, (sort, token)| case * sorts[sort].size() + sorts[sort].code(token));
            cases.push((case as i32, label));
        }
        cases.sort_unstable();
        match cases[..] {
            [] => self.body.goto(unreachable),
            [(_, first), ..] if cases.iter().all(|&(_, label)| label == first) => {
                self.body.goto(first)
            }
            _ => {
                let index = self.index(numbers);
                self.body.effect(Op::Switch(cases.into(), unreachable), &[index]);
            }
        }
        for (labels, label) in choices {
            self.body.place(label);
            self.goto_any(&labels, to);
        }
        for (outcome, label) in outcomes {
            self.body.place(label);
            write(self, outcome);
        }
    }

    /// Computes which case of a look-up's switch the tokens select.
    fn index(&mut self, numbers: &[Number]) -> Operand {
        let mut index = None;
        for number in numbers {
            let Some(sort) = number.sort else { continue };
            let mut code = self.bits(number.operand);
            if self.body.code.kind(code) == Kind::Long {
                code = self.body.value(Op::Convert(Scalar::Int), &[code], Scalar::Int);
            }
            if let Some(earlier) = index {
                let size = Operand::Int(self.tables.sorts[sort].size() as i32);
                let row = self.body.binary(earlier, Binary::Mul, size);
                code = self.body.binary(row, Binary::Add, code);
            }
            index = Some(code);
        }
        index.expect("a table with two cells has an operand")
    }

    pub fn choose(&mut self, low: i32, high: Operand) -> Operand {
        // The checker counts a thread as blocked only if every choice blocks, which could hide a
        // deadlock.
        if self.flow.mode(self.site) == Mode::Guard {
            self.body.under_approximate(
                "a token does not tell whether a thread must wait; bind less, or more finely",
            );
        }
        self.body.value(Builtin::Choose, &[Operand::Int(low), high], Scalar::Int)
    }

    /// Jumps to any of the labels, which are outcomes for the local `to`, or else for a test.
    pub fn goto_any(&mut self, labels: &[Label], to: Option<Local>) {
        let chosen = self.choose(0, Operand::Int(labels.len() as i32 - 1));
        let op = Op::Switch((0..).zip(labels.iter().copied()).collect(), self.body.unreachable());
        self.body.note(Note::Decide(to));
        self.body.effect(op, &[chosen]);
    }
}
