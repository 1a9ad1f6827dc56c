//! A hash index of states that are kept elsewhere, by their numbers.
//!
//! It is written by hand because a general hash set cannot be told to prefetch, and waiting on
//! memory is most of a large search. A slot takes four bytes.

use crate::run::{Halt, Lease, MayHalt};
use crate::store::hardware::{prefetch, zeros};

/// Open addressing with linear probing.
pub(super) struct Slots {
    /// 0 if empty. Else the bits under the mask hold a state's number less `floor`, plus one, and
    /// those above it hold the same bits of its hash.
    words: Vec<u32>,
    /// The first state that the slots know.
    floor: usize,
    /// The first state that they will know after they are next rebuilt.
    pub(super) horizon: usize,
    /// The number of states at which they are.
    pub(super) full: usize,
    /// Whether a limit on time may end a rebuild, which leaves the slots unusable.
    pub(super) is_interruptible: bool,
}

const FEWEST: usize = 256;
/// So many slots fit in the cache, where a collision costs more than an empty slot.
const CACHED: usize = 1 << 16;
const MOST: u64 = 1 << 32;

/// Writes the hashes of the states from a number on.
pub(super) type Hashes<'a> = &'a dyn Fn(usize, &mut [u32]);

impl Slots {
    /// Slots that use `spare`, of any earlier slots, if it is not empty.
    #[inline]
    pub(super) fn new(mut spare: Vec<u32>, lease: &mut Lease) -> Result<Self, Halt> {
        let length = spare.len().max(FEWEST);
        lease.grow(4 * length)?;
        spare.clear();
        spare.resize(length, 0);
        Ok(Self { words: spare, floor: 0, horizon: 0, full: length / 4, is_interruptible: true })
    }

    /// The memory for other slots to use, if it is quick to clear for the states that it holds.
    pub(super) fn take_spare(&mut self, states: usize) -> Vec<u32> {
        let is_small = self.words.len() <= CACHED.min(64 * states.max(4));
        if is_small { std::mem::take(&mut self.words) } else { Vec::new() }
    }

    pub(super) fn bytes(&self) -> usize {
        4 * self.words.len()
    }

    pub(super) fn floor(&self) -> usize {
        self.floor
    }

    #[inline]
    fn mask(&self) -> u32 {
        self.words.len().wrapping_sub(1) as u32
    }

    #[inline]
    pub(super) fn prefetch(&self, hash: u32) {
        if let Some(word) = self.words.get((hash & self.mask()) as usize) {
            prefetch(word);
        }
    }

    /// The number of the state that `is_wanted`, or else the empty slot where it belongs.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "a call costs a tenth of a small search")]
    pub(super) fn probe(
        &self,
        hash: u32,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Result<usize, usize> {
        let mask = self.mask();
        let mut at = hash & mask;
        loop {
            let word = self.words[at as usize];
            if word == 0 {
                return Err(at as usize);
            }
            if (word ^ hash) <= mask {
                let number = self.floor + (word & mask) as usize - 1;
                if is_wanted(number) {
                    return Ok(number);
                }
            }
            at = at.wrapping_add(1) & mask;
        }
    }

    #[inline]
    pub(super) fn fill(&mut self, at: usize, hash: u32, number: usize) {
        self.words[at] = hash & !self.mask() | (number + 1 - self.floor) as u32;
    }

    /// Makes room for more than `states`. Slots are kept at most half full: a quarter while they
    /// are few, and seven eighths if there is no memory for more.
    #[cold]
    pub(super) fn rebuild(
        &mut self,
        states: usize,
        lease: &mut Lease,
        hashes_from: Hashes<'_>,
    ) -> MayHalt {
        const BATCH: usize = 512;
        const AHEAD: usize = 24;
        let (live, old) = ((states - self.horizon) as u64, self.words.len() as u64);
        // Slots that only grow do so sixteenfold, as clearing them is quicker than filling them twice.
        let for_each_state = if self.horizon == 0 { 48 } else { 12 };
        let sparse = (live * for_each_state).next_power_of_two().min(CACHED as u64);
        let is_sparse = sparse >= live * 8 && lease.run().has_room(sparse * 16);
        let wanted = if is_sparse { sparse } else { (live * 3).next_power_of_two() };
        let wanted = wanted.clamp(FEWEST as u64, MOST);
        if wanted > old && !lease.run().has_room((wanted - old) * 4) || live * 2 >= wanted {
            self.full = self.floor + (old / 8 * 7) as usize;
            return if states >= self.full { Err(Halt::MEMORY) } else { Ok(()) };
        }

        // The old slots are freed first, so that the two are never held at once.
        lease.shrink(self.bytes());
        self.words = Vec::new();
        self.words = zeros(wanted, lease)?.into_vec();
        self.floor = self.horizon;
        self.full = self.floor + (wanted / if is_sparse { 4 } else { 2 }) as usize;

        let (mask, mut hashes) = (self.mask(), [0; BATCH]);
        for first in (self.floor..states).step_by(BATCH) {
            if self.is_interruptible && (first - self.floor + BATCH).is_multiple_of(1 << 14) {
                lease.run().check()?;
            }
            let hashes = &mut hashes[..BATCH.min(states - first)];
            hashes_from(first, hashes);
            if !is_sparse {
                hashes.iter().take(AHEAD).for_each(|&hash| self.prefetch(hash));
            }
            for (place, &hash) in hashes.iter().enumerate() {
                if let Some(&later) = hashes.get(place + AHEAD).filter(|_| !is_sparse) {
                    self.prefetch(later);
                }
                let mut at = hash & mask;
                while self.words[at as usize] != 0 {
                    at = at.wrapping_add(1) & mask;
                }
                self.fill(at as usize, hash, first + place);
            }
        }
        Ok(())
    }
}
