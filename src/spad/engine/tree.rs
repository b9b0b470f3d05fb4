//! A term as a plain tree, in which each process belongs to a thread.

use crate::spad::system::{Joint, Node, NodeId, ProcessId, Role, Rule, System};
use crate::spad::{Budgeted, Shape, TermId, Terms};

pub(super) type Thread = usize;

#[derive(Clone)]
pub(super) enum Tree {
    Process(ProcessId, Thread),
    Joined(Joint, Vec<Tree>),
}

impl Tree {
    /// Without needless brackets, or a `0` beside anything.
    pub fn joined(joint: Joint, parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Self::Joined(inner, more) if inner == joint || more.is_empty() => flat.extend(more),
                _ => flat.push(part),
            }
        }
        if flat.len() == 1 { flat.remove(0) } else { Self::Joined(joint, flat) }
    }

    pub fn tidied(self) -> Self {
        match self {
            Self::Joined(joint, parts) => Self::joined(joint, parts.into_iter().map(Self::tidied)),
            process => process,
        }
    }

    pub fn of_node(system: &System, node: NodeId) -> Self {
        match system.node(node) {
            Node::Joined(joint, parts) => {
                Self::joined(*joint, parts.iter().map(|&part| Self::of_node(system, part)))
            }
            process => Self::Process(process.processes()[0], 0),
        }
    }

    pub fn of_term(terms: &Terms, term: TermId) -> Self {
        let of_part = |part| Self::of_term(terms, part);
        match terms.shape(term) {
            Shape::Process(process) => Self::Process(process, 0),
            Shape::Chain(..) => Self::joined(Joint::Chain, terms.links(term).map(of_part)),
            _ => Self::joined(Joint::Parallel, terms.copies(term).map(of_part)),
        }
    }

    pub fn term(&self, terms: &mut Terms) -> Budgeted<TermId> {
        match self {
            Self::Process(process, _) => terms.process(*process),
            Self::Joined(joint, parts) => {
                let parts = parts.iter().map(|part| part.term(terms));
                let parts = parts.collect::<Budgeted<Vec<_>>>()?;
                terms.join(*joint, &parts)
            }
        }
    }

    pub fn links(&self) -> &[Self] {
        match self {
            Self::Joined(Joint::Chain, links) if !links.is_empty() => links,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn first_process(&self) -> Option<ProcessId> {
        match self {
            Self::Process(process, _) => Some(*process),
            Self::Joined(_, parts) => parts.first()?.first_process(),
        }
    }

    /// Whether it begins with a rule's left side.
    pub fn matches(&self, system: &System, rule: &Rule) -> bool {
        let process = |position| match self.links().get(position) {
            Some(Self::Process(process, _)) => Some(process),
            _ => None,
        };
        process(0).is_some_and(|head| system.heads(rule).binary_search(head).is_ok())
            && (1..rule.left.len()).all(|position| process(position) == Some(&rule.left[position]))
    }

    /// The paths to the active threads.
    pub fn threads(&self, path: &mut Vec<usize>, found: &mut Vec<Vec<usize>>) {
        let parts = match self {
            Self::Joined(Joint::Parallel, parts) => &parts[..],
            Self::Joined(_, links) if !matches!(links.first(), Some(Self::Process(..))) => {
                &links[..links.len().min(1)]
            }
            _ => return found.push(path.clone()),
        };
        for (index, part) in parts.iter().enumerate() {
            path.push(index);
            part.threads(path, found);
            path.pop();
        }
    }

    pub fn at(&mut self, path: &[usize]) -> &mut Self {
        match (self, path) {
            (Self::Joined(_, parts), [index, rest @ ..]) => parts[*index].at(rest),
            (tree, _) => tree,
        }
    }

    pub fn spell(&self, system: &System, is_link: bool) -> String {
        let all = |parts: &[Self], is_link| {
            parts.iter().map(|p| p.spell(system, is_link)).collect::<Vec<_>>()
        };
        match self {
            Self::Process(process, _) => system.processes[*process as usize].clone(),
            Self::Joined(_, parts) if parts.is_empty() => "0".to_owned(),
            Self::Joined(Joint::Chain, parts) => all(parts, true).join(" . "),
            Self::Joined(_, parts) if is_link => format!("({})", all(parts, false).join(" || ")),
            Self::Joined(_, parts) => all(parts, false).join(" || "),
        }
    }
}

/// `head` is the process that it was applied to.
pub(super) fn spell_rule(system: &System, rule: &Rule, head: ProcessId) -> String {
    let left = [&head].into_iter().chain(&rule.left[1..]);
    let left: Vec<_> = left.map(|&process| &*system.processes[process as usize]).collect();
    let label = match rule.role {
        Role::Alone | Role::Party { .. } => None,
        Role::Half(label) => Some(format!("-[{}]", system.spell_label(label))),
        Role::Send(action) => Some(format!("-[!{}]", system.actions[action as usize])),
        Role::Receive(action) => Some(format!("-[?{}]", system.actions[action as usize])),
    };
    let right = Tree::of_node(system, rule.right).spell(system, false);
    format!("{} {}-> {right}", left.join(" . "), label.unwrap_or_default())
}
