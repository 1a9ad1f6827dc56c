//! A network prepared for the methods that walk it: bounds, windows, and branch and bound.

use std::cmp::Reverse;

use crate::graph::network::{NONE, Network, SINK, id};
use crate::problem::Cost;
use crate::run::{Halt, Lease, Meter, Run};

/// The heaviest arcs between a node and one neighbour. No longest path needs the others.
#[derive(Clone, Copy)]
pub(super) struct Link<C> {
    pub(super) neighbour: u32,
    /// The arcs to and from the neighbour; `NONE` where there is none.
    pub(super) outward: u32,
    pub(super) inward: u32,
    /// The cost of `inward`, or zero, and the greater of the costs of the two.
    pub(super) inward_cost: C,
    pub(super) cost: C,
}

pub(crate) struct BlockGraph<C> {
    pub(crate) network: Network,
    costs: Vec<C>,
    /// The network with its directions, loops and repeats removed. Its arcs number `links`.
    pub(super) edges: Network,
    links: Vec<Link<C>>,
    /// Whether every arc between inner nodes has an opposite of the same cost.
    pub(super) is_undirected: bool,
    /// A colour for each node such that every edge between inner nodes joins both, if one exists.
    pub(super) colours: Option<Vec<bool>>,
    _lease: Lease,
}

impl<C: Cost> BlockGraph<C> {
    pub(crate) fn new(
        network: &Network,
        cost: &dyn Fn(u32) -> C,
        run: &Run,
        meter: &mut Meter,
    ) -> Result<Self, Halt> {
        let (nodes, arcs, mut lease) = (network.node_count(), network.arc_count(), run.lease());
        // The nodes' share covers the scratch space of a bound.
        lease.grow(32 * arcs + 64 * nodes)?;
        let costs: Vec<C> = (0..id(arcs)).map(cost).collect();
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
                    let (outward, inward, inward_cost, cost) = (NONE, NONE, C::ZERO, C::ZERO);
                    links.push(Link { neighbour, outward, inward, inward_cost, cost });
                }
                links[*link].include(arc, network.head(arc) == node, &costs);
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
        Ok(Self {
            network: network.clone(),
            costs,
            edges,
            links,
            is_undirected,
            colours,
            _lease: lease,
        })
    }

    #[inline]
    pub(crate) fn cost(&self, arc: u32) -> C {
        self.costs[arc as usize]
    }

    #[inline]
    pub(super) fn link(&self, link: u32) -> &Link<C> {
        &self.links[link as usize]
    }

    #[inline]
    pub(super) fn links(&self, node: u32) -> &[Link<C>] {
        let links = self.edges.arcs_from(node);
        &self.links[links.start as usize..links.end as usize]
    }

    /// The heaviest arc from `tail` to `head`, of which there must be one.
    pub(super) fn arc_between(&self, tail: u32, head: u32) -> u32 {
        let link = self.links(tail).iter().find(|link| link.neighbour == head);
        link.expect("the ends of an arc are neighbours").outward
    }

    /// The arcs from `node` to unvisited nodes, the most promising first: the sink last, the
    /// heaviest first, and among equals by Warnsdorff's rule, into the tightest corner.
    pub(super) fn moves(&self, node: u32, visited: &[bool]) -> impl Iterator<Item = u32> + use<C> {
        /// Past this many links a node is no tight corner, and counting them would be quadratic.
        const ROOMY: usize = 64;
        let open = |node, most| {
            let links = self.links(node).iter().take(most);
            links.filter(|link| link.outward != NONE && !visited[link.neighbour as usize])
        };
        let mut moves: Vec<_> = open(node, usize::MAX)
            .map(|&Link { neighbour, outward, .. }| {
                (
                    neighbour == SINK,
                    Reverse(self.cost(outward).key()),
                    open(neighbour, ROOMY).count(),
                    outward,
                )
            })
            .collect();
        moves.sort_unstable();
        moves.into_iter().map(|(.., arc)| arc)
    }
}

impl<C: Cost> Link<C> {
    fn include(&mut self, arc: u32, is_inward: bool, costs: &[C]) {
        let cost = costs[arc as usize];
        let held = if is_inward { &mut self.inward } else { &mut self.outward };
        if costs.get(*held as usize).is_some_and(|&held| held >= cost) {
            return;
        }
        *held = arc;
        if is_inward {
            self.inward_cost = cost;
        }
        if cost > self.cost {
            self.cost = cost;
        }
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
