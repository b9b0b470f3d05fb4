//! Bytes that are no character of a source's encoding. `javac` refuses them even in a comment.

use std::char::REPLACEMENT_CHARACTER;

/// The text with spaces for the stray bytes, if all of them are in comments.
pub(super) fn blanked_in_comments(text: &str) -> Option<String> {
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let comment = [("//", &["\n", "\r"][..]), ("/*", &["*/"])]
            .into_iter()
            .find_map(|(open, ends)| Some((rest.strip_prefix(open)?, ends)));
        if let Some((within, ends)) = comment {
            rest = after_any(within, ends, false);
            continue;
        }
        let after = match ["\"\"\"", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote)) {
            Some(quote) => after_any(&rest[quote.len()..], &[quote], true),
            None => &rest[first.len_utf8()..],
        };
        if rest[..rest.len() - after.len()].contains(REPLACEMENT_CHARACTER) {
            return None;
        }
        rest = after;
    }
    text.contains(REPLACEMENT_CHARACTER).then(|| text.replace(REPLACEMENT_CHARACTER, " "))
}

/// What follows the first of these ends.
fn after_any<'t>(text: &'t str, ends: &[&str], has_escapes: bool) -> &'t str {
    let mut characters = text.chars();
    loop {
        if let Some(rest) = ends.iter().find_map(|end| characters.as_str().strip_prefix(end)) {
            return rest;
        }
        match characters.next() {
            None => return "",
            Some('\\') if has_escapes => _ = characters.next(),
            Some(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::blanked_in_comments as blanked;

    #[test]
    fn only_strays_in_comments_are_blanked() {
        assert_eq!(blanked("a /*\u{FFFD}*/ //\u{FFFD}").as_deref(), Some("a /* */ // "));
        assert_eq!(blanked("\"\\\" // \u{FFFD}\""), None);
        assert_eq!(blanked("// \u{FFFD}\n\u{FFFD}"), None);
    }
}
