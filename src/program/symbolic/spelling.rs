//! Names the slots and the places of a state in the program's own words.

use rustc_hash::FxHashSet;

use super::executor::Executor;
use super::graph::Graph;
use super::location::{Location, Variable};
use super::state::{Slot, State, Static, Thread, Value};
use crate::program::bir::{Scalar, TypeId};
use crate::program::reduce::original_name;

/// What a slot is called.
#[derive(Clone)]
pub(crate) struct Spelling {
    /// For an array of the logic, `{}` stands for the index.
    pub name: String,
    /// Whether the program has a name for it.
    pub is_written: bool,
    pub is_boolean: bool,
}

/// The last part of a dotted name, without what tells its overloads and copies apart.
fn brief(name: &str) -> &str {
    let name = original_name(name).split('#').next().unwrap_or(name);
    name.rsplit('.').next().unwrap_or(name)
}

/// Gives distinct names of ASCII letters, digits and underscores.
pub(crate) struct Identifiers(FxHashSet<String>);

impl Identifiers {
    pub fn without(reserved: &[&str]) -> Self {
        Self(reserved.iter().map(|&word| word.to_owned()).collect())
    }

    pub fn fresh(&mut self, wanted: &str) -> String {
        let words = wanted
            .split(|letter: char| !letter.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty());
        let joined = Vec::from_iter(words).join("_");
        let stem = if joined.starts_with(|first: char| first.is_ascii_alphabetic()) {
            joined
        } else {
            format!("v{joined}")
        };
        let mut names =
            [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}_v{number}")));
        names.find(|name| self.0.insert(name.clone())).expect("there is no last")
    }
}

impl Executor<'_> {
    fn type_name(&self, ty: TypeId) -> &str {
        brief(&self.model[ty].name).rsplit('$').next().unwrap_or_default()
    }

    fn member(&self, holder: &str, ty: TypeId, offset: u32) -> Spelling {
        let (name, scalar) = match self.layout.fields(ty).get(offset as usize) {
            Some(&field) => {
                (format!("{holder}.{}", self.model[field].name), Some(self.model[field].scalar))
            }
            None => (format!("{holder}[{offset}]"), self.model[ty].element()),
        };
        Spelling { name, is_written: true, is_boolean: scalar == Some(Scalar::Boolean) }
    }

    /// The global or the field that holds a constant or a shared object, and no other.
    fn holder(&self, object: Value) -> Option<&str> {
        let mut holders = self.variables.contents.iter().filter(|(_, contents)| {
            contents.values.contains(&object)
                && contents.values.iter().all(|&value| value == object || value == Value::Null)
        });
        holders.find_map(|(&variable, _)| match variable {
            Static::Global(global) => Some(brief(&self.model[global].name)),
            Static::Cell(Value::Shared(name), offset) => {
                let field =
                    self.layout.fields(self.names[name as usize].ty).get(offset as usize)?;
                Some(&*self.model[*field].name).filter(|_| !self.model[*field].is_synthetic)
            }
            _ => None,
        })
    }

    /// Of a constant or a shared object.
    pub fn spell_object(&self, object: Value) -> String {
        let ty = self.type_of_named(object);
        self.holder(object).or(ty.map(|ty| self.type_name(ty))).unwrap_or("null").to_owned()
    }

    fn type_of_named(&self, object: Value) -> Option<TypeId> {
        match object {
            Value::Shared(name) => Some(self.names[name as usize].ty),
            Value::Constant(id) => Some(self.model[id].ty),
            _ => None,
        }
    }

    pub fn spell_static(&self, variable: Static) -> Spelling {
        let plain = |name| Spelling { name, is_written: true, is_boolean: false };
        match variable {
            Static::Global(id) => {
                let global = &self.model[id];
                Spelling {
                    is_boolean: global.scalar == Scalar::Boolean,
                    ..plain(brief(&global.name).to_owned())
                }
            }
            Static::Cell(object, offset) => {
                let ty = self.type_of_named(object).expect("only those have such cells");
                let Spelling { name, is_written, is_boolean } =
                    self.member(self.holder(object).unwrap_or_default(), ty, offset);
                Spelling { name: name.trim_start_matches('.').to_owned(), is_written, is_boolean }
            }
            Static::Published(_) => plain("is published".to_owned()),
            Static::Once(procedure) => {
                plain(format!("{} initialiser", brief(&self.model[procedure].name)))
            }
            Static::Monitor(object) => plain(format!("{} is locked", self.spell_object(object))),
            Static::Thread(object) => plain(format!("{} has ended", self.spell_object(object))),
        }
    }

    /// One for each slot. `arguments` are those of the entry of its context, if it has one.
    pub fn spell_slots(&self, shape: &State, arguments: &[Spelling]) -> Vec<Spelling> {
        let (mut state, has_others) = (shape.clone(), shape.living().count() > 1);
        let mut objects: Vec<Option<Spelling>> = vec![None; shape.heap.len()];
        let spell = |slot: Slot, objects: &[Option<Spelling>]| {
            let unwritten = |name| Spelling { name, is_written: false, is_boolean: false };
            let holder = |object: u32| {
                let nameless =
                    || unwritten(self.type_name(shape.heap[object as usize].ty).to_owned());
                objects[object as usize].clone().unwrap_or_else(nameless)
            };
            let kinds = |are_kinds: bool, spelling: Spelling| match are_kinds {
                true => unwritten(format!("kind({})", spelling.name)),
                false => spelling,
            };
            match slot {
                Slot::Argument(at) => Spelling {
                    name: format!("old({})", arguments[at].name),
                    ..arguments[at].clone()
                },
                Slot::Local { thread, procedure, local } => {
                    let (procedure, suffix) = (
                        &self.model[procedure],
                        if has_others { format!("@{thread}") } else { String::new() },
                    );
                    let variable = &procedure.code.locals[local.index()];
                    let name = variable.name.as_deref().map_or_else(
                        || format!("temporary{}", local.0),
                        |name| brief(name).to_owned(),
                    );
                    let is_written = variable.name.is_some() && procedure.file.is_some();
                    Spelling {
                        name: name + &suffix,
                        is_written,
                        is_boolean: variable.scalar == Scalar::Boolean,
                    }
                }
                Slot::Static(variable) => self.spell_static(variable),
                Slot::Cell { object, offset } => {
                    let Spelling { name, is_written, .. } = holder(object);
                    Spelling {
                        is_written,
                        ..self.member(&name, shape.heap[object as usize].ty, offset)
                    }
                }
                Slot::Length(object) => {
                    Spelling { name: holder(object).name + ".length", ..holder(object) }
                }
                Slot::Elements { object, are_kinds } => kinds(
                    are_kinds,
                    Spelling { name: holder(object).name + "[{}]", ..holder(object) },
                ),
                Slot::Count(ty) => Spelling {
                    is_written: true,
                    ..unwritten(format!("count({})", self.type_name(ty)))
                },
                Slot::Column { pool, offset, are_kinds } => kinds(
                    are_kinds,
                    self.member(&format!("{}#{{}}", self.type_name(pool)), pool, offset),
                ),
                Slot::Result => Spelling { is_written: true, ..unwritten("result".to_owned()) },
                Slot::Other => unwritten("object".to_owned()),
            }
        };
        // Objects are in the order in which they are reached, so a holder is named before its cells.
        state.each_value(|slot, value| {
            if let (Value::Object(object), false) = (*value, slot == Slot::Other) {
                let spelling = spell(slot, &objects);
                let known = &mut objects[object as usize];
                let is_better =
                    known.as_ref().is_none_or(|known| !known.is_written) && spelling.is_written;
                *known = if is_better { Some(spelling) } else { known.take() };
            }
        });
        let mut slots = Vec::new();
        state.each_slot(|slot, _| slots.push(spell(slot, &objects)));
        slots
    }

    /// The innermost of the user's procedures that a thread is in, with its line there.
    pub fn spell_position(&self, thread: &Thread) -> Option<(String, u32)> {
        let frame =
            thread.frames.iter().rfind(|frame| self.model[frame.procedure].file.is_some())?;
        let procedure = &self.model[frame.procedure];
        Some((brief(&procedure.name).to_owned(), procedure.code.commands[frame.at as usize].line))
    }
}

impl Graph<'_> {
    fn spell_slots(&self, position: usize) -> Vec<Spelling> {
        let shape = &self.locations[position].shape;
        let arguments = shape.context.as_ref().map(|context| self.spell_slots(context.entry));
        self.executor.spell_slots(shape, &arguments.unwrap_or_default())
    }

    /// Each variable of a location, by the best name among the slots that it fills.
    pub fn spell_variables(&self, position: usize) -> Vec<Spelling> {
        let (location, slots) = (&self.locations[position], self.spell_slots(position));
        let spell = |variable: &Variable| {
            let filled =
                location.slots.iter().zip(&slots).filter(|&(&slot, _)| slot == variable.term);
            let is_outdated = |spelling: &Spelling| spelling.name.starts_with("old(");
            let best = filled
                .map(|(_, spelling)| spelling)
                .min_by_key(|spelling| (!spelling.is_written, is_outdated(spelling)));
            best.expect("it fills a slot").clone()
        };
        location.variables.iter().map(spell).collect()
    }

    /// That the slots which share a variable are equal, where the program has names for both.
    pub fn spell_equalities(&self, position: usize) -> Vec<String> {
        let (location, slots, mut equalities) =
            (&self.locations[position], self.spell_slots(position), Vec::new());
        for (variable, first) in location.variables.iter().zip(self.spell_variables(position)) {
            let filled = location
                .slots
                .iter()
                .zip(&slots)
                .filter(|&(&slot, _)| slot == variable.term && variable.range.is_some());
            let is_unchanged = |other: &Spelling| {
                other.name == first.name || other.name == format!("old({})", first.name)
            };
            let others = filled
                .map(|(_, other)| other)
                .filter(|other| other.is_written && !is_unchanged(other));
            equalities.extend(others.map(|other| format!("{} == {}", first.name, other.name)));
        }
        equalities
    }

    /// Where a location is, in words.
    pub fn spell_location(&self, position: usize) -> String {
        let (Location { shape, is_entry, .. }, executor) =
            (&self.locations[position], &self.executor);
        let callee = |entry: &State| {
            let frames = entry.living().flat_map(|(_, thread)| &thread.frames);
            String::from_iter(frames.map(|frame| brief(&executor.model[frame.procedure].name)))
        };
        if let (Some(context), Some(exit)) = (&shape.context, shape.exit) {
            let ending = if exit.is_thrown { "throws" } else { "returns" };
            return format!("when {} {ending}", callee(&self.locations[context.entry].shape));
        } else if *is_entry {
            return format!("when {} is called", callee(shape));
        }
        let is_alone = shape.living().count() == 1;
        let place = |(number, thread)| {
            let place = executor
                .place(thread)
                .map_or("a library's code".to_owned(), |(place, _)| place.brief());
            if is_alone { place } else { format!("{place} in thread {number}") }
        };
        let places = Vec::from_iter(shape.living().map(place));
        if shape.is_over { "at the end".to_owned() } else { format!("at {}", places.join(" and ")) }
    }
}
