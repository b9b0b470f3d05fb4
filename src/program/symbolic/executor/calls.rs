//! Calls, returns, throws, and procedures that run once.

use super::movers::Effect;
use super::{Executor, Flow, Mode, REVISED, Stop, fault, trap, unencodable};
use crate::program::bir::{MethodId, Order, ProcId, Trap};
use crate::program::checker::{Bound, Obstacle};
use crate::program::symbolic::Halt;
use crate::program::symbolic::path::{Blocker, Ending, Path};
use crate::program::symbolic::state::{Entry, Exit, Frame, Static, Status, Value};

/// Where recursion cannot be summarised, it is unfolded this often.
const MOST_UNFOLDINGS: usize = 12;

pub(crate) const STACK_SUFFICES: &str = "the stack has room for every call";

impl Executor<'_> {
    pub(super) fn frame(
        &self,
        procedure: ProcId,
        entry: Entry,
        caller: Option<&Frame>,
        arguments: &[Value],
    ) -> Frame {
        let callee = &self.model[procedure];
        let mut locals = arguments.to_vec();
        locals.resize(callee.code.locals.len(), Value::Dead);
        let is_atomic = callee.is_atomic || caller.is_some_and(|caller| caller.is_atomic);
        let is_pure = entry == Entry::Pure || caller.is_some_and(|caller| caller.is_pure);
        Frame { procedure, at: 0, entry, is_atomic, is_pure, locals }
    }

    pub(super) fn call(
        &mut self,
        path: &mut Path,
        callee: ProcId,
        entry: Entry,
        arguments: &[Value],
    ) -> Flow {
        if path.state.has_spawned && self.model[callee].order.is_some_and(Order::is_weak) {
            return unencodable("an access that orders less than a volatile one");
        }
        let Frame { procedure, at, .. } = *path.frame();
        let is_library = self.model[procedure].file.is_none();
        if self.avoids_exceptions
            && is_library
            && !self.layout.routine(procedure).may_return[at as usize]
        {
            return unencodable("an exception that a library throws");
        }
        if self.model[callee].is_atomic && !path.me().is_in_atomic_call() {
            self.admit_atomic_call(path, callee)?;
        }
        let frame = self.frame(callee, entry, Some(path.frame()), arguments);
        self.ending = self.ending_of_call(path, &frame)?;
        path.me_mut().frames.push(frame);
        Ok(())
    }

    /// Stops a path at a recursive call, where that is how recursion is dealt with.
    fn ending_of_call(&mut self, path: &Path, callee: &Frame) -> Flow<Option<Ending>> {
        let frames = &path.me().frames;
        let mut unfoldings =
            frames.iter().rev().filter(|frame| frame.procedure == callee.procedure);
        let may_summarise = matches!(callee.entry, Entry::Call | Entry::Pure)
            && match self.mode {
                Mode::General => self.is_alone(path),
                Mode::Modular => !callee.is_atomic && !callee.is_pure,
                Mode::Bounded | Mode::Finite => false,
            };
        if may_summarise && self.hypotheses.summarised.contains(&callee.procedure) {
            self.observations.assumptions.insert(STACK_SUFFICES.to_owned());
            return Ok(Some(Ending::Call));
        }
        if unfoldings.next().is_none() {
            return Ok(None);
        }
        if may_summarise {
            self.hypotheses.summarised.insert(callee.procedure);
            return Err(REVISED);
        }
        match self.mode {
            Mode::Bounded if frames.len() + 1 >= self.task.options.limits.frames => {
                Err(Stop::Obstacle(Obstacle::Bound(Bound::Frames), String::new()))
            }
            Mode::Bounded => Ok((path.transaction.forks > 0).then_some(Ending::Pause)),
            _ if unfoldings.count() < MOST_UNFOLDINGS => Ok(None),
            Mode::Modular => unencodable("recursion within an atomic call"),
            Mode::Finite => Err(Stop::Halt(Halt::TooLarge("recursion"))),
            Mode::General => Err(Stop::Halt(Halt::TooLarge("recursion beside other threads"))),
        }
    }

    pub(super) fn dispatch(
        &mut self,
        path: &mut Path,
        method: MethodId,
        arguments: &[Value],
    ) -> Flow {
        if arguments[0] == Value::Null {
            return trap(Trap::Null);
        }
        let ty = self.type_of(path, arguments[0])?;
        match self.model[method].cases.iter().rfind(|&&(case, _)| case == ty) {
            Some(&(_, callee)) => self.call(path, callee, Entry::Call, arguments),
            None => fault("a method has no procedure for its receiver's type"),
        }
    }

    pub(super) fn call_trap(&mut self, path: &mut Path, trap: Trap, arguments: &[Value]) -> Flow {
        match self.model.trap(trap) {
            _ if path.frame().is_pure => fault("a pure call traps"),
            Some(procedure) => self.call(path, procedure, Entry::Trap, arguments),
            None => fault("a command traps, and the model has no procedure for that trap"),
        }
    }

    /// Returns or throws.
    pub(super) fn leave(&mut self, path: &mut Path, exit: Exit) -> Flow {
        loop {
            let Frame { procedure, at, entry, .. } = *path.frame();
            if exit.is_thrown && self.catch(path, procedure, at, exit.value)? {
                return Ok(());
            }
            match entry {
                Entry::Trap if !exit.is_thrown => return fault("the procedure for a trap returns"),
                Entry::Pure if exit.is_thrown => return fault("a pure call does not return"),
                Entry::Once => self.end_once(path, procedure, exit.is_thrown)?,
                _ => {}
            }
            let depth = path.me().frames.len();
            if depth == 1 && path.state.context.is_none() && !self.is_testing {
                return if exit.is_thrown {
                    fault("nothing catches what is thrown")
                } else {
                    self.end_thread(path)
                };
            }
            path.me_mut().frames.pop();
            path.transaction.laps.retain(|lap| lap.depth < depth);
            if depth == 1 {
                (path.state.exit, self.ending) = (Some(exit), Some(Ending::Exit));
                return Ok(());
            } else if !exit.is_thrown {
                self.receive(path, exit.value);
                return Ok(());
            }
        }
    }

    /// Gives the current command, which is a call, its result.
    pub(super) fn receive(&self, path: &mut Path, result: Value) {
        let frame = path.frame_mut();
        if let Some(to) = self.model[frame.procedure].code.commands[frame.at as usize].to {
            frame.locals[to.index()] = result;
        }
        frame.at += 1;
    }

    fn catch(&mut self, path: &mut Path, procedure: ProcId, at: u32, thrown: Value) -> Flow<bool> {
        let code = &self.model[procedure].code;
        for handler in code.handlers(&code.commands[at as usize]) {
            if handler.ty.map_or(Ok(true), |ty| self.is(path, thrown, ty))? {
                path.frame_mut().locals[handler.to.index()] = thrown;
                self.jump(path, handler.target);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Once the procedure has ended that never changes, so seeing it commutes with other threads.
    pub(super) fn once(&mut self, path: &mut Path, procedure: ProcId) -> Flow {
        let variable = Static::Once(procedure);
        match self.read_static(path, variable)? {
            Value::Status(Status::Done) => {}
            Value::Status(Status::Failed) => return trap(Trap::Once),
            Value::Status(Status::Busy) if path.me().initialising.contains(&procedure) => {}
            Value::Status(Status::Busy) => {
                let mut threads = path.state.living();
                let runner = threads.find(|(_, thread)| thread.initialising.contains(&procedure));
                return self.block(path, Blocker::Busy(variable, runner.map(|(at, _)| at)));
            }
            _ => {
                self.admit(path, Effect::Contended)?;
                self.call(path, procedure, Entry::Once, &[])?;
                path.state.statics.insert(variable, Value::Status(Status::Busy));
                path.me_mut().initialising.push(procedure);
                return Ok(());
            }
        }
        path.frame_mut().at += 1;
        Ok(())
    }

    fn end_once(&mut self, path: &mut Path, procedure: ProcId, has_failed: bool) -> Flow {
        self.admit(path, Effect::Release)?;
        let status = if has_failed { Status::Failed } else { Status::Done };
        path.state.statics.insert(Static::Once(procedure), Value::Status(status));
        path.me_mut().initialising.retain(|&running| running != procedure);
        Ok(())
    }
}
