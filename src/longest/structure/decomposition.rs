//! Branch decompositions: a binary tree over a graph's edges whose cuts are all narrow.
//!
//! Each cluster of the tree is a set of edges, and its *boundary* is the nodes that also have
//! edges outside it. A dynamic programme needs one table per cluster, exponential in the boundary
//! alone. Finding the best tree is NP-hard, so we build a few greedily and anneal the best.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::{replace, take};

use fastrand::Rng;
use itertools::Itertools;

use super::components::breadth_first;
use crate::graph::network::{NONE, Network, SINK, SOURCE, id};
use crate::run::{Halt, Lease, MayHalt, Meter};

/// The widest boundary that a table can describe.
pub(crate) const MAX_WIDTH: usize = 20;

/// A first tree may be this wide, since annealing often narrows it greatly.
const MAX_DRAFT_WIDTH: usize = 36;

/// A node on a cluster's boundary, with how many of its edges lie on each side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Port {
    pub(crate) node: u32,
    inside: u32,
    pub(crate) outside: u32,
}

#[derive(Clone)]
pub(crate) struct Cluster {
    /// The two clusters that merge into this one, unless it is a single edge.
    pub(crate) children: Option<[u32; 2]>,
    /// In order of node. The terminals never leave it.
    pub(crate) boundary: Vec<Port>,
    /// An estimate of the pairs of rows that the merge combines.
    work: f64,
}

/// Cluster `i` is edge `i`, for as many as there are edges, and the last is the whole graph.
#[derive(Clone)]
pub(crate) struct Decomposition {
    clusters: Vec<Cluster>,
}

impl Decomposition {
    /// The tree in which the inner nodes leave the boundary in this order, unless it is far too
    /// wide. A node leaves when every cluster that touches it is merged.
    fn new(edges: &[[u32; 2]], order: &[u32], meter: &mut Meter) -> Result<Option<Self>, Halt> {
        let nodes = order.len() + 2;
        let (mut degrees, mut turns) = (vec![0; nodes], vec![order.len(); nodes]);
        order.iter().enumerate().for_each(|(turn, &node)| turns[node as usize] = turn);
        // An edge that no cluster holds joins the terminals, which keeps them on every boundary.
        edges.iter().flatten().chain(&[SOURCE, SINK]).for_each(|&node| degrees[node as usize] += 1);
        let port = |node: u32| Port { node, inside: 1, outside: degrees[node as usize] - 1 };
        // A cluster waits in the bucket of its first node to go; the last bucket is the terminals'.
        let bucket_of = |boundary: &[Port], after: usize| {
            let turns = boundary.iter().map(|port| turns[port.node as usize]);
            turns.filter(|&turn| turn >= after).min().unwrap_or(order.len())
        };
        let mut clusters = Vec::with_capacity(2 * edges.len());
        let mut buckets = vec![Vec::new(); order.len() + 1];
        for boundary in edges.iter().map(|ends| ends.map(port).to_vec()) {
            buckets[bucket_of(&boundary, 0)].push(clusters.len());
            clusters.push(Cluster { children: None, boundary, work: 0.0 });
        }
        for turn in 0..buckets.len() {
            meter.tick()?;
            let width = |cluster: usize| (NONE - id(clusters[cluster].boundary.len()), id(cluster));
            let widest_first = take(&mut buckets[turn]).into_iter().map(width).sorted_unstable();
            let mut bucket = widest_first.rev().map(|(_, cluster)| cluster as usize);
            let Some(mut merged) = bucket.next() else { continue };
            for next in bucket {
                let (children, mut boundary) = (Some([id(next), id(merged)]), Vec::new());
                let [left, right] = [next, merged].map(|child| &clusters[child].boundary);
                let work = unite(left, right, |port| boundary.push(port));
                if boundary.len() > MAX_DRAFT_WIDTH {
                    return Ok(None);
                }
                merged = clusters.len();
                clusters.push(Cluster { children, boundary, work });
            }
            buckets[bucket_of(&clusters[merged].boundary, turn + 1)].push(merged);
        }
        Ok(Some(Self { clusters }))
    }

    pub(crate) fn cluster(&self, cluster: u32) -> &Cluster {
        &self.clusters[cluster as usize]
    }

    /// An estimate of the pairs of rows that the whole dynamic programme combines.
    fn work(&self) -> f64 {
        self.clusters.iter().map(|cluster| cluster.work).sum()
    }

    /// Every cluster, each directly after its left subtree and then its right.
    pub(crate) fn bottom_up(&self) -> Vec<u32> {
        let (mut order, mut stack) = (Vec::new(), vec![id(self.clusters.len() - 1)]);
        while let Some(cluster) = stack.pop() {
            order.push(cluster);
            stack.extend(self.cluster(cluster).children.into_iter().flatten());
        }
        order.reverse();
        order
    }
}

/// Emits the boundary of the union of two clusters, and estimates the work of their merge.
///
/// The estimate multiplies, over the nodes of both boundaries, the ways in which a path can use
/// the node from the two sides, each with an allowance for the ways to pair up loose ends.
#[inline]
fn unite(left: &[Port], right: &[Port], mut emit: impl FnMut(Port)) -> f64 {
    const PAIRINGS: f64 = 1.2;
    let (mut work, mut l, mut r) = (1.0, 0, 0);
    while l < left.len() || r < right.len() {
        let a = left.get(l).map_or(NONE, |port| port.node);
        let b = right.get(r).map_or(NONE, |port| port.node);
        let (port, ways) = if a == b {
            let (one, other) = (left[l], right[r]);
            let (inside, outside) = (one.inside + other.inside, one.outside - other.inside);
            let port = Port { node: a, inside, outside };
            let forks = u32::from(one.inside > 1) + u32::from(other.inside > 1);
            (port, if port.outside > 0 { 4 + forks } else { 2 << (forks / 2) })
        } else {
            let port = if a < b { left[l] } else { right[r] };
            (port, if port.inside > 1 && port.outside > 1 { 3 } else { 2 })
        };
        // A terminal is used exactly once, which is one way fewer.
        work *= PAIRINGS * f64::from(ways - u32::from(port.node <= SINK));
        if port.outside > 0 {
            emit(port);
        }
        l += usize::from(a <= b);
        r += usize::from(b <= a);
    }
    work
}

/// Each round of the search anneals for twice as long as the last.
const ROUNDS: u32 = 9;
/// What one sweep of annealing costs for each edge, in units of work, times the share of the
/// total that the search may take.
const WORK_OF_A_SWEEP: f64 = 16.0;
/// The greatest factor by which annealing is expected to cut the work.
const MOST_SAVED: f64 = 1e3;

/// A rotation that multiplies the work of its merges by r is taken with chance r to the minus this,
/// which rises from the first sweep to the last.
const INVERSE_TEMPERATURE: [f64; 2] = [2.0, 12.0];

/// A merge with less work than this costs little more than its overhead, and is left alone.
const NEGLIGIBLE: f64 = 100.0;

/// About what a tree holds for each edge, and what the graph does as it fills in.
const TREE_BYTES: usize = 2 * (size_of::<Cluster>() + 80);
const FILL_BYTES: usize = 80;

impl Decomposition {
    /// Decomposes a connected simple graph, unless no tree is found whose work is within `effort`.
    /// Each edge lists its lesser node first.
    ///
    /// The search goes on only while it costs less than the work that it might save.
    pub(crate) fn search(
        nodes: usize,
        edges: &[[u32; 2]],
        effort: f64,
        meter: &mut Meter,
        lease: &mut Lease,
    ) -> Result<Option<Self>, Halt> {
        // A graph of width w has fewer than w edges for each node.
        if edges.len() > MAX_WIDTH * nodes {
            return Ok(None);
        }
        lease.grow(edges.len() * (TREE_BYTES + FILL_BYTES))?;
        let arcs = edges.iter().flat_map(|&[a, b]| [(a, b, 0), (b, a, 0)]);
        let (graph, _) = Network::from_arcs(nodes, arcs, meter)?;
        let (mut random, mut best) = (Rng::with_seed(0), None::<Self>);
        let work_of = |best: &Option<Self>| best.as_ref().map_or(f64::INFINITY, Self::work);
        for round in 0..ROUNDS {
            let sweeps = 16 << round;
            let annealing_work = f64::from(sweeps) * edges.len() as f64 * WORK_OF_A_SWEEP;
            let is_wasteful = round > 0 && annealing_work > work_of(&best).min(effort);
            if is_wasteful || round > 1 && work_of(&best) > effort * MOST_SAVED {
                break;
            }
            if round == 1 {
                lease.grow(edges.len() * TREE_BYTES)?;
            }
            let draft = match round {
                1 => Self::new(edges, &end_to_end(&graph, meter)?, meter)?,
                _ if round % 2 == 1 => best.clone(),
                _ => match minimum_fill(&graph, &mut random, meter)? {
                    Some(order) => Self::new(edges, &order, meter)?,
                    None => None,
                },
            };
            let is_in_reach = |draft: &Self| draft.work() < effort * MOST_SAVED;
            let Some(mut draft) = draft.filter(is_in_reach) else { continue };
            if (annealing_work..work_of(&best) * MOST_SAVED).contains(&draft.work()) {
                draft.anneal(sweeps, &mut random, meter)?;
            }
            if draft.work() < work_of(&best) {
                best = Some(draft);
            }
        }
        let is_narrow = |cluster: &Cluster| cluster.boundary.len() <= MAX_WIDTH;
        Ok(best.filter(|best| best.clusters.iter().all(is_narrow) && best.work() <= effort))
    }

    /// Improves the tree by simulated annealing. A rotation turns `((a, b), c)` into `((a, c), b)`. It
    /// changes one boundary and the work of two merges, so trying one takes time in the width alone.
    fn anneal(&mut self, sweeps: u32, random: &mut Rng, meter: &mut Meter) -> MayHalt {
        let ([first, last], mut boundary) = (INVERSE_TEMPERATURE, Vec::new());
        for sweep in 0..sweeps {
            let exponent = first + (last - first) * f64::from(sweep) / f64::from(sweeps);
            for top in 0..self.clusters.len() {
                meter.tick()?;
                if self.clusters[top].work >= NEGLIGIBLE {
                    self.rotate(top, exponent, random, &mut boundary);
                }
            }
        }
        Ok(())
    }

    /// Tries a random rotation at `top`.
    fn rotate(&mut self, top: usize, exponent: f64, random: &mut Rng, boundary: &mut Vec<Port>) {
        let Some([mut middle, mut c]) = self.clusters[top].children else { return };
        let is_edge = |cluster| self.cluster(cluster).children.is_none();
        if is_edge(middle) || !is_edge(c) && random.bool() {
            (middle, c) = (c, middle);
        }
        let Some([a, b]) = self.cluster(middle).children else { return };
        let (a, b) = if random.bool() { (b, a) } else { (a, b) };
        let ports = |cluster| &self.cluster(cluster).boundary;
        boundary.clear();
        let lower = unite(ports(a), ports(c), |port| boundary.push(port));
        let upper = unite(boundary, ports(b), |_| ());
        let gain = (self.clusters[top].work + self.cluster(middle).work) / (lower + upper);
        if gain >= 1.0 || random.f64() < gain.powf(exponent) {
            let cluster = &mut self.clusters[middle as usize];
            (cluster.children, cluster.work) = (Some([a, c]), lower);
            cluster.boundary.clone_from(boundary);
            let cluster = &mut self.clusters[top];
            (cluster.children, cluster.work) = (Some([middle, b]), upper);
        }
    }
}

/// The inner nodes in the order that they leave the boundary, unless that is far too wide.
type Order = Option<Vec<u32>>;

/// The inner nodes, breadth first from one end of the graph. It suits grids.
fn end_to_end(graph: &Network, meter: &mut Meter) -> Result<Vec<u32>, Halt> {
    let mut order = Vec::new();
    // The first pass finds a far end for the second.
    for _ in 0..2 {
        // The terminals may touch every node, so they are no short cut here.
        let mut seen = graph.nodes().map(|node| node <= SINK).collect_vec();
        for root in take(&mut order).pop().into_iter().chain(graph.nodes()) {
            let mut is_new = |_, node: u32, _| !replace(&mut seen[node as usize], true);
            if is_new(NONE, root, NONE) {
                order.extend(breadth_first(graph, vec![root], meter, is_new)?);
            }
        }
    }
    Ok(order)
}

/// Repeatedly removes the node whose neighbours lack the fewest edges among them, and adds those.
/// Ties are broken at random. It suits mazes and roads.
///
/// As in approximate minimum degree, nodes of very many neighbours are left out and come last. To
/// keep their lists in order would take quadratic time.
fn minimum_fill(graph: &Network, rng: &mut Rng, meter: &mut Meter) -> Result<Order, Halt> {
    let most = MAX_DRAFT_WIDTH + 10 * graph.node_count().isqrt();
    let is_sparse = |node: u32| node > SINK && graph.arcs_from(node).len() <= most;
    let inner = |node: u32| {
        let neighbours = graph.successors(node).iter().copied();
        neighbours.filter(move |&next| is_sparse(node) && is_sparse(next))
    };
    let mut around: Vec<Vec<u32>> =
        graph.nodes().map(|node| inner(node).sorted_unstable().collect()).collect();
    let (mut scores, mut queue) = (vec![NONE; around.len()], BinaryHeap::new());
    let mut changed = graph.nodes().filter(|&node| is_sparse(node)).collect_vec();
    let mut order = Vec::with_capacity(around.len());
    loop {
        for node in changed.drain(..) {
            meter.tick()?;
            scores[node as usize] = fill(&around, node);
            queue.push(Reverse((scores[node as usize], rng.u32(..), node)));
        }
        let Some(Reverse((score, _, node))) = queue.pop() else { break };
        meter.tick()?;
        if score != scores[node as usize] {
            continue;
        }
        let clique = take(&mut around[node as usize]);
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
        changed = clique;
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
