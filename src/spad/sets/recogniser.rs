//! A term's class: what it does to a set's automaton of chains, its patterns and its `active`s.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::active::{Actives, Census};
use super::chains::{self, Chains, State};
use super::grammar::{Grammar, SetId};
use super::groups::{self, Groups};
use crate::spad::meter::{Meter, Metered, table_bytes};
use crate::spad::system::{Joint, Node, NodeId, ProcessId, System};

/// A set, made ready for questions.
#[derive(Debug)]
pub(crate) struct Recogniser {
    pub actives: Actives,
    /// The other alternatives.
    pub grammar: Grammar,
    pub chains: Chains,
    groups: Groups,
    by_ends: FxHashMap<(State, State), SetId>,
}

impl Recogniser {
    pub fn new(system: &System, set: NodeId, meter: &mut Meter) -> Metered<Self> {
        let (actives, others) = Self::divide(system, set);
        let grammar = Grammar::new(system, &others)?;
        let (chains, groups) = (Chains::new(&grammar, meter)?, Groups::new(&grammar, meter)?);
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

    /// The spans of one link that these sets have.
    fn spans(&self, sets: &BTreeSet<SetId>) -> Vec<(State, State)> {
        let edges = self.chains.edges.iter().filter(|edge| sets.contains(&edge.letter));
        sorted(edges.map(|edge| (edge.from, edge.to)).collect())
    }

    /// The fills of one component that these sets have.
    fn fills(&self, sets: &BTreeSet<SetId>) -> Vec<Fill> {
        let mut fills = Vec::new();
        for (number, (_, pattern)) in self.groups.patterns.iter().enumerate() {
            let none = || Counts::from_elem(0, pattern.slots.len());
            if !pattern.spare.is_disjoint(sets) {
                fills.push((number, none()));
            }
            for (slot, _) in pattern.slots.keys().enumerate().filter(|(_, set)| sets.contains(set))
            {
                fills
                    .push((number, (0..).zip(none()).map(|(s, _)| u32::from(s == slot)).collect()));
            }
        }
        self.best(fills)
    }

    /// Whether a pattern can leave any component over, so that to fill more is never worse.
    fn is_open(&self, pattern: usize) -> bool {
        self.groups.patterns[pattern].1.spare.iter().any(|&set| self.grammar.get(set).is_any)
    }

    fn best(&self, fills: Vec<Fill>) -> Vec<Fill> {
        let fills = sorted(fills);
        let mut kept = Vec::new();
        for run in fills.chunk_by(|a, b| a.0 == b.0) {
            let is_open = self.is_open(run[0].0);
            for (position, fill) in run.iter().enumerate() {
                let is_fuller = |other: &Fill| fill.1.iter().zip(&other.1).all(|(a, b)| a <= b);
                if !is_open || !run[position + 1..].iter().any(is_fuller) {
                    kept.push(fill.clone());
                }
            }
        }
        kept
    }

    pub(super) fn of_process(&self, process: ProcessId, meter: &mut Meter) -> Metered<Class> {
        let sets = self.grammar.all().filter(|(_, set)| set.has_process(process));
        let sets = sets.map(|(id, _)| id).collect();
        let census = self.actives.of_process(process, meter)?;
        Ok(Class::new(&sets, self.spans(&sets), self.fills(&sets), census))
    }

    pub(super) fn of_chain(&self, a: &Class, b: &Class, meter: &mut Meter) -> Metered<Class> {
        let mut spans = Vec::new();
        for &(from, middle) in &a.spans {
            let onward = &b.spans[b.spans.partition_point(|span| span.0 < middle)..];
            spans.extend(onward.iter().take_while(|s| s.0 == middle).map(|span| (from, span.1)));
        }
        meter.spend(spans.len())?;
        let sets = spans.iter().filter_map(|span| self.by_ends.get(span)).copied().collect();
        Ok(Class::new(&sets, sorted(spans), self.fills(&sets), a.census.clone()))
    }

    pub(super) fn of_group(&self, a: &Class, b: &Class, meter: &mut Meter) -> Metered<Class> {
        let (mut fills, mut sets) = (BTreeSet::new(), BTreeSet::new());
        for (number, own) in &a.fills {
            let ((set, pattern), is_open) = (&self.groups.patterns[*number], self.is_open(*number));
            let others = &b.fills[b.fills.partition_point(|fill| fill.0 < *number)..];
            for (_, other) in others.iter().take_while(|fill| fill.0 == *number) {
                meter.proceed(1 + own.len() / 4)?;
                let slots = own.iter().zip(other).zip(pattern.slots.values());
                let sum = slots
                    .map(|((a, b), &room)| (is_open || a + b <= room).then(|| room.min(a + b)));
                let Some(sum) = sum.collect::<Option<Counts>>() else { continue };
                sets.extend(sum.iter().eq(pattern.slots.values()).then_some(set));
                fills.insert((*number, sum));
            }
        }
        let census = self.actives.sum(&a.census, &b.census, meter)?;
        Ok(Class::new(&sets, self.spans(&sets), self.best(fills.into_iter().collect()), census))
    }
}

fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}

type Counts = SmallVec<[u32; 4]>;
/// A pattern, and how many of each of its slots some components take if all of them have a place.
type Fill = (usize, Counts);

#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Class {
    pub(super) is_member: bool,
    /// From which state to which the term's links can take the automaton of chains.
    spans: Vec<(State, State)>,
    fills: Vec<Fill>,
    census: Census,
}

impl Class {
    /// Whether an `active(...)` has it, which no superset is needed for.
    pub(super) fn is_met(&self) -> bool {
        self.census == Census::Met
    }

    pub(super) fn bytes(&self) -> usize {
        let fills = self.fills.iter().map(|fill| size_of::<Fill>() + size_of_val(&*fill.1));
        table_bytes::<Self>(1) + 2 * (size_of_val(&*self.spans) + fills.sum::<usize>())
    }

    fn new(
        sets: &BTreeSet<SetId>,
        spans: Vec<(State, State)>,
        fills: Vec<Fill>,
        census: Census,
    ) -> Self {
        let is_member = sets.contains(&Grammar::ROOT) || census == Census::Met;
        Self { is_member, spans, fills, census }
    }
}
