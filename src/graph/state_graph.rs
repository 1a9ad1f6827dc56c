//! A problem's reachable space as a petgraph graph.

use petgraph::graph::{DiGraph, Edge, Node, NodeIndex};

use super::interner::{StateSet, double, reserve};
use crate::problem::SearchProblem;
use crate::run::{Error, Halt, Lease, MayHalt, Run, Stats, StopReason, Unstored, footprint};

/// The states that a problem can reach and the actions between them, from
/// [`Search::state_graph`](crate::Search::state_graph).
///
/// Nodes are numbered breadth first from the starts, and edges in the order of `successors`.
#[derive(Clone, Debug)]
pub struct StateGraph<S, A> {
    graph: DiGraph<S, A>,
    states: StateSet<S>,
    starts: Vec<NodeIndex>,
    goals: Vec<NodeIndex>,
    stopped_by: Option<StopReason>,
    stats: Stats,
}

impl<S, A> StateGraph<S, A> {
    /// The graph: a state on each node, and an action on each edge.
    #[must_use]
    pub fn graph(&self) -> &DiGraph<S, A> {
        &self.graph
    }

    /// The graph, by value.
    #[must_use]
    pub fn into_graph(self) -> DiGraph<S, A> {
        self.graph
    }

    /// The nodes where a path may begin.
    #[must_use]
    pub fn starts(&self) -> &[NodeIndex] {
        &self.starts
    }

    /// The nodes where a path may end.
    #[must_use]
    pub fn goals(&self) -> &[NodeIndex] {
        &self.goals
    }

    /// Whether this is the whole space. If not, the last nodes lack their edges.
    #[must_use]
    pub fn is_complete(&self) -> bool {
        self.stopped_by.is_none()
    }

    /// The limit that cut the graph short, if one did.
    #[must_use]
    pub fn stopped_by(&self) -> Option<StopReason> {
        self.stopped_by
    }

    /// The work done.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.stats
    }
}

impl<S: Clone + Eq + std::hash::Hash, A> StateGraph<S, A> {
    /// The node that holds a state.
    #[must_use]
    pub fn node_of(&self, state: &S) -> Option<NodeIndex> {
        self.states.get_index_of(state).map(NodeIndex::new)
    }

    pub(crate) fn explore<P>(problem: &P, run: &Run) -> Result<Self, Error>
    where
        P: SearchProblem<State = S, Action = A>,
    {
        let (graph, states, starts, goals, stopped_by) = Default::default();
        let mut space = Self { graph, states, starts, goals, stopped_by, stats: run.stats() };
        space.stopped_by = Halt::split(space.fill(problem, run))?;
        space.stats = run.stats();
        Ok(space)
    }

    fn fill<P>(&mut self, problem: &P, run: &Run) -> MayHalt
    where
        P: SearchProblem<State = S, Action = A>,
    {
        let (mut meter, lease) = (run.meter(), &mut run.batched_lease());
        for start in problem.starts() {
            meter.tick()?;
            if !self.states.contains(&start) {
                lease.reserve(&mut self.starts, 1)?;
                let node = self.node_for(problem, start, lease)?;
                self.starts.push(node);
            }
        }
        let (mut moves, mut from) = (Vec::new(), 0);
        while let Some(state) = self.states.get_index(from) {
            meter.expand()?;
            let mut unstored = Unstored::default();
            problem.successors(state, |action, next| {
                if unstored.admits(problem.heap_bytes(&next), run) {
                    moves.push((action, next));
                }
            });
            unstored.is_large()?;
            meter.generate(moves.len());
            for (action, next) in moves.drain(..) {
                let (to, edges) = (self.node_for(problem, next, lease)?, self.graph.edge_count());
                if edges == self.graph.capacity().1 {
                    self.graph.reserve_exact_edges(double(lease, edges, size_of::<Edge<A>>())?);
                }
                self.graph.add_edge(NodeIndex::new(from), to, action);
            }
            from += 1;
        }
        Ok(())
    }

    /// The node of a state, which is added if it is new.
    fn node_for<P>(&mut self, problem: &P, state: S, lease: &mut Lease) -> Result<NodeIndex, Halt>
    where
        P: SearchProblem<State = S>,
    {
        if let Some(node) = self.node_of(&state) {
            return Ok(node);
        }
        let node = NodeIndex::new(self.graph.node_count());
        if node.index() == self.graph.capacity().0 {
            self.graph.reserve_exact_nodes(double(lease, node.index(), size_of::<Node<S>>())?);
        }
        lease.grow(2 * footprint(problem.heap_bytes(&state)))?;
        reserve(&mut self.states, lease)?;
        if problem.is_goal(&state) {
            lease.reserve(&mut self.goals, 1)?;
            self.goals.push(node);
        }
        self.states.insert(state.clone());
        Ok(self.graph.add_node(state))
    }
}
