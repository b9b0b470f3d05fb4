//! The patterns by which JUnit names the invocations of a test. A bad one fails the test.

use super::Understood;

/// What JUnit fills in before `MessageFormat` reads a pattern.
const WORDS: [&str; 6] = [
    "index",
    "displayName",
    "arguments",
    "argumentsWithNames",
    "argumentSetName",
    "argumentSetNameOrArgumentsWithNames",
];

/// Refuses a pattern that may be bad. If it shows only arguments, gives the position of the first.
pub(super) fn check(pattern: &str) -> Understood<Option<usize>> {
    let strange = || format!("the pattern `{pattern}` for names");
    let (mut has_text, mut first) = (false, None);
    for (at, part) in pattern.split('\'').enumerate() {
        let (is_quoted, mut rest) = (at % 2 == 1, part);
        while let Some((text, after)) = rest.split_once('{').filter(|_| !is_quoted) {
            let (word, after) = after.split_once('}').ok_or_else(strange)?;
            let column = match word.parse::<u8>() {
                Ok(position) => Some(position.into()),
                _ if WORDS.iter().any(|known| known.eq_ignore_ascii_case(word)) => {
                    word.starts_with("argument").then_some(0)
                }
                _ => return Err(strange()),
            };
            has_text |= column.is_none() || !text.trim().is_empty();
            (first, rest) = (first.or(column), after);
        }
        has_text |= !rest.trim().is_empty();
    }
    if has_text { Ok(None) } else { first.map(Some).ok_or_else(strange) }
}
