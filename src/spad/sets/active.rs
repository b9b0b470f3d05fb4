//! The `active(...)` alternatives of a set, for which it is enough to count active processes.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::spad::Interner;
use crate::spad::meter::{Meter, Metered};
use crate::spad::system::{NodeId, ProcessId, System};

/// Processes are of one kind if the same operands have them.
type Kind = u32;

/// How many active processes of each kind a term has, as far as it matters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Census {
    Short(SmallVec<[(Kind, u32); 3]>),
    /// Some alternative has all that it wants.
    Met,
}

impl Default for Census {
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
    /// For each kind, the operands that have it, and the most that an alternative can use.
    kinds: Vec<(Vec<usize>, u32)>,
}

impl Actives {
    pub(super) fn new(system: &System, alternatives: &[NodeId]) -> Self {
        let (mut operands, mut wanted) = (Interner::default(), Vec::new());
        for &alternative in alternatives {
            let parts = system.node(alternative).parts().iter();
            let mut own: Vec<_> = parts.map(|&part| operands.insert_full(part).0).collect();
            own.sort_unstable();
            wanted.push(own);
        }
        let operands: Vec<Box<[_]>> =
            operands.iter().map(|&node| system.node(node).processes().into()).collect();
        let mut homes = FxHashMap::<_, Vec<_>>::default();
        for (operand, processes) in operands.iter().enumerate() {
            processes.iter().for_each(|&process| homes.entry(process).or_default().push(operand));
        }
        let mut most = vec![0; operands.len()];
        for run in wanted.iter().flat_map(|own| own.chunk_by(|a, b| a == b)) {
            most[run[0]] = most[run[0]].max(run.len() as u32);
        }
        let mut kinds = Interner::default();
        let kind = |(process, home)| (process, kinds.insert_full(home).0 as Kind);
        let kind_of = homes.into_iter().map(kind).collect();
        let with_most = |home: Vec<usize>| (home.iter().map(|&operand| most[operand]).sum(), home);
        let kinds = kinds.into_iter().map(with_most).map(|(most, home)| (home, most)).collect();
        Self { wanted, operands, kind_of, kinds }
    }

    pub(super) fn of_process(&self, process: ProcessId, meter: &mut Meter) -> Metered<Census> {
        let own = self.kind_of.get(&process).map(|&kind| (kind, 1));
        own.map_or(Ok(Census::default()), |own| self.judge([own].into_iter().collect(), meter))
    }

    pub(super) fn sum(&self, a: &Census, b: &Census, meter: &mut Meter) -> Metered<Census> {
        let (Census::Short(a), Census::Short(b)) = (a, b) else { return Ok(Census::Met) };
        let mut sum = a.clone();
        for &(kind, count) in b {
            match sum.binary_search_by_key(&kind, |entry| entry.0) {
                Ok(at) => sum[at].1 = (sum[at].1 + count).min(self.kinds[kind as usize].1),
                Err(at) => sum.insert(at, (kind, count)),
            }
        }
        if sum == *a || sum == *b { Ok(Census::Short(sum)) } else { self.judge(sum, meter) }
    }

    fn judge(&self, counts: SmallVec<[(Kind, u32); 3]>, meter: &mut Meter) -> Metered<Census> {
        let present: Vec<_> = (counts.iter())
            .flat_map(|&(kind, count)| (0..count).map(move |_| &*self.kinds[kind as usize].0))
            .collect();
        for wanted in self.wanted.iter().filter(|wanted| wanted.len() <= present.len()) {
            meter.spend(wanted.len() * present.len())?;
            let mut taken_by = vec![None; present.len()];
            let mut find = |&operand: &usize| {
                assign(operand, &present, &mut taken_by, &mut vec![false; present.len()])
            };
            if wanted.iter().all(&mut find) {
                return Ok(Census::Met);
            }
        }
        Ok(Census::Short(counts))
    }
}

/// Finds `operand` a process of its own, moving the others if it must: one step of a matching.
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
