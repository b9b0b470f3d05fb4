//! Puts a block's lines into a file, with the indentation and the line breaks that are there.

use std::ops::Range;

use crate::base::source::{Edit, Span};
use crate::syntax;

const USUAL_INDENT: &str = "    ";

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

fn line_break(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// Each line comes after a line break.
fn laid_out<'a>(text: &str, indent: &str, lines: impl IntoIterator<Item = &'a str>) -> String {
    let line = |line: &str| {
        format!("{}{}{line}", line_break(text), if line.is_empty() { "" } else { indent })
    };
    lines.into_iter().map(line).collect()
}

/// The comments of the old block end up above the new one. No edit touches them, since they may
/// have bytes that are no text.
pub(super) fn replace(text: &str, block: Span, lines: &[String]) -> Vec<Edit> {
    let Range { start, end } = block.range();
    let indent = indent_of(text[..start].rsplit('\n').next().unwrap_or_default());
    let (mut edits, mut from, mut separator) = (Vec::new(), start, String::new());
    for comment in syntax::comments(&text[start..end]) {
        edits.push(Edit {
            span: Span::new(block.file, from..start + comment.start),
            text: separator,
        });
        from = start + comment.start + text[start..][comment].trim_end().len();
        separator = format!("{}{indent}", line_break(text));
    }
    let lines = laid_out(text, indent, lines.iter().map(String::as_str));
    edits.push(Edit {
        span: Span::new(block.file, from..end),
        text: separator + lines.trim_start(),
    });
    edits
}

/// Adds members to the end of a definition. The first line is empty.
pub(super) fn append(text: &str, definition: Span, lines: &[String]) -> Edit {
    let (range, lines) = (definition.range(), lines.iter().map(String::as_str));
    let at = |range, text| Edit { span: Span::new(definition.file, range), text };
    let Some(members) = text[range.clone()].strip_suffix("end") else {
        let [begin, end] = ["begin", "end"].map(|word| laid_out(text, "  ", [word]));
        let gap = if text[range.end..].starts_with(|next: char| !next.is_whitespace()) {
            " "
        } else {
            ""
        };
        return at(
            range.end - 1..range.end,
            begin + &laid_out(text, USUAL_INDENT, lines.skip(1)) + &end + gap,
        );
    };
    let is_member = |line: &&str| !matches!(line.trim(), "" | "begin");
    let indent = members.lines().skip(1).find(is_member).map_or(USUAL_INDENT, indent_of);
    let written = members.trim_end();
    let mut added = laid_out(text, indent, lines.skip(written.ends_with("begin").into()));
    if !members[written.len()..].contains('\n') {
        added += &laid_out(text, "", [" "]);
    }
    at(range.start + written.len()..range.start + written.len(), added)
}
