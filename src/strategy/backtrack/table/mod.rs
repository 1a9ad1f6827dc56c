//! A table of bounded size that holds what is known of the subtrees searched so far.
//!
//! A value is the number of solutions below a state or, in a branch and bound, the best score with
//! which a path to it has been searched. Forgetting an entry loses time, never exactness.

mod growth;
mod heap;
mod states;
mod words;

use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard};

use growth::Growth;
pub(super) use growth::Usage;
use heap::Heap;
pub(super) use heap::LARGE;
use num_bigint::BigUint;
use states::StateTable;
use words::WordTable;

use super::rules::Rules;
use super::trail::may_cycle;
use crate::problem::{Keep, MergeKey, SearchProblem, Symmetry};
use crate::run::{Halt, Run, footprint, lock, unless_memory};

/// A thread holds a read lock for a batch of steps, and the table grows between batches.
pub(super) struct SharedTable<S> {
    table: RwLock<SubtreeTable<S>>,
    growth: Mutex<Growth>,
}

/// It has one of its two forms, or neither before it first grows.
pub(super) struct SubtreeTable<S> {
    by_words: Option<WordTable>,
    by_state: Option<StateTable<S>>,
    heap: Mutex<Heap>,
    /// The length of a key, with the path's cost if that is part of it; `None` if states are keys.
    pub(super) words: Option<usize>,
    uses_symmetry: bool,
    /// What a look-up costs, in steps of the search.
    pub(super) lookup_cost: u64,
}

/// A state that is moved in place and owns more than this is too costly to hash and to copy.
const MOST_HEAP_BYTES: usize = 4096;

impl<S: Clone + Eq + std::hash::Hash> SharedTable<S> {
    /// `None` if this search can merge no states.
    pub(super) fn new<P: SearchProblem<State = S>>(
        problem: &P,
        rules: Rules,
        run: &Run,
    ) -> Option<Self> {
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
        let entry_bytes = words.map_or(StateTable::<S>::ENTRY_BYTES, WordTable::entry_bytes);
        let heap = Mutex::new(Heap::new(run));
        let table = SubtreeTable {
            by_words: None,
            by_state: None,
            heap,
            words,
            uses_symmetry,
            lookup_cost: 1,
        };
        let growth = Growth::new(entry_bytes, problem.is_tree());
        Some(Self { table: RwLock::new(table), growth: Mutex::new(growth) })
    }

    /// Takes a thread's report, grows if that is due, and locks the table for the next batch.
    pub(super) fn open<P: SearchProblem<State = S>>(
        &self,
        problem: &P,
        usage: Usage,
        run: &Run,
    ) -> Result<RwLockReadGuard<'_, SubtreeTable<S>>, Halt> {
        let mut growth = lock(&self.growth);
        if let Some(entries) = growth.report(usage, problem.is_tree(), run) {
            let mut table = self.table.write().unwrap_or_else(PoisonError::into_inner);
            table.lookup_cost = growth.lookup_cost();
            unless_memory(table.grow(problem, entries, run))?;
        }
        Ok(self.table.read().unwrap_or_else(PoisonError::into_inner))
    }
}

impl<S: Clone + Eq + std::hash::Hash> SubtreeTable<S> {
    fn grow<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
        entries: usize,
        run: &Run,
    ) -> Result<(), Halt> {
        if let Some(words) = self.words {
            let old = self.by_words.replace(WordTable::new(words, entries, run)?);
            return old
                .zip(self.by_words.as_ref())
                .map_or(Ok(()), |(old, new)| new.fill_from(&old, run));
        }
        let old = self.by_state.replace(StateTable::new(entries, run)?);
        let (Some(old), Some(new)) = (old, &self.by_state) else { return Ok(()) };
        new.fill_from(old, run, &|state| self.release(problem.heap_bytes(state)))
    }

    pub(super) fn is_made(&self) -> bool {
        self.by_words.is_some() || self.by_state.is_some()
    }

    /// Appends the state's key to `keys` if the table has such keys, and says whether the state is
    /// to be looked up. A word left over by the problem's key is `cost`.
    #[inline]
    pub(super) fn push_key<P: SearchProblem<State = S>>(
        &self,
        problem: &P,
        (state, cost): (&S, u64),
        keys: &mut Vec<u64>,
    ) -> bool {
        let (Some(merge_key), Some(words)) = (problem.merge_key(), self.words) else {
            return problem.in_place().is_none() || problem.heap_bytes(state) <= MOST_HEAP_BYTES;
        };
        let first = keys.len();
        keys.resize(first + words, cost);
        let is_wanted = merge_key.write(state, &mut keys[first..first + merge_key.words()]);
        if !is_wanted {
            keys.truncate(first);
        }
        is_wanted
    }

    /// Call this some way ahead of a look-up.
    #[inline]
    pub(super) fn prefetch(&self, states: &[S]) {
        if let Some(table) =
            self.by_state.as_ref().filter(|_| self.lookup_cost > 1 && !self.uses_symmetry)
        {
            for state in states {
                table.prefetch(state);
            }
        }
    }

    #[inline]
    pub(super) fn get<P: SearchProblem<State = S>>(
        &self,
        problem: &P,
        state: &S,
        key: &[u64],
    ) -> Option<u64> {
        if problem.merge_key().is_some() {
            return self.by_words.as_ref()?.get(key);
        }
        self.by_state.as_ref()?.get(self.representative(problem, state).as_ref().unwrap_or(state))
    }

    /// Stores a value that took this many steps to find.
    #[inline]
    pub(super) fn insert<P: SearchProblem<State = S>>(
        &self,
        problem: &P,
        (state, key): (&S, &[u64]),
        value: u64,
        steps: u64,
    ) {
        let priority = (steps | 1).ilog2() as u8 + 1;
        if problem.merge_key().is_some() {
            if let Some(table) = &self.by_words {
                table.insert(key, value, priority);
            }
        } else if let Some(table) = &self.by_state {
            let state = self.representative(problem, state).unwrap_or_else(|| state.clone());
            let owned = footprint(problem.heap_bytes(&state));
            if (owned == 0 || lock(&self.heap).add(owned))
                && let Some(old) = table.insert(state, value, priority)
            {
                self.release(problem.heap_bytes(&old));
            }
        }
    }

    #[inline]
    fn representative<P: SearchProblem<State = S>>(&self, problem: &P, state: &S) -> Option<S> {
        if self.uses_symmetry {
            Some(problem.symmetry(Keep::Goals)?.representative(state))
        } else {
            None
        }
    }

    #[inline]
    fn release(&self, heap_bytes: usize) {
        if heap_bytes > 0 {
            lock(&self.heap).remove(footprint(heap_bytes));
        }
    }

    /// The value that stands for a count of `LARGE` or more, if there is room for it.
    pub(super) fn store_large(&self, count: BigUint) -> Option<u64> {
        lock(&self.heap).store(count)
    }

    pub(super) fn load_large(&self, value: u64) -> Option<BigUint> {
        lock(&self.heap).load(value).cloned()
    }
}
