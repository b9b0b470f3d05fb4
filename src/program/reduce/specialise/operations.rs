//! Rewrites arithmetic, tests and choices on tokens as look-ups in tables.
//!
//! A cell of a table is cut down to what the ranges of the operands allow. So a result that needs
//! an overflow is dropped where there can be none.

use super::conversions::Number;
use super::graph::{few_results, is_arithmetic};
use super::{Note, SortId, Term, WIDE, Writer};
use crate::abstraction::{Cell, Domain, Token, TokenSet};
use crate::logic::concrete::Value;
use crate::program::bir::{Binary, Builtin, Command, Local, Op, Operand, Test, Trap};
use crate::program::flow::{Interval, Mode};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Outcome {
    Token(Token),
    Value(i64),
    Trap,
}

/// A cell whose tokens the operands may have.
struct Row {
    cell: Cell,
    /// Of each operand, if they are integers.
    ranges: Vec<Interval>,
}

/// What a test may do in one cell.
#[derive(Clone, Copy, Default)]
struct Truths {
    may_pass: bool,
    may_fail: bool,
}

impl Writer<'_, '_> {
    /// Says whether the code falls through. None, if the command is no operation on tokens.
    pub(super) fn operation(&mut self, op: &Op) -> Option<bool> {
        let (flow, site, old) = (self.flow, self.site, self.flow.command(self.site));
        (is_arithmetic(op) || matches!(op, Op::Branch(..) | Op::Switch(..))).then_some(())?;
        let mut numbers: Vec<_> = (0..old.operands.len()).map(|at| self.number(at)).collect();
        let (wanted, group) = (self.sort_of(self.result()), self.group_of(self.result()));
        let is_choice = *op == Builtin::Choose.into();
        let is_wide = || flow.exact_result(site).is_some_and(|range| range.size() > WIDE);
        let is_input = is_choice && (group.is_some() || is_wide());
        let first_sort =
            numbers.iter().find_map(|number| number.sort).or(wanted.filter(|_| is_input))?;
        let family = self.tables.sorts[first_sort].family;

        let result = old.to.map(|to| self.body.temporary_like(to));
        if let Some(to) = result {
            let operands: Vec<_> = numbers.iter().map(|number| number.term()).collect();
            self.body.note(match is_choice {
                true => Note::Input { to, bounds: [operands[0], operands[1]], group },
                false => Note::Define { to, op: op.clone(), operands, group },
            });
        }
        // A replay needs one step that stands for the old command.
        let next = self.body.label();
        self.body.push_for(site.at, Command::new(None, Op::Goto(next), &[]));
        self.body.place(next);

        let operands_group =
            (0..numbers.len()).find_map(|at| self.group_of(self.graph.operand(flow, site, at)));
        for number in &mut numbers {
            if number.sort.is_none() && number.operand.local().is_some() {
                let sort = self.tables.sort(family, self.body.code.kind(number.operand));
                *number = self.coerce(*number, Some(sort), operands_group);
            }
        }
        let (Some(to), Some(result)) = (old.to, result) else {
            match *op {
                Op::Switch(ref cases, default) => {
                    self.switch(numbers[0], first_sort, cases, default)
                }
                Op::Branch(test, target) => self.branch(test, target, &numbers),
                _ => unreachable!("no other operation lacks a result"),
            }
            return Some(false);
        };
        let inherited = self.tables.sort(family, self.body.code.kind(to));
        let few = few_results(flow, site);
        let is_concrete = few.is_some() || matches!(op, Op::Binary(op) if op.is_comparison());
        let sort = wanted.filter(|_| !is_concrete).unwrap_or(inherited);
        if *op == Op::Copy {
            self.coerce_into(numbers[0], result, sort, group);
        } else {
            let cells = match *op {
                Op::Binary(op) if op.is_comparison() => self.orders(op, &numbers),
                _ if is_choice => self.inputs(&numbers, sort),
                _ => self.results(op, &numbers, sort, few.as_deref()),
            };
            self.assign(op, &numbers, &cells, result, sort);
        }
        self.deliver(self.result_in(result, (!is_concrete).then_some(sort)), to);
        Some(true)
    }

    /// One for each cell. None, if the operands cannot have its tokens here.
    fn rows(&mut self, op: &Op, numbers: &[Number], result: Option<SortId>) -> Vec<Option<Row>> {
        let inputs: Vec<_> = numbers.iter().map(|number| number.input()).collect();
        let cells = self.tables.cells(op, &inputs, result);
        let row = |(cell, tokens): (Cell, Vec<_>)| {
            let integers = numbers.iter().zip(tokens).filter(|(number, _)| number.range.is_some());
            let ranges = integers.map(|(&number, token)| self.hull(number, token));
            Some(Row { cell, ranges: ranges.collect::<Option<_>>()? })
        };
        cells.into_iter().zip(self.combinations(numbers)).map(row).collect()
    }

    fn truths(&mut self, test: Test, numbers: &[Number]) -> Vec<Truths> {
        let truths = |Row { cell, ranges }| {
            let may = |token, test| {
                cell.results.contains(token)
                    && !matches!(ranges[..], [left, right] if left.passing(test, right).is_none())
            };
            let may_fail = may(Domain::FALSE, test.opposite());
            Truths { may_pass: may(Domain::TRUE, test), may_fail }
        };
        let rows = self.rows(&Op::Branch(test, 0), numbers, None);
        rows.into_iter().map(|row| row.map(truths).unwrap_or_default()).collect()
    }

    fn branch(&mut self, test: Test, target: u32, numbers: &[Number]) {
        let (successors, following) = (&self.flow.step(self.site).next, self.site.at as u32 + 1);
        let edges = |truths: Truths| {
            let passed = truths.may_pass.then_some((test, target));
            let failed = truths.may_fail.then_some((test.opposite(), following));
            passed.into_iter().chain(failed).filter(|(_, next)| successors.contains(next)).collect()
        };
        let cells: Vec<Vec<_>> = self.truths(test, numbers).into_iter().map(edges).collect();
        self.look_up(numbers, &cells, None, |writer, &(test, next)| {
            writer.body.note(Note::Require(numbers[0].term(), test, numbers[1].term()));
            writer.body.goto(next);
        });
    }

    fn switch(&mut self, number: Number, sort: SortId, cases: &[(i32, u32)], default: u32) {
        let (sort, range) = (&self.tables.sorts[sort], number.range.expect("it is an `int`"));
        // None is the default.
        let cases_of = |token| {
            let has_token = |&&(value, _): &&(i32, u32)| {
                range.contains(&value.into())
                    && sort.token_of(&Value::Integer(value.into())) == token
            };
            let mut taken: Vec<_> = cases.iter().filter(has_token).map(Some).collect();
            if sort.pieces(token, range).map(Interval::size).sum::<i128>() > taken.len() as i128 {
                taken.push(None);
            }
            taken
        };
        let cells: Vec<_> = (0..sort.size()).map(cases_of).collect();
        self.look_up(&[number], &cells, None, |writer, &taken| {
            let (test, compared) =
                taken.map_or((Test::Ne, cases), |case| (Test::Eq, std::slice::from_ref(case)));
            for &(value, _) in compared {
                let value = Term::Concrete(Operand::Int(value));
                writer.body.note(Note::Require(number.term(), test, value));
            }
            let label = writer.target(taken.map_or(default, |&(_, target)| target));
            writer.body.goto(label);
        });
    }

    /// The outcomes of a three-way comparison.
    fn orders(&mut self, op: Binary, numbers: &[Number]) -> Vec<Vec<Outcome>> {
        let [below, equal, above, at_most, at_least] =
            [Test::Lt, Test::Eq, Test::Gt, Test::Le, Test::Ge]
                .map(|test| self.truths(test, numbers));
        let unordered = if op == Binary::CompareLow { -1 } else { 1 };
        let cell = |at: usize| {
            let may_be_nan =
                numbers[0].range.is_none() && at_most[at].may_fail && at_least[at].may_fail;
            let possible = [below[at].may_pass, equal[at].may_pass, above[at].may_pass, may_be_nan];
            let orders = [-1, 0, 1, unordered].into_iter().zip(possible);
            orders.filter_map(|(order, may)| may.then_some(Outcome::Value(order))).collect()
        };
        (0..below.len()).map(cell).collect()
    }

    /// The outcomes of a `choose`.
    fn inputs(&mut self, bounds: &[Number], sort: SortId) -> Vec<Vec<Outcome>> {
        let cell = |tokens: &Vec<_>| {
            let ends = self.hull(bounds[0], tokens[0]).zip(self.hull(bounds[1], tokens[1]));
            let range = ends.and_then(|(lowest, highest)| {
                Interval::between(lowest.low, highest.high).non_empty()
            });
            let chosen =
                range.map_or(TokenSet::EMPTY, |_| self.tables.sorts[sort].tokens_in(range));
            chosen.iter().map(Outcome::Token).collect()
        };
        self.combinations(bounds).iter().map(cell).collect()
    }

    /// The outcomes of arithmetic: tokens, or with `few` those of these values that are possible.
    fn results(
        &mut self,
        op: &Op,
        numbers: &[Number],
        sort: SortId,
        few: Option<&[i64]>,
    ) -> Vec<Vec<Outcome>> {
        let (rows, flow, site) = (self.rows(op, numbers, Some(sort)), self.flow, self.site);
        let (sort, code) = (&self.tables.sorts[sort], flow.code(site.instance));
        let may_trap = matches!(op, Op::Binary(op) if op.traps_on(sort.kind))
            && (flow.mode(site) == Mode::Test || flow.step(site).traps.contains(&Trap::Division));
        let outcomes = |Row { cell, ranges }| {
            let exact = Interval::result(code, flow.command(site), |at| ranges.get(at).copied());
            let exact = exact.filter(|exact| exact.fits(sort.kind));
            let mut tokens = cell.results & sort.tokens_in(exact);
            if exact.is_some() && !matches!(op, Op::Convert(_)) {
                tokens = tokens - cell.overflow_only;
            }
            let is_possible = |&value: &i64| {
                exact.is_none_or(|range| range.contains(&value.into()))
                    && tokens.contains(sort.token_of(&Value::Integer(value.into())))
            };
            let mut outcomes: Vec<_> = match few {
                Some(few) => few.iter().copied().filter(is_possible).map(Outcome::Value).collect(),
                None => tokens.iter().map(Outcome::Token).collect(),
            };
            if may_trap && cell.traps && ranges[1].contains(&0) {
                outcomes.push(Outcome::Trap);
            }
            outcomes
        };
        rows.into_iter().map(|row| row.map(outcomes).unwrap_or_default()).collect()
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
        let zero = Operand::zero(kind);
        self.look_up(numbers, cells, Some(to), |writer, &outcome| {
            if matches!(op, Op::Binary(op) if op.traps_on(kind)) {
                let test = if outcome == Outcome::Trap { Test::Eq } else { Test::Ne };
                writer.body.note(Note::Require(numbers[1].term(), test, Term::Concrete(zero)));
            }
            match outcome {
                Outcome::Token(token) => writer.assign_token(to, sort, token),
                Outcome::Value(value) => {
                    let value = Operand::integer(value, kind);
                    let is_equal = Note::Require(Term::Token(to), Test::Eq, Term::Concrete(value));
                    writer.body.note(is_equal);
                    writer.body.assign(to, Op::Copy, &[value]);
                }
                Outcome::Trap if writer.flow.mode(writer.site) == Mode::Test => {
                    return writer.body.effect(Op::Return, &[Operand::Int(0)]);
                }
                Outcome::Trap => {
                    let division = writer.guarded(Some(to), op.clone(), &[zero, zero]);
                    writer.body.push(division);
                }
            }
            writer.body.goto(done);
        });
        self.body.place(done);
    }
}
