//! Best-first search. Dijkstra, A\*, weighted A\* and greedy search differ only in their [`Order`].

mod closed;
mod wave;

pub(super) use wave::Wave;

use super::heading::Heading;
use super::path::connect;
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Cost, SearchProblem};
use crate::run::{Halt, RecordOf, Run};

/// What a state's priority is made of: *g*, the cost paid, and *h*, the heuristic.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    /// g
    Cost,
    /// g + h
    Total,
    /// g + weight × h
    Weighted(f64),
    /// h
    Estimate,
}

impl Order {
    /// The priority's key. `total` is g + h.
    #[inline]
    fn priority<C: Cost>(self, paid: C, estimate: C, total: C) -> u64 {
        match self {
            Self::Cost | Self::Total => total.key(),
            Self::Weighted(weight) if C::INTEGRAL => {
                #[expect(clippy::cast_sign_loss, reason = "neither factor is negative")]
                let extra = ((weight - 1.0) * estimate.to_f64()) as u64;
                total.key().saturating_add(extra)
            }
            Self::Weighted(weight) => (paid.to_f64() + weight * estimate.to_f64()).key(),
            Self::Estimate => estimate.key(),
        }
    }

    /// What is proved when `front` is the least priority in the queue. Thanks to reopening, the
    /// queue holds a state of a shortest path with its true g, and that state's priority is at
    /// most the weight times the path's cost.
    fn bound<C: Cost>(self, front: u64) -> Option<C> {
        match self {
            Self::Cost | Self::Total | Self::Weighted(..=1.0) => Some(C::from_key(front)),
            // The margin keeps rounding from ever raising the bound.
            Self::Weighted(weight) if C::INTEGRAL =>
            {
                #[expect(clippy::cast_sign_loss, reason = "neither number is negative")]
                Some(C::from_key((front as f64 / weight * (1.0 - 1e-12)).ceil() as u64))
            }
            Self::Weighted(weight) => {
                let front = f64::from_key(front).min(f64::MAX);
                Some(C::from_key((front / weight * (1.0 - 1e-12)).key()))
            }
            Self::Estimate => None,
        }
    }
}

/// Expands states in order of priority until it takes out a goal.
pub(crate) fn search<P: SearchProblem>(
    problem: &P,
    order: Order,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    let mut wave = Wave::new(Heading::forward(problem), order, run)?;
    let mut highest = 0;
    let prove = |front| order.bound(front).into_iter().for_each(|bound| record.prove_bound(bound));
    let mut find_goal = || -> Result<Option<u32>, Halt> {
        for turn in 1_u64.. {
            let Some(front) = wave.front() else { break };
            highest = highest.max(front);
            if turn % 4096 == 0 {
                prove(highest);
            }
            let Some(node) = wave.settle()? else { continue };
            if problem.is_goal(wave.state(node.id)) {
                return Ok(Some(node.id));
            }
            wave.expand(node, |_, _| {})?;
        }
        Ok(None)
    };
    let ending = find_goal();
    prove(highest);
    match ending? {
        Some(goal) => {
            record.offer(connect(problem, wave.trail(goal).into_iter().rev())?);
            Ok(())
        }
        None => wave.adder().conclude::<P>(record),
    }
}
