//! Merges paths of one shape, so that their number does not double at each branch.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{Executor, Mode};
use crate::program::bir::Local;
use crate::program::symbolic::path::{Event, Path};
use crate::program::symbolic::state::Value;
use crate::program::symbolic::term::Term;

impl Executor<'_> {
    /// Merges a path into one of some that stand at the same place, or else adds it to them.
    pub fn add_or_merge(&mut self, paths: &mut Vec<Path>, mut path: Path) {
        let flags = |path: &Path| {
            let done = &path.transaction;
            let progress = (done.has_moved, done.is_committed, done.must_end, done.started.clone());
            (path.thread, path.calls.clone(), done.racy_access, done.blames.clone(), progress)
        };
        let may_merge = |path: &Path| !path.is_forked && path.state.exit.is_none();
        if self.mode != Mode::Modular && !paths.is_empty() && may_merge(&path) {
            let hash = self.shape_hash(&mut path);
            for other in paths.iter_mut().filter(|other| may_merge(other)) {
                if self.shape_hash(other) == hash
                    && flags(other) == flags(&path)
                    && other.state.shape() == path.state.shape()
                {
                    return self.merge(other, path);
                }
            }
        }
        paths.push(path);
    }

    fn shape_hash(&mut self, path: &mut Path) -> u64 {
        if path.shape_hash.is_none() {
            self.normalise(path);
        }
        *path.shape_hash.get_or_insert_with(|| FxBuildHasher.hash_one(path.state.shape()))
    }

    fn merge(&mut self, path: &mut Path, mut other: Path) {
        let terms = &mut self.terms;
        let pairs = Vec::from_iter(path.state.slots().into_iter().zip(other.state.slots()));
        let hull = |&(mine, theirs): &(Term, Term)| {
            (mine != theirs && terms.is_integer(mine)).then(|| {
                path.condition.range(terms, mine).hull(&other.condition.range(terms, theirs))
            })
        };
        let hulls = Vec::from_iter(pairs.iter().map(hull));
        let is_mine = path.condition.merge(terms, &other.condition);
        let slots = pairs.into_iter().zip(hulls).map(|((mine, theirs), hull)| {
            let merged = terms.choice(is_mine, mine, theirs);
            hull.map(|hull| path.condition.restrict(terms, merged, hull));
            merged
        });
        path.state = std::mem::take(&mut path.state).with_slots(slots);
        path.transaction.forks = path.transaction.forks.max(other.transaction.forks);
        self.histories.note_steps(&mut other);
        self.histories.note_steps(path);
        self.histories.note(path, Event::Merged { is_mine, other: other.history });
    }

    /// Drops dead locals and garbage, and makes a constant of each slot that has only one value.
    pub fn normalise(&mut self, path: &mut Path) {
        for thread in path.state.threads.iter_mut().flatten() {
            for (callees, frame) in thread.frames.iter_mut().rev().enumerate() {
                let (liveness, at) =
                    (&self.layout.routine(frame.procedure).liveness, frame.at as usize);
                let live = match callees {
                    0 => liveness.before(at).into(),
                    _ => liveness.during(&self.model[frame.procedure].code, at),
                };
                let locals = (0..).map(Local).zip(&mut frame.locals);
                let dead = locals.filter(|(local, _)| live.binary_search(local).is_err());
                dead.for_each(|(_, value)| *value = Value::Dead);
            }
        }
        path.state.collect_garbage();
        let Path { state, condition, .. } = path;
        state.each_slot(|_, term| *term = condition.resolve(&mut self.terms, *term));
    }
}
