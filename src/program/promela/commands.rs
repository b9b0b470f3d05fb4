//! Writes a routine, one command after another.

use super::pauses::Standing;
use super::{Cause, Key, LONG, Stub, TrapTest, Writer, comment, spelt};
use crate::program::bir::{Builtin, Command, Gap, Op, Trap, TypeId};

impl Writer<'_> {
    pub fn write_routine(&mut self, key: Key) {
        let (procedure, routine) = (&self.plan.model[key.id], &self.plan.routines[&key]);
        let (code, mut line) = (&procedure.code, 0);
        (self.key, self.at) = (key, None);
        let within = if key.is_inside { ", within one step" } else { "" };
        self.body += &format!("\n{}\n", comment(&format!("{}{within}", procedure.name)));
        self.put_label(&self.name(key));
        if self.visibility.is_atomic_point(key) {
            self.pause_for_atomic_call();
        }
        let jumps = code.commands.iter().flat_map(|command| command.op.targets());
        let targets: Vec<_> =
            jumps.chain(code.catches.iter().flatten().map(|handler| handler.target)).collect();
        for at in routine.reached.ones() {
            let command = &code.commands[at];
            self.at = Some(at);
            if let Some(file) = &procedure.file
                && std::mem::replace(&mut line, command.line) != line
            {
                self.body += &format!("    {}\n", comment(&format!("{file}:{line}")));
            }
            let is_target = targets.contains(&(at as u32));
            if is_target {
                self.put_label(&self.label(at));
            }
            if self.is_mark(at) {
                self.write_mark(at, command, is_target);
                continue;
            }
            if self.visibility.is_point(key, at) {
                self.pause_before(at, command);
            }
            self.write_command(at, command);
            let is_step =
                self.visibility.is_visible(key.id, at) && !matches!(command.op, Op::Once(_));
            if is_step && self.is_mark(at + 1) && routine.reached[at + 1] {
                self.say(format!("goto {}_stands", self.label(at + 1)));
            }
        }
        self.at = None;
        self.write_stubs();
    }

    /// Arriving is a step of its own, unless it comes with a visible command.
    fn write_mark(&mut self, at: usize, command: &Command, is_target: bool) {
        let (code, label) = (self.code(), self.label(at));
        let next = (at..code.commands.len()).find(|&later| !self.is_mark(later)).unwrap_or(at);
        if at == 0 || is_target || !self.is_mark(at - 1) {
            if self.plan.is_closed(self.key) {
                self.put_label(&format!("{label}_stands"));
                self.refuse("a mark in an atomic call");
            } else {
                self.pause(self.live().before(at), &Standing::default(), "NEAR");
                self.put_label(&format!("{label}_stands"));
                self.pause_before(at, command);
            }
            self.say(format!("goto {}_leaves", self.label(next - 1)));
        }
        if at + 1 == next {
            self.put_label(&format!("{label}_leaves"));
        }
    }

    /// The table of constants is no part of Spin's states.
    fn refuse_constant(&mut self, object: &str, may_be: impl Fn(TypeId) -> bool) {
        let mut constants = self.plan.constants.iter().map(|&id| &self.plan.model[id]);
        if constants.any(|constant| constant.is_mutable && may_be(constant.ty)) {
            let what = "a write to an object that the JDK has set up";
            self.refuse_if(format!("{object} >= FIXED"), what);
        }
    }

    fn write_command(&mut self, at: usize, command: &Command) {
        let id = self.key.id;
        if self.plan.is_skipped(id, at) {
            return;
        }
        if let Some(what) = self.plan.refusal(id, at) {
            return self.refuse(what);
        }
        let operands: Vec<_> =
            command.operands.iter().map(|&operand| self.operand(operand)).collect();
        for trap in self.plan.traps(id, at) {
            let TrapTest { test, arguments } = self.trap_test(trap, command, &operands, "SELF");
            if trap != Trap::Store || !test.contains("(false)") {
                let raise = self.raise(trap, command, &arguments);
                self.when(test, raise);
            }
        }
        if self.plan.is_closed(self.key)
            && let Some(wait) = self.wait_test(command, &operands, "SELF")
        {
            self.refuse_if(wait.test, "a wait whose condition is no simple expression");
        }
        let to = command.to.filter(|_| self.plan.matters(id, command.to));
        let to = to.map(|local| self.local(self.key, local));
        let Some(value) = self.expression(id, command, &operands, "SELF") else {
            return self.write_effect(at, command, &operands, to.as_deref().unwrap_or("returned"));
        };
        if let Op::Branch(_, target) = command.op {
            return self.when(value.text, format!("goto {}", self.label(target as usize)));
        }
        if let Some(to) = to {
            if let Some(test) = value.overflows {
                self.refuse_if(test, LONG);
            }
            self.say(format!("{to} = {}", value.text));
        }
    }

    fn write_effect(&mut self, at: usize, command: &Command, operands: &[String], to: &str) {
        let [a, b, c] = [0, 1, 2].map(|at| operands.get(at).map_or("", String::as_str));
        let statement = match &command.op {
            Op::Goto(target) => format!("goto {}", self.label(*target as usize)),
            Op::Switch(cases, default) => {
                let jump = |target: u32| format!("-> goto {}", self.label(target as usize));
                let options = cases.iter().map(|&(value, target)| {
                    format!("\n    :: {a} == {} {}", spelt(value), jump(target))
                });
                format!("if{}\n    :: else {}\n    fi", options.collect::<String>(), jump(*default))
            }
            Op::Return if a.is_empty() => format!("goto {}_exit", self.name(self.key)),
            Op::Return => format!("returned = {a}; goto {}_exit", self.name(self.key)),
            Op::Builtin(Builtin::Throw) => {
                format!("thrown = {a}; {}", self.stub(Stub::Unwind(command.catch)))
            }
            Op::Call(_) | Op::Dispatch(_) => return self.invoke(at, command, operands),
            Op::New(ty) if a.is_empty() => {
                format!("NEW({}, {}); {to} = made", self.heap.code(*ty), self.heap.size(*ty))
            }
            Op::New(ty) => format!("NEW_ARRAY({}, {a}); {to} = made", self.heap.code(*ty)),
            Op::Builtin(Builtin::Like) => format!("NEW_ARRAY(TYPE({a}), {b}); {to} = made"),
            Op::Put(field) if self.plan.relevance.field(*field) => {
                let (model, owner) = (self.plan.model, self.plan.model[*field].owner);
                self.refuse_constant(a, |ty| model.lineage(ty).any(|base| base == owner));
                format!("{} = {b}", self.heap.slot(a, *field))
            }
            Op::Write(global) => format!("{} = {a}", self.global(*global)),
            Op::Builtin(Builtin::Store) => {
                let model = self.plan.model;
                self.refuse_constant(a, |ty| model[ty].element().is_some());
                format!("heap[{a} + 2 + {b}] = {c}")
            }
            Op::Builtin(Builtin::Choose) if to == "returned" => {
                format!("ASSUME({a} <= {b}); CHOSE({a})")
            }
            Op::Builtin(Builtin::Choose) => {
                self.say(format!("ASSUME({a} <= {b})"));
                let is_wide = format!("{b} - {a} < 0 || {b} - {a} > 65535");
                self.refuse_if(is_wide, "a choice among more than 65536 values");
                format!("CHOOSE({a}, {b}); {to} = made")
            }
            Op::Builtin(Builtin::Assume) => format!("ASSUME({a} != 0)"),
            Op::Fail(name) => {
                let number = self.plan.request.failures.iter().position(|known| **known == **name);
                format!("FAIL({}) {}", number.unwrap_or(0), comment(name))
            }
            Op::Gap(gap, text) => {
                let word = if *gap == Gap::UnderApproximation { "DOUBT" } else { "LEAVE" };
                let hole = self.hole(Cause::Gap(*gap, text.to_string()));
                format!("{word}({hole}) {}", comment(text))
            }
            _ => return self.write_synchronisation(at, command, operands),
        };
        self.say(statement);
    }
}
