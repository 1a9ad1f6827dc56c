//! The incumbent, the bound, and whether the two have met. They live outside the engine, so a stop
//! loses none of them.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::{Error, Explanation, Halt, MayHalt, Outcome, Run, Status, StopReason, lock};
use crate::problem::{Cost, Objective, SearchProblem, Solution};

/// The key of the greatest cost allowed, and the limit that sets it.
type Ceiling = Option<(u64, StopReason)>;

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

    /// Whether a solution whose cost has this key would replace the incumbent.
    #[inline]
    fn is_improved_by(&self, key: u64) -> bool {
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
        let is_better = self.is_improved_by(key);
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
    fn conclude(&self, stop: Option<StopReason>) -> (Status, Option<u64>, Option<StopReason>) {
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

    /// The cost of the best solution so far.
    #[inline]
    pub(crate) fn incumbent(&self) -> Option<C> {
        self.incumbent_key().map(C::from_key)
    }

    /// The best bound that is proved.
    pub(crate) fn bound(&self) -> Option<C> {
        lock(&self.proof).bound.map(C::from_key)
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
        let ends = !self.is_improved_by(bound.key());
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

/// What has been found and proved so far. Any thread may add to it.
pub(crate) struct Record<'r, S, A, C> {
    claims: Claims<C>,
    best: Mutex<Option<Solution<S, A, C>>>,
    nearest: Mutex<Option<Solution<S, A, C>>>,
    listener: Option<Listener<'r, S, A, C>>,
}

pub(crate) type RecordOf<'r, P> = Record<
    'r,
    <P as SearchProblem>::State,
    <P as SearchProblem>::Action,
    <P as SearchProblem>::Cost,
>;

/// Is shown each better solution, in order.
type Listener<'r, S, A, C> = &'r (dyn Fn(&Solution<S, A, C>) + Sync);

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

    /// A record of the same search in other types, whose cost is integral if this one is. The two
    /// share their claims.
    pub(crate) fn sibling<'s, T, B, D: Cost>(&self) -> Record<'s, T, B, D> {
        Record::of(Claims(Arc::clone(&self.claims.0), PhantomData))
    }

    #[inline]
    fn of(claims: Claims<C>) -> Self {
        Self { claims, best: Mutex::new(None), nearest: Mutex::new(None), listener: None }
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
        lock(&self.best).clone()
    }

    /// Keeps the solution if it is the best so far.
    pub(crate) fn offer(&self, solution: Solution<S, A, C>) {
        let mut best = lock(&self.best);
        if self.accept(solution.cost().key()) {
            self.listener.inspect(|listener| listener(&solution));
            *best = Some(solution);
        }
    }

    /// Keeps the incumbent that a sibling has accepted. The listener hears of it if it `is_new`.
    pub(crate) fn adopt(&self, solution: Solution<S, A, C>, is_new: bool) {
        self.listener.filter(|_| is_new).inspect(|listener| listener(&solution));
        *lock(&self.best) = Some(solution);
    }

    /// Keeps a path that reaches no goal, to report if there is no solution.
    pub(crate) fn note_nearest(&self, path: Solution<S, A, C>) {
        *lock(&self.nearest) = Some(path);
    }

    pub(crate) fn take_nearest(&self) -> Option<Solution<S, A, C>> {
        lock(&self.nearest).take()
    }

    pub(crate) fn into_solution(self) -> Option<Solution<S, A, C>> {
        unlock(self.best)
    }

    /// The outcome of a run that ended in this way.
    pub(crate) fn into_outcome(
        self,
        run: &Run,
        ending: MayHalt,
        explanation: Explanation,
    ) -> Result<Outcome<S, A, C>, Error> {
        let (status, bound, stopped_by) = self.conclude(Halt::split(ending)?);
        // A sibling's costs may be of a wider type.
        if self.incumbent_key().is_some_and(|key| key > C::GREATEST.key()) {
            return Err(Error::CostOverflow);
        }
        let solution = unlock(self.best);
        Ok(Outcome {
            status,
            strategy: run.strategy(),
            bound: bound.filter(|&key| key <= C::GREATEST.key()).map(C::from_key),
            stopped_by,
            stats: run.stats(),
            nearest: if solution.is_none() { unlock(self.nearest) } else { None },
            solution,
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

fn unlock<T>(mutex: Mutex<T>) -> T {
    mutex.into_inner().unwrap_or_else(PoisonError::into_inner)
}
