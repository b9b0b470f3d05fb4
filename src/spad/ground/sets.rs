//! Grounds the named, initial and bad sets: each is the union over the choices of its variables.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::smallvec;

use super::assumptions::InexactSet;
use super::choices::{Plan, Uses};
use super::{Grounded, Grounder};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::graph::components;
use crate::base::source::Span;
use crate::spad::typed::{self, Term, Use, Variable};
use crate::spad::{BadSet, Case, Interner, Joint, Node, NodeId, ProcessId, Sort};

impl<'a> Grounder<'a> {
    pub fn sets(&mut self) -> Grounded<()> {
        let typed = self.typed;
        self.find_reads()?;
        for (number, set) in typed.sets.iter().enumerate() {
            if self.reads[number].is_empty() {
                self.system.nodes[number] = self.definition(set)?;
            }
        }
        let ground = typed.shared.iter().zip(&self.system.variables);
        for (slot, (shared, variable)) in ground.enumerate() {
            let first = shared.sort.as_ref().map_or(0, Sort::first);
            self.evaluator.values[slot] = smallvec![first + variable.initial];
        }
        let init = self.definition(&typed.init)?;
        self.system.init = self.union_node(init)?;
        self.evaluator.values.iter_mut().for_each(|values| values.clear());
        for bad in &typed.bad {
            let bad = self.bad_set(bad)?;
            self.system.bad.push(bad);
        }
        let actives = std::mem::take(&mut self.actives);
        actives.into_iter().try_for_each(|(node, span)| self.list_operands(node, span))
    }

    /// The shared variables that a set speaks of through the named sets in it.
    fn inherited(&self, set: &typed::Set) -> Vec<&'a Variable> {
        set.members.named_sets().flat_map(|used| self.reads[used].iter().copied()).collect()
    }

    /// A named set that speaks of shared variables is grounded anew wherever it is used.
    fn find_reads(&mut self) -> Grounded<()> {
        let typed = self.typed;
        let uses = |(user, set): (usize, &'a typed::Set)| {
            set.members.named_sets().map(move |used| (user, used))
        };
        self.reads = vec![Vec::new(); typed.sets.len()];
        let mut depths = vec![0; typed.sets.len()];
        for cycle in components(typed.sets.len(), typed.sets.iter().enumerate().flat_map(uses)) {
            for &number in &cycle {
                let set = &typed.sets[number];
                let direct = set.scope.variables.iter().filter(|v| v.slot < typed.shared.len());
                self.reads[number] = distinct(direct.chain(self.inherited(set)));
                if self.reads[number].is_empty() {
                    continue;
                }
                depths[number] =
                    set.members.named_sets().map(|used| depths[used]).max().unwrap_or(0) + 1;
                let recurs = cycle.len() > 1 || set.members.named_sets().any(|used| used == number);
                if recurs || depths[number] > crate::syntax::rewrite::Term::MAX_DEPTH {
                    let name = quoted(&set.name.text);
                    let message =
                        format!("the set {name} speaks of shared variables, and so cannot recur");
                    let error = Diagnostic::new(Code::Irregular, message)
                        .at(set.name.span, "it is made of itself, or of too many sets");
                    return Err(error.help("move the condition to the bad set, or use `*`").into());
                }
            }
        }
        Ok(())
    }

    fn plan(&self, set: &'a typed::Set, is_outermost: bool) -> Plan<'a> {
        let inherited = self.inherited(set);
        let mut computed: Vec<_> = inherited.iter().map(|variable| variable.slot).collect();
        // In `P(n)*`, all the copies have the same `n`.
        let repeated =
            set.members.subterms().into_iter().filter(|t| matches!(t, Term::Repeated(_)));
        computed.extend(
            repeated.flat_map(Term::uses).flat_map(Use::codes).flat_map(typed::Code::slots),
        );
        let uses = Uses { patterns: set.members.uses().collect(), computed };
        let variables = distinct(set.scope.variables.iter().chain(inherited)).into_iter();
        Plan::new(variables, &set.scope.guards, uses, self.typed.shared.len(), is_outermost)
    }

    /// A set's members, for the values that the shared variables have now.
    fn union(&mut self, set: &'a typed::Set) -> Grounded<Node> {
        let mut members = Interner::default();
        self.each_choice(&self.plan(set, false), |this, is_allowed| {
            members.extend(is_allowed.then(|| this.members(&set.members)).transpose()?);
            Ok(())
        })?;
        Ok(Node::Joined(Joint::Union, members.into_iter().collect()))
    }

    fn definition(&mut self, set: &'a typed::Set) -> Grounded<Node> {
        (self.place, self.evaluator.is_inexact) = (set.name.span, false);
        let union = self.union(set)?;
        let inexact = InexactSet { line: self.line(set.name.span), bad: None };
        self.assumptions.inexact_sets.extend(self.evaluator.is_inexact.then_some(inexact));
        Ok(union)
    }

    fn bad_set(&mut self, set: &'a typed::Set) -> Grounded<BadSet> {
        let (plan, deadlock) = (self.plan(set, true), self.typed.shared.len());
        let speaks_of_deadlock = plan.variables().any(|variable| variable.slot == deadlock);
        let mut by_guard = IndexMap::<_, Interner<_>, FxBuildHasher>::default();
        let mut is_inexact = false;
        self.place = set.name.span;
        self.each_choice(&plan, |this, is_allowed| {
            if is_allowed {
                let members = this.members(&set.members)?;
                let deadlock = match this.evaluator.values[deadlock][..] {
                    [truth] if speaks_of_deadlock => Some(truth == 1),
                    _ => None,
                };
                by_guard.entry((this.guard(&plan)?, deadlock)).or_default().insert(members);
                is_inexact |= this.evaluator.is_inexact;
            }
            Ok(())
        })?;
        let name = set.name.text.clone();
        let inexact = InexactSet { line: self.line(set.name.span), bad: Some(name.clone()) };
        self.assumptions.inexact_sets.extend(is_inexact.then_some(inexact));
        let all: Interner<_> = by_guard.values().flatten().copied().collect();
        let mut union = |members: Interner<_>| {
            self.union_node(Node::Joined(Joint::Union, members.into_iter().collect()))
        };
        let node = union(all)?;
        let case =
            |((guard, deadlock), members)| Ok(Case { node: union(members)?, guard, deadlock });
        Ok(BadSet { name, node, cases: by_guard.into_iter().map(case).collect::<Grounded<_>>()? })
    }

    /// `0 | P || P*`
    fn star(&mut self, inner: NodeId) -> Grounded<NodeId> {
        if let Some(&star) = self.stars.get(&inner) {
            return Ok(star);
        }
        let star = self.system.add_node(Node::Joined(Joint::Union, Box::default()));
        let none = self.node(Node::Joined(Joint::Parallel, Box::default()))?;
        let more = self.node(Node::Joined(Joint::Parallel, [inner, star].into()))?;
        self.system.nodes[star as usize] = Node::Joined(Joint::Union, [none, more].into());
        Ok(*self.stars.entry(inner).or_insert(star))
    }

    fn union_node(&mut self, union: Node) -> Grounded<NodeId> {
        if let &[only] = union.parts() { Ok(only) } else { self.node(union) }
    }

    fn members(&mut self, term: &Term) -> Grounded<NodeId> {
        let node = match term {
            Term::Any => Node::Any,
            &Term::Set(number) if self.reads[number].is_empty() => return Ok(number as NodeId),
            &Term::Set(number) => {
                let first = self.typed.shared.len() + 1;
                let outer = self.evaluator.values.split_off(first);
                let union = self.union(&self.typed.sets[number]);
                self.evaluator.values.splice(first.., outer);
                return self.union_node(union?);
            }
            Term::Repeated(inner) => {
                let inner = self.members(inner)?;
                return self.star(inner);
            }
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
                            .help("write `active(P, Q)` for two threads, and `P . _ || _` for one with its stack").into());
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

fn distinct<'a>(variables: impl Iterator<Item = &'a Variable>) -> Vec<&'a Variable> {
    let by_slot = variables.map(|variable| (variable.slot, variable));
    IndexMap::<_, _, FxBuildHasher>::from_iter(by_slot).into_values().collect()
}
