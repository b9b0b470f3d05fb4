//! The edges of a [`Flow`], reversed, since a slice is computed backwards.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::program::bir::{Builtin, Local, Op};
use crate::program::flow::{Access, Cell, Flow, Object, Site, Successor};

/// An edge of the control-flow graph, seen from its target.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub from: usize,
    pub assigned: Option<Local>,
    pub is_thrown: bool,
}

#[derive(Default)]
pub(super) struct ReverseIndex {
    edges: Vec<Vec<SmallVec<[Edge; 1]>>>,
    /// The commands that change each cell.
    pub writers: FxHashMap<Cell, Vec<Site>>,
    /// The `spawn` and `become` commands.
    pub thread_starts: Vec<Site>,
    /// Those that may trap, by the instance that they then call.
    trappers: FxHashMap<usize, Vec<Site>>,
}

/// The monitors whose state a command reads or changes.
pub(super) fn monitors(flow: &Flow, site: Site) -> Vec<Object> {
    use Builtin::*;
    match flow.command(site).op {
        Op::Builtin(Lock | Unlock | Pass | Enlist | NotifyOne | NotifyEvery | Holds | Owner) => {
            flow.referents(site, 0).to_vec()
        }
        Op::Builtin(Enlisted | Delist | Relock) => waited_for(flow, site.instance),
        _ => Vec::new(),
    }
}

/// The monitors on which an instance waits, or else the nearest of its callers.
fn waited_for(flow: &Flow, instance: usize) -> Vec<Object> {
    let (mut monitors, mut seen, mut next) = (Vec::new(), indexmap::IndexSet::from([instance]), 0);
    while let Some(&current) = seen.get_index(next) {
        let waits = flow.sites_of(current).filter(|&site| flow.is_any(site, &[Builtin::Enlist]));
        if waits.clone().next().is_none() {
            seen.extend(flow.calls.callers(current).iter().map(|caller| caller.instance));
        }
        monitors.extend(waits.flat_map(|site| flow.referents(site, 0)));
        next += 1;
    }
    monitors
}

impl ReverseIndex {
    pub fn new(flow: &Flow) -> Self {
        let edges =
            flow.instances.iter().map(|instance| vec![SmallVec::new(); instance.steps.len()]);
        let mut index = Self { edges: edges.collect(), ..Self::default() };
        for site in flow.sites() {
            for Successor { at, assigned, is_thrown } in flow.successors(site) {
                index.edges[site.instance][at].push(Edge { from: site.at, assigned, is_thrown });
            }
            flow.trap_handlers(site)
                .for_each(|handler| index.trappers.entry(handler).or_default().push(site));
            let command = flow.command(site);
            let is_zero = |operand| flow.range(site, operand).high == 0;
            let changed: Vec<_> = match (&command.op, flow.access(site)) {
                (_, Some(Access { cells, is_write: true })) => cells.to_vec(),
                (Op::Spawn(_) | Op::Builtin(Builtin::Become), _) => {
                    index.thread_starts.push(site);
                    flow.referents(site, 0).into_iter().map(Cell::Life).collect()
                }
                (Op::Builtin(Builtin::Pass), _) if is_zero(command.operands[1]) => continue,
                _ if command.to.is_some() => continue,
                _ => monitors(flow, site).into_iter().map(Cell::Monitor).collect(),
            };
            changed.into_iter().for_each(|cell| index.writers.entry(cell).or_default().push(site));
        }
        index
    }

    pub fn edges(&self, site: Site) -> &[Edge] {
        &self.edges[site.instance][site.at]
    }

    /// The commands that call an instance, or trap into it.
    pub fn entries<'a>(&'a self, flow: &'a Flow, instance: usize) -> impl Iterator<Item = Site> {
        let trappers = self.trappers.get(&instance).into_iter().flatten();
        flow.calls.callers(instance).iter().chain(trappers).copied()
    }
}
