//! Whether a grammar has a term, by trying each way to divide it. It is exact for any grammar.

use rustc_hash::FxHashMap;

use super::grammar::{Grammar, SetId};
use crate::spad::{Budget, Budgeted, Joint, Part, Parts, Shape, Stop, TermId, Terms, table_bytes};

const MAX_RECURSION: usize = 20_000;

/// The answers so far.
pub(super) type Memo = FxHashMap<(SetId, TermId), bool>;

pub(super) fn memo_bytes(memo: &Memo) -> usize {
    table_bytes::<(SetId, TermId, bool)>(memo.len())
}

pub(super) struct Membership<'a> {
    pub known: &'a mut Memo,
    pub grammar: &'a Grammar,
    pub terms: &'a mut Terms,
    pub budget: &'a mut Budget,
    pub depth: usize,
}

impl Membership<'_> {
    /// False for `0`.
    pub fn has(&mut self, id: SetId, term: TermId) -> Budgeted<bool> {
        let set = self.grammar.get(id);
        let joint = match self.terms.shape(term) {
            Shape::Nil => return Ok(false),
            _ if set.is_any => return Ok(true),
            Shape::Process(process) => return Ok(set.has_process(process)),
            Shape::Chain(..) => Joint::Chain,
            Shape::Group(_) => Joint::Parallel,
        };
        if let Some(&known) = self.known.get(&(id, term)) {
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
        self.known.insert((id, term), has);
        Ok(has)
    }

    fn divides(&mut self, joint: Joint, a: SetId, b: SetId, term: TermId) -> Budgeted<bool> {
        let is_single = |id| self.grammar.get(id).pairs(joint).is_empty();
        match joint {
            Joint::Chain => self.divides_chain(a, b, term),
            _ if is_single(a) => self.takes_one(a, b, term),
            _ if is_single(b) => self.takes_one(b, a, term),
            _ => self.divides_group(a, b, term),
        }
    }

    /// Whether `a` has `first` and `b` has `second`, of which neither is `0`.
    fn pair(&mut self, a: SetId, first: TermId, b: SetId, second: TermId) -> Budgeted<bool> {
        self.budget.proceed(4)?;
        self.budget.hold(memo_bytes(self.known) + self.terms.bytes())?;
        let is_divided = first != TermId::NIL && second != TermId::NIL;
        Ok(is_divided && self.has(a, first)? && self.has(b, second)?)
    }

    fn divides_chain(&mut self, a: SetId, b: SetId, term: TermId) -> Budgeted<bool> {
        let [a_is_link, b_is_link] = [a, b].map(|id| self.grammar.get(id).chains.is_empty());
        let (mut links, mut rest) = (Vec::new(), term);
        while let Shape::Chain(head, tail) = self.terms.shape(rest) {
            links.push(head);
            rest = tail;
            if !b_is_link || !matches!(self.terms.shape(tail), Shape::Chain(..)) {
                self.budget.spend(links.len())?;
                let first = self.terms.join(Joint::Chain, &links)?;
                if self.pair(a, first, b, rest)? {
                    return Ok(true);
                }
            }
            if a_is_link {
                break;
            }
        }
        Ok(false)
    }

    fn takes_one(&mut self, single: SetId, other: SetId, term: TermId) -> Budgeted<bool> {
        let parts = self.terms.components(term);
        for (position, part) in parts.iter().enumerate() {
            let rest = self.terms.exchange(&parts, &[position], &[])?;
            if self.pair(single, part.term, other, rest)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn divides_group(&mut self, a: SetId, b: SetId, term: TermId) -> Budgeted<bool> {
        let mut rest = self.alike_as_one(term)?;
        let mut taken: Parts = rest.iter().map(|&part| Part { copies: 0, ..part }).collect();
        // Counts through every choice of copies, as an odometer does.
        while let Some(wheel) = rest.iter().position(|part| part.copies > 0) {
            for earlier in 0..wheel {
                rest[earlier].copies = std::mem::take(&mut taken[earlier].copies);
            }
            rest[wheel].copies -= 1;
            taken[wheel].copies += 1;
            let first = self.terms.exchange(&taken, &[], &[])?;
            let second = self.terms.exchange(&rest, &[], &[])?;
            if self.pair(a, first, b, second)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A group's components, where those that the same sets have are copies of the first.
    fn alike_as_one(&mut self, term: TermId) -> Budgeted<Parts> {
        let (mut parts, mut kinds) = (Parts::new(), FxHashMap::default());
        for part in self.terms.components(term) {
            self.budget.spend(self.grammar.len())?;
            let sets = self.grammar.all().map(|(id, _)| self.has(id, part.term));
            let position = *kinds.entry(sets.collect::<Budgeted<Vec<_>>>()?).or_insert(parts.len());
            match parts.get_mut(position) {
                Some(first) => first.copies += part.copies,
                None => parts.push(part),
            }
        }
        Ok(parts)
    }
}
