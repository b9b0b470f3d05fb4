//! Finds what each variable of a model may hold, and which commands may run.
//!
//! This is Andersen's analysis, sensitive to fields and to [contexts](super::contexts), together with
//! conditional constant propagation (Wegman and Zadeck, TOPLAS 1991). [`super::transfer`] has the
//! constraint of each command.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::contexts::Context;
use super::solver::{Lattice, Reads, Solver, Variable};
use super::{Cell, Mode, NULL, Number, Object, Site, Step, TrapHandler, Value, value};
use crate::base::deadline::Deadline;
use crate::program::bir::{Code, Content, FieldId, Model, Op, Operand, ProcId, Scalar, TypeId};

/// An instance before those that share a caller are merged.
pub(super) struct Draft {
    pub context: Context,
    /// How many calls in a row, up to this one, are told apart by their sites.
    pub chain: u8,
    pub steps: Vec<Step>,
}

/// A command, as every instance of its procedure has it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub id: ProcId,
    pub at: usize,
}

/// What tells one abstract object from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Allocation {
    pub ty: TypeId,
    /// Null and the constants have none.
    pub place: Option<Place>,
    pub heap_context: Option<Place>,
}

pub(super) struct PointsTo<'m> {
    pub model: &'m Model,
    pub solver: Solver<Value>,
    pub drafts: Vec<Draft>,
    pub by_context: FxHashMap<Context, usize>,
    /// How many more commands the instances may have before no new context is told apart.
    pub budget: usize,
    pub may_block: Vec<bool>,
    pub cells: FxHashMap<Cell, Variable>,
    pub objects: IndexSet<Allocation, FxBuildHasher>,
    pub traps: Vec<TrapHandler>,
    pub tests: Vec<Option<usize>>,
    reads: FxHashMap<ProcId, Rc<Reads>>,
    constants: FxHashMap<Cell, Value>,
    subtypes: FxHashMap<(TypeId, TypeId), bool>,
}

fn contents_of_constants(model: &Model) -> FxHashMap<Cell, Value> {
    let mut contents = FxHashMap::<_, Value>::default();
    let mut add = |cell, literal| {
        contents.entry(cell).or_default().join(&Value::of_literal(literal, model));
    };
    for constant in &model.constants {
        let object = value::constant(constant.ty);
        match &constant.content {
            Content::Fields(fields) => {
                fields.iter().for_each(|&(field, value)| add(Cell::Field(object, field), value))
            }
            Content::Elements(elements) => {
                add(Cell::Length(object), Operand::Int(elements.len() as i32));
                elements.iter().for_each(|&element| add(Cell::Elements(object), element));
            }
        }
    }
    for command in model.commands() {
        let Op::Intern(ty) = command.op else { continue };
        let fields = model.fields.iter().zip(0..);
        for (field, at) in fields.filter(|(field, _)| model.is_subtype(ty, field.owner)) {
            // With the field's zero, this makes it any number.
            let cell = Cell::Field(value::constant(ty), FieldId(at));
            add(cell, Operand::integer(1, field.scalar.kind()));
        }
    }
    contents
}

impl<'m> PointsTo<'m> {
    /// None, if the time runs out.
    pub fn solve(model: &'m Model, deadline: Deadline) -> Option<Self> {
        let (solver, drafts, by_context, cells, traps, tests, reads, subtypes) = Default::default();
        // Null comes first, and then the constants of each type.
        let types = [TypeId(u32::MAX)].into_iter().chain((0..model.types.len()).map(TypeId::at));
        let mut analysis = Self {
            model,
            solver,
            drafts,
            by_context,
            budget: 20_000 + 4 * model.commands().count(),
            may_block: model.blockers(),
            cells,
            objects: types.map(|ty| Allocation { ty, place: None, heap_context: None }).collect(),
            traps,
            tests,
            reads,
            constants: contents_of_constants(model),
            subtypes,
        };
        analysis.draft(Context::plain(model.start, Mode::Open), 0);
        for predicate in &model.predicates {
            let test = predicate.test.map(|id| analysis.draft(Context::plain(id, Mode::Test), 0));
            analysis.tests.push(test);
        }
        for round in 0usize.. {
            if analysis.solver.is_settled() {
                analysis.end_pure_calls();
            }
            let Some(site) = analysis.solver.next() else { break };
            (round % 4096 != 0 || !deadline.has_passed()).then_some(())?;
            analysis.step(site).is_reached = true;
            analysis.evaluate(site);
        }
        Some(analysis)
    }

    /// A pure call that cannot return is left out if nothing needs its result, so control goes on.
    fn end_pure_calls(&mut self) {
        for (instance, draft) in self.drafts.iter().enumerate() {
            let (procedure, result) = (&self.model[draft.context.id], self.solver.result(instance));
            if procedure.is_pure && self.solver.value(result).is_empty() {
                let zero = procedure.code.result.map_or(Operand::Int(0), zero);
                self.solver.join(result, &Value::of_literal(zero, self.model));
            }
        }
    }

    /// The instance for a context, which is added if it is new.
    pub fn draft(&mut self, context: Context, chain: u8) -> usize {
        if let Some(&known) = self.by_context.get(&context) {
            return known;
        }
        let Code { locals, commands, .. } = &self.model[context.id].code;
        let reads = self.reads.entry(context.id).or_insert_with(|| {
            Reads::new(locals.len(), commands.iter().map(|command| command.reads().collect()))
        });
        let instance = self.solver.add_instance(reads.clone());
        self.drafts.push(Draft { context, chain, steps: vec![Step::default(); commands.len()] });
        self.by_context.insert(context, instance);
        self.budget = self.budget.saturating_sub(commands.len());
        self.solver.reach(Site::entry(instance));
        instance
    }

    pub fn code(&self, instance: usize) -> &'m Code {
        &self.model[self.drafts[instance].context.id].code
    }

    pub fn place(&self, site: Site) -> Place {
        Place { id: self.drafts[site.instance].context.id, at: site.at }
    }

    pub fn step(&mut self, site: Site) -> &mut Step {
        &mut self.drafts[site.instance].steps[site.at]
    }

    pub fn operand(&self, instance: usize, operand: Operand) -> Value {
        match operand.local() {
            Some(local) => self.solver.local(instance, local).clone(),
            None => Value::of_literal(operand, self.model),
        }
    }

    pub fn cell(&mut self, cell: Cell) -> Variable {
        if let Some(&known) = self.cells.get(&cell) {
            return known;
        }
        let model = self.model;
        let initial = match cell {
            Cell::Field(object, field) if self.is_assigned_at_once(object, field) => None,
            Cell::Field(_, field) => Some(zero(model[field].scalar)),
            Cell::Elements(array) => model[self.type_of(array)].element().map(zero),
            Cell::Global(id) => model[id].initial.or(Some(zero(model[id].scalar))),
            Cell::Monitor(_) => Some(Operand::Int(0)),
            _ => None,
        };
        let mut value = self.constants.remove(&cell).unwrap_or_default();
        value.join(&initial.map_or(Number::Never.into(), |first| Value::of_literal(first, model)));
        *self.cells.entry(cell).or_insert(self.solver.add_variable(value))
    }

    /// Whether a field gets a value straight after its object is allocated, so that no one sees its zero.
    fn is_assigned_at_once(&self, object: Object, field: FieldId) -> bool {
        let Some(Place { id, at }) = self.objects[object as usize].place else { return false };
        let commands = &self.model[id].code.commands;
        let made = commands[at].to.map(Operand::from);
        let mut puts = commands[at + 1..].iter().take_while(|command| {
            matches!(command.op, Op::Put(_))
                && Some(command.operands[0]) == made
                && Some(command.operands[1]) != made
        });
        puts.any(|put| put.op == Op::Put(field))
    }

    pub fn type_of(&self, object: Object) -> TypeId {
        self.objects[object as usize].ty
    }

    /// Null is of no type.
    pub fn is(&mut self, object: Object, ty: TypeId) -> bool {
        let (model, actual) = (self.model, self.type_of(object));
        let is_subtype = || model.is_subtype(actual, ty);
        object != NULL
            && (actual == ty || *self.subtypes.entry((actual, ty)).or_insert_with(is_subtype))
    }
}

fn zero(scalar: Scalar) -> Operand {
    Operand::zero(scalar.kind())
}
