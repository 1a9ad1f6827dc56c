//! The best path known through a stage, when it counts as proved, and first paths in linear time.

use std::cmp::Reverse;

use itertools::Itertools;

use super::block_graph::BlockGraph;
use crate::graph::network::{Arithmetic, NONE, SINK, SOURCE, Weighted};
use crate::problem::cost::TOLERANCE;
use crate::run::{Halt, Meter, Run};

/// The best path known through a stage, and a cost that no path there beats.
pub(super) struct Incumbent {
    pub(super) arcs: Vec<u32>,
    pub(super) cost: u64,
    pub(super) bound: u64,
    arithmetic: Arithmetic,
}

impl Incumbent {
    /// Without a `bound`, the path is known to be longest.
    pub(super) fn new(arcs: Vec<u32>, graph: &Weighted, bound: Option<u64>) -> Self {
        let cost = graph.total(&arcs);
        Self { arcs, cost, bound: bound.unwrap_or(cost), arithmetic: graph.arithmetic }
    }

    /// Keeps a path if it is longer.
    pub(super) fn offer(&mut self, graph: &BlockGraph, arcs: Vec<u32>) {
        let cost = graph.total(&arcs);
        if cost > self.cost {
            (self.arcs, self.cost) = (arcs, cost);
        }
    }

    /// Notes that no path which beats this one costs more than `bound`.
    pub(super) fn prove_bound(&mut self, bound: u64) {
        self.bound = self.bound.min(bound).max(self.cost);
    }

    pub(super) fn is_proved(&self) -> bool {
        self.cost_to_beat() >= self.bound
    }

    /// The cost, with its [`rounding`](Self::rounding).
    pub(super) fn cost_to_beat(&self) -> u64 {
        let margin = self.arithmetic.to_f64(self.cost) * self.rounding();
        self.arithmetic.add(self.cost, self.arithmetic.floor(margin))
    }

    /// The share by which the order of adding can move this path's cost, up to the tolerance for
    /// ties. A bound adds the same decimals in another order, so it may never come any closer.
    pub(super) fn rounding(&self) -> f64 {
        match self.arithmetic {
            Arithmetic::Integer => 0.0,
            Arithmetic::Decimal => (self.arcs.len() as f64 * f64::EPSILON).min(TOLERANCE),
        }
    }
}

/// A path and a bound for a whole network, if it has a path, in next to no memory: the deepest way
/// to the sink in a plain depth-first tree, and the sum of each node's heaviest arc out. They are
/// what is left if a limit is reached while a large graph is still being cut into stages.
pub(super) fn rough_path(
    graph: &Weighted,
    run: &Run,
    meter: &mut Meter,
) -> Result<Option<Incumbent>, Halt> {
    let (network, mut lease) = (&graph.network, run.lease());
    lease.grow(20 * network.node_count())?;
    let mut arrivals = vec![NONE; network.node_count()];
    let (mut stack, mut deepest, mut bound) = (vec![network.arcs_from(SOURCE)], 0, 0);
    let heaviest = |node| network.arcs_from(node).map(|arc| graph.cost(arc)).max().unwrap_or(0);
    // A path ends at the only goal, so the tree must not pass through it.
    let mut last_arcs = network.arcs().filter(|&(_, head, _)| head == SINK);
    let mut end = SINK;
    if let (Some((goal, _, arc)), None) = (last_arcs.next(), last_arcs.next())
        && goal != SOURCE
    {
        (end, arrivals[SINK as usize], bound) = (goal, arc, graph.cost(arc));
    }
    while let Some(arcs) = stack.last_mut() {
        meter.tick()?;
        let Some(arc) = arcs.next() else {
            stack.pop();
            continue;
        };
        let next = network.head(arc);
        if next == end && stack.len() > deepest {
            (arrivals[end as usize], deepest) = (arc, stack.len());
        } else if next != end && arrivals[next as usize] == NONE {
            arrivals[next as usize] = arc;
            bound = graph.arithmetic.add(bound, heaviest(next));
            stack.push(network.arcs_from(next));
        }
    }
    let arrival = |node: u32| Some(arrivals[node as usize]).filter(|&arc| arc != NONE);
    let mut path =
        std::iter::successors(arrival(SINK), |&arc| arrival(network.tail(arc))).collect_vec();
    path.reverse();
    Ok((deepest > 0)
        .then(|| Incumbent::new(path, graph, Some(graph.arithmetic.add(bound, heaviest(SOURCE))))))
}

/// A fairly long path through a stage, from source to sink: the better of two depth-first searches.
///
/// One search is greedy. It fills a grid, but in a maze it may reach the sink early, and
/// nothing that it finds after that is of use. The other keeps as far from the sink as it can.
pub(super) fn first_path(graph: &BlockGraph, meter: &mut Meter) -> Result<Vec<u32>, Halt> {
    let distances = distances(graph, meter)?;
    let greedy = depth_first(graph, &|_| 0, meter)?;
    let far = depth_first(graph, &|node| distances[node as usize], meter)?;
    Ok(if far.0 > greedy.0 { far.1 } else { greedy.1 })
}

/// The fewest arcs from each node to the sink.
fn distances(graph: &BlockGraph, meter: &mut Meter) -> Result<Vec<u32>, Halt> {
    let mut distances = vec![NONE; graph.network.node_count()];
    distances[SINK as usize] = 0;
    let mut queue = std::collections::VecDeque::from([SINK]);
    while let Some(node) = queue.pop_front() {
        for link in graph.links(node) {
            meter.tick()?;
            if link.inward != NONE && distances[link.neighbour as usize] == NONE {
                distances[link.neighbour as usize] = distances[node as usize] + 1;
                queue.push_back(link.neighbour);
            }
        }
    }
    Ok(distances)
}

/// The cost and arcs of the best path in one depth-first tree, which takes the neighbours with the
/// highest `priority` first.
fn depth_first(
    graph: &BlockGraph,
    priority: &dyn Fn(u32) -> u32,
    meter: &mut Meter,
) -> Result<(f64, Vec<u32>), Halt> {
    let network = &graph.network;
    let mut visited = vec![false; network.node_count()];
    // The node before each, and the arc from there.
    let mut arrivals = vec![(NONE, NONE); visited.len()];
    let (mut stack, mut longest) = (vec![(SOURCE, (NONE, NONE), 0.0)], -1.0);
    while let Some((node, arrival, length)) = stack.pop() {
        if node == SINK && length > longest {
            (arrivals[SINK as usize], longest) = (arrival, length);
        }
        if node == SINK || std::mem::replace(&mut visited[node as usize], true) {
            continue;
        }
        arrivals[node as usize] = arrival;
        let mut moves: Vec<_> = (graph.moves(node, &visited).into_iter().zip(0_u32..))
            .map(|(arc, rank)| Reverse((Reverse(priority(network.head(arc))), rank, arc)))
            .collect();
        moves.sort_unstable();
        for Reverse((.., arc)) in moves {
            meter.tick()?;
            let length = length + graph.arithmetic.to_f64(graph.cost(arc));
            stack.push((network.head(arc), (node, arc), length));
        }
    }
    let before = |&(tail, _): &(u32, u32)| (tail != SOURCE).then(|| arrivals[tail as usize]);
    let backwards = std::iter::successors(Some(arrivals[SINK as usize]), before);
    let mut path = backwards.map(|(_, arc)| arc).collect_vec();
    path.reverse();
    Ok((longest, path))
}
