//! Builds a specification into the model: marks at its locations, and tests for its conditions.

mod bindings;
mod conditions;
mod names;
mod points;
mod values;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::bodies::Body;
use super::{Failure, Found, Linker, Sort, unique};
use crate::base::diagnostic::{Code as Kind, Diagnostic};
use crate::program::bir::{
    Code, Command, Global, GlobalId, Insertion, Op, Operand, Predicate, PredicateId, ProcId, Scalar,
};
use crate::program::java::class::{Class, Origin};
use crate::program::java::patches::Declared;
use crate::property::{Formula, Specification};
pub(crate) use bindings::spelling;
use points::{Site, Where};

/// A name with `$` is left out of traces.
const BEGUN: &str = "$begun";

#[derive(Default)]
pub(super) struct Watch {
    /// Of each atom that has a location that could be resolved.
    places: Vec<(PredicateId, Where)>,
    /// Whether a point was marked for an atom, or else why its conditions fit none.
    progress: FxHashMap<PredicateId, Found>,
    /// Set when the main class has been initialised, or a thread is started.
    begun: Option<GlobalId>,
    pub bound: Vec<crate::program::java::Bound>,
    pub errors: Vec<Diagnostic>,
}

impl<'a> Linker<'a> {
    fn noted<T>(&mut self, found: Found<T>, span: crate::base::source::Span) -> Option<T> {
        let error = match found {
            Ok(value) => return Some(value),
            Err(Failure::Error(error)) => *error,
            Err(Failure::Outdated) => {
                self.image.is_stale = true;
                return None;
            }
            Err(Failure::Gap(_, what)) => {
                Diagnostic::new(Kind::MissingClass, format!("{what} cannot be found"))
                    .at(span, "needed here")
                    .help("name its jar or folder with `--classpath`")
            }
        };
        self.watch.errors.push(error);
        None
    }

    /// Comes before any method is linked.
    pub(super) fn begin_watch(&mut self) {
        let (Specification { atoms, properties, .. }, mut names) =
            (self.specification, FxHashMap::default());
        for (atom, id) in atoms.iter().zip((0..).map(PredicateId)) {
            let mut test = None;
            if let Some(location) = &atom.location {
                let place = self.place(location);
                let place = self.noted(place, location.span);
                self.watch.places.extend(place.map(|place| (id, place)));
            } else {
                let found = self.test(atom, None);
                test = self.noted(found, atom.conditions[0].span).map(|(test, _)| test);
            }
            self.model.predicates.push(Predicate { name: unique(&mut names, &atom.name), test });
        }
        for (temporal, _) in properties {
            let mut temporal = temporal.clone();
            let mentioned = (0..).zip(atoms).filter(|&(index, _)| temporal.formula.mentions(index));
            let (placed, data): (Vec<_>, Vec<_>) =
                mentioned.partition(|(_, atom)| atom.location.is_some());
            if !data.is_empty() {
                let begun = Formula::Atom(self.begun().0);
                temporal.from =
                    placed.iter().fold(begun, |all, &(index, _)| all.or(Formula::Atom(index)));
            }
            self.model.temporals.push(temporal);
        }
    }

    /// Static fields are zero until they are initialised, which is no part of what a user means.
    fn begun(&mut self) -> PredicateId {
        if self.watch.begun.is_none() {
            let (name, scalar) = (self.name(Sort::Global, BEGUN), Scalar::Boolean);
            let global = GlobalId::at(self.model.globals.len());
            self.model.globals.push(Global::new(name, scalar, true));
            let mut code = Code { result: Some(scalar), ..Code::default() };
            let value = code.temporary(scalar);
            code.commands.push(Command::new(Some(value), Op::Read(global), &[]));
            code.commands.push(Command::new(None, Op::Return, &[value.into()]));
            let test = Some(self.add_test(BEGUN, code));
            self.model.predicates.push(Predicate { name: BEGUN.to_owned(), test });
            self.watch.begun = Some(global);
        }
        PredicateId::at(self.model.predicates.len() - 1)
    }

    pub(super) fn note_beginning(&self, body: &mut Body) {
        self.watch
            .begun
            .iter()
            .for_each(|&begun| body.effect(Op::Write(begun), &[Operand::Int(1)]));
    }

    fn add_test(&mut self, name: &str, code: Code) -> ProcId {
        let id = self.declare(name);
        self.model[id].code = code;
        id
    }

    /// Whether a method's IR has a point that is to be marked.
    pub(super) fn is_watched(&mut self, method: &Declared, code: &Code) -> bool {
        self.watch
            .places
            .clone()
            .iter()
            .any(|(_, place)| !self.points(&place, method, code).is_empty())
    }

    /// Adds marks to a method's IR.
    pub(super) fn mark(&mut self, method: &Declared, code: &mut Code) {
        let mut marks = Vec::new();
        for (id, place) in self.watch.places.clone() {
            let atom = &self.specification.atoms[id.index()];
            for at in self.points(&place, method, code) {
                let test = match atom.conditions[..] {
                    [] => Ok((None, Vec::new())),
                    _ => (self.test(atom, Some(Site { method, code, at })))
                        .map(|(test, operands)| (Some(test), operands)),
                };
                let progress = test.map(|(test, operands)| {
                    let mark = Command::new(None, Op::Mark(id, test), &operands);
                    let command = Command { line: code.commands[at].line, ..mark };
                    marks.push(Insertion { before: at, takes_jumps: !place.is_entry(), command });
                });
                let known = self.watch.progress.entry(id).or_insert(progress.clone());
                *known = progress.or(known.clone());
            }
        }
        code.insert(marks);
    }

    /// Checks each location in the code that is never called too.
    pub(super) fn end_watch(&mut self) -> Found {
        for (id, place) in self.watch.places.clone() {
            let (classes, procedures) = (self.classes_of(&place)?, self.model.procedures.len());
            let mut all = Vec::new();
            for class in classes.iter().filter(|class| class.origin == Origin::User) {
                for method in methods_with_code(class).filter(|method| place.may_be_in(method)) {
                    let mut code = self.lift(&method)?;
                    self.mark(&method, &mut code);
                    all.push(code);
                }
            }
            self.model.procedures.truncate(procedures);
            let Some(location) = &self.specification.atoms[id.index()].location else { continue };
            let found = self.watch.progress.get(&id).cloned();
            let found =
                found.unwrap_or_else(|| Err(self.no_point(location, &classes, &all).into()));
            self.noted(found.and_then(|()| points::in_one_file(location, &classes)), location.span);
        }
        for (position, (target, _)) in self.specification.bindings.iter().enumerate() {
            let found = self.bound(position, target);
            let all = self.noted(found, target.span);
            self.watch.bound.extend(all.into_iter().flatten());
        }
        for field in &self.specification.accepted_races {
            let accepted = self.accept_races(field);
            self.noted(accepted, field.span);
        }
        Ok(())
    }
}

fn methods_with_code(class: &Rc<Class>) -> impl Iterator<Item = Declared> {
    (0..class.methods.len())
        .filter(|&at| class.code_length(at).is_some())
        .map(|at| (class.clone(), at))
}
