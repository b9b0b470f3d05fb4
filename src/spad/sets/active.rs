//! The `active(...)` alternatives of a set. It is enough to count a term's active processes, and to
//! match them with an alternative's operands.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::spad::system::{NodeId, ProcessId, System};
use crate::spad::{Budget, Budgeted, Intern, Interner};

/// Processes are of one kind if the same operands have them.
type Kind = u32;
/// The kinds ascend.
type ByKind = SmallVec<[(Kind, u32); 3]>;

/// How many active processes of each kind a term has, as far as it matters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Tally {
    Short(ByKind),
    /// Some alternative has all that it wants.
    Met,
}

impl Default for Tally {
    fn default() -> Self {
        Self::Short(SmallVec::new())
    }
}

#[derive(Debug, Default)]
pub(crate) struct Actives {
    /// For each alternative its operands, which ascend.
    pub wanted: Vec<Vec<usize>>,
    pub operands: Vec<Box<[ProcessId]>>,
    kind_of: FxHashMap<ProcessId, Kind>,
    kinds: Vec<KindUse>,
}

#[derive(Debug)]
struct KindUse {
    /// The operands that have this kind.
    operands: Vec<usize>,
    /// The most processes of it that an alternative can use.
    most: u32,
}

impl Actives {
    pub(super) fn new(system: &System, alternatives: &[NodeId]) -> Self {
        let (mut operands, mut wanted) = (Interner::default(), Vec::new());
        for &alternative in alternatives {
            let parts = system.node(alternative).parts().iter();
            let mut numbers: Vec<_> = parts.map(|&part| operands.intern(part)).collect();
            numbers.sort_unstable();
            wanted.push(numbers);
        }
        let operands: Vec<Box<[_]>> =
            operands.iter().map(|&node| system.node(node).processes().into()).collect();
        let mut homes = FxHashMap::<_, Vec<_>>::default();
        for (operand, processes) in operands.iter().enumerate() {
            processes.iter().for_each(|&process| homes.entry(process).or_default().push(operand));
        }
        let mut most = vec![0; operands.len()];
        for run in wanted.iter().flat_map(|alternative| alternative.chunk_by(|a, b| a == b)) {
            most[run[0]] = most[run[0]].max(run.len() as u32);
        }
        let mut kinds = Interner::default();
        let kind = |(process, home)| (process, kinds.intern(home) as Kind);
        let kind_of = homes.into_iter().map(kind).collect();
        let kind_use = |operands: Vec<usize>| KindUse {
            most: operands.iter().map(|&operand| most[operand]).sum(),
            operands,
        };
        let kinds = kinds.into_iter().map(kind_use).collect();
        Self { wanted, operands, kind_of, kinds }
    }

    pub(super) fn of_process(&self, process: ProcessId, budget: &mut Budget) -> Budgeted<Tally> {
        match self.kind_of.get(&process) {
            Some(&kind) => self.match_operands(ByKind::from_slice(&[(kind, 1)]), budget),
            None => Ok(Tally::default()),
        }
    }

    pub(super) fn sum(&self, a: &Tally, b: &Tally, budget: &mut Budget) -> Budgeted<Tally> {
        let (Tally::Short(a), Tally::Short(b)) = (a, b) else {
            return Ok(Tally::Met);
        };
        let mut sum = a.clone();
        for &(kind, count) in b {
            match sum.binary_search_by_key(&kind, |&(known, _)| known) {
                Ok(at) => {
                    let (_, total) = &mut sum[at];
                    *total = (*total + count).min(self.kinds[kind as usize].most);
                }
                Err(at) => sum.insert(at, (kind, count)),
            }
        }
        let is_known = sum == *a || sum == *b;
        if is_known { Ok(Tally::Short(sum)) } else { self.match_operands(sum, budget) }
    }

    fn match_operands(&self, counts: ByKind, budget: &mut Budget) -> Budgeted<Tally> {
        let homes = |kind: Kind| &*self.kinds[kind as usize].operands;
        let copies =
            |&(kind, count): &(Kind, u32)| std::iter::repeat_n(homes(kind), count as usize);
        let present: Vec<_> = counts.iter().flat_map(copies).collect();
        for wanted in self.wanted.iter().filter(|wanted| wanted.len() <= present.len()) {
            budget.spend(wanted.len() * present.len())?;
            let mut taken_by = vec![None; present.len()];
            let mut find = |&operand: &usize| {
                assign(operand, &present, &mut taken_by, &mut vec![false; present.len()])
            };
            if wanted.iter().all(&mut find) {
                return Ok(Tally::Met);
            }
        }
        Ok(Tally::Short(counts))
    }
}

/// Finds `operand` a process of its own, moving the others if it must: an augmenting path.
fn assign(
    operand: usize,
    present: &[&[usize]],
    taken_by: &mut [Option<usize>],
    tried: &mut [bool],
) -> bool {
    let suits = |process: usize| present[process].binary_search(&operand).is_ok();
    if let Some(free) = (0..present.len()).find(|&p| taken_by[p].is_none() && suits(p)) {
        taken_by[free] = Some(operand);
        return true;
    }
    (0..present.len()).filter(|&process| suits(process)).any(|process| {
        let is_freed = !std::mem::replace(&mut tried[process], true)
            && taken_by[process].is_some_and(|other| assign(other, present, taken_by, tried));
        if is_freed {
            taken_by[process] = Some(operand);
        }
        is_freed
    })
}
