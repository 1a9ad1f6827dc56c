//! Numbers states in the order that they are met, within the memory limit.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::problem::{Ranking, SearchProblem};
use crate::run::{Halt, HeapLease, Lease, Run};

pub(crate) type StateSet<S> = IndexSet<S, RandomState>;

/// Node and arc numbers stay below this, which leaves room for markers and for both directions.
pub(super) const MOST_IDS: usize = 1 << 30;

/// The largest ranking whose array, at four bytes a rank, is worth having for a space that may
/// turn out to be a sliver of it.
const MOST_RANKS: u64 = 1 << 26;

pub(crate) struct Interner<'p, P: SearchProblem> {
    problem: &'p P,
    hashed: StateSet<P::State>,
    /// Where this is not empty it is used in place of `hashed`: one more than each rank's number.
    numbers: Vec<u32>,
    ranked: Vec<P::State>,
    lease: Lease,
    heap: HeapLease,
}

impl<'p, P: SearchProblem> Interner<'p, P> {
    pub(super) fn hashed(problem: &'p P, run: &Run) -> Self {
        let (hashed, numbers, ranked) = (StateSet::default(), Vec::new(), Vec::new());
        Self { problem, hashed, numbers, ranked, lease: run.lease(), heap: HeapLease::new(run) }
    }

    /// Looks states up by rank where the problem has a ranking that suits, and else by hash.
    pub(crate) fn new(problem: &'p P, run: &Run) -> Result<Self, Halt> {
        let mut interner = Self::hashed(problem, run);
        let size = problem.ranking().map(|ranking| ranking.size());
        if let Some(size) = size.filter(|&size| size <= MOST_RANKS && run.has_room(32 * size)) {
            interner.lease.grow(size as usize * size_of::<u32>())?;
            interner.numbers = vec![0; size as usize];
        }
        Ok(interner)
    }

    pub(crate) fn len(&self) -> usize {
        self.hashed.len() + self.ranked.len()
    }

    #[inline]
    pub(crate) fn state(&self, number: usize) -> &P::State {
        if self.numbers.is_empty() { &self.hashed[number] } else { &self.ranked[number] }
    }

    /// The number of a state that has been met.
    pub(crate) fn find(&self, state: &P::State) -> Option<usize> {
        match self.rank(state) {
            Some(rank) => (*self.numbers.get(rank)? as usize).checked_sub(1),
            None => self.hashed.get_index_of(state),
        }
    }

    #[inline]
    fn rank(&self, state: &P::State) -> Option<usize> {
        let ranking = self.problem.ranking().filter(|_| !self.numbers.is_empty())?;
        Some(usize::try_from(ranking.rank(state)).unwrap_or(usize::MAX))
    }

    /// The state's number, which is the next one if it is new.
    #[inline]
    pub(crate) fn intern(&mut self, state: P::State) -> Result<usize, Halt> {
        let (fresh, heap_bytes) = (self.len(), self.problem.heap_bytes(&state));
        let number = if let Some(rank) = self.rank(&state) {
            let Some(number) = self.numbers.get_mut(rank) else {
                return Err(Halt::invalid("a state's rank is not below the ranking's size"));
            };
            if *number == 0 {
                self.lease.reserve(&mut self.ranked, 1)?;
                self.ranked.push(state);
                *number = self.ranked.len() as u32;
            }
            *number as usize - 1
        } else {
            reserve(&mut self.hashed, &mut self.lease)?;
            self.hashed.insert_full(state).0
        };
        if number == fresh {
            self.heap.add(heap_bytes);
            self.heap.commit()?;
        }
        Ok(number)
    }

    /// The states of an interner made by [`hashed`](Self::hashed).
    pub(super) fn into_set(self) -> StateSet<P::State> {
        self.hashed
    }
}

/// Makes room for one more item, and pays for it. The set must have got all its capacity so.
#[inline]
pub(crate) fn reserve<T>(set: &mut StateSet<T>, lease: &mut Lease) -> Result<(), Halt> {
    if set.len() < set.capacity() { Ok(()) } else { enlarge(set, lease) }
}

#[cold]
fn enlarge<T>(set: &mut StateSet<T>, lease: &mut Lease) -> Result<(), Halt> {
    // An entry with its hash, and its share of a table of indices that is at most 7/8 full.
    let item_bytes = size_of::<(usize, T)>() + 11;
    let (old, new) = (set.len(), (2 * set.len()).max(14));
    if new > MOST_IDS {
        return Err(Halt::MEMORY);
    }
    lease.grow(new * item_bytes)?;
    set.try_reserve_exact(new - old).map_err(|_| Halt::MEMORY)?;
    lease.shrink(old * item_bytes);
    Ok(())
}
