//! The solutions of a problem whose space is not held, by backtracking on the problem itself.

use super::semirings::reaches;
use crate::problem::{Objective, SearchProblem, SolutionOf};
use crate::run::{Halt, Record, Run};
use crate::strategy::backtrack::{Walk, branch_and_bound};
use crate::strategy::direct;
use crate::strategy::exact::plus;

pub(super) struct Lazy<'p, P: SearchProblem> {
    problem: &'p P,
    walk: Walk<'p, P>,
    /// The cost that a solution must reach, or `None` if it is known that there are none.
    least: Option<P::Cost>,
}

impl<'p, P: SearchProblem> Lazy<'p, P> {
    /// All the solutions, or only the longest, whose cost this proves first.
    pub(super) fn new(problem: &'p P, only_longest: bool, run: &Run) -> Result<Self, Halt> {
        let mut least = Some(crate::Cost::ZERO);
        if only_longest {
            let record = Record::detached(Objective::Longest);
            direct::search(problem, run, &record)?;
            if !record.is_proved() {
                branch_and_bound(problem, run, &record)?;
            }
            least = record.incumbent();
        }
        Ok(Self { problem, walk: Walk::new(problem, run), least })
    }

    /// Goes on to the next solution, and says whether there was one.
    pub(super) fn advance(&mut self) -> Result<bool, Halt> {
        let (Some(least), bound) = (self.least, self.problem.optimistic_bound()) else {
            return Ok(false);
        };
        let keep = |state: &P::State, cost| {
            bound.as_ref().is_none_or(|bound| {
                bound(state).is_some_and(|gain| reaches(plus(cost, gain), least))
            })
        };
        while let Some(cost) = self.walk.next(keep)? {
            if reaches(cost, least) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl<P: SearchProblem> Iterator for Lazy<'_, P> {
    type Item = Result<SolutionOf<P>, Halt>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance().map(|found| self.walk.solution().filter(|_| found)).transpose()
    }
}
