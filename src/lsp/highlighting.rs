//! Semantic tokens: the lexer's classes, with each name coloured by what it means.

use gen_lsp_types::{Position, SemanticToken, SemanticTokens, SemanticTokensParams};

use super::Fallible;
use super::analysis::Analysis;
use super::index::Kind;
use super::workspace::Workspace;
use crate::base::source::Span;
use crate::syntax::lexemes::{Class, Lexemes};

pub(super) const TYPES: [&str; 17] = [
    "keyword",
    "number",
    "string",
    "comment",
    "operator",
    "type",
    "enum",
    "struct",
    "class",
    "typeParameter",
    "parameter",
    "variable",
    "function",
    "enumMember",
    "property",
    "method",
    "event",
];
/// A token has a bit for each.
pub(super) const MODIFIERS: [&str; 2] = ["declaration", "defaultLibrary"];

fn of_class(class: Class) -> Option<&'static str> {
    Some(match class {
        Class::Keyword => "keyword",
        Class::Number => "number",
        Class::Text => "string",
        Class::Comment => "comment",
        Class::Operator => "operator",
        Class::Name => return None,
    })
}

fn of_kind(kind: Kind) -> &'static str {
    match kind {
        Kind::Import => "string",
        Kind::Abstraction => "enum",
        Kind::Domain | Kind::Process => "struct",
        Kind::Model | Kind::Typestate => "class",
        Kind::Type | Kind::Set => "type",
        Kind::TypeParameter => "typeParameter",
        Kind::Parameter => "parameter",
        Kind::Variable => "variable",
        Kind::Constant | Kind::Token | Kind::State => "enumMember",
        Kind::Function | Kind::Operation | Kind::Block | Kind::Predicate | Kind::Property => {
            "function"
        }
        Kind::Field | Kind::SharedVariable => "property",
        Kind::Method => "method",
        Kind::Keyword => "keyword",
        Kind::Action => "event",
    }
}

pub(super) fn tokens(
    workspace: &Workspace,
    asked: SemanticTokensParams,
) -> Fallible<Option<SemanticTokens>> {
    let analysis = Analysis::of(workspace, &asked.text_document.uri)?;
    let (places, sources) = (analysis.places(), &analysis.compiler.sources);
    let names = analysis.index.occurrences.iter().map(|name| {
        let is_standard =
            name.declaration.is_some_and(|declared| sources.get(declared.file).is_standard);
        (
            name.span,
            of_kind(name.kind),
            u32::from(name.is_declaration()) | u32::from(is_standard) << 1,
        )
    });
    let classes = Lexemes::new(sources, analysis.file).classes().into_iter();
    // A keyword may be a name, so the names come first, and the sort keeps them there.
    let mut all = Vec::from_iter(
        names.chain(classes.filter_map(|(span, class)| Some((span, of_class(class)?, 0)))),
    );
    all.sort_by_key(|(span, ..)| span.start());
    all.dedup_by(|(next, ..), (kept, ..)| next.range().start < kept.range().end);
    let (mut data, mut previous) = (Vec::new(), Position::default());
    for (span, name, token_modifiers_bitset) in all {
        let token_type =
            TYPES.iter().position(|known| *known == name).expect("it is listed") as u32;
        let mut offset = span.range().start;
        // Few editors take a token of several lines.
        for line in sources.text(span).split_inclusive('\n') {
            let range = places.range(Span::new(span.file, offset..offset + line.trim_end().len()));
            offset += line.len();
            let (start, length) = (range.start, range.end.character - range.start.character);
            let delta_line = start.line - previous.line;
            let delta_start =
                start.character - if delta_line == 0 { previous.character } else { 0 };
            if length > 0 {
                data.push(SemanticToken {
                    delta_line,
                    delta_start,
                    length,
                    token_type,
                    token_modifiers_bitset,
                });
                previous = start;
            }
        }
    }
    Ok(Some(SemanticTokens { result_id: None, data }))
}
