//! Small random programs that may run for ever, and their runs by brute force, one step at a time.
//! It shares nothing with basl, and has no automata.

use std::collections::HashMap;

use fastrand::Rng;

const VARIABLES: [&str; 3] = ["x", "v", "box.y"];
const MONITORS: [&str; 2] = ["box", "other"];

#[derive(Clone, Copy)]
enum Step {
    /// The thread stands at a line.
    Line(usize),
    /// To a step, which no other thread can see.
    Goto(usize),
    Write(usize, u8),
    Read(usize),
    Unless(u8, usize),
    Either(usize),
    Lock(usize),
    Unlock(usize),
    Enlist(usize),
    Relock(usize),
    NotifyAll(usize),
    Start(usize),
    Exit,
}

#[derive(Clone, Copy)]
pub enum Predicate {
    At(usize),
    Equals(usize, u8),
}

#[derive(Default)]
pub struct Program {
    pub lines: Vec<String>,
    threads: Vec<Vec<Step>>,
    daemons: Vec<bool>,
    /// The lines that have a statement.
    statements: Vec<usize>,
    held: Vec<usize>,
}

impl Program {
    pub fn random(class: &str, rng: &mut Rng) -> Self {
        let mut program = Self { daemons: vec![false], ..Self::default() };
        program.lines.push(format!(
            "class {class} {{ static int x; static volatile int v; int y; static final {class} box = new {class}(), other = new {class}();"
        ));
        program.lines.push("public static void main(String[] args) {".into());
        let others = rng.usize(1..=2);
        for thread in 1..=others {
            program.lines.push(format!("Thread t{thread} = new Thread(() -> {{"));
            program.threads.push(vec![Step::Goto(1)]);
            program.body(rng);
            program.daemons.push(rng.u8(..6) == 0);
            program.lines.push(format!("}}); t{thread}.setDaemon({});", program.daemons[thread]));
        }
        program.threads.push(Vec::new());
        for thread in 1..=others {
            program.lines.push(format!("t{thread}.start();"));
            program.push(Step::Start(thread));
            program.skip();
        }
        program.body(rng);
        program.lines.push("} }".into());
        program.threads.rotate_right(1);
        program
    }

    fn steps(&mut self) -> &mut Vec<Step> {
        self.threads.last_mut().unwrap()
    }

    fn push(&mut self, step: Step) -> usize {
        self.steps().push(step);
        self.steps().len() - 1
    }

    /// A step that does nothing, as the return from a call does.
    fn skip(&mut self) {
        let next = self.steps().len() + 1;
        self.push(Step::Goto(next));
    }

    fn body(&mut self, rng: &mut Rng) {
        let (is_endless, head) = (rng.bool(), self.steps().len());
        self.lines.extend(is_endless.then(|| "while (true) {".into()));
        self.block(rng, 2);
        if is_endless {
            self.lines.push("}".into());
            self.push(Step::Goto(head));
        }
    }

    fn block(&mut self, rng: &mut Rng, depth: u32) {
        (0..rng.usize(1..=2)).for_each(|_| self.statement(rng, depth));
    }

    fn statement(&mut self, rng: &mut Rng, depth: u32) {
        let (variable, value, line) =
            (rng.usize(..VARIABLES.len()), rng.u8(..2), self.lines.len() + 1);
        let (name, head) = (VARIABLES[variable], self.push(Step::Line(line)));
        self.statements.push(line);
        match (rng.u8(..if depth == 0 { 8 } else { 18 }), self.held.last().copied()) {
            (0..=1, Some(monitor)) => {
                self.lines.push(format!(
                    "try {{ {}.wait(); }} catch (InterruptedException e) {{ }}",
                    MONITORS[monitor]
                ));
                self.steps().extend([Step::Enlist(monitor), Step::Relock(monitor)]);
                self.skip();
            }
            (2..=3, Some(monitor)) => {
                self.lines.push(format!("{}.notifyAll();", MONITORS[monitor]));
                self.push(Step::NotifyAll(monitor));
                self.skip();
            }
            (4, _) if rng.u8(..8) == 0 => {
                self.lines.push("System.exit(0);".into());
                self.push(Step::Exit);
                self.skip();
            }
            (0..=7, _) => {
                self.lines.push(format!("{name} = {value};"));
                self.push(Step::Write(variable, value));
            }
            (kind @ 8..=12, _) => {
                let jump = if kind == 8 {
                    self.lines.push("if (basl.Verify.choose()) {".into());
                    self.push(Step::Either(0))
                } else {
                    self.lines.push(format!(
                        "{} ({name} == {value}) {{",
                        if kind < 11 { "if" } else { "while" }
                    ));
                    self.push(Step::Read(variable));
                    self.push(Step::Unless(value, 0))
                };
                self.block(rng, depth - 1);
                self.steps().extend((kind >= 11).then_some(Step::Goto(head)));
                self.lines.push("}".into());
                let end = self.steps().len();
                if let Step::Unless(_, to) | Step::Either(to) = &mut self.steps()[jump] {
                    *to = end;
                }
            }
            _ => {
                let monitor = rng.usize(..4) / 3;
                self.lines.push(format!("synchronized ({}) {{", MONITORS[monitor]));
                self.push(Step::Lock(monitor));
                self.held.push(monitor);
                self.block(rng, depth - 1);
                self.held.pop();
                self.lines.push("}".into());
                self.push(Step::Unlock(monitor));
                self.skip();
            }
        }
    }

    /// With its text.
    pub fn predicate(&self, class: &str, rng: &mut Rng) -> (Predicate, String) {
        let (line, variable, value) =
            (*rng.choice(&self.statements).unwrap(), rng.usize(..VARIABLES.len()), rng.u8(..2));
        match rng.bool() {
            true => (Predicate::At(line), format!("at {class}.java:{line}")),
            false => (
                Predicate::Equals(variable, value),
                format!("{class}.{} == {value}", VARIABLES[variable]),
            ),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Thread {
    is_alive: bool,
    at: usize,
    register: u8,
    enlisted: Option<usize>,
    holds_before_wait: u8,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Monitor {
    owner: usize,
    holds: u8,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct State {
    threads: [Thread; 3],
    values: [u8; 3],
    monitors: [Monitor; 2],
    is_over: bool,
}

impl State {
    fn successors(&self, program: &Program, me: usize) -> Vec<Self> {
        let (mut next, current) = (self.clone(), self.threads[me]);
        if self.is_over || !current.is_alive {
            return Vec::new();
        }
        let Some(&step) = program.threads[me].get(current.at) else {
            next.threads[me] = Thread::default();
            next.is_over = !next
                .threads
                .iter()
                .zip(&program.daemons)
                .any(|(thread, is_daemon)| thread.is_alive && !is_daemon);
            return vec![next];
        };
        next.threads[me] = Thread { at: current.at + 1, register: 0, ..current };
        let is_taken =
            |monitor: usize| self.monitors[monitor].holds > 0 && self.monitors[monitor].owner != me;
        match step {
            Step::Line(_) => {}
            Step::Goto(to) => next.threads[me].at = to,
            Step::Write(variable, value) => next.values[variable] = value,
            Step::Read(variable) => next.threads[me].register = self.values[variable],
            Step::Unless(value, to) if current.register != value => next.threads[me].at = to,
            Step::Unless(..) => {}
            Step::Either(to) => {
                let mut other = next.clone();
                other.threads[me].at = to;
                return vec![next, other];
            }
            Step::Lock(monitor) | Step::Relock(monitor)
                if is_taken(monitor) || current.enlisted.is_some() =>
            {
                return vec![];
            }
            Step::Lock(monitor) => {
                next.monitors[monitor] =
                    Monitor { owner: me, holds: self.monitors[monitor].holds + 1 }
            }
            Step::Relock(monitor) => {
                next.monitors[monitor] = Monitor {
                    owner: me,
                    holds: std::mem::take(&mut next.threads[me].holds_before_wait),
                }
            }
            Step::Unlock(monitor) if self.monitors[monitor].holds == 1 => {
                next.monitors[monitor] = Monitor::default()
            }
            Step::Unlock(monitor) => next.monitors[monitor].holds -= 1,
            Step::Enlist(monitor) => {
                next.threads[me].enlisted = Some(monitor);
                next.threads[me].holds_before_wait =
                    std::mem::take(&mut next.monitors[monitor]).holds;
            }
            Step::NotifyAll(monitor) => next
                .threads
                .iter_mut()
                .for_each(|thread| _ = thread.enlisted.take_if(|enlisted| *enlisted == monitor)),
            Step::Start(other) => next.threads[other].is_alive = true,
            Step::Exit => next.is_over = true,
        }
        vec![next]
    }
}

/// Every state. One in which nothing can move repeats.
pub struct Runs<'p> {
    program: &'p Program,
    states: Vec<State>,
    /// Each successor, with the threads that move or cannot, as bits.
    steps: Vec<Vec<(usize, u8)>>,
}

impl<'p> Runs<'p> {
    pub fn new(program: &'p Program) -> Self {
        let mut first = State::default();
        first.threads[0].is_alive = true;
        let (mut numbers, mut runs) = (
            HashMap::from([(first.clone(), 0)]),
            Self { program, states: vec![first], steps: Vec::new() },
        );
        while let Some(state) = runs.states.get(runs.steps.len()) {
            let each = [0, 1, 2].map(|me| state.successors(program, me));
            let idle: u8 = (0..3).map(|me| u8::from(each[me].is_empty()) << me).sum();
            let mut steps = Vec::from_iter((idle == 7).then_some((runs.steps.len(), idle)));
            for (all, me) in each.into_iter().zip(0..) {
                for next in all {
                    let number = numbers.entry(next.clone()).or_insert_with(|| {
                        runs.states.push(next);
                        runs.states.len() - 1
                    });
                    steps.push((*number, idle | 1 << me));
                }
            }
            runs.steps.push(steps);
        }
        runs
    }

    pub fn truths(&self, predicate: Predicate) -> Vec<bool> {
        let is_true = |state: &State| match predicate {
            Predicate::Equals(variable, value) => state.values[variable] == value,
            Predicate::At(line) => {
                state.threads.iter().zip(&self.program.threads).any(|(thread, steps)| {
                    thread.is_alive
                        && matches!(steps.get(thread.at), Some(Step::Line(here)) if *here == line)
                })
            }
        };
        self.states.iter().map(is_true).collect()
    }

    /// Whether some run takes steps for ever.
    pub fn may_go_on(&self, is_fair: bool) -> bool {
        let moves = |&state: &usize| {
            (0..3).any(|me| !self.states[state].successors(self.program, me).is_empty())
        };
        self.can_stay(&Vec::from_iter((0..self.states.len()).filter(moves)), |_| true, is_fair)
    }

    /// The states that some of `from` lead to, by way of those that are `allowed` alone.
    pub fn reach(
        &self,
        from: impl IntoIterator<Item = usize>,
        allowed: impl Fn(usize) -> bool,
    ) -> Vec<usize> {
        let (mut is_seen, mut pending, mut all) =
            (vec![false; self.states.len()], Vec::from_iter(from), Vec::new());
        while let Some(state) = pending.pop() {
            if allowed(state) && !std::mem::replace(&mut is_seen[state], true) {
                all.push(state);
                pending.extend(self.steps[state].iter().map(|&(to, _)| to));
            }
        }
        all
    }

    /// Whether a run can stay among these states for ever, and come to a `wanted` one again and again.
    pub fn can_stay(&self, among: &[usize], wanted: impl Fn(usize) -> bool, is_fair: bool) -> bool {
        let inside: std::collections::HashSet<_> = among.iter().copied().collect();
        let steps =
            among.iter().flat_map(|&from| self.steps[from].iter().map(move |&(to, _)| (from, to)));
        let graph = petgraph::graph::DiGraph::<(), (), usize>::from_edges(
            steps.filter(|(_, to)| inside.contains(to)),
        );
        petgraph::algo::kosaraju_scc(&graph).into_iter().any(|nodes| {
            let mut group: Vec<_> = nodes
                .into_iter()
                .map(|node| node.index())
                .filter(|state| inside.contains(state))
                .collect();
            group.sort_unstable();
            let inner = group
                .iter()
                .flat_map(|&state| &self.steps[state])
                .filter(|(to, _)| group.binary_search(to).is_ok());
            let served = inner.map(|&(_, threads)| threads).reduce(|a, b| a | b);
            served.is_some_and(|threads| threads == 7 || !is_fair)
                && group.iter().any(|&state| wanted(state))
        })
    }
}
