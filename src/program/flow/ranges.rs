//! Interval analysis with widening (Cousot and Cousot, POPL 1977): the ranges of an instance's integer
//! locals at each command. No other thread can change those.

use smallvec::SmallVec;

use super::{Flow, Interval, Site, Successor};
use crate::program::bir::{Liveness, Local, Op, Operand};

/// How often a range may grow at a command that is jumped back to, before it is widened.
const WIDENING_DELAY: u8 = 2;

/// The live locals of which more is known than their values say.
type Known = SmallVec<[(Local, Interval); 2]>;

pub(super) struct Ranges(Vec<Option<Known>>);

fn look_up(flow: &Flow, instance: usize, known: &Known, operand: Operand) -> Interval {
    let whole = Interval::of_kind(flow.code(instance).kind(operand));
    let find = || known.iter().find(|&&(local, _)| operand == local.into());
    match flow.folded(instance, operand) {
        Operand::Int(number) => Interval::point(number.into()),
        Operand::Long(number) => Interval::point(number.into()),
        _ => find().map_or(whole, |&(_, range)| range),
    }
}

fn set(known: &mut Known, local: Option<Local>, range: Option<Interval>) {
    known.retain(|&mut (other, _)| Some(other) != local);
    known.extend(local.zip(range));
}

impl Ranges {
    pub fn new(flow: &Flow, instance: usize) -> Self {
        let code = flow.code(instance);
        let live = Liveness::new(code, |_, local| code.kind(local).is_integer());
        let (mut all, mut growths) =
            (vec![None; code.commands.len()], vec![0; code.commands.len()]);
        all[0] = Some(Known::new());
        let mut pending = std::collections::BTreeSet::from([0]);
        while let Some(at) = pending.pop_first() {
            let (site, before) = (Site { instance, at }, all[at].clone().unwrap_or_default());
            for Successor { at: next, assigned, is_thrown } in flow.successors(site) {
                let mut after = before.clone();
                if is_thrown {
                    set(&mut after, assigned, None);
                } else if Self::transfer(flow, site, next, &mut after).is_none() {
                    continue;
                }
                after.retain(|(local, _)| live.before(next).binary_search(local).is_ok());
                let mut joined = all[next].clone().unwrap_or_else(|| after.clone());
                joined.retain(|(local, range)| {
                    let Some(&(_, new)) = after.iter().find(|&&(other, _)| other == *local) else {
                        return false;
                    };
                    let is_widened = next <= at && growths[next] >= WIDENING_DELAY;
                    let ends = if is_widened { Interval::of_kind(code.kind(*local)) } else { new };
                    range.low = if new.low < range.low { ends.low } else { range.low };
                    range.high = if new.high > range.high { ends.high } else { range.high };
                    true
                });
                if all[next].as_ref() != Some(&joined) {
                    all[next] = Some(joined);
                    growths[next] = WIDENING_DELAY.min(growths[next] + u8::from(next <= at));
                    pending.insert(next);
                }
            }
        }
        Self(all)
    }

    /// None, if control cannot go that way.
    fn transfer(flow: &Flow, site: Site, next: usize, known: &mut Known) -> Option<()> {
        let (code, command) = (flow.code(site.instance), flow.command(site));
        let range = |operand| look_up(flow, site.instance, known, operand);
        if let (&Op::Branch(test, target), &[left, right]) = (&command.op, &command.operands[..])
            && code.kind(left).is_integer()
            && target as usize != site.at + 1
        {
            let test = if next == target as usize { test } else { test.opposite() };
            let (a, b) = (range(left), range(right));
            set(known, left.local(), Some(a.passing(test, b)?));
            set(known, right.local(), Some(b.passing(test.mirrored(), a)?));
        } else if let Some(to) = command.to {
            let result = Interval::result(code, command, |at| Some(range(command.operands[at])));
            set(known, Some(to), result.filter(|result| result.fits(code.kind(to))));
        }
        Some(())
    }

    pub fn of(&self, flow: &Flow, site: Site, operand: Operand) -> Interval {
        look_up(flow, site.instance, self.0[site.at].as_ref().unwrap_or(&Known::new()), operand)
    }
}
