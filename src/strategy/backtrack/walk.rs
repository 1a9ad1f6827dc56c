//! A cursor over the solutions of a problem.

use super::subtree::{BOUNDLESS, Subtree, Task};
use crate::problem::{Cost, SearchProblem, Solution, SolutionOf};
use crate::run::{Halt, Meter, Run};

/// Walks every path that repeats no state, depth first and in the problem's own order, and pauses
/// at each goal.
pub(crate) struct Walk<'p, P: SearchProblem> {
    problem: &'p P,
    run: Run,
    meter: Meter,
    starts: std::vec::IntoIter<P::State>,
    subtree: Option<Subtree<'p, P>>,
}

impl<'p, P: SearchProblem> Walk<'p, P> {
    pub(crate) fn new(problem: &'p P, run: &Run) -> Self {
        let starts = super::distinct_starts(problem).into_iter();
        Self { problem, run: run.clone(), meter: run.meter(), starts, subtree: None }
    }

    /// Goes on to the next goal and gives the cost of the path there, or `None` at the end. It
    /// enters only the states that `keep` accepts, given the cost of reaching them. After a halt it
    /// must not be called again.
    pub(crate) fn next(
        &mut self,
        mut keep: impl FnMut(&P::State, P::Cost) -> bool,
    ) -> Result<Option<P::Cost>, Halt> {
        loop {
            let subtree = if let Some(subtree) = &mut self.subtree {
                let rate = |state: &_, cost| Ok(keep(state, cost).then_some(BOUNDLESS));
                subtree.expand(&mut self.meter, None, rate)?;
                if !subtree.advance()? {
                    self.subtree = None;
                    continue;
                }
                subtree
            } else if let Some(start) = self.starts.find(|start| keep(start, P::Cost::ZERO)) {
                let path = Solution::new(start, Vec::new(), P::Cost::ZERO);
                let task = Task { path, promise: BOUNDLESS };
                self.subtree.insert(Subtree::new(self.problem, &task, &self.run)?)
            } else {
                self.meter.flush();
                return Ok(None);
            };
            if self.problem.is_goal(subtree.trail.end()) {
                return Ok(Some(subtree.trail.cost()));
            }
        }
    }

    /// The path to the goal where the walk has paused.
    pub(crate) fn solution(&self) -> Option<SolutionOf<P>> {
        self.subtree.as_ref().map(|subtree| subtree.trail.prefix(subtree.trail.depth()))
    }
}
