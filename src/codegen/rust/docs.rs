//! A user's doc comment as rustdoc. It keeps paragraphs and `code`; the rest stays plain text, so
//! that no comment becomes a link, HTML or a doctest.

use crate::codegen::comment_text;

/// The lines of `doc` if there is one, then those of `summary`, which is already Markdown.
pub(super) fn comment(doc: Option<&str>, summary: &str, indent: &str) -> String {
    let users = doc.into_iter().flat_map(|doc| doc.lines().chain([""])).map(escaped);
    let lines: Vec<_> = users.chain(summary.lines().map(str::to_owned)).collect();
    let text = lines.join("\n");
    let comment = |line| format!("{}\n", format!("{indent}/// {line}").trim_end());
    text.trim().lines().map(comment).collect()
}

/// A user's comment as the first paragraph, before the template's.
pub(super) fn preface(doc: Option<&str>) -> String {
    doc.map_or_else(String::new, |doc| comment(Some(doc), "", "") + "///\n")
}

fn escaped(line: &str) -> String {
    markdown(&comment_text(&line.split_whitespace().collect::<Vec<_>>().join(" ")))
}

/// For a line that does not begin with white space.
pub(crate) fn markdown(line: &str) -> String {
    let has_code = !line.contains("``") && line.matches('`').count().is_multiple_of(2);
    let (mut text, mut is_code) = (String::new(), false);
    for c in line.chars() {
        let begins_block = "-+=".contains(c) && text.is_empty()
            || ".)".contains(c) && text.bytes().all(|b| b.is_ascii_digit());
        if c == '`' && has_code {
            is_code = !is_code;
        } else if !is_code && ("\\`*_[]<>#~|&".contains(c) || begins_block) {
            text.push('\\');
        }
        text.push(c);
    }
    text
}
