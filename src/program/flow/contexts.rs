//! Which calls of a procedure are told apart: those on different objects (object sensitivity:
//! Milanova, Rountev and Ryder, TOSEM 2005), and those of a small procedure from different commands.

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::points_to::{Allocation, Place, PointsTo};
use super::solver::Lattice;
use super::{Flow, Instance, Mode, NULL, Object, ObjectKind, Site, TrapHandler};
use crate::program::bir::{Kind, Local, Op, ProcId};

/// The most commands of a procedure that is told apart by its caller, and the most such calls in a row.
const SMALL: usize = 60;
const LONGEST_CHAIN: u8 = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Context {
    pub id: ProcId,
    pub mode: Mode,
    receiver: Option<Object>,
    caller: Option<Site>,
}

impl Context {
    pub fn plain(id: ProcId, mode: Mode) -> Self {
        Self { id, mode, receiver: None, caller: None }
    }
}

impl<'m> PointsTo<'m> {
    /// The instance that a command calls, for one object of its first operand.
    pub fn callee(&mut self, site: Site, id: ProcId, receiver: Option<Object>) -> usize {
        let (caller, callee) = (&self.drafts[site.instance], &self.model[id]);
        let mode = match (&self.code(site.instance).commands[site.at].op, caller.context.mode) {
            // It has one instance, since it runs once.
            (Op::Once(_), _) => return self.draft(Context::plain(id, Mode::Open), 0),
            (Op::Mark(..), _) => {
                let test = Context { caller: Some(site), ..Context::plain(id, Mode::Test) };
                return self.draft(test, 0);
            }
            (Op::Spawn(_), _) => Mode::Open,
            (Op::Call(_), _) if callee.is_pure => Mode::Pure,
            (_, Mode::Open) if callee.is_atomic && self.may_block[id.index()] => Mode::Guard,
            (_, Mode::Open) if callee.is_atomic => Mode::Atomic,
            (_, mode) => mode,
        };
        let (code, plain) = (&callee.code, Context::plain(id, mode));
        let parameters = code.locals[..code.parameters].iter().map(|local| local.scalar);
        // A receiver tells objects apart well enough, but not numbers.
        let wants_site = receiver.is_none_or(|object| object == NULL)
            || parameters.chain(code.result).any(|scalar| scalar.kind() != Kind::Ref);
        let is_apart = wants_site && code.commands.len() <= SMALL && caller.chain < LONGEST_CHAIN;
        let (context, chain) = match mode {
            Mode::Pure => (plain, 0),
            _ if is_apart => (Context { receiver, caller: Some(site), ..plain }, caller.chain + 1),
            _ => (Context { receiver, ..plain }, if wants_site { caller.chain } else { 0 }),
        };
        let is_known = self.by_context.contains_key(&context);
        self.draft(if is_known || self.budget > 0 { context } else { plain }, chain)
    }

    /// What tells an instance's objects from those of the procedure's other instances.
    pub fn heap_context(&self, instance: usize) -> Option<Place> {
        let Context { receiver, caller, .. } = self.drafts[instance].context;
        let allocated_at = receiver.and_then(|object| self.objects[object as usize].place);
        allocated_at.or(caller.map(|site| self.place(site)))
    }

    /// Puts the drafts of a procedure that one command calls into one class, whose representative gets
    /// all their steps.
    fn unify_callees(&mut self) -> UnionFind<usize> {
        let count = self.drafts.len();
        let (mut classes, mut pending) = (UnionFind::new(count), Vec::from_iter(0..count));
        while let Some(caller) = pending.pop() {
            let mut pairs = Vec::new();
            for step in self.drafts[caller].steps.iter().filter(|step| step.callees.len() > 1) {
                let mut firsts = FxHashMap::default();
                for callee in step.callees.iter().map(|&callee| callee as usize) {
                    let first = firsts.entry(self.drafts[callee].context.id).or_insert(callee);
                    pairs.push((*first, callee));
                }
            }
            for (first, second) in pairs {
                let (first, second) = (classes.find_mut(first), classes.find_mut(second));
                if classes.union(first, second) {
                    let kept = classes.find_mut(first);
                    let gone = std::mem::take(&mut self.drafts[first + second - kept].steps);
                    let steps = self.drafts[kept].steps.iter_mut();
                    steps.zip(gone).for_each(|(step, other)| step.absorb(other));
                    pending.push(kept);
                }
            }
        }
        classes
    }

    /// Merges drafts until each command calls at most one instance of each procedure.
    pub fn into_flow(mut self) -> Flow<'m> {
        let mut classes = self.unify_callees();
        let mut numbers = vec![usize::MAX; self.drafts.len()];
        let mut instances = Vec::<Instance>::new();
        for draft in 0..self.drafts.len() {
            let class = classes.find_mut(draft);
            if numbers[class] == usize::MAX {
                numbers[class] = instances.len();
                let Context { id, mode, .. } = self.drafts[draft].context;
                let values = vec![Default::default(); self.code(draft).locals.len()];
                let steps = std::mem::take(&mut self.drafts[class].steps);
                instances.push(Instance { id, mode, values, steps });
            }
            numbers[draft] = numbers[class];
            for (at, value) in instances[numbers[draft]].values.iter_mut().enumerate() {
                value.join(self.solver.local(draft, Local::at(at)));
            }
        }
        for step in instances.iter_mut().flat_map(|instance| &mut instance.steps) {
            step.callees.iter_mut().for_each(|callee| *callee = numbers[*callee as usize] as u32);
            step.callees.sort_unstable();
            step.callees.dedup();
        }
        let handler = |old: &TrapHandler| TrapHandler { instance: numbers[old.instance], ..*old };
        let kind =
            |made: &Allocation| ObjectKind { ty: made.ty, is_constant: made.place.is_none() };
        let cells = self.cells.iter();
        Flow {
            model: self.model,
            ranges: instances.iter().map(|_| Default::default()).collect(),
            instances,
            traps: self.traps.iter().map(handler).collect(),
            tests: self.tests.iter().map(|test| test.map(|draft| numbers[draft])).collect(),
            objects: self.objects.iter().map(kind).collect(),
            cells: cells.map(|(&cell, &found)| (cell, self.solver.value(found).clone())).collect(),
            calls: Default::default(),
            locks: Default::default(),
            shared: Default::default(),
        }
    }
}
