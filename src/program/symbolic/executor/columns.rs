//! Arrays of any length, and any number of objects, as arrays of the logic (Burstall, 1972).
//!
//! A column of references holds each object's number in its pool, or zero for null. If it may also
//! hold another kind of reference, a second array says which kind each is.

use super::heap::HEAP_SUFFICES;
use super::{Executor, Flow, REVISED, Stop, fault};
use crate::program::bir::{Binary, Kind, Scalar, Test, TypeId};
use crate::program::flow::Interval;
use crate::program::symbolic::hypotheses::Referent;
use crate::program::symbolic::path::Path;
use crate::program::symbolic::state::{Body, Class, Column, Pool, Value};
use crate::program::symbolic::term::{Sort, Term};

/// No run is long enough to allocate more.
const MOST_OBJECTS: i128 = 1 << 62;

fn stored_kind(kind: Kind) -> Kind {
    if kind == Kind::Ref { Kind::Long } else { kind }
}

impl Executor<'_> {
    pub(super) fn empty_column(&mut self, kind: Kind) -> Column {
        Column { values: self.terms.zeros(stored_kind(kind)), kinds: self.terms.zeros(Kind::Int) }
    }

    pub(super) fn empty_pool(&mut self, ty: TypeId) -> Pool {
        let (model, fields) = (self.model, self.layout.fields(ty));
        let kinds = fields.iter().map(|&field| model[field].scalar.kind());
        let kinds = kinds.chain(model[ty].element().map(|_| Kind::Int));
        let columns = kinds.map(|kind| self.empty_column(kind)).collect();
        Pool { count: self.terms.integer(Kind::Long, 0), columns }
    }

    pub(super) fn add_to_pool(
        &mut self,
        path: &mut Path,
        ty: TypeId,
        cells: &[Value],
    ) -> Flow<Value> {
        self.observations.assumptions.insert(HEAP_SUFFICES.to_owned());
        let (count, one) = (path.state.pools[&ty].count, self.terms.integer(Kind::Long, 1));
        self.bound(path, count, Interval::between(0, MOST_OBJECTS))?;
        let id = path.condition.binary(&mut self.terms, Binary::Add, count, one);
        path.state.pools.get_mut(&ty).expect("it is pooled").count = id;
        for (offset, &cell) in (0..).zip(cells) {
            self.put_in_pool(path, ty, id, offset, cell)?;
        }
        Ok(Value::Pooled(ty, id))
    }

    pub(super) fn put_in_pool(
        &mut self,
        path: &mut Path,
        ty: TypeId,
        id: Term,
        offset: u32,
        value: Value,
    ) -> Flow {
        let field = self.layout.fields(ty).get(offset as usize);
        let class = field.map_or(Class::Elements(ty, None), |&field| Class::Field(field));
        let column = path.state.pools[&ty].columns[offset as usize];
        let column = self.updated(path, column, id, value, class)?;
        path.state.pools.get_mut(&ty).expect("it is pooled").columns[offset as usize] = column;
        Ok(())
    }

    pub(super) fn pooled_length(&mut self, path: &mut Path, ty: TypeId, id: Term) -> Term {
        let length = self.terms.select(path.state.pools[&ty].columns[0].values, id);
        path.condition.bound(&mut self.terms, length, Interval::between(0, i32::MAX.into()));
        length
    }

    /// `None` if the array has a cell for each element. Those of a pooled array may be anything.
    pub(super) fn elements(&mut self, path: &Path, array: Value, kind: Kind) -> Option<Column> {
        match array {
            Value::Object(object) => match path.state.heap[object as usize].body {
                Body::Mapped { elements, .. } => Some(elements),
                Body::Cells(_) => None,
            },
            Value::Pooled(..) => {
                let [values, kinds] = [stored_kind(kind), Kind::Int]
                    .map(|kind| self.terms.variable(Sort::Array(kind)));
                Some(Column { values, kinds })
            }
            _ => None,
        }
    }

    fn referents(&self, class: Class) -> Vec<Referent> {
        self.hypotheses.referents.get(&class).into_iter().flatten().copied().collect()
    }

    pub(super) fn select(
        &mut self,
        path: &mut Path,
        column: Column,
        index: Term,
        kind: Kind,
        class: Class,
    ) -> Flow<Value> {
        let stored = self.terms.select(column.values, index);
        if kind != Kind::Ref {
            return Ok(Value::Number(stored));
        }
        let referents = self.referents(class);
        // A column that may be anything is new each time, so a test on it would not be remembered.
        let way = self.pick(path, referents.len() + 1)?;
        let (tag, test, wanted) = match referents[..] {
            [] | [Referent::Pooled(_)] => (stored, if way == 0 { Test::Eq } else { Test::Ne }, 0),
            _ => (self.terms.select(column.kinds, index), Test::Eq, way as i128),
        };
        let wanted = self.terms.integer(self.terms.kind(tag), wanted);
        let fits = self.terms.test(test, tag, wanted);
        self.assume(path, fits)?;
        match way.checked_sub(1).map(|at| referents[at]) {
            None => Ok(Value::Null),
            Some(Referent::Constant(id)) => Ok(Value::Constant(id)),
            Some(Referent::Boxed(ty)) => {
                let kind = self.layout.boxed_kind(ty);
                self.bound(path, stored, Interval::of_kind(kind))?;
                Ok(Value::Boxed(ty, path.condition.convert(&mut self.terms, kind.scalar(), stored)))
            }
            Some(Referent::Pooled(ty)) => {
                self.bound(path, stored, Interval::between(1, MOST_OBJECTS + 1))?;
                let is_allocated = self.terms.test(Test::Le, stored, path.state.pools[&ty].count);
                self.assume(path, is_allocated).map(|()| Value::Pooled(ty, stored))
            }
        }
    }

    fn bound(&mut self, path: &mut Path, term: Term, range: Interval) -> Flow {
        if path.condition.bound(&mut self.terms, term, range) {
            Ok(())
        } else {
            Err(Stop::Infeasible)
        }
    }

    pub(super) fn updated(
        &mut self,
        path: &mut Path,
        column: Column,
        index: Term,
        value: Value,
        class: Class,
    ) -> Flow<Column> {
        if let Value::Number(number) = value {
            return Ok(Column { values: self.terms.store(column.values, index, number), ..column });
        }
        let (referent, number) = self.as_referent(path, value)?;
        let mut tag = 0;
        if let Some(referent) = referent {
            let (position, is_new) =
                self.hypotheses.referents.entry(class).or_default().insert_full(referent);
            if is_new {
                return Err(REVISED);
            }
            tag = position as i128 + 1;
        }
        let number = path.condition.convert(&mut self.terms, Scalar::Long, number);
        let (values, tag) = (self.terms.store(column.values, index, number), self.terms.int(tag));
        Ok(match self.referents(class)[..] {
            [] => column,
            [Referent::Pooled(_)] => Column { values, ..column },
            _ => Column { values, kinds: self.terms.store(column.kinds, index, tag) },
        })
    }

    /// The kind of a reference, unless it is null, and the number by which a column holds it.
    fn as_referent(&mut self, path: &mut Path, value: Value) -> Flow<(Option<Referent>, Term)> {
        let zero = self.terms.int(0);
        Ok(match value {
            Value::Null => (None, zero),
            Value::Constant(id) => (Some(Referent::Constant(id)), zero),
            Value::Pooled(ty, id) => (Some(Referent::Pooled(ty)), id),
            Value::Interned(ty, number) | Value::Boxed(ty, number) => {
                (Some(Referent::Boxed(ty)), number)
            }
            Value::Object(object) => {
                let object = &mut path.state.heap[object as usize];
                let (Body::Cells(cells), true) =
                    (&object.body, self.layout.boxes.types.contains(&object.ty))
                else {
                    self.hypotheses.pooled.insert(object.ty);
                    return Err(REVISED);
                };
                object.is_boxed = true;
                let number = if let [Value::Number(number)] = cells[..] { number } else { zero };
                (Some(Referent::Boxed(object.ty)), number)
            }
            _ => return fault("a reference is missing"),
        })
    }
}
