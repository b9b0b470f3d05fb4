//! Allocation, and reads and writes of fields, globals and elements.

use super::transaction::Effect;
use super::{End, Flow, Heap, Level, Machine, PAUSE, RunMode, Sharing, Stop, Thread, fault};
use crate::program::bir::{Kind, Order, Trap};
use crate::program::checker::layout::{Address, width};
use crate::program::checker::{Bound, Instruction, Opcode};

/// Whether a race in which an access takes part is meant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Trust {
    None,
    /// Only if the other access is trusted too, since an array may be the user's.
    Mutual,
    Full,
}

impl Trust {
    pub const ALL: [Self; 3] = [Self::None, Self::Mutual, Self::Full];

    pub fn excuses(self, other: Self) -> bool {
        self.max(other) == Self::Full || self.min(other) == Self::Mutual
    }
}

/// Whether an access synchronises, and whether its procedure has said how.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Manner {
    Ordinary,
    Plain,
    /// Of a volatile variable, or within an atomic call.
    Atomic,
    Ordered,
}

impl Manner {
    pub const ALL: [Self; 4] = [Self::Ordinary, Self::Plain, Self::Atomic, Self::Ordered];

    pub(super) fn of(me: &Thread, access: &PendingAccess, order: Option<Order>) -> Self {
        match order {
            Some(Order::Plain) => Self::Plain,
            _ if !access.is_volatile && me.atomic.is_none() => Self::Ordinary,
            None | Some(Order::Loading | Order::Unordered) => Self::Atomic,
            Some(_) => Self::Ordered,
        }
    }

    pub fn synchronises(self) -> bool {
        matches!(self, Self::Atomic | Self::Ordered)
    }

    /// Whether two accesses that conflict are a race that is not meant.
    pub fn races(self, trust: Trust, other: Self, other_trust: Trust) -> bool {
        match (self, other) {
            (Self::Plain, _) | (_, Self::Plain) => true,
            (Self::Ordinary, Self::Ordinary | Self::Ordered) | (Self::Ordered, Self::Ordinary) => {
                !trust.excuses(other_trust)
            }
            _ => false,
        }
    }
}

/// An access that could be half of a race.
#[derive(Clone, Copy)]
pub(crate) struct Access {
    pub address: u32,
    pub class: u32,
    pub is_write: bool,
    pub manner: Manner,
    pub trust: Trust,
    /// The monitor that the transaction had taken by then, or null.
    pub monitor: u32,
    /// The steps that came before it in the transaction.
    pub steps: u64,
}

/// An access to a word of an object.
#[derive(Clone, Copy)]
pub(crate) struct PendingAccess {
    pub object: u32,
    pub offset: u32,
    pub class: u32,
    pub is_write: bool,
    pub is_volatile: bool,
    pub trust: Trust,
}

impl PendingAccess {
    pub fn address(&self) -> Address {
        Address { object: self.object, offset: self.offset }
    }

    pub fn races_with(&self, other: &Self) -> bool {
        self.conflicts_with(other) && !self.trust.excuses(other.trust)
    }

    /// The same, even if the race is meant.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        self.address() == other.address() && (self.is_write || other.is_write) && !self.is_volatile
    }
}

impl Machine<'_> {
    pub(super) fn allocate(&mut self, me: &Thread, ty: u32, length: i32) -> Flow<u64> {
        if length < 0 {
            return Err(Stop::Trap(Trap::Size, length as u32, 0));
        }
        let form = &self.program.layout.forms[ty as usize];
        let size = form.size as usize + length as usize * form.element.map_or(0, width) as usize;
        // Each worker has a heap and its encoding, and the store has a copy.
        let most = (self.program.options.limits.bytes() / 24).min(1 << 30);
        if self.heap.size() + size > most {
            return self.exceed(me, Bound::Memory);
        }
        // Garbage goes only between transactions.
        self.transaction.budget = self.transaction.budget.saturating_sub(size as u64 / 4);
        let sharing = if self.tracks_escapes { Sharing::Private } else { Sharing::Shared };
        Ok(self.heap.allocate(ty, size as u32, sharing).into())
    }

    #[inline(always)]
    fn field(&self, me: &Thread, instruction: &Instruction, is_write: bool) -> Flow<PendingAccess> {
        let (object, cell) =
            (self.object(me, instruction.a)?, &self.program.layout.cells[instruction.c as usize]);
        if !self.is(object, cell.owner) {
            return fault("an object lacks the field that is asked of it");
        }
        let (offset, class, is_volatile) = (cell.offset, instruction.c, cell.is_volatile);
        let trust = if instruction.is_trusted { Trust::Full } else { Trust::None };
        Ok(PendingAccess { object, offset, class, is_write, is_volatile, trust })
    }

    #[inline(always)]
    pub(super) fn array(&self, me: &Thread, operand: u32) -> Flow<(u32, Kind)> {
        let array = self.object(me, operand)?;
        match self.program.layout.forms[self.heap.ty(array) as usize].element {
            Some(kind) => Ok((array, kind)),
            None => fault("a record is used as an array"),
        }
    }

    #[inline(always)]
    fn element(
        &self,
        me: &Thread,
        instruction: &Instruction,
        kind: Kind,
        is_write: bool,
    ) -> Flow<PendingAccess> {
        let (object, element) = self.array(me, instruction.a)?;
        if element != kind {
            return fault("an array's elements are of another type");
        }
        let (index, length) =
            (self.value(me, instruction.b) as u32, self.heap.length(object, kind));
        if index >= length {
            return Err(Stop::Trap(Trap::Index, index, length));
        }
        let (ty, layout) = (self.heap.ty(object), &self.program.layout);
        if is_write && let Some(bound) = layout.forms[ty as usize].bound {
            let value = self.value(me, instruction.c) as u32;
            if value != 0 && !self.is(value, bound) {
                return Err(Stop::Trap(Trap::Store, value, 0));
            }
        }
        let (offset, class) = (1 + index * width(kind), layout.element_class(ty));
        let trust = if instruction.is_trusted { Trust::Mutual } else { Trust::None };
        Ok(PendingAccess { object, offset, class, is_write, is_volatile: false, trust })
    }

    /// The access that a thread would make with its next step.
    pub fn next_access(&self, thread: &Thread) -> Option<PendingAccess> {
        let instruction = &self.program.instructions[thread.pc as usize];
        match instruction.opcode {
            _ if !thread.is_alive => None,
            Opcode::Get => self.field(thread, instruction, false).ok(),
            Opcode::Put => self.field(thread, instruction, true).ok(),
            Opcode::Load(kind) => self.element(thread, instruction, kind, false).ok(),
            Opcode::Store(kind) => self.element(thread, instruction, kind, true).ok(),
            _ => None,
        }
    }

    /// Whether an access to a variable whose value never matters cannot be half of a race either.
    #[inline(always)]
    fn is_negligible(&self, access: &PendingAccess) -> bool {
        access.is_volatile && !self.program.mixes_orders
            || access.trust == Trust::Full
            || !self.wants_races
    }

    #[inline(always)]
    pub(super) fn get(&mut self, me: &Thread, instruction: &Instruction) -> Flow<u64> {
        let access = self.field(me, instruction, false)?;
        let cell = self.program.layout.cells[instruction.c as usize];
        if cell.is_ghost && self.is_negligible(&access) {
            return Ok(0);
        }
        self.read(me, access, cell.kind)
    }

    #[inline(always)]
    pub(super) fn put(&mut self, me: &Thread, instruction: &Instruction) -> Flow {
        let access = self.field(me, instruction, true)?;
        let cell = self.program.layout.cells[instruction.c as usize];
        if !cell.is_ghost {
            self.write(me, access, cell.kind, self.value(me, instruction.b))
        } else if !self.is_negligible(&access) {
            self.write(me, access, cell.kind, self.heap.read_at(access.address(), cell.kind))
        } else if cell.is_volatile && self.follows_orders() {
            self.flush_at_store(me, false)
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    pub(super) fn load(&mut self, me: &Thread, instruction: &Instruction, kind: Kind) -> Flow<u64> {
        self.read(me, self.element(me, instruction, kind, false)?, kind)
    }

    #[inline(always)]
    pub(super) fn store(&mut self, me: &Thread, instruction: &Instruction, kind: Kind) -> Flow {
        let access = self.element(me, instruction, kind, true)?;
        self.write(me, access, kind, self.value(me, instruction.c))
    }

    #[inline(always)]
    fn read(&mut self, me: &Thread, access: PendingAccess, kind: Kind) -> Flow<u64> {
        if self.levels.of(access.class) != Level::Frozen && self.heap.is_exposed(access.object) {
            if self.follows_orders() {
                self.expect_load(me, access)?;
                self.admit_access(me, access)?;
                return Ok(self.load_in_order(me, access, kind));
            }
            self.admit_access(me, access)?;
        }
        Ok(self.heap.read_at(access.address(), kind))
    }

    #[inline(always)]
    fn write(&mut self, me: &Thread, access: PendingAccess, kind: Kind, mut value: u64) -> Flow {
        if self.heap.is_shared(access.object) {
            value = self.admit_write(me, access, kind, value)?;
        } else if access.is_volatile && self.follows_orders() {
            self.flush_at_store(me, false)?;
        }
        self.heap.write(access.object, access.offset, kind, value);
        Ok(())
    }

    /// Gives the value that the heap is to have.
    fn admit_write(
        &mut self,
        me: &Thread,
        access: PendingAccess,
        kind: Kind,
        value: u64,
    ) -> Flow<u64> {
        let layout = &self.program.layout;
        if self.heap.is_immutable(access.object) {
            return fault("a constant is written to");
        }
        if self.mode == RunMode::PureCall {
            // Without that reduction, even what the call has just allocated is shared.
            return if access.object < self.heap.first_new || self.tracks_escapes {
                fault("a pure call has an effect")
            } else {
                Ok(value)
            };
        }
        let is_frozen = self.levels.of(access.class) == Level::Frozen;
        if is_frozen {
            let is_harmless = self.heap.read_at(access.address(), kind) == value
                && self.is_negligible(&access)
                && !self.is_weak(me);
            if !is_harmless && self.has_spawned() {
                let level = if access.is_volatile { Level::Visible } else { Level::Guarded };
                self.refute(access.class, level)?;
            }
        } else {
            self.admit_access(me, access)?;
        }
        let is_changed = |heap: &Heap| heap.read_at(access.address(), kind) != value;
        let observer = self.program.observer.as_ref();
        if observer.is_some_and(|observer| observer.reads[access.class as usize])
            && is_changed(&self.heap)
        {
            self.admit_observed(me)?;
        }
        let mut latest = value;
        if self.follows_orders() {
            let is_update = me.atomic.is_some() && !self.program.is_inert(access.class);
            if access.is_volatile || is_update && is_changed(&self.heap) {
                self.flush_at_store(me, !is_frozen)?;
            }
            latest = self.store_in_order(me, access, kind, value);
        }
        if kind == Kind::Ref {
            self.heap.share(value as u32, layout);
        }
        Ok(latest)
    }

    /// Ends the transaction, which relies on an assumption that is false. A replay relies on none.
    pub(super) fn refute(&mut self, class: u32, level: Level) -> Flow {
        if !self.is_replaying() {
            return Err(Stop::End(End::Refuted(class, level)));
        }
        self.levels.lower(class, level);
        Ok(())
    }

    fn admit_access(&mut self, me: &Thread, access: PendingAccess) -> Flow {
        let PendingAccess { object, offset, class, is_write, is_volatile, trust } = access;
        let is_guarded = self.levels.of(class) == Level::Guarded;
        let may_race = (!is_volatile || self.program.mixes_orders) && !self.transaction.is_alone;
        if self.mode != RunMode::Transaction {
            let is_due = may_race && self.transaction.steps > 0 && me.atomic.is_none();
            return if self.mode == RunMode::EachAccess && is_due {
                Err(PAUSE)
            } else {
                self.admit(me, Effect::Visible)
            };
        }
        self.admit(me, if is_guarded { Effect::Guarded } else { Effect::Visible })?;
        if may_race && (is_guarded || self.wants_races) && object < self.heap.first_new {
            let order = self.program.mixes_orders.then(|| self.order_of(me)).flatten();
            self.transaction.accesses.push(Access {
                address: self.heap.address(object, offset),
                class,
                is_write,
                manner: Manner::of(me, &access, order),
                trust,
                monitor: self.transaction.monitor,
                steps: self.transaction.steps,
            });
        }
        Ok(())
    }
}
