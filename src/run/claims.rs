//! What is known of the best cost: the incumbent's, the bound, and whether the two have met.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::{Run, Status, StopReason, lock, unlock};
use crate::problem::{Cost, Objective};

/// The part of a record that is about costs alone.
pub(crate) struct Claims<C> {
    pub(super) objective: Objective,
    /// The run whose progress this is; `None` for a subproblem's record.
    pub(super) run: Option<Run>,
    /// The key of the greatest cost allowed, and the limit that sets it.
    pub(super) ceiling: (u64, StopReason),
    pub(super) proof: Mutex<Proof<C>>,
    // The incumbent's cost, for inner loops to read without the lock.
    held: AtomicBool,
    key: AtomicU64,
}

pub(super) struct Proof<C> {
    pub(super) bound: Option<C>,
    pub(super) proved: bool,
    /// The least cost of a solution that was past the ceiling.
    refused: Option<C>,
}

impl<C: Cost> Claims<C> {
    #[inline]
    pub(super) fn new(objective: Objective) -> Self {
        let proof = Mutex::new(Proof { bound: None, proved: false, refused: None });
        let (held, key) = (AtomicBool::new(false), AtomicU64::new(0));
        Self { objective, run: None, ceiling: (u64::MAX, StopReason::Cost), proof, held, key }
    }

    /// The cost of the best solution so far.
    #[inline]
    pub(crate) fn incumbent(&self) -> Option<C> {
        self.held.load(Ordering::Acquire).then(|| C::from_key(self.key.load(Ordering::Relaxed)))
    }

    /// The best bound that is proved.
    pub(crate) fn bound(&self) -> Option<C> {
        lock(&self.proof).bound
    }

    /// Whether a solution of this cost would replace the incumbent.
    #[inline]
    pub(crate) fn is_improved_by(&self, cost: C) -> bool {
        cost.key() <= self.ceiling.0
            && self.incumbent().is_none_or(|best| self.objective.prefers(cost, best))
    }

    /// Whether any solution was offered, be it past the limit on cost.
    pub(crate) fn was_offered(&self) -> bool {
        self.incumbent().is_some() || lock(&self.proof).refused.is_some()
    }

    /// Whether there is nothing left to search for.
    pub(crate) fn is_proved(&self) -> bool {
        let proof = lock(&self.proof);
        proof.proved || proof.bound.is_some_and(|bound| bound.key() > self.ceiling.0)
    }

    pub(super) fn accept(&self, cost: C) -> bool {
        let mut proof = lock(&self.proof);
        let is_better = self.is_improved_by(cost);
        if is_better {
            self.key.store(cost.key(), Ordering::Relaxed);
            self.held.store(true, Ordering::Release);
            self.publish(&mut proof);
        } else if cost.key() > self.ceiling.0 && proof.refused.is_none_or(|least| cost < least) {
            proof.refused = Some(cost);
        }
        is_better
    }

    /// Notes that every solution that beats the incumbent is no better than `bound`.
    pub(crate) fn prove_bound(&self, bound: C) {
        let mut proof = lock(&self.proof);
        if proof.bound.is_none_or(|old| self.objective.prefers(old, bound)) {
            proof.bound = Some(bound);
            self.publish(&mut proof);
        }
    }

    /// Says whether a bound leaves nothing to search for, and only if so takes the time to note it.
    #[inline]
    pub(crate) fn is_ended_by(&self, bound: C) -> bool {
        let ends = !self.is_improved_by(bound);
        if ends {
            self.prove_bound(bound);
        }
        ends
    }

    /// Notes that nothing beats the solutions offered or, if there were none, that none exists.
    pub(crate) fn prove_complete(&self) {
        let mut proof = lock(&self.proof);
        match proof.refused.filter(|_| self.incumbent().is_none()) {
            Some(least) => proof.bound = Some(least),
            None => proof.proved = true,
        }
        self.publish(&mut proof);
    }

    /// Draws the consequences of a change, and shows them.
    fn publish(&self, proof: &mut Proof<C>) {
        let incumbent = self.incumbent();
        if let (Some(cost), Some(bound)) = (incumbent, proof.bound) {
            proof.proved |= !self.objective.prefers(bound, cost);
        }
        if proof.proved {
            proof.bound = incumbent;
        }
        if let Some(run) = &self.run {
            run.show_scores(incumbent.map(C::to_f64), proof.bound.map(C::to_f64));
        }
    }

    pub(super) fn conclude(
        self,
        stop: Option<StopReason>,
    ) -> (Status, Option<C>, Option<StopReason>) {
        let (is_solved, Proof { bound, proved, refused }) =
            (self.incumbent().is_some(), unlock(self.proof));
        let is_cut = refused.is_some() || bound.is_some_and(|bound| bound.key() > self.ceiling.0);
        let otherwise = if is_cut { self.ceiling.1 } else { StopReason::Incomplete };
        match (is_solved, proved) {
            (true, true) => (Status::Optimal, bound, None),
            (false, true) => (Status::Unsolvable, bound, None),
            (true, false) => (Status::Feasible, bound, stop),
            (false, false) => (Status::Stopped, bound, stop.or(Some(otherwise))),
        }
    }
}
