//! A small problem copied into tables, with its states numbered.
//!
//! The pages run their searches on this copy. It can tell in what order its states were expanded.

use std::sync::Mutex;
use std::time::Duration;

use foldhash::HashMap;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use crate::cli::instance::{Erased, with_problem};
use crate::cli::verdict::Verdict;
use crate::compare::{Amount, Summary};
use crate::graph::StateGraph;
use crate::problem::implicit::can_go_backward;
use crate::problem::moves;
use crate::run::{TimeLimit, lock};
use crate::{Cost, DynProblem, DynState, Predecessors, Search, SearchProblem, Store};

/// The most moves of a space that is copied.
const MOST_MOVES: usize = 20_000;
/// The most time that any search for a page may take.
const TIME: Duration = Duration::from_secs(2);

/// States are numbered breadth first, and a move is its place in `moves`.
pub(super) struct SmallSpace {
    pub(super) starts: Vec<usize>,
    pub(super) goals: Vec<usize>,
    /// The state that each move leaves, and the one that it reaches.
    pub(super) moves: Vec<[usize; 2]>,
    /// The cost of each move, if they have any.
    pub(super) costs: Option<Vec<Amount>>,
    /// The moves out of each state, and into it.
    links: Vec<[Vec<usize>; 2]>,
}

/// Which direction a search looks from a state: an index into its links.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Facing {
    Forward,
    Backward,
}

impl SmallSpace {
    fn new(
        states: usize,
        moves: Vec<[usize; 2]>,
        costs: Option<Vec<Amount>>,
        [starts, goals]: [Vec<usize>; 2],
    ) -> Self {
        let mut links = vec![[Vec::new(), Vec::new()]; states];
        for (step, &[from, to]) in moves.iter().enumerate() {
            links[from][Facing::Forward as usize].push(step);
            links[to][Facing::Backward as usize].push(step);
        }
        Self { starts, goals, moves, costs, links }
    }

    pub(super) fn states(&self) -> usize {
        self.links.len()
    }

    /// Each move out of a state or into it, and the state at its other end.
    pub(super) fn neighbours(
        &self,
        state: usize,
        direction: Facing,
    ) -> impl Iterator<Item = (usize, usize)> {
        let links = self.links[state][direction as usize].iter();
        links.map(move |&step| (step, self.moves[step][1 - direction as usize]))
    }

    /// The fewest moves from a start to each state.
    pub(super) fn depths(&self) -> Vec<usize> {
        let mut depths = vec![usize::MAX; self.states()];
        self.starts.iter().for_each(|&start| depths[start] = 0);
        for &[from, to] in &self.moves {
            depths[to] = depths[to].min(depths[from].saturating_add(1));
        }
        depths
    }
}

/// One search of a replica.
pub(super) struct Trace {
    pub(super) verdict: Verdict,
    /// The first states expanded, in order.
    pub(super) expansions: Vec<(usize, Facing)>,
    /// The states of the solution, if there is one.
    pub(super) path: Vec<usize>,
    /// Whether the solution differs from the one that a comparison reports.
    pub(super) differs: bool,
}

impl Trace {
    /// The most expansions that are kept.
    pub(super) const LONGEST: usize = 3000;

    /// Makes the solution that of a comparison's row. A replica may break ties in another way than
    /// its original, and a strategy that proves nothing then ends with another cost.
    pub(super) fn follow(&mut self, row: &Verdict, again: impl FnOnce() -> Option<Self>) {
        let agrees = |it: &Self| (it.verdict.length, it.verdict.cost) == (row.length, row.cost);
        if agrees(self) {
            return;
        }
        match again().filter(agrees) {
            Some(Self { mut verdict, path, .. }) => {
                verdict.stats = self.verdict.stats;
                (self.verdict, self.path) = (verdict, path);
            }
            None => self.differs = true,
        }
    }
}

/// A [`Replica`], whatever its type of cost.
pub(super) trait Searchable {
    fn space(&self) -> &SmallSpace;
    /// Searches on one thread. `None` if the strategy does not apply.
    fn trace(&self, search: &Search) -> Option<Trace>;
}

/// The copy and the states that its numbers stand for, unless the space is too large.
pub(super) fn copy<'a>(
    erased: &Erased<'a>,
    most_states: u64,
) -> Option<(Box<dyn Searchable>, Vec<DynState<'a>>)> {
    with_problem!(erased, problem => {
        let (replica, states) = Replica::of(problem, most_states)?;
        Some((Box::new(replica), states))
    })
}

/// Searches the problem that these states were copied from. The trace has no expansions.
pub(super) fn solve_original<'a>(
    erased: &Erased<'a>,
    states: &[DynState<'a>],
    search: &Search,
) -> Option<Trace> {
    let numbers: HashMap<_, _> = states.iter().zip(0..).collect();
    let (verdict, path) = with_problem!(erased, problem => {
        let outcome = brief(search).solve(problem).ok()?;
        let states = outcome.solution().into_iter().flat_map(|it| it.states(problem));
        let path = states.map(|state| numbers.get(&state).copied()).collect::<Option<_>>()?;
        (Summary::of(&outcome).erase(|_| String::new()), path)
    });
    Some(Trace { verdict, expansions: Vec::new(), path, differs: false })
}

/// The same search, for no longer than a page may take.
fn brief(search: &Search) -> Search {
    match search.settings.time_limit {
        TimeLimit::After(limit) if limit < TIME => search.clone(),
        _ => search.clone().time_limit(TIME),
    }
}

struct Replica<C> {
    space: SmallSpace,
    costs: Option<Vec<C>>,
    heuristic: Option<Vec<C>>,
    optimistic_bound: Option<Vec<Option<C>>>,
    can_go_backward: bool,
    is_acyclic: bool,
    expansions: Mutex<Vec<(usize, Facing)>>,
}

impl<C: Cost> Replica<C> {
    fn of<P: SearchProblem<Cost = C>>(
        problem: &P,
        most_states: u64,
    ) -> Option<(Self, Vec<P::State>)> {
        let search = Search::new().node_limit(most_states).memory_limit(64 << 20).time_limit(TIME);
        let whole = search.state_graph(problem).ok().filter(StateGraph::is_complete)?;
        let numbers = |nodes: &[NodeIndex]| nodes.iter().map(|node| node.index()).collect();
        let ends = [whole.starts(), whole.goals()].map(numbers);
        let graph = whole.into_graph();
        if graph.node_count() == 0 || graph.edge_count() > MOST_MOVES {
            return None;
        }
        let edges = || graph.edge_references();
        let steps = edges().map(|edge| [edge.source().index(), edge.target().index()]).collect();
        let costs = edges().map(|edge| moves::cost(problem, &graph[edge.source()], edge.weight()));
        let costs: Option<Vec<C>> = problem.step_cost().map(|_| costs.collect());
        let amounts = costs.as_ref().map(|costs| costs.iter().copied().map(Amount::of).collect());
        let replica = Self {
            space: SmallSpace::new(graph.node_count(), steps, amounts, ends),
            costs,
            heuristic: problem.heuristic().map(|of| graph.node_weights().map(of).collect()),
            optimistic_bound: problem
                .optimistic_bound()
                .map(|of| graph.node_weights().map(of).collect()),
            can_go_backward: can_go_backward(problem),
            is_acyclic: problem.is_acyclic(),
            expansions: Mutex::default(),
        };
        Some((replica, graph.into_nodes_edges().0.into_iter().map(|node| node.weight).collect()))
    }

    fn expand(&self, state: usize, direction: Facing, mut emit: impl FnMut(usize, usize)) {
        let mut expansions = lock(&self.expansions);
        if expansions.len() < Trace::LONGEST {
            expansions.push((state, direction));
        }
        drop(expansions);
        self.space.neighbours(state, direction).for_each(|(step, other)| emit(step, other));
    }
}

impl<C: Cost> Searchable for Replica<C> {
    fn space(&self) -> &SmallSpace {
        &self.space
    }

    fn trace(&self, search: &Search) -> Option<Trace> {
        let search = brief(search).threads(1).store(Store::Auto);
        // Through boxes, so that the engines are not compiled again for this type.
        let (boxed, codec) = DynProblem::<C>::opaque(self);
        let outcome = search.solve(&boxed);
        let mut expansions = std::mem::take(&mut *lock(&self.expansions));
        let outcome = outcome.ok()?;
        // An engine lists some successors once more, to name the moves of its solution.
        expansions.truncate(outcome.stats().expanded().try_into().unwrap_or(usize::MAX));
        let path = outcome.solution().map(|solution| {
            let later = solution.actions().map(|step| self.space.moves[*codec.action(&step)][1]);
            std::iter::once(*codec.state(solution.start())).chain(later).collect()
        });
        let verdict = Summary::of(&outcome).erase(|start| codec.state(start).to_string());
        Some(Trace { verdict, expansions, path: path.unwrap_or_default(), differs: false })
    }
}

impl<C: Cost> SearchProblem for Replica<C> {
    type State = usize;
    type Action = usize;
    type Cost = C;

    fn starts(&self) -> impl IntoIterator<Item = usize> {
        self.space.starts.iter().copied()
    }

    fn successors(&self, &state: &usize, emit: impl FnMut(usize, usize)) {
        self.expand(state, Facing::Forward, emit);
    }

    fn is_goal(&self, state: &usize) -> bool {
        self.space.goals.binary_search(state).is_ok()
    }

    fn step_cost(&self) -> Option<impl Fn(&usize, &usize) -> C + Sync> {
        self.costs.as_ref().map(|costs| |_: &usize, &step: &usize| costs[step])
    }

    fn heuristic(&self) -> Option<impl Fn(&usize) -> C + Sync> {
        self.heuristic.as_ref().map(|table| |&state: &usize| table[state])
    }

    fn optimistic_bound(&self) -> Option<impl Fn(&usize) -> Option<C> + Sync> {
        self.optimistic_bound.as_ref().map(|table| |&state: &usize| table[state])
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = usize>> {
        self.can_go_backward.then(|| self.space.goals.iter().copied())
    }

    // Not `is_reversible`, under which a backward expansion would look like a forward one.
    fn predecessors(&self) -> Option<impl Predecessors<usize, usize>> {
        self.can_go_backward.then_some(self)
    }

    fn is_acyclic(&self) -> bool {
        self.is_acyclic
    }
}

impl<C: Cost> Predecessors<usize, usize> for Replica<C> {
    fn for_each(&self, &state: &usize, emit: impl FnMut(usize, usize)) {
        self.expand(state, Facing::Backward, emit);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Strategy, from_fn};

    /// Searches a binary tree of 15 states, numbered breadth first, for its last leaf.
    fn trace(strategy: Strategy) -> Trace {
        let children = |&n: &usize| (1..=2).map(move |k| (k, 2 * n + k)).filter(|it| it.1 < 15);
        let tree = from_fn(0, children, |&n| n == 14);
        assert!(Replica::of(&tree, 14).is_none());
        let (replica, states) = Replica::of(&tree, 15).unwrap();
        assert!(states.into_iter().eq(0..15));
        replica.trace(&Search::new().strategy(strategy)).unwrap()
    }

    fn order(trace: &Trace) -> Vec<usize> {
        trace.expansions.iter().map(|&(state, _)| state).collect()
    }

    #[test]
    fn a_trace_has_the_order_of_expansion() {
        let (bfs, dfs) = (trace(Strategy::Bfs), trace(Strategy::Dfs));
        assert_eq!(order(&bfs), [0, 1, 2, 3, 4, 5, 6]);
        assert_eq!(order(&dfs)[..6], [0, 1, 3, 7, 8, 4]);
        assert_eq!([bfs.path, dfs.path], [[0, 2, 6, 14]; 2]);
    }
}
