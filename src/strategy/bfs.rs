//! Breadth-first search.

use super::layers::{SpareSweep, Sweep};
use super::path::{lift_to_goal, towards_goals};
use crate::problem::{Cost, SearchProblem};
use crate::run::{Claims, Error, Halt, RecordOf, Run, StopReason};

/// Finds a path of the fewest moves.
pub(crate) fn search<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
    spare: &mut SpareSweep<P::State>,
) -> Result<(), Halt> {
    let view = towards_goals(problem, run).pruned();
    let mut sweep = Sweep::new(view, run, true, std::mem::take(spare))?;
    let first_goal = |states: &[P::State]| states.iter().position(|state| problem.is_goal(state));
    let goal = deepen(run, record, problem.step_cost().is_none(), &mut |_| {
        Ok((sweep.advance(&first_goal)?, sweep.width()))
    })?;
    if let Some(goal) = goal {
        let mut owned = Vec::new();
        let mut path = sweep.ancestors(&goal, &mut owned)?;
        path.reverse();
        record.offer(lift_to_goal(view, &path)?);
    }
    *spare = sweep.into_spare();
    Ok(())
}

/// Given a depth, looks for a solution of that many moves, and gives the state where it found one
/// and the number of states left to go on from.
type Step<'a, S> = &'a mut dyn FnMut(u64) -> Result<(Option<S>, u64), Halt>;

/// Tries each depth in turn, and records what that proves. A depth says something of costs only
/// where every move costs one.
pub(crate) fn deepen<S, C: Cost>(
    run: &Run,
    record: &Claims<C>,
    costs_one: bool,
    step: Step<'_, S>,
) -> Result<Option<S>, Halt> {
    let mut depth = 0;
    let ending = loop {
        run.show_depth(depth);
        if costs_one {
            let bound = C::of_moves(depth).ok_or(Error::CostOverflow)?;
            if record.is_ended_by(bound) {
                return Ok(None);
            } else if run.is_observed() {
                record.prove_bound(bound);
            }
        }
        if run.settings().depth_limit.is_some_and(|limit| depth > limit) {
            break Err(Halt::Stopped(StopReason::Depth));
        }
        match step(depth) {
            Ok((None, 0)) => {
                record.prove_complete();
                return Ok(None);
            }
            Ok((None, _)) => depth += 1,
            ending => break ending.map(|(found, _)| found),
        }
    };
    if let Some(bound) = C::of_moves(depth).filter(|_| costs_one) {
        record.prove_bound(bound);
    }
    ending
}
