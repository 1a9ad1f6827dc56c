//! Iterative deepening: depth-first passes under a rising threshold.
//!
//! It takes memory linear in the depth, and a transposition table of bounded size where many paths
//! turn out to lead to the same states.

mod current_path;
mod driver;
mod pass;
mod share;
mod sketch;
#[cfg(test)]
mod tests;
mod transpositions;
mod worker;

use driver::{Driver, Ending};
use pass::Pass;
pub(crate) use pass::Policy;
use worker::Worker;

use crate::problem::SearchProblem;
use crate::problem::cost::sealed::Sealed;
use crate::run::{Halt, RecordOf, Run};

/// What the threshold limits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Measure {
    /// The number of moves: IDDFS.
    Moves,
    /// The cost paid plus the heuristic, if there is one: IDA\*.
    Estimate,
}

/// Finds a path that is least by the measure.
pub(crate) fn search<P: SearchProblem>(
    problem: &P,
    measure: Measure,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    search_with(problem, (measure, Policy::COMPLETE), &mut || Ok(()), run, record)
}

/// As [`search`], and calls `before_pass` before each pass. A trial that gives up leaves the record
/// unproved.
pub(crate) fn search_with<P: SearchProblem>(
    problem: &P,
    (measure, policy): (Measure, Policy),
    before_pass: &mut dyn FnMut() -> Result<(), Halt>,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    let (is_informed, is_tree) = (measure == Measure::Estimate, problem.is_tree());
    let measures_cost = is_informed || problem.step_cost().is_none();
    let driver = Driver {
        run,
        policy,
        // Threads would race for paths of equally few moves, whose costs may differ.
        threads: if measures_cost { run.threads() } else { 1 },
        is_tree,
        new_worker: &|| {
            Box::new(Worker::new(problem, record, is_informed, Pass::new(run, policy, is_tree)))
        },
        before_pass: &mut |threshold| {
            if measures_cost {
                record.prove_bound(P::Cost::from_key(threshold));
            }
            if record.is_proved() { Ok(true) } else { before_pass().map(|()| false) }
        },
    };
    // The passes below a bound that is already proved would find nothing.
    let first = record.bound().filter(|_| is_informed).map_or(0, Sealed::key);
    match driver.search(first)? {
        Ending::Exhausted(mut adder) => adder.conclude::<P>(record),
        Ending::Solved | Ending::GaveUp => Ok(()),
    }
}
