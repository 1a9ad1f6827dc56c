//! What a worker counts during a pass, and what it decides from that. None of it is generic.

use super::share::Share;
use super::transpositions::Transpositions;
use crate::run::{Halt, Lease, Meter, Run};
use crate::strategy::path::Adder;

/// A worker, without its problem's type.
pub(super) trait Passes: Send {
    /// Searches the paths that stay within the threshold, a cost's key, and repeat no state. At a
    /// goal it records the solution and returns [`Halt::Found`].
    fn search(&mut self, threshold: u64, share: &mut Share<'_>) -> Result<(), Halt>;
    fn pass(&mut self) -> &mut Pass;
}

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

/// Why a worker ended its pass early, other than at a goal or a limit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    GaveUp,
    /// The pass has turned out to be worth sharing among threads.
    Large,
}

/// A worker reviews its pass after each this many expansions.
pub(super) const REVIEW_EVERY: u32 = 1024;

/// A trial ends on a longer path than this, where the test for cycles is no longer quick.
const DEEPEST_TRIAL: usize = 1000;

/// A worker's state, apart from what depends on the problem's type.
pub(super) struct Pass {
    /// Counts from 1, and never repeats.
    pub(super) number: u64,
    /// The expansions up to the last review, and after how many the pass is [`Exit::Large`].
    expanded: u64,
    pub(super) most_expanded: u64,
    pub(super) exit: Option<Exit>,
    /// The least key past the threshold.
    pub(super) least_excess: Option<u64>,
    pub(super) sketch: Sketch,
    pub(super) table: Option<Transpositions>,
    pub(super) adder: Adder,
    pub(super) meter: Meter,
    pub(super) lease: Lease,
    /// Whether each state has only one path, and so is not hashed.
    is_tree: bool,
    policy: Policy,
    run: Run,
}

impl Pass {
    pub(super) fn new(run: &Run, policy: Policy, is_tree: bool) -> Self {
        let is_on = policy.repeats_for_table == 0;
        Self {
            number: 0,
            expanded: 0,
            most_expanded: u64::MAX,
            exit: None,
            least_excess: None,
            sketch: Sketch::default(),
            table: is_on.then(|| Transpositions::new(run, policy.table_bytes)),
            adder: Adder::default(),
            meter: run.meter(),
            lease: run.lease(),
            is_tree,
            policy,
            run: run.clone(),
        }
    }

    pub(super) fn begin(&mut self) {
        self.number += 1;
        (self.expanded, self.exit, self.sketch) = (0, None, Sketch::default());
        if let Some(table) = &mut self.table {
            (table.skipped, table.evicted) = (0, 0);
        }
    }

    /// The least depth at which the table is in use.
    pub(super) fn table_depth(&self, share: &Share<'_>) -> u32 {
        if self.table.is_some() { share.own_depth() } else { u32::MAX }
    }

    /// Turns the table on where states repeat, and off where it is too small to catch them.
    #[cold]
    pub(super) fn review(&mut self, depth: usize) -> Result<(), Halt> {
        self.expanded += u64::from(REVIEW_EVERY);
        let (expanded, policy) = (self.expanded, self.policy);
        let distinct = if self.is_tree { expanded } else { self.sketch.distinct() };
        match &self.table {
            _ if policy.gives_up(expanded, distinct) => self.exit = Some(Exit::GaveUp),
            _ if policy.is_trial && depth > DEEPEST_TRIAL => self.exit = Some(Exit::GaveUp),
            None if expanded >= distinct.saturating_mul(policy.repeats_for_table) => {
                self.table = Some(Transpositions::new(&self.run, policy.table_bytes));
            }
            None if expanded >= self.most_expanded => self.exit = Some(Exit::Large),
            Some(table) if !table.can_grow && table.evicted > (1 << 20) + 8 * table.skipped => {
                self.table = None;
                self.policy.repeats_for_table = policy.repeats_for_table.saturating_mul(4);
            }
            _ => {}
        }
        self.exit.map_or(Ok(()), |_| Err(Halt::Found))
    }
}

const BUCKETS: usize = 256;

/// An estimate of how many different states a pass has expanded, in constant memory.
///
/// It keeps the greatest hash of each bucket. With *n* different hashes in a bucket, the greatest falls
/// short of the top by about 1/*n* of the range. The error is about 6%, and the estimate is never
/// below the number of buckets.
#[derive(Clone)]
pub(super) struct Sketch([u32; BUCKETS]);

impl Default for Sketch {
    fn default() -> Self {
        Self([0; BUCKETS])
    }
}

impl Sketch {
    #[inline]
    pub(super) fn add(&mut self, hash: u32) {
        let greatest = &mut self.0[hash as usize % BUCKETS];
        *greatest = hash.max(*greatest);
    }

    pub(super) fn merge(&mut self, other: &Self) {
        for (greatest, &other) in self.0.iter_mut().zip(&other.0) {
            *greatest = other.max(*greatest);
        }
    }

    pub(super) fn distinct(&self) -> u64 {
        let shortfall: u64 = self.0.iter().map(|&greatest| u64::from(!greatest)).sum();
        ((BUCKETS as u64).pow(2) << 32) / shortfall.max(1)
    }
}
