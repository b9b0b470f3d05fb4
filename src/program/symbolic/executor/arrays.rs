//! Allocation of arrays, and reads and writes of their elements.

use super::commands::number;
use super::heap::HEAP_SUFFICES;
use super::movers::Access;
use super::{Executor, Flow, Mode, REVISED, Stop, fault, unencodable};
use crate::program::bir::{Binary, Content, Kind, Shape, Test, Trap, TypeId};
use crate::program::flow::Interval;
use crate::program::symbolic::boxes::Boxed;
use crate::program::symbolic::path::Path;
use crate::program::symbolic::state::{Body, Class, Object, Value};
use crate::program::symbolic::term::Term;
use std::rc::Rc;

/// An array has a slot for each element up to this length. Invariants do better with far fewer.
const MOST_CELLS: i128 = 4096;
const MOST_CELLS_IN_INVARIANTS: i128 = 8;
/// Where a length must be concrete, each is tried up to this.
const MOST_LENGTHS: i128 = 16;

impl Executor<'_> {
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
