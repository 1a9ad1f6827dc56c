//! Perfect matchings of the greatest weight in any graph (Edmonds), kept optimal as edges are
//! removed, with every change undoable. That is what branch and bound needs of a relaxation, and
//! what the crates that solve one instance at a time do not offer.
//!
//! Each vertex has a dual `y`, and each blossom a dual `z ≥ 0`. The *slack* of an edge is the `y`
//! of its ends, plus the `z` of the blossoms that hold both, less its weight. No slack is ever
//! negative, so the dual objective bounds every perfect matching at all times. The edges of the
//! matching and of the blossoms have no slack, so a perfect matching meets that bound.
//!
//! All arithmetic is exact. Weights must be even. Then the unmatched vertices, and all that are
//! joined to them without slack, have duals of one parity, and every dual stays whole.

mod blossoms;
mod forest;
mod search;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::blossoms::{Blossom, Journaled, Vertex};
use self::forest::AlternatingTrees;
use crate::graph::network::{NONE, Network, id};
use crate::run::{Halt, Lease, Meter, Run};

pub(crate) use self::blossoms::Weight;

/// Edge `e` has the *halves* `2e` and `2e + 1`, one for each direction.
struct Edges {
    rows: Network,
    /// The half that each place in the rows stands for.
    halves: Vec<u32>,
    /// The vertex that each half leaves.
    tails: Vec<u32>,
    weights: Vec<Weight>,
    _lease: Lease,
}

pub(crate) struct Matching {
    edges: Arc<Edges>,
    is_present: Journaled<bool>,
    vertices: Journaled<Vertex>,
    /// The first are the vertices themselves.
    blossoms: Journaled<Blossom>,
    /// The head of a list of blossoms that are out of use, linked by `next`.
    spare: u32,
    bound: Weight,
    is_perfect: bool,
    forest: AlternatingTrees,
    /// The edges looked at so far.
    work: u64,
    lease: Lease,
}

/// A state to return to.
#[derive(Clone, Copy)]
pub(crate) struct MatchingMark {
    changes: [usize; 3],
    spare: u32,
    bound: Weight,
}

impl Matching {
    /// A greedy start for [`complete`](Self::complete). `tails` has both ends of each edge.
    ///
    /// From the last vertex to the first, each gets the least dual that its edges to later ones
    /// allow, and a mate among those if it can.
    pub(crate) fn new(
        vertices: usize,
        tails: Vec<u32>,
        weights: Vec<Weight>,
        run: &Run,
        meter: &mut Meter,
    ) -> Result<Self, Halt> {
        let (mut shared, mut lease) = (run.lease(), run.lease());
        shared.grow(4 * vertices + 12 * tails.len() + size_of_val(&weights[..]))?;
        lease.grow(Self::least_bytes(vertices, weights.len()))?;
        let arcs = (0..id(tails.len())).map(|h| (tails[h as usize], tails[h as usize ^ 1], h));
        let (rows, halves) = Network::from_arcs(vertices, arcs, meter)?;
        let mut all: Vec<_> = rows.nodes().map(Vertex::alone).collect();
        for vertex in rows.nodes().rev() {
            meter.ticks(1 + rows.arcs_from(vertex).len())?;
            let mut best = None;
            for place in rows.arcs_from(vertex).filter(|&place| rows.head(place) > vertex) {
                let (half, other) = (halves[place as usize], &all[rows.head(place) as usize]);
                let dual = weights[half as usize / 2] - other.dual;
                best = best.max(Some((dual, other.mate == NONE, half)));
            }
            let Some((dual, is_free, half)) = best else { continue };
            all[vertex as usize].dual = dual;
            if is_free {
                all[vertex as usize].mate = half;
                all[tails[half as usize ^ 1] as usize].mate = half ^ 1;
            }
        }
        Ok(Self {
            is_present: Journaled::new(vec![true; weights.len()]),
            bound: all.iter().map(|vertex| vertex.dual).sum(),
            vertices: Journaled::new(all),
            blossoms: Journaled::new(rows.nodes().map(Blossom::of_vertex).collect()),
            spare: NONE,
            is_perfect: false,
            forest: AlternatingTrees::new(vertices),
            work: 0,
            edges: Arc::new(Edges { rows, halves, tails, weights, _lease: shared }),
            lease,
        })
    }

    fn least_bytes(vertices: usize, edges: usize) -> usize {
        vertices * (size_of::<Vertex>() + size_of::<Blossom>() + AlternatingTrees::BYTES_PER_VERTEX)
            + edges
    }

    /// A copy that records its changes, so that they can be undone.
    pub(crate) fn fork(&self, run: &Run) -> Result<Self, Halt> {
        let (vertices, mut lease) = (self.edges.rows.node_count(), run.lease());
        lease.grow(Self::least_bytes(vertices, self.edges.weights.len()))?;
        Ok(Self {
            edges: Arc::clone(&self.edges),
            is_present: self.is_present.fork(),
            vertices: self.vertices.fork(),
            blossoms: self.blossoms.fork(),
            forest: AlternatingTrees::new(vertices),
            work: 0,
            lease,
            ..*self
        })
    }

    /// No perfect matching weighs more than this, and once this one is perfect, it is its weight.
    pub(crate) fn bound(&self) -> Weight {
        self.bound
    }

    pub(crate) fn work(&self) -> u64 {
        self.work
    }

    pub(crate) fn is_perfect(&self) -> bool {
        self.is_perfect
    }

    /// The edge that matches a vertex.
    #[inline]
    pub(crate) fn edge_at(&self, vertex: u32) -> u32 {
        self.vertices[vertex].mate / 2
    }

    /// The edges at a vertex that have not been removed.
    pub(crate) fn edges_at(&self, vertex: u32) -> impl Iterator<Item = u32> {
        let places = self.edges.rows.arcs_from(vertex);
        let edges = places.map(|place| self.edges.halves[place as usize] / 2);
        edges.filter(|&edge| self.is_present[edge])
    }

    /// A perfect matching that has this edge falls short of the bound by at least this much, and
    /// these amounts add up over its edges.
    pub(crate) fn least_loss(&self, edge: u32) -> Weight {
        self.slack(2 * edge).max(0)
    }

    /// Matches vertices until all are matched or the [`work`](Self::work) reaches `until`.
    ///
    /// Returns `false` if no perfect matching weighs `least` or more. After that or a halt, the
    /// matching must be restored or dropped.
    pub(crate) fn complete(
        &mut self,
        least: Weight,
        until: u64,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        let is_unmatched = |&vertex: &u32| self.vertices[vertex].mate == NONE;
        let roots: Vec<u32> = self.edges.rows.nodes().filter(is_unmatched).collect();
        self.augment(&roots, least, until, meter)
    }

    /// Removes chosen edges at a vertex, and makes a perfect matching optimal again, by one
    /// augmenting path. The result is as for [`complete`](Self::complete).
    ///
    /// If the vertex was matched by one of them, they are gone for good. If not, one that is part
    /// of a blossom may still enter the matching later; the bound holds all the same.
    pub(crate) fn remove(
        &mut self,
        vertex: u32,
        is_chosen: &dyn Fn(u32) -> bool,
        least: Weight,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        for place in self.edges.rows.arcs_from(vertex) {
            let edge = self.edges.halves[place as usize] / 2;
            if self.is_present[edge] && is_chosen(edge) {
                self.is_present[edge] = false;
            }
        }
        if self.bound < least || self.is_present[self.edge_at(vertex)] {
            return Ok(self.bound >= least);
        }
        self.isolate(vertex, meter)?;
        let mate = self.head(self.vertices[vertex].mate);
        (self.vertices[vertex].mate, self.vertices[mate].mate) = (NONE, NONE);
        self.augment(&[vertex, mate], least, u64::MAX, meter)
    }

    pub(crate) fn checkpoint(&self) -> MatchingMark {
        let changes = [self.is_present.changes(), self.vertices.changes(), self.blossoms.changes()];
        MatchingMark { changes, spare: self.spare, bound: self.bound }
    }

    /// Undoes all that was done to a [`fork`](Self::fork) of a perfect matching since the checkpoint.
    pub(crate) fn restore(&mut self, checkpoint: MatchingMark) {
        let MatchingMark { changes: [edges, vertices, blossoms], spare, bound } = checkpoint;
        self.is_present.undo_to(edges);
        self.vertices.undo_to(vertices);
        self.blossoms.undo_to(blossoms);
        (self.spare, self.bound, self.is_perfect) = (spare, bound, true);
    }

    /// Pays for what the last search has added to the journals and queues.
    fn pay(&mut self) -> Result<(), Halt> {
        let stored = self.is_present.bytes() + self.vertices.bytes() + self.blossoms.bytes();
        self.lease.resize(stored + self.forest.bytes())
    }

    #[inline]
    fn tail(&self, half: u32) -> u32 {
        self.edges.tails[half as usize]
    }

    #[inline]
    fn head(&self, half: u32) -> u32 {
        self.tail(half ^ 1)
    }
}
