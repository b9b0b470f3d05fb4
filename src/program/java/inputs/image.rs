//! Reads the JDK's run-time image, `lib/modules`: a perfect hash table of names, and then the files.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

const MAGIC: usize = 0xCAFE_DADA;
const HASH_MULTIPLIER: u32 = 0x0100_0193;
const HEADER_BYTES: usize = 28;
/// Before compressed data: a mark, two sizes, the decompressor's name, its settings and a flag.
const COMPRESSION_HEADER_BYTES: usize = 29;
const DECOMPRESSOR_AT: usize = 20;

pub(super) struct Image {
    file: File,
    /// All that comes before the files: the header, two tables of slots, locations and strings.
    index: Vec<u8>,
    slots: usize,
    strings_start: usize,
}

fn damaged() -> io::Error {
    io::Error::other("it is no run-time image, or a damaged one")
}

/// An image has the byte order of the machine that it is for.
fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_ne_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

fn read_range(mut file: &File, start: usize, length: usize) -> io::Result<Vec<u8>> {
    file.seek(SeekFrom::Start(start as u64))?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length)?;
    file.take(length as u64).read_to_end(&mut bytes)?;
    (bytes.len() == length).then_some(bytes).ok_or_else(damaged)
}

impl Image {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let header = read_range(&file, 0, HEADER_BYTES)?;
        let [magic, _version, _flags, _files, slots, location_bytes, string_bytes] =
            std::array::from_fn(|at| word(&header, 4 * at).unwrap_or_default());
        if magic != MAGIC || slots == 0 {
            return Err(damaged());
        }
        let strings_start = HEADER_BYTES + 8 * slots + location_bytes;
        let index = read_range(&file, 0, strings_start + string_bytes)?;
        Ok(Self { file, index, slots, strings_start })
    }

    /// The file named `/MODULE/PATH`, if there is one.
    pub fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        let Some(slot) = self.slot(name) else { return Ok(None) };
        let [_, module, folder, stem, extension, offset, compressed_size, size, ..] =
            self.location(slot).ok_or_else(damaged)?;
        let mut found = Vec::<u8>::new();
        for (separator, part) in [(b'/', module), (b'/', folder), (b'/', stem), (b'.', extension)] {
            let part = self.string(part).ok_or_else(damaged)?;
            found.extend([separator].iter().filter(|_| !part.is_empty()).chain(part));
        }
        // Any name hashes to some slot.
        if found != name.as_bytes() {
            return Ok(None);
        }
        let start = self.index.len().saturating_add(offset);
        if compressed_size == 0 {
            return read_range(&self.file, start, size).map(Some);
        }
        let stored = read_range(&self.file, start, compressed_size)?;
        let decompressor = word(&stored, DECOMPRESSOR_AT).and_then(|name| self.string(name));
        let data = stored.get(COMPRESSION_HEADER_BYTES..).filter(|_| decompressor == Some(b"zip"));
        let data = data.ok_or_else(|| io::Error::other("it is compressed, and not by `zip`"))?;
        let mut bytes = Vec::new();
        flate2::read::ZlibDecoder::new(data).take(size as u64).read_to_end(&mut bytes)?;
        Ok(Some(bytes))
    }

    /// The first table gives the slot itself, negated, or the seed of a second hash.
    fn slot(&self, name: &str) -> Option<usize> {
        let hash = |seed: u32| {
            let step = |hash: u32, byte| hash.wrapping_mul(HASH_MULTIPLIER) ^ u32::from(byte);
            (name.bytes().fold(seed, step) & 0x7FFF_FFFF) as usize % self.slots
        };
        match word(&self.index, HEADER_BYTES + 4 * hash(HASH_MULTIPLIER))? as i32 {
            0 => None,
            seed @ 1.. => Some(hash(seed as u32)),
            negated => Some(!negated as usize),
        }
    }

    /// A slot's attributes, by kind. Each is stored as a byte with its kind and length, and a number.
    fn location(&self, slot: usize) -> Option<[usize; 32]> {
        let offset = word(&self.index, HEADER_BYTES + 4 * (self.slots + slot))?;
        let mut rest = self.index.get(HEADER_BYTES + 8 * self.slots + offset..)?;
        let mut attributes = [0; 32];
        while let (&tag @ 8.., after) = rest.split_first()? {
            let (digits, after) = after.split_at_checked(usize::from(tag & 7) + 1)?;
            attributes[usize::from(tag >> 3)] =
                digits.iter().fold(0, |number, &digit| number << 8 | usize::from(digit));
            rest = after;
        }
        Some(attributes)
    }

    fn string(&self, offset: usize) -> Option<&[u8]> {
        self.index[self.strings_start..].get(offset..)?.split(|&byte| byte == 0).next()
    }
}
