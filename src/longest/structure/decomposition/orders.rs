//! Two greedy ways to build a first decomposition: one grows a tree, the other a path.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;

use super::{Decomposition, MAX_DRAFT_WIDTH};
use crate::graph::network::{NONE, Network, SINK, id};
use crate::run::{Halt, Meter};

/// Each node's neighbours, and the edge that leads to each.
pub(super) struct Incidence {
    neighbours: Network,
    edges: Vec<u32>,
}

pub(super) fn incidence(
    nodes: usize,
    edges: &[[u32; 2]],
    meter: &mut Meter,
) -> Result<Incidence, Halt> {
    let arcs = edges.iter().zip(0..).flat_map(|(&[a, b], edge)| [(a, b, edge), (b, a, edge)]);
    let (neighbours, edges) = Network::from_arcs(nodes, arcs, meter)?;
    Ok(Incidence { neighbours, edges })
}

impl Incidence {
    fn edges_at(&self, node: u32) -> impl Iterator<Item = u32> {
        self.neighbours.arcs_from(node).map(|arc| self.edges[arc as usize])
    }

    /// The nodes other than the terminals, breadth first from `first`. The terminals may touch
    /// every node, so they are no short cut here.
    fn breadth_first(&self, first: u32) -> Vec<u32> {
        let mut seen = vec![false; self.neighbours.node_count()];
        seen[..=SINK as usize].fill(true);
        let (mut order, mut done) = (Vec::new(), 0);
        for root in [first].into_iter().chain(self.neighbours.nodes()) {
            let mut fresh = &[root][..];
            loop {
                let is_new = |node: &&u32| !std::mem::replace(&mut seen[**node as usize], true);
                order.extend(fresh.iter().filter(is_new));
                let Some(&node) = order.get(done) else { break };
                (fresh, done) = (self.neighbours.successors(node), done + 1);
            }
        }
        order
    }
}

/// A path decomposition that sweeps from one end of the graph to the other. It suits grids.
pub(super) fn sweep(
    incidence: &Incidence,
    edges: &[[u32; 2]],
    meter: &mut Meter,
) -> Result<Option<Decomposition>, Halt> {
    let mut tree = Decomposition::leaves(incidence.neighbours.node_count(), edges);
    let far_end = incidence.breadth_first(SINK).last().copied().unwrap_or(SINK);
    let mut taken = vec![false; edges.len()];
    let mut swept = NONE;
    for node in incidence.breadth_first(far_end).into_iter().chain([SINK]) {
        meter.tick()?;
        let fresh = incidence
            .edges_at(node)
            .filter(|&edge| !std::mem::replace(&mut taken[edge as usize], true));
        let mut star = fresh.collect_vec();
        if star.is_empty() {
            continue;
        }
        if swept != NONE {
            star.insert(0, swept);
        }
        let Some(merged) = merge_all(&mut tree, &star) else { return Ok(None) };
        swept = merged;
    }
    Ok(Some(tree))
}

/// Merges the clusters in turn from the last to the first.
fn merge_all(tree: &mut Decomposition, clusters: &[u32]) -> Option<u32> {
    let (&last, rest) = clusters.split_last()?;
    rest.iter().rev().try_fold(last, |merged, &next| tree.merge(next, merged))
}

/// A tree from a minimum-fill elimination order with random ties. It suits mazes and roads.
///
/// To eliminate a node is to merge every cluster that touches it, which takes it off the boundary.
pub(super) fn eliminate(
    incidence: &Incidence,
    edges: &[[u32; 2]],
    random: &mut fastrand::Rng,
    meter: &mut Meter,
) -> Result<Option<Decomposition>, Halt> {
    let Some(order) = minimum_fill(&incidence.neighbours, random, meter)? else {
        return Ok(None);
    };
    let mut tree = Decomposition::leaves(incidence.neighbours.node_count(), edges);
    let mut position = vec![order.len(); incidence.neighbours.node_count()];
    for (index, &node) in order.iter().enumerate() {
        position[node as usize] = index;
    }
    // A cluster waits in the bucket of its first node to go; the last bucket is the terminals'.
    let bucket_of = |tree: &Decomposition, cluster: u32, after: usize| {
        let positions =
            tree.cluster(cluster).boundary.iter().map(|port| position[port.node as usize]);
        positions.filter(|&position| position >= after).min().unwrap_or(order.len())
    };
    let mut buckets = vec![Vec::new(); order.len() + 1];
    for edge in 0..id(edges.len()) {
        buckets[bucket_of(&tree, edge, 0)].push(edge);
    }
    for index in 0..buckets.len() {
        meter.tick()?;
        let mut bucket = std::mem::take(&mut buckets[index]);
        if bucket.is_empty() {
            continue;
        }
        bucket.sort_by_key(|&cluster| Reverse(tree.cluster(cluster).boundary.len()));
        let Some(merged) = merge_all(&mut tree, &bucket) else { return Ok(None) };
        buckets[bucket_of(&tree, merged, index + 1)].push(merged);
    }
    Ok(Some(tree))
}

/// Repeatedly removes the node whose neighbours lack the fewest edges among them, and adds those.
///
/// As in approximate minimum degree, nodes of very many neighbours are left out and come last. To
/// keep their lists in order would take quadratic time.
fn minimum_fill(
    graph: &Network,
    random: &mut fastrand::Rng,
    meter: &mut Meter,
) -> Result<Option<Vec<u32>>, Halt> {
    let most = MAX_DRAFT_WIDTH + 10 * graph.node_count().isqrt();
    let is_sparse = |node: u32| node > SINK && graph.arcs_from(node).len() <= most;
    let inner = |node: u32| {
        let neighbours = graph.successors(node).iter().copied();
        neighbours.filter(move |&next| is_sparse(node) && is_sparse(next))
    };
    let mut around: Vec<Vec<u32>> =
        graph.nodes().map(|node| inner(node).sorted_unstable().collect()).collect();
    let mut scores = vec![NONE; around.len()];
    let mut queue = BinaryHeap::new();
    for node in graph.nodes().filter(|&node| is_sparse(node)) {
        meter.tick()?;
        scores[node as usize] = fill(&around, node);
        queue.push(Reverse((scores[node as usize], random.u32(..), node)));
    }
    let mut order = Vec::with_capacity(around.len());
    while let Some(Reverse((score, _, node))) = queue.pop() {
        meter.tick()?;
        if score != scores[node as usize] {
            continue;
        }
        let clique = std::mem::take(&mut around[node as usize]);
        if clique.len() > MAX_DRAFT_WIDTH {
            return Ok(None);
        }
        scores[node as usize] = NONE;
        order.push(node);
        for &member in &clique {
            let list = &mut around[member as usize];
            if let Ok(place) = list.binary_search(&node) {
                list.remove(place);
            }
            for &other in clique.iter().filter(|&&other| other != member) {
                if let Err(place) = list.binary_search(&other) {
                    list.insert(place, other);
                }
            }
        }
        // Nodes two steps away may have gained too. Their stale scores only make the order a little worse.
        for &member in &clique {
            meter.tick()?;
            scores[member as usize] = fill(&around, member);
            queue.push(Reverse((scores[member as usize], random.u32(..), member)));
        }
    }
    order.extend(graph.nodes().skip(2).filter(|&node| !is_sparse(node)));
    Ok(Some(order))
}

/// How many edges eliminating `node` would add; past any real score if it has too many neighbours.
fn fill(around: &[Vec<u32>], node: u32) -> u32 {
    let neighbours = &around[node as usize];
    if neighbours.len() > MAX_DRAFT_WIDTH {
        return NONE - 1;
    }
    let missing = |(place, &a): (usize, &u32)| {
        neighbours[..place].iter().filter(|b| around[a as usize].binary_search(b).is_err()).count()
    };
    id(neighbours.iter().enumerate().map(missing).sum())
}
