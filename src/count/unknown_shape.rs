//! Lists the solutions of a problem that may have cycles.
//!
//! Backtracking gives the first solutions soonest, but among cycles it can spend exponential time
//! in a region that holds none. So at the first cycle the listing moves to a graph, if one fits.

use super::lazy;
use super::listing::Listing;
use crate::graph::space::Space;
use crate::problem::{SearchProblem, SolutionOf, moves};
use crate::run::{Halt, Run};
use crate::strategy::backtrack::{Found, OnCycle, Walk};

pub(super) fn list<'p, P: SearchProblem>(
    problem: &'p P,
    most_states: usize,
    run: &Run,
) -> impl Iterator<Item = Result<SolutionOf<P>, Halt>> + use<'p, P> {
    let walk = Walk::new(problem, None, OnCycle::GiveUp, run);
    let mut lister =
        Lister { problem, most_states, run: run.clone(), method: Method::BeforeCycle(walk, None) };
    std::iter::from_fn(move || lister.next().transpose())
}

struct Lister<'p, P: SearchProblem> {
    problem: &'p P,
    most_states: usize,
    run: Run,
    method: Method<'p, P>,
}

enum Method<'p, P: SearchProblem> {
    /// No cycle has been met. It holds the last solution listed.
    BeforeCycle(Walk<'p, P>, Option<SolutionOf<P>>),
    /// The graph did not fit.
    Walk(Walk<'p, P>),
    /// It holds the arcs of the last solution that the walk listed.
    Graph(Space<P::State>, Listing, Vec<u32>),
    Changing,
}

impl<P: SearchProblem> Lister<'_, P> {
    fn next(&mut self) -> Result<Option<SolutionOf<P>>, Halt> {
        loop {
            match &mut self.method {
                Method::BeforeCycle(walk, last) => match walk.next()? {
                    Found::Solution(solution) => return Ok(Some(last.insert(solution).clone())),
                    Found::Cycle => self.try_graph()?,
                    Found::End => return Ok(None),
                },
                Method::Walk(walk) => return lazy::next(walk).transpose(),
                Method::Graph(space, listing, listed) => {
                    let Some(path) = listing.next(&space.graph.network)? else { return Ok(None) };
                    // The walk went in the order of the arcs, with a path before its extensions.
                    if path[..path.len() - 1] > listed[..] {
                        return space.solution(self.problem, path).map(Some);
                    }
                }
                Method::Changing => return Ok(None),
            }
        }
    }

    fn try_graph(&mut self) -> Result<(), Halt> {
        let Method::BeforeCycle(walk, last) = std::mem::replace(&mut self.method, Method::Changing)
        else {
            return Ok(());
        };
        let most = self.most_states;
        self.method = match Space::explore(self.problem, &self.run, &|extent| extent.states <= most)
        {
            (space, Ok(true)) => {
                let listed = last.map_or(Vec::new(), |last| arcs(self.problem, &space, &last));
                let listing = Listing::all(&space.graph.network, &self.run)?;
                Method::Graph(space, listing, listed)
            }
            (_, Err(halt)) if !halt.is_memory() => return Err(halt),
            _ => Method::Walk(walk),
        };
        Ok(())
    }
}

/// A solution's arcs, from the source to its goal.
fn arcs<P: SearchProblem>(
    problem: &P,
    space: &Space<P::State>,
    solution: &SolutionOf<P>,
) -> Vec<u32> {
    let (network, mut state) = (&space.graph.network, solution.start().clone());
    let mut arcs = vec![space.starts.iter().take_while(|&start| *start != state).count() as u32];
    for action in solution.actions() {
        let (mut arc, mut is_found) =
            (network.arcs_from(network.head(arcs[arcs.len() - 1])).start, false);
        moves::actions(problem, &state, |other| {
            is_found |= other == action;
            arc += u32::from(!is_found);
        });
        arcs.push(arc);
        moves::play(problem, &mut state, &action);
    }
    arcs
}
