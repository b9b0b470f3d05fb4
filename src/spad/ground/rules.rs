//! Grounds a rule: one ground rule for each choice of its variables, its `_`s and its tables' results.

use std::iter::repeat;

use super::{Grounded, Grounder, MAX_RULES, MAX_SIZE};
use crate::base::diagnostic::quoted;
use crate::spad::typed::{self, Term, Use};
use crate::spad::{Family, Intern, Interner, Node, NodeId, Rule, Sort};

impl Grounder<'_> {
    /// The positions of the ground rules that a rule stands for.
    pub fn instances_of_rule(&mut self, rule: &typed::Rule) -> Grounded<Interner<usize>> {
        let (typed, line) = (self.typed, self.line(rule.span));
        let given = rule.right.uses().into_iter().map(|used| (used, &typed.processes[used.family]));
        let sent =
            rule.label.iter().map(|label| (&label.action, &typed.actions[label.action.family]));
        let outputs: Vec<_> = given.chain(sent).collect();
        let (mut instances, mut cut_ranges) = (Interner::default(), Interner::default());
        self.each_choice(&rule.scope, rule.span, |this, is_allowed| {
            for (used, family) in outputs.iter().filter(|_| !is_allowed) {
                cut_ranges
                    .extend(this.passed_end(used, family).map(|end| (&family.name.text, end)));
            }
            if is_allowed { this.rule(rule, line, &mut instances) } else { Ok(()) }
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

    /// The end of a range that an argument would pass, were it not for the guards. A count that
    /// stops at 0 or 1 on its way down has a real end.
    fn passed_end(&mut self, used: &Use, family: &Family) -> Option<i64> {
        let had_trapped = self.evaluator.has_trapped;
        let end = used.arguments.iter().zip(&family.parameters).find_map(|(code, sort)| {
            let (Some(code), &Sort::Range(first, last)) = (code, sort) else { return None };
            self.evaluator.evaluate(code).into_iter().find_map(|value| {
                (value > last).then_some(last).or((value < first && first < 0).then_some(first))
            })
        });
        self.evaluator.has_trapped = had_trapped;
        end
    }

    fn rule(
        &mut self,
        rule: &typed::Rule,
        line: u32,
        instances: &mut Interner<usize>,
    ) -> Grounded<()> {
        let typed = self.typed;
        let left = rule.left.iter().map(|used| self.instances(used, &typed.processes, true));
        let left = left.collect::<Grounded<Vec<_>>>()?;
        if left.iter().any(Vec::is_empty) {
            return Ok(());
        }
        let labels = self.labels(rule.label.as_ref())?;
        let rights = self.terms(&rule.right)?;
        for left in self.product(&left)? {
            for (&label, &right) in labels.iter().flat_map(|label| repeat(label).zip(&rights)) {
                self.evaluator.work += 1;
                let ground = Rule { left: left.clone(), label, right, line };
                if self.evaluator.is_inexact {
                    self.assumptions.inexact_rules.insert(ground.clone());
                }
                instances.insert(self.rules.intern(ground));
                if self.rules.len() > MAX_RULES {
                    return self.past_limit(MAX_RULES, "ground rules");
                }
            }
        }
        Ok(())
    }

    /// Each way to take one from each list.
    fn product(&mut self, lists: &[Vec<u32>]) -> Grounded<Vec<Box<[u32]>>> {
        let size = lists.iter().fold(1usize, |size, list| size.saturating_mul(list.len()));
        if size > MAX_RULES || size * lists.len() > MAX_SIZE {
            return self.past_limit(MAX_RULES, "ground rules");
        }
        self.evaluator.work += size * lists.len();
        let choice = |mut number: usize| {
            let take = |list: &Vec<u32>| {
                let digit = number % list.len();
                number /= list.len();
                list[digit]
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
            Term::Any | Term::Set(_) => unreachable!("a rule has no set"),
        };
        nodes.into_iter().map(|node| self.node(node)).collect()
    }
}
