//! The longest-path engine.
//!
//! Where the space fits, it becomes a graph and [`solver`] picks methods by its structure. Where
//! it does not, branch and bound runs on the problem itself, from an [`initial`] path.

pub(crate) mod block_graph;
pub(crate) mod bound;
pub(crate) mod budget;
pub(crate) mod by_layers;
mod covers;
pub(crate) mod exact;
mod incumbent;
mod initial;
mod rotations;
pub(crate) mod solver;
mod stage_search;
pub(crate) mod structure;
#[cfg(test)]
mod tests;
mod windows;

use self::budget::{exploration_budget, is_half_spent};
use crate::graph::space::{Extent, Space};
use crate::problem::SearchProblem;
use crate::problem::cost::sealed::Sealed;
use crate::run::{Halt, RecordOf, Run, StopReason};
use crate::strategy::backtrack;

/// Finds the longest path, from whatever the record already holds.
pub(crate) fn search<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    initial::ask(problem, run, record)?;
    if record.is_proved() || backtrack::before_graph(problem, run, record)? {
        return Ok(());
    }
    // A problem with a bound is usually too large to hold, so little is spent on trying.
    let most =
        if problem.optimistic_bound().is_some() { exploration_budget(problem) } else { usize::MAX };
    let has_solution = record.incumbent().is_some();
    let go_on = |extent: Extent| extent.states <= most && !is_half_spent(run, has_solution);
    let (space, explored) = Space::explore(problem, run, &go_on);
    let is_held = matches!(explored, Ok(true));
    let halt = match explored {
        Ok(true) => {
            let ending = solver::solve(&space.graph, run, &mut |path, bound| {
                record.offer(space.solution(problem, path)?);
                match bound {
                    solver::Bound::Met => record.prove_complete(),
                    solver::Bound::Key(key) if key < P::Cost::GREATEST.key() => {
                        record.prove_bound(P::Cost::from_key(key));
                    }
                    solver::Bound::Key(_) => {}
                }
                Ok(!record.is_proved())
            });
            let Err(halt) = ending else {
                record.prove_complete();
                return Ok(());
            };
            Some(halt)
        }
        Ok(false) => None,
        Err(halt) => Some(halt),
    };
    if matches!(halt, None | Some(Halt::Stopped(_)))
        && let Some(path) = space.graph.some_path()
    {
        record.offer(space.solution(problem, &path)?);
    }
    drop(space);
    // Backtracking needs next to no memory, so only the other limits end the search.
    if let Some(halt) = halt.filter(|halt| !halt.is_memory()) {
        return Err(halt);
    }
    // Without a bound, nothing leads backtracking to a goal.
    let has_rough_path = is_held && record.incumbent().is_some();
    if !has_rough_path && problem.optimistic_bound().is_none() {
        initial::search(problem, run, record)?;
    }
    if record.is_proved() {
        return Ok(());
    }
    match backtrack::branch_and_bound(problem, run, record) {
        // More time would do little: it is memory that ruled out the methods for a graph.
        Err(Halt::Stopped(StopReason::Time)) if is_held => Err(Halt::MEMORY),
        ending => ending,
    }
}
