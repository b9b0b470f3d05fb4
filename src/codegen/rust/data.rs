//! Lays tables out as constants: each distinct cell once, and an index into them for each operation.

use std::collections::HashMap;
use std::fmt::Write as _;

use super::template::Holes;
use crate::abstraction::{Cell, OperationTable, Table, TokenSet};

const LINE_WIDTH: usize = 100;
const INDENT: &str = "        ";

pub(super) struct Layout {
    tokens: usize,
    /// A set is `words` unsigned integers of `bits` bits.
    bits: usize,
    words: usize,
    pool: Vec<Cell>,
    positions: HashMap<Cell, usize>,
}

impl Layout {
    pub fn of(table: &Table) -> Self {
        let tokens = table.domain.tokens.len();
        let bits = tokens.next_power_of_two().clamp(8, 64);
        let (mut pool, mut positions) = (Vec::new(), HashMap::new());
        for &cell in table.operations.iter().flat_map(|operation| &operation.cells) {
            positions.entry(cell).or_insert_with(|| {
                pool.push(cell);
                pool.len() - 1
            });
        }
        Self { tokens, bits, words: tokens.div_ceil(bits), pool, positions }
    }

    pub fn describe(&self, holes: Holes) -> Holes {
        let index_bits = [8, 16].into_iter().find(|bits| self.pool.len() <= 1 << bits);
        holes
            .with("word", format!("u{}", self.bits))
            .with("bits", self.bits)
            .with("words", self.words)
            .with("count", self.tokens)
            .with("index", format!("u{}", index_bits.unwrap_or(32)))
            .with("full", self.words(TokenSet::all(self.tokens)))
    }

    pub fn words(&self, set: TokenSet) -> String {
        let word = |word: &u64| format!("0x{}", grouped(&format!("{word:x}"), 4));
        format!("[{}]", set.words()[..self.words].iter().map(word).collect::<Vec<_>>().join(", "))
    }

    pub fn fill_data(&self, table: &Table, holes: Holes) -> Holes {
        let mut pool = String::new();
        for cell in &self.pool {
            let (results, marked) = (self.words(cell.results), self.words(cell.overflow_only));
            let _ = writeln!(
                pool,
                "{INDENT}Self::new({results}, {marked}, {}, {}),",
                cell.traps, cell.widened
            );
        }
        let (mut indexes, mut operations) = (String::new(), String::new());
        for OperationTable { operation, cells } in &table.operations {
            let holes = holes
                .clone()
                .with("op", operation.name())
                .with("OP", operation.name().to_uppercase())
                .with("arity", operation.operands.len())
                .with("isTest", operation.op.is_test());
            indexes += &holes.fill("    const $OP_CELLS: &'static [$index] = &[\n");
            for row in cells.chunks(self.tokens) {
                let row: Vec<_> = row.iter().map(|cell| self.positions[cell].to_string()).collect();
                indexes += &lines(&row);
            }
            indexes += "    ];\n";
            operations += &holes.fill(
                "            $Operation { name: \"$op\", arity: $arity, is_test: $isTest, \
                 cells: $Cell::$OP_CELLS },\n",
            );
        }
        holes.with("pool", pool).with("indexes", indexes).with("operations", operations)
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

fn lines(items: &[String]) -> String {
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
