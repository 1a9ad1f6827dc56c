//! When a table grows. It grows only while it gets hits, so states that never repeat fill no memory.

use crate::run::Run;

/// The work of one thread since it last reported.
#[derive(Clone, Copy, Default)]
pub(in crate::strategy::backtrack) struct Usage {
    pub(in crate::strategy::backtrack) steps: u64,
    pub(in crate::strategy::backtrack) hits: u64,
    pub(in crate::strategy::backtrack) stores: u64,
}

pub(super) struct Growth {
    entry_bytes: usize,
    /// The size up to which the table grows even without hits.
    free_entries: usize,
    entries: usize,
    /// The work since the last decision, and the stores that are due before the next.
    usage: Usage,
    due: u64,
}

/// A tree's table is not made before this many steps, so that a small search does not pay for it.
const STEPS_WITHOUT: u64 = 1 << 14;
const FEWEST_ENTRIES: usize = 1 << 10;
/// A table that is too small sees few of the hits that a larger one would, so few are required.
const STORES_PER_HIT: u64 = 128;
/// The room that is left for each thread's own path.
pub(super) const THREAD_BYTES: usize = 32 << 10;
const CACHE_BYTES: usize = 1 << 20;

impl Growth {
    pub(super) fn new(entry_bytes: usize, is_tree: bool) -> Self {
        let free_entries = if is_tree { 1 << 14 } else { 1 << 18 };
        Self { entry_bytes, free_entries, entries: 0, usage: Usage::default(), due: 0 }
    }

    /// Takes a thread's report, and gives the number of entries to grow to, if any.
    pub(super) fn report(&mut self, usage: Usage, is_tree: bool, run: &Run) -> Option<usize> {
        self.usage.steps += usage.steps;
        self.usage.hits += usage.hits;
        self.usage.stores += usage.stores;
        let is_early = self.entries == 0 && is_tree && self.usage.steps < STEPS_WITHOUT;
        if is_early || self.usage.stores < self.due {
            return None;
        }
        let Usage { hits, stores, .. } = std::mem::take(&mut self.usage);
        self.due = self.entries as u64 / 2;
        if self.entries >= self.free_entries && hits * STORES_PER_HIT < stores {
            return None;
        }
        let factor = if self.entries < 1 << 22 { 4 } else { 2 };
        let mut wanted = (factor * self.entries).max(FEWEST_ENTRIES);
        // The old table is held while the new one fills, and the search needs room too.
        while !run
            .has_room((wanted * self.entry_bytes / 4 * 5 + run.threads() * THREAD_BYTES) as u64)
        {
            wanted /= 2;
            if wanted <= self.entries.max(16) {
                return None;
            }
        }
        self.due = (wanted - self.entries) as u64 * 2 / 3;
        self.entries = wanted;
        Some(wanted)
    }

    /// What a look-up costs, in steps of the search.
    pub(super) fn lookup_cost(&self) -> u64 {
        if self.entries * self.entry_bytes <= CACHE_BYTES { 1 } else { 2 }
    }
}
