//! The active processes of a term, and the term again with some of them rewritten: a zipper with
//! several holes.

use smallvec::SmallVec;

use crate::spad::{Budget, Budgeted, Part, Parts, RuleId, Shape, TermId, Terms};

/// An active group, or the whole term.
struct Level {
    /// The component that it is the head of, and which copy of that.
    parent: Option<(Component, u32)>,
    parts: Parts,
    tail: TermId,
    /// Whether an earlier level is just like it.
    is_duplicate: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Component {
    level: usize,
    position: usize,
}

/// Equal threads that stand side by side. Each begins with a process.
pub(super) struct Site {
    component: Component,
    pub threads: Part,
    pub is_duplicate: bool,
}

/// A rule at one thread of a site, and what the thread becomes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pick {
    pub rule: RuleId,
    pub site: usize,
    pub next: TermId,
}

/// The way down to a thread: each component, and which of its copies.
pub(super) type Address = Vec<(TermId, u32)>;

pub(super) struct Sites {
    levels: Vec<Level>,
    pub all: Vec<Site>,
}

impl Sites {
    /// Of equal groups it opens only as many as one step can move.
    pub fn new(term: TermId, widest: u32, terms: &Terms, budget: &mut Budget) -> Budgeted<Self> {
        let (parts, tail) = (terms.components(term), TermId::NIL);
        let mut levels = vec![Level { parent: None, parts, tail, is_duplicate: false }];
        let (mut all, mut level) = (Vec::with_capacity(levels[0].parts.len()), 0);
        while level < levels.len() {
            budget.spend(1 + levels[level].parts.len() / 2)?;
            for position in 0..levels[level].parts.len() {
                let (threads, is_duplicate) =
                    (levels[level].parts[position], levels[level].is_duplicate);
                let (component, (head, tail)) =
                    (Component { level, position }, terms.split(threads.term));
                let Shape::Group(parts) = terms.shape(head) else {
                    all.push(Site { component, threads, is_duplicate });
                    continue;
                };
                let copies = threads.copies.min(widest);
                budget.hold((levels.len() + copies as usize) * size_of::<Level>() * 2)?;
                levels.extend((0..copies).map(|copy| Level {
                    parent: Some((component, copy)),
                    parts: Parts::from_slice(parts),
                    tail,
                    is_duplicate: is_duplicate || copy > 0,
                }));
            }
            level += 1;
        }
        Ok(Self { levels, all })
    }

    /// Whether no site has more picks than threads.
    pub fn have_room_for(&self, picks: &[Pick]) -> bool {
        let mut sites: SmallVec<[_; 8]> = picks.iter().map(|pick| pick.site).collect();
        sites.sort_unstable();
        sites
            .chunk_by(|a, b| a == b)
            .all(|run| run.len() <= self.all[run[0]].threads.copies as usize)
    }

    pub fn rewritten(
        &self,
        picks: &[Pick],
        terms: &mut Terms,
        budget: &mut Budget,
    ) -> Budgeted<TermId> {
        let edit = |pick: &Pick| (self.all[pick.site].component, pick.next);
        let mut edits: SmallVec<[_; 4]> = picks.iter().map(edit).collect();
        edits.sort_unstable();
        loop {
            let (Component { level, .. }, _) = edits[edits.len() - 1];
            let Level { parent, parts, tail, .. } = &self.levels[level];
            let first = edits.partition_point(|(component, _)| component.level < level);
            let (gone, added): (SmallVec<[_; 4]>, SmallVec<[_; 4]>) =
                edits.drain(first..).map(|(component, next)| (component.position, next)).unzip();
            budget.spend(4 + 2 * gone.len() + parts.len() / 2)?;
            let group = terms.exchange(parts, &gone, &added)?;
            let Some((component, _)) = *parent else { return Ok(group) };
            let position = edits.partition_point(|&(other, _)| other < component);
            edits.insert(position, (component, terms.chain(group, *tail)?));
        }
    }

    pub fn addresses(&self, picks: &[Pick]) -> Vec<(RuleId, Address)> {
        let mut taken = vec![0; self.all.len()];
        let address = |pick: &Pick| {
            taken[pick.site] += 1;
            let last = (self.all[pick.site].component, taken[pick.site] - 1);
            let way = std::iter::successors(Some(last), |(at, _)| self.levels[at.level].parent);
            let mut address: Address = way
                .map(|(at, copy)| (self.levels[at.level].parts[at.position].term, copy))
                .collect();
            address.reverse();
            (pick.rule, address)
        };
        picks.iter().map(address).collect()
    }
}
