//! One thread's part in a branch and bound.

use super::pool::Pool;
use super::probe::Prober;
use super::subtree::{BOUNDLESS, Promise, Subtree};
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Cost, SearchProblem};
use crate::run::{Halt, Meter, RecordOf, Run, valid};

/// What the workers have in common.
pub(super) struct Team<'a, P: SearchProblem> {
    pub(super) problem: &'a P,
    pub(super) run: &'a Run,
    pub(super) record: &'a RecordOf<P>,
    /// Whether to use the problem's optimistic bound.
    pub(super) prunes: bool,
}

impl<P: SearchProblem> Team<'_, P> {
    /// The promise of a path of this cost to this state, or `None` if it leads to no goal.
    #[inline]
    pub(super) fn rate(&self, state: &P::State, cost: P::Cost) -> Result<Option<Promise>, Halt> {
        let Some(bound) = self.problem.optimistic_bound().filter(|_| self.prunes) else {
            return Ok(Some(BOUNDLESS));
        };
        let Some(gain) = bound(state) else { return Ok(None) };
        Ok(Some(cost.checked_add(valid(gain)?).map_or(BOUNDLESS, Sealed::key)))
    }

    /// The least promise that could beat the incumbent.
    #[inline]
    pub(super) fn least(&self) -> Promise {
        self.record.incumbent().map_or(0, |cost| cost.key().saturating_add(1))
    }

    /// Records the bound that the pool's promise proves.
    pub(super) fn publish(&self, pool: &Pool<P>) {
        if let Some(promise) = pool.promise().filter(|&promise| promise != BOUNDLESS) {
            self.record.prove_bound(P::Cost::from_key(promise));
        }
    }
}

/// Searches tasks from the pool. It can be paused, and resumed on another thread.
pub(super) struct Worker<'a, P: SearchProblem> {
    team: &'a Team<'a, P>,
    pool: &'a Pool<P>,
    id: usize,
    subtree: Option<Subtree<'a, P>>,
    /// The depth and cost of a better solution that lies on the trail. It is recorded only when the
    /// trail is about to lose it: to copy each goal on a long path would take quadratic time.
    unrecorded: Option<(usize, P::Cost)>,
    prober: Prober<P>,
}

/// The fewest steps between two reports of the bound.
const STINT: usize = 1 << 10;

const STEPS_PER_PROBING_STEP: usize = 4;

impl<'a, P: SearchProblem> Worker<'a, P> {
    pub(super) fn new(team: &'a Team<'a, P>, pool: &'a Pool<P>, id: usize) -> Self {
        Self { team, pool, id, subtree: None, unrecorded: None, prober: Prober::new(id) }
    }

    /// Works for about this many steps, and says whether the search is over.
    pub(super) fn work(&mut self, mut steps: usize) -> Result<bool, Halt> {
        let Team { problem, run, record, .. } = *self.team;
        let mut meter = run.meter();
        while steps > 0 {
            let mut subtree = if let Some(subtree) = self.subtree.take() {
                subtree
            } else {
                let Some(task) = self.pool.take(self.id, run)? else { return Ok(true) };
                if task.promise < self.team.least() {
                    continue;
                }
                Subtree::new(problem, &task, run)?
            };
            // A report takes time linear in the depth, so a stint is no shorter than that.
            let stint = STINT.max(subtree.trail.depth());
            let ending = self.descend(&mut subtree, &mut meter, stint);
            self.record_goal(&subtree, 0);
            self.pool.settle(self.id, subtree.promise());
            if ending? {
                steps = steps.saturating_sub(stint);
                self.subtree = Some(subtree);
                self.team.publish(self.pool);
                if self.team.prunes && self.team.problem.optimistic_bound().is_some() {
                    self.prober.spend(stint / STEPS_PER_PROBING_STEP, self.team, &mut meter)?;
                }
            }
            if record.is_proved() {
                return Err(Halt::Found);
            }
        }
        Ok(false)
    }

    /// Searches for this many steps, and says whether any of the subtree is left.
    fn descend(
        &mut self,
        subtree: &mut Subtree<'a, P>,
        meter: &mut Meter,
        steps: usize,
    ) -> Result<bool, Halt> {
        let team = self.team;
        for _ in 0..steps {
            let (trail, cost) = (&subtree.trail, subtree.trail.cost());
            if team.problem.is_goal(trail.end()) && cost.key() >= self.least() {
                self.unrecorded = Some((trail.depth(), cost));
            }
            let least = self.least();
            subtree.expand(meter, None, |state, cost| {
                Ok(team.rate(state, cost)?.filter(|&promise| promise >= least))
            })?;
            let Some(depth) = subtree.next_depth(least) else { return Ok(false) };
            self.record_goal(subtree, depth + 1);
            self.pool.share(|| subtree.split(least));
            subtree.advance()?;
        }
        Ok(true)
    }

    #[inline]
    fn least(&self) -> Promise {
        let own = self.unrecorded.map_or(0, |(_, cost)| cost.key().saturating_add(1));
        own.max(self.team.least())
    }

    /// Records the solution on the trail, if it is at least this deep.
    #[inline]
    fn record_goal(&mut self, subtree: &Subtree<'a, P>, least_depth: usize) {
        if let Some((depth, _)) = self.unrecorded.take_if(|(depth, _)| *depth >= least_depth) {
            self.team.record.offer(subtree.trail.prefix(depth));
        }
    }
}
