//! The law of [`InPlace::cut`].

use super::report::Finding;
use super::sample::{MoveBudget, Sample, successors};
use crate::problem::cost::sealed::Sealed;
use crate::problem::moves;
use crate::{InPlace, SearchProblem};

/// A cut is tested at the states that have no more paths than this below them.
const MOST_PATHS: usize = 100;

impl<P: SearchProblem> Sample<'_, P> {
    /// `None` if no state has a cut for the tightest budget that its heuristic allows.
    pub(super) fn cut(&self) -> Option<Finding> {
        let in_place = self.problem.in_place().filter(|_| P::Cost::INTEGRAL)?;
        let has_cut = |state: &P::State| {
            let budget = self.problem.heuristic().map_or(0, |estimate| estimate(state).key());
            in_place.cut(state, budget).is_some()
        };
        self.states.iter().find(|state| has_cut(state))?;
        let work = self.budget();
        Some(self.first_fault(|_, state| {
            let least = self.least_cost(state, &work).filter(|&cost| cost < u64::MAX)?;
            let (action, mut after) = (in_place.cut(state, least)?, state.clone());
            let fault = if moves::cost(self.problem, state, &action).key() > 0 {
                "is not free"
            } else if !in_place.replay(&mut after, &action) {
                "is refused by `replay`"
            } else if in_place.cut(&after, least).is_some() {
                "is followed by another"
            } else if self.least_cost(&after, &work)? != least {
                "changes the least cost to a goal"
            } else {
                return None;
            };
            Some(format!("for a budget of {least}, the cut {} {fault}", self.action(&action)))
        }))
    }

    /// The least cost to a goal, or `u64::MAX` if there is no way; `None` if the paths are too many.
    fn least_cost(&self, from: &P::State, work: &MoveBudget) -> Option<u64> {
        let (mut paths, mut least) = (vec![(from.clone(), 0_u64)], u64::MAX);
        for _ in 0..MOST_PATHS {
            let Some((state, cost)) = paths.pop() else { return Some(least) };
            if self.problem.is_goal(&state) {
                least = least.min(cost);
            }
            for (action, next) in work.spend(|| successors(self.problem, &state))? {
                let step = moves::cost(self.problem, &state, &action).key();
                paths.push((next, cost.saturating_add(step)));
            }
        }
        None
    }
}
