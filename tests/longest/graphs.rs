//! Graphs to test on, and a plain enumeration of their paths.

use statewalk::graph::GraphProblem;
use statewalk::graph::petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use statewalk::graph::petgraph::visit::EdgeRef;
use statewalk::{Cost, Objective, Search, Solution};

pub(crate) type Problem<'a, C> = GraphProblem<&'a DiGraph<(), C>, C, fn(&C) -> C>;
pub(crate) type Step<C> = statewalk::graph::Step<NodeIndex, EdgeIndex, C>;

/// A start and the edges taken.
pub(crate) type Path = (NodeIndex, Vec<EdgeIndex>);

#[derive(Clone, Debug)]
pub(crate) struct Instance<C = u64> {
    pub(crate) graph: DiGraph<(), C>,
    pub(crate) starts: Vec<NodeIndex>,
    pub(crate) goals: Vec<NodeIndex>,
}

pub(crate) fn longest() -> Search {
    Search::new().objective(Objective::Longest).time_limit(None)
}

pub(crate) fn path<C: Cost>(solution: &Solution<NodeIndex, Step<C>, C>) -> Path {
    (*solution.start(), solution.actions().map(|step| step.edge()).collect())
}

impl<C: Cost> Instance<C> {
    pub(crate) fn new(
        arcs: impl IntoIterator<Item = (u32, u32, C)>,
        start: u32,
        goal: u32,
    ) -> Self {
        let mut graph = DiGraph::from_edges(arcs);
        while graph.node_count() <= start.max(goal) as usize {
            graph.add_node(());
        }
        Self { graph, starts: vec![start.into()], goals: vec![goal.into()] }
    }

    pub(crate) fn undirected(
        edges: impl IntoIterator<Item = (u32, u32, C)>,
        start: u32,
        goal: u32,
    ) -> Self {
        Self::new(
            edges.into_iter().flat_map(|(a, b, cost)| [(a, b, cost), (b, a, cost)]),
            start,
            goal,
        )
    }

    /// An open grid, from one corner to the opposite one.
    pub(crate) fn grid(width: u32, height: u32) -> Self {
        let cells = 0..width * height;
        let across =
            cells.clone().filter(|cell| cell % width > 0).map(|cell| (cell - 1, cell, C::ONE));
        let down = cells.skip(width as usize).map(|cell| (cell - width, cell, C::ONE));
        Self::undirected(across.chain(down), 0, width * height - 1)
    }

    pub(crate) fn with_free_ends(self) -> Self {
        let all: Vec<_> = self.graph.node_indices().collect();
        Self { starts: all.clone(), goals: all, ..self }
    }

    pub(crate) fn problem(&self) -> Problem<'_, C> {
        let problem = Problem::weighted(&self.graph, |&cost| cost).unwrap();
        problem.starting_at(self.starts.clone()).unwrap().ending_at(self.goals.clone()).unwrap()
    }

    /// The cost of a path, which must lead from a start to a goal and repeat no node.
    pub(crate) fn cost_of(&self, (start, edges): &Path) -> C {
        let (mut seen, mut here, mut cost) =
            (vec![false; self.graph.node_count()], *start, C::ZERO);
        assert!(self.starts.contains(start));
        for &edge in edges {
            let (from, to) = self.graph.edge_endpoints(edge).unwrap();
            seen[here.index()] = true;
            assert!(from == here && !seen[to.index()]);
            (here, cost) = (to, cost.checked_add(self.graph[edge]).unwrap());
        }
        assert!(self.goals.contains(&here));
        cost
    }

    /// Every path, by plain backtracking.
    pub(crate) fn paths(&self) -> Vec<Path> {
        let mut found = Vec::new();
        for &start in &self.starts {
            self.extend(&mut vec![start], &mut Vec::new(), &mut found);
        }
        found.sort();
        found.dedup();
        found
    }

    fn extend(
        &self,
        nodes: &mut Vec<NodeIndex>,
        edges: &mut Vec<EdgeIndex>,
        found: &mut Vec<Path>,
    ) {
        let here = nodes[nodes.len() - 1];
        if self.goals.contains(&here) {
            found.push((nodes[0], edges.clone()));
        }
        for edge in self.graph.edges(here) {
            if !nodes.contains(&edge.target()) {
                nodes.push(edge.target());
                edges.push(edge.id());
                self.extend(nodes, edges, found);
                nodes.pop();
                edges.pop();
            }
        }
    }
}

impl Instance {
    /// A small graph, directed, undirected or mixed, with loops, parallel edges and costs of zero.
    /// Edges join nearby nodes in some, which gives them many blocks and components.
    pub(crate) fn random(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let nodes = random.u32(1..15);
        let (reach, dearest) = (random.u32(2..=nodes.max(2)), [1, 2, 9][random.usize(..3)]);
        let both_ways = [0.0, 0.5, 1.0][random.usize(..3)];
        let mut arcs = vec![(nodes - 1, nodes - 1, 1)];
        for _ in 0..random.u32(nodes..=nodes + 10) {
            let a = random.u32(..nodes);
            let b = random.u32(a.saturating_sub(reach)..nodes.min(a + reach + 1));
            let cost = random.u64(u64::from(dearest == 1)..=dearest);
            arcs.push((a, b, cost));
            arcs.extend((random.f64() < both_ways).then_some((b, a, cost)));
        }
        let mut ends = || match random.u8(..4) {
            0 => (0..nodes).map(NodeIndex::from).collect(),
            some => (0..=some / 3).map(|_| random.u32(..nodes).into()).collect(),
        };
        Self { graph: DiGraph::from_edges(arcs), starts: ends(), goals: ends() }
    }
}
