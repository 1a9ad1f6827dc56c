//! What a search found, what it proved, why it stopped, what it took and which steps it ran.

use std::fmt;
use std::time::Duration;

use super::Strategy;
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
        f.pad(&format!("{self:?}").to_lowercase())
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
        f.pad(&format!("{self:?}").to_lowercase())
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
    pub(super) strategy: Strategy,
    pub(super) stats: Stats,
    pub(super) scores: Scores,
    pub(super) disk_bytes: Option<u64>,
}

/// The part of a run's progress that its engines report.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Scores {
    pub(super) depth: Option<u64>,
    pub(super) bound: Option<f64>,
    pub(super) incumbent: Option<f64>,
    pub(super) table: Option<f64>,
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
        self.scores.depth
    }

    /// A cost that no solution beats.
    #[must_use]
    pub fn bound(&self) -> Option<f64> {
        self.scores.bound
    }

    /// The cost of the best solution so far.
    #[must_use]
    pub fn incumbent(&self) -> Option<f64> {
        self.scores.incumbent
    }

    /// While a pattern database is being built or loaded, the share of it that is done, from 0 to 1.
    #[must_use]
    pub fn table_built(&self) -> Option<f64> {
        self.scores.table
    }

    /// What the layers in a [work folder](crate::Search::work_dir) take now.
    #[must_use]
    pub fn disk_bytes(&self) -> Option<u64> {
        self.disk_bytes
    }
}

/// The steps that a search ran, and the abilities that none of its plan's steps could use. It
/// displays as a line or two for each.
///
/// ```
/// use statewalk::{Search, from_fn};
///
/// let line = from_fn(0_u64, |&n| [("step", n + 1)], |&n| n == 9).with_heuristic(|&n| 9 - n);
/// let outcome = Search::new().solve(&line)?;
/// let step = &outcome.explanation().steps()[0];
/// assert_eq!((step.method, step.expanded, step.cost), ("astar", 9, Some(9.0)));
/// # Ok::<(), statewalk::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Explanation {
    pub(crate) steps: Vec<PlanStep>,
    pub(crate) unused: Vec<UnusedAbility>,
}

impl Explanation {
    /// The steps, in the order in which they began. One that ran in several turns stands once.
    #[must_use]
    pub fn steps(&self) -> &[PlanStep] {
        &self.steps
    }

    /// The problem's abilities that the plan had no use for.
    #[must_use]
    pub fn unused(&self) -> &[UnusedAbility] {
        &self.unused
    }
}

/// One method that a search ran, with what it spent and what was known when it ended.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct PlanStep {
    /// A strategy's name, or that of a part of one, such as `backtracking`.
    pub method: &'static str,
    /// Why the plan has this step.
    pub reason: &'static str,
    /// Whether it ran on boxed states, as the problem's [`ENGINES`](crate::SearchProblem::ENGINES)
    /// leave its engine out.
    #[cfg_attr(feature = "serde", serde(rename = "boxed"))]
    pub is_boxed: bool,
    /// The states that it expanded.
    pub expanded: u64,
    /// The time that it took.
    pub seconds: f64,
    /// The cost of the best solution when it last ran.
    pub cost: Option<f64>,
    /// The best bound when it last ran.
    pub bound: Option<f64>,
    /// Whether it left nothing for a later step to do.
    #[cfg_attr(feature = "serde", serde(rename = "answered"))]
    pub has_answered: bool,
    /// The limit that ended it, if one did.
    pub stopped_by: Option<StopReason>,
}

/// An ability that a problem has, and that a search did not use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct UnusedAbility {
    /// The name of its method in [`SearchProblem`](crate::SearchProblem).
    pub ability: &'static str,
    /// What it lacked, in words that follow its name, such as "needs `goals`".
    pub reason: &'static str,
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, step) in (1..).zip(&self.steps) {
            let PlanStep { method, reason, expanded, .. } = step;
            let boxed = if step.is_boxed { " on boxed states" } else { "" };
            writeln!(f, "{number}. {method}{boxed}: {reason}")?;
            write!(f, "   {expanded} expanded in {:.1?}", Duration::from_secs_f64(step.seconds))?;
            step.cost.map_or(Ok(()), |cost| write!(f, ", cost {cost}"))?;
            step.bound.map_or(Ok(()), |bound| write!(f, ", bound {bound}"))?;
            match step.stopped_by {
                Some(limit) => writeln!(f, ", stopped: {limit}"),
                None => writeln!(f, "{}", if step.has_answered { ", answered" } else { "" }),
            }?;
        }
        self.unused.iter().try_for_each(|it| writeln!(f, "Unused: `{}` {}", it.ability, it.reason))
    }
}
