//! Turns `basl.lalrpop` into the parser, and writes that to the file given.
//!
//! The parser is committed, so that a crate which uses basl need not build and run LALRPOP.

use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let output = env::args_os().nth(1).ok_or("give the file to write")?;
    let folder = Path::new(&output).parent().ok_or("give a file, not a folder")?;
    lalrpop::Configuration::new()
        .set_out_dir(folder)
        .force_build(true)
        .emit_whitespace(false)
        .process_file(Path::new(env!("CARGO_MANIFEST_DIR")).join("../basl.lalrpop"))?;
    let generated = folder.join("basl.rs");
    let mark = "// @generated from basl.lalrpop by `./x generate`.\n";
    fs::write(&output, mark.to_owned() + &fs::read_to_string(&generated)?)?;
    Ok(fs::remove_file(generated)?)
}
