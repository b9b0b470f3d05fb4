//! A file's definitions, each with its members.

use std::cmp::Reverse;

use gen_lsp_types::{DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, SymbolKind};

use super::Fallible;
use super::analysis::{Analysis, Declarations};
use super::index::Kind;
use super::workspace::Workspace;
use crate::base::source::Span;

fn symbol_kind(kind: Kind) -> Option<SymbolKind> {
    Some(match kind {
        Kind::Abstraction | Kind::Type => SymbolKind::Enum,
        Kind::Domain | Kind::Process => SymbolKind::Struct,
        Kind::Model | Kind::Typestate => SymbolKind::Class,
        Kind::Function | Kind::Operation => SymbolKind::Function,
        Kind::Token | Kind::State => SymbolKind::EnumMember,
        Kind::Field => SymbolKind::Field,
        Kind::Method => SymbolKind::Method,
        Kind::Block => SymbolKind::Operator,
        Kind::SharedVariable => SymbolKind::Variable,
        Kind::Action => SymbolKind::Event,
        Kind::Set => SymbolKind::Array,
        Kind::Predicate => SymbolKind::Boolean,
        Kind::Property => SymbolKind::Property,
        _ => return None,
    })
}

pub(super) fn symbols(
    workspace: &Workspace,
    asked: DocumentSymbolParams,
) -> Fallible<Option<DocumentSymbolResponse>> {
    let analysis = Analysis::of(workspace, &asked.text_document.uri)?;
    let (places, sources) = (analysis.places(), &analysis.compiler.sources);
    let declarations = Declarations::new(&analysis.program, sources);
    let names = analysis.index.occurrences.iter().filter(|name| name.is_declaration());
    let blocks = analysis.index.headers.iter().map(|&header| (header, Kind::Block));
    let entry = |(name, kind): (Span, Kind)| {
        let symbol_kind = symbol_kind(kind)?;
        let [extent, _] = if kind.is_listed() { [name; 2] } else { declarations.statement(name) };
        #[expect(deprecated, reason = "the structure has no default")]
        let symbol = DocumentSymbol {
            name: Vec::from_iter(sources.text(name).split_whitespace()).join(" "),
            kind: symbol_kind,
            range: places.range(extent),
            selection_range: places.range(name),
            detail: None,
            tags: None,
            deprecated: None,
            children: None,
        };
        Some(symbol)
    };
    let mut all =
        Vec::from_iter(names.map(|name| (name.span, name.kind)).chain(blocks).filter_map(entry));
    all.sort_by_key(|symbol| (symbol.range.start, Reverse(symbol.range.end)));
    let mut definitions: Vec<DocumentSymbol> = Vec::new();
    for symbol in all {
        match definitions.last_mut().filter(|outer| symbol.range.end <= outer.range.end) {
            Some(outer) => outer.children.get_or_insert_default().push(symbol),
            None => definitions.push(symbol),
        }
    }
    Ok(Some(definitions.into()))
}
