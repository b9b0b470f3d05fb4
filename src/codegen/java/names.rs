//! Names, strings and comments that are valid Java in plain ASCII, whatever the user's were.

use heck::{ToLowerCamelCase, ToShoutySnakeCase, ToUpperCamelCase};

use crate::codegen::namespace::{Namespace, ascii};

const KEYWORDS: &str = "abstract assert boolean break byte case catch char class const continue \
    default do double else enum extends false final finally float for goto if implements import \
    instanceof int interface long native new null package private protected public return short \
    static strictfp super switch synchronized this throw throws transient true try void volatile \
    while yield _";
const OF_OBJECT: &str = "clone equals finalize getClass hashCode notify notifyAll toString wait";
/// What else every generated enum has, or inherits.
const OF_ENUM: &str = "compareTo defaultToken describeConstable getDeclaringClass \
    isOneToOne name of ordinal valueOf values";

pub(crate) fn is_package(name: &str) -> bool {
    name.split('.').all(|part| {
        part.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && !KEYWORDS.split(' ').any(|keyword| keyword == part)
    })
}

pub(super) fn class(name: &str) -> String {
    let suits = name.starts_with(char::is_uppercase);
    ascii(&if suits { name.to_owned() } else { name.to_upper_camel_case() }, 'V')
}

pub(super) fn constants(tokens: &[String]) -> Vec<String> {
    let constant = |token: &String| match token.chars().any(char::is_lowercase) {
        true => ascii(&token.to_shouty_snake_case(), 'V'),
        false => ascii(token, 'V'),
    };
    Namespace::default().claim_all(&tokens.iter().map(constant).collect::<Vec<_>>())
}

pub(super) fn member(name: &str) -> String {
    ascii(&name.to_lower_camel_case(), 'v')
}

/// What is free in a class that has the members `given`.
pub(super) fn members_beside(given: &str) -> Namespace {
    Namespace::reserving(
        [KEYWORDS, OF_OBJECT, given].into_iter().flat_map(|names| names.split(' ')),
    )
}

pub(super) fn members() -> Namespace {
    members_beside(OF_ENUM)
}

pub(super) fn variables() -> Namespace {
    Namespace::reserving(KEYWORDS.split(' ').chain(["java", "outcome"]))
}

pub(super) fn string(units: impl Iterator<Item = u16>) -> String {
    let spell = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ b' '..=b'~') if !b"\"\\".contains(&byte) => char::from(byte).to_string(),
        // Java reads `\u000a` as a line's end, even in a string.
        Ok(byte) => format!("\\{byte:03o}"),
        Err(_) => format!("\\u{unit:04x}"),
    };
    format!("\"{}\"", units.map(spell).collect::<String>())
}

/// Text for a comment. Nothing in it can end the comment, or be a tag, HTML or a `\u` escape.
pub(super) fn plain(text: &str) -> String {
    let spell = |c: char| match c {
        ' '..='~' if !"\\/@<>&{}".contains(c) => c.to_string(),
        _ => format!("&#{};", u32::from(c)),
    };
    text.chars().map(spell).collect()
}

/// The lines of `doc` if there is one, then `summary`, which is already Javadoc.
pub(super) fn javadoc(doc: Option<&str>, summary: &str, indent: &str) -> String {
    let Some(doc) = doc.filter(|doc| !doc.is_empty()) else {
        return if summary.is_empty() {
            String::new()
        } else {
            format!("{indent}/** {summary} */\n")
        };
    };
    let line = |line: &str| if line.is_empty() { "<p>".to_owned() } else { plain(line) };
    let lines = doc.lines().map(line).chain((!summary.is_empty()).then(|| format!("<p>{summary}")));
    let lines: String = lines.map(|line| format!("{indent} * {line}\n")).collect();
    format!("{indent}/**\n{lines}{indent} */\n")
}
