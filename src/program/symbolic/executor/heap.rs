//! Allocation, and reads and writes of fields, globals and elements.

use std::rc::Rc;

use super::commands::number;
use super::movers::Access;
use super::{Executor, Flow, Mode, REVISED, Stop, fault, unencodable};
use crate::program::bir::{
    Binary, Content, FieldId, GlobalId, Kind, Operand, ProcId, Shape, Test, Trap, TypeId,
};
use crate::program::flow::Interval;
use crate::program::symbolic::boxes::Boxed;
use crate::program::symbolic::path::Path;
use crate::program::symbolic::state::{Body, Class, Object, Sharing, Site, Static, Status, Value};
use crate::program::symbolic::term::Term;

/// An array has a slot for each element up to this length. Invariants do better with far fewer.
const MOST_CELLS: i128 = 4096;
const MOST_CELLS_IN_INVARIANTS: i128 = 8;
/// Where a length must be concrete, each is tried up to this.
const MOST_LENGTHS: i128 = 16;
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

    fn allocate(&mut self, path: &mut Path, ty: TypeId, site: Site, body: Body) -> Value {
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

    fn site(&mut self, path: &Path) -> Site {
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

    pub(super) fn element_kind(&self, ty: TypeId) -> Flow<Kind> {
        self.model[ty]
            .element()
            .map_or(fault("a record is used as an array"), |element| Ok(element.kind()))
    }

    pub(super) fn new_array(&mut self, path: &mut Path, ty: TypeId, length: Term) -> Flow<Value> {
        if !self.compares(path, length, Test::Ge, 0)? {
            return Err(Stop::Trap(Trap::Size, vec![Value::Number(length)]));
        }
        let (kind, site) = (self.element_kind(ty)?, self.site(path));
        let lengths = self.natural_range(path, length, i32::MAX.into())?;
        if lengths.high > 1 << 24 {
            self.observations.assumptions.insert(HEAP_SUFFICES.to_owned());
        }
        if self.hypotheses.pooled.contains(&ty) {
            return self.add_to_pool(path, ty, &[Value::Number(length)]);
        }
        let is_users = self.model[path.frame().procedure].file.is_some();
        let is_small = |most| lengths.size() == 1 && lengths.low <= most;
        let is_mapped = match self.mode {
            Mode::General if self.hypotheses.mapped.contains(&site) => true,
            Mode::General if is_users && kind != Kind::Ref => !is_small(MOST_CELLS_IN_INVARIANTS),
            Mode::General => !is_small(MOST_CELLS),
            Mode::Bounded => kind != Kind::Ref && !is_small(MOST_CELLS),
            Mode::Finite | Mode::Modular => false,
        };
        let body = if is_mapped {
            // Otherwise each short length would make a shape of its own.
            if self.mode == Mode::General && self.hypotheses.mapped.insert(site) {
                return Err(REVISED);
            }
            Body::Mapped { length, elements: self.empty_column(kind) }
        } else {
            let length = self.concrete_length(path, length, lengths)?;
            Body::Cells(Rc::new(vec![self.zero(kind); length]))
        };
        Ok(self.allocate(path, ty, site, body))
    }

    /// Tries each small length, or else the least.
    fn concrete_length(&mut self, path: &mut Path, length: Term, lengths: Interval) -> Flow<usize> {
        let tried = match lengths.size() {
            1 => lengths,
            _ => Interval { high: lengths.high.min(MOST_LENGTHS), ..lengths },
        };
        if let Some(length) =
            self.concretise(path, length, tried)?.filter(|&length| length <= MOST_CELLS)
        {
            return Ok(length as usize);
        }
        if !tried.is_empty() || lengths.low > MOST_CELLS || !self.guess(path)? {
            return unencodable("an array of any length");
        }
        let least = self.terms.int(lengths.low);
        let is_least = self.terms.test(Test::Eq, length, least);
        self.assume(path, is_least).map(|()| lengths.low as usize)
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
    fn read_cell(&mut self, path: &mut Path, holder: Value, offset: u32) -> Flow<Value> {
        match holder {
            Value::Object(object) => match &path.state.heap[object as usize].body {
                Body::Cells(cells) => Ok(cells[offset as usize]),
                Body::Mapped { .. } => fault("an array is used as a record"),
            },
            _ => self.read_static(path, Static::Cell(holder, offset)),
        }
    }

    fn write_cell(&mut self, path: &mut Path, holder: Value, offset: u32, value: Value) -> Flow {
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

    pub(super) fn length(&mut self, path: &mut Path, array: Value) -> Flow<Term> {
        self.element_kind(self.type_of(path, array)?)?;
        let length = match array {
            Value::Object(object) => match path.state.heap[object as usize].body {
                Body::Cells(ref cells) => cells.len(),
                Body::Mapped { length, .. } => {
                    return Ok(path.condition.resolve(&mut self.terms, length));
                }
            },
            Value::Constant(id) => match &self.model[id].content {
                Content::Elements(elements) => elements.len(),
                Content::Fields(_) => 0,
            },
            Value::Shared(name) => self.names[name as usize].length,
            Value::Pooled(ty, id) => return Ok(self.pooled_length(path, ty, id)),
            _ => return fault("a record is used as an array"),
        };
        Ok(self.terms.int(length as i128))
    }

    /// The text in an array of constant characters.
    pub(super) fn characters(&mut self, path: &mut Path, array: Value) -> Option<String> {
        let length =
            self.length(path, array).ok().filter(|_| !matches!(array, Value::Shared(_)))?;
        let length = self.terms.as_integer(length)?;
        let unit = |offset| {
            let cell = self.read_cell(path, array, offset as u32).and_then(number).ok()?;
            Some(self.terms.as_integer(cell)? as u16)
        };
        let units = (0..length).map(unit).collect::<Option<Vec<_>>>()?;
        Some(String::from_utf16_lossy(&units))
    }

    /// Checks an access to an element, which stores a value if one is given.
    fn admit_element(
        &mut self,
        path: &mut Path,
        array: Value,
        index: Term,
        stored: Option<Value>,
    ) -> Flow<Class> {
        let (length, ty) = (self.length(path, array)?, self.type_of(path, array)?);
        if !self.compares(path, index, Test::Ge, 0)?
            || !self.passes(path, Test::Lt, index, length)?
        {
            return Err(Stop::Trap(Trap::Index, [index, length].map(Value::Number).into()));
        }
        if let (Shape::Array { bound: Some(bound), .. }, Some(value)) =
            (self.model[ty].shape, stored)
            && value != Value::Null
            && !self.is(path, value, bound)?
        {
            return Err(Stop::Trap(Trap::Store, vec![value]));
        }
        let site = match array {
            Value::Object(object) => Some(path.state.heap[object as usize].site),
            Value::Shared(name) => Some(self.names[name as usize].site),
            _ => None,
        };
        let (class, is_write) = (Class::Elements(ty, site), stored.is_some());
        let access = Access { class, holder: array, index: Some(index), is_write, matters: true };
        self.admit_access(path, access).map(|()| class)
    }

    /// The cells that an index may select. There is only one, unless terms can choose among them.
    fn cells_at(
        &mut self,
        path: &mut Path,
        array: Value,
        index: Term,
        can_choose: bool,
    ) -> Flow<Vec<u32>> {
        let length = self.length(path, array)?;
        let range =
            self.natural_range(path, index, path.condition.range(&self.terms, length).high - 1)?;
        if let (Mode::General, Value::Object(object), 2..) = (self.mode, array, range.size())
            && let Object { body: Body::Cells(cells), site, .. } = &path.state.heap[object as usize]
            && cells.len() as i128 > MOST_CELLS_IN_INVARIANTS
        {
            self.hypotheses.mapped.insert(*site);
            return Err(REVISED);
        }
        if range.size() > MOST_CELLS {
            return unencodable("any element of a large table");
        } else if can_choose && self.mode != Mode::Modular {
            return Ok((range.low as u32..=range.high as u32).collect());
        }
        let offset = self.concretise(path, index, range)?.ok_or(Stop::Infeasible)?;
        Ok(vec![offset as u32])
    }

    /// Of a number that has passed tests against these ends, which its own range need not show.
    fn natural_range(&self, path: &Path, number: Term, most: i128) -> Flow<Interval> {
        let range = path.condition.range(&self.terms, number);
        range.intersection(&Interval::between(0, most)).non_empty().ok_or(Stop::Infeasible)
    }

    pub(super) fn load(&mut self, path: &mut Path, array: Value, index: Term) -> Flow<Value> {
        let class = self.admit_element(path, array, index, None)?;
        let kind = self.element_kind(self.type_of(path, array)?)?;
        if let Some(column) = self.elements(path, array, kind) {
            return self.select(path, column, index, kind, class);
        }
        if let Some(Boxed { ty, number }) = self.table_of_boxes(array) {
            let (kind, terms) = (self.layout.boxed_kind(ty), &mut self.terms);
            let (position, first) =
                (path.condition.convert(terms, kind.scalar(), index), terms.integer(kind, number));
            return Ok(Value::Interned(
                ty,
                path.condition.binary(terms, Binary::Add, position, first),
            ));
        }
        let offsets = self.cells_at(path, array, index, kind != Kind::Ref)?;
        let mut loaded = self.read_cell(path, array, offsets[0])?;
        for &offset in &offsets[1..] {
            let cell = self.read_cell(path, array, offset)?;
            loaded = self.choose_at(path, index, offset, number(cell)?, number(loaded)?);
        }
        Ok(loaded)
    }

    pub(super) fn store(
        &mut self,
        path: &mut Path,
        array: Value,
        index: Term,
        value: Value,
    ) -> Flow {
        let class = self.admit_element(path, array, index, Some(value))?;
        let kind = self.element_kind(self.type_of(path, array)?)?;
        if let Some(column) = self.elements(path, array, kind) {
            let column = self.updated(path, column, index, value, class)?;
            if let Value::Object(object) = array
                && let Body::Mapped { elements, .. } = &mut path.state.heap[object as usize].body
            {
                *elements = column;
            }
            return Ok(());
        }
        if self.table_of_boxes(array).is_some() {
            return unencodable("a change to a table of boxed numbers");
        }
        let offsets = self.cells_at(path, array, index, kind != Kind::Ref)?;
        if let [only] = offsets[..] {
            return self.write_cell(path, array, only, value);
        }
        for offset in offsets {
            let old = self.read_cell(path, array, offset)?;
            let new = self.choose_at(path, index, offset, number(value)?, number(old)?);
            self.write_cell(path, array, offset, new)?;
        }
        Ok(())
    }

    /// Its first element, if it is one.
    fn table_of_boxes(&self, array: Value) -> Option<Boxed> {
        if let Value::Constant(id) = array {
            self.layout.boxes.tables.get(&id).copied()
        } else {
            None
        }
    }

    /// `then` if the index is this offset.
    fn choose_at(
        &mut self,
        path: &mut Path,
        index: Term,
        offset: u32,
        then: Term,
        otherwise: Term,
    ) -> Value {
        let (terms, condition) = (&mut self.terms, &mut path.condition);
        let offset = terms.int(offset.into());
        let is_there = terms.test(Test::Eq, index, offset);
        let chosen = terms.choice(is_there, then, otherwise);
        if terms.is_integer(chosen) {
            let hull = condition.range(terms, then).hull(&condition.range(terms, otherwise));
            condition.restrict(terms, chosen, hull);
        }
        Value::Number(chosen)
    }
}
