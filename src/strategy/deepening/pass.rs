//! What a worker counts during a pass, and what it decides from that. None of it is generic.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::transpositions::Transpositions;
use crate::run::{Halt, Lease, MayHalt, Meter, Run};
use crate::strategy::path::Adder;

/// When the transposition table is used, and when the search gives up.
#[derive(Clone, Copy)]
pub(crate) struct Policy {
    /// The table is turned on once a pass has made this many expansions for each different state.
    pub(super) repeats_for_table: u64,
    pub(super) table_bytes: usize,
    /// Whether to give up where a search that remembers its states would be faster.
    pub(super) is_trial: bool,
}

impl Policy {
    pub(crate) const COMPLETE: Self =
        Self { repeats_for_table: 8, table_bytes: 256 << 20, is_trial: false };
    pub(crate) const TRIAL: Self = Self { is_trial: true, ..Self::COMPLETE };

    /// Whether so many expansions of so few states end a trial. A best-first expansion costs as
    /// much as a few of these while its table fits in the cache, and far more after that.
    pub(super) fn gives_up(self, expanded: u64, distinct: u64) -> bool {
        let most_repeats = match distinct {
            ..0x4000 => 4,
            0x4000..0x10_0000 => 12,
            _ => 48,
        };
        self.is_trial && expanded > distinct.saturating_mul(most_repeats)
    }
}

/// A worker reviews its pass after each this many expansions.
pub(super) const REVIEW_EVERY: u32 = 1024;

/// A trial ends on a longer path than this, where the test for cycles is no longer quick.
const DEEPEST_TRIAL: usize = 1000;

const BUCKETS: usize = 256;

/// A worker's state, apart from what depends on the problem's type.
pub(super) struct Pass {
    /// Counts from 1, and never repeats.
    pub(super) number: u64,
    /// The expansions up to the last review, and after how many the pass is large.
    expanded: u64,
    most_expanded: u64,
    /// Whether the pass has ended early, because it is worth sharing among threads.
    pub(super) is_large: bool,
    /// The least key past the threshold.
    pub(super) least_excess: Option<u64>,
    /// The greatest hash of the states expanded, in each bucket.
    sketch: [u32; BUCKETS],
    pub(super) table: Option<Transpositions>,
    pub(super) adder: Adder,
    pub(super) meter: Meter,
    pub(super) lease: Lease,
    /// Whether each state has only one path, and so is not hashed.
    is_tree: bool,
    pub(super) policy: Policy,
}

impl Pass {
    pub(super) fn new(run: &Run, policy: Policy, is_tree: bool) -> Self {
        let is_on = policy.repeats_for_table == 0;
        Self {
            number: 0,
            expanded: 0,
            most_expanded: u64::MAX,
            is_large: false,
            least_excess: None,
            sketch: [0; BUCKETS],
            table: is_on.then(|| Transpositions::new(run, policy.table_bytes)),
            adder: Adder::default(),
            meter: run.meter(),
            lease: run.lease(),
            is_tree,
            policy,
        }
    }

    pub(super) fn begin(&mut self, most_expanded: u64) {
        self.number += 1;
        (self.expanded, self.most_expanded, self.is_large) = (0, most_expanded, false);
        self.sketch.fill(0);
        if let Some(table) = &mut self.table {
            (table.skipped, table.evicted) = (0, 0);
        }
    }

    /// Adds what another worker has seen in the same pass.
    pub(super) fn absorb(&mut self, other: &Self) {
        other.sketch.iter().zip(&mut self.sketch).for_each(|(&hash, own)| *own = hash.max(*own));
        self.adder.absorb(&other.adder);
        self.least_excess = self.least_excess.into_iter().chain(other.least_excess).min();
    }

    /// Notes the hash of a state that is expanded.
    #[inline]
    pub(super) fn note(&mut self, hash: u32) {
        let greatest = &mut self.sketch[hash as usize % BUCKETS];
        *greatest = hash.max(*greatest);
    }

    /// An estimate of how many of the states `expanded` in this pass were different.
    ///
    /// With *n* different hashes in a bucket, the greatest falls short of the top by about 1/*n* of
    /// the range. The error is about 6%, and the estimate is never below the number of buckets.
    pub(super) fn distinct(&self, expanded: u64) -> u64 {
        let shortfall: u64 = self.sketch.iter().map(|&greatest| u64::from(!greatest)).sum();
        if self.is_tree { expanded } else { ((BUCKETS as u64).pow(2) << 32) / shortfall.max(1) }
    }

    /// The least depth at which the table is in use. Above the depth at which a pass is shared, all
    /// workers must see the same tree.
    pub(super) fn table_depth(&self, share: &Share<'_>) -> u32 {
        match self.table {
            None => u32::MAX,
            Some(_) if share.depth == Share::WHOLE.depth => 0,
            Some(_) => share.depth,
        }
    }

    /// Turns the table on where states repeat, and off where it is too small to catch them. It ends
    /// the pass with [`Halt::Found`] if that is large, or if a trial gives up.
    #[cold]
    pub(super) fn review(&mut self, depth: usize) -> MayHalt {
        self.expanded += u64::from(REVIEW_EVERY);
        let (expanded, distinct, policy) =
            (self.expanded, self.distinct(self.expanded), self.policy);
        if policy.gives_up(expanded, distinct) || policy.is_trial && depth > DEEPEST_TRIAL {
            return Err(Halt::Found);
        }
        match &self.table {
            None if expanded >= distinct.saturating_mul(policy.repeats_for_table) => {
                self.table = Some(Transpositions::new(self.meter.run(), policy.table_bytes));
            }
            None => self.is_large = expanded >= self.most_expanded,
            Some(table) if !table.can_grow && table.evicted > (1 << 20) + 8 * table.skipped => {
                self.table = None;
                self.policy.repeats_for_table = policy.repeats_for_table.saturating_mul(4);
            }
            Some(_) => {}
        }
        if self.is_large { Err(Halt::Found) } else { Ok(()) }
    }
}

/// Which of the subtrees at one depth a worker enters.
///
/// Every thread walks the top of the same tree, and enters only the subtrees whose numbers it takes
/// from a shared counter. So no work is stored or handed over, and the subtrees are taken in the
/// order in which one thread would take them.
pub(super) struct Share<'c> {
    pub(super) depth: u32,
    /// The number of subtrees met, and that of the next to enter.
    pub(super) met: u64,
    claimed: Option<u64>,
    /// Without one, it enters none.
    counter: Option<&'c AtomicU64>,
}

impl<'c> Share<'c> {
    pub(super) const WHOLE: Self = Self::new(u32::MAX, None);

    pub(super) const fn new(depth: u32, counter: Option<&'c AtomicU64>) -> Self {
        Self { depth, met: 0, claimed: None, counter }
    }

    #[cold]
    pub(super) fn enters_next(&mut self) -> bool {
        let number = self.met;
        self.met += 1;
        self.claimed =
            self.claimed.or_else(|| self.counter.map(|counter| counter.fetch_add(1, Relaxed)));
        self.claimed.take_if(|&mut claimed| claimed == number).is_some()
    }
}
