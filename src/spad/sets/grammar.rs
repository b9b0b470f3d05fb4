//! Sets in a normal form: each is a union of processes, of chains and of groups of two other sets.
//!
//! As a part of another, a set stands for its members other than `0`, and it has such a member.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::base::graph::components;
use crate::spad::system::{Joint, Node, NodeId, ProcessId, System};
use crate::spad::{Budgeted, Intern, Interner, Stop};

/// The most alternatives that the sets of one grammar may have together.
const MAX_SIZE: usize = 2_000_000;
/// A longer list is halved, so that the grammar stays shallow.
const SHORT_LIST: usize = 16;

pub(crate) type SetId = u32;
pub(crate) type Pair = (SetId, SetId);

#[derive(Clone, Debug, Default)]
pub(crate) struct Set {
    /// Each list ascends.
    lists: Vec<Rc<[ProcessId]>>,
    pub chains: Vec<Pair>,
    pub groups: Vec<Pair>,
    pub has_nil: bool,
    /// Whether it is known to have every term but `0`.
    pub is_any: bool,
}

impl Set {
    pub fn has_process(&self, process: ProcessId) -> bool {
        self.lists.iter().any(|list| list.binary_search(&process).is_ok())
    }

    pub fn has_processes(&self) -> bool {
        !self.lists.is_empty()
    }

    pub fn processes(&self) -> impl Iterator<Item = ProcessId> {
        self.lists.iter().flat_map(|list| list.iter().copied())
    }

    pub fn pairs(&self, joint: Joint) -> &[Pair] {
        if joint == Joint::Chain { &self.chains } else { &self.groups }
    }

    pub fn is_empty(&self) -> bool {
        !self.has_nil && !self.has_processes() && self.chains.is_empty() && self.groups.is_empty()
    }

    fn parts(&self) -> impl Iterator<Item = SetId> {
        self.chains.iter().chain(&self.groups).flat_map(|&(a, b)| [a, b])
    }
}

#[derive(Debug)]
pub(crate) struct Grammar {
    sets: Vec<Set>,
    /// For each set, the node that it is a part of.
    origins: Vec<NodeId>,
}

impl Grammar {
    pub const ROOT: SetId = 0;

    /// The grammar of the union of `roots`.
    pub fn new(system: &System, roots: &[NodeId]) -> Budgeted<Self> {
        let (sets, known) = Default::default();
        let mut draft = Draft { system, sets, known, size: 0, any: None };
        for node in system.below(roots, |_| true) {
            let id = draft.add(node, RawSet::default());
            draft.known.insert(node, id);
        }
        for id in 0..draft.sets.len() {
            draft.translate(id)?;
        }
        let units = roots.iter().map(|root| draft.known[root]).collect();
        let root =
            draft.add(roots.first().copied().unwrap_or(0), RawSet { units, ..RawSet::default() });
        draft.settle();
        draft.normalise(root)
    }

    pub fn len(&self) -> usize {
        self.sets.len()
    }

    pub fn get(&self, id: SetId) -> &Set {
        &self.sets[id as usize]
    }

    pub fn origin(&self, id: SetId) -> NodeId {
        self.origins[id as usize]
    }

    pub fn all(&self) -> impl Iterator<Item = (SetId, &Set)> {
        (0..).zip(&self.sets)
    }

    /// `root` and the sets that it is made of.
    pub fn below(&self, root: SetId) -> Interner<SetId> {
        let mut seen = Interner::from_iter([root]);
        for position in 0.. {
            let Some(&id) = seen.get_index(position) else { break };
            seen.extend(self.get(id).parts());
        }
        seen
    }

    pub fn processes_below(&self, root: SetId) -> impl Iterator<Item = ProcessId> {
        self.below(root).into_iter().flat_map(|id| self.get(id).processes())
    }

    /// The strongly connected components of the sets, through these joints, each after its parts.
    pub fn cycles(&self, joints: &[Joint]) -> Vec<Vec<SetId>> {
        let edges = self.all().flat_map(|(id, set)| {
            let pairs = joints.iter().flat_map(|&joint| set.pairs(joint));
            pairs.flat_map(move |&(a, b)| [a, b]).map(move |part| (id as usize, part as usize))
        });
        let ids = |cycle: Vec<usize>| cycle.into_iter().map(|id| id as SetId).collect();
        components(self.len(), edges).into_iter().map(ids).collect()
    }

    /// The root, and the parts of each `joint`: the sets in which whole terms are looked for.
    pub fn parts_of(&self, joint: Joint) -> Interner<SetId> {
        let parts = self.sets.iter().flat_map(|set| set.pairs(joint)).flat_map(|&(a, b)| [a, b]);
        [Self::ROOT].into_iter().chain(parts).collect()
    }
}

/// A set that may include others whole, and whose parts may be empty or have `0`.
#[derive(Default)]
struct RawSet {
    set: Set,
    units: Vec<SetId>,
    has_other: bool,
    origin: NodeId,
}

struct Draft<'a> {
    system: &'a System,
    sets: Vec<RawSet>,
    known: FxHashMap<NodeId, SetId>,
    size: usize,
    any: Option<SetId>,
}

impl Draft<'_> {
    fn add(&mut self, origin: NodeId, raw: RawSet) -> SetId {
        self.sets.push(RawSet { origin, ..raw });
        self.sets.len() as SetId - 1
    }

    fn grow(&mut self, alternatives: usize) -> Budgeted<()> {
        self.size += alternatives;
        if self.size > MAX_SIZE { Err(Stop::TooLarge) } else { Ok(()) }
    }

    fn translate(&mut self, id: usize) -> Budgeted<()> {
        let origin = self.sets[id].origin;
        let node = self.system.node(origin);
        let parts: Vec<_> = node.parts().iter().map(|part| self.known[part]).collect();
        let mut raw = RawSet { origin, ..RawSet::default() };
        match node {
            Node::Any => (raw.set.has_nil, raw.units) = (true, vec![self.any(origin)]),
            Node::Processes(list) if list.is_empty() => {}
            Node::Processes(list) => raw.set.lists.push(list.iter().copied().collect()),
            Node::Joined(Joint::Union, _) => raw.units = parts,
            Node::Joined(Joint::Active, _) => raw.units.push(self.active(&parts, origin)?),
            Node::Joined(..) if parts.is_empty() => raw.set.has_nil = true,
            Node::Joined(joint, _) => raw.units.push(self.list(*joint, &parts, origin)),
        }
        self.sets[id] = raw;
        Ok(())
    }

    /// Every term but `0`.
    fn any(&mut self, origin: NodeId) -> SetId {
        self.any.unwrap_or_else(|| {
            let any = self.sets.len() as SetId;
            let all: Rc<[_]> = (0..self.system.processes.len() as ProcessId).collect();
            let lists = if all.is_empty() { Vec::new() } else { vec![all] };
            let (chains, groups) = (vec![(any, any)], vec![(any, any)]);
            let set = Set { lists, chains, groups, has_nil: false, is_any: true };
            self.any = Some(any);
            self.add(origin, RawSet { set, ..RawSet::default() })
        })
    }

    fn list(&mut self, joint: Joint, parts: &[SetId], origin: NodeId) -> SetId {
        if let [only] = parts {
            return *only;
        }
        let (left, right) =
            parts.split_at(if parts.len() > SHORT_LIST { parts.len() / 2 } else { 1 });
        let pair = (self.list(joint, left, origin), self.list(joint, right, origin));
        let mut raw = RawSet::default();
        if joint == Joint::Chain { &mut raw.set.chains } else { &mut raw.set.groups }.push(pair);
        self.add(origin, raw)
    }

    /// One set for each choice of the wanted processes, which a group may divide between its parts.
    fn active(&mut self, wanted: &[SetId], origin: NodeId) -> Budgeted<SetId> {
        self.grow(3usize.saturating_pow(wanted.len() as u32).min(MAX_SIZE + 1))?;
        let any = self.any(origin);
        let first = self.sets.len() as SetId - 1;
        for choice in 1..1u32 << wanted.len() {
            let this = first + choice;
            let mut raw = RawSet::default();
            (raw.set.chains, raw.set.groups) = (vec![(this, any)], vec![(this, any)]);
            if choice.is_power_of_two() {
                raw.units.push(wanted[choice.ilog2() as usize]);
            }
            let halves = (1..1 << choice.ilog2()).filter(|half| half & !choice == 0);
            raw.set.groups.extend(halves.map(|half| (first + half, this - half)));
            self.add(origin, raw);
        }
        Ok(self.sets.len() as SetId - 1)
    }

    /// Finds which sets have `0`, and which have another member.
    fn settle(&mut self) {
        // For each set, those that it is in, each with what stands beside it there.
        let mut users = vec![Vec::new(); self.sets.len()];
        for (id, raw) in self.sets.iter_mut().enumerate() {
            raw.has_other = raw.set.has_processes();
            raw.units.iter().for_each(|&unit| users[unit as usize].push((id, None)));
            for &(a, b) in raw.set.chains.iter().chain(&raw.set.groups) {
                users[a as usize].push((id, Some(b as usize)));
                users[b as usize].push((id, Some(a as usize)));
            }
        }
        let mut pending: Vec<_> = (0..self.sets.len()).collect();
        while let Some(part) = pending.pop() {
            for &(user, beside) in &users[part] {
                let has = |id: usize| (self.sets[id].set.has_nil, self.sets[id].has_other);
                let ((a_nil, a), (b_nil, b)) = (has(part), beside.map_or((true, false), has));
                let before @ (had_nil, had_other) = has(user);
                let after =
                    (had_nil || a_nil && b_nil, had_other || a && (b || b_nil) || a_nil && b);
                (self.sets[user].set.has_nil, self.sets[user].has_other) = after;
                pending.extend((after != before).then_some(user));
            }
        }
    }

    fn normalise(&mut self, root: SetId) -> Budgeted<Grammar> {
        let mut grammar = Grammar { sets: Vec::new(), origins: Vec::new() };
        let mut kept = Interner::from_iter([root]);
        while let Some(&id) = kept.get_index(grammar.len()) {
            let mut set = self.with_units(id)?;
            for (a, b) in set.chains.iter_mut().chain(&mut set.groups) {
                (*a, *b) = (kept.intern(*a) as SetId, kept.intern(*b) as SetId);
            }
            grammar.sets.push(set);
            grammar.origins.push(self.sets[id as usize].origin);
        }
        Ok(grammar)
    }

    /// A set with the alternatives of all that it includes, which is also what stands beside a `0`.
    fn with_units(&mut self, id: SetId) -> Budgeted<Set> {
        let get = |id: SetId| &self.sets[id as usize];
        let mut all = Set { has_nil: get(id).set.has_nil, ..Set::default() };
        let mut included = Interner::from_iter([id]);
        for position in 0.. {
            let Some(&unit) = included.get_index(position) else { break };
            let RawSet { set, units, has_other, .. } = get(unit);
            if set.is_any && *has_other {
                return Ok(Set { has_nil: all.has_nil, ..set.clone() });
            }
            included.extend(units);
            all.lists.extend(set.lists.iter().cloned());
            for (pairs, kept) in [(&set.chains, &mut all.chains), (&set.groups, &mut all.groups)] {
                for &(a, b) in pairs {
                    included.extend(get(a).set.has_nil.then_some(b));
                    included.extend(get(b).set.has_nil.then_some(a));
                    kept.extend((get(a).has_other && get(b).has_other).then_some((a, b)));
                }
            }
        }
        self.grow(included.len() + all.chains.len() + all.groups.len())?;
        Ok(all)
    }
}
