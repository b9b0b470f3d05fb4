//! Runs procedures on expressions: a test to its result, and an atomic call as far as it can block.
//!
//! A process can wait only for an expression, and a claim can read nothing else.

use super::writer::Writer;
use crate::program::bir::{Builtin, Command, Local, Op, ProcId};

/// For one procedure. What lies beyond is taken to pass, and is refused if it then blocks.
const MOST_STEPS: usize = 4000;
const MOST_LOOPS: u32 = 2;
const LONGEST_EXPRESSION: usize = 400;

/// The thread, in what is built here.
pub(super) const ME: &str = "t";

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

#[derive(Clone)]
struct Path {
    frames: Vec<Frame>,
    blamed: Vec<String>,
    loops: u32,
    /// What has been tested on the way.
    facts: Vec<(String, bool)>,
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
    pub(super) fn outcome(&self, id: ProcId, wants_result: bool) -> Outcome {
        let parameters = 0..self.plan.model[id].code.parameters;
        let frames =
            vec![self.frame(id, parameters.map(|at| format!("ARG({ME}, {at})")).collect())];
        Runner { writer: self, wants_result, steps: 0 }.run(Path {
            frames,
            blamed: Vec::new(),
            loops: 0,
            facts: Vec::new(),
        })
    }

    fn frame(&self, id: ProcId, mut locals: Vec<String>) -> Frame {
        locals.resize(self.plan.model[id].code.locals.len(), "0".to_owned());
        Frame { id, at: 0, locals }
    }

    /// Whether a command that blocks can follow, from this one on.
    fn may_block(&self, id: ProcId, first: usize) -> bool {
        let (model, mut seen, mut next) =
            (self.plan.model, indexmap::IndexSet::from([(id, first)]), 0);
        while let Some(&(id, at)) = seen.get_index(next) {
            let command = self.plan.command(id, at);
            if self.wait_test(command, &[], ME).is_some() {
                return true;
            }
            seen.extend(model[id].code.successors(at).map(|(next, _)| (id, next)));
            let is_followed = !self.plan.is_skipped(id, at) && !matches!(command.op, Op::Spawn(_));
            let callees = model
                .callees(&command.op)
                .filter(|&callee| self.plan.routines.contains_key(&(callee, true)));
            seen.extend(callees.filter(|_| is_followed).map(|callee| (callee, 0)));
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

    fn step(mut self, to: Option<Local>, value: String) -> Self {
        let frame = self.top();
        to.into_iter().for_each(|local| frame.locals[local.index()].clone_from(&value));
        frame.at += 1;
        self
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
        let literals = test.trim_matches(['(', ')']).split(' ').collect::<Vec<_>>();
        let computed = match literals[..] {
            [only] => only.parse().ok(),
            [a, word, b] => {
                (a.parse().ok().zip(b.parse().ok()).zip(crate::program::bir::Test::named(word)))
                    .map(|((a, b), test)| test.passes(a, b))
            }
            _ => None,
        };
        let given = |truth| Path {
            facts: [&path.facts[..], &[(test.clone(), truth)]].concat(),
            ..path.clone()
        };
        match computed.or(path
            .facts
            .iter()
            .find(|(tested, _)| *tested == test)
            .map(|&(_, truth)| truth))
        {
            Some(true) => yes(self, path),
            Some(false) => no(self, path),
            None => Outcome::Either(
                test.clone(),
                Box::new([yes(self, given(true)), no(self, given(false))]),
            ),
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
                || path.frames.len() > 20
                || plan.refusal(id, at).is_some()
            {
                return Outcome::Unknown;
            } else if !plan.is_skipped(id, at) {
                let command = plan.command(id, at);
                let operand = |operand: &crate::program::bir::Operand| {
                    operand.local().map_or_else(
                        || writer.literal(*operand),
                        |local| top[0].locals[local.index()].clone(),
                    )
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
        traps: &[crate::program::bir::Trap],
    ) -> Outcome {
        if let [first, rest @ ..] = traps {
            let (test, _) = self.writer.trap_test(*first, command, operands, ME);
            return self.fork(
                path,
                test,
                |_, _| Outcome::Traps,
                |runner, path| runner.checked(path, command, operands, rest),
            );
        }
        let Some((test, blockers)) = self.writer.wait_test(command, operands, ME) else {
            return self.execute(path, command, operands);
        };
        let blocks = |_: &mut Self, path: Path| {
            let all: Vec<_> = path.blamed.into_iter().chain([blockers]).collect();
            Outcome::Blocks(if let [only] = &all[..] {
                only.clone()
            } else {
                format!("({})", all.join(" | "))
            })
        };
        self.fork(path, test, blocks, |runner, path| {
            runner.execute(Path { blamed: Vec::new(), ..path }, command, operands)
        })
    }

    fn execute(&mut self, mut path: Path, command: &Command, operands: &[String]) -> Outcome {
        let (writer, plan, id) = (self.writer, self.writer.plan, path.top().id);
        let go_on = |runner: &mut Self, path: Path| runner.run(path.step(None, String::new()));
        let expression = writer.expression(id, command, operands, ME);
        match (&command.op, expression) {
            (Op::Branch(_, target), Some(test)) => self.fork(
                path,
                test.text,
                |runner, path| runner.run(path.go_to(*target as usize)),
                go_on,
            ),
            (_, Some(value)) if value.text.len() > LONGEST_EXPRESSION => Outcome::Unknown,
            (_, Some(value)) => {
                let overflows =
                    value.overflows.map_or("false".to_owned(), |test| format!("({test})"));
                self.fork(
                    path,
                    overflows,
                    |_, _| Outcome::Unknown,
                    |runner, path| runner.run(path.step(command.to, value.text)),
                )
            }
            (Op::Goto(target), _) => self.run(path.go_to(*target as usize)),
            (Op::Switch(cases, default), _) => {
                let cases: Vec<_> = cases
                    .iter()
                    .map(|&(value, target)| {
                        (
                            format!("({} == {})", operands[0], super::expressions::spelt(value)),
                            target,
                        )
                    })
                    .collect();
                self.among(
                    path,
                    &cases,
                    &|path, target| path.go_to(target as usize),
                    Some(*default),
                )
            }
            (Op::Call(_) | Op::Dispatch(_), _) => {
                let test = |ty: Option<_>| {
                    ty.map_or("true".to_owned(), |ty| {
                        writer.heap.is_among(&operands[0], |other| other == ty)
                    })
                };
                let cases: Vec<_> = plan
                    .cases((id, true), path.top().at)
                    .into_iter()
                    .map(|(ty, callee)| (test(ty), callee.0.0))
                    .collect();
                let enter = |mut path: Path, callee| {
                    path.frames.push(writer.frame(ProcId(callee), operands.to_vec()));
                    path
                };
                self.among(path, &cases, &enter, None)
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
            (Op::Once(callee), _) => self.fork(
                path,
                format!("{} == 0", writer.once(*callee)),
                |_, _| Outcome::Unknown,
                go_on,
            ),
            (Op::Put(field), _) if !plan.relevance.field(*field) => go_on(self, path),
            (Op::Builtin(Builtin::Pass), _) if operands[1] == "0" => go_on(self, path),
            (Op::Cast(_) | Op::Builtin(Builtin::NotNull | Builtin::Await | Builtin::Join), _) => {
                go_on(self, path)
            }
            _ => Outcome::Unknown,
        }
    }

    /// Takes the first case whose test passes.
    fn among(
        &mut self,
        path: Path,
        cases: &[(String, u32)],
        take: &dyn Fn(Path, u32) -> Path,
        default: Option<u32>,
    ) -> Outcome {
        match (cases, default) {
            ([], None) => Outcome::Unknown,
            ([], Some(target)) | (&[(_, target)], None) => self.run(take(path, target)),
            ([(test, target), rest @ ..], _) => self.fork(
                path,
                test.clone(),
                |runner, path| runner.run(take(path, *target)),
                |runner, path| runner.among(path, rest, take, default),
            ),
        }
    }
}
