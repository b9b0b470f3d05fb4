//! Grounding: gives a system's variables each of their values, and so makes a system without data.

mod assumptions;
mod evaluate;
mod handshakes;
mod rules;
mod sets;

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::system::{Joint, Node, NodeId, Rule, System};
use super::typed::{Scope, Typed, Use, Variable};
use super::{Family, Interner, Sort, lint};
use crate::abstraction::OperationTable;
use crate::base::deadline::Deadline;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, list, quoted};
use crate::base::source::{Sources, Span};
use assumptions::Assumptions;
pub(super) use evaluate::Evaluator;

const MAX_RULES: usize = 500_000;
/// The most values that the variables and each `_` may take, in all the rules and sets together.
const MAX_CHOICES: usize = 4_000_000;
/// The most processes and parts in all the ground terms.
const MAX_SIZE: usize = 8_000_000;
const WORK_BETWEEN_READINGS: usize = 1 << 16;

/// A ground system, with the places that it came from.
pub(crate) struct Model {
    pub system: Arc<System>,
    /// Where each bad set is named.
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
    lint::check_sets(typed, &system, diagnostics)?;
    handshakes::warn_of_missing_partners(typed, &system, diagnostics);
    lint::warn_of_dead_code(typed, &system, &grounder.instances, diagnostics);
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
                let message = "this rule gives no step for any of its values";
                let warning =
                    Diagnostic::new(Code::DeadRule, message).at(rule.span, "never applies");
                diagnostics.push(warning.help("check its guard, or delete it"));
            }
            self.instances.push(instances);
        }
        self.sets()
    }

    fn past_limit<T>(&self, limit: usize, what: &str) -> Grounded<T> {
        let message = format!("grounding this would pass the limit of {limit} {what}");
        let help =
            "narrow the ranges, split it into steps with fewer variables, or use an abstraction";
        let error = Diagnostic::new(Code::PastLimit, message).help(help);
        Err(error.at(self.place, "it stands for each choice of its values"))
    }

    fn choose(&mut self, choices: usize) -> Grounded<()> {
        self.choices = self.choices.saturating_add(choices);
        let is_within = self.choices <= MAX_CHOICES;
        if is_within { Ok(()) } else { self.past_limit(MAX_CHOICES, "choices of values") }
    }

    /// Does `work` for each choice of the variables, and tells it whether the guards may allow that.
    fn each_choice(
        &mut self,
        scope: &Scope,
        place: Span,
        mut work: impl FnMut(&mut Self, bool) -> Grounded<()>,
    ) -> Grounded<()> {
        let sorts: Vec<_> = scope.variables.iter().map(|variable| &variable.sort).collect();
        let choices = sorts.iter().fold(1usize, |all, sort| all.saturating_mul(sort.len()));
        self.place = place;
        self.choose(choices)?;
        self.evaluator.has_trapped = false;
        self.evaluator.values = sorts.iter().map(|sort| sort.first()).collect();
        for _ in 0..choices {
            self.watch_the_clock()?;
            self.evaluator.is_inexact = false;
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
            let help = "allow more with `--timeout SECONDS`, or narrow the ranges";
            return Err(error.at(self.place, "not finished").help(help));
        }
        Ok(())
    }

    fn with_values(&self, error: Diagnostic, scope: &Scope) -> Diagnostic {
        let values = scope.variables.iter().zip(&self.evaluator.values);
        let values = values.map(|(Variable { name, sort }, &value)| {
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

    /// The ground processes or actions that a use may be, in ascending order. In a
    /// pattern, a computed argument that is out of range matches nothing; elsewhere it is an error.
    fn instances(
        &mut self,
        used: &Use,
        families: &[Family],
        is_pattern: bool,
    ) -> Grounded<Vec<u32>> {
        let (family, mut positions) = (&families[used.family], vec![0]);
        for (argument, sort) in used.arguments.iter().zip(&family.parameters) {
            let mut values = match argument {
                Some(code) => self.evaluator.evaluate(code),
                None => sort.values().collect(),
            };
            let outside = values.iter().find(|value| !sort.values().contains(value));
            if let Some((code, outside)) = argument.as_ref().zip(outside) {
                let has_variable = code.has_variable();
                if !is_pattern || !has_variable {
                    return Err(out_of_range(*outside, sort, code.span, has_variable));
                }
                values.retain(|value| sort.values().contains(value));
            }
            let digits = || values.iter().map(|value| (value - sort.first()) as u32);
            let extend = |at| digits().map(move |digit| at * sort.len() as u32 + digit);
            positions = positions.into_iter().flat_map(extend).collect();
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
}

fn out_of_range(value: i64, sort: &Sort, span: Span, has_variable: bool) -> Diagnostic {
    let (first, last) = (sort.first(), sort.last());
    let fix = if has_variable { "rule that out with `when`" } else { "correct it" };
    let message = format!("{value} is outside the parameter's range, {first}..{last}");
    let error = Diagnostic::new(Code::LiteralOutOfRange, message);
    error.at(span, format!("this is {value}")).help(format!("{fix}, or widen the range"))
}

/// Grounds a source that has no abstractions and no errors.
#[cfg(test)]
pub(super) fn ground_text(text: &str) -> (Arc<System>, Diagnostics) {
    let (sources, file) = Sources::of_text("a.spad", text);
    let mut found = Diagnostics::default();
    let tree = crate::syntax::parse(&sources, file, &mut found);
    let (path, statements) = (sources.get(file).path(), tree.system.as_ref().expect(text));
    let typed = super::check(path, statements, &tree.exprs, &[], &Default::default(), &mut found);
    let model = ground(&typed.expect(text), &[], &sources, Deadline::NEVER, &mut found);
    (model.expect(text).system, found)
}
