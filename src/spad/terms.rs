//! Terms modulo brackets, the order of `||` and `0`, hash-consed: equal terms have the same number.
//!
//! A *chain* is `a . b . c`, and its parts are *links*. A *group* is `a || b || c`, and its parts are
//! *components*.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::budget::{Budgeted, Stop, table_bytes};
use super::system::{Joint, Node, NodeId, ProcessId, System};

/// The most processes in a term. With it, no count overflows.
pub(crate) const MAX_SIZE: u32 = 1 << 24;
/// How deeply `||` may nest under `.`, since that is walked by recursion.
const MAX_NESTING: u16 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TermId(u32);

impl TermId {
    pub const NIL: Self = Self(0);

    /// A term's parts have lower indices than itself.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A component of a group.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Part {
    pub term: TermId,
    pub copies: u32,
}

impl Part {
    /// How [`Terms`] stores a process's number, and each half of a chain.
    fn uncounted(term: TermId) -> Self {
        Self { term, copies: 0 }
    }
}

pub(crate) struct Contents {
    pub processes: Vec<ProcessId>,
    pub has_group: bool,
}

pub(crate) type Parts = SmallVec<[Part; 16]>;

#[derive(Clone, Copy)]
pub(crate) enum Shape<'a> {
    Nil,
    Process(ProcessId),
    /// A process or a group, and then what is not `0`.
    Chain(TermId, TermId),
    /// Two or more processes and chains in parallel, ascending.
    Group(&'a [Part]),
}

#[derive(Clone, Copy)]
struct Entry {
    /// Where its parts end. They begin where the previous entry's end.
    end: usize,
    size: u32,
    nesting: u16,
}

#[derive(Clone)]
pub(crate) struct Terms {
    entries: Vec<Entry>,
    /// With no copies, one part is a process's number, and two are a chain.
    parts: Vec<Part>,
    table: HashTable<TermId>,
}

impl Default for Terms {
    fn default() -> Self {
        let entries = vec![Entry { end: 0, size: 0, nesting: 0 }];
        Self { entries, parts: Vec::new(), table: HashTable::new() }
    }
}

fn stored<'a>(entries: &[Entry], parts: &'a [Part], term: TermId) -> &'a [Part] {
    &parts[entries[term.index().saturating_sub(1)].end..entries[term.index()].end]
}

impl Terms {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.entries) + size_of_val(&*self.parts) + table_bytes::<TermId>(self.len())
    }

    pub fn shape(&self, term: TermId) -> Shape<'_> {
        match stored(&self.entries, &self.parts, term) {
            [] => Shape::Nil,
            &[Part { term: TermId(process), copies: 0 }] => Shape::Process(process),
            &[Part { term: head, copies: 0 }, tail] => Shape::Chain(head, tail.term),
            parts => Shape::Group(parts),
        }
    }

    /// How many processes it has.
    pub fn size(&self, term: TermId) -> u32 {
        self.entries[term.index()].size
    }

    fn intern(&mut self, parts: &[Part]) -> Budgeted<TermId> {
        let hash = FxBuildHasher.hash_one(parts);
        let is_same = |&term: &TermId| stored(&self.entries, &self.parts, term) == parts;
        if let Some(&known) = self.table.find(hash, is_same) {
            return Ok(known);
        }
        let (mut size, mut nesting) = (0u64, 0);
        let is_process = matches!(parts, [Part { copies: 0, .. }]);
        for &Part { term, copies } in if is_process { &[] } else { parts } {
            let entry = self.entries[term.index()];
            size += u64::from(entry.size) * u64::from(copies.max(1));
            nesting = nesting.max(entry.nesting + u16::from(copies > 0));
        }
        if size > MAX_SIZE.into() || nesting > MAX_NESTING {
            return Err(Stop::TooLarge);
        }
        let term = TermId(self.len().try_into().map_err(|_| Stop::TooLarge)?);
        self.parts.extend_from_slice(parts);
        self.entries.push(Entry { end: self.parts.len(), size: size.max(1) as u32, nesting });
        let (entries, all) = (&self.entries, &self.parts);
        self.table.insert_unique(hash, term, |&t| FxBuildHasher.hash_one(stored(entries, all, t)));
        Ok(term)
    }

    pub fn process(&mut self, process: ProcessId) -> Budgeted<TermId> {
        self.intern(&[Part::uncounted(TermId(process))])
    }

    /// A term's first process or group, and the rest.
    pub fn split(&self, term: TermId) -> (TermId, TermId) {
        match self.shape(term) {
            Shape::Chain(head, tail) => (head, tail),
            _ => (term, TermId::NIL),
        }
    }

    /// The processes and groups that `.` joins in a term.
    pub fn links(&self, mut term: TermId) -> impl Iterator<Item = TermId> {
        std::iter::from_fn(move || {
            let head;
            (head, term) = self.split(term);
            (head != TermId::NIL).then_some(head)
        })
    }

    /// The processes and chains that `||` joins in a term.
    pub fn components(&self, term: TermId) -> Parts {
        match self.shape(term) {
            Shape::Nil => Parts::new(),
            Shape::Group(parts) => Parts::from_slice(parts),
            _ => Parts::from_slice(&[Part { term, copies: 1 }]),
        }
    }

    /// `first . then`, in time for the length of `first`.
    pub fn chain(&mut self, first: TermId, then: TermId) -> Budgeted<TermId> {
        if then == TermId::NIL {
            return Ok(first);
        }
        let links: SmallVec<[TermId; 8]> = self.links(first).collect();
        let prepend = |tail, head| self.intern(&[Part::uncounted(head), Part::uncounted(tail)]);
        links.into_iter().rev().try_fold(then, prepend)
    }

    pub fn parallel(&mut self, a: TermId, b: TermId) -> Budgeted<TermId> {
        self.exchange(&[], &[], &[a, b])
    }

    /// The group of `parts`, less one copy at each position in `gone`, with the terms `added`.
    pub fn exchange(
        &mut self,
        parts: &[Part],
        gone: &[usize],
        added: &[TermId],
    ) -> Budgeted<TermId> {
        let mut parts = Parts::from_slice(parts);
        gone.iter().for_each(|&position| parts[position].copies -= 1);
        let mut add = |new: Part| match parts.binary_search_by_key(&new.term, |part| part.term) {
            Ok(position) => parts[position].copies += new.copies,
            Err(position) => parts.insert(position, new),
        };
        for &term in added {
            match self.shape(term) {
                Shape::Nil => {}
                Shape::Group(more) => more.iter().copied().for_each(&mut add),
                _ => add(Part { term, copies: 1 }),
            }
        }
        parts.retain(|part| part.copies > 0);
        match parts[..] {
            [] => Ok(TermId::NIL),
            [Part { term, copies: 1 }] => Ok(term),
            _ => self.intern(&parts),
        }
    }

    /// Terms joined by `.`, or else by `||`.
    pub fn join(&mut self, joint: Joint, terms: &[TermId]) -> Budgeted<TermId> {
        match joint {
            Joint::Chain => {
                terms.iter().rev().try_fold(TermId::NIL, |tail, &t| self.chain(t, tail))
            }
            _ => self.exchange(&[], &[], terms),
        }
    }

    /// The term of a rule's right side.
    pub fn of_node(&mut self, system: &System, node: NodeId) -> Budgeted<TermId> {
        let Node::Joined(joint, parts) = system.node(node) else {
            return self.process(system.node(node).processes()[0]);
        };
        let parts = parts.iter().map(|&part| self.of_node(system, part));
        let parts = parts.collect::<Budgeted<Vec<_>>>()?;
        self.join(*joint, &parts)
    }

    /// The term with each occurrence of a process replaced.
    pub fn substitute(
        &mut self,
        term: TermId,
        replace: &mut dyn FnMut(&mut Self, ProcessId) -> Budgeted<TermId>,
    ) -> Budgeted<TermId> {
        let (joint, parts): (_, Vec<_>) = match self.shape(term) {
            Shape::Process(process) => return replace(self, process),
            Shape::Chain(..) => (Joint::Chain, self.links(term).collect()),
            _ => (Joint::Parallel, self.copies(term).collect()),
        };
        let parts = parts.into_iter().map(|part| self.substitute(part, replace));
        let parts = parts.collect::<Budgeted<Vec<_>>>()?;
        self.join(joint, &parts)
    }

    /// Each component, as often as it occurs.
    pub fn copies(&self, term: TermId) -> impl Iterator<Item = TermId> {
        let repeat = |part: Part| std::iter::repeat_n(part.term, part.copies as usize);
        self.components(term).into_iter().flat_map(repeat)
    }

    pub fn contents(&self, term: TermId) -> Contents {
        let (mut processes, mut has_group, mut pending) = (Vec::new(), false, vec![term]);
        while let Some(term) = pending.pop() {
            match self.shape(term) {
                Shape::Nil => {}
                Shape::Process(process) => processes.push(process),
                Shape::Chain(head, tail) => pending.extend([tail, head]),
                Shape::Group(parts) => {
                    has_group = true;
                    pending.extend(parts.iter().map(|part| part.term));
                }
            }
        }
        Contents { processes, has_group }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_are_equal_modulo_brackets_order_and_nil() -> Budgeted<()> {
        let mut terms = Terms::default();
        let [a, b, c] = [0, 1, 2].map(|process| terms.process(process).unwrap());
        for joint in [Joint::Chain, Joint::Parallel] {
            let (ab, bc) = (terms.join(joint, &[a, b])?, terms.join(joint, &[b, c])?);
            assert_eq!(terms.join(joint, &[ab, c])?, terms.join(joint, &[a, bc])?);
            assert_eq!(terms.join(joint, &[TermId::NIL, ab, TermId::NIL])?, ab);
            assert_eq!(terms.join(joint, &[b, a])? == ab, joint == Joint::Parallel);
            let twice = terms.join(joint, &[ab, ab])?;
            assert_eq!(terms.size(twice), 4);
        }
        Ok(())
    }
}
