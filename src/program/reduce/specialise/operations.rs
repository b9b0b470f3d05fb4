//! Rewrites arithmetic, tests and choices on tokens.
//!
//! A cell of a table is cut down to what the ranges of the operands allow. So a result that needs an
//! overflow goes where there can be none.

use super::commands::Writer;
use super::graph::few_results;
use super::look_up::Number;
use super::tables::SortId;
use super::typing::WIDE;
use super::{Note, Term};
use crate::abstraction::{Cell, Domain, Token, TokenSet};
use crate::logic::concrete::Value;
use crate::program::bir::{Binary, Builtin, Command, Local, Op, Operand, Test, Trap};
use crate::program::flow::{Interval, Mode};
use crate::program::reduce::Source;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Outcome {
    Token(Token),
    Value(i64),
    Trap,
}

/// A cell, with the range of each operand if they are integers.
type Row = (Cell, Vec<Interval>);

impl Writer<'_, '_> {
    /// Says whether the code falls through. None, if the command is no operation on tokens.
    pub(super) fn operation(&mut self, op: &Op) -> Option<bool> {
        let (flow, site, old) = (self.flow, self.site, self.flow.command(self.site));
        let is_operation = matches!(
            op,
            Op::Copy
                | Op::Binary(_)
                | Op::Convert(_)
                | Op::Math(_)
                | Op::Branch(..)
                | Op::Switch(..)
                | Op::Builtin(Builtin::Neg | Builtin::Bits | Builtin::Choose)
        );
        let mut numbers: Vec<_> =
            (0..old.operands.len()).filter(|_| is_operation).map(|at| self.number(at)).collect();
        let (wanted, group) = self.sort_of(self.result());
        let is_input = *op == Builtin::Choose.into()
            && (group.is_some()
                || flow.exact_result(site).is_some_and(|range| range.size() > WIDE));
        let lead = numbers.iter().find_map(|number| number.sort).or(wanted.filter(|_| is_input))?;
        // The step that stands for the old command, which a replay waits for.
        let (here, terms) =
            (self.body.label(), Vec::from_iter(numbers.iter().map(|number| number.term())));
        let result = old.to.map(|to| self.body.code.temporary(self.body.code.kind(to).scalar()));
        if let Some(to) = result {
            self.body.note(match op {
                Op::Builtin(Builtin::Choose) => Note::Input(to, [terms[0], terms[1]], group),
                _ => Note::Define(to, op.clone(), terms.clone(), group),
            });
        }
        self.body.push(Command::new(None, Op::Goto(here), &[]), Source::at(site.at));
        self.body.place(here);
        let lead_group =
            (0..numbers.len()).find_map(|at| self.sort_of(self.graph.operand(flow, site, at)).1);
        for number in numbers
            .iter_mut()
            .filter(|number| number.sort.is_none() && number.operand.local().is_some())
        {
            let sort = self
                .tables
                .sort(self.tables.sorts[lead].family, self.body.code.kind(number.operand));
            *number = self.coerce(*number, Some(sort), lead_group);
        }
        let (Some(to), Some(result)) = (old.to, result) else {
            match *op {
                Op::Switch(ref cases, default) => self.switch(numbers[0], lead, cases, default),
                _ => self.branch(op, &numbers),
            }
            return Some(false);
        };
        let kind = self.body.code.kind(to);
        let natural = self.tables.sort(self.tables.sorts[lead].family, kind);
        let few = few_results(flow, site);
        let is_concrete = few.is_some() || matches!(op, Op::Binary(op) if op.is_comparison());
        let sort = wanted.filter(|_| !is_concrete).unwrap_or(natural);
        let cells = match *op {
            Op::Copy => {
                self.coerce_into(numbers[0], result, sort, group);
                None
            }
            Op::Binary(op) if op.is_comparison() => Some(self.orders(op, &numbers)),
            Op::Builtin(Builtin::Choose) => Some(self.inputs(&numbers, sort)),
            _ => Some(self.results(op, &numbers, sort, few.as_deref())),
        };
        cells.into_iter().for_each(|cells| self.assign(op, &numbers, &cells, result, sort));
        let range = kind.is_integer().then(|| self.whole(to));
        let number =
            Number { operand: result.into(), sort: Some(sort).filter(|_| !is_concrete), range };
        self.deliver(number, to);
        Some(true)
    }

    /// None for a cell whose tokens the operands cannot have here.
    fn rows(&mut self, op: &Op, numbers: &[Number], result: Option<SortId>) -> Vec<Option<Row>> {
        let cells = self.tables.cells(
            op,
            &Vec::from_iter(numbers.iter().map(|number| number.input())),
            result,
        );
        let row = |(cell, tokens): (Cell, Vec<_>)| {
            let integers = numbers.iter().zip(tokens).filter(|(number, _)| number.range.is_some());
            Some((
                cell,
                integers.map(|(number, token)| self.hull(*number, token)).collect::<Option<_>>()?,
            ))
        };
        cells.into_iter().zip(self.combinations(numbers)).map(row).collect()
    }

    /// For each cell, whether a test can pass, and whether it can fail.
    fn truths(&mut self, test: Test, numbers: &[Number]) -> Vec<[bool; 2]> {
        let truths = |(cell, ranges): Row| {
            [(Domain::TRUE, test), (Domain::FALSE, test.opposite())].map(|(token, test)| {
                cell.results.contains(token)
                    && !matches!(ranges[..], [a, b] if a.passing(test, b).is_none())
            })
        };
        self.rows(&Op::Branch(test, 0), numbers, None)
            .into_iter()
            .map(|row| row.map(truths).unwrap_or_default())
            .collect()
    }

    fn branch(&mut self, op: &Op, numbers: &[Number]) {
        let &Op::Branch(test, target) = op else {
            unreachable!("no other operation lacks a result")
        };
        let ways = [(test, target), (test.opposite(), self.site.at as u32 + 1)];
        let next = &self.flow.step(self.site).next;
        let open = |truths: [bool; 2]| {
            (0..2).filter(|&at| truths[at] && next.contains(&ways[at].1)).collect()
        };
        let cells: Vec<Vec<_>> = self.truths(test, numbers).into_iter().map(open).collect();
        self.look_up(numbers, &cells, None, |writer, &way| {
            writer.body.note(Note::Require(ways[way].0, numbers[0].term(), numbers[1].term()));
            writer.body.goto(ways[way].1);
        });
    }

    fn switch(&mut self, number: Number, sort: SortId, cases: &[(i32, u32)], default: u32) {
        let (domain, range) = (&self.tables.sorts[sort], number.range.expect("it is an `int`"));
        let ways = |token| {
            let possible = cases.iter().filter(|case| range.contains(&case.0.into()));
            let mut all: Vec<_> = possible
                .filter(|case| domain.token_of(&Value::Integer(case.0.into())) == token)
                .map(Some)
                .collect();
            all.extend(
                (domain.pieces(token, range).map(Interval::size).sum::<i128>() > all.len() as i128)
                    .then_some(None),
            );
            all
        };
        let cells: Vec<_> = (0..domain.size()).map(ways).collect();
        self.look_up(&[number], &cells, None, |writer, &case| {
            let (test, about) =
                case.map_or((Test::Ne, cases), |taken| (Test::Eq, std::slice::from_ref(taken)));
            for taken in about {
                writer.body.note(Note::Require(
                    test,
                    number.term(),
                    Term::Concrete(Operand::Int(taken.0)),
                ));
            }
            let target = writer.target(case.map_or(default, |&(_, target)| target));
            writer.body.goto(target);
        });
    }

    fn orders(&mut self, op: Binary, numbers: &[Number]) -> Vec<Vec<Outcome>> {
        let [below, equal, above, at_most, at_least] =
            [Test::Lt, Test::Eq, Test::Gt, Test::Le, Test::Ge]
                .map(|test| self.truths(test, numbers));
        let unordered = if op == Binary::CompareLow { -1 } else { 1 };
        let cell = |at: usize| {
            let is_unordered = numbers[0].range.is_none() && at_most[at][1] && at_least[at][1];
            let all = [
                (-1, below[at][0]),
                (0, equal[at][0]),
                (1, above[at][0]),
                (unordered, is_unordered),
            ];
            all.into_iter()
                .filter(|&(_, is_possible)| is_possible)
                .map(|(order, _)| Outcome::Value(order))
                .collect()
        };
        (0..below.len()).map(cell).collect()
    }

    fn inputs(&mut self, bounds: &[Number], sort: SortId) -> Vec<Vec<Outcome>> {
        let cell = |tokens: &Vec<_>| {
            let ends = self.hull(bounds[0], tokens[0]).zip(self.hull(bounds[1], tokens[1]));
            let range = ends.and_then(|(lowest, highest)| {
                Interval::between(lowest.low, highest.high).non_empty()
            });
            let all = range
                .map_or(TokenSet::EMPTY, |range| self.tables.sorts[sort].tokens_in(Some(range)));
            all.iter().map(Outcome::Token).collect()
        };
        self.combinations(bounds).iter().map(cell).collect()
    }

    /// With `few`, the results are those values.
    fn results(
        &mut self,
        op: &Op,
        numbers: &[Number],
        sort: SortId,
        few: Option<&[i64]>,
    ) -> Vec<Vec<Outcome>> {
        let (rows, flow) = (self.rows(op, numbers, Some(sort)), self.flow);
        let (sort, code) = (&self.tables.sorts[sort], flow.code(self.site.instance));
        let may_trap = matches!(op, Op::Binary(op) if op.traps_on(sort.kind))
            && (flow.mode(self.site) == Mode::Test
                || flow.step(self.site).traps.contains(&Trap::Division));
        let cell = |(cell, ranges): Row| {
            let exact =
                Interval::result(code, flow.command(self.site), |at| ranges.get(at).copied());
            let exact = exact.filter(|exact| exact.fits(sort.kind));
            let mut tokens = cell.results & sort.tokens_in(exact);
            if exact.is_some() && !matches!(op, Op::Convert(_)) {
                tokens = tokens - cell.overflow_only;
            }
            let is_possible = |value: &&i64| {
                exact.is_none_or(|range| range.contains(&(**value).into()))
                    && tokens.contains(sort.token_of(&Value::Integer((**value).into())))
            };
            let mut all: Vec<_> = match few {
                Some(few) => {
                    few.iter().filter(is_possible).map(|&value| Outcome::Value(value)).collect()
                }
                None => tokens.iter().map(Outcome::Token).collect(),
            };
            all.extend((may_trap && cell.traps && ranges[1].contains(&0)).then_some(Outcome::Trap));
            all
        };
        rows.into_iter().map(|row| row.map(cell).unwrap_or_default()).collect()
    }

    fn assign(
        &mut self,
        op: &Op,
        numbers: &[Number],
        cells: &[Vec<Outcome>],
        to: Local,
        sort: SortId,
    ) {
        let (kind, done) = (self.body.code.kind(to), self.body.label());
        let divisor = matches!(op, Op::Binary(op) if op.traps_on(kind)).then(|| numbers[1].term());
        let zero = Operand::zero(kind);
        self.look_up(numbers, cells, Some(to), |writer, &outcome| {
            let test = if outcome == Outcome::Trap { Test::Eq } else { Test::Ne };
            divisor.into_iter().for_each(|divisor| {
                writer.body.note(Note::Require(test, divisor, Term::Concrete(zero)))
            });
            match outcome {
                Outcome::Token(token) => {
                    writer.body.help(Some(to), Op::Copy, &[writer.coded(sort, token, 0)])
                }
                Outcome::Value(value) => {
                    let value = Operand::integer(value, kind);
                    writer.body.note(Note::Require(
                        Test::Eq,
                        Term::Token(to),
                        Term::Concrete(value),
                    ));
                    writer.body.help(Some(to), Op::Copy, &[value]);
                }
                Outcome::Trap if writer.flow.mode(writer.site) == Mode::Test => {
                    return writer.body.help(None, Op::Return, &[Operand::Int(0)]);
                }
                Outcome::Trap => writer
                    .guarded(Command::new(Some(to), op.clone(), &[zero, zero]), Source::default()),
            }
            writer.body.goto(done);
        });
        self.body.place(done);
    }
}
