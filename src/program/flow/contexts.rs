//! Which calls of a procedure are told apart: those on different objects, and those of a small
//! procedure from different commands.

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::solver::{Place, Solver};
use super::{Flow, Instance, Mode, NULL, Object, Site, Step};
use crate::program::bir::{Kind, Op, ProcId};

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

impl Solver<'_> {
    /// The instance that a command calls, for one object of its first operand.
    pub fn callee(&mut self, site: Site, id: ProcId, receiver: Option<Object>) -> usize {
        let (caller, callee) = (&self.drafts[site.instance], &self.model[id]);
        let mode =
            match (&self.model[caller.context.id].code.commands[site.at].op, caller.context.mode) {
                // It has one instance, since it runs once.
                (Op::Once(_), _) => return self.draft(Context::plain(id, Mode::Open), 0),
                (Op::Mark(..), _) => {
                    return self.draft(
                        Context { caller: Some(site), ..Context::plain(id, Mode::Test) },
                        0,
                    );
                }
                (Op::Spawn(_), _) => Mode::Open,
                (Op::Call(_), _) if callee.is_pure => Mode::Pure,
                (_, Mode::Open) if callee.is_atomic && self.may_block[id.index()] => Mode::Guard,
                (_, Mode::Open) if callee.is_atomic => Mode::Atomic,
                (_, mode) => mode,
            };
        let (code, plain) = (&callee.code, Context::plain(id, mode));
        let passed =
            code.locals[..code.parameters].iter().map(|local| local.scalar).chain(code.result);
        let is_worth_it = receiver.is_none_or(|object| object == NULL)
            || passed.into_iter().any(|scalar| scalar.kind() != Kind::Ref);
        let is_apart = is_worth_it && code.commands.len() <= SMALL && caller.chain < LONGEST_CHAIN;
        let (context, chain) = match mode {
            Mode::Pure => (plain, 0),
            _ if is_apart => (Context { receiver, caller: Some(site), ..plain }, caller.chain + 1),
            _ => (Context { receiver, ..plain }, if is_worth_it { caller.chain } else { 0 }),
        };
        let is_known = self.by_context.contains_key(&context);
        self.draft(if is_known || self.budget > 0 { context } else { plain }, chain)
    }

    /// What tells an instance's objects from those of the procedure's other instances.
    pub fn owner(&self, instance: usize) -> Option<Place> {
        let Context { receiver, caller, .. } = self.drafts[instance].context;
        let called_at = caller.map(|site| (self.drafts[site.instance].context.id, site.at));
        receiver.and_then(|object| self.objects[object as usize].1).or(called_at)
    }
}

fn absorb(kept: &mut Step, other: Step) {
    fn extend<A: smallvec::Array<Item: PartialEq>>(
        kept: &mut smallvec::SmallVec<A>,
        other: smallvec::SmallVec<A>,
    ) {
        other.into_iter().for_each(|item| kept.extend((!kept.contains(&item)).then_some(item)));
    }
    kept.is_reached |= other.is_reached;
    kept.throws_out |= other.throws_out;
    extend(&mut kept.next, other.next);
    extend(&mut kept.handlers, other.handlers);
    extend(&mut kept.traps, other.traps);
    extend(&mut kept.callees, other.callees);
    extend(&mut kept.made, other.made);
}

/// Makes one of the instances of a procedure that one command calls.
pub(super) fn merge(mut solver: Solver<'_>) -> Flow<'_> {
    let count = solver.drafts.len();
    let (mut classes, mut pending) = (UnionFind::<usize>::new(count), Vec::from_iter(0..count));
    while let Some(draft) = pending.pop() {
        let mut pairs = Vec::new();
        for step in &solver.drafts[draft].steps {
            let mut firsts = FxHashMap::default();
            for callee in step
                .callees
                .iter()
                .map(|&callee| callee as usize)
                .filter(|_| step.callees.len() > 1)
            {
                pairs.push((
                    *firsts.entry(solver.drafts[callee].context.id).or_insert(callee),
                    callee,
                ));
            }
        }
        for (first, second) in pairs {
            let (first, second) = (classes.find_mut(first), classes.find_mut(second));
            if classes.union(first, second) {
                let kept = classes.find_mut(first);
                let gone = first + second - kept;
                let steps = std::mem::take(&mut solver.drafts[gone].steps);
                solver.drafts[kept]
                    .steps
                    .iter_mut()
                    .zip(steps)
                    .for_each(|(step, other)| absorb(step, other));
                pending.push(kept);
            }
        }
    }
    let (mut numbers, mut instances) = (vec![usize::MAX; count], Vec::<Instance>::new());
    for at in 0..count {
        let (class, Context { id, mode, .. }) = (classes.find_mut(at), solver.drafts[at].context);
        let locals = solver.model[id].code.locals.len();
        if numbers[class] == usize::MAX {
            numbers[class] = instances.len();
            let (values, steps) =
                (vec![Default::default(); locals], std::mem::take(&mut solver.drafts[class].steps));
            instances.push(Instance { id, mode, values, steps, callers: Vec::new() });
        }
        numbers[at] = numbers[class];
        let values = &solver.values[solver.drafts[at].first + 2..];
        instances[numbers[at]]
            .values
            .iter_mut()
            .zip(values)
            .for_each(|(value, other)| _ = value.join(other));
    }
    for step in instances.iter_mut().flat_map(|instance| &mut instance.steps) {
        step.callees.iter_mut().for_each(|callee| *callee = numbers[*callee as usize] as u32);
        step.callees.sort_unstable();
        step.callees.dedup();
    }
    let cells =
        solver.cells.iter().map(|(&cell, &node)| (cell, std::mem::take(&mut solver.values[node])));
    let mut flow = Flow {
        model: solver.model,
        ranges: instances.iter().map(|_| Default::default()).collect(),
        instances,
        traps: solver.traps.iter().map(|&(trap, draft)| (trap, numbers[draft])).collect(),
        tests: solver.tests.iter().map(|test| test.map(|draft| numbers[draft])).collect(),
        objects: solver.objects.iter().map(|&(ty, place, _)| (ty, place.is_none())).collect(),
        cells: cells.collect(),
        locks: Default::default(),
        shared: Default::default(),
    };
    super::control::note_callers(&mut flow);
    flow
}
