//! Control dependence, exceptions included.
//!
//! A command is kept if it decides which kept command comes next. This is the weak control closure
//! of Danicic, Barraclough, Harman, Howroyd, Kiss and Laurence (Theoretical Computer Science,
//! 2011). Whether control gets there at all is left to divergence dependence.

use super::{Level, Slicer, Task};
use crate::program::bir::Op;
use crate::program::flow::Site;

/// Where control first gets from a command, if the dropped ones are skipped.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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
        if !std::mem::replace(&mut self.slices[instance].needs_exits, true) {
            let throwers =
                self.flow.sites_of(instance).filter(|&site| self.flow.step(site).throws_out);
            self.tasks.extend(throwers.map(|site| Task::Keep(site, Level::Control)));
            self.mark_stale(instance);
        }
    }

    /// Propagates `next` backwards from the `pending` commands, through those that are dropped.
    fn spread(&self, instance: usize, next: &mut [Option<Next>], mut pending: Vec<usize>) {
        while let Some(at) = pending.pop() {
            for edge in self.index.edges(Site { instance, at }) {
                let known = next[edge.from];
                let agrees = known.is_none() || known == next[at];
                let joined = if agrees { next[at] } else { Some(Next::Several) };
                if self.slices[instance].levels[edge.from] == Level::Dropped && known != joined {
                    next[edge.from] = joined;
                    pending.push(edge.from);
                }
            }
        }
    }

    fn find_next(&self, instance: usize) -> Vec<Next> {
        let (flow, levels) = (self.flow, &self.slices[instance].levels);
        let mut next = vec![None; levels.len()];
        for site in flow.sites_of(instance) {
            next[site.at] = match levels[site.at] {
                Level::Dropped => flow.is_exit(site).then_some(Next::Exit),
                _ => Some(Next::Kept(site.at as u32)),
            };
        }
        let known = (0..next.len()).filter(|&at| next[at].is_some()).collect();
        self.spread(instance, &mut next, known);
        let endless: Vec<_> =
            flow.sites_of(instance).map(|site| site.at).filter(|&at| next[at].is_none()).collect();
        endless.iter().for_each(|&at| next[at] = Some(Next::Never));
        self.spread(instance, &mut next, endless);
        next.into_iter().map(|found| found.unwrap_or(Next::Never)).collect()
    }

    pub(super) fn follow_control(&mut self, instance: usize) {
        let (flow, next) = (self.flow, self.find_next(instance));
        for site in flow.sites_of(instance) {
            let step = flow.step(site);
            let onward = flow.successors(site).map(|successor| next[successor.at]);
            let mut onward = onward.chain(flow.is_exit(site).then_some(Next::Exit));
            if next[site.at] == Next::Several && onward.any(|other| other != Next::Several) {
                self.tasks.push(Task::Keep(site, Level::Control));
            } else if self.level(site) > Level::Dropped && flow.called(site).next().is_some() {
                // A kept call, for which it may matter how the callee ends.
                let first = onward.next();
                let decides = onward.any(|other| Some(other) != first)
                    || step.next.is_empty()
                    || step.throws_out && self.slices[instance].needs_exits
                    || matches!(flow.command(site).op, Op::Once(_));
                flow.called(site).filter(|_| decides).for_each(|callee| self.need_exits(callee));
            }
        }
        self.slices[instance].next = next;
    }
}
