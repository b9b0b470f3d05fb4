//! Writes a finite model for NuSMV (Cimatti et al., CAV 2002), from its symbolic graph.
//!
//! One variable has the location, which says where each thread is and what the heap looks like.
//! Each number is a machine word. A step is a transaction, and a run that has ended stands still.

mod widths;
mod words;

use std::collections::BTreeSet;
use std::fmt::Write;

use indexmap::{IndexMap, IndexSet};

use crate::base::diagnostic::printable;
use crate::program::bir::Op;
use crate::program::checker::Property;
use crate::program::symbolic::{
    Edge, Goal, Graph, Halt, Identifiers, Mode, Operator, Target, Task, Term,
};
use crate::property::{Connective, Formula};
use words::Words;

/// Where the model cannot follow the program.
const BEYOND: &str = "beyond_the_model";

struct Writer<'g, 't> {
    graph: &'g Graph<'t>,
    identifiers: Identifiers,
    words: Words<'g>,
    /// The variables of the model, each with its bits. Locations share those of one name.
    registers: IndexMap<String, u32>,
    /// The bits of each input.
    inputs: Vec<u32>,
    /// For each location, the register of each of its variables.
    assigned: Vec<Vec<String>>,
    /// The location at which each property has been violated.
    failures: Vec<(Property, String)>,
}

pub(crate) fn text(task: Task) -> Result<String, Halt> {
    if task.wants(Property::Termination) {
        return Err(Halt::TooLarge("the property `termination`"));
    }
    let mut graph = Graph::new(task, Mode::Finite)?;
    if task.wants(Property::Race) && !graph.executor.observations.covers_races() {
        return Err(Halt::TooLarge("a race that only happens-before can tell"));
    }
    let truths = predicates(&mut graph)?;
    let identifiers = Identifiers::without(&[]);
    let (registers, inputs, assigned, failures) = Default::default();
    let mut writer = Writer {
        graph: &graph,
        identifiers,
        words: Words::new(&graph.executor.terms, widths::ranges(&graph)),
        registers,
        inputs,
        assigned,
        failures,
    };
    writer.assign_registers()?;
    writer.assign_inputs()?;
    writer.document(&truths)
}

/// For each predicate, the locations at which it may be true, and when it is.
fn predicates(graph: &mut Graph) -> Result<Vec<Vec<(usize, Term)>>, Halt> {
    let model = graph.executor.model;
    let mut truths = vec![Vec::new(); model.predicates.len()];
    for position in graph.reached() {
        let executor = &mut graph.executor;
        let path = graph.locations[position].path(position, &executor.terms);
        for (predicate, truths) in model.predicates.iter().zip(&mut truths) {
            if let Some(test) = predicate.test {
                truths.push((position, executor.test(&path, test, &[])?));
            }
        }
        for (number, thread) in path.state.living() {
            for command in executor.marks(thread) {
                let Op::Mark(id, test) = command.op else { continue };
                let marked = path.for_thread(number);
                let arguments = Vec::from_iter(
                    command.operands.iter().map(|&operand| executor.operand(&marked, operand)),
                );
                truths[id.index()].push((
                    position,
                    test.map_or(Ok(Term::TRUE), |test| executor.test(&path, test, &arguments))?,
                ));
            }
        }
    }
    Ok(truths)
}

fn any(cases: Vec<String>) -> String {
    if cases.is_empty() { "FALSE".to_owned() } else { cases.join("\n    | ") }
}

fn formula(source: &Formula, atoms: &[String]) -> String {
    match source {
        Formula::Constant(truth) => truth.to_string().to_uppercase(),
        Formula::Atom(atom) => atoms[*atom as usize].clone(),
        Formula::Not(inner) => format!("!({})", formula(inner, atoms)),
        Formula::Binary(connective, parts) => {
            let [left, right] = parts.each_ref().map(|part| formula(part, atoms));
            match connective {
                Connective::Until if left == "TRUE" => format!("(F {right})"),
                Connective::Unless if right == "FALSE" => format!("(G {left})"),
                Connective::And => format!("({left} & {right})"),
                Connective::Or => format!("({left} | {right})"),
                Connective::Iff => format!("({left} <-> {right})"),
                Connective::Until => format!("({left} U {right})"),
                Connective::Unless => format!("({right} V ({left} | {right}))"),
                Connective::Release => format!("({left} V {right})"),
            }
        }
    }
}

impl Writer<'_, '_> {
    /// Every name gets a prefix, since SMV reserves many short words.
    fn name(&mut self, prefix: &str, name: &str) -> String {
        self.identifiers.fresh(&format!("{prefix} {name}"))
    }

    fn assign_registers(&mut self) -> Result<(), Halt> {
        let (graph, mut by_spelling) = (self.graph, IndexMap::<_, String>::new());
        self.assigned.resize(graph.locations.len(), Vec::new());
        for position in graph.reached() {
            let mut spelt = Vec::new();
            for (variable, spelling) in
                graph.locations[position].variables.iter().zip(graph.spell_variables(position))
            {
                let kind = graph.executor.terms.kind(variable.term);
                variable.range.ok_or(Halt::TooLarge(words::FLOATS))?;
                let key = (
                    spelling.name.clone(),
                    kind,
                    spelt.iter().filter(|&name| *name == spelling.name).count(),
                );
                let register = by_spelling
                    .entry(key)
                    .or_insert_with(|| self.name("v", &spelling.name))
                    .clone();
                let bits = self.registers.entry(register.clone()).or_default();
                *bits = self.words.bits(variable.term).max(*bits);
                self.assigned[position].push(register);
                spelt.push(spelling.name);
            }
        }
        for (location, registers) in graph.locations.iter().zip(&self.assigned) {
            for (variable, register) in location.variables.iter().zip(registers) {
                self.words.name(variable.term, register, self.registers[register]);
            }
        }
        Ok(())
    }

    /// The locations share the inputs, since each more doubles the size of a BDD.
    fn assign_inputs(&mut self) -> Result<(), Halt> {
        let mut by_source = IndexMap::<_, IndexSet<Term>>::new();
        for edge in &self.graph.edges {
            let inputs = widths::inputs(self.graph, edge).into_iter().map(|(input, _)| input);
            by_source.entry(edge.source).or_default().extend(inputs);
        }
        for (position, &input) in by_source.values().flat_map(|inputs| inputs.iter().enumerate()) {
            self.graph
                .executor
                .terms
                .is_integer(input)
                .then_some(())
                .ok_or(Halt::TooLarge(words::FLOATS))?;
            self.inputs.resize(self.inputs.len().max(position + 1), 0);
            self.inputs[position] = self.inputs[position].max(self.words.bits(input));
        }
        for (position, &input) in by_source.values().flat_map(|inputs| inputs.iter().enumerate()) {
            self.words.name(input, &format!("input{position}"), self.inputs[position]);
        }
        Ok(())
    }

    /// Whether a term of a location depends on more than its state.
    fn has_inputs(&self, location: usize, term: Term) -> bool {
        let (terms, variables) =
            (&self.graph.executor.terms, &self.graph.locations[location].variables);
        let parts =
            terms.parts(&[term], |part| variables.iter().any(|variable| variable.term == part));
        parts.into_iter().any(|part| matches!(terms[part].operator, Operator::Variable(_)))
    }

    /// That the model is at a location, and a truth holds there.
    fn at(&mut self, location: Option<usize>, truth: Term) -> Result<String, Halt> {
        let place =
            format!("location = {}", location.map_or("start".to_owned(), |at| format!("at{at}")));
        Ok(if truth == Term::TRUE {
            place
        } else {
            format!("{place} & {}", self.words.text(truth)?)
        })
    }

    fn transition(&mut self, edge: &Edge) -> Result<String, Halt> {
        let (mut values, mut text) = (IndexMap::new(), self.at(edge.source, edge.guard)?);
        let target = match &edge.target {
            Target::Goal(Goal::Obstacle(_)) => BEYOND.to_owned(),
            Target::Goal(Goal::Violation(property)) => self
                .failures
                .iter()
                .find(|(known, _)| known == property)
                .map_or(BEYOND, |(_, name)| name)
                .to_owned(),
            Target::Location(head) => {
                let arguments = self.graph.locations[head.location].arguments(head);
                for (register, argument) in self.assigned[head.location].iter().zip(arguments) {
                    let (value, kind) =
                        (self.words.text(argument)?, self.graph.executor.terms.kind(argument));
                    values.insert(
                        register.clone(),
                        words::narrowed(&value, kind, self.registers[register]),
                    );
                }
                format!("at{}", head.location)
            }
        };
        let _ = write!(text, "\n      & next(location) = {target} & next(mover) = {}", edge.thread);
        for (register, &bits) in &self.registers {
            let value = values.swap_remove(register).unwrap_or_else(|| words::zero(bits));
            let _ = write!(text, " & next({register}) = {value}");
        }
        Ok(text)
    }

    /// For each place of a thread, when that thread can move.
    fn enabled(&mut self, threads: usize) -> Result<Vec<String>, Halt> {
        let mut cases = vec![Vec::new(); threads];
        cases[0].push(self.at(None, Term::TRUE)?);
        for position in self.graph.reached() {
            for &(thread, blocked) in
                self.graph.blocked[position].iter().filter(|&&(_, blocked)| blocked != Term::TRUE)
            {
                let place = self.at(Some(position), Term::TRUE)?;
                cases[thread].push(match blocked {
                    Term::FALSE => place,
                    _ if self.has_inputs(position, blocked) => {
                        return Err(Halt::TooLarge("a wait that depends on a choice"));
                    }
                    _ => format!("{place} & !{}", self.words.text(blocked)?),
                });
            }
        }
        Ok(cases.into_iter().map(any).collect())
    }

    fn document(&mut self, truths: &[Vec<(usize, Term)>]) -> Result<String, Halt> {
        let (graph, reached) = (self.graph, self.graph.reached());
        let (model, options) = (graph.executor.model, graph.executor.task.options);
        let safety = options.properties.iter().filter(|property| property.is_safety());
        self.failures =
            safety.map(|&property| (property, self.name("failed", property.name(model)))).collect();
        let threads = reached
            .iter()
            .map(|&at| graph.locations[at].shape.threads.len())
            .max()
            .unwrap_or(0)
            .max(1);
        let mut transitions =
            graph.edges.iter().map(|edge| self.transition(edge)).collect::<Result<Vec<_>, _>>()?;
        let frame = String::from_iter(
            self.registers.keys().map(|register| format!(" & next({register}) = {register}")),
        );
        transitions
            .push(format!("is_still & next(location) = location & next(mover) = mover{frame}"));
        let mut definitions = Vec::from_iter(
            self.enabled(threads)?
                .into_iter()
                .enumerate()
                .map(|(at, cases)| (format!("can_move_{at}"), cases)),
        );
        let moving = Vec::from_iter((0..threads).map(|thread| format!("can_move_{thread}")));
        definitions.push(("is_still".to_owned(), format!("!({})", moving.join(" | "))));
        let atoms = Vec::from_iter(
            model.predicates.iter().map(|predicate| self.name("p", &predicate.name)),
        );
        for (atom, truths) in atoms.iter().zip(truths) {
            let possible = truths.iter().filter(|&&(_, truth)| truth != Term::FALSE);
            let cases = possible.map(|&(position, truth)| self.at(Some(position), truth));
            definitions.push((atom.clone(), any(cases.collect::<Result<_, _>>()?)));
        }

        let mut out = "-- Written by basl. The properties hold if every specification is true.\nMODULE main\n".to_owned();
        reached.iter().for_each(|&at| {
            _ = writeln!(out, "-- at{at}: {}", printable(&graph.spell_location(at)))
        });
        let named = ["start", BEYOND]
            .into_iter()
            .chain(self.failures.iter().map(|(_, name)| &**name))
            .map(str::to_owned);
        let locations = Vec::from_iter(named.chain(reached.iter().map(|at| format!("at{at}"))));
        let _ = writeln!(
            out,
            "VAR\n  location : {{{}}};\n  mover : 0..{threads};  -- The thread that moved last.",
            locations.join(", ")
        );
        self.registers
            .iter()
            .for_each(|(name, &bits)| _ = writeln!(out, "  {name} : signed word[{bits}];"));
        out += if self.inputs.is_empty() { "" } else { "IVAR\n" };
        self.inputs.iter().enumerate().for_each(|(position, bits)| {
            _ = writeln!(out, "  input{position} : signed word[{bits}];")
        });
        out += "DEFINE\n";
        self.words
            .definitions
            .iter()
            .chain(&definitions)
            .for_each(|(name, value)| _ = writeln!(out, "  {name} := {value};"));
        let zeros = String::from_iter(
            self.registers.iter().map(|(name, &bits)| format!(" & {name} = {}", words::zero(bits))),
        );
        let _ = writeln!(
            out,
            "INIT\n  location = start & mover = 0{zeros}\nTRANS\n      {}",
            any(transitions)
        );
        for thread in (0..threads).filter(|_| options.is_fair && !model.temporals.is_empty()) {
            let _ = writeln!(out, "JUSTICE mover = {thread} | !can_move_{thread}");
        }
        self.specify(&atoms, &mut out);
        Ok(out)
    }

    fn specify(&mut self, atoms: &[String], out: &mut String) {
        let model = self.graph.executor.model;
        for (property, failure) in self.failures.clone() {
            let _ = writeln!(
                out,
                "INVARSPEC NAME {} := location != {failure}",
                self.name("check", property.name(model))
            );
        }
        for temporal in &model.temporals {
            let (from, wanted) = (temporal.from.clone(), temporal.formula.clone());
            // No predicate is true at `start`, which is no state of the program.
            let began = format!("(location != start & {})", formula(&from, atoms));
            let name = self.name("check", &temporal.name);
            let _ = writeln!(
                out,
                "LTLSPEC NAME {name} := ({began} V ({began} -> {}))",
                formula(&wanted, atoms)
            );
        }
        let obstacles = self.graph.edges.iter().filter_map(|edge| match &edge.target {
            Target::Goal(Goal::Obstacle(reason)) => {
                Some(reason.place.as_ref().map(|place| place.brief()).unwrap_or_default())
            }
            _ => None,
        });
        let places = Vec::from_iter(BTreeSet::from_iter(obstacles));
        if !places.is_empty() {
            let _ = writeln!(
                out,
                "-- If this is false, the model has left something out. See {}",
                printable(&places.join(", "))
            );
            let _ = writeln!(out, "INVARSPEC NAME is_complete := location != {BEYOND}");
        }
    }
}
