//! A small space with its states numbered.
//!
//! The pages run their searches on a replica of it, which can tell in what order its states were expanded.

use std::sync::Mutex;
use std::time::Duration;

use itertools::Itertools;
use petgraph::graph::{Edge, NodeIndex};

use crate::cli::instance::{Erased, Verdict, with_problem};
use crate::compare::{Amount, Summary};
use crate::graph::StateGraph;
use crate::problem::implicit::can_go_backward;
use crate::run::{TimeLimit, lock};
use crate::{Cost, DynAction, DynProblem, DynState, Predecessors, Search, SearchProblem, Store};

/// The most moves of a space that is copied.
const MOST_MOVES: usize = 20_000;
/// The most time that any search for a page may take.
const TIME: Duration = Duration::from_secs(2);

/// States are numbered breadth first, and a move is its place in `moves`.
pub(super) struct SmallSpace<'a> {
    original: Erased<'a>,
    whole: StateGraph<DynState<'a>, DynAction<'a>>,
    pub(super) starts: Vec<usize>,
    pub(super) goals: Vec<usize>,
    /// The state that each move leaves, and the one that it reaches.
    pub(super) moves: Vec<[usize; 2]>,
    /// The moves out of each state, and into it.
    links: Vec<[Vec<usize>; 2]>,
}

/// Which direction a search looks from a state: an index into its links.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Facing {
    Forward,
    Backward,
}

impl<'a> SmallSpace<'a> {
    /// `None` if the space is too large.
    pub(super) fn of(original: Erased<'a>, most_states: u64) -> Option<Self> {
        let search = Search::new().node_limit(most_states).memory_limit(64 << 20).time_limit(TIME);
        let whole = with_problem!(original, it => search.state_graph(it)).ok()?;
        let graph = whole.graph();
        if !whole.is_complete() || graph.node_count() == 0 || graph.edge_count() > MOST_MOVES {
            return None;
        }
        let ends = |edge: &Edge<_>| [edge.source().index(), edge.target().index()];
        let moves = graph.raw_edges().iter().map(ends).collect_vec();
        let mut links = vec![[Vec::new(), Vec::new()]; graph.node_count()];
        for (step, &[from, to]) in moves.iter().enumerate() {
            links[from][Facing::Forward as usize].push(step);
            links[to][Facing::Backward as usize].push(step);
        }
        let numbers = |nodes: &[NodeIndex]| nodes.iter().map(|node| node.index()).collect();
        let [starts, goals] = [whole.starts(), whole.goals()].map(numbers);
        Some(Self { original, whole, starts, goals, moves, links })
    }

    pub(super) fn states(&self) -> impl ExactSizeIterator<Item = &DynState<'a>> {
        self.whole.graph().raw_nodes().iter().map(|node| &node.weight)
    }

    /// The cost of each move, if they have any.
    pub(super) fn costs(&self) -> Option<Vec<Amount>> {
        with_problem!(self.original, it => Some(self.costs_in(it)?.into_iter().map(Amount::of).collect()))
    }

    fn costs_in<C: Cost>(&self, problem: &DynProblem<'a, C>) -> Option<Vec<C>> {
        let (graph, cost) = (self.whole.graph(), problem.step_cost()?);
        Some(graph.raw_edges().iter().map(|it| cost(&graph[it.source()], &it.weight)).collect())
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
        let mut depths = vec![usize::MAX; self.links.len()];
        self.starts.iter().for_each(|&start| depths[start] = 0);
        for &[from, to] in &self.moves {
            depths[to] = depths[to].min(depths[from].saturating_add(1));
        }
        depths
    }

    /// Searches a replica on one thread. `None` if the strategy does not apply.
    ///
    /// A replica may break ties in another way than its original, and a strategy that proves nothing
    /// then ends with another cost. So if it disagrees with a comparison's `row`, the solution is
    /// taken from a search of the original.
    pub(super) fn trace(&self, search: &Search, row: Option<&Verdict>) -> Option<Trace> {
        let is_brief = matches!(search.settings.time_limit, TimeLimit::After(it) if it < TIME);
        let search = if is_brief { search.clone() } else { search.clone().time_limit(TIME) };
        let mut trace = with_problem!(self.original, it => Replica::of(self, it).trace(&search))?;
        let agrees = |it: &Trace| {
            row.is_none_or(|row| (it.verdict.length, it.verdict.cost) == (row.length, row.cost))
        };
        if !agrees(&trace) {
            let number = |state: &_| Some(self.whole.node_of(state)?.index());
            match with_problem!(self.original, it => Trace::of(it, &search, &number)).filter(agrees)
            {
                Some(Trace { mut verdict, path, .. }) => {
                    verdict.stats = trace.verdict.stats;
                    (trace.verdict, trace.path) = (verdict, path);
                }
                None => trace.differs = true,
            }
        }
        Some(trace)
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

    fn of<'a, C: Cost>(
        problem: &DynProblem<'a, C>,
        search: &Search,
        number: &dyn Fn(&DynState<'a>) -> Option<usize>,
    ) -> Option<Self> {
        let outcome = search.solve(problem).ok()?;
        let states = outcome.solution().into_iter().flat_map(|it| it.states(problem));
        let path = states.map(|state| number(&state)).collect::<Option<_>>()?;
        let verdict = Summary::of(&outcome, |_| String::new(), Amount::of);
        Some(Self { verdict, expansions: Vec::new(), path, differs: false })
    }
}

struct Replica<'s, 'a, C> {
    space: &'s SmallSpace<'a>,
    original: &'s DynProblem<'a, C>,
    costs: Option<Vec<C>>,
    expansions: Mutex<Vec<(usize, Facing)>>,
}

impl<'s, 'a, C: Cost> Replica<'s, 'a, C> {
    fn of(space: &'s SmallSpace<'a>, original: &'s DynProblem<'a, C>) -> Self {
        Self { space, original, costs: space.costs_in(original), expansions: Mutex::default() }
    }

    fn trace(&self, search: &Search) -> Option<Trace> {
        // Through boxes, so that the engines are not compiled again for this type.
        let (boxed, codec) = DynProblem::<C>::opaque(self);
        let search = search.clone().threads(1).store(Store::Auto);
        let trace = Trace::of(&boxed, &search, &|state| Some(*codec.state(state)))?;
        // Some successors are listed once more, to follow the solution.
        let expanded = trace.verdict.stats.expanded().try_into().unwrap_or(usize::MAX);
        let expansions = lock(&self.expansions).iter().copied().take(expanded).collect();
        Some(Trace { expansions, ..trace })
    }

    /// A function of the original's states, as one of their numbers.
    fn numbered<T>(&self, of: impl Fn(&DynState<'a>) -> T) -> impl Fn(&usize) -> T {
        move |&state| of(&self.space.whole.graph()[NodeIndex::new(state)])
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

impl<C: Cost> SearchProblem for Replica<'_, '_, C> {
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
        self.original.heuristic().map(|of| self.numbered(of))
    }

    fn optimistic_bound(&self) -> Option<impl Fn(&usize) -> Option<C> + Sync> {
        self.original.optimistic_bound().map(|of| self.numbered(of))
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = usize>> {
        can_go_backward(self.original).then(|| self.space.goals.iter().copied())
    }

    // Not `is_reversible`, under which a backward expansion would look like a forward one.
    fn predecessors(&self) -> Option<impl Predecessors<usize, usize>> {
        can_go_backward(self.original).then_some(self)
    }

    fn is_acyclic(&self) -> bool {
        self.original.is_acyclic()
    }
}

impl<C: Cost> Predecessors<usize, usize> for Replica<'_, '_, C> {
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
        let erased = || Erased::Whole(DynProblem::opaque(&tree).0);
        assert!(SmallSpace::of(erased(), 14).is_none());
        let space = SmallSpace::of(erased(), 15).unwrap();
        assert!(space.moves.iter().map(|[_, to]| *to).eq(1..15));
        space.trace(&Search::new().strategy(strategy), None).unwrap()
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
