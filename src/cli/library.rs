//! Lists the standard library, or shows one of its definitions.

use serde::Serialize;

use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::source::Span;
use crate::driver::Compiler;
use crate::syntax::claims::Claim;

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
        let (tree, text) = (&module.tree, |span: Span| compiler.sources.text(span).to_owned());
        let abstractions =
            tree.abstractions.iter().map(|a| ("abstraction", &a.name, a.signature(), a.span));
        let models = tree.models.iter().map(|m| ("model", &m.name, m.name.span, m.span));
        let domains = tree.domains.iter().map(|d| ("domain", &d.name, d.signature(), d.span));
        let typestates = tree.claims.iter().filter_map(|claim| match claim {
            Claim::Typestate(typestate) => {
                Some(("typestate", &typestate.name, typestate.name.span, typestate.span))
            }
            _ => None,
        });
        entries.extend(abstractions.chain(domains).chain(models).chain(typestates).map(
            |(kind, name, signature, span)| Entry {
                kind,
                name: name.text.clone(),
                signature: text(signature),
                doc: tree.doc(span).unwrap_or_default().to_owned(),
                source: text(span),
            },
        ));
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
