//! What a step of a plan can run.

use super::Abilities;
use crate::problem::{Engines, Objective};
use crate::run::Strategy;
use crate::strategy::backtrack::Effort;

/// An engine, with the choices that the plan makes for it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Method {
    /// The problem says that it is unsolvable.
    Invariant,
    Direct,
    /// The direct method's shortest solution, as a first longest one.
    ShortestDirect,
    /// Dominance keeps a sweep hashed and on one thread, so one that `prunes` is another method.
    Bfs {
        prunes: bool,
    },
    Bidirectional,
    BidirectionalByCost,
    /// Dijkstra, A\*, weighted A\* or greedy search.
    BestFirst(Strategy),
    Dfs,
    Iddfs,
    /// A trial gives up where it meets the same states again and again.
    IdaStar {
        is_trial: bool,
    },
    Beam,
    Anytime,
    /// One beam of unlimited width, for the longest path.
    AllLayers,
    /// Another method's path, as a first longest one.
    FirstPath(&'static Method),
    Backtrack(Objective, Effort),
    /// Backtracking on all threads, which gives up after so many expansions.
    BacktrackFor(Objective, u64),
    Learning(Objective),
    /// Lists solutions by backtracking, and from the first cycle on a graph of up to so many states.
    BacktrackToGraph(usize),
    /// Holds the space as a graph, unless it has more states than this.
    Graph(usize),
    /// A\* past the first goal, and then a graph of the shortest solutions alone.
    BestGraph,
    Yen,
    /// A sweep on disk or across hosts.
    Disk,
    /// A count that hosts share by subtree.
    SharedCount,
}

impl Method {
    pub(crate) const ASTAR: Self = Self::BestFirst(Strategy::AStar);
    pub(crate) const GREEDY: Self = Self::BestFirst(Strategy::Greedy);

    /// The strategy that an outcome names for it.
    pub(super) fn strategy(self) -> Strategy {
        match self {
            Self::Invariant | Self::Direct | Self::ShortestDirect => Strategy::Direct,
            Self::Bfs { .. } | Self::AllLayers | Self::Disk => Strategy::Bfs,
            Self::Bidirectional | Self::BidirectionalByCost => Strategy::Bidirectional,
            Self::BestFirst(strategy) => strategy,
            Self::Iddfs => Strategy::Iddfs,
            Self::IdaStar { .. } => Strategy::IdaStar,
            Self::Beam => Strategy::Beam,
            Self::Anytime => Strategy::Anytime,
            Self::Learning(_) => Strategy::Learning,
            Self::BestGraph | Self::Yen => Strategy::AStar,
            Self::FirstPath(_) | Self::Graph(_) => Strategy::LongestPath,
            Self::Dfs
            | Self::Backtrack(..)
            | Self::BacktrackFor(..)
            | Self::BacktrackToGraph(_)
            | Self::SharedCount => Strategy::Dfs,
        }
    }

    /// Its name in an explanation.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Invariant => "invariant",
            Self::FirstPath(method) => method.name(),
            Self::Backtrack(..)
            | Self::BacktrackFor(..)
            | Self::BacktrackToGraph(_)
            | Self::SharedCount => "backtracking",
            Self::Graph(_) => "graph",
            Self::Yen => "yen",
            _ => self.strategy().name(),
        }
    }

    /// Whether it runs on the problem's own types, given the problem's hot engines.
    #[inline]
    pub(crate) fn is_hot(self, engines: Engines) -> bool {
        engines.contains(match self {
            Self::Invariant
            | Self::Direct
            | Self::ShortestDirect
            | Self::Yen
            | Self::Learning(_) => Engines::NONE,
            Self::Bfs { .. } | Self::Bidirectional => Engines::BREADTH_FIRST,
            Self::BestFirst(_) | Self::BidirectionalByCost => Engines::BEST_FIRST,
            Self::Dfs => Engines::DEPTH_FIRST,
            Self::Iddfs | Self::IdaStar { .. } => Engines::DEEPENING,
            Self::Beam | Self::Anytime | Self::AllLayers => Engines::BEAM,
            Self::FirstPath(method) => return method.is_hot(engines),
            Self::Backtrack(..)
            | Self::BacktrackFor(..)
            | Self::BacktrackToGraph(_)
            | Self::SharedCount => Engines::BACKTRACKING,
            Self::Graph(_) => Engines::GRAPH,
            Self::BestGraph => Engines::GRAPH.and(Engines::BEST_FIRST),
            Self::Disk => Engines::DISK,
        })
    }

    /// About how long an expansion takes beside one of IDA\*, where so many threads may share it.
    /// A clock would be more exact, but then one thread would not give the same actions every time.
    pub(super) fn price(self, has: &Abilities, threads: usize) -> f64 {
        let hot = match self {
            Self::IdaStar { .. } | Self::Iddfs | Self::Backtrack(..) => 1.0 / threads as f64,
            Self::Bfs { prunes: false } | Self::Bidirectional => 2.0 / threads as f64,
            // Among cycles, a beam keeps a table of all its states.
            Self::Anytime if has.acyclic => 2.0 / threads as f64,
            Self::Anytime => 6.0 / threads as f64,
            _ => 6.0,
        };
        if self.is_hot(has.engines) { hot } else { 4.0 * hot }
    }
}
