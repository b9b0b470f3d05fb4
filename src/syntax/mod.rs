//! From text to a syntax tree. Nothing here knows what a name or a type means.

pub(crate) mod ast;
mod builder;
mod context;
mod errors;
mod layout;
mod lexer;
mod literal;
mod token;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, clippy::pedantic)]
    grammar,
    "/basl.rs"
);

pub(crate) use lexer::has_comment;

use std::collections::HashMap;

use crate::diagnostic::Diagnostics;
use crate::source::{Edit, FileId, Sources};

/// Parses as much of a file as can be made out, and reports the rest.
pub(crate) fn parse(sources: &Sources, file: FileId, diagnostics: &mut Diagnostics) -> ast::File {
    parse_with_roles(sources.get(file).text(), file, diagnostics).0
}

/// The changes of white space that give a file the standard layout. `None` if it does not parse.
pub(crate) fn format(
    sources: &Sources,
    file: FileId,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<Edit>> {
    let (text, errors) = (sources.get(file).text(), diagnostics.errors());
    let (_, roles) = parse_with_roles(text, file, diagnostics);
    (diagnostics.errors() == errors).then(|| layout::edits(file, text, &roles))
}

fn parse_with_roles(
    text: &str,
    file: FileId,
    diagnostics: &mut Diagnostics,
) -> (ast::File, HashMap<usize, layout::Role>) {
    let mut lexer = lexer::Lexer::new(file, text);
    let mut builder = builder::Builder::new(file, text);
    let parsed = grammar::FileParser::new().parse(&mut builder, &mut lexer);
    let items = parsed.unwrap_or_else(|error| {
        builder.syntax_error(error);
        Vec::new()
    });
    let roles = std::mem::take(&mut builder.roles);
    (builder.finish(items, lexer.finish(), diagnostics), roles)
}
