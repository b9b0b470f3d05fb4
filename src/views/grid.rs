//! Draws tables: as grids, in panels that fit a terminal, or as one line for each cell.

use std::io::{self, Write};

use crate::abstraction::{Cell, Domain, OperationTable, Table, TokenSet};

const WIDTH: usize = 100;
const GAP: usize = 2;
/// A run of this many tokens is shown by its ends.
const SHORTEST_RANGE: usize = 4;

pub(crate) const LEGEND: [(&str, &str); 6] = [
    ("*", "T*    T results only by overflow"),
    ("..", "A..Z  the tokens from A to Z, as they are declared"),
    ("(any)", "(any) every token"),
    ("(none)", "(none) no result"),
    ("(trap)", "(trap) may divide by zero"),
    ("(?)", "(?)   unsettled: sound, but not proved the most precise"),
];

pub(crate) fn write_lines(out: &mut impl Write, table: &Table) -> io::Result<()> {
    let prefix = format!("{}.", table.domain.name);
    table.operations.iter().try_for_each(|operation| write_cells(out, &prefix, operation))
}

fn write_cells(out: &mut impl Write, prefix: &str, table: &OperationTable) -> io::Result<()> {
    let OperationTable { operation, cells } = table;
    for (index, cell) in cells.iter().enumerate() {
        let (name, arguments) = (&operation.name, operation.spell_pattern(index));
        write!(out, "{prefix}{name}{arguments} -> {}", operation.result.spell(cell.results))?;
        if !cell.overflow_only.is_empty() {
            write!(out, "; only by overflow: {}", operation.result.spell(cell.overflow_only))?;
        }
        let marks = [(cell.traps, "; may trap"), (cell.unsettled, "; unsettled")];
        writeln!(out, "{}", marks.map(|(has, mark)| if has { mark } else { "" }).concat())?;
    }
    Ok(())
}

pub(crate) fn write_grids(out: &mut impl Write, tables: &[Table]) -> io::Result<()> {
    let mut is_used = [false; LEGEND.len()];
    for table in tables {
        writeln!(out, "{} on {}\n", table.domain.name, table.domain.type_name)?;
        for operation in &table.operations {
            // A method's outcomes are too long for a grid.
            if operation.operation.method().is_some() {
                write_cells(out, "", operation)?;
                writeln!(out)?;
                continue;
            }
            let columns = columns(operation);
            for (is_used, (mark, _)) in is_used.iter_mut().zip(LEGEND) {
                *is_used |= columns[1..].iter().flatten().any(|text| text.contains(mark));
            }
            write_panels(out, &columns)?;
        }
    }
    let mut legend = LEGEND.iter().zip(is_used).filter(|&(_, is_used)| is_used);
    legend.try_for_each(|((_, line), _)| writeln!(out, "{line}"))
}

/// Each column's heading and entries. The first names the rows.
pub(crate) fn columns(OperationTable { operation, cells }: &OperationTable) -> Vec<Vec<String>> {
    let (last, others) = operation.operands.split_last().expect("an operation has operands");
    let formula = operation.spell(&operation.parameters);
    let title =
        if operation.op().is_some() { format!("{}: {formula}", operation.name) } else { formula };
    let row =
        |cell| operation.argument_names(cell).take(others.len()).collect::<Vec<_>>().join(", ");
    let rows = (0..cells.len()).step_by(last.tokens.len()).map(row);
    let column = |(position, name): (usize, &String)| {
        let cells = cells.iter().skip(position).step_by(last.tokens.len());
        let entries = cells.map(|cell| entry(cell, &operation.result));
        std::iter::once(name.clone()).chain(entries).collect()
    };
    let names = std::iter::once(title).chain(rows).collect();
    std::iter::once(names).chain(last.tokens.iter().enumerate().map(column)).collect()
}

/// A method's table as two columns: each case, and its outcomes.
pub(crate) fn cases(OperationTable { operation, cells }: &OperationTable) -> Vec<Vec<String>> {
    let patterns = (0..cells.len()).map(|at| operation.spell_pattern(at));
    let outcomes = cells.iter().map(|cell| operation.result.spell(cell.results));
    vec![
        std::iter::once(operation.name.clone()).chain(patterns).collect(),
        std::iter::once("outcomes".to_owned()).chain(outcomes).collect(),
    ]
}

fn entry(cell: &Cell, result: &Domain) -> String {
    let mut words = if cell.results.is_empty() && !cell.traps {
        vec!["(none)".to_owned()]
    } else if cell.results == result.all()
        && cell.overflow_only.is_empty()
        && cell.results.len() > 2
    {
        vec!["(any)".to_owned()]
    } else {
        runs(cell.results, cell.overflow_only, result)
    };
    let marks = [(cell.traps, "(trap)"), (cell.unsettled, "(?)")];
    words.extend(marks.into_iter().filter(|&(has, _)| has).map(|(_, mark)| mark.to_owned()));
    words.join(" ")
}

fn runs(tokens: TokenSet, starred: TokenSet, domain: &Domain) -> Vec<String> {
    let tokens: Vec<_> = tokens.iter().collect();
    let name = |&token: &usize| {
        format!("{}{}", domain.tokens[token], if starred.contains(token) { "*" } else { "" })
    };
    let runs = tokens.chunk_by(|&a, &b| a + 1 == b && starred.contains(a) == starred.contains(b));
    let words = |run: &[usize]| match run {
        [first, .., last] if run.len() >= SHORTEST_RANGE => {
            vec![format!("{}..{}", name(first), name(last))]
        }
        _ => run.iter().map(name).collect(),
    };
    runs.flat_map(words).collect()
}

fn write_panels(out: &mut impl Write, columns: &[Vec<String>]) -> io::Result<()> {
    let width = |column: &Vec<String>| column.iter().map(|text| text.chars().count()).max();
    let widths: Vec<_> = columns.iter().map(|column| width(column).unwrap_or(0)).collect();
    let mut start = 1;
    while start < columns.len() {
        let (mut end, mut used) = (start + 1, widths[0] + " | ".len() + widths[start]);
        while end < columns.len() && used + GAP + widths[end] <= WIDTH {
            (end, used) = (end + 1, used + GAP + widths[end]);
        }
        for (row, heading) in columns[0].iter().enumerate() {
            let padded = |i: usize| pad(&columns[i][row], widths[i]);
            let entries = (start..end).map(padded).collect::<Vec<_>>().join(&" ".repeat(GAP));
            writeln!(out, "{} | {}", pad(heading, widths[0]), entries.trim_end())?;
            if row == 0 {
                let (left, right) = (widths[0] + 1, used - widths[0] - 2);
                writeln!(out, "{}+{}", "-".repeat(left), "-".repeat(right))?;
            }
        }
        writeln!(out)?;
        start = end;
    }
    Ok(())
}

/// `format!` would panic on a width of 65,536.
fn pad(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width - text.chars().count())
}
