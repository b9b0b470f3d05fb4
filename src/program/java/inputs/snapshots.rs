//! Keeps the sources of a program as they were when its classes were made, for the report page.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};

use sha2::{Digest, Sha256};

use super::{Encoding, Request, has_extension};
use crate::base::files::read_up_to;
use crate::base::source::MAX_FILE_BYTES;

pub(crate) struct Snapshot {
    pub text: String,
    /// Whether it only lies where the source of a class file should, and was not compiled by basl.
    pub is_presumed: bool,
}

/// By the names that models have for the files. `None`, if some class was made from another text.
type Texts = BTreeMap<String, Option<Snapshot>>;

/// Its clones share what is kept.
#[derive(Clone, Default)]
pub(crate) struct Snapshots {
    encoding: Encoding,
    texts: Arc<Mutex<Texts>>,
}

impl Snapshots {
    /// For the sources of a request, if it wants them kept. Each module has its own encoding.
    pub(super) fn of(request: &Request) -> Option<Self> {
        Some(Self { encoding: request.encoding.clone(), ..request.snapshots.clone()? })
    }

    fn texts(&self) -> MutexGuard<'_, Texts> {
        self.texts.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    /// Keeps a source that has been compiled, if it still has the hash that it had then.
    pub(super) fn keep_compiled(&self, path: &str, hash: &[u8]) {
        let bytes = read_up_to(path.as_ref(), MAX_FILE_BYTES).ok();
        let bytes = bytes.filter(|bytes| Sha256::digest(bytes)[..] == *hash);
        let snapshot = bytes.map(|bytes| self.decoded(&bytes, false));
        self.texts().entry(path.to_owned()).or_insert(snapshot);
    }

    /// Keeps the likely source of a class file, unless it has changed since that was written.
    pub(super) fn keep_presumed(&self, path: &Path, has_changed: bool) {
        let read = || {
            // A class file can name any file as its source.
            has_extension(path, "java").then_some(())?;
            Some(self.decoded(&read_up_to(path, MAX_FILE_BYTES).ok()?, true))
        };
        let mut texts = self.texts();
        texts.entry(path.display().to_string()).or_insert_with(read).take_if(|_| has_changed);
    }

    fn decoded(&self, bytes: &[u8], is_presumed: bool) -> Snapshot {
        let (text, ..) = self.encoding.codec.decode(bytes);
        Snapshot { text: text.into_owned(), is_presumed }
    }

    pub fn finish(self) -> BTreeMap<String, Snapshot> {
        let all = std::mem::take(&mut *self.texts()).into_iter();
        all.filter_map(|(name, snapshot)| Some((name, snapshot?))).collect()
    }
}
