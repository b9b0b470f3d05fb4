//! Lays tables out as constants: each distinct cell once, and an index into them for each operation.
//! A binary operation also gets a summary of each row, which spares sets a visit to every cell.

use std::fmt::Write as _;

use crate::abstraction::{Cell, Domain, OperationTable, Table, TokenSet};
use crate::codegen::pooled;
use crate::codegen::template::Holes;

const LINE_WIDTH: usize = 100;
const INDENT: &str = "        ";

/// The built-in operations' tables.
pub(super) struct Layout<'a> {
    tokens: usize,
    operations: Vec<&'a OperationTable>,
    pool: Vec<Cell>,
    positions: Vec<usize>,
    row_positions: Vec<usize>,
}

fn has_row_unions(OperationTable { operation, .. }: &OperationTable) -> bool {
    operation.operands.len() == 2 && !operation.result.is_truth()
}

/// A set is some unsigned integers of this many bits.
fn word_bits(tokens: usize) -> usize {
    tokens.next_power_of_two().clamp(8, 64)
}

/// A set of a domain that has this many tokens, as an array.
pub(super) fn words(set: TokenSet, tokens: usize) -> String {
    let word = |word: &u64| format!("0x{}", grouped(&format!("{word:x}"), 4));
    let words: Vec<_> = set.words()[..tokens.div_ceil(64)].iter().map(word).collect();
    format!("[{}]", words.join(", "))
}

impl<'a> Layout<'a> {
    pub fn of(table: &'a Table) -> Self {
        let operations: Vec<_> =
            table.operations.iter().filter(|t| t.operation.op().is_some()).collect();
        let tokens = table.domain.tokens.len();
        let cells = operations.iter().flat_map(|table| table.cells.iter().copied());
        let rows = operations.iter().filter(|table| has_row_unions(table));
        let unions = rows.flat_map(|table| table.cells.chunks(tokens).map(Cell::union));
        let (pool, mut positions) = pooled(cells.clone().chain(unions));
        let row_positions = positions.split_off(cells.count());
        Self { tokens, operations, pool, positions, row_positions }
    }

    pub fn describe(&self, holes: Holes) -> Holes {
        let index_bits = [8, 16].into_iter().find(|bits| self.pool.len() <= 1 << bits);
        holes
            .with("word", format!("u{}", word_bits(self.tokens)))
            .with("bits", word_bits(self.tokens))
            .with("words", self.tokens.div_ceil(64))
            .with("count", self.tokens)
            .with("index", format!("u{}", index_bits.unwrap_or(32)))
            .with("full", words(TokenSet::all(self.tokens), self.tokens))
    }

    pub fn fill_data(&self, holes: Holes) -> Holes {
        let mut pool = String::new();
        for &Cell { results, overflow_only, traps, unsettled } in &self.pool {
            let [results, marked] = [results, overflow_only].map(|set| words(set, self.tokens));
            let _ = writeln!(pool, "{INDENT}Self::new({results}, {marked}, {traps}, {unsettled}),");
        }
        let (mut indexes, mut operations) = (String::new(), String::new());
        let mut positions = self.positions.iter().map(usize::to_string);
        let mut row_positions = self.row_positions.iter().map(usize::to_string);
        for table @ OperationTable { operation, cells } in &self.operations {
            let holes = holes
                .clone()
                .with("op", &operation.name)
                .with("OP", operation.name.to_uppercase())
                .with("arity", operation.operands.len())
                .with("isTest", operation.result.is_truth());
            indexes += &holes.fill("    const $OP_CELLS: &'static [$index] = &[\n");
            for row in cells.chunks(self.tokens) {
                indexes += &lines(&positions.by_ref().take(row.len()).collect::<Vec<_>>());
            }
            indexes += "    ];\n";
            if has_row_unions(table) {
                let rows = list(&Vec::from_iter(row_positions.by_ref().take(self.tokens)));
                indexes += &holes.fill("    const $OP_ROWS: &'static [$index] = &");
                let _ = writeln!(indexes, "{rows};");
            } else if operation.result.is_truth() {
                let rows = cells.chunks(self.tokens).map(|row| self.columns_by_outcome(row));
                indexes += &holes.fill("    const $OP_ROWS: &'static [[[$word; $words]; 2]] = &");
                let _ = writeln!(indexes, "{};", list(&Vec::from_iter(rows)));
            }
            operations += &holes.fill(
                "            $Operation { name: \"$op\", arity: $arity, is_test: $isTest, \
                 cells: $Cell::$OP_CELLS },\n",
            );
        }
        holes.with("pool", pool).with("indexes", indexes).with("operations", operations)
    }

    /// The columns in which a row of a test can be false, and those in which it can be true.
    fn columns_by_outcome(&self, row: &[Cell]) -> String {
        let [if_false, if_true] = [Domain::FALSE, Domain::TRUE].map(|outcome| {
            let columns = (0..row.len()).filter(|&column| row[column].results.contains(outcome));
            words(columns.collect(), self.tokens)
        });
        format!("[{if_false}, {if_true}]")
    }
}

/// Digits with a `_` between groups, counted from the right, if there are many.
pub(super) fn grouped(digits: &str, size: usize) -> String {
    let groups = digits.as_bytes().rchunks(size).rev().map(String::from_utf8_lossy);
    if digits.len() <= 4 { digits.to_owned() } else { groups.collect::<Vec<_>>().join("_") }
}

/// An array's text, on one line if it is short.
pub(super) fn list(items: &[String]) -> String {
    let flat = items.join(", ");
    if flat.len() <= LINE_WIDTH / 2 {
        format!("[{flat}]")
    } else {
        format!("[\n{}    ]", lines(items))
    }
}

pub(super) fn lines(items: &[String]) -> String {
    let (mut text, mut line_start) = (INDENT.to_owned(), 0);
    for (position, item) in items.iter().enumerate() {
        if position > 0 && text.len() - line_start + item.len() + 2 > LINE_WIDTH {
            line_start = text.len() + 1;
            text += "\n";
            text += INDENT;
        } else if position > 0 {
            text += " ";
        }
        text += item;
        text += ",";
    }
    text + "\n"
}
