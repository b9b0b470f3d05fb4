//! A model compiled for the machine: one instruction for each command, in one array.

use std::sync::{Arc, OnceLock};

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::clock::{Arithmetic, ClockUses};
use super::coverage::Coverage;
use super::layout::{Capacity, Layout};
use super::observer::Observer;
use super::{Heap, Options, Place, Property, Reduction, Start};
use crate::program::bir::{
    Binary, Builtin, Code, Command, FieldId, Gap, GlobalId, Kind, Liveness, Local, Math, Model, Op,
    Operand, Order, ProcId, Procedure, Relevance, Scalar, Test, Trap,
};

/// Marks an operand as an index into [`Program::literals`], and not a local.
pub(super) const LITERAL: u32 = 1 << 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Opcode {
    Skip,
    Copy,
    AddInt,
    Binary(Binary, Kind),
    Neg(Kind),
    Convert(Kind, Scalar),
    Math(Math),
    Goto,
    /// On `int`s, which have to be widened, or else on whole words.
    BranchInt(Test),
    Branch(Test),
    /// A branch on a time.
    Ordering(Test, Kind),
    OnTimes(Arithmetic, Kind),
    Switch,
    Return,
    New,
    NewArray,
    Is,
    Cast,
    Intern,
    Get,
    Put,
    Load(Kind),
    Store(Kind),
    Length,
    NotNull,
    Call,
    /// Calls a pure procedure.
    Evaluate,
    Dispatch,
    Once,
    Spawn,
    /// Says whether the value chosen matters.
    Choose(Kind, bool),
    /// These two also say whether their result matters.
    Spinning(bool),
    Stalls(bool),
    Fail,
    /// `c` is the first command after it that is no mark.
    Mark,
    Gap(Gap),
    Builtin(Builtin),
}

/// `a` and `b` are mostly operands, and `c` a target, a type, a cell or a procedure. A call's
/// arguments are `b` of [`Program::arguments`] from `a` on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Instruction {
    pub opcode: Opcode,
    /// Whether it jumps back in a loop that has no way out.
    pub is_endless: bool,
    pub is_trusted: bool,
    pub to: u32,
    pub a: u32,
    pub b: u32,
    pub c: u32,
}

pub(super) struct Routine {
    pub entry: u32,
    /// Its locals, and one more for results that nothing takes.
    pub size: u32,
    pub is_atomic: bool,
    pub may_block: bool,
    /// For each command, what a state keeps before it and during its call.
    kept: OnceLock<Vec<[Box<[Slot]>; 2]>>,
    /// The same without regard to what matters.
    live: OnceLock<Vec<[Box<[Slot]>; 2]>>,
}

#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub index: u32,
    pub kind: Kind,
}

/// The command from which an instruction was compiled.
struct Source {
    procedure: ProcId,
    at: u32,
}

/// The part of a program that does not borrow its model, and so can outlive a change to it.
#[derive(Default)]
pub(super) struct Compiled {
    pub layout: Layout,
    pub instructions: Vec<Instruction>,
    pub routines: Vec<Routine>,
    pub literals: Vec<u64>,
    pub arguments: Vec<u32>,
    /// From a method and a type to a procedure.
    pub cases: FxHashMap<(u32, u32), u32>,
    /// Whether a command can tell that a thread has not ended yet.
    pub watches_ends: bool,
    /// Whether time may have to pass while threads keep moving.
    pub watches_time: bool,
    pub drops_runs: bool,
    pub clock_uses: ClockUses,
    pub compares_approximations: bool,
    pub coverage: Coverage,
    /// Whether it may yet be extended, so that nothing can be assumed of the whole model.
    pub is_growing: bool,
    /// One for each instruction.
    sources: Vec<Source>,
    /// Computed when it is first needed.
    relevance: OnceLock<Relevance>,
    /// Whether the values that never matter are left out.
    omits_dead: bool,
}

/// A compiled model, with what a search has to know of it and of its options.
pub(super) struct Program<'m> {
    pub model: &'m Model,
    pub options: &'m Options,
    pub compiled: Compiled,
    /// The model's initial state.
    pub initial: Arc<Start>,
    pub null_trap: Option<ProcId>,
    pub observer: Option<Observer<'m>>,
    /// Whether it matters which threads a transition passes over.
    pub needs_fairness: bool,
    /// Whether cycles are judged for `termination`.
    pub judges_loops: bool,
    pub sorts_threads: bool,
    /// Whether `stalls` may give 1 by itself.
    pub tries_stalls: bool,
    /// Whether states have views, and whether accesses are watched in them for races.
    pub follows_orders: bool,
    pub watches_races: bool,
    pub loads_weakly: bool,
    pub may_store_opaquely: bool,
    /// Whether one variable may have accesses that synchronise and others that do not.
    pub mixes_orders: bool,
    /// The cells whose values never matter, whether or not states keep them.
    inert: FixedBitSet,
}

impl std::ops::Deref for Program<'_> {
    type Target = Compiled;

    #[inline(always)]
    fn deref(&self) -> &Compiled {
        &self.compiled
    }
}

impl<'m> Program<'m> {
    pub fn new(model: &'m Model, options: &'m Options) -> Self {
        let (compiled, heap) = Compiled::new(model, options, Capacity::exactly(model));
        let initial = Start::initial(heap, &compiled.routines[model.start.index()]);
        let mut program = Self::of(model, options, compiled, Arc::new(initial));
        for order in model.procedures.iter().filter_map(|procedure| procedure.order) {
            program.loads_weakly |= matches!(order, Order::Acquire | Order::Relaxed);
            program.may_store_opaquely |= matches!(order, Order::Relaxed | Order::Updating);
            program.mixes_orders |= !matches!(order, Order::Loading | Order::Unordered)
                && options.wants(Property::Race);
        }
        if model.has_weak_orders() { program.following_orders() } else { program }
    }

    fn following_orders(self) -> Self {
        let model = self.model;
        let relevance = self.relevance.get_or_init(|| Relevance::new(model));
        let fields = (0..model.fields.len()).map(|at| relevance.field(FieldId::at(at)));
        let globals = (0..model.globals.len()).map(|at| relevance.global(GlobalId::at(at)));
        let cells = fields.chain(globals).enumerate();
        let inert = cells.filter(|&(_, matters)| !matters).map(|(cell, _)| cell).collect();
        Self { follows_orders: true, inert, ..self }
    }

    pub fn watching_races(self) -> Self {
        Self { watches_races: true, ..self.following_orders() }
    }

    pub fn is_inert(&self, class: u32) -> bool {
        self.inert.contains(class as usize)
    }

    pub fn of(
        model: &'m Model,
        options: &'m Options,
        compiled: Compiled,
        initial: Arc<Start>,
    ) -> Self {
        let temporal = model.temporals.first();
        let observer = temporal.map(|temporal| Observer::new(model, temporal, &compiled.layout));
        let judges_loops = options.expects_loops && options.wants(Property::Termination);
        let has_liveness = judges_loops
            || observer.as_ref().is_some_and(|observer| observer.automaton.has_liveness());
        Self {
            model,
            options,
            compiled,
            initial,
            null_trap: model.trap(Trap::Null),
            observer,
            tries_stalls: false,
            follows_orders: false,
            watches_races: false,
            loads_weakly: false,
            may_store_opaquely: false,
            mixes_orders: false,
            inert: FixedBitSet::new(),
            needs_fairness: has_liveness && options.is_fair,
            judges_loops,
            // A loop must bring each thread back to its own position.
            sorts_threads: options.uses(Reduction::Symmetry) && !has_liveness,
        }
    }

    /// Whether a search keeps its transitions.
    pub fn keeps_graph(&self) -> bool {
        self.observer.is_some()
            || self.watches_time
            || self.drops_runs
            || self.options.wants(Property::Termination)
    }

    pub fn procedure(&self, pc: u32) -> &'m Procedure {
        &self.model[self.owner(pc)]
    }

    pub fn code(&self, pc: u32) -> &'m Code {
        &self.procedure(pc).code
    }

    pub fn command(&self, pc: u32) -> &'m Command {
        &self.code(pc).commands[self.position(pc)]
    }

    #[inline]
    pub fn arguments_of(&self, instruction: &Instruction) -> &[u32] {
        &self.arguments[instruction.a as usize..(instruction.a + instruction.b) as usize]
    }

    pub fn is_users(&self, pc: u32) -> bool {
        let procedure = self.procedure(pc);
        procedure.file.is_some() && !procedure.is_folded
    }

    pub fn place(&self, pc: u32) -> Option<Place> {
        Some(Place { file: self.procedure(pc).file.clone()?, line: self.command(pc).line })
    }

    /// The locals that a state keeps of a frame.
    #[inline]
    pub fn kept(&self, pc: u32, is_calling: bool) -> &[Slot] {
        let routine = self.routine(pc);
        let all = routine.kept.get_or_init(|| self.find_kept(self.owner(pc)));
        &all[(pc - routine.entry) as usize][usize::from(is_calling)]
    }

    /// The locals of a frame that its code may still read.
    pub fn live(&self, pc: u32, is_calling: bool) -> &[Slot] {
        let (routine, code) = (self.routine(pc), self.code(pc));
        let all = routine.live.get_or_init(|| live_slots(code, &Liveness::new(code, |_, _| true)));
        &all[(pc - routine.entry) as usize][usize::from(is_calling)]
    }

    fn find_kept(&self, id: ProcId) -> Vec<[Box<[Slot]>; 2]> {
        let code = &self.model[id].code;
        let Some(relevance) = self.relevance() else {
            let all = slots(code, &Vec::from_iter((0..code.locals.len()).map(Local::at)));
            return vec![[all.clone(), all]; code.commands.len()];
        };
        let matters = |command: &Command, local| relevance.read(self.model, id, command, local);
        live_slots(code, &Liveness::new(code, matters))
    }
}

fn slots(code: &Code, locals: &[Local]) -> Box<[Slot]> {
    locals.iter().map(|&local| Slot { index: local.0, kind: code.kind(local) }).collect()
}

fn live_slots(code: &Code, liveness: &Liveness) -> Vec<[Box<[Slot]>; 2]> {
    let both = |at| [slots(code, liveness.before(at)), slots(code, &liveness.during(code, at))];
    (0..code.commands.len()).map(both).collect()
}

impl Compiled {
    #[inline]
    pub fn owner(&self, pc: u32) -> ProcId {
        self.sources[pc as usize].procedure
    }

    /// Of an instruction's command, within its procedure.
    pub fn position(&self, pc: u32) -> usize {
        self.sources[pc as usize].at as usize
    }

    /// None, if every value is kept.
    fn relevance(&self) -> Option<&Relevance> {
        self.relevance.get().filter(|_| self.omits_dead)
    }

    #[inline]
    pub fn routine(&self, pc: u32) -> &Routine {
        &self.routines[self.owner(pc).index()]
    }

    /// With the heap in which a run begins.
    pub fn new(model: &Model, options: &Options, capacity: Capacity) -> (Self, Heap) {
        let (relevance, omits_dead) = (OnceLock::new(), options.uses(Reduction::Dead));
        let analysed = || relevance.get_or_init(|| Relevance::new(model));
        let cases = model.methods.iter().zip(0..).flat_map(|(method, at)| {
            method.cases.iter().map(move |&(ty, procedure)| ((at, ty.0), procedure.0))
        });
        let (layout, heap) = Layout::new(model, omits_dead.then(analysed), capacity);
        let mut compiled = Self {
            layout,
            cases: cases.collect(),
            watches_ends: model.uses(Builtin::Ended),

            drops_runs: model.uses(Builtin::Assume),
            clock_uses: ClockUses::new(model, analysed),
            compares_approximations: super::rounding::compares_approximations(model, analysed),
            relevance,
            omits_dead,
            ..Self::default()
        };
        for (at, may_block) in model.blockers().into_iter().enumerate() {
            let routine = compiled.add(model, options, ProcId::at(at), may_block);
            compiled.routines.push(routine);
        }
        compiled.coverage = Coverage::new(compiled.instructions.len());
        compiled.watches_time = compiled.instructions.iter().any(|instruction| {
            matches!(instruction.opcode, Opcode::Spinning(true) | Opcode::Builtin(Builtin::Idle))
        });
        (compiled, heap)
    }

    /// Catches up with a model that has grown, and has new code for the `redefined` procedures.
    pub fn extend(
        &mut self,
        model: &Model,
        options: &Options,
        redefined: &[ProcId],
        heap: &mut Heap,
    ) {
        let known = self.routines.len();
        let old = redefined.iter().copied().filter(|id| id.index() < known);
        let new_code: Vec<_> = old.chain((known..model.procedures.len()).map(ProcId::at)).collect();
        self.layout.extend(model, &new_code, heap);
        for id in new_code {
            let routine = self.add(model, options, id, true);
            match self.routines.get_mut(id.index()) {
                Some(old) => *old = routine,
                None => self.routines.push(routine),
            }
        }
    }

    fn add(&mut self, model: &Model, options: &Options, id: ProcId, may_block: bool) -> Routine {
        let (procedure, entry) = (&model[id], self.instructions.len() as u32);
        let commands = &procedure.code.commands;
        let has_loop =
            commands.iter().zip(0..).any(|(command, at)| command.op.targets().any(|to| to <= at));
        let exits = if has_loop { procedure.code.exits() } else { vec![true; commands.len()] };
        for ((command, has_exit), at) in procedure.code.commands.iter().zip(exits).zip(0..) {
            let instruction = self.compile(model, options, id, entry, command);
            self.instructions.push(Instruction { is_endless: !has_exit, ..instruction });
            self.sources.push(Source { procedure: id, at });
        }
        let (size, is_atomic) = (procedure.code.locals.len() as u32 + 1, procedure.is_atomic);
        Routine { entry, size, is_atomic, may_block, kept: OnceLock::new(), live: OnceLock::new() }
    }

    fn operand(&mut self, operand: Operand) -> u32 {
        operand.local().map_or_else(|| self.literal(self.layout.literal(operand)), |local| local.0)
    }

    fn literal(&mut self, value: u64) -> u32 {
        self.literals.push(value);
        LITERAL | (self.literals.len() as u32 - 1)
    }

    fn compile(
        &mut self,
        model: &Model,
        options: &Options,
        id: ProcId,
        entry: u32,
        command: &Command,
    ) -> Instruction {
        let (code, at) = (&model[id].code, self.instructions.len() - entry as usize);
        let to = command.to.map_or(code.locals.len() as u32, |to| to.0);
        let first = self.arguments.len();
        for &operand in &command.operands {
            let operand = self.operand(operand);
            self.arguments.push(operand);
        }
        let [mut a, mut b, mut c] =
            [0, 1, 2].map(|at| self.arguments.get(first + at).copied().unwrap_or(to));
        let kind = |at: usize| code.kind(command.operands[at]);
        let matters =
            command.to.is_some_and(|to| self.relevance().is_none_or(|all| all.local(id, to)));
        let is_watched = self.clock_uses.watched.contains(&(id, at));
        let mut with = |opcode, id: u32| {
            c = id;
            opcode
        };
        let opcode = match command.op {
            // Its operands may be dead, and so hold anything.
            _ if !matters && model.only_computes(code, command) => Opcode::Skip,
            Op::Copy | Op::Builtin(Builtin::Bits | Builtin::Reading) => Opcode::Copy,
            Op::Binary(op) if is_watched => Opcode::OnTimes(Arithmetic::Binary(op), kind(0)),
            Op::Convert(to) if is_watched => Opcode::OnTimes(Arithmetic::Convert(to), kind(0)),
            Op::Builtin(Builtin::Neg) if is_watched => Opcode::OnTimes(Arithmetic::Neg, kind(0)),
            Op::Binary(Binary::Add) if kind(0) == Kind::Int => Opcode::AddInt,
            Op::Binary(op) => Opcode::Binary(op, kind(0)),
            Op::Convert(scalar) => Opcode::Convert(kind(0), scalar),
            Op::Math(function) => Opcode::Math(function),
            Op::Goto(target) => with(Opcode::Goto, entry + target),
            Op::Branch(test, target) if is_watched => {
                with(Opcode::Ordering(test, kind(0)), entry + target)
            }
            Op::Branch(test, target) if kind(0) == Kind::Int => {
                with(Opcode::BranchInt(test), entry + target)
            }
            Op::Branch(test, target) => with(Opcode::Branch(test), entry + target),
            Op::Switch(..) => with(Opcode::Switch, entry),
            Op::Return => Opcode::Return,
            Op::New(ty) if command.operands.is_empty() => with(Opcode::New, ty.0),
            Op::New(ty) => with(Opcode::NewArray, ty.0),
            Op::Is(ty) => with(Opcode::Is, ty.0),
            Op::Cast(ty) => with(Opcode::Cast, ty.0),
            Op::Intern(ty) => with(Opcode::Intern, self.layout.interned[&ty.0]),
            Op::Get(field) => with(Opcode::Get, field.0),
            Op::Put(field) => with(Opcode::Put, field.0),
            Op::Read(global) | Op::Write(global) => {
                let cell = self.layout.global_cell(global);
                (a, b) = (self.literal(self.layout.global(global).object.into()), a);
                with(if command.to.is_some() { Opcode::Get } else { Opcode::Put }, cell)
            }
            Op::Call(callee) if model[callee].is_pure => with(Opcode::Evaluate, callee.0),
            Op::Call(callee) => with(Opcode::Call, callee.0),
            Op::Dispatch(method) => with(Opcode::Dispatch, method.0),
            Op::Once(callee) => with(Opcode::Once, callee.0),
            Op::Spawn(callee) => with(Opcode::Spawn, callee.0),
            Op::Fail(ref name) => {
                let at = model.properties.iter().position(|property| **property == **name);
                let at = at.expect("the model is valid") as u32;
                let is_wanted = options.wants(Property::Declared(at));
                with(if is_wanted { Opcode::Fail } else { Opcode::Skip }, at)
            }
            Op::Mark(..) => {
                let is_mark = |next: &&Command| matches!(next.op, Op::Mark(..));
                let marks = code.commands[at..].iter().take_while(is_mark).count();
                with(Opcode::Mark, entry + (at + marks) as u32)
            }
            Op::Gap(gap, _) => Opcode::Gap(gap),
            Op::Builtin(builtin) => match builtin {
                Builtin::Neg => Opcode::Neg(kind(0)),
                Builtin::Load => Opcode::Load(code.kind(Local(to))),
                Builtin::Store => Opcode::Store(kind(2)),
                Builtin::Length => Opcode::Length,
                Builtin::NotNull => Opcode::NotNull,
                Builtin::Choose => Opcode::Choose(kind(0), matters),
                Builtin::Spinning => Opcode::Spinning(matters),
                Builtin::Stalls => Opcode::Stalls(matters),
                Builtin::Print | Builtin::Expired => Opcode::Skip,
                _ => Opcode::Builtin(builtin),
            },
        };
        match opcode {
            Opcode::Call | Opcode::Evaluate | Opcode::Dispatch | Opcode::Mark => {
                (a, b) = (first as u32, command.operands.len() as u32)
            }
            _ => self.arguments.truncate(first),
        }
        Instruction { opcode, is_endless: false, is_trusted: model[id].is_trusted, to, a, b, c }
    }
}
