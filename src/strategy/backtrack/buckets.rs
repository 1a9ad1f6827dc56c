//! The two forms of a table of subtrees, which differ in their keys.

use std::hash::Hash;
use std::num::NonZeroU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};
use std::sync::{Mutex, PoisonError};

use crate::run::{Halt, Lease, MayHalt, Run, lock};
use crate::store::{Zeroed, advise_huge_pages, hash, prefetch};

/// The product of two words, as its upper and its lower word.
#[inline]
fn multiply(a: u64, b: u64) -> (u64, u64) {
    let product = u128::from(a) * u128::from(b);
    ((product >> 64) as u64, product as u64)
}

/// The table whose keys are states. Threads share it through a lock in each bucket.
pub(super) struct StateTable<S> {
    buckets: Vec<Aligned<S>>,
    _lease: Lease,
}

/// With states of one word, a bucket and its lock fill one cache line.
#[repr(align(64))]
struct Aligned<S>(Mutex<Bucket<S>>);

const STATE_WAYS: usize = 3;

struct Bucket<S> {
    /// A byte of each state's hash.
    tags: [u8; STATE_WAYS],
    /// 0 for an empty entry.
    priorities: [u8; STATE_WAYS],
    /// Each state, with one more than its value.
    entries: [Option<(S, NonZeroU64)>; STATE_WAYS],
}

impl<S: Eq + Hash> StateTable<S> {
    pub(super) const ENTRY_BYTES: usize = size_of::<Aligned<S>>().div_ceil(STATE_WAYS);

    pub(super) fn new(entries: usize, run: &Run) -> Result<Self, Halt> {
        let count = entries.div_ceil(STATE_WAYS);
        let (mut buckets, mut lease, mut meter) = (Vec::new(), run.lease(), run.meter());
        lease.grow(count * size_of::<Aligned<S>>())?;
        buckets.try_reserve_exact(count).map_err(|_| Halt::MEMORY)?;
        advise_huge_pages(buckets.spare_capacity_mut());
        for _ in 0..count {
            meter.tick()?;
            let (tags, priorities, entries) = Default::default();
            buckets.push(Aligned(Mutex::new(Bucket { tags, priorities, entries })));
        }
        Ok(Self { buckets, _lease: lease })
    }

    #[inline]
    fn bucket(&self, hash: u64) -> &Mutex<Bucket<S>> {
        &self.buckets[multiply(hash, self.buckets.len() as u64).0 as usize].0
    }

    #[inline]
    pub(super) fn prefetch(&self, state: &S) {
        prefetch(self.bucket(hash(state)));
    }

    #[inline]
    pub(super) fn get(&self, state: &S) -> Option<u64> {
        let hash = hash(state);
        let bucket = lock(self.bucket(hash));
        Some(bucket.entries[bucket.find(hash, state)?].as_ref()?.1.get() - 1)
    }

    /// Replaces the state's own entry, or else the one of least priority, and returns its state.
    pub(super) fn insert(&self, state: S, value: u64, priority: u8) -> Option<S> {
        let hash = hash(&state);
        let mut bucket = lock(self.bucket(hash));
        let least = (0..STATE_WAYS).min_by_key(|&way| bucket.priorities[way]);
        let way = bucket.find(hash, &state).or(least)?;
        (bucket.tags[way], bucket.priorities[way]) = (hash as u8, priority);
        Some(bucket.entries[way].replace((state, NonZeroU64::MIN.saturating_add(value)))?.0)
    }

    /// Takes over the entries of a smaller table, and shows `dropped` any that find no place.
    pub(super) fn fill_from(&self, old: Self, run: &Run, dropped: &dyn Fn(&S)) -> MayHalt {
        let mut meter = run.meter();
        for Aligned(bucket) in old.buckets {
            meter.tick()?;
            let mut bucket = bucket.into_inner().unwrap_or_else(PoisonError::into_inner);
            for way in 0..STATE_WAYS {
                if let Some((state, value)) = bucket.entries[way].take()
                    && let Some(other) = self.insert(state, value.get() - 1, bucket.priorities[way])
                {
                    dropped(&other);
                }
            }
        }
        Ok(())
    }
}

impl<S: Eq> Bucket<S> {
    #[inline]
    fn find(&self, hash: u64, state: &S) -> Option<usize> {
        let holds = |way: usize| self.entries[way].as_ref().is_some_and(|(held, _)| held == state);
        (0..STATE_WAYS).find(|&way| self.tags[way] == hash as u8 && holds(way))
    }
}

/// The table for keys of a fixed number of words. Threads share it without locks.
///
/// An entry is a header, a value and a key. The header is a sequence lock: it is 0 while the entry is
/// empty, and otherwise holds, from the top, a version, a part of the hash, a priority and `BUSY`.
pub(super) struct WordTable {
    cells: Zeroed<AtomicU64>,
    stride: usize,
    buckets: usize,
}

const WORD_WAYS: usize = 4;
const BUSY: u64 = 1;
const PRIORITY: u64 = 0xfe;
const TAG: u64 = 0x00ff_ff00;
const VERSION: u64 = 1 << 24;

#[inline]
fn hash_words(key: &[u64]) -> u64 {
    let mixed = key.iter().fold(0x243f_6a88_85a3_08d3, |hash, word| {
        let (upper, lower) = multiply(hash ^ word, 0x9e37_79b9_7f4a_7c15);
        upper ^ lower
    });
    mixed.wrapping_mul(0xd6e8_feb8_6659_fd93)
}

impl WordTable {
    pub(super) fn entry_bytes(words: usize) -> usize {
        8 * (words + 2)
    }

    pub(super) fn new(words: usize, entries: usize, run: &Run) -> Result<Self, Halt> {
        let (stride, buckets) = (words + 2, entries.div_ceil(WORD_WAYS));
        let cells = Zeroed::new(run, (buckets * WORD_WAYS * stride) as u64)?;
        Ok(Self { cells, stride, buckets })
    }

    #[inline]
    fn bucket(&self, hash: u64) -> impl Iterator<Item = &[AtomicU64]> {
        let first = multiply(hash, self.buckets as u64).0 as usize * WORD_WAYS;
        (first..first + WORD_WAYS).map(|entry| &self.cells[entry * self.stride..][..self.stride])
    }

    pub(super) fn get(&self, key: &[u64]) -> Option<u64> {
        let hash = hash_words(key);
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
        let (hash, mut victim) = (hash_words(key), None);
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
    pub(super) fn fill_from(&self, old: &Self, run: &Run) -> MayHalt {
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
