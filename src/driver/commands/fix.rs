//! Rewrites a file in place: its refuted rules and blocks, if that gives a file that is proved, or its layout.

use std::path::Path;

use super::derive::{Derived, Progress};
use crate::abstraction::{Scope, Unsound};
use crate::base::diagnostic::{Code, Diagnostic, Verdict};
use crate::base::files;
use crate::base::source::{Edit, FileId, MAX_FILE_BYTES, Source};
use crate::domain::{Block, Origin, Role};
use crate::driver::{Compiler, Unit};
use crate::syntax;

/// What `fix` has rewritten in a file.
#[derive(Default)]
pub(crate) struct Mended {
    /// The cells and the blocks that were wrong.
    pub unsound: Vec<Unsound>,
    pub blocks: Vec<Derived>,
}

impl Compiler {
    /// What is written in a unit and refuted, and the edits that mend it.
    pub fn refute(&mut self, unit: &Unit) -> (Vec<Unsound>, Vec<Edit>) {
        let (mut unsound, mut repairs) = (Vec::new(), Vec::new());
        for judgement in unit.abstractions.iter().filter_map(|a| self.judge(a, Scope::Claims)) {
            unsound.extend(judgement.unsound);
            repairs.extend(judgement.repairs);
        }
        unsound.extend(self.prove_domains(unit.file, &unit.domains, self.selection()));
        repairs.sort_by_key(|edit| edit.span);
        (unsound, repairs)
    }

    /// The diagnostics are those of the file as it is left.
    pub fn fix(&mut self, path: &Path, progress: Progress) -> Mended {
        let earlier = std::mem::take(&mut self.diagnostics);
        let mended = self.try_to_fix(path, progress).unwrap_or_default();
        self.diagnostics.absorb(earlier);
        mended
    }

    /// Tells whether the file's layout was not the standard one.
    pub fn format(&mut self, path: &Path, only_check: bool) -> Option<bool> {
        let file = self.read(path);
        let file = self.report(file)?;
        let edits = syntax::format(&self.sources, file, &mut self.diagnostics)?;
        let Some(first) = edits.first() else { return Some(false) };
        let source = self.sources.get(file);
        let bytes = source.edited(&edits);
        let outcome = if only_check {
            let error = Diagnostic::new(
                Code::Unformatted,
                format!("{} is not formatted", files::named(path)),
            );
            Err(error
                .at(first.span.start(), "from here on")
                .help("run `basl fmt` without `--check`"))
        } else if bytes.len() > MAX_FILE_BYTES {
            let message =
                format!("{} would be past the limit on size once formatted", files::named(path));
            Err(Diagnostic::new(Code::PastLimit, message)
                .about(path)
                .help("split it into several files"))
        } else {
            self.shelf.forget(path);
            replace_if_unchanged(path, source.bytes(), &bytes)
        };
        self.report(outcome).map(|()| true)
    }

    fn try_to_fix(&mut self, path: &Path, progress: Progress) -> Option<Mended> {
        let unit = self.load(path)?;
        let (mut unsound, mut repairs) = self.refute(&unit);
        let header = |found: &Unsound| {
            let is_it = |block: &&Block| {
                block.role != Role::Meaning
                    && block.name == found.operation
                    && unit.domains.carriers[block.domain].name == found.abstraction
            };
            match unit.domains.blocks.iter().find(is_it)?.origin {
                Origin::Written(header) => Some((found.operation.clone(), header)),
                _ => None,
            }
        };
        let refuted =
            Vec::from_iter(indexmap::IndexSet::<_>::from_iter(unsound.iter().filter_map(header)));
        let (edits, blocks): (Vec<Vec<_>>, Vec<_>) =
            self.mend_blocks(unit.file, &refuted, progress).into_iter().unzip();
        let edits = edits.concat();
        let is_replaced = |found: &Unsound| {
            header(found).is_some_and(|(_, header)| {
                edits.iter().any(|edit: &Edit| edit.span.contains(header.start()))
            })
        };
        unsound.retain(|found| found.is_repaired || is_replaced(found));
        repairs.extend(edits);
        repairs.sort_by_key(|edit| edit.span);
        if repairs.is_empty() {
            return None;
        }
        // Errors that no rule can mend, such as a wrong `DEFAULT`, may remain.
        let is_mended = |_: &mut Self, _: &Unit, left: &[Unsound], repairs: &[Edit]| {
            let was_mended = |found: &Unsound| {
                blocks.iter().any(|block: &Derived| {
                    (&block.domain, &block.block) == (&found.abstraction, &found.operation)
                })
            };
            repairs.is_empty() && !left.iter().any(was_mended)
        };
        let before = std::mem::take(&mut self.diagnostics);
        let written = self.replace_if_proved(path, unit.file, &repairs, is_mended);
        if written.is_err() {
            self.diagnostics = before;
        }
        self.report(written).map(|()| Mended { unsound, blocks })
    }

    /// `is_good` is given what is still refuted after the edits, and the edits that would mend that.
    pub(super) fn replace_if_proved(
        &mut self,
        path: &Path,
        file: FileId,
        edits: &[Edit],
        is_good: impl Fn(&mut Self, &Unit, &[Unsound], &[Edit]) -> bool,
    ) -> Result<(), Diagnostic> {
        let bytes = self.sources.get(file).edited(edits);
        let source = Source::decode(path, bytes.clone()).ok();
        let unit = source.filter(|_| bytes.len() <= MAX_FILE_BYTES).and_then(|source| {
            let file = self.sources.add(source);
            self.load_files(&[file])
        });
        let is_sound = unit.is_some_and(|unit| {
            let (unsound, repairs) = self.refute(&unit);
            is_good(self, &unit, &unsound, &repairs)
        });
        self.shelf.forget(path);
        let message =
            format!("{} is left as it was: the new text was not proved", files::named(path));
        if self.deadline.has_passed() {
            let help = "allow more time with `--timeout SECONDS`";
            Err(Diagnostic::new(Code::TimedOut, message).about(path).help(help))
        } else if !is_sound || self.diagnostics.verdict() == Verdict::Error {
            let help = "correct the rules as the other diagnostics say, or delete them";
            Err(Diagnostic::new(Code::Undecided, message).about(path).help(help))
        } else {
            replace_if_unchanged(path, self.sources.get(file).bytes(), &bytes)
        }
    }
}

/// Proving takes time, in which an editor may have saved the file.
fn replace_if_unchanged(path: &Path, original: &[u8], mended: &[u8]) -> Result<(), Diagnostic> {
    let refusal = |problem: &str, help: &str| {
        let message = format!("{} {problem}", files::named(path));
        Err(Diagnostic::new(Code::CannotWrite, message).about(path).help(help))
    };
    if !path.is_file() {
        refusal("is not a regular file", "save it as one, and run basl on that")
    } else if files::read_up_to(path, original.len() + 1).is_ok_and(|now| now != original) {
        refusal("changed while basl worked on it", "run the command again")
    } else {
        files::write(path, mended)
    }
}
