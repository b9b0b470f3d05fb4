//! The deterministic tree automaton of a set, closed under equality and built as it is used.
//!
//! A term's class follows from those of its parts, however it is bracketed, and tells whether the
//! set has it. There are finitely many. For a set that is not regular, they tell of a superset.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::active::{Actives, Census};
use super::chains::{self, Chains, State};
use super::grammar::{Grammar, SetId};
use super::groups::{self, Groups};
use super::membership::Membership;
use crate::spad::Interner;
use crate::spad::meter::{Meter, Metered, table_bytes};
use crate::spad::system::{Joint, Node, NodeId, ProcessId, System};
use crate::spad::terms::{Shape, TermId, Terms};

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

    fn of_process(&self, process: ProcessId, meter: &mut Meter) -> Metered<Class> {
        let sets = self.grammar.all().filter(|(_, set)| set.has_process(process));
        let sets = sets.map(|(id, _)| id).collect();
        let census = self.actives.of_process(process, meter)?;
        Ok(Class::new(&sets, self.spans(&sets), self.fills(&sets), census))
    }

    fn of_chain(&self, a: &Class, b: &Class, meter: &mut Meter) -> Metered<Class> {
        let mut spans = Vec::new();
        for &(from, middle) in &a.spans {
            let onward = &b.spans[b.spans.partition_point(|span| span.0 < middle)..];
            spans.extend(onward.iter().take_while(|s| s.0 == middle).map(|span| (from, span.1)));
        }
        meter.spend(spans.len())?;
        let sets = spans.iter().filter_map(|span| self.by_ends.get(span)).copied().collect();
        Ok(Class::new(&sets, sorted(spans), self.fills(&sets), a.census.clone()))
    }

    fn of_group(&self, a: &Class, b: &Class, meter: &mut Meter) -> Metered<Class> {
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
struct Class {
    is_member: bool,
    /// From which state to which the term's links can take the automaton of chains.
    spans: Vec<(State, State)>,
    fills: Vec<Fill>,
    census: Census,
}

impl Class {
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ClassId(u32);

impl ClassId {
    /// Only `0` has it.
    pub const NIL: Self = Self(0);
}

pub(crate) struct Classes {
    recogniser: Rc<Recogniser>,
    /// From the one after [`ClassId::NIL`].
    all: Interner<Class>,
    joined: FxHashMap<(Joint, ClassId, ClassId), ClassId>,
    /// [`ClassId::NIL`] where it is not known yet.
    by_term: Vec<ClassId>,
    membership: Membership,
    class_bytes: usize,
}

impl Classes {
    pub fn new(recogniser: &Rc<Recogniser>) -> Self {
        let (all, joined, by_term, membership) = Default::default();
        Self { recogniser: Rc::clone(recogniser), all, joined, by_term, membership, class_bytes: 0 }
    }

    pub fn bytes(&self) -> usize {
        let joined = table_bytes::<[u32; 4]>(self.joined.len());
        self.class_bytes + joined + size_of_val(&*self.by_term) + self.membership.bytes()
    }

    fn get(&self, id: ClassId) -> &Class {
        &self.all[id.0 as usize - 1]
    }

    fn intern(&mut self, class: Class, meter: &mut Meter) -> Metered<ClassId> {
        let Recogniser { chains, groups, .. } = &*self.recogniser;
        meter.spend(8 + chains.edges.len() / 4 + groups.patterns.len())?;
        let fills: usize =
            class.fills.iter().map(|fill| size_of::<Fill>() + 4 * fill.1.len()).sum();
        let bytes = table_bytes::<Class>(1) + 2 * (size_of_val(&*class.spans) + fills);
        let (position, is_new) = self.all.insert_full(class);
        self.class_bytes += if is_new { bytes } else { 0 };
        meter.hold(self.class_bytes)?;
        Ok(ClassId(position as u32 + 1))
    }

    /// The class of two terms joined by `.`, or else by `||`.
    pub fn join(
        &mut self,
        joint: Joint,
        a: ClassId,
        b: ClassId,
        meter: &mut Meter,
    ) -> Metered<ClassId> {
        if a == ClassId::NIL || b == ClassId::NIL {
            return Ok(a.max(b));
        }
        if let Some(&known) = self.joined.get(&(joint, a, b)) {
            return Ok(known);
        }
        let class = match joint {
            Joint::Chain => self.recogniser.of_chain(self.get(a), self.get(b), meter)?,
            _ => self.recogniser.of_group(self.get(a), self.get(b), meter)?,
        };
        let id = self.intern(class, meter)?;
        self.joined.insert((joint, a, b), id);
        Ok(id)
    }

    pub fn of(&mut self, terms: &Terms, term: TermId, meter: &mut Meter) -> Metered<ClassId> {
        self.by_term.resize(terms.len(), ClassId::NIL);
        // A chain may be too long for recursion.
        let (mut unknown, mut rest) = (SmallVec::<[TermId; 4]>::new(), term);
        while rest != TermId::NIL && self.by_term[rest.index()] == ClassId::NIL {
            unknown.push(rest);
            rest = terms.split(rest).1;
        }
        for term in unknown.into_iter().rev() {
            self.by_term[term.index()] = match terms.shape(term) {
                Shape::Nil => ClassId::NIL,
                Shape::Process(process) => {
                    let class = self.recogniser.of_process(process, meter)?;
                    self.intern(class, meter)?
                }
                Shape::Chain(head, tail) => {
                    let head = self.of(terms, head, meter)?;
                    self.join(Joint::Chain, head, self.by_term[tail.index()], meter)?
                }
                Shape::Group(parts) => {
                    parts.iter().try_fold(ClassId::NIL, |all, &(part, copies)| {
                        let part = self.of(terms, part, meter)?;
                        self.with_copies(all, part, copies, meter)
                    })?
                }
            };
        }
        Ok(self.by_term[term.index()])
    }

    fn with_copies(
        &mut self,
        mut all: ClassId,
        part: ClassId,
        copies: u32,
        meter: &mut Meter,
    ) -> Metered<ClassId> {
        for _ in 0..copies {
            let more = self.join(Joint::Parallel, all, part, meter)?;
            if std::mem::replace(&mut all, more) == more {
                break;
            }
        }
        Ok(all)
    }

    /// False only if the set has no term of this class.
    pub fn may_be_member(&self, class: ClassId) -> bool {
        match class {
            ClassId::NIL => self.recogniser.grammar.get(Grammar::ROOT).has_nil,
            _ => self.get(class).is_member,
        }
    }

    /// Whether the set has this term, exactly.
    pub fn is_member(
        &mut self,
        terms: &mut Terms,
        term: TermId,
        meter: &mut Meter,
    ) -> Metered<bool> {
        let class = self.of(terms, term, meter)?;
        let is_sure = |this: &Self| {
            this.recogniser.is_exact()
                || term == TermId::NIL
                || this.get(class).census == Census::Met
        };
        match self.may_be_member(class) {
            true if !is_sure(self) => {
                self.membership.decide(&self.recogniser.grammar, terms, term, meter)
            }
            may_be => Ok(may_be),
        }
    }
}
