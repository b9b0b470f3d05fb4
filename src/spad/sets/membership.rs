//! Whether a grammar has a term, by trying each way to divide it. It is exact for any grammar.

use rustc_hash::FxHashMap;

use super::grammar::{Grammar, SetId};
use crate::spad::meter::{Meter, Metered, Stop, table_bytes};
use crate::spad::system::Joint;
use crate::spad::terms::{Parts, Shape, TermId, Terms};

const MAX_RECURSION: usize = 20_000;

#[derive(Default)]
pub(super) struct Membership(FxHashMap<(SetId, TermId), bool>);

impl Membership {
    pub fn bytes(&self) -> usize {
        table_bytes::<(SetId, TermId, bool)>(self.0.len())
    }

    /// The term is not `0`.
    pub fn decide(
        &mut self,
        grammar: &Grammar,
        terms: &mut Terms,
        term: TermId,
        meter: &mut Meter,
    ) -> Metered<bool> {
        Trial { known: self, grammar, terms, meter, depth: 0 }.has(Grammar::ROOT, term)
    }
}

struct Trial<'a> {
    known: &'a mut Membership,
    grammar: &'a Grammar,
    terms: &'a mut Terms,
    meter: &'a mut Meter,
    depth: usize,
}

impl Trial<'_> {
    fn has(&mut self, id: SetId, term: TermId) -> Metered<bool> {
        let set = self.grammar.get(id);
        let joint = match self.terms.shape(term) {
            Shape::Nil => return Ok(false),
            _ if set.is_any => return Ok(true),
            Shape::Process(process) => return Ok(set.has_process(process)),
            Shape::Chain(..) => Joint::Chain,
            Shape::Group(_) => Joint::Parallel,
        };
        if let Some(&known) = self.known.0.get(&(id, term)) {
            return Ok(known);
        }
        if self.depth == MAX_RECURSION {
            return Err(Stop::TooLarge);
        }
        self.depth += 1;
        let mut has = false;
        for &(a, b) in set.pairs(joint) {
            has = has || self.divides(joint, a, b, term)?;
        }
        self.depth -= 1;
        self.known.0.insert((id, term), has);
        Ok(has)
    }

    fn divides(&mut self, joint: Joint, a: SetId, b: SetId, term: TermId) -> Metered<bool> {
        let is_single = |id| self.grammar.get(id).pairs(joint).is_empty();
        match joint {
            Joint::Chain => self.divides_chain(a, b, term, [is_single(a), is_single(b)]),
            _ if is_single(a) => self.takes_one(a, b, term),
            _ if is_single(b) => self.takes_one(b, a, term),
            _ => self.divides_group(a, b, term),
        }
    }

    fn pair(&mut self, first: (SetId, TermId), second: (SetId, TermId)) -> Metered<bool> {
        self.meter.proceed(4)?;
        self.meter.hold(self.known.bytes() + self.terms.bytes())?;
        let is_divided = first.1 != TermId::NIL && second.1 != TermId::NIL;
        Ok(is_divided && self.has(first.0, first.1)? && self.has(second.0, second.1)?)
    }

    fn divides_chain(
        &mut self,
        a: SetId,
        b: SetId,
        term: TermId,
        single: [bool; 2],
    ) -> Metered<bool> {
        let (mut links, mut rest) = (Vec::new(), term);
        while let Shape::Chain(head, tail) = self.terms.shape(rest) {
            links.push(head);
            rest = tail;
            if !single[1] || self.terms.split(tail).1 == TermId::NIL {
                self.meter.spend(links.len())?;
                let first = self.terms.join(Joint::Chain, &links)?;
                if self.pair((a, first), (b, rest))? {
                    return Ok(true);
                }
            }
            if single[0] {
                break;
            }
        }
        Ok(false)
    }

    fn takes_one(&mut self, single: SetId, other: SetId, term: TermId) -> Metered<bool> {
        let parts = self.terms.components(term);
        for (position, &(part, _)) in parts.iter().enumerate() {
            let rest = self.terms.exchange(&parts, &[position], &[])?;
            if self.pair((single, part), (other, rest))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn divides_group(&mut self, a: SetId, b: SetId, term: TermId) -> Metered<bool> {
        let mut rest = self.alike_as_one(term)?;
        let mut taken: Parts = rest.iter().map(|&(part, _)| (part, 0)).collect();
        // Counts through every choice of copies, as an odometer does.
        while let Some(wheel) = rest.iter().position(|part| part.1 > 0) {
            for earlier in 0..wheel {
                rest[earlier].1 = std::mem::take(&mut taken[earlier].1);
            }
            (rest[wheel].1, taken[wheel].1) = (rest[wheel].1 - 1, taken[wheel].1 + 1);
            let first = self.terms.exchange(&taken, &[], &[])?;
            let second = self.terms.exchange(&rest, &[], &[])?;
            if self.pair((a, first), (b, second))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A group's components, where those that the same sets have are copies of the first.
    fn alike_as_one(&mut self, term: TermId) -> Metered<Parts> {
        let (mut parts, mut kinds) = (Parts::new(), FxHashMap::default());
        for (part, copies) in self.terms.components(term) {
            self.meter.spend(self.grammar.len())?;
            let sets = self.grammar.all().map(|(id, _)| self.has(id, part));
            let position = *kinds.entry(sets.collect::<Metered<Vec<_>>>()?).or_insert(parts.len());
            match parts.get_mut(position) {
                Some(first) => first.1 += copies,
                None => parts.push((part, copies)),
            }
        }
        Ok(parts)
    }
}
