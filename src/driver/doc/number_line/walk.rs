//! Integers and floats, by a walk away from zero in each direction.
//!
//! The walk finds where each run of one token ends. When its last few parts repeat those before them, it
//! finds how far that goes on, and leaps there. A leap is a part too, so patterns may nest, as those of
//! masks do. A *place* counts the values from zero: from 0 upwards, or from -1 or -0.0 downwards.

use std::ops::Bound;

use dashu_int::IBig;

use super::{Fill, Stretch, sample, token_of};
use crate::abstraction::Classifier;
use crate::logic::concrete::{Formula, Op, Type, Value};
use crate::logic::solver::{Answer, Interval, Progression, Region, Searcher};

/// In each direction. A mask of eight scattered bits needs about half of them.
const MAX_PARTS: usize = 2_000;
const MAX_QUESTIONS: usize = 4_000;
/// How many parts are kept of a walk that does not reach the end.
const SAMPLED_PARTS: usize = 12;
const DRAWS: usize = 256;
/// A pattern is spelt out unless a leap would stand for this many parts.
const FEWEST_SAVED: usize = 6;
/// Places are tried one by one until this many nodes are evaluated. The solver gets the rest.
const SCAN_WORK: usize = 1 << 15;
/// Guessing looks this many bits ahead, where the type has no end.
const FARTHEST_GUESS: usize = 64;

pub(super) fn stretches(classifier: &Classifier, searcher: &mut Searcher) -> Vec<Stretch> {
    let whole = match classifier.ty.float() {
        Some(format) => {
            Interval::between((!format.infinite_rank()).into(), format.infinite_rank().into())
        }
        None => Interval::of_type(classifier.ty),
    };
    let mut side = |is_downwards, last| {
        let questions = MAX_QUESTIONS;
        Walk { classifier, searcher, is_downwards, last, questions, only_guesses: true }.stretches()
    };
    let mut all = match whole.is_never_negative() {
        true => Vec::new(),
        false => side(true, whole.low().map(|low| !low)),
    };
    all.reverse();
    all.extend(side(false, whole.high().cloned()));
    all
}

struct Walk<'a> {
    classifier: &'a Classifier,
    searcher: &'a mut Searcher,
    is_downwards: bool,
    /// The last place, if the type has one.
    last: Option<IBig>,
    questions: usize,
    /// Whether it takes its guesses for true, to learn cheaply if the parts are too many.
    only_guesses: bool,
}

struct Part {
    start: IBig,
    /// The place after it. `None` if it goes on for ever.
    end: Option<IBig>,
    fill: Fill,
}

impl Part {
    fn is_like(&self, other: &Self) -> bool {
        let length = |part: &Self| part.end.as_ref().map(|end| end - &part.start);
        self.fill == other.fill && length(self) == length(other)
    }
}

/// The solver did not answer, or has been asked too often.
struct GaveUp;

impl Walk<'_> {
    fn stretches(mut self) -> Vec<Stretch> {
        let is_feasible = self.walk(&mut Vec::new(), MAX_PARTS).is_ok();
        self.only_guesses = false;
        let mut parts = Vec::new();
        if self.walk(&mut parts, if is_feasible { MAX_PARTS } else { SAMPLED_PARTS }).is_err() {
            parts.truncate(SAMPLED_PARTS);
            let start = parts.last().and_then(|part| part.end.clone()).unwrap_or_default();
            let (regions, mut rng) =
                (self.regions(&start, self.last.as_ref()), fastrand::Rng::with_seed(0));
            let drawn =
                regions.iter().cycle().take(DRAWS).filter_map(|region| region.draw(&mut rng));
            parts.push(Part { start, end: self.end(), fill: sample(self.classifier, drawn) });
        }
        // The type's extreme is always shown with its token.
        if let (Some(last), Some(part)) = (
            &self.last,
            parts.pop_if(|part| !matches!(part.fill, Fill::Token(_)) && part.end.is_some()),
        ) {
            parts.extend((part.start < *last).then(|| Part { end: Some(last.clone()), ..part }));
            let fill = Fill::Token(token_of(self.classifier, &self.value(last)));
            parts.push(Part { start: last.clone(), end: self.end(), fill });
        }
        let stretch = |Part { start, end, fill }| {
            let near = Bound::Included(self.value(&start));
            let far = end.map_or(Bound::Unbounded, |end| Bound::Included(self.value(&(end - 1))));
            let (low, high) = if self.is_downwards { (far, near) } else { (near, far) };
            Stretch { low, high, fill }
        };
        parts.into_iter().map(stretch).collect()
    }

    fn walk(&mut self, parts: &mut Vec<Part>, most: usize) -> Result<(), GaveUp> {
        // Leaps take parts away, so only a count of all that were found bounds the walk.
        let (mut next, mut left) = (Some(IBig::ZERO), most);
        while let Some(start) = next.filter(|place| self.has(place)) {
            left = left.checked_sub(1).ok_or(GaveUp)?;
            let token = token_of(self.classifier, &self.value(&start));
            let end = self.first_where(&self.classifier.lacks(token), &start)?;
            parts.push(Part { start, end, fill: Fill::Token(token) });
            while self.leap(parts) {}
            next = parts.last().and_then(|part| part.end.clone());
        }
        Ok(())
    }

    /// If the parts end in two copies of a pattern that goes on, puts one leap in place of the second.
    fn leap(&mut self, parts: &mut Vec<Part>) -> bool {
        let longest = if self.classifier.ty.is_integer() { parts.len() / 2 } else { 0 };
        for length in 2..=longest {
            let (first, second) = parts[parts.len() - 2 * length..].split_at(length);
            if !first.iter().zip(second).all(|(one, other)| one.is_like(other)) {
                continue;
            }
            let (start, period) = (second[0].start.clone(), &second[0].start - &first[0].start);
            let Ok(end) = self.first_where(&self.breaks(&period), &start) else { return false };
            if end.as_ref().is_none_or(|end| (end - &start) * length >= &period * FEWEST_SAVED) {
                parts.truncate(parts.len() - length);
                parts.push(Part { start, end, fill: Fill::Repeat(period) });
                return true;
            }
        }
        false
    }

    /// True of a value whose token is not that of the one a period nearer to zero.
    fn breaks(&self, period: &IBig) -> Formula {
        self.classifier.formula(|nodes, n| {
            let towards_zero = if self.is_downwards { Op::Add } else { Op::Sub };
            let earlier = nodes.apply_to_constant(towards_zero, n, Value::Integer(period.clone()));
            let [now, then] =
                [n, earlier].map(|value| self.classifier.memberships(nodes, &[value]));
            let changes = now.into_iter().zip(then).map(|(has, had)| {
                let had_not = nodes.not(had);
                nodes.all(vec![has, had_not])
            });
            let changes = changes.collect();
            nodes.any(changes)
        })
    }

    /// The first place from `start` on at which `test` is true, or else the end of the type.
    fn first_where(&mut self, test: &Formula, start: &IBig) -> Result<Option<IBig>, GaveUp> {
        // The test is known to be false at each place before this one.
        let mut clear = start.clone();
        for _ in 0..=SCAN_WORK / test.nodes.len() {
            if self.holds(test, &clear) {
                return Ok(Some(clear));
            }
            clear += 1;
            if !self.has(&clear) {
                return Ok(self.end());
            }
        }
        let leaps = (0..=FARTHEST_GUESS).map(|bits| &clear + (IBig::ONE << bits));
        let mut guesses = leaps.take_while(|place| self.has(place)).chain(self.last.clone());
        let mut hit = guesses.find(|place| self.holds(test, place));
        // The solver's examples may come down slowly, so each second question is about half of the rest.
        let mut asks_half = false;
        loop {
            hit = hit.map(|hit| self.bisect(test, &clear, hit));
            let up_to = match &hit {
                Some(hit) if *hit == clear => return Ok(Some(clear)),
                Some(hit) if asks_half => Some((&clear + hit - 1) / 2),
                Some(hit) => Some(hit - 1),
                None => self.last.clone(),
            };
            match (self.search(test, &clear, up_to.as_ref())?, up_to) {
                (Some(found), _) => (hit, asks_half) = (Some(found), !asks_half),
                (None, Some(up_to)) if hit.is_some() => (clear, asks_half) = (up_to + 1, false),
                (None, _) => return Ok(self.end()),
            }
        }
    }

    /// A place from `low` to `hit` at which `test` is true, as it is at `hit`, and false just before.
    fn bisect(&self, test: &Formula, low: &IBig, mut hit: IBig) -> IBig {
        let mut low = low.clone();
        while low < hit {
            let middle = (&low + &hit) / 2;
            if self.holds(test, &middle) { hit = middle } else { low = middle + 1 }
        }
        hit
    }

    /// A place from `first` to `last` at which `test` is true. `None` if it is proved that there is none.
    fn search(
        &mut self,
        test: &Formula,
        first: &IBig,
        last: Option<&IBig>,
    ) -> Result<Option<IBig>, GaveUp> {
        if self.only_guesses {
            return Ok(None);
        }
        for region in self.regions(first, last) {
            self.questions = self.questions.checked_sub(1).ok_or(GaveUp)?;
            match self.searcher.insist(test, &[region]) {
                Answer::Impossible => {}
                Answer::Undecided => return Err(GaveUp),
                Answer::Found(point) => {
                    let rank = point[0].as_float().map(|float| float.rank().into());
                    let number = point[0].as_integer().cloned().or(rank).ok_or(GaveUp)?;
                    return Ok(Some(self.mirrored(&number)));
                }
            }
        }
        Ok(None)
    }

    fn regions(&self, first: &IBig, last: Option<&IBig>) -> Vec<Region> {
        let (near, far) = (Some(self.mirrored(first)), last.map(|last| self.mirrored(last)));
        let range =
            if self.is_downwards { Interval::new(far, near) } else { Interval::new(near, far) };
        let Type::Float(format) = self.classifier.ty else {
            return vec![Region::integers(self.classifier.ty, Progression::whole(range))];
        };
        let of_class = |(low, high): (i64, i64)| {
            let ranks = Some(range.intersection(&Interval::between(low.into(), high.into())));
            let ranks = ranks.filter(|ranks| !ranks.is_empty())?;
            Some(Region::floats(
                format,
                ranks.low()?.try_into().ok()?,
                ranks.high()?.try_into().ok()?,
            ))
        };
        format.classes().into_iter().filter_map(of_class).collect()
    }

    /// The integer or the rank at a place, and likewise the place of one.
    fn mirrored(&self, number: &IBig) -> IBig {
        if self.is_downwards { !number } else { number.clone() }
    }

    fn value(&self, place: &IBig) -> Value {
        let number = self.mirrored(place);
        match self.classifier.ty.float() {
            Some(format) => {
                Value::Float(format.with_rank(number.try_into().expect("it is a rank")))
            }
            None => Value::Integer(number),
        }
    }

    fn holds(&self, test: &Formula, place: &IBig) -> bool {
        test.holds(&[self.value(place)])
    }

    fn has(&self, place: &IBig) -> bool {
        self.last.as_ref().is_none_or(|last| place <= last)
    }

    fn end(&self) -> Option<IBig> {
        self.last.as_ref().map(|last| last + 1)
    }
}
