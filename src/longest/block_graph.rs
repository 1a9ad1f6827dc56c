//! A network prepared for bounds, local search, and branch and bound.

use std::cmp::Reverse;
use std::mem::replace;
use std::ops::Deref;

use super::structure::components::{both_ways, breadth_first};
use crate::graph::network::{NONE, Network, SINK, Weighted, id};
use crate::run::{Halt, Lease, Meter, Run};

/// The effort spent on one thread before others are started: a small search is over by then.
pub(super) const EFFORT_ALONE: u64 = 50_000;

/// The threads that so much effort is worth.
pub(super) fn threads_for(effort: u64, run: &Run) -> usize {
    if effort > EFFORT_ALONE { run.threads() } else { 1 }
}

/// The heaviest arcs between a node and one neighbour. No longest path needs the others.
#[derive(Clone, Copy)]
pub(super) struct Adjacency {
    pub(super) neighbour: u32,
    /// The arcs to and from the neighbour; `NONE` where there is none.
    pub(super) outward: u32,
    pub(super) inward: u32,
    /// The cost of `inward`, or zero, and the greater of the costs of the two.
    pub(super) inward_cost: u64,
    pub(super) cost: u64,
}

pub(crate) struct BlockGraph {
    weighted: Weighted,
    /// The network with its directions, loops and repeats removed. Its arcs number `links`, and
    /// each row is in order of neighbour.
    pub(super) edges: Network,
    pub(super) links: Vec<Adjacency>,
    /// Whether every arc between inner nodes has an opposite of the same cost.
    pub(super) is_undirected: bool,
    /// A colour for each node such that every edge between inner nodes joins both, if one exists.
    pub(super) colours: Option<Vec<bool>>,
    _lease: Lease,
}

impl Deref for BlockGraph {
    type Target = Weighted;

    #[inline]
    fn deref(&self) -> &Weighted {
        &self.weighted
    }
}

impl BlockGraph {
    pub(crate) fn new(weighted: Weighted, run: &Run, meter: &mut Meter) -> Result<Self, Halt> {
        let Weighted { network, keys, .. } = &weighted;
        let (nodes, arcs, mut lease) = (network.node_count(), network.arc_count(), run.lease());
        // The nodes' share covers the scratch space of a bound.
        lease.grow(20 * arcs + 60 * nodes)?;
        let (around, labels) = both_ways(network, meter)?;
        let (mut offsets, mut links, mut row) = (vec![0], Vec::new(), Vec::new());
        for node in network.nodes() {
            row.clear();
            row.extend(around.arcs_from(node).map(|it| (around.head(it), labels[it as usize])));
            meter.ticks(1 + row.len())?;
            row.sort_unstable();
            lease.reserve(&mut links, row.len())?;
            for parallel in row.chunk_by(|a, b| a.0 == b.0) {
                let heaviest_to = |head| {
                    let arcs = parallel.iter().map(|&(_, arc)| (arc, keys[arc as usize]));
                    let arcs = arcs.filter(|&(arc, _)| network.head(arc) == head);
                    arcs.min_by_key(|&(_, cost)| Reverse(cost)).unwrap_or((NONE, 0))
                };
                let (neighbour, (inward, inward_cost)) = (parallel[0].0, heaviest_to(node));
                let (outward, outward_cost) = heaviest_to(neighbour);
                let cost = inward_cost.max(outward_cost);
                links.push(Adjacency { neighbour, outward, inward, inward_cost, cost });
            }
            offsets.push(id(links.len()));
        }
        drop((around, labels));
        lease.shrink(12 * arcs);
        let edges = Network::from_rows(offsets, links.iter().map(|link| link.neighbour).collect());
        let is_undirected = (edges.arcs().filter(|&(tail, head, _)| tail.min(head) > SINK))
            .map(|(.., link)| &links[link as usize])
            .all(|link| link.inward != NONE && link.inward_cost == link.cost);
        let colours = two_colours(&edges, meter)?;
        Ok(Self { weighted, edges, links, is_undirected, colours, _lease: lease })
    }

    #[inline]
    pub(super) fn links(&self, node: u32) -> &[Adjacency] {
        let links = self.edges.arcs_from(node);
        &self.links[links.start as usize..links.end as usize]
    }

    #[inline]
    fn link_between(&self, node: u32, neighbour: u32) -> Option<&Adjacency> {
        let place = self.edges.successors(node).binary_search(&neighbour).ok()?;
        Some(&self.links(node)[place])
    }

    /// What a path gains by going from `tail` to `head`; minus infinity if it cannot. In an
    /// undirected block, either direction will do.
    #[inline]
    pub(super) fn gain(&self, tail: u32, head: u32) -> f64 {
        match self.link_between(tail, head) {
            Some(link) if self.is_undirected => self.arithmetic.to_f64(link.cost),
            Some(link) if link.outward != NONE => self.arithmetic.to_f64(self.cost(link.outward)),
            _ => f64::NEG_INFINITY,
        }
    }

    /// The heaviest arc from `tail` to `head`, of which there must be one.
    pub(super) fn arc_between(&self, tail: u32, head: u32) -> u32 {
        self.link_between(tail, head).expect("the ends of an arc are neighbours").outward
    }

    /// The heaviest arcs along a list of nodes.
    pub(super) fn arcs_along(&self, nodes: &[u32]) -> Vec<u32> {
        nodes.windows(2).map(|pair| self.arc_between(pair[0], pair[1])).collect()
    }
}

fn two_colours(edges: &Network, meter: &mut Meter) -> Result<Option<Vec<bool>>, Halt> {
    let mut colours = vec![false; edges.node_count()];
    let mut seen: Vec<_> = edges.nodes().map(|node| node <= SINK).collect();
    for root in edges.nodes() {
        if !replace(&mut seen[root as usize], true) {
            breadth_first(edges, vec![root], meter, |node, next, _| {
                let is_new = !replace(&mut seen[next as usize], true);
                colours[next as usize] |= is_new && !colours[node as usize];
                is_new
            })?;
        }
    }
    let differs = |(a, b, _): (u32, u32, u32)| colours[a as usize] != colours[b as usize];
    Ok(edges.arcs().filter(|&(a, b, _)| a.min(b) > SINK).all(differs).then_some(colours))
}
