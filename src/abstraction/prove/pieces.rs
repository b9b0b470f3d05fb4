//! Divides a token's values among a few regions, its *pieces*: exactly where its runs are known, and
//! otherwise by guessing a region and having the solver correct the guess.

use std::collections::BTreeMap;

use dashu_int::IBig;

use super::samples::spread;
use crate::abstraction::{Classifier, Token, TokenSet};
use crate::logic::concrete::integer::residue;
use crate::logic::concrete::{Formula, NodeId, Nodes, Op, Type, Value};
use crate::logic::solver::{Answer, Block, Interval, Progression, Region, Searcher};

/// How many values of a token a piece keeps.
const MAX_SAMPLES: usize = 8;
/// How often a guess about a token is corrected before it is given up.
const MAX_CORRECTIONS: usize = 6;

#[derive(Clone)]
pub(super) struct Piece {
    pub region: Region,
    /// Whether the region holds nothing but values of the token.
    pub is_exact: bool,
    /// Distinct values of the token in the region; at least two, if an exact one has two.
    pub samples: Vec<Value>,
}

impl Piece {
    pub fn point(ty: Type, value: Value) -> Self {
        Self { region: Region::Point(ty, value.clone()), is_exact: true, samples: vec![value] }
    }

    /// A region around a block of one token's values.
    pub fn of_block(ty: Type, block: &Block) -> Self {
        if block.is_progression() {
            return Self::exactly(ty, block.hull());
        }
        let samples = block.ends().map(|n| Value::Integer(n.into()));
        Self::roughly(Region::integers(ty, block.hull()), samples.into())
    }

    fn exactly(ty: Type, members: Progression) -> Self {
        let samples = members.corners().into_iter().map(Value::Integer).collect();
        Self { region: Region::integers(ty, members), is_exact: true, samples }
    }

    fn roughly(region: Region, samples: Vec<Value>) -> Self {
        match (region, &samples[..]) {
            (Region::Point(ty, only), [_]) => Self::point(ty, only),
            (region, _) => Self { region, is_exact: false, samples: spread(samples, MAX_SAMPLES) },
        }
    }
}

/// A cell is searched once for each pair of pieces, so more tokens get fewer each.
pub(super) fn max_pieces(classifier: &Classifier) -> usize {
    (512 / classifier.tokens).clamp(4, 32)
}

/// The pieces of a token that has exactly the members of `runs`, which are cut by `modulus`.
pub(super) fn of_runs(
    classifier: &Classifier,
    runs: &[&Progression],
    modulus: usize,
) -> Vec<Piece> {
    let ty = classifier.ty;
    let of_sign = |sign: &Interval| runs.iter().filter_map(|run| run.within(sign)).collect();
    let by_sign = signs().map(|sign| coarsen(of_sign(&sign), modulus));
    let is_few = by_sign.iter().map(Vec::len).sum::<usize>() <= max_pieces(classifier);
    let mut pieces = Vec::new();
    for parts in by_sign {
        if is_few || parts.len() <= 1 {
            pieces.extend(parts.into_iter().map(|part| Piece::exactly(ty, part)));
        } else {
            let samples = parts.iter().flat_map(Progression::corners).map(Value::Integer).collect();
            pieces.push(Piece::roughly(Region::integers(ty, hull(&parts)), samples));
        }
    }
    pieces
}

fn hull(parts: &[Progression]) -> Progression {
    parts[1..].iter().fold(parts[0].clone(), |hull, part| hull.hull(part))
}

/// Joins disjoint parts that together fill a residue class of some divisor of `modulus`.
fn coarsen(mut parts: Vec<Progression>, modulus: usize) -> Vec<Progression> {
    let count = |members: &Progression| members.indices().count();
    let mut joined = Vec::new();
    for divisor in (1..=modulus).filter(|&divisor| modulus.is_multiple_of(divisor)) {
        let mut classes = BTreeMap::<_, Vec<_>>::new();
        for part in std::mem::take(&mut parts) {
            classes.entry(residue(&part.nearest_zero(), &divisor.into())).or_default().push(part);
        }
        for class in classes.into_values() {
            let (whole, total): (_, Option<IBig>) = (hull(&class), class.iter().map(count).sum());
            // Endless classes cannot be counted, but there the step tells how many fill it.
            let is_filled =
                total.map_or_else(|| fills(&class, &whole), |n| Some(n) == count(&whole));
            if is_filled { joined.push(whole) } else { parts.extend(class) }
        }
    }
    joined.extend(parts);
    joined
}

/// Whether each of the disjoint `parts` is a whole residue class of `whole`, and none is missing.
fn fills(parts: &[Progression], whole: &Progression) -> bool {
    let step = whole.step() * parts.len();
    let class = |part: &Progression| Progression::new(whole.range(), step.clone(), part.offset());
    parts.iter().all(|part| class(part).as_ref() == Some(part))
}

/// In the order that makes the simplest witnesses.
pub(super) fn signs() -> [Interval; 3] {
    let [negative, zero, positive] = Interval::signs();
    [zero, positive, negative]
}

/// The pieces of any token, given some of its values.
pub(super) fn by_search(
    classifier: &Classifier,
    token: Token,
    members: Vec<Value>,
    searcher: &mut Searcher,
) -> Vec<Piece> {
    let ty = classifier.ty;
    let mut search = Search { classifier, token, members, searcher };
    if search.finds_all() {
        return search.members.into_iter().map(|value| Piece::point(ty, value)).collect();
    }
    if let Some(format) = ty.float() {
        let classes = format.classes().map(|(low, high)| Region::floats(format, low, high));
        return classes.into_iter().filter_map(|class| search.unless_empty(class)).collect();
    }
    if !ty.is_integer() {
        return vec![Piece::roughly(Region::of_type(ty), search.members)];
    }
    let whole = Progression::whole(Interval::of_type(ty));
    signs().iter().filter_map(|sign| search.cover(whole.within(sign)?)).collect()
}

struct Search<'a> {
    classifier: &'a Classifier,
    token: Token,
    members: Vec<Value>,
    searcher: &'a mut Searcher,
}

impl Search<'_> {
    /// Whether the token is proved to have no value in `region` of which `is_known` is false.
    /// `None` if that is undecided. A value that shows otherwise joins the members.
    fn has_no_other(
        &mut self,
        region: &Region,
        is_known: impl FnOnce(&mut Nodes, NodeId) -> NodeId,
    ) -> Option<bool> {
        let formula: Formula = self.classifier.formula(|nodes, n| {
            let known = is_known(nodes, n);
            let belongs = self.classifier.token_in(nodes, n, TokenSet::of(self.token));
            let parts = vec![nodes.not(known), belongs];
            nodes.all(parts)
        });
        // The first two values settle whether the token is empty or one-to-one.
        let find = if self.members.len() < 2 { Searcher::insist } else { Searcher::find };
        match find(self.searcher, &formula, std::slice::from_ref(region)) {
            Answer::Impossible => Some(true),
            Answer::Found(point) => {
                self.members.extend(point);
                Some(false)
            }
            Answer::Undecided => None,
        }
    }

    fn finds_all(&mut self) -> bool {
        let everything = Region::of_type(self.classifier.ty);
        for _ in 0..MAX_CORRECTIONS {
            if self.members.len() > 2 * max_pieces(self.classifier) {
                break;
            }
            let known = self.members.clone();
            let is_known = |nodes: &mut Nodes, n| {
                let tests =
                    known.into_iter().map(|v| nodes.apply_to_constant(Op::Same, n, v)).collect();
                nodes.any(tests)
            };
            match self.has_no_other(&everything, is_known) {
                Some(false) => {}
                outcome => return outcome.is_some(),
            }
        }
        false
    }

    fn unless_empty(&mut self, region: Region) -> Option<Piece> {
        let is_empty = !self.members.iter().any(|member| region.contains(member))
            && self.has_no_other(&region, |nodes, _| nodes.any(Vec::new())) == Some(true);
        let samples =
            self.members.iter().filter(|member| region.contains(member)).cloned().collect();
        (!is_empty).then(|| Piece::roughly(region, samples))
    }

    /// The token's values within `part`, in the narrowest residue class that can be proved.
    fn cover(&mut self, part: Progression) -> Option<Piece> {
        let ty = self.classifier.ty;
        let region = Region::integers(ty, part.clone());
        let inside = |members: &[Value]| -> Vec<_> {
            members.iter().filter(|value| region.contains(value)).cloned().collect()
        };
        for _ in 0..MAX_CORRECTIONS {
            let samples = inside(&self.members);
            let points = samples.iter().filter_map(Value::as_integer).cloned();
            let hull =
                points.map(|n| Progression::whole(Interval::point(n))).reduce(|a, b| a.hull(&b));
            let guess = hull.map(|hull| match hull.range().as_point() {
                Some(_) => hull,
                None => Progression::new(part.range(), hull.step().clone(), hull.offset())
                    .expect("it holds the samples"),
            });
            if guess.as_ref() == Some(&part) {
                break;
            }
            let guess = guess.map(|members| Region::integers(ty, members));
            let is_known = |nodes: &mut Nodes, n| match &guess {
                Some(guess) => guess.test(nodes, n),
                None => nodes.any(Vec::new()),
            };
            match self.has_no_other(&region, is_known) {
                Some(true) => return Some(Piece::roughly(guess?, samples)),
                Some(false) => {}
                None => break,
            }
        }
        let samples = inside(&self.members);
        Some(Piece::roughly(region, samples))
    }
}

/// Pieces that stand for `pieces` as the distance of a shift, where only the residue matters.
pub(super) fn as_distances(pieces: &[Piece], ty: Type) -> Vec<Piece> {
    let width = ty.machine().expect("only machine integers shift").bits;
    let of_distance = |distance: u8| {
        let class = Progression::new(&Interval::ALL, width.into(), &distance.into());
        let class = class.expect("a class has members");
        let mut open = Vec::new();
        for piece in pieces {
            let Some(part) = piece.region.members().and_then(|m| m.intersection(&class)) else {
                continue;
            };
            let mut samples = piece.samples.iter().filter_map(Value::as_integer);
            let known = match piece.is_exact {
                true => Some(part.nearest_zero()),
                false => samples.find(|n| class.contains(n)).cloned(),
            };
            match known {
                Some(n) => return vec![Piece::point(ty, Value::Integer(n))],
                None => open.push(Piece::roughly(Region::integers(ty, part), Vec::new())),
            }
        }
        open
    };
    (0..width).flat_map(of_distance).collect()
}
