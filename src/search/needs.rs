//! What each strategy needs, of the problem and of the options.

use crate::problem::implicit::can_go_backward;
use crate::problem::{Objective, Ranking, SearchProblem};
use crate::run::{Error, Settings, Store, Strategy};

/// Which abilities a problem has, among those that are cheap to ask about.
#[expect(clippy::struct_excessive_bools, reason = "the abilities are independent")]
pub(super) struct Abilities {
    pub(super) weighted: bool,
    pub(super) heuristic: bool,
    pub(super) backward: bool,
    pub(super) reversible: bool,
    pub(super) ranks: Option<u64>,
}

impl Abilities {
    pub(super) fn of<P: SearchProblem>(problem: &P) -> Self {
        Self {
            weighted: problem.step_cost().is_some(),
            heuristic: problem.heuristic().is_some(),
            backward: can_go_backward(problem),
            reversible: problem.is_reversible(),
            ranks: problem.ranking().map(|ranking| ranking.size()),
        }
    }
}

/// Refuses a strategy that cannot do what the settings ask, and says what it lacks.
pub(super) fn require(settings: &Settings, problem: &impl SearchProblem) -> Result<(), Error> {
    let is_layered = settings.strategy == Strategy::Bfs && settings.objective == Objective::Longest;
    let has_goals = settings.strategy == Strategy::Bidirectional && problem.goals().is_some();
    require_of(settings, &Abilities::of(problem), is_layered && problem.is_acyclic(), has_goals)
}

/// The last two abilities may be costly to ask about, and are set only where they matter.
fn require_of(
    settings: &Settings,
    has: &Abilities,
    is_acyclic: bool,
    has_goals: bool,
) -> Result<(), Error> {
    use Objective::{Longest, Shortest};
    use Strategy::{
        AStar, Auto, Beam, Bfs, Bidirectional, Dfs, Direct, Greedy, IdaStar, LongestPath,
        WeightedAStar,
    };

    let &Settings { objective, strategy, store, .. } = settings;
    let is_limited = settings.cost_limit.is_some() || settings.depth_limit.is_some();
    let counts_moves = matches!(strategy, Bfs | Strategy::Iddfs) && has.weighted;
    let reason = match (objective, strategy) {
        (Shortest | Objective::Any, LongestPath) => "needs the longest objective",
        (Longest, Bfs) if !is_acyclic => "needs an acyclic problem to find a longest path",
        (Longest, _) if ![Auto, Bfs, Dfs, LongestPath, Direct].contains(&strategy) => {
            "finds only shortest paths"
        }
        (_, AStar | WeightedAStar | Greedy | Beam | IdaStar) if !has.heuristic => {
            "needs a heuristic"
        }
        (_, Bidirectional) if !has_goals => "needs the goal states",
        (_, Bidirectional) if !has.backward => "needs predecessors, or moves that can be undone",
        _ if settings.weight.is_some() && strategy != WeightedAStar => {
            "takes no weight; only weighted-astar does"
        }
        _ if settings.width.is_some() && strategy != Beam => "takes no width; only beam does",
        (Longest, _) if store != Store::Auto => "has no choice of store for a longest path",
        _ if store != Store::Auto && !strategy.has_store(objective) => "has no choice of store",
        _ if store == Store::Ranked && has.ranks.is_none() => {
            "needs a ranking to use the ranked store"
        }
        _ if settings.is_distinct => "takes no `distinct`; only counting and exploring do",
        _ if is_limited && objective != Shortest => {
            "takes a limit on cost or depth only for a shortest path"
        }
        (_, Dfs | WeightedAStar | Greedy | Beam) if is_limited => {
            "takes no limit on cost or depth, since it may miss a solution within it"
        }
        _ if settings.cost_limit.is_some() && counts_moves => {
            "takes no cost limit where moves have costs"
        }
        _ if settings.depth_limit.is_some() && has.weighted && strategy != Bfs => {
            "takes no depth limit where moves have costs; only bfs does"
        }
        _ => return Ok(()),
    };
    Err(Error::unsupported(strategy, reason))
}
