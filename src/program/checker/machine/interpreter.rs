//! The interpreter's loop.

use smallvec::SmallVec;

use super::transaction::{Blame, Effect};
use super::{End, Flow, Machine, RunMode, Stop, Thread, fault, stuck, trap};
use crate::program::bir::{Builtin, Gap, Kind, Op, ProcId, Trap};
use crate::program::checker::layout::INTERNED;
use crate::program::checker::program::{Instruction, LITERAL, Opcode};
use crate::program::checker::{Bound, Obstacle, rounding};

impl Machine<'_> {
    #[inline(always)]
    pub fn value(&self, me: &Thread, operand: u32) -> u64 {
        match operand & LITERAL {
            0 => me.stack[(me.base + operand) as usize],
            _ => self.program.literals[(operand ^ LITERAL) as usize],
        }
    }

    /// An operand that must not be null.
    #[inline(always)]
    pub(super) fn object(&self, me: &Thread, operand: u32) -> Flow<u32> {
        match self.value(me, operand) as u32 {
            0 => trap(Trap::Null),
            object => Ok(object),
        }
    }

    pub(super) fn run(&mut self, me: &mut Thread) -> End {
        loop {
            let Err(mut stop) = self.run_until_stop(me);
            if let Stop::Trap(trap, first, second) = stop {
                match self.call_trap(me, trap, [first, second]) {
                    Ok(()) => continue,
                    Err(other) => stop = other,
                }
            }
            if let Stop::End(end) = stop {
                return end;
            }
        }
    }

    /// An instruction that stops the transaction before it takes effect is not counted as a step.
    fn run_until_stop(&mut self, me: &mut Thread) -> Flow<std::convert::Infallible> {
        let program = self.program;
        loop {
            if self.transaction.steps >= self.transaction.limit {
                self.at_limit(me)?;
            }
            let instruction = &program.instructions[me.pc as usize];
            macro_rules! jump_if {
                ($condition:expr) => {{
                    if $condition {
                        self.jump(me, instruction.c, instruction.is_endless)?;
                        continue;
                    }
                    0
                }};
            }
            macro_rules! transfer {
                ($flow:expr) => {{
                    $flow?;
                    continue;
                }};
            }
            let (a, b) = (instruction.a, instruction.b);
            let result = match instruction.opcode {
                Opcode::Skip => 0,
                Opcode::Copy => self.value(me, a),
                Opcode::AddInt => {
                    (self.value(me, a) as u32).wrapping_add(self.value(me, b) as u32).into()
                }
                Opcode::Binary(op, kind) => {
                    let result = op.apply(kind, self.value(me, a), self.value(me, b));
                    result.map_or(trap(Trap::Division), Ok)?
                }
                Opcode::Goto => jump_if!(true),
                Opcode::BranchInt(test) => {
                    let (left, right) = (self.value(me, a) as i32, self.value(me, b) as i32);
                    jump_if!(test.passes(left.into(), right.into()))
                }
                Opcode::Branch(test) => {
                    jump_if!(test.passes(self.value(me, a) as i64, self.value(me, b) as i64))
                }
                Opcode::Ordering(test, kind) => {
                    jump_if!(self.compare_times(me, instruction, test, kind))
                }
                Opcode::Get => self.get(me, instruction)?,
                Opcode::Put => self.put(me, instruction).map(|()| 0)?,
                Opcode::Load(kind) => self.load(me, instruction, kind)?,
                Opcode::Store(kind) => self.store(me, instruction, kind).map(|()| 0)?,
                Opcode::Length => {
                    self.array(me, a).map(|(array, kind)| self.heap.length(array, kind))?.into()
                }
                Opcode::NotNull => self.object(me, a)?.into(),
                Opcode::Is => self.is(self.value(me, a) as u32, instruction.c).into(),
                Opcode::Cast => match self.value(me, a) as u32 {
                    object if object == 0 || self.is(object, instruction.c) => 0,
                    object => return Err(Stop::Trap(Trap::Cast, object, 0)),
                },
                Opcode::Call => transfer!(self.call(me, instruction, instruction.c)),
                Opcode::Evaluate if self.mode == RunMode::PureCall => {
                    transfer!(self.call(me, instruction, instruction.c))
                }
                Opcode::Dispatch => transfer!(self.dispatch(me, instruction)),
                Opcode::Return => transfer!(self.return_from_call(me, self.value(me, a))),
                Opcode::Once => transfer!(self.once(me, ProcId(instruction.c))),
                Opcode::Mark => transfer!(self.leave_mark(me, instruction)),
                Opcode::Switch => transfer!(self.switch(me, instruction)),
                Opcode::Builtin(Builtin::Throw) => transfer!(self.throw(me, self.object(me, a)?)),
                _ => self.run_rare(me, instruction)?,
            };
            me.stack[(me.base + instruction.to) as usize] = result;
            self.step(me);
        }
    }

    #[inline(always)]
    pub(super) fn step(&mut self, me: &mut Thread) {
        me.pc += 1;
        self.transaction.steps += 1;
    }

    #[inline(always)]
    fn jump(&mut self, me: &mut Thread, target: u32, is_endless: bool) -> Flow {
        let from = std::mem::replace(&mut me.pc, target);
        self.transaction.steps += 1;
        if target <= from { self.pause_in_loop(me, is_endless) } else { Ok(()) }
    }

    fn switch(&mut self, me: &mut Thread, instruction: &Instruction) -> Flow {
        let Op::Switch(cases, default) = &self.program.command(me.pc).op else {
            return fault("an instruction differs from its command");
        };
        let subject = self.value(me, instruction.a) as i32;
        let found = cases.binary_search_by_key(&subject, |&(value, _)| value);
        let target = found.map(|at| cases[at]).map_or(*default, |(_, target)| target);
        self.jump(me, instruction.c + target, instruction.is_endless)
    }

    #[inline]
    pub fn is(&self, object: u32, ty: u32) -> bool {
        object != 0 && self.program.layout.is_subtype(self.heap.ty(object), ty)
    }

    /// Kept out of the main loop, so that the loop stays small.
    #[inline(never)]
    fn run_rare(&mut self, me: &mut Thread, instruction: &Instruction) -> Flow<u64> {
        if instruction.opcode == Opcode::Evaluate {
            return self.evaluate(me, instruction);
        }
        if self.mode == RunMode::PureCall {
            self.admit_in_pure_call(instruction.opcode)?;
        }
        let (a, b) = (self.value(me, instruction.a), self.value(me, instruction.b));
        Ok(match instruction.opcode {
            Opcode::OnTimes(arithmetic, kind) => self.compute_time(me, arithmetic, kind, a, b)?,
            Opcode::Neg(kind) => kind.negate(a),
            Opcode::Convert(from, to) => from.convert(to, a),
            Opcode::Math(function) => {
                let result = function.apply(a, b);
                if self.program.compares_approximations
                    && rounding::is_approximate(function)
                    && rounding::is_rounded(f64::from_bits(result))
                {
                    self.leave_prefix()?;
                    self.under_approximate_because(me, rounding::LAST_DIGIT);
                }
                result
            }
            Opcode::New => self.allocate(me, instruction.c, 0)?,
            Opcode::NewArray => self.allocate(me, instruction.c, a as i32)?,
            Opcode::Intern if INTERNED.contains(&(a as i32)) => {
                (instruction.c + (a as i32 - INTERNED.start()) as u32).into()
            }
            Opcode::Intern => fault("a value outside -128 to 127 is interned")?,
            Opcode::Spawn => self.spawn(me, instruction).map(|()| 0)?,
            Opcode::Choose(Kind::Int, matters) => {
                u64::from(self.choose(me, (a as i32).into(), (b as i32).into(), matters)? as u32)
            }
            Opcode::Choose(_, matters) => self.choose(me, a as i64, b as i64, matters)? as u64,
            Opcode::Spinning(matters) => self.is_spinning(matters).into(),
            Opcode::Stalls(matters) => self.stalls(me, matters)?.into(),
            Opcode::Gap(Gap::Assumption) => {
                self.program.coverage.note(me.pc, true);
                0
            }
            Opcode::Gap(Gap::Warning) => {
                self.program.coverage.warn(me.pc, a as u32);
                0
            }
            Opcode::Fail if me.atomic.is_some() => fault("a property fails in an atomic call")?,
            Opcode::Fail => {
                self.leave_prefix()?;
                self.step(me);
                return Err(Stop::End(End::Failed(instruction.c)));
            }
            Opcode::Gap(gap) => {
                (self.transaction.gap_pc, self.transaction.gap_operand) = (me.pc, a as u32);
                if gap.ends_run() {
                    return self.admit_dead_end(me).and(stuck(Obstacle::Gap(gap)));
                }
                self.leave_prefix()?;
                self.under_approximate(me, Obstacle::Gap(gap));
                0
            }
            Opcode::Builtin(builtin) => self.builtin(me, instruction, builtin)?,
            _ => fault("an instruction is out of place")?,
        })
    }

    fn builtin(&mut self, me: &mut Thread, instruction: &Instruction, op: Builtin) -> Flow<u64> {
        let (a, b) = (self.value(me, instruction.a), self.value(me, instruction.b));
        let object = self.object(me, instruction.a);
        match op {
            Builtin::Like => {
                let (model, _) = self.array(me, instruction.a)?;
                return self.allocate(me, self.heap.ty(model), b as i32);
            }
            Builtin::Tag => {
                let tag = self.program.model.types[self.heap.ty(object?) as usize].tag;
                return Ok(tag.map_or(0, |tag| self.program.layout.constants[tag.index()].into()));
            }
            Builtin::Holds => return Ok(me.holds(object?).into()),
            Builtin::Owner => return self.ask_owner(me, object?).map(u64::from),
            Builtin::Enlisted => return self.is_enlisted(me).map(u64::from),
            Builtin::Reachable => return self.is_reachable(me, a as u32, b as u32).map(u64::from),
            Builtin::Frame => return Ok(me.frame_letter(self.program, a as u32, b as u32).into()),
            Builtin::Here => {
                return Ok(me.users_frame(self.program).map_or(0, |frame| frame.pc + 1).into());
            }
            Builtin::Idle => return self.is_idle(me).map(u64::from),
            Builtin::Stall => return self.read_clock(me, a != 0).map(|()| a),
            Builtin::Current => return Ok(me.handle.into()),
            Builtin::Ended => {
                let handle = object?;
                return self.admit(me, Effect::Visible).map(|()| self.sees_end(me, handle).into());
            }
            Builtin::Fence if self.follows_orders() => self.fence(me, a != 0, b != 0)?,
            Builtin::Fence => {}
            Builtin::Glimpse => self.program.coverage.note(me.pc, true),
            Builtin::Falter => self.transaction.has_faltered = true,
            Builtin::Assume if a == 0 => self.drop_run(me)?,
            Builtin::Assume => {}
            Builtin::Await if a == 0 => {
                self.admit(me, Effect::Acquire)?;
                self.block(None)?;
            }
            Builtin::Await => self.transaction.blames.clear(),
            Builtin::Blame => {
                self.transaction.blames.push(Blame { handle: a as u32, is_firm: b != 0 })
            }
            Builtin::Halt => self.halt(me)?,
            Builtin::Lock => self.lock(me, object?)?,
            Builtin::Unlock => self.unlock(me, object?)?,
            Builtin::Pass => self.pass(me, object?, b != 0)?,
            Builtin::Enlist => self.enlist(me, object?)?,
            Builtin::Delist => self.delist(me)?,
            Builtin::Relock => self.relock(me)?,
            Builtin::NotifyOne => self.notify(me, object?, false)?,
            Builtin::NotifyEvery => self.notify(me, object?, true)?,
            Builtin::Become => self.adopt(me, object?)?,
            Builtin::Join => self.join(me, object?)?,
            _ => fault("an instruction is out of place")?,
        }
        Ok(0)
    }

    fn drop_run<T>(&mut self, me: &Thread) -> Flow<T> {
        self.admit_dead_end(me).and(Err(Stop::End(End::Dropped)))
    }

    fn under_approximate(&mut self, me: &Thread, obstacle: Obstacle) {
        if self.transaction.under_approximation.is_none() {
            self.transaction.under_approximation = Some(Box::new(self.reason(me, obstacle)));
        }
    }

    pub(super) fn under_approximate_because(&mut self, me: &Thread, text: &str) {
        if self.transaction.under_approximation.is_none() {
            let mut reason = self.reason(me, Obstacle::Gap(Gap::UnderApproximation));
            text.clone_into(&mut reason.text);
            self.transaction.under_approximation = Some(Box::new(reason));
        }
    }

    fn choose(&mut self, me: &Thread, low: i64, high: i64, matters: bool) -> Flow<i64> {
        if low > high {
            return self.drop_run(me);
        }
        let is_allowed = |value| (low..=high).contains(&value);
        let last = if matters { high.abs_diff(low) } else { 0 };
        if last > 0 {
            self.admit_choice(me, None)?;
        }
        if last < u64::from(self.program.options.limits.choices) {
            let option = |at| low + i64::from(at);
            return Ok(self.choices.make(last as u32 + 1, option, is_allowed, false));
        }
        self.under_approximate(me, Obstacle::Bound(Bound::Choices));
        let mut likely = SmallVec::<[i64; 8]>::new();
        for value in [0, 1, -1, low, high, low + 1, high - 1, low.midpoint(high)] {
            likely.extend((is_allowed(value) && !likely.contains(&value)).then_some(value));
        }
        Ok(self.choices.make(likely.len() as u32, |at| likely[at as usize], is_allowed, false))
    }
}
