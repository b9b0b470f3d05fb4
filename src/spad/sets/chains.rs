//! An automaton that reads the links of a chain, and tells which sets have the chain.
//!
//! Its letters are sets: a link is read as any set that has it as a process or as a group. Where
//! sets recur in a way that no automaton can follow, it accepts more than they have.

use rustc_hash::FxHashMap;

use super::grammar::{Grammar, SetId};
use crate::spad::Interner;
use crate::spad::meter::{Meter, Metered};
use crate::spad::system::Joint;

/// Past this many, the uses of a set share their positions.
const MAX_POSITIONS: usize = 50_000;

pub(crate) type State = u32;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub from: State,
    pub letter: SetId,
    pub to: State,
}

#[derive(Debug)]
pub(crate) struct Chains {
    pub edges: Vec<Edge>,
    /// For each set that is looked for, where its chains begin and end.
    pub ends: FxHashMap<SetId, (State, State)>,
    pub is_exact: bool,
}

/// Whether the automaton follows these sets, which refer to each other by chains, exactly.
pub(super) fn is_regular(grammar: &Grammar, cycle: &[SetId]) -> bool {
    let own: Interner<_> = cycle.iter().copied().collect();
    let pairs = || cycle.iter().flat_map(|&id| &grammar.get(id).chains);
    cycle.len() == 1
        || pairs().all(|(first, _)| !own.contains(first))
        || pairs().all(|(_, last)| !own.contains(last))
}

impl Chains {
    pub fn new(grammar: &Grammar, meter: &mut Meter) -> Metered<Self> {
        let cycles = grammar.cycles(&[Joint::Chain]);
        let mut cycle_of = vec![0; grammar.len()];
        for (number, cycle) in cycles.iter().enumerate() {
            cycle.iter().for_each(|&id| cycle_of[id as usize] = number);
        }
        let is_exact = cycles.iter().all(|cycle| is_regular(grammar, cycle));
        let (positions, states, latest) = Default::default();
        let mut draft = Draft {
            grammar,
            cycles: &cycles,
            cycle_of,
            positions,
            states,
            latest,
            is_exact,
            meter,
        };
        let mut ends = FxHashMap::default();
        for root in grammar.parts_of(Joint::Parallel) {
            let Rim { first, last } = draft.expand(root)?;
            let (start, end) = (draft.state(first), draft.states.insert_full(Err(root)).0 as State);
            last.iter().for_each(|&position| draft.positions[position].next.push(end));
            ends.insert(root, (start, end));
        }
        let mut edges = Vec::new();
        for (from, first) in (0..).zip(&draft.states) {
            for &position in first.iter().flatten() {
                let Position { letter, next } = &draft.positions[position];
                draft.meter.proceed(next.len())?;
                edges.extend(next.iter().map(|&to| Edge { from, letter: *letter, to }));
                draft.meter.hold(size_of_val(&*edges))?;
            }
        }
        Ok(Self { edges, ends, is_exact: draft.is_exact })
    }
}

/// One use of a letter, and the states that follow it.
struct Position {
    letter: SetId,
    next: Vec<State>,
}

/// The positions with which a set's chains begin and end.
#[derive(Clone, Default)]
struct Rim {
    first: Vec<usize>,
    last: Vec<usize>,
}

struct Draft<'a> {
    grammar: &'a Grammar,
    cycles: &'a [Vec<SetId>],
    cycle_of: Vec<usize>,
    positions: Vec<Position>,
    /// A state is the positions that may come next, or the end of a set.
    states: Interner<Result<Vec<usize>, SetId>>,
    latest: FxHashMap<SetId, Rim>,
    is_exact: bool,
    meter: &'a mut Meter,
}

impl Draft<'_> {
    fn state(&mut self, first: Vec<usize>) -> State {
        self.states.insert_full(Ok(first)).0 as State
    }

    /// Gives a use of a set positions of its own, along with the sets that it recurs through.
    fn expand(&mut self, id: SetId) -> Metered<Rim> {
        if let Some(rim) = self.latest.get(&id).filter(|_| self.positions.len() > MAX_POSITIONS) {
            self.is_exact = false;
            return Ok(rim.clone());
        }
        let cycle = &self.cycles[self.cycle_of[id as usize]];
        let own: Interner<_> = cycle.iter().copied().collect();
        // The cycle's own come first, and then one for each use of a set outside it.
        let (mut rims, mut links) = (vec![Rim::default(); cycle.len()], Vec::new());
        for (whole, &member) in cycle.iter().enumerate() {
            let set = self.grammar.get(member);
            if set.has_processes() || !set.groups.is_empty() {
                let position = vec![self.positions.len()];
                self.positions.push(Position { letter: member, next: Vec::new() });
                rims[whole] = Rim { first: position.clone(), last: position };
            }
            for &(first, last) in &set.chains {
                let mut rim = |part| match own.get_index_of(&part) {
                    Some(index) => Ok(index),
                    None => self.expand(part).map(|rim| (rims.push(rim), rims.len() - 1).1),
                };
                links.push((whole, rim(first)?, rim(last)?));
            }
        }
        self.complete(&mut rims, &links, cycle.len())?;
        for &(_, first, last) in &links {
            let next = self.state(rims[last].first.clone());
            self.meter.proceed(rims[first].last.len() + rims[last].first.len())?;
            rims[first].last.iter().for_each(|&position| self.positions[position].next.push(next));
        }
        self.latest.extend(cycle.iter().copied().zip(rims));
        Ok(self.latest[&id].clone())
    }

    /// A chain begins as its first part does, and ends as its last.
    fn complete(
        &mut self,
        rims: &mut [Rim],
        links: &[(usize, usize, usize)],
        own: usize,
    ) -> Metered<()> {
        let size = |rims: &[Rim]| rims.iter().map(|r| r.first.len() + r.last.len()).sum::<usize>();
        loop {
            let before = size(rims);
            for links in links.chunk_by(|a, b| a.0 == b.0) {
                let mut rim = rims[links[0].0].clone();
                for &(_, first, last) in links {
                    self.meter
                        .proceed(1 + (rims[first].first.len() + rims[last].last.len()) / 4)?;
                    rim.first.extend(&rims[first].first);
                    rim.last.extend(&rims[last].last);
                }
                for positions in [&mut rim.first, &mut rim.last] {
                    positions.sort_unstable();
                    positions.dedup();
                }
                rims[links[0].0] = rim;
            }
            if own == 1 || size(rims) == before {
                return Ok(());
            }
        }
    }
}
