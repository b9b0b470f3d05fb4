//! Writes a system as a `.spad` file, in the program's names.

use std::fmt::Write;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::system::{
    Content, Datum, Effect, Failure, Process, Requirement, Role, Rule, Successor, Sum, System,
};
use crate::base::diagnostic::printable;
use crate::program::bir::Kind;
use crate::program::checker::{Obstacle, Property};
use crate::program::flow::Interval;
use crate::program::symbolic::{Executor, Form, Identifiers, Static, Status, Value};

/// The bad set of all that the system cannot follow. No proof counts unless that is excluded too.
pub(super) const BEYOND: &str = "beyond_the_model";
/// It is at the top of the term, so no caller waits for the threads that it starts.
const STARTER: &str = "Starter";
const RESERVED: [&str; 17] = [
    BEYOND, STARTER, "true", "false", "active", "deadlock", "natural", "boolean", "when", "do",
    "for", "init", "bad", "set", "var", "process", "action",
];
/// Numbers that span more than this are listed by name.
const WIDEST_RANGE: i128 = 64;

/// What a line of the text stands for.
#[derive(Clone, Copy)]
pub(super) enum Line {
    Rule(usize),
    Sleeper(usize),
}

pub(super) struct Document {
    pub text: String,
    pub lines: FxHashMap<u32, Line>,
    /// The name for each property, and those that the text has.
    bad_sets: Vec<(Property, String)>,
    written: Vec<String>,
}

/// A shared variable that some guard reads, and that can change.
struct Variable {
    name: String,
    /// Unless it is a counter.
    contents: IndexMap<Content, String>,
    is_boolean: bool,
}

struct Writer<'w, 't> {
    system: &'w System,
    executor: &'w mut Executor<'t>,
    identifiers: Identifiers,
    processes: Vec<String>,
    failures: Vec<String>,
    variables: IndexMap<Static, Variable>,
    /// By a monitor, and whether all its waiters are woken.
    actions: IndexMap<(Value, bool), String>,
    document: Document,
    line_count: u32,
}

impl Document {
    pub fn new(system: &System, executor: &mut Executor) -> Self {
        let (processes, failures, variables, actions) = Default::default();
        let document = Self {
            text: String::new(),
            lines: FxHashMap::default(),
            bad_sets: Vec::new(),
            written: Vec::new(),
        };
        let identifiers = Identifiers::without(&RESERVED);
        let mut writer = Writer {
            system,
            executor,
            identifiers,
            processes,
            failures,
            variables,
            actions,
            document,
            line_count: 0,
        };
        writer.line("// Written by basl. A process is a thread between two steps that other threads can see,");
        writer.line("// named after the method and the line at which it stands.");
        writer.declare_variables();
        writer.declare_processes();
        writer.write_rules();
        writer.write_sets();
        writer.document
    }

    /// The text may lack it, if no rule leads there.
    pub fn bad_set(&self, property: Property) -> &str {
        self.bad_sets.iter().find(|(known, _)| *known == property).map_or("", |(_, name)| name)
    }

    pub fn has_bad_set(&self, name: &str) -> bool {
        self.written.iter().any(|written| written == name)
    }
}

fn spell_range(Interval { low, high }: Interval) -> String {
    let number =
        |number: i128| if number < 0 { format!("minus_{}", -number) } else { number.to_string() };
    match (low <= i32::MIN.into(), high >= i32::MAX.into()) {
        _ if low == high => number(low),
        (true, _) => format!("below_{}", number(high + 1)),
        (_, true) => format!("above_{}", number(low - 1)),
        _ => format!("from_{}_to_{}", number(low), number(high)),
    }
}

impl Writer<'_, '_> {
    fn line(&mut self, text: &str) {
        let _ = writeln!(self.document.text, "{}", printable(text));
        self.line_count += 1;
    }

    fn spell_content(&self, content: Content) -> String {
        match content {
            Content::Token(token) => spell_range(token),
            Content::Value(Value::Status(Status::Idle)) => "idle".to_owned(),
            Content::Value(Value::Status(status)) => format!("{status:?}").to_lowercase(),
            Content::Value(Value::Number(number) | Value::Interned(_, number)) => self
                .executor
                .terms
                .as_integer(number)
                .map_or("float".to_owned(), |number| spell_range(Interval::point(number))),
            Content::Value(object) => self.executor.spell_object(object),
            Content::Count(sum) => self.spell_sum(sum),
        }
    }

    fn spell_sum(&self, Sum { counter, constant }: Sum) -> String {
        match (counter.map(|counter| &self.variables[&counter].name), constant) {
            (None, _) => constant.to_string(),
            (Some(name), 0) => name.clone(),
            (Some(name), _) => {
                format!("{name} {} {}", if constant < 0 { '-' } else { '+' }, constant.abs())
            }
        }
    }

    fn declare_variables(&mut self) {
        let requirements = self.system.rules.keys().flat_map(|rule| &rule.guard);
        let read = IndexSet::<_>::from_iter(
            requirements
                .flat_map(|requirement| match *requirement {
                    Requirement::Holds(variable, _) => [Some(variable), None],
                    Requirement::Compares(left, _, right) => [left.counter, right.counter],
                })
                .flatten(),
        );
        self.line("");
        for variable in read {
            let initial = self
                .executor
                .variables
                .may_be_initial(variable)
                .then(|| self.executor.initial_value(variable));
            let (contents, terms) =
                (&self.executor.variables.contents[&variable], &self.executor.terms);
            let number_of = |value: Value| {
                if let Value::Number(number) = value { terms.as_integer(number) } else { None }
            };
            let (all, first) = match (contents.form, contents.kind) {
                (Form::Counter, _) => (Vec::new(), None),
                (Form::Tokens, Some(kind)) => {
                    let tokens = self.executor.variables.tokens(kind);
                    let first = tokens.iter().position(|token| {
                        token.contains(&initial.and_then(number_of).unwrap_or(0))
                    });
                    (tokens.into_iter().map(Content::Token).collect(), first)
                }
                _ => {
                    let first = initial.and_then(|initial| contents.values.get_index_of(&initial));
                    (contents.values.iter().copied().map(Content::Value).collect(), first)
                }
            };
            if all.len() == 1 {
                continue;
            }
            let spelling = self.executor.spell_static(variable);
            let name = self.identifiers.fresh(&spelling.name);
            let numbers = all.iter().map(|&content| {
                if let Content::Value(value) = content { number_of(value) } else { None }
            });
            let numbers = numbers.collect::<Option<Vec<_>>>().unwrap_or_default();
            let span = numbers
                .iter()
                .map(|&number| Interval::point(number))
                .reduce(|span, point| span.hull(&point));
            let is_flag =
                matches!(variable, Static::Monitor(_) | Static::Thread(_) | Static::Published(_));
            let is_boolean =
                is_flag || spelling.is_boolean && span == Some(Interval::between(0, 1));
            let is_set = |&content: &Content| match content {
                Content::Value(value) => {
                    value != Value::Status(Status::Idle) && number_of(value) != Some(0)
                }
                _ => true,
            };
            let count = initial.and_then(number_of).unwrap_or(0);
            let (ty, texts) =
                match span.filter(|span| span.size() <= WIDEST_RANGE && span.fits(Kind::Int)) {
                    _ if all.is_empty() => ("natural".to_owned(), Vec::new()),
                    _ if is_boolean => (
                        "boolean".to_owned(),
                        all.iter().map(|content| is_set(content).to_string()).collect(),
                    ),
                    Some(span) => (
                        format!("{}..{}", span.low, span.high),
                        numbers.iter().map(i128::to_string).collect(),
                    ),
                    None => {
                        let words = Vec::from_iter(
                            all.iter()
                                .map(|&content| format!("{name}_{}", self.spell_content(content))),
                        );
                        let texts =
                            Vec::from_iter(words.iter().map(|word| self.identifiers.fresh(word)));
                        (format!("{{{}}}", texts.join(", ")), texts)
                    }
                };
            let initial = texts.get(first.unwrap_or(0)).cloned().unwrap_or(count.to_string());
            self.line(&format!("var {name}: {ty} = {initial};"));
            self.variables.insert(
                variable,
                Variable { name, contents: all.into_iter().zip(texts).collect(), is_boolean },
            );
        }
    }

    /// What tells a process apart from the others at its line.
    fn describe(&self, Process { shape, slots, role }: &Process) -> Vec<String> {
        let mut facts = Vec::new();
        for (_, thread) in shape.living() {
            facts.extend(self.executor.place(thread).map(|(place, _)| place.brief()));
            let monitor = |monitor| {
                if let Value::Object(_) = monitor {
                    "its own object".to_owned()
                } else {
                    self.executor.spell_object(monitor)
                }
            };
            facts
                .extend(thread.holds.iter().map(|hold| format!("holds {}", monitor(hold.monitor))));
            facts.extend(
                thread
                    .wait
                    .map(|wait| if wait.is_enlisted { "waits" } else { "is woken" }.to_owned()),
            );
        }
        facts.extend((*role == Role::Continuation).then(|| "calls".to_owned()));
        for (spelling, datum) in self
            .executor
            .spell_slots(shape, &[])
            .into_iter()
            .zip(slots)
            .filter(|(spelling, _)| spelling.is_written)
        {
            facts.extend(match *datum {
                Datum::Constant(constant) => self
                    .executor
                    .terms
                    .as_integer(constant)
                    .map(|number| format!("{} = {number}", spelling.name)),
                Datum::Token(_, token) => {
                    Some(format!("{} is {}", spelling.name, spell_range(token).replace('_', " ")))
                }
                Datum::Float(_) => None,
            });
        }
        facts
    }

    fn declare_processes(&mut self) {
        self.line("");
        for (position, process) in self.system.processes.iter().enumerate() {
            let place =
                process.shape.living().find_map(|(_, thread)| self.executor.spell_position(thread));
            let name = self.identifiers.fresh(&match (place, process.shape.exit) {
                (_, Some(exit)) => if exit.is_thrown { "Thrown" } else { "Returned" }.to_owned(),
                (Some((method, line)), _) => format!("{method}_{line}"),
                _ => if position == 0 { "Start" } else { "Thread" }.to_owned(),
            });
            let facts = self.describe(process).join("; ");
            self.line(format!("process {name};  // {facts}").trim_end_matches([' ', '/']));
            self.processes.push(name);
        }
        for failure in &self.system.failures {
            let (name, comment) = match failure {
                Failure::Property(at) => (
                    format!("Failed_{}", self.executor.model.properties[*at as usize]),
                    "the property is violated".to_owned(),
                ),
                Failure::Escape(counter) => (
                    "Beyond".to_owned(),
                    format!(
                        "{} has a value that is left out",
                        self.executor.spell_static(*counter).name
                    ),
                ),
                Failure::Obstacle(reason) => match reason.obstacle {
                    Obstacle::Unencodable(what) | Obstacle::Fault(what) => {
                        ("Beyond".to_owned(), what.to_owned())
                    }
                    _ => ("Beyond".to_owned(), reason.text.clone()),
                },
            };
            let name = self.identifiers.fresh(&name);
            self.line(&format!("process {name};  // {comment}"));
            self.failures.push(name);
        }
        if self.needs_starter() {
            self.line(&format!("process {STARTER};  // starts threads for recursive calls, which must not wait for them"));
        }
        for rule in self.system.rules.keys() {
            if let Some(Effect::Wakes { monitor, wakes_all }) = rule.effect
                && !self.actions.contains_key(&(monitor, wakes_all))
                && self.system.sleepers.iter().any(|sleeper| sleeper.monitor == monitor)
            {
                let verb = if wakes_all { "notifyAll" } else { "notify" };
                let name = self
                    .identifiers
                    .fresh(&format!("{verb}_{}", self.executor.spell_object(monitor)));
                self.line(&format!("action {name};"));
                self.actions.insert((monitor, wakes_all), name);
            }
        }
    }

    /// Whether a rule's successor has a caller behind it.
    fn is_nested(&self, rule: &Rule) -> bool {
        let Process { shape, role, .. } =
            &self.system.processes[rule.caller.unwrap_or(rule.process)];
        shape.context.is_some() || *role == Role::Entry
    }

    fn needs_starter(&self) -> bool {
        self.system.rules.keys().any(|rule| rule.started().is_some() && self.is_nested(rule))
    }

    /// `None` if its variable is left out.
    fn spell_requirement(&self, requirement: &Requirement) -> Option<String> {
        match *requirement {
            Requirement::Holds(variable, content) => {
                let Variable { name, contents, is_boolean } = self.variables.get(&variable)?;
                Some(match &*contents[&content] {
                    "true" if *is_boolean => name.clone(),
                    "false" if *is_boolean => format!("!{name}"),
                    value => format!("{name} == {value}"),
                })
            }
            Requirement::Compares(left @ Sum { counter: None, .. }, test, right) => {
                self.spell_requirement(&Requirement::Compares(right, test.mirrored(), left))
            }
            Requirement::Compares(left, test, right) => {
                let right = Sum { constant: right.constant - left.constant, ..right };
                Some(format!(
                    "{} {} {}",
                    self.spell_sum(Sum { constant: 0, ..left }),
                    test.word(),
                    self.spell_sum(right)
                ))
            }
        }
    }

    fn spell_access(&self, rule: &Rule) -> String {
        let guard = IndexSet::<_>::from_iter(
            rule.guard.iter().filter_map(|requirement| self.spell_requirement(requirement)),
        );
        let assignments =
            Vec::from_iter(rule.assignments.iter().filter_map(|(variable, content)| {
                let Variable { name, contents, .. } = self.variables.get(variable)?;
                Some(format!(
                    "{name} = {}",
                    contents.get(content).cloned().unwrap_or_else(|| self.spell_content(*content))
                ))
            }));
        let clause = |word: &str, parts: Vec<String>, separator| {
            if parts.is_empty() {
                String::new()
            } else {
                format!(" {word} {}", parts.join(separator))
            }
        };
        clause("when", guard.into_iter().collect(), " && ") + &clause("do", assignments, ", ")
    }

    fn write_rules(&mut self) {
        self.line("");
        for (position, rule) in self.system.rules.keys().enumerate() {
            let name = |process: usize| &*self.processes[process];
            let mut left =
                Vec::from_iter([rule.process].into_iter().chain(rule.caller).map(name)).join(" . ");
            let mut right = match rule.successor {
                Successor::Ends => "0".to_owned(),
                Successor::Moves(next) => name(next).to_owned(),
                Successor::Calls { entry, continuation } => {
                    format!("{} . {}", name(entry), name(continuation))
                }
                Successor::Fails(failure) => self.failures[failure].clone(),
            };
            let mut arrows = vec!["->".to_owned()];
            match rule.effect {
                Some(Effect::Starts(started)) if self.is_nested(rule) => {
                    (left, right) = (
                        format!("{left}, {STARTER}"),
                        format!("{right}, {STARTER} || {}", name(started)),
                    );
                }
                Some(Effect::Starts(started)) => right = format!("{right} || {}", name(started)),
                // A `notify` that wakes nobody is always allowed, which only adds runs.
                Some(Effect::Wakes { monitor, wakes_all }) => {
                    match self.actions.get(&(monitor, wakes_all)) {
                        Some(action) if wakes_all => arrows = vec![format!("-[!{action}]->")],
                        Some(action) => arrows.push(format!("-[{action}]->")),
                        None => {}
                    }
                }
                None => {}
            }
            for arrow in arrows {
                self.line(&format!("{left} {arrow} {right}{};", self.spell_access(rule)));
                self.document.lines.insert(self.line_count, Line::Rule(position));
            }
        }
        for ((monitor, wakes_all), action) in self.actions.clone() {
            for sleeper in self.system.sleepers.iter().filter(|sleeper| sleeper.monitor == monitor)
            {
                let (half, [from, to]) = (
                    if wakes_all { '?' } else { '~' },
                    [sleeper.process, sleeper.woken].map(|at| &self.processes[at]),
                );
                self.line(&format!("{from} -[{half}{action}]-> {to};"));
                self.document.lines.insert(self.line_count, Line::Sleeper(sleeper.process));
            }
        }
    }

    fn write_sets(&mut self) {
        self.line("");
        let starter = if self.needs_starter() { format!(" || {STARTER}") } else { String::new() };
        self.line(&format!("init {}{starter};", self.processes[0]));
        let active = |names: Vec<&str>| {
            (!names.is_empty()).then(|| format!("active({})", names.join(" | ")))
        };
        let failed = |is_meant: &dyn Fn(&Failure) -> bool| {
            let all = self.system.failures.iter().zip(&self.failures);
            active(all.filter(|(failure, _)| is_meant(failure)).map(|(_, name)| &**name).collect())
        };
        let mut sets = Vec::new();
        for &property in &self.executor.task.options.properties {
            let set = match property {
                Property::Declared(wanted) => {
                    failed(&|failure| matches!(failure, Failure::Property(at) if *at == wanted))
                }
                Property::Deadlock => {
                    let waiters = self
                        .system
                        .waiters
                        .iter()
                        .flatten()
                        .map(|&waiter| &*self.processes[waiter]);
                    active(waiters.collect()).map(|set| set + " when deadlock")
                }
                Property::Race => {
                    let pair = |&(first, second): &(usize, usize)| {
                        format!("active({}, {})", self.processes[first], self.processes[second])
                    };
                    Some(Vec::from_iter(self.system.races.iter().map(pair)).join(" | "))
                        .filter(|set| !set.is_empty())
                }
                Property::Termination | Property::Temporal(_) => continue,
            };
            let name = if property == Property::Deadlock {
                "deadlocked"
            } else {
                property.name(self.executor.model)
            };
            let name = self.identifiers.fresh(name);
            self.document.bad_sets.push((property, name.clone()));
            let is_shown = property != Property::Deadlock || self.system.waiters.is_some();
            sets.push((name, set, is_shown));
        }
        sets.push((
            BEYOND.to_owned(),
            failed(&|failure| !matches!(failure, Failure::Property(_))),
            true,
        ));
        for (name, set, is_shown) in sets {
            match set {
                Some(set) => {
                    self.line(&format!("bad {name} = {set};"));
                    self.document.written.push(name);
                }
                None if !is_shown => self.line(&format!(
                    "// The system cannot show every way to `{name}`, so that is left out."
                )),
                None => self.line(&format!("// No rule leads to `{name}`.")),
            }
        }
    }
}
