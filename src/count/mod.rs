//! Counting and listing solutions.
//!
//! A space without cycles is searched by backtracking, which merges equal states where that pays.
//! One with cycles becomes a graph if it fits, whose structure often gives the count without
//! visiting any path. The plan chooses between them.

pub(crate) mod lazy;
pub(super) mod listing;
pub(super) mod network;
pub(crate) mod tight;

use std::borrow::Borrow;

use num_bigint::BigUint;

use self::listing::Listing;
use self::tight::Tight;
use crate::graph::space::{Extent, Space};
use crate::plan::Method;
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Engines, Objective, SearchProblem, SolutionOf};
use crate::run::{Halt, MayHalt, Run, Standing};
use crate::strategy::backtrack::OnCycle;
use crate::strategy::learning;

/// Solutions as they are found. Nothing may be asked of it after a halt.
pub(crate) type Stream<'p, P> = Box<dyn Iterator<Item = Result<SolutionOf<P>, Halt>> + Send + 'p>;

/// A count of the solutions that are `best` by an objective, or of all.
pub(crate) struct Tally<'a> {
    pub(crate) best: Option<Objective>,
    pub(crate) run: &'a Run,
    pub(crate) standing: &'a Standing,
    /// At a halt, or where a method gives way to the next, there are at least so many.
    pub(crate) number: &'a mut BigUint,
}

/// Counts by a method whose engine is hot. Unless the method gives way to the next, it marks the
/// standing complete.
pub(crate) fn count<P: SearchProblem>(
    problem: &P,
    method: Method,
    Tally { best, run, standing, number }: Tally<'_>,
) -> MayHalt {
    let has_ended = match method {
        Method::Invariant => Ok(true),
        Method::Backtrack(_, effort) if const { P::ENGINES.contains(Engines::BACKTRACKING) } => {
            lazy::count(problem, best, effort.on_cycle, run, number)
        }
        Method::BacktrackFor(_, most) if const { P::ENGINES.contains(Engines::BACKTRACKING) } => {
            let mut work = || lazy::count(problem, best, OnCycle::Skip, run, number).map(drop);
            run.within(most, &mut work)
        }
        Method::SharedCount if const { P::ENGINES.contains(Engines::BACKTRACKING) } => {
            lazy::count(problem, best, OnCycle::Skip, run, number)
        }
        Method::BestGraph if const { P::ENGINES.contains(Engines::GRAPH.and(Engines::BEST_FIRST)) } =>
        {
            let (space, explored) = explore(&Tight::new(problem, run)?, usize::MAX, run);
            Ok(explored? && network::all(&space.graph, run, number).map(|()| true)?)
        }
        Method::Graph(most) if const { P::ENGINES.contains(Engines::GRAPH) } => {
            let (space, explored) = explore(problem, most, run);
            if !matches!(explored, Ok(true)) {
                if best.is_none() && space.graph.some_path().is_some() {
                    *number = std::mem::take(number).max(1_u8.into());
                }
                return explored.map(drop);
            }
            let greatest = P::Cost::GREATEST.key();
            let ending = match best {
                None => network::all(&space.graph, run, number),
                Some(_) => network::longest(&space.graph, greatest, run).map(|it| *number = it),
            };
            ending.map(|()| true)
        }
        _ => unreachable!("no plan for a count has this method"),
    };
    if !matches!(has_ended, Ok(false)) {
        standing.prove_complete();
    }
    has_ended.map(drop)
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
            return list_graph::<Tight<'p, P>>(Tight::new(problem, run)?, usize::MAX, None, run);
        }
        Method::Graph(most) => return list_graph::<P>(problem, most, best, run),
        _ => unreachable!("no plan for a listing has this method"),
    }))
}

/// Lists on a graph of up to `most` states. The only objective that comes here is the longest.
fn list_graph<'p, P: SearchProblem + 'p>(
    problem: impl Borrow<P> + Send + 'p,
    most: usize,
    best: Option<Objective>,
    run: &Run,
) -> Result<Option<Stream<'p, P>>, Halt> {
    let (space, explored) = explore(problem.borrow(), most, run);
    if !explored? {
        return Ok(None);
    }
    let mut listing = match best {
        Some(_) => Listing::longest(&space.graph, run)?,
        None => Listing::all(&space.graph.network, run)?,
    };
    Ok(Some(Box::new(std::iter::from_fn(move || {
        let path = listing.next(&space.graph.network).transpose()?;
        Some(path.and_then(|path| space.solution(problem.borrow(), path)))
    }))))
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
