//! The report for people: diagnostics on standard error, and results on standard output.

use std::io::{self, BufWriter, IsTerminal, Write};

use super::arguments::Format;
use super::{FixedFile, Product, contexts, decisions, results};
use crate::abstraction::{Abstraction, Role};
use crate::base::diagnostic::{Diagnostics, Renderer, Verdict, count, printable};
use crate::driver::Compiler;
use crate::spad::Model;
use crate::views::{domains, grid};

/// Writes a command's product.
pub(super) fn write(
    out: &mut impl Write,
    compiler: &Compiler,
    product: &Product,
    format: Format,
) -> io::Result<()> {
    match product {
        Product::Nothing => Ok(()),
        Product::Checked { .. } if format == Format::Short => Ok(()),
        Product::Checked { proved, generic, models, .. } => {
            let mut abstractions =
                proved.iter().flat_map(|unit| &unit.abstractions).filter(|a| a.role != Role::Used);
            abstractions.try_for_each(|abstraction| writeln!(out, "{}", summary(abstraction)))?;
            for unit in proved {
                unit.domains.defined().try_for_each(|domain| {
                    writeln!(out, "{}", domains::proved(&unit.domains, domain))
                })?;
            }
            for definition in generic {
                writeln!(out, "holds: {} on {}", definition.name, definition.types.join(", "))?;
            }
            let mut well_formed = |file: &str, parts: String, command| {
                writeln!(out, "well formed: {}, with {parts} for `{command}`", printable(file))
            };
            for unit in proved {
                let Some(written) = &unit.specification else { continue };
                let path = compiler.sources.get(unit.file).path().display().to_string();
                let properties = match written.properties.len() + written.typestates.len() {
                    1 => "1 property".to_owned(),
                    many => format!("{many} properties"),
                };
                let predicates = count(written.predicates.len(), "predicate");
                well_formed(&path, format!("{predicates} and {properties}"), "basl verify --prop")?;
            }
            models.iter().try_for_each(|Model { system, .. }| {
                let rules = count(system.rules.len(), "ground rule");
                let bad = count(system.bad.len(), "bad set");
                well_formed(&system.file, format!("{rules} and {bad}"), "basl verify")
            })
        }
        Product::Verified(outcomes) => {
            outcomes.chunk_by(|a, b| a.file == b.file).try_for_each(|same| {
                if same.len() < outcomes.len() && format == Format::Human {
                    writeln!(out, "{}:", printable(&same[0].file))?;
                }
                same.iter().try_for_each(|outcome| results::write(out, outcome, format))
            })
        }
        Product::Decided { verification, wants_cost } => {
            let mut searches = verification.decided.iter();
            searches.try_for_each(|search| decisions::write(out, search, *wants_cost, format))?;
            super::summary::write(out, verification)
        }
        Product::Tables(tables, summaries) if format == Format::Short => {
            tables.iter().try_for_each(|table| grid::write_lines(out, table))?;
            summaries.iter().try_for_each(|summary| domains::write_lines(out, summary))
        }
        Product::Tables(tables, summaries) => {
            grid::write_grids(out, tables)?;
            summaries.iter().enumerate().try_for_each(|(position, summary)| {
                write!(out, "{}", if position + tables.len() > 0 { "\n" } else { "" })?;
                domains::write(out, summary)
            })
        }
        Product::Formatted(files) => files.iter().try_for_each(|path| {
            writeln!(out, "formatted {}", printable(&path.display().to_string()))
        }),
        Product::Library { entries, is_named: true } => entries.iter().try_for_each(|entry| {
            for line in entry.doc.lines() {
                writeln!(out, "{}", format!("/// {line}").trim_end())?;
            }
            writeln!(out, "{}", entry.source)
        }),
        Product::Library { entries, is_named: false } => entries.iter().try_for_each(|entry| {
            writeln!(out, "{} {}", entry.kind, entry.signature)?;
            let summary =
                entry.doc.lines().take_while(|line| !line.is_empty() && format == Format::Human);
            summary.into_iter().try_for_each(|line| writeln!(out, "    {line}"))
        }),
        Product::Counted(counts) => out.write_all(contexts::text(counts).as_bytes()),
        Product::Generated(text) => out.write_all(text.as_bytes()),
        Product::Fixed(files) if files.is_empty() && compiler.diagnostics.errors() == 0 => {
            writeln!(out, "nothing to fix")
        }
        Product::Fixed(files) => files.iter().try_for_each(|FixedFile { path, cells, blocks }| {
            blocks.iter().try_for_each(|block| writeln!(out, "{block}"))?;
            let cells = cells.iter().filter(|cell| cell.is_repaired).count();
            let counts = [(cells, "cell"), (blocks.len(), "block")]
                .into_iter()
                .filter(|&(number, _)| number > 0);
            let fixed =
                Vec::from_iter(counts.map(|(number, noun)| count(number, noun))).join(" and ");
            writeln!(out, "fixed {fixed} in {}", printable(&path.display().to_string()))
        }),
        Product::Derived(blocks) if blocks.is_empty() && compiler.diagnostics.errors() == 0 => {
            writeln!(out, "nothing was derived")
        }
        Product::Derived(blocks) => {
            blocks.chunk_by(|a, b| a.file == b.file).try_for_each(|blocks| {
                blocks.iter().try_for_each(|block| writeln!(out, "{block}"))?;
                writeln!(
                    out,
                    "wrote {} into {}",
                    count(blocks.len(), "block"),
                    printable(&blocks[0].file)
                )
            })
        }
    }
}

fn summary(abstraction: &Abstraction) -> String {
    let domain = &abstraction.domain;
    if abstraction.role == Role::Model {
        let methods = count(abstraction.operations.len(), "method");
        return format!("holds: the model {}, with {methods}", domain.name);
    }
    let rules = abstraction.operations.iter().map(|written| written.rules.all.len()).sum();
    let (tokens, rules) = (count(domain.tokens.len(), "token"), count(rules, "rule"));
    format!("holds: {} on {}, with {tokens} and {rules}", domain.name, domain.type_name)
}

pub(super) fn write_diagnostics(compiler: &Compiler, format: Format) -> io::Result<()> {
    let mut err = BufWriter::new(io::stderr().lock());
    let mut renderer = Renderer::new(&compiler.sources, wants_colour());
    for diagnostic in compiler.diagnostics.in_order(&compiler.sources) {
        match format {
            Format::Human => writeln!(err, "{}", renderer.full(&diagnostic))?,
            _ => writeln!(err, "{}", renderer.short(&diagnostic))?,
        }
    }
    if format == Format::Human && compiler.diagnostics.verdict() != Verdict::Holds {
        writeln!(err, "{}", tally(&compiler.diagnostics))?;
    }
    err.flush()
}

fn tally(diagnostics: &Diagnostics) -> String {
    let (verdict, [errors, warnings]) = (diagnostics.verdict().as_str(), diagnostics.tally());
    let errors = count(errors, "error");
    match warnings {
        0 => format!("{verdict}: {errors}"),
        warnings => format!("{verdict}: {errors}, {}", count(warnings, "warning")),
    }
}

fn wants_colour() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    io::stderr().is_terminal() && !is_set("NO_COLOR") && !is_dumb
}
