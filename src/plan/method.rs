//! What a step of a plan can run, and which abilities each method uses.

use super::Abilities;
use crate::problem::{Engines, Objective};
use crate::run::{Settings, Strategy, UnusedAbility};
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
    pub(crate) const ASTAR: Self = Self::BestFirst(Strategy::AStar);
    pub(crate) const GREEDY: Self = Self::BestFirst(Strategy::Greedy);

    /// The strategy that an outcome names for it.
    pub(super) fn strategy(self) -> Strategy {
        match self {
            Self::Invariant | Self::Direct | Self::ShortestDirect => Strategy::Direct,
            Self::Bfs { .. } | Self::AllLayers | Self::Disk => Strategy::Bfs,
            Self::Bidirectional => Strategy::Bidirectional,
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

    fn backtracks(self) -> bool {
        self != Self::Dfs && self.strategy() == Strategy::Dfs
    }

    /// Its name in an explanation.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Invariant => "invariant",
            Self::FirstPath(method) => method.name(),
            _ if self.backtracks() => "backtracking",
            Self::Graph(_) => "graph",
            Self::Yen => "yen",
            _ => self.strategy().name(),
        }
    }

    /// Whether it runs on the problem's own types.
    pub(crate) fn is_hot(self, has: &Abilities) -> bool {
        has.engines.contains(match self {
            Self::Invariant
            | Self::Direct
            | Self::ShortestDirect
            | Self::Yen
            | Self::Learning(_) => Engines::NONE,
            Self::Bidirectional if has.step_cost => Engines::BEST_FIRST,
            Self::Bfs { .. } | Self::Bidirectional => Engines::BREADTH_FIRST,
            Self::BestFirst(_) => Engines::BEST_FIRST,
            Self::Dfs => Engines::DEPTH_FIRST,
            Self::Iddfs | Self::IdaStar { .. } => Engines::DEEPENING,
            Self::Beam | Self::Anytime | Self::AllLayers => Engines::BEAM,
            Self::FirstPath(method) => return method.is_hot(has),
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
            Self::Bfs { prunes: false } => 2.0 / threads as f64,
            Self::Bidirectional if !has.step_cost => 2.0 / threads as f64,
            // Among cycles, a beam keeps a table of all its states.
            Self::Anytime if has.acyclic => 2.0 / threads as f64,
            Self::Anytime => 6.0 / threads as f64,
            _ => 6.0,
        };
        if self.is_hot(has) { hot } else { 4.0 * hot }
    }
}

/// The abilities that none of these methods uses, each with what it lacks. A plan that `solves`
/// wants one solution.
pub(super) fn unused(
    has: &Abilities,
    methods: &(impl Iterator<Item = Method> + Clone),
    solves: bool,
    settings: &Settings,
) -> Vec<UnusedAbility> {
    use Method::{
        AllLayers, Anytime, Backtrack, Beam, BestFirst, BestGraph, Bfs, Bidirectional, Dfs, Disk,
        FirstPath, Graph, IdaStar, Iddfs, Yen,
    };
    let (mut unused, is_longest) = (Vec::new(), settings.objective == Objective::Longest);
    // Notes an ability that the problem has, unless all is there and some method uses it.
    let mut note = |ability, is_had, lacks: Option<&'static str>, uses: fn(Method) -> bool| {
        let inner = |method| match method {
            FirstPath(&inner) => inner,
            Method::BacktrackFor(objective, _) => Backtrack(objective, Effort::FULL),
            _ => method,
        };
        if is_had && (lacks.is_some() || !methods.clone().map(inner).any(uses)) {
            let reason = lacks.unwrap_or("is of no use to the methods of this plan");
            unused.push(UnusedAbility { ability, reason });
        }
    };
    let unless = |holds: bool, reason| (!holds).then_some(reason);
    let (backtracks, meets) = (Method::backtracks, |it| it == Bidirectional);

    note("heuristic", has.heuristic, None, |it| match it {
        BestFirst(strategy) => strategy != Strategy::Dijkstra,
        Backtrack(objective, _) => objective == Objective::Shortest,
        _ => matches!(it, IdaStar { .. } | Beam | Anytime | BestGraph | Yen),
    });
    let lacks = unless(has.heuristic, "needs `heuristic`");
    note("stronger_heuristic", has.stronger_heuristic, lacks, |it| {
        matches!(it, IdaStar { .. } | BestFirst(Strategy::AStar | Strategy::WeightedAStar))
    });
    note("optimistic_bound", has.optimistic_bound, None, |it| {
        it.backtracks() || matches!(it, Graph(_) | Anytime)
    });
    note("ranking", has.ranks.is_some(), None, |it| {
        !matches!(it, Iddfs | IdaStar { .. } | Beam | Anytime | Backtrack(..) | Method::Direct)
    });
    let lacks = unless(settings.is_external(), "needs a work folder or hosts");
    note("encoding", has.encoding, lacks, |it| it == Disk);
    let lacks = unless(has.go_backward(), "needs `is_reversible` or `predecessors`");
    note("goals", has.goals, lacks.filter(|_| solves), meets);
    let lacks = unless(has.goals, "needs `goals`");
    note("predecessors", has.predecessors, lacks.filter(|_| solves), meets);
    let is_learning = settings.strategy == Strategy::Learning;
    note("in_place", has.in_place && !is_learning, None, backtracks);
    let lacks = unless(!settings.ignores_symmetry, "is turned off");
    note("symmetry", has.symmetry && !settings.is_distinct, lacks, |it| {
        matches!(it, Bfs { .. } | Bidirectional | BestFirst(_) | Dfs | Disk)
    });
    let lacks = unless(has.tree, "needs `is_tree`").or(unless(!solves, "serves only counts"));
    note("solution_symmetry", has.solution_symmetry, lacks, backtracks);
    note("merge_key", has.merge_key, unless(has.acyclic, "needs `is_acyclic`"), backtracks);
    let lacks = unless(solves, "serves only a search for one solution")
        .or(unless(has.acyclic || !is_longest, "needs `is_acyclic` for the longest path"));
    note("dominance", has.dominance, lacks, |it| match it {
        Backtrack(objective, _) => objective != Objective::Any,
        _ => matches!(it, Bfs { prunes: true } | BestFirst(_) | Beam | Anytime | AllLayers),
    });
    unused
}
