//! Control dependences, exceptions included.
//!
//! A command is kept if it decides which kept command comes next: the weak control closure of
//! Danicic and others. Whether control gets there at all is a matter of hazards.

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
    Open,
}

impl Slicer<'_> {
    /// Keeps whether an instance returns, or what it throws.
    pub(super) fn heed_exits(&mut self, instance: usize) {
        if !std::mem::replace(&mut self.parts[instance].exits_matter, true) {
            let throwers =
                self.flow.sites_of(instance).filter(|&own| self.flow.step(own).throws_out);
            self.tasks.extend(throwers.map(|own| Task::Keep(own, Level::Checked)));
            self.touch(instance);
        }
    }

    /// Spreads what the `pending` commands lead to backwards, through those that are dropped.
    fn spread(&self, instance: usize, next: &mut [Option<Next>], mut pending: Vec<usize>) {
        while let Some(at) = pending.pop() {
            for edge in self.index.edges(Site { instance, at }) {
                let known = next[edge.from];
                let joined = if known.is_none_or(|_| known == next[at]) {
                    next[at]
                } else {
                    Some(Next::Open)
                };
                if self.parts[instance].levels[edge.from] == Level::Dropped && known != joined {
                    next[edge.from] = joined;
                    pending.push(edge.from);
                }
            }
        }
    }

    fn find_next(&self, instance: usize) -> Vec<Next> {
        let (flow, levels) = (self.flow, &self.parts[instance].levels);
        let mut next = vec![None; levels.len()];
        for site in flow.sites_of(instance) {
            let is_kept = levels[site.at] > Level::Dropped;
            next[site.at] = is_kept.then_some(Next::Kept(site.at as u32));
            next[site.at] = next[site.at].or(flow.is_exit(site).then_some(Next::Exit));
        }
        let known = (0..next.len()).filter(|&at| next[at].is_some()).collect();
        self.spread(instance, &mut next, known);
        let lost: Vec<_> =
            flow.sites_of(instance).map(|own| own.at).filter(|&at| next[at].is_none()).collect();
        lost.iter().for_each(|&at| next[at] = Some(Next::Never));
        self.spread(instance, &mut next, lost);
        next.into_iter().map(|own| own.unwrap_or(Next::Never)).collect()
    }

    pub(super) fn follow_control(&mut self, instance: usize) {
        let (flow, next) = (self.flow, self.find_next(instance));
        for site in flow.sites_of(instance) {
            let step = flow.step(site);
            let ways = flow.successors(site).map(|own| next[own.0]);
            let mut ways = ways.chain(flow.is_exit(site).then_some(Next::Exit));
            if next[site.at] == Next::Open && ways.any(|own| own != Next::Open) {
                self.tasks.push(Task::Keep(site, Level::Checked));
            } else if self.level(site) > Level::Dropped && flow.called(site).next().is_some() {
                let first = ways.next();
                let decides = ways.any(|own| Some(own) != first)
                    || step.next.is_empty()
                    || step.throws_out && self.parts[instance].exits_matter
                    || matches!(flow.command(site).op, Op::Once(_));
                flow.called(site).filter(|_| decides).for_each(|own| self.heed_exits(own));
            }
        }
        self.parts[instance].next = next;
    }
}
