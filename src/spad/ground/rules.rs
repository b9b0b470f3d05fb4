//! Grounds a rule: one ground rule for each choice of its variables, its `_`s and its tables' results.

use std::sync::Arc;

use super::choices::{Plan, Uses};
use super::{FEW, Grounded, Grounder, MAX_RULES, MAX_SIZE};
use crate::base::diagnostic::quoted;
use crate::spad::typed::{self, Code, Term};
use crate::spad::{Access, Intern, Interner, Node, NodeId, Role, Rule, RuleId, Sort};

/// An argument or an assignment that a rule computes, with the name of what takes it.
type Output<'a> = (&'a Code, &'a Sort, &'a str);

/// A ground left side, with its pool if it has one.
type Left = (Box<[u32]>, Option<NodeId>);

impl<'a> Grounder<'a> {
    fn outputs(&self, rule: &'a typed::Rule) -> Vec<Output<'a>> {
        let typed = self.typed;
        let given = rule.given().map(|used| (used, &typed.processes[used.family]));
        let sent =
            rule.label.iter().map(|label| (&label.action, &typed.actions[label.action.family]));
        let arguments = given.chain(sent).flat_map(|(used, family)| {
            let arguments = used.arguments.iter().zip(&family.parameters);
            arguments.filter_map(|(code, sort)| Some((code.as_ref()?, sort, &*family.name.text)))
        });
        let assigned = rule.assignments.iter().filter_map(|assignment| {
            let shared = &typed.shared[assignment.variable];
            let sort = shared.sort.as_ref().unwrap_or(&Sort::INTEGER);
            Some((assignment.value.as_ref()?, sort, &*shared.name.text))
        });
        arguments.chain(assigned).collect()
    }

    /// The positions of the ground rules that a rule stands for.
    pub fn instances_of_rule(&mut self, rule: &'a typed::Rule) -> Grounded<Interner<usize>> {
        let (line, outputs) = (self.line(rule.span), self.outputs(rule));
        let uses = Uses {
            patterns: rule.parties.iter().flat_map(|party| &party.left).collect(),
            computed: outputs.iter().flat_map(|(code, ..)| code.slots()).collect(),
        };
        let typed::Scope { variables, guards } = &rule.scope;
        let plan = Plan::new(variables.iter(), guards, uses, self.typed.shared.len(), true);
        let (mut instances, mut cut_ranges) = (Interner::default(), Interner::default());
        (self.place, self.evaluator.has_trapped) = (rule.span, false);
        self.each_choice(&plan, |this, is_allowed| {
            for &(code, sort, name) in outputs.iter().filter(|_| !is_allowed) {
                cut_ranges.extend(this.passed_end(code, sort).map(|end| (name, end)));
            }
            if is_allowed { this.rule(rule, &plan, line, &mut instances) } else { Ok(()) }
        })?;
        self.assumptions.of_proofs.extend(cut_ranges.into_iter().map(|(name, end)| {
            format!("{} needs no value past {end}, where line {line} stops it", quoted(name))
        }));
        if self.evaluator.has_trapped {
            let assumption = format!("line {line} never divides by zero, which gives no step");
            self.assumptions.of_proofs.insert(assumption);
        }
        Ok(instances)
    }

    /// The end of a range that a value would pass, were it not for the guards. A count that
    /// stops at 0 or 1 on its way down has a real end.
    fn passed_end(&mut self, code: &Code, sort: &Sort) -> Option<i64> {
        let (&Sort::Range(first, last), had_trapped) = (sort, self.evaluator.has_trapped) else {
            return None;
        };
        let values = self.evaluator.evaluate(code);
        self.evaluator.has_trapped = had_trapped;
        values.into_iter().flatten().find_map(|value| {
            (value > last).then_some(last).or((value < first && first < 0).then_some(first))
        })
    }

    fn lefts(&mut self, left: &[typed::Use]) -> Grounded<Vec<Left>> {
        let links = left.iter().map(|used| self.instances(used, &self.typed.processes, true));
        let (mut links, mut pool) = (links.collect::<Grounded<Vec<_>>>()?, None);
        if links[0].len() > FEW {
            pool = Some(self.node(Node::Processes(links[0][..].into()))?);
            links[0].truncate(1);
        }
        Ok(self.product(&links)?.into_iter().map(|left| (left, pool)).collect())
    }

    fn accesses(&mut self, rule: &typed::Rule, plan: &Plan) -> Grounded<Vec<Option<Arc<Access>>>> {
        let assignments = rule.assignments.iter().map(|written| self.assignments(written));
        let assignments = assignments.collect::<Grounded<Vec<_>>>()?;
        let guard = self.guard(plan)?;
        let access = |assignments: Box<[_]>| {
            let access = Access { assignments: assignments.into(), ..guard.clone() };
            (access != Access::default()).then(|| Arc::new(access))
        };
        Ok(self.product(&assignments)?.into_iter().map(access).collect())
    }

    /// Adds nothing until all is evaluated, since that may have to be done again.
    fn rule(
        &mut self,
        rule: &typed::Rule,
        plan: &Plan,
        line: u32,
        instances: &mut Interner<usize>,
    ) -> Grounded<()> {
        let lefts = rule.parties.iter().map(|party| self.lefts(&party.left));
        let lefts = lefts.collect::<Grounded<Vec<_>>>()?;
        if lefts.iter().any(Vec::is_empty) {
            return Ok(());
        }
        // A step that takes a `natural` below 0 does not happen, whatever its arguments would be.
        let accesses = self.accesses(rule, plan)?;
        if accesses.is_empty() {
            return Ok(());
        }
        let (roles, mut parties) = (self.roles(rule.label.as_ref())?, Vec::new());
        for (party, lefts) in rule.parties.iter().zip(lefts) {
            let rights = self.terms(&party.right)?;
            self.check_count([lefts.len(), roles.len(), rights.len(), accesses.len()], 1)?;
            let mut ways = Vec::new();
            for (left, pool) in lefts {
                for (&role, &right) in
                    roles.iter().flat_map(|role| rights.iter().map(move |right| (role, right)))
                {
                    ways.push(Rule { left: left.clone(), pool, role, access: None, right, line });
                }
            }
            parties.push(ways);
        }
        for ways in self.product(&parties)? {
            for access in &accesses {
                self.add_step(ways.to_vec(), access.clone(), instances)?;
            }
        }
        Ok(())
    }

    fn add_step(
        &mut self,
        mut rules: Vec<Rule>,
        access: Option<Arc<Access>>,
        instances: &mut Interner<usize>,
    ) -> Grounded<()> {
        let (first, parties) = (self.rules.len() as RuleId, rules.len() as u16);
        rules[0].access = access;
        for (position, mut ground) in (0..).zip(rules) {
            self.evaluator.work += 1;
            if parties > 1 {
                ground.role = Role::Party { first, position, parties };
            }
            if self.evaluator.is_inexact {
                self.assumptions.inexact_rules.insert(ground.clone());
            }
            instances.insert(self.rules.intern(ground));
        }
        self.check_count([self.rules.len()], 1).map(drop)
    }

    /// The product of some counts, if so many things of this size are within the limits.
    fn check_count(&self, counts: impl IntoIterator<Item = usize>, size: usize) -> Grounded<usize> {
        let count = counts.into_iter().fold(1, usize::saturating_mul);
        let is_within = count <= MAX_RULES && count * size <= MAX_SIZE;
        if is_within { Ok(count) } else { self.past_limit(MAX_RULES, "ground rules") }
    }

    /// Each way to take one from each list.
    fn product<T: Clone>(&mut self, lists: &[Vec<T>]) -> Grounded<Vec<Box<[T]>>> {
        let size = self.check_count(lists.iter().map(Vec::len), lists.len())?;
        self.evaluator.work += size * lists.len();
        let choice = |mut number: usize| {
            let take = |list: &Vec<T>| {
                let digit = number % list.len();
                number /= list.len();
                list[digit].clone()
            };
            lists.iter().map(take).collect()
        };
        Ok((0..size).map(choice).collect())
    }

    /// Each term that a right side may be.
    fn terms(&mut self, term: &Term) -> Grounded<Vec<NodeId>> {
        let nodes: Vec<_> = match term {
            Term::Process(used) => {
                let processes = self.instances(used, &self.typed.processes, false)?;
                processes.into_iter().map(|process| Node::Processes([process].into())).collect()
            }
            Term::Joined(joint, parts, _) => {
                let parts =
                    parts.iter().map(|part| self.terms(part)).collect::<Grounded<Vec<_>>>()?;
                self.product(&parts)?.into_iter().map(|parts| Node::Joined(*joint, parts)).collect()
            }
            Term::Any | Term::Set(_) | Term::Repeated(_) => unreachable!("a rule has no set"),
        };
        nodes.into_iter().map(|node| self.node(node)).collect()
    }
}
