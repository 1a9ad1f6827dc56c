//! A sweep through a space, one layer of equal depth at a time, on one thread or many.
//!
//! Breadth-first search, bidirectional search and exploring are all short loops over [`Layers`].

mod hashed;
mod ranked;

use super::heading::Heading;
use crate::problem::SearchProblem;
use crate::run::{Halt, Run};
use crate::store::chosen_ranking;

/// Picks a state out of a batch of new ones. It is called once for hundreds of states.
pub(crate) type Wanted<'a, S> = &'a (dyn Fn(&[S]) -> Option<usize> + Sync);

pub(crate) trait Layers<S>: Sync {
    /// Makes the next layer; the first call makes that of the roots. It breaks off, for good, with
    /// the first state that is wanted.
    fn advance(&mut self, wanted: Wanted<'_, S>) -> Result<Option<S>, Halt>;

    /// The number of states in the newest layer.
    fn width(&self) -> u64;

    /// The place of a state that is in the newest layer, given that none is in an older one.
    fn first_known(&self, states: &[S]) -> Option<usize>;

    /// The states from one in the newest layer back to a root.
    fn trail(&self, state: S) -> Result<Vec<S>, Halt>;
}

/// A layer narrower than this is not worth waking other threads for.
const WIDE: u64 = 4096;

/// How many states ahead of its use memory is prefetched.
const AHEAD: usize = 24;

/// Past this many ranks, a search for one path is likely to visit too few to be worth an array.
pub(crate) const MOST_RANKS: u64 = 1 << 32;

/// A sweep on the store that the run calls for. Without `trails`, it may keep less.
pub(crate) fn sweep<'p, P: SearchProblem>(
    heading: Heading<'p, P>,
    run: &Run,
    trails: bool,
) -> Result<Box<dyn Layers<P::State> + 'p>, Halt> {
    let bits = ranked::bits(heading.problem, trails);
    let most = if trails { MOST_RANKS } else { u64::MAX };
    // Threads would race for paths of equally few moves, whose costs may differ.
    let threads = if trails && heading.problem.step_cost().is_some() { 1 } else { run.threads() };
    Ok(match chosen_ranking(heading.problem, run, bits.into(), most) {
        Some(ranking) => Box::new(ranked::Ranked::new(heading, ranking, run, threads, trails)?),
        None => Box::new(hashed::Hashed::new(heading, run, threads, trails)?),
    })
}
