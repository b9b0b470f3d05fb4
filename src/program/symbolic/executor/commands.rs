//! What each command does.

use super::{Executor, Flow, Mode, Outcome, Stop, fault, trap, unencodable};
use crate::program::bir::{Binary, Builtin, Command, Gap, Kind, Math, Op, Operand, Test, Trap};
use crate::program::checker::{Obstacle, Property, is_approximate, is_rounded};
use crate::program::flow::Interval;
use crate::program::symbolic::boxes::Boxed;
use crate::program::symbolic::path::{Ending, Event, Path};
use crate::program::symbolic::state::{Entry, Exit, Value};
use crate::program::symbolic::term::{Inputs, Operator, Sort, Term};

/// When each thread is explored alone, a choice among so few values is made at once.
const FEW_CHOICES: i128 = 8;

impl Executor<'_> {
    pub(super) fn literal(&mut self, operand: Operand) -> Value {
        Value::Number(match operand {
            Operand::Local(_) => return Value::Dead,
            Operand::Null => return Value::Null,
            Operand::Constant(id) => {
                let Some(&Boxed { ty, number }) = self.layout.boxes.elements.get(&id) else {
                    return Value::Constant(id);
                };
                return Value::Interned(ty, self.terms.integer(self.layout.boxed_kind(ty), number));
            }
            Operand::Int(number) => self.terms.int(number.into()),
            Operand::Long(number) => self.terms.integer(Kind::Long, number.into()),
            Operand::Float(bits) => self.terms.constant(Kind::Float, bits.into()),
            Operand::Double(bits) => self.terms.constant(Kind::Double, bits),
        })
    }

    pub fn operand(&mut self, path: &Path, operand: Operand) -> Value {
        match operand.local().map(|local| path.frame().locals[local.index()]) {
            Some(Value::Number(term)) => {
                Value::Number(path.condition.resolve(&mut self.terms, term))
            }
            Some(value) => value,
            None => self.literal(operand),
        }
    }

    pub(super) fn int(&mut self, number: impl Into<i128>) -> Value {
        Value::Number(self.terms.int(number.into()))
    }

    pub(super) fn jump(&mut self, path: &mut Path, target: u32) {
        self.has_jumped_back = target <= std::mem::replace(&mut path.frame_mut().at, target);
    }

    pub(super) fn command(&mut self, path: &mut Path) -> Flow {
        let (id, model) = (path.frame().procedure, self.model);
        let (code, at) = (&model[id].code, path.frame().at);
        let command = &code.commands[at as usize];
        let matters = command.to.is_some_and(|to| self.layout.relevance.local(id, to));
        let operands = command.operands.iter().map(|&operand| self.operand(path, operand));
        let values = smallvec::SmallVec::<[Value; 4]>::from_iter(operands);
        let result = match command.op {
            _ if !matters && model.only_computes(code, command) => Value::Dead,
            Op::Goto(target) => {
                self.jump(path, target);
                return Ok(());
            }
            Op::Branch(test, target) => {
                let is_taken = match values[..] {
                    [Value::Number(left), Value::Number(right)] => {
                        self.passes(path, test, left, right)?
                    }
                    _ => self.are_same(path, values[0], values[1])? == (test == Test::Eq),
                };
                self.jump(path, if is_taken { target } else { at + 1 });
                return Ok(());
            }
            Op::Switch(ref cases, default) => {
                return self.switch(path, number(values[0])?, cases, default);
            }
            Op::Return => {
                let value = values.first().copied().unwrap_or(Value::Dead);
                return self.leave(path, Exit { is_thrown: false, value });
            }
            Op::Builtin(Builtin::Throw) => {
                return self.leave(path, Exit { is_thrown: true, value: object(values[0])? });
            }
            Op::Call(callee) if model[callee].is_pure => {
                return self.call(path, callee, Entry::Pure, &values);
            }
            Op::Call(callee) => return self.call(path, callee, Entry::Call, &values),
            Op::Dispatch(method) => return self.dispatch(path, method, &values),
            Op::Once(procedure) => return self.once(path, procedure),
            Op::Mark(..) => return self.leave_marks(path),
            _ => self.evaluate(path, command, &values, matters)?,
        };
        let frame = path.frame_mut();
        if let Some(to) = command.to {
            frame.locals[to.index()] = result;
        }
        frame.at += 1;
        Ok(())
    }

    fn switch(
        &mut self,
        path: &mut Path,
        subject: Term,
        cases: &[(i32, u32)],
        default: u32,
    ) -> Flow {
        let mut chosen = default;
        for &(value, target) in cases {
            if self.compares(path, subject, Test::Eq, value.into())? {
                chosen = target;
                break;
            }
        }
        self.jump(path, chosen);
        Ok(())
    }

    /// A command after which the next one runs.
    fn evaluate(
        &mut self,
        path: &mut Path,
        command: &Command,
        values: &[Value],
        matters: bool,
    ) -> Flow<Value> {
        let first = values.first().copied().unwrap_or(Value::Dead);
        Ok(match command.op {
            Op::Copy => first,
            Op::Binary(op) => {
                Value::Number(self.binary(path, op, number(first)?, number(values[1])?)?)
            }
            Op::Convert(to) => {
                Value::Number(path.condition.convert(&mut self.terms, to, number(first)?))
            }
            Op::Math(function) => Value::Number(self.math(function, values)?),
            Op::New(ty) if values.is_empty() => self.new_record(path, ty)?,
            Op::New(ty) => self.new_array(path, ty, number(first)?)?,
            Op::Is(ty) => {
                let fits = self.is(path, first, ty)?;
                self.int(fits)
            }
            Op::Cast(ty) if first == Value::Null || self.is(path, first, ty)? => first,
            Op::Cast(_) => return Err(Stop::Trap(Trap::Cast, vec![first])),
            Op::Intern(ty) => self.intern(path, ty, number(first)?)?,
            Op::Get(field) => self.get(path, object(first)?, field)?,
            Op::Read(global) => self.read(path, global)?,
            Op::Builtin(builtin) => return self.builtin(path, builtin, values, matters),
            _ => return self.perform(path, &command.op, values).map(|()| Value::Dead),
        })
    }

    /// A command without a result.
    fn perform(&mut self, path: &mut Path, op: &Op, values: &[Value]) -> Flow {
        match *op {
            Op::Put(field) => self.put(path, object(values[0])?, field, values[1])?,
            Op::Write(global) => self.write(path, global, values[0])?,
            Op::Spawn(procedure) => {
                let is_daemon = self.compares(path, number(values[1])?, Test::Ne, 0)?;
                self.spawn(path, procedure, object(values[0])?, is_daemon)?;
            }
            Op::Fail(_) if path.me().is_in_atomic_call() => {
                fault("a property fails in an atomic call")?
            }
            Op::Fail(ref name) => {
                let position =
                    self.model.properties.iter().position(|property| **property == **name);
                let position = position.expect("the model is valid") as u32;
                if self.task.wants(Property::Declared(position)) {
                    let path = Path { steps: path.steps + 1, ..path.clone() };
                    self.outcomes.push(Outcome { path, ending: Ending::Fails(position) });
                }
            }
            Op::Gap(Gap::Warning, _) => {}
            Op::Gap(Gap::Assumption, ref text) => {
                self.observations.assumptions.insert(text.to_string());
            }
            Op::Gap(gap, ref text) => {
                let operand = values.first().map(|&value| self.spell_operand(path, value));
                let text = format!("{text}{}", operand.unwrap_or_default());
                return Err(Stop::Obstacle(Obstacle::Gap(gap), text));
            }
            _ => fault("a command is out of place")?,
        }
        Ok(())
    }

    /// What a gap's operand adds to its text, if it is concrete.
    fn spell_operand(&mut self, path: &mut Path, value: Value) -> String {
        let spelt = match value {
            Value::Number(term) => self.terms.as_integer(term).map(|number| number.to_string()),
            _ => self.characters(path, value),
        };
        spelt.map(|spelt| format!(" {spelt}")).unwrap_or_default()
    }

    fn builtin(
        &mut self,
        path: &mut Path,
        op: Builtin,
        values: &[Value],
        matters: bool,
    ) -> Flow<Value> {
        let [first, second, third] =
            [0, 1, 2].map(|at| values.get(at).copied().unwrap_or(Value::Dead));
        match op {
            Builtin::Neg => return self.negate(path, number(first)?).map(Value::Number),
            Builtin::Bits => return Ok(Value::Number(self.reinterpret(number(first)?))),
            Builtin::Choose => return self.choose(path, number(first)?, number(second)?, matters),
            Builtin::Load => return self.load(path, object(first)?, number(second)?),
            Builtin::Length => return self.length(path, object(first)?).map(Value::Number),
            Builtin::Like => {
                let ty = self.type_of(path, object(first)?)?;
                return self.new_array(path, ty, number(second)?);
            }
            Builtin::Tag => {
                let ty = self.type_of(path, object(first)?)?;
                return Ok(self.model[ty].tag.map_or(Value::Null, Value::Constant));
            }
            Builtin::NotNull => return object(first),
            Builtin::Here => {
                return Ok(Value::Number(self.terms.variable(Sort::Number(Kind::Int))));
            }
            Builtin::Current => return Ok(path.me().handle),
            Builtin::Holds => return Ok(self.int(path.me().holds(object(first)?))),
            Builtin::Owner => return self.owner(path, object(first)?),
            Builtin::Enlisted => return self.is_enlisted(path).map(|is| self.int(is)),
            Builtin::Ended => return self.has_ended(path, object(first)?).map(|has| self.int(has)),
            Builtin::Store => self.store(path, object(first)?, number(second)?, third)?,
            Builtin::Assume => {
                let zero = self.terms.int(0);
                let truth = self.terms.test(Test::Ne, number(first)?, zero);
                self.drop_run_unless(path, truth)?;
            }
            Builtin::Await => self.await_truth(path, number(first)?)?,
            Builtin::Blame => self.blame(path, first),
            Builtin::Halt => self.halt(path)?,
            Builtin::Become => self.adopt(path, object(first)?)?,
            Builtin::Join => self.join(path, object(first)?)?,
            Builtin::Lock => self.lock(path, object(first)?)?,
            Builtin::Unlock => self.unlock(path, object(first)?)?,
            Builtin::Pass => {
                let wakes = self.compares(path, number(second)?, Test::Ne, 0)?;
                self.pass(path, object(first)?, wakes)?;
            }
            Builtin::Enlist => self.enlist(path, object(first)?)?,
            Builtin::Delist => self.delist(path)?,
            Builtin::Relock => self.relock(path)?,
            Builtin::NotifyOne => self.notify(path, object(first)?, false)?,
            Builtin::NotifyEvery => self.notify(path, object(first)?, true)?,
            Builtin::Glimpse => self.observations.has_glimpsed = true,
            Builtin::Print | Builtin::Expired | Builtin::Fence | Builtin::Falter => {}
            Builtin::Idle
            | Builtin::Spinning
            | Builtin::Stalls
            | Builtin::Stall
            | Builtin::Reading => unencodable("the passing of time")?,
            Builtin::Reachable => unencodable("a weak reference")?,
            Builtin::Frame => unencodable("a look at the call stack")?,
            Builtin::Throw => fault("a command is out of place")?,
        }
        Ok(Value::Dead)
    }

    fn binary(&mut self, path: &mut Path, op: Binary, left: Term, right: Term) -> Flow<Term> {
        if op.traps_on(self.terms.kind(left)) && !self.compares(path, right, Test::Ne, 0)? {
            return trap(Trap::Division);
        }
        Ok(path.condition.binary(&mut self.terms, op, left, right))
    }

    fn negate(&mut self, path: &mut Path, operand: Term) -> Flow<Term> {
        let kind = self.terms.kind(operand);
        if !kind.is_integer() {
            return Ok(self.terms.apply(Operator::Negate, &[operand], Sort::Number(kind)));
        }
        let zero = self.terms.integer(kind, 0);
        self.binary(path, Binary::Sub, zero, operand)
    }

    fn reinterpret(&mut self, operand: Term) -> Term {
        let kind = match self.terms.kind(operand) {
            Kind::Int | Kind::Ref => Kind::Float,
            Kind::Float => Kind::Int,
            Kind::Long => Kind::Double,
            Kind::Double => Kind::Long,
        };
        self.terms.apply(Operator::Bits, &[operand], Sort::Number(kind))
    }

    /// Any number, unless every machine gives the same.
    fn math(&mut self, function: Math, values: &[Value]) -> Flow<Term> {
        let operands = [number(values[0])?, number(values[values.len() - 1])?];
        if operands.iter().all(|&operand| self.terms.is_constant(operand)) {
            let [x, y] =
                operands.map(|operand| self.terms.evaluate(operand, &mut Inputs::default()));
            let result = function.apply(x, y);
            if !is_approximate(function) || !is_rounded(f64::from_bits(result)) {
                return Ok(self.terms.constant(Kind::Double, result));
            }
        }
        Ok(self.terms.variable(Sort::Number(Kind::Double)))
    }

    fn choose(&mut self, path: &mut Path, low: Term, high: Term, matters: bool) -> Flow<Value> {
        let has_any = self.terms.test(Test::Le, low, high);
        self.drop_run_unless(path, has_any)?;
        let kind = self.terms.kind(low);
        let [lows, highs] = [low, high].map(|end| path.condition.range(&self.terms, end));
        let range = Interval::between(lows.low, highs.high);
        let chosen = if !matters || range.size() == 1 {
            low
        } else if self.mode == Mode::Modular && range.size() <= FEW_CHOICES {
            let way = self.pick(path, range.size() as usize)?;
            self.terms.integer(kind, range.low + way as i128)
        } else {
            path.transaction.forks += 1;
            self.observations.has_wide_input |=
                range.size() > self.task.options.limits.choices.into();
            let input = self.input(kind, range);
            path.condition.bound(&mut self.terms, input, range);
            input
        };
        for (smaller, larger) in [(low, chosen), (chosen, high)] {
            let is_within = self.terms.test(Test::Le, smaller, larger);
            self.assume(path, is_within)?;
        }
        self.histories.note(path, Event::Choice(chosen));
        Ok(Value::Number(chosen))
    }

    fn drop_run_unless(&mut self, path: &mut Path, truth: Term) -> Flow {
        if path.condition.known(&mut self.terms, truth) == Some(true) {
            return Ok(());
        }
        self.admit_dead_end(path)?;
        self.observations.may_drop_runs = true;
        if self.decide(path, truth)? { Ok(()) } else { Err(Stop::End(Ending::Dropped)) }
    }
}

pub(super) fn number(value: Value) -> Flow<Term> {
    if let Value::Number(term) = value { Ok(term) } else { fault("a number is missing") }
}

/// An operand that must not be null.
fn object(value: Value) -> Flow<Value> {
    match value {
        Value::Null => trap(Trap::Null),
        Value::Dead | Value::Number(_) | Value::Status(_) => fault("a reference is missing"),
        _ => Ok(value),
    }
}
