//! The longest-path engine.
//!
//! Where the space fits, it becomes a graph and [`solver`] picks methods by its structure. Where
//! it does not, branch and bound runs on the problem itself.

pub(crate) mod bound;
mod branch;
pub(crate) mod course;
pub(crate) mod exact;
mod first;
mod shares;
pub(crate) mod solver;
#[cfg(test)]
mod tests;
mod windows;

use super::backtrack;
use crate::graph::space::{Extent, Space};
use crate::problem::SearchProblem;
use crate::problem::cost::sealed::Sealed;
use crate::run::{Halt, RecordOf, Run, TimeLimit};

/// Finds the longest path, from whatever the record already holds.
pub(crate) fn search<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    // A problem that brings a bound expects to be too large, so it gets only a short look.
    let most =
        if problem.optimistic_bound().is_some() { worth_a_look(problem) } else { usize::MAX };
    let has_solution = record.incumbent().is_some();
    let go_on = |extent: Extent| extent.states <= most && !is_half_spent(run, has_solution);
    let (space, explored) = Space::explore(problem, run, &go_on);
    let ending = match explored {
        Ok(true) => solver::solve(&space.graph, run, &mut |path, bound| {
            record.offer(space.solution(problem, path)?);
            match bound {
                solver::Bound::Met => record.prove_complete(),
                solver::Bound::Key(key) if key < P::Cost::GREATEST.key() => {
                    record.prove_bound(P::Cost::from_key(key));
                }
                solver::Bound::Key(_) => {}
            }
            Ok(!record.is_proved())
        })
        .map(|()| record.prove_complete()),
        Ok(false) => Err(Halt::MEMORY),
        Err(halt) => Err(halt),
    };
    let Err(halt @ Halt::Stopped(_)) = ending else { return ending };
    if let Some(path) = space.graph.some_path() {
        record.offer(space.solution(problem, &path)?);
    }
    drop(space);
    if halt.is_memory() { backtrack::branch_and_bound(problem, run, record) } else { Err(halt) }
}

/// How many states to explore in the hope of seeing them all, where a lazy method would also do.
/// A problem that moves in place has said that its states are costly to copy.
pub(crate) fn worth_a_look<P: SearchProblem>(problem: &P) -> usize {
    match problem.ranking().map(|ranking| crate::Ranking::size(&ranking)) {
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
        TimeLimit::Patient => has_solution.then_some(TimeLimit::PATIENCE),
        TimeLimit::Unlimited => None,
    };
    time_limit.is_some_and(|limit| stats.elapsed() > limit / 2)
        || settings.node_limit.is_some_and(|limit| stats.expanded() > limit / 2)
}
