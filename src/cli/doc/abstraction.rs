//! The part of the page for an abstraction: its tokens, its picture and its tables.

use std::fmt;

use super::html::{self, code, escaped, prose, row_heading, series};
use super::picture;
use crate::abstraction::{Abstraction, Cardinality, OperationTable};
use crate::base::diagnostic::count;
use crate::driver::doc::{Precision, Tabulated};
use crate::views::grid;

/// A larger table is left out: nobody reads it, and some hundred such would stall a browser.
const MAX_CELLS: usize = 4_096;

/// How many cells there are of each precision.
#[derive(Default)]
pub(super) struct Tally {
    best: usize,
    loose: usize,
    unsettled: usize,
}

impl Tally {
    pub fn of<'a>(cells: impl IntoIterator<Item = &'a Precision>) -> Self {
        let mut tally = Self::default();
        for cell in cells {
            *match cell {
                Precision::Best => &mut tally.best,
                Precision::Loose(_) => &mut tally.loose,
                Precision::Unsettled => &mut tally.unsettled,
            } += 1;
        }
        tally
    }

    pub fn cells(&self) -> usize {
        self.best + self.loose + self.unsettled
    }

    fn shortfalls(&self) -> impl Iterator<Item = String> {
        let all = [(self.loose, "loose"), (self.unsettled, "unsettled")].into_iter();
        all.filter(|&(cells, _)| cells > 0).map(|(cells, word)| format!("{cells} {word}"))
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (cells, best) = (count(self.cells(), "cell"), self.best);
        match best == self.cells() {
            true => write!(f, "{cells}, all the most precise"),
            false => {
                let parts =
                    [format!("{best} the most precise")].into_iter().chain(self.shortfalls());
                write!(f, "{cells}: {}", series(parts))
            }
        }
    }
}

/// `model` is the HTML that names the model, if it extends one.
pub(super) fn body(
    abstraction: &Abstraction,
    found: &Tabulated,
    anchor: &str,
    model: &str,
) -> String {
    let domain = &abstraction.domain;
    let tally = Tally::of(found.precision.iter().flatten());
    let claim = format!("Every value has a token, and every table is sound. {tally}.");
    let mut html =
        html::status("proved", &format!("Proved on {}.", code(&domain.type_name)), &claim);
    html += &match &found.line {
        Some(line) => picture::figure(domain, line),
        None => {
            let assumption =
                format!("The tables are true of real objects only if the model {model} is.");
            html::status("assumed", "Assumed.", &assumption)
        }
    };
    html += &tokens(abstraction, found);
    html += "<h4>Operations</h4>\n<div class=\"operations\">\n";
    for (position, (table, precision)) in
        found.table.operations.iter().zip(&found.precision).enumerate()
    {
        html += &operation(table, precision, anchor, position == 0);
    }
    html + "</div>\n"
}

fn tokens(abstraction: &Abstraction, found: &Tabulated) -> String {
    let domain = &abstraction.domain;
    let has_docs = abstraction.token_docs.iter().any(Option::is_some);
    let rows = domain.tokens.iter().enumerate().map(|(token, name)| {
        let shown = |value| code(&domain.show(value));
        let values = match found.cardinalities.get(token) {
            Some(Cardinality::None) => "none".to_owned(),
            Some(Cardinality::One(only)) => format!("only {}", shown(only)),
            Some(Cardinality::Several(one, other)) => {
                format!("such as {} and {}", shown(one), shown(other))
            }
            Some(Cardinality::Undecided) | None => "not counted".to_owned(),
        };
        let name =
            format!("<span class=\"token {}\">{}</span>", picture::hue(token), escaped(name));
        let doc =
            has_docs.then(|| format!("<td>{}", prose(abstraction.token_docs[token].as_deref())));
        format!("{}<td>{values}{}", row_heading(&name), doc.unwrap_or_default())
    });
    let headings = ["Token", "Values"].into_iter().chain(has_docs.then_some("Meaning"));
    let table = html::table("tokens", headings, rows);
    let open = if has_docs || found.line.is_none() { " open" } else { "" };
    format!(
        "<details{open}><summary>{}</summary>{table}</details>\n",
        count(domain.tokens.len(), "token")
    )
}

fn operation(
    table: &OperationTable,
    precision: &[Precision],
    owner: &str,
    is_first: bool,
) -> String {
    let operation = &table.operation;
    let is_drawn = table.cells.len() <= MAX_CELLS;
    let mut heading = code(&operation.name);
    if operation.op().is_some() {
        let formula = code(&operation.spell(&operation.parameters));
        heading = format!("{formula} <span class=\"quiet\">{heading}</span>");
    }
    let tally = Tally::of(precision);
    heading.extend(tally.shortfalls().map(|words| format!(" <span class=\"flag\">{words}</span>")));
    let anchor = format!("{owner}.{}", escaped(&operation.name));
    let mut body = prose(operation.doc.as_deref());
    if operation.op().is_none() {
        let operands = operation.parameters.iter().zip(&operation.operands);
        let operands = operands.map(|(name, domain)| format!("{name}: {}", domain.name));
        let result = operation.domains().nth(operation.operands.len());
        let result = result.map(|domain| format!(": {}", domain.name)).unwrap_or_default();
        let signature =
            format!("{}({}){result}", operation.name, Vec::from_iter(operands).join(", "));
        body += &format!("<p>{}</p>", code(&signature));
    }
    body += &match is_drawn {
        true => cells(table, precision),
        false => "<p>This table is too large for a page. <code>basl table</code> prints it.</p>"
            .to_owned(),
    };
    let is_defined = operation.op().is_none() && operation.method().is_none();
    let open = if is_defined || is_first && is_drawn { " open" } else { "" };
    // A browser opens the details that hold the target of a link.
    format!(
        "<details{open}><summary>{heading}</summary><div id=\"{anchor}\">{body}\
         <p class=\"quiet\">{tally}. <a href=\"#{anchor}\">Link</a></p></div></details>\n"
    )
}

/// A grid has the left operand down the side, and the right one across the top.
fn cells(table: &OperationTable, precision: &[Precision]) -> String {
    let is_method = table.operation.method().is_some();
    let columns = if is_method { grid::cases(table) } else { grid::columns(table) };
    let (names, columns) = columns.split_first().expect("the first column names the rows");
    let cell = |entry: &str, precision: Precision| match precision {
        Precision::Best => format!("<td>{}", escaped(entry)),
        Precision::Unsettled => {
            format!(
                "<td class=\"unsettled\">{}{}",
                escaped(entry),
                if is_method { " (?)" } else { "" }
            )
        }
        Precision::Loose(spare) => {
            let never = escaped(&table.operation.result.spell(spare));
            format!("<td class=\"loose\">{} <small>(loose: never {never})</small>", escaped(entry))
        }
    };
    let rows = precision.chunks(columns.len()).zip(1..).map(|(precision, row)| {
        let entries =
            columns.iter().zip(precision).map(|(column, &found)| cell(&column[row], found));
        row_heading(&escaped(&names[row])) + &String::from_iter(entries)
    });
    let headings = [names].into_iter().chain(columns).map(|column| &*column[0]);
    html::table("cells", headings, rows)
}

pub(super) fn legend() -> String {
    let marks = grid::LEGEND.iter().filter_map(|(_, line)| line.split_once(' '));
    let loose =
        ("(loose)", "a written rule is sound, but allows a result that is proved impossible");
    let rows = marks.chain([loose]).map(|(mark, meaning)| {
        format!("{}<td>{}", row_heading(&code(mark)), escaped(meaning.trim()))
    });
    format!(
        "<details id=\"legend\"><summary>How to read the tables</summary>\
         <p>The left operand is down the side, and the right one across the top. A cell is <em>sound</em> if it \
         has the token of every result, and <em>the most precise</em> if each of its tokens can also happen.</p>\
         {}</details>\n",
        html::table("legend", ["Mark", "Meaning"], rows)
    )
}
