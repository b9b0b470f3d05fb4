//! Calls, returns and throws. A procedure is written once, and reached by `goto`.

use indexmap::IndexMap;
use petgraph::Direction::Incoming;
use petgraph::graph::NodeIndex;

use super::plan::Key;
use super::writer::{Stub, Writer};
use crate::program::bir::{Command, Local, Op, Trap, TypeId};

/// Some routines of which one is called.
pub(super) struct Call<'c> {
    /// Each with the test that chooses it, which the last does not need.
    pub cases: Vec<(String, Key)>,
    pub arguments: &'c [String],
    pub live: &'c [Local],
}

impl Writer<'_> {
    /// The variable that says where a routine returns to, unless that is always the same.
    pub(super) fn back(&mut self, key: Key) -> Option<String> {
        let callers =
            self.visibility.calls.edges_directed(NodeIndex::new(self.index(key)), Incoming).count();
        let is_root = !key.1 && self.plan.roots.contains(&key.0);
        let is_trap = self.plan.model.traps.iter().any(|&(_, handler)| handler == key.0);
        (is_trap || callers + usize::from(is_root) > 1).then(|| self.variable(key, "back"))
    }

    /// The statements that enter a routine, which will return to a label.
    pub(super) fn entering(&mut self, callee: Key, arguments: &[String], label: &str) -> String {
        let (index, mut statements) = (self.index(callee), Vec::new());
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
        statements.extend(
            given
                .into_iter()
                .map(|(local, value)| format!("{} = {value}", self.local(callee, local))),
        );
        statements.extend(
            self.back(callee).map(|back| format!("{back} = {}", self.returns[index].len())),
        );
        statements.push(format!("goto {}", self.name(callee)));
        statements.join("; ")
    }

    /// Gives whether something may have been thrown.
    pub(super) fn call(&mut self, Call { cases, arguments, live }: Call) -> bool {
        let (caller, callees) =
            (self.index(self.key), cases.iter().map(|case| self.index(case.1)).collect::<Vec<_>>());
        let group = self.visibility.groups.iter().find(|group| group.contains(&caller));
        let disturbs = |callee: &usize| {
            self.visibility.pauses[*callee]
                || self.hands_over(*callee)
                || group.is_some_and(|group| group.contains(callee))
        };
        let saved = if callees.iter().any(disturbs) { self.save(live) } else { Vec::new() };
        let label = self.new_label();
        for (at, (test, callee)) in cases.iter().enumerate() {
            let entering = match self.processes.get_index_of(callee) {
                Some(process) => self.handing_over(process, arguments, &label),
                None => self.entering(*callee, arguments, &label),
            };
            if at + 1 < cases.len() { self.when(test, entering) } else { self.say(entering) }
        }
        for &(_, callee) in &cases {
            if self.is_inline(callee) {
                self.write_inline(callee);
            }
        }
        self.put_label(&label);
        self.restore(&saved);
        callees.iter().any(|&callee| self.visibility.throws[callee])
    }

    /// `call` or `dispatch`.
    pub(super) fn invoke(&mut self, at: usize, command: &Command, arguments: &[String]) {
        let (id, code) = (self.key.0, &self.plan.model[self.key.0].code);
        let mut types = IndexMap::<Key, Vec<Option<TypeId>>>::new();
        self.plan
            .cases(self.key, at)
            .into_iter()
            .for_each(|(ty, callee)| types.entry(callee).or_default().push(ty));
        let receiver = arguments.first().map_or("", String::as_str);
        let test =
            |all: &[Option<TypeId>]| self.heap.is_among(receiver, |ty| all.contains(&Some(ty)));
        let cases = types.iter().map(|(&callee, all)| (test(all), callee));
        // A visible atomic call and the arrival at a mark just after it are one step.
        let is_direct = |&(_, callee): &(String, Key)| {
            self.visibility.is_atomic_point(callee) && self.is_mark(at + 1)
        };
        let (direct, others): (Vec<_>, Vec<_>) = cases.partition(is_direct);
        let (live, later) = (self.plan.routines[&self.key].live.during(code, at), self.new_label());
        let is_split = !direct.is_empty() && !others.is_empty();
        if is_split {
            let tests: Vec<_> = others.iter().map(|(test, _)| test.as_str()).collect();
            self.when(tests.join(" || "), format!("goto {later}"));
        } else if types.is_empty() {
            let refusal = self.refuse("a method without a case for its receiver");
            self.say(refusal);
        }
        for (cases, is_direct) in
            [(direct, true), (others, false)].into_iter().filter(|(cases, _)| !cases.is_empty())
        {
            if is_split && !is_direct {
                self.put_label(&later);
            }
            if self.call(Call { cases, arguments, live: &live }) {
                let unwind = self.stub(Stub::Unwind(command.catch));
                self.when("thrown != 0", unwind);
            }
            if let Some(to) = command.to.filter(|_| self.plan.matters(id, command.to)) {
                let to = self.local(self.key, to);
                self.say(format!("{to} = returned"));
            }
            if is_direct {
                self.say(format!("goto {}_stands", self.label(at + 1)));
            }
        }
    }

    pub(super) fn is_mark(&self, at: usize) -> bool {
        self.plan.model[self.key.0]
            .code
            .commands
            .get(at)
            .is_some_and(|command| matches!(command.op, Op::Mark(..)))
    }

    /// A jump to it.
    pub(super) fn stub(&mut self, stub: Stub) -> String {
        let (at, _) = self.stubs.insert_full(stub);
        format!("goto {}_throws{at}", self.name(self.key))
    }

    /// The statements for a command that traps.
    pub(super) fn spring(
        &mut self,
        trap: Trap,
        command: &Command,
        arguments: Vec<String>,
    ) -> String {
        let Some(procedure) = self.plan.model.trap(trap) else {
            return self.refuse("a trap without a procedure");
        };
        let callee = (procedure, self.plan.is_closed(self.key));
        let live = self.plan.routines[&callee].live.before(0);
        let given: String = live
            .iter()
            .map(|&local| format!("{} = {}; ", self.local(callee, local), arguments[local.index()]))
            .collect();
        given + &self.stub(Stub::Spring(trap, command.catch))
    }

    pub(super) fn write_stubs(&mut self) {
        let (routine, code) = (&self.plan.routines[&self.key], &self.plan.model[self.key.0].code);
        let handlers =
            |catch: Option<u32>| catch.map_or(&[][..], |catch| &code.catches[catch as usize]);
        for at in 0.. {
            let Some(&stub) = self.stubs.get_index(at) else { return self.stubs.clear() };
            self.put_label(&format!("{}_throws{at}", self.name(self.key)));
            let last = match stub {
                Stub::Spring(trap, catch) => {
                    let needs = |handler: &crate::program::bir::Handler| {
                        routine
                            .live
                            .before(handler.target as usize)
                            .iter()
                            .copied()
                            .filter(|&local| local != handler.to)
                            .collect::<Vec<_>>()
                    };
                    let live: indexmap::IndexSet<_> =
                        handlers(catch).iter().flat_map(needs).collect();
                    let callee = self
                        .plan
                        .model
                        .trap(trap)
                        .map(|id| (String::new(), (id, self.plan.is_closed(self.key))));
                    self.call(Call {
                        cases: callee.into_iter().collect(),
                        arguments: &[],
                        live: &Vec::from_iter(live),
                    });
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
    pub(super) fn write_exit(&mut self, key: Key) {
        self.put_label(&format!("{}_exit", self.name(key)));
        let labels =
            std::mem::take(&mut self.returns[self.plan.routines.get_index_of(&key).unwrap_or(0)]);
        let back = self.back(key).unwrap_or_default();
        self.jump_back(&back, &labels);
    }

    /// To the label whose position, from one, is in a variable.
    pub(super) fn jump_back(&mut self, variable: &str, labels: &[String]) {
        let options = labels
            .iter()
            .zip(1..)
            .map(|(label, at)| format!("\n    :: {variable} == {at} -> goto {label}"));
        match labels {
            [] => self.say("goto stopped"),
            [only] => self.say(format!("goto {only}")),
            _ => self.say(format!("if{}\n    fi", options.collect::<String>())),
        }
    }
}
