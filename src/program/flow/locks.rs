//! Must-hold lockset analysis: which monitors a thread certainly holds at each command.
//!
//! It understands only block-structured locking, where a procedure gives back what it takes, in the
//! reverse order. Any other monitor is *unstructured*, and never counts as held.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Cell, Flow, Number, Object, Site, loops};
use crate::program::bir::{Builtin, Code, Local, Op, Operand};

/// A monitor that is certainly held, by what stands for it in one instance.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Held {
    /// What a local refers to that is assigned only once.
    Named(Operand),
    /// An object that is allocated only once.
    Singleton(Object),
}

/// The `lock` commands whose monitors an instance has not given back yet, the innermost last.
type Nest = SmallVec<[u32; 2]>;

#[derive(Default)]
pub(crate) struct Locks {
    /// For each instance that locks, and gives back in the reverse order, the nest before each command.
    nests: FxHashMap<usize, Vec<Nest>>,
    /// What every caller of an instance holds.
    inherited: Vec<Option<SmallVec<[Held; 2]>>>,
    /// The monitors that are taken or given back in another way.
    unstructured: FxHashSet<Object>,
    singletons: FxHashSet<Object>,
}

/// What an operand is a copy of, if that always has the same value.
fn origin(code: &Code, mut operand: Operand) -> Option<Operand> {
    let mut settled = None;
    for _ in 0..4 {
        let Some(local) = operand.local() else { return Some(operand) };
        let mut sources = code.commands.iter().filter(|command| command.to == Some(local));
        let is_given = local.index() < code.parameters
            || code.catches.iter().flatten().any(|handler| handler.to == local);
        match (sources.next(), sources.next(), is_given) {
            (Some(source), None, false) if source.op == Op::Copy => {
                (settled, operand) = (Some(operand), source.operands[0])
            }
            (Some(_), None, false) | (None, _, true) => return Some(operand),
            _ => break,
        }
    }
    settled
}

/// What stands for the monitor of a `lock` command. A compiler copies it just before.
fn name(code: &Code, at: usize) -> Option<Operand> {
    let operand = code.commands[at].operands[0];
    let copy = at.checked_sub(1).map(|at| &code.commands[at]);
    let copy = copy.filter(|command| {
        command.op == Op::Copy && command.operands[0] == operand && !code.is_target(at)
    });
    origin(code, operand).or_else(|| origin(code, copy?.to?.into()))
}

fn nests(flow: &Flow, instance: usize) -> Option<Vec<Nest>> {
    let code = flow.code(instance);
    let (mut all, mut pending) = (vec![None; code.commands.len()], vec![(0, Nest::new())]);
    while let Some((at, before)) = pending.pop() {
        let (site, command) = (Site { instance, at }, &code.commands[at]);
        if let Some(known) = all[at].replace(before.clone()) {
            (known == before).then_some(())?;
            continue;
        }
        let (mut after, names) =
            (before.clone(), || before.iter().map(|&lock| name(code, lock as usize)));

        if flow.is_any(site, &[Builtin::Lock]) {
            name(code, at)?;
            after.push(at as u32);
        } else if flow.is_any(site, &[Builtin::Unlock]) {
            // It cannot trap, then.
            (name(code, after.pop()? as usize) == origin(code, command.operands[0]))
                .then_some(())?;
            pending.push((at + 1, after));
            continue;
        }
        let renames = command.to.is_some_and(|to| names().any(|name| name == Some(to.into())));
        (!renames && (!flow.is_exit(site) || before.is_empty())).then_some(())?;
        for next in flow.successors(site) {
            pending.push((next.at, if next.is_thrown { &before } else { &after }.clone()));
        }
    }
    Some(all.into_iter().map(Option::unwrap_or_default).collect())
}

/// The objects that stand for at most one each.
fn singletons(flow: &Flow) -> FxHashSet<Object> {
    let mut looping = FxHashMap::default();
    let mut is_in_loop = |site: Site| {
        let members = || loops::loops_of(flow, site.instance).concat();
        looping.entry(site.instance).or_insert_with(members).contains(&site.at)
    };
    let mut runs_once = |mut site: Site| {
        for _ in 0..100 {
            let is_once = |&caller: &Site| matches!(flow.command(caller).op, Op::Once(_));
            let callers = flow.calls.callers(site.instance);
            match *callers {
                _ if is_in_loop(site) => break,
                [] => return site.instance == 0,
                [first, ..] if is_once(&first) => return callers.iter().all(is_once),
                [only] if site.instance != 0 => site = only,
                _ => break,
            }
        }
        false
    };
    let mut sites = FxHashMap::<_, Vec<_>>::default();
    for site in flow.sites() {
        let locked = flow.step(site).made.iter().filter(|&&object| flow.is_locked(object));
        locked.for_each(|&object| sites.entry(object).or_default().push(site));
    }
    sites.retain(|_, sites| sites.len() == 1 && runs_once(sites[0]));
    sites.into_keys().collect()
}

impl Flow<'_> {
    /// Whether any command takes its monitor.
    pub fn is_locked(&self, object: Object) -> bool {
        self.cells.get(&Cell::Monitor(object)).is_some_and(|value| value.number == Number::Any)
    }
}

impl Locks {
    pub(super) fn new(flow: &Flow) -> Self {
        let inherited = vec![None; flow.instances.len()];
        let mut locks = Self { inherited, singletons: singletons(flow), ..Self::default() };
        for instance in 0..flow.instances.len() {
            let is_locking = |&site: &Site| flow.is_any(site, &[Builtin::Lock, Builtin::Unlock]);
            let locking = flow.sites_of(instance).filter(is_locking);
            match locking.clone().next().map(|_| nests(flow, instance)) {
                Some(Some(all)) => _ = locks.nests.insert(instance, all),
                _ => locks.unstructured.extend(locking.flat_map(|site| flow.referents(site, 0))),
            }
        }
        let roots = flow.traps.iter().map(|handler| handler.instance).chain([0]);
        let mut pending: Vec<_> = roots.map(|root| (root, SmallVec::new())).collect();
        while let Some((instance, mut held)) = pending.pop() {
            let known = &mut locks.inherited[instance];
            held.retain(|monitor| known.as_ref().is_none_or(|known| known.contains(monitor)));
            if known.as_ref().is_none_or(|known| known.len() > held.len()) {
                *known = Some(held);
                for site in flow.sites_of(instance) {
                    let passed = |callee| (callee, locks.passed_on(flow, site, callee));
                    pending.extend(flow.callees(site).map(passed));
                }
            }
        }
        locks
    }

    /// The `lock` commands of its own instance within which a command lies.
    pub fn enclosing(&self, site: Site) -> impl Iterator<Item = Site> {
        let nest = self.nests.get(&site.instance).map_or(&[][..], |nests| &nests[site.at]);
        nest.iter().map(move |&at| Site { at: at as usize, ..site })
    }

    pub fn is_unstructured(&self, object: Object) -> bool {
        self.unstructured.contains(&object)
    }

    fn singleton(&self, flow: &Flow, site: Site, position: usize) -> Option<Held> {
        match flow.referents(site, position)[..] {
            [only] if self.singletons.contains(&only) => Some(Held::Singleton(only)),
            _ => None,
        }
    }

    fn held(&self, flow: &Flow, site: Site) -> SmallVec<[Held; 2]> {
        let mut all = self.inherited[site.instance].clone().unwrap_or_default();
        let is_structured = |object| !self.is_unstructured(object);
        let counts = |&lock: &Site| flow.referents(lock, 0).into_iter().all(is_structured);
        for lock in self.enclosing(site).filter(counts) {
            all.extend(name(flow.code(site.instance), lock.at).map(Held::Named));
            all.extend(self.singleton(flow, lock, 0));
        }
        // A thread that waits has let go.
        let waits = |other: Site| flow.is_any(other, &[Builtin::Enlist]) && other.at != site.at;
        if !all.is_empty() && flow.sites_of(site.instance).any(waits) {
            all.clear();
        }
        all
    }

    fn is_among(&self, flow: &Flow, site: Site, position: usize, held: &[Held]) -> bool {
        let named = || origin(flow.code(site.instance), flow.command(site).operands[position]);
        let monitors = || [named().map(Held::Named), self.singleton(flow, site, position)];
        !held.is_empty() && monitors().iter().flatten().any(|monitor| held.contains(monitor))
    }

    fn passed_on(&self, flow: &Flow, site: Site, callee: usize) -> SmallVec<[Held; 2]> {
        let mut held = self.held(flow, site);
        held.retain(|_| !matches!(flow.command(site).op, Op::Spawn(_) | Op::Mark(..)));
        let parameters =
            (0..flow.code(callee).parameters).filter(|&at| self.is_among(flow, site, at, &held));
        let named = parameters.map(|at| Held::Named(Local::at(at).into()));
        let singletons = held.iter().filter(|monitor| matches!(monitor, Held::Singleton(_)));
        named.chain(singletons.copied()).collect()
    }

    /// Whether the monitor of a command's first operand is held, unless that is null.
    pub fn holds(&self, flow: &Flow, site: Site) -> bool {
        self.is_among(flow, site, 0, &self.held(flow, site))
    }

    /// Whether one and the same monitor is held at each of these commands.
    pub(super) fn share_one(&self, flow: &Flow, sites: impl Iterator<Item = Site>) -> bool {
        let common = sites.map(|site| self.held(flow, site)).reduce(|mut common, held| {
            common.retain(|monitor| held.contains(monitor));
            common
        });
        let is_one =
            |held: &Held| matches!(held, Held::Singleton(_) | Held::Named(Operand::Constant(_)));
        common.is_some_and(|common| common.iter().any(is_one))
    }

    /// Whether that very operand has been locked, and so is not null.
    pub(super) fn has_locked(&self, flow: &Flow, site: Site) -> bool {
        let mut held = self.held(flow, site);
        held.retain(|monitor| matches!(monitor, Held::Named(_)));
        let inherits_none = self.inherited[site.instance].as_ref().is_none_or(SmallVec::is_empty);
        inherits_none && self.is_among(flow, site, 0, &held)
    }
}
