//! Which commands call which instances, and what follows from that.

use super::Site;
use crate::base::graph;
use crate::program::bir::reaching;

#[derive(Default)]
pub(crate) struct CallGraph {
    callers: Vec<Vec<Site>>,
    callees: Vec<Vec<usize>>,
}

impl CallGraph {
    /// Each call is a command, and one of the `size` instances that it may enter.
    pub fn new(size: usize, calls: impl IntoIterator<Item = (Site, usize)>) -> Self {
        let (mut callers, mut callees) = (vec![Vec::new(); size], vec![Vec::new(); size]);
        for (site, callee) in calls {
            callers[callee].push(site);
            callees[site.instance].push(callee);
        }
        Self { callers, callees }
    }

    pub fn callers(&self, instance: usize) -> &[Site] {
        &self.callers[instance]
    }

    pub fn callees(&self, instance: usize) -> &[usize] {
        &self.callees[instance]
    }

    /// For each instance, whether it is one of these or a call of one can lead to it.
    pub fn reached_from(&self, roots: impl IntoIterator<Item = usize>) -> Vec<bool> {
        reaching(&self.callees, Vec::from_iter(roots))
    }

    /// For each instance, whether it is one of these or a call of it can lead to one.
    pub fn reaching(&self, targets: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let instances = |sites: &Vec<Site>| sites.iter().map(|site| site.instance).collect();
        reaching(&Vec::from_iter(self.callers.iter().map(instances)), Vec::from_iter(targets))
    }

    /// The groups of instances that call each other. Each comes after those that it calls.
    pub fn components(&self) -> Vec<Vec<usize>> {
        let from = |caller| self.callees(caller).iter().map(move |&callee| (caller, callee));
        graph::components(self.callees.len(), (0..self.callees.len()).flat_map(from))
    }
}
