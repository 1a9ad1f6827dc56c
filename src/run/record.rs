//! The incumbent and the bound. They live outside the engine, so a stop loses neither.

use std::sync::Mutex;

use super::claims::{Claims, Proof};
use super::{Error, Halt, Outcome, Run, StopReason, lock, unlock};
use crate::problem::{Cost, Objective, SearchProblem, Solution};

/// What has been found and proved so far. Any thread may add to it.
pub(crate) struct Record<S, A, C> {
    claims: Claims<C>,
    paths: Mutex<Paths<S, A, C>>,
}

pub(crate) type RecordOf<P> =
    Record<<P as SearchProblem>::State, <P as SearchProblem>::Action, <P as SearchProblem>::Cost>;

pub(crate) struct Facts<S, A, C> {
    pub(crate) solution: Option<Solution<S, A, C>>,
    pub(crate) bound: Option<C>,
    /// Whether nothing is better than `solution`, even where that is `None`.
    pub(crate) proved: bool,
}

type Copier<S, A, C> = fn(&Solution<S, A, C>) -> Solution<S, A, C>;

struct Paths<S, A, C> {
    best: Option<Solution<S, A, C>>,
    nearest: Option<Solution<S, A, C>>,
    /// The incumbents that an observer has yet to see, if one wants them.
    history: Vec<Solution<S, A, C>>,
    copy: Option<Copier<S, A, C>>,
}

impl<S, A, C: Cost> Record<S, A, C> {
    /// The record of the run's own problem, which feeds its progress.
    #[inline]
    pub(crate) fn new(run: &Run) -> Self {
        let mut record = Self::detached(run.settings().objective);
        record.claims.run = Some(run.clone());
        record
    }

    /// A record for a subproblem.
    #[inline]
    pub(crate) fn detached(objective: Objective) -> Self {
        let paths = Paths { best: None, nearest: None, history: Vec::new(), copy: None };
        Self { claims: Claims::new(objective), paths: Mutex::new(paths) }
    }

    /// Refuses solutions past a limit on cost, given as its key.
    #[inline]
    pub(crate) fn within(mut self, ceiling: Option<(u64, StopReason)>) -> Self {
        self.claims.ceiling = ceiling.unwrap_or(self.claims.ceiling);
        self
    }

    /// Keeps a copy of each incumbent for [`take_history`](Self::take_history).
    pub(crate) fn keeping_history(self) -> Self
    where
        S: Clone,
        A: Clone,
    {
        lock(&self.paths).copy = Some(Solution::clone);
        self
    }

    pub(crate) fn take_history(&self) -> Vec<Solution<S, A, C>> {
        std::mem::take(&mut lock(&self.paths).history)
    }

    /// A record of the same search in other types, which begins with this solution and this
    /// record's bound.
    pub(crate) fn sibling<T, B, D: Cost>(
        &self,
        best: Option<Solution<T, B, D>>,
    ) -> Record<T, B, D> {
        let mut sibling = Record::detached(self.claims.objective).within(Some(self.claims.ceiling));
        if let Some(best) = best {
            sibling.offer(best);
        }
        if let Some(bound) = lock(&self.claims.proof).bound {
            sibling.prove_bound(D::from_key(bound.key()));
        }
        sibling.claims.run.clone_from(&self.claims.run);
        sibling
    }

    /// A copy of the incumbent.
    pub(crate) fn solution(&self) -> Option<Solution<S, A, C>>
    where
        S: Clone,
        A: Clone,
    {
        lock(&self.paths).best.clone()
    }

    /// Keeps the solution if it is the best so far.
    pub(crate) fn offer(&self, solution: Solution<S, A, C>) {
        let mut paths = lock(&self.paths);
        if self.claims.accept(solution.cost()) {
            if let Some(copy) = paths.copy {
                paths.history.push(copy(&solution));
            }
            paths.best = Some(solution);
        }
    }

    /// Keeps a path that reaches no goal, to report if there is no solution.
    pub(crate) fn note_nearest(&self, path: Solution<S, A, C>) {
        lock(&self.paths).nearest = Some(path);
    }

    pub(crate) fn take_nearest(&self) -> Option<Solution<S, A, C>> {
        lock(&self.paths).nearest.take()
    }

    pub(crate) fn into_facts(self) -> Facts<S, A, C> {
        let Proof { bound, proved, .. } = unlock(self.claims.proof);
        Facts { solution: unlock(self.paths).best, bound, proved }
    }

    /// The outcome of a run whose engine ended in this way.
    pub(crate) fn into_outcome(
        self,
        run: &Run,
        ending: Result<(), Halt>,
    ) -> Result<Outcome<S, A, C>, Error> {
        let (status, bound, stopped_by) = self.claims.conclude(Halt::split(ending)?);
        let Paths { best: solution, nearest, .. } = unlock(self.paths);
        let nearest = if solution.is_none() { nearest } else { None };
        let strategy = run.strategy();
        Ok(Outcome { status, strategy, solution, bound, stopped_by, stats: run.stats(), nearest })
    }
}

impl<S, A, C> std::ops::Deref for Record<S, A, C> {
    type Target = Claims<C>;

    #[inline]
    fn deref(&self) -> &Claims<C> {
        &self.claims
    }
}
