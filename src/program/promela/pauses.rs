//! Where one atomic block ends and the next begins, so that other threads can move.
//!
//! Locals are hidden from the state. The live ones go on the thread's stack for a pause, so a dead one
//! is in no state.

use super::{ME, Outcome, Stand, Wait, Writer};
use crate::program::bir::{Builtin, Command, Local, Op};

/// A thread pauses in a loop after passing this many points, whatever it does there.
const MOST_PASSED: u32 = 64;

/// Where a thread stands during a pause.
#[derive(Default)]
pub(super) struct Standing {
    number: Option<usize>,
    is_waiting: bool,
    arguments: Vec<String>,
}

impl Writer<'_> {
    /// With where the routine returns to, if that can differ.
    pub fn save(&mut self, live: &[Local]) -> Vec<String> {
        let mut names: Vec<_> = live.iter().map(|&local| self.local(self.key, local)).collect();
        names.extend(self.back(self.key));
        let index = self.plan.index(self.key);
        self.saves[index] = self.saves[index].max(names.len());
        if !names.is_empty() {
            let saves: Vec<_> = names.iter().map(|name| format!("SAVE({name})")).collect();
            self.say(format!("ROOM({}); {}", names.len(), saves.join("; ")));
        }
        names
    }

    pub fn restore(&mut self, names: &[String]) {
        if !names.is_empty() {
            let restores = names.iter().rev().map(|name| format!("RESTORE({name})"));
            self.say(Vec::from_iter(restores).join("; "));
        }
    }

    /// `word` is the macro that tells a trail how far the thread has got.
    pub fn pause(&mut self, live: &[Local], standing: &Standing, word: &str) {
        let saved = self.save(live);
        self.most_arguments = self.most_arguments.max(standing.arguments.len());
        let mut slots = Vec::new();
        slots.extend(standing.number.map(|number| ("stand[SELF]".to_owned(), number.to_string())));
        for (at, argument) in standing.arguments.iter().enumerate() {
            slots.extend((argument != "0").then(|| (format!("ARG(SELF, {at})"), argument.clone())));
        }
        let set: String = slots.iter().map(|(slot, value)| format!("{slot} = {value}; ")).collect();
        self.say(set + word);
        // Whom an atomic call waits for can change with any step.
        let has_blames = self.plan.has(&[Builtin::Blame]);
        if self.plan.request.wants_deadlock && (standing.is_waiting || has_blames) {
            let label = self.new_label();
            self.checks.push(label.clone());
            self.say(format!("check_back = {}; goto check_cycle", self.checks.len()));
            self.put_label(&label);
        }
        self.body += "    skip; passed = 0\n  };\n  atomic {\n";
        match standing.number.filter(|_| standing.is_waiting) {
            Some(number) => self.say(format!("MAY_MOVE && !WAITS_{number}(SELF)")),
            None => self.say("MAY_MOVE"),
        }
        if !slots.is_empty() {
            let resets: Vec<_> = slots.iter().map(|(slot, _)| format!("{slot} = 0")).collect();
            self.say(resets.join("; "));
        }
        self.restore(&saved);
    }

    fn waiting(&mut self, wait: Wait, mut arguments: Vec<String>) -> Standing {
        let text = format!("{} {}", wait.test, wait.blockers);
        for (at, argument) in arguments.iter_mut().enumerate() {
            if !text.contains(&format!("ARG({ME}, {at})")) {
                *argument = "0".to_owned();
            }
        }
        let entry = self.stands.entry(text);
        let number = Some(entry.index() + 1);
        entry.or_insert(Stand::Wait(wait));
        Standing { number, is_waiting: true, arguments }
    }

    /// Before the body of an atomic procedure.
    pub fn pause_for_atomic_call(&mut self) {
        let outcome = self.outcome(self.key.id, false);
        let blocks = |outcome: &Outcome| Some(matches!(outcome, Outcome::Blocks(_)).to_string());
        let blockers = |outcome: &Outcome| {
            Some(if let Outcome::Blocks(all) = outcome { all.clone() } else { "0".to_owned() })
        };
        let standing = match (outcome.spelt(&blocks), outcome.spelt(&blockers)) {
            (Some(test), Some(blockers)) if test != "false" => {
                let parameters = 0..self.code().parameters;
                let arguments = parameters.map(|at| self.operand(Local::at(at).into())).collect();
                self.waiting(Wait { test, blockers }, arguments)
            }
            _ => Standing::default(),
        };
        self.say("passed++");
        self.pause(self.live().before(0), &standing, "TURN");
    }

    /// Before a command that is a point.
    pub fn pause_before(&mut self, at: usize, command: &Command) {
        let (id, live) = (self.key.id, self.live().before(at));
        self.points.insert((id, at));
        self.say("passed++");
        let is_plain = !self.visibility.is_visible(id, at) || self.plan.refusal(id, at).is_some();
        let standing = match self.wait_test(command, &[format!("ARG({ME}, 0)")], ME) {
            Some(wait) if !is_plain => {
                let first = command.operands.first().map(|&operand| self.operand(operand));
                self.waiting(wait, first.into_iter().collect())
            }
            _ if self.is_mark(at) => {
                let rest = self.code().commands[at..].iter();
                let marks = rest.take_while(|mark| matches!(mark.op, Op::Mark(..)));
                let operands = marks.flat_map(|mark| &mark.operands);
                let arguments = operands.map(|&operand| self.operand(operand)).collect();
                let (number, _) = self.stands.insert_full(self.label(at), Stand::Marks(id, at));
                Standing { number: Some(number + 1), is_waiting: false, arguments }
            }
            _ => Standing::default(),
        };
        let is_early = format!("passed < {MOST_PASSED}");
        let needless = match command.op {
            Op::Once(callee) if self.visibility.is_loop_head(id, at) => {
                Some(format!("{} == DONE && {is_early}", self.once(callee)))
            }
            Op::Once(callee) => Some(format!("{} == DONE", self.once(callee))),
            _ => (!self.visibility.is_visible(id, at)).then_some(is_early),
        };
        let label = self.new_label();
        needless.iter().for_each(|test| self.when(test, format!("goto {label}")));
        self.pause(live, &standing, "TURN");
        needless.iter().for_each(|_| self.put_label(&label));
    }
}
