//! Grounds the named, initial and bad sets: each is the union over the choices of its variables.

use super::assumptions::InexactSet;
use super::{Grounded, Grounder};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::Span;
use crate::spad::typed::{self, Term};
use crate::spad::{BadSet, Interner, Joint, Node, NodeId, ProcessId};

impl Grounder<'_> {
    pub fn sets(&mut self) -> Grounded<()> {
        let typed = self.typed;
        for (number, set) in typed.sets.iter().enumerate() {
            self.system.nodes[number] = self.set(set, false)?;
        }
        let init = self.set(&typed.init, false)?;
        self.system.init = self.union_node(init)?;
        for bad in &typed.bad {
            let node = self.set(bad, true)?;
            let node = self.union_node(node)?;
            self.system.bad.push(BadSet { name: bad.name.text.clone(), node });
        }
        let actives = std::mem::take(&mut self.actives);
        actives.into_iter().try_for_each(|(node, span)| self.list_operands(node, span))
    }

    fn set(&mut self, set: &typed::Set, is_bad: bool) -> Grounded<Node> {
        let (mut members, mut is_inexact) = (Interner::default(), false);
        self.each_choice(&set.scope, set.name.span, |this, is_allowed| {
            members.extend(is_allowed.then(|| this.members(&set.members)).transpose()?);
            is_inexact |= is_allowed && this.evaluator.is_inexact;
            Ok(())
        })?;
        if is_inexact {
            let (line, bad) = (self.line(set.name.span), is_bad.then(|| set.name.text.clone()));
            self.assumptions.inexact_sets.push(InexactSet { line, bad });
        }
        Ok(Node::Joined(Joint::Union, members.into_iter().collect()))
    }

    fn union_node(&mut self, union: Node) -> Grounded<NodeId> {
        if let &[only] = union.parts() { Ok(only) } else { self.node(union) }
    }

    fn members(&mut self, term: &Term) -> Grounded<NodeId> {
        let node = match term {
            Term::Any => Node::Any,
            Term::Set(number) => return Ok(*number as NodeId),
            Term::Process(used) => {
                Node::Processes(self.instances(used, &self.typed.processes, false)?.into())
            }
            Term::Joined(joint, parts, _) => {
                let parts = parts.iter().map(|part| self.members(part));
                Node::Joined(*joint, parts.collect::<Grounded<_>>()?)
            }
        };
        self.evaluator.work += 1;
        let (is_new, id) = (!self.known.contains_key(&node), self.node(node)?);
        if let (true, Term::Joined(Joint::Active, _, span)) = (is_new, term) {
            self.actives.push((id, *span));
        }
        Ok(id)
    }

    fn list_operands(&mut self, active: NodeId, span: Span) -> Grounded<()> {
        let mut operands: Box<[_]> = self.system.node(active).parts().into();
        self.place = span;
        for operand in &mut operands {
            let mut processes = Vec::new();
            for alternative in self.system.alternatives(*operand) {
                match self.system.node(alternative) {
                    Node::Any => processes.extend(0..self.system.processes.len() as ProcessId),
                    Node::Processes(listed) => processes.extend(listed),
                    Node::Joined(..) => {
                        return Err(Diagnostic::new(Code::MisplacedTerm, "the operands of `active` are single processes")
                            .at(span, "one of these may be more, or none")
                            .help("write `active(P, Q)` for two threads, and `P . _ || _` for one with its stack"));
                    }
                }
            }
            self.evaluator.work += processes.len();
            self.watch_the_clock()?;
            processes.sort_unstable();
            processes.dedup();
            *operand = self.node(Node::Processes(processes.into()))?;
        }
        self.system.nodes[active as usize] = Node::Joined(Joint::Active, operands);
        Ok(())
    }
}
