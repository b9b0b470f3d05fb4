//! Answers kept on disk, under a hash of the question, the prover's code and Z3's version.
//!
//! An entry is sealed with a hash of its key and its content, and appears by one rename. A damaged,
//! misplaced or half-written one is therefore a miss, and a cache that cannot be written is none.
//! So is one that another run has evicted, which is why no run needs a lock.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::SystemTime;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

const HASH_BYTES: usize = 32;
const MAX_BYTES: u64 = 256 << 20;
/// Eviction leaves this much free, so that the folder is seldom listed.
const SPARE_BYTES: u64 = MAX_BYTES / 16;
/// What the least of files takes on a disk.
const BLOCK_BYTES: u64 = 4096;

#[derive(Clone, Debug)]
pub(crate) struct Cache {
    folder: PathBuf,
    /// What this run may write before it lists the folder again.
    allowance: Arc<AtomicU64>,
}

/// The place of one question's answer.
pub(crate) struct Entry<'a> {
    cache: &'a Cache,
    key: [u8; HASH_BYTES],
}

impl Cache {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, allowance: Arc::default() }
    }

    #[cfg(feature = "cli")]
    pub fn folder(&self) -> &std::path::Path {
        &self.folder
    }

    fn make_room(&self, bytes: u64) -> io::Result<()> {
        if self.allowance.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(bytes)).is_ok() {
            return Ok(());
        }
        let described = |file: fs::DirEntry| {
            // The folder may be one that has other files too.
            let key = file.file_name().as_encoded_bytes().get(..2 * HASH_BYTES)?.to_vec();
            let data = file.metadata().ok().filter(|_| key.iter().all(u8::is_ascii_hexdigit))?;
            Some((data.modified().ok()?, data.len().max(BLOCK_BYTES), file.path()))
        };
        let mut entries: Vec<_> =
            fs::read_dir(&self.folder)?.flatten().filter_map(described).collect();
        entries.sort();
        let mut total = bytes + SPARE_BYTES;
        for (_, size, path) in entries.into_iter().rev() {
            total = total.saturating_add(size);
            if total > MAX_BYTES {
                let _ = fs::remove_file(path);
            }
        }
        self.allowance.store(SPARE_BYTES, Relaxed);
        Ok(())
    }

    pub fn entry(&self, question: &impl Serialize) -> Entry<'_> {
        let prover = (env!("BASL_PROVER_FINGERPRINT"), super::backend::version());
        Entry { cache: self, key: Sha256::digest(to_bytes(&(prover, question))).into() }
    }
}

fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data can be serialised")
}

impl Entry<'_> {
    fn name(&self) -> String {
        self.key.iter().map(|byte| format!("{byte:02x}")).collect()
    }

    fn path(&self) -> PathBuf {
        self.cache.folder.join(self.name())
    }

    fn seal(&self, content: &[u8]) -> [u8; HASH_BYTES] {
        Sha256::new().chain_update(self.key).chain_update(content).finalize().into()
    }

    pub fn load<T: DeserializeOwned>(&self) -> Option<T> {
        let path = Some(self.path()).filter(|path| path.is_file())?;
        let mut bytes = Vec::new();
        let file = File::open(path).ok()?;
        // Its time is that of its last use.
        let _ = file.set_modified(SystemTime::now());
        file.take(MAX_BYTES).read_to_end(&mut bytes).ok()?;
        let (seal, content) = bytes.split_first_chunk::<HASH_BYTES>()?;
        (*seal == self.seal(content)).then(|| postcard::from_bytes(content).ok())?
    }

    pub fn store(&self, answer: &impl Serialize) {
        let _ = self.write(&to_bytes(answer));
    }

    fn write(&self, content: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.cache.folder)?;
        let bytes = BLOCK_BYTES.max((HASH_BYTES + content.len()) as u64);
        if bytes > MAX_BYTES - SPARE_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.cache.make_room(bytes)?;
        // With this name, what a killed run leaves behind is evicted in its turn.
        let mut file = tempfile::NamedTempFile::with_prefix_in(self.name(), &self.cache.folder)?;
        file.write_all(&self.seal(content))?;
        file.write_all(content)?;
        file.persist(self.path())?;
        Ok(())
    }
}
