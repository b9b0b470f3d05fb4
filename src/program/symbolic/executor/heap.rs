//! Allocation of records, and reads and writes of fields and globals.

use std::rc::Rc;

use super::movers::Access;
use super::{Executor, Flow, Mode, fault, unencodable};
use crate::program::bir::{Content, FieldId, GlobalId, Kind, Operand, ProcId, Test, TypeId};
use crate::program::symbolic::path::Path;
use crate::program::symbolic::state::{Body, Class, Object, Sharing, Site, Static, Status, Value};
use crate::program::symbolic::term::Term;

const CALLS_OF_A_SITE: usize = 8;

pub(crate) const HEAP_SUFFICES: &str = "the heap has room for all that is allocated";

/// Who runs an allocation, if that is the same thread in a whole run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    FirstThread,
    Once(ProcId),
    AnyThread,
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Allocation {
    pub origin: Origin,
    /// The innermost first.
    pub calls: Vec<(ProcId, u32)>,
}

/// The object from a site that is this far down among those which are named together.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Named {
    pub site: Site,
    pub ordinal: usize,
    pub ty: TypeId,
    pub length: usize,
}

impl Executor<'_> {
    pub(super) fn type_of(&self, path: &Path, value: Value) -> Flow<TypeId> {
        Ok(match value {
            Value::Object(object) => path.state.heap[object as usize].ty,
            Value::Constant(id) => self.model[id].ty,
            Value::Interned(ty, _) | Value::Boxed(ty, _) | Value::Pooled(ty, _) => ty,
            Value::Shared(name) => self.names[name as usize].ty,
            _ => return fault("a reference is missing"),
        })
    }

    pub(super) fn is(&mut self, path: &Path, value: Value, wanted: TypeId) -> Flow<bool> {
        if value == Value::Null {
            return Ok(false);
        }
        let (ty, model) = (self.type_of(path, value)?, self.model);
        Ok(*self.subtypes.entry((ty, wanted)).or_insert_with(|| model.is_subtype(ty, wanted)))
    }

    pub(super) fn are_same(&mut self, path: &mut Path, left: Value, right: Value) -> Flow<bool> {
        match (left, right) {
            (Value::Null, _) | (_, Value::Null) => Ok(left == right),
            _ if self.type_of(path, left)? != self.type_of(path, right)? => Ok(false),
            (Value::Boxed(..), _) | (_, Value::Boxed(..)) => self.guess(path),
            (Value::Pooled(_, left), Value::Pooled(_, right))
            | (Value::Interned(_, left), Value::Interned(_, right)) => {
                self.passes(path, Test::Eq, left, right)
            }
            _ => Ok(left == right),
        }
    }

    pub(super) fn zero(&mut self, kind: Kind) -> Value {
        self.literal(Operand::zero(kind))
    }

    pub(super) fn allocate(
        &mut self,
        path: &mut Path,
        ty: TypeId,
        site: Site,
        body: Body,
    ) -> Value {
        let (sharing, is_spawned, is_boxed) = (Sharing::Private, false, false);
        let is_array = self.model[ty].element().is_some();
        path.state.heap.push(Object {
            ty,
            is_array,
            site,
            sharing,
            is_spawned,
            is_joined: false,
            is_boxed,
            body,
        });
        Value::Object(path.state.heap.len() as u32 - 1)
    }

    pub(super) fn site(&mut self, path: &Path) -> Site {
        let me = path.me();
        let origin = match me.initialising.last() {
            Some(&procedure) => Origin::Once(procedure),
            None if me.is_first => Origin::FirstThread,
            None => Origin::AnyThread,
        };
        let mut calls = Vec::new();
        for frame in me.frames.iter().rev().take(CALLS_OF_A_SITE) {
            // Recursion would make ever more sites.
            if calls.iter().any(|&(procedure, _)| procedure == frame.procedure) {
                break;
            }
            calls.push((frame.procedure, frame.at));
            if origin == Origin::Once(frame.procedure) {
                break;
            }
        }
        let (site, _) = self.sites.insert_full(Allocation { origin, calls });
        site as Site
    }

    pub(super) fn new_record(&mut self, path: &mut Path, ty: TypeId) -> Flow<Value> {
        let (model, fields) = (self.model, self.layout.fields(ty));
        let cells =
            Vec::from_iter(fields.iter().map(|&field| self.zero(model[field].scalar.kind())));
        if self.hypotheses.pooled.contains(&ty) {
            return self.add_to_pool(path, ty, &cells);
        }
        let site = self.site(path);
        Ok(self.allocate(path, ty, site, Body::Cells(Rc::new(cells))))
    }

    pub(super) fn intern(&mut self, path: &mut Path, ty: TypeId, value: Term) -> Flow<Value> {
        if !self.compares(path, value, Test::Ge, -128)?
            || !self.compares(path, value, Test::Le, 127)?
        {
            return fault("a value outside -128 to 127 is interned");
        }
        let kind = self.layout.boxed_kind(ty);
        Ok(Value::Interned(ty, path.condition.convert(&mut self.terms, kind.scalar(), value)))
    }

    pub fn initial_value(&mut self, variable: Static) -> Value {
        let model = self.model;
        self.literal(match variable {
            Static::Global(id) => {
                model[id].initial.unwrap_or(Operand::zero(model[id].scalar.kind()))
            }
            Static::Cell(Value::Constant(id), offset) => match &model[id].content {
                Content::Elements(elements) => elements[offset as usize],
                Content::Fields(given) => {
                    let field = self.layout.fields(model[id].ty)[offset as usize];
                    let found = given.iter().find(|&&(listed, _)| listed == field);
                    found.map_or(Operand::zero(model[field].scalar.kind()), |&(_, value)| value)
                }
            },
            Static::Cell(..) => return Value::Dead,
            _ => return Value::Status(Status::Idle),
        })
    }

    pub(super) fn read_static(&mut self, path: &mut Path, variable: Static) -> Flow<Value> {
        let is_fixed =
            matches!(variable, Static::Cell(Value::Constant(id), _) if !self.model[id].is_mutable);
        match path.state.statics.get(&variable) {
            Some(&value) => Ok(value),
            None if self.mode == Mode::Modular && path.state.has_spawned && !is_fixed => {
                self.read_variable(path, variable)
            }
            None => Ok(self.initial_value(variable)),
        }
    }

    fn write_static(&mut self, path: &mut Path, variable: Static, value: Value) -> Flow {
        path.state.statics.insert(variable, value);
        self.share(path, value)
    }

    /// Of a holder that has a slot or a variable for each cell.
    pub(super) fn read_cell(&mut self, path: &mut Path, holder: Value, offset: u32) -> Flow<Value> {
        match holder {
            Value::Object(object) => match &path.state.heap[object as usize].body {
                Body::Cells(cells) => Ok(cells[offset as usize]),
                Body::Mapped { .. } => fault("an array is used as a record"),
            },
            _ => self.read_static(path, Static::Cell(holder, offset)),
        }
    }

    pub(super) fn write_cell(
        &mut self,
        path: &mut Path,
        holder: Value,
        offset: u32,
        value: Value,
    ) -> Flow {
        let Value::Object(object) = holder else {
            return self.write_static(path, Static::Cell(holder, offset), value);
        };
        let Object { body: Body::Cells(cells), sharing, is_boxed: false, .. } =
            &mut path.state.heap[object as usize]
        else {
            return unencodable("a change to a boxed number");
        };
        Rc::make_mut(cells)[offset as usize] = value;
        if let Sharing::Shared(_) = sharing { self.share(path, value) } else { Ok(()) }
    }

    pub(super) fn read(&mut self, path: &mut Path, global: GlobalId) -> Flow<Value> {
        let matters = self.admit_global(path, global, false)?;
        if matters { self.read_static(path, Static::Global(global)) } else { Ok(Value::Dead) }
    }

    pub(super) fn write(&mut self, path: &mut Path, global: GlobalId, value: Value) -> Flow {
        let matters = self.admit_global(path, global, true)?;
        if matters { self.write_static(path, Static::Global(global), value) } else { Ok(()) }
    }

    fn admit_global(&mut self, path: &mut Path, global: GlobalId, is_write: bool) -> Flow<bool> {
        let (class, matters) = (Class::Global(global), self.layout.relevance.global(global));
        let access = Access { class, holder: Value::Null, index: None, is_write, matters };
        self.admit_access(path, access).map(|()| matters)
    }

    /// Gives the field's offset, if it matters.
    fn admit_field(
        &mut self,
        path: &mut Path,
        holder: Value,
        field: FieldId,
        is_write: bool,
    ) -> Flow<Option<u32>> {
        if !self.is(path, holder, self.model[field].owner)? {
            return fault("an object lacks the field that is asked of it");
        }
        let (class, offset) = (Class::Field(field), self.layout.offset(field));
        let access = Access { class, holder, index: None, is_write, matters: offset.is_some() };
        self.admit_access(path, access).map(|()| offset)
    }

    pub(super) fn get(&mut self, path: &mut Path, holder: Value, field: FieldId) -> Flow<Value> {
        match (holder, self.admit_field(path, holder, field, false)?) {
            (_, None) => Ok(Value::Dead),
            (Value::Interned(_, number) | Value::Boxed(_, number), _) => Ok(Value::Number(number)),
            (Value::Pooled(ty, id), Some(offset)) => {
                let (column, kind) = (
                    path.state.pools[&ty].columns[offset as usize],
                    self.model[field].scalar.kind(),
                );
                self.select(path, column, id, kind, Class::Field(field))
            }
            (_, Some(offset)) => self.read_cell(path, holder, offset),
        }
    }

    pub(super) fn put(
        &mut self,
        path: &mut Path,
        holder: Value,
        field: FieldId,
        value: Value,
    ) -> Flow {
        match (holder, self.admit_field(path, holder, field, true)?) {
            (_, None) => Ok(()),
            (Value::Interned(..) | Value::Boxed(..), _) => {
                unencodable("a change to a boxed number")
            }
            (Value::Pooled(ty, id), Some(offset)) => self.put_in_pool(path, ty, id, offset, value),
            (_, Some(offset)) => self.write_cell(path, holder, offset, value),
        }
    }
}
