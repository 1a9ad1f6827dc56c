//! What each strategy needs, of the problem and of the options.

use crate::problem::{Objective, Ranking, SearchProblem};
use crate::run::{Error, Settings, Store, Strategy};
use crate::strategy::heading::can_go_backward;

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
    use Objective::{Longest, Shortest};
    use Strategy::{
        AStar, Auto, Beam, Bfs, Bidirectional, Dfs, Direct, Greedy, IdaStar, LongestPath,
        WeightedAStar,
    };

    let (&Settings { objective, strategy, store, .. }, has) = (settings, Abilities::of(problem));
    let reason = match (objective, strategy) {
        (Shortest | Objective::Any, LongestPath) => "needs the longest objective",
        (Longest, Bfs) if !problem.is_acyclic() => {
            "needs an acyclic problem to find a longest path"
        }
        (Longest, _) if ![Auto, Bfs, Dfs, LongestPath, Direct].contains(&strategy) => {
            "finds only shortest paths"
        }
        (_, AStar | WeightedAStar | Greedy | Beam | IdaStar) if !has.heuristic => {
            "needs a heuristic"
        }
        (_, Bidirectional) if problem.goals().is_none() => "needs the goal states",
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
        _ => return Ok(()),
    };
    Err(Error::unsupported(strategy, reason))
}
