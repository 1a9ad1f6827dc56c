//! The ways to search, and their names.

use std::fmt;

use crate::problem::Objective;

/// A way to search. Each variant states its guarantee, needs, time and memory, where *n* is the
/// number of states reached and *d* the solution's length.
///
/// ```
/// use statewalk::{Search, Status, Strategy, from_fn};
///
/// let line = from_fn(0_u64, |&n| [("step", n + 1)], |&n| n == 9).with_heuristic(|&n| 9 - n);
/// let outcome = Search::new().strategy(Strategy::IdaStar).solve(&line)?;
/// assert_eq!((outcome.status(), outcome.cost()), (Status::Optimal, Some(9)));
/// # Ok::<(), statewalk::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Strategy {
    /// Runs a plan of several strategies, made from the objective and the problem's abilities. The
    /// outcome names the last that ran, and [explains](crate::Outcome::explanation) them all.
    #[default]
    Auto,
    /// Breadth-first search. The fewest moves, which is optimal without step costs. Time and
    /// memory O(n), on many threads. For the longest objective it sweeps an acyclic problem.
    Bfs,
    /// Depth-first search. Some solution, in time and memory O(n). For the longest objective it
    /// tries every path, which is optimal and exponential.
    Dfs,
    /// Iterative deepening. The fewest moves, in memory O(d) and exponential time, on many threads.
    Iddfs,
    /// Search from both ends. Optimal. Needs the goals, and reversibility or predecessors. Time
    /// and memory as for two searches of half the depth.
    Bidirectional,
    /// Uniform-cost search. Optimal, in time O(n log n) and memory O(n).
    Dijkstra,
    /// A\*. Optimal. Needs a heuristic. As Dijkstra, over the states that it cannot rule out.
    AStar,
    /// A\* with its heuristic multiplied by a [weight](crate::Search::weight). Within that factor
    /// of optimal, and often far quicker. Needs a heuristic.
    WeightedAStar,
    /// Follows the heuristic alone. Some solution, in time O(n log n) and memory O(n).
    Greedy,
    /// Keeps the best [few](crate::Search::beam_width) states of each layer. It may find nothing,
    /// and is optimal if it left out nothing better than it found. Needs a heuristic. Time and memory O(d × width).
    Beam,
    /// IDA\*. Optimal. Needs a heuristic. Memory O(d) and exponential time, on many threads.
    IdaStar,
    /// The engine for the longest objective. Optimal, or at a limit its best path and a bound.
    /// Linear on an acyclic space, exponential in the width of a narrow one, else in its size.
    LongestPath,
    /// The problem's own [direct method](crate::SearchProblem::direct), with no search.
    Direct,
    /// Beams of growing width, which find good solutions early and raise the bound. Optimal, given
    /// the time and memory. Needs a heuristic or an acyclic problem, and for the longest objective
    /// the latter. Under a memory limit it ends with the widest beam that fits. On many threads.
    Anytime,
    /// Backtracking that learns a clause from each conflict. Optimal. Needs a
    /// [`Model`](crate::constraint::Model) or an [`ExactCover`](crate::constraint::ExactCover), which
    /// it can also count and list. Exponential time, and a different search on each thread. Each
    /// decision counts as an expansion.
    Learning,
}

impl Strategy {
    /// Every strategy, [`Auto`](Self::Auto) first.
    pub const ALL: &'static [Self] = &[
        Self::Auto,
        Self::Bfs,
        Self::Dfs,
        Self::Iddfs,
        Self::Bidirectional,
        Self::Dijkstra,
        Self::AStar,
        Self::WeightedAStar,
        Self::Greedy,
        Self::Beam,
        Self::IdaStar,
        Self::LongestPath,
        Self::Direct,
        Self::Anytime,
        Self::Learning,
    ];

    /// The name on the command line and in JSON, such as `weighted-astar`.
    #[must_use]
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Bfs => "bfs",
            Self::Dfs => "dfs",
            Self::Iddfs => "iddfs",
            Self::Bidirectional => "bidirectional",
            Self::Dijkstra => "dijkstra",
            Self::AStar => "astar",
            Self::WeightedAStar => "weighted-astar",
            Self::Greedy => "greedy",
            Self::Beam => "beam",
            Self::IdaStar => "idastar",
            Self::LongestPath => "longest-path",
            Self::Direct => "direct",
            Self::Anytime => "anytime",
            Self::Learning => "learning",
        }
    }

    /// Whether [`Search::store`](crate::Search::store) means anything to this strategy.
    pub(crate) fn has_store(self, objective: Objective) -> bool {
        use Strategy::{Anytime, Beam, Direct, IdaStar, Iddfs, Learning, LongestPath};
        objective != Objective::Longest
            && !matches!(self, Iddfs | IdaStar | Beam | Anytime | Learning | LongestPath | Direct)
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Strategy {
    fn serialize<W: serde::Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        serializer.serialize_str(self.name())
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Strategy {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
