//! The longest-path engine.
//!
//! Where the space fits, it becomes a graph and [`solver`] picks methods by its structure. Where
//! it does not, the plan goes on to branch and bound on the problem itself.

pub(crate) mod block_graph;
pub(crate) mod bound;
mod covers;
pub(crate) mod exact;
mod incumbent;
mod rotations;
pub(crate) mod solver;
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

use crate::graph::interner::{StateSet, reserve};
use crate::graph::space::{Extent, Space};
use crate::problem::cost::sealed::Sealed;
use crate::problem::{
    Cost, Direct, Objective, Ranking, Request, SearchProblem, Solution, SolutionOf, moves,
};
use crate::run::{Halt, MayHalt, RecordOf, Run, TimeLimit, add, footprint, unless_memory};

/// Finds the longest path on the space as a graph, from whatever the record already holds. It
/// gives up on a space of more than `most_states`, or one that does not fit in memory.
pub(crate) fn on_graph<P: SearchProblem>(
    problem: &P,
    most_states: usize,
    run: &Run,
    record: &RecordOf<P>,
) -> MayHalt {
    let has_solution = record.incumbent().is_some();
    let go_on = |extent: Extent| extent.states <= most_states && !is_half_spent(run, has_solution);
    let (space, explored) = Space::explore(problem, run, &go_on);
    let ending = match explored {
        Ok(true) => solver::solve(&space.graph, run, &mut |path, bound| {
            record.offer(space.solution(problem, path)?);
            match bound {
                Some(key) if key < P::Cost::GREATEST.key() => record.prove_key(key),
                Some(_) => {}
                None => record.prove_complete(),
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

/// Records what the problem can tell without search: a bound from its ranking and, if there is no
/// path yet, its direct method's shortest solution.
pub(crate) fn ask<P: SearchProblem>(problem: &P, run: &Run, record: &RecordOf<P>) -> MayHalt {
    // A path repeats no state, so it has fewer moves than there are ranks.
    if let Some(ranking) = problem.ranking().filter(|_| problem.step_cost().is_none())
        && let Some(bound) = P::Cost::of_moves(ranking.size().saturating_sub(1))
    {
        record.prove_bound(bound);
    }
    if record.incumbent().is_some() {
        return Ok(());
    }
    match problem.direct(&Request::new(Objective::Shortest, &|| run.check().is_err())) {
        Some(Direct { solution, .. }) if solution.length() <= Direct::REPLAY_LIMIT => {
            unless_memory(without_loops(problem, &solution, run).map(|path| record.offer(path)))?;
        }
        // What is too long to replay will do if it can have no loop, as one of the fewest moves cannot.
        Some(Direct { solution, bound })
            if problem.is_acyclic()
                || problem.step_cost().is_none() && bound == Some(solution.cost()) =>
        {
            record.offer(solution);
        }
        _ => {}
    }
    Ok(())
}

/// Replays a direct method's solution, and cuts out each stretch that returns to a state.
fn without_loops<P: SearchProblem>(
    problem: &P,
    solution: &SolutionOf<P>,
    run: &Run,
) -> Result<SolutionOf<P>, Halt> {
    let broken = || Halt::invalid("the direct method's solution does not replay to a goal");
    let mut state =
        problem.starts().into_iter().find(|start| start == solution.start()).ok_or_else(broken)?;
    let (mut meter, mut lease) = (run.meter(), run.batched_lease());
    // The states before the present one, and the move from each with its cost.
    let (mut passed, mut steps) = (StateSet::default(), Vec::new());
    for action in solution.actions() {
        let heap_bytes = problem.heap_bytes(&state);
        meter.ticks(1 + heap_bytes / 64)?;
        lease.grow(footprint(heap_bytes))?;
        reserve(&mut passed, &mut lease)?;
        lease.reserve(&mut steps, 1)?;
        passed.insert(state.clone());
        let cost = moves::play(problem, &mut state, &action).ok_or_else(broken)?;
        steps.push((action, cost));
        if let Some(earlier) = passed.get_index_of(&state) {
            steps.truncate(earlier);
            for _ in earlier..passed.len() {
                lease.shrink(passed.pop().map_or(0, |cut| footprint(problem.heap_bytes(&cut))));
            }
        }
    }
    if !problem.is_goal(&state) {
        return Err(broken());
    }
    let cost = steps.iter().try_fold(P::Cost::ZERO, |total, &(_, cost)| add(total, cost))?;
    let actions = steps.into_iter().map(|(action, _)| action).collect();
    Ok(Solution::new(solution.start().clone(), actions, cost))
}
