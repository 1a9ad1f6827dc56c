//! Counting and listing solutions.
//!
//! As for the longest path, a space that fits becomes a graph, whose structure often gives the
//! count without visiting any path. One that does not is walked path by path.

mod listing;
mod network;
mod paths;
mod recipes;
mod rings;
mod tight;

use num_bigint::BigUint;

use self::listing::Listing;
use self::tight::Tight;
use crate::graph::space::Space;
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
    let space = whole(problem, run)?;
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
    let space = whole(problem, run)?;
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
