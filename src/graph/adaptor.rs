//! Any petgraph graph as a problem.

use std::fmt::{self, Debug};
use std::hash::{BuildHasher, Hash};
use std::sync::OnceLock;

use petgraph::visit::{
    Data, EdgeRef, GraphBase, GraphProp, IntoEdges, IntoNodeIdentifiers, NodeIndexable,
};

use crate::problem::{Cost, Predecessors, Ranking, SearchProblem};
use crate::run::Error;

type StepOf<G, C> = Step<<G as GraphBase>::NodeId, <G as GraphBase>::EdgeId, C>;

/// A reference to a `Graph`, `StableGraph`, `GraphMap`, `MatrixGraph` or `Csr`, directed or not,
/// or any of petgraph's adaptors over one, as a problem.
///
/// States are nodes, and actions are [`Step`]s. A path may start and end at any node until
/// [`starting_at`](Self::starting_at) and [`ending_at`](Self::ending_at) say otherwise. The problem
/// has a ranking, can be searched backwards, and knows whether it is acyclic. Edges are tried in
/// the graph's own order, which for a `Graph` is newest first.
///
/// The [module's page](super) has an example.
#[derive(Clone)]
#[must_use]
pub struct GraphProblem<G: GraphBase, C, W, H = fn(&<G as GraphBase>::NodeId) -> C> {
    graph: G,
    weight: Option<W>,
    heuristic: Option<H>,
    /// `None` where any node will do, here and for the goals.
    starts: Option<Vec<G::NodeId>>,
    /// The goals, and whether the node of each index is one.
    goals: Option<(Vec<G::NodeId>, Vec<bool>)>,
    // These are worked out when an engine first asks.
    reversible: OnceLock<bool>,
    acyclic: OnceLock<bool>,
    incoming: OnceLock<Incoming<G::NodeId, G::EdgeId, C>>,
}

/// Where each node's incoming edges begin, and every edge with the node that it leaves, in order of
/// the node that it enters. `Csr` cannot list those itself.
type Incoming<N, E, C> = (Vec<usize>, Vec<(Step<N, E, C>, N)>);

impl<G: GraphBase<NodeId: Debug>, C, W, H> Debug for GraphProblem<G, C, W, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GraphProblem")
            .field("starts", &self.starts)
            .field("goals", &self.goals.as_ref().map(|(listed, _)| listed))
            .finish_non_exhaustive()
    }
}

impl<G: Data> GraphProblem<G, u64, fn(&G::EdgeWeight) -> u64> {
    /// The graph with a cost of one on every edge.
    pub fn new(graph: G) -> Self {
        Self::with_weight(graph, None)
    }
}

impl<G: GraphBase, C, W> GraphProblem<G, C, W> {
    fn with_weight(graph: G, weight: Option<W>) -> Self {
        let (heuristic, starts, goals, reversible, acyclic, incoming) = Default::default();
        Self { graph, weight, heuristic, starts, goals, reversible, acyclic, incoming }
    }

    /// Adds an estimate that is never more than the least cost from a node to a goal.
    pub fn with_heuristic<H: Fn(&G::NodeId) -> C>(self, heuristic: H) -> GraphProblem<G, C, W, H> {
        let Self { graph, weight, starts, goals, reversible, acyclic, incoming, .. } = self;
        let heuristic = Some(heuristic);
        GraphProblem { graph, weight, heuristic, starts, goals, reversible, acyclic, incoming }
    }
}

impl<G, C, W> GraphProblem<G, C, W>
where
    G: IntoEdges<NodeId: Debug>,
    C: Cost,
    W: Fn(&G::EdgeWeight) -> C,
{
    /// The graph with the cost that `weight` gives for each edge's weight.
    ///
    /// # Errors
    ///
    /// If any edge's cost is negative, infinite or NaN. All are checked here, since a search might
    /// return a wrong answer without ever seeing the edge.
    pub fn weighted(graph: G, weight: W) -> Result<Self, Error> {
        if let Some(edge) = graph.edge_references().find(|edge| !weight(edge.weight()).is_valid()) {
            let (from, to, cost) = (edge.source(), edge.target(), weight(edge.weight()));
            return Err(Error::InvalidProblem(format!(
                "the edge from {from:?} to {to:?} costs {cost}; it must be finite and not negative"
            )));
        }
        Ok(Self::with_weight(graph, Some(weight)))
    }
}

impl<G, C, W, H> GraphProblem<G, C, W, H>
where
    G: IntoNodeIdentifiers<NodeId: Eq + Hash + Debug> + NodeIndexable,
{
    /// Lets paths start only at these nodes.
    ///
    /// # Errors
    ///
    /// If one is not in the graph.
    pub fn starting_at(self, nodes: impl IntoIterator<Item = G::NodeId>) -> Result<Self, Error> {
        Ok(Self { starts: Some(self.known(nodes)?), acyclic: OnceLock::new(), ..self })
    }

    /// Lets paths end only at these nodes.
    ///
    /// # Errors
    ///
    /// If one is not in the graph.
    pub fn ending_at(self, nodes: impl IntoIterator<Item = G::NodeId>) -> Result<Self, Error> {
        let listed = self.known(nodes)?;
        let mut by_index = vec![false; self.graph.node_bound()];
        for &node in &listed {
            by_index[self.graph.to_index(node)] = true;
        }
        Ok(Self { goals: Some((listed, by_index)), ..self })
    }

    /// The nodes without repeats, if the graph has them all.
    fn known(&self, nodes: impl IntoIterator<Item = G::NodeId>) -> Result<Vec<G::NodeId>, Error> {
        let nodes: indexmap::IndexSet<_, foldhash::fast::RandomState> = nodes.into_iter().collect();
        let mut found = vec![false; nodes.len()];
        let places = self.graph.node_identifiers().filter_map(|node| nodes.get_index_of(&node));
        places.take(nodes.len()).for_each(|place| found[place] = true);
        if let Some(lost) = found.iter().position(|found| !found) {
            return Err(Error::InvalidProblem(format!("the graph has no node {:?}", nodes[lost])));
        }
        Ok(nodes.into_iter().collect())
    }

    fn listed_or_all(&self, listed: Option<&[G::NodeId]>) -> impl Iterator<Item = G::NodeId> {
        let all = listed.is_none().then(|| self.graph.node_identifiers());
        listed.into_iter().flatten().copied().chain(all.into_iter().flatten())
    }
}

impl<G, C, W, H> SearchProblem for GraphProblem<G, C, W, H>
where
    G: IntoEdges + IntoNodeIdentifiers + NodeIndexable + GraphProp + Sync,
    G::NodeId: Eq + Hash + Debug + Send + Sync,
    G::EdgeId: Send + Sync,
    C: Cost,
    W: Fn(&G::EdgeWeight) -> C + Sync,
    H: Fn(&G::NodeId) -> C + Sync,
{
    type State = G::NodeId;
    type Action = Step<G::NodeId, G::EdgeId, C>;
    type Cost = C;

    fn starts(&self) -> impl IntoIterator<Item = G::NodeId> {
        self.listed_or_all(self.starts.as_deref())
    }

    #[inline]
    fn successors(&self, &node: &G::NodeId, mut emit: impl FnMut(Self::Action, G::NodeId)) {
        for edge in self.graph.edges(node) {
            let cost = self.weight.as_ref().map_or(C::ONE, |weight| weight(edge.weight()));
            // `MatrixGraph` swaps the ends of an incoming edge, so that under `Reversed` the target
            // is the node itself.
            let target = if edge.target() == node { edge.source() } else { edge.target() };
            emit(Step { target, edge: edge.id(), cost }, target);
        }
    }

    #[inline]
    fn is_goal(&self, &node: &G::NodeId) -> bool {
        self.goals.as_ref().is_none_or(|(_, by_index)| by_index[self.graph.to_index(node)])
    }

    #[inline]
    fn step_cost(&self) -> Option<impl Fn(&G::NodeId, &Self::Action) -> C + Sync> {
        self.weight.is_some().then_some(|_: &G::NodeId, step: &Self::Action| step.cost)
    }

    #[inline]
    fn heuristic(&self) -> Option<impl Fn(&G::NodeId) -> C + Sync> {
        self.heuristic.as_ref()
    }

    #[inline]
    fn ranking(&self) -> Option<impl Ranking<G::NodeId>> {
        Some(NodeNumbers(self.graph))
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = G::NodeId>> {
        Some(self.listed_or_all(self.goals.as_ref().map(|(listed, _)| &listed[..])))
    }

    #[inline]
    fn is_reversible(&self) -> bool {
        // A filter may keep one direction of an undirected edge, and no trait tells of one. So each
        // move adds a random hash of itself, and takes away that of the move that undoes it.
        let has_every_opposite = || {
            let (hasher, mut balance) = (foldhash::quality::RandomState::default(), 0_u64);
            for node in self.graph.node_identifiers() {
                self.successors(&node, |step, next| {
                    let [out, back] = [(node, next), (next, node)]
                        .map(|ends| hasher.hash_one((ends, step.cost.key())));
                    balance = balance.wrapping_add(out).wrapping_sub(back);
                });
            }
            balance == 0
        };
        !self.graph.is_directed() && *self.reversible.get_or_init(has_every_opposite)
    }

    fn predecessors(&self) -> Option<impl Predecessors<G::NodeId, Self::Action>> {
        (!self.is_reversible()).then_some(Backwards(self))
    }

    #[inline]
    fn is_acyclic(&self) -> bool {
        *self.acyclic.get_or_init(|| !reaches_cycle(self, &NodeNumbers(self.graph)))
    }
}

/// Whether a path from a problem's starts can return to a state. It takes a byte for each rank, and
/// suits [`is_acyclic`](SearchProblem::is_acyclic) in a problem that holds its whole graph.
///
/// # Panics
///
/// If a state's rank is not below the ranking's size.
pub fn reaches_cycle<P: SearchProblem>(problem: &P, ranking: &impl Ranking<P::State>) -> bool {
    const OPEN: u8 = 1;
    const CLOSED: u8 = 2;
    // Depth first on an explicit stack, which petgraph's `is_cyclic_directed` is not.
    let (mut marks, mut stack) = (vec![0; ranking.size() as usize], Vec::new());
    for start in problem.starts() {
        stack.push((start, OPEN));
        while let Some((state, wanted)) = stack.pop() {
            let (mark, below) = (&mut marks[ranking.rank(&state) as usize], stack.len());
            match (*mark, wanted) {
                (OPEN, OPEN) => return true,
                (0, _) => problem.successors(&state, |_, next| stack.push((next, OPEN))),
                _ => *mark = CLOSED,
            }
            // A dead end goes unmarked, so that states with no moves touch no memory.
            if stack.len() > below {
                *mark = OPEN;
                stack.insert(below, (state, CLOSED));
            }
        }
    }
    false
}

struct NodeNumbers<G>(G);

impl<G: NodeIndexable + Sync> Ranking<G::NodeId> for NodeNumbers<G> {
    #[inline]
    fn size(&self) -> u64 {
        self.0.node_bound() as u64
    }
    #[inline]
    fn rank(&self, &node: &G::NodeId) -> u64 {
        self.0.to_index(node) as u64
    }
    #[inline]
    fn unrank(&self, rank: u64) -> G::NodeId {
        self.0.from_index(rank as usize)
    }
}

struct Backwards<'a, P>(&'a P);

impl<G, C, W, H> Backwards<'_, GraphProblem<G, C, W, H>>
where
    G: IntoNodeIdentifiers + NodeIndexable,
    GraphProblem<G, C, W, H>: SearchProblem<State = G::NodeId, Action = StepOf<G, C>>,
{
    /// Apart from `for_each`, which is compiled for each of its callers.
    fn incoming(&self) -> Incoming<G::NodeId, G::EdgeId, C> {
        let graph = self.0.graph;
        let (mut offsets, mut steps) = (vec![0; graph.node_bound() + 1], Vec::new());
        for from in graph.node_identifiers() {
            self.0.successors(&from, |step, to| {
                offsets[graph.to_index(to) + 1] += 1;
                steps.push((step, from));
            });
        }
        steps.sort_by_key(|(step, _)| graph.to_index(step.target));
        (1..offsets.len()).for_each(|index| offsets[index] += offsets[index - 1]);
        (offsets, steps)
    }
}

impl<G, C, W, H> Predecessors<G::NodeId, StepOf<G, C>> for Backwards<'_, GraphProblem<G, C, W, H>>
where
    G: IntoNodeIdentifiers + NodeIndexable,
    C: Copy,
    GraphProblem<G, C, W, H>: SearchProblem<State = G::NodeId, Action = StepOf<G, C>>,
{
    #[inline]
    fn for_each(&self, &node: &G::NodeId, mut emit: impl FnMut(StepOf<G, C>, G::NodeId)) {
        let (offsets, steps) = self.0.incoming.get_or_init(|| self.incoming());
        let index = self.0.graph.to_index(node);
        steps[offsets[index]..offsets[index + 1]].iter().for_each(|&(step, from)| emit(step, from));
    }
}

/// A move along one edge of a [`GraphProblem`]. Parallel edges are different steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Step<N, E, C> {
    target: N,
    edge: E,
    cost: C,
}

impl<N: Copy, E: Copy, C: Copy> Step<N, E, C> {
    /// The node moved to.
    pub fn target(&self) -> N {
        self.target
    }

    /// The edge taken.
    pub fn edge(&self) -> E {
        self.edge
    }

    /// What the edge costs.
    pub fn cost(&self) -> C {
        self.cost
    }
}
