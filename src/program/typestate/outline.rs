//! An *outline* is the input of the typestate analysis: a control-flow graph of each procedure, with
//! only what it does to objects. Numbers are left out, and so is the library's code.

use std::ops::Index;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::program::bir::{Liveness, Local, ProcId, TypeId};
use crate::program::flow::Site;

#[derive(Default)]
pub(crate) struct Outline {
    pub start: ProcId,
    pub procedures: Vec<Procedure>,
    pub types: Vec<Type>,
    /// The first stands for all that the library makes without saying so.
    pub objects: Vec<Object>,
    pub cells: Vec<Cell>,
    pub methods: Vec<Method>,
    pub throwable: TypeId,
    /// The event that closing a wrapper passes on to what it wraps.
    pub close: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Type {
    /// Itself, and all its supertypes.
    pub ancestors: Vec<TypeId>,
    /// Whether the library can make objects of it.
    pub is_library: bool,
    pub is_interface: bool,
    pub is_array: bool,
    pub element: Option<TypeId>,
    /// What the library can call on one of its objects.
    pub callbacks: Vec<ProcId>,
}

/// An abstract object, which stands for any number of real ones.
#[derive(Clone, Default)]
pub(crate) struct Object {
    pub ty: TypeId,
    /// Otherwise the library chooses a subtype.
    pub is_exact: bool,
    /// Whether the typestate may be about it.
    pub is_followed: bool,
    /// Whether its methods are known to hand it to nothing else.
    pub is_confined: bool,
    /// Whether a wrapper that is closed may first use it.
    pub is_output: bool,
    /// The one node that makes it, and nothing else does.
    pub allocation: Option<Point>,
    /// Whether it is there before the program, which therefore cannot leak it.
    pub is_given: bool,
    /// The events that the library knows how to cause.
    pub library_events: Vec<usize>,
}

/// A field of all objects together, or a global.
pub(crate) struct Cell {
    pub ty: Option<TypeId>,
    pub is_global: bool,
    /// What has run before anything else touches it.
    pub initialiser: Option<ProcId>,
}

/// For a type without a case, the library's code runs.
pub(crate) struct Method {
    pub receiver: TypeId,
    pub cases: FxHashMap<TypeId, ProcId>,
}

pub(crate) struct Procedure {
    pub name: String,
    pub file: String,
    /// The types of those that are references.
    pub parameters: Vec<Option<TypeId>>,
    pub result: Option<TypeId>,
    pub locals: usize,
    /// Nothing jumps to the first, and the last is [`Action::Unwind`].
    pub nodes: Vec<Node>,
    /// By statement.
    pub live: Liveness,
    pub statements: usize,
    /// The class initialisers that it may set off.
    pub initialisers: Vec<ProcId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Point {
    pub id: ProcId,
    pub at: u32,
}

impl From<Point> for Site {
    fn from(point: Point) -> Self {
        Self { instance: point.id.index(), at: point.at as usize }
    }
}

impl From<Site> for Point {
    fn from(site: Site) -> Self {
        Self { id: ProcId::at(site.instance), at: site.at as u32 }
    }
}

#[derive(Default)]
pub(crate) struct Node {
    pub action: Action,
    pub line: u32,
    /// The statement that it begins.
    pub statement: Option<u32>,
    pub next: SmallVec<[u32; 2]>,
    /// Whether it may throw instead of its action.
    pub traps: bool,
    /// Where what is thrown here may be caught, and whether it may not be.
    pub handlers: SmallVec<[Catch; 1]>,
    pub may_unwind: bool,
    /// Names what it reaches that could do anything.
    pub opaque: Option<String>,
}

#[derive(Clone, Copy)]
pub(crate) struct Catch {
    pub to: Local,
    pub target: u32,
}

/// An operand that is no object is `None`.
#[derive(Default)]
pub(crate) enum Action {
    #[default]
    Skip,
    Copy {
        to: Local,
        from: Option<Local>,
    },
    New {
        to: Local,
        object: usize,
    },
    Get {
        to: Local,
        cell: usize,
    },
    Put {
        cell: usize,
        from: Option<Local>,
    },
    Load {
        to: Local,
        array: Local,
    },
    Store {
        array: Local,
        from: Local,
    },
    /// Makes a new object pass its calls on to another.
    Wrap {
        wrapper: Local,
        inner: Local,
        /// Whether it may trap even if the inner one is not null.
        takes_more: bool,
    },
    Call(Box<Call>),
    Event {
        receiver: Local,
        ty: TypeId,
        event: usize,
    },
    /// The program must not leave this object in a state that is not accepting, once it is made or used.
    Oblige {
        object: Local,
        is_made: bool,
    },
    /// Goes to the second of its successors only if the local is null.
    Test(Local),
    Return(Option<Local>),
    Throw(Option<Local>),
    /// Where a throw that is not caught leaves the procedure.
    Unwind,
    Exit,
}

pub(crate) struct Call {
    pub to: Option<Local>,
    pub arguments: Vec<Option<Local>>,
    pub target: Target,
    /// What happens if the code is the library's.
    pub effect: LibraryEffect,
}

#[derive(Clone, Copy)]
pub(crate) enum Target {
    Procedure(ProcId),
    Method(usize),
    Library,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct LibraryEffect {
    pub has_receiver: bool,
    pub keeps: Keeps,
    pub gives: Gives,
    pub closes: bool,
}

/// What the library may hold on to, and call, from then on.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Keeps {
    Nothing,
    AllButConfinedReceiver,
    #[default]
    Everything,
}

#[derive(Clone, Copy, Default)]
pub(crate) enum Gives {
    #[default]
    NoObject,
    /// Whatever it has of this type.
    Any(TypeId),
    /// The same, but a confined receiver gives itself.
    Receiver(TypeId),
    /// A new object, or one that the program has given it.
    Fresh(usize),
}

impl Action {
    /// The locals whose objects it moves.
    pub fn reads(&self) -> SmallVec<[Local; 4]> {
        match *self {
            Self::Copy { from, .. } | Self::Put { from, .. } => from.into_iter().collect(),
            Self::Return(from) | Self::Throw(from) => from.into_iter().collect(),
            Self::Load { array, .. } => [array][..].into(),
            Self::Store { array, from } => [array, from][..].into(),
            Self::Wrap { wrapper, inner, .. } => [wrapper, inner][..].into(),
            Self::Call(ref call) => call.arguments.iter().flatten().copied().collect(),
            _ => SmallVec::new(),
        }
    }

    /// The library gets the arguments, and may keep them all.
    pub fn library(to: Option<Local>, arguments: Vec<Option<Local>>, gives: Gives) -> Self {
        let effect = LibraryEffect { gives, ..LibraryEffect::default() };
        Self::Call(Box::new(Call { to, arguments, target: Target::Library, effect }))
    }
}

impl Call {
    pub fn receiver(&self) -> Option<Local> {
        self.arguments.first().copied().flatten().filter(|_| self.effect.has_receiver)
    }
}

impl Index<Point> for Outline {
    type Output = Node;

    fn index(&self, point: Point) -> &Node {
        &self.procedure(point.id).nodes[point.at as usize]
    }
}

impl Outline {
    pub const UNKNOWN: usize = 0;

    pub fn procedure(&self, id: ProcId) -> &Procedure {
        &self.procedures[id.index()]
    }

    pub fn points(&self, id: ProcId) -> impl Iterator<Item = Point> + use<> {
        (0..self.procedure(id).nodes.len() as u32).map(move |at| Point { id, at })
    }

    pub fn type_of(&self, object: usize) -> &Type {
        &self.types[self.objects[object].ty.index()]
    }

    pub fn may_be_array(&self, object: usize) -> bool {
        self.type_of(object).is_array || object == Self::UNKNOWN
    }

    /// Whether an object may be of a type.
    pub fn may_be(&self, object: usize, ty: TypeId) -> bool {
        let Object { ty: actual, is_exact, .. } = self.objects[object];
        let (known, asked) = (&self.types[actual.index()], &self.types[ty.index()]);
        let may_meet =
            || asked.ancestors.contains(&actual) || asked.is_interface || known.is_interface;
        known.ancestors.contains(&ty) || !is_exact && asked.is_library && may_meet()
    }

    /// The program's procedure that a method runs on an object.
    pub fn case(&self, method: usize, object: usize) -> Option<ProcId> {
        let object = &self.objects[object];
        self.methods[method].cases.get(&object.ty).copied().filter(|_| object.is_exact)
    }
}
