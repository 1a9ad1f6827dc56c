//! A network prepared for bounds, local search, and branch and bound.

use std::cmp::Reverse;
use std::ops::Deref;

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
    links: Vec<Adjacency>,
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
        let both = (network.arcs().filter(|(tail, head, _)| tail != head))
            .flat_map(|(tail, head, arc)| [(tail, head, arc), (head, tail, arc)]);
        let (around, labels) = Network::from_arcs(nodes, both, meter)?;
        let (mut offsets, mut links, mut latest) = (vec![0], Vec::new(), vec![usize::MAX; nodes]);
        for node in network.nodes() {
            let first = links.len();
            lease.reserve(&mut links, around.arcs_from(node).len())?;
            for place in around.arcs_from(node) {
                meter.tick()?;
                let (neighbour, arc) = (around.head(place), labels[place as usize]);
                let link = &mut latest[neighbour as usize];
                if !(first..links.len()).contains(link) {
                    *link = links.len();
                    let (outward, inward, inward_cost, cost) = (NONE, NONE, 0, 0);
                    links.push(Adjacency { neighbour, outward, inward, inward_cost, cost });
                }
                links[*link].include(arc, network.head(arc) == node, keys);
            }
            links[first..].sort_unstable_by_key(|link| link.neighbour);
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
    pub(super) fn link_between(&self, node: u32, neighbour: u32) -> Option<&Adjacency> {
        let place = self.edges.successors(node).binary_search(&neighbour).ok()?;
        Some(&self.links(node)[place])
    }

    /// The heaviest arc from `tail` to `head`, of which there must be one.
    pub(super) fn arc_between(&self, tail: u32, head: u32) -> u32 {
        self.link_between(tail, head).expect("the ends of an arc are neighbours").outward
    }

    /// The heaviest arcs along a list of nodes.
    pub(super) fn arcs_along(&self, nodes: &[u32]) -> Vec<u32> {
        nodes.windows(2).map(|pair| self.arc_between(pair[0], pair[1])).collect()
    }

    /// The arcs from `node` to unvisited nodes, the most promising first: the sink last, the
    /// heaviest first, and among equals by Warnsdorff's rule, the fewest ways on first.
    pub(super) fn moves(&self, node: u32, visited: &[bool]) -> Vec<u32> {
        /// No more ways on than this are counted, or the time would be quadratic.
        const MOST_COUNTED: usize = 64;
        let open = |node, most| {
            let links = self.links(node).iter().take(most);
            links.filter(|link| link.outward != NONE && !visited[link.neighbour as usize])
        };
        let mut moves: Vec<_> = open(node, usize::MAX)
            .map(|&Adjacency { neighbour, outward, .. }| {
                let ways_on = open(neighbour, MOST_COUNTED).count();
                (neighbour == SINK, Reverse(self.cost(outward)), ways_on, outward)
            })
            .collect();
        moves.sort_unstable();
        moves.into_iter().map(|(.., arc)| arc).collect()
    }
}

impl Adjacency {
    fn include(&mut self, arc: u32, is_inward: bool, costs: &[u64]) {
        let cost = costs[arc as usize];
        let held = if is_inward { &mut self.inward } else { &mut self.outward };
        if costs.get(*held as usize).is_some_and(|&held| held >= cost) {
            return;
        }
        *held = arc;
        if is_inward {
            self.inward_cost = cost;
        }
        self.cost = self.cost.max(cost);
    }
}

fn two_colours(edges: &Network, meter: &mut Meter) -> Result<Option<Vec<bool>>, Halt> {
    let mut colours = vec![None; edges.node_count()];
    let mut stack = Vec::new();
    for root in edges.nodes().filter(|&node| node > SINK) {
        if colours[root as usize].is_none() {
            colours[root as usize] = Some(false);
            stack.push((root, false));
        }
        while let Some((node, colour)) = stack.pop() {
            meter.tick()?;
            for &next in edges.successors(node).iter().filter(|&&next| next > SINK) {
                match colours[next as usize].replace(!colour) {
                    None => stack.push((next, !colour)),
                    Some(other) if other == colour => return Ok(None),
                    Some(_) => {}
                }
            }
        }
    }
    Ok(Some(colours.into_iter().map(Option::unwrap_or_default).collect()))
}
