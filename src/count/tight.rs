//! The shortest solutions of a problem, as all the solutions of another.
//!
//! A move is *tight* if it reaches its state at that state's least cost. The shortest solutions
//! are the paths of tight moves to the nearest goals. Only states that the heuristic cannot rule
//! out are ever held, so this reaches as far as A\* does.

use super::listing::Listing;
use crate::graph::network::{Network, SINK, SOURCE};
use crate::longest::structure::components::topological_order;
use crate::longest::structure::stages::stages;
use crate::problem::cost::sealed::Sealed;
use crate::problem::cost::ties;
use crate::problem::implicit::View;
use crate::problem::{Cost, SearchProblem, moves};
use crate::run::{Error, Halt, MayHalt, Run};
use crate::strategy::best_first::{self, BestFirst, Order, SpareTree};

pub(crate) struct Tight<'p, P: SearchProblem> {
    problem: &'p P,
    /// Every state of a shortest solution is closed, at its least cost.
    pub(crate) search: BestFirst<View<'p, P>>,
    optimum: Option<P::Cost>,
}

impl<'p, P: SearchProblem> Tight<'p, P> {
    /// A\*, which goes on past the first goal until no state can tie with it.
    pub(crate) fn new(problem: &'p P, run: &Run) -> Result<Self, Halt> {
        let view = View::new(problem);
        let mut search = best_first::begin(view, Order::Total, run, SpareTree::default())?;
        let (mut optimum, costs_one) = (None, problem.step_cost().is_none());
        let ceiling = run.settings().ceiling::<P::Cost>(costs_one);
        loop {
            let front = match search.front() {
                Err(Halt::Failed(it)) if *it == Error::CostOverflow && optimum.is_some() => None,
                front => front?,
            };
            let Some(front) = front.map(P::Cost::from_key) else { break };
            if optimum.is_some_and(|optimum| front > optimum && !ties(front, optimum)) {
                break;
            }
            let Some(number) = search.close_next()? else { continue };
            if let Some((most, limit)) = ceiling
                && front.key() > most
                && optimum.is_none()
            {
                return Err(Halt::Stopped(limit));
            }
            let cost = search.tree.cost(number);
            if problem.is_goal(search.tree.state(number)) && optimum.is_none_or(|old| cost < old) {
                optimum = Some(cost);
            }
            search.expand(number)?;
        }
        search.meter.flush();
        Ok(Self { problem, search, optimum })
    }

    /// Marks, by their numbers in the search, the states that lie on a shortest solution.
    pub(crate) fn mark_best(&self, run: &Run, members: &mut Vec<bool>) -> MayHalt {
        let (mut lease, mut meter) = (run.lease(), run.meter());
        let (tree, mut arcs) = (&self.search.tree, Vec::new());
        lease.grow(24 * tree.len())?;
        *members = vec![false; tree.len()];
        let node = |state: &P::State| self.search.find(state).map_or(SINK, |number| number + 2);
        let mut ends: Vec<_> =
            self.starts().into_iter().map(|start| (SOURCE, node(&start))).collect();
        for number in 0..=tree.len() as u32 {
            meter.tick()?;
            lease.reserve(&mut arcs, ends.len())?;
            arcs.append(&mut ends);
            if (number as usize) < tree.len() {
                self.successors(tree.state(number), |_, next| ends.push((number + 2, node(&next))));
                ends.extend(self.is_goal(tree.state(number)).then_some((number + 2, SINK)));
            }
        }
        mark_on_paths(&arcs, run, members)
    }

    fn least_cost(&self, state: &P::State) -> Option<P::Cost> {
        Some(self.search.tree.cost(self.search.find_closed(state)?))
    }
}

impl<P: SearchProblem> SearchProblem for Tight<'_, P> {
    type State = P::State;
    type Action = P::Action;
    type Cost = P::Cost;

    fn starts(&self) -> impl IntoIterator<Item = P::State> {
        self.optimum.map(|_| self.problem.starts()).into_iter().flatten()
    }

    fn successors(&self, state: &P::State, mut emit: impl FnMut(P::Action, P::State)) {
        let Some(here) = self.least_cost(state) else { return };
        self.problem.successors(state, |action, next| {
            let through_here = here.checked_add(moves::cost(self.problem, state, &action));
            if through_here.zip(self.least_cost(&next)).is_some_and(|(a, b)| ties(a, b)) {
                emit(action, next);
            }
        });
    }

    fn is_goal(&self, state: &P::State) -> bool {
        self.problem.is_goal(state)
            && self.least_cost(state).zip(self.optimum).is_some_and(|(a, b)| ties(a, b))
    }

    fn step_cost(&self) -> Option<impl Fn(&P::State, &P::Action) -> P::Cost + Sync> {
        self.problem.step_cost()
    }

    fn ranking(&self) -> Option<impl crate::Ranking<P::State>> {
        self.problem.ranking()
    }

    fn heap_bytes(&self, state: &P::State) -> usize {
        self.problem.heap_bytes(state)
    }
}

/// Sets the place in `marks` of each node that some path from source to sink passes through. The
/// first place is that of the node after the sink. At a halt it has set no others.
///
/// In an acyclic stage every node is on a path. Elsewhere the question is NP-hard, and paths are
/// listed until each node has been seen.
fn mark_on_paths(arcs: &[(u32, u32)], run: &Run, marks: &mut [bool]) -> MayHalt {
    let (meter, mut lease) = (&mut run.meter(), run.lease());
    lease.grow(8 * arcs.len())?;
    let labelled = arcs.iter().map(|&(tail, head)| (tail, head, 0));
    let (whole, _) = Network::from_arcs(marks.len() + 2, labelled, meter)?;
    for stage in stages(&whole, meter, &mut lease)? {
        let mut mark = |arc: u32| {
            let head = whole.head(stage.origins[arc as usize]);
            if head != SINK {
                marks[head as usize - 2] = true;
            }
        };
        if topological_order(&stage.network, meter)?.is_some() {
            stage.network.arcs().for_each(|(.., arc)| mark(arc));
            continue;
        }
        let mut listing = Listing::all(&stage.network, run)?;
        let mut is_seen = vec![false; stage.network.node_count()];
        // No arc enters the source.
        let mut unseen = is_seen.len() - 1;
        while unseen > 0
            && let Some(path) = listing.next(&stage.network)?
        {
            for &arc in path {
                if !std::mem::replace(&mut is_seen[stage.network.head(arc) as usize], true) {
                    mark(arc);
                    unseen -= 1;
                }
            }
        }
    }
    Ok(())
}
