//! Which engines are compiled for a problem's own types.

/// A set of engines, for [`SearchProblem::ENGINES`](super::SearchProblem::ENGINES).
///
/// ```
/// use statewalk::Engines;
///
/// const INFORMED: Engines = Engines::BEST_FIRST.and(Engines::DEEPENING);
/// assert!(INFORMED.contains(Engines::BEST_FIRST) && !INFORMED.contains(Engines::BACKTRACKING));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Engines(u8);

impl Engines {
    /// No engine.
    pub const NONE: Self = Self(0);
    /// Every engine.
    pub const ALL: Self = Self(u8::MAX);
    /// `bfs`, `explore`, and `bidirectional` where every move costs one.
    pub const BREADTH_FIRST: Self = Self(1);
    /// `dijkstra`, `astar`, `weighted-astar`, `greedy`, and `bidirectional` with step costs.
    pub const BEST_FIRST: Self = Self(1 << 1);
    /// `iddfs` and `idastar`.
    pub const DEEPENING: Self = Self(1 << 2);
    /// `beam` and `anytime`.
    pub const BEAM: Self = Self(1 << 3);
    /// `dfs` with a visited set.
    pub const DEPTH_FIRST: Self = Self(1 << 4);
    /// Backtracking and branch and bound, which solve and count trees and acyclic problems.
    pub const BACKTRACKING: Self = Self(1 << 5);
    /// Holding the space as a graph, for longest paths and for counts among cycles.
    pub const GRAPH: Self = Self(1 << 6);
    /// Sweeps on disk and across hosts.
    pub const DISK: Self = Self(1 << 7);

    /// The engines of both sets.
    #[must_use]
    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The engines of this set that are not in the other.
    #[must_use]
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether every engine of the other set is in this one.
    #[must_use]
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}
