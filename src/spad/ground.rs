//! Gives a system's variables each of their values, and so makes a system without data.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::assumptions::Assumptions;
use super::evaluate::Evaluator;
use super::sort::{Family, Sort};
use super::system::{BadSet, Joint, Label, Node, NodeId, ProcessId, Rule, System};
use super::typed::{self, Scope, Term, Typed, Use};
use super::{Interner, idle, lint};
use crate::abstraction::OperationTable;
use crate::base::deadline::Deadline;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, list, quoted};
use crate::base::source::{Sources, Span};

const MAX_RULES: usize = 500_000;
/// The most values that the variables and each `_` may take, in all the rules and sets together.
const MAX_CHOICES: usize = 4_000_000;
/// The most processes and parts in all the ground terms.
const MAX_SIZE: usize = 8_000_000;
const WORK_BETWEEN_READINGS: usize = 1 << 16;

/// A ground system, with the places that it came from.
pub(crate) struct Model {
    pub system: Arc<System>,
    /// The name of each bad set.
    pub places: Vec<Span>,
    pub assumptions: Assumptions,
    /// Whether it is in the SPADE tool's format.
    pub(super) is_classic: bool,
}

impl Model {
    /// Without one, `verify` would pass and have decided nothing.
    pub fn with_bad_sets(self) -> Result<Self, Diagnostic> {
        if !self.system.bad.is_empty() {
            return Ok(self);
        }
        let file = &self.system.file;
        Err(Diagnostic::new(Code::MissingPart, format!("`{file}` has no bad set to decide"))
            .about(Path::new(file))
            .help("add one, such as `bad failed = active(Error);`"))
    }
}

/// `tables` has one for each of the system's operations.
pub(crate) fn ground(
    typed: &Typed,
    tables: &[OperationTable],
    sources: &Sources,
    deadline: Deadline,
    diagnostics: &mut Diagnostics,
) -> Option<Model> {
    let names =
        |families: &[Family]| families.iter().flat_map(|f| f.ids().map(|id| f.spell(id))).collect();
    // A named set has a node before it has members, so that it may refer to itself.
    let nodes = vec![Node::Joined(Joint::Union, Box::default()); typed.sets.len()];
    let (processes, actions) = (names(&typed.processes), names(&typed.actions));
    let file = sources.get(typed.init.name.span.file).path().display().to_string();
    let system = System { file, processes, actions, nodes, ..System::default() };
    let (known, rules, actives, instances, assumptions) = Default::default();
    let evaluator = Evaluator { tables, ..Evaluator::default() };
    let mut grounder = Grounder {
        typed,
        system,
        known,
        rules,
        instances,
        assumptions,
        sources,
        actives,
        evaluator,
        place: typed.init.name.span,
        deadline,
        choices: 0,
        size: 0,
    };
    let grounded = grounder.all(diagnostics);
    diagnostics.report(grounded)?;
    let system = System { rules: grounder.rules.into_iter().collect(), ..grounder.system };
    lint::check(typed, &system, diagnostics)?;
    idle::warn(typed, &system, &grounder.instances, diagnostics);
    Some(Model {
        system: Arc::new(system),
        places: typed.bad.iter().map(|bad| bad.name.span).collect(),
        assumptions: grounder.assumptions,
        is_classic: typed.has_automata,
    })
}

type Grounded<T> = Result<T, Diagnostic>;

struct Grounder<'a> {
    typed: &'a Typed,
    system: System,
    known: FxHashMap<Node, NodeId>,
    rules: Interner<Rule>,
    /// For each written rule, the positions of its ground ones.
    instances: Vec<Interner<usize>>,
    assumptions: Assumptions,
    sources: &'a Sources,
    /// The `active(...)` nodes, whose operands are not lists of processes yet.
    actives: Vec<(NodeId, Span)>,
    evaluator: Evaluator<'a>,
    /// The rule or the set that is being grounded.
    place: Span,
    deadline: Deadline,
    choices: usize,
    size: usize,
}

impl<'a> Grounder<'a> {
    fn all(&mut self, diagnostics: &mut Diagnostics) -> Grounded<()> {
        let typed = self.typed;
        for rule in &typed.rules {
            let instances = self.instances_of_rule(rule)?;
            if instances.is_empty() {
                let warning = Diagnostic::new(
                    Code::DeadRule,
                    "this rule gives no step for any of its values",
                );
                diagnostics.push(
                    warning.at(rule.span, "never applies").help("check its guard, or delete it"),
                );
            }
            self.instances.push(instances);
        }
        for (number, set) in typed.sets.iter().enumerate() {
            self.system.nodes[number] = self.set(set, false)?;
        }
        let init = self.set(&typed.init, false)?;
        self.system.init = self.whole(init)?;
        for bad in &typed.bad {
            let node = self.set(bad, true)?;
            let node = self.whole(node)?;
            self.system.bad.push(BadSet { name: bad.name.text.clone(), node });
        }
        std::mem::take(&mut self.actives)
            .into_iter()
            .try_for_each(|(node, span)| self.list_operands(node, span))
    }

    fn past_limit<T>(&self, limit: usize, what: &str) -> Grounded<T> {
        Err(Diagnostic::new(
            Code::PastLimit,
            format!("grounding this would pass the limit of {limit} {what}"),
        )
        .at(self.place, "it stands for each choice of its values")
        .help("narrow the ranges, split it into steps with fewer variables, or use an abstraction"))
    }

    fn choose(&mut self, choices: usize) -> Grounded<()> {
        self.choices = self.choices.saturating_add(choices);
        if self.choices > MAX_CHOICES {
            self.past_limit(MAX_CHOICES, "choices of values")
        } else {
            Ok(())
        }
    }

    /// Does `work` for each choice of the variables, and tells it whether the guards may allow that.
    fn each_choice(
        &mut self,
        scope: &Scope,
        place: Span,
        mut work: impl FnMut(&mut Self, bool) -> Grounded<()>,
    ) -> Grounded<()> {
        let sorts: Vec<_> = scope.variables.iter().map(|variable| &variable.1).collect();
        let choices = sorts.iter().fold(1usize, |all, sort| all.saturating_mul(sort.len()));
        self.place = place;
        self.choose(choices)?;
        self.evaluator.has_trapped = false;
        self.evaluator.values = sorts.iter().map(|sort| sort.first()).collect();
        for _ in 0..choices {
            self.watch_the_clock()?;
            self.evaluator.has_guessed = false;
            let is_allowed =
                scope.guards.iter().all(|guard| self.evaluator.evaluate(guard).contains(&1));
            work(self, is_allowed).map_err(|error| self.with_values(error, scope))?;
            for (value, sort) in self.evaluator.values.iter_mut().zip(&sorts).rev() {
                *value = if *value == sort.last() { sort.first() } else { *value + 1 };
                if *value != sort.first() {
                    break;
                }
            }
        }
        Ok(())
    }

    fn watch_the_clock(&mut self) -> Grounded<()> {
        if self.evaluator.work >= WORK_BETWEEN_READINGS
            && std::mem::take(&mut self.evaluator.work) > 0
            && self.deadline.has_passed()
        {
            let error = Diagnostic::new(Code::TimedOut, "time ran out while this was grounded");
            return Err(error
                .at(self.place, "not finished")
                .help("allow more with `--timeout SECONDS`, or narrow the ranges"));
        }
        Ok(())
    }

    fn with_values(&self, error: Diagnostic, scope: &Scope) -> Diagnostic {
        let values = scope.variables.iter().zip(&self.evaluator.values);
        let values = values.map(|((name, sort), &value)| {
            quoted(&format!("{} = {}", name.text, sort.spell(value)))
        });
        match error.code == Code::LiteralOutOfRange && !scope.variables.is_empty() {
            true => error.note(format!("this is where {}", list(values, "and"))),
            false => error,
        }
    }

    fn line(&self, span: Span) -> u32 {
        self.sources.position(span).line as u32
    }

    /// The positions of the ground rules that a rule stands for.
    fn instances_of_rule(&mut self, rule: &typed::Rule) -> Grounded<Interner<usize>> {
        let (typed, line) = (self.typed, self.line(rule.span));
        let given = rule.right.uses().into_iter().map(|used| (used, &typed.processes[used.family]));
        let sent = rule.label.iter().map(|(used, _)| (used, &typed.actions[used.family]));
        let outputs: Vec<_> = given.chain(sent).collect();
        let (mut instances, mut caps) = (Interner::default(), Interner::default());
        self.each_choice(&rule.scope, rule.span, |this, is_allowed| match is_allowed {
            true => this.rule(rule, line, &mut instances),
            false => {
                for (used, family) in &outputs {
                    caps.extend(this.passed_end(used, family).map(|end| (&family.name.text, end)));
                }
                Ok(())
            }
        })?;
        self.assumptions.of_proofs.extend(caps.into_iter().map(|(name, end)| {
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
        let mut labels = vec![None];
        if let Some((action, is_partner)) = &rule.label {
            let actions = self.instances(action, &typed.actions, false)?.into_iter();
            labels = actions.map(|action| Some(Label::new(action, *is_partner))).collect();
        }
        let rights = self.terms(&rule.right)?;
        for left in self.product(&left)? {
            for (&label, &right) in
                labels.iter().flat_map(|label| rights.iter().map(move |right| (label, right)))
            {
                self.evaluator.work += 1;
                let ground = Rule { left: left.clone(), label, right, line };
                if self.evaluator.has_guessed {
                    self.assumptions.guessing_rules.insert(ground.clone());
                }
                instances.insert(self.rules.insert_full(ground).0);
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
            let mut take = |list: &Vec<u32>| (list[number % list.len()], number /= list.len()).0;
            lists.iter().map(&mut take).collect()
        };
        Ok((0..size).map(choice).collect())
    }

    /// The ground processes or actions that a use may be. They ascend.
    fn instances(
        &mut self,
        used: &Use,
        families: &[Family],
        is_pattern: bool,
    ) -> Grounded<Vec<u32>> {
        let (family, mut positions) = (&families[used.family], vec![0]);
        for (argument, sort) in used.arguments.iter().zip(&family.parameters) {
            let mut values = argument
                .as_ref()
                .map_or_else(|| sort.values().collect(), |code| self.evaluator.evaluate(code));
            if let Some((code, outside)) =
                argument.as_ref().zip(values.iter().find(|value| !sort.values().contains(value)))
            {
                let has_variable = code.has_variable();
                if !is_pattern || !has_variable {
                    return Err(out_of_range(*outside, sort, code.span, has_variable));
                }
                values.retain(|value| sort.values().contains(value));
            }
            let digits = || values.iter().map(|value| (value - sort.first()) as u32);
            positions = positions
                .iter()
                .flat_map(|at| digits().map(move |digit| at * sort.len() as u32 + digit))
                .collect();
        }
        self.evaluator.work += positions.len();
        self.choose(positions.len().saturating_sub(1))?;
        Ok(positions.into_iter().map(|position| family.first + position).collect())
    }

    fn node(&mut self, node: Node) -> Grounded<NodeId> {
        if let Some(&known) = self.known.get(&node) {
            return Ok(known);
        }
        self.size += 1 + node.parts().len() + node.processes().len();
        if self.size > MAX_SIZE {
            return self.past_limit(MAX_SIZE, "processes in terms");
        }
        self.system.nodes.push(node.clone());
        Ok(*self.known.entry(node).or_insert(self.system.nodes.len() as NodeId - 1))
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

    fn set(&mut self, set: &typed::Set, is_bad: bool) -> Grounded<Node> {
        let (mut members, mut has_guessed) = (Interner::default(), false);
        self.each_choice(&set.scope, set.name.span, |this, is_allowed| {
            members.extend(is_allowed.then(|| this.members(&set.members)).transpose()?);
            has_guessed |= is_allowed && this.evaluator.has_guessed;
            Ok(())
        })?;
        if has_guessed {
            let guessing = (self.line(set.name.span), is_bad.then(|| set.name.text.clone()));
            self.assumptions.guessing_sets.push(guessing);
        }
        Ok(Node::Joined(Joint::Union, members.into_iter().collect()))
    }

    fn whole(&mut self, union: Node) -> Grounded<NodeId> {
        if let &[only] = union.parts() { Ok(only) } else { self.node(union) }
    }

    fn members(&mut self, term: &Term) -> Grounded<NodeId> {
        let node = match term {
            Term::Any => Node::Any,
            Term::Set(number) => return Ok(*number as NodeId),
            Term::Process(used) => {
                Node::Processes(self.instances(used, &self.typed.processes, false)?.into())
            }
            Term::Joined(joint, parts, _) => Node::Joined(
                *joint,
                parts.iter().map(|part| self.members(part)).collect::<Grounded<_>>()?,
            ),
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
                    Node::Processes(own) => processes.extend(own),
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

fn out_of_range(value: i64, sort: &Sort, span: Span, has_variable: bool) -> Diagnostic {
    let (first, last) = (sort.first(), sort.last());
    let help = if has_variable {
        "rule that out with `when`, or widen the range"
    } else {
        "correct it, or widen the range"
    };
    Diagnostic::new(
        Code::LiteralOutOfRange,
        format!("{value} is outside the parameter's range, {first}..{last}"),
    )
    .at(span, format!("this is {value}"))
    .help(help)
}
