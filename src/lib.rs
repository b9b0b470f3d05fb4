//! Compiles data abstractions to proved, most precise operator tables.
//!
//! This library is for Cargo build scripts. Put `.basl` and `.spad` files in a folder, and in `build.rs`:
//!
//! ```no_run
//! fn main() -> Result<(), basl::Error> {
//!     basl::compile_dir("specs")
//! }
//! ```
//!
//! Each `specs/NAME.basl` is proved and becomes `NAME.rs` in `OUT_DIR`, which the crate takes in
//! with `include!(concat!(env!("OUT_DIR"), "/NAME.rs"))`. Anything that is not proved fails the
//! build, with the same diagnostics as the `basl` command gives. [`Builder`] has the options.
//!
//! A `NAME.spad` there becomes enums and a table of rules, which the engines in [`spad`] decide.
//!
//! A crate can also [`publish`] its files, for the crates that depend on it to import.
//!
//! # Features
//!
//! - `cli`, on by default, is the `basl` command. A build script does not need it.
//! - `engines`, on by default, has the standard library's tables and the checker of Java
//!   programs. A build script does not need it either.
//! - `vendored-z3` compiles Z3 from source, instead of linking the system's.

#![allow(clippy::needless_doctest_main)]

// These three also hold what only the checker of programs reads.
#[cfg_attr(not(feature = "engines"), expect(dead_code))]
mod base;
#[cfg_attr(not(feature = "engines"), expect(dead_code, unused_imports))]
mod property;
#[cfg_attr(not(feature = "engines"), expect(dead_code))]
mod syntax;

mod abstraction;
mod build;
#[cfg(feature = "cli")]
mod cli;
mod codegen;
mod domain;
mod driver;
#[cfg(fuzzing)]
pub mod fuzzing;
mod logic;
#[cfg(feature = "cli")]
mod lsp;
#[cfg(feature = "engines")]
mod program;
pub mod spad;
mod typing;
#[cfg(feature = "cli")]
mod views;

pub use build::{Builder, Error, compile_dir, publish};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command_line;
