//! A ground system as plain data, which generated code holds without depending on this crate.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::system::{Joint, Label, MAX_LEFT, MAX_PARTIES, Node, NodeId, Role, Rule, System};
use super::{Access, BadSet, Case, Linear, MAX_CONSTANT, Variable};
use crate::syntax::rewrite::Term;

/// The latest layout. Each later release reads every earlier one.
const VERSION: u32 = 2;
/// The kind of the last entry among the sets of version 2, which is the bytes of an [`Extension`].
const EXTENSION: u8 = 255;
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

/// What version 2 adds, in Postcard's format.
#[derive(Serialize, Deserialize)]
struct Extension {
    variables: Vec<Variable>,
    /// For each rule.
    rules: Vec<(Option<NodeId>, Role, Option<Arc<Access>>)>,
    /// For each bad set.
    cases: Vec<Vec<Case>>,
}

/// A table's entry for a term or a set: its kind, and its parts.
type Entry<'a> = (u8, Cow<'a, [u32]>);

/// The earliest version that can hold a system, and its terms and sets in that version.
pub(crate) fn encode(system: &System) -> (u32, Vec<Entry<'_>>) {
    let nodes = system.nodes.iter().map(encode_node).map(|(kind, parts)| (kind, parts.into()));
    if system.is_plain() && system.rules.iter().all(|rule| rule.pool.is_none()) {
        return (1, nodes.collect());
    }
    let extension = Extension {
        variables: system.variables.clone(),
        rules: system
            .rules
            .iter()
            .map(|rule| (rule.pool, rule.role, rule.access.clone()))
            .collect(),
        cases: system.bad.iter().map(|bad| bad.cases.clone()).collect(),
    };
    let bytes = postcard::to_stdvec(&extension).expect("it has only numbers, lists and text");
    (VERSION, nodes.chain([(EXTENSION, bytes.into_iter().map(u32::from).collect())]).collect())
}

fn extend(system: &mut System, bytes: &[u32]) -> Option<()> {
    let bytes = bytes.iter().map(|&byte| byte.try_into().ok()).collect::<Option<Vec<u8>>>()?;
    let Extension { variables, rules, cases } = postcard::from_bytes(&bytes).ok()?;
    let is_whole = rules.len() == system.rules.len() && cases.len() == system.bad.len();
    for (rule, more) in system.rules.iter_mut().zip(rules) {
        (rule.pool, rule.role, rule.access) = more;
    }
    system.bad.iter_mut().zip(cases).for_each(|(bad, cases)| bad.cases = cases);
    system.variables = variables;
    let has_value = |variable: &Variable| is_value(variable, variable.initial);
    (is_whole && system.variables.iter().all(has_value)).then_some(())
}

fn encode_node(node: &Node) -> (u8, &[u32]) {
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
    let (nodes, extension) = match (version, nodes) {
        (1, _) => (nodes, None),
        (VERSION, [nodes @ .., (EXTENSION, bytes)]) => (nodes, Some(bytes)),
        (VERSION, _) => return Err("its variables are missing".to_owned()),
        _ => {
            let readable = format!("this release reads versions 1 to {VERSION}");
            return Err(format!("its layout is version {version}, and {readable}"));
        }
    };
    let node = |&(kind, parts): &(u8, &[u32])| match kind {
        0 => Some(Node::Any),
        1 => Some(Node::Processes(parts.into())),
        _ => Some(Node::Joined(*JOINTS.get(usize::from(kind) - 2)?, parts.into())),
    };
    let rule = |&(left, label, right, line): &(&[u32], u32, _, _)| Rule {
        left: left.into(),
        pool: None,
        role: label.checked_sub(1).map_or(Role::Alone, |label| Role::Half(Label(label))),
        access: None,
        right,
        line,
    };
    let owned = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
    let mut system = System {
        file: file.to_owned(),
        processes: owned(processes),
        actions: owned(actions),
        variables: Vec::new(),
        nodes: nodes.iter().map(node).collect::<Option<_>>().ok_or("a set is of no known kind")?,
        rules: rules.iter().map(rule).collect(),
        init,
        bad: bad.iter().map(|&(name, node)| BadSet::of_terms(name.to_owned(), node)).collect(),
    };
    if extension.is_some_and(|bytes| extend(&mut system, bytes).is_none()) {
        return Err("its variables are malformed".to_owned());
    }
    let is_node = |node: &NodeId| (*node as usize) < nodes.len();
    let is_malformed =
        |id| !system.node(id).parts().iter().all(is_node) || !is_well_formed(&system, id);
    if let Some(wrong) = (0..nodes.len() as NodeId).position(is_malformed) {
        return Err(format!("set {wrong} is malformed"));
    }
    let is_case = |case: &Case| is_node(&case.node) && is_access(&system, &case.guard);
    let is_bad_set = |bad: &BadSet| is_node(&bad.node) && bad.cases.iter().all(is_case);
    if !is_node(&init) || !system.bad.iter().all(is_bad_set) || !is_shallow(&system) {
        return Err("a set is missing or too large".to_owned());
    }
    let is_rule = |rule: &Rule| {
        let has_left = (1..=MAX_LEFT).contains(&rule.left.len())
            && rule.left.iter().all(|&process| (process as usize) < processes.len());
        let has_pool = rule.pool.is_none_or(|pool| {
            is_node(&pool) && system.node(pool).processes().first() == rule.left.first()
        });
        let has_access = rule.access.as_ref().is_none_or(|access| is_access(&system, access));
        has_left && has_pool && has_access && is_node(&rule.right) && system.is_term(rule.right)
    };
    let is_wrong = |(id, rule)| !is_rule(rule) || !has_role(&system, id, rule);
    match (0..).zip(&system.rules).position(is_wrong) {
        Some(wrong) => Err(format!("rule {wrong} is malformed")),
        None => Ok(system),
    }
}

fn has_role(system: &System, id: u32, rule: &Rule) -> bool {
    match rule.role {
        Role::Alone => true,
        Role::Half(label) => label.index() < system.labels(),
        Role::Send(action) | Role::Receive(action) => (action as usize) < system.actions.len(),
        Role::Party { first, position, parties } => {
            let is_party = |position: u16| {
                let other = system.rules.get(first as usize + usize::from(position));
                other.is_some_and(|other| other.role == Role::Party { first, position, parties })
            };
            let is_placed = id.checked_sub(first) == Some(position.into()) && position < parties;
            let is_whole = if position == 0 { (0..parties).all(is_party) } else { is_party(0) };
            is_placed && usize::from(parties) <= MAX_PARTIES && is_whole
        }
    }
}

fn is_value(variable: &Variable, value: i64) -> bool {
    let last = if variable.is_natural() { MAX_CONSTANT } else { variable.values.len() as i64 - 1 };
    (0..=last).contains(&value)
}

fn is_access(system: &System, Access { tests, bounds, assignments }: &Access) -> bool {
    let variable = |id: u32| system.variables.get(id as usize);
    let is_small = |number: i64| number.unsigned_abs() <= 2 * MAX_CONSTANT as u64;
    let is_sum = |sum: &Linear| {
        let is_term = |(id, factor)| {
            variable(id).is_some_and(Variable::is_natural) && factor != 0 && is_small(factor)
        };
        sum.indices().is_sorted_by(|a, b| a < b) && sum.iter().all(is_term)
    };
    let are_tests = tests.iter().all(|test| {
        let is_listed = |&value: &u32| {
            variable(test.variable).is_some_and(|found| (value as usize) < found.values.len())
        };
        let values = &test.values;
        !values.is_empty() && values.is_sorted_by(|a, b| a < b) && values.iter().all(is_listed)
    });
    let are_assignments = assignments.iter().all(|given| match variable(given.variable) {
        Some(found) if found.is_natural() => is_sum(&given.sum) && is_small(given.constant),
        Some(found) => given.sum.is_empty() && is_value(found, given.constant),
        None => false,
    });
    are_tests && are_assignments && bounds.iter().all(|b| is_sum(&b.sum) && is_small(b.least))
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
