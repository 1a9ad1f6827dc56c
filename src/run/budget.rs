//! A limit on one part of a run, after which the caller decides what to do next.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::parts::Ends;
use super::{Halt, Run};

/// How much work a part of a run may do.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub(crate) expansions: u64,
    pub(crate) time: Duration,
}

impl Budget {
    pub(crate) fn expansions(expansions: u64) -> Self {
        Self { expansions, time: Duration::MAX }
    }
}

fn micros(time: Duration) -> u64 {
    time.as_micros().try_into().unwrap_or(u64::MAX)
}

impl Run {
    /// Runs `work`, and returns whether it finished before the budget was spent. Budgets nest. On
    /// one thread, a budget of expansions is exact.
    pub(crate) fn within(
        &self,
        budget: Budget,
        work: &mut dyn FnMut() -> Result<(), Halt>,
    ) -> Result<bool, Halt> {
        // A budget of expansions alone does not need the clock.
        let now = || if budget.time == Duration::MAX { self.0.began } else { Instant::now() };
        let (Ends(ends), used) = (&self.0.budget, self.used(now()));
        let own = [
            used[0].saturating_add(budget.expansions),
            used[1].saturating_add(micros(budget.time)),
        ];
        let outer = [0, 1].map(|at| ends[at].fetch_min(own[at], Relaxed));
        let ending = work();
        ends.iter().zip(outer).for_each(|(end, outer)| end.store(outer, Relaxed));
        let used = self.used(now());
        match ending {
            Err(Halt::BudgetSpent) if used[0] >= own[0] || used[1] >= own[1] => Ok(false),
            ending => ending.map(|()| true),
        }
    }

    /// The expansions that the budgets still allow, whatever the time.
    #[inline]
    pub(super) fn expansions_left(&self) -> u64 {
        self.0.budget.0[0].load(Relaxed).saturating_sub(self.0.expanded.load(Relaxed))
    }

    /// The expansions that the budgets still allow, which are at least one.
    pub(super) fn budget_left(&self, now: Instant) -> Result<u64, Halt> {
        let (left, is_late) =
            (self.expansions_left(), self.used(now)[1] >= self.0.budget.0[1].load(Relaxed));
        if left == 0 || is_late { Err(Halt::BudgetSpent) } else { Ok(left) }
    }

    fn used(&self, now: Instant) -> [u64; 2] {
        [self.0.expanded.load(Relaxed), micros(now.saturating_duration_since(self.0.began))]
    }
}
