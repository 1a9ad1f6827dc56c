//! A problem's reachable space as a petgraph graph.

use petgraph::graph::{DiGraph, Edge, Node, NodeIndex};

use super::interner::{Interner, MOST_IDS, StateSet};
use crate::problem::SearchProblem;
use crate::run::{Error, Halt, HeapLease, Lease, Run, Stats, StopReason};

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
        let number = self.states.get_index_of(state)?;
        (number < self.graph.node_count()).then(|| NodeIndex::new(number))
    }

    pub(crate) fn explore<P>(problem: &P, run: &Run) -> Result<Self, Error>
    where
        P: SearchProblem<State = S, Action = A>,
    {
        let mut builder = Builder {
            problem,
            interner: Interner::hashed(problem, run),
            graph: DiGraph::new(),
            starts: Vec::new(),
            goals: Vec::new(),
            lease: run.lease(),
            heap: HeapLease::new(run),
        };
        let stopped_by = Halt::split(builder.sweep(run))?;
        let Builder { interner, graph, starts, goals, .. } = builder;
        Ok(Self {
            graph,
            states: interner.into_set(),
            starts,
            goals,
            stopped_by,
            stats: run.stats(),
        })
    }
}

struct Builder<'p, P: SearchProblem> {
    problem: &'p P,
    interner: Interner<'p, P>,
    graph: DiGraph<P::State, P::Action>,
    starts: Vec<NodeIndex>,
    goals: Vec<NodeIndex>,
    lease: Lease,
    heap: HeapLease,
}

impl<P: SearchProblem> Builder<'_, P> {
    fn sweep(&mut self, run: &Run) -> Result<(), Halt> {
        let mut meter = run.meter();
        for start in self.problem.starts() {
            meter.tick()?;
            let node = self.node(start)?;
            if node.index() == self.starts.len() {
                self.lease.reserve(&mut self.starts, 1)?;
                self.starts.push(node);
            }
        }
        let (mut moves, mut from) = (Vec::new(), NodeIndex::new(0));
        while let Some(state) = self.graph.node_weight(from) {
            meter.expand()?;
            self.problem.successors(state, |action, next| moves.push((action, next)));
            meter.generate(moves.len());
            for (action, next) in moves.drain(..) {
                let to = self.node(next)?;
                if self.graph.edge_count() == self.graph.capacity().1 {
                    let more = double::<Edge<P::Action>>(&mut self.lease, self.graph.edge_count())?;
                    self.graph.reserve_exact_edges(more);
                }
                self.graph.add_edge(from, to, action);
            }
            from = NodeIndex::new(from.index() + 1);
        }
        Ok(())
    }

    /// The state's node, which is added if it is new.
    fn node(&mut self, state: P::State) -> Result<NodeIndex, Halt> {
        let node = NodeIndex::new(self.interner.intern(state)?);
        if node.index() < self.graph.node_count() {
            return Ok(node);
        }
        if node.index() == self.graph.capacity().0 {
            let more = double::<Node<P::State>>(&mut self.lease, node.index())?;
            self.graph.reserve_exact_nodes(more);
        }
        let state = self.interner.state(node.index());
        self.heap.add(self.problem.heap_bytes(state));
        self.heap.commit()?;
        if self.problem.is_goal(state) {
            self.lease.reserve(&mut self.goals, 1)?;
            self.goals.push(node);
        }
        Ok(self.graph.add_node(state.clone()))
    }
}

/// Pays for doubling one of the graph's lists, which is full at `len`, and says by how many items.
fn double<T>(lease: &mut Lease, len: usize) -> Result<usize, Halt> {
    if len >= MOST_IDS {
        return Err(Halt::MEMORY);
    }
    let more = len.max(16);
    lease.grow((len + more) * size_of::<T>())?;
    lease.shrink(len * size_of::<T>());
    Ok(more)
}
