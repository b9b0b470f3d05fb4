//! Rewrites a file in place: its unsound rules, if that gives a file that is proved, or its layout.

use std::path::Path;

use crate::abstraction::{Scope, Unsound};
use crate::base::diagnostic::{Code, Diagnostic, Verdict};
use crate::base::files;
use crate::base::source::{Edit, MAX_FILE_BYTES, Source};
use crate::driver::{Compiler, Unit};
use crate::syntax;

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

    /// Returns the cells that were mended. The diagnostics are those of the file as it is left.
    pub fn fix(&mut self, path: &Path) -> Vec<Unsound> {
        let earlier = std::mem::take(&mut self.diagnostics);
        let mended = self.try_to_fix(path).unwrap_or_default();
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

    fn try_to_fix(&mut self, path: &Path) -> Option<Vec<Unsound>> {
        let unit = self.load(path)?;
        let (mut unsound, repairs) = self.refute(&unit);
        unsound.retain(|cell| cell.is_repaired);
        if repairs.is_empty() {
            return None;
        }
        let bytes = self.sources.get(unit.file).edited(&repairs);
        let before = std::mem::take(&mut self.diagnostics);
        let written = self.prove_mended(path, &bytes).and_then(|()| {
            let original = self.sources.get(unit.file).bytes();
            replace_if_unchanged(path, original, &bytes)
        });
        if written.is_err() {
            self.diagnostics = before;
        }
        self.shelf.forget(path);
        self.report(written).map(|()| unsound)
    }

    /// Errors that no rule can mend, such as a wrong `DEFAULT`, may remain.
    fn prove_mended(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
        let source = Source::decode(path, bytes.to_vec()).ok();
        let unit = source.filter(|_| bytes.len() <= MAX_FILE_BYTES).and_then(|source| {
            let file = self.sources.add(source);
            self.load_files(&[file])
        });
        let is_sound = unit.is_some_and(|unit| self.refute(&unit).1.is_empty());
        let message = format!("{} is left as it was: its mend was not proved", files::named(path));
        if self.deadline.has_passed() {
            let help = "allow more time with `--timeout SECONDS`";
            Err(Diagnostic::new(Code::TimedOut, message).about(path).help(help))
        } else if !is_sound || self.diagnostics.verdict() == Verdict::Error {
            let help = "correct the rules as the other diagnostics say, or delete them";
            Err(Diagnostic::new(Code::Undecided, message).about(path).help(help))
        } else {
            Ok(())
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
