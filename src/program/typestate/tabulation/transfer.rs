//! The flow functions: what each action does to a fact.

use super::fact::{Fact, Role};
use super::{PathEdge, Tabulation};
use crate::program::bir::{Local, ProcId};
use crate::program::typestate::Fault;
use crate::program::typestate::outline::{Action, Call, Gives, Keeps, Target};

impl Tabulation<'_> {
    pub(super) fn step(&mut self, edge: PathEdge) {
        let (outline, typestate) = (self.uses.analyser.outline, self.uses.typestate);
        let (node, mut fact) = (&outline[edge.point], edge.fact.clone());
        let is_garbage = edge.context.is_none() && fact.locals.is_empty() && !fact.is_on_heap();
        if is_garbage || self.may_be_cut_short {
            self.abandon(&fact);
        }
        if is_garbage {
            return;
        }
        let is_safe = match &node.action {
            Action::Call(call) => fact.role(call.receiver()).is_some(),
            Action::Wrap { inner, takes_more, .. } => !takes_more && fact.role(*inner).is_some(),
            _ => false,
        };
        if node.traps && !is_safe {
            self.raise(&edge);
        }
        match node.action {
            Action::Copy { to, from } => fact = fact.with(to, edge.fact.role(from)),
            Action::New { to, .. } => fact = fact.with(to, None),
            Action::Get { to, cell } if outline.cells[cell].is_global => {
                fact = fact.with(to, edge.fact.globals.get(cell as u32));
            }
            Action::Get { to, .. } | Action::Load { to, .. } => return self.load(edge, to),
            Action::Put { cell, from } if outline.cells[cell].is_global => {
                fact.globals.set(cell as u32, edge.fact.role(from));
            }
            Action::Put { from, .. } => fact.is_stored |= fact.role(from).is_some(),
            Action::Store { from, .. } => fact.is_stored |= fact.role(from).is_some(),
            Action::Wrap { wrapper, inner, .. } if fact.role(inner).is_some() => {
                fact = fact.with(wrapper, Some(Role::Wrapper));
            }
            Action::Event { receiver, event, .. } if fact.role(receiver) == Some(Role::Itself) => {
                fact.is_due |=
                    fact.obligation.is_some() && !typestate.events[event].is_constructor();
                match typestate.next(fact.state, event) {
                    Some(next) => fact.state = next,
                    None => self.suspect(edge.point, Fault::Event(event)),
                }
            }
            Action::Oblige { object, is_made } if fact.role(object) == Some(Role::Itself) => {
                fact.obligation.get_or_insert(edge.point);
                fact.is_due |= is_made;
            }
            Action::Test(local) if fact.role(local).is_some() => {
                return self.go_to(&edge, node.next[0], fact);
            }
            Action::Wrap { .. } | Action::Event { .. } | Action::Oblige { .. } => {}
            Action::Skip | Action::Test(_) => {}
            Action::Call(ref call) => return self.call(&edge, call),
            Action::Return(result) => return self.leave(&edge, fact.role(result), false),
            Action::Throw(_) => return self.raise(&edge),
            Action::Unwind => return self.leave(&edge, None, true),
            Action::Exit => return self.abandon(&fact),
        }
        self.go_on(PathEdge { fact, ..edge });
    }

    /// Which fields hold it is not known, so each answer is followed.
    fn load(&mut self, edge: PathEdge, to: Local) {
        let objects = self.uses.analyser.points_to.of_local(edge.point.id, to);
        let itself = objects.contains(self.uses.number).then_some(Role::Itself);
        let wrapper = (!objects.is_disjoint(&self.uses.wrappers)).then_some(Role::Wrapper);
        let roles = itself.into_iter().chain(wrapper).filter(|_| edge.fact.is_stored);
        for role in roles.map(Some).chain([None]) {
            self.go_on(PathEdge { fact: edge.fact.clone().with(to, role), ..edge });
        }
    }

    fn call(&mut self, edge: &PathEdge, call: &Call) {
        let (outline, points_to) = (self.uses.analyser.outline, &self.uses.analyser.points_to);
        let callees = points_to.callees(edge.point);
        match (call.target, edge.fact.role(call.receiver())) {
            (Target::Method(_), Some(Role::Wrapper)) => self.call_library(edge, call),
            (Target::Method(method), Some(Role::Itself)) => {
                match outline.case(method, self.uses.number) {
                    Some(callee) if callees.contains(&callee) => {
                        self.call_procedure(edge, call, callee)
                    }
                    _ => self.call_library(edge, call),
                }
            }
            _ => {
                callees.iter().for_each(|&callee| self.call_procedure(edge, call, callee));
                if points_to.may_run_library(edge.point) {
                    self.call_library(edge, call);
                }
            }
        }
    }

    fn call_procedure(&mut self, edge: &PathEdge, call: &Call, callee: ProcId) {
        let mut fact = edge.fact.without_locals();
        for (&argument, at) in call.arguments.iter().zip(0..) {
            fact.locals.set(at, edge.fact.role(argument));
        }
        fact.locals.keep(self.uses.analyser.outline.procedure(callee).live.before(0));
        if !fact.locals.is_empty() || fact.is_on_heap() && self.may_access[callee.index()] {
            return self.enter(callee, fact);
        }
        let ending = self.uses.analyser.endings.of(callee);
        if ending.exits {
            self.abandon(&fact);
        }
        if ending.throws {
            self.raise(edge);
        }
        if ending.returns {
            self.go_on(PathEdge { fact: edge.fact.clone().with(call.to, None), ..*edge });
        }
    }

    fn call_library(&mut self, edge: &PathEdge, call: &Call) {
        let (role, effect) = (edge.fact.role(call.receiver()), call.effect);
        let (mut states, is_refused) = match role {
            Some(Role::Wrapper) if effect.keeps != Keeps::Nothing => {
                self.uses.after_wrapped_call(edge.fact.state, effect.closes)
            }
            _ => (vec![edge.fact.state], false),
        };
        if is_refused {
            self.suspect(edge.point, Fault::Library);
        }
        let closes = effect.closes && role == Some(Role::Wrapper);
        // A wrapper that is closed again may do nothing.
        states.extend((closes && edge.fact.has_closed_wrapper).then_some(edge.fact.state));
        let has_closed_wrapper = closes || edge.fact.has_closed_wrapper;
        let result = role.filter(|_| matches!(effect.gives, Gives::Receiver(_)));
        for state in states {
            let after =
                PathEdge { fact: Fact { state, has_closed_wrapper, ..edge.fact.clone() }, ..*edge };
            self.raise(&after);
            self.go_on(PathEdge { fact: after.fact.with(call.to, result), ..*edge });
        }
    }
}
