//! Iterative deepening: depth-first passes under a rising threshold.
//!
//! It takes memory linear in the depth, and a transposition table of bounded size where many paths
//! turn out to lead to the same states.

mod current_path;
mod driver;
mod pass;
mod share;
#[cfg(test)]
mod tests;
mod transpositions;
mod worker;

use driver::{Driver, Ending};
use pass::Pass;
pub(crate) use pass::Policy;
use worker::Worker;

use super::{Resume, Turn};
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Cost, SearchProblem};
use crate::run::{RecordOf, Run};

/// What the threshold limits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Measure {
    /// The number of moves: IDDFS.
    Moves,
    /// The cost paid plus the heuristic, if there is one: IDA\*.
    Estimate,
}

/// Begins a search for a path that is least by the measure. It pauses between passes. A trial that
/// gives up leaves the record unproved.
pub(crate) fn begin<'a, P: SearchProblem>(
    problem: &'a P,
    measure: Measure,
    policy: Policy,
    run: &'a Run,
    record: &'a RecordOf<'a, P>,
) -> Resume<'a> {
    let (is_informed, is_tree) = (measure == Measure::Estimate, problem.is_tree());
    let measures_cost = is_informed || problem.step_cost().is_none();
    // Threads would race for paths of equally few moves, whose costs may differ.
    let threads = if measures_cost { run.threads() } else { 1 };
    let new_worker = move || -> driver::Worker<'a> {
        Box::new(Worker::new(problem, record, is_informed, Pass::new(run, policy, is_tree)))
    };
    let mut driver = Driver::new(run, policy, threads, is_tree, Box::new(new_worker));
    let mut threshold = 0;
    Box::new(move |expansions| {
        let until = run.expanded().saturating_add(expansions);
        while !record.is_proved() {
            if run.expanded() >= until {
                return Ok(Turn::Paused(P::Cost::from_key(threshold).to_f64()));
            }
            if measures_cost {
                record.prove_key(threshold);
                // The passes below a bound that is already proved would find nothing.
                threshold = record.bound().filter(|_| is_informed).map_or(threshold, Sealed::key);
            }
            match driver.search(threshold)? {
                Ending::Exceeded(next) => threshold = next,
                Ending::Exhausted(mut adder) => adder.conclude::<P>(record)?,
                Ending::Over => break,
            }
            if measures_cost {
                record.prove_key(threshold);
            }
        }
        Ok(Turn::Ended)
    })
}
