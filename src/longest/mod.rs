//! The longest-path engine.
//!
//! Where the space fits, it becomes a graph and [`solver`] picks methods by its structure. Where
//! it does not, the plan goes on to branch and bound on the problem itself.

pub(crate) mod block_graph;
pub(crate) mod bound;
mod covers;
pub(crate) mod exact;
mod incumbent;
pub(crate) mod initial;
mod rotations;
pub(crate) mod solver;
mod stage_search;
/// The components, blocks, decompositions and matchings of a space that has become a graph.
pub(crate) mod structure {
    pub(crate) mod components;
    pub(crate) mod decomposition;
    pub(crate) mod matching;
    pub(crate) mod stages;
}
#[cfg(test)]
mod tests;
mod windows;

use crate::graph::space::{Extent, Space};
use crate::problem::SearchProblem;
use crate::problem::cost::sealed::Sealed;
use crate::run::{Halt, RecordOf, Run, TimeLimit, unless_memory};

/// Finds the longest path on the space as a graph, from whatever the record already holds. It
/// gives up on a space of more than `most_states`, or one that does not fit in memory.
pub(crate) fn on_graph<P: SearchProblem>(
    problem: &P,
    most_states: usize,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    let has_solution = record.incumbent().is_some();
    let go_on = |extent: Extent| extent.states <= most_states && !is_half_spent(run, has_solution);
    let (space, explored) = Space::explore(problem, run, &go_on);
    let ending = match explored {
        Ok(true) => solver::solve(&space.graph, run, &mut |path, bound| {
            record.offer(space.solution(problem, path)?);
            match bound {
                solver::Bound::Met => record.prove_complete(),
                solver::Bound::Key(key) if key < P::Cost::GREATEST.key() => record.prove_key(key),
                solver::Bound::Key(_) => {}
            }
            Ok(!record.is_proved())
        })
        .map(|()| record.prove_complete()),
        explored => unless_memory(explored).map(drop),
    };
    if !record.is_proved()
        && !matches!(ending, Err(Halt::Failed(_)))
        && let Some(path) = space.graph.some_path()
    {
        record.offer(space.solution(problem, &path)?);
    }
    ending
}

/// Half a graph proves nothing, so exploring leaves half of each limit to branch and bound.
fn is_half_spent(run: &Run, has_solution: bool) -> bool {
    let (settings, stats) = (run.settings(), run.stats());
    let time_limit = match settings.time_limit {
        TimeLimit::After(limit) => Some(limit),
        TimeLimit::OnceSolved => has_solution.then_some(TimeLimit::ONCE_SOLVED),
        TimeLimit::Unlimited => None,
    };
    time_limit.is_some_and(|limit| stats.elapsed() > limit / 2)
        || settings.node_limit.is_some_and(|limit| stats.expanded() > limit / 2)
}
