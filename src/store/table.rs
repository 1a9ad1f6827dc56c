//! The hashed store: each state once, in the order of arrival, named by its index.
//!
//! It is written by hand because a general hash set cannot be told to prefetch, and waiting on
//! memory is most of a large search. Its slots take four bytes each.

use std::hash::Hash;
use std::ops::Range;

use super::hardware::prefetch;
use super::{SegmentedVec, Zeroed};
use crate::problem::erased::hash;
use crate::run::{Halt, HeapLease, Lease, Run};

pub(crate) struct Table<S> {
    states: SegmentedVec<S>,
    /// Open addressing, linear probing. A slot is 0 if empty. Else, the bits under the mask hold
    /// the index less `floor`, plus one, and those above it hold the same bits of the hash.
    slots: Zeroed<u32>,
    /// The first state that the slots know.
    floor: usize,
    /// The first state that they will know after they are next rebuilt.
    horizon: usize,
    /// The number of states at which they are.
    full: usize,
    run: Run,
    lease: Lease,
    heap: HeapLease,
}

const FEWEST_SLOTS: u64 = 256;
/// So many slots fit in the cache, where a collision costs more than an empty slot.
const CACHED_SLOTS: u64 = 1 << 16;
const MOST_SLOTS: u64 = 1 << 32;

impl<S: Eq + Hash> Table<S> {
    pub(crate) fn new(run: &Run) -> Result<Self, Halt> {
        Ok(Self {
            states: SegmentedVec::default(),
            slots: Zeroed::new(run, FEWEST_SLOTS)?,
            floor: 0,
            horizon: 0,
            full: FEWEST_SLOTS as usize / 4,
            run: run.clone(),
            lease: run.lease(),
            heap: HeapLease::new(run),
        })
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.states.len()
    }

    #[inline]
    pub(crate) fn state(&self, index: usize) -> &S {
        &self.states[index]
    }

    /// See [`SegmentedVec::slice`].
    #[inline]
    pub(crate) fn slice(&self, range: Range<usize>) -> &[S] {
        self.states.slice(range)
    }

    /// Promises that no state before `index` will be looked up again. They keep their indices, but
    /// give up their slots, which keeps those few enough for the cache.
    pub(crate) fn forget_before(&mut self, index: usize) {
        self.horizon = index;
    }

    /// Frees the states that have given up their slots.
    pub(crate) fn discard_forgotten(&mut self, heap_bytes: impl Fn(&S) -> usize) {
        self.states.discard_before(self.floor, &mut self.lease, |state| {
            self.heap.remove(heap_bytes(state));
        });
    }

    #[inline]
    fn mask(&self) -> u32 {
        self.slots.len().wrapping_sub(1) as u32
    }

    /// Call this some way ahead of a look-up.
    #[inline]
    pub(crate) fn prefetch(&self, hash: u32) {
        if let Some(slot) = self.slots.get((hash & self.mask()) as usize) {
            prefetch(slot);
        }
    }

    #[inline]
    pub(crate) fn find(&self, hash: u32, state: &S) -> Option<usize> {
        self.probe(hash, state).ok()
    }

    /// The state's index, or else the empty slot where it belongs.
    #[inline]
    fn probe(&self, hash: u32, state: &S) -> Result<usize, usize> {
        let mask = self.mask();
        let mut at = hash & mask;
        loop {
            let slot = self.slots[at as usize];
            if slot == 0 {
                return Err(at as usize);
            }
            if (slot ^ hash) <= mask {
                let index = self.floor + (slot & mask) as usize - 1;
                if self.states[index] == *state {
                    return Ok(index);
                }
            }
            at = at.wrapping_add(1) & mask;
        }
    }

    /// Adds a state that is new, as the last, and returns `None`; or returns its index. After a
    /// halt the table answers no more look-ups, but still holds its states.
    #[inline]
    pub(crate) fn insert(
        &mut self,
        hash: u32,
        state: S,
        heap_bytes: impl FnOnce(&S) -> usize,
    ) -> Result<Option<usize>, Halt> {
        let at = match self.probe(hash, &state) {
            Ok(index) => return Ok(Some(index)),
            Err(at) => at,
        };
        let owned = heap_bytes(&state);
        if owned > 0 {
            self.heap.add(owned);
            self.heap.commit()?;
        }
        self.states.push(state, &mut self.lease)?;
        self.slots[at] = hash & !self.mask() | (self.len() - self.floor) as u32;
        if self.len() >= self.full {
            self.rebuild()?;
        }
        Ok(None)
    }

    /// Slots are kept at most half full: a quarter while they are few, and seven eighths if there
    /// is no memory for more.
    #[cold]
    fn rebuild(&mut self) -> Result<(), Halt> {
        const AHEAD: usize = 64;
        let (live, old) = ((self.len() - self.horizon) as u64, self.slots.len() as u64);
        let ample = (live * 12).next_power_of_two();
        let is_ample = ample <= CACHED_SLOTS && self.run.has_room(ample * 16);
        let wanted = if is_ample { ample } else { (live * 3).next_power_of_two() };
        let wanted = wanted.clamp(FEWEST_SLOTS, MOST_SLOTS);
        let crowded = self.floor + (old / 8 * 7) as usize;
        if wanted > old && !self.run.has_room((wanted - old) * 4) || live * 2 >= wanted {
            if self.len() >= crowded {
                return Err(Halt::MEMORY);
            }
            self.full = crowded;
            return Ok(());
        }
        self.slots.reset(wanted)?;
        self.floor = self.horizon;
        self.full = self.floor + (wanted / if is_ample { 4 } else { 2 }) as usize;

        let (mask, mut meter) = (self.mask(), self.run.meter());
        let mut hashes = [0; AHEAD];
        for first in (self.floor..self.len()).step_by(AHEAD) {
            meter.ticks(AHEAD)?;
            let batch = first..self.len().min(first + AHEAD);
            for (index, place) in batch.clone().zip(&mut hashes) {
                *place = hash(&self.states[index]) as u32;
                self.prefetch(*place);
            }
            for (index, hash) in batch.zip(hashes) {
                let mut at = hash & mask;
                while self.slots[at as usize] != 0 {
                    at = at.wrapping_add(1) & mask;
                }
                self.slots[at as usize] = hash & !mask | (index - self.floor + 1) as u32;
            }
        }
        Ok(())
    }
}
