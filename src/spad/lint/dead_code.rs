//! Warns of the parts of a system that can do nothing, and so make a `holds` say less than it seems to.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;

use super::reachable::{Reach, Reaches};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, list, quoted};
use crate::base::source::Span;
use crate::spad::Interner;
use crate::spad::system::{Joint, Node, NodeId, ProcessId, Role, Rule, System};
use crate::spad::typed::{self, Code as Expression, Set, Term, Typed};

struct Linter<'a> {
    typed: &'a Typed,
    system: &'a System,
    reaches: Reaches,
    diagnostics: &'a mut Diagnostics,
    /// What would be possible if the alternatives of `init` ran side by side.
    kept_apart: Option<(Span, &'static str)>,
}

/// `instances` has the ground rules of each written one.
pub(in crate::spad) fn warn_of_dead_code(
    typed: &Typed,
    system: &System,
    instances: &[Interner<usize>],
    diagnostics: &mut Diagnostics,
) {
    let Ok(reaches) = Reaches::new(system) else { return };
    let mut linter = Linter { typed, system, reaches, diagnostics, kept_apart: None };
    linter.processes();
    for (rule, instances) in typed.rules.iter().zip(instances) {
        linter.rule(rule.span, instances);
    }
    for (bad, ground) in typed.bad.iter().zip(&system.bad) {
        linter.bad_set(bad, ground.node);
    }
    linter.init();
}

fn has_any(set: &FixedBitSet, processes: &[ProcessId]) -> bool {
    processes.iter().any(|&process| set.contains(process as usize))
}

impl Linter<'_> {
    fn processes(&mut self) {
        let rules = self.system.rules.iter().enumerate();
        let fired = rules.filter(|(id, _)| self.reaches.any(|reach| reach.rules.contains(*id)));
        let taken: FixedBitSet = fired
            .flat_map(|(_, rule)| self.system.heads(rule).iter().chain(&rule.left[1..]))
            .map(|&process| process as usize)
            .collect();
        let is_busy = |id: u32| {
            taken.contains(id as usize) || self.reaches.any(|reach| has_any(&reach.active, &[id]))
        };
        for family in self.typed.processes.iter().filter(|family| !family.ids().any(is_busy)) {
            let message = format!("the process {} can never be active", quoted(&family.name.text));
            let warning = Diagnostic::new(Code::NeverActive, message)
                .help("check the rules that should start it or return to it, and `init`");
            self.diagnostics
                .push(warning.at(family.name.span, "no rule that can apply leads to it"));
        }
    }

    fn rule(&mut self, span: Span, instances: &Interner<usize>) {
        let fires = |reach: &Reach| instances.iter().any(|&id| reach.rules.contains(id));
        // One without any instance has been reported.
        if instances.is_empty() || self.reaches.any(fires) {
            return;
        }
        if fires(&self.reaches.together) {
            self.kept_apart.get_or_insert((span, "so this never fires"));
        }
        let rules = || instances.iter().map(|&id| &self.system.rules[id]);
        let is_active = |rule: &&Rule| {
            self.reaches.any(|reach| has_any(&reach.active, self.system.heads(rule)))
        };
        let (label, help) = match rules().find(is_active) {
            Some(Rule { role: Role::Half(_) | Role::Receive(_), access: None, .. }) => (
                "the other half is never offered to it",
                "start the process that has the other half, with `||` in `init` or in a rule",
            ),
            Some(Rule { role: Role::Party { .. }, .. }) => (
                "not all that it needs can be there",
                "check the rules that should lead to each of its processes, and its guard",
            ),
            Some(Rule { access: Some(_), .. }) => (
                "its guard never passes, or something else that it needs is never there",
                "check the initial values of its variables, and the rules that assign them",
            ),
            _ => (
                "its left side is never active",
                "check the rules that should lead to it, their arguments, and `init`",
            ),
        };
        let warning = Diagnostic::new(Code::DeadRule, "this rule can never fire");
        self.diagnostics.push(warning.at(span, label).help(help));
    }

    /// The processes that an alternative of a set names directly.
    fn operands(&self, alternative: NodeId) -> Vec<&[ProcessId]> {
        let node = self.system.node(alternative);
        let parts = node.parts().iter().map(|&part| self.system.node(part)).chain([node]);
        parts.map(Node::processes).filter(|processes| !processes.is_empty()).collect()
    }

    fn is_active(&self, alternative: NodeId) -> bool {
        matches!(self.system.node(alternative), Node::Joined(Joint::Active, _))
    }

    fn may_have(&self, reach: &Reach, alternative: NodeId, operand: &[ProcessId]) -> bool {
        has_any(if self.is_active(alternative) { &reach.active } else { &reach.present }, operand)
    }

    fn family(&self, process: ProcessId) -> usize {
        self.typed.processes.partition_point(|family| family.first <= process) - 1
    }

    /// Whether a rule works out the family's arguments, so that it is worth asking for their values.
    fn is_computed(&self, family: usize) -> bool {
        let uses = self.typed.rules.iter().flat_map(typed::Rule::given);
        let uses = uses.filter(|used| used.family == family);
        uses.flat_map(|used| used.arguments.iter().flatten()).any(Expression::has_variable)
    }

    fn bad_set(&mut self, bad: &Set, node: NodeId) {
        // Alternatives that differ only in their arguments were most likely written as one.
        let mut by_families = IndexMap::<Vec<_>, Vec<_>>::new();
        for alternative in self.system.alternatives(node) {
            let families = self.operands(alternative).into_iter().map(|all| self.family(all[0]));
            by_families.entry(families.collect()).or_default().push(alternative);
        }
        for (families, alternatives) in by_families {
            let is_met = |reach: &Reach| {
                alternatives.iter().any(|&id| {
                    self.operands(id).iter().all(|operand| self.may_have(reach, id, operand))
                })
            };
            if self.reaches.any(is_met) {
                continue;
            } else if is_met(&self.reaches.together) {
                self.kept_apart.get_or_insert((bad.name.span, "so this is never reached"));
            }
            if !matches!(families[..], [only] if self.is_computed(only)) {
                self.idle_operand(bad, alternatives[0]);
            }
        }
    }

    fn idle_operand(&mut self, bad: &Set, alternative: NodeId) {
        let is_idle = |operand: &&[ProcessId]| {
            !self.reaches.any(|reach| self.may_have(reach, alternative, operand))
        };
        let Some(operand) = self.operands(alternative).into_iter().find(is_idle) else { return };
        let names = operand.iter().map(|&process| quoted(&self.system.processes[process as usize]));
        let state = if self.is_active(alternative) { "is never active" } else { "never occurs" };
        let message =
            format!("{} asks for {}, which {state}", quoted(&bad.name.text), list(names, "or"));
        let warning = Diagnostic::new(Code::IdleOperand, message)
            .help("check its name and its arguments against the right sides of the rules");
        self.diagnostics.push(warning.at(bad.name.span, "no rule that can fire leads to that"));
    }

    /// A union of the same name twice, which can only have been meant as two copies.
    fn twice(term: &Term) -> Option<Span> {
        let Term::Joined(joint, parts, span) = term else { return None };
        let bare = |part: &Term| match part {
            Term::Process(used) if used.arguments.is_empty() => Some((true, used.family)),
            Term::Set(set) => Some((false, *set)),
            _ => None,
        };
        let mut seen = rustc_hash::FxHashSet::default();
        let is_twice =
            *joint == Joint::Union && !parts.iter().filter_map(bare).all(|name| seen.insert(name));
        is_twice.then_some(*span).or_else(|| parts.iter().find_map(Self::twice))
    }

    fn init(&mut self) {
        let twice = Self::twice(&self.typed.init.members);
        self.kept_apart = self.kept_apart.or(twice.map(|span| (span, "so this starts one copy")));
        let Some((place, consequence)) = self.kept_apart else { return };
        let message = "the alternatives of `init` never run together";
        let warning = Diagnostic::new(Code::ApartAtStart, message)
            .at(self.typed.init.name.span, "each run begins with only one of them")
            .help("`a | b` is `a` or `b`; to start both, write `a || b`");
        self.diagnostics.push(warning.at(place, consequence));
    }
}
