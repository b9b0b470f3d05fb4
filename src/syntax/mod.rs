//! From text to a syntax tree. Nothing here knows what a name or a type means.

pub(crate) mod ast;
mod builder;
mod errors;
mod lexer;
mod literal;
mod token;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, clippy::pedantic)]
    grammar,
    "/basl.rs"
);

pub(crate) use lexer::has_comment;

use crate::diagnostic::Diagnostics;
use crate::source::{FileId, Sources};

/// Parses as much of a file as can be made out, and reports the rest.
pub(crate) fn parse(sources: &Sources, file: FileId, diagnostics: &mut Diagnostics) -> ast::File {
    let text = sources.get(file).text();
    let mut lexer = lexer::Lexer::new(file, text);
    let mut builder = builder::Builder::new(file, text);
    let parsed = grammar::FileParser::new().parse(&mut builder, &mut lexer);
    let (lexical_errors, stopped_early) = lexer.finish();
    let items = parsed.unwrap_or_else(|error| {
        builder.syntax_error(error);
        Vec::new()
    });
    builder.finish(items, lexical_errors, stopped_early, diagnostics)
}
