//! How much to spend on holding a space as a graph, which is wasted unless all of it is seen.

use crate::problem::{Ranking, SearchProblem};
use crate::run::{Run, TimeLimit};

/// How many states to explore to find out whether that is all of them, where a lazy method would also do.
/// A problem that moves in place usually has states that are costly to copy.
pub(crate) fn exploration_budget<P: SearchProblem>(problem: &P) -> usize {
    match problem.ranking().map(|ranking| ranking.size()) {
        Some(size @ ..0x400_0000) => size as usize,
        _ if problem.in_place().is_some() => 1 << 10,
        _ => 1 << 20,
    }
}

/// Half a graph proves nothing, so exploring leaves half of each limit to branch and bound.
pub(crate) fn is_half_spent(run: &Run, has_solution: bool) -> bool {
    let (settings, stats) = (run.settings(), run.stats());
    let time_limit = match settings.time_limit {
        TimeLimit::After(limit) => Some(limit),
        TimeLimit::OnceSolved => has_solution.then_some(TimeLimit::ONCE_SOLVED),
        TimeLimit::Unlimited => None,
    };
    time_limit.is_some_and(|limit| stats.elapsed() > limit / 2)
        || settings.node_limit.is_some_and(|limit| stats.expanded() > limit / 2)
}
