//! Turns users' text into HTML in which it is only text.

use crate::base::diagnostic::printable;

/// For an element or an attribute. What would be invisible, or would reorder the text, is spelt out.
pub(super) fn escaped(text: &str) -> String {
    let lines = text.lines().map(|line| printable(&line.replace('\t', "    ")));
    let mut html = String::with_capacity(text.len());
    for letter in Vec::from_iter(lines).join("\n").chars() {
        match letter {
            '&' => html.push_str("&amp;"),
            '<' => html.push_str("&lt;"),
            '>' => html.push_str("&gt;"),
            '"' => html.push_str("&quot;"),
            _ => html.push(letter),
        }
    }
    html
}

pub(super) fn code(text: &str) -> String {
    format!("<code>{}</code>", escaped(text))
}

/// A doc comment. As in generated Rust, it keeps paragraphs and `code`, and the rest is plain text.
pub(super) fn prose(doc: Option<&str>) -> String {
    let lines = Vec::from_iter(doc.unwrap_or_default().lines().map(str::trim));
    let paragraph = |lines: &[&str]| {
        let text = lines.join("\n");
        let has_code = !text.contains("``") && text.matches('`').count().is_multiple_of(2);
        let parts = text.split(|letter| has_code && letter == '`').enumerate();
        let parts = parts.map(|(position, part)| {
            let part = part.replace('\n', " ");
            if position % 2 == 1 { code(&part) } else { escaped(&part) }
        });
        format!("<p>{}</p>", String::from_iter(parts))
    };
    lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty()).map(paragraph).collect()
}

/// "a, b and c", with none left out.
pub(super) fn series(items: impl IntoIterator<Item = String>) -> String {
    match Vec::from_iter(items).split_last() {
        None => String::new(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
    }
}

/// A table that scrolls by itself where it is too wide. The headings are text, and the rows HTML.
pub(super) fn table<'a>(
    class: &str,
    headings: impl IntoIterator<Item = &'a str>,
    rows: impl IntoIterator<Item = String>,
) -> String {
    let headings = headings.into_iter().map(|text| format!("<th scope=\"col\">{}", escaped(text)));
    let rows = String::from_iter(rows.into_iter().map(|row| format!("<tr>{row}\n")));
    format!(
        "<div class=\"scroll\" tabindex=\"0\"><table class=\"{class}\"><thead><tr>{}<tbody>\n{rows}</table></div>\n",
        String::from_iter(headings)
    )
}

pub(super) fn row_heading(html: &str) -> String {
    format!("<th scope=\"row\">{html}")
}

/// What is proved, assumed or left open. `class` is `proved`, `assumed` or `open`.
pub(super) fn status(class: &str, lead: &str, html: &str) -> String {
    format!("<p class=\"status {class}\"><strong>{lead}</strong> {html}</p>\n")
}
