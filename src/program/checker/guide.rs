//! Runs a model by the cues of another engine, and so makes a witness of what that has found.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::machine::{Choices, End, Levels, Machine, RunMode};
use super::program::{Opcode, Program};
use super::search::{Finding, confirm};
use super::witness::Move;
use super::{Control, Counterexample, Obstacle, Options, Property, UnknownReason};
use crate::program::bir::{Model, ProcId};

/// How far a thread runs.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cue {
    /// Until it has arrived at so many points.
    Points(usize),
    /// Until its next step would bring it to a mark, or to its end.
    Near,
    End,
    Failure,
    /// Not at all: this is the value of its next choice.
    Choice(i64),
    /// Up to a command, even one within an atomic call.
    Command(ProcId, usize),
}

/// Follows cues, each for one thread. They are not trusted: a violation counts only if it is
/// replayed.
pub(crate) struct Guide<'a> {
    pub model: &'a Model,
    pub options: &'a Options,
    pub control: Control<'a>,
    pub points: &'a FxHashSet<(ProcId, usize)>,
    /// The procedures whose calls are points.
    pub atomic_points: &'a FxHashSet<ProcId>,
}

const MOST_STEPS_OF_A_CUE: usize = 1 << 22;

struct Follower<'a> {
    guide: &'a Guide<'a>,
    machine: Machine<'a>,
    threads: Vec<Followed>,
}

#[derive(Default)]
struct Followed {
    /// Those that it has yet to make.
    choices: VecDeque<i64>,
    /// How many points at its command it has not paused at yet. None before its first cue.
    points: Option<usize>,
}

impl Guide<'_> {
    fn follower<'a>(&'a self, program: &'a Program<'a>) -> Follower<'a> {
        let machine = Machine::new(program, Levels::new(program), RunMode::Steps(1));
        Follower { guide: self, machine, threads: Vec::new() }
    }

    /// The violation that a run shows, if it does.
    pub fn confirm(
        &self,
        property: Property,
        stem: &[(usize, Cue)],
        cycle: &[(usize, Cue)],
    ) -> Option<Counterexample> {
        let options = Options { properties: vec![property], ..self.options.clone() };
        let program = Program::new(self.model, &options);
        let mut follower = self.follower(&program);
        let (moves, laps) =
            (follower.follow(stem)?, [follower.follow(cycle)?, follower.follow(cycle)?]);
        let finding = Finding::new(property.into(), moves, &self.follower(&program).machine);
        confirm(&program, &Finding { laps, ..finding }, false)
    }

    /// An obstacle in the user's terms, which a thread meets at a command after these cues.
    pub fn reason(
        &self,
        cues: &[(usize, Cue)],
        thread: usize,
        (id, at): (ProcId, usize),
        obstacle: Obstacle,
    ) -> Option<UnknownReason> {
        let program = Program::new(self.model, self.options);
        let mut follower = self.follower(&program);
        follower.follow(cues)?;
        follower.machine.mode = RunMode::SingleStep;
        // A command in a pure call is never the thread's own, so it may only get near.
        let near = follower.machine.reason(follower.machine.threads.get(thread)?, obstacle);
        let is_there = follower.follow(&[(thread, Cue::Command(id, at))]).is_some();
        let machine = &follower.machine;
        Some(if is_there { machine.reason(&machine.threads[thread], obstacle) } else { near })
    }
}

impl Follower<'_> {
    fn follow(&mut self, cues: &[(usize, Cue)]) -> Option<Vec<Move>> {
        let mut moves = Vec::new();
        for &(thread, cue) in cues {
            (self.machine.is_alive(thread) && self.guide.control.go_on().is_ok()).then_some(())?;
            self.threads.resize_with(self.machine.threads.len(), Default::default);
            if let Cue::Choice(value) = cue {
                self.threads[thread].choices.push_back(value);
                continue;
            }
            let mut points = self.threads[thread].points.unwrap_or_else(|| self.points_at(thread));
            let mut end = End::Paused;
            self.threads[thread].points.get_or_insert(0);
            for _ in 0..MOST_STEPS_OF_A_CUE {
                let is_there = match cue {
                    Cue::Points(count) => points >= count,
                    Cue::Near => self.peek(thread, self.machine.mode, |machine| {
                        !machine.is_alive(thread) || machine.is_at_mark(&machine.threads[thread])
                    }),
                    Cue::End | Cue::Choice(_) => !self.machine.is_alive(thread),
                    Cue::Failure => matches!(end, End::Failed(_)),
                    Cue::Command(id, at) => self.position(thread) == (id, at),
                };
                if is_there {
                    let left = if let Cue::Points(count) = cue { points - count } else { 0 };
                    self.threads[thread].points = Some(left);
                    break;
                }
                self.machine.is_alive(thread).then_some(())?;
                self.give_choices(thread);
                end = self.machine.advance(thread);
                end.has_moved().then_some(())?;
                let made = self.machine.choices.made().len();
                let left = &mut self.threads[thread].choices;
                left.drain(..made.min(left.len()));
                moves.push(Move::last(&self.machine, thread));
                points += self.points_at(thread);
            }
        }
        Some(moves)
    }

    fn give_choices(&mut self, thread: usize) {
        self.machine.choices = Choices::given(self.threads[thread].choices.clone().into());
    }

    fn position(&self, thread: usize) -> (ProcId, usize) {
        let (program, pc) = (self.machine.program, self.machine.threads[thread].pc);
        (program.owner(pc), program.position(pc))
    }

    /// Asks about the state after a step, and takes the step back.
    fn peek(&mut self, thread: usize, mode: RunMode, ask: impl Fn(&Machine) -> bool) -> bool {
        let earlier = std::mem::replace(&mut self.machine.mode, mode);
        self.give_choices(thread);
        self.machine.run_transaction(thread);
        let answer = ask(&self.machine);
        self.machine.undo();
        self.machine.mode = earlier;
        answer
    }

    /// A call at the head of a loop can be two points.
    fn points_at(&mut self, thread: usize) -> usize {
        let (guide, program) = (self.guide, self.machine.program);
        if !self.machine.is_alive(thread) {
            return 0;
        }
        let next = program.instructions[self.machine.threads[thread].pc as usize];
        let is_call = matches!(next.opcode, Opcode::Call | Opcode::Dispatch);
        let enters = |machine: &Machine| {
            guide.atomic_points.contains(&program.owner(machine.threads[thread].pc))
        };
        usize::from(guide.points.contains(&self.position(thread)))
            + usize::from(is_call && self.peek(thread, RunMode::SingleStep, enters))
    }
}

/// The most threads that some random runs start, and the most words that the first thread and any
/// other allocate.
pub(crate) fn sample(model: &Model, options: &Options) -> (usize, [usize; 2]) {
    let (program, mut rng) = (Program::new(model, options), fastrand::Rng::with_seed(options.seed));
    let mut machine = Machine::new(&program, Levels::new(&program), RunMode::SingleStep);
    let (mut threads, mut most) = (1, [0; 2]);
    for _ in 0..30 {
        machine.reset();
        let (mut words, mut stops) = (Vec::new(), 0);
        machine.choices = Choices::random(rng.u64(..));
        for _ in 0..3000 {
            let thread = rng.usize(..machine.threads.len());
            if !machine.is_alive(thread) || stops > 200 {
                continue;
            }
            let before = machine.heap.size() + machine.heap.count() as usize;
            machine.mode = RunMode::Steps(1 << rng.u32(..6));
            machine.choices.clear();
            let is_stopped = !machine.run_transaction(thread).has_moved();
            stops = if is_stopped { stops + 1 } else { 0 };
            if is_stopped {
                machine.undo();
            }
            words.resize(machine.threads.len(), 0);
            words[thread] += machine.heap.size() + machine.heap.count() as usize - before;
            most[thread.min(1)] = most[thread.min(1)].max(words[thread]);
        }
        threads = threads.max(machine.threads.len());
    }
    (threads, most)
}
