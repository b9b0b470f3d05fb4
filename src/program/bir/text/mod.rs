//! The text form of a model, which prints and parses back.

mod commands;
mod declarations;
mod formulas;
mod print;
mod tokens;

pub(crate) use declarations::parse;
pub(crate) use print::{Names, Spelt, write_code};
pub(crate) use tokens::token_ranges;

/// The newest version of the format, which is the one that is written.
const VERSION: i32 = 1;
