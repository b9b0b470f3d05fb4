//! The method that is being lowered, and what is known of its locals without an analysis.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::program::bir::{Code, Command, Op, Operand};
use crate::program::java::link::protocol::Hook;
use crate::program::java::link::{Eagerness, Variant};
use crate::program::java::{Class, MethodRef, Name, Origin};

/// Where some IR comes from. The default is for code that the linker has made up.
#[derive(Default)]
pub struct Context {
    pub class: Option<Rc<Class>>,
    /// A class that needs no initialising while this code runs.
    pub initialised: Option<Name>,
    /// The JDK's classes are initialised by their own methods, so that a stub initialises nothing.
    pub initialises: Option<Rc<Class>>,
    pub variant: Variant,
    pub eagerness: Eagerness,
    pub has_receiver: bool,
    /// A patch that runs before it.
    pub before: Option<MethodRef>,
    /// What its calls mean for a typestate, by their positions.
    pub hooks: FxHashMap<usize, Hook>,
}

/// Where the value of a local comes from, if it is assigned in one place only.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Unassigned,
    Command(usize),
    Caught,
    Receiver,
    Other,
}

pub(super) struct Body<'b> {
    code: &'b Code,
    pub context: &'b Context,
    sources: Vec<Source>,
    /// The one that is being lowered.
    pub command: &'b Command,
    pub eagerness: Eagerness,
    /// What it has become so far.
    pub out: SmallVec<[Command; 2]>,
}

impl<'b> Body<'b> {
    pub fn new(code: &'b Code, context: &'b Context) -> Self {
        let mut sources = vec![Source::Unassigned; code.locals.len()];
        sources[..code.parameters].fill(Source::Other);
        if context.has_receiver
            && let Some(first) = sources.first_mut()
        {
            *first = Source::Receiver;
        }
        let caught = code.catches.iter().flatten().map(|handler| (handler.to, Source::Caught));
        let commands = code.commands.iter().enumerate();
        let assigned =
            commands.filter_map(|(at, command)| Some((command.to?, Source::Command(at))));
        for (local, source) in caught.chain(assigned) {
            let known = &mut sources[local.index()];
            *known =
                if [Source::Unassigned, source].contains(known) { source } else { Source::Other };
        }
        let (command, eagerness) = (&code.commands[0], context.eagerness);
        Self { code, context, sources, command, eagerness, out: SmallVec::new() }
    }

    /// Adds the command that gives the result, if there is one.
    pub fn give(&mut self, op: impl Into<Op>, operands: &[Operand]) {
        self.out.push(Command::new(self.command.to, op, operands));
    }

    pub fn effect(&mut self, op: impl Into<Op>, operands: &[Operand]) {
        self.out.push(Command::new(None, op, operands));
    }

    pub fn is_users(&self) -> bool {
        self.context.class.as_ref().is_some_and(|class| class.origin == Origin::User)
    }

    /// Looks through a few copies.
    fn source(&self, mut operand: Operand) -> Source {
        for _ in 0..4 {
            match operand.local().map_or(Source::Other, |local| self.sources[local.index()]) {
                Source::Command(at) if self.code.commands[at].op == Op::Copy => {
                    operand = self.code.commands[at].operands[0]
                }
                source => return source,
            }
        }
        Source::Other
    }

    /// The one operation that gives an operand its value.
    pub fn producer(&self, operand: Operand) -> Option<&'b Op> {
        let Source::Command(at) = self.source(operand) else { return None };
        Some(&self.code.commands[at].op)
    }

    pub fn is_caught(&self, operand: Operand) -> bool {
        self.source(operand) == Source::Caught
    }

    pub fn may_be_null(&self, operand: Operand) -> bool {
        !matches!(operand, Operand::Constant(_))
            && self.source(operand) != Source::Receiver
            && !matches!(self.producer(operand), Some(Op::New(_)))
    }

    /// The commands that read what the current one gives.
    pub fn readers(&self) -> impl Iterator<Item = &Command> {
        let reads = |reader: &&Command| reader.reads().any(|local| Some(local) == self.command.to);
        self.code.commands.iter().filter(reads)
    }
}
