//! Runs a model that is still being extracted, and has each part linked when a run gets to it, as a
//! JVM does.
//!
//! It decides nothing. It finds what a search will need, and it runs the initialisers whose results
//! become the constants of later models.

use std::sync::Arc;

use fastrand::Rng;

use super::layout::{Capacity, width};
use super::machine::{Change, Choice, Choices, End, Heap, Levels, Machine, RunMode, Start, Thread};
use super::program::{Compiled, Opcode, Program};
use super::{Move, Obstacle, Options, Reduction, Witness};
use crate::program::bir::{ConstId, FieldId, Gap, GlobalId, Kind, Model, ProcId, TypeId};

/// A transaction that meets a gap is run again, so transactions are kept short.
const LONGEST_TRANSACTION: u64 = 1000;
const PREFIX: RunMode = RunMode::Prefix(LONGEST_TRANSACTION);
const LONGEST_CALL: u64 = 1 << 28;
/// For how many steps a run may find nothing new, alone and among other threads.
const PATIENCE: [u64; 2] = [1 << 20, 1 << 13];
/// Both grow by as much with every so many of the model's procedures.
const PROCEDURES_OF_A_SMALL_MODEL: usize = 200;
/// Below this size a model is soon linked again, so threads are given up sooner in proportion.
const SIZE_FOR_FULL_PATIENCE: u64 = 16;
/// How many runs in a row may find nothing new, at the least and at the most.
const FRUITLESS_RUNS: [usize; 2] = [2, 100];

/// A model whose `unlinked` gaps can be filled.
pub(crate) trait Growing {
    fn model(&self) -> &Model;

    /// Links what a gap has asked for. None dismisses the runner.
    fn grow(&mut self, demand: &str) -> Option<Growth>;
}

/// What has changed in a model, apart from what was added to it.
#[derive(Default)]
pub(crate) struct Growth {
    /// Each has had no effect before its last call, and has no handlers and no fewer commands now.
    pub redefined: Vec<ProcId>,
    pub reinitialised: Vec<GlobalId>,
}

/// Why a runner cannot go on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Halt {
    /// The model needs a new runner, which will have more room.
    Outgrown,
    Dismissed,
}

/// What a runner has come to, unless it has halted.
type Ran<T = ()> = Result<T, Halt>;

pub(crate) struct LazyRunner {
    /// Empty while the machine runs.
    compiled: Compiled,
    options: Options,
    idle: Arc<Start>,
    heap: Heap,
    threads: Vec<Thread>,
    levels: Levels,
    choices: Choices,
    is_over: bool,
    /// Every write so far, by which to go back.
    log: Vec<Change>,
    /// The last transaction's steps, and how many gaps have been filled.
    steps: u64,
    gaps_filled: usize,
}

/// A state to which a runner can go back.
struct Checkpoint {
    changes: usize,
    threads: Vec<Thread>,
}

/// The part of a run before its second thread.
#[derive(Default)]
struct Prefix {
    steps: u64,
    has_chosen: bool,
    /// Its end, and how many gaps had been filled by then.
    fork: Option<Checkpoint>,
    gaps_filled: usize,
}

impl LazyRunner {
    pub fn new(model: &Model) -> Self {
        let options = Options::for_running(&[Reduction::Dead]);
        let (mut compiled, heap) = Compiled::new(model, &options, Capacity::ample(model));
        compiled.is_growing = true;
        Self {
            levels: Levels::assuming_nothing(compiled.layout.classes()),
            compiled,
            options,
            idle: Arc::new(Start::unpinned(Heap::new(), Thread::default(), Move::default())),
            heap,
            threads: Vec::new(),
            choices: Choices::default(),
            is_over: false,
            log: Vec::new(),
            steps: 0,
            gaps_filled: 0,
        }
    }

    fn begin(&mut self, procedure: ProcId) {
        self.threads = vec![Thread::starting(&self.compiled.routines[procedure.index()])];
        self.is_over = false;
    }

    /// One transaction, which is taken back unless it leaves a state. Gives the demand of a gap.
    fn try_transaction(&mut self, model: &Model, thread: usize, mode: RunMode) -> (End, String) {
        let compiled = std::mem::take(&mut self.compiled);
        let program = Program::of(model, &self.options, compiled, Arc::clone(&self.idle));
        let mut machine = Machine::new(&program, std::mem::take(&mut self.levels), mode);
        machine.budgets = [LONGEST_TRANSACTION; 2];
        std::mem::swap(&mut machine.heap, &mut self.heap);
        std::mem::swap(&mut machine.threads, &mut self.threads);
        std::mem::swap(&mut machine.choices, &mut self.choices);
        let (end, mut demand) = (machine.run_transaction(thread), String::new());
        if let End::Stuck(obstacle) = end {
            demand = machine.reason(&machine.threads[thread], obstacle).text;
        }
        match end {
            End::Paused => self.log.extend_from_slice(&machine.heap.changes),
            _ => machine.undo(),
        }
        (self.steps, self.is_over) = (machine.transaction.steps, machine.is_over);
        let Machine { heap, threads, levels, choices, .. } = machine;
        (self.heap, self.threads, self.levels, self.choices) = (heap, threads, levels, choices);
        self.compiled = program.compiled;
        (end, demand)
    }

    /// Whether the thread has moved.
    fn transaction(&mut self, linker: &mut dyn Growing, thread: usize, mode: RunMode) -> Ran<bool> {
        let mut last_demand = None;
        loop {
            let made = self.choices.made().len();
            let (end, demand) = self.try_transaction(linker.model(), thread, mode);
            if end == End::Paused {
                return Ok(true);
            }
            self.choices.go_back_to(made);
            let is_unlinked = end == End::Stuck(Obstacle::Gap(Gap::Unlinked));
            if !is_unlinked || last_demand.as_ref() == Some(&demand) {
                return Ok(false);
            }
            let growth = linker.grow(&demand).ok_or(Halt::Dismissed)?;
            self.catch_up(linker.model(), &growth)?;
            (self.gaps_filled, last_demand) = (self.gaps_filled + 1, Some(demand));
        }
    }

    pub fn catch_up(&mut self, model: &Model, growth: &Growth) -> Ran {
        if !self.compiled.layout.has_room_for(model) {
            return Err(Halt::Outgrown);
        }
        self.compiled.extend(model, &self.options, &growth.redefined, &mut self.heap);
        for &global in &growth.reinitialised {
            self.compiled.layout.initialise_global(model, global, &mut self.heap);
        }
        self.leave_old_code();
        Ok(())
    }

    /// A thread that stands in a procedure's old code begins the new.
    fn leave_old_code(&mut self) {
        for thread in self.threads.iter_mut().filter(|thread| thread.is_alive) {
            let routine = self.compiled.routine(thread.pc);
            let is_done = self.compiled.instructions[thread.pc as usize].opcode == Opcode::Return;
            if thread.pc < routine.entry && !is_done {
                thread.pc = routine.entry;
                thread.stack.resize((thread.base + routine.size) as usize, 0);
            }
        }
    }

    /// Runs a procedure, if it gets to its end with no choice, no under-approximation and no other
    /// thread.
    pub fn run_alone(&mut self, linker: &mut dyn Growing, procedure: ProcId) -> Ran<bool> {
        self.begin(procedure);
        let (before, mut steps) = (self.checkpoint(), 0);
        while steps < LONGEST_CALL && self.transaction(linker, 0, PREFIX)? {
            steps += self.steps;
            if self.steps < LONGEST_TRANSACTION {
                let thread = &self.threads[0];
                let next = self.compiled.instructions[thread.pc as usize].opcode;
                if thread.callers.is_empty() && next == Opcode::Return {
                    return Ok(true);
                }
                break;
            }
        }
        self.restore(&before);
        Ok(false)
    }

    /// The objects that have been written to since this was last asked.
    pub fn take_written(&mut self) -> Vec<u32> {
        self.log.drain(..).map(|change| change.object).collect()
    }

    /// Follows each run, and on from there at random.
    pub fn explore(&mut self, linker: &mut dyn Growing, unlinked_runs: &[Witness]) -> Ran {
        self.begin(linker.model().start);
        let (start, mut rng) = (self.checkpoint(), Rng::with_seed(0));
        for run in unlinked_runs {
            self.restore(&start);
            self.follow(linker, run)?;
            self.run_randomly(linker, &mut rng)?;
        }
        Ok(())
    }

    fn checkpoint(&self) -> Checkpoint {
        Checkpoint { changes: self.log.len(), threads: self.threads.clone() }
    }

    fn restore(&mut self, checkpoint: &Checkpoint) {
        self.heap.revert(self.log.drain(checkpoint.changes..));
        self.threads.clone_from(&checkpoint.threads);
        self.is_over = false;
        self.leave_old_code();
    }

    fn is_alive(&self, thread: usize) -> bool {
        !self.is_over && self.threads.get(thread).is_some_and(|thread| thread.is_alive)
    }

    fn follow(&mut self, linker: &mut dyn Growing, run: &Witness) -> Ran {
        for stretch in run.stretches.iter().chain(&run.cycle) {
            self.choices = Choices::given(stretch.choices.clone());
            let mut left = stretch.steps;
            let mode = |left: u64| RunMode::Steps(left.min(LONGEST_TRANSACTION));
            let thread = stretch.thread;
            while left > 0
                && self.is_alive(thread)
                && self.transaction(linker, thread, mode(left))?
            {
                left = left.saturating_sub(self.steps);
            }
        }
        Ok(())
    }

    /// Random runs from here. A long way up to the first thread is gone only a few times, however
    /// many choices it has.
    fn run_randomly(&mut self, linker: &mut dyn Growing, rng: &mut Rng) -> Ran {
        let (start, mut fruitless, mut spent) = (self.checkpoint(), 0, 0);
        let first_finds = self.gaps_filled;
        loop {
            let (finds, mut prefix) = (self.gaps_filled, Prefix::default());
            self.run_threads(linker, rng, &mut prefix)?;
            let has_found = self.gaps_filled > finds;
            (fruitless, spent) =
                if has_found { (0, 0) } else { (fruitless + 1, spent + prefix.steps) };
            let allowed =
                (FRUITLESS_RUNS[0] + self.gaps_filled - first_finds).min(FRUITLESS_RUNS[1]);
            let allowed = if prefix.fork.is_some() { 1 } else { allowed };
            if !prefix.has_chosen || fruitless >= allowed || spent > PATIENCE[0] {
                return Ok(());
            }
            self.restore(&start);
        }
    }

    /// The runs after the first begin where the second thread does.
    fn run_threads(&mut self, linker: &mut dyn Growing, rng: &mut Rng, prefix: &mut Prefix) -> Ran {
        let (mut fruitless, mut allowed) = (0, FRUITLESS_RUNS[0]);
        while fruitless < allowed {
            let finds = self.gaps_filled;
            self.run(linker, rng, prefix)?;
            let Some(checkpoint) = &prefix.fork else { break };
            fruitless = if self.gaps_filled > finds { 0 } else { fruitless + 1 };
            allowed =
                (FRUITLESS_RUNS[0] + self.gaps_filled - prefix.gaps_filled).min(FRUITLESS_RUNS[1]);
            self.restore(checkpoint);
        }
        Ok(())
    }

    fn run(&mut self, linker: &mut dyn Growing, rng: &mut Rng, prefix: &mut Prefix) -> Ran {
        let fork = &mut prefix.fork;
        self.choices = Choices::random(rng.u64(..));
        let (rarity, mut thread, mut blocked) = (1 << rng.u32(0..12), 0, Vec::new());
        let (mut steps, mut last_find) = (0, 0);
        let size = (1 + linker.model().procedures.len() / PROCEDURES_OF_A_SMALL_MODEL) as u64;
        let among_others = PATIENCE[1] * size.min(SIZE_FOR_FULL_PATIENCE) / SIZE_FOR_FULL_PATIENCE;
        let patience = [size * PATIENCE[0], size * among_others];
        while steps < 2 * last_find + patience[usize::from(self.threads.len() > 1)] {
            let may_move = |at: &usize| self.is_alive(*at) && !blocked.contains(at);
            let movable: Vec<_> = (0..self.threads.len()).filter(may_move).collect();
            if movable.is_empty() {
                break;
            }
            if !movable.contains(&thread) || rng.u32(..rarity) == 0 {
                thread = movable[rng.usize(..movable.len())];
            }
            self.choices.clear();
            // The prefix needs no pauses.
            while fork.is_none() && self.threads.len() == 1 && steps < 2 * last_find + patience[0] {
                let finds = self.gaps_filled;
                let has_moved = self.transaction(linker, 0, PREFIX)?;
                steps += self.steps;
                last_find = if self.gaps_filled > finds { steps } else { last_find };
                if !has_moved || self.steps < LONGEST_TRANSACTION {
                    break;
                }
            }
            let (before, finds) = (fork.is_none().then(|| self.checkpoint()), self.gaps_filled);
            match self.transaction(linker, thread, RunMode::Transaction)? {
                true => blocked.clear(),
                false => blocked.push(thread),
            }
            steps += self.steps + 1;
            last_find = if self.gaps_filled > finds { steps } else { last_find };
            if fork.is_none() {
                prefix.steps = steps;
                prefix.has_chosen |= self.choices.made().iter().any(Choice::has_others);
            }
            if let Some(before) = before.filter(|_| self.threads.len() > 1) {
                (*fork, prefix.gaps_filled) = (Some(before), self.gaps_filled);
                (steps, last_find) = (0, 0);
            }
        }
        Ok(())
    }

    /// Whether a procedure that runs once has done so.
    pub fn has_run(&self, procedure: ProcId) -> bool {
        let progress = self.compiled.layout.onces.get(&procedure);
        progress.is_some_and(|&address| self.heap.read_at(address, Kind::Int) != 0)
    }

    /// This, `field` and `elements` give the bits of values.
    pub fn global(&self, global: GlobalId) -> u64 {
        let layout = &self.compiled.layout;
        self.field(layout.global(global).object, FieldId(layout.global_cell(global)))
    }

    pub fn field(&self, object: u32, field: FieldId) -> u64 {
        let cell = self.compiled.layout.cells[field.index()];
        self.heap.read(object, cell.offset, cell.kind)
    }

    pub fn elements(&self, array: u32, kind: Kind) -> impl Iterator<Item = u64> {
        (0..self.heap.length(array, kind))
            .map(move |at| self.heap.read(array, 1 + at * width(kind), kind))
    }

    pub fn type_of(&self, object: u32) -> TypeId {
        TypeId(self.heap.ty(object))
    }

    pub fn constant_at(&self, object: u32) -> Option<ConstId> {
        self.compiled.layout.constants.binary_search(&object).ok().map(ConstId::at)
    }
}
