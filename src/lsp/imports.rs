//! Notices that what a document imports is no longer what was checked.
//!
//! It compares contents, and trusts no report of what has changed: editors differ in what they watch,
//! and a link or a folder can move without any event for the file.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use rustc_hash::FxBuildHasher;

use crate::base::files;
use crate::base::source::MAX_FILE_BYTES;
use crate::driver::{Compiler, Unsaved};

/// The real path that a path leads to, and a hash of what is there.
type Stamp = (PathBuf, Option<u64>);

/// Each path at which a run has sought a file.
#[derive(Default)]
pub(super) struct Imports(Vec<(PathBuf, Stamp)>);

fn hash(bytes: &[u8]) -> u64 {
    FxBuildHasher.hash_one(bytes)
}

fn stamp(path: &Path, unsaved: &Unsaved) -> Stamp {
    let real = files::real_path(path);
    let open = unsaved.get(&real).map(|text| hash(text.as_bytes()));
    let saved = || real.is_file().then(|| files::read_up_to(&real, MAX_FILE_BYTES + 1).ok())?;
    let content = open.or_else(|| saved().map(|bytes| hash(&bytes)));
    (real, content)
}

impl Imports {
    pub fn of(document: &Path, compiler: &Compiler) -> Self {
        let mut paths = indexmap::IndexSet::<_>::from_iter(compiler.sought_paths());
        // In a cycle, a document imports itself.
        paths.retain(|path| files::real_path(path) != files::real_path(document));
        let stamps = paths.into_iter().map(|path| {
            // A file that was read may have changed since.
            let read =
                compiler.sources.find(path).map(|file| hash(compiler.sources.get(file).bytes()));
            let stamp = read.map_or_else(
                || stamp(path, &compiler.options.unsaved),
                |read| (files::real_path(path), Some(read)),
            );
            (path.clone(), stamp)
        });
        Self(stamps.collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn have_changed(&self, unsaved: &Unsaved) -> bool {
        self.0.iter().any(|(path, then)| stamp(path, unsaved) != *then)
    }
}
