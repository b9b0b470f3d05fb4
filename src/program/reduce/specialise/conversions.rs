//! Writes conversions: from a concrete number to its token, between the tokens of two abstractions,
//! and from a token to each number that it stands for.

use indexmap::IndexMap;

use super::tables::{Input, SortId};
use super::{Note, Term, WIDE, Writer, classify, value_of};
use crate::abstraction::{Token, TokenSet};
use crate::logic::concrete::Value;
use crate::program::bir::{Binary, Local, Op, Operand, Test};
use crate::program::flow::Interval;

/// An operand, with its sort if it holds a token, and its range if it is an integer.
#[derive(Clone, Copy)]
pub(super) struct Number {
    pub operand: Operand,
    pub sort: Option<SortId>,
    pub range: Option<Interval>,
}

impl Number {
    pub fn term(self) -> Term {
        match self.operand.local() {
            Some(local) if self.sort.is_some() => Term::Token(local),
            _ => Term::Concrete(self.operand),
        }
    }

    pub fn input(self) -> Input {
        self.sort.map_or(Input::Literal(self.operand), Input::Token)
    }
}

/// Consecutive values that a token stands for.
#[derive(PartialEq, Eq, Hash)]
struct Run {
    /// None, if no value of the token is known.
    bounds: Option<[i64; 2]>,
    /// The token has too many values, and its runs are only some of them.
    is_sample: bool,
}

impl Writer<'_, '_> {
    pub fn assign_token(&mut self, to: Local, sort: SortId, token: Token) {
        let sort = &self.tables.sorts[sort];
        let code = Operand::from_bits(sort.code(token) as u64, sort.kind).expect("it is a number");
        self.body.assign(to, Op::Copy, &[code]);
    }

    /// A number as a variable of this sort holds it, or a concrete one if there is none.
    pub fn coerce(&mut self, number: Number, sort: Option<SortId>, group: Option<usize>) -> Number {
        if number.sort == sort {
            return number;
        }
        let to = self.body.temporary_like(number.operand);
        match sort {
            Some(sort) => self.coerce_into(number, to, sort, group),
            None => self.concretise(number, to),
        }
        Number { operand: to.into(), sort, ..number }
    }

    /// Gives a local a number's token in this sort.
    pub fn coerce_into(&mut self, number: Number, to: Local, sort: SortId, group: Option<usize>) {
        self.body.note(Note::copy(to, number.term(), group));
        let wanted = &self.tables.sorts[sort];
        let possible = match (number.sort, number.operand.local()) {
            (None, None) => TokenSet::of(wanted.token_of(&value_of(number.operand))),
            _ => wanted.tokens_in(number.range),
        };
        if number.sort == Some(sort) {
            return self.body.assign(to, Op::Copy, &[number.operand]);
        } else if possible.len() == 1 {
            return self.assign_token(to, sort, possible.first().unwrap_or(0));
        }
        let done = self.body.label();
        let write = |writer: &mut Self, &token: &Token| {
            writer.assign_token(to, sort, token);
            writer.body.goto(done);
        };
        if number.sort.is_some() {
            let cells = self.tables.cells(&Op::Copy, &[number.input()], Some(sort));
            let cells: Vec<Vec<_>> =
                cells.iter().map(|cell| (cell.results & possible).iter().collect()).collect();
            self.look_up(&[number], &cells, Some(to), write);
        } else {
            let labels: IndexMap<_, _> =
                possible.iter().map(|token| (token, self.body.label())).collect();
            self.body.flush_notes();
            let classifier = &self.tables.sorts[sort].domain.classifier;
            let label = |token| labels[&token];
            if !classify(&mut self.body, classifier, number.operand, possible, label) {
                self.goto_any(&Vec::from_iter(labels.values().copied()), None);
            }
            for (token, label) in labels {
                self.body.place(label);
                write(self, &token);
            }
        }
        self.body.place(done);
    }

    /// The values that a number has if it has this token. Of too many, one for each piece of the
    /// token.
    fn runs(&self, number: Number, token: Token) -> Vec<Run> {
        let unknown = vec![Run { bounds: None, is_sample: true }];
        let (Some(sort), Some(range)) = (number.sort, number.range) else { return unknown };
        let sort = &self.tables.sorts[sort];
        let is_sample = sort.pieces(token, range).map(Interval::size).sum::<i128>() > WIDE;
        let members = |piece: Interval| -> Vec<i64> {
            let (middle, reach) =
                (0.clamp(piece.low, piece.high), if is_sample { 16 } else { WIDE });
            let members = ((middle - reach).max(piece.low)..=(middle + reach).min(piece.high))
                .filter(|&value| sort.token_of(&Value::Integer(value.into())) == token)
                .map(|value| value as i64);
            match is_sample {
                true => Vec::from_iter(members.min_by_key(|value| value.unsigned_abs())),
                false => members.collect(),
            }
        };
        let values: Vec<_> = sort.pieces(token, range).flat_map(members).collect();
        if values.is_empty() && is_sample {
            return unknown;
        }
        let runs = values.chunk_by(|value, next| value.checked_add(1) == Some(*next));
        runs.map(|run| Run { bounds: Some([run[0], run[run.len() - 1]]), is_sample }).collect()
    }

    /// Gives a local any value that a token stands for.
    fn concretise(&mut self, number: Number, to: Local) {
        let runs = |tokens: Vec<Option<Token>>| self.runs(number, tokens[0].unwrap_or(0));
        let cells: Vec<_> = self.combinations(&[number]).into_iter().map(runs).collect();
        let (done, kind) = (self.body.label(), self.body.code.kind(to));
        self.look_up(&[number], &cells, None, |writer, run| {
            if run.is_sample {
                writer.body.under_approximate("a token stands for many numbers, where the number itself is needed; bind less, or more finely");
            }
            let [low, high] = run.bounds.unwrap_or_default();
            if low == high {
                writer.body.assign(to, Op::Copy, &[Operand::integer(low, kind)]);
            } else {
                let more = writer.choose(0, Operand::Int((high - low) as i32));
                let more = writer.body.value(Op::Convert(kind.scalar()), &[more], kind.scalar());
                writer.body.assign(to, Op::Binary(Binary::Add), &[Operand::integer(low, kind), more]);
            }
            writer.body.note(Note::Require(number.term(), Test::Eq, Term::Concrete(to.into())));
            writer.body.goto(done);
        });
        self.body.place(done);
    }

    /// Any index that a token stands for. -1 stands for all that are too low, and `length` for too
    /// high.
    pub fn concretise_index(&mut self, number: Number, length: Operand) -> Operand {
        let (index, zero) = (self.choose(-1, length), Operand::Int(0));
        let (done, unreachable) = (self.body.label(), self.body.unreachable());
        let below = self.body.branch(index, Test::Lt, zero);
        let above = self.body.branch(index, Test::Eq, length);
        let range = Some(Interval::between(0, i32::MAX.into()));
        let within = Number { operand: index, sort: None, range };
        let token = self.coerce(within, number.sort, None);
        self.body.goto_if(token.operand, Test::Ne, number.operand, unreachable);
        self.body.note(Note::Require(number.term(), Test::Eq, Term::Concrete(index)));
        self.body.goto(done);
        for (label, test, limit) in [(below, Test::Lt, zero), (above, Test::Ge, length)] {
            self.body.place(label);
            let end = |hull: Interval| if test == Test::Lt { hull.low } else { hull.high } as i32;
            let ends = |tokens: Vec<_>| Vec::from_iter(self.hull(number, tokens[0]).map(end));
            let cells: Vec<_> = self.combinations(&[number]).into_iter().map(ends).collect();
            self.look_up(&[number], &cells, None, |writer, &end| {
                writer.body.goto_if(Operand::Int(end), test.opposite(), limit, unreachable);
                writer.body.note(Note::Require(number.term(), test, Term::Concrete(limit)));
                writer.body.goto(done);
            });
        }
        self.body.place(done);
        index
    }

    /// Of an integer, the range in which it lies if it has this token. None, if it cannot have it.
    pub fn hull(&self, number: Number, token: Option<Token>) -> Option<Interval> {
        let Some((sort, token)) = number.sort.zip(token) else { return number.range };
        self.tables.sorts[sort].pieces(token, number.range?).reduce(|hull, piece| hull.hull(&piece))
    }
}
