//! Breadth-first search.

use super::heading::Heading;
use super::{layers, path};
use crate::problem::SearchProblem;
use crate::problem::cost::sealed::Sealed;
use crate::run::{Error, Halt, RecordOf, Run};

/// Finds a path of the fewest moves.
pub(crate) fn search<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    let mut sweep = layers::sweep(Heading::forward(problem), run, true)?;
    let first_goal = |states: &[P::State]| states.iter().position(|state| problem.is_goal(state));
    for depth in 0.. {
        if reach_depth(problem, run, record, depth)? {
            break;
        }
        if let Some(goal) = sweep.advance(&first_goal)? {
            record.offer(path::connect(problem, sweep.trail(goal)?.iter().rev())?);
            break;
        }
        if sweep.width() == 0 {
            record.prove_complete();
            break;
        }
    }
    Ok(())
}

/// Notes that no solution has fewer than `depth` moves, and says whether that ends the search.
/// It proves something of costs only where every move costs one.
pub(super) fn reach_depth<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
    depth: u64,
) -> Result<bool, Halt> {
    run.show_depth(depth);
    if problem.step_cost().is_none() {
        record.prove_bound(P::Cost::of_moves(depth).ok_or(Error::CostOverflow)?);
    }
    Ok(record.is_proved())
}
