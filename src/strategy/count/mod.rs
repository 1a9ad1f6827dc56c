//! Counting and listing solutions.
//!
//! As for the longest path, a space that fits becomes a graph, whose structure often gives the
//! count without visiting any path. One that does not is walked path by path.

mod forest;
mod lazy;
pub(super) mod listing;
mod network;
mod paths;
pub(super) mod semirings;
mod tight;

use num_bigint::BigUint;

use self::lazy::Lazy;
use self::listing::Listing;
use self::tight::Tight;
use super::longest::budget::{exploration_budget, is_half_spent};
use crate::graph::space::{Extent, Space};
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Objective, SearchProblem, SolutionOf};
use crate::run::{Halt, Run};

/// Solutions as they are found. Nothing may be asked of it after a halt.
pub(crate) type Stream<'p, P> = Box<dyn Iterator<Item = Result<SolutionOf<P>, Halt>> + 'p>;

/// Adds to `count` the solutions that are best by `objective`, or all of them. At a halt it has
/// added no more than there are.
pub(crate) fn count<P: SearchProblem>(
    problem: &P,
    objective: Option<Objective>,
    run: &Run,
    count: &mut BigUint,
) -> Result<(), Halt> {
    if problem.is_unsolvable() {
        return Ok(());
    }
    if objective == Some(Objective::Shortest) {
        let space = whole(&Tight::new(problem, run)?, run)?;
        return network::all(&space.graph, run, count);
    }
    let Some(space) = if_it_fits(problem, run, &|extent| pays_to_hold(problem, extent))? else {
        let mut solutions = Lazy::new(problem, objective.is_some(), run)?;
        while solutions.advance()? {
            *count += 1_u8;
        }
        return Ok(());
    };
    if objective.is_none() {
        return network::all(&space.graph, run, count);
    }
    *count += network::longest(&space.graph, P::Cost::GREATEST.key(), run)?;
    Ok(())
}

/// The solutions that [`count`] counts.
pub(crate) fn list<'p, P: SearchProblem>(
    problem: &'p P,
    objective: Option<Objective>,
    run: &Run,
) -> Result<Stream<'p, P>, Halt> {
    if problem.is_unsolvable() {
        return Ok(Box::new(std::iter::empty()));
    }
    if objective == Some(Objective::Shortest) {
        let tight = Tight::new(problem, run)?;
        let space = whole(&tight, run)?;
        let listing = Listing::all(&space.graph.network, run)?;
        return Ok(Box::new(replay(tight, space, listing)));
    }
    // To list everything, a graph buys only a way around dead regions, and delays the first.
    let go_on = |extent: Extent| match objective {
        Some(_) => pays_to_hold(problem, extent),
        None => extent.states <= exploration_budget(problem),
    };
    let Some(space) = if_it_fits(problem, run, &go_on)? else {
        return Ok(Box::new(Lazy::new(problem, objective.is_some(), run)?));
    };
    let listing = match objective {
        Some(_) => Listing::longest(&space.graph, run)?,
        None => Listing::all(&space.graph.network, run)?,
    };
    Ok(Box::new(replay(problem, space, listing)))
}

fn whole<P: SearchProblem>(problem: &P, run: &Run) -> Result<Space<P::State>, Halt> {
    let (space, explored) = Space::explore(problem, run, &|_| true);
    explored.map(|_| space)
}

/// The whole space, unless `go_on` or the memory limit says no. Exploring may take half of each
/// limit, so that a count cut short has still counted something.
fn if_it_fits<P: SearchProblem>(
    problem: &P,
    run: &Run,
    go_on: &dyn Fn(Extent) -> bool,
) -> Result<Option<Space<P::State>>, Halt> {
    match Space::explore(problem, run, &|extent| go_on(extent) && !is_half_spent(run, false)) {
        (_, Err(halt)) if halt.is_memory() => Ok(None),
        (space, explored) => Ok(explored?.then_some(space)),
    }
}

/// A graph saves work where paths meet. A problem that moves in place, and whose paths hardly ever
/// do, is quicker to walk than to copy.
fn pays_to_hold<P: SearchProblem>(problem: &P, Extent { states, arrivals }: Extent) -> bool {
    problem.in_place().is_none() || states < 1 << 14 || arrivals > states + states / 16
}

fn replay<P: SearchProblem>(
    problem: P,
    space: Space<P::State>,
    mut listing: Listing,
) -> impl Iterator<Item = Result<SolutionOf<P>, Halt>> {
    std::iter::from_fn(move || {
        let path = listing.next(&space.graph.network).transpose()?;
        Some(path.and_then(|path| space.solution(&problem, path)))
    })
}
