//! A ground system: what the checker gives, what generated code holds, and what the engines take.

pub(crate) use crate::syntax::rewrite::Joint;

/// The most processes in a left side, since they are matched by recursion.
pub(crate) const MAX_LEFT: usize = 256;

pub(crate) type ProcessId = u32;
pub(crate) type NodeId = u32;
pub(crate) type RuleId = u32;

/// One half of a handshake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
    pub label: Option<Label>,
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
    pub nodes: Vec<Node>,
    pub rules: Vec<Rule>,
    pub init: NodeId,
    pub bad: Vec<BadSet>,
}

/// A property: no run may reach a term in this set.
#[derive(Clone, Debug)]
pub(crate) struct BadSet {
    pub name: String,
    pub node: NodeId,
}

impl System {
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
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
