//! What a search found, what it proved, why it stopped and what it took.

use std::fmt;
use std::time::Duration;

use super::{Explanation, Strategy};
use crate::problem::Solution;

/// What a search proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Status {
    /// There is a solution, and none is better.
    Optimal,
    /// There is a solution, and a better one may exist.
    Feasible,
    /// No solution exists.
    Unsolvable,
    /// The search ended with no solution and no proof that there is none.
    Stopped,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Optimal => "optimal",
            Self::Feasible => "feasible",
            Self::Unsolvable => "unsolvable",
            Self::Stopped => "stopped",
        })
    }
}

/// Why a search ended before it had finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum StopReason {
    /// The time limit.
    Time,
    /// The memory limit.
    Memory,
    /// The limit on states expanded.
    Nodes,
    /// A [`CancelToken`](crate::CancelToken).
    Cancelled,
    /// The strategy gave up, as beam search may, with states left unsearched.
    Incomplete,
    /// The [limit on a count](crate::Search::count_limit).
    Count,
    /// The limit on cost: whatever is left lies beyond it.
    Cost,
    /// The limit on depth: whatever is left lies beyond it.
    Depth,
}

impl fmt::Display for StopReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Time => "time",
            Self::Memory => "memory",
            Self::Nodes => "nodes",
            Self::Cancelled => "cancelled",
            Self::Incomplete => "incomplete",
            Self::Count => "count",
            Self::Cost => "cost",
            Self::Depth => "depth",
        })
    }
}

/// The work that a search did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Stats {
    pub(crate) expanded: u64,
    pub(crate) generated: u64,
    pub(crate) seconds: f64,
    pub(crate) peak_bytes: u64,
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub(crate) peak_disk_bytes: Option<u64>,
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub(crate) resumed_at: Option<u64>,
}

impl Stats {
    /// States whose successors were listed.
    #[must_use]
    pub fn expanded(&self) -> u64 {
        self.expanded
    }

    /// Successors listed, repeats included.
    #[must_use]
    pub fn generated(&self) -> u64 {
        self.generated
    }

    /// Wall-clock time. A search with no limit on time or nodes, no observer and no cancel token
    /// starts its clock after its first 256 expansions, so a smaller one reports zero.
    #[must_use]
    pub fn elapsed(&self) -> Duration {
        Duration::from_secs_f64(self.seconds)
    }

    /// The most memory that the search's own structures held at once.
    #[must_use]
    pub fn peak_bytes(&self) -> u64 {
        self.peak_bytes
    }

    /// The most that the layers in a [work folder](crate::Search::work_dir) took at once.
    #[must_use]
    pub fn peak_disk_bytes(&self) -> Option<u64> {
        self.peak_disk_bytes
    }

    /// The depth of the last layer that the work folder held already, if it held any.
    #[must_use]
    pub fn resumed_at(&self) -> Option<u64> {
        self.resumed_at
    }
}

/// The result of [`Search::solve`](crate::Search::solve). It keeps four things apart: the best
/// solution, what is proved, why the search stopped, and statistics.
#[derive(Clone, Debug)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound(
        serialize = "Solution<S, A, C>: serde::Serialize, C: serde::Serialize",
        deserialize = "Solution<S, A, C>: serde::Deserialize<'de>, C: serde::Deserialize<'de>"
    ))
)]
#[must_use]
pub struct Outcome<S, A, C> {
    pub(crate) status: Status,
    pub(crate) strategy: Strategy,
    pub(crate) solution: Option<Solution<S, A, C>>,
    pub(crate) bound: Option<C>,
    pub(crate) stopped_by: Option<StopReason>,
    pub(crate) stats: Stats,
    pub(crate) nearest: Option<Solution<S, A, C>>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) explanation: Explanation,
}

impl<S, A, C: Copy> Outcome<S, A, C> {
    /// What is proved.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The strategy that ran last; never [`Strategy::Auto`].
    pub fn strategy(&self) -> Strategy {
        self.strategy
    }

    /// The best solution found. `None` does not mean that there is none: ask [`status`](Self::status).
    pub fn solution(&self) -> Option<&Solution<S, A, C>> {
        self.solution.as_ref()
    }

    /// The best solution found, by value.
    pub fn into_solution(self) -> Option<Solution<S, A, C>> {
        self.solution
    }

    /// Where no solution was found, the path to the state that the heuristic rates nearest to a
    /// goal. A\*, weighted A\* and greedy search give one, at a limit or when they run out of states.
    pub fn nearest(&self) -> Option<&Solution<S, A, C>> {
        self.nearest.as_ref()
    }

    /// The cost of the best solution found.
    pub fn cost(&self) -> Option<C> {
        self.solution().map(Solution::cost)
    }

    /// A cost that no solution beats, if one is known. It equals the cost of an optimal solution.
    pub fn bound(&self) -> Option<C> {
        self.bound
    }

    /// Why the search ended early, or `None` if it ran to its end.
    pub fn stopped_by(&self) -> Option<StopReason> {
        self.stopped_by
    }

    /// The work done.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// The steps that ran and why, and the abilities that went unused. It is not serialised with
    /// the outcome.
    pub fn explanation(&self) -> &Explanation {
        &self.explanation
    }
}

impl<T: Clone, C> Outcome<T, T, C> {
    /// The states and the cost of the best solution found, where each action is the state that it
    /// leads to, as for [`Search::dijkstra`](crate::Search::dijkstra).
    pub fn into_path(self) -> Option<(Vec<T>, C)> {
        self.solution.map(Solution::into_states)
    }
}

/// Outcomes are equal if all but their statistics and explanations are.
impl<S, A, C: PartialEq> PartialEq for Outcome<S, A, C>
where
    Solution<S, A, C>: PartialEq,
{
    fn eq(&self, other: &Self) -> bool {
        let Self { status, strategy, solution, bound, stopped_by, nearest, .. } = self;
        (status, strategy, bound, stopped_by)
            == (&other.status, &other.strategy, &other.bound, &other.stopped_by)
            && (solution, nearest) == (&other.solution, &other.nearest)
    }
}

/// A running search, as [`Search::on_progress`](crate::Search::on_progress) sees it.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub(crate) strategy: Strategy,
    pub(crate) stats: Stats,
    pub(crate) depth: Option<u64>,
    pub(crate) bound: Option<f64>,
    pub(crate) incumbent: Option<f64>,
    pub(crate) table: Option<f64>,
    pub(crate) disk_bytes: Option<u64>,
}

impl Progress {
    /// The strategy that is running.
    #[must_use]
    pub fn strategy(&self) -> Strategy {
        self.strategy
    }

    /// The work done so far.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// The layer reached, for a strategy that works in layers.
    #[must_use]
    pub fn depth(&self) -> Option<u64> {
        self.depth
    }

    /// A cost that no solution beats.
    #[must_use]
    pub fn bound(&self) -> Option<f64> {
        self.bound
    }

    /// The cost of the best solution so far.
    #[must_use]
    pub fn incumbent(&self) -> Option<f64> {
        self.incumbent
    }

    /// While a pattern database is being built or loaded, the share of it that is done, from 0 to 1.
    #[must_use]
    pub fn table_built(&self) -> Option<f64> {
        self.table
    }

    /// What the layers in a [work folder](crate::Search::work_dir) take now.
    #[must_use]
    pub fn disk_bytes(&self) -> Option<u64> {
        self.disk_bytes
    }
}
