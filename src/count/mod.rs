//! Counting and listing solutions.
//!
//! A space without cycles is searched by backtracking, which merges equal states where that pays.
//! One with cycles becomes a graph if it fits, whose structure often gives the count without
//! visiting any path. The plan chooses between them.

mod forest;
pub(crate) mod lazy;
pub(super) mod listing;
pub(super) mod network;
pub(crate) mod tight;

use num_bigint::BigUint;

use self::listing::Listing;
use self::tight::Tight;
use crate::graph::space::{Extent, Space};
use crate::plan::Method;
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Engines, Objective, SearchProblem, SolutionOf};
use crate::run::{Halt, Run, Standing};
use crate::strategy::backtrack::OnCycle;
use crate::strategy::learning;

/// Solutions as they are found. Nothing may be asked of it after a halt.
pub(crate) type Stream<'p, P> = Box<dyn Iterator<Item = Result<SolutionOf<P>, Halt>> + Send + 'p>;

/// Raises `count` to the number of solutions that are `best` by an objective, or of all, by a
/// method whose engine is hot. At a halt there are at least so many. Unless the method gives way
/// to the next, it marks the standing complete.
pub(crate) fn count<P: SearchProblem>(
    problem: &P,
    method: Method,
    best: Option<Objective>,
    (run, standing): (&Run, &Standing),
    count: &mut BigUint,
) -> Result<(), Halt> {
    let ending = match method {
        Method::Invariant => Ok(()),
        Method::Backtrack(_, effort) if const { P::ENGINES.contains(Engines::BACKTRACKING) } => {
            match lazy::count(problem, best, effort.on_cycle, run, count) {
                Ok(false) => return Ok(()),
                ending => ending.map(drop),
            }
        }
        Method::BacktrackFor(_, most) if const { P::ENGINES.contains(Engines::BACKTRACKING) } => {
            let mut work = || lazy::count(problem, best, OnCycle::Skip, run, count).map(drop);
            match run.within(most, &mut work) {
                Ok(false) => return Ok(()),
                ending => ending.map(drop),
            }
        }
        Method::SharedCount if const { P::ENGINES.contains(Engines::BACKTRACKING) } => {
            lazy::count_shared(problem, best, run, count)
        }
        Method::BestGraph if const { P::ENGINES.contains(Engines::GRAPH.and(Engines::BEST_FIRST)) } => {
            network::all(&whole(&Tight::new(problem, run)?, run)?.graph, run, count)
        }
        Method::Graph(most) if const { P::ENGINES.contains(Engines::GRAPH) } => {
            let (space, explored) = explore(problem, most, run);
            if !matches!(explored, Ok(true)) {
                if best.is_none() && space.graph.some_path().is_some() {
                    *count = std::mem::take(count).max(1_u8.into());
                }
                return explored.map(drop);
            } else if best.is_none() {
                network::all(&space.graph, run, count)
            } else {
                network::longest(&space.graph, P::Cost::GREATEST.key(), run).map(|it| *count = it)
            }
        }
        _ => unreachable!("no plan for a count has this method"),
    };
    standing.prove_complete();
    ending
}

/// The solutions that [`count`] counts; `None` if the method gives way to the next.
pub(crate) fn list<'p, P: SearchProblem>(
    problem: &'p P,
    method: Method,
    best: Option<Objective>,
    run: &Run,
) -> Result<Option<Stream<'p, P>>, Halt> {
    Ok(Some(match method {
        Method::Invariant => Box::new(std::iter::empty()),
        Method::Backtrack(..) => Box::new(lazy::list(problem, best, run)?),
        Method::Learning(_) => Box::new(learning::list(problem, best, run)?),
        Method::BacktrackToGraph(most) => Box::new(lazy::list_until_cycle(problem, most, run)),
        Method::BestGraph => {
            let tight = Tight::new(problem, run)?;
            let space = whole(&tight, run)?;
            let listing = Listing::all(&space.graph.network, run)?;
            Box::new(replay(tight, space, listing))
        }
        Method::Graph(most) => {
            let (space, explored) = explore(problem, most, run);
            if !explored? {
                return Ok(None);
            }
            let listing = match best {
                Some(_) => Listing::longest(&space.graph, run)?,
                None => Listing::all(&space.graph.network, run)?,
            };
            Box::new(replay(problem, space, listing))
        }
        _ => unreachable!("no plan for a listing has this method"),
    }))
}

fn whole<P: SearchProblem>(problem: &P, run: &Run) -> Result<Space<P::State>, Halt> {
    let (space, explored) = Space::explore(problem, run, &|_| true);
    explored.map(|_| space)
}

/// Explores up to `most` states. A graph saves work where paths meet, so with no such limit it
/// still gives up on a problem that moves in place and whose paths hardly ever do.
fn explore<P: SearchProblem>(
    problem: &P,
    most: usize,
    run: &Run,
) -> (Space<P::State>, Result<bool, Halt>) {
    Space::explore(problem, run, &|Extent { states, arrivals }| {
        let may_not_pay = most == usize::MAX && problem.in_place().is_some() && states >= 1 << 14;
        states <= most && (!may_not_pay || arrivals > states + states / 16)
    })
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
