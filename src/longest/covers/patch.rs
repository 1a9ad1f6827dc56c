//! Joins the stray cycles of a cover to each other and to its path (Karp's patching).
//!
//! Two parts become one by an exchange: each gives up one connection, and the four loose ends are
//! joined across. Exchanges are made in order of what they lose, and a cycle that none reaches is
//! left out.

use petgraph::unionfind::UnionFind;

use super::relaxation::Cover;
use crate::graph::network::{NONE, SINK, SOURCE};
use crate::longest::block_graph::BlockGraph;
use crate::run::{Halt, Meter};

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
pub(super) const BYTES_PER_NODE: usize = 32 + size_of::<Exchange>();

/// The nodes of the patched path, and the effort that it took.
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
                cost += if node == SINK { f64::INFINITY } else { patching.cost(node, next) };
            }
            patching.costs[patching.parts.find_mut(nodes[0]) as usize] = cost;
        }
        patching
    }

    /// The cost of a connection, or minus infinity if there is none.
    fn cost(&self, tail: u32, head: u32) -> f64 {
        let cost = match self.graph.link_between(tail, head) {
            Some(link) if self.graph.is_undirected => link.cost,
            Some(link) if link.outward != NONE => self.graph.cost(link.outward),
            _ => return f64::NEG_INFINITY,
        };
        self.graph.arithmetic.to_f64(cost)
    }

    /// The nodes that can count as coming after this one (side 0), or before it (side 1).
    fn beside(&self, node: u32, side: usize) -> impl Iterator<Item = u32> + use<> {
        let both = self.neighbours[node as usize];
        let other = if self.graph.is_undirected { both[1 - side] } else { NONE };
        [both[side], other].into_iter().filter(|&node| node != NONE)
    }

    fn best_exchange(&self, a: u32) -> Option<Exchange> {
        let (mut best, part) =
            (Exchange { loss: f64::INFINITY, nodes: [NONE; 4] }, self.parts.find(a));
        for &d in self.graph.edges.successors(a) {
            if self.parts.find(d) == part {
                continue;
            }
            for b in self.beside(a, 0) {
                for c in self.beside(d, 1) {
                    let loss =
                        self.cost(a, b) - self.cost(a, d) + self.cost(c, d) - self.cost(c, b);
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
