//! The part of the page for a domain: where each block comes from, and how precise it is.

use super::html::{self, code, escaped, prose, row_heading, series};
use crate::base::diagnostic::count;
use crate::domain::Domains;
use crate::driver::commands::table::Assessment;
use crate::typing::DomainId;
use crate::views::domains::{ORIGINS, Summary};

pub(super) fn body(
    domains: &Domains,
    domain: DomainId,
    assessments: &[Assessment],
    anchor: &str,
) -> String {
    let summary = Summary::new(domains, domain, assessments);
    let blocks = &summary.operations;
    let origins = ORIGINS
        .into_iter()
        .zip(["written", "derived from those", "left to a default that claims nothing"])
        .filter_map(|(origin, word)| {
            let number = blocks.iter().filter(|block| block.origin == origin).count();
            (number > 0).then(|| format!("{number} {word}"))
        });
    let best = blocks.iter().filter(|block| block.quality.best == Some(true)).count();
    let claim = format!(
        "Every block is sound: {}. Of {} that can be the best possible, {best} {} proved to be.",
        series(origins),
        count(assessments.len(), "block"),
        if best == 1 { "is" } else { "are" },
    );
    let mut html = html::status("proved", &format!("Proved on {}.", code(&summary.r#type)), &claim);
    let fields =
        summary.fields.iter().map(|field| code(&format!("{}: {}", field.name, field.r#type)));
    html += &format!("<p>An element has {}.</p>\n", series(fields));
    let rows = blocks.iter().map(|block| {
        let (name, written) = (escaped(&block.name), &domains.blocks[block.id]);
        let link =
            format!("<a id=\"{anchor}.{name}\" href=\"#{anchor}.{name}\"><code>{name}</code></a>");
        let precision = match (block.has_precision, block.quality.best) {
            (false, _) => "<td class=\"quiet\">—".to_owned(),
            (true, Some(true)) => format!("<td class=\"best\">{}", block.quality),
            (true, _) => format!("<td>{}", block.quality),
        };
        let example = block
            .example
            .iter()
            .map(|example| format!("<div><small>{}</small></div>", escaped(&example.sentence)));
        let doc = written
            .doc
            .iter()
            .map(|doc| format!("<div class=\"quiet\">{}</div>", prose(Some(doc))));
        let [example, doc] = [String::from_iter(example), String::from_iter(doc)];
        format!("{}<td>{}{precision}{example}{doc}", row_heading(&link), block.origin)
    });
    html + &html::table("blocks", ["Block", "Origin", "Precision"], rows)
}
