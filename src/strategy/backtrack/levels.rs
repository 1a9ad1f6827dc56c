//! Decides, for each depth, whether looking states up in the table pays.
//!
//! A depth stays on while its hits save more steps than its look-ups cost, or while the subtrees
//! below it are so large that a look-up for each costs nothing in comparison. The second rule bounds
//! what a wrong decision can lose: with the table off, subtrees grow until it is on again.

/// What to do with a state.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Treatment {
    LookUp,
    /// The depth is off, and the size of this subtree is wanted.
    Measure,
    Ignore,
}

#[derive(Default)]
pub(super) struct Levels(Vec<Level>);

#[derive(Clone, Copy, Default)]
struct Level {
    /// The periods left until the table is tried again; 0 while it is on.
    periods_off: u32,
    arrivals: u32,
    /// In this period: the states observed, those found in the table, and the steps below the rest.
    observed: u64,
    hits: u64,
    steps: u64,
}

/// Deeper levels are always on.
const DEEPEST: usize = 1024;
/// The states observed between two decisions.
const PERIOD: u64 = 512;
const PERIODS_OFF: u32 = 12;
/// One in this many states of a depth that is off is measured.
const SAMPLE: u32 = 8;
const LARGE_SUBTREE: u64 = 128;

impl Levels {
    #[inline]
    pub(super) fn treatment(&mut self, depth: usize) -> Treatment {
        let Some(level) = self.0.get_mut(depth).filter(|level| level.periods_off > 0) else {
            return Treatment::LookUp;
        };
        level.arrivals = level.arrivals.wrapping_add(1);
        if level.arrivals.is_multiple_of(SAMPLE) { Treatment::Measure } else { Treatment::Ignore }
    }

    #[inline]
    pub(super) fn is_on(&self, depth: usize) -> bool {
        self.0.get(depth).is_none_or(|level| level.periods_off == 0)
    }

    pub(super) fn turn_on(&mut self, depth: usize) {
        self.0[depth] = Level::default();
    }

    /// Notes the steps that a subtree took, or 0 for a hit. A look-up costs `lookup_cost` steps.
    #[inline]
    pub(super) fn observe(&mut self, depth: usize, steps: u64, lookup_cost: u64) {
        let Some(level) = self.0.get_mut(depth) else { return self.deepen(depth) };
        level.observed += 1;
        level.hits += u64::from(steps == 0);
        level.steps += steps;
        if level.observed == PERIOD {
            level.decide(lookup_cost);
        }
    }

    fn deepen(&mut self, depth: usize) {
        if depth < DEEPEST {
            self.0.resize(depth + 1, Level::default());
        }
    }
}

impl Level {
    #[cold]
    fn decide(&mut self, lookup_cost: u64) {
        let misses = PERIOD - self.hits;
        let saves = self.hits.saturating_mul(self.steps) >= lookup_cost * PERIOD * misses;
        let pays = saves || self.hits >= misses || self.steps >= LARGE_SUBTREE * misses;
        let periods_off =
            if pays { 0 } else { self.periods_off.checked_sub(1).unwrap_or(PERIODS_OFF) };
        *self = Self { periods_off, ..Self::default() };
    }
}
