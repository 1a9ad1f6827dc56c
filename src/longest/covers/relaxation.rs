//! The heaviest cover of a block by one path and any number of cycles, as a perfect matching.
//!
//! Each node has two vertices, joined by an edge of no weight that means "not visited". The
//! source keeps only its first and the sink only its second.
//!
//! - **Directed.** An arc joins its tail's first vertex to its head's second. This is the
//!   assignment problem.
//! - **Undirected.** An edge must not be used twice, as a cycle of two. So it has a vertex of its
//!   own at each end, which is matched either to the other, or to a vertex of the node there
//!   (Tutte). This is the 2-matching problem, in which each node has two edges or none.

use std::ops::Range;

use crate::graph::network::{Arithmetic, NONE, SINK, SOURCE, id};
use crate::longest::block_graph::BlockGraph;
use crate::longest::structure::matching::{Matching, Weight};
use crate::run::{Halt, Lease, Meter, Run};

/// A matching counts weights this many times over, so that half a weight is still even.
const FACTOR: Weight = 4;

/// An arc of a directed block, or an edge of an undirected one.
#[repr(Rust, packed(8))]
struct Connection {
    arc: u32,
    weight: Weight,
    ends: [u32; 2],
    /// The vertex that is matched by one of `edges` if, and only if, the connection is used.
    vertex: u32,
    edges: Range<u32>,
}

pub(super) struct Relaxation {
    pub(super) scale: Scale,
    nodes: u32,
    connections: Vec<Connection>,
    /// For each edge of the matching, the connection that it uses, or `NONE`.
    uses: Vec<u32>,
    _lease: Lease,
}

/// A path and some *stray* cycles, one after another.
#[derive(Default)]
pub(super) struct Cover {
    pub(super) nodes: Vec<u32>,
    /// The connection that leaves each; `NONE` at the sink.
    pub(super) connections: Vec<u32>,
    pub(super) path: Range<usize>,
    pub(super) path_weight: Weight,
    pub(super) strays: Vec<Range<usize>>,
    is_covered: Vec<bool>,
}

impl Relaxation {
    /// The arcs that a path of cost `bound` or less can use. Without directions, only the heavier of
    /// two opposite arcs stands for their edge.
    pub(super) fn usable_arcs(graph: &BlockGraph, bound: u64, is_undirected: bool) -> Vec<u32> {
        let usable = |arc: u32| (arc != NONE).then(|| graph.cost(arc)).filter(|&it| it <= bound);
        let mut arcs = Vec::new();
        for node in graph.network.nodes() {
            for link in graph.links(node).iter().filter(|link| usable(link.outward).is_some()) {
                let has_twin = is_undirected && node.min(link.neighbour) > SINK;
                if !has_twin || (usable(link.outward), link.neighbour) > (usable(link.inward), node)
                {
                    arcs.push(link.outward);
                }
            }
        }
        arcs
    }

    /// The relaxation over these arcs, with a matching that is still to be completed.
    pub(super) fn new(
        graph: &BlockGraph,
        (arcs, is_undirected): (&[u32], bool),
        scale: Scale,
        run: &Run,
        meter: &mut Meter,
    ) -> Result<(Self, Matching), Halt> {
        let (nodes, mut lease, mut scratch) = (graph.network.nodes().end, run.lease(), run.lease());
        let most = nodes as usize + arcs.len() * if is_undirected { 5 } else { 1 };
        if 2 * most >= NONE as usize {
            return Err(Halt::MEMORY);
        }
        lease.grow(size_of::<Connection>() * arcs.len() + size_of::<u32>() * most)?;
        scratch.grow((size_of::<Weight>() + 8) * most)?;
        let mut connections = Vec::with_capacity(arcs.len());
        let (mut tails, mut uses) = (Vec::with_capacity(2 * most), Vec::with_capacity(most));
        let (mut weights, mut vertices) = (Vec::with_capacity(most), 2 * nodes);
        let mut join = |ends: [u32; 2], weight: Weight, connection: u32| {
            tails.extend(ends);
            weights.push(weight);
            uses.push(connection);
            id(uses.len())
        };
        let both = |node: u32| [node, nodes + node];
        let mut edges = join([SINK, nodes + SOURCE], 0, NONE);
        for node in SINK + 1..nodes {
            edges = join(both(node), 0, NONE);
        }
        for (&arc, number) in arcs.iter().zip(0..) {
            meter.tick()?;
            let ends @ [tail, head] = [graph.network.tail(arc), graph.network.head(arc)];
            let (weight, mut vertex) = (FACTOR * scale.weight(graph.cost(arc)), tail);
            let mut first = edges;
            if !is_undirected || ends == [SOURCE, SINK] {
                edges = join([tail, nodes + head], weight, number);
            } else if tail == SOURCE || head == SINK {
                let (terminal, node) =
                    if tail == SOURCE { (SOURCE, head) } else { (nodes + SINK, tail) };
                for copy in both(node) {
                    edges = join([terminal, copy], weight, number);
                }
            } else {
                (vertex, vertices) = (vertices, vertices + 2);
                first = join([vertex, vertex + 1], 0, NONE);
                for (own, node) in [(vertex, tail), (vertex + 1, head)] {
                    for copy in both(node) {
                        edges = join([own, copy], weight / 2, number);
                    }
                }
            }
            connections.push(Connection {
                arc,
                weight: weight / FACTOR,
                ends,
                vertex,
                edges: first..edges,
            });
        }
        drop(scratch);
        let matching = Matching::new(vertices as usize, tails, weights, run, meter)?;
        Ok((Self { scale, nodes, connections, uses, _lease: lease }, matching))
    }

    pub(super) fn len(&self) -> usize {
        self.connections.len()
    }

    /// A weight that no cover exceeds.
    pub(super) fn bound(matching: &Matching) -> Weight {
        matching.bound().div_euclid(FACTOR)
    }

    /// As [`Matching::complete`], for covers that weigh `least` or more.
    pub(super) fn complete(
        matching: &mut Matching,
        least: Weight,
        until: u64,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        matching.complete(FACTOR * least, until, meter)
    }

    /// Forbids or requires a connection between inner nodes, and says whether some cover still
    /// weighs `least` or more.
    pub(super) fn fix(
        &self,
        matching: &mut Matching,
        connection: u32,
        is_used: bool,
        least: Weight,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        let Connection { vertex, edges, .. } = &self.connections[connection as usize];
        matching.remove(*vertex, &|edge| edges.contains(&edge) != is_used, FACTOR * least, meter)
    }

    pub(super) fn is_required(&self, matching: &Matching, connection: u32) -> bool {
        let Connection { vertex, edges, .. } = &self.connections[connection as usize];
        matching.edges_at(*vertex).all(|edge| edges.contains(&edge))
    }

    /// The arcs that a cover of weight `least` or more can use, by their reduced costs.
    pub(super) fn arcs_within(&self, matching: &Matching, least: Weight) -> Vec<u32> {
        let mut arcs = Vec::new();
        for Connection { arc, edges, .. } in &self.connections {
            // The edges come in pairs, to the two vertices of a node, and one of each is needed.
            let lesser = |first: u32| {
                matching.least_loss(first).min(matching.least_loss((first + 1).min(edges.end - 1)))
            };
            let loss: Weight = edges.clone().step_by(2).map(lesser).sum();
            if matching.bound() - loss >= FACTOR * least {
                arcs.push(*arc);
            }
        }
        arcs
    }

    /// Reads the cover of a perfect matching.
    pub(super) fn read(&self, matching: &Matching, cover: &mut Cover) {
        let Cover { nodes, connections, path, path_weight, strays, is_covered } = cover;
        let used_at = |vertex: u32| self.uses[matching.edge_at(vertex) as usize];
        nodes.clear();
        connections.clear();
        strays.clear();
        is_covered.clear();
        is_covered.resize(self.nodes as usize, false);
        for first in 0..self.nodes {
            if is_covered[first as usize] || used_at(first) == NONE {
                continue;
            }
            let (start, mut node, mut arrival) = (nodes.len(), first, NONE);
            while node != SINK && !std::mem::replace(&mut is_covered[node as usize], true) {
                arrival = match used_at(node) {
                    same if same == arrival => used_at(self.nodes + node),
                    other => other,
                };
                nodes.push(node);
                connections.push(arrival);
                let [tail, head] = self.connections[arrival as usize].ends;
                node ^= tail ^ head;
            }
            if first == SOURCE {
                *path_weight =
                    connections.iter().map(|&each| self.connections[each as usize].weight).sum();
                nodes.push(SINK);
                connections.push(NONE);
                *path = 0..nodes.len();
            } else {
                strays.push(start..nodes.len());
            }
        }
    }
}

/// The weight of the heaviest decimal cost. It leaves 55 bits for sums and duals.
const HEAVIEST: f64 = (1_u128 << 70) as f64;

/// Costs as whole weights, so that a matching's bound is exact.
///
/// An integer cost is its own weight. A decimal one is rounded up, by less than one unit beyond
/// its last digit.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    arithmetic: Arithmetic,
    heaviest: f64,
    /// The most arcs that a path can have.
    arcs: usize,
}

impl Scale {
    /// For paths of up to `arcs` arcs, of which none costs more than `heaviest`.
    pub(super) fn new(arithmetic: Arithmetic, heaviest: u64, arcs: usize) -> Self {
        Self { arithmetic, heaviest: arithmetic.to_f64(heaviest.max(1)), arcs }
    }

    pub(super) fn weight(self, cost: u64) -> Weight {
        match self.arithmetic {
            Arithmetic::Integer => cost.into(),
            Arithmetic::Decimal => {
                let weight = (f64::from_bits(cost) / self.heaviest * HEAVIEST).ceil() as Weight;
                weight.max((cost > 0).into())
            }
        }
    }

    pub(super) fn path_weight(self, graph: &BlockGraph, arcs: &[u32]) -> Weight {
        arcs.iter().map(|&arc| self.weight(graph.cost(arc))).sum()
    }

    /// A cost that no path of this weight or less exceeds, in whatever order it is added up.
    pub(super) fn bound(self, weight: Weight) -> u64 {
        match self.arithmetic {
            Arithmetic::Integer => weight.max(0).try_into().unwrap_or(u64::MAX),
            Arithmetic::Decimal => {
                let rounding = 1.0 + (self.arcs + 4) as f64 * f64::EPSILON;
                self.arithmetic.floor(weight as f64 / HEAVIEST * rounding * self.heaviest)
            }
        }
    }

    /// Whether the heaviest path by weight, if it weighs this much, is also the longest by cost,
    /// to its last digit. It may not be where the heaviest arc lies on no path.
    pub(super) fn is_fine_enough_for(self, weight: Weight) -> bool {
        self.arithmetic == Arithmetic::Integer || weight as f64 >= HEAVIEST / 1024.0
    }
}
