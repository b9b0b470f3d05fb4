//! From text to a syntax tree. Nothing here knows what a name or a type means.

pub(crate) mod ast;
mod builder;
pub(crate) mod claims;
mod classic;
mod context;
pub(crate) mod domain;
mod errors;
mod layout;
#[cfg(feature = "cli")]
pub(crate) mod lexemes;
mod lexer;
mod literal;
pub(crate) mod rewrite;
mod token;

#[allow(clippy::all, clippy::pedantic)]
#[rustfmt::skip]
#[path = "../../grammar/parser.rs"]
mod parser;

#[cfg(feature = "cli")]
pub(crate) use lexer::comments;
pub(crate) use lexer::has_comment;

use std::collections::HashMap;
use std::path::Path;

use crate::base::diagnostic::{Diagnostics, refuse_stray_bytes};
use crate::base::source::{Edit, FileId, Sources};
use token::Token;

/// The kind of a file, which its name tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Library,
    /// A rewrite system, which may also have all that a library has.
    System,
    /// Properties of a program, likewise.
    Properties,
}

impl Dialect {
    pub fn of(path: &Path) -> Self {
        match path.extension().map(|found| found.to_ascii_lowercase()) {
            Some(found) if found == "spad" => Self::System,
            Some(found) if found == "prop" => Self::Properties,
            _ => Self::Library,
        }
    }

    /// What tells the parser the dialect.
    fn first_token(self) -> Token {
        match self {
            Self::Library => Token::LibraryFile,
            Self::System => Token::SystemFile,
            Self::Properties => Token::PropertyFile,
        }
    }
}

/// Parses as much of a file as can be made out, and reports the rest.
pub(crate) fn parse(sources: &Sources, file: FileId, diagnostics: &mut Diagnostics) -> ast::File {
    let (tree, _) = parse_with_roles(sources, file, diagnostics);
    tree
}

/// The changes of white space that give a file the standard layout. `None` if it does not parse.
/// The SPADE tool's format has no standard layout.
pub(crate) fn format(
    sources: &Sources,
    file: FileId,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<Edit>> {
    let (source, errors) = (sources.get(file), diagnostics.errors());
    let (_, roles) = parse_with_roles(sources, file, diagnostics);
    let edits = |roles| layout::edits(file, source.text(), Dialect::of(source.path()), &roles);
    (diagnostics.errors() == errors).then(|| roles.map(edits).unwrap_or_default())
}

fn parse_with_roles(
    sources: &Sources,
    file: FileId,
    diagnostics: &mut Diagnostics,
) -> (ast::File, Option<HashMap<usize, layout::Role>>) {
    let (text, dialect) = (sources.get(file).text(), Dialect::of(sources.get(file).path()));
    if dialect == Dialect::System && classic::is_classic(file, text) {
        let system = diagnostics.report(classic::parse(file, text));
        return (ast::File { id: Some(file), system, ..ast::File::default() }, None);
    }
    let mut lexer = lexer::Lexer::new(file, text, dialect);
    let mut builder = builder::Builder::new(file, text);
    let tokens = std::iter::once((0, dialect.first_token(), 0)).chain(&mut lexer);
    let parsed = parser::FileParser::new().parse(&mut builder, tokens);
    let items = parsed.unwrap_or_else(|error| {
        builder.syntax_error(error);
        Vec::new()
    });
    let (roles, errors) = (std::mem::take(&mut builder.roles), diagnostics.errors());
    diagnostics.report(refuse_stray_bytes(sources, file, lexer::quotations(text)));
    let mut tree = builder.finish(items, lexer.finish(), diagnostics);
    // With a declaration lost, each use of its names would be an error too.
    let is_whole = dialect == Dialect::System && diagnostics.errors() == errors;
    match is_whole {
        true => _ = tree.system.get_or_insert_default(),
        false => tree.damaged_system = tree.system.take(),
    }
    (tree, Some(roles))
}
