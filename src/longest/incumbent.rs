//! The best path known through a stage, when it counts as proved, and first paths in linear time.

use std::cmp::Reverse;
use std::iter::successors;

use itertools::Itertools;

use super::block_graph::BlockGraph;
use super::structure::components::breadth_first;
use crate::graph::network::{Arithmetic, NONE, Network, SINK, SOURCE, Weighted};
use crate::problem::cost::TOLERANCE;
use crate::run::{Halt, Meter};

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

    /// Whether the cost, with its [`rounding`](Self::rounding), meets the bound.
    pub(super) fn is_proved(&self) -> bool {
        let margin = self.arithmetic.to_f64(self.cost) * self.rounding();
        self.arithmetic.add(self.cost, self.arithmetic.floor(margin)) >= self.bound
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
pub(super) fn rough_path(graph: &Weighted, meter: &mut Meter) -> Result<Option<Incumbent>, Halt> {
    let (network, mut lease) = (&graph.network, meter.run().lease());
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
    let bound = graph.arithmetic.add(bound, heaviest(SOURCE));
    Ok((deepest > 0).then(|| Incumbent::new(to_sink(network, &arrivals), graph, Some(bound))))
}

/// The path that ends at the sink, in a tree that has the arc into each node.
fn to_sink(network: &Network, arrivals: &[u32]) -> Vec<u32> {
    let arrival = |node: u32| Some(arrivals[node as usize]).filter(|&arc| arc != NONE);
    let mut path = successors(arrival(SINK), |&arc| arrival(network.tail(arc))).collect_vec();
    path.reverse();
    path
}

/// A fairly long path through a stage, from source to sink: the better of two depth-first searches.
///
/// One search is greedy. It fills a grid, but in a maze it may reach the sink early, and
/// nothing that it finds after that is of use. The other keeps as far from the sink as it can.
pub(super) fn first_path(graph: &BlockGraph, meter: &mut Meter) -> Result<Vec<u32>, Halt> {
    let mut distances = vec![NONE; graph.network.node_count()];
    distances[SINK as usize] = 0;
    breadth_first(&graph.edges, vec![SINK], meter, |node, next, link| {
        let is_new = graph.links[link as usize].inward != NONE && distances[next as usize] == NONE;
        if is_new {
            distances[next as usize] = distances[node as usize] + 1;
        }
        is_new
    })?;
    let greedy = depth_first(graph, &|_| 0, meter)?;
    let far = depth_first(graph, &|node| distances[node as usize], meter)?;
    Ok(if graph.total(&far) > graph.total(&greedy) { far } else { greedy })
}

/// No more ways on from a node than this are counted, or the time would be quadratic.
const MOST_COUNTED: usize = 64;

/// The best path in one depth-first tree. It takes the neighbour of the highest `priority` first,
/// then the sink last, the heaviest arc first, and by Warnsdorff's rule the fewest ways on first.
fn depth_first(
    graph: &BlockGraph,
    priority: &dyn Fn(u32) -> u32,
    meter: &mut Meter,
) -> Result<Vec<u32>, Halt> {
    let mut arrivals = vec![NONE; graph.network.node_count()];
    let (mut stack, mut longest) = (vec![(SOURCE, NONE, 0)], None);
    while let Some((node, arrival, length)) = stack.pop() {
        if node == SINK && Some(length) > longest {
            (arrivals[SINK as usize], longest) = (arrival, Some(length));
        }
        if node == SINK || arrivals[node as usize] != NONE {
            continue;
        }
        arrivals[node as usize] = arrival;
        let open = |node, most| {
            let links = graph.links(node).iter().take(most).filter(|link| link.outward != NONE);
            links.filter(|link| link.neighbour == SINK || arrivals[link.neighbour as usize] == NONE)
        };
        let moves = open(node, usize::MAX).map(|link| {
            let (next, arc) = (link.neighbour, link.outward);
            let ways_on = open(next, MOST_COUNTED).count();
            (priority(next), next != SINK, graph.cost(arc), Reverse((ways_on, arc)))
        });
        for (.., cost, Reverse((_, arc))) in moves.sorted_unstable() {
            meter.tick()?;
            stack.push((graph.network.head(arc), arc, graph.arithmetic.add(length, cost)));
        }
    }
    Ok(to_sink(&graph.network, &arrivals))
}
