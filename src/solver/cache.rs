//! Answers kept on disk, under a hash of the question, the prover's code and Z3's version.
//!
//! An entry is sealed with a hash of its key and its content, and appears by one rename. A damaged,
//! misplaced or half-written one is therefore a miss, and a cache that cannot be written is none.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

const HASH_BYTES: usize = 32;
/// Far above the largest real entry.
const MAX_ENTRY_BYTES: u64 = 256 << 20;

#[derive(Clone, Debug)]
pub(crate) struct Cache {
    folder: PathBuf,
}

/// The place of one question's answer.
pub(crate) struct Entry<'a> {
    cache: &'a Cache,
    key: [u8; HASH_BYTES],
}

impl Cache {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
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
    fn path(&self) -> PathBuf {
        self.cache.folder.join(self.key.iter().map(|b| format!("{b:02x}")).collect::<String>())
    }

    fn seal(&self, content: &[u8]) -> [u8; HASH_BYTES] {
        Sha256::new().chain_update(self.key).chain_update(content).finalize().into()
    }

    pub fn load<T: DeserializeOwned>(&self) -> Option<T> {
        let path = Some(self.path()).filter(|path| path.is_file())?;
        let mut bytes = Vec::new();
        File::open(path).ok()?.take(MAX_ENTRY_BYTES).read_to_end(&mut bytes).ok()?;
        let (seal, content) = bytes.split_first_chunk::<HASH_BYTES>()?;
        (*seal == self.seal(content)).then(|| postcard::from_bytes(content).ok())?
    }

    pub fn store(&self, answer: &impl Serialize) {
        let _ = self.write(&to_bytes(answer));
    }

    fn write(&self, content: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.cache.folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.cache.folder)?;
        file.write_all(&self.seal(content))?;
        file.write_all(content)?;
        file.persist(self.path())?;
        Ok(())
    }
}
