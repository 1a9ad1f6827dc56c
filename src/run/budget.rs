//! A limit on the expansions of one part of a run, after which the caller decides what to do next.

use std::sync::atomic::Ordering::Relaxed;

use super::{Halt, Run};

impl Run {
    /// Runs `work`, and returns whether it finished within so many expansions. Budgets nest. On one
    /// thread, a budget is exact.
    pub(crate) fn within(
        &self,
        expansions: u64,
        work: &mut dyn FnMut() -> Result<(), Halt>,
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
    pub(super) fn expansions_left(&self) -> u64 {
        self.0.budget_end.load(Relaxed).saturating_sub(self.expanded())
    }
}
