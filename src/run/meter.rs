//! A thread's counters, and its only contact with the limits.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::{Halt, MayHalt, Run, Stats, StopReason};
use crate::system::Instant;

/// Counts one thread's work. It draws expansions from the run in batches, so the inner loop pays
/// a decrement and a branch, and the clock is read once a batch.
pub(crate) struct Meter {
    run: Run,
    /// Expansions left in this batch, and the batch's size.
    credit: u64,
    granted: u64,
    generated: u64,
    /// Steps of other work left before the next look at the clock.
    ticks: usize,
    stride: u64,
    /// `None` until the first batch is over.
    polled: Option<Instant>,
}

/// Batches grow while they take less than this, and shrink if they take far longer.
const BATCH_TIME: Duration = Duration::from_micros(200);
const LARGEST_BATCH: u64 = 2048;
const FIRST_BATCH: u64 = 256;
const TICKS: usize = 1024;

impl Run {
    /// Runs `work`, and returns whether it finished within so many expansions. Budgets nest. On one
    /// thread, a budget is exact.
    pub(crate) fn within(
        &self,
        expansions: u64,
        work: &mut dyn FnMut() -> MayHalt,
    ) -> Result<bool, Halt> {
        let end = self.expanded().saturating_add(expansions);
        let outer = self.0.budget_end.fetch_min(end, Relaxed);
        let ending = work();
        self.0.budget_end.store(outer, Relaxed);
        match ending {
            Err(Halt::BudgetSpent) if self.expanded() >= end => Ok(false),
            ending => ending.map(|()| true),
        }
    }

    /// The expansions that the budgets still allow.
    #[inline]
    fn expansions_left(&self) -> u64 {
        self.0.budget_end.load(Relaxed).saturating_sub(self.expanded())
    }

    /// Grants up to `wanted` expansions, and at least one.
    fn claim(&self, wanted: u64) -> Result<u64, Halt> {
        let Some(limit) = self.settings().node_limit else { return Ok(wanted) };
        // Shares shrink near the limit, so that no thread stops while another holds much unspent.
        let share =
            |claimed: u64| wanted.min((limit - claimed).div_ceil(8 * self.threads() as u64));
        let more = |claimed: u64| (claimed < limit).then(|| claimed + share(claimed));
        let before = self.0.claimed.fetch_update(Relaxed, Relaxed, more);
        before.map(share).map_err(|_| Halt::Stopped(StopReason::Nodes))
    }

    /// A counter for one thread. Keep it for as long as the work lasts: a new one starts slowly.
    pub(crate) fn meter(&self) -> Meter {
        // With no limit or observer, a small search is over before it reads the clock.
        let needs_polling = self.settings().is_watched()
            || self.0.holds_solution.load(Relaxed)
            || self.0.is_parallel.load(Relaxed);
        let credit = if needs_polling { 0 } else { FIRST_BATCH.min(self.expansions_left()) };
        let (run, stride) = (self.clone(), credit.max(1));
        Meter { run, credit, granted: credit, generated: 0, ticks: TICKS, stride, polled: None }
    }
}

impl Meter {
    #[inline]
    pub(crate) fn run(&self) -> &Run {
        &self.run
    }

    /// Call before expanding a state.
    #[inline]
    pub(crate) fn expand(&mut self) -> MayHalt {
        if self.credit == 0 {
            self.poll()?;
        }
        self.credit -= 1;
        Ok(())
    }

    /// Counts successors.
    #[inline]
    pub(crate) fn generate(&mut self, successors: usize) {
        self.generated += successors as u64;
    }

    /// Call once a small step of work that expands no state, so that time limits still hold.
    #[inline]
    pub(crate) fn tick(&mut self) -> MayHalt {
        self.ticks(1)
    }

    /// As [`tick`](Self::tick), for many steps at once.
    #[inline]
    pub(crate) fn ticks(&mut self, steps: usize) -> MayHalt {
        self.ticks = self.ticks.saturating_sub(steps);
        if self.ticks > 0 {
            return Ok(());
        }
        self.ticks = TICKS;
        self.run.check()
    }

    /// The run's work, with what this meter has yet to hand in.
    pub(crate) fn stats(&self) -> Stats {
        let mut stats = self.run.stats();
        stats.expanded += self.granted - self.credit;
        stats.generated += self.generated;
        stats
    }

    /// Hands the counts to the run, along with what is left of the batch.
    pub(crate) fn flush(&mut self) {
        if self.granted == 0 && self.generated == 0 {
            return;
        }
        let totals = &self.run.0;
        totals.expanded.fetch_add(self.granted - self.credit, Relaxed);
        totals.generated.fetch_add(self.generated, Relaxed);
        if totals.settings.node_limit.is_some() {
            totals.claimed.fetch_sub(self.credit, Relaxed);
        }
        (self.credit, self.granted, self.generated) = (0, 0, 0);
    }

    #[cold]
    #[inline(never)]
    fn poll(&mut self) -> MayHalt {
        self.flush();
        let now = Instant::now();
        let took = self.polled.replace(now).map_or(BATCH_TIME, |before| now - before);
        if took < BATCH_TIME {
            let growth = if took < BATCH_TIME / 16 { 16 } else { 2 };
            self.stride = (self.stride * growth).min(LARGEST_BATCH);
        } else if took > 16 * BATCH_TIME {
            self.stride = self.stride.div_ceil(8);
        }
        self.run.check_at(now)?;
        self.granted = match self.run.expansions_left() {
            0 => return Err(Halt::BudgetSpent),
            left => self.run.claim(self.stride.min(left))?,
        };
        self.credit = self.granted;
        Ok(())
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.flush();
    }
}

/// The term, from 1, of the sequence 1, 1, 2, 1, 1, 2, 4, 1, ... of Luby, Sinclair and Zuckerman,
/// which is within a logarithmic factor of the best budgets for any distribution of running times.
pub(crate) fn luby(mut term: u64) -> u64 {
    while !(term + 1).is_power_of_two() {
        term -= (1 << term.ilog2()) - 1;
    }
    term.div_ceil(2)
}
