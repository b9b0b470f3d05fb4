//! Refuses a stale lexer or parser, and fingerprints the code whose answers are cached.

use std::path::Path;
use std::{fs, io};

use sha2::{Digest, Sha256};

/// A change to any of these makes every cached answer stale.
const PROVER_SOURCES: &[&str] = &["src/abstraction", "src/domain", "src/logic"];
/// The same for what is cached of tests.
const CHECKER_SOURCES: &[&str] = &["src/program", "src/property"];

fn main() -> io::Result<()> {
    println!("cargo:rerun-if-changed=grammar");
    for (source, generated) in [("tokens.rs", "lexer.rs"), ("basl.lalrpop", "parser.rs")] {
        let hash = hexadecimal(&Sha256::digest(fs::read(format!("grammar/{source}"))?));
        let code = fs::read_to_string(format!("grammar/{generated}"))?;
        if !code.lines().next().is_some_and(|mark| mark.contains(&hash)) {
            return Err(io::Error::other("the grammar has changed: run `./x generate`"));
        }
    }

    if std::env::var_os("CARGO_FEATURE_ENGINES").is_some() {
        fingerprint("BASL_CHECKER_FINGERPRINT", CHECKER_SOURCES)?;
    }
    fingerprint("BASL_PROVER_FINGERPRINT", PROVER_SOURCES)
}

fn fingerprint(variable: &str, folders: &[&str]) -> io::Result<()> {
    let mut hasher = Sha256::new();
    for folder in folders {
        println!("cargo:rerun-if-changed={folder}");
        hash_tree(Path::new(folder), &mut hasher)?;
    }
    println!("cargo:rustc-env={variable}={}", hexadecimal(&hasher.finalize()));
    Ok(())
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn hash_tree(path: &Path, hasher: &mut Sha256) -> io::Result<()> {
    if path.is_file() {
        hasher.update(fs::read(path)?);
        return Ok(());
    }
    let mut children: Vec<_> = fs::read_dir(path)?.collect::<Result<_, _>>()?;
    children.sort_by_key(fs::DirEntry::file_name);
    children.iter().try_for_each(|child| hash_tree(&child.path(), hasher))
}
