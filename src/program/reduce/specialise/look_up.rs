//! Writes look-ups: a switch on the operands' tokens, and a choice where a cell has several outcomes.

use std::hash::Hash;

use indexmap::{IndexMap, IndexSet};

use super::classify::classify;
use super::commands::Writer;
use super::numbers::value_of;
use super::tables::{Input, SortId};
use super::typing::WIDE;
use super::{Note, Term};
use crate::abstraction::{Token, TokenSet};
use crate::logic::concrete::Value;
use crate::program::bir::{Binary, Builtin, Kind, Local, Op, Operand, Scalar, Test};
use crate::program::flow::{Interval, Mode};
use crate::program::reduce::body::Label;

/// An operand, with its sort if it holds a token, and its range if it is an integer.
#[derive(Clone, Copy)]
pub(super) struct Number {
    pub operand: Operand,
    pub sort: Option<SortId>,
    pub range: Option<Interval>,
}

impl Number {
    pub fn term(self) -> Term {
        self.operand
            .local()
            .filter(|_| self.sort.is_some())
            .map_or(Term::Concrete(self.operand), Term::Token)
    }

    pub fn input(self) -> Input {
        self.sort.map_or(Input::Literal(self.operand), Input::Token)
    }
}

impl Writer<'_, '_> {
    /// How a token is stored.
    pub fn coded(&self, sort: SortId, token: Token, offset: i64) -> Operand {
        let sort = &self.tables.sorts[sort];
        let code = sort.code(token) as i64 + offset;
        match sort.kind {
            Kind::Float => Operand::Float(code as u32),
            Kind::Double => Operand::Double(code as u64),
            kind => Operand::integer(code, kind),
        }
    }

    /// A number's bits, as an integer.
    pub fn bits(&mut self, operand: Operand) -> Operand {
        match self.body.code.kind(operand) {
            Kind::Float => self.body.compute(Scalar::Int, Builtin::Bits, &[operand]),
            Kind::Double => self.body.compute(Scalar::Long, Builtin::Bits, &[operand]),
            _ => operand,
        }
    }

    /// The tokens of each cell of a table of these numbers. One that is no token has none.
    pub fn combinations(&self, numbers: &[Number]) -> Vec<Vec<Option<Token>>> {
        numbers.iter().fold(vec![Vec::new()], |all, number| {
            let tokens: Vec<_> = match number.sort {
                Some(sort) => (0..self.tables.sorts[sort].size()).map(Some).collect(),
                None => vec![None],
            };
            all.iter()
                .flat_map(|prefix| {
                    tokens.iter().map(move |&token| [&prefix[..], &[token]].concat())
                })
                .collect()
        })
    }

    /// `cells` is as [`Self::combinations`] gives them. `write` does not fall through.
    pub fn look_up<T: Hash + Eq>(
        &mut self,
        numbers: &[Number],
        cells: &[Vec<T>],
        to: Option<Local>,
        mut write: impl FnMut(&mut Self, &T),
    ) {
        let (mut outcomes, mut choices) = (IndexMap::new(), IndexMap::new());
        let (mut cases, nowhere) = (Vec::new(), self.body.nowhere());
        for (tokens, cell) in
            self.combinations(numbers).iter().zip(cells).filter(|(_, cell)| !cell.is_empty())
        {
            let labels = cell
                .iter()
                .map(|outcome| *outcomes.entry(outcome).or_insert_with(|| self.body.label()));
            let label = match Vec::from_iter(labels.collect::<IndexSet<_>>()) {
                all if all.len() == 1 => all[0],
                all => *choices.entry(all).or_insert_with(|| self.body.label()),
            };
            let both =
                numbers.iter().zip(tokens).filter_map(|(number, token)| number.sort.zip(*token));
            let sorts = &self.tables.sorts;
            cases.push((
                both.fold(0, |at, (sort, token)| at * sorts[sort].size() + sorts[sort].code(token))
                    as i32,
                label,
            ));
        }
        cases.sort_unstable();
        match cases[..] {
            [] => self.body.goto(nowhere),
            [first, ..] if cases.iter().all(|&(_, label)| label == first.1) => {
                self.body.goto(first.1)
            }
            _ => {
                let index = self.index(numbers);
                self.body.help(None, Op::Switch(cases.into(), nowhere), &[index]);
            }
        }
        for (labels, label) in choices {
            self.body.place(label);
            self.pick(&labels, to);
        }
        for (outcome, label) in outcomes {
            self.body.place(label);
            write(self, outcome);
        }
    }

    fn index(&mut self, numbers: &[Number]) -> Operand {
        let mut index = None;
        for (operand, sort) in
            numbers.iter().filter_map(|number| Some((number.operand, number.sort?)))
        {
            let mut code = self.bits(operand);
            if self.body.code.kind(code) == Kind::Long {
                code = self.body.compute(Scalar::Int, Op::Convert(Scalar::Int), &[code]);
            }
            if let Some(earlier) = index {
                let size = Operand::Int(self.tables.sorts[sort].size() as i32);
                let row = self.body.compute(Scalar::Int, Op::Binary(Binary::Mul), &[earlier, size]);
                code = self.body.compute(Scalar::Int, Op::Binary(Binary::Add), &[row, code]);
            }
            index = Some(code);
        }
        index.expect("a table with two cells has an operand")
    }

    /// A thread counts as blocked only if every way that it can choose is.
    pub fn choose(&mut self, bounds: [Operand; 2]) -> Operand {
        if self.flow.mode(self.site) == Mode::Guard {
            self.body.under_approximate(
                "a token does not tell whether a thread must wait; bind less, or more finely",
            );
        }
        self.body.compute(Scalar::Int, Builtin::Choose, &bounds)
    }

    fn pick(&mut self, labels: &[Label], to: Option<Local>) {
        let chosen = self.choose([Operand::Int(0), Operand::Int(labels.len() as i32 - 1)]);
        let op = Op::Switch((0..).zip(labels.iter().copied()).collect(), self.body.nowhere());
        self.body.note(Note::Decide(to));
        self.body.help(None, op, &[chosen]);
    }

    /// Gives a local one of a cell's tokens, and goes on.
    pub fn assign_tokens(
        &mut self,
        numbers: &[Number],
        cells: &[TokenSet],
        to: Local,
        sort: SortId,
    ) {
        let (cells, done) =
            (Vec::from_iter(cells.iter().map(|cell| cell.iter().collect())), self.body.label());
        self.look_up(numbers, &cells, Some(to), |writer, &token| {
            writer.body.help(Some(to), Op::Copy, &[writer.coded(sort, token, 0)]);
            writer.body.goto(done);
        });
        self.body.place(done);
    }

    /// Jumps to the label of a concrete number's token.
    fn classify(&mut self, number: Number, sort: SortId, labels: &IndexMap<Token, Label>) {
        let classifier = &self.tables.sorts[sort].domain.classifier;
        let possible = labels.keys().copied().collect();
        if !classify(&mut self.body, classifier, number.operand, possible, |token| labels[&token]) {
            self.pick(&Vec::from_iter(labels.values().copied()), None);
        }
    }

    /// Gives a local the token of a number, in its own sort.
    pub fn coerce_into(&mut self, number: Number, to: Local, sort: SortId, group: Option<usize>) {
        self.body.note(Note::Define(to, Op::Copy, vec![number.term()], group));
        let wanted = &self.tables.sorts[sort];
        let possible = match (number.sort, number.operand.local()) {
            (None, None) => TokenSet::of(wanted.token_of(&value_of(number.operand))),
            _ => wanted.tokens_in(number.range),
        };
        match number.sort {
            Some(given) if given == sort => self.body.help(Some(to), Op::Copy, &[number.operand]),
            _ if possible.len() == 1 => {
                self.body.help(
                    Some(to),
                    Op::Copy,
                    &[self.coded(sort, possible.first().unwrap_or(0), 0)],
                );
            }
            Some(_) => {
                let cells = self.tables.cells(&Op::Copy, &[number.input()], Some(sort));
                self.assign_tokens(
                    &[number],
                    &Vec::from_iter(cells.iter().map(|cell| cell.results & possible)),
                    to,
                    sort,
                );
            }
            None => {
                let labels = possible.iter().map(|token| (token, self.body.label())).collect();
                self.body.flush();
                self.classify(number, sort, &labels);
                let done = self.body.label();
                for (token, label) in labels {
                    self.body.place(label);
                    self.body.help(Some(to), Op::Copy, &[self.coded(sort, token, 0)]);
                    self.body.goto(done);
                }
                self.body.place(done);
            }
        }
    }

    /// A number as a variable of this sort holds it, or a concrete one if there is none.
    pub fn coerce(&mut self, number: Number, sort: Option<SortId>, group: Option<usize>) -> Number {
        if number.sort == sort {
            return number;
        }
        let to = self.body.code.temporary(self.body.code.kind(number.operand).scalar());
        match sort {
            Some(sort) => self.coerce_into(number, to, sort, group),
            None => self.concretise(number, to),
        }
        Number { operand: to.into(), sort, ..number }
    }

    /// Runs of the values that a token stands for. False, if they are only some of too many.
    fn values(&self, number: Number, token: Token) -> (Vec<(i64, i64)>, bool) {
        let (Some(sort), Some(range)) = (number.sort, number.range) else {
            return (Vec::new(), false);
        };
        let sort = &self.tables.sorts[sort];
        let is_whole = sort.pieces(token, range).map(Interval::size).sum::<i128>() <= WIDE;
        let some = |piece: Interval| {
            let middle = 0.clamp(piece.low, piece.high);
            let reach = if is_whole { WIDE } else { 16 };
            let all = (middle - reach).max(piece.low)..=(middle + reach).min(piece.high);
            let members =
                all.filter(|&value| sort.token_of(&Value::Integer(value.into())) == token);
            let mut values: Vec<_> = members.map(|value| value as i64).collect();
            if !is_whole {
                values.sort_by_key(|value| value.unsigned_abs());
                values.truncate(1);
            }
            values
        };
        let all: Vec<_> = sort.pieces(token, range).flat_map(some).collect();
        let runs = all
            .chunk_by(|a, b| a.checked_add(1) == Some(*b))
            .map(|run| (run[0], run[run.len() - 1]));
        (runs.collect(), is_whole)
    }

    /// Gives a local each value that a token stands for.
    fn concretise(&mut self, number: Number, to: Local) {
        let outcomes = |tokens: &Vec<Option<Token>>| {
            let (runs, is_whole) = self.values(number, tokens[0].unwrap_or(0));
            let unknown = (runs.is_empty() && !is_whole).then_some((None, false));
            runs.into_iter().map(|run| (Some(run), is_whole)).chain(unknown).collect()
        };
        let cells: Vec<Vec<_>> = self.combinations(&[number]).iter().map(outcomes).collect();
        let (done, kind) = (self.body.label(), self.body.code.kind(to));
        self.look_up(&[number], &cells, None, |writer, &(run, is_whole)| {
            if !is_whole {
                writer.body.under_approximate("a token stands for many numbers, where the number itself is needed; bind less, or more finely");
            }
            let (low, high) = run.unwrap_or_default();
            let bounds = [low, high].map(|bound| Operand::integer(bound, kind));
            match low == high {
                true => writer.body.help(Some(to), Op::Copy, &bounds[..1]),
                false => {
                    let more = writer.choose([Operand::Int(0), Operand::Int((high - low) as i32)]);
                    let more = writer.body.compute(kind.scalar(), Op::Convert(kind.scalar()), &[more]);
                    writer.body.help(Some(to), Op::Binary(Binary::Add), &[bounds[0], more]);
                }
            }
            writer.body.note(Note::Require(Test::Eq, number.term(), Term::Concrete(to.into())));
            writer.body.goto(done);
        });
        self.body.place(done);
    }

    /// Each index that a token stands for, with one for all that are too low and one for too high.
    pub fn concretise_index(&mut self, number: Number, sort: SortId, length: Operand) -> Operand {
        let (index, done) = (self.choose([Operand::Int(-1), length]), self.body.label());
        let (below, above, nowhere) = (self.body.label(), self.body.label(), self.body.nowhere());
        self.body.help(None, Op::Branch(Test::Lt, below), &[index, Operand::Int(0)]);
        self.body.help(None, Op::Branch(Test::Eq, above), &[index, length]);
        let within = Number {
            operand: index,
            sort: None,
            range: Some(Interval::between(0, i32::MAX.into())),
        };
        let token = self.coerce(within, Some(sort), None);
        self.body.help(None, Op::Branch(Test::Ne, nowhere), &[token.operand, number.operand]);
        self.body.note(Note::Require(Test::Eq, number.term(), Term::Concrete(index)));
        self.body.goto(done);
        for (label, test, limit) in [(below, Test::Lt, Operand::Int(0)), (above, Test::Ge, length)]
        {
            self.body.place(label);
            let end = |tokens: &Vec<_>| {
                let hull = self.hull(number, tokens[0]);
                Vec::from_iter(
                    hull.map(|hull| if test == Test::Lt { hull.low } else { hull.high } as i32),
                )
            };
            let ends: Vec<_> = self.combinations(&[number]).iter().map(end).collect();
            self.look_up(&[number], &ends, None, |writer, &end| {
                writer.body.help(
                    None,
                    Op::Branch(test.opposite(), nowhere),
                    &[Operand::Int(end), limit],
                );
                writer.body.note(Note::Require(test, number.term(), Term::Concrete(limit)));
                writer.body.goto(done);
            });
        }
        self.body.place(done);
        index
    }

    /// Of an integer, the range in which it lies if it has this token. None, if it cannot have it.
    pub fn hull(&self, number: Number, token: Option<Token>) -> Option<Interval> {
        match number.sort.zip(token) {
            Some((sort, token)) => {
                self.tables.sorts[sort].pieces(token, number.range?).reduce(|a, b| a.hull(&b))
            }
            None => number.range,
        }
    }
}
