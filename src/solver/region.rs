//! The sets of values over which a variable is searched.

use std::ops::ControlFlow;

use dashu_base::BitTest;
use dashu_int::IBig;

use super::Interval;
use crate::concrete::integer::{gcd, magnitude, residue, solve_congruence};
use crate::concrete::{NodeId, Nodes, Op, Type, Value};

/// The integers in a range that are congruent to `offset` modulo `step`. Never empty, and the
/// range's ends are members.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Progression {
    range: Interval,
    step: IBig,
    offset: IBig,
}

impl Progression {
    /// `None` if it would be empty. The step is positive.
    pub fn new(range: &Interval, step: IBig, offset: &IBig) -> Option<Self> {
        let indices = range.indices(&step, offset);
        if indices.is_empty() {
            return None;
        }
        let range = indices.scaled(&step).shifted(offset);
        let step = if range.as_point().is_some() { IBig::ONE } else { step };
        Some(Self { range, offset: residue(offset, &step), step })
    }

    pub fn whole(range: Interval) -> Self {
        debug_assert!(!range.is_empty());
        Self { range, step: IBig::ONE, offset: IBig::ZERO }
    }

    pub fn range(&self) -> &Interval {
        &self.range
    }

    pub fn step(&self) -> &IBig {
        &self.step
    }

    pub fn offset(&self) -> &IBig {
        &self.offset
    }

    pub fn indices(&self) -> Interval {
        self.range.indices(&self.step, &self.offset)
    }

    pub fn contains(&self, n: &IBig) -> bool {
        self.range.contains(n) && residue(n, &self.step) == self.offset
    }

    pub fn within(&self, range: &Interval) -> Option<Self> {
        Self::new(&self.range.intersection(range), self.step.clone(), &self.offset)
    }

    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let range = self.range.intersection(&other.range);
        if range.is_empty() {
            return None;
        }
        let gap = &other.offset - &self.offset;
        let (index, period) = solve_congruence(&self.step, &gap, &other.step)?;
        Self::new(&range, &self.step * period, &(&self.step * index + &self.offset))
    }

    /// The least progression that holds both.
    pub fn hull(&self, other: &Self) -> Self {
        let gap = self.nearest_zero() - other.nearest_zero();
        let strides = [self, other].into_iter().filter(|p| p.range.as_point().is_none());
        let step = strides.fold(magnitude(&gap), |step, p| gcd(&step, &p.step)).max(IBig::ONE);
        Self::new(&self.range.hull(&other.range), step, &self.nearest_zero())
            .expect("it holds the members of both")
    }

    pub fn by_sign(&self) -> impl Iterator<Item = Self> {
        Interval::signs().into_iter().filter_map(|sign| self.within(&sign))
    }

    /// The parts up to `last`, and after it.
    pub fn cut_after(&self, last: &IBig) -> impl DoubleEndedIterator<Item = Self> {
        let parts = [Interval::at_most(last.clone()), Interval::at_least(last + IBig::ONE)];
        parts.into_iter().filter_map(|part| self.within(&part))
    }

    /// The least member that is not negative, or else the greatest.
    pub fn nearest_zero(&self) -> IBig {
        match (self.range.low(), self.range.high()) {
            (Some(low), _) if *low > IBig::ZERO => low.clone(),
            (_, Some(high)) if *high < IBig::ZERO => high.clone(),
            _ => self.offset.clone(),
        }
    }

    /// The simplest member and its neighbours, then each end and its neighbour; all distinct.
    pub fn corners(&self) -> Vec<IBig> {
        let first = self.nearest_zero();
        let mut candidates = vec![first.clone(), &first + &self.step, &first - &self.step];
        candidates.extend(self.range.high().into_iter().flat_map(|n| [n.clone(), n - &self.step]));
        candidates.extend(self.range.low().into_iter().flat_map(|n| [n.clone(), n + &self.step]));
        let mut corners = Vec::new();
        for n in candidates {
            if self.range.contains(&n) && !corners.contains(&n) {
                corners.push(n);
            }
        }
        corners
    }

    /// A member, at a distance from one end whose length in bits is uniform.
    pub fn draw(&self, rng: &mut fastrand::Rng) -> IBig {
        let count = self.indices().count();
        let most_bits = count.as_ref().map_or(48, |count| count.bit_len().min(64) as u32);
        let bits = if rng.u8(..4) == 0 { most_bits } else { rng.u32(1..=most_bits) };
        let steps = IBig::from(rng.u64(..) >> (64 - bits));
        let distance = count.map_or(steps.clone(), |count| steps % count) * &self.step;
        match (self.range.low(), self.range.high(), rng.bool()) {
            (Some(low), None, _) | (Some(low), _, true) => low + distance,
            (_, Some(high), _) => high - distance,
            (None, None, true) => &self.offset + distance,
            (None, None, false) => &self.offset - distance,
        }
    }
}

/// A set of values of one type. Never empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Region {
    Point(Type, Value),
    Integers(Type, Progression),
    /// Every value of a type that is not an integer type.
    Whole(Type),
}

impl Region {
    pub fn of_type(ty: Type) -> Self {
        match ty.is_integer() {
            true => Self::Integers(ty, Progression::whole(Interval::of_type(ty))),
            false => Self::Whole(ty),
        }
    }

    pub fn integers(ty: Type, members: Progression) -> Self {
        match members.range.as_point() {
            Some(only) => Self::Point(ty, Value::Integer(only.clone())),
            None => Self::Integers(ty, members),
        }
    }

    pub fn ty(&self) -> Type {
        let (Self::Point(ty, _) | Self::Integers(ty, _) | Self::Whole(ty)) = self;
        *ty
    }

    /// `None` unless it is of integers.
    pub fn members(&self) -> Option<Progression> {
        match self {
            Self::Point(_, only) => {
                Some(Progression::whole(Interval::point(only.as_integer()?.clone())))
            }
            Self::Integers(_, members) => Some(members.clone()),
            Self::Whole(_) => None,
        }
    }

    pub fn contains(&self, value: &Value) -> bool {
        match self {
            Self::Point(_, only) => only == value,
            Self::Integers(_, members) => value.as_integer().is_some_and(|n| members.contains(n)),
            Self::Whole(_) => true,
        }
    }

    /// How many values it has; `u64::MAX` stands for that many or more.
    pub fn count(&self) -> u64 {
        match self {
            Self::Point(..) => 1,
            Self::Integers(_, members) => {
                members.indices().count().and_then(|n| n.try_into().ok()).unwrap_or(u64::MAX)
            }
            Self::Whole(Type::Boolean) => 2,
            Self::Whole(_) => u64::MAX,
        }
    }

    /// A value of a finite region, for an index below its count.
    pub fn nth(&self, index: u64) -> Value {
        match self {
            Self::Point(_, only) => only.clone(),
            Self::Integers(_, members) => {
                let low = members.range.low().expect("the region is finite");
                Value::Integer(low + &members.step * index)
            }
            Self::Whole(_) => Value::Boolean(index == 1),
        }
    }

    /// A node that stands for the region's variable, after adding what is true of it to `facts`.
    pub(super) fn bind(&self, index: usize, nodes: &mut Nodes, facts: &mut Vec<NodeId>) -> NodeId {
        if let Self::Point(ty, only) = self {
            return nodes.constant(only.clone(), *ty);
        }
        let variable = nodes.variable(index, self.ty());
        facts.push(self.test(nodes, variable));
        variable
    }

    /// A node that tells whether `value` is a member.
    pub fn test(&self, nodes: &mut Nodes, value: NodeId) -> NodeId {
        let (ty, members) = match self {
            Self::Point(_, only) => return nodes.apply_to_constant(Op::Eq, value, only.clone()),
            Self::Whole(_) => return nodes.all(Vec::new()),
            Self::Integers(ty, members) => (ty, members),
        };
        let mut facts = vec![members.range.test(nodes, value)];
        match ty.integer(members.step.clone()) {
            _ if members.step.is_one() => {}
            Some(step) => {
                let rest = nodes.apply_to_constant(Op::FloorMod, value, step);
                let offset = Value::Integer(members.offset.clone());
                facts.push(nodes.apply_to_constant(Op::Eq, rest, offset));
            }
            // A step too large for its type leaves room for the two ends only.
            None => {
                let ends = [0, 1].map(|i| nodes.apply_to_constant(Op::Eq, value, self.nth(i)));
                facts.push(nodes.any(ends.to_vec()));
            }
        }
        nodes.all(facts)
    }
}

impl Interval {
    /// A node that tells whether `value` is a member. The ends fit its type.
    pub fn test(&self, nodes: &mut Nodes, value: NodeId) -> NodeId {
        let whole = Self::of_type(nodes.type_of(value));
        let ends = match self.as_point() {
            Some(only) => [(Op::Eq, Some(only)), (Op::Eq, None)],
            None => [
                (Op::Ge, self.low().filter(|_| self.low() != whole.low())),
                (Op::Le, self.high().filter(|_| self.high() != whole.high())),
            ],
        };
        let tests = ends.into_iter().filter_map(|(op, end)| {
            Some(nodes.apply_to_constant(op, value, Value::Integer(end?.clone())))
        });
        let tests = tests.collect();
        nodes.all(tests)
    }
}

/// How many ways there are to take a value from each region, up to `u64::MAX`.
pub(crate) fn point_count(regions: &[Region]) -> u64 {
    regions.iter().map(Region::count).fold(1, u64::saturating_mul)
}

/// Visits each way to take a value from every one of some finite regions.
pub(crate) fn each_point<T>(
    regions: &[Region],
    mut visit: impl FnMut(&[Value]) -> ControlFlow<T>,
) -> ControlFlow<T> {
    let counts: Vec<_> = regions.iter().map(Region::count).collect();
    let mut indices = vec![0; regions.len()];
    let mut point: Vec<_> = regions.iter().map(|region| region.nth(0)).collect();
    loop {
        visit(&point)?;
        let Some(turning) = (0..regions.len()).find(|&i| indices[i] + 1 < counts[i]) else {
            return ControlFlow::Continue(());
        };
        for i in 0..=turning {
            indices[i] = if i == turning { indices[i] + 1 } else { 0 };
            point[i] = regions[i].nth(indices[i]);
        }
    }
}
