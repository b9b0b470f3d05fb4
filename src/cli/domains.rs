//! What `check` and `table` show of a domain: its fields, and where each block comes from.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use crate::base::diagnostic::count;
use crate::domain::{Domains, Origin, Role};
use crate::typing::{DomainId, Sort};

const WIDTH: usize = 100;
const ORIGINS: [&str; 3] = ["written", "derived", "default"];

#[derive(Serialize)]
pub(super) struct Summary {
    name: String,
    r#type: String,
    fields: Vec<Field>,
    #[serde(serialize_with = "by_name")]
    operations: Vec<Block>,
}

#[derive(Serialize)]
struct Field {
    name: String,
    r#type: String,
}

#[derive(Serialize)]
struct Block {
    #[serde(skip)]
    name: String,
    origin: &'static str,
    /// Whether no smaller result would do. `None` if that is not known.
    best: Option<bool>,
}

fn by_name<S: Serializer>(blocks: &[Block], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(blocks.iter().map(|block| (&block.name, block)))
}

pub(super) fn summaries(domains: &Domains) -> impl Iterator<Item = Summary> {
    domains.defined().map(|domain| summary(domains, domain))
}

fn summary(domains: &Domains, domain: DomainId) -> Summary {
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
    let operations = shown.map(|(_, block)| {
        let origin = match block.origin {
            Origin::Written(_) => ORIGINS[0],
            Origin::Derived => ORIGINS[1],
            Origin::Default => ORIGINS[2],
        };
        Block { name: block.name.clone(), origin, best: None }
    });
    Summary {
        name: carrier.name.clone(),
        r#type: carrier.ty.to_string(),
        fields: fields.collect(),
        operations: operations.collect(),
    }
}

/// The line that `check` prints. A product counts the blocks of its factors too.
pub(super) fn proved(domains: &Domains, domain: DomainId) -> String {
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

pub(super) fn write_lines(out: &mut impl Write, summary: &Summary) -> io::Result<()> {
    summary
        .operations
        .iter()
        .try_for_each(|block| writeln!(out, "{}.{}: {}", summary.name, block.name, block.origin))
}

pub(super) fn write(out: &mut impl Write, summary: &Summary) -> io::Result<()> {
    let fields: Vec<_> =
        summary.fields.iter().map(|field| format!("{}: {}", field.name, field.r#type)).collect();
    writeln!(out, "{}({}) on {}", summary.name, fields.join(", "), summary.r#type)?;
    let headings =
        ["written, and proved:", "derived from those:", "left out, so they get defaults:"];
    for (origin, heading) in ORIGINS.into_iter().zip(headings) {
        let mut line = format!("  {heading}");
        let mut names = summary.operations.iter().filter(|block| block.origin == origin).peekable();
        if names.peek().is_none() {
            continue;
        }
        for Block { name, .. } in names {
            if line.len() + name.len() >= WIDTH {
                writeln!(out, "{}", std::mem::replace(&mut line, "   ".to_owned()))?;
            }
            line = format!("{line} {name}");
        }
        writeln!(out, "{line}")?;
    }
    Ok(())
}
