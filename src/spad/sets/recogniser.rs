//! A term's class: what it does to a set's automaton of chains, its patterns and its `active`s.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::active::{Actives, Tally};
use super::chains::{self, Chains, Jump};
use super::grammar::{Grammar, SetId};
use super::groups::{self, Groups};
use crate::spad::budget::{Budget, Budgeted, table_bytes};
use crate::spad::system::{Joint, Node, NodeId, ProcessId, System};

/// A set, made ready for questions.
#[derive(Debug)]
pub(crate) struct Recogniser {
    pub actives: Actives,
    /// The other alternatives.
    pub grammar: Grammar,
    pub chains: Chains,
    groups: Groups,
    by_ends: FxHashMap<Jump, SetId>,
}

impl Recogniser {
    pub fn new(system: &System, set: NodeId, budget: &mut Budget) -> Budgeted<Self> {
        let (actives, others) = Self::divide(system, set);
        let grammar = Grammar::new(system, &others)?;
        let (chains, groups) = (Chains::new(&grammar, budget)?, Groups::new(&grammar, budget)?);
        let by_ends = chains.ends.iter().map(|(&set, &ends)| (ends, set)).collect();
        Ok(Self { actives: Actives::new(system, &actives), grammar, chains, groups, by_ends })
    }

    /// The alternatives of a set that are `active(...)`, and the others.
    pub fn divide(system: &System, set: NodeId) -> (Vec<NodeId>, Vec<NodeId>) {
        let is_active = |&id: &NodeId| matches!(system.node(id), Node::Joined(Joint::Active, _));
        system.alternatives(set).into_iter().partition(is_active)
    }

    /// The sets whose recursion the classes would not follow exactly.
    pub fn irregular(grammar: &Grammar) -> Vec<SetId> {
        let [mut by_chains, mut by_groups] =
            [Joint::Chain, Joint::Parallel].map(|joint| grammar.cycles(&[joint]));
        by_chains.retain(|cycle| !chains::is_regular(grammar, cycle));
        by_groups.retain(|cycle| !groups::is_regular(grammar, cycle));
        [by_chains.concat(), by_groups.concat()].concat()
    }

    pub fn is_exact(&self) -> bool {
        self.chains.is_exact && self.groups.is_exact
    }

    /// What it costs to find one class.
    pub(super) fn steps(&self) -> usize {
        8 + self.chains.edges.len() / 4 + self.groups.patterns.len()
    }

    /// Where one link takes the automaton, if these sets have it.
    fn jumps(&self, sets: &BTreeSet<SetId>) -> Vec<Jump> {
        let edges = self.chains.edges.iter().filter(|edge| sets.contains(&edge.letter));
        sorted(edges.map(|edge| Jump { from: edge.from, to: edge.to }).collect())
    }

    /// The slots that one component can fill, if these sets have it.
    fn fills(&self, sets: &BTreeSet<SetId>) -> Vec<Fill> {
        let mut fills = Vec::new();
        for (number, (_, pattern)) in self.groups.patterns.iter().enumerate() {
            let none = Fill { pattern: number, counts: Counts::from_elem(0, pattern.slots.len()) };
            for (slot, _) in pattern.slots.keys().enumerate().filter(|(_, set)| sets.contains(set))
            {
                let mut fill = none.clone();
                fill.counts[slot] = 1;
                fills.push(fill);
            }
            fills.extend((!pattern.spare.is_disjoint(sets)).then_some(none));
        }
        self.best(fills)
    }

    /// Whether a pattern can leave any component over, so that to fill more is never worse.
    fn is_open(&self, pattern: usize) -> bool {
        let (_, pattern) = &self.groups.patterns[pattern];
        pattern.spare.iter().any(|&set| self.grammar.get(set).is_any)
    }

    /// Drops the fills that another one dominates.
    fn best(&self, fills: Vec<Fill>) -> Vec<Fill> {
        let fills = sorted(fills);
        let mut kept = Vec::new();
        for run in fills.chunk_by(|a, b| a.pattern == b.pattern) {
            let is_open = self.is_open(run[0].pattern);
            for (position, fill) in run.iter().enumerate() {
                let is_fuller =
                    |other: &Fill| fill.counts.iter().zip(&other.counts).all(|(a, b)| a <= b);
                if !is_open || !run[position + 1..].iter().any(is_fuller) {
                    kept.push(fill.clone());
                }
            }
        }
        kept
    }

    pub(super) fn of_process(&self, process: ProcessId, budget: &mut Budget) -> Budgeted<Class> {
        let sets = self.grammar.all().filter(|(_, set)| set.has_process(process));
        let sets = sets.map(|(id, _)| id).collect();
        let active = self.actives.of_process(process, budget)?;
        Ok(Class::new(&sets, self.jumps(&sets), self.fills(&sets), active))
    }

    pub(super) fn of_chain(&self, a: &Class, b: &Class, budget: &mut Budget) -> Budgeted<Class> {
        let mut jumps = Vec::new();
        for &Jump { from, to: middle } in &a.jumps {
            let later = &b.jumps[b.jumps.partition_point(|jump| jump.from < middle)..];
            let onward = later.iter().take_while(|jump| jump.from == middle);
            jumps.extend(onward.map(|jump| Jump { from, to: jump.to }));
        }
        budget.spend(jumps.len())?;
        let sets = jumps.iter().filter_map(|jump| self.by_ends.get(jump)).copied().collect();
        Ok(Class::new(&sets, sorted(jumps), self.fills(&sets), a.active.clone()))
    }

    pub(super) fn of_group(&self, a: &Class, b: &Class, budget: &mut Budget) -> Budgeted<Class> {
        let (mut fills, mut sets) = (BTreeSet::new(), BTreeSet::new());
        for Fill { pattern: number, counts } in &a.fills {
            let ((set, pattern), is_open) = (&self.groups.patterns[*number], self.is_open(*number));
            let others = &b.fills[b.fills.partition_point(|fill| fill.pattern < *number)..];
            for other in others.iter().take_while(|fill| fill.pattern == *number) {
                budget.proceed(1 + counts.len() / 4)?;
                let slots = counts.iter().zip(&other.counts).zip(pattern.slots.values());
                let sum = slots
                    .map(|((a, b), &room)| (is_open || a + b <= room).then(|| room.min(a + b)));
                let Some(sum) = sum.collect::<Option<Counts>>() else { continue };
                sets.extend(sum.iter().eq(pattern.slots.values()).then_some(set));
                fills.insert(Fill { pattern: *number, counts: sum });
            }
        }
        let active = self.actives.sum(&a.active, &b.active, budget)?;
        Ok(Class::new(&sets, self.jumps(&sets), self.best(fills.into_iter().collect()), active))
    }
}

fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}

type Counts = SmallVec<[u32; 4]>;
/// One way to fit all of some components into a pattern.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Fill {
    pattern: usize,
    /// How many of them each slot takes.
    counts: Counts,
}

#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Class {
    pub(super) is_member: bool,
    /// From which state to which the term's links can take the automaton of chains.
    jumps: Vec<Jump>,
    fills: Vec<Fill>,
    active: Tally,
}

impl Class {
    /// Whether an `active(...)` has it, which no superset is needed for.
    pub(super) fn is_met(&self) -> bool {
        self.active == Tally::Met
    }

    pub(super) fn bytes(&self) -> usize {
        let fills = self.fills.iter().map(|fill| size_of::<Fill>() + size_of_val(&*fill.counts));
        table_bytes::<Self>(1) + 2 * (size_of_val(&*self.jumps) + fills.sum::<usize>())
    }

    fn new(sets: &BTreeSet<SetId>, jumps: Vec<Jump>, fills: Vec<Fill>, active: Tally) -> Self {
        let is_member = sets.contains(&Grammar::ROOT) || active == Tally::Met;
        Self { is_member, jumps, fills, active }
    }
}
