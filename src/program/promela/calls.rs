//! Calls, returns and throws. A procedure is written once, and reached by `goto`.

use indexmap::IndexSet;
use petgraph::Direction::Incoming;
use petgraph::graph::NodeIndex;

use super::{Key, Stub, Writer};
use crate::program::bir::{Command, Local, Op, Trap, TypeId};

/// One of the routines that a call may run, with the test that chooses it. The last needs none.
pub(super) struct Case {
    pub test: String,
    pub callee: Key,
}

impl From<Key> for Case {
    fn from(callee: Key) -> Self {
        Self { test: String::new(), callee }
    }
}

impl Writer<'_> {
    /// The variable that says where a routine returns to, unless that is always the same.
    pub fn back(&mut self, key: Key) -> Option<String> {
        let node = NodeIndex::new(self.plan.index(key));
        let callers = self.visibility.calls.edges_directed(node, Incoming).count();
        let is_root = !key.is_inside && self.plan.roots.contains(&key.id);
        (self.plan.is_trap_handler(key.id) || callers + usize::from(is_root) > 1)
            .then(|| self.variable(key, "back"))
    }

    /// The statements that enter a routine, which will return to a label.
    pub fn entering(&mut self, callee: Key, arguments: &[String], label: &str) -> String {
        let (index, mut statements) = (self.plan.index(callee), Vec::new());
        self.returns[index].push(label.to_owned());
        let live = self.plan.routines[&callee].live.before(0);
        let given =
            live.iter().filter_map(|&local| Some((local, arguments.get(local.index())?.clone())));
        let mut given: Vec<_> = given.collect();
        // A routine that calls itself may pass its parameters in another order.
        let is_recursive = callee == self.key;
        for (local, value) in given.iter_mut().filter(|_| is_recursive) {
            let copy = self.variable(callee, &format!("next{}", local.0));
            statements.push(format!("{copy} = {}", std::mem::replace(value, copy.clone())));
        }
        for (local, value) in given {
            statements.push(format!("{} = {value}", self.local(callee, local)));
        }
        let number = self.returns[index].len();
        statements.extend(self.back(callee).map(|back| format!("{back} = {number}")));
        statements.push(format!("goto {}", self.name(callee)));
        statements.join("; ")
    }

    /// Gives whether something may have been thrown.
    pub fn call(&mut self, cases: &[Case], arguments: &[String], live: &[Local]) -> bool {
        let caller = self.plan.index(self.key);
        let callees: Vec<_> = cases.iter().map(|case| self.plan.index(case.callee)).collect();
        let group = self.visibility.groups.iter().find(|group| group.contains(&caller));
        let clobbers_locals = |callee: &usize| {
            self.visibility.pauses[*callee]
                || self.hands_over(*callee)
                || group.is_some_and(|group| group.contains(callee))
        };
        let saved = if callees.iter().any(clobbers_locals) { self.save(live) } else { Vec::new() };
        let label = self.new_label();
        for (at, Case { test, callee }) in cases.iter().enumerate() {
            let entering = match self.processes.get_index_of(callee) {
                Some(process) => self.hand_over(process, arguments, &label),
                None => self.entering(*callee, arguments, &label),
            };
            if at + 1 < cases.len() { self.when(test, entering) } else { self.say(entering) }
        }
        for &Case { callee, .. } in cases {
            if self.is_inline(callee) {
                self.write_inline(callee);
            }
        }
        self.put_label(&label);
        self.restore(&saved);
        callees.iter().any(|&callee| self.visibility.throws[callee])
    }

    /// `call` or `dispatch`.
    pub fn invoke(&mut self, at: usize, command: &Command, arguments: &[String]) {
        let receiver = arguments.first().map_or("", String::as_str);
        let case = |(callee, types): (Key, Vec<TypeId>)| Case {
            test: self.heap.is_among(receiver, |ty| types.contains(&ty)),
            callee,
        };
        let cases = self.plan.cases(self.key, at).into_iter().map(case);
        // A visible atomic call and the arrival at a mark just after it are one step.
        let (direct, others): (Vec<_>, Vec<_>) = cases
            .partition(|case| self.visibility.is_atomic_point(case.callee) && self.is_mark(at + 1));
        let (live, later) = (self.live().during(self.code(), at), self.new_label());
        let is_split = !direct.is_empty() && !others.is_empty();
        if is_split {
            let tests: Vec<_> = others.iter().map(|case| &*case.test).collect();
            self.when(tests.join(" || "), format!("goto {later}"));
        } else if direct.is_empty() && others.is_empty() {
            self.refuse("a method without a case for its receiver");
        }
        let sides = [(direct, true), (others, false)];
        for (cases, is_direct) in sides.into_iter().filter(|(cases, _)| !cases.is_empty()) {
            if is_split && !is_direct {
                self.put_label(&later);
            }
            if self.call(&cases, arguments, &live) {
                let unwind = self.stub(Stub::Unwind(command.catch));
                self.when("thrown != 0", unwind);
            }
            if let Some(to) = command.to.filter(|_| self.plan.matters(self.key.id, command.to)) {
                let to = self.local(self.key, to);
                self.say(format!("{to} = returned"));
            }
            if is_direct {
                self.say(format!("goto {}_stands", self.label(at + 1)));
            }
        }
    }

    pub fn is_mark(&self, at: usize) -> bool {
        self.code().commands.get(at).is_some_and(|command| matches!(command.op, Op::Mark(..)))
    }

    /// A jump to it.
    pub fn stub(&mut self, stub: Stub) -> String {
        let (at, _) = self.stubs.insert_full(stub);
        format!("goto {}_throws{at}", self.name(self.key))
    }

    /// The statements for a command that traps.
    pub fn raise(&mut self, trap: Trap, command: &Command, arguments: &[String]) -> String {
        let Some(callee) = self.plan.trap_handler(self.key, trap) else {
            return self.refusal("a trap without a procedure");
        };
        let live = self.plan.routines[&callee].live.before(0);
        let assign = |&local: &Local| {
            format!("{} = {}; ", self.local(callee, local), arguments[local.index()])
        };
        live.iter().map(assign).collect::<String>() + &self.stub(Stub::Trap(trap, command.catch))
    }

    pub fn write_stubs(&mut self) {
        let (liveness, code) = (self.live(), self.code());
        let handlers =
            |catch: Option<u32>| catch.map_or(&[][..], |catch| &code.catches[catch as usize]);
        for at in 0.. {
            let Some(&stub) = self.stubs.get_index(at) else { return self.stubs.clear() };
            self.put_label(&format!("{}_throws{at}", self.name(self.key)));
            let last = match stub {
                Stub::Trap(trap, catch) => {
                    let mut live = IndexSet::new();
                    for handler in handlers(catch) {
                        let needed = liveness.before(handler.target as usize).iter().copied();
                        live.extend(needed.filter(|&local| local != handler.to));
                    }
                    let case = self.plan.trap_handler(self.key, trap).map(Case::from);
                    self.call(case.as_slice(), &[], &Vec::from_iter(live));
                    self.stub(Stub::Unwind(catch))
                }
                Stub::Unwind(catch) => {
                    for handler in handlers(catch) {
                        let test =
                            handler.ty.map_or("true".to_owned(), |ty| self.heap.is("thrown", ty));
                        let (to, target) =
                            (self.local(self.key, handler.to), self.label(handler.target as usize));
                        self.when(test, format!("{to} = thrown; thrown = 0; goto {target}"));
                    }
                    format!("goto {}_exit", self.name(self.key))
                }
            };
            self.say(last);
        }
    }

    /// Comes when all its callers have been written.
    pub fn write_exit(&mut self, key: Key) {
        self.put_label(&format!("{}_exit", self.name(key)));
        let labels = std::mem::take(&mut self.returns[self.plan.index(key)]);
        let back = self.back(key).unwrap_or_default();
        self.jump_back(&back, &labels);
    }

    /// To the label whose position, from one, is in a variable.
    pub fn jump_back(&mut self, variable: &str, labels: &[String]) {
        let option = |(label, at)| format!("\n    :: {variable} == {at} -> goto {label}");
        let options = labels.iter().zip(1..).map(option);
        match labels {
            [] => self.say("goto stopped"),
            [only] => self.say(format!("goto {only}")),
            _ => self.say(format!("if{}\n    fi", options.collect::<String>())),
        }
    }
}
