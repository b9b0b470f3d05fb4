//! Grounding: gives the variables of each rule and set each of their values.

mod assumptions;
mod choices;
mod evaluate;
mod handshakes;
mod naturals;
mod rules;
mod sets;
mod shared;

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::system::{Joint, Node, NodeId, Rule, System};
use super::typed::{self, Typed, Use};
use super::{Bound, Family, Interner, MAX_CONSTANT, Sort, lint};
use crate::abstraction::OperationTable;
use crate::base::deadline::Deadline;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::base::source::{Sources, Span};
use assumptions::Assumptions;
use evaluate::Data;
pub(super) use evaluate::Evaluator;
use naturals::Obstacle;

const MAX_RULES: usize = 500_000;
/// The most values that the variables and each `_` may take, in all the rules and sets together.
const MAX_CHOICES: usize = 16_000_000;
/// The most processes and parts in all the ground terms.
const MAX_SIZE: usize = 8_000_000;
/// More values than this are pooled.
const FEW: usize = 16;
const WORK_BETWEEN_READINGS: usize = 1 << 16;

/// A ground system, with the places that it came from.
pub(crate) struct Model {
    pub system: Arc<System>,
    /// Where each bad set is named.
    pub places: Vec<Span>,
    #[cfg(feature = "cli")]
    init: Span,
    pub assumptions: Assumptions,
    /// Whether it is in the SPADE tool's format.
    pub(super) is_classic: bool,
}

impl Model {
    /// Adds the built-in bad set, which is reported at `init`.
    #[cfg(feature = "cli")]
    pub fn add_deadlock(&mut self) {
        Arc::make_mut(&mut self.system).add_deadlock();
        self.places.resize(self.system.bad.len(), self.init);
    }

    /// Without one, `verify` would pass and have decided nothing.
    pub fn with_bad_sets(self) -> Result<Self, Diagnostic> {
        if !self.system.bad.is_empty() {
            return Ok(self);
        }
        let file = &self.system.file;
        Err(Diagnostic::new(Code::MissingPart, format!("`{file}` has no bad set to decide"))
            .about(Path::new(file))
            .help("add one, such as `bad failed = active(Error);`, or give `--check deadlock`"))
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
    let (stars, reads) = Default::default();
    let values = vec![Data::new(); typed.shared.len() + 1];
    let evaluator = Evaluator { tables, values, ..Evaluator::default() };
    let mut grounder = Grounder {
        typed,
        system,
        known,
        rules,
        instances,
        assumptions,
        sources,
        actives,
        stars,
        reads,
        evaluator,
        place: typed.init.name.span,
        deadline,
        choices: 0,
        size: 0,
    };
    let grounded = grounder.all(diagnostics);
    diagnostics.report(grounded.map_err(|halt| match halt {
        Halt::Error(error) => *error,
        Halt::Undecided(_) => unreachable!("the outermost scope decides it"),
    }))?;
    let system = System { rules: grounder.rules.into_iter().collect(), ..grounder.system };
    lint::check_sets(typed, &system, &grounder.stars.into_values().collect(), diagnostics)?;
    diagnostics.report(handshakes::check_assignments(typed, &system, &grounder.instances))?;
    handshakes::warn_of_missing_partners(typed, &system, diagnostics);
    lint::warn_of_dead_code(typed, &system, &grounder.instances, diagnostics);
    Some(Model {
        system: Arc::new(system),
        places: typed.bad.iter().map(|bad| bad.name.span).collect(),
        #[cfg(feature = "cli")]
        init: typed.init.name.span,
        assumptions: grounder.assumptions,
        is_classic: typed.has_automata,
    })
}

enum Halt {
    Error(Box<Diagnostic>),
    /// The work must be done again, for each outcome of this comparison.
    Undecided(Bound),
}

type Grounded<T> = Result<T, Halt>;

impl From<Diagnostic> for Halt {
    fn from(error: Diagnostic) -> Self {
        Self::Error(error.into())
    }
}

impl Obstacle {
    fn at(self, span: Span) -> Halt {
        let (code, message, help) = match self {
            Self::Undecided(bound) => return Halt::Undecided(bound),
            Self::Unbounded => (
                Code::TypeMismatch,
                "only a `natural` can be given the value of a `natural`".to_owned(),
                "take it into a range first, as with `for k in 0..3 when k == n`",
            ),
            Self::Nonlinear => (
                Code::NoSuchOperation,
                "a `natural` can only be added, subtracted, compared, or multiplied by a bounded number".to_owned(),
                "keep what you need of it, such as its parity, in another variable",
            ),
            Self::TooLarge => (
                Code::PastLimit,
                format!("a number that is used with a `natural` is at most {MAX_CONSTANT}"),
                "use smaller numbers",
            ),
        };
        Diagnostic::new(code, message).at(span, "in this expression").help(help).into()
    }
}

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
    /// For the node of each `P`, that of `P*`.
    stars: FxHashMap<NodeId, NodeId>,
    /// For each named set, the shared variables that it speaks of.
    reads: Vec<Vec<&'a typed::Variable>>,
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
        for shared in &typed.shared {
            let variable = self.variable(shared)?;
            self.system.variables.push(variable);
        }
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
        Err(error.at(self.place, "it stands for each choice of its values").into())
    }

    fn choose(&mut self, choices: usize) -> Grounded<()> {
        self.choices = self.choices.saturating_add(choices);
        let is_within = self.choices <= MAX_CHOICES;
        if is_within { Ok(()) } else { self.past_limit(MAX_CHOICES, "choices of values") }
    }

    fn grow(&mut self, size: usize) -> Grounded<()> {
        self.size += size;
        if self.size <= MAX_SIZE { Ok(()) } else { self.past_limit(MAX_SIZE, "processes in terms") }
    }

    fn evaluate(&mut self, code: &typed::Code) -> Grounded<Data> {
        self.evaluator.evaluate(code).map_err(|obstacle| obstacle.at(code.span))
    }

    fn watch_the_clock(&mut self) -> Grounded<()> {
        if self.evaluator.work >= WORK_BETWEEN_READINGS
            && std::mem::take(&mut self.evaluator.work) > 0
            && self.deadline.has_passed()
        {
            let error = Diagnostic::new(Code::TimedOut, "time ran out while this was grounded");
            let help = "allow more with `--timeout SECONDS`, or narrow the ranges";
            return Err(error.at(self.place, "not finished").help(help).into());
        }
        Ok(())
    }

    fn line(&self, span: Span) -> u32 {
        self.sources.position(span).line as u32
    }

    /// The values of an argument or an assignment, where `None` is `_`. In a pattern, a computed
    /// value that is out of range matches nothing; elsewhere it is an error.
    fn values_within(
        &mut self,
        code: Option<&typed::Code>,
        sort: &Sort,
        holder: &str,
        is_pattern: bool,
    ) -> Grounded<Data> {
        let Some(code) = code else { return Ok(sort.values().collect()) };
        let mut values = self.evaluate(code)?;
        if let Some(&outside) = values.iter().find(|value| !sort.values().contains(value)) {
            if !is_pattern || !code.has_variable() {
                return Err(out_of_range(outside, sort, holder, code.span, code.has_variable()));
            }
            values.retain(|value| sort.values().contains(value));
        }
        Ok(values)
    }

    /// The ground processes or actions that a use may be, in ascending order.
    fn instances(
        &mut self,
        used: &Use,
        families: &[Family],
        is_pattern: bool,
    ) -> Grounded<Vec<u32>> {
        let (family, mut positions) = (&families[used.family], vec![0]);
        for (argument, sort) in used.arguments.iter().zip(&family.parameters) {
            let values = self.values_within(argument.as_ref(), sort, "parameter", is_pattern)?;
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
        self.grow(1 + node.parts().len() + node.processes().len())?;
        let id = self.system.add_node(node.clone());
        Ok(*self.known.entry(node).or_insert(id))
    }
}

fn out_of_range(value: i64, sort: &Sort, holder: &str, span: Span, has_variable: bool) -> Halt {
    let (first, last) = (sort.first(), sort.last());
    let fix = if has_variable { "rule that out with `when`" } else { "correct it" };
    let message = format!("{value} is outside the {holder}'s range, {first}..{last}");
    let error = Diagnostic::new(Code::LiteralOutOfRange, message);
    error.at(span, format!("this is {value}")).help(format!("{fix}, or widen the range")).into()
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
