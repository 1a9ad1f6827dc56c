//! Solutions that a problem builds without search.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Solution;

/// Which paths are best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Objective {
    /// The least cost from a start to a goal.
    #[default]
    Shortest,
    /// The greatest cost from a start to a goal, repeating no state. The path may pass through
    /// other goals.
    Longest,
    /// The first solution will do, whatever it costs.
    Any,
}

impl Objective {
    /// Whether `cost` is strictly better than `other`.
    #[inline]
    pub(crate) fn prefers<C: PartialOrd + Copy>(self, cost: C, other: C) -> bool {
        match self {
            Self::Shortest | Self::Any => cost < other,
            Self::Longest => cost > other,
        }
    }
}

impl fmt::Display for Objective {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// What the engine asks of a [direct method](super::SearchProblem::direct).
pub struct Request<'a> {
    objective: Objective,
    should_stop: &'a (dyn Fn() -> bool + Sync),
    node_limit: Option<u64>,
    has_given_up: AtomicBool,
}

impl fmt::Debug for Request<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request").field("objective", &self.objective).finish_non_exhaustive()
    }
}

impl<'a> Request<'a> {
    /// A request as the engine would make it, to test a direct method by.
    #[must_use]
    pub fn new(objective: Objective, should_stop: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self { objective, should_stop, node_limit: None, has_given_up: AtomicBool::new(false) }
    }

    pub(crate) fn with_node_limit(self, node_limit: Option<u64>) -> Self {
        Self { node_limit, ..self }
    }

    /// The search's [node limit](crate::Search::node_limit). A method that runs a
    /// [local search](crate::local_search) makes no more moves than this.
    #[must_use]
    pub fn node_limit(&self) -> Option<u64> {
        self.node_limit
    }

    /// The objective that the solution, and any claim about it, must be for.
    #[must_use]
    pub fn objective(&self) -> Objective {
        self.objective
    }

    /// Whether time is up or the search was cancelled. A method that can take long asks now and
    /// then, and returns the best that it has.
    #[must_use]
    pub fn should_stop(&self) -> bool {
        (self.should_stop)()
    }

    /// Says that the method applies but has found nothing. Return its `None`: the strategy `direct`
    /// then ends as stopped, where a plain `None` would have it refused.
    #[must_use]
    pub fn give_up<T>(&self) -> Option<T> {
        self.has_given_up.store(true, Relaxed);
        None
    }

    pub(crate) fn has_given_up(&self) -> bool {
        self.has_given_up.load(Relaxed)
    }
}

/// A solution from a direct method, with what is proved of it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Direct<S, A, C> {
    pub(crate) solution: Solution<S, A, C>,
    pub(crate) bound: Option<C>,
}

impl Direct<(), (), ()> {
    /// The most moves that the engine replays. A longer solution is taken on trust.
    pub const REPLAY_LIMIT: u64 = 1 << 22;
}

impl<S, A, C: Copy> Direct<S, A, C> {
    /// A solution that is proved best.
    pub fn optimal(solution: Solution<S, A, C>) -> Self {
        Self { bound: Some(solution.cost()), solution }
    }

    /// A solution of which nothing more is proved.
    pub fn feasible(solution: Solution<S, A, C>) -> Self {
        Self { solution, bound: None }
    }

    /// A solution, and a cost that no solution beats.
    pub fn bounded(solution: Solution<S, A, C>, bound: C) -> Self {
        Self { solution, bound: Some(bound) }
    }

    /// The solution.
    pub fn solution(&self) -> &Solution<S, A, C> {
        &self.solution
    }

    /// The cost that no solution beats, if one is claimed.
    pub fn bound(&self) -> Option<C> {
        self.bound
    }
}
