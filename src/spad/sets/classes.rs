//! The deterministic tree automaton of a set, closed under equality and built as it is used.
//!
//! A term's class follows from those of its parts, however it is bracketed, and tells whether the
//! set has it. There are finitely many. For a set that is not regular, they tell of a superset.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::grammar::Grammar;
use super::membership::{Membership, Memo, memo_bytes};
use super::recogniser::{Class, Recogniser};
use crate::spad::{Budget, Budgeted, Interner, Joint, Part, Shape, TermId, Terms, table_bytes};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ClassId(u32);

impl ClassId {
    /// Only `0` has it.
    pub const NIL: Self = Self(0);
}

pub(crate) struct Classes {
    recogniser: Rc<Recogniser>,
    /// Every class but [`ClassId::NIL`].
    all: Interner<Class>,
    joined: FxHashMap<(Joint, ClassId, ClassId), ClassId>,
    /// Each term's class, or [`ClassId::NIL`] where it is not known yet.
    by_term: Vec<ClassId>,
    membership: Memo,
    class_bytes: usize,
}

impl Classes {
    pub fn new(recogniser: &Rc<Recogniser>) -> Self {
        let (all, joined, by_term, membership) = Default::default();
        Self { recogniser: Rc::clone(recogniser), all, joined, by_term, membership, class_bytes: 0 }
    }

    pub fn bytes(&self) -> usize {
        let joined = table_bytes::<[u32; 4]>(self.joined.len());
        self.class_bytes + joined + size_of_val(&*self.by_term) + memo_bytes(&self.membership)
    }

    fn get(&self, id: ClassId) -> &Class {
        &self.all[id.0 as usize - 1]
    }

    fn intern(&mut self, class: Class, budget: &mut Budget) -> Budgeted<ClassId> {
        budget.spend(self.recogniser.steps())?;
        let bytes = class.bytes();
        let (position, is_new) = self.all.insert_full(class);
        self.class_bytes += if is_new { bytes } else { 0 };
        budget.hold(self.class_bytes)?;
        Ok(ClassId(position as u32 + 1))
    }

    /// The class of two terms joined by `.`, or else by `||`.
    pub fn join(
        &mut self,
        joint: Joint,
        a: ClassId,
        b: ClassId,
        budget: &mut Budget,
    ) -> Budgeted<ClassId> {
        if a == ClassId::NIL || b == ClassId::NIL {
            return Ok(a.max(b));
        }
        if let Some(&known) = self.joined.get(&(joint, a, b)) {
            return Ok(known);
        }
        let class = match joint {
            Joint::Chain => self.recogniser.of_chain(self.get(a), self.get(b), budget)?,
            _ => self.recogniser.of_group(self.get(a), self.get(b), budget)?,
        };
        let id = self.intern(class, budget)?;
        self.joined.insert((joint, a, b), id);
        Ok(id)
    }

    pub fn of(&mut self, terms: &Terms, term: TermId, budget: &mut Budget) -> Budgeted<ClassId> {
        self.by_term.resize(terms.len(), ClassId::NIL);
        // A chain may be too long for recursion.
        let (mut unknown, mut rest) = (SmallVec::<[TermId; 4]>::new(), term);
        while rest != TermId::NIL && self.by_term[rest.index()] == ClassId::NIL {
            unknown.push(rest);
            (_, rest) = terms.split(rest);
        }
        for term in unknown.into_iter().rev() {
            self.by_term[term.index()] = match terms.shape(term) {
                Shape::Nil => ClassId::NIL,
                Shape::Process(process) => {
                    let class = self.recogniser.of_process(process, budget)?;
                    self.intern(class, budget)?
                }
                Shape::Chain(head, tail) => {
                    let head = self.of(terms, head, budget)?;
                    self.join(Joint::Chain, head, self.by_term[tail.index()], budget)?
                }
                Shape::Group(parts) => self.of_group(terms, parts, budget)?,
            };
        }
        Ok(self.by_term[term.index()])
    }

    fn of_group(&mut self, terms: &Terms, all: &[Part], budget: &mut Budget) -> Budgeted<ClassId> {
        let mut class = ClassId::NIL;
        for part in all {
            let of_part = self.of(terms, part.term, budget)?;
            for _ in 0..part.copies {
                let more = self.join(Joint::Parallel, class, of_part, budget)?;
                if std::mem::replace(&mut class, more) == more {
                    break;
                }
            }
        }
        Ok(class)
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
        budget: &mut Budget,
    ) -> Budgeted<bool> {
        let class = self.of(terms, term, budget)?;
        let may_be = self.may_be_member(class);
        if !may_be || self.recogniser.is_exact() || term == TermId::NIL || self.get(class).is_met()
        {
            return Ok(may_be);
        }
        let (known, grammar) = (&mut self.membership, &self.recogniser.grammar);
        Membership { known, grammar, terms, budget, depth: 0 }.has(Grammar::ROOT, term)
    }
}
