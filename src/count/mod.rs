//! Counting and listing solutions.
//!
//! A space without cycles is searched by backtracking, which merges equal states where that pays.
//! One with cycles becomes a graph if it fits, whose structure often gives the count without
//! visiting any path. A problem that does not say which it is backtracks until it meets a cycle.

mod lazy;
pub(super) mod listing;
mod network;
pub(super) mod semirings;
mod shared;
pub(crate) mod tight;
mod unknown_shape;

use num_bigint::BigUint;

use self::listing::Listing;
use self::tight::Tight;
use crate::graph::space::{Extent, Space, Weighted};
use crate::longest::budget::exploration_budget;
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Objective, Ranking, SearchProblem, SolutionOf};
use crate::run::{Halt, Run};
use crate::strategy::backtrack::{self, OnCycle};

/// Solutions as they are found. Nothing may be asked of it after a halt.
pub(crate) type Stream<'p, P> = Box<dyn Iterator<Item = Result<SolutionOf<P>, Halt>> + Send + 'p>;

/// A graph of up to this many ranks is built in seconds.
const MOST_RANKS: u64 = 1 << 26;

/// Under a limit up to this, the paths of a graph are counted one by one.
const MOST_LISTED: u64 = 1 << 20;

/// Whether the problem may have cycles, and either certainly has or is known to be small.
pub(crate) fn suits_a_graph<P: SearchProblem>(problem: &P) -> bool {
    let is_small = problem.ranking().is_some_and(|ranking| ranking.size() <= MOST_RANKS);
    !problem.is_acyclic() && !problem.is_tree() && (problem.is_reversible() || is_small)
}

/// Sets `count` to the number of solutions that are `best` by an objective, or of all. At a halt
/// there are at least so many.
pub(crate) fn count<P: SearchProblem>(
    problem: &P,
    best: Option<Objective>,
    run: &Run,
    count: &mut BigUint,
) -> Result<(), Halt> {
    let suits_backtracking = backtracks(problem, best) || run.settings().is_distinct;
    if run.settings().hosts.is_some() {
        return if suits_backtracking {
            shared::count(problem, best, run, count)
        } else {
            Err(not_shared())
        };
    } else if problem.is_unsolvable() {
        return Ok(());
    } else if suits_backtracking {
        return lazy::count(problem, best, run, count);
    } else if best == Some(Objective::Shortest) {
        return count_paths(&whole(&Tight::new(problem, run)?, run)?.graph, run, count);
    }
    let may_backtrack = best.is_none() && !suits_a_graph(problem);
    if may_backtrack && backtrack::count(problem, None, OnCycle::GiveUp, run, count)? {
        return Ok(());
    }
    let go_on = |extent| pays_to_hold(problem, extent);
    let space = match Space::explore(problem, run, &go_on) {
        (space, Ok(true)) => space,
        (space, Err(halt)) if !halt.is_memory() => {
            if best.is_none() && space.graph.some_path().is_some() {
                *count = std::mem::take(count).max(1_u8.into());
            }
            return Err(halt);
        }
        (space, _) => {
            drop(space);
            return lazy::count(problem, best, run, count);
        }
    };
    if best.is_none() {
        return count_paths(&space.graph, run, count);
    }
    *count = network::longest(&space.graph, P::Cost::GREATEST.key(), run)?;
    Ok(())
}

fn not_shared() -> Halt {
    let fault = "hosts share a count by subtree, so the problem must have no cycles, and for the best solutions must be a tree";
    crate::Error::InvalidOption(fault.into()).into()
}

/// Raises `count` to the number of paths, or to the limit on it.
fn count_paths(graph: &Weighted, run: &Run, count: &mut BigUint) -> Result<(), Halt> {
    let mut paths = BigUint::ZERO;
    let ending = match run.settings().count_limit {
        Some(limit @ ..=MOST_LISTED) => {
            Listing::all(&graph.network, run).and_then(|mut listing| {
                let limit = BigUint::from(limit);
                while paths < limit && listing.next(&graph.network)?.is_some() {
                    paths += 1_u8;
                }
                Ok(())
            })
        }
        _ => network::all(graph, run, &mut paths),
    };
    *count = paths.max(std::mem::take(count));
    ending
}

/// The solutions that [`count`] counts.
pub(crate) fn list<'p, P: SearchProblem>(
    problem: &'p P,
    best: Option<Objective>,
    run: &Run,
) -> Result<Stream<'p, P>, Halt> {
    if problem.is_unsolvable() {
        return Ok(Box::new(std::iter::empty()));
    } else if backtracks(problem, best) {
        return Ok(Box::new(lazy::list(problem, best, run)?));
    } else if best == Some(Objective::Shortest) {
        let tight = Tight::new(problem, run)?;
        let space = whole(&tight, run)?;
        let listing = Listing::all(&space.graph.network, run)?;
        return Ok(Box::new(replay(tight, space, listing)));
    } else if best.is_none() && !suits_a_graph(problem) {
        return Ok(Box::new(unknown_shape::list(problem, run)));
    }
    // To list everything, a graph only avoids regions with no solution, and delays the first.
    let go_on = |extent: Extent| match best {
        Some(_) => pays_to_hold(problem, extent),
        None => extent.states <= exploration_budget(problem),
    };
    let space = match Space::explore(problem, run, &go_on) {
        (space, Ok(true)) => space,
        (_, Err(halt)) if !halt.is_memory() => return Err(halt),
        (space, _) => {
            drop(space);
            return Ok(Box::new(lazy::list(problem, best, run)?));
        }
    };
    let listing = match best {
        Some(_) => Listing::longest(&space.graph, run)?,
        None => Listing::all(&space.graph.network, run)?,
    };
    Ok(Box::new(replay(problem, space, listing)))
}

/// Whether building a graph would save no work. It still finds the best paths that merge, by their costs.
fn backtracks<P: SearchProblem>(problem: &P, best: Option<Objective>) -> bool {
    match best {
        None => problem.is_tree() || problem.is_acyclic(),
        // A tree of states that are cheap to store may be endless, which best-first search allows.
        Some(Objective::Shortest) => problem.is_tree() && problem.in_place().is_some(),
        Some(_) => problem.is_tree(),
    }
}

fn whole<P: SearchProblem>(problem: &P, run: &Run) -> Result<Space<P::State>, Halt> {
    let (space, explored) = Space::explore(problem, run, &|_| true);
    explored.map(|_| space)
}

/// A graph saves work where paths meet. A problem that moves in place, and whose paths hardly ever
/// do, is quicker to backtrack on than to copy.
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
