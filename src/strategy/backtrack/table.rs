//! A table of bounded size that holds what is known of the subtrees searched so far.
//!
//! A value is the number of solutions below a state or, in a branch and bound, the best score with
//! which a path to it has been searched. Forgetting an entry loses time, never exactness.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard};

use num_bigint::BigUint;

use super::buckets::{StateTable, WordTable};
use super::rules::{Rules, may_cycle};
use super::trail::Trail;
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Keep, MergeKey, SearchProblem, Symmetry};
use crate::run::{Halt, Lease, MayHalt, Run, footprint, lock, unless_memory};

/// A value from here up is the number of a large count.
pub(super) const LARGE: u64 = 1 << 63;
/// A state that is moved in place and owns more than this is too costly to hash and to copy.
const MOST_HEAP_BYTES: usize = 4096;
/// A tree's table is not made before this many steps, so that a small search does not pay for it.
const STEPS_WITHOUT: u64 = 1 << 14;
const FEWEST_ENTRIES: usize = 1 << 10;
/// A table that is too small sees few of the hits that a larger one would, so few are required.
const STORES_PER_HIT: u64 = 128;
/// The room that is left for each thread's own path.
const THREAD_BYTES: usize = 32 << 10;
const CACHE_BYTES: usize = 1 << 20;

/// A thread holds a read lock for a batch of steps, and the table grows between batches.
pub(super) struct SharedTable<P: SearchProblem> {
    table: RwLock<Table<P>>,
    growth: Mutex<Growth>,
}

/// It has one of its two forms, or neither before it first grows.
pub(super) struct Table<P: SearchProblem> {
    by_words: Option<WordTable>,
    by_state: Option<StateTable<P::State>>,
    pub(super) heap: Mutex<Heap>,
    /// The length of a key, with the path's cost if that is part of it; `None` if states are keys.
    pub(super) words: Option<usize>,
    uses_symmetry: bool,
    /// What a look-up costs, in steps of the search.
    pub(super) lookup_cost: u64,
}

impl<P: SearchProblem> SharedTable<P> {
    /// `None` if this search can merge no states.
    pub(super) fn new(problem: &P, rules: Rules, run: &Run) -> Option<Self> {
        let keys_cost = rules.compares_costs() && !rules.optimises();
        let words = problem.merge_key().map(|key| key.words() + usize::from(keys_cost));
        let uses_symmetry =
            !run.settings().ignores_symmetry && problem.symmetry(Keep::Goals).is_some();
        let repeats = uses_symmetry || !problem.is_tree();
        // What a bound prunes in a space with cycles depends on the path.
        let is_sound = !keys_cost && !may_cycle(problem) && problem.in_place().is_none();
        if !rules.prunes || words.is_none() && !(repeats && (is_sound || !rules.compares_costs())) {
            return None;
        }
        let heap = Heap { lease: run.lease(), bytes: 0, counts: VecDeque::new(), forgotten: 0 };
        let (by_words, by_state, heap) = (None, None, Mutex::new(heap));
        let table = Table { by_words, by_state, heap, words, uses_symmetry, lookup_cost: 1 };
        let entry_bytes = words.map_or(StateTable::<P::State>::ENTRY_BYTES, WordTable::entry_bytes);
        let growth = Growth { entry_bytes, is_tree: problem.is_tree(), ..Growth::default() };
        Some(Self { table: RwLock::new(table), growth: Mutex::new(growth) })
    }

    /// Takes a thread's report, grows if that is due, and locks the table for the next batch.
    pub(super) fn open(
        &self,
        problem: &P,
        usage: &mut Usage,
        run: &Run,
    ) -> Result<RwLockReadGuard<'_, Table<P>>, Halt> {
        let mut growth = lock(&self.growth);
        if let Some(entries) = growth.report(std::mem::take(usage), run) {
            let mut table = self.table.write().unwrap_or_else(PoisonError::into_inner);
            table.lookup_cost = if entries * growth.entry_bytes <= CACHE_BYTES { 1 } else { 2 };
            unless_memory(table.grow(problem, entries, run))?;
        }
        Ok(self.table.read().unwrap_or_else(PoisonError::into_inner))
    }
}

impl<P: SearchProblem> Table<P> {
    fn grow(&mut self, problem: &P, entries: usize, run: &Run) -> MayHalt {
        if let Some(words) = self.words {
            let old = self.by_words.replace(WordTable::new(words, entries, run)?);
            let (Some(old), Some(new)) = (old, &self.by_words) else { return Ok(()) };
            return new.fill_from(&old, run);
        }
        let old = self.by_state.replace(StateTable::new(entries, run)?);
        let (Some(old), Some(new)) = (old, &self.by_state) else { return Ok(()) };
        new.fill_from(old, run, &|state| self.release(problem.heap_bytes(state)))
    }

    pub(super) fn is_made(&self) -> bool {
        self.by_words.is_some() || self.by_state.is_some()
    }

    /// Appends the key of the trail's end to `keys` if the table has such keys, and says whether the
    /// end is to be looked up. A word left over by the problem's key is the trail's cost.
    #[inline]
    pub(super) fn push_key(&self, trail: &Trail<'_, P>, keys: &mut Vec<u64>) -> bool {
        let (problem, state) = (trail.problem, &trail.end);
        let (Some(merge_key), Some(words)) = (problem.merge_key(), self.words) else {
            return problem.in_place().is_none() || problem.heap_bytes(state) <= MOST_HEAP_BYTES;
        };
        let first = keys.len();
        keys.resize(first + words, trail.cost().key());
        let is_wanted = merge_key.write(state, &mut keys[first..first + merge_key.words()]);
        if !is_wanted {
            keys.truncate(first);
        }
        is_wanted
    }

    /// Call this some way ahead of a look-up.
    #[inline]
    pub(super) fn prefetch(&self, states: &[P::State]) {
        let pays = self.lookup_cost > 1 && !self.uses_symmetry;
        if let Some(table) = self.by_state.as_ref().filter(|_| pays) {
            for state in states {
                table.prefetch(state);
            }
        }
    }

    /// The value of the trail's end, which has this key if the table has such keys.
    #[inline]
    pub(super) fn get(&self, trail: &Trail<'_, P>, key: &[u64]) -> Option<u64> {
        if trail.problem.merge_key().is_some() {
            return self.by_words.as_ref()?.get(key);
        }
        self.by_state.as_ref()?.get(self.representative(trail).as_ref().unwrap_or(&trail.end))
    }

    /// Stores a value that took this many steps to find.
    #[inline]
    pub(super) fn insert(&self, trail: &Trail<'_, P>, key: &[u64], value: u64, steps: u64) {
        let (problem, priority) = (trail.problem, (steps | 1).ilog2() as u8 + 1);
        if problem.merge_key().is_some() {
            if let Some(table) = &self.by_words {
                table.insert(key, value, priority);
            }
        } else if let Some(table) = &self.by_state {
            let state = self.representative(trail).unwrap_or_else(|| trail.end.clone());
            let owned = footprint(problem.heap_bytes(&state));
            if (owned == 0 || lock(&self.heap).add(owned))
                && let Some(old) = table.insert(state, value, priority)
            {
                self.release(problem.heap_bytes(&old));
            }
        }
    }

    #[inline]
    fn representative(&self, trail: &Trail<'_, P>) -> Option<P::State> {
        let symmetry = self.uses_symmetry.then(|| trail.problem.symmetry(Keep::Goals))??;
        Some(symmetry.representative(&trail.end))
    }

    #[inline]
    fn release(&self, heap_bytes: usize) {
        if heap_bytes > 0 {
            lock(&self.heap).remove(footprint(heap_bytes));
        }
    }
}

/// The work of one thread since it last reported.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub(super) steps: u64,
    pub(super) hits: u64,
    pub(super) stores: u64,
}

/// A table grows only while it gets hits, so states that never repeat fill no memory.
#[derive(Default)]
struct Growth {
    entry_bytes: usize,
    is_tree: bool,
    entries: usize,
    /// The work since the last decision, and the stores that are due before the next.
    usage: Usage,
    due: u64,
}

impl Growth {
    /// Takes a thread's report, and gives the number of entries to grow to, if any.
    fn report(&mut self, usage: Usage, run: &Run) -> Option<usize> {
        self.usage.steps += usage.steps;
        self.usage.hits += usage.hits;
        self.usage.stores += usage.stores;
        let is_early = self.entries == 0 && self.is_tree && self.usage.steps < STEPS_WITHOUT;
        if is_early || self.usage.stores < self.due {
            return None;
        }
        let Usage { hits, stores, .. } = std::mem::take(&mut self.usage);
        self.due = self.entries as u64 / 2;
        // Up to this size it grows even without hits.
        let free_entries = if self.is_tree { 1 << 14 } else { 1 << 18 };
        if self.entries >= free_entries && hits * STORES_PER_HIT < stores {
            return None;
        }
        let factor = if self.entries < 1 << 22 { 4 } else { 2 };
        let mut wanted = (factor * self.entries).max(FEWEST_ENTRIES);
        // The old table is held while the new one fills, and the search needs room too.
        let spare = run.threads() * THREAD_BYTES;
        while !run.has_room((wanted * self.entry_bytes / 4 * 5 + spare) as u64) {
            wanted /= 2;
            if wanted <= self.entries.max(16) {
                return None;
            }
        }
        self.due = (wanted - self.entries) as u64 * 2 / 3;
        self.entries = wanted;
        Some(wanted)
    }
}

/// What the entries own beyond their own bytes: their states' heap memory, and large counts.
pub(super) struct Heap {
    lease: Lease,
    bytes: usize,
    /// The large counts, of which the oldest are forgotten first.
    counts: VecDeque<BigUint>,
    forgotten: u64,
}

impl Heap {
    /// Pays for more bytes, if that leaves the search itself some room.
    fn add(&mut self, bytes: usize) -> bool {
        let run = self.lease.run();
        let spare = self.bytes / 4 + run.threads() * THREAD_BYTES;
        let fits = run.has_room((bytes + spare) as u64) && self.lease.grow(bytes).is_ok();
        self.bytes += if fits { bytes } else { 0 };
        fits
    }

    fn remove(&mut self, bytes: usize) {
        self.lease.shrink(bytes);
        self.bytes = self.bytes.saturating_sub(bytes);
    }

    /// The count that a value stands for, unless it has been forgotten.
    pub(super) fn load(&self, value: u64) -> Option<&BigUint> {
        self.counts.get((value - LARGE).checked_sub(self.forgotten)? as usize)
    }

    /// Keeps a count of `LARGE` or more if there is room, and gives the value that stands for it.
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
}
