//! What the fuzzer in `fuzz/` calls. Any bytes may come, and nothing may panic or hang.

use std::path::Path;
use std::time::Duration;

use crate::base::diagnostic::{Diagnostics, Renderer};
use crate::base::source::{Source, Sources};
use crate::driver::{Compiler, Options};
use crate::program::{bir, java};
use crate::syntax;

/// Parses and formats a `.basl`, `.spad` or `.prop` text. Gives whether it is well formed.
pub fn syntax(path: &Path, bytes: &[u8]) -> bool {
    let Ok(source) = Source::decode(path, bytes.to_vec()) else { return false };
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let file = sources.add(source);
    let edits = syntax::format(&sources, file, &mut diagnostics);
    show_one(&diagnostics, &sources);
    edits.map(|edits| sources.get(file).edited(&edits)).is_some()
}

/// Checks the types in such a file.
pub fn meaning(path: &Path) {
    let mut compiler =
        Compiler::new(Options { timeout: Duration::from_secs(1), ..Options::default() });
    compiler.load(path);
    show_one(&compiler.diagnostics, &compiler.sources);
}

/// Showing all would take most of the time.
fn show_one(diagnostics: &Diagnostics, sources: &Sources) {
    diagnostics.in_order(sources).last().map(|last| Renderer::new(sources, false).full(last));
}

/// A model that is read must be written in a form that reads the same.
pub fn model(bytes: &[u8]) {
    let Ok(source) = Source::decode(Path::new("fuzzed.bir"), bytes.to_vec()) else { return };
    let mut sources = Sources::default();
    let file = sources.add(source);
    match bir::parse(sources.get(file).text(), file) {
        Ok(model) => {
            let text = model.to_string();
            assert_eq!(bir::parse(&text, file).map(|again| again.to_string()).ok(), Some(text));
        }
        Err(error) => drop(Renderer::new(&sources, false).full(&error)),
    }
}

/// Lowers each method of a class file.
pub fn class(bytes: &[u8]) {
    java::lift_every_method(bytes.to_vec());
}
