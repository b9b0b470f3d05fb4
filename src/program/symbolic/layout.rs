//! What the executor needs to know of a model: which variables matter, and where they are kept.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::boxes::Boxes;
use super::state::Class;
use crate::program::bir::{
    Builtin, FieldId, GlobalId, Kind, Liveness, Model, Op, ProcId, Relevance, TypeId,
};

pub(super) struct Routine {
    pub liveness: Liveness,
    /// For each command, whether several ways may meet there, and whether one goes back to it.
    pub is_join: Vec<bool>,
    pub is_loop_head: Vec<bool>,
    pub may_return: Vec<bool>,
}

pub(crate) struct Layout<'m> {
    pub model: &'m Model,
    pub relevance: Relevance,
    routines: Vec<OnceCell<Routine>>,
    /// For each type, the fields that matter, with those of its base first.
    fields: Vec<Vec<FieldId>>,
    /// For each procedure, whether a call of it may block.
    pub may_block: Vec<bool>,
    pub(super) boxes: Boxes,
    pub starts_threads: bool,
    /// Whether a thread can see that another has ended, or has left a wait set, without waiting.
    pub watches_ends: bool,
    pub watches_waits: bool,
    /// What the tests of predicates read. Any element may be read if one is.
    observed: FxHashSet<Class>,
    observes_elements: bool,
}

impl<'m> Layout<'m> {
    pub fn new(model: &'m Model) -> Self {
        let relevance = Relevance::new(model);
        let mut declared = FxHashMap::<TypeId, Vec<FieldId>>::default();
        for field in (0..model.fields.len()).map(FieldId::at).filter(|&id| relevance.field(id)) {
            declared.entry(model[field].owner).or_default().push(field);
        }
        let mut fields = Vec::<Vec<FieldId>>::new();
        for (id, ty) in (0..).map(TypeId).zip(&model.types) {
            let inherited = ty.base().map_or(&[][..], |base| &fields[base.index()]);
            fields.push([inherited, declared.get(&id).map_or(&[], |all| all)].concat());
        }
        let tested = || model.tests().flat_map(|test| model[test].code.ops());
        let observed = tested().filter_map(|op| match *op {
            Op::Get(field) => Some(Class::Field(field)),
            Op::Read(global) => Some(Class::Global(global)),
            _ => None,
        });
        Self {
            model,
            relevance,
            routines: model.procedures.iter().map(|_| OnceCell::new()).collect(),
            boxes: Boxes::new(model, &fields),
            fields,
            may_block: model.blockers(),
            starts_threads: model.starts_threads(),
            watches_ends: model.uses(Builtin::Ended),
            watches_waits: model.uses(Builtin::Enlisted) || model.uses(Builtin::Delist),
            observed: observed.collect(),
            observes_elements: tested().any(|op| *op == Builtin::Load.into()),
        }
    }

    pub(super) fn routine(&self, id: ProcId) -> &Routine {
        self.routines[id.index()].get_or_init(|| {
            let (model, code) = (self.model, &self.model[id].code);
            let size = code.commands.len();
            let (mut is_join, mut is_loop_head) = (vec![false; size], vec![false; size]);
            for (at, command) in code.commands.iter().enumerate() {
                for (next, _) in code.successors(at) {
                    is_join[next] |= next != at + 1 || model.callees(&command.op).next().is_some();
                    is_loop_head[next] |= next <= at;
                }
            }
            let matters = |command: &_, local| self.relevance.read(model, id, command, local);
            Routine {
                liveness: Liveness::new(code, matters),
                is_join,
                is_loop_head,
                may_return: code.exits(),
            }
        })
    }

    pub fn fields(&self, ty: TypeId) -> &[FieldId] {
        &self.fields[ty.index()]
    }

    /// `None` if the field does not matter.
    pub fn offset(&self, field: FieldId) -> Option<u32> {
        let mut all = self.fields(self.model[field].owner).iter();
        all.position(|&other| other == field).map(|offset| offset as u32)
    }

    /// Of the number in an object of an interned type.
    pub fn boxed_kind(&self, ty: TypeId) -> Kind {
        self.fields(ty).first().map_or(Kind::Int, |&field| self.model[field].scalar.kind())
    }

    /// Those that matter and can change.
    pub fn variable_globals(&self) -> impl Iterator<Item = GlobalId> {
        self.model.commands().filter_map(|command| match command.op {
            Op::Write(global) if self.relevance.global(global) => Some(global),
            _ => None,
        })
    }

    pub fn is_observed(&self, class: Class) -> bool {
        self.observed.contains(&class)
            || self.observes_elements && matches!(class, Class::Elements(..))
    }

    pub fn is_volatile(&self, class: Class) -> bool {
        match class {
            Class::Global(global) => self.model[global].is_volatile,
            Class::Field(field) => self.model[field].is_volatile,
            Class::Elements(..) => false,
        }
    }
}
