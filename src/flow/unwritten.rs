//! Which globals may still be null at each command, of those that are only ever given objects.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{Flow, NULL, Site};
use crate::bir::{GlobalId, Kind, Op, Operand, reaching};

pub(super) struct Unwritten {
    numbers: FxHashMap<GlobalId, usize>,
    /// By instance and command. Only a thread's own writes count, and those before its start.
    before: Vec<Vec<Option<FixedBitSet>>>,
}

fn may_be_null(flow: &Flow, site: Site) -> bool {
    match flow.command(site).operands[0] {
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
                    flow.model[id].scalar.kind() == Kind::Ref && !may_be_null(flow, site);
                *is_plain.entry(id).or_insert(true) &= is_object;
            }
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
                Op::Write(id) => numbers.get(&id).into_iter().for_each(|&own| after.remove(own)),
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
                }
                _ => {}
            }
            let next = flow.step(site).next.iter().map(|&own| Site { at: own as usize, ..site });
            pending.extend(next.map(|own| (own, Some(after.clone()))));
        }
        Self { numbers, before }
    }

    /// Whether a command's first operand is only ever read from a global that has been written.
    pub fn is_object(&self, flow: &Flow, site: Site) -> bool {
        let code = flow.code(site.instance);
        let Some(local) =
            flow.command(site).operands[0].local().filter(|own| own.index() >= code.parameters)
        else {
            return false;
        };
        let is_written =
            |own: Site| match (&flow.command(own).op, &self.before[own.instance][own.at]) {
                (Op::Read(id), Some(unwritten)) => {
                    self.numbers.get(id).is_some_and(|&own| !unwritten[own])
                }
                _ => false,
            };
        let mut sources =
            flow.sites_of(site.instance).filter(|&own| flow.command(own).to == Some(local));
        !self.numbers.is_empty()
            && code.catches.iter().flatten().all(|own| own.to != local)
            && sources.all(is_written)
    }
}

fn grow(known: &mut Option<FixedBitSet>, more: &FixedBitSet) -> bool {
    let grows = known.as_ref().is_none_or(|own| !more.is_subset(own));
    known.get_or_insert_default().union_with(more);
    grows
}
