//! The report for people: diagnostics on standard error, and results on standard output.

use std::io::{self, BufWriter, IsTerminal, Write};

use super::arguments::Format;
use super::{Product, grid};
use crate::abstraction::Abstraction;
use crate::diagnostic::{Diagnostics, Renderer, Verdict, count, printable};
use crate::driver::Compiler;

pub(super) fn write(
    out: &mut impl Write,
    compiler: &Compiler,
    product: &Product,
    format: Format,
) -> io::Result<()> {
    // The exit code tells the verdict even where standard error is closed.
    let _ = write_diagnostics(compiler, format);
    match product {
        Product::Nothing => Ok(()),
        Product::Checked { .. } if format == Format::Short => Ok(()),
        Product::Checked { proved, .. } => {
            let mut abstractions = proved.iter().flat_map(|unit| &unit.abstractions);
            abstractions.try_for_each(|abstraction| writeln!(out, "{}", summary(abstraction)))
        }
        Product::Tables(tables) if format == Format::Short => {
            tables.iter().try_for_each(|table| grid::write_lines(out, table))
        }
        Product::Tables(tables) => grid::write_grids(out, tables),
        Product::Generated(text) => out.write_all(text.as_bytes()),
        Product::Fixed(files) if files.is_empty() && compiler.diagnostics.errors() == 0 => {
            writeln!(out, "nothing to fix")
        }
        Product::Fixed(files) => files.iter().try_for_each(|(path, cells)| {
            let path = path.display().to_string();
            writeln!(out, "fixed {} in {}", count(cells.len(), "cell"), printable(&path))
        }),
    }
}

fn summary(abstraction: &Abstraction) -> String {
    let domain = &abstraction.domain;
    let rules = abstraction.operations.iter().map(|(_, rules)| rules.all.len()).sum();
    let (tokens, rules) = (count(domain.tokens.len(), "token"), count(rules, "rule"));
    format!("holds: {} on {}, with {tokens} and {rules}", domain.name, domain.ty())
}

fn write_diagnostics(compiler: &Compiler, format: Format) -> io::Result<()> {
    let mut err = BufWriter::new(io::stderr().lock());
    let mut renderer = Renderer::new(&compiler.sources, wants_colour());
    for diagnostic in compiler.diagnostics.in_order() {
        match format {
            Format::Short => writeln!(err, "{}", renderer.short(&diagnostic))?,
            _ => writeln!(err, "{}", renderer.full(&diagnostic))?,
        }
    }
    if format == Format::Human && compiler.diagnostics.verdict() != Verdict::Holds {
        writeln!(err, "{}", tally(&compiler.diagnostics))?;
    }
    err.flush()
}

fn tally(diagnostics: &Diagnostics) -> String {
    let (verdict, errors) = (diagnostics.verdict().as_str(), count(diagnostics.errors(), "error"));
    match diagnostics.warnings() {
        0 => format!("{verdict}: {errors}"),
        warnings => format!("{verdict}: {errors}, {}", count(warnings, "warning")),
    }
}

fn wants_colour() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    io::stderr().is_terminal() && !is_set("NO_COLOR") && !is_dumb
}
