//! Which monitors are *safe* (Hatcliff et al., SAS 1999): whoever takes one gives it back, whatever
//! the other threads do. A slice need not keep the wait for such a monitor.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Flow, Loops, Object, Site, loops};
use crate::program::bir::Builtin;

/// How deep in calls a wait is sought.
const DEEPEST_WAIT: u32 = 4;

/// What can keep a thread from a monitor for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Risk {
    None,
    /// It is safe, but others may take it again and again.
    Starvation,
    Blocking,
}

/// The monitors that are not listed have no risk.
pub(crate) struct Safety(FxHashMap<Object, Risk>);

/// The monitors for which a `lock` or a `pass` may have to wait.
fn awaited(flow: &Flow, site: Site) -> impl Iterator<Item = Object> {
    let waits = flow.is_any(site, &[Builtin::Lock, Builtin::Pass]) && !flow.locks.holds(flow, site);
    let all = waits.then(|| flow.referents(site, 0)).into_iter().flatten();
    all.filter(|&monitor| flow.is_shared(monitor) && flow.is_locked(monitor))
}

/// What may run while one monitor is held.
struct Section<'a> {
    flow: &'a Flow<'a>,
    loops: &'a Loops,
    monitor: Object,
}

impl Section<'_> {
    fn lets_go(&self, site: Site) -> bool {
        self.flow.is_any(site, &[Builtin::Enlist])
            && self.flow.referents(site, 0)[..] == [self.monitor]
    }

    /// Whether a command cannot end without having let go of the monitor.
    fn must_let_go(&self, site: Site, depth: u32) -> bool {
        let flow = self.flow;
        let always = |instance: usize| {
            let mut reached =
                flow.sites_from([Site::entry(instance)], |site| !self.must_let_go(site, depth + 1));
            reached.retain(|&site| flow.is_exit(site));
            reached.into_iter().all(|exit| self.must_let_go(exit, depth + 1))
        };
        let is_call = flow.called(site).next().is_some() && flow.step(site).traps.is_empty();
        self.lets_go(site) || depth < DEEPEST_WAIT && is_call && flow.called(site).all(always)
    }

    /// The monitors that it takes, unless it may never end for another reason.
    fn nested(&self, held_at: &[Site]) -> Option<FxHashSet<Object>> {
        let flow = self.flow;
        let mut pending: Vec<Vec<_>> =
            held_at.chunk_by(|a, b| a.instance == b.instance).map(Vec::from).collect();
        let (mut seen, mut nested) = (FxHashSet::default(), FxHashSet::default());
        while let Some(mut sites) = pending.pop() {
            let waits = sites.iter().copied().filter(|&site| self.lets_go(site));
            let free = flow.sites_from(waits, |site| {
                !flow.is_any(site, &[Builtin::Relock]) && flow.step(site).handlers.is_empty()
            });
            sites.retain(|site| !free.contains(site));
            let heads: Vec<_> =
                sites.iter().filter(|&&site| self.loops.is_cut_point(site)).collect();
            if let Some(first) = heads.first() {
                let held = sites.iter().filter(|&&site| !self.must_let_go(site, 0));
                let cycles =
                    loops::loops(flow, first.instance, &Vec::from_iter(held.map(|site| site.at)));
                let is_endless = |head: &&Site| cycles.iter().any(|all| all.contains(&head.at));
                (!heads.iter().any(is_endless)).then_some(())?;
            }
            for site in sites {
                let blocks = flow.is_any(site, &[Builtin::Await, Builtin::Join, Builtin::Relock]);
                (!blocks && !self.loops.recurs(site)).then_some(())?;
                nested.extend(awaited(flow, site));
                let new = flow.entered(site).filter(|&callee| seen.insert(callee));
                pending.extend(new.map(|callee| flow.sites_of(callee).collect()));
            }
        }
        Some(nested)
    }
}

impl Safety {
    pub fn new(flow: &Flow, loops: &Loops) -> Self {
        let (mut sections, mut risks) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::default());
        let mut busy = FxHashSet::default();
        for site in flow.sites() {
            for monitor in flow.locks.enclosing(site).flat_map(|lock| flow.referents(lock, 0)) {
                sections.entry(monitor).or_default().push(site);
            }
            risks.extend(awaited(flow, site).map(|monitor| (monitor, Risk::Blocking)));
            let contends = flow.is_any(site, &[Builtin::Lock, Builtin::Enlist]);
            if contends && loops.may_repeat_for_ever(site) {
                busy.extend(flow.referents(site, 0));
            }
        }
        let nested = |&monitor: &Object| {
            let sites = sections.get(&monitor).filter(|_| !flow.locks.is_unstructured(monitor))?;
            Some((monitor, Section { flow, loops, monitor }.nested(sites)?))
        };
        let mut open: Vec<_> = risks.keys().filter_map(nested).collect();
        // Monitors that are taken within each other in a cycle stay open.
        let mut before = usize::MAX;
        while std::mem::replace(&mut before, open.len()) != open.len() {
            open.retain(|(monitor, nested)| {
                let least = if busy.contains(monitor) { Risk::Starvation } else { Risk::None };
                let risk = nested.iter().map(|inner| risks[inner]).fold(least, Risk::max);
                risks.insert(*monitor, risk);
                risk == Risk::Blocking
            });
        }
        Self(risks)
    }

    /// Of a command that waits for a monitor. Any other has none.
    pub fn risk(&self, flow: &Flow, site: Site) -> Risk {
        awaited(flow, site).map(|monitor| self.0[&monitor]).max().unwrap_or(Risk::None)
    }
}
