//! The arrays of a sweep by distance, which all its threads share.

use std::ops::Range;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use crate::run::{Halt, Meter};
use crate::store::out_of_range;

/// The greatest entry: a distance of this much or more, or no path at all.
pub(super) const FAR: u8 = u8::MAX;

/// Ranks are flagged in blocks of this many, which is one cache line.
pub(super) const BLOCK: usize = 64;

/// The sweep at one distance.
///
/// Distances are stored inverted, so that an array of zeros is all [`FAR`].
#[derive(Clone, Copy)]
pub(super) struct Frontier<'a> {
    pub(super) distance: u8,
    /// The least distance known for each rank.
    pub(super) states: &'a [AtomicU8],
    /// The table, where its entries are not the ranks.
    pub(super) entries: &'a [AtomicU8],
    /// The blocks that may hold a state at this distance, and those that hold a farther one. No
    /// flag is both set and cleared at one distance, so threads cannot lose one.
    pub(super) due: &'a [AtomicU8],
    pub(super) later: &'a [AtomicU8],
}

impl Frontier<'_> {
    /// Finds the first of `blocks` with states at this distance, and returns its first rank and a
    /// bit for each of those states.
    pub(super) fn next(
        &self,
        blocks: &mut Range<usize>,
        has_costs: bool,
        meter: &mut Meter,
    ) -> Result<Option<(u64, u64)>, Halt> {
        for block in blocks {
            if self.due[block].load(Relaxed) == 0 {
                continue;
            }
            self.due[block].store(0, Relaxed);
            meter.tick()?;
            let (cells, wanted) = (&self.states[block * BLOCK..][..BLOCK], !self.distance);
            let mut found = 0;
            for (word, cells) in cells.chunks_exact(8).enumerate() {
                let bytes = u64::from_le_bytes(std::array::from_fn(|at| cells[at].load(Relaxed)));
                found |= equal_bytes(bytes, wanted) << (8 * word);
            }
            // With unit costs, whichever thread reaches a farther state flags its block.
            if has_costs && cells.iter().any(|cell| (1..wanted).contains(&cell.load(Relaxed))) {
                self.later[block].store(1, Relaxed);
            }
            if found != 0 {
                return Ok(Some(((block * BLOCK) as u64, found)));
            }
        }
        Ok(None)
    }

    /// Notes a move of this cost to a rank. Returns whether the rank has just come to be at the
    /// present distance, in which case the caller must expand it.
    #[inline]
    pub(super) fn relax(&self, rank: u64, cost: Option<u8>) -> Result<bool, Halt> {
        let index = usize::try_from(rank).unwrap_or(usize::MAX);
        let cell = self.states.get(index).ok_or_else(|| beyond(rank, self.states))?;
        let value = !self.distance.saturating_add(cost.unwrap_or(1));
        if cell.load(Relaxed) >= value {
            return Ok(false);
        }
        match cost {
            // With unit costs every thread writes the same value.
            None => cell.store(value, Relaxed),
            Some(_) if cell.fetch_max(value, Relaxed) >= value => return Ok(false),
            Some(0) => return Ok(true),
            Some(_) => {}
        }
        self.later[index / BLOCK].store(1, Relaxed);
        Ok(false)
    }

    /// Notes that states at this distance belong to these entries, and empties the list. They are
    /// scattered, so they come in batches whose cache misses overlap.
    pub(super) fn enter(&self, entries: &mut Vec<u64>) -> Result<(), Halt> {
        for entry in entries.drain(..) {
            let index = usize::try_from(entry).unwrap_or(usize::MAX);
            let cell = self.entries.get(index).ok_or_else(|| beyond(entry, self.entries))?;
            // Threads that race here write the same value. A branch would wait for the load.
            cell.store(cell.load(Relaxed).max(!self.distance), Relaxed);
        }
        Ok(())
    }
}

#[cold]
fn beyond(index: u64, array: &[AtomicU8]) -> Halt {
    out_of_range(index, array.len() as u64)
}

/// A bit for each byte of `word` that equals `byte`.
#[inline]
fn equal_bytes(word: u64, byte: u8) -> u64 {
    const LOW: u64 = u64::from_le_bytes([0x7f; 8]);
    let other = word ^ u64::from_le_bytes([byte; 8]);
    let high_bits = !(((other & LOW) + LOW) | other | LOW);
    (high_bits >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56
}
