//! What may not have happened yet at each command: the first write to a global that is only ever given
//! objects, and the end of a procedure that runs once.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{Flow, NULL, Site};
use crate::program::bir::{GlobalId, Kind, Op, Operand, reaching};

/// How many copies and calls a value is followed back through, and from how many callers.
const LONGEST_WAY: u32 = 4;
const MOST_CALLERS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Deed {
    Write(GlobalId),
    /// Of an instance.
    Once(usize),
}

pub(super) struct Unwritten {
    numbers: FxHashMap<Deed, usize>,
    /// By instance and command. Only a thread's own writes count, and those before its start.
    before: Vec<Vec<Option<FixedBitSet>>>,
}

fn may_be_null(flow: &Flow, site: Site, position: usize) -> bool {
    match flow.command(site).operands[position] {
        Operand::Local(own) => {
            flow.instances[site.instance].values[own.index()].objects.contains(&NULL)
        }
        own => own == Operand::Null,
    }
}

impl Unwritten {
    pub fn new(flow: &Flow) -> Self {
        let mut is_plain = indexmap::IndexMap::new();
        let mut callees = vec![Vec::new(); flow.instances.len()];
        for site in flow.sites() {
            if let Op::Write(id) = flow.command(site).op {
                let is_object =
                    flow.model[id].scalar.kind() == Kind::Ref && !may_be_null(flow, site, 0);
                *is_plain.entry(Deed::Write(id)).or_insert(true) &= is_object;
            }
            is_plain.extend(once(flow, site).map(|own| (own, true)));
            callees[site.instance].extend(flow.entered(site));
        }
        let numbers: FxHashMap<_, _> =
            is_plain.into_iter().filter(|own| own.1).map(|own| own.0).zip(0..).collect();
        let mut before: Vec<_> =
            flow.instances.iter().map(|own| vec![None; own.steps.len()]).collect();
        let (mut returned, mut within) =
            (vec![None::<FixedBitSet>; before.len()], FxHashMap::default());
        let mut all = FixedBitSet::with_capacity(numbers.len());
        all.insert_range(..);
        let mut pending = vec![(Site { instance: 0, at: 0 }, Some(all))];
        // Without a set, a command is looked at again since one that it calls has changed.
        while let Some((site, more)) = pending.pop().filter(|_| !numbers.is_empty()) {
            let known = &mut before[site.instance][site.at];
            if more.is_some_and(|own| !grow(known, &own)) {
                continue;
            }
            let Some(mut after) = known.clone() else { continue };
            let entries = flow
                .callees(site)
                .chain(flow.sprung(site))
                .map(|instance| Site { instance, at: 0 });
            let handlers = flow
                .successors(site)
                .skip(flow.step(site).next.len())
                .map(|own| Site { at: own.0, ..site });
            pending.extend(entries.chain(handlers).map(|own| (own, Some(after.clone()))));
            match flow.command(site).op {
                Op::Write(id) => {
                    numbers.get(&Deed::Write(id)).into_iter().for_each(|&own| after.remove(own))
                }
                Op::Return if grow(&mut returned[site.instance], &after) => {
                    pending.extend(
                        flow.instances[site.instance].callers.iter().map(|&own| (own, None)),
                    );
                }
                // A thread that is already running it goes straight on.
                Op::Once(_)
                    if flow.called(site).any(|own| {
                        within.entry(own).or_insert_with(|| reaching(&callees, vec![own]))
                            [site.instance]
                    }) => {}
                _ if flow.called(site).next().is_some() => {
                    let mut left = None;
                    flow.called(site)
                        .flat_map(|own| &returned[own])
                        .for_each(|own| _ = grow(&mut left, own));
                    let Some(left) = left else { continue };
                    after.intersect_with(&left);
                    once(flow, site).into_iter().for_each(|own| after.remove(numbers[&own]));
                }
                _ => {}
            }
            let next = flow.step(site).next.iter().map(|&own| Site { at: own as usize, ..site });
            pending.extend(next.map(|own| (own, Some(after.clone()))));
        }
        Self { numbers, before }
    }

    fn is_done(&self, site: Site, deed: Deed) -> bool {
        let both = self.numbers.get(&deed).zip(self.before[site.instance][site.at].as_ref());
        both.is_some_and(|(&own, pending)| !pending[own])
    }

    /// Whether a command is a `once` whose procedure has returned already.
    pub fn is_idle(&self, flow: &Flow, site: Site) -> bool {
        once(flow, site).is_some_and(|own| self.is_done(site, own))
    }

    /// Whether a command's first operand can be null only by a global that has been written by then.
    pub fn is_object(&self, flow: &Flow, site: Site) -> bool {
        !self.numbers.is_empty() && self.follows_write(flow, site, 0, LONGEST_WAY)
    }

    fn follows_write(&self, flow: &Flow, site: Site, position: usize, way: u32) -> bool {
        let (code, operand) = (flow.code(site.instance), flow.command(site).operands[position]);
        let Some(local) = operand.local().filter(|_| way > 0 && may_be_null(flow, site, position))
        else {
            return !may_be_null(flow, site, position);
        };
        let is_written = |own: Site| match flow.command(own).op {
            Op::Read(id) => self.is_done(own, Deed::Write(id)),
            Op::Copy => self.follows_write(flow, own, 0, way - 1),
            _ => false,
        };
        let callers = &flow.instances[site.instance].callers;
        let is_given = || {
            (1..=MOST_CALLERS).contains(&callers.len())
                && flow.traps.iter().all(|own| own.1 != site.instance)
                && callers.iter().all(|&own| self.follows_write(flow, own, local.index(), way - 1))
        };
        code.catches.iter().flatten().all(|own| own.to != local)
            && flow
                .sites_of(site.instance)
                .filter(|&own| flow.command(own).to == Some(local))
                .all(is_written)
            && (local.index() >= code.parameters || is_given())
    }
}

fn once(flow: &Flow, site: Site) -> Option<Deed> {
    flow.callees(site)
        .next()
        .filter(|_| matches!(flow.command(site).op, Op::Once(_)))
        .map(Deed::Once)
}

fn grow(known: &mut Option<FixedBitSet>, more: &FixedBitSet) -> bool {
    let grows = known.as_ref().is_none_or(|own| !more.is_subset(own));
    known.get_or_insert_default().union_with(more);
    grows
}
