//! Short random searches near the incumbent.
//!
//! Backtracking changes its first moves last, so one poor early move can hold it for ever. A probe
//! keeps a random prefix of a best solution, and searches on from there for a few steps with ties
//! broken at random. It proves nothing, but what it finds prunes the search that does.

use fastrand::Rng;

use super::subtree::{BOUNDLESS, Subtree, Task};
use super::worker::Team;
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Cost, SearchProblem, Solution, SolutionOf};
use crate::run::{Halt, Meter};

/// The steps of the shortest probe.
const UNIT: usize = 128;

pub(super) struct Prober<P: SearchProblem> {
    rng: Rng,
    /// The latest solution found that is as good as the incumbent. Changing it for an equal one
    /// lets the probes drift.
    guide: Option<SolutionOf<P>>,
    probes: usize,
    /// The steps that may be spent on probes; negative after one that cost more than there was.
    credit: isize,
}

impl<P: SearchProblem> Prober<P> {
    pub(super) fn new(seed: usize) -> Self {
        Self { rng: Rng::with_seed(seed as u64), guide: None, probes: 0, credit: 0 }
    }

    /// Probes for about this many steps.
    pub(super) fn spend(
        &mut self,
        steps: usize,
        team: &Team<'_, P>,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        self.credit += steps.cast_signed();
        while self.credit > 0 {
            if self
                .guide
                .as_ref()
                .is_none_or(|guide| guide.cost().key() < team.least().saturating_sub(1))
            {
                self.guide = team.record.solution();
            }
            let Some(guide) = &self.guide else { return Ok(()) };
            let kept = self.rng.usize(..=guide.length() as usize);
            // Following the prefix sets its cost.
            let actions = guide.actions().take(kept).collect();
            let path = Solution::new(guide.start().clone(), actions, P::Cost::ZERO);
            let mut subtree =
                Subtree::new(team.problem, &Task { path, promise: BOUNDLESS }, team.run)?;
            // Half of the probes are short, a quarter twice as long, and so on.
            self.probes += 1;
            let steps =
                self.probe(&mut subtree, UNIT << self.probes.trailing_zeros().min(6), team, meter)?;
            self.credit -= (steps + kept / 8 + 1).cast_signed();
        }
        Ok(())
    }

    /// Searches for up to `most` steps, and gives the number taken.
    fn probe(
        &mut self,
        subtree: &mut Subtree<'_, P>,
        most: usize,
        team: &Team<'_, P>,
        meter: &mut Meter,
    ) -> Result<usize, Halt> {
        let mut least = team.least().saturating_sub(1);
        for steps in 0..most {
            subtree.expand(meter, Some(&mut self.rng), |state, cost| {
                Ok(team.rate(state, cost)?.filter(|&promise| promise >= least))
            })?;
            let is_leaf = subtree.next_depth(least).is_none_or(|next| next < subtree.trail.depth());
            let trail = &subtree.trail;
            if is_leaf && team.problem.is_goal(trail.end()) && trail.cost().key() >= least {
                team.record.offer(self.guide.insert(trail.prefix(trail.depth())).clone());
                least = team.least();
            }
            if subtree.next_depth(least).is_none() || !subtree.advance()? {
                return Ok(steps);
            }
        }
        Ok(most)
    }
}
