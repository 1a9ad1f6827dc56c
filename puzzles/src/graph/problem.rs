//! The paths between a graph's starts and its goals, as a problem.

use std::sync::OnceLock;

use statewalk::graph::reaches_cycle;
use statewalk::{Cost, Engines, Predecessors, Ranking, SearchProblem};

use super::adjacency::Adjacency;
use super::grid::{DIAGONAL, MazeCell};
use super::model::{EdgeStep, LoadedGraph};

/// With more goals than this, finding the nearest costs more than the estimate saves.
const MOST_TARGETS: usize = 16;

/// A graph and the ends of its paths: all of a problem that does not depend on the type of cost.
pub(super) struct Query<'a> {
    pub(super) graph: &'a LoadedGraph,
    /// Where either list is empty, any node will do.
    pub(super) starts: Vec<u32>,
    pub(super) goals: Vec<u32>,
    goal_bits: Vec<u64>,
    /// A grid's goals, if there are few enough for the heuristic, and the least cost of a move.
    targets: Vec<MazeCell>,
    least_cost: u64,
    incoming: OnceLock<Adjacency>,
    is_acyclic: OnceLock<bool>,
}

impl<'a> Query<'a> {
    pub(super) fn new(graph: &'a LoadedGraph, starts: Vec<u32>, goals: Vec<u32>) -> Self {
        let mut goal_bits = vec![0; graph.bound().div_ceil(64)];
        for &goal in &goals {
            goal_bits[goal as usize / 64] |= 1 << (goal % 64);
        }
        let grid = graph.grid.as_ref().filter(|_| goals.len() <= MOST_TARGETS);
        let targets = grid.iter().flat_map(|grid| goals.iter().map(|&it| grid.cell(it))).collect();
        let costs = grid.filter(|_| graph.report.weight.is_some());
        let least_cost = costs.and_then(|grid| grid.nodes().map(|it| grid.cost(it)).min());
        let (least_cost, (incoming, is_acyclic)) = (least_cost.unwrap_or(1), Default::default());
        Self { graph, starts, goals, goal_bits, targets, least_cost, incoming, is_acyclic }
    }

    pub(super) fn ends(&self) -> [&[u32]; 2] {
        [&self.starts, &self.goals]
    }

    fn listed_or_all<'s>(&'s self, listed: &'s [u32]) -> Box<dyn Iterator<Item = u32> + Send + 's> {
        if listed.is_empty() { self.graph.nodes() } else { Box::new(listed.iter().copied()) }
    }
}

impl Ranking<u32> for Query<'_> {
    #[inline]
    fn size(&self) -> u64 {
        self.graph.bound() as u64
    }
    #[inline]
    fn rank(&self, &node: &u32) -> u64 {
        node.into()
    }
    #[inline]
    fn unrank(&self, rank: u64) -> u32 {
        rank as u32
    }
}

impl Predecessors<u32, EdgeStep> for Query<'_> {
    #[inline]
    fn for_each(&self, &target: &u32, mut emit: impl FnMut(EdgeStep, u32)) {
        let mut emit = |arc, from| emit(EdgeStep { target, arc }, from);
        if let Some(grid) = &self.graph.grid {
            return grid.for_each_in(target, emit);
        }
        let incoming = self.incoming.get_or_init(|| self.graph.arcs.reversed());
        incoming.for_each_out(target, |arc, from| emit(incoming.weight(arc) as u32, from));
    }
}

pub(super) struct FileProblem<'a, F> {
    pub(super) query: Query<'a>,
    /// The cost that a stored weight stands for.
    pub(super) cost: F,
}

impl<C: Cost, F: Fn(u64) -> C + Sync> SearchProblem for FileProblem<'_, F> {
    type State = u32;
    type Action = EdgeStep;
    type Cost = C;

    const ENGINES: Engines = Engines::BREADTH_FIRST
        .and(Engines::BEST_FIRST)
        .and(Engines::GRAPH)
        .and(Engines::BACKTRACKING);

    fn starts(&self) -> impl IntoIterator<Item = u32> {
        self.query.listed_or_all(&self.query.starts)
    }

    #[inline]
    fn successors(&self, &node: &u32, mut emit: impl FnMut(EdgeStep, u32)) {
        self.query.graph.for_each_step(node, |step| emit(step, step.target));
    }

    #[inline]
    fn is_goal(&self, &node: &u32) -> bool {
        let Query { goals, goal_bits, .. } = &self.query;
        goals.is_empty() || goal_bits[node as usize / 64] >> (node % 64) & 1 == 1
    }

    #[inline]
    fn step_cost(&self) -> Option<impl Fn(&u32, &EdgeStep) -> C + Sync> {
        let graph = self.query.graph;
        let cost = |_: &u32, &step: &EdgeStep| (self.cost)(graph.weight(step));
        graph.report.weight.is_some().then_some(cost)
    }

    /// In a grid, the distance to the nearest goal as if there were no walls, at the least cost of a
    /// move.
    #[inline]
    fn heuristic(&self) -> Option<impl Fn(&u32) -> C + Sync> {
        let Query { graph, targets, least_cost, .. } = &self.query;
        let grid = graph.grid.as_ref().filter(|_| !targets.is_empty())?;
        let diagonal = if graph.report.weight.is_some() { DIAGONAL } else { 1.0 };
        Some(move |&node: &u32| {
            let [row, column] = grid.cell(node);
            // The bits of floats that are not negative are in the order of their values.
            let distance = |&[r, c]: &MazeCell| match (r.abs_diff(row), c.abs_diff(column)) {
                (a, b) if grid.has_diagonals => {
                    (a.abs_diff(b) as f64 + a.min(b) as f64 * diagonal).to_bits()
                }
                (a, b) => (a + b) as u64 * least_cost,
            };
            (self.cost)(targets.iter().map(distance).min().unwrap_or(0))
        })
    }

    #[inline]
    fn ranking(&self) -> Option<impl Ranking<u32>> {
        Some(&self.query)
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = u32>> {
        Some(self.query.listed_or_all(&self.query.goals))
    }

    #[inline]
    fn is_reversible(&self) -> bool {
        !self.query.graph.report.directed
    }

    fn predecessors(&self) -> Option<impl Predecessors<u32, EdgeStep>> {
        self.query.graph.report.directed.then_some(&self.query)
    }

    #[inline]
    fn is_acyclic(&self) -> bool {
        *self.query.is_acyclic.get_or_init(|| !reaches_cycle(self, &self.query))
    }
}
