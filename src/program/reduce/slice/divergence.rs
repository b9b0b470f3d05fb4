//! Divergence and ready dependence: a loop that may not end, or a command that may block for ever,
//! is kept if a kept command may follow it.

use rustc_hash::FxHashMap;

use super::{Criterion, Level, Slicer, Task};
use crate::program::bir::{Builtin, Op, reaching};
use crate::program::flow::{Flow, Loops, Mode, Risk, Safety, Site};

pub(super) struct Divergence {
    pub loops: Loops,
    /// The commands that may not end by themselves. For some the only risk is starvation.
    risks: FxHashMap<Site, Risk>,
    /// For each instance, whether a call of it can get to one.
    may_hang: Vec<bool>,
}

impl Divergence {
    pub fn new(flow: &Flow, criterion: &Criterion) -> Self {
        let loops = Loops::new(flow);
        let safety = Safety::new(flow, &loops);
        let least =
            if criterion.liveness == Some(true) { Risk::Starvation } else { Risk::Blocking };
        let risk = |site| match flow.command(site).op {
            Op::Builtin(Builtin::Await | Builtin::Join | Builtin::Relock) => Risk::Blocking,
            _ if loops.is_cut_point(site) => Risk::Blocking,
            _ => safety.risk(flow, site),
        };
        let risks = flow.sites().map(|site| (site, risk(site)));
        let risks: FxHashMap<_, _> = risks.filter(|&(_, risk)| risk >= least).collect();
        let may_hang = flow.reaching(|site| risks.contains_key(&site));
        Self { loops, risks, may_hang }
    }

    pub fn may_not_end(&self, site: Site) -> bool {
        self.risks.contains_key(&site)
    }

    /// How much of a command it takes to keep that it runs, and that it may not end.
    pub fn level(&self, flow: &Flow, site: Site) -> Level {
        use Builtin::*;
        match flow.command(site).op {
            Op::Builtin(Await | Join | Relock | Lock | Pass | Halt | Assume | Blame) => Level::Full,
            Op::Fail(_) | Op::Gap(..) | Op::Mark(..) | Op::Spawn(_) => Level::Full,
            _ if self.loops.is_cut_point(site) => Level::Control,
            _ => Level::Full,
        }
    }
}

impl Slicer<'_> {
    /// Keeps whether an instance ends, since a kept command may follow it.
    pub(super) fn need_termination(&mut self, instance: usize) {
        if !std::mem::replace(&mut self.slices[instance].needs_termination, true) {
            self.enter(instance);
            self.mark_stale(instance);
        }
    }

    pub(super) fn follow_divergence(&mut self, instance: usize) {
        let (flow, slice) = (self.flow, &self.slices[instance]);
        if !self.divergence.may_hang[instance] {
            return;
        }
        let sources =
            |at| self.index.edges(Site { instance, at }).iter().map(|edge| edge.from).collect();
        let sources: Vec<Vec<_>> = (0..slice.levels.len()).map(sources).collect();
        let kept = (0..sources.len()).filter(|&at| slice.levels[at] > Level::Dropped);
        let precedes_kept = reaching(&sources, kept.flat_map(|at| sources[at].clone()).collect());
        let needs_termination = slice.needs_termination;
        let matters = |site: &Site| needs_termination || precedes_kept[site.at];
        for site in flow.sites_of(instance).filter(matters) {
            match self.divergence.risks.get(&site) {
                Some(Risk::Starvation) if flow.mode(site) == Mode::Open => {
                    self.starving.insert(site);
                    self.tasks.push(Task::Keep(site, Level::Control));
                }
                Some(_) => self.tasks.push(Task::Keep(site, self.divergence.level(flow, site))),
                None => {}
            }
            for callee in flow.entered(site) {
                if self.divergence.may_hang[callee] {
                    self.tasks.push(Task::Keep(site, Level::Control));
                    self.need_termination(callee);
                }
            }
        }
    }
}
