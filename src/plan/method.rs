//! What a step of a plan can run.

use Method::{
    AllLayers, Anytime, Backtrack, BacktrackFor, BacktrackToGraph, Beam, BestFirst, BestGraph, Bfs,
    Bidirectional, Dfs, Direct, Disk, FirstPath, Graph, IdaStar, Iddfs, Invariant, Learning,
    SharedCount, ShortestDirect, Yen,
};

use super::Abilities;
use crate::pattern::SearchKind;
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
    /// By layers, or best first where moves have costs.
    Bidirectional,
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
    pub(crate) const ASTAR: Self = BestFirst(Strategy::AStar);
    pub(crate) const GREEDY: Self = BestFirst(Strategy::Greedy);

    /// The strategy that an outcome names for it.
    pub(super) fn strategy(self) -> Strategy {
        match self {
            Invariant | Direct | ShortestDirect => Strategy::Direct,
            Bfs { .. } | AllLayers | Disk => Strategy::Bfs,
            Bidirectional => Strategy::Bidirectional,
            BestFirst(strategy) => strategy,
            Iddfs => Strategy::Iddfs,
            IdaStar { .. } => Strategy::IdaStar,
            Beam => Strategy::Beam,
            Anytime => Strategy::Anytime,
            Learning(_) => Strategy::Learning,
            BestGraph | Yen => Strategy::AStar,
            FirstPath(_) | Graph(_) => Strategy::LongestPath,
            Dfs | Backtrack(..) | BacktrackFor(..) | BacktrackToGraph(_) | SharedCount => {
                Strategy::Dfs
            }
        }
    }

    pub(super) fn backtracks(self) -> bool {
        self != Dfs && self.strategy() == Strategy::Dfs
    }

    /// What a schedule of stronger heuristics takes it for, if it can use them.
    pub(super) fn search_kind(self) -> Option<SearchKind> {
        match self {
            IdaStar { .. } => Some(SearchKind::DepthFirst),
            Self::ASTAR | BestFirst(Strategy::WeightedAStar) => Some(SearchKind::BestFirst),
            _ => None,
        }
    }

    /// Its name in an explanation.
    pub(super) fn name(self) -> &'static str {
        match self {
            Invariant => "invariant",
            FirstPath(method) => method.name(),
            _ if self.backtracks() => "backtracking",
            Graph(_) => "graph",
            Yen => "yen",
            _ => self.strategy().name(),
        }
    }

    /// Whether it runs on the problem's own types.
    pub(crate) fn is_hot(self, has: &Abilities) -> bool {
        has.engines.contains(match self {
            Invariant | Direct | ShortestDirect | Yen | Learning(_) => Engines::NONE,
            Bidirectional if has.step_cost => Engines::BEST_FIRST,
            Bfs { .. } | Bidirectional => Engines::BREADTH_FIRST,
            BestFirst(_) => Engines::BEST_FIRST,
            Dfs => Engines::DEPTH_FIRST,
            Iddfs | IdaStar { .. } => Engines::DEEPENING,
            Beam | Anytime | AllLayers => Engines::BEAM,
            FirstPath(method) => return method.is_hot(has),
            Backtrack(..) | BacktrackFor(..) | BacktrackToGraph(_) | SharedCount => {
                Engines::BACKTRACKING
            }
            Graph(_) => Engines::GRAPH,
            BestGraph => Engines::GRAPH.and(Engines::BEST_FIRST),
            Disk => Engines::DISK,
        })
    }

    /// About how long an expansion takes beside one of IDA\*, where so many threads may share it.
    /// A clock would be more exact, but then one thread would not give the same actions every time.
    pub(super) fn price(self, has: &Abilities, threads: usize) -> f64 {
        let hot = match self {
            IdaStar { .. } | Iddfs | Backtrack(..) => 1.0 / threads as f64,
            Bfs { prunes: false } => 2.0 / threads as f64,
            Bidirectional if !has.step_cost => 2.0 / threads as f64,
            // Among cycles, a beam keeps a table of all its states.
            Anytime if has.acyclic => 2.0 / threads as f64,
            Anytime => 6.0 / threads as f64,
            _ => 6.0,
        };
        if self.is_hot(has) { hot } else { 4.0 * hot }
    }
}
