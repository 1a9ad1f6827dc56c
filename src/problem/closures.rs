//! A problem made of closures.

use std::fmt;
use std::hash::Hash;

use super::{Cost, SearchProblem};

/// Makes a problem from a start, a function that lists `(action, state)` pairs, and a goal test.
/// The actions out of one state must differ; if they have no names, use the next state for both.
///
/// ```
/// use statewalk::{Search, from_fn};
///
/// let reach_ten = from_fn(1_u32, |&n| [("add one", n + 1), ("double", n * 2)], |&n| n == 10);
/// assert_eq!(Search::new().solve(&reach_ten)?.cost(), Some(4));
///
/// let dear_doubling = reach_ten.with_step_cost(|_, &step| if step == "double" { 4.5 } else { 1.0 });
/// assert_eq!(Search::new().solve(&dear_doubling)?.cost(), Some(8.5));
/// # Ok::<(), statewalk::Error>(())
/// ```
pub fn from_fn<S, A, I, Next, Goal>(
    start: S,
    successors: Next,
    is_goal: Goal,
) -> FnProblem<S, Next, Goal, NoStepCost<S, A>>
where
    I: IntoIterator<Item = (A, S)>,
    Next: Fn(&S) -> I,
    Goal: Fn(&S) -> bool,
{
    FnProblem { start, successors, is_goal, step_cost: None, heuristic: None, heap_bytes: |_| 0 }
}

/// A problem made by [`from_fn`]. For more abilities than these, implement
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

type NoStepCost<S, A> = fn(&S, &A) -> u64;

/// A problem that has been given a step cost, and has yet to be given a heuristic.
type Weighted<S, Next, Goal, Step, C> = FnProblem<S, Next, Goal, Step, fn(&S) -> C>;

impl<S, A, I, Next, Goal> FnProblem<S, Next, Goal, NoStepCost<S, A>>
where
    I: IntoIterator<Item = (A, S)>,
    Next: Fn(&S) -> I,
{
    /// Gives each move a cost. Call this before [`with_heuristic`](Self::with_heuristic), since it
    /// settles the cost's type.
    pub fn with_step_cost<C, Step>(self, step_cost: Step) -> Weighted<S, Next, Goal, Step, C>
    where
        Step: Fn(&S, &A) -> C,
    {
        let Self { start, successors, is_goal, heap_bytes, .. } = self;
        FnProblem {
            start,
            successors,
            is_goal,
            step_cost: Some(step_cost),
            heuristic: None,
            heap_bytes,
        }
    }
}

impl<S, C, Next, Goal, Step> Weighted<S, Next, Goal, Step, C> {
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
