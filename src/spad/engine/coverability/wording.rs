//! Writes an invariant in the system's own names. A process stands for how many of it are active.

use rustc_hash::FxHashMap;

use super::certify::Certificate;
use super::{BOTTOM, ContextId, Cube, Kind, Net, PlaceId};
use crate::spad::engine::tree::Tree;
use crate::spad::system::System;
use crate::spad::{Bound, Linear, Shape, TermId, Terms};

/// A run of more than this many processes or values is written with `...`.
const SHORT_RUN: usize = 3;

pub(super) struct Wording<'a> {
    system: &'a System,
    net: &'a Net,
    terms: &'a Terms,
    /// For each place, the merged ones whose tokens end up in it.
    inflow: FxHashMap<PlaceId, Linear>,
    /// The places of each process or frame, which differ in their contexts.
    alike: FxHashMap<(TermId, Kind), Vec<PlaceId>>,
}

/// A term of a sum. Those of one run have the same `order` and `family`, and consecutive positions.
struct Summand<'a> {
    order: u32,
    position: u32,
    /// `None` if its name needs its context, and so it stands by itself.
    family: Option<&'a str>,
    place: PlaceId,
    factor: i64,
}

impl<'a> Wording<'a> {
    pub fn new(system: &'a System, net: &'a Net, terms: &'a Terms) -> Self {
        let (mut inflow, mut alike) =
            (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for (&merged, step) in &net.merged {
            step.image
                .iter()
                .for_each(|(place, count)| inflow.entry(place).or_default().push((merged, count)));
        }
        for (id, place) in net
            .layout
            .all()
            .filter(|(id, _)| net.is_ever_marked(*id) || net.merged.contains_key(id))
        {
            alike.entry((place.link, place.kind)).or_default().push(id);
        }
        let inflow =
            inflow.into_iter().map(|(place, terms)| (place, terms.into_iter().collect())).collect();
        Self { system, net, terms, inflow, alike }
    }

    pub fn clauses(&self, certificate: &Certificate) -> Vec<String> {
        let Certificate { bounds, congruences, cubes, singles } = certificate;
        let singles: Vec<_> = singles.iter().map(|family| family.at_most(1)).collect();
        let bounds = singles.iter().chain(bounds).map(|bound| self.lifted_bound(bound));
        let bounds =
            bounds.filter(|bound| bound.truth().is_none()).map(|bound| self.comparison(&bound));
        let congruences = congruences.iter().map(|kept| {
            let (sum, remainder) =
                (self.sum(&self.lifted(&kept.sum), 0), kept.remainder(&self.net.start));
            format!("({sum}) % {} == {remainder}", kept.modulus)
        });
        bounds
            .chain(congruences)
            .chain(cubes.iter().filter_map(|cube| self.exclusion(cube)))
            .collect()
    }

    /// What a place counts, for a reader of the net.
    pub fn counter(&self, place: PlaceId) -> String {
        match self.net.layout.transient.get(place) {
            0 => self.sum(&self.lifted(&Linear::of(place)), 0),
            _ => format!("{}, in the middle of a step", self.name(place, true)),
        }
    }

    /// A sum as it is between the system's steps, with the places that were merged away.
    fn lifted(&self, sum: &Linear) -> Linear {
        let inflow =
            sum.iter().filter_map(|(place, factor)| Some((self.inflow.get(&place)?, factor)));
        let inflow = inflow.flat_map(|(merged, factor)| {
            merged.iter().map(move |(place, count)| (place, count * factor))
        });
        let all = sum.iter().filter(|&(place, _)| self.net.is_ever_marked(place)).chain(inflow);
        all.filter(|&(place, _)| self.net.layout.transient.get(place) == 0).collect()
    }

    fn lifted_bound(&self, bound: &Bound) -> Bound {
        self.lifted(&bound.sum).at_least(bound.least)
    }

    /// `None` if no term can be in the cube.
    fn exclusion(&self, cube: &Cube) -> Option<String> {
        let (mut conditions, mut empty) = (Vec::new(), Linear::sum(cube.closed_places()));
        empty.retain(|place, _| cube.least.get(place) == 0);
        let floors = cube
            .least
            .iter()
            .map(|(place, count)| (Linear::of(place).at_least(count), cube.is_closed(place)));
        let others = [empty.at_most(0)].into_iter().chain(cube.bounds.iter().cloned());
        for (bound, is_exact) in floors.chain(others.map(|bound| (bound, false))) {
            let bound = self.lifted_bound(&bound);
            match bound.truth() {
                Some(holds) => holds.then_some(())?,
                None if is_exact => {
                    conditions.push(format!("{} == {}", self.sum(&bound.sum, 0), bound.least))
                }
                None => {
                    conditions.push(self.test(&bound).unwrap_or_else(|| self.comparison(&bound)))
                }
            }
        }
        Some(format!("never {}", conditions.join(" and ")))
    }

    /// A bound that says which value a finite variable has, or has not.
    fn test(&self, Bound { sum, least }: &Bound) -> Option<String> {
        let Kind::Value { variable, .. } = self.net.layout.place(sum.indices().next()?).kind else {
            return None;
        };
        let (declared, places) = (
            &self.system.variables[variable as usize],
            &self.net.layout.variables[variable as usize],
        );
        let is_test =
            *least == 1 && sum.iter().all(|(place, factor)| factor == 1 && places.contains(&place));
        let others: Vec<_> = places
            .clone()
            .filter(|&place| sum.get(place) == 0 && self.net.is_ever_marked(place))
            .collect();
        let (relation, place) = match (sum.terms(), &others[..]) {
            _ if !is_test || declared.is_natural() => return None,
            (&[(only, _)], _) => ("==", only),
            (_, &[other]) => ("!=", other),
            _ => return None,
        };
        Some(format!(
            "{} {relation} {}",
            declared.name,
            declared.spell((place - places.start).into())
        ))
    }

    fn comparison(&self, Bound { sum, least }: &Bound) -> String {
        let none = Linear::default();
        let (larger, smaller) = (sum.excess_over(&none), none.excess_over(sum));
        match (larger.is_empty(), smaller.is_empty()) {
            (_, true) => format!("{} >= {least}", self.sum(&larger, 0)),
            (true, _) if *least == 0 => format!("{} == 0", self.sum(&smaller, 0)),
            _ => format!(
                "{} <= {}",
                self.sum(&smaller, (*least).max(0)),
                self.sum(&larger, (-least).max(0))
            ),
        }
    }

    fn sum(&self, sum: &Linear, constant: i64) -> String {
        let mut summands: Vec<_> =
            sum.iter().filter_map(|(place, factor)| self.summand(place, factor, sum)).collect();
        summands.sort_by_key(|summand| (summand.order, summand.position));
        let spell = |&Summand { place, family, factor, .. }: &Summand| {
            let name = self.name(place, family.is_none());
            if factor == 1 { name } else { format!("{factor} * {name}") }
        };
        let goes_on = |a: &Summand, b: &Summand| {
            a.family.is_some_and(|family| !family.is_empty())
                && (a.order, a.position + 1, a.factor, a.family)
                    == (b.order, b.position, b.factor, b.family)
        };
        let mut parts = Vec::new();
        for run in summands.chunk_by(goes_on) {
            match run {
                [first, .., last] if run.len() > SHORT_RUN => {
                    parts.extend([spell(first), "...".to_owned(), spell(last)])
                }
                _ => parts.extend(run.iter().map(spell)),
            }
        }
        parts.extend((constant != 0 || parts.is_empty()).then(|| constant.to_string()));
        parts.join(" + ")
    }

    /// `None` if an earlier place of the sum stands for this one too.
    fn summand(&self, id: PlaceId, factor: i64, sum: &Linear) -> Option<Summand<'a>> {
        let place = self.net.layout.place(id);
        let alike = self.alike.get(&(place.link, place.kind)).map_or(&[][..], |alike| alike);
        let is_whole = alike.len() < 2 || alike.iter().all(|&other| sum.get(other) == factor);
        let (order, position, name) = match (place.kind, self.terms.shape(place.link)) {
            (Kind::Value { variable, value }, _) => (
                2 + variable,
                value,
                self.system.variables.get(variable as usize).map(|found| &found.name),
            ),
            (_, Shape::Process(process)) => {
                (place.is_frame().into(), process, self.system.processes.get(process as usize))
            }
            _ => (1, 0, None),
        };
        let family = name.map_or("", |name| {
            &name[..name.bytes().position(|byte| byte == b'(').unwrap_or(name.len())]
        });
        let summand =
            Summand { order, position, family: is_whole.then_some(family), place: id, factor };
        (!is_whole || alike.first().is_none_or(|&first| first == id)).then_some(summand)
    }

    fn name(&self, id: PlaceId, needs_context: bool) -> String {
        let place = self.net.layout.place(id);
        if let Kind::Value { variable, value } = place.kind {
            let declared = &self.system.variables[variable as usize];
            return match declared.is_natural() {
                true => declared.name.clone(),
                false => format!("[{} == {}]", declared.name, declared.spell(value.into())),
            };
        }
        let counted =
            format!("{}{}", if place.is_frame() { "_ . " } else { "" }, self.link(place.link));
        if !needs_context {
            return if place.is_frame() { format!("({counted})") } else { counted };
        }
        // Contexts may differ further down than their nearest frame.
        let alike = self.alike.get(&(place.link, place.kind)).into_iter().flatten();
        let nearest = |other: PlaceId| self.nearest(self.net.layout.place(other).below);
        let twins =
            alike.take_while(|&&other| other != id).filter(|&&other| nearest(other) == nearest(id));
        let below = nearest(id).map_or("0".to_owned(), |frame| self.link(frame));
        format!("({counted} . {below}){}", "'".repeat(twins.count()))
    }

    fn nearest(&self, context: ContextId) -> Option<TermId> {
        let frames = (context != BOTTOM).then(|| &self.net.layout.contexts[context].frames)?;
        Some(self.net.layout.place(*frames.first()?).link)
    }

    fn link(&self, link: TermId) -> String {
        let is_written = |&process: &u32| (process as usize) < self.system.processes.len();
        match self.terms.contents(link).processes.iter().all(is_written) {
            true => Tree::of_term(self.terms, link).spell(self.system, true),
            false => "init".to_owned(),
        }
    }
}
