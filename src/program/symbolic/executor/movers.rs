//! Where a transaction ends, by Lipton's reduction (CACM 1975).
//!
//! A transaction is at most one step that may block, then at most one that other threads can see,
//! and then any releases. An access is invisible if its class has a lockset. That is assumed until
//! a path refutes it, which is enough (Stoller and Cohen, TACAS 2003).

use super::shared::MANY_OBJECTS;
use super::{Executor, Flow, Mode, PAUSE, REVISED, Stop, fault, unencodable};
use crate::program::bir::{Order, ProcId};
use crate::program::checker::{Property, Trust};
use crate::program::symbolic::hypotheses::Guard;
use crate::program::symbolic::path::{Blocker, Ending, Path, RacyAccess};
use crate::program::symbolic::state::{Class, Sharing, Value};
use crate::program::symbolic::term::Term;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    Acquire,
    Release,
    Visible,
    /// Visible, and it may block.
    Contended,
}

#[derive(Clone, Copy)]
pub(super) struct Access {
    pub class: Class,
    /// Null for a global.
    pub holder: Value,
    pub index: Option<Term>,
    pub is_write: bool,
    /// Whether the variable's value can influence anything.
    pub matters: bool,
}

impl Executor<'_> {
    pub(super) fn is_alone(&self, path: &Path) -> bool {
        match self.mode {
            Mode::Modular => !path.state.has_spawned,
            _ => path.state.living().count() == 1,
        }
    }

    /// Whether a temporal property is observed. Then each step that others can see ends its
    /// transaction, so that the states show every change of a predicate, and every held lock.
    pub(super) fn is_observed(&self) -> bool {
        !self.model.temporals.is_empty()
    }

    /// Pauses, unless the transaction can take a step with this effect.
    pub(super) fn admit(&self, path: &mut Path, effect: Effect) -> Flow {
        if self.is_alone(path) { Ok(()) } else { self.admit_even_alone(path, effect) }
    }

    fn admit_even_alone(&self, path: &mut Path, effect: Effect) -> Flow {
        let is_inside = path.me().is_in_atomic_call();
        let done = &mut path.transaction;
        let is_late = match effect {
            Effect::Acquire | Effect::Contended => done.has_moved,
            Effect::Visible => done.is_committed,
            Effect::Release => false,
        };
        if is_late && !is_inside {
            return Err(PAUSE);
        }
        done.commits |= effect != Effect::Acquire;
        done.must_end |= self.is_observed();
        Ok(())
    }

    pub(super) fn admit_atomic_call(&self, path: &mut Path, callee: ProcId) -> Flow {
        match self.layout.may_block[callee.index()] || self.is_observed() {
            true => self.admit_even_alone(path, Effect::Contended),
            false => self.admit(path, Effect::Visible),
        }
    }

    /// Others must get to see what a transaction has done, even if its run is then dropped.
    pub(super) fn admit_dead_end(&self, path: &Path) -> Flow {
        let is_late = path.transaction.is_committed && !path.me().is_in_atomic_call();
        if is_late && !self.is_alone(path) { Err(PAUSE) } else { Ok(()) }
    }

    pub(super) fn block<T>(&self, path: &Path, blocker: Blocker) -> Flow<T> {
        if path.transaction.has_moved && !path.me().is_in_atomic_call() {
            return Err(PAUSE);
        }
        Err(Stop::End(Ending::Blocked(blocker)))
    }

    pub(super) fn leave_marks(&mut self, path: &mut Path) -> Flow {
        if path.me().is_in_atomic_call() {
            return fault("a mark is reached in an atomic or a pure call");
        }
        self.admit_even_alone(path, Effect::Contended)?;
        path.frame_mut().at += self.marks(path.me()).len() as u32;
        Ok(())
    }

    /// How other threads can get at an object.
    pub(super) fn sharing(&self, path: &Path, object: Value) -> Sharing {
        match object {
            Value::Object(object) => path.state.heap[object as usize].sharing,
            Value::Shared(name) => Sharing::Shared(Some(name)),
            _ => Sharing::Shared(None),
        }
    }

    pub(super) fn admit_access(&mut self, path: &mut Path, access: Access) -> Flow {
        let Access { class, holder, index, is_write, matters } = access;
        if matches!(holder, Value::Constant(id) if !self.model[id].is_mutable) {
            return if is_write { fault("a constant is written to") } else { Ok(()) };
        }
        let trust = match class {
            _ if !self.model[path.frame().procedure].is_trusted => Trust::None,
            Class::Elements(..) => Trust::Mutual,
            _ => Trust::Full,
        };
        let wants_races = self.task.wants(Property::Race);
        let order = self.order(path).filter(|_| wants_races);
        let is_ordinary = !self.layout.is_volatile(class);
        let is_ordered_race =
            order == Some(Order::Plain) || order == Some(Order::Sequential) && is_ordinary;
        let may_race = wants_races && is_ordinary && trust != Trust::Full;
        if !matters && !may_race && !is_ordered_race || self.is_testing {
            return Ok(());
        }
        match self.sharing(path, holder) {
            Sharing::Private => return Ok(()),
            Sharing::Copied { is_owner } => return self.admit_on_copy(class, is_owner, is_write),
            Sharing::Shared(_) => {}
        }
        if is_write && self.layout.is_observed(class) {
            self.admit_even_alone(path, Effect::Visible)?;
        }
        // A thread that merely happens to have ended could also have run at the same time.
        let is_ordered = self.is_alone(path) && path.state.unjoined == 0;
        if is_ordered || self.commutes(path, access)? {
            return Ok(());
        }
        self.observations.has_ordered_race |= is_ordered_race;
        if self.is_alone(path) {
            return Ok(());
        }
        if !may_race || path.me().is_in_atomic_call() {
            return self.admit(path, Effect::Visible);
        }
        self.admit(path, Effect::Contended)?;
        path.transaction.racy_access = Some(RacyAccess { class, holder, index, is_write, trust });
        Ok(())
    }

    /// The outermost order since the user's code.
    fn order(&self, path: &Path) -> Option<Order> {
        let procedures = path.me().frames.iter().rev().map(|frame| &self.model[frame.procedure]);
        let mut order = None;
        for procedure in procedures {
            order = procedure.order.or(order);
            if procedure.file.is_some() {
                break;
            }
        }
        order
    }

    fn commutes(&mut self, path: &Path, access: Access) -> Flow<bool> {
        let mut held = Vec::new();
        for monitor in path.me().holds.iter().map(|hold| hold.monitor) {
            held.extend((monitor == access.holder).then_some(Guard::Holder));
            held.extend(match (monitor, self.sharing(path, monitor)) {
                (Value::Constant(id), _) => Some(Guard::Constant(id)),
                (_, Sharing::Shared(name)) => name.map(Guard::Named),
                _ => None,
            });
        }
        let lockset = self.hypotheses.locksets.entry(access.class).or_default();
        let has_commuted = lockset.commutes();
        lockset.note(&held, access.is_write);
        if has_commuted != lockset.commutes() { Err(REVISED) } else { Ok(has_commuted) }
    }

    fn admit_on_copy(&mut self, class: Class, is_owner: bool, is_write: bool) -> Flow {
        let changed = &mut self.hypotheses.changed_in_copies;
        match is_owner {
            true if is_write && changed.insert(class) => Err(REVISED),
            false if is_write || changed.contains(&class) => unencodable(MANY_OBJECTS),
            _ => Ok(()),
        }
    }
}
