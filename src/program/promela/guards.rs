//! Executes procedures symbolically: a test to its result, and an atomic call as far as it can block.
//!
//! A process can wait only for an expression, and a claim can read nothing else.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::{Key, Wait, Writer, spelt};
use crate::program::bir::{Builtin, Command, Local, Op, Operand, ProcId, Test, Trap};

/// For one procedure. What lies beyond is taken to pass, and is refused if it then blocks.
const MOST_STEPS: usize = 4000;
const MOST_LOOPS: u32 = 2;
const MOST_FRAMES: usize = 20;
const LONGEST_EXPRESSION: usize = 400;

/// The thread, in what is built here.
pub(super) const ME: &str = "t";

/// A decision tree.
pub(super) enum Outcome {
    Passes,
    /// For these threads.
    Blocks(String),
    Returns(String),
    Traps,
    Unknown,
    Either(String, Box<[Self; 2]>),
}

#[derive(Clone)]
struct Frame {
    id: ProcId,
    at: usize,
    locals: Vec<String>,
}

#[derive(Clone, Default)]
struct Path {
    frames: Vec<Frame>,
    blamed: Vec<String>,
    loops: u32,
    /// What has been tested on the way.
    facts: FxHashMap<String, bool>,
}

impl Outcome {
    /// `leaf` gives the value of each end.
    pub fn spelt(&self, leaf: &impl Fn(&Self) -> Option<String>) -> Option<String> {
        let Self::Either(test, both) = self else { return leaf(self) };
        let (yes, no) = (both[0].spelt(leaf)?, both[1].spelt(leaf)?);
        Some(match (&*yes, &*no) {
            _ if yes == no => yes,
            ("true", "false") => format!("({test})"),
            ("false", "true") => format!("!({test})"),
            ("true", _) => format!("({test} || {no})"),
            ("false", _) => format!("(!({test}) && {no})"),
            (_, "true") => format!("(!({test}) || {yes})"),
            (_, "false") => format!("({test} && {yes})"),
            _ => format!("({test} -> {yes} : {no})"),
        })
    }
}

struct Runner<'w, 'p> {
    writer: &'w Writer<'p>,
    wants_result: bool,
    steps: usize,
}

impl Writer<'_> {
    /// Its parameters are the arguments of the thread [`ME`].
    pub fn outcome(&self, id: ProcId, wants_result: bool) -> Outcome {
        let parameters = 0..self.plan.model[id].code.parameters;
        let frames =
            vec![self.frame(id, parameters.map(|at| format!("ARG({ME}, {at})")).collect())];
        Runner { writer: self, wants_result, steps: 0 }.run(Path { frames, ..Path::default() })
    }

    fn frame(&self, id: ProcId, mut locals: Vec<String>) -> Frame {
        locals.resize(self.plan.model[id].code.locals.len(), "0".to_owned());
        Frame { id, at: 0, locals }
    }

    /// Whether a command that blocks can follow, from this one on.
    fn may_block(&self, id: ProcId, first: usize) -> bool {
        let (model, mut seen, mut next) = (self.plan.model, IndexSet::from([(id, first)]), 0);
        while let Some(&(id, at)) = seen.get_index(next) {
            let command = self.plan.command(id, at);
            if self.wait_test(command, &[], ME).is_some() {
                return true;
            }
            seen.extend(model[id].code.successors(at).map(|(next, _)| (id, next)));
            let is_followed = !self.plan.is_skipped(id, at) && !matches!(command.op, Op::Spawn(_));
            let is_planned =
                |&id: &_| self.plan.routines.contains_key(&Key { id, is_inside: true });
            let callees = model.callees(&command.op).filter(|_| is_followed);
            seen.extend(callees.filter(is_planned).map(|callee| (callee, 0)));
            next += 1;
        }
        false
    }
}

impl Path {
    fn top(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a path ends with its last frame")
    }

    fn go_to(mut self, target: usize) -> Self {
        self.loops += u32::from(target <= self.top().at);
        self.top().at = target;
        self
    }

    fn assuming(mut self, test: &str, truth: bool) -> Self {
        self.facts.insert(test.to_owned(), truth);
        self
    }

    fn step(mut self, to: Option<Local>, value: String) -> Self {
        let frame = self.top();
        to.into_iter().for_each(|local| frame.locals[local.index()].clone_from(&value));
        frame.at += 1;
        self
    }
}

/// The truth of a test that has only literals.
fn constant_truth(test: &str) -> Option<bool> {
    match Vec::from_iter(test.trim_matches(['(', ')']).split(' '))[..] {
        [only] => only.parse().ok(),
        [a, word, b] => Some(Test::named(word)?.passes(a.parse().ok()?, b.parse().ok()?)),
        _ => None,
    }
}

impl Runner<'_, '_> {
    fn fork(
        &mut self,
        path: Path,
        test: String,
        yes: impl FnOnce(&mut Self, Path) -> Outcome,
        no: impl FnOnce(&mut Self, Path) -> Outcome,
    ) -> Outcome {
        match constant_truth(&test).or(path.facts.get(&test).copied()) {
            Some(true) => yes(self, path),
            Some(false) => no(self, path),
            None => {
                let yes = yes(self, path.clone().assuming(&test, true));
                let no = no(self, path.assuming(&test, false));
                Outcome::Either(test, Box::new([yes, no]))
            }
        }
    }

    fn run(&mut self, mut path: Path) -> Outcome {
        let (writer, plan) = (self.writer, self.writer.plan);
        loop {
            self.steps += 1;
            let (callers, top) = path.frames.split_at(path.frames.len() - 1);
            let Frame { id, at, .. } = top[0];
            let may_block = || {
                writer.may_block(id, at)
                    || callers.iter().any(|caller| writer.may_block(caller.id, caller.at + 1))
            };
            if !self.wants_result && !may_block() {
                return Outcome::Passes;
            } else if self.steps > MOST_STEPS
                || path.loops > MOST_LOOPS
                || path.frames.len() > MOST_FRAMES
                || plan.refusal(id, at).is_some()
            {
                return Outcome::Unknown;
            } else if !plan.is_skipped(id, at) {
                let command = plan.command(id, at);
                let operand = |operand: &Operand| match operand.local() {
                    Some(local) => top[0].locals[local.index()].clone(),
                    None => writer.literal(*operand),
                };
                let operands: Vec<_> = command.operands.iter().map(operand).collect();
                return self.checked(path, command, &operands, &plan.traps(id, at));
            }
            path = path.step(None, String::new());
        }
    }

    fn checked(
        &mut self,
        path: Path,
        command: &Command,
        operands: &[String],
        traps: &[Trap],
    ) -> Outcome {
        if let [first, rest @ ..] = traps {
            let test = self.writer.trap_test(*first, command, operands, ME).test;
            let passes = |runner: &mut Self, path| runner.checked(path, command, operands, rest);
            return self.fork(path, test, |_, _| Outcome::Traps, passes);
        }
        let Some(Wait { test, blockers }) = self.writer.wait_test(command, operands, ME) else {
            return self.execute(path, command, operands);
        };
        let blocks = |_: &mut Self, path: Path| match path.blamed.is_empty() {
            true => Outcome::Blocks(blockers),
            false => Outcome::Blocks(format!("({} | {blockers})", path.blamed.join(" | "))),
        };
        self.fork(path, test, blocks, |runner, path| {
            runner.execute(Path { blamed: Vec::new(), ..path }, command, operands)
        })
    }

    fn execute(&mut self, mut path: Path, command: &Command, operands: &[String]) -> Outcome {
        let (writer, plan, id) = (self.writer, self.writer.plan, path.top().id);
        let go_on = |runner: &mut Self, path: Path| runner.run(path.step(None, String::new()));
        let gives_up = |_: &mut Self, _: Path| Outcome::Unknown;
        let jump = |path: Path, target: u32| path.go_to(target as usize);
        let enter = |mut path: Path, callee| {
            path.frames.push(writer.frame(callee, operands.to_vec()));
            path
        };
        match (&command.op, writer.expression(id, command, operands, ME)) {
            (&Op::Branch(_, target), Some(test)) => {
                self.fork(path, test.text, |runner, path| runner.run(jump(path, target)), go_on)
            }
            (_, Some(value)) if value.text.len() > LONGEST_EXPRESSION => Outcome::Unknown,
            (_, Some(value)) => {
                let overflows =
                    value.overflows.map_or("false".to_owned(), |test| format!("({test})"));
                self.fork(path, overflows, gives_up, |runner, path| {
                    runner.run(path.step(command.to, value.text))
                })
            }
            (&Op::Goto(target), _) => self.run(jump(path, target)),
            (Op::Switch(cases, default), _) => {
                let equals = |value| format!("({} == {})", operands[0], spelt(value));
                let cases = cases.iter().map(|&(value, target)| (equals(value), target));
                self.among(path, &Vec::from_iter(cases), &jump, Some(*default))
            }
            (&Op::Call(callee), _) => self.run(enter(path, callee)),
            (&Op::Dispatch(method), _) => {
                let has = |ty| writer.heap.is_among(&operands[0], |other| other == ty);
                let cases = plan.receivers(method).map(|&(ty, callee)| (has(ty), callee));
                self.among(path, &Vec::from_iter(cases), &enter, None)
            }
            (Op::Return, _) => {
                let result = operands.first().cloned().unwrap_or_default();
                path.frames.pop();
                let Some(caller) = path.frames.last() else { return Outcome::Returns(result) };
                let to = plan.command(caller.id, caller.at).to;
                self.run(path.step(to, result))
            }
            (Op::Builtin(Builtin::Blame), _) => {
                path.blamed.push(format!("BIT(THREAD({}))", operands[0]));
                go_on(self, path)
            }
            (&Op::Once(callee), _) => {
                self.fork(path, format!("{} == 0", writer.once(callee)), gives_up, go_on)
            }
            (Op::Put(field), _) if !plan.relevance.field(*field) => go_on(self, path),
            (Op::Builtin(Builtin::Pass), _) if operands[1] == "0" => go_on(self, path),
            (Op::Cast(_) | Op::Builtin(Builtin::NotNull | Builtin::Await | Builtin::Join), _) => {
                go_on(self, path)
            }
            _ => Outcome::Unknown,
        }
    }

    /// Takes the first case whose test passes.
    fn among<T: Copy>(
        &mut self,
        path: Path,
        cases: &[(String, T)],
        take: &dyn Fn(Path, T) -> Path,
        default: Option<T>,
    ) -> Outcome {
        match (cases, default) {
            ([], None) => Outcome::Unknown,
            ([], Some(target)) | (&[(_, target)], None) => self.run(take(path, target)),
            ([(test, target), rest @ ..], _) => {
                let takes = |runner: &mut Self, path| runner.run(take(path, *target));
                self.fork(path, test.clone(), takes, |next, path| {
                    next.among(path, rest, take, default)
                })
            }
        }
    }
}
