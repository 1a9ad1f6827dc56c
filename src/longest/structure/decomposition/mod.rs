//! Branch decompositions: a binary tree over a graph's edges whose cuts are all narrow.
//!
//! Each cluster of the tree is a set of edges, and its *boundary* is the nodes that also have
//! edges outside it. A dynamic programme needs one table per cluster, exponential in the boundary
//! alone. Finding the best tree is NP-hard, so we build a few greedily and anneal the best.

mod orders;

use crate::graph::network::{NONE, SINK, SOURCE, id};
use crate::run::{Halt, Lease, Meter};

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
    /// The two clusters that merge into this one; `NONE` for a single edge.
    children: [u32; 2],
    /// In order of node. The terminals never leave it.
    pub(crate) boundary: Vec<Port>,
    /// An estimate of the pairs of rows that the merge combines.
    work: f64,
}

impl Cluster {
    pub(crate) fn children(&self) -> Option<[u32; 2]> {
        (self.children[0] != NONE).then_some(self.children)
    }
}

/// Cluster `i` is edge `i`, for as many as there are edges, and the last is the whole graph.
#[derive(Clone)]
pub(crate) struct Decomposition {
    clusters: Vec<Cluster>,
}

impl Decomposition {
    /// One cluster for each edge, and no merges yet.
    fn leaves(nodes: usize, edges: &[[u32; 2]]) -> Self {
        let mut degrees = vec![0; nodes];
        // An edge that no cluster holds joins the terminals, which keeps them on every boundary.
        for &node in edges.iter().flatten().chain(&[SOURCE, SINK]) {
            degrees[node as usize] += 1;
        }
        let port = |node: u32| Port { node, inside: 1, outside: degrees[node as usize] - 1 };
        let mut clusters = Vec::with_capacity(2 * edges.len());
        clusters.extend(edges.iter().map(|ends| Cluster {
            children: [NONE; 2],
            boundary: ends.map(port).to_vec(),
            work: 0.0,
        }));
        Self { clusters }
    }

    /// Adds the union of two clusters and returns its number, unless it is far too wide.
    fn merge(&mut self, left: u32, right: u32) -> Option<u32> {
        let mut boundary = Vec::new();
        let work = unite(&self.cluster(left).boundary, &self.cluster(right).boundary, |port| {
            boundary.push(port);
        });
        let fits = boundary.len() <= MAX_DRAFT_WIDTH;
        self.clusters.push(Cluster { children: [left, right], boundary, work });
        fits.then(|| self.root())
    }

    pub(crate) fn cluster(&self, cluster: u32) -> &Cluster {
        &self.clusters[cluster as usize]
    }

    fn root(&self) -> u32 {
        id(self.clusters.len() - 1)
    }

    /// An estimate of the pairs of rows that the whole dynamic programme combines.
    fn work(&self) -> f64 {
        self.clusters.iter().map(|cluster| cluster.work).sum()
    }

    fn width(&self) -> usize {
        self.clusters.iter().map(|cluster| cluster.boundary.len()).max().unwrap_or(0)
    }

    /// Every cluster, each directly after its left subtree and then its right.
    pub(crate) fn bottom_up(&self) -> Vec<u32> {
        let (mut order, mut stack) = (Vec::with_capacity(self.clusters.len()), vec![self.root()]);
        while let Some(cluster) = stack.pop() {
            order.push(cluster);
            stack.extend(self.cluster(cluster).children().into_iter().flatten());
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

/// The widest boundary that a table can describe.
pub(crate) const MAX_WIDTH: usize = 20;

/// Each round of the search anneals for twice as long as the last.
const ROUNDS: u32 = 9;
/// What one sweep of annealing costs for each edge, in units of work, times the share of the
/// total that the search may take.
const WORK_OF_A_SWEEP: f64 = 16.0;
/// The greatest factor by which annealing is expected to cut the work.
const MOST_SAVED: f64 = 1e3;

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
        let incidence = orders::incidence(nodes, edges, meter)?;
        let mut random = fastrand::Rng::with_seed(0);
        let mut best: Option<Self> = None;
        let work_of = |best: &Option<Self>| best.as_ref().map_or(f64::INFINITY, Self::work);
        for round in 0..ROUNDS {
            let sweeps = 16 << round;
            let annealing_work = f64::from(sweeps) * edges.len() as f64 * WORK_OF_A_SWEEP;
            let is_out_of_reach = work_of(&best) > effort * MOST_SAVED;
            if round > 0 && annealing_work > work_of(&best).min(effort)
                || round > 1 && is_out_of_reach
            {
                break;
            }
            if round == 1 {
                lease.grow(edges.len() * TREE_BYTES)?;
            }
            let draft = match round {
                1 => orders::sweep(&incidence, edges, meter)?,
                _ if round % 2 == 1 => best.clone(),
                _ => orders::eliminate(&incidence, edges, &mut random, meter)?,
            };
            let Some(mut draft) = draft.filter(|draft| draft.work() < effort * MOST_SAVED) else {
                continue;
            };
            if (annealing_work..work_of(&best) * MOST_SAVED).contains(&draft.work()) {
                anneal(&mut draft, sweeps, &mut random, meter)?;
            }
            if draft.work() < work_of(&best) {
                best = Some(draft);
            }
        }
        Ok(best.filter(|best| best.width() <= MAX_WIDTH && best.work() <= effort))
    }
}

/// A rotation that multiplies the work of its merges by r is taken with chance r to the minus this,
/// which rises from the first sweep to the last.
const INVERSE_TEMPERATURE: [f64; 2] = [2.0, 12.0];

/// A merge with less work than this costs little more than its overhead, and is left alone.
const NEGLIGIBLE: f64 = 100.0;

/// Improves a tree by simulated annealing. A rotation turns `((a, b), c)` into `((a, c), b)`. It
/// changes one boundary and the work of two merges, so trying one takes time in the width alone.
fn anneal(
    tree: &mut Decomposition,
    sweeps: u32,
    random: &mut fastrand::Rng,
    meter: &mut Meter,
) -> Result<(), Halt> {
    let mut boundary = Vec::new();
    for sweep in 0..sweeps {
        let [first, last] = INVERSE_TEMPERATURE;
        let exponent = first + (last - first) * f64::from(sweep) / f64::from(sweeps);
        for top in 0..tree.clusters.len() {
            meter.tick()?;
            if tree.clusters[top].work >= NEGLIGIBLE {
                try_rotation(tree, top, exponent, random, &mut boundary);
            }
        }
    }
    Ok(())
}

fn try_rotation(
    tree: &mut Decomposition,
    top: usize,
    exponent: f64,
    random: &mut fastrand::Rng,
    boundary: &mut Vec<Port>,
) {
    let [mut middle, mut c] = tree.clusters[top].children;
    if tree.cluster(middle).children().is_none()
        || tree.cluster(c).children().is_some() && random.bool()
    {
        (middle, c) = (c, middle);
    }
    let Some([mut a, mut b]) = tree.cluster(middle).children() else { return };
    if random.bool() {
        (a, b) = (b, a);
    }
    boundary.clear();
    let lower =
        unite(&tree.cluster(a).boundary, &tree.cluster(c).boundary, |port| boundary.push(port));
    let upper = unite(boundary, &tree.cluster(b).boundary, |_| ());
    let gain = (tree.clusters[top].work + tree.cluster(middle).work) / (lower + upper);
    if gain >= 1.0 || random.f64() < gain.powf(exponent) {
        let cluster = &mut tree.clusters[middle as usize];
        (cluster.children, cluster.work) = ([a, c], lower);
        cluster.boundary.clone_from(boundary);
        let cluster = &mut tree.clusters[top];
        (cluster.children, cluster.work) = ([middle, b], upper);
    }
}
