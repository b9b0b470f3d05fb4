//! Fingerprints the code whose answers are cached.

use std::path::Path;
use std::{fs, io};

use sha2::{Digest, Sha256};

/// A change to any of these makes every cached answer stale.
const PROVER_SOURCES: [&str; 2] = ["src/abstraction", "src/logic"];

fn main() -> io::Result<()> {
    let mut hasher = Sha256::new();
    for folder in PROVER_SOURCES {
        println!("cargo:rerun-if-changed={folder}");
        hash_tree(Path::new(folder), &mut hasher)?;
    }
    let digest: String = hasher.finalize().iter().map(|b| format!("{b:02x}")).collect();
    println!("cargo:rustc-env=BASL_PROVER_FINGERPRINT={digest}");
    Ok(())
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
