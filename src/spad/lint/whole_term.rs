//! Finds the bad sets that hold only because they leave no room for the rest of the term.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::spad::Model;
use crate::spad::engine::{self, Conclusion, Options, Question};
use crate::spad::system::{BadSet, Case, Joint, Node, NodeId, System};

/// Some tenths of a second, since the answer is only for a warning.
const MOST_STEPS: u64 = 6_000_000;

/// For a bad set that cannot be reached: a warning if it can be as a part of a term.
pub(crate) fn warn_of_whole_term(
    model: &Model,
    bad: usize,
    options: &Options,
) -> Option<Diagnostic> {
    let BadSet { name, node: root, cases } = &model.system.bad[bad];
    let mut closed = model.system.alternatives(*root);
    closed
        .retain(|&alternative| !model.is_classic && may_be_unintended(&model.system, alternative));
    let example = advice(&model.system, *closed.first()?);
    let mut system = System::clone(&model.system);
    let closed: FxHashSet<_> = closed.into_iter().collect();
    let mut opened = |node| {
        let alternatives = model.system.alternatives(node).into_iter();
        let alternatives = alternatives.filter(|alternative| closed.contains(alternative));
        let opened = alternatives.map(|alternative| open(&mut system, alternative)).collect();
        system.add_node(Node::Joined(Joint::Union, opened))
    };
    let cases = cases.iter().map(|case| Case { node: opened(case.node), ..case.clone() }).collect();
    system.bad[bad] = BadSet { name: name.clone(), node: opened(*root), cases };
    let Options { timeout, megabytes, .. } = *options;
    let options = Options { timeout, megabytes, most_steps: MOST_STEPS, ..Options::default() };
    let outcome = engine::verify(&[Question { system: &Arc::new(system), bad }], &options).pop()?;
    let Conclusion::Violated(_, witness) = outcome.conclusion else { return None };
    let message = format!("{} holds only because it must match the whole term", quoted(name));
    let warning = Diagnostic::new(Code::WholeTerm, message)
        .at(model.places[bad], "nothing else may be there")
        .note(format!("{} is reached", quoted(&witness.last()?.term)));
    Some(warning.help(format!("{example}; or end it with `|| 0`, if you mean the whole term")))
}

/// Processes with at most `_` beside them, which `active` can stand for.
fn threads(system: &System, alternative: NodeId) -> Option<Vec<NodeId>> {
    let mut parts = match system.node(alternative) {
        Node::Joined(Joint::Parallel, parts) => parts.to_vec(),
        _ => vec![alternative],
    };
    parts.retain(|&part| *system.node(part) != Node::Any);
    let is_process = |&part: &NodeId| !system.node(part).processes().is_empty();
    (!parts.is_empty() && parts.iter().all(is_process)).then_some(parts)
}

fn may_be_unintended(system: &System, alternative: NodeId) -> bool {
    let is_nil =
        |node: &Node| matches!(node, Node::Joined(Joint::Parallel, parts) if parts.is_empty());
    let node = system.node(alternative);
    let parts = || node.parts().iter().map(|&part| system.node(part));
    // With `P*`, the user has said what else may be there.
    let is_star = |&part: &NodeId| match *system.node(part).parts() {
        [none, more] => {
            is_nil(system.node(none)) && system.node(more).parts().last() == Some(&part)
        }
        _ => false,
    };
    match node {
        _ if node.parts().iter().any(is_star) => false,
        _ if threads(system, alternative).is_some() => true,
        Node::Joined(Joint::Chain, _) => true,
        Node::Joined(Joint::Parallel, _) => {
            !is_nil(node) && !parts().any(|part| is_nil(part) || *part == Node::Any)
        }
        _ => false,
    }
}

/// The alternative with room for other threads beside it.
fn open(system: &mut System, alternative: NodeId) -> NodeId {
    let node = match threads(system, alternative) {
        Some(operands) => Node::Joined(Joint::Active, operands.into()),
        None => Node::Joined(Joint::Parallel, [alternative, system.add_node(Node::Any)].into()),
    };
    system.add_node(node)
}

fn advice(system: &System, alternative: NodeId) -> String {
    let Some(operands) = threads(system, alternative) else {
        return "add `|| _` for the other threads, or use `active(...)`".to_owned();
    };
    let spell = |operand| match system.node(operand).processes() {
        &[only] => system.processes[only as usize].clone(),
        several => {
            let first = &system.processes[several[0] as usize];
            format!("{}(...)", first.split('(').next().unwrap_or(first))
        }
    };
    let operands: Vec<_> = operands.into_iter().map(spell).collect();
    format!("write it like `active({})`", operands.join(", "))
}
