//! Rewrites the code of one instance, and records where each new command comes from.

use std::ops::{Deref, DerefMut};

use super::tidy::original_name;
use super::{Note, Origin, Reduced, Source};
use crate::program::bir::{
    Builtin, Code, CodeBuilder, Command, Gap, Handler, Label, Op, Operand, ProcId, Procedure,
};
use crate::program::flow::{Flow, Site};

/// A [`CodeBuilder`] whose commands are auxiliary, unless they are added by [`Body::push_for`].
pub(super) struct Body {
    builder: CodeBuilder,
    /// By command, as far as any has a source. One past the last command has the notes for the
    /// next.
    sources: Vec<Source>,
    unreachable: Option<Label>,
    /// Whether a run that gets to [`Body::unreachable`] is dropped, and not reported.
    pub drops_runs: bool,
}

/// A procedure whose calls name instances.
pub(super) struct Draft {
    pub procedure: Procedure,
    pub origin: Origin,
}

impl Deref for Body {
    type Target = CodeBuilder;

    fn deref(&self) -> &CodeBuilder {
        &self.builder
    }
}

impl DerefMut for Body {
    fn deref_mut(&mut self) -> &mut CodeBuilder {
        &mut self.builder
    }
}

impl Body {
    pub fn new(old: &Code) -> Self {
        let builder = CodeBuilder::replacing(old);
        Self { builder, sources: Vec::new(), unreachable: None, drops_runs: false }
    }

    /// What follows replaces this command of the old code.
    pub fn begin(&mut self, at: usize, old: &Command) {
        self.flush_notes();
        self.place(at as Label);
        self.line = old.line;
    }

    fn next_source(&mut self) -> &mut Source {
        let next = self.code.commands.len();
        self.sources.resize_with(next + 1, Source::default);
        &mut self.sources[next]
    }

    /// Adds the command that stands for the old one at a position.
    pub fn push_for(&mut self, at: usize, command: Command) {
        self.next_source().at = Some(at as u32);
        self.push(command);
    }

    /// Attaches a note to the next command. No label may be placed before that is added.
    pub fn note(&mut self, note: Note) {
        self.next_source().notes.push(note);
    }

    /// Gives the notes that wait a command of their own.
    pub fn flush_notes(&mut self) {
        if self.sources.len() > self.code.commands.len() {
            let next = self.label();
            self.goto(next);
            self.place(next);
        }
    }

    /// Where no run can get. If one does, nothing is proved.
    pub fn unreachable(&mut self) -> Label {
        *self.unreachable.get_or_insert_with(|| self.builder.label())
    }

    pub fn goto_unreachable(&mut self) {
        let label = self.unreachable();
        self.goto(label);
    }

    /// The handlers that may catch what a command throws, with new targets.
    pub fn catch_for(
        &mut self,
        flow: &Flow,
        site: Site,
        mut target: impl FnMut(&mut Self, u32) -> Label,
    ) -> Option<u32> {
        let handlers = (0..).zip(flow.code(site.instance).handlers(flow.command(site)));
        let possible = handlers
            .filter(|(position, _)| flow.step(site).handlers.contains(position))
            .map(|(_, handler)| Handler { target: target(self, handler.target), ..*handler })
            .collect();
        self.catch(possible)
    }

    /// The old code is that of a procedure of `from`.
    pub fn into_draft(mut self, from: &Reduced, id: ProcId) -> Draft {
        if let Some(label) = self.unreachable {
            self.place(label);
            if self.drops_runs {
                self.effect(Builtin::Assume, &[Operand::Int(0)]);
                self.goto(label);
            } else {
                self.effect(Op::Gap(Gap::Unsupported, Gap::UNREACHABLE.into()), &[]);
            }
        }
        let origin = &from.origins[id.index()];
        for source in &mut self.sources {
            source.at = source.at.and_then(|at| origin.sources[at as usize].at);
        }
        Draft::new(&from.model[id], self.builder, Origin { id: origin.id, sources: self.sources })
    }
}

impl Draft {
    /// Like `old`, with new code. The commands for which `origin` has no source are auxiliary.
    pub fn new(old: &Procedure, builder: CodeBuilder, mut origin: Origin) -> Self {
        let (name, code) = (original_name(&old.name).to_owned(), builder.finish());
        origin.sources.resize_with(code.commands.len(), Source::default);
        Self { procedure: Procedure { name, file: old.file.clone(), code, ..*old }, origin }
    }
}
