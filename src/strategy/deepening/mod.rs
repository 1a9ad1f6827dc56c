//! Iterative deepening: depth-first passes under a rising threshold, in memory linear in the depth.
//!
//! To share a pass, every thread walks the top of the same tree, and of the subtrees at one depth
//! enters only those whose numbers it draws. So no work is stored or handed over, and the subtrees
//! are taken in the order in which one thread would take them.

mod diver;
mod trail;

use std::sync::atomic::AtomicU64;

use diver::{Diver, Share};

use super::path::{Adder, connect};
use crate::problem::{Cost, SearchProblem};
use crate::run::{Halt, RecordOf, Run};

/// What the threshold limits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Measure {
    /// The number of moves: IDDFS.
    Moves,
    /// The cost paid plus the heuristic, if there is one: IDA\*.
    Estimate,
}

/// Passes are shared once one has expanded this many states.
const WORTH_SHARING: u64 = 20_000;
const SUBTREES_FOR_A_THREAD: u64 = 256;

/// Finds a path that is least by the measure.
pub(crate) fn search<P: SearchProblem>(
    problem: &P,
    measure: Measure,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    let measures_cost = measure == Measure::Estimate || problem.step_cost().is_none();
    // Threads would race for paths of equally few moves, whose costs may differ.
    let threads = if measures_cost { run.threads() } else { 1 };
    let roots: Vec<_> = problem.starts().into_iter().collect();
    let new_diver = || Diver::new(problem, &roots, measure, run);
    let mut divers = vec![new_diver()];
    let (mut threshold, mut split) = (P::Cost::ZERO, None);
    loop {
        if measures_cost {
            record.prove_bound(threshold);
        }
        if record.is_proved() {
            return Ok(());
        }
        let before = run.stats().expanded;
        let ending = if let Some(depth) = split {
            divers.resize_with(threads, new_diver);
            let tickets = AtomicU64::new(0);
            run.each(&mut divers, |diver| {
                diver.dive(threshold, Share::new(depth, &tickets)).map(drop)
            })
        } else {
            divers[0].dive(threshold, Share::whole()).map(drop)
        };
        if let Some(path) = divers.iter().find_map(Diver::found) {
            record.offer(connect(problem, path)?);
            return Ok(());
        }
        ending?;
        let Some(next) =
            divers.iter().filter_map(Diver::least_excess).reduce(|a, b| if b < a { b } else { a })
        else {
            let mut adder = Adder::default();
            for diver in &divers {
                adder.absorb(diver.adder());
            }
            return adder.conclude::<P>(record);
        };
        // The tree that was just searched holds no goal, and the next contains it.
        if split.is_none() && threads > 1 && run.stats().expanded - before >= WORTH_SHARING {
            split = split_depth(&mut divers[0], threshold, threads as u64 * SUBTREES_FOR_A_THREAD)?;
        }
        threshold = next;
    }
}

/// A depth at which the tree under the threshold has at least `wanted` subtrees.
fn split_depth<P: SearchProblem>(
    diver: &mut Diver<'_, P>,
    threshold: P::Cost,
    wanted: u64,
) -> Result<Option<u32>, Halt> {
    let mut depth = 1;
    loop {
        match diver.dive(threshold, Share::nothing(depth))? {
            0 => return Ok(None),
            subtrees if subtrees >= wanted => return Ok(Some(depth)),
            _ => depth += 1 + depth / 4,
        }
    }
}
