//! Keeps people's files from outputs whose names basl has chosen.

use std::path::Path;

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::files::{self, named};
use crate::base::source::Source;
use crate::codegen;

/// Enough for the mark, in any encoding.
const BEGINNING_BYTES: usize = 256;

/// Whether nothing is lost with what is at `path`: it is missing, empty, or generated.
pub(crate) fn check_replaceable(path: &Path) -> Result<(), Diagnostic> {
    if !path.is_file() {
        return Ok(());
    }
    let beginning = files::read_up_to(path, BEGINNING_BYTES)
        .map_err(|error| files::cannot_read(path, &error))?;
    let is_output = |found: Source| found.text().is_empty() || codegen::is_generated(found.text());
    if Source::decode(path, beginning).is_ok_and(is_output) {
        return Ok(());
    }
    let message = format!("{} would be replaced, and basl did not generate it", named(path));
    Err(Diagnostic::new(Code::CannotWrite, message)
        .about(path)
        .help("move or delete that file, or write to another folder"))
}
