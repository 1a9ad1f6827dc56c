//! The incumbent and the bound. They live outside the engine, so a stop loses neither.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::{Error, Halt, Outcome, Run, Status, StopReason, lock};
use crate::problem::{Cost, Objective, SearchProblem, Solution};

/// What has been found and proved so far. Any thread may add to it.
pub(crate) struct Record<S, A, C> {
    objective: Objective,
    /// The run whose progress this is; `None` for a subproblem's record.
    run: Option<Run>,
    facts: Mutex<Facts<S, A, C>>,
    // The incumbent's cost again, for inner loops to read without the lock.
    held: AtomicBool,
    key: AtomicU64,
}

pub(crate) type RecordOf<P> =
    Record<<P as SearchProblem>::State, <P as SearchProblem>::Action, <P as SearchProblem>::Cost>;

pub(crate) struct Facts<S, A, C> {
    pub(crate) solution: Option<Solution<S, A, C>>,
    pub(crate) bound: Option<C>,
    /// Whether nothing is better than `solution`, even where that is `None`.
    pub(crate) proved: bool,
}

impl<S, A, C: Cost> Record<S, A, C> {
    /// The record of the run's own problem, which feeds its progress.
    pub(crate) fn new(run: &Run) -> Self {
        Self { run: Some(run.clone()), ..Self::detached(run.settings().objective) }
    }

    /// A record for a subproblem.
    pub(crate) fn detached(objective: Objective) -> Self {
        let facts = Mutex::new(Facts { solution: None, bound: None, proved: false });
        Self { objective, run: None, facts, held: AtomicBool::new(false), key: AtomicU64::new(0) }
    }

    /// A record of the same search in other types, which begins with this solution and this
    /// record's bound.
    pub(crate) fn sibling<T, B, D: Cost>(
        &self,
        best: Option<Solution<T, B, D>>,
    ) -> Record<T, B, D> {
        let mut sibling = Record::detached(self.objective);
        if let Some(best) = best {
            sibling.offer(best);
        }
        if let Some(bound) = lock(&self.facts).bound {
            sibling.prove_bound(D::from_key(bound.key()));
        }
        sibling.run.clone_from(&self.run);
        sibling
    }

    /// The cost of the best solution so far.
    #[inline]
    pub(crate) fn incumbent(&self) -> Option<C> {
        self.held.load(Ordering::Acquire).then(|| C::from_key(self.key.load(Ordering::Relaxed)))
    }

    /// The best bound that is proved.
    pub(crate) fn bound(&self) -> Option<C> {
        lock(&self.facts).bound
    }

    /// Whether a solution of this cost would replace the incumbent.
    #[inline]
    pub(crate) fn is_improved_by(&self, cost: C) -> bool {
        self.incumbent().is_none_or(|best| self.objective.prefers(cost, best))
    }

    /// A copy of the incumbent.
    pub(crate) fn solution(&self) -> Option<Solution<S, A, C>>
    where
        S: Clone,
        A: Clone,
    {
        lock(&self.facts).solution.clone()
    }

    /// Whether there is nothing left to search for.
    pub(crate) fn is_proved(&self) -> bool {
        lock(&self.facts).proved
    }

    /// Keeps the solution if it is the best so far.
    pub(crate) fn offer(&self, solution: Solution<S, A, C>) {
        self.update(|facts| {
            let better = self.is_improved_by(solution.cost());
            if better {
                self.key.store(solution.cost().key(), Ordering::Relaxed);
                self.held.store(true, Ordering::Release);
                facts.solution = Some(solution);
            }
            better
        });
    }

    /// Notes that every solution that beats the incumbent is no better than `bound`.
    pub(crate) fn prove_bound(&self, bound: C) {
        self.update(|facts| {
            let tighter = facts.bound.is_none_or(|old| self.objective.prefers(old, bound));
            if tighter {
                facts.bound = Some(bound);
            }
            tighter
        });
    }

    /// Notes that nothing beats the incumbent or, if there is none, that no solution exists.
    pub(crate) fn prove_complete(&self) {
        self.update(|facts| !std::mem::replace(&mut facts.proved, true));
    }

    /// Applies a change, which says whether it changed anything, and draws its consequences.
    fn update(&self, change: impl FnOnce(&mut Facts<S, A, C>) -> bool) {
        let mut facts = lock(&self.facts);
        if !change(&mut facts) {
            return;
        }
        let incumbent = self.incumbent();
        if let (Some(cost), Some(bound)) = (incumbent, facts.bound) {
            facts.proved |= !self.objective.prefers(bound, cost);
        }
        if facts.proved {
            facts.bound = incumbent;
        }
        if let Some(run) = &self.run {
            run.show_scores(incumbent.map(C::to_f64), facts.bound.map(C::to_f64));
        }
    }

    pub(crate) fn into_facts(self) -> Facts<S, A, C> {
        self.facts.into_inner().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    /// The outcome of a run whose engine ended in this way.
    pub(crate) fn into_outcome(
        self,
        run: &Run,
        ending: Result<(), Halt>,
    ) -> Result<Outcome<S, A, C>, Error> {
        let stop = Halt::split(ending)?;
        let Facts { solution, bound, proved } = self.into_facts();
        let (status, stopped_by) = match (solution.is_some(), proved) {
            (true, true) => (Status::Optimal, None),
            (false, true) => (Status::Unsolvable, None),
            (true, false) => (Status::Feasible, stop),
            (false, false) => (Status::Stopped, stop.or(Some(StopReason::Incomplete))),
        };
        let progress = run.progress();
        Ok(Outcome {
            status,
            strategy: progress.strategy,
            solution,
            bound,
            stopped_by,
            stats: progress.stats,
        })
    }
}
