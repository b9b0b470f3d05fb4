//! Runs a model one step at a time, for whoever builds or examines a witness.

use super::layout::{Address, width};
use super::states::{Codec, Refusal, Root, Store};
use super::{Choices, Machine, Move, Options, Place, Program, Reduction, RunMode, Stretch};
use crate::program::bir::{FieldId, GlobalId, Kind, Model, Operand, ProcId, TypeId};

/// Where a thread stands, and within how many calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub id: ProcId,
    pub at: usize,
    pub depth: usize,
}

/// No object moves, and none is reused, so an [`Address`] names one variable throughout.
pub(crate) struct Stepper<'p> {
    machine: Machine<'p>,
    store: Option<Store>,
}

impl Stepper<'_> {
    /// Unless it `keeps_all`, values that cannot matter are not computed.
    pub fn with<T>(
        model: &Model,
        options: &Options,
        keeps_all: bool,
        work: impl FnOnce(&mut Stepper) -> T,
    ) -> T {
        let mut options = options.stepwise();
        options.switched_off.extend(keeps_all.then_some(Reduction::Dead));
        let program = Program::new(model, &options);
        let machine = Machine::for_replay(&program);
        work(&mut Stepper { machine, store: None })
    }

    /// All that have been started.
    pub fn threads(&self) -> usize {
        self.machine.threads.len()
    }

    /// None, if the thread or the program has ended.
    pub fn position(&self, thread: usize) -> Option<Position> {
        let running = self.machine.is_alive(thread).then(|| &self.machine.threads[thread])?;
        let program = self.machine.program;
        let at = program.position(running.pc);
        Some(Position { id: program.owner(running.pc), at, depth: running.callers.len() })
    }

    /// The innermost line of the user's code.
    pub fn place(&self, thread: usize) -> Option<Place> {
        let program = self.machine.program;
        program.place(self.machine.threads[thread].users_frame(program)?.pc)
    }

    pub fn is_in_atomic_call(&self, thread: usize) -> bool {
        self.machine.threads[thread].atomic.is_some()
    }

    /// One command, or with `is_whole` a whole atomic call. None, and nothing changes, if it
    /// cannot.
    pub fn step(&mut self, thread: usize, is_whole: bool, choices: &[i64]) -> Option<Stretch> {
        let machine = &mut self.machine;
        machine.is_alive(thread).then_some(())?;
        machine.mode = if is_whole { RunMode::Steps(1) } else { RunMode::SingleStep };
        machine.choices = Choices::given(choices.to_vec());
        if !machine.run_transaction(thread).has_moved() {
            machine.undo();
            return None;
        }
        Some(Move::last(machine, thread).stretch())
    }

    /// As the machine holds it.
    pub fn value(&self, thread: usize, operand: Operand) -> u64 {
        self.machine.threads[thread].operand(operand)
    }

    /// What a thread's next step reads or writes.
    pub fn accessed(&self, thread: usize) -> Option<Address> {
        self.machine.next_access(&self.machine.threads[thread]).map(|access| access.address())
    }

    pub fn is(&self, object: u32, ty: TypeId) -> bool {
        self.machine.is(object, ty.0)
    }

    pub fn field(&self, object: u32, field: FieldId) -> Option<Address> {
        let cell = &self.machine.program.layout.cells[field.index()];
        self.machine.is(object, cell.owner).then_some(Address { object, offset: cell.offset })
    }

    pub fn global(&self, global: GlobalId) -> Address {
        self.machine.program.layout.global(global)
    }

    /// With the kind of the elements.
    pub fn length(&self, array: u32) -> Option<(u32, Kind)> {
        let (heap, forms) = (&self.machine.heap, &self.machine.program.layout.forms);
        let kind = (array != 0).then(|| forms[heap.ty(array) as usize].element)??;
        Some((heap.length(array, kind), kind))
    }

    pub fn element(&self, array: u32, index: u32) -> Option<Address> {
        let (length, kind) = self.length(array)?;
        (index < length).then(|| Address { object: array, offset: 1 + index * width(kind) })
    }

    pub fn read(&self, address: Address, kind: Kind) -> u64 {
        self.machine.heap.read_at(address, kind)
    }

    /// Equal for equal states. None, if the memory runs out.
    pub fn fingerprint(&mut self) -> Option<impl std::hash::Hash + Eq + use<>> {
        fingerprint(&self.machine, self.store.get_or_insert_with(Store::new))
    }
}

pub(super) fn fingerprint(machine: &Machine, store: &mut Store) -> Option<Root> {
    loop {
        match Codec::default().store_whole(machine, store) {
            Err(Refusal::Full) => store.grow(machine.program.options.limits.bytes()).ok()?,
            stored => return stored.ok(),
        }
    }
}
