//! The sets of values over which a variable is searched.

use std::ops::ControlFlow;

use super::{Interval, Progression};
use crate::logic::concrete::{Format, NodeId, Nodes, Op, Type, Value};

/// A set of values of one type. Never empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Region {
    Point(Type, Value),
    Integers(Type, Progression),
    /// The floats from one rank to a higher one, all of one class.
    Floats(Format, i64, i64),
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
        match members.range().as_point() {
            Some(only) => Self::Point(ty, Value::Integer(only.clone())),
            None => Self::Integers(ty, members),
        }
    }

    pub fn floats(format: Format, low: i64, high: i64) -> Self {
        match low == high {
            true => Self::Point(Type::Float(format), Value::Float(format.with_rank(low))),
            false => Self::Floats(format, low, high),
        }
    }

    pub fn ty(&self) -> Type {
        match *self {
            Self::Point(ty, _) | Self::Integers(ty, _) | Self::Whole(ty) => ty,
            Self::Floats(format, ..) => Type::Float(format),
        }
    }

    /// A random member. Reals have none to offer.
    pub fn draw(&self, rng: &mut fastrand::Rng) -> Option<Value> {
        Some(match *self {
            Self::Point(_, ref only) => only.clone(),
            Self::Integers(_, ref members) => Value::Integer(members.draw(rng)),
            Self::Floats(format, low, high) => {
                // Random bits are nearly always huge or tiny, and never whole.
                let ordinary = format.round(f64::from(rng.i16(..) >> rng.u8(..16)) / 4.0).rank();
                let is_taken = rng.bool() && (low..=high).contains(&ordinary);
                let rank = if is_taken { ordinary } else { rng.i64(low..=high) };
                Value::Float(format.with_rank(rank))
            }
            Self::Whole(Type::Float(format)) => {
                let (low, high) =
                    format.classes()[[0, 1, 1, 1, 2, 3, 4, 4, 4, 5, 6][rng.usize(..11)]];
                Self::floats(format, low, high).draw(rng)?
            }
            Self::Whole(Type::Boolean) => Value::Boolean(rng.bool()),
            Self::Whole(_) => return None,
        })
    }

    /// `None` unless it is of integers.
    pub fn members(&self) -> Option<Progression> {
        match self {
            Self::Point(_, only) => {
                Some(Progression::whole(Interval::point(only.as_integer()?.clone())))
            }
            Self::Integers(_, members) => Some(members.clone()),
            Self::Floats(..) | Self::Whole(_) => None,
        }
    }

    pub fn contains(&self, value: &Value) -> bool {
        match self {
            Self::Point(_, only) => only == value,
            Self::Integers(_, members) => value.as_integer().is_some_and(|n| members.contains(n)),
            Self::Floats(_, low, high) => {
                value.as_float().is_some_and(|x| (*low..=*high).contains(&x.rank()))
            }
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
            Self::Floats(_, low, high) => high.abs_diff(*low) + 1,
            Self::Whole(Type::Boolean) => 2,
            Self::Whole(_) => u64::MAX,
        }
    }

    /// A value of a finite region, for an index below its count.
    pub fn nth(&self, index: u64) -> Value {
        match self {
            Self::Point(_, only) => only.clone(),
            Self::Integers(_, members) => {
                let low = members.range().low().expect("the region is finite");
                Value::Integer(low + members.step() * index)
            }
            Self::Floats(format, low, _) => {
                Value::Float(format.with_rank(low + index.cast_signed()))
            }
            Self::Whole(_) => Value::Boolean(index == 1),
        }
    }

    /// The greatest value of a finite region.
    pub fn last(&self) -> Value {
        match self {
            Self::Integers(_, members) => {
                Value::Integer(members.range().high().expect("the region is finite").clone())
            }
            _ => self.nth(self.count() - 1),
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
            Self::Point(_, only) => return nodes.apply_to_constant(Op::Same, value, only.clone()),
            Self::Floats(..) => {
                let ends = [(Op::Ge, self.nth(0)), (Op::Le, self.last())];
                let tests = ends.map(|(op, end)| nodes.apply_to_constant(op, value, end));
                return nodes.all(tests.to_vec());
            }
            Self::Whole(_) => return nodes.all(Vec::new()),
            Self::Integers(ty, members) => (ty, members),
        };
        let mut facts = vec![members.range().test(nodes, value)];
        match ty.integer(members.step().clone()) {
            _ if members.step().is_one() => {}
            Some(step) => {
                let rest = nodes.apply_to_constant(Op::FloorMod, value, step);
                let offset = Value::Integer(members.offset().clone());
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
