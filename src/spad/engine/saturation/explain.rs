//! Reconstructs a witness from a solution: the initial term and the rules that put a path in it.

use super::{Cause, Letter, Paths, Saturation, UpdateId};
use crate::spad::engine::{MAX_STEPS, Move, Space};
use crate::spad::{Budget, Budgeted, Stop, TermId};

const MAX_RECURSION: usize = 50_000;

impl<P: Paths> Saturation<P> {
    /// The initial term and the moves of a path that the update's value has.
    pub fn explain(
        &self,
        update: UpdateId,
        word: &[Letter],
        space: &mut Space,
        budget: &mut Budget,
    ) -> Budgeted<(TermId, Vec<Move>)> {
        let mut moves = Vec::new();
        let start =
            Explainer { solution: self, space, budget }.explain(update, word, &mut moves, 0)?;
        Ok((start, moves))
    }
}

struct Explainer<'a, 'p, P: Paths> {
    solution: &'a Saturation<P>,
    space: &'a mut Space<'p>,
    budget: &'a mut Budget,
}

impl<P: Paths> Explainer<'_, '_, P> {
    fn explain(
        &mut self,
        mut update: UpdateId,
        word: &[Letter],
        moves: &mut Vec<Move>,
        depth: usize,
    ) -> Budgeted<TermId> {
        let solution = self.solution;
        self.budget.spend(2)?;
        if depth > MAX_RECURSION || moves.len() > MAX_STEPS {
            return Err(Stop::TooLarge);
        }
        // The first update that has the word rests on earlier ones alone, so this ends.
        let has = |set, word: &[Letter]| solution.paths.contains(set, word);
        let earlier = |update: UpdateId| solution.updates[update].previous;
        while let Some(earlier) = earlier(update).filter(|&at| has(solution.value(at), word)) {
            update = earlier;
        }
        let split = |a, b| {
            let mut ways = (0..=word.len()).map(|length| word.split_at(length));
            ways.find(|(first, rest)| has(a, first) && has(b, rest))
                .expect("the update added the word")
        };
        match solution.updates[update].cause {
            Cause::Still(term) => Ok(term),
            Cause::Same(inner) => self.explain(inner, word, moves, depth + 1),
            Cause::Rule { process, rule, paths, then } => {
                moves.push(Move::alone(rule));
                let (_, rest) = split(paths, solution.value(then));
                self.explain(then, rest, moves, depth + 1)?;
                Ok(process)
            }
            Cause::Chain(a, b) => {
                let (first, rest) = split(solution.value(a), solution.value(b));
                let first = self.explain(a, first, moves, depth + 1)?;
                let second = self.explain(b, rest, moves, depth + 1)?;
                self.space.rules.terms.chain(first, second)
            }
            Cause::Above(inner, below) => {
                let first = self.explain(inner, word, moves, depth + 1)?;
                self.space.rules.terms.chain(first, below)
            }
            Cause::Beside(a, b) => self.interleave([a, b], word, moves, depth + 1),
        }
    }

    fn interleave(
        &mut self,
        sides: [UpdateId; 2],
        word: &[Letter],
        moves: &mut Vec<Move>,
        depth: usize,
    ) -> Budgeted<TermId> {
        let [a, b] = sides.map(|side| self.solution.value(side));
        let shares = self.solution.paths.unshuffle(a, b, word);
        let (mut starts, mut by_side) = ([TermId::NIL; 2], [Vec::new(), Vec::new()]);
        for side in 0..2 {
            let word: Vec<_> = shares.iter().filter_map(|share| share[side]).collect();
            starts[side] = self.explain(sides[side], &word, &mut by_side[side], depth)?;
        }
        self.budget.spend((by_side[0].len() + by_side[1].len()) / 8)?;
        let mut by_side = by_side.map(|moves| moves.into_iter().peekable());
        let is_silent = |step: &Move| self.space.rules.effect(step.rule).role.label().is_none();
        for share in shares {
            let mut labelled = Vec::new();
            for side in (0..2).filter(|&side| share[side].is_some()) {
                moves.extend(std::iter::from_fn(|| by_side[side].next_if(is_silent)));
                labelled.extend(by_side[side].next());
            }
            let partner = labelled.get(1).map(|second| second.rule);
            moves.push(Move { partner: partner.or(labelled[0].partner), ..labelled[0] });
        }
        moves.extend(by_side.into_iter().flatten());
        self.space.rules.terms.parallel(starts[0], starts[1])
    }
}
