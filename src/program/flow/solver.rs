//! Finds what each variable may hold, and which commands may run, by evaluating until nothing grows.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::contexts::Context;
use super::{Cell, Mode, Number, Object, Site, Step, Value, value};
use crate::base::deadline::Deadline;
use crate::program::bir::{Content, FieldId, Model, Op, Operand, ProcId, Trap, TypeId};

/// A command that reads more objects than this is deferred.
const MANY: usize = 8;

/// A variable's position in [`Solver::values`].
pub(super) type Node = usize;

/// An instance before those that share a caller are merged.
pub(super) struct Draft {
    pub context: Context,
    /// How many calls in a row, up to this one, are told apart by their sites.
    pub chain: u8,
    /// That of its result. What it throws follows, and then its locals.
    pub first: Node,
    pub steps: Vec<Step>,
    is_queued: Vec<bool>,
    /// The commands that read each local.
    readers: Rc<[SmallVec<[u32; 2]>]>,
}

/// A command, as every instance of its procedure has it.
pub(super) type Place = (ProcId, usize);

pub(super) struct Solver<'m> {
    pub model: &'m Model,
    pub drafts: Vec<Draft>,
    pub by_context: FxHashMap<Context, usize>,
    /// How many more commands the instances may have before no new context is told apart.
    pub budget: usize,
    pub may_block: Vec<bool>,
    pub values: Vec<Value>,
    pub cells: FxHashMap<Cell, Node>,
    /// Each with its type, where it is allocated, and where that which allocates it was.
    pub objects: IndexSet<(TypeId, Option<Place>, Option<Place>), FxBuildHasher>,
    pub traps: Vec<(Trap, usize)>,
    pub tests: Vec<Option<usize>>,
    users: Vec<SmallVec<[(u32, u32); 1]>>,
    uses: FxHashSet<(u32, u32, u32)>,
    readers: FxHashMap<ProcId, Rc<[SmallVec<[u32; 2]>]>>,
    constants: FxHashMap<Cell, Value>,
    subtypes: FxHashMap<(TypeId, TypeId), bool>,
    pending: VecDeque<Site>,
    /// Commands on many objects are dear, so they wait until all else has settled. The newest
    /// instance is first, since it may lead to more objects, which the older ones then take in at once.
    deferred: BinaryHeap<(usize, Reverse<usize>)>,
}

pub(super) fn solve(model: &Model, deadline: Deadline) -> Option<Solver<'_>> {
    let (drafts, by_context, values, cells, traps, tests) = Default::default();
    let (users, uses, readers, subtypes, pending, deferred) = Default::default();
    let null = (TypeId(u32::MAX), None, None);
    let types = (0..model.types.len()).map(|at| (TypeId::at(at), None, None));
    let mut solver = Solver {
        model,
        drafts,
        by_context,
        budget: 20_000 + 4 * model.commands().count(),
        may_block: model.blockers(),
        values,
        cells,
        objects: [null].into_iter().chain(types).collect(),
        traps,
        tests,
        users,
        uses,
        readers,
        constants: contents_of_constants(model),
        subtypes,
        pending,
        deferred,
    };
    solver.draft(Context::plain(model.start, Mode::Open), 0);
    for predicate in &model.predicates {
        let test = predicate.test.map(|id| solver.draft(Context::plain(id, Mode::Test), 0));
        solver.tests.push(test);
    }
    for round in 0usize.. {
        if solver.pending.is_empty() && solver.deferred.is_empty() {
            solver.end_pure_calls();
        }
        let Some(site) = solver.next() else { break };
        (round % 4096 != 0 || !deadline.has_passed()).then_some(())?;
        solver.drafts[site.instance].is_queued[site.at] = false;
        solver.evaluate(site);
    }
    Some(solver)
}

fn contents_of_constants(model: &Model) -> FxHashMap<Cell, Value> {
    let mut all = FxHashMap::<_, Value>::default();
    let mut add =
        |cell, literal| all.entry(cell).or_default().join(&Value::of_literal(literal, model));
    for constant in &model.constants {
        let object = value::constant(constant.ty);
        match &constant.content {
            Content::Fields(all) => all
                .iter()
                .for_each(|&(field, literal)| _ = add(Cell::Field(object, field), literal)),
            Content::Elements(all) => {
                add(Cell::Length(object), Operand::Int(all.len() as i32));
                all.iter().for_each(|&element| _ = add(Cell::Elements(object), element));
            }
        }
    }
    for command in model.commands() {
        let Op::Intern(ty) = command.op else { continue };
        for (field, at) in
            model.fields.iter().zip(0..).filter(|(field, _)| model.is_subtype(ty, field.owner))
        {
            let cell = Cell::Field(value::constant(ty), FieldId(at));
            add(cell, Operand::integer(1, field.scalar.kind()));
        }
    }
    all
}

impl Solver<'_> {
    fn next(&mut self) -> Option<Site> {
        let site = |(instance, Reverse(at))| Site { instance, at };
        self.pending.pop_front().or_else(|| self.deferred.pop().map(site))
    }

    /// A pure call that cannot return is left out if nothing needs its result, so control goes on.
    fn end_pure_calls(&mut self) {
        for at in 0..self.drafts.len() {
            let (procedure, result) =
                (&self.model[self.drafts[at].context.id], self.drafts[at].first);
            if procedure.is_pure && self.values[result].is_empty() {
                let zero = procedure
                    .code
                    .result
                    .map_or(Operand::Int(0), |scalar| Operand::zero(scalar.kind()));
                self.join(result, &Value::of_literal(zero, self.model));
            }
        }
    }

    pub fn draft(&mut self, context: Context, chain: u8) -> usize {
        if let Some(&known) = self.by_context.get(&context) {
            return known;
        }
        let (code, instance) = (&self.model[context.id].code, self.drafts.len());
        let readers = self.readers.entry(context.id).or_insert_with(|| {
            let mut all = vec![SmallVec::new(); code.locals.len()];
            for (command, at) in code.commands.iter().zip(0..) {
                command.reads().for_each(|local| all[local.index()].push(at));
            }
            all.into()
        });
        let (size, readers) = (code.commands.len(), readers.clone());
        let first = self.add_nodes(2 + code.locals.len());
        let (steps, is_queued) = (vec![Step::default(); size], vec![false; size]);
        self.drafts.push(Draft { context, chain, first, steps, is_queued, readers });
        self.by_context.insert(context, instance);
        self.budget = self.budget.saturating_sub(size);
        self.reach(Site { instance, at: 0 });
        instance
    }

    fn add_nodes(&mut self, count: usize) -> Node {
        self.values.resize_with(self.values.len() + count, Value::default);
        self.users.resize_with(self.values.len(), SmallVec::new);
        self.values.len() - count
    }

    pub fn step(&mut self, site: Site) -> &mut Step {
        &mut self.drafts[site.instance].steps[site.at]
    }

    pub fn reach(&mut self, site: Site) {
        if !std::mem::replace(&mut self.step(site).is_reached, true) {
            self.drafts[site.instance].is_queued[site.at] = true;
            self.pending.push_back(site);
        }
    }

    fn enqueue(&mut self, site: Site) {
        let draft = &mut self.drafts[site.instance];
        if draft.steps[site.at].is_reached
            && !std::mem::replace(&mut draft.is_queued[site.at], true)
        {
            let mut reads = self.model[draft.context.id].code.commands[site.at].reads();
            match reads
                .any(|local| self.values[draft.first + 2 + local.index()].objects.len() > MANY)
            {
                true => self.deferred.push((site.instance, Reverse(site.at))),
                false => self.pending.push_back(site),
            }
        }
    }

    /// The command is evaluated again when the node grows.
    pub fn watch(&mut self, site: Site, node: Node) -> Value {
        let user = (site.instance as u32, site.at as u32);
        if self.uses.insert((node as u32, user.0, user.1)) {
            self.users[node].push(user);
        }
        self.values[node].clone()
    }

    pub fn join(&mut self, node: Node, value: &Value) {
        if self.values[node].join(value) {
            for at in 0..self.users[node].len() {
                let (instance, at) = self.users[node][at];
                self.enqueue(Site { instance: instance as usize, at: at as usize });
            }
        }
    }

    pub fn assign(&mut self, instance: usize, local: usize, value: &Value) {
        if self.values[self.drafts[instance].first + 2 + local].join(value) {
            for &at in &self.drafts[instance].readers.clone()[local] {
                self.enqueue(Site { instance, at: at as usize });
            }
        }
    }

    pub fn operand(&self, instance: usize, operand: Operand) -> Value {
        match operand.local() {
            Some(local) => self.values[self.drafts[instance].first + 2 + local.index()].clone(),
            None => Value::of_literal(operand, self.model),
        }
    }

    pub fn cell(&mut self, cell: Cell) -> Node {
        if let Some(&known) = self.cells.get(&cell) {
            return known;
        }
        let (model, node) = (self.model, self.add_nodes(1));
        let zero = |scalar: crate::program::bir::Scalar| Operand::zero(scalar.kind());
        let initial = match cell {
            Cell::Field(object, field) if self.is_assigned_at_once(object, field) => None,
            Cell::Field(_, field) => Some(zero(model[field].scalar)),
            Cell::Elements(array) => model[self.type_of(array)].element().map(zero),
            Cell::Global(id) => model[id].initial.or(Some(zero(model[id].scalar))),
            _ => None,
        };
        self.values[node] = self.constants.remove(&cell).unwrap_or_default();
        initial
            .into_iter()
            .for_each(|literal| _ = self.values[node].join(&Value::of_literal(literal, model)));
        if let Cell::Monitor(_) = cell {
            self.values[node].number = Number::Is(0);
        }
        self.cells.insert(cell, node);
        node
    }

    /// Whether a field gets a value straight after its object is allocated, so that no one sees its zero.
    fn is_assigned_at_once(&self, object: Object, field: FieldId) -> bool {
        let Some((id, at)) = self.objects[object as usize].1 else { return false };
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
        self.objects[object as usize].0
    }

    /// Null is of no type.
    pub fn is(&mut self, object: Object, ty: TypeId) -> bool {
        let (model, actual) = (self.model, self.type_of(object));
        object != super::NULL
            && (actual == ty
                || *self
                    .subtypes
                    .entry((actual, ty))
                    .or_insert_with(|| model.is_subtype(actual, ty)))
    }
}
