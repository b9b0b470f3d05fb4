//! A position (Glushkov) automaton that reads the links of a chain, and tells which sets have it.
//!
//! Its letters are sets: a link is read as any set that has it as a process or as a group. Where
//! sets recur in a way that no automaton can follow, it accepts more than they have.

use rustc_hash::FxHashMap;

use super::grammar::{Grammar, SetId};
use crate::spad::{Budget, Budgeted, Intern, Interner, Joint};

/// Past this many, the uses of a set share their positions.
const MAX_POSITIONS: usize = 50_000;

pub(crate) type State = u32;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub from: State,
    pub letter: SetId,
    pub to: State,
}

/// Where some links take the automaton.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Jump {
    pub from: State,
    pub to: State,
}

#[derive(Debug)]
pub(crate) struct Chains {
    pub edges: Vec<Edge>,
    /// For each set that is looked for, where its chains begin and end.
    pub ends: FxHashMap<SetId, Jump>,
    pub is_exact: bool,
}

/// Whether the automaton follows these sets, which refer to each other by chains, exactly.
pub(super) fn is_regular(grammar: &Grammar, cycle: &[SetId]) -> bool {
    let members: Interner<_> = cycle.iter().copied().collect();
    let pairs = || cycle.iter().flat_map(|&id| &grammar.get(id).chains);
    cycle.len() == 1
        || pairs().all(|(first, _)| !members.contains(first))
        || pairs().all(|(_, last)| !members.contains(last))
}

impl Chains {
    pub fn new(grammar: &Grammar, budget: &mut Budget) -> Budgeted<Self> {
        let cycles = &grammar.cycles(&[Joint::Chain]);
        let mut cycle_of = vec![0; grammar.len()];
        for (number, cycle) in cycles.iter().enumerate() {
            cycle.iter().for_each(|&id| cycle_of[id as usize] = number);
        }
        let is_exact = cycles.iter().all(|cycle| is_regular(grammar, cycle));
        let (positions, states, latest) = Default::default();
        let mut draft =
            Draft { grammar, cycles, cycle_of, positions, states, latest, is_exact, budget };
        let mut ends = FxHashMap::default();
        for root in grammar.parts_of(Joint::Parallel) {
            let Boundary { first, last } = draft.expand(root)?;
            let (from, to) = (draft.state(Ok(first)), draft.state(Err(root)));
            last.iter().for_each(|&position| draft.positions[position].next.push(to));
            ends.insert(root, Jump { from, to });
        }
        let mut edges = Vec::new();
        for (from, first) in (0..).zip(&draft.states) {
            for &position in first.iter().flatten() {
                let Position { letter, next } = &draft.positions[position];
                draft.budget.proceed(next.len())?;
                edges.extend(next.iter().map(|&to| Edge { from, letter: *letter, to }));
                draft.budget.hold(size_of_val(&*edges))?;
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
struct Boundary {
    first: Vec<usize>,
    last: Vec<usize>,
}

/// `whole = first . last`, as positions in a list of boundaries.
#[derive(Clone, Copy)]
struct Production {
    whole: usize,
    first: usize,
    last: usize,
}

struct Draft<'a> {
    grammar: &'a Grammar,
    cycles: &'a [Vec<SetId>],
    cycle_of: Vec<usize>,
    positions: Vec<Position>,
    /// A state is the positions that may come next, or the end of a set.
    states: Interner<Result<Vec<usize>, SetId>>,
    latest: FxHashMap<SetId, Boundary>,
    is_exact: bool,
    budget: &'a mut Budget,
}

impl Draft<'_> {
    fn state(&mut self, state: Result<Vec<usize>, SetId>) -> State {
        self.states.intern(state) as State
    }

    /// Gives a use of a set positions of its own, along with the sets that it recurs through.
    fn expand(&mut self, id: SetId) -> Budgeted<Boundary> {
        if let Some(bound) = self.latest.get(&id).filter(|_| self.positions.len() > MAX_POSITIONS) {
            self.is_exact = false;
            return Ok(bound.clone());
        }
        let cycle = &self.cycles[self.cycle_of[id as usize]];
        let members: Interner<_> = cycle.iter().copied().collect();
        // The cycle's sets come first, and then one for each use of a set outside it.
        let (mut bounds, mut productions) = (vec![Boundary::default(); cycle.len()], Vec::new());
        for (whole, &member) in cycle.iter().enumerate() {
            let set = self.grammar.get(member);
            if set.has_processes() || !set.groups.is_empty() {
                let position = vec![self.positions.len()];
                self.positions.push(Position { letter: member, next: Vec::new() });
                bounds[whole] = Boundary { first: position.clone(), last: position };
            }
            for &(first, last) in &set.chains {
                let mut bound = |part| match members.get_index_of(&part) {
                    Some(index) => Ok(index),
                    None => self.expand(part).map(|outer| {
                        bounds.push(outer);
                        bounds.len() - 1
                    }),
                };
                productions.push(Production { whole, first: bound(first)?, last: bound(last)? });
            }
        }
        self.complete(&mut bounds, &productions, cycle.len())?;
        for &Production { first, last, .. } in &productions {
            let next = self.state(Ok(bounds[last].first.clone()));
            self.budget.proceed(bounds[first].last.len() + bounds[last].first.len())?;
            for &position in &bounds[first].last {
                self.positions[position].next.push(next);
            }
        }
        self.latest.extend(cycle.iter().copied().zip(bounds));
        Ok(self.latest[&id].clone())
    }

    /// A chain begins as its first part does, and ends as its last.
    fn complete(
        &mut self,
        bounds: &mut [Boundary],
        productions: &[Production],
        cycle_length: usize,
    ) -> Budgeted<()> {
        let size = |bounds: &[Boundary]| {
            bounds.iter().map(|r| r.first.len() + r.last.len()).sum::<usize>()
        };
        loop {
            let before = size(bounds);
            for productions in productions.chunk_by(|a, b| a.whole == b.whole) {
                let mut bound = bounds[productions[0].whole].clone();
                for &Production { first, last, .. } in productions {
                    let (first, last) = (&bounds[first].first, &bounds[last].last);
                    self.budget.proceed(1 + (first.len() + last.len()) / 4)?;
                    bound.first.extend(first);
                    bound.last.extend(last);
                }
                for positions in [&mut bound.first, &mut bound.last] {
                    positions.sort_unstable();
                    positions.dedup();
                }
                bounds[productions[0].whole] = bound;
            }
            if cycle_length == 1 || size(bounds) == before {
                return Ok(());
            }
        }
    }
}
