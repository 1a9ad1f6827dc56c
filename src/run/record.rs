//! The incumbent and the bound. They live outside the engine, so a stop loses neither.

use std::sync::Mutex;

use super::claims::{Ceiling, Claims};
use super::{Error, Explanation, Halt, Outcome, Run, lock, unlock};
use crate::problem::{Cost, Objective, SearchProblem, Solution};

/// What has been found and proved so far. Any thread may add to it.
pub(crate) struct Record<'r, S, A, C> {
    claims: Claims<C>,
    paths: Mutex<Paths<S, A, C>>,
    listener: Option<Listener<'r, S, A, C>>,
}

pub(crate) type RecordOf<'r, P> = Record<
    'r,
    <P as SearchProblem>::State,
    <P as SearchProblem>::Action,
    <P as SearchProblem>::Cost,
>;

/// Is shown each better solution, in order.
pub(crate) type Listener<'r, S, A, C> = &'r (dyn Fn(&Solution<S, A, C>) + Sync);

struct Paths<S, A, C> {
    best: Option<Solution<S, A, C>>,
    nearest: Option<Solution<S, A, C>>,
}

impl<'r, S, A, C: Cost> Record<'r, S, A, C> {
    /// The record of the run's own problem, which feeds its progress and refuses solutions past
    /// the ceiling.
    #[inline]
    pub(crate) fn new(run: &Run, ceiling: Ceiling) -> Self {
        Self::of(Claims::new(run.settings().objective, Some(run), ceiling))
    }

    /// A record for a subproblem.
    pub(crate) fn detached(objective: Objective) -> Self {
        Self::of(Claims::new(objective, None, None))
    }

    /// A record of the same search in other types. The two share their claims.
    pub(crate) fn sibling<'s, T, B, D: Cost>(&self) -> Record<'s, T, B, D> {
        Record::of(self.claims.shared())
    }

    #[inline]
    fn of(claims: Claims<C>) -> Self {
        Self { claims, paths: Mutex::new(Paths { best: None, nearest: None }), listener: None }
    }

    pub(crate) fn heard_by(self, listener: Listener<'r, S, A, C>) -> Self {
        Self { listener: Some(listener), ..self }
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
        if self.accept(solution.cost().key()) {
            self.listener.inspect(|listener| listener(&solution));
            paths.best = Some(solution);
        }
    }

    /// Keeps the incumbent that a sibling has accepted. The listener hears of it if it `is_new`.
    pub(crate) fn adopt(&self, solution: Solution<S, A, C>, is_new: bool) {
        self.listener.filter(|_| is_new).inspect(|listener| listener(&solution));
        lock(&self.paths).best = Some(solution);
    }

    /// Keeps a path that reaches no goal, to report if there is no solution.
    pub(crate) fn note_nearest(&self, path: Solution<S, A, C>) {
        lock(&self.paths).nearest = Some(path);
    }

    pub(crate) fn take_nearest(&self) -> Option<Solution<S, A, C>> {
        lock(&self.paths).nearest.take()
    }

    pub(crate) fn into_solution(self) -> Option<Solution<S, A, C>> {
        unlock(self.paths).best
    }

    /// The outcome of a run that ended in this way.
    pub(crate) fn into_outcome(
        self,
        run: &Run,
        ending: Result<(), Halt>,
        explanation: Explanation,
    ) -> Result<Outcome<S, A, C>, Error> {
        let (status, bound, stopped_by) = self.conclude(Halt::split(ending)?);
        // A sibling's costs may be of a wider type.
        if self.incumbent_key().is_some_and(|key| key > C::GREATEST.key()) {
            return Err(Error::CostOverflow);
        }
        let bound = bound.filter(|&key| key <= C::GREATEST.key()).map(C::from_key);
        let Paths { best: solution, nearest } = unlock(self.paths);
        let nearest = if solution.is_none() { nearest } else { None };
        let (strategy, spent) = (run.strategy(), run.stats());
        Ok(Outcome {
            status,
            strategy,
            solution,
            bound,
            stopped_by,
            stats: spent,
            nearest,
            explanation,
        })
    }
}

impl<S, A, C> std::ops::Deref for Record<'_, S, A, C> {
    type Target = Claims<C>;

    #[inline]
    fn deref(&self) -> &Claims<C> {
        &self.claims
    }
}
