//! What is known of the best cost: the incumbent's, the bound, and whether the two have met.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use super::{Run, Status, StopReason, lock};
use crate::problem::{Cost, Objective};

/// The key of the greatest cost allowed, and the limit that sets it.
pub(crate) type Ceiling = Option<(u64, StopReason)>;

/// The claims about one search, as keys of costs. Engines that run in different types of cost share
/// it, and nothing here is compiled for each problem.
pub(crate) struct Standing {
    objective: Objective,
    /// The run whose progress this is; `None` for a subproblem.
    run: Option<Run>,
    ceiling: (u64, StopReason),
    is_integral: bool,
    proof: Mutex<Proof>,
    // Copies for inner loops to read without the lock.
    is_held: AtomicBool,
    incumbent: AtomicU64,
    is_proved: AtomicBool,
}

#[derive(Clone, Copy, Default)]
struct Proof {
    bound: Option<u64>,
    is_complete: bool,
    /// The least cost of a solution that was past the ceiling.
    refused: Option<u64>,
}

impl Standing {
    #[inline]
    pub(crate) fn objective(&self) -> Objective {
        self.objective
    }

    #[inline]
    pub(crate) fn incumbent_key(&self) -> Option<u64> {
        self.is_held.load(Ordering::Acquire).then(|| self.incumbent.load(Ordering::Relaxed))
    }

    /// The incumbent's cost and the bound, as decimals.
    pub(crate) fn scores(&self) -> [Option<f64>; 2] {
        self.decimals([self.incumbent_key(), lock(&self.proof).bound])
    }

    fn decimals(&self, keys: [Option<u64>; 2]) -> [Option<f64>; 2] {
        keys.map(|key| key.map(|it| if self.is_integral { it as f64 } else { f64::from_bits(it) }))
    }

    #[inline]
    fn is_improved_by_key(&self, key: u64) -> bool {
        key <= self.ceiling.0
            && self.incumbent_key().is_none_or(|best| self.objective.prefers(key, best))
    }

    /// The least key of a cost that a search for a shortest path has no use for, if there is one.
    #[inline]
    pub(crate) fn cutoff(&self) -> Option<u64> {
        self.incumbent_key().or(self.ceiling.0.checked_add(1))
    }

    /// Whether any solution was offered, be it past the limit on cost.
    pub(crate) fn was_offered(&self) -> bool {
        self.incumbent_key().is_some() || lock(&self.proof).refused.is_some()
    }

    /// Whether nothing is left to prove.
    #[inline]
    pub(crate) fn is_proved(&self) -> bool {
        self.is_proved.load(Ordering::Acquire)
    }

    /// Whether nothing is left to search for: all is proved, or any solution will do and one is held.
    #[inline]
    pub(crate) fn is_settled(&self) -> bool {
        self.is_proved() || self.objective == Objective::Any && self.incumbent_key().is_some()
    }

    /// Takes note of a solution's cost, and says whether it is the best so far.
    pub(crate) fn accept(&self, key: u64) -> bool {
        let mut proof = lock(&self.proof);
        let is_better = self.is_improved_by_key(key);
        if is_better {
            self.incumbent.store(key, Ordering::Relaxed);
            self.is_held.store(true, Ordering::Release);
            self.publish(&mut proof);
        } else if key > self.ceiling.0 && proof.refused.is_none_or(|least| key < least) {
            proof.refused = Some(key);
        }
        is_better
    }

    /// Notes that every solution that beats the incumbent is no better than the cost of this key.
    pub(crate) fn prove_key(&self, bound: u64) {
        let mut proof = lock(&self.proof);
        if proof.bound.is_none_or(|old| self.objective.prefers(old, bound)) {
            proof.bound = Some(bound);
            self.publish(&mut proof);
        }
    }

    /// Notes that nothing beats the solutions offered or, if there were none, that none exists.
    pub(crate) fn prove_complete(&self) {
        let mut proof = lock(&self.proof);
        match proof.refused.filter(|_| self.incumbent_key().is_none()) {
            Some(least) => proof.bound = Some(least),
            None => proof.is_complete = true,
        }
        self.publish(&mut proof);
    }

    /// Takes back every bound and proof, since what they rest on is false.
    pub(crate) fn retract(&self) {
        let mut proof = lock(&self.proof);
        *proof = Proof::default();
        self.publish(&mut proof);
    }

    /// Draws the consequences of a change, and shows them.
    fn publish(&self, proof: &mut Proof) {
        let incumbent = self.incumbent_key();
        // No cost is negative, and the key of zero is zero.
        let bound = proof.bound.or((self.objective != Objective::Longest).then_some(0));
        if let (Some(cost), Some(bound)) = (incumbent, bound) {
            proof.is_complete |= !self.objective.prefers(bound, cost);
        }
        if proof.is_complete {
            proof.bound = incumbent;
        }
        self.is_proved.store(proof.is_complete || self.is_cut(proof), Ordering::Release);
        if let Some(run) = &self.run {
            run.show_scores(self.decimals([incumbent, proof.bound]));
        }
    }

    fn is_cut(&self, proof: &Proof) -> bool {
        proof.bound.is_some_and(|bound| bound > self.ceiling.0)
    }

    /// The status, the bound's key and the reason for a stop, of a search that ended for `stop`.
    pub(super) fn conclude(
        &self,
        stop: Option<StopReason>,
    ) -> (Status, Option<u64>, Option<StopReason>) {
        let proof = *lock(&self.proof);
        let is_cut = proof.refused.is_some() || self.is_cut(&proof);
        let otherwise = if is_cut { self.ceiling.1 } else { StopReason::Incomplete };
        match (self.incumbent_key().is_some(), proof.is_complete) {
            (true, true) => (Status::Optimal, proof.bound, None),
            (false, true) => (Status::Unsolvable, proof.bound, None),
            (true, false) => (Status::Feasible, proof.bound, stop),
            (false, false) => (Status::Stopped, proof.bound, stop.or(Some(otherwise))),
        }
    }
}

/// A [`Standing`], read and written in costs of one type.
pub(crate) struct Claims<C>(Arc<Standing>, PhantomData<C>);

impl<C: Cost> Claims<C> {
    /// With a run, the claims feed its progress.
    #[inline]
    pub(crate) fn new(objective: Objective, run: Option<&Run>, ceiling: Ceiling) -> Self {
        let standing = Standing {
            objective,
            run: run.cloned(),
            ceiling: ceiling.unwrap_or((u64::MAX, StopReason::Cost)),
            is_integral: C::INTEGRAL,
            proof: Mutex::default(),
            is_held: AtomicBool::new(false),
            incumbent: AtomicU64::new(0),
            is_proved: AtomicBool::new(false),
        };
        Self(Arc::new(standing), PhantomData)
    }

    /// The same claims in another type, which is integral if this one is.
    pub(super) fn shared<D>(&self) -> Claims<D> {
        Claims(Arc::clone(&self.0), PhantomData)
    }

    /// The cost of the best solution so far.
    #[inline]
    pub(crate) fn incumbent(&self) -> Option<C> {
        self.incumbent_key().map(C::from_key)
    }

    /// The best bound that is proved.
    pub(crate) fn bound(&self) -> Option<C> {
        lock(&self.proof).bound.map(C::from_key)
    }

    /// Whether a solution of this cost would replace the incumbent.
    #[inline]
    pub(crate) fn is_improved_by(&self, cost: C) -> bool {
        self.is_improved_by_key(cost.key())
    }

    /// Notes that every solution that beats the incumbent is no better than `bound`.
    #[inline]
    pub(crate) fn prove_bound(&self, bound: C) {
        if bound.is_valid() {
            self.prove_key(bound.key());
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
}

impl<C> std::ops::Deref for Claims<C> {
    type Target = Standing;

    #[inline]
    fn deref(&self) -> &Standing {
        &self.0
    }
}
