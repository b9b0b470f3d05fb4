//! The text so far, and the names of things in it.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use super::{Cause, Heap, Hole, Key, Plan, Visibility, Wait, spelt};
use crate::program::bir::{Code, GlobalId, Liveness, Local, Operand, ProcId, Trap};

/// Code that several commands of a routine jump to. Each is for one list of handlers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Stub {
    Unwind(Option<u32>),
    Trap(Trap, Option<u32>),
}

pub(super) struct Writer<'p> {
    pub plan: &'p Plan<'p>,
    pub heap: &'p Heap<'p>,
    pub visibility: Visibility<'p>,
    pub body: String,
    /// The routine that is being written, and the command if it is at one.
    pub key: Key,
    pub at: Option<usize>,
    pub stubs: IndexSet<Stub>,
    pub variables: IndexSet<String>,
    /// For each routine, the labels that it returns to, and the most that it saves at once.
    pub returns: Vec<Vec<String>>,
    pub saves: Vec<usize>,
    /// What threads stand at, numbered from one: each way to wait with its blockers, and each mark.
    pub stands: IndexMap<String, Stand>,
    pub most_arguments: usize,
    /// The labels that the check for a cycle returns to.
    pub checks: Vec<String>,
    pub points: FxHashSet<(ProcId, usize)>,
    pub holes: Vec<Hole>,
    /// The routines of which each call runs in a process of its own.
    pub processes: IndexSet<Key>,
    labels: usize,
}

/// What a thread can stand at while others move.
pub(super) enum Stand {
    /// Of the thread `t`.
    Wait(Wait),
    Marks(ProcId, usize),
}

/// Only letters, digits and underscores, so that a name stays a name.
fn identifier(name: &str) -> String {
    let letters = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' });
    let kept: String = letters.take(40).collect();
    let words: Vec<_> = kept.split('_').filter(|word| !word.is_empty()).collect();
    let joined = words.join("_");
    let has_letter_first = joined.starts_with(|c: char| c.is_ascii_alphabetic());
    if has_letter_first { joined } else { format!("v{joined}") }
}

/// Without its package.
fn member(name: &str) -> String {
    identifier(name.rmatch_indices('.').nth(1).map_or(name, |(dot, _)| &name[dot + 1..]))
}

/// Nothing in a text may end the comment, or the line.
pub(super) fn comment(text: &str) -> String {
    let safe = |c| if (' '..='~').contains(&c) && !"*\\?".contains(c) { c } else { '_' };
    format!("/* {} */", text.chars().map(safe).take(200).collect::<String>())
}

impl<'p> Writer<'p> {
    pub fn new(plan: &'p Plan<'p>, heap: &'p Heap<'p>) -> Self {
        let (body, stubs, variables, stands, checks, points, holes) = Default::default();
        let visibility = Visibility::new(plan);
        Self {
            plan,
            heap,
            processes: super::apart::processes(plan, &visibility),
            visibility,
            body,
            key: Key::root(plan.model.start),
            at: None,
            stubs,
            variables,
            returns: vec![Vec::new(); plan.routines.len()],
            saves: vec![0; plan.routines.len()],
            stands,
            most_arguments: 1,
            checks,
            points,
            holes,
            labels: 0,
        }
    }

    pub fn say(&mut self, statement: impl AsRef<str>) {
        self.body.extend(["    ", statement.as_ref(), ";\n"]);
    }

    pub fn when(&mut self, test: impl AsRef<str>, then: impl AsRef<str>) {
        self.say(format!("if :: {} -> {} :: else fi", test.as_ref(), then.as_ref()));
    }

    pub fn put_label(&mut self, label: &str) {
        self.body.extend([label, ":\n"]);
    }

    /// Of the current routine.
    pub fn code(&self) -> &'p Code {
        &self.plan.model[self.key.id].code
    }

    pub fn live(&self) -> &'p Liveness {
        &self.plan.routines[&self.key].live
    }

    pub fn name(&self, key: Key) -> String {
        format!("{}_p{}", member(&self.plan.model[key.id].name), self.plan.index(key))
    }

    /// Of a command of the current routine.
    pub fn label(&self, at: usize) -> String {
        format!("{}_at{at}", self.name(self.key))
    }

    pub fn new_label(&mut self) -> String {
        self.labels += 1;
        format!("on{}", self.labels)
    }

    pub fn variable(&mut self, key: Key, name: &str) -> String {
        let name = format!("{}_{name}", self.name(key));
        self.variables.insert(name.clone());
        name
    }

    pub fn local(&mut self, key: Key, local: Local) -> String {
        let name = self.plan.model[key.id].code.locals[local.index()].name.as_deref();
        self.variable(key, &format!("{}_{}", name.map_or("t".to_owned(), identifier), local.0))
    }

    pub fn global(&self, global: GlobalId) -> String {
        format!("{}_g{}", member(&self.plan.model[global].name), global.0)
    }

    pub fn once(&self, id: ProcId) -> String {
        format!("{}_once{}", member(&self.plan.model[id].name), id.0)
    }

    /// One that is no word is never needed.
    pub fn literal(&self, literal: Operand) -> String {
        spelt(self.heap.value(literal).unwrap_or(0))
    }

    pub fn operand(&mut self, operand: Operand) -> String {
        match operand.local() {
            Some(local) if self.plan.matters(self.key.id, Some(local)) => {
                self.local(self.key, local)
            }
            _ => self.literal(operand),
        }
    }

    /// The number by which a trail names a hole at the current command.
    pub fn hole(&mut self, cause: Cause) -> usize {
        self.holes.push(Hole { cause, command: self.at.map(|at| (self.key.id, at)) });
        self.holes.len() - 1
    }

    /// A statement that ends the run, since Promela cannot express `what`.
    pub fn refusal(&mut self, what: &'static str) -> String {
        format!("LEAVE({}) {}", self.hole(Cause::Inexpressible(what)), comment(what))
    }

    pub fn refuse(&mut self, what: &'static str) {
        let refusal = self.refusal(what);
        self.say(refusal);
    }

    pub fn refuse_if(&mut self, test: impl AsRef<str>, what: &'static str) {
        let refusal = self.refusal(what);
        self.when(test, refusal);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_break_the_text() {
        assert_eq!(member("org.shop.Cart$1.<init>"), "Cart_1_init");
        assert_eq!(identifier("9 é"), "v9");
        assert_eq!(comment("a */\nb\\"), "/* a _/_b_ */");
    }
}
