//! A cursor's use of the table: it looks a state up on entering it, and stores it on leaving.

use fastrand::Rng;

use super::counter::Total;
use super::rules::{Purpose, Rules, Score, UNBOUNDED};
use super::table::{LARGE, Table, Usage};
use super::trail::Trail;
use crate::problem::SearchProblem;
use crate::run::{Meter, Run, lock};

/// In a branch and bound, the value of a state that leads to no goal.
const DEAD: Score = UNBOUNDED - 1;

/// One thread's counters and statistics.
pub(super) struct Local {
    pub(super) worker: usize,
    pub(super) meter: Meter,
    pub(super) levels: Levels,
    pub(super) usage: Usage,
    pub(super) random: Rng,
    /// The sizes of the classes of the solutions found, when those are counted.
    pub(super) class_sizes: Vec<u64>,
    /// The total at which a cursor pauses, since the limit on a count could be reached there.
    pub(super) pause_at: u64,
}

impl Local {
    pub(super) fn new(run: &Run, worker: usize) -> Self {
        let (meter, random) = (run.meter(), Rng::with_seed(worker as u64));
        let (levels, usage, class_sizes) = Default::default();
        Self { worker, meter, levels, usage, random, class_sizes, pause_at: u64::MAX }
    }
}

/// The solutions found so far, and the states on the trail whose subtrees are being measured.
#[derive(Default)]
pub(super) struct Memo {
    pub(super) total: Total,
    /// The states entered so far.
    pub(super) steps: u64,
    frames: Vec<Frame>,
    /// The keys of the frames that are to be stored, where keys are words.
    keys: Vec<u64>,
}

struct Frame {
    depth: usize,
    /// The steps and the total before the state was entered.
    steps: u64,
    total: Total,
    is_stored: bool,
}

impl Memo {
    /// Begins to measure the subtree below the state that has just been entered.
    #[inline]
    pub(super) fn open(&mut self, depth: usize, is_stored: bool) {
        let (steps, total) = (self.steps - 1, self.total.clone());
        self.frames.push(Frame { depth, steps, total, is_stored });
    }

    /// Whether the table makes it needless to search below the trail's end. If so, the solutions
    /// there have been added to the total.
    #[inline]
    pub(super) fn look_up<P: SearchProblem>(
        &mut self,
        trail: &Trail<'_, P>,
        (rules, least): (Rules, &mut Score),
        table: &Table<P>,
        local: &mut Local,
    ) -> bool {
        let first = self.keys.len();
        if !table.push_key(trail, &mut self.keys) {
            return false;
        }
        let is_hit = match table.get(trail, &self.keys[first..]) {
            None => false,
            Some(DEAD) if rules.optimises() => true,
            Some(score) if rules.optimises() => {
                // The entry rests on an incumbent, which this cursor may not have read yet.
                *least = (*least).max(1);
                trail.score(rules) <= score
            }
            Some(count @ ..LARGE) => {
                self.total.add(count);
                true
            }
            Some(value) => {
                lock(&table.heap).load(value).map(|count| self.total.add_big(count)).is_some()
            }
        };
        if is_hit {
            self.keys.truncate(first);
            local.usage.hits += 1;
            local.levels.observe(trail.depth(), 0, table.lookup_cost);
        } else {
            self.open(trail.depth(), true);
        }
        is_hit
    }

    #[inline]
    pub(super) fn is_open(&self, depth: usize) -> bool {
        self.frames.last().is_some_and(|frame| frame.depth == depth)
    }

    /// The depth of the shallowest state that is being measured.
    pub(super) fn first_depth(&self) -> Option<usize> {
        self.frames.first().map(|frame| frame.depth)
    }

    /// Ends the measurement of the trail's end, whose whole subtree has been searched for solutions
    /// that score `least` or more.
    #[inline]
    pub(super) fn close<P: SearchProblem>(
        &mut self,
        trail: &Trail<'_, P>,
        (rules, least): (Rules, Score),
        table: Option<&Table<P>>,
        local: &mut Local,
    ) {
        let Some(frame) = self.frames.pop() else { return };
        let steps = self.steps - frame.steps;
        local.levels.observe(frame.depth, steps, table.map_or(1, |table| table.lookup_cost));
        let Some(table) = table.filter(|_| frame.is_stored) else { return };
        let value = if rules.optimises() {
            // With no incumbent nothing was pruned, so there is no solution here at any cost.
            Some(if least == 0 { DEAD } else { trail.score(rules).min(DEAD - 1) })
        } else {
            // Where each solution has to be seen, only a subtree without any may be skipped.
            match self.total.small_since(&frame.total) {
                Some(0) => Some(0),
                _ if rules.purpose != Purpose::Count => None,
                Some(count @ ..LARGE) => Some(count),
                _ => lock(&table.heap).store(self.total.since(&frame.total)),
            }
        };
        let first = self.keys.len() - table.words.unwrap_or(0);
        if let Some(value) = value {
            table.insert(trail, &self.keys[first..], value, steps);
            local.usage.stores += 1;
        }
        self.keys.truncate(first);
    }

    /// Gives up on the states down to `depth`, whose subtrees this cursor will not search in full.
    /// Keys are read from the top, so theirs can stay.
    pub(super) fn abandon(&mut self, depth: usize) {
        self.frames.drain(..self.frames.partition_point(|frame| frame.depth <= depth));
        if self.frames.is_empty() {
            self.keys.clear();
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.frames.capacity() * size_of::<Frame>() + 8 * self.keys.capacity()
    }
}

/// What to do with a state.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Treatment {
    LookUp,
    /// The depth is off, and the size of this subtree is wanted.
    Measure,
    Ignore,
}

/// Decides, for each depth, whether looking states up in the table pays.
///
/// A depth stays on while its hits save more steps than its look-ups cost, or while the subtrees
/// below it are so large that a look-up for each costs nothing in comparison. The second rule bounds
/// what a wrong decision can lose: with the table off, subtrees grow until it is on again.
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
