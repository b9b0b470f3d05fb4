//! Turns tables into text for other tools.

pub(crate) mod rust;
pub(crate) mod smtlib;

/// Users' text for a one-line comment, which nothing in it can end or reorder.
fn comment_text(text: &str) -> String {
    let safe = |c: char| match c == ' ' || c.is_ascii_graphic() || c.is_alphanumeric() {
        true => c.to_string(),
        false => c.escape_unicode().to_string(),
    };
    text.chars().map(safe).collect()
}
