//! A symbolic state: concrete control and references, with terms for numbers.
//!
//! Its *shape* is all but those terms. Two states of one shape differ only in their *slots*.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::term::Term;
use crate::program::bir::{ConstId, FieldId, GlobalId, Local, ProcId, TypeId};

/// The calls that led to an allocation, by its position among those of the executor.
pub(crate) type Site = u32;
/// An object of which no run has two, by its position among those of the executor.
pub(crate) type Name = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Value {
    /// Nothing will read it.
    Dead,
    Number(Term),
    /// Of a monitor, an initialiser or a thread's end.
    Status(Status),
    Null,
    /// By its position in the heap.
    Object(u32),
    Constant(ConstId),
    /// What `intern` gives, or the element of a table of boxes that has this number.
    Interned(TypeId, Term),
    /// Some object of an interned type that has this number.
    Boxed(TypeId, Term),
    /// An object of a pool, which is numbered from one.
    Pooled(TypeId, Term),
    /// An object whose cells are shared variables.
    Shared(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Status {
    Idle,
    Busy,
    Done,
    Failed,
}

/// A variable that is not in an object of the heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Static {
    Global(GlobalId),
    Once(ProcId),
    /// Of a constant or a shared object.
    Cell(Value, u32),
    Monitor(Value),
    /// Of the thread that a shared object stands for.
    Thread(Value),
    /// Whether any thread has given a name to an object of this site.
    Published(Site),
}

/// The elements of an array, or one field of all objects of a pool, as arrays of the logic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Column {
    pub values: Term,
    /// For references of several kinds: which kind each is.
    pub kinds: Term,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Body {
    Cells(Rc<Vec<Value>>),
    Mapped { length: Term, elements: Column },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sharing {
    Private,
    /// With a name, if it was there when the first thread was started.
    Shared(Option<Name>),
    /// Another thread has a copy of it. Only the owner may change it.
    Copied {
        is_owner: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Object {
    pub ty: TypeId,
    pub is_array: bool,
    pub site: Site,
    pub sharing: Sharing,
    /// It stands, or stood, for a thread.
    pub is_spawned: bool,
    pub is_joined: bool,
    /// It is also known as a [`Value::Boxed`], so it must not change.
    pub is_boxed: bool,
    pub body: Body,
}

/// All objects of a type of which there may be any number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pool {
    pub count: Term,
    /// One for each field. Of arrays, only the lengths are kept.
    pub columns: Vec<Column>,
}

/// Why a procedure was called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Entry {
    Call,
    /// The whole call counts as one step.
    Pure,
    Once,
    Trap,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Frame {
    pub procedure: ProcId,
    pub at: u32,
    pub entry: Entry,
    /// Whether it is within such a call.
    pub is_atomic: bool,
    pub is_pure: bool,
    pub locals: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Hold {
    pub monitor: Value,
    pub count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Wait {
    pub hold: Hold,
    pub is_enlisted: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Thread {
    pub frames: Vec<Frame>,
    pub handle: Value,
    pub is_daemon: bool,
    pub is_first: bool,
    pub holds: Vec<Hold>,
    pub wait: Option<Wait>,
    /// The procedures that it is running by `once`.
    pub initialising: Vec<ProcId>,
}

/// How a summarised call has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Exit {
    pub is_thrown: bool,
    pub value: Value,
}

/// What a state within a summarised call knows of the state at its entry.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Context {
    /// A number that the owner of the states gives to that entry.
    pub entry: usize,
    /// The slots there.
    pub arguments: Vec<Term>,
    /// What has become of each object of the heap there.
    pub objects: Vec<Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub context: Option<Context>,
    /// A thread that has ended leaves its place to the next.
    pub threads: Vec<Option<Thread>>,
    pub statics: BTreeMap<Static, Value>,
    pub heap: Vec<Object>,
    pub pools: BTreeMap<TypeId, Pool>,
    /// The monitors that threads held when they ended.
    pub abandoned: Vec<Value>,
    /// The sites of the objects that the first thread has given names.
    pub published: BTreeSet<Site>,
    pub has_spawned: bool,
    /// How many threads have ended and not been joined. Once that is many, it stays so.
    pub unjoined: u8,
    pub is_over: bool,
    pub exit: Option<Exit>,
}

/// Where a value or a term is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    Argument(usize),
    Local {
        thread: usize,
        procedure: ProcId,
        local: Local,
    },
    Static(Static),
    Cell {
        object: u32,
        offset: u32,
    },
    Length(u32),
    Elements {
        object: u32,
        are_kinds: bool,
    },
    Count(TypeId),
    Column {
        pool: TypeId,
        offset: u32,
        are_kinds: bool,
    },
    Result,
    /// A monitor, a thread's object, or an object of the context.
    Other,
}

/// The variables that one rule of locking covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Class {
    Global(GlobalId),
    Field(FieldId),
    /// Of the arrays from one site, or of the constant or pooled ones of a type.
    Elements(TypeId, Option<Site>),
}

impl Thread {
    pub fn new(frame: Frame, handle: Value) -> Self {
        let (holds, wait, initialising) = Default::default();
        let (frames, is_daemon, is_first) = (vec![frame], false, false);
        Self { frames, handle, is_daemon, is_first, holds, wait, initialising }
    }

    pub fn is_in_atomic_call(&self) -> bool {
        self.frames.last().is_some_and(|frame| frame.is_atomic || frame.is_pure)
    }

    pub fn holds(&self, monitor: Value) -> u32 {
        self.holds.iter().find(|hold| hold.monitor == monitor).map_or(0, |hold| hold.count)
    }
}

impl State {
    pub fn living(&self) -> impl Iterator<Item = (usize, &Thread)> {
        self.threads.iter().enumerate().filter_map(|(at, thread)| Some((at, thread.as_ref()?)))
    }

    pub fn has_mapped_array(&self) -> bool {
        self.heap.iter().any(|object| matches!(object.body, Body::Mapped { .. }))
    }

    /// Where each thread stands, with its callers first.
    pub fn control(&self) -> Vec<(u32, u32)> {
        let mut control = Vec::new();
        for thread in &self.threads {
            let frames = thread.iter().flat_map(|thread| &thread.frames);
            control.extend(frames.map(|frame| (frame.procedure.0, frame.at)));
            control.push((0, 0));
        }
        control
    }

    /// Visits the values outside the heap.
    fn each_root(&mut self, visit: &mut impl FnMut(Slot, &mut Value)) {
        let given = self.context.iter_mut().flat_map(|context| &mut context.objects);
        given.chain(&mut self.abandoned).for_each(|value| visit(Slot::Other, value));
        for (position, thread) in self.threads.iter_mut().enumerate() {
            let Some(Thread { frames, handle, holds, wait, .. }) = thread else { continue };
            for &mut Frame { procedure, ref mut locals, .. } in frames.iter_mut().rev() {
                for (local, value) in (0..).map(Local).zip(locals) {
                    visit(Slot::Local { thread: position, procedure, local }, value);
                }
            }
            let holds = holds.iter_mut().chain(wait.iter_mut().map(|wait| &mut wait.hold));
            holds.for_each(|hold| visit(Slot::Other, &mut hold.monitor));
            visit(Slot::Other, handle);
        }
        self.statics.iter_mut().for_each(|(&key, value)| visit(Slot::Static(key), value));
        self.exit.iter_mut().for_each(|exit| visit(Slot::Result, &mut exit.value));
    }

    /// Visits the roots, and then the cells of each object.
    pub fn each_value(&mut self, mut visit: impl FnMut(Slot, &mut Value)) {
        self.each_root(&mut visit);
        for (object, Object { body, .. }) in (0..).zip(&mut self.heap) {
            let Body::Cells(cells) = body else { continue };
            for offset in 0..cells.len() {
                let mut value = cells[offset];
                visit(Slot::Cell { object, offset: offset as u32 }, &mut value);
                if value != cells[offset] {
                    Rc::make_mut(cells)[offset] = value;
                }
            }
        }
    }

    pub fn replace(&mut self, old: Value, new: Value) {
        self.each_value(|_, value| *value = if *value == old { new } else { *value });
    }

    /// Visits the slots, in the same order for all states of one shape.
    pub fn each_slot(&mut self, mut visit: impl FnMut(Slot, &mut Term)) {
        let arguments = self.context.iter_mut().flat_map(|context| &mut context.arguments);
        arguments.enumerate().for_each(|(at, term)| visit(Slot::Argument(at), term));
        self.each_value(|slot, value| match value {
            Value::Number(term)
            | Value::Interned(_, term)
            | Value::Boxed(_, term)
            | Value::Pooled(_, term) => visit(slot, term),
            _ => {}
        });
        for (object, Object { body, .. }) in (0..).zip(&mut self.heap) {
            if let Body::Mapped { length, elements } = body {
                visit(Slot::Length(object), length);
                visit(Slot::Elements { object, are_kinds: false }, &mut elements.values);
                visit(Slot::Elements { object, are_kinds: true }, &mut elements.kinds);
            }
        }
        for (&pool, Pool { count, columns }) in &mut self.pools {
            visit(Slot::Count(pool), count);
            for (offset, Column { values, kinds }) in (0..).zip(columns) {
                visit(Slot::Column { pool, offset, are_kinds: false }, values);
                visit(Slot::Column { pool, offset, are_kinds: true }, kinds);
            }
        }
    }

    pub fn slots(&mut self) -> Vec<Term> {
        let mut slots = Vec::new();
        self.each_slot(|_, term| slots.push(*term));
        slots
    }

    pub fn with_slots(mut self, slots: impl IntoIterator<Item = Term>) -> Self {
        let mut slots = slots.into_iter();
        self.each_slot(|_, term| *term = slots.next().expect("there is a term for each slot"));
        self
    }

    pub fn shape(&self) -> Self {
        self.clone().with_slots(std::iter::repeat(Term::TRUE))
    }

    /// Numbers the objects in the order in which they are reached, and drops the others. Gives the
    /// number that each had.
    pub fn collect_garbage(&mut self) -> Vec<u32> {
        let (mut numbers, mut order) = (vec![None; self.heap.len()], Vec::new());
        let mut reach = |order: &mut Vec<u32>, value: &mut Value| {
            if let Value::Object(object) = value {
                *object = *numbers[*object as usize].get_or_insert_with(|| {
                    order.push(*object);
                    order.len() as u32 - 1
                });
            }
        };
        self.each_root(&mut |_, value| reach(&mut order, value));
        let mut heap = Vec::new();
        while let Some(&old) = order.get(heap.len()) {
            let mut object = self.heap[old as usize].clone();
            if let Body::Cells(cells) = &mut object.body
                && cells.iter().any(|cell| matches!(cell, Value::Object(_)))
            {
                Rc::make_mut(cells).iter_mut().for_each(|cell| reach(&mut order, cell));
            }
            heap.push(object);
        }
        self.heap = heap;
        order
    }

    /// The objects that can be reached from some values through those that are `entered`.
    pub fn reached(&self, roots: &[Value], is_entered: impl Fn(&Object) -> bool) -> Vec<u32> {
        let (mut reached, mut pending) = (indexmap::IndexSet::new(), roots.to_vec());
        while let Some(value) = pending.pop() {
            if let Value::Object(object) = value
                && is_entered(&self.heap[object as usize])
                && reached.insert(object)
                && let Body::Cells(cells) = &self.heap[object as usize].body
            {
                pending.extend(cells.iter().rev());
            }
        }
        reached.into_iter().collect()
    }
}
