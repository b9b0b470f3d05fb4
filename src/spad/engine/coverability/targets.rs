//! Translates the bad set into cubes, which have the marking of each reachable bad term.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{BOTTOM, ContextId, Cube, Marking, Net, PlaceId, Precision};
use crate::spad::budget::{Budget, Budgeted, Stop, table_bytes};
use crate::spad::sets::{Grammar, Recogniser, SetId};
use crate::spad::terms::{Shape, Terms};
use crate::spad::{Intern, Interner};

/// A set with more regions than this is taken to have every marking.
const MAX_REGIONS: usize = 4096;
const MAX_CUBES: usize = 500_000;

pub(super) fn targets(
    net: &Net,
    bad: &Recogniser,
    precision: Precision,
    terms: &Terms,
    budget: &mut Budget,
) -> Budgeted<Vec<Cube>> {
    let (grammar, round, has_grown) = (&bad.grammar, 0, true);
    let (regions, stacks) = Default::default();
    let mut finder =
        Finder { net, grammar, precision, terms, budget, regions, stacks, round, has_grown };
    let mut cubes = finder.of_actives(bad)?;
    let mut regions = Vec::new();
    while std::mem::take(&mut finder.has_grown) {
        finder.round += 1;
        regions = finder.active(Grammar::ROOT, BOTTOM)?;
    }
    let has_nil = bad.grammar.get(Grammar::ROOT).has_nil;
    regions.extend(has_nil.then(|| Region::exactly(Marking::default())));
    let mut kinds = Interner::default();
    for Region { least, open } in regions {
        let closed = open.map(|open| {
            let is_closed = |&place: &usize| !net.places[place].is_frame && !open.contains(place);
            let kind = kinds.intern(Rc::new((0..net.places.len()).filter(is_closed).collect()));
            Rc::clone(&kinds[kind])
        });
        cubes.push(Cube { least, closed });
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
            open.extend(other.least.minus(&self.least).places());
        }
        let size = |region: &Self| region.open.as_ref().map(|open| open.count_ones(..));
        size(&std::mem::replace(self, wider)) != size(self)
    }
}

/// What is known so far of one set in one context, and the round in which it was last visited.
type Table<T> = FxHashMap<(SetId, ContextId), (Vec<T>, usize)>;

/// Solves the grammar over the net's places, round by round until nothing grows.
struct Finder<'a> {
    net: &'a Net,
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
    fn of_actives(&mut self, bad: &Recogniser) -> Budgeted<Vec<Cube>> {
        let Self { net, terms, budget, .. } = self;
        let mut by_process = FxHashMap::<_, Vec<PlaceId>>::default();
        for (id, place) in (0..).zip(&net.places).filter(|(_, place)| !place.is_frame) {
            if let Shape::Process(process) = terms.shape(place.link) {
                by_process.entry(process).or_default().push(id);
            }
        }
        let mut cubes = Vec::new();
        for wanted in &bad.actives.wanted {
            let mut markings = Interner::from_iter([Marking::default()]);
            for &operand in wanted {
                let processes = bad.actives.operands[operand].iter();
                let places: Vec<_> =
                    processes.filter_map(|id| by_process.get(id)).flatten().collect();
                let size = cubes.len() + markings.len() * places.len();
                if size > MAX_CUBES {
                    return Err(Stop::TooLarge);
                }
                budget.proceed(1 + 2 * markings.len() * places.len())?;
                budget.hold(table_bytes::<Cube>(size))?;
                let more = |some: Marking| places.iter().map(move |&&at| some.clone().with(at, 1));
                markings = markings.into_iter().flat_map(more).collect();
            }
            cubes.extend(markings.into_iter().map(Cube::above));
        }
        Ok(cubes)
    }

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
        for &place in &self.net.contexts[context].holds {
            let held = self.net.place(place);
            if let (false, Shape::Process(process)) = (held.is_frame, self.terms.shape(held.link))
                && set.has_process(process)
            {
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
        for &(a, b) in set.groups.iter().filter(|_| self.net.contexts[context].is_shared) {
            let seconds = self.active(b, context)?;
            for first in self.active(a, context)? {
                for second in &seconds {
                    self.include(&mut all, first.beside(second))?;
                }
            }
        }
        self.budget.hold(self.regions.len() * 256 + all.len() * self.net.places.len() / 8)?;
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
        self.net.above[frame as usize].expect("it is a frame")
    }

    /// The top frames of a set's members where they wait.
    fn stacked(&mut self, id: SetId, context: ContextId) -> Budgeted<Vec<PlaceId>> {
        let (known, round) = self.stacks.entry((id, context)).or_default();
        if std::mem::replace(round, self.round) == self.round {
            return Ok(known.clone());
        }
        let (before, mut tops) = (known.len(), known.iter().copied().collect::<Interner<_>>());
        let (net, set) = (self.net, self.grammar.get(id));
        let frames_on = |context: ContextId| {
            net.contexts[context].holds.iter().copied().filter(|&place| net.place(place).is_frame)
        };
        let may_have =
            |&frame: &PlaceId| self.precision.may_have(set, net.place(frame).link, self.terms);
        tops.extend(frames_on(context).filter(may_have));
        if set.is_any {
            for position in 0.. {
                let Some(&top) = tops.get_index(position) else { break };
                self.budget.proceed(net.contexts[self.above(top)].holds.len())?;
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
