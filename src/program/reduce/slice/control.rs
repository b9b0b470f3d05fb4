//! Control dependences, exceptions included.
//!
//! A command is kept if it decides which kept command comes next: the weak control closure of
//! Danicic and others. Whether control gets there at all is a matter of divergence.

use super::{Level, Slicer, Task};
use crate::program::bir::Op;
use crate::program::flow::Site;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Next {
    /// Control never gets to a kept command, nor out.
    Never,
    Exit,
    Kept(u32),
    /// There are several, until the closure is complete.
    Several,
}

impl Slicer<'_> {
    /// Keeps whether an instance returns, or what it throws.
    pub(super) fn need_exits(&mut self, instance: usize) {
        if !std::mem::replace(&mut self.instances[instance].needs_exits, true) {
            let throwers =
                self.flow.sites_of(instance).filter(|&site| self.flow.step(site).throws_out);
            self.tasks.extend(throwers.map(|site| Task::Keep(site, Level::Control)));
            self.mark_stale(instance);
        }
    }

    /// Spreads what the `pending` commands need_termination to backwards, through those that are dropped.
    fn spread(&self, instance: usize, next: &mut [Option<Next>], mut pending: Vec<usize>) {
        while let Some(at) = pending.pop() {
            for edge in self.index.edges(Site { instance, at }) {
                let known = next[edge.from];
                let joined = if known.is_none_or(|_| known == next[at]) {
                    next[at]
                } else {
                    Some(Next::Several)
                };
                if self.instances[instance].levels[edge.from] == Level::Dropped && known != joined {
                    next[edge.from] = joined;
                    pending.push(edge.from);
                }
            }
        }
    }

    fn find_next(&self, instance: usize) -> Vec<Next> {
        let (flow, levels) = (self.flow, &self.instances[instance].levels);
        let mut next = vec![None; levels.len()];
        for site in flow.sites_of(instance) {
            let is_kept = levels[site.at] > Level::Dropped;
            next[site.at] = is_kept.then_some(Next::Kept(site.at as u32));
            next[site.at] = next[site.at].or(flow.is_exit(site).then_some(Next::Exit));
        }
        let known = (0..next.len()).filter(|&at| next[at].is_some()).collect();
        self.spread(instance, &mut next, known);
        let lost: Vec<_> =
            flow.sites_of(instance).map(|site| site.at).filter(|&at| next[at].is_none()).collect();
        lost.iter().for_each(|&at| next[at] = Some(Next::Never));
        self.spread(instance, &mut next, lost);
        next.into_iter().map(|found| found.unwrap_or(Next::Never)).collect()
    }

    pub(super) fn follow_control(&mut self, instance: usize) {
        let (flow, next) = (self.flow, self.find_next(instance));
        for site in flow.sites_of(instance) {
            let step = flow.step(site);
            let ways = flow.successors(site).map(|successor| next[successor.at]);
            let mut ways = ways.chain(flow.is_exit(site).then_some(Next::Exit));
            if next[site.at] == Next::Several && ways.any(|way| way != Next::Several) {
                self.tasks.push(Task::Keep(site, Level::Control));
            } else if self.level(site) > Level::Dropped && flow.called(site).next().is_some() {
                let first = ways.next();
                let decides = ways.any(|way| Some(way) != first)
                    || step.next.is_empty()
                    || step.throws_out && self.instances[instance].needs_exits
                    || matches!(flow.command(site).op, Op::Once(_));
                flow.called(site).filter(|_| decides).for_each(|callee| self.need_exits(callee));
            }
        }
        self.instances[instance].next = next;
    }
}
