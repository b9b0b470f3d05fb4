//! Writes the code of one instance anew, with labels for its jumps.

use super::tidy::original_name;
use super::{Note, Origin, Reduced, Source};
use crate::program::bir::{
    Builtin, Code, Command, Gap, Handler, Kind, Local, Op, Operand, ProcId, Procedure, Scalar,
};
use crate::program::flow::{Flow, Site};

/// The position of a command of the old code is a label too.
pub(super) type Label = u32;

pub(super) struct Body {
    pub code: Code,
    pub sources: Vec<Source>,
    places: Vec<Option<u32>>,
    nowhere: Option<Label>,
    line: u32,
    /// For the next command.
    notes: Vec<Note>,
    /// Whether a run that gets nowhere is left out, and not reported.
    pub drops_runs: bool,
}

/// A procedure whose calls name instances.
pub(super) struct Draft {
    pub procedure: Procedure,
    pub origin: Origin,
}

impl Body {
    /// With the locals of `old`, and no commands.
    pub fn new(old: &Code) -> Self {
        let (locals, parameters, result) = (old.locals.clone(), old.parameters, old.result);
        let code = Code { locals, parameters, result, ..Code::default() };
        let (places, line) = (vec![None; old.commands.len()], old.commands[0].line);
        Self {
            code,
            sources: Vec::new(),
            places,
            nowhere: None,
            line,
            notes: Vec::new(),
            drops_runs: false,
        }
    }

    /// For a procedure that stands for none.
    pub fn blank(parameters: &[Kind], result: Option<Kind>) -> Self {
        let (mut code, gap) = (Code::default(), Op::Gap(Gap::Unsupported, Gap::UNREACHABLE.into()));
        parameters.iter().for_each(|kind| _ = code.temporary(kind.scalar()));
        (code.parameters, code.result) = (parameters.len(), result.map(Kind::scalar));
        code.commands.push(Command::new(None, gap, &[]));
        Self::new(&code)
    }

    pub fn label(&mut self) -> Label {
        self.places.push(None);
        self.places.len() as Label - 1
    }

    pub fn place(&mut self, label: Label) {
        self.flush();
        self.places[label as usize] = Some(self.code.commands.len() as u32);
    }

    /// What follows stands for this command of the old code.
    pub fn begin(&mut self, at: usize, old: &Command) {
        self.place(at as Label);
        self.line = old.line;
    }

    /// Where no run can get. If one does, nothing is proved.
    pub fn nowhere(&mut self) -> Label {
        let label = self.nowhere.unwrap_or_else(|| self.label());
        *self.nowhere.insert(label)
    }

    pub fn push(&mut self, command: Command, source: Source) {
        self.code.commands.push(Command { line: self.line, ..command });
        self.sources.push(Source { notes: std::mem::take(&mut self.notes), ..source });
    }

    pub fn note(&mut self, note: Note) {
        self.notes.push(note);
    }

    /// Gives the notes a command of their own.
    pub fn flush(&mut self) {
        if !self.notes.is_empty() {
            let next = self.label();
            self.goto(next);
            self.place(next);
        }
    }

    /// Takes back the commands from a position on.
    pub fn truncate(&mut self, length: usize) {
        self.code.commands.truncate(length);
        self.sources.truncate(length);
    }

    /// All of the old code, which calls nothing.
    pub fn copy(&mut self, old: &Code) {
        for (at, command) in old.commands.iter().enumerate() {
            self.begin(at, command);
            self.push(command.clone(), Source::at(at));
        }
    }

    /// A command that only helps.
    pub fn help(&mut self, to: Option<Local>, op: impl Into<Op>, operands: &[Operand]) {
        self.push(Command::new(to, op, operands), Source::default());
    }

    pub fn compute(&mut self, scalar: Scalar, op: impl Into<Op>, operands: &[Operand]) -> Operand {
        let to = self.code.temporary(scalar);
        self.help(Some(to), op, operands);
        to.into()
    }

    /// The text says why nothing can be proved, and after a semicolon what to try.
    pub fn under_approximate(&mut self, text: &str) {
        self.help(None, Op::Gap(Gap::UnderApproximation, text.into()), &[]);
    }

    pub fn goto(&mut self, label: Label) {
        self.help(None, Op::Goto(label), &[]);
    }

    /// The handlers that may catch what a command throws, with new targets.
    pub fn catch(
        &mut self,
        flow: &Flow,
        site: Site,
        mut target: impl FnMut(&mut Self, u32) -> Label,
    ) -> Option<u32> {
        let all = flow.code(site.instance).handlers(flow.command(site)).iter().zip(0..);
        let possible = all.filter(|(_, position)| flow.step(site).handlers.contains(&position));
        let new: Vec<_> = possible
            .map(|(handler, _)| Handler { target: target(self, handler.target), ..*handler })
            .collect();
        (!new.is_empty()).then(|| {
            let known = self.code.catches.iter().position(|handlers| *handlers == new);
            known.unwrap_or_else(|| {
                self.code.catches.push(new);
                self.code.catches.len() - 1
            }) as u32
        })
    }

    pub fn close(&mut self, old: &Procedure) -> Procedure {
        if let Some(label) = self.nowhere {
            self.place(label);
            if self.drops_runs {
                self.help(None, Builtin::Assume, &[Operand::Int(0)]);
                self.goto(label);
            } else {
                self.help(None, Op::Gap(Gap::Unsupported, Gap::UNREACHABLE.into()), &[]);
            }
        }
        self.code.retarget(|label| self.places[label as usize].expect("every label has a place"));
        let (name, file, code) =
            (old.name.clone(), old.file.clone(), std::mem::take(&mut self.code));
        Procedure { name, file, code, ..*old }
    }

    /// The old code is that of a procedure of `from`.
    pub fn finish(mut self, from: &Reduced, id: ProcId) -> Draft {
        let (mut procedure, origin) = (self.close(&from.model[id]), &from.origins[id.index()]);
        for source in &mut self.sources {
            source.at = source.at.and_then(|at| origin.sources[at as usize].at);
        }
        procedure.name.truncate(original_name(&procedure.name).len());
        Draft { procedure, origin: Origin { id: origin.id, sources: self.sources } }
    }

    /// In the place of a draft, for none of whose commands it stands.
    pub fn finish_as(mut self, old: &Draft) -> Draft {
        let procedure = self.close(&old.procedure);
        Draft { procedure, origin: Origin { id: old.origin.id, sources: self.sources } }
    }
}

impl Source {
    pub fn at(at: usize) -> Self {
        Self { at: Some(at as u32), notes: Vec::new() }
    }
}
