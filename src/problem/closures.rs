//! A problem made of closures.

#![expect(clippy::type_complexity, reason = "an alias would hide the types from readers")]

use std::fmt;
use std::hash::Hash;
use std::iter::Map;

use super::{Cost, Engines, SearchProblem};

/// Makes a problem from a start, a function that lists `(action, state)` pairs, and a goal test.
/// The actions out of one state must differ; if they have no names, use [`from_costs`].
///
/// ```
/// use statewalk::{Search, from_fn};
///
/// let reach_ten = from_fn(1_u32, |&n| [("add one", n + 1), ("double", n * 2)], |&n| n == 10);
/// assert_eq!(Search::new().solve(&reach_ten)?.cost(), Some(4));
///
/// let costly_doubling = reach_ten.with_step_cost(|_, &step| if step == "double" { 4.5 } else { 1.0 });
/// assert_eq!(Search::new().solve(&costly_doubling)?.cost(), Some(8.5));
/// # Ok::<(), statewalk::Error>(())
/// ```
pub fn from_fn<S, A, I, Next, Goal>(
    start: S,
    successors: Next,
    is_goal: Goal,
) -> FnProblem<S, Next, Goal, fn(&S, &A) -> u64>
where
    I: IntoIterator<Item = (A, S)>,
    Next: Fn(&S) -> I,
    Goal: Fn(&S) -> bool,
{
    FnProblem { start, successors, is_goal, step_cost: None, heuristic: None, heap_bytes: |_| 0 }
}

/// Makes a problem from a start, a function that lists `(state, cost)` pairs, and a goal test. Each
/// action is such a pair.
///
/// ```
/// use statewalk::{Search, from_costs};
///
/// let reach_ten = from_costs(1_u32, |&n| [(n + 1, 2_usize), (n * 2, 3)], |&n| n == 10);
/// let outcome = Search::new().solve(&reach_ten.with_heuristic(|&n| usize::from(n != 10)))?;
/// assert_eq!(outcome.cost(), Some(10));
/// # Ok::<(), statewalk::Error>(())
/// ```
pub fn from_costs<S: Clone, C: Copy, I: IntoIterator<Item = (S, C)>, Goal: Fn(&S) -> bool>(
    start: S,
    successors: impl Fn(&S) -> I,
    is_goal: Goal,
) -> FnProblem<
    S,
    impl Fn(&S) -> Map<I::IntoIter, fn((S, C)) -> ((S, C), S)>,
    Goal,
    impl Fn(&S, &(S, C)) -> C,
    fn(&S) -> C,
> {
    let successors = move |state: &S| {
        let with_action: fn((S, C)) -> ((S, C), S) = |(next, cost)| ((next.clone(), cost), next);
        successors(state).into_iter().map(with_action)
    };
    from_fn(start, successors, is_goal).with_step_cost(|_: &S, &(_, cost): &(S, C)| cost)
}

/// A problem made by [`from_fn`] or [`from_costs`]. For more abilities than these, implement
/// [`SearchProblem`].
#[derive(Clone)]
#[must_use]
pub struct FnProblem<S, Next, Goal, Step, Estimate = fn(&S) -> u64> {
    start: S,
    successors: Next,
    is_goal: Goal,
    step_cost: Option<Step>,
    heuristic: Option<Estimate>,
    heap_bytes: fn(&S) -> usize,
}

impl<S, A, I, Next, Goal> FnProblem<S, Next, Goal, fn(&S, &A) -> u64>
where
    I: IntoIterator<Item = (A, S)>,
    Next: Fn(&S) -> I,
{
    /// Gives each move a cost. Call this before [`with_heuristic`](Self::with_heuristic), since it
    /// fixes the cost's type.
    pub fn with_step_cost<C, Step>(
        self,
        step_cost: Step,
    ) -> FnProblem<S, Next, Goal, Step, fn(&S) -> C>
    where
        Step: Fn(&S, &A) -> C,
    {
        let Self { start, successors, is_goal, heap_bytes, .. } = self;
        let step_cost = Some(step_cost);
        FnProblem { start, successors, is_goal, step_cost, heuristic: None, heap_bytes }
    }
}

impl<S, C, Next, Goal, Step> FnProblem<S, Next, Goal, Step, fn(&S) -> C> {
    /// Adds an estimate that is never more than the cost still to pay.
    pub fn with_heuristic<Estimate>(
        self,
        heuristic: Estimate,
    ) -> FnProblem<S, Next, Goal, Step, Estimate>
    where
        Estimate: Fn(&S) -> C,
    {
        let Self { start, successors, is_goal, step_cost, heap_bytes, .. } = self;
        FnProblem { start, successors, is_goal, step_cost, heuristic: Some(heuristic), heap_bytes }
    }
}

impl<S, Next, Goal, Step, Estimate> FnProblem<S, Next, Goal, Step, Estimate> {
    /// Says how much heap memory a state owns, for the memory limit to count.
    pub fn with_heap_bytes(self, heap_bytes: fn(&S) -> usize) -> Self {
        Self { heap_bytes, ..self }
    }
}

impl<S: fmt::Debug, Next, Goal, Step, Estimate> fmt::Debug
    for FnProblem<S, Next, Goal, Step, Estimate>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FnProblem").field("start", &self.start).finish_non_exhaustive()
    }
}

impl<S, A, C, I, Next, Goal, Step, Estimate> SearchProblem
    for FnProblem<S, Next, Goal, Step, Estimate>
where
    S: Clone + Eq + Hash + Send + Sync,
    A: Clone + PartialEq + Send + Sync,
    C: Cost,
    I: IntoIterator<Item = (A, S)>,
    Next: Fn(&S) -> I + Sync,
    Goal: Fn(&S) -> bool + Sync,
    Step: Fn(&S, &A) -> C + Sync,
    Estimate: Fn(&S) -> C + Sync,
{
    type State = S;
    type Action = A;
    type Cost = C;
    // Without the abilities that closures cannot give, `auto` spends little or no time in these.
    const ENGINES: Engines =
        Engines::ALL.without(Engines::BEAM.and(Engines::DEPTH_FIRST).and(Engines::DISK));

    fn starts(&self) -> impl IntoIterator<Item = S> {
        [self.start.clone()]
    }
    #[inline]
    fn successors(&self, state: &S, mut emit: impl FnMut(A, S)) {
        for (action, next) in (self.successors)(state) {
            emit(action, next);
        }
    }
    #[inline]
    fn is_goal(&self, state: &S) -> bool {
        (self.is_goal)(state)
    }
    #[inline]
    fn step_cost(&self) -> Option<impl Fn(&S, &A) -> C + Sync> {
        self.step_cost.as_ref()
    }
    #[inline]
    fn heuristic(&self) -> Option<impl Fn(&S) -> C + Sync> {
        self.heuristic.as_ref()
    }
    #[inline]
    fn heap_bytes(&self, state: &S) -> usize {
        if std::mem::needs_drop::<S>() { (self.heap_bytes)(state) } else { 0 }
    }
}
