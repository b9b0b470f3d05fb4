//! Builds a specification's predicates into the model: a mark at each of their locations, and a test
//! procedure for their conditions.

mod conditions;
mod points;
mod values;

use rustc_hash::FxHashMap;

use super::{Found, Hierarchy, Mistakes, ModelBuilder};
use crate::program::bir::{
    Code, Command, GlobalId, Insertion, Op, Operand, Predicate, PredicateId, Scalar,
};
use crate::program::java::{MethodRef, Origin, UniqueNames};
use crate::property::{Atom, Formula, Specification};
use conditions::compile_test;
use points::{Place, Site, methods_with_code};

/// A name with `$` is left out of traces.
const BEGUN: &str = "$begun";

#[derive(Default)]
pub(super) struct Predicates<'s> {
    /// The atoms whose locations could be resolved.
    placed: Vec<PlacedAtom<'s>>,
    /// Whether a point was marked for an atom, or else why its conditions fit none.
    outcomes: FxHashMap<PredicateId, Found>,
    /// Set when the main class has been initialised, or a thread is started.
    begun: Option<GlobalId>,
}

#[derive(Clone)]
struct PlacedAtom<'s> {
    id: PredicateId,
    atom: &'s Atom,
    place: Place<'s>,
}

impl<'s> Predicates<'s> {
    /// Gives the model its predicates and temporal properties, before any method is linked.
    pub fn new(
        builder: &mut ModelBuilder,
        specification: &'s Specification,
        mistakes: &mut Mistakes,
    ) -> Self {
        let (mut predicates, mut names) = (Self::default(), UniqueNames::default());
        for (atom, id) in specification.atoms.iter().zip((0..).map(PredicateId)) {
            let mut test = None;
            if let Some(location) = &atom.location {
                let place =
                    mistakes.note(Place::resolve(&mut builder.hierarchy, location), location.span);
                predicates.placed.extend(place.map(|place| PlacedAtom { id, atom, place }));
            } else {
                let compiled =
                    mistakes.note(compile_test(builder, atom, None), atom.conditions[0].span);
                test = compiled.map(|(test, _)| test);
            }
            builder.model.predicates.push(Predicate { name: names.fresh(&atom.name), test });
        }
        for claim in &specification.properties {
            let mut temporal = claim.temporal.clone();
            let atoms = (0..).zip(&specification.atoms);
            let mentioned = atoms.filter(|&(index, _)| temporal.formula.mentions(index));
            let (placed, data): (Vec<_>, Vec<_>) =
                mentioned.partition(|(_, atom)| atom.location.is_some());
            // Static fields are zero until they are initialised, which is no part of what a user means.
            if !data.is_empty() {
                predicates.begun.get_or_insert_with(|| add_begun(builder));
                let begun = Formula::Atom(specification.atoms.len() as u32);
                temporal.from =
                    placed.iter().fold(begun, |any, &(index, _)| any.or(Formula::Atom(index)));
            }
            builder.model.temporals.push(temporal);
        }
        predicates
    }

    /// The command that says that the program has begun, if a property needs to know.
    pub fn beginning(&self) -> Option<Command> {
        self.begun.map(|begun| Command::new(None, Op::Write(begun), &[Operand::Int(1)]))
    }

    /// Whether a method's IR has a point that is to be marked.
    pub fn has_point_in(&self, hierarchy: &mut Hierarchy, method: &MethodRef, code: &Code) -> bool {
        self.placed.iter().any(|placed| !placed.place.points(hierarchy, method, code).is_empty())
    }

    /// Adds marks to a method's IR.
    pub fn mark(&mut self, builder: &mut ModelBuilder, method: &MethodRef, code: &mut Code) {
        let mut marks = Vec::new();
        for &PlacedAtom { id, atom, ref place } in &self.placed {
            for at in place.points(&mut builder.hierarchy, method, code) {
                let site = Some(Site { method, code, at });
                let test = (!atom.conditions.is_empty()).then(|| compile_test(builder, atom, site));
                let outcome = test.transpose().map(|test| {
                    let (test, operands) = test.unzip();
                    let mark =
                        Command::new(None, Op::Mark(id, test), &operands.unwrap_or_default());
                    let Command { line, offset, .. } = code.commands[at];
                    let command = Command { line, offset, ..mark };
                    marks.push(Insertion { before: at, takes_jumps: !place.is_entry(), command });
                });
                let known = self.outcomes.entry(id).or_insert(outcome.clone());
                *known = outcome.or(known.clone());
            }
        }
        code.insert(marks);
    }

    /// Checks that each location has a point, if only in code that is never called.
    pub fn check_points(&mut self, builder: &mut ModelBuilder, mistakes: &mut Mistakes) -> Found {
        for PlacedAtom { id, place, .. } in self.placed.clone() {
            let (classes, linked) =
                (place.classes(builder.loader)?, builder.model.procedures.len());
            let mut bodies = Vec::new();
            for class in classes.iter().filter(|class| class.origin == Origin::User) {
                for method in methods_with_code(class).filter(|method| place.may_be_in(method)) {
                    let mut code = builder.loader.lift(&method, &mut builder.facts)?;
                    self.mark(builder, &method, &mut code);
                    bodies.push(code);
                }
            }
            // Nothing calls the tests of these marks.
            builder.model.procedures.truncate(linked);
            let outcome = self.outcomes.get(&id).cloned();
            let outcome = outcome.unwrap_or_else(|| {
                Err(place.no_point(&mut builder.hierarchy, &classes, &bodies).into())
            });
            mistakes.note(outcome.and_then(|()| place.in_one_file(&classes)), place.location.span);
        }
        Ok(())
    }
}

/// Adds a flag, and after the atoms' predicates one that reads it.
fn add_begun(builder: &mut ModelBuilder) -> GlobalId {
    let (global, test) =
        (builder.add_volatile_global(BEGUN, Scalar::Boolean), builder.declare(BEGUN));
    let mut out = builder.loader.emitter("()Z", true);
    let value = out.value(Op::Read(global), &[], Scalar::Boolean);
    out.effect(Op::Return, &[value]);
    builder.model[test].code = out.finish();
    builder.model.predicates.push(Predicate { name: BEGUN.to_owned(), test: Some(test) });
    global
}
