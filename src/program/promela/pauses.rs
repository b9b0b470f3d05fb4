//! Where one atomic block ends and the next begins, so that other threads can move.
//!
//! Locals are hidden from the state. The live ones go on the thread's stack for a pause, so a dead one
//! is in no state.

use super::guards::{ME, Outcome};
use super::writer::{Stand, Writer};
use crate::program::bir::{Command, Local, Op};

/// A thread pauses in a loop after passing this many points, whatever it does there.
const PATIENCE: u32 = 64;

/// Where a thread stands during a pause.
#[derive(Default)]
pub(super) struct Standing {
    number: Option<usize>,
    is_waiting: bool,
    arguments: Vec<String>,
}

impl Writer<'_> {
    /// With where the routine returns to, if that can differ.
    pub(super) fn save(&mut self, live: &[Local]) -> Vec<String> {
        let mut names: Vec<_> = live.iter().map(|&local| self.local(self.key, local)).collect();
        names.extend(self.back(self.key));
        let index = self.index(self.key);
        self.saves[index] = self.saves[index].max(names.len());
        if !names.is_empty() {
            let each: Vec<_> = names.iter().map(|name| format!("SAVE({name})")).collect();
            self.say(format!("ROOM({}); {}", names.len(), each.join("; ")));
        }
        names
    }

    pub(super) fn restore(&mut self, names: &[String]) {
        if !names.is_empty() {
            self.say(
                names
                    .iter()
                    .rev()
                    .map(|name| format!("RESTORE({name})"))
                    .collect::<Vec<_>>()
                    .join("; "),
            );
        }
    }

    /// `word` is the macro that tells a trail how far the thread has got.
    pub(super) fn pause(&mut self, live: &[Local], standing: &Standing, word: &str) {
        let saved = self.save(live);
        self.most_arguments = self.most_arguments.max(standing.arguments.len());
        let arguments = || standing.arguments.iter().enumerate().filter(|&(_, value)| value != "0");
        let slots = standing.number.map(|number| ("stand[SELF]".to_owned(), number.to_string()));
        let slots: Vec<_> = slots
            .into_iter()
            .chain(arguments().map(|(at, argument)| (format!("ARG(SELF, {at})"), argument.clone())))
            .collect();
        let set = |value: &dyn Fn(&String) -> String| {
            slots
                .iter()
                .map(|(slot, content)| format!("{} = {}; ", slot, value(&content)))
                .collect::<String>()
        };
        self.say(format!("{}{word}", set(&String::clone)));
        // Whom an atomic call waits for can change with any step.
        let has_blames = self.plan.has(&[crate::program::bir::Builtin::Blame]);
        if self.plan.request.wants_deadlock && (standing.is_waiting || has_blames) {
            let label = self.new_label();
            self.checks.push(label.clone());
            self.say(format!("check_back = {}; goto check_cycle", self.checks.len()));
            self.put_label(&label);
        }
        let guard = standing
            .number
            .filter(|_| standing.is_waiting)
            .map(|number| format!(" && !WAITS_{number}(SELF)"));
        self.body += &format!(
            "    skip; passed = 0\n  }};\n  atomic {{\n    MAY_MOVE{};\n",
            guard.unwrap_or_default()
        );
        if !slots.is_empty() {
            self.say(set(&|_| "0".to_owned()).trim_end_matches("; "));
        }
        self.restore(&saved);
    }

    fn waiting(&mut self, test: String, blockers: String, arguments: Vec<String>) -> Standing {
        let is_used = |at: usize| {
            [&test, &blockers].iter().any(|text| text.contains(&format!("ARG({ME}, {at})")))
        };
        let kept = arguments
            .into_iter()
            .enumerate()
            .map(|(at, argument)| if is_used(at) { argument } else { "0".to_owned() });
        let arguments = kept.collect();
        let entry = self.stands.entry(format!("{test} {blockers}"));
        let number = Some(entry.index() + 1);
        entry.or_insert(Stand::Wait(test, blockers));
        Standing { number, is_waiting: true, arguments }
    }

    /// Before the body of an atomic procedure.
    pub(super) fn pause_for_atomic_call(&mut self) {
        let (id, outcome) = (self.key.0, self.outcome(self.key.0, false));
        let blocks = |outcome: &Outcome| Some(matches!(outcome, Outcome::Blocks(_)).to_string());
        let blockers = |outcome: &Outcome| {
            Some(if let Outcome::Blocks(all) = outcome { all.clone() } else { "0".to_owned() })
        };
        let standing = match outcome
            .spelt(&blocks)
            .zip(outcome.spelt(&blockers))
            .filter(|(test, _)| test != "false")
        {
            Some((test, blockers)) => {
                let parameters = 0..self.plan.model[id].code.parameters;
                let arguments = parameters.map(|at| self.operand(Local::at(at).into())).collect();
                self.waiting(test, blockers, arguments)
            }
            None => Standing::default(),
        };
        self.say("passed++");
        self.pause(self.plan.routines[&self.key].live.before(0), &standing, "TURN");
    }

    /// Before a command that is a point.
    pub(super) fn pause_before(&mut self, at: usize, command: &Command) {
        let (id, live) = (self.key.0, self.plan.routines[&self.key].live.before(at));
        self.points.insert((id, at));
        self.say("passed++");
        let is_plain = !self.visibility.is_visible(id, at) || self.plan.refusal(id, at).is_some();
        let standing =
            match self.wait_test(command, &[format!("ARG({ME}, 0)")], ME).filter(|_| !is_plain) {
                Some((test, blockers)) => {
                    let first = command.operands.first().map(|&operand| self.operand(operand));
                    self.waiting(test, blockers, first.into_iter().collect())
                }
                None if matches!(command.op, Op::Mark(..)) => {
                    let marks = self.plan.model[id].code.commands[at..]
                        .iter()
                        .take_while(|mark| matches!(mark.op, Op::Mark(..)));
                    let operands: Vec<_> = marks.flat_map(|mark| mark.operands.clone()).collect();
                    let arguments =
                        operands.into_iter().map(|operand| self.operand(operand)).collect();
                    let (number, _) = self.stands.insert_full(self.label(at), Stand::Marks(id, at));
                    Standing { number: Some(number + 1), is_waiting: false, arguments }
                }
                None => Standing::default(),
            };
        let is_hurried = format!("passed < {PATIENCE}");
        let needless = match command.op {
            Op::Once(callee) if self.visibility.is_loop_head(id, at) => {
                Some(format!("{} == DONE && {is_hurried}", self.once(callee)))
            }
            Op::Once(callee) => Some(format!("{} == DONE", self.once(callee))),
            _ => (!self.visibility.is_visible(id, at)).then_some(is_hurried),
        };
        let label = self.new_label();
        needless.iter().for_each(|test| self.when(test, format!("goto {label}")));
        self.pause(live, &standing, "TURN");
        needless.iter().for_each(|_| self.put_label(&label));
    }
}
