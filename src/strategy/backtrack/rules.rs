//! What a search is for, and how it compares paths.

use crate::problem::cost::TOLERANCE;
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Cost, Objective, SearchProblem};
use crate::run::{Halt, valid};

/// A cost's key, inverted for the shortest objective, so that a greater score is always better.
pub(super) type Score = u64;

/// The bound on a path of which nothing is known.
pub(super) const UNBOUNDED: Score = Score::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// One solution: the best, unless the objective is `Any`.
    Solve,
    Count,
    /// Counts the classes of solutions under the problem's symmetry.
    CountClasses,
    List,
}

/// What to do at a move that returns to a state on the path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OnCycle {
    Skip,
    /// Ends the search, for a method that handles cycles better.
    GiveUp,
}

/// When a search gives up, so that another method can take over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Effort {
    /// A search that has this limit runs on one thread.
    pub(crate) steps: Option<u64>,
    pub(crate) depth: usize,
    pub(crate) on_cycle: OnCycle,
    /// Whether to use the problem's bounds, dominance and repeated states.
    pub(crate) prunes: bool,
}

impl Effort {
    pub(crate) const FULL: Self =
        Self { steps: None, depth: usize::MAX, on_cycle: OnCycle::Skip, prunes: true };
}

#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub(super) purpose: Purpose,
    /// Under `Any`, every solution is wanted equally.
    pub(super) objective: Objective,
    /// The least score of a solution that is wanted at all.
    pub(super) least: Score,
    /// Whether to use the problem's bounds, dominance and repeated states.
    pub(super) prunes: bool,
    pub(super) on_cycle: OnCycle,
}

impl Rules {
    /// The rules for all solutions, or for those that tie with an objective's optimum.
    pub(super) fn for_all<C: Cost>(
        purpose: Purpose,
        optimum: Option<(Objective, C)>,
        on_cycle: OnCycle,
    ) -> Self {
        let (objective, cost) = optimum.unwrap_or((Objective::Any, C::ZERO));
        let share = 1.0 - TOLERANCE.max(8.0 * C::ROUNDING);
        let least = match objective {
            Objective::Any => 0,
            Objective::Longest if !C::INTEGRAL => (cost.to_f64() * share).key(),
            Objective::Longest => cost.key(),
            Objective::Shortest if !C::INTEGRAL => !(cost.to_f64() / share).key(),
            Objective::Shortest => !cost.key(),
        };
        Self { purpose, objective, least, prunes: true, on_cycle }
    }

    #[inline]
    pub(super) fn compares_costs(self) -> bool {
        self.objective != Objective::Any
    }

    #[inline]
    pub(super) fn is_counting(self) -> bool {
        matches!(self.purpose, Purpose::Count | Purpose::CountClasses)
    }

    /// Whether this is a branch and bound.
    #[inline]
    pub(super) fn optimises(self) -> bool {
        self.purpose == Purpose::Solve && self.compares_costs()
    }

    /// The score of a cost's key. Where costs are compared, it is also the key of a score.
    #[inline]
    pub(super) fn score(self, key: u64) -> Score {
        match self.objective {
            Objective::Longest => key,
            Objective::Shortest => !key,
            Objective::Any => UNBOUNDED,
        }
    }

    /// Whether [`bound`](Self::bound) depends on the state, and so can order its successors.
    #[inline]
    pub(super) fn has_estimate<P: SearchProblem>(self, problem: &P) -> bool {
        match self.objective {
            Objective::Longest => self.prunes && problem.optimistic_bound().is_some(),
            Objective::Shortest => problem.heuristic().is_some(),
            Objective::Any => false,
        }
    }

    /// The best score of a solution through this state, or `None` if there is no such solution.
    #[inline]
    pub(super) fn bound<P: SearchProblem>(
        self,
        problem: &P,
        state: &P::State,
        cost: P::Cost,
    ) -> Result<Option<Score>, Halt> {
        // Where only a dead end matters, a call of its own lets the compiler drop the value.
        match problem.optimistic_bound().filter(|_| self.prunes) {
            Some(bound) if self.objective == Objective::Longest => {
                let Some(gain) = bound(state) else { return Ok(None) };
                return Ok(Some(cost.checked_add(valid(gain)?).map_or(UNBOUNDED, Sealed::key)));
            }
            Some(bound) if bound(state).is_none() => return Ok(None),
            _ => {}
        }
        if self.objective != Objective::Shortest {
            return Ok(Some(UNBOUNDED));
        }
        let Some(heuristic) = problem.heuristic() else { return Ok(Some(!cost.key())) };
        let estimate = heuristic(state);
        if estimate == Cost::DEAD_END && cost.checked_add(estimate).is_none() {
            return Ok(None);
        }
        Ok(Some(!cost.checked_add(valid(estimate)?).unwrap_or(P::Cost::GREATEST).key()))
    }
}

#[inline]
pub(super) fn may_cycle(problem: &impl SearchProblem) -> bool {
    !problem.is_acyclic() && !problem.is_tree()
}
