//! Which commands may run again and again, and which loops may never end.
//!
//! A loop is known to end if every way round it moves a counter that neither goes back nor overflows.

use rustc_hash::FxHashSet;

use super::{Flow, Mode, Site};
use crate::base::graph::components;
use crate::program::bir::{Binary, Op, Operand};

pub(crate) struct Loops {
    /// The commands in loops that may not end.
    endless: FxHashSet<Site>,
    /// A command of each way round those, and each call that may recur.
    cut_points: FxHashSet<Site>,
    recursive: FxHashSet<Site>,
    /// The instances that may be called without end.
    repeated: Vec<bool>,
}

/// The loops among some commands of an instance. Those, and each loop's, are in rising order.
pub(super) fn loops(flow: &Flow, instance: usize, among: &[usize]) -> Vec<Vec<usize>> {
    let targets = |at: usize| flow.successors(Site { instance, at }).map(|next| next.at);
    if among.iter().all(|&at| targets(at).all(|target| at < target)) {
        return Vec::new();
    }
    let edges = among.iter().enumerate().flat_map(|(from, &at)| {
        targets(at).filter_map(move |target| Some((from, among.binary_search(&target).ok()?)))
    });
    let mut loops = components(among.len(), edges);
    loops.iter_mut().flatten().for_each(|member| *member = among[*member]);
    loops.retain(|members| members.len() > 1 || targets(members[0]).any(|at| at == members[0]));
    loops.iter_mut().for_each(|members| members.sort_unstable());
    loops
}

/// The outermost loops of an instance.
pub(super) fn loops_of(flow: &Flow, instance: usize) -> Vec<Vec<usize>> {
    loops(flow, instance, &Vec::from_iter(flow.sites_of(instance).map(|site| site.at)))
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
        let stride = moves.then(|| flow.range(site, command.operands[1]))?;
        (!stride.contains(&0)).then_some(sign * stride.low.signum())
    };
    let is_monotonic = |at: &usize| {
        let mut others = members.iter().filter(|&&other| commands[other].to == commands[*at].to);
        direction(at).is_some_and(|way| others.all(|other| direction(other) == Some(way)))
    };
    members.iter().copied().filter(is_monotonic).collect()
}

/// The calls that may lead back to their own instance, outside atomic calls.
fn recursive_calls(flow: &Flow) -> FxHashSet<Site> {
    let callees = |site| flow.callees(site).filter(move |_| flow.mode(site) == Mode::Open);
    let mut component = vec![0; flow.instances.len()];
    for (number, members) in flow.call_graph(callees).components().into_iter().enumerate() {
        members.into_iter().for_each(|instance| component[instance] = number);
    }
    let recurs = |&site: &Site| callees(site).any(|to| component[to] == component[site.instance]);
    flow.sites().filter(recurs).collect()
}

impl Loops {
    pub fn new(flow: &Flow) -> Self {
        let recursive = recursive_calls(flow);
        let (mut endless, mut cut_points) = (recursive.clone(), recursive.clone());
        let is_open = |&instance: &usize| flow.instances[instance].mode == Mode::Open;
        for instance in (0..flow.instances.len()).filter(is_open) {
            let (site, mut pending) = (|at| Site { instance, at }, loops_of(flow, instance));
            while let Some(mut members) = pending.pop() {
                let counters = counting(flow, instance, &members);
                if !counters.is_empty() {
                    members.retain(|member| !counters.contains(member));
                    pending.extend(loops(flow, instance, &members));
                    continue;
                }
                for &at in &members {
                    let targets = flow.successors(site(at)).map(|next| next.at);
                    let heads = targets.filter(|head| *head <= at && members.contains(head));
                    cut_points.extend(heads.map(site));
                    endless.insert(site(at));
                }
            }
        }
        let repeats = |site| !matches!(flow.command(site).op, Op::Once(_));
        let callees = |site| flow.callees(site).filter(move |_| repeats(site));
        let repeated =
            flow.call_graph(callees).reached_from(endless.iter().copied().flat_map(callees));
        Self { endless, cut_points, recursive, repeated }
    }

    /// A thread that runs for ever passes one of these again and again.
    pub fn is_cut_point(&self, site: Site) -> bool {
        self.cut_points.contains(&site)
    }

    pub fn recurs(&self, site: Site) -> bool {
        self.recursive.contains(&site)
    }

    pub fn may_repeat_for_ever(&self, site: Site) -> bool {
        self.repeated[site.instance] || self.endless.contains(&site)
    }
}
