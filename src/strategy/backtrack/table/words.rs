//! The table for keys of a fixed number of words. Threads share it without locks.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use crate::run::{Halt, Run};
use crate::store::Zeroed;

/// An entry is a header, a value and a key. The header is a sequence lock: it is 0 while the entry is
/// empty, and otherwise holds, from the top, a version, a part of the hash, a priority and `BUSY`.
pub(super) struct WordTable {
    cells: Zeroed<AtomicU64>,
    stride: usize,
    buckets: usize,
}

const WAYS: usize = 4;
const BUSY: u64 = 1;
const PRIORITY: u64 = 0xfe;
const TAG: u64 = 0x00ff_ff00;
const VERSION: u64 = 1 << 24;

#[inline]
pub(super) fn hash(key: &[u64]) -> u64 {
    let fold = |a: u64, b: u64| {
        let product = u128::from(a) * u128::from(b);
        (product >> 64) as u64 ^ product as u64
    };
    let mixed = key
        .iter()
        .fold(0x243f_6a88_85a3_08d3, |hash, word| fold(hash ^ word, 0x9e37_79b9_7f4a_7c15));
    mixed.wrapping_mul(0xd6e8_feb8_6659_fd93)
}

impl WordTable {
    pub(super) fn entry_bytes(words: usize) -> usize {
        8 * (words + 2)
    }

    pub(super) fn new(words: usize, entries: usize, run: &Run) -> Result<Self, Halt> {
        let (stride, buckets) = (words + 2, entries.div_ceil(WAYS));
        Ok(Self { cells: Zeroed::new(run, (buckets * WAYS * stride) as u64)?, stride, buckets })
    }

    #[inline]
    fn bucket(&self, hash: u64) -> impl Iterator<Item = &[AtomicU64]> {
        let first = ((u128::from(hash) * self.buckets as u128) >> 64) as usize * WAYS;
        (first..first + WAYS).map(|entry| &self.cells[entry * self.stride..][..self.stride])
    }

    pub(super) fn get(&self, key: &[u64]) -> Option<u64> {
        let hash = hash(key);
        for entry in self.bucket(hash) {
            let header = entry[0].load(Acquire);
            if header == 0 {
                break;
            }
            if header & (TAG | BUSY) == hash & TAG && holds(entry, key) {
                let value = entry[1].load(Relaxed);
                fence(Acquire);
                return (entry[0].load(Relaxed) == header).then_some(value);
            }
        }
        None
    }

    /// Replaces the key's own entry, an empty one, or else the one of least priority.
    pub(super) fn insert(&self, key: &[u64], value: u64, priority: u8) {
        let (hash, mut victim) = (hash(key), None);
        for entry in self.bucket(hash) {
            let header = entry[0].load(Relaxed);
            if header == 0 || (header ^ hash) & TAG == 0 && holds(entry, key) {
                victim = Some((entry, header));
                break;
            } else if victim.is_none_or(|(_, least)| header & PRIORITY < least & PRIORITY) {
                victim = Some((entry, header));
            }
        }
        let Some((entry, old)) = victim.filter(|(_, header)| header & BUSY == 0) else { return };
        if entry[0].compare_exchange(old, old | BUSY, Acquire, Relaxed).is_err() {
            return;
        }
        fence(Release);
        entry[1].store(value, Relaxed);
        for (cell, &word) in entry[2..].iter().zip(key) {
            cell.store(word, Relaxed);
        }
        let version = (old | (VERSION - 1)).wrapping_add(1).max(VERSION);
        entry[0].store(version | hash & TAG | u64::from(priority) << 1, Release);
    }

    /// Takes over the entries of a smaller table.
    pub(super) fn fill_from(&self, old: &Self, run: &Run) -> Result<(), Halt> {
        let (mut key, mut meter) = (vec![0; self.stride - 2], run.meter());
        for entry in old.cells.chunks_exact(self.stride) {
            meter.tick()?;
            let header = entry[0].load(Relaxed);
            if header != 0 {
                key.iter_mut().zip(&entry[2..]).for_each(|(word, cell)| *word = cell.load(Relaxed));
                self.insert(&key, entry[1].load(Relaxed), ((header & PRIORITY) >> 1) as u8);
            }
        }
        Ok(())
    }
}

#[inline]
fn holds(entry: &[AtomicU64], key: &[u64]) -> bool {
    entry[2..].iter().zip(key).all(|(cell, &word)| cell.load(Relaxed) == word)
}
