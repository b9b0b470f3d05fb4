//! Small random concurrent programs without loops, as Java and as steps for the oracle.

use fastrand::Rng;

use crate::oracle::{Program, REENTRANT, Step, VOLATILE};

const VARIABLES: [&str; 4] = ["x", "box.y", "all[1]", "v"];
const MONITORS: [&str; 2] = ["box", "all"];

struct Writer<'r> {
    rng: &'r mut Rng,
    threads: usize,
    /// A program either interrupts, or may end before its threads do.
    interrupts: bool,
    variables: Vec<usize>,
    budget: u32,
    held: Vec<usize>,
    java: String,
    steps: Vec<Step>,
}

impl Writer<'_> {
    fn emit(&mut self, java: &str, steps: &[Step]) {
        self.java += java;
        self.java += "\n";
        self.steps.extend(steps);
    }

    fn block(&mut self, most: usize) {
        for _ in 0..self.rng.usize(1..=most) {
            if self.budget > 0 {
                self.budget -= 1;
                self.statement();
            }
        }
    }

    /// A block that the last step, a jump, may skip.
    fn skippable(&mut self, close: &str, closing: &[Step]) {
        let jump = self.steps.len() - 1;
        self.block(2);
        self.emit(close, closing);
        let end = self.steps.len();
        if let Step::Unless(_, to) | Step::Either(to) | Step::TryLock(to) = &mut self.steps[jump] {
            *to = end;
        }
    }

    fn statement(&mut self) {
        let (variable, value) = (*self.rng.choice(&self.variables).unwrap(), self.rng.u8(..3));
        let (name, other) = (VARIABLES[variable], self.rng.usize(1..self.threads));
        let quietly =
            |call: String| format!("try {{ {call}; }} catch (InterruptedException e) {{ }}");
        match (self.rng.u8(..26), self.rng.choice(&self.held).copied()) {
            (0..=2, _) => self.emit(&format!("{name} = {value};"), &[Step::Write(variable, value)]),
            (3..=4, _) => {
                self.emit(&format!("{name}++;"), &[Step::Read(variable), Step::Increment(variable)])
            }
            (5..=6, _) => {
                let java = format!(
                    "try {{ assert {name} != {}; }} catch (AssertionError e) {{ }}",
                    value + 1
                );
                self.emit(&java, &[Step::Read(variable), Step::FailIf(value + 1)]);
            }
            (7..=9, _) => {
                self.emit(
                    &format!("if ({name} == {}) {{", value % 2),
                    &[Step::Read(variable), Step::Unless(value % 2, 0)],
                );
                self.skippable("}", &[]);
            }
            (10..=12, Some(monitor)) => {
                let (is_timed, time) = (value == 0, if value == 0 { "1" } else { "" });
                let steps = [Step::Enlist(monitor), Step::Leave(is_timed), Step::Relock(monitor)];
                self.emit(&quietly(format!("{}.wait({time})", MONITORS[monitor])), &steps);
            }
            (13..=16, Some(monitor)) => {
                let all = if value == 0 { "All" } else { "" };
                self.emit(
                    &format!("{}.notify{all}();", MONITORS[monitor]),
                    &[Step::Notify(monitor, value == 0)],
                );
            }
            (10..=19, _) => {
                let monitor = self.rng.usize(..3) / 2;
                self.emit(
                    &format!("synchronized ({}) {{", MONITORS[monitor]),
                    &[Step::Lock(monitor)],
                );
                self.held.push(monitor);
                self.budget += 1;
                self.block(3);
                self.held.pop();
                self.emit("}", &[Step::Unlock(monitor)]);
            }
            (20, _) => {
                self.emit("lock.lock();", &[Step::Lock(REENTRANT)]);
                self.block(2);
                self.emit("lock.unlock();", &[Step::Unlock(REENTRANT)]);
            }
            (21, _) => {
                self.emit("if (lock.tryLock()) {", &[Step::TryLock(0)]);
                self.skippable("lock.unlock(); }", &[Step::Unlock(REENTRANT)]);
            }
            (22, _) => {
                self.emit("if (basl.Verify.choose()) {", &[Step::Either(0)]);
                self.skippable("}", &[]);
            }
            (23, _) => self.emit(&quietly(format!("t{other}.join()")), &[Step::Join(other)]),
            _ if self.interrupts => {
                self.emit(&format!("t{other}.interrupt();"), &[Step::Interrupt(other)])
            }
            (24, _) if value == 0 => self.emit("System.exit(0);", &[Step::Exit]),
            _ => self.emit(&format!("v = {value};"), &[Step::Write(VOLATILE, value)]),
        }
    }
}

pub fn generate(class: &str, rng: &mut Rng) -> (String, Program) {
    let (threads, interrupts) = (rng.usize(2..=4), rng.u8(..4) == 0);
    let variables = vec![rng.usize(..VARIABLES.len()), rng.usize(..VARIABLES.len()), VOLATILE];
    let (held, java, steps) = Default::default();
    let mut out = Writer { rng, threads, interrupts, variables, budget: 0, held, java, steps };
    let (mut program, mut bodies) =
        (Program { threads: vec![Vec::new()], daemons: vec![false], interrupts }, vec![]);
    for thread in 1..threads {
        // Threads that do the same are what symmetry sorts.
        if thread > 1 && out.rng.u8(..3) == 0 {
            program.threads.push(program.threads[thread - 1].clone());
            bodies.push(format!("Runnable r{thread} = r{};", thread - 1));
        } else {
            out.budget = 8 - threads as u32;
            out.block(3);
            program.threads.push(std::mem::take(&mut out.steps));
            bodies.push(format!(
                "Runnable r{thread} = () -> {{\n{}}};",
                std::mem::take(&mut out.java)
            ));
        }
        program.daemons.push(!interrupts && out.rng.u8(..5) == 0);
        bodies.push(format!(
            "t{thread} = new Thread(r{thread}); t{thread}.setDaemon({});",
            program.daemons[thread]
        ));
    }
    for thread in 1..threads {
        out.emit(&format!("t{thread}.start();"), &[Step::Start(thread)]);
        out.budget = if thread + 1 == threads { 3 } else { u32::from(out.rng.u8(..4) == 0) };
        out.block(3);
    }
    program.threads[0] = out.steps;
    let source = format!(
        "class {class} {{
        static int x; static volatile int v; int y; static Thread t1, t2, t3;
        public static void main(String[] args) {{
        var box = new {class}(); var all = new int[2]; var lock = new java.util.concurrent.locks.ReentrantLock();
        {}\n{}}} }}",
        bodies.join("\n"),
        out.java
    );
    (source, program)
}
