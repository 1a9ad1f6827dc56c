//! The table whose keys are states. Threads share it through a lock in each bucket.

use std::hash::Hash;
use std::num::NonZeroU64;
use std::sync::{Mutex, PoisonError};

use crate::run::{Halt, Lease, Run, lock};
use crate::store::{advise_huge_pages, hash, prefetch};

pub(super) struct StateTable<S> {
    buckets: Vec<Aligned<S>>,
    _lease: Lease,
}

/// With states of one word, a bucket and its lock fill one cache line.
#[repr(align(64))]
struct Aligned<S>(Mutex<Bucket<S>>);

const WAYS: usize = 3;

struct Bucket<S> {
    /// A byte of each state's hash.
    tags: [u8; WAYS],
    /// 0 for an empty entry.
    priorities: [u8; WAYS],
    /// Each state, with one more than its value.
    entries: [Option<(S, NonZeroU64)>; WAYS],
}

impl<S> Bucket<S> {
    const EMPTY: Self =
        Self { tags: [0; WAYS], priorities: [0; WAYS], entries: [None, None, None] };
}

impl<S: Eq + Hash> StateTable<S> {
    pub(super) const ENTRY_BYTES: usize = size_of::<Aligned<S>>().div_ceil(WAYS);

    pub(super) fn new(entries: usize, run: &Run) -> Result<Self, Halt> {
        let (count, mut buckets, mut lease) = (entries.div_ceil(WAYS), Vec::new(), run.lease());
        lease.grow(count * size_of::<Aligned<S>>())?;
        buckets.try_reserve_exact(count).map_err(|_| Halt::MEMORY)?;
        advise_huge_pages(buckets.spare_capacity_mut());
        let mut meter = run.meter();
        for _ in 0..count {
            meter.tick()?;
            buckets.push(Aligned(Mutex::new(Bucket::EMPTY)));
        }
        Ok(Self { buckets, _lease: lease })
    }

    #[inline]
    fn bucket(&self, hash: u64) -> &Mutex<Bucket<S>> {
        &self.buckets[((u128::from(hash) * self.buckets.len() as u128) >> 64) as usize].0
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
        let mut way = 0;
        for other in 1..WAYS {
            if bucket.priorities[other] < bucket.priorities[way] {
                way = other;
            }
        }
        way = bucket.find(hash, &state).unwrap_or(way);
        (bucket.tags[way], bucket.priorities[way]) = (hash as u8, priority);
        Some(bucket.entries[way].replace((state, NonZeroU64::MIN.saturating_add(value)))?.0)
    }

    /// Takes over the entries of a smaller table, and shows `dropped` any that find no place.
    pub(super) fn fill_from(&self, old: Self, run: &Run, dropped: &dyn Fn(&S)) -> Result<(), Halt> {
        let mut meter = run.meter();
        for Aligned(bucket) in old.buckets {
            meter.tick()?;
            let mut bucket = bucket.into_inner().unwrap_or_else(PoisonError::into_inner);
            for way in 0..WAYS {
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
        for way in 0..WAYS {
            if self.tags[way] == hash as u8
                && let Some((held, _)) = &self.entries[way]
                && held == state
            {
                return Some(way);
            }
        }
        None
    }
}
