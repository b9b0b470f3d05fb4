//! Divergence and ready dependences: a command that may never end is kept, if a kept one may follow.

use super::{Aim, Level, Slicer, Task};
use crate::program::bir::{Builtin, Op, reaching};
use crate::program::flow::{Flow, Loops, Mode, Risk, Safety, Site};

pub(super) struct Hazards {
    pub loops: Loops,
    /// The commands that may not end by themselves. For some the only risk is starvation.
    own: rustc_hash::FxHashMap<Site, Risk>,
    /// For each instance, whether a call of it can get to one.
    may_hang: Vec<bool>,
}

impl Hazards {
    pub fn new(flow: &Flow, aim: &Aim) -> Self {
        let loops = Loops::new(flow);
        let safety = Safety::new(flow, &loops);
        let least = if aim.liveness == Some(true) { Risk::Starvation } else { Risk::Blocking };
        let risk = |site| match flow.command(site).op {
            Op::Builtin(Builtin::Await | Builtin::Join | Builtin::Relock) => Risk::Blocking,
            _ if loops.is_anchor(site) => Risk::Blocking,
            _ => safety.risk(flow, site),
        };
        let own: rustc_hash::FxHashMap<_, _> =
            flow.sites().map(|own| (own, risk(own))).filter(|own| own.1 >= least).collect();
        let may_hang = flow.reaching(|site| own.contains_key(&site));
        Self { loops, own, may_hang }
    }

    pub fn is_own(&self, site: Site) -> bool {
        self.own.contains_key(&site)
    }

    /// How much of a command it takes to keep that it runs, and that it may not end.
    pub fn level(&self, flow: &Flow, site: Site) -> Level {
        use Builtin::*;
        match flow.command(site).op {
            Op::Builtin(Await | Join | Relock | Lock | Pass | Halt | Assume | Blame) => Level::Full,
            Op::Fail(_) | Op::Gap(..) | Op::Mark(..) | Op::Spawn(_) => Level::Full,
            _ if self.loops.is_anchor(site) => Level::Checked,
            _ => Level::Full,
        }
    }
}

impl Slicer<'_> {
    /// Notes that something which is kept may follow an instance's end.
    pub(super) fn lead(&mut self, instance: usize) {
        if !std::mem::replace(&mut self.parts[instance].leads, true) {
            self.enter(instance);
            self.touch(instance);
        }
    }

    pub(super) fn follow_hazards(&mut self, instance: usize) {
        let (flow, part) = (self.flow, &self.parts[instance]);
        if !self.hazards.may_hang[instance] {
            return;
        }
        let sources =
            |at| self.index.edges(Site { instance, at }).iter().map(|own| own.from).collect();
        let sources: Vec<Vec<_>> = (0..part.levels.len()).map(sources).collect();
        let kept = (0..sources.len()).filter(|&at| part.levels[at] > Level::Dropped);
        let leads = reaching(&sources, kept.flat_map(|at| sources[at].clone()).collect());
        let all: Vec<_> =
            flow.sites_of(instance).filter(|own| part.leads || leads[own.at]).collect();
        for site in all {
            match self.hazards.own.get(&site) {
                Some(Risk::Starvation) if flow.mode(site) == Mode::Open => {
                    self.stalls.insert(site);
                    self.tasks.push(Task::Keep(site, Level::Checked));
                }
                Some(_) => self.tasks.push(Task::Keep(site, self.hazards.level(flow, site))),
                None => {}
            }
            for callee in flow.entered(site) {
                if self.hazards.may_hang[callee] {
                    self.tasks.push(Task::Keep(site, Level::Checked));
                    self.lead(callee);
                }
            }
        }
    }
}
