//! A classifier on integers, restated as runs of one token within each residue class.
//!
//! Ranges, signs, residues and low masks all have this form. The runs are guessed, and then each
//! is proved to have its token throughout, so a bad guess costs only time.

use dashu_base::BitTest;
use dashu_int::IBig;

use super::samples::constants;
use crate::abstraction::{Classifier, Token, TokenSet};
use crate::logic::concrete::integer::{gcd, magnitude, power_of_two, residue};
use crate::logic::concrete::{Node, NodeId, Nodes, Op, Value};
use crate::logic::solver::{Answer, Interval, Progression, Region, Searcher};

const MAX_MODULUS: usize = 1024;
/// How many ends of runs may be found by bisection, where the constants did not show them.
const MAX_BISECTIONS: usize = 300;
/// Bounds the whole attempt, in nodes evaluated.
const MAX_WORK: usize = 40_000_000;
/// What encoding a node costs, beside evaluating it.
const ENCODING_COST: usize = 8;

pub(super) struct Run {
    pub members: Progression,
    pub token: Token,
}

pub(super) struct Partition {
    modulus: IBig,
    /// For each residue, runs in ascending order that cover its class.
    classes: Vec<Vec<Run>>,
}

/// Why there is no partition.
pub(super) enum Failure {
    Unclassified(Value),
    Irregular,
}

impl Partition {
    /// Success proves that every value has a token, and so that no guard traps.
    pub fn prove(classifier: &Classifier, searcher: &mut Searcher) -> Result<Self, Failure> {
        if !classifier.ty.is_integer() {
            return Err(Failure::Irregular);
        }
        let (modulus, cuts) = (guess_modulus(classifier), guess_cuts(classifier));
        let mut builder = Builder { classifier, work: MAX_WORK, bisections: MAX_BISECTIONS };
        builder.charge(modulus * cuts.len())?;
        let range = Interval::of_type(classifier.ty);
        let mut guessed = Vec::new();
        for offset in 0..modulus {
            let class = Progression::new(&range, modulus.into(), &offset.into());
            let parts = cut(class.expect("the modulus fits the type"), &cuts);
            guessed.push(builder.refine(parts, Builder::sample)?);
        }
        let prove_class = |runs: Vec<Run>| {
            let parts = runs.into_iter().map(|run| run.members).collect();
            let proved = builder.refine(parts, |builder, run| builder.search(run, searcher))?;
            Ok(merge(proved))
        };
        let classes = guessed.into_iter().map(prove_class).collect::<Result<_, _>>()?;
        Ok(Self { modulus: modulus.into(), classes })
    }

    pub fn modulus(&self) -> usize {
        self.classes.len()
    }

    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        self.classes.iter().flatten()
    }

    pub fn token_of(&self, n: &IBig) -> Token {
        let runs = &self.classes[class_of(n, &self.modulus)];
        let is_before = |run: &Run| run.members.range().high().is_some_and(|high| high < n);
        runs[runs.partition_point(is_before)].token
    }

    /// The residues that members of `values` can have.
    fn residues(&self, values: &Progression) -> impl Iterator<Item = usize> {
        let period = match values.range().as_point() {
            Some(_) => self.modulus.clone(),
            None => gcd(values.step(), &self.modulus),
        };
        let first = class_of(&values.nearest_zero(), &period);
        (first..self.classes.len()).step_by(period.try_into().expect("it divides the modulus"))
    }

    /// The tokens in `among` that some member of `values` has.
    pub fn tokens_meeting(&self, values: &Progression, among: TokenSet) -> TokenSet {
        let mut left = among;
        for residue in self.residues(values) {
            let runs = &self.classes[residue];
            let first = runs.partition_point(|run| run.members.range().is_below(values.range()));
            let overlaps = |run: &&Run| !values.range().is_below(run.members.range());
            for run in runs[first..].iter().take_while(overlaps) {
                if left.contains(run.token) && run.members.intersection(values).is_some() {
                    left.remove(run.token);
                }
            }
        }
        among - left
    }

    /// A node that tells whether `value` has a token in `set`.
    pub fn token_in(&self, nodes: &mut Nodes, value: NodeId, set: TokenSet) -> NodeId {
        let modulus = Value::Integer(self.modulus.clone());
        let rest =
            (self.classes.len() > 1).then(|| nodes.apply_to_constant(Op::FloorMod, value, modulus));
        let mut cases = Vec::new();
        for (residue, runs) in self.classes.iter().enumerate() {
            let tests: Vec<_> =
                ranges_of(runs, set).map(|range| range.test(nodes, value)).collect();
            if !tests.is_empty() {
                let residue = Value::Integer(residue.into());
                let in_class = rest.map(|rest| nodes.apply_to_constant(Op::Eq, rest, residue));
                let in_range = nodes.any(tests);
                cases.push(nodes.all(in_class.into_iter().chain([in_range]).collect()));
            }
        }
        nodes.any(cases)
    }
}

fn class_of(n: &IBig, modulus: &IBig) -> usize {
    if modulus.is_one() { 0 } else { residue(n, modulus).try_into().expect("below the modulus") }
}

/// The ranges in which the members of one class have a token in `set`.
fn ranges_of(runs: &[Run], set: TokenSet) -> impl Iterator<Item = Interval> {
    let mut end = 0;
    let chunks = runs.chunk_by(move |a, b| set.contains(a.token) == set.contains(b.token));
    chunks.filter_map(move |chunk| {
        let (is_first, first, last) = (end == 0, chunk.first()?, chunk.last()?);
        end += chunk.len();
        let low = first.members.range().low().filter(|_| !is_first);
        let high = last.members.range().high().filter(|_| end < runs.len());
        set.contains(first.token).then(|| Interval::new(low.cloned(), high.cloned()))
    })
}

fn merge(runs: Vec<Run>) -> Vec<Run> {
    let mut merged: Vec<Run> = Vec::new();
    for run in runs {
        match merged.last_mut() {
            Some(last) if last.token == run.token => last.members = last.members.hull(&run.members),
            _ => merged.push(run),
        }
    }
    merged
}

/// `class` in ascending parts, cut after each of the ascending `cuts`.
fn cut(class: Progression, cuts: &[IBig]) -> Vec<Progression> {
    let mut parts = vec![class];
    for last in cuts {
        if let Some(rest) = parts.pop_if(|rest| rest.range().contains(last)) {
            parts.extend(rest.cut_after(last));
        }
    }
    parts
}

fn guess_cuts(classifier: &Classifier) -> Vec<IBig> {
    let centres = constants(classifier).filter_map(Value::as_integer).cloned().chain([IBig::ZERO]);
    let mut cuts: Vec<_> = centres.flat_map(|n| [&n - IBig::ONE, n]).collect();
    cuts.sort();
    cuts.dedup();
    cuts
}

/// The least common multiple of the periods of remainders and masks, as far as it stays small.
fn guess_modulus(classifier: &Classifier) -> usize {
    let nodes = &classifier.nodes;
    let fits = |n: &IBig| *n <= MAX_MODULUS.into() && classifier.ty.integer(n.clone()).is_some();
    let mut modulus = IBig::ONE;
    // For each node, how far the variable moves before the node does.
    let mut scales: Vec<IBig> = Vec::with_capacity(nodes.len());
    for (node, _) in nodes.iter() {
        let operands = node.operands();
        let mut scale =
            operands.iter().map(|id| scales[id.index()].clone()).fold(IBig::ONE, Ord::max);
        let constant = operands.iter().find_map(|&id| nodes.as_constant(id)?.as_integer());
        if let (Node::Apply(op, ..), Some(constant)) = (node, constant.filter(|n| !n.is_zero())) {
            let mut period = IBig::ONE;
            match op {
                Op::Rem | Op::FloorMod => period = &scale * magnitude(constant),
                Op::And if *constant > IBig::ZERO => period = &scale << constant.bit_len(),
                Op::Div => scale *= magnitude(constant),
                Op::Shr | Op::Ushr => {
                    scale *= power_of_two(constant.try_into().unwrap_or(64).min(64))
                }
                _ => {}
            }
            let joint = &modulus * &period / gcd(&modulus, &period);
            modulus = if fits(&joint) { joint } else { modulus };
        }
        scales.push(scale.min((MAX_MODULUS + 1).into()));
    }
    modulus.try_into().expect("it stays small")
}

struct Builder<'a> {
    classifier: &'a Classifier,
    work: usize,
    bisections: usize,
}

impl Builder<'_> {
    fn charge(&mut self, work: usize) -> Result<(), Failure> {
        self.work = self.work.checked_sub(work).ok_or(Failure::Irregular)?;
        Ok(())
    }

    fn token_of(&mut self, n: &IBig) -> Result<Token, Failure> {
        self.charge(self.classifier.nodes.len())?;
        let value = Value::Integer(n.clone());
        self.classifier.token_of(&value).ok_or(Failure::Unclassified(value))
    }

    /// Splits ascending parts until `refute` finds no member with another token in any of them.
    fn refine(
        &mut self,
        mut parts: Vec<Progression>,
        mut refute: impl FnMut(&mut Self, &Run) -> Result<Option<IBig>, Failure>,
    ) -> Result<Vec<Run>, Failure> {
        let mut runs = Vec::new();
        parts.reverse();
        while let Some(members) = parts.pop() {
            let run = Run { token: self.token_of(&members.nearest_zero())?, members };
            let is_point = run.members.range().as_point().is_some();
            match if is_point { None } else { refute(self, &run)? } {
                None => runs.push(run),
                Some(other) => {
                    let last = self.bisect(&run.members, other)?;
                    parts.extend(run.members.cut_after(&last).rev());
                }
            }
        }
        Ok(runs)
    }

    fn sample(&mut self, run: &Run) -> Result<Option<IBig>, Failure> {
        let mut rng = fastrand::Rng::with_seed(0);
        let draws = (0..4).map(|_| run.members.draw(&mut rng));
        for n in run.members.corners().into_iter().skip(1).chain(draws) {
            if self.token_of(&n)? != run.token {
                return Ok(Some(n));
            }
        }
        Ok(None)
    }

    fn search(&mut self, run: &Run, searcher: &mut Searcher) -> Result<Option<IBig>, Failure> {
        let classifier = self.classifier;
        self.charge(ENCODING_COST * classifier.nodes.len())?;
        let has_other_token = classifier.lacks(run.token);
        match searcher
            .insist(&has_other_token, &[Region::integers(classifier.ty, run.members.clone())])
        {
            Answer::Impossible => Ok(None),
            Answer::Found(point) => Ok(point[0].as_integer().cloned()),
            Answer::Undecided => Err(Failure::Irregular),
        }
    }

    /// A member whose token differs from the next one's, between the simplest member and `other`.
    fn bisect(&mut self, members: &Progression, other: IBig) -> Result<IBig, Failure> {
        self.bisections = self.bisections.checked_sub(1).ok_or(Failure::Irregular)?;
        self.token_of(&other)?;
        let (first, step) = (members.nearest_zero(), members.step());
        let (mut low, mut high) = if first < other { (first, other) } else { (other, first) };
        let token = self.token_of(&low)?;
        while &high - &low > *step {
            let middle = &low + (&high - &low) / step / 2 * step;
            let is_low = self.token_of(&middle)? == token;
            *(if is_low { &mut low } else { &mut high }) = middle;
        }
        Ok(low)
    }
}
