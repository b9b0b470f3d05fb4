//! Definite initialisation: which globals have certainly been given an object at each command, and
//! which `once` procedures have certainly returned.
//!
//! It is a forward analysis across calls, of the events that may *not* have happened yet.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{Flow, NULL, Site};
use crate::program::bir::{GlobalId, Kind, Op, Operand};

/// How many copies and calls a value is followed back through, and from how many callers.
const MOST_HOPS: u32 = 4;
const MOST_CALLERS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Event {
    /// The first write to a global that is never given null.
    Write(GlobalId),
    /// The end of an instance that runs once.
    Once(usize),
}

pub(super) struct Initialisation {
    numbers: FxHashMap<Event, usize>,
    /// The events that may be still to come, by instance and command.
    /// Only a thread's own writes count, and those before its start.
    before: Vec<Vec<Option<FixedBitSet>>>,
}

fn may_be_null(flow: &Flow, site: Site, position: usize) -> bool {
    match flow.command(site).operands[position] {
        Operand::Local(local) => flow.value(site.instance, local).objects.contains(&NULL),
        literal => literal == Operand::Null,
    }
}

/// Numbers the events that may happen.
fn events(flow: &Flow) -> FxHashMap<Event, usize> {
    let mut counts = indexmap::IndexMap::new();
    for site in flow.sites() {
        if let Op::Write(id) = flow.command(site).op {
            let is_object =
                flow.model[id].scalar.kind() == Kind::Ref && !may_be_null(flow, site, 0);
            *counts.entry(Event::Write(id)).or_insert(true) &= is_object;
        }
        counts.extend(once(flow, site).map(|event| (event, true)));
    }
    counts.retain(|_, counts| *counts);
    counts.into_keys().zip(0..).collect()
}

impl Initialisation {
    pub fn new(flow: &Flow) -> Self {
        let (numbers, calls) = (events(flow), flow.call_graph(|site| flow.entered(site)));
        let mut before: Vec<_> =
            flow.instances.iter().map(|instance| vec![None; instance.steps.len()]).collect();
        let (mut returned, mut within) =
            (vec![None::<FixedBitSet>; before.len()], FxHashMap::default());
        let mut all = FixedBitSet::with_capacity(numbers.len());
        all.insert_range(..);
        let mut pending = vec![(Site::entry(0), Some(all))];
        // Without a set, a command is looked at again since one that it calls has changed.
        while let Some((site, more)) = pending.pop().filter(|_| !numbers.is_empty()) {
            let known = &mut before[site.instance][site.at];
            if more.is_some_and(|more| !grow(known, &more)) {
                continue;
            }
            let Some(mut after) = known.clone() else { continue };
            let aside = flow.entries(site).chain(flow.targets(site, true));
            pending.extend(aside.map(|next| (next, Some(after.clone()))));
            let is_within = |callee| {
                within.entry(callee).or_insert_with(|| calls.reached_from([callee]))[site.instance]
            };
            match flow.command(site).op {
                Op::Write(id) => {
                    numbers.get(&Event::Write(id)).into_iter().for_each(|&bit| after.remove(bit))
                }
                Op::Return if grow(&mut returned[site.instance], &after) => {
                    let callers = flow.calls.callers(site.instance).iter();
                    pending.extend(callers.map(|&caller| (caller, None)));
                }
                // A thread that is already running it goes straight on.
                Op::Once(_) if flow.called(site).any(is_within) => {}
                _ if flow.called(site).next().is_some() => {
                    let mut left = None;
                    let returns = flow.called(site).flat_map(|callee| &returned[callee]);
                    returns.for_each(|at_return| _ = grow(&mut left, at_return));
                    let Some(left) = left else { continue };
                    after.intersect_with(&left);
                    once(flow, site).into_iter().for_each(|event| after.remove(numbers[&event]));
                }
                _ => {}
            }
            pending.extend(flow.targets(site, false).map(|next| (next, Some(after.clone()))));
        }
        Self { numbers, before }
    }

    fn is_done(&self, site: Site, event: Event) -> bool {
        let both = self.numbers.get(&event).zip(self.before[site.instance][site.at].as_ref());
        both.is_some_and(|(&number, pending)| !pending[number])
    }

    /// Whether a command is a `once` whose procedure has returned already.
    pub fn is_redundant(&self, flow: &Flow, site: Site) -> bool {
        once(flow, site).is_some_and(|event| self.is_done(site, event))
    }

    /// Whether a command's first operand can be null only by a global that has been written by then.
    pub fn is_object(&self, flow: &Flow, site: Site) -> bool {
        !self.numbers.is_empty() && self.follows_write(flow, site, 0, MOST_HOPS)
    }

    fn follows_write(&self, flow: &Flow, site: Site, position: usize, hops: u32) -> bool {
        let (code, operand) = (flow.code(site.instance), flow.command(site).operands[position]);
        let is_nullable = may_be_null(flow, site, position);
        let (Some(local), true) = (operand.local(), hops > 0 && is_nullable) else {
            return !is_nullable;
        };
        let is_written = |source: Site| match flow.command(source).op {
            Op::Read(id) => self.is_done(source, Event::Write(id)),
            Op::Copy => self.follows_write(flow, source, 0, hops - 1),
            _ => false,
        };
        let callers = flow.calls.callers(site.instance);
        let passes = |&caller: &Site| self.follows_write(flow, caller, local.index(), hops - 1);
        let is_given = || {
            (1..=MOST_CALLERS).contains(&callers.len())
                && flow.traps.iter().all(|handler| handler.instance != site.instance)
                && callers.iter().all(passes)
        };
        let assigns = |&source: &Site| flow.command(source).to == Some(local);
        code.catches.iter().flatten().all(|handler| handler.to != local)
            && flow.sites_of(site.instance).filter(assigns).all(is_written)
            && (local.index() >= code.parameters || is_given())
    }
}

fn once(flow: &Flow, site: Site) -> Option<Event> {
    let is_once = matches!(flow.command(site).op, Op::Once(_));
    flow.callees(site).find(|_| is_once).map(Event::Once)
}

fn grow(known: &mut Option<FixedBitSet>, more: &FixedBitSet) -> bool {
    let grows = known.as_ref().is_none_or(|known| !more.is_subset(known));
    known.get_or_insert_default().union_with(more);
    grows
}
