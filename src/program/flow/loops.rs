//! Which commands may run again and again, and which loops may never end.

use petgraph::graphmap::DiGraphMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Flow, Mode, Site};
use crate::program::bir::{Binary, Op, Operand};

pub(crate) struct Loops {
    /// The commands in loops that may not end.
    endless: FxHashSet<Site>,
    /// A command of each way round those, and each call that may recur.
    anchors: FxHashSet<Site>,
    recursive: FxHashSet<Site>,
    /// The instances that may be called without end.
    repeated: Vec<bool>,
}

/// The strongly connected parts of a graph that have a cycle.
fn cycles(edges: impl IntoIterator<Item = (usize, usize)>) -> Vec<Vec<usize>> {
    let mut graph = DiGraphMap::<usize, (), FxBuildHasher>::default();
    graph.extend(edges);
    let mut all = petgraph::algo::kosaraju_scc(&graph);
    all.retain(|component| component.len() > 1 || graph.contains_edge(component[0], component[0]));
    all.iter_mut().for_each(|component| component.sort_unstable());
    all
}

/// The loops among some commands of an instance, which are in rising order.
pub(super) fn loops(flow: &Flow, instance: usize, among: &[usize]) -> Vec<Vec<usize>> {
    let from =
        |&at: &usize| flow.successors(Site { instance, at }).map(move |(next, _)| (at, next));
    if among.iter().flat_map(from).all(|(from, to)| from < to) {
        return Vec::new();
    }
    cycles(among.iter().flat_map(from).filter(|(_, to)| among.binary_search(&to).is_ok()))
}

/// The commands of a loop that can only run so often: each moves a counter that never goes back.
fn counting(flow: &Flow, instance: usize, members: &[usize]) -> Vec<usize> {
    let commands = &flow.code(instance).commands;
    let direction = |&at: &usize| {
        let (site, command) = (Site { instance, at }, &commands[at]);
        let sign = match command.op {
            Op::Binary(Binary::Add) => 1,
            Op::Binary(Binary::Sub) => -1,
            _ => return None,
        };
        let moves =
            command.to.map(Operand::from) == Some(command.operands[0]) && !flow.may_overflow(site);
        let by = moves
            .then(|| flow.range(site, command.operands[1]))
            .filter(|stride| !stride.contains(0));
        by.map(|stride| sign * stride.low.signum())
    };
    let is_monotonic = |at: &usize| {
        let mut others = members.iter().filter(|&&other| commands[other].to == commands[*at].to);
        direction(at).is_some_and(|way| others.all(|other| direction(other) == Some(way)))
    };
    members.iter().copied().filter(is_monotonic).collect()
}

impl Loops {
    pub fn new(flow: &Flow) -> Self {
        let (mut endless, mut anchors) = (FxHashSet::default(), FxHashSet::default());
        let open = || flow.sites().filter(|&site| flow.mode(site) == Mode::Open);
        for instance in
            (0..flow.instances.len()).filter(|&at| flow.instances[at].mode == Mode::Open)
        {
            let site = |at| Site { instance, at };
            let mut pending =
                loops(flow, instance, &Vec::from_iter(flow.sites_of(instance).map(|site| site.at)));
            while let Some(mut members) = pending.pop() {
                let counters = counting(flow, instance, &members);
                if !counters.is_empty() {
                    members.retain(|at| !counters.contains(at));
                    pending.extend(loops(flow, instance, &members));
                    continue;
                }
                for &at in &members {
                    let back = flow
                        .successors(site(at))
                        .filter(|&(next, _)| next <= at && members.contains(&next));
                    anchors.extend(back.map(|(head, _)| site(head)));
                    endless.insert(site(at));
                }
            }
        }
        let calls = || open().flat_map(|site| flow.callees(site).map(move |callee| (site, callee)));
        let mut groups = vec![None; flow.instances.len()];
        for (members, group) in
            cycles(calls().map(|(site, callee)| (site.instance, callee))).into_iter().zip(0..)
        {
            members.into_iter().for_each(|instance| groups[instance] = Some(group));
        }
        let recurs = |&(site, callee): &(Site, usize)| {
            groups[callee].is_some() && groups[callee] == groups[site.instance]
        };
        let recursive: FxHashSet<_> = calls().filter(recurs).map(|(site, _)| site).collect();
        anchors.extend(&recursive);
        endless.extend(&recursive);
        let mut callees = vec![Vec::new(); flow.instances.len()];
        let repeats = |site: &Site| !matches!(flow.command(*site).op, Op::Once(_));
        flow.sites()
            .filter(repeats)
            .for_each(|site| callees[site.instance].extend(flow.callees(site)));
        let first = endless.iter().copied().filter(repeats).flat_map(|site| flow.callees(site));
        let repeated = crate::program::bir::reaching(&callees, first.collect());
        Self { endless, anchors, recursive, repeated }
    }

    /// A thread that runs for ever passes one of these again and again.
    pub fn is_anchor(&self, site: Site) -> bool {
        self.anchors.contains(&site)
    }

    pub fn recurs(&self, site: Site) -> bool {
        self.recursive.contains(&site)
    }

    pub fn may_repeat_for_ever(&self, site: Site) -> bool {
        self.repeated[site.instance] || self.endless.contains(&site)
    }
}
