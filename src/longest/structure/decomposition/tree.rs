//! The tree of clusters, and an estimate of the work of a dynamic programme over it.

use crate::graph::network::{NONE, SINK, SOURCE, id};

/// A first tree may be this wide, since annealing often narrows it greatly.
pub(super) const MAX_DRAFT_WIDTH: usize = 36;

/// A node on a cluster's boundary, with how many of its edges lie on each side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Port {
    pub(crate) node: u32,
    pub(super) inside: u32,
    pub(crate) outside: u32,
}

#[derive(Clone)]
pub(crate) struct Cluster {
    /// The two clusters that merge into this one; `NONE` for a single edge.
    pub(super) children: [u32; 2],
    /// In order of node. The terminals never leave it.
    pub(crate) boundary: Vec<Port>,
    /// An estimate of the pairs of rows that the merge combines.
    pub(super) work: f64,
}

impl Cluster {
    pub(crate) fn children(&self) -> Option<[u32; 2]> {
        (self.children[0] != NONE).then_some(self.children)
    }
}

/// Cluster `i` is edge `i`, for as many as there are edges, and the last is the whole graph.
#[derive(Clone)]
pub(crate) struct Decomposition {
    pub(super) clusters: Vec<Cluster>,
}

impl Decomposition {
    /// One cluster for each edge, and no merges yet.
    pub(super) fn leaves(nodes: usize, edges: &[[u32; 2]]) -> Self {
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
    pub(super) fn merge(&mut self, left: u32, right: u32) -> Option<u32> {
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

    pub(super) fn root(&self) -> u32 {
        id(self.clusters.len() - 1)
    }

    /// An estimate of the pairs of rows that the whole dynamic programme combines.
    pub(super) fn work(&self) -> f64 {
        self.clusters.iter().map(|cluster| cluster.work).sum()
    }

    pub(super) fn width(&self) -> usize {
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
pub(super) fn unite(left: &[Port], right: &[Port], mut emit: impl FnMut(Port)) -> f64 {
    const PAIRINGS: f64 = 1.2;
    let (mut work, mut l, mut r) = (1.0, 0, 0);
    while l < left.len() || r < right.len() {
        let a = left.get(l).map_or(NONE, |port| port.node);
        let b = right.get(r).map_or(NONE, |port| port.node);
        let (port, ways) = if a == b {
            let (one, other) = (left[l], right[r]);
            let port = Port {
                node: a,
                inside: one.inside + other.inside,
                outside: one.outside - other.inside,
            };
            let forks = u32::from(one.inside > 1) + u32::from(other.inside > 1);
            (
                port,
                if port.outside > 0 {
                    4 + forks
                } else if forks == 2 {
                    4
                } else {
                    2
                },
            )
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
