//! Lists the standard library, or shows one of its definitions.

use serde::Serialize;

use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::driver::Compiler;
use crate::driver::doc::definitions;

#[derive(Serialize)]
pub(super) struct Entry {
    pub kind: &'static str,
    pub name: String,
    pub signature: String,
    pub doc: String,
    pub source: String,
}

/// Every definition, or those with this name.
pub(super) fn entries(compiler: &mut Compiler, wanted: Option<&str>) -> Vec<Entry> {
    let mut entries = Vec::new();
    for module in compiler.standard_library().modules {
        entries.extend(definitions(&module.tree, &compiler.sources).into_iter().map(|written| {
            Entry {
                kind: written.kind.keyword(),
                name: written.name.text,
                signature: written.signature,
                doc: written.doc.unwrap_or_default(),
                source: written.source.unwrap_or_default(),
            }
        }));
    }
    let Some(wanted) = wanted else { return entries };
    if entries.iter().all(|entry| entry.name != wanted) {
        let error =
            Diagnostic::new(Code::Usage, format!("the standard library has no {}", quoted(wanted)));
        let names = entries.iter().map(|entry| &*entry.name);
        compiler.diagnostics.push(error.suggest(wanted, names, "`basl library` lists it all"));
    }
    entries.retain(|entry| entry.name == wanted);
    entries
}
