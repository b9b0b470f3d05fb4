//! A thread's own part of a state. Monitors are kept here, so the heap never names a thread.

use crate::program::bir::{Kind, Local, Operand};
use crate::program::checker::layout::bits;
use crate::program::checker::program::{Program, Routine};

#[derive(Clone, Copy, Default)]
pub(crate) struct Frame {
    pub pc: u32,
    /// Where its locals begin on the stack.
    pub base: u32,
}

/// A monitor that a thread has taken `count` times.
#[derive(Clone, Copy)]
pub(crate) struct Hold {
    pub monitor: u32,
    pub count: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct AtomicCall {
    /// How many callers it has.
    pub depth: u32,
    pub may_block: bool,
}

impl AtomicCall {
    #[inline]
    pub fn of(routine: &Routine, depth: usize) -> Option<Self> {
        routine.is_atomic.then_some(Self { depth: depth as u32, may_block: routine.may_block })
    }
}

/// A monitor that has been let go of by `enlist`.
#[derive(Clone, Copy)]
pub(crate) struct Wait {
    pub monitor: u32,
    pub holds: u32,
    pub is_enlisted: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Thread {
    pub pc: u32,
    pub base: u32,
    pub callers: Vec<Frame>,
    pub stack: Vec<u64>,
    /// The object that stands for it.
    pub handle: u32,
    pub is_alive: bool,
    pub is_daemon: bool,
    /// It has had no transaction. Its first takes it up to the first command that concerns others.
    pub is_new: bool,
    /// It is in a cycle of waits, and a search asks whether it can ever move again.
    pub is_watched: bool,
    /// It has moved last. Only a search that bounds preemptions says so.
    pub is_current: bool,
    pub holds: Vec<Hold>,
    pub wait: Option<Wait>,
    /// The outermost one that it is in.
    pub atomic: Option<AtomicCall>,
}

impl Thread {
    pub fn starting(routine: &Routine) -> Self {
        Self {
            pc: routine.entry,
            stack: vec![0; routine.size as usize],
            is_alive: true,
            atomic: AtomicCall::of(routine, 0),
            ..Self::default()
        }
    }

    /// Like [`Self::starting`] for a pure procedure, without allocating.
    pub fn restart(&mut self, routine: &Routine) {
        (self.pc, self.base, self.is_alive, self.atomic) = (routine.entry, 0, true, None);
        self.callers.clear();
        self.stack.clear();
        self.stack.resize(routine.size as usize, 0);
    }

    /// Like `clone_from`, which when derived would allocate.
    pub fn copy_from(&mut self, other: &Self) {
        self.callers.clone_from(&other.callers);
        self.stack.clone_from(&other.stack);
        self.holds.clone_from(&other.holds);
        (self.pc, self.base, self.handle) = (other.pc, other.base, other.handle);
        (self.is_alive, self.is_daemon, self.is_new) =
            (other.is_alive, other.is_daemon, other.is_new);
        (self.is_watched, self.wait, self.atomic) = (other.is_watched, other.wait, other.atomic);
        self.is_current = other.is_current;
    }

    /// Whether it has a place in a state: one that has ended may still hold monitors.
    pub fn remains(&self) -> bool {
        self.is_alive || !self.holds.is_empty()
    }

    /// From the outermost in, each with whether it is making a call.
    #[inline]
    pub fn frames(&self) -> impl DoubleEndedIterator<Item = (Frame, bool)> {
        let top = self.is_alive.then_some((Frame { pc: self.pc, base: self.base }, false));
        self.callers.iter().map(|&frame| (frame, true)).chain(top)
    }

    /// The innermost frame of the user's code.
    pub fn users_frame(&self, program: &Program) -> Option<Frame> {
        self.frames().map(|(frame, _)| frame).rfind(|frame| program.is_users(frame.pc))
    }

    /// The frame in the library that [`Self::users_frame`] has called.
    pub fn library_frame(&self, program: &Program) -> Option<Frame> {
        let outwards = self.frames().rev().map(|(frame, _)| frame);
        self.users_frame(program)
            .and(outwards.take_while(|frame| !program.is_users(frame.pc)).last())
    }

    /// The bits of an operand of its current command.
    pub fn operand(&self, operand: Operand) -> u64 {
        let read = |local: Local| self.stack[(self.base + local.0) as usize];
        operand.local().map_or_else(|| bits(operand), read)
    }

    /// Of the name of the procedure that is `depth` calls out from the innermost that has a file.
    /// It is zero past the end, and if that procedure has no file.
    pub fn frame_letter(&self, program: &Program, depth: u32, position: u32) -> u16 {
        let outwards = self.frames().rev().map(|(frame, _)| frame.pc);
        let has_file = |pc: &u32| program.procedure(*pc).file.is_some();
        let pc = outwards.skip_while(|pc| !has_file(pc)).nth(depth as usize);
        let name = pc.filter(has_file).map(|pc| &program.procedure(pc).name);
        name.and_then(|name| name.encode_utf16().nth(position as usize)).unwrap_or(0)
    }

    pub fn holds(&self, monitor: u32) -> u32 {
        self.holds.iter().find(|held| held.monitor == monitor).map_or(0, |held| held.count)
    }

    /// Visits all that a state keeps of it but its handle. Every reference has the kind `Ref`.
    #[inline]
    pub fn each_value(&self, program: &Program, mut visit: impl FnMut(Kind, u64)) {
        let flags = [
            self.is_daemon,
            self.is_watched,
            self.wait.is_some(),
            self.wait.is_some_and(|wait| wait.is_enlisted),
            self.is_new,
            self.is_current,
        ];
        let held = self.holds.len() as u64;
        visit(Kind::Int, flags.iter().rev().fold(held, |all, &flag| all << 1 | u64::from(flag)));
        let waited = self.wait.map(|wait| Hold { monitor: wait.monitor, count: wait.holds });
        for Hold { monitor, count } in waited.into_iter().chain(self.holds.iter().copied()) {
            visit(Kind::Ref, monitor.into());
            visit(Kind::Int, count.into());
        }
        for (Frame { pc, base }, is_calling) in self.frames() {
            visit(Kind::Int, u64::from(pc) << 1 | u64::from(is_calling));
            for slot in program.kept(pc, is_calling) {
                visit(slot.kind, self.stack[(base + slot.index) as usize]);
            }
        }
    }

    /// Its handle and then its values, in words, with each object given a new number.
    #[inline]
    pub fn encode(&self, words: &mut Vec<u32>, program: &Program, number: impl Fn(u32) -> u32) {
        words.clear();
        words.push(number(self.handle));
        self.each_value(program, |kind, value| match kind {
            Kind::Ref => words.push(number(value as u32)),
            Kind::Int | Kind::Float => words.push(value as u32),
            Kind::Long | Kind::Double => words.extend([value as u32, (value >> 32) as u32]),
        });
    }

    /// As a state keeps it, with each object given a new number.
    pub fn renumbered(&self, program: &Program, number: impl Fn(u32) -> u32) -> Self {
        let (mut words, mut thread) = (Vec::new(), Self::default());
        self.encode(&mut words, program, number);
        thread.decode(program, words.into_iter());
        thread
    }

    /// Becomes the thread with this handle and then these values, in words.
    pub fn decode(&mut self, program: &Program, mut words: impl Iterator<Item = u32>) {
        let mut next = || words.next().expect("a stored thread is whole");
        self.handle = next();
        let flags = next();
        (self.is_daemon, self.is_watched, self.is_new) =
            (flags & 1 != 0, flags & 2 != 0, flags & 16 != 0);
        self.is_current = flags & 32 != 0;
        self.wait = (flags & 4 != 0).then(|| Wait {
            monitor: next(),
            holds: next(),
            is_enlisted: flags & 8 != 0,
        });
        self.holds.clear();
        self.holds.extend((0..flags >> 6).map(|_| Hold { monitor: next(), count: next() }));
        self.callers.clear();
        self.stack.clear();
        (self.is_alive, self.atomic) = (false, None);
        while let Some(word) = words.next() {
            let (pc, base, is_calling) = (word >> 1, self.stack.len() as u32, word & 1 != 0);
            let routine = program.routine(pc);
            self.stack.resize((base + routine.size) as usize, 0);
            for slot in program.kept(pc, is_calling) {
                let low = u64::from(words.next().unwrap_or_default());
                let high = if slot.kind.is_wide() { words.next().unwrap_or_default() } else { 0 };
                self.stack[(base + slot.index) as usize] = low | u64::from(high) << 32;
            }
            if routine.is_atomic && self.atomic.is_none() {
                self.atomic = AtomicCall::of(routine, self.callers.len());
            }
            match is_calling {
                true => self.callers.push(Frame { pc, base }),
                false => (self.pc, self.base, self.is_alive) = (pc, base, true),
            }
        }
    }
}
