//! Interns runs of words from several threads at once, without locks.
//!
//! It never grows by itself. A worker that finds it full gives up its state, and tries again after
//! [`Store::grow`], which has the store to itself.

use std::hash::Hasher;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

use rustc_hash::FxHasher;

pub(crate) struct Full;

/// Keeps what changes often away from what is read often.
#[derive(Default)]
#[repr(align(128))]
struct Usage {
    words: AtomicUsize,
    runs: AtomicUsize,
    /// The longest run for which there was no room.
    refused: AtomicUsize,
}

pub(crate) struct Store {
    /// Each run is its length, then its words. Its id is where it begins, and never zero.
    words: Vec<AtomicU32>,
    /// Open addressing. A slot has a hash above an id.
    slots: Vec<AtomicU64>,
    usage: Usage,
}

fn hash(run: &[u32]) -> u32 {
    let mut hasher = FxHasher::with_seed(run.len());
    for pair in run.chunks(2) {
        hasher.write_u64(u64::from(pair[0]) << 32 | u64::from(pair[pair.len() - 1]));
    }
    let folded = u128::from(hasher.finish()) * 0x9E37_79B9_7F4A_7C15;
    (folded >> 64) as u32 ^ (folded >> 32) as u32
}

fn zeros<T: Default>(count: usize) -> Vec<T> {
    std::iter::repeat_with(T::default).take(count).collect()
}

impl Store {
    pub fn new() -> Self {
        let usage = Usage { words: 1.into(), ..Usage::default() };
        Self { words: zeros(1 << 14), slots: zeros(1 << 12), usage }
    }

    pub fn bytes(&self) -> usize {
        4 * self.words.len() + 8 * self.slots.len()
    }

    #[inline]
    fn run(&self, id: u32) -> &[AtomicU32] {
        let length = self.words[id as usize].load(Relaxed) as usize;
        &self.words[id as usize + 1..][..length]
    }

    #[inline]
    pub fn get(&self, id: u32) -> impl ExactSizeIterator<Item = u32> {
        self.run(id).iter().map(|word| word.load(Relaxed))
    }

    #[inline]
    pub fn intern(&self, run: &[u32]) -> Result<u32, Full> {
        let (hash, mask) = (hash(run), self.slots.len() - 1);
        let (mut at, mut appended) = (hash as usize & mask, None);
        loop {
            let mut slot = self.slots[at].load(Acquire);
            if slot == 0 {
                let id = *appended.insert(appended.map_or_else(|| self.append(run), Ok)?);
                let filled = u64::from(hash) << 32 | u64::from(id);
                match self.slots[at].compare_exchange(0, filled, AcqRel, Acquire) {
                    Ok(_) => return Ok(id),
                    Err(other) => slot = other,
                }
            }
            if (slot >> 32) as u32 == hash {
                let other = self.run(slot as u32);
                if other.len() == run.len()
                    && other.iter().zip(run).all(|(a, b)| a.load(Relaxed) == *b)
                {
                    return Ok(slot as u32);
                }
            }
            at = (at + 1) & mask;
        }
    }

    fn append(&self, run: &[u32]) -> Result<u32, Full> {
        let size = run.len() + 1;
        if self.usage.runs.load(Relaxed) >= self.slots.len() / 4 * 3 {
            return Err(Full);
        }
        let after = |start| Some(start + size).filter(|&end| end <= self.words.len());
        let Ok(start) = self.usage.words.fetch_update(Relaxed, Relaxed, after) else {
            self.usage.refused.fetch_max(size, Relaxed);
            return Err(Full);
        };
        self.usage.runs.fetch_add(1, Relaxed);
        self.words[start].store(run.len() as u32, Relaxed);
        self.words[start + 1..].iter().zip(run).for_each(|(slot, &word)| slot.store(word, Relaxed));
        Ok(start as u32)
    }

    /// Makes room if little is left, unless that would take more than `most` bytes in all.
    pub fn grow(&mut self, most: usize) -> Result<(), Full> {
        let needed = *self.usage.words.get_mut() + std::mem::take(self.usage.refused.get_mut());
        if needed > self.words.len() / 16 * 15 {
            let size = needed + needed / 4 + (1 << 16);
            if size > u32::MAX as usize || 4 * size + 8 * self.slots.len() > most {
                return Err(Full);
            }
            self.words.reserve_exact(size - self.words.len());
            self.words.resize_with(size, AtomicU32::default);
        }
        if *self.usage.runs.get_mut() > self.slots.len() / 10 * 7 {
            if self.bytes() + 16 * self.slots.len() > most {
                return Err(Full);
            }
            let larger = zeros(2 * self.slots.len());
            let mask = larger.len() - 1;
            for slot in std::mem::replace(&mut self.slots, larger) {
                let slot = slot.into_inner();
                let mut at = (slot >> 32) as usize & mask;
                while slot != 0 && *self.slots[at].get_mut() != 0 {
                    at = (at + 1) & mask;
                }
                *self.slots[at].get_mut() |= slot;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::Store;

    #[test]
    fn threads_agree_on_each_id_through_growth() {
        let runs: Vec<Vec<u32>> =
            (0..20_000).map(|n| (0..n % 9).map(|k| n * 7 + k).collect()).collect();
        let mut store = Store::new();
        let ids = loop {
            let intern_all =
                || runs.iter().map(|run| store.intern(run).ok()).collect::<Option<Vec<_>>>();
            let (first, second) = std::thread::scope(|scope| {
                let other = scope.spawn(intern_all);
                (intern_all(), other.join().unwrap())
            });
            if let Some((first, second)) = first.zip(second) {
                assert_eq!(first, second);
                break first;
            }
            assert!(store.grow(usize::MAX).is_ok());
        };
        for (run, id) in runs.iter().zip(ids) {
            assert_eq!(&store.get(id).collect::<Vec<_>>(), run);
        }
    }
}
