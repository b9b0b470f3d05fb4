//! Translates the bad set into cubes, which have the marking of each reachable bad term.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::deadlock::Conditions;
use super::{BOTTOM, ContextId, Cube, Kind, Layout, Marking, Net, PlaceId, Precision};
use crate::spad::budget::{Budget, Budgeted, Stop, table_bytes};
use crate::spad::engine::Problem;
use crate::spad::sets::{Grammar, Recogniser, SetId};
use crate::spad::{Bound, Intern, Interner, Linear, ProcessId, Terms};

/// A set with more regions than this is taken to have every marking.
const MAX_REGIONS: usize = 4096;
pub(super) const MAX_CUBES: usize = 500_000;
/// An `active` with more ways to choose its operands is a bound on their sums instead.
const FEW_CHOICES: usize = 32;
/// Overlapping operands need a bound for each subset of them.
const FEW_OPERANDS: usize = 6;

/// Tells whether a cube needs no more attention.
pub(super) type Dismiss<'a> = &'a mut dyn FnMut(&Cube, &mut Budget) -> Budgeted<bool>;

pub(super) struct Targets {
    pub cubes: Vec<Cube>,
    /// These are bad only where none of the conditions holds.
    pub stuck: Vec<Cube>,
    pub conditions: Conditions,
}

impl Targets {
    /// Also shrinks the net, as far as the targets allow.
    pub fn new(
        net: &mut Net,
        problem: &Problem,
        precision: Precision,
        terms: &Terms,
        budget: &mut Budget,
    ) -> Budgeted<Self> {
        let (mut cubes, mut stuck, mut places) = (Vec::new(), Vec::new(), ByProcess::default());
        for (id, place) in net.layout.all().filter(|&(id, _)| net.is_ever_marked(id)) {
            place
                .active_process(terms)
                .into_iter()
                .for_each(|process| places.entry(process).or_default().push(id));
        }
        for (number, case) in problem.cases.iter().enumerate() {
            let guard: Vec<_> = net.layout.bounds(&case.guard).collect();
            let (bad, all) = (
                problem.case(number, budget)?,
                if case.deadlock == Some(true) { &mut stuck } else { &mut cubes },
            );
            let by_grammar = of_grammar(&net.layout, &bad.grammar, precision, terms, budget)?;
            for mut cube in of_actives(bad, &places, budget)?.into_iter().chain(by_grammar) {
                let bounds =
                    std::mem::take(&mut cube.bounds).into_iter().chain(guard.iter().cloned());
                let bounds: Vec<_> =
                    bounds.map(|bound| net.live_part(&bound.sum).at_least(bound.least)).collect();
                if cube.least.indices().all(|place| net.is_ever_marked(place)) {
                    all.extend(
                        cube.and(bounds)?.map(Cube::pieces).transpose()?.into_iter().flatten(),
                    );
                }
            }
            if all.len() > MAX_CUBES {
                return Err(Stop::TooLarge);
            }
        }
        net.merge_local_steps(&Vec::from_iter(cubes.iter().chain(&stuck)), budget)?;
        let conditions =
            if stuck.is_empty() { Conditions::default() } else { Conditions::new(net) };
        Ok(Self { cubes, stuck, conditions })
    }

    pub fn bytes(&self) -> usize {
        self.cubes.iter().chain(&self.stuck).map(Cube::bytes).sum()
    }

    /// Cubes that have all the bad markings, except for some that are dismissed.
    pub fn cubes(&self, budget: &mut Budget, dismiss: Dismiss) -> Budgeted<Vec<Cube>> {
        let mut cubes = self.cubes.clone();
        self.stuck
            .iter()
            .try_for_each(|cube| self.conditions.split(cube, &mut cubes, dismiss, budget))?;
        Ok(cubes)
    }
}

/// The places where each process is active.
type ByProcess = FxHashMap<ProcessId, Vec<PlaceId>>;

fn of_actives(
    bad: &Recogniser,
    by_process: &ByProcess,
    budget: &mut Budget,
) -> Budgeted<Vec<Cube>> {
    let mut cubes = Vec::new();
    for wanted in &bad.actives.wanted {
        let places = |operand: usize| {
            let processes = bad.actives.operands[operand].iter();
            Linear::sum(processes.filter_map(|id| by_process.get(id)).flatten().copied())
        };
        let operands: Vec<_> =
            wanted.chunk_by(|a, b| a == b).map(|run| (places(run[0]), run.len())).collect();
        budget.proceed(operands.iter().map(|(places, _)| 1 + places.len()).sum())?;
        let choices =
            operands.iter().map(|(places, copies)| places.len().saturating_pow(*copies as u32));
        if choices.fold(1, usize::saturating_mul) > FEW_CHOICES
            && let Some(bounds) = as_bounds(&operands)
        {
            cubes.push(Cube { bounds, ..Cube::default() });
            continue;
        }
        let mut markings = Interner::from_iter([Marking::default()]);
        for places in
            operands.iter().flat_map(|(places, copies)| std::iter::repeat_n(places, *copies))
        {
            let size = cubes.len() + markings.len() * places.len();
            if size > MAX_CUBES {
                return Err(Stop::TooLarge);
            }
            budget.proceed(1 + 2 * markings.len() * places.len())?;
            budget.hold(table_bytes::<Cube>(size))?;
            let more = |some: Marking| places.indices().map(move |at| some.clone().with(at, 1));
            markings = markings.into_iter().flat_map(more).collect();
        }
        cubes.extend(markings.into_iter().map(Cube::above));
    }
    Ok(cubes)
}

/// Hall's condition: any operands together have as many processes as they need.
fn as_bounds(operands: &[(Linear, usize)]) -> Option<Vec<Bound>> {
    let needs = |chosen: Vec<&(Linear, usize)>| {
        let places =
            chosen.iter().fold(Linear::default(), |all, (places, _)| all.zip(places, i64::max));
        places.at_least(chosen.iter().map(|(_, copies)| *copies as i64).sum())
    };
    let separate: usize = operands.iter().map(|(places, _)| places.len()).sum();
    if needs(operands.iter().collect()).sum.len() == separate {
        return Some(operands.iter().map(|operand| needs(vec![operand])).collect());
    }
    let subset = |bits: usize| {
        (0..).zip(operands).filter(|(at, _)| bits >> at & 1 == 1).map(|(_, one)| one).collect()
    };
    (operands.len() <= FEW_OPERANDS)
        .then(|| (1..1 << operands.len()).map(subset).map(needs).collect())
}

fn of_grammar(
    layout: &Layout,
    grammar: &Grammar,
    precision: Precision,
    terms: &Terms,
    budget: &mut Budget,
) -> Budgeted<Vec<Cube>> {
    let (round, has_grown) = (0, !grammar.get(Grammar::ROOT).is_empty());
    let (regions, stacks) = Default::default();
    let mut finder =
        Finder { layout, grammar, precision, terms, budget, regions, stacks, round, has_grown };
    let mut cubes = Vec::new();
    let mut regions = Vec::new();
    while std::mem::take(&mut finder.has_grown) {
        finder.round += 1;
        regions = finder.active(Grammar::ROOT, BOTTOM)?;
    }
    let has_nil = grammar.get(Grammar::ROOT).has_nil;
    regions.extend(has_nil.then(|| Region::exactly(Marking::default())));
    let mut kinds = Interner::default();
    for Region { least, open } in regions {
        let closed = open.map(|open| {
            let is_closed = |&place: &usize| match layout.places[place].kind {
                Kind::Active => !open.contains(place),
                Kind::Pending(_) => true,
                Kind::Frame | Kind::Value { .. } => false,
            };
            let kind = kinds.intern(Rc::new((0..layout.len()).filter(is_closed).collect()));
            Rc::clone(&kinds[kind])
        });
        cubes.push(Cube { least, closed, bounds: Vec::new() });
    }
    Ok(cubes)
}

/// The markings that have `least`, and more only in frames and open places. `None` opens all.
#[derive(Clone, PartialEq)]
struct Region {
    least: Marking,
    open: Option<FixedBitSet>,
}

impl Region {
    const ALL: fn() -> Self = || Self { least: Marking::default(), open: None };

    fn exactly(least: Marking) -> Self {
        Self { least, open: Some(FixedBitSet::new()) }
    }

    fn beside(&self, other: &Self) -> Self {
        let open = self.open.as_ref().zip(other.open.as_ref()).map(|(a, b)| a | b);
        Self { least: self.least.plus(&other.least), open }
    }

    /// Widens it to have a region that needs at least as much. Tells whether that changed it.
    fn absorb(&mut self, other: &Self) -> bool {
        let mut wider = Self { least: self.least.clone(), ..self.beside(other) };
        if let Some(open) = &mut wider.open {
            open.extend(other.least.excess_over(&self.least).indices().map(|place| place as usize));
        }
        let size = |region: &Self| region.open.as_ref().map(|open| open.count_ones(..));
        size(&std::mem::replace(self, wider)) != size(self)
    }
}

/// What is known so far of one set in one context, and the round in which it was last visited.
type Table<T> = FxHashMap<(SetId, ContextId), (Vec<T>, usize)>;

/// Solves the grammar over the net's places, round by round until nothing grows.
struct Finder<'a> {
    layout: &'a Layout,
    grammar: &'a Grammar,
    precision: Precision<'a>,
    terms: &'a Terms,
    budget: &'a mut Budget,
    regions: Table<Region>,
    stacks: Table<PlaceId>,
    round: usize,
    has_grown: bool,
}

impl Finder<'_> {
    /// The markings of a set's members where they are active.
    fn active(&mut self, id: SetId, context: ContextId) -> Budgeted<Vec<Region>> {
        let set = self.grammar.get(id);
        if set.is_any {
            return Ok(vec![Region::ALL()]);
        }
        let (known, round) = self.regions.entry((id, context)).or_default();
        let mut all = known.clone();
        if std::mem::replace(round, self.round) == self.round {
            return Ok(all);
        }
        for &place in &self.layout.contexts[context].holds {
            let process = self.layout.place(place).active_process(self.terms);
            if process.is_some_and(|process| set.has_process(process)) {
                self.include(&mut all, Region::exactly(Marking::of(place)))?;
            }
        }
        for &(first, rest) in &set.chains {
            for top in self.stacked(rest, context)? {
                // Any term has no tokens to show that it lies on these frames.
                let is_any = self.grammar.get(first).is_any;
                for region in self.active(first, self.above(top))? {
                    let least = if is_any { region.least.with(top, 1) } else { region.least };
                    self.include(&mut all, Region { least, ..region })?;
                }
            }
        }
        for &(a, b) in set.groups.iter().filter(|_| self.layout.contexts[context].is_shared) {
            let seconds = self.active(b, context)?;
            for first in self.active(a, context)? {
                for second in &seconds {
                    self.include(&mut all, first.beside(second))?;
                }
            }
        }
        self.budget.hold(self.regions.len() * 256 + all.len() * self.layout.len() / 8)?;
        self.regions.insert((id, context), (all.clone(), self.round));
        Ok(all)
    }

    /// No region of `all` needs as little as another, so there are finitely many.
    fn include(&mut self, all: &mut Vec<Region>, mut region: Region) -> Budgeted<()> {
        self.budget.proceed(4 + all.len() / 4)?;
        if let Some(wider) = all.iter_mut().find(|known| known.least.is_within(&region.least)) {
            self.has_grown |= wider.absorb(&region);
            return Ok(());
        }
        if all.len() == MAX_REGIONS {
            region = Region::ALL();
        }
        let least = region.least.clone();
        all.extract_if(.., |known| least.is_within(&known.least))
            .for_each(|known| _ = region.absorb(&known));
        all.push(region);
        self.has_grown = true;
        Ok(())
    }

    fn above(&self, frame: PlaceId) -> ContextId {
        self.layout.above[frame as usize].expect("it is a frame")
    }

    /// The top frames of a set's members where they wait.
    fn stacked(&mut self, id: SetId, context: ContextId) -> Budgeted<Vec<PlaceId>> {
        let (known, round) = self.stacks.entry((id, context)).or_default();
        if std::mem::replace(round, self.round) == self.round {
            return Ok(known.clone());
        }
        let (before, mut tops) = (known.len(), known.iter().copied().collect::<Interner<_>>());
        let (layout, set) = (self.layout, self.grammar.get(id));
        let frames_on = |context: ContextId| {
            layout.contexts[context]
                .holds
                .iter()
                .copied()
                .filter(|&place| layout.place(place).is_frame())
        };
        let may_have =
            |&frame: &PlaceId| self.precision.may_have(set, layout.place(frame).link, self.terms);
        tops.extend(frames_on(context).filter(may_have));
        if set.is_any {
            for position in 0.. {
                let Some(&top) = tops.get_index(position) else { break };
                self.budget.proceed(layout.contexts[self.above(top)].holds.len())?;
                tops.extend(frames_on(self.above(top)));
            }
        }
        for &(first, rest) in set.chains.iter().filter(|_| !set.is_any) {
            for top in self.stacked(rest, context)? {
                let more = self.stacked(first, self.above(top))?;
                self.budget.proceed(2 + more.len())?;
                tops.extend(more);
            }
        }
        self.has_grown |= tops.len() > before;
        let tops: Vec<_> = tops.into_iter().collect();
        self.budget.hold(self.stacks.len() * (128 + size_of_val(&*tops)))?;
        self.stacks.insert((id, context), (tops.clone(), self.round));
        Ok(tops)
    }
}
