//! The one store of visited states.
//!
//! It begins as a small hash table, whatever the problem. Where there is a ranking, it moves to an
//! array with a place for every rank once it has held enough states to be worth that array.
//!
//! | Form | Keeps | For |
//! |---|---|---|
//! | [`Visited`], hashed | each state, numbered, and 8 to 16 bytes of slots | every search |
//! | [`Visited`], ranked | each state, numbered, and 4 bytes a rank | best-first search, graphs |
//! | [`Marks`] | one or two bits a rank | sweeps, depth-first search |

mod marks;
mod slots;

use std::hash::Hash;
use std::ops::Range;

pub(crate) use marks::{Marks, out_of_range};
use slots::Slots;

use super::SegmentedVec;
use super::hardware::zeros;
use crate::problem::Ranking;
use crate::problem::erased::hash;
use crate::problem::implicit::ImplicitGraph;
use crate::run::{Halt, Lease, MayHalt, Run, Store, footprint};

/// So many states and their slots fit in the cache, so batches have no wait for memory to hide.
pub(crate) const CACHED_STATES: usize = 1 << 14;

/// When a store moves from hashes to an array of `bits` for each rank.
#[derive(Clone, Copy)]
pub(crate) struct Promotion {
    /// The number of states from which the array pays; `usize::MAX` for never.
    pub(crate) after: usize,
    /// The free memory that it needs: twice its size, unless the user chose it.
    room: u64,
}

impl Promotion {
    pub(crate) const NEVER: Self = Self { after: usize::MAX, room: u64::MAX };

    /// Clearing this much of an array takes about as long as hashing one state.
    const BYTES_FOR_A_STATE: u64 = 128;

    /// Left to choose, it waits for at least `fewest` states.
    #[inline]
    pub(crate) fn new(graph: &impl ImplicitGraph, run: &Run, bits: u64, fewest: usize) -> Self {
        let Some(ranking) = graph.ranking() else { return Self::NEVER };
        let bytes = ranking.size().saturating_mul(bits) / 8;
        match run.settings().store {
            Store::Auto => {
                let after = usize::try_from(bytes / Self::BYTES_FOR_A_STATE).unwrap_or(usize::MAX);
                Self { after: after.max(fewest), room: bytes.saturating_mul(2) }
            }
            Store::Hashed => Self::NEVER,
            Store::Ranked => Self { after: 0, room: 0 },
        }
    }

    /// Whether it is still to come. It is given up for good once the array would not fit.
    pub(crate) fn is_planned(&mut self, run: &Run) -> bool {
        if self.after != usize::MAX && self.room > 0 && !run.has_room(self.room) {
            *self = Self::NEVER;
        }
        self.after != usize::MAX
    }

    #[inline]
    pub(crate) fn is_due(&mut self, states: usize, run: &Run) -> bool {
        states >= self.after && self.is_planned(run)
    }
}

/// Each state once, numbered in the order of arrival.
pub(crate) struct Visited<S> {
    states: SegmentedVec<S>,
    index: Index,
    promotion: Promotion,
    /// The number of states at which the index must next grow or change its form.
    review: usize,
    /// It also pays for whatever the owner keeps for each state.
    pub(crate) lease: Lease,
}

enum Index {
    Hashed(Slots),
    /// One more than the number of the state that has each rank.
    Ranked(Box<[u32]>),
}

/// The memory of a small store, for another to use.
pub(crate) struct Spare<S> {
    states: Vec<S>,
    slots: Vec<u32>,
}

impl<S> Default for Spare<S> {
    fn default() -> Self {
        Self { states: Vec::new(), slots: Vec::new() }
    }
}

impl<S: Eq + Hash> Visited<S> {
    /// The bits for each rank in the ranked form.
    pub(crate) const BITS: u64 = 32;

    #[inline]
    pub(crate) fn new(run: &Run, promotion: Promotion, spare: Spare<S>) -> Result<Self, Halt> {
        let mut lease = run.batched_lease();
        let slots = Slots::new(spare.slots, &mut lease)?;
        let states = SegmentedVec::reusing(spare.states, &mut lease)?;
        let review = slots.full.min(promotion.after);
        Ok(Self { states, index: Index::Hashed(slots), promotion, review, lease })
    }

    /// A store that stays hashed.
    pub(crate) fn hashed(run: &Run) -> Result<Self, Halt> {
        Self::new(run, Promotion::NEVER, Spare::default())
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.states.len()
    }

    #[inline]
    pub(crate) fn is_hashed(&self) -> bool {
        matches!(self.index, Index::Hashed(_))
    }

    #[inline]
    pub(crate) fn state(&self, number: usize) -> &S {
        &self.states[number]
    }

    /// See [`SegmentedVec::slice`].
    #[inline]
    pub(crate) fn slice(&self, range: Range<usize>) -> &[S] {
        self.states.slice(range)
    }

    /// The hash to look a state up by. Its slot starts loading, so call this some way ahead.
    #[inline]
    pub(crate) fn prepare(&self, state: &S) -> u32 {
        let Index::Hashed(slots) = &self.index else { return 0 };
        let hash = hash(state) as u32;
        slots.prefetch(hash);
        hash
    }

    #[inline]
    pub(crate) fn prefetch(&self, hash: u32) {
        if let Index::Hashed(slots) = &self.index {
            slots.prefetch(hash);
        }
    }

    /// The number that a state with this hash most likely has, if it has one.
    #[inline]
    pub(crate) fn likely(&self, hash: u32) -> Option<usize> {
        let Index::Hashed(slots) = &self.index else { return None };
        slots.probe(hash, |_| true).ok()
    }

    #[inline]
    pub(crate) fn find(&self, graph: &impl ImplicitGraph<State = S>, state: &S) -> Option<usize> {
        match &self.index {
            Index::Hashed(slots) => {
                slots.probe(hash(state) as u32, |number| self.states[number] == *state).ok()
            }
            Index::Ranked(numbers) => {
                let rank = usize::try_from(graph.ranking()?.rank(state)).ok()?;
                (*numbers.get(rank)? as usize).checked_sub(1)
            }
        }
    }

    /// Adds a state that is new, as the last, and returns `None`; or returns its number. After a
    /// halt the store still holds its states, but see [`keep_usable`](Self::keep_usable).
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "a call costs a tenth of a small search")]
    pub(crate) fn insert(
        &mut self,
        graph: &impl ImplicitGraph<State = S>,
        hash: u32,
        state: S,
    ) -> Result<Option<usize>, Halt> {
        let fresh = self.states.len();
        let at = match (&self.index, graph.ranking()) {
            (Index::Hashed(slots), _) => slots.probe(hash, |number| self.states[number] == state),
            (Index::Ranked(numbers), Some(ranking)) => {
                let at = place(numbers, ranking.rank(&state))?;
                (numbers[at] as usize).checked_sub(1).ok_or(at)
            }
            (Index::Ranked(_), None) => unreachable!("a problem keeps its abilities"),
        };
        let at = match at {
            Ok(number) => return Ok(Some(number)),
            Err(at) => at,
        };
        let owned = graph.heap_bytes(&state);
        if owned > 0 {
            self.lease.grow(footprint(owned))?;
        }
        self.states.push(state, &mut self.lease)?;
        match &mut self.index {
            Index::Hashed(slots) => slots.fill(at, hash, fresh),
            Index::Ranked(numbers) => numbers[at] = fresh as u32 + 1,
        }
        if fresh + 1 >= self.review {
            self.reorganise(graph)?;
        }
        Ok(None)
    }

    #[cold]
    #[inline(never)]
    fn reorganise(&mut self, graph: &impl ImplicitGraph<State = S>) -> MayHalt {
        let Self { states, index, promotion, review, lease } = self;
        let Index::Hashed(slots) = index else { return Err(Halt::MEMORY) };
        if let Some(ranking) = graph.ranking()
            && promotion.is_due(states.len(), lease.run())
        {
            let mut numbers = zeros(ranking.size(), lease)?;
            for number in 0..states.len() {
                numbers[place(&numbers, ranking.rank(&states[number]))?] = number as u32 + 1;
            }
            lease.shrink(slots.bytes());
            (*index, *review) = (Index::Ranked(numbers), u32::MAX as usize);
            return Ok(());
        }
        if states.len() >= slots.full {
            slots.rebuild(states.len(), lease, &|first, hashes| {
                for (offset, place) in hashes.iter_mut().enumerate() {
                    *place = hash(&states[first + offset]) as u32;
                }
            })?;
        }
        *review = slots.full.min(promotion.after);
        Ok(())
    }

    /// Makes the store answer look-ups after a halt too, which may then come later.
    pub(crate) fn keep_usable(&mut self) {
        if let Index::Hashed(slots) = &mut self.index {
            slots.is_interruptible = false;
        }
    }

    /// Promises that no state before `number` will be looked up again. They keep their numbers, but
    /// give up their slots, which keeps those few enough for the cache.
    #[inline]
    pub(crate) fn forget_before(&mut self, number: usize) {
        if let Index::Hashed(slots) = &mut self.index {
            slots.horizon = number;
        }
    }

    /// Frees the states that have given up their slots.
    pub(crate) fn discard_forgotten(&mut self, graph: &impl ImplicitGraph<State = S>) {
        let Index::Hashed(slots) = &self.index else { return };
        let mut owned = 0;
        self.states.discard_before(slots.floor(), &mut self.lease, |state| {
            owned += footprint(graph.heap_bytes(state));
        });
        self.lease.shrink(owned);
    }

    /// The memory of a store that is used no more.
    #[inline]
    pub(crate) fn take_spare(&mut self) -> Spare<S> {
        let slots = match &mut self.index {
            Index::Hashed(slots) => slots.take_spare(self.states.len()),
            Index::Ranked(_) => Vec::new(),
        };
        Spare { states: self.states.take_spare(), slots }
    }
}

#[inline]
fn place(numbers: &[u32], rank: u64) -> Result<usize, Halt> {
    let size = numbers.len() as u64;
    if rank < size { Ok(rank as usize) } else { Err(out_of_range(rank, size)) }
}
