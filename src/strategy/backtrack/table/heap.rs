//! What a table's entries own beyond their own bytes: their states' heap memory, and large counts.

use std::collections::VecDeque;

use num_bigint::BigUint;

use super::growth::THREAD_BYTES;
use crate::run::{Lease, Run, footprint};

/// A value from here up is the number of a large count.
pub(in crate::strategy::backtrack) const LARGE: u64 = 1 << 63;

pub(super) struct Heap {
    run: Run,
    lease: Lease,
    bytes: usize,
    /// The large counts, of which the oldest are forgotten first.
    counts: VecDeque<BigUint>,
    forgotten: u64,
}

impl Heap {
    pub(super) fn new(run: &Run) -> Self {
        let (lease, counts) = (run.lease(), VecDeque::new());
        Self { run: run.clone(), lease, bytes: 0, counts, forgotten: 0 }
    }

    /// Pays for more bytes, if that leaves the search itself some room.
    pub(super) fn add(&mut self, bytes: usize) -> bool {
        let spare = self.bytes / 4 + self.run.threads() * THREAD_BYTES;
        let fits = self.run.has_room((bytes + spare) as u64) && self.lease.grow(bytes).is_ok();
        self.bytes += if fits { bytes } else { 0 };
        fits
    }

    pub(super) fn remove(&mut self, bytes: usize) {
        self.lease.shrink(bytes);
        self.bytes = self.bytes.saturating_sub(bytes);
    }

    /// Keeps a count, and gives the value that stands for it.
    pub(super) fn store(&mut self, count: BigUint) -> Option<u64> {
        let bytes =
            |count: &BigUint| 2 * size_of::<BigUint>() + footprint(count.bits() as usize / 8 + 8);
        while !self.add(bytes(&count)) {
            let oldest = self.counts.pop_front()?;
            self.forgotten += 1;
            self.remove(bytes(&oldest));
        }
        self.counts.push_back(count);
        Some(LARGE + self.forgotten + self.counts.len() as u64 - 1)
    }

    /// The count that a value stands for, unless it has been forgotten.
    pub(super) fn load(&self, value: u64) -> Option<&BigUint> {
        self.counts.get((value - LARGE).checked_sub(self.forgotten)? as usize)
    }
}
