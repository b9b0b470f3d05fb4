//! Calls, returns, throws, and procedures that run once.

use super::transaction::Effect;
use super::{AtomicCall, Flow, Frame, Machine, PAUSE, RunMode, Thread, fault, trap};
use crate::program::bir::{Kind, ProcId, Trap, TypeId};
use crate::program::checker::{Address, Bound, Instruction, Opcode};

/// How far a procedure that runs once has got, after not having begun.
const RUNNING: u64 = 1;
const DONE: u64 = 2;
const FAILED: u64 = 3;

impl Machine<'_> {
    /// Gives the new frame's base. The thread is not in it yet.
    #[inline]
    fn make_frame(&mut self, me: &mut Thread, procedure: u32) -> Flow<usize> {
        if me.callers.len() + 1 >= self.program.options.limits.frames {
            return self.exceed(me, Bound::Frames);
        }
        let base = me.stack.len();
        me.stack.resize(base + self.program.routines[procedure as usize].size as usize, 0);
        Ok(base)
    }

    #[inline]
    fn enter(&mut self, me: &mut Thread, procedure: u32, base: usize) -> Flow {
        let routine = &self.program.routines[procedure as usize];
        me.callers.push(Frame { pc: me.pc, base: me.base });
        (me.pc, me.base) = (routine.entry, base as u32);
        if routine.is_atomic && me.atomic.is_none() {
            me.atomic = AtomicCall::of(routine, me.callers.len());
            self.transaction.atomic_start = self.transaction.steps;
        }
        self.transaction.steps += 1;
        self.pause_if_long(me)
    }

    #[inline]
    pub(super) fn call(&mut self, me: &mut Thread, instruction: &Instruction, callee: u32) -> Flow {
        let base = self.make_frame(me, callee)?;
        let arguments = self.program.arguments_of(instruction);
        for (at, &argument) in arguments.iter().enumerate() {
            me.stack[base + at] = self.value(me, argument);
        }
        self.enter(me, callee, base)
    }

    #[inline]
    pub(super) fn dispatch(&mut self, me: &mut Thread, instruction: &Instruction) -> Flow {
        let receiver = self.object(me, self.program.arguments[instruction.a as usize])?;
        let ty = self.heap.ty(receiver);
        // A model that grows has cases that were not compiled.
        let late = || {
            let mut cases = self.program.model.methods[instruction.c as usize].cases.iter().rev();
            cases.find(|(case, _)| case.0 == ty).map(|(_, procedure)| procedure.0)
        };
        match self.program.cases.get(&(instruction.c, ty)).copied().or_else(late) {
            Some(procedure) => self.call(me, instruction, procedure),
            None => fault("a method has no procedure for its receiver's type"),
        }
    }

    pub(super) fn call_trap(&mut self, me: &mut Thread, trap: Trap, arguments: [u32; 2]) -> Flow {
        if self.mode == RunMode::PureCall {
            return fault("a pure call traps");
        }
        let Some(procedure) = self.program.model.trap(trap) else {
            return fault("a command traps, and the model has no procedure for that trap");
        };
        let base = self.make_frame(me, procedure.0)?;
        (0..trap.parameters().len()).for_each(|at| me.stack[base + at] = arguments[at].into());
        self.enter(me, procedure.0, base)
    }

    /// Goes back to the command that made the innermost call.
    #[inline]
    fn leave(&mut self, me: &mut Thread, caller: Frame) {
        if me.atomic.is_some_and(|call| call.depth as usize == me.callers.len()) {
            me.atomic = None;
            self.transaction.end_atomic_call();
            self.memory.updates.clear();
        }
        me.callers.pop();
        me.stack.truncate(me.base as usize);
        (me.pc, me.base) = (caller.pc, caller.base);
    }

    /// The procedure that a frame runs once, if that is why it was called, and not for a trap.
    fn run_once_by(&self, caller: Frame, callee: u32) -> Option<ProcId> {
        let call = &self.program.instructions[caller.pc as usize];
        Some(ProcId(call.c))
            .filter(|&id| call.opcode == Opcode::Once && id == self.program.owner(callee))
    }

    #[inline]
    pub(super) fn return_from_call(&mut self, me: &mut Thread, result: u64) -> Flow {
        let Some(&caller) = me.callers.last() else {
            if self.mode != RunMode::PureCall {
                return self.end_thread(me);
            }
            (me.stack[0], me.is_alive) = (result, false);
            return Err(PAUSE);
        };
        let call = &self.program.instructions[caller.pc as usize];
        match call.opcode {
            Opcode::Call | Opcode::Evaluate => {}
            Opcode::Dispatch if !self.is_in_null_trap(me) => {}
            _ => {
                let Some(procedure) = self.run_once_by(caller, me.pc) else {
                    return fault("the procedure for a trap returns");
                };
                self.admit(me, Effect::Release)?;
                self.set_once(procedure, DONE);
                let Address { object, offset } = self.program.layout.onces[&procedure];
                self.release_to(me, (object, offset));
            }
        }
        self.leave(me, caller);
        me.stack[(me.base + call.to) as usize] = result;
        self.step(me);
        Ok(())
    }

    #[inline]
    fn is_in_null_trap(&self, me: &Thread) -> bool {
        self.program.null_trap == Some(self.program.owner(me.pc))
    }

    pub(super) fn throw(&mut self, me: &mut Thread, thrown: u32) -> Flow {
        let program = self.program;
        loop {
            let handlers = program.code(me.pc).handlers(program.command(me.pc));
            let fits = |ty: Option<TypeId>| ty.is_none_or(|ty| self.is(thrown, ty.0));
            if let Some(handler) = handlers.iter().find(|handler| fits(handler.ty)) {
                me.stack[(me.base + handler.to.0) as usize] = thrown.into();
                me.pc = program.routine(me.pc).entry + handler.target;
                self.transaction.steps += 1;
                return self.pause_if_long(me);
            }
            let Some(&caller) = me.callers.last() else {
                return fault("nothing catches what is thrown");
            };
            if let Some(procedure) = self.run_once_by(caller, me.pc) {
                self.transaction.commit();
                self.set_once(procedure, FAILED);
            }
            self.leave(me, caller);
        }
    }

    fn set_once(&mut self, procedure: ProcId, progress: u64) {
        let Address { object, offset } = self.program.layout.onces[&procedure];
        self.heap.write(object, offset, Kind::Int, progress);
    }

    /// Once the procedure has ended that never changes, so seeing it commutes with other threads.
    pub(super) fn once(&mut self, me: &mut Thread, procedure: ProcId) -> Flow {
        let Address { object, offset } = self.program.layout.onces[&procedure];
        let runs = |thread: &Thread| {
            let called = |caller: &Frame| &self.program.instructions[caller.pc as usize];
            let mut calls = thread.callers.iter().rev().map(called);
            calls.any(|call| call.opcode == Opcode::Once && call.c == procedure.0)
        };
        match self.heap.read(object, offset, Kind::Int) {
            DONE => self.acquire(me, (object, offset)),
            FAILED => return trap(Trap::Once),
            _ if self.mode == RunMode::PureCall => self.admit_in_pure_call(Opcode::Once)?,
            RUNNING if runs(me) => {}
            RUNNING => {
                let runner = self.threads.iter().position(runs);
                return self.admit(me, Effect::Acquire).and_then(|()| self.block(runner));
            }
            _ => {
                let base = self.make_frame(me, procedure.0)?;
                self.admit(me, Effect::Contended).inspect_err(|_| me.stack.truncate(base))?;
                self.set_once(procedure, RUNNING);
                return self.enter(me, procedure.0, base);
            }
        }
        self.step(me);
        Ok(())
    }
}
