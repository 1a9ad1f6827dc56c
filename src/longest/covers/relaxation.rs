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
use std::sync::Arc;

use petgraph::unionfind::UnionFind;

use crate::graph::network::{Arithmetic, NONE, SINK, SOURCE, id};
use crate::longest::block_graph::BlockGraph;
use crate::longest::structure::matching::{Matching, Weight};
use crate::run::{Halt, Lease, Meter, Run};

/// A matching counts weights this many times over, so that half a weight is still even.
pub(super) const FACTOR: Weight = 4;

/// An arc of a directed block, or an edge of an undirected one.
#[repr(Rust, packed(8))]
pub(super) struct Connection {
    arc: u32,
    weight: Weight,
    ends: [u32; 2],
    /// The vertex that is matched by one of `edges` if, and only if, the connection is used.
    pub(super) vertex: u32,
    pub(super) edges: Range<u32>,
}

pub(super) struct Relaxation {
    pub(super) graph: Arc<BlockGraph>,
    /// No arc costs more than this, which sets the scale of decimal weights.
    pub(super) heaviest: f64,
    /// The matching with no connection fixed.
    pub(super) root: Matching,
    pub(super) run: Run,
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

/// The arcs that a path of cost `bound` or less can use. Without directions, only the heavier of
/// two opposite arcs stands for their edge.
pub(super) fn usable_arcs(graph: &BlockGraph, bound: u64, is_undirected: bool) -> Vec<u32> {
    let usable = |arc: u32| (arc != NONE).then(|| graph.cost(arc)).filter(|&it| it <= bound);
    let mut arcs = Vec::new();
    for node in graph.network.nodes() {
        for link in graph.links(node).iter().filter(|link| usable(link.outward).is_some()) {
            let has_twin = is_undirected && node.min(link.neighbour) > SINK;
            if !has_twin || (usable(link.outward), link.neighbour) > (usable(link.inward), node) {
                arcs.push(link.outward);
            }
        }
    }
    arcs
}

impl Relaxation {
    /// The relaxation over these arcs, with a matching that is still to be completed.
    pub(super) fn new(
        graph: &Arc<BlockGraph>,
        arcs: &[u32],
        is_undirected: bool,
        heaviest: f64,
        run: &Run,
    ) -> Result<Self, Halt> {
        let mut meter = run.meter();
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
            let weight = FACTOR * weigh(graph.cost(arc), graph.arithmetic, heaviest);
            let (mut vertex, mut first) = (tail, edges);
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
            let (weight, edges) = (weight / FACTOR, first..edges);
            connections.push(Connection { arc, weight, ends, vertex, edges });
        }
        drop(scratch);
        let root = Matching::new(vertices as usize, tails, weights, run)?;
        let (graph, run) = (graph.clone(), run.clone());
        Ok(Self { graph, heaviest, root, run, connections, uses, _lease: lease })
    }

    pub(super) fn len(&self) -> usize {
        self.connections.len()
    }

    pub(super) fn connection(&self, number: u32) -> &Connection {
        &self.connections[number as usize]
    }

    /// A weight that no cover exceeds.
    pub(super) fn bound(matching: &Matching) -> Weight {
        matching.bound.div_euclid(FACTOR)
    }

    pub(super) fn weight(&self, arcs: &[u32]) -> Weight {
        let Self { graph, heaviest, .. } = self;
        arcs.iter().map(|&arc| weigh(graph.cost(arc), graph.arithmetic, *heaviest)).sum()
    }

    /// A cost that no path of this weight or less exceeds, in whatever order it is added up.
    pub(super) fn cost_bound(&self, weight: Weight) -> u64 {
        match self.graph.arithmetic {
            Arithmetic::Integer => weight.max(0).try_into().unwrap_or(u64::MAX),
            Arithmetic::Decimal => {
                let rounding = 1.0 + (self.graph.network.node_count() + 4) as f64 * f64::EPSILON;
                self.graph.arithmetic.floor(weight as f64 / HEAVIEST * rounding * self.heaviest)
            }
        }
    }

    /// Whether the heaviest path by weight, if it weighs this much, is also the longest by cost,
    /// to its last digit. It may not be where the heaviest arc lies on no path.
    pub(super) fn is_fine_enough_for(&self, weight: Weight) -> bool {
        self.graph.arithmetic == Arithmetic::Integer || weight as f64 >= HEAVIEST / 1024.0
    }

    /// The arcs that a cover of weight `least` or more can use, by their reduced costs.
    pub(super) fn arcs_within(&self, least: Weight) -> Vec<u32> {
        let is_within = |Connection { edges, .. }: &&Connection| {
            // The edges come in pairs, to the two vertices of a node, and one of each is needed.
            let loss = |edge: u32| self.root.least_loss(edge.min(edges.end - 1));
            let losses = edges.clone().step_by(2).map(|first| loss(first).min(loss(first + 1)));
            self.root.bound - losses.sum::<Weight>() >= FACTOR * least
        };
        self.connections.iter().filter(is_within).map(|connection| connection.arc).collect()
    }

    /// Reads the cover of a perfect matching.
    pub(super) fn read(&self, matching: &Matching, cover: &mut Cover) {
        let Cover { nodes, connections, path, path_weight, strays, is_covered } = cover;
        let used_at = |vertex: u32| self.uses[matching.edge_at(vertex) as usize];
        let count = self.graph.network.nodes().end;
        nodes.clear();
        connections.clear();
        strays.clear();
        is_covered.clear();
        is_covered.resize(count as usize, false);
        for first in 0..count {
            if is_covered[first as usize] || used_at(first) == NONE {
                continue;
            }
            let (start, mut node, mut arrival) = (nodes.len(), first, NONE);
            while node != SINK && !std::mem::replace(&mut is_covered[node as usize], true) {
                arrival = match used_at(node) {
                    same if same == arrival => used_at(count + node),
                    other => other,
                };
                nodes.push(node);
                connections.push(arrival);
                let [tail, head] = self.connection(arrival).ends;
                node ^= tail ^ head;
            }
            if first == SOURCE {
                *path_weight = connections.iter().map(|&it| self.connection(it).weight).sum();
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

/// A cost as a whole weight, so that a matching's bound is exact.
///
/// An integer cost is its own weight. A decimal one is rounded up, by less than one unit beyond
/// its last digit.
fn weigh(cost: u64, arithmetic: Arithmetic, heaviest: f64) -> Weight {
    match arithmetic {
        Arithmetic::Integer => cost.into(),
        Arithmetic::Decimal => {
            let weight = (f64::from_bits(cost) / heaviest * HEAVIEST).ceil() as Weight;
            weight.max((cost > 0).into())
        }
    }
}

/// Replaces `a → b` and `c → d` by `a → d` and `c → b`.
#[derive(Clone, Copy)]
struct Exchange {
    loss: f64,
    nodes: [u32; 4],
}

struct Patching<'a> {
    graph: &'a BlockGraph,
    /// Each node's successor and predecessor. In an undirected block their order means nothing.
    neighbours: Vec<[u32; 2]>,
    parts: UnionFind<u32>,
    /// The cost of each part, at its representative. That of the path is infinite.
    costs: Vec<f64>,
}

/// What patching needs for each node.
pub(super) const PATCH_BYTES: usize = 32 + size_of::<Exchange>();

/// Joins the stray cycles of a cover to each other and to its path (Karp's patching). Gives the nodes
/// of that path, and the effort that it took.
///
/// Two parts become one by an exchange: each gives up one connection, and the four loose ends are
/// joined across. Exchanges are made in order of what they lose, and a cycle that none reaches is
/// left out.
pub(super) fn patch(
    graph: &BlockGraph,
    cover: &Cover,
    meter: &mut Meter,
) -> Result<(Vec<u32>, u64), Halt> {
    let (mut patching, mut work) = (Patching::new(graph, cover), cover.nodes.len() as u64);
    loop {
        let mut exchanges = Vec::new();
        for &node in &cover.nodes[cover.path.end..] {
            if !patching.parts.equiv(node, SOURCE) {
                work += 2 * graph.links(node).len() as u64;
                meter.ticks(graph.links(node).len())?;
                exchanges.extend(patching.best_exchange(node));
            }
        }
        exchanges.sort_unstable_by(|a, b| a.loss.total_cmp(&b.loss));
        if exchanges.into_iter().filter(|&exchange| patching.apply(exchange)).count() == 0 {
            return Ok((patching.path(), work));
        }
    }
}

impl<'a> Patching<'a> {
    fn new(graph: &'a BlockGraph, cover: &Cover) -> Self {
        let count = graph.network.node_count();
        let (neighbours, costs) = (vec![[NONE; 2]; count], vec![0.0; count]);
        let mut patching = Self { graph, neighbours, parts: UnionFind::new(count), costs };
        for part in [&cover.path].into_iter().chain(&cover.strays) {
            let (nodes, mut cost) = (&cover.nodes[part.clone()], 0.0);
            for (&node, &next) in nodes.iter().zip(nodes[1..].iter().chain(nodes)) {
                if node != SINK {
                    patching.neighbours[node as usize][0] = next;
                    patching.neighbours[next as usize][1] = node;
                    patching.parts.union(node, next);
                }
                cost += if node == SINK { f64::INFINITY } else { graph.gain(node, next) };
            }
            patching.costs[patching.parts.find_mut(nodes[0]) as usize] = cost;
        }
        patching
    }

    /// The nodes that can count as coming after this one (side 0), or before it (side 1).
    fn beside(&self, node: u32, side: usize) -> impl Iterator<Item = u32> + use<> {
        let both = self.neighbours[node as usize];
        let other = if self.graph.is_undirected { both[1 - side] } else { NONE };
        [both[side], other].into_iter().filter(|&node| node != NONE)
    }

    fn best_exchange(&self, a: u32) -> Option<Exchange> {
        let (part, gain) = (self.parts.find(a), |tail, head| self.graph.gain(tail, head));
        let mut best = Exchange { loss: f64::INFINITY, nodes: [NONE; 4] };
        for &d in self.graph.edges.successors(a).iter().filter(|&&d| self.parts.find(d) != part) {
            for b in self.beside(a, 0) {
                for c in self.beside(d, 1) {
                    let loss = gain(a, b) - gain(a, d) + gain(c, d) - gain(c, b);
                    if loss < best.loss {
                        best = Exchange { loss, nodes: [a, b, c, d] };
                    }
                }
            }
        }
        best.loss.is_finite().then_some(best)
    }

    /// Makes an exchange if it is still possible, and loses less than leaving out either part.
    fn apply(&mut self, Exchange { loss, nodes: [a, b, c, d] }: Exchange) -> bool {
        let parts = [a, c].map(|node| self.parts.find_mut(node));
        let [one, other] = parts.map(|part| self.costs[part as usize]);
        let is_joined = |tail, head| self.beside(tail, 0).any(|next| next == head);
        if parts[0] == parts[1] || loss > one.min(other) || !is_joined(a, b) || !is_joined(c, d) {
            return false;
        }
        for (node, side, old, new) in [(a, 0, b, d), (b, 1, a, c), (c, 0, d, b), (d, 1, c, a)] {
            let both = &mut self.neighbours[node as usize];
            both[if both[side] == old { side } else { 1 - side }] = new;
        }
        self.parts.union(a, c);
        self.costs[self.parts.find_mut(a) as usize] = one + other - loss;
        true
    }

    fn path(&self) -> Vec<u32> {
        let (mut path, mut before, mut node) = (vec![SOURCE], NONE, SOURCE);
        while node != SINK {
            let [one, other] = self.neighbours[node as usize];
            (before, node) = (node, if one == before { other } else { one });
            path.push(node);
        }
        path
    }
}
