//! Branch and prune on floats: halves boxes, and drops those where a formula cannot be true.

use std::slice::from_ref;

use super::enclosure::{Range, may_hold, ranges_of};
use super::{Answer, Region};
use crate::logic::concrete::{Formula, Node, Value};

/// The constants at which one operand is held while the other is searched.
const MAX_PINS: usize = 12;
/// Enough boxes to follow one monotonic operand to its last bit, a few times over.
const BOXES_OF_A_LINE: u64 = 400;

pub(super) struct Bisection<'a> {
    pub formula: &'a Formula,
    pub regions: &'a [Region],
    /// How many boxes have been looked at.
    pub boxes: u64,
}

impl Bisection<'_> {
    pub fn run(&mut self, limit: u64) -> Answer {
        let mut boxes = vec![Vec::<Range>::new()];
        for ranges in self.regions.iter().map(ranges_of) {
            let with =
                |range| boxes.iter().map(move |others| [&others[..], from_ref(range)].concat());
            boxes = ranges.iter().flat_map(with).collect();
        }
        boxes.retain(|ranges| may_hold(self.formula, ranges));
        // A solution on a thin curve is far easier to find with one operand held still.
        for line in boxes.iter().flat_map(|ranges| self.lines(ranges)).collect::<Vec<_>>() {
            if let found @ Answer::Found(_) = self.descend(vec![line], BOXES_OF_A_LINE) {
                return found;
            }
        }
        self.descend(boxes, limit)
    }

    fn lines(&self, ranges: &[Range]) -> Vec<Vec<Range>> {
        let is_wide = |&i: &usize| !ranges[i].is_point();
        let wide: Vec<_> = (0..ranges.len()).filter(is_wide).collect();
        let constants = self.formula.nodes.iter().filter_map(|(node, _)| match node {
            Node::Constant(Value::Float(x)) => {
                Some([x.get(), -x.get()].map(|y| x.format().round(y)))
            }
            _ => None,
        });
        let constants: Vec<_> = constants.flatten().map(Value::Float).collect();
        let mut lines = Vec::new();
        for &i in wide.iter().filter(|_| wide.len() > 1) {
            let Range { low, high } = &ranges[i];
            let is_inside = |x: &&Value| low < *x && *x < high;
            let middle = halves(&ranges[i])[0].high.clone();
            let pins = [low, high, &middle].into_iter().chain(constants.iter().filter(is_inside));
            for pin in pins.take(MAX_PINS) {
                lines.push(ranges.to_vec());
                lines.last_mut().expect("just pushed")[i] = Range::point(pin.clone());
            }
        }
        lines
    }

    fn descend(&mut self, mut open: Vec<Vec<Range>>, limit: u64) -> Answer {
        let last = self.boxes + limit;
        while let Some(ranges) = open.pop() {
            if self.boxes == last {
                return Answer::Undecided;
            }
            self.boxes += 1;
            if !may_hold(self.formula, &ranges) {
                continue;
            }
            let point: Vec<_> = ranges.iter().map(|range| halves(range)[0].high.clone()).collect();
            let is_member = self.regions.iter().zip(&point).all(|(r, value)| r.contains(value));
            if is_member && self.formula.holds(&point) {
                return Answer::Found(point);
            }
            let widest = (0..ranges.len()).max_by_key(|&i| width(&ranges[i]));
            let Some(i) = widest.filter(|&i| width(&ranges[i]) > 0) else { continue };
            let mut parts = halves(&ranges[i]);
            // Values nearer zero come first. They are simpler, and their sums lose fewer bits.
            if rank(&ranges[i].low) >= 0 {
                parts.reverse();
            }
            for part in parts {
                open.push(ranges.clone());
                open.last_mut().expect("just pushed")[i] = part;
            }
        }
        Answer::Impossible
    }
}

fn rank(value: &Value) -> i128 {
    match value {
        Value::Float(x) => x.rank().into(),
        Value::Integer(n) => n.try_into().expect("the type is a machine integer"),
        _ => (*value == Value::TRUE).into(),
    }
}

fn width(Range { low, high }: &Range) -> i128 {
    rank(high) - rank(low)
}

/// The lower half and the upper. A single value is both.
fn halves(range @ Range { low, high }: &Range) -> [Range; 2] {
    let at = |rank: i128| match low {
        Value::Float(x) => Value::Float(x.format().with_rank(rank as i64)),
        Value::Integer(_) => Value::Integer(rank.into()),
        _ => Value::Boolean(rank == 1),
    };
    let middle = rank(low) + width(range) / 2;
    let upper = Range { low: at(rank(high).min(middle + 1)), high: high.clone() };
    [Range { low: low.clone(), high: at(middle) }, upper]
}
