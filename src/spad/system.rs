//! A ground system: what the checker gives, what generated code holds, and what the engines take.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Access, Variable};
pub(crate) use crate::syntax::rewrite::Joint;

/// The most processes in a left side, since they are matched by recursion.
pub(crate) const MAX_LEFT: usize = 256;

/// The most processes that one rule moves.
pub(crate) const MAX_PARTIES: usize = 1024;
/// The built-in bad set, and the condition that it stands for.
pub(crate) const DEADLOCK: &str = "deadlock";

pub(crate) type ProcessId = u32;
pub(crate) type NodeId = u32;
pub(crate) type RuleId = u32;

/// One half of a handshake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Label(pub u32);

impl Label {
    pub fn new(action: u32, is_partner: bool) -> Self {
        Self(2 * action + u32::from(is_partner))
    }

    pub fn action(self) -> usize {
        self.index() / 2
    }

    /// Whether it is written with `~`.
    pub fn is_partner(self) -> bool {
        self.0 % 2 == 1
    }

    pub fn partner(self) -> Self {
        Self(self.0 ^ 1)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a rule needs from other threads. A generated `TABLE` stores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Role {
    Alone,
    Half(Label),
    /// Of a broadcast, with its action.
    Send(u32),
    Receive(u32),
    /// A step at several processes has a rule for each, one after the other. The first has the access.
    Party {
        first: RuleId,
        position: u16,
        parties: u16,
    },
}

impl Role {
    pub fn label(self) -> Option<Label> {
        if let Self::Half(label) = self { Some(label) } else { None }
    }

    /// The rules of all the parties, if this is the first.
    pub fn parties(self) -> Option<std::ops::Range<RuleId>> {
        let Self::Party { first, position: 0, parties } = self else { return None };
        Some(first..first + RuleId::from(parties))
    }
}

/// A set of terms. Only a union may refer to itself or to a later node.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    Any,
    /// Any one of these, which ascend.
    Processes(Box<[ProcessId]>),
    /// `0` is a [`Joint::Parallel`] of nothing. The parts of a [`Joint::Active`] are processes.
    Joined(Joint, Box<[NodeId]>),
}

impl Node {
    pub fn parts(&self) -> &[NodeId] {
        if let Self::Joined(_, parts) = self { parts } else { &[] }
    }

    pub fn processes(&self) -> &[ProcessId] {
        if let Self::Processes(processes) = self { processes } else { &[] }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rule {
    /// Never empty.
    pub left: Box<[ProcessId]>,
    /// Many processes, any of which may be the first of `left`.
    pub pool: Option<NodeId>,
    pub role: Role,
    pub access: Option<Arc<Access>>,
    /// It has one member, and no union.
    pub right: NodeId,
    pub line: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct System {
    /// Where the rules' lines are.
    pub file: String,
    pub processes: Vec<String>,
    pub actions: Vec<String>,
    pub variables: Vec<Variable>,
    pub nodes: Vec<Node>,
    pub rules: Vec<Rule>,
    pub init: NodeId,
    pub bad: Vec<BadSet>,
}

/// A property: no run may reach one of its cases.
#[derive(Clone, Debug)]
pub(crate) struct BadSet {
    pub name: String,
    /// The terms of all the cases.
    pub node: NodeId,
    pub cases: Vec<Case>,
}

/// Some terms, while the shared variables pass a guard. A generated `TABLE` stores it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Case {
    pub node: NodeId,
    pub guard: Access,
    /// Whether the system must be deadlocked, or must not be.
    pub deadlock: Option<bool>,
}

impl BadSet {
    /// One that speaks of terms alone.
    pub fn of_terms(name: String, node: NodeId) -> Self {
        Self { name, node, cases: vec![Case { node, guard: Access::default(), deadlock: None }] }
    }

    pub fn speaks_of_deadlock(&self) -> bool {
        self.cases.iter().any(|case| case.deadlock.is_some())
    }
}

impl System {
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    pub fn add_node(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        self.nodes.len() as NodeId - 1
    }

    /// The active processes that a rule applies to, which ascend.
    pub fn heads<'a>(&'a self, rule: &'a Rule) -> &'a [ProcessId] {
        rule.pool.map_or(&rule.left[..1], |pool| self.node(pool).processes())
    }

    pub fn initial_values(&self) -> Vec<i64> {
        self.variables.iter().map(|variable| variable.initial).collect()
    }

    /// Whether each step is of one thread, or a handshake.
    pub fn moves_in_pairs(&self) -> bool {
        self.rules.iter().all(|rule| matches!(rule.role, Role::Alone | Role::Half(_)))
    }

    /// Whether it has nothing but terms and handshakes, as in SPADE.
    pub fn is_plain(&self) -> bool {
        self.variables.is_empty()
            && self.moves_in_pairs()
            && !self.bad.iter().any(BadSet::speaks_of_deadlock)
    }

    /// Adds the built-in bad set, unless one has its name.
    pub fn add_deadlock(&mut self) {
        if self.bad.iter().all(|bad| bad.name != DEADLOCK) {
            let mut bad = BadSet::of_terms(DEADLOCK.to_owned(), self.add_node(Node::Any));
            bad.cases[0].deadlock = Some(true);
            self.bad.push(bad);
        }
    }

    pub fn labels(&self) -> usize {
        2 * self.actions.len()
    }

    /// `roots` and the nodes below them, each once. It goes into those that `enters` allows.
    pub fn below(&self, roots: &[NodeId], enters: impl Fn(&Node) -> bool) -> Vec<NodeId> {
        let mut seen: super::Interner<_> = roots.iter().copied().collect();
        for position in 0.. {
            let Some(&id) = seen.get_index(position) else { break };
            if enters(self.node(id)) {
                seen.extend(self.node(id).parts());
            }
        }
        seen.into_iter().collect()
    }

    /// What `root` is the union of.
    pub fn alternatives(&self, root: NodeId) -> Vec<NodeId> {
        let is_union = |node: &Node| matches!(node, Node::Joined(Joint::Union, _));
        let mut all = self.below(&[root], is_union);
        all.retain(|&id| !is_union(self.node(id)));
        all
    }

    /// Sets that give `root` when they are put in parallel.
    pub fn factors(&self, root: NodeId) -> Vec<NodeId> {
        /// Sets may double at each level, or refer to themselves.
        const MAX_SPLITS: usize = 1000;
        let (mut factors, mut pending, mut splits) = (Vec::new(), vec![root], 0);
        while let Some(id) = pending.pop() {
            let is_product = match self.node(id) {
                Node::Joined(Joint::Union, parts) => parts.len() == 1,
                other => matches!(other, Node::Joined(Joint::Parallel, _)),
            };
            if is_product && splits < MAX_SPLITS {
                pending.extend(self.node(id).parts().iter().rev());
                splits += 1;
            } else {
                factors.push(id);
            }
        }
        factors
    }

    /// Whether a node is one term, written out as a rule's right side is.
    pub fn is_term(&self, root: NodeId) -> bool {
        self.below(&[root], |_| true).into_iter().all(|id| match self.node(id) {
            Node::Joined(joint, _) => matches!(joint, Joint::Chain | Joint::Parallel),
            other => other.processes().len() == 1,
        })
    }

    pub fn spell_label(&self, label: Label) -> String {
        format!("{}{}", if label.is_partner() { "~" } else { "" }, self.actions[label.action()])
    }
}
