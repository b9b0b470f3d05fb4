//! Procedures that are `apart`. One with a single caller is written where it is called, and each call
//! of a recursive one runs in a process of its own, which returns its result over a channel.

use indexmap::IndexSet;
use petgraph::graph::NodeIndex;

use super::{Key, Plan, Visibility, Writer};

/// Spin allows a few more.
const MOST_PROCESSES: usize = 250;

fn is_recursive(visibility: &Visibility, routine: usize) -> bool {
    let node = NodeIndex::new(routine);
    visibility.calls.contains_edge(node, node)
        || visibility.groups.iter().any(|group| group.len() > 1 && group.contains(&routine))
}

/// Fairness is among processes, so a temporal property keeps each thread in one.
pub(super) fn processes(plan: &Plan, visibility: &Visibility) -> IndexSet<Key> {
    let sizes = plan.request.sizes;
    let may_have =
        plan.model.temporals.is_empty() && sizes.calls() * sizes.threads <= MOST_PROCESSES;
    let is_process = |&(at, &key): &(usize, &Key)| {
        let is_called = !plan.roots.contains(&key.id) && !plan.is_trap_handler(key.id);
        may_have
            && plan.model[key.id].is_apart
            && is_called
            && !plan.is_closed(key)
            && is_recursive(visibility, at)
    };
    plan.routines.keys().enumerate().filter(is_process).map(|(_, &key)| key).collect()
}

impl Writer<'_> {
    pub fn is_inline(&mut self, key: Key) -> bool {
        let is_called = !self.plan.roots.contains(&key.id)
            && !is_recursive(&self.visibility, self.plan.index(key));
        self.plan.model[key.id].is_apart && is_called && self.back(key).is_none()
    }

    /// Whether a call of a routine may leave the atomic block, after which hidden variables mean nothing.
    pub fn hands_over(&self, routine: usize) -> bool {
        let reaches = |&key: &Key| {
            let [from, to] = [routine, self.plan.index(key)].map(NodeIndex::new);
            petgraph::algo::has_path_connecting(&self.visibility.calls, from, to, None)
        };
        self.processes.iter().any(reaches)
    }

    pub fn write_inline(&mut self, callee: Key) {
        let outer = (self.key, self.at, std::mem::take(&mut self.stubs));
        self.write_routine(callee);
        self.write_exit(callee);
        (self.key, self.at, self.stubs) = outer;
    }

    /// The statements that have the next process run a routine, and wait for its reply.
    pub fn hand_over(&mut self, process: usize, arguments: &[String], label: &str) -> String {
        let live = self.plan.routines[&self.processes[process]].live.before(0);
        let given = live
            .iter()
            .map(|local| format!("ARG(SELF, {}) = {}; ", local.0, arguments[local.index()]));
        format!("{}CALL({process}); goto {label}", given.collect::<String>())
    }

    /// What a process does that has been called.
    pub fn write_processes(&mut self) {
        let (all, plan) = (self.processes.clone(), self.plan);
        if !all.is_empty() {
            self.put_label("called");
        }
        for (number, &key) in all.iter().enumerate() {
            let count = plan.model[key.id].code.parameters;
            self.most_arguments = self.most_arguments.max(count);
            let arguments: Vec<_> = (0..count).map(|at| format!("ARG(SELF, {at})")).collect();
            let entering = self.entering(key, &arguments, &format!("reply{number}"));
            let cleared: String =
                arguments.iter().map(|argument| format!("{argument} = 0; ")).collect();
            let (given, jump) = entering.split_at(entering.rfind("goto").unwrap_or(0));
            self.when(format!("returned == {number}"), format!("{given}{cleared}{jump}"));
        }
        for (number, key) in all.iter().enumerate() {
            self.put_label(&format!("reply{number}"));
            let has_result = plan.model[key.id].code.result.is_some();
            self.say(if has_result { "REPLY(returned)" } else { "REPLY(0)" });
        }
    }
}
