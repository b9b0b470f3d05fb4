//! What `check` and `table` show of a domain: its fields, where each block comes from, and how precise
//! it is.

use std::fmt;
use std::io::{self, Write};
use std::path::Path;

use serde::{Serialize, Serializer};

use crate::base::diagnostic::count;
use crate::domain::precision::{self, Precision};
use crate::domain::{Domains, Origin, Role};
use crate::driver::commands::derive::Derived;
use crate::driver::commands::table::{self, Assessment};
use crate::typing::{BlockId, DomainId, Sort};

const WIDTH: usize = 100;
pub(crate) const ORIGINS: [&str; 3] = ["written", "derived", "default"];

#[derive(Serialize)]
pub(crate) struct Summary {
    name: String,
    pub r#type: String,
    pub fields: Vec<Field>,
    #[serde(serialize_with = "by_name")]
    pub operations: Vec<Block>,
}

#[derive(Serialize)]
pub(crate) struct Field {
    pub name: String,
    pub r#type: String,
}

#[derive(Serialize)]
pub(crate) struct Block {
    #[serde(skip)]
    pub id: BlockId,
    #[serde(skip)]
    pub name: String,
    pub origin: &'static str,
    #[serde(skip)]
    pub has_precision: bool,
    #[serde(flatten)]
    pub quality: Quality,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<Example>,
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<Change>,
}

#[derive(Default, Serialize)]
pub(crate) struct Quality {
    /// Whether no smaller result would do. `None` if that is not known.
    pub best: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    share: Option<Share>,
}

#[derive(Serialize)]
struct Share {
    bits: u8,
    exact: usize,
    of: usize,
    exhaustive: bool,
}

#[derive(Serialize)]
pub(crate) struct Example {
    args: Vec<String>,
    gives: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    would_do: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gave: Option<String>,
    #[serde(skip)]
    pub sentence: String,
}

#[derive(Serialize)]
struct Change {
    tighter: Option<Example>,
    looser: Option<Example>,
    decided: bool,
}

/// A block that `derive` or `fix` has put into a file.
#[derive(Serialize)]
pub(crate) struct Written {
    pub file: String,
    domain: String,
    operation: String,
    #[serde(flatten)]
    quality: Quality,
}

impl Written {
    pub fn new(path: &Path, derived: &Derived) -> Self {
        let (domain, operation) = (derived.domain.clone(), derived.block.clone());
        Self {
            file: path.display().to_string(),
            domain,
            operation,
            quality: Quality::new(&derived.precision),
        }
    }
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}: {}", self.domain, self.operation, self.quality)
    }
}

impl Quality {
    pub fn new(precision: &Precision) -> Self {
        let share =
            precision.share.map(|precision::Share { bits, exact, of, is_exhaustive, .. }| Share {
                bits,
                exact,
                of,
                exhaustive: is_exhaustive,
            });
        Self { best: precision.is_best, share }
    }
}

impl fmt::Display for Quality {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.best {
            Some(true) => return f.write_str("best"),
            Some(false) => f.write_str("not best")?,
            None => f.write_str("not proved best")?,
        }
        self.share.iter().try_for_each(|&Share { bits, exact, of, exhaustive }| {
            // Rounded down, so that 100% means all.
            let (tenths, cases) =
                (1000 * exact / of.max(1), if exhaustive { "cases" } else { "a sample" });
            write!(f, ", exact on {}.{}% of {cases} at {bits} bits", tenths / 10, tenths % 10)
        })
    }
}

impl Example {
    fn new(example: &precision::Example, old: Option<&precision::Example>) -> Self {
        let gave = old.map(|old| old.result.clone());
        let was = gave.iter().map(|gave| format!(", and gave {gave}"));
        let sentence = format!("{example}{}", String::from_iter(was));
        Self {
            args: example.arguments.clone(),
            gives: example.result.clone(),
            would_do: example.smaller.clone(),
            gave,
            sentence,
        }
    }
}

impl Change {
    fn new(change: &table::Change) -> Self {
        let [tighter, looser] = [&change.tighter, &change.looser].map(|difference| {
            difference.as_ref().map(|both| Example::new(&both.new, Some(&both.old)))
        });
        Self { tighter, looser, decided: change.is_decided }
    }

    /// Each way in which it differs, with an example.
    fn lines(&self) -> Vec<String> {
        let ways = [("tighter", &self.tighter), ("looser", &self.looser)].into_iter();
        let found = ways
            .filter_map(|(word, example)| Some(format!("{word}: {}", example.as_ref()?.sentence)));
        found
            .chain((!self.decided).then(|| "the comparison is not decided in full".to_owned()))
            .collect()
    }
}

fn by_name<S: Serializer>(blocks: &[Block], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(blocks.iter().map(|block| (&block.name, block)))
}

impl Summary {
    pub fn new(domains: &Domains, domain: DomainId, assessments: &[Assessment]) -> Self {
        let carrier = &domains.carriers[domain];
        let fields = carrier.fields.iter().map(|field| Field {
            name: field.name.clone(),
            r#type: match field.sort {
                Sort::Element(factor) => domains.carriers[factor].name.clone(),
                _ => field.sort.ty().to_string(),
            },
        });
        let shown = domains
            .blocks_of(domain)
            .filter(|(_, block)| !matches!(block.role, Role::Meaning | Role::Reduced));
        let operations = shown.map(|(id, block)| {
            let origin = match block.origin {
                Origin::Written(_) => ORIGINS[0],
                Origin::Derived => ORIGINS[1],
                Origin::Default => ORIGINS[2],
            };
            let assessment = assessments.iter().find(|assessment| assessment.block == id);
            let loose = assessment.and_then(|assessment| assessment.precision.loose.as_ref());
            Block {
                id,
                name: block.name.clone(),
                origin,
                has_precision: assessment.is_some(),
                quality: assessment
                    .map(|assessment| Quality::new(&assessment.precision))
                    .unwrap_or_default(),
                example: loose.map(|loose| Example::new(&loose.example(domains, id), None)),
                against: assessment
                    .and_then(|assessment| assessment.change.as_ref())
                    .map(Change::new),
            }
        });
        Self {
            name: carrier.name.clone(),
            r#type: carrier.ty.to_string(),
            fields: fields.collect(),
            operations: operations.collect(),
        }
    }
}

/// The line that `check` prints. A product counts the blocks of its factors too.
pub(crate) fn proved(domains: &Domains, domain: DomainId) -> String {
    let mut pending = vec![domain];
    let mut blocks = 0;
    while let Some(next) = pending.pop() {
        blocks += domains
            .blocks_of(next)
            .filter(|(_, block)| matches!(block.origin, Origin::Written(_)))
            .count();
        pending.extend(&domains.all[next].factors);
    }
    let carrier = &domains.carriers[domain];
    format!("holds: {} on {}, with {}", carrier.name, carrier.ty, count(blocks, "block"))
}

pub(crate) fn write_lines(out: &mut impl Write, summary: &Summary) -> io::Result<()> {
    for block in &summary.operations {
        let quality =
            if block.has_precision { format!(", {}", block.quality) } else { String::new() };
        let name = format!("{}.{}", summary.name, block.name);
        writeln!(out, "{name}: {}{quality}", block.origin)?;
        block
            .against
            .iter()
            .flat_map(Change::lines)
            .try_for_each(|line| writeln!(out, "{name}: {line}"))?;
    }
    Ok(())
}

fn write_names<'a>(
    out: &mut impl Write,
    heading: &str,
    blocks: impl Iterator<Item = &'a Block>,
) -> io::Result<()> {
    let (mut line, mut is_empty) = (format!("  {heading}"), true);
    for Block { name, .. } in blocks {
        if line.len() + name.len() >= WIDTH {
            writeln!(out, "{}", std::mem::replace(&mut line, "   ".to_owned()))?;
        }
        (line, is_empty) = (format!("{line} {name}"), false);
    }
    if is_empty { Ok(()) } else { writeln!(out, "{line}") }
}

pub(crate) fn write(out: &mut impl Write, summary: &Summary) -> io::Result<()> {
    let fields: Vec<_> =
        summary.fields.iter().map(|field| format!("{}: {}", field.name, field.r#type)).collect();
    writeln!(out, "{}({}) on {}", summary.name, fields.join(", "), summary.r#type)?;
    let headings =
        ["written, and proved:", "derived from those:", "left out, so they get defaults:"];
    for (origin, heading) in ORIGINS.into_iter().zip(headings) {
        write_names(
            out,
            heading,
            summary.operations.iter().filter(|block| block.origin == origin),
        )?;
    }
    let assessed = || summary.operations.iter().filter(|block| block.has_precision);
    if assessed().any(|block| block.against.is_some()) {
        let changes =
            || assessed().filter_map(|block| Some((block, block.against.as_ref()?.lines())));
        let unchanged = changes().filter(|(_, lines)| lines.is_empty()).map(|(block, _)| block);
        write_names(out, "as tight as the old version:", unchanged)?;
        return changes().try_for_each(|(block, lines)| {
            let heading =
                (!lines.is_empty()).then(|| format!("  {}: {}", block.name, block.quality));
            heading
                .into_iter()
                .chain(lines.iter().map(|line| format!("    {line}")))
                .try_for_each(|line| writeln!(out, "{line}"))
        });
    }
    write_names(
        out,
        "the best possible:",
        assessed().filter(|block| block.quality.best == Some(true)),
    )?;
    // That a default is loose is no news.
    for block in
        assessed().filter(|block| block.quality.best != Some(true) && block.origin != ORIGINS[2])
    {
        writeln!(out, "  {}: {}", block.name, block.quality)?;
        block.example.iter().try_for_each(|example| writeln!(out, "    {}", example.sentence))?;
    }
    Ok(())
}
