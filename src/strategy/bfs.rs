//! Breadth-first search.

use std::cell::Cell;

use super::layers::{SpareSweep, Sweep};
use super::path::{lift_to_goal, towards_goals};
use super::{Begun, Turn};
use crate::problem::{Cost, SearchProblem};
use crate::run::{Claims, Error, Halt, RecordOf, Run, StopReason};

/// Begins a search for a path of the fewest moves, which uses dominance if it `prunes`.
pub(crate) fn begin<'a, P: SearchProblem>(
    problem: &'a P,
    prunes: bool,
    run: &'a Run,
    record: &'a RecordOf<'a, P>,
    spare: Option<&'a Cell<SpareSweep<P::State>>>,
) -> Begun<'a> {
    let view = towards_goals(problem, run);
    let view = if prunes { view.pruned() } else { view };
    let mut sweep = Sweep::new(view, run, true, spare.map(Cell::take).unwrap_or_default())?;
    let first_goal = |states: &[P::State]| states.iter().position(|state| problem.is_goal(state));
    let mut deepening = Depth::new(problem.step_cost().is_none());
    Ok(Some(Box::new(move |expansions| {
        let (turn, goal) = deepening.resume(run, record, expansions, &mut |_| {
            let expanded = sweep.width();
            Ok((sweep.advance(&first_goal)?, sweep.width(), expanded))
        })?;
        sweep.flush();
        if let Some(goal) = goal {
            let mut owned = Vec::new();
            let mut path = sweep.ancestors(&goal, &mut owned)?;
            path.reverse();
            record.offer(lift_to_goal(view, &path)?);
        }
        if let (Turn::Ended, Some(spare)) = (turn, spare) {
            spare.set(sweep.take_spare());
        }
        Ok(turn)
    })))
}

/// Given a depth, looks for a solution of that many moves. It gives the state where it found one,
/// the number of states left to go on from, and the number that it expanded.
type NextLayer<'a, S> = &'a mut dyn FnMut(u64) -> Result<(Option<S>, u64, u64), Halt>;

/// The depth that a search by layers has come to.
pub(crate) struct Depth {
    next: u64,
    /// A depth says something of costs only where every move costs one.
    costs_one: bool,
}

impl Depth {
    pub(crate) fn new(costs_one: bool) -> Self {
        Self { next: 0, costs_one }
    }

    /// Tries each depth in turn until so many states are expanded, and records what that proves.
    #[inline]
    pub(crate) fn resume<S, C: Cost>(
        &mut self,
        run: &Run,
        claims: &Claims<C>,
        mut expansions: u64,
        next_layer: NextLayer<'_, S>,
    ) -> Result<(Turn, Option<S>), Halt> {
        let ending = loop {
            run.show_depth(self.next);
            if self.costs_one {
                let bound = C::of_moves(self.next).ok_or(Error::CostOverflow)?;
                if claims.is_ended_by(bound) {
                    return Ok((Turn::Ended, None));
                } else if run.is_observed() {
                    claims.prove_bound(bound);
                }
            }
            if run.settings().depth_limit.is_some_and(|limit| self.next > limit) {
                break Err(Halt::Stopped(StopReason::Depth));
            } else if expansions == 0 {
                break Ok((Turn::Paused(self.next as f64), None));
            }
            match next_layer(self.next) {
                Ok((None, 0, _)) => {
                    claims.prove_complete();
                    return Ok((Turn::Ended, None));
                }
                Ok((None, _, expanded)) => {
                    (self.next, expansions) = (self.next + 1, expansions.saturating_sub(expanded));
                }
                ending => break ending.map(|(found, ..)| (Turn::Ended, found)),
            }
        };
        if let Some(bound) = C::of_moves(self.next).filter(|_| self.costs_one) {
            claims.prove_bound(bound);
        }
        ending
    }
}
