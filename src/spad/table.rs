//! A ground system as plain data, which generated code holds without depending on this crate.

use super::system::{BadSet, Joint, Label, MAX_LEFT, Node, NodeId, Rule, System};
use crate::syntax::rewrite::Term;

/// The layout that is generated now. Each later release reads every earlier one.
pub(crate) const VERSION: u32 = 1;
const MAX_TERM_SIZE: u64 = super::terms::MAX_SIZE as u64;
const JOINTS: [Joint; 4] = [Joint::Chain, Joint::Parallel, Joint::Union, Joint::Active];

/// The type of the `TABLE` that `basl build` generates for a `.spad` file.
///
/// Its parts are for [`System::new`](crate::spad::System::new) alone. They are the layout's version,
/// the source's name, the processes, the actions, the terms and sets, the rules, the initial set and
/// the bad sets.
pub type Table<'a> = (
    u32,
    &'a str,
    &'a [&'a str],
    &'a [&'a str],
    &'a [(u8, &'a [u32])],
    &'a [(&'a [u32], u32, u32, u32)],
    u32,
    &'a [(&'a str, u32)],
);

pub(crate) fn encode(node: &Node) -> (u8, &[u32]) {
    match node {
        Node::Any => (0, &[]),
        Node::Processes(processes) => (1, processes),
        Node::Joined(joint, parts) => {
            (2 + JOINTS.iter().take_while(|other| *other != joint).count() as u8, parts)
        }
    }
}

/// A table may have been edited, so nothing that the engines rely on is taken on trust.
pub(super) fn decode(
    &(version, file, processes, actions, nodes, rules, init, bad): &Table,
) -> Result<System, String> {
    if version != VERSION {
        let readable = format!("this release reads version {VERSION}");
        return Err(format!("its layout is version {version}, and {readable}"));
    }
    let node = |&(kind, parts): &(u8, &[u32])| match kind {
        0 => Some(Node::Any),
        1 => Some(Node::Processes(parts.into())),
        _ => Some(Node::Joined(*JOINTS.get(usize::from(kind) - 2)?, parts.into())),
    };
    let rule = |&(left, label, right, line): &(&[u32], u32, _, _)| Rule {
        left: left.into(),
        label: label.checked_sub(1).map(Label),
        right,
        line,
    };
    let owned = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
    let system = System {
        file: file.to_owned(),
        processes: owned(processes),
        actions: owned(actions),
        nodes: nodes.iter().map(node).collect::<Option<_>>().ok_or("a set is of no known kind")?,
        rules: rules.iter().map(rule).collect(),
        init,
        bad: bad.iter().map(|&(name, node)| BadSet { name: name.to_owned(), node }).collect(),
    };
    let is_node = |node: &NodeId| (*node as usize) < nodes.len();
    let is_malformed =
        |id| !system.node(id).parts().iter().all(is_node) || !is_well_formed(&system, id);
    if let Some(wrong) = (0..nodes.len() as NodeId).position(is_malformed) {
        return Err(format!("set {wrong} is malformed"));
    }
    if !is_node(&init) || !system.bad.iter().all(|bad| is_node(&bad.node)) || !is_shallow(&system) {
        return Err("a set is missing or too large".to_owned());
    }
    let is_rule = |rule: &Rule| {
        let has_left = (1..=MAX_LEFT).contains(&rule.left.len())
            && rule.left.iter().all(|&process| (process as usize) < processes.len());
        let has_label = rule.label.is_none_or(|label| label.index() < system.labels());
        has_left && has_label && is_node(&rule.right) && system.is_term(rule.right)
    };
    match system.rules.iter().position(|rule| !is_rule(rule)) {
        Some(wrong) => Err(format!("rule {wrong} is malformed")),
        None => Ok(system),
    }
}

fn is_well_formed(system: &System, id: NodeId) -> bool {
    match system.node(id) {
        Node::Any | Node::Joined(Joint::Union, _) => true,
        Node::Processes(all) => {
            all.is_sorted_by(|a, b| a < b)
                && all.iter().all(|&p| (p as usize) < system.processes.len())
        }
        Node::Joined(Joint::Active, parts) => {
            !parts.is_empty()
                && parts.iter().all(|&part| matches!(system.node(part), Node::Processes(_)))
        }
        Node::Joined(_, parts) => parts.iter().all(|&part| part < id),
    }
}

/// Whether the terms that are written out are small enough to be walked.
fn is_shallow(system: &System) -> bool {
    let mut measures = Vec::<(usize, u64)>::new();
    system.nodes.iter().all(|node| {
        let is_term = matches!(node, Node::Joined(Joint::Chain | Joint::Parallel, _));
        let parts = node.parts().iter().filter(|_| is_term).map(|&part| measures[part as usize]);
        let (depth, size) =
            parts.fold((0, 1), |(depth, size), (inner, more)| (depth.max(inner + 1), size + more));
        measures.push((depth, size));
        depth <= Term::MAX_DEPTH && size <= MAX_TERM_SIZE
    })
}
