//! Quotes a property as it is written, with the predicates that it uses.

use crate::base::source::{Sources, Span};

/// The statement that has this name after its keyword, without comments and on one line.
fn statement(keyword: &str, name: Span, sources: &Sources) -> String {
    let (mut rest, mut text) =
        (&sources.get(name.file).text()[name.range().start..], String::new());
    let mut quote = None;
    while let Some(letter) = rest.chars().next() {
        let comment = [("//", "\n"), ("/*", "*/")].into_iter().find_map(|(open, close)| {
            Some(rest.strip_prefix(open)?.split_once(close).map_or("", |(_, after)| after))
        });
        let (piece, after) = rest.split_at(letter.len_utf8());
        rest = after;
        match quote {
            None if letter == ';' => break,
            None if comment.is_some() || letter.is_whitespace() => {
                rest = comment.unwrap_or(rest);
                text.extend((!text.ends_with(' ')).then_some(' '));
                continue;
            }
            None => quote = "\"'".contains(letter).then_some(letter),
            Some(_) if letter == '\\' => {
                let mut letters = rest.chars();
                text.extend([letter].into_iter().chain(letters.next()));
                rest = letters.as_str();
                continue;
            }
            Some(open) => quote = (letter != open).then_some(open),
        }
        text += piece;
    }
    format!("{keyword} {};", text.trim_end())
}

/// The property's statement comes first. `predicates` are their names, in order.
pub(super) fn definition(property: Span, predicates: &[Span], sources: &Sources) -> Vec<String> {
    let mut statements = vec![statement("property", property, sources)];
    // A predicate uses only earlier ones.
    for &name in predicates.iter().rev() {
        let is_separator = |letter: char| !letter.is_alphanumeric() && !"_$.".contains(letter);
        let bodies = statements.iter().filter_map(|text| Some(text.split_once('=')?.1));
        if bodies.flat_map(|body| body.split(is_separator)).any(|word| word == sources.text(name)) {
            statements.insert(1, statement("predicate", name, sources));
        }
    }
    statements
}
