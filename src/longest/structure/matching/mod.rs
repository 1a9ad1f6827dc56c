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

mod search;
#[cfg(test)]
mod tests;

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use self::search::AlternatingTrees;
use crate::graph::network::{NONE, Network, id};
use crate::run::{Halt, Lease, MayHalt, Meter, Run};

/// Wide enough for the sum of any number of 64-bit costs, and for the duals beside it.
pub(crate) type Weight = i128;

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
    /// No perfect matching weighs more than this, and once this one is perfect, it is its weight.
    pub(crate) bound: Weight,
    pub(crate) is_perfect: bool,
    forest: AlternatingTrees,
    /// The edges looked at so far.
    pub(crate) work: u64,
    meter: Meter,
    lease: Lease,
}

/// A state to return to.
#[derive(Clone, Copy)]
pub(crate) struct MatchingMark {
    lists: [ListMark; 3],
    spare: u32,
    bound: Weight,
}

/// One vertex of each outermost blossom, its *leader*, holds what is common to all of them. A
/// blossom has the leader of its largest child, so only the smaller children are ever relabelled.
#[derive(Clone, Copy)]
#[repr(Rust, packed(8))]
struct Vertex {
    /// The vertex's dual is this plus its leader's `shift`.
    dual: Weight,
    shift: Weight,
    /// The half that leads to its mate.
    mate: u32,
    leader: u32,
    /// In a leader, the outermost blossom.
    top: u32,
}

/// An odd cycle of smaller blossoms, matched inside at every vertex but its *base*.
#[derive(Clone, Copy)]
#[repr(Rust, packed(8))]
struct Blossom {
    dual: Weight,
    base: u32,
    leader: u32,
    size: u32,
    /// The child that holds the base; `NONE` in a single vertex.
    first: u32,
    parent: u32,
    /// The next child of the parent, and the half that leads there.
    next: u32,
    onward: u32,
}

impl Blossom {
    fn of_vertex(vertex: u32) -> Self {
        let (first, parent, next, onward) = (NONE, NONE, NONE, NONE);
        Self { dual: 0, base: vertex, leader: vertex, size: 1, first, parent, next, onward }
    }

    fn is_vertex(&self) -> bool {
        self.first == NONE
    }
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
    ) -> Result<Self, Halt> {
        let (mut shared, mut lease, mut meter) = (run.lease(), run.lease(), run.meter());
        shared.grow(4 * vertices + 12 * tails.len() + size_of_val(&weights[..]))?;
        lease.grow(Self::least_bytes(vertices, weights.len()))?;
        let arcs = (0..id(tails.len())).map(|h| (tails[h as usize], tails[h as usize ^ 1], h));
        let (rows, halves) = Network::from_arcs(vertices, arcs, &mut meter)?;
        let alone = |vertex| Vertex { dual: 0, shift: 0, mate: NONE, leader: vertex, top: vertex };
        let mut all: Vec<_> = rows.nodes().map(alone).collect();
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
            meter,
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
            meter: run.meter(),
            lease,
            ..*self
        })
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

    /// Matches vertices until all are matched or the work reaches `until`.
    ///
    /// Returns `false` if no perfect matching weighs `least` or more. After that or a halt, the
    /// matching must be restored or dropped.
    pub(crate) fn complete(&mut self, least: Weight, until: u64) -> Result<bool, Halt> {
        let is_unmatched = |&vertex: &u32| self.vertices[vertex].mate == NONE;
        let roots: Vec<u32> = self.edges.rows.nodes().filter(is_unmatched).collect();
        self.augment(&roots, least, until)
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
        self.isolate(vertex)?;
        let mate = self.head(self.vertices[vertex].mate);
        (self.vertices[vertex].mate, self.vertices[mate].mate) = (NONE, NONE);
        self.augment(&[vertex, mate], least, u64::MAX)
    }

    pub(crate) fn checkpoint(&self) -> MatchingMark {
        let lists = [self.is_present.mark(), self.vertices.mark(), self.blossoms.mark()];
        MatchingMark { lists, spare: self.spare, bound: self.bound }
    }

    /// Undoes all that was done to a [`fork`](Self::fork) of a perfect matching since the checkpoint.
    pub(crate) fn restore(&mut self, checkpoint: MatchingMark) {
        let MatchingMark { lists: [edges, vertices, blossoms], spare, bound } = checkpoint;
        self.is_present.undo_to(edges);
        self.vertices.undo_to(vertices);
        self.blossoms.undo_to(blossoms);
        (self.spare, self.bound, self.is_perfect) = (spare, bound, true);
    }

    /// Pays for what the last search has added to the journals and queues.
    fn pay(&mut self) -> MayHalt {
        let stored = self.is_present.bytes() + self.vertices.bytes() + self.blossoms.bytes();
        self.lease.resize(stored + self.forest.bytes())
    }

    fn tail(&self, half: u32) -> u32 {
        self.edges.tails[half as usize]
    }

    fn head(&self, half: u32) -> u32 {
        self.tail(half ^ 1)
    }

    fn leader(&self, vertex: u32) -> u32 {
        self.vertices[vertex].leader
    }

    /// The outermost blossom that holds a vertex.
    fn top(&self, vertex: u32) -> u32 {
        self.vertices[self.leader(vertex)].top
    }

    /// The children of a blossom in the order of its cycle, from the one that holds its base.
    fn children(&self, blossom: u32) -> impl Iterator<Item = u32> {
        let first = self.blossoms[blossom].first;
        let next = move |&child: &u32| Some(self.blossoms[child].next).filter(|&c| c != first);
        std::iter::successors((first != NONE).then_some(first), next)
    }

    /// Appends the vertices of a blossom.
    fn list_vertices(&self, blossom: u32, list: &mut Vec<u32>) {
        let mut done = list.len();
        list.push(blossom);
        while let Some(&next) = list.get(done) {
            if self.blossoms[next].is_vertex() {
                done += 1;
            } else {
                list.swap_remove(done);
                list.extend(self.children(next));
            }
        }
    }

    /// Makes a blossom of the outermost blossoms that these halves leave, and returns its leader.
    /// The halves form an odd cycle that begins at the base.
    fn shrink(&mut self, cycle: &[u32]) -> u32 {
        let children: Vec<u32> = cycle.iter().map(|&half| self.top(self.tail(half))).collect();
        let (mut made, mut largest) = (Blossom::of_vertex(self.blossoms[children[0]].base), 0);
        (made.first, made.size) = (children[0], 0);
        for &child in &children {
            let Blossom { size, leader, .. } = self.blossoms[child];
            made.size += size;
            if size > largest {
                (largest, made.leader) = (size, leader);
            }
        }
        let mut parent = self.spare;
        if parent == NONE {
            parent = self.blossoms.push(made);
        } else {
            self.spare = std::mem::replace(&mut self.blossoms[parent], made).next;
        }
        let mut members = Vec::new();
        for (place, (&child, &half)) in children.iter().zip(cycle).enumerate() {
            let record = &mut self.blossoms[child];
            (record.parent, record.onward) = (parent, half);
            record.next = children[(place + 1) % children.len()];
            let leader = record.leader;
            if leader != made.leader {
                let shift = self.vertices[leader].shift - self.vertices[made.leader].shift;
                self.list_vertices(child, &mut members);
                for member in members.drain(..) {
                    let vertex = &mut self.vertices[member];
                    (vertex.dual, vertex.leader) = (vertex.dual + shift, made.leader);
                }
            }
        }
        self.vertices[made.leader].top = parent;
        made.leader
    }

    /// Replaces an outermost blossom whose dual is zero by its children, and returns them.
    fn expand(&mut self, blossom: u32) -> Vec<u32> {
        let old_leader = self.blossoms[blossom].leader;
        let shift = self.vertices[old_leader].shift;
        let (children, mut members): (Vec<u32>, _) = (self.children(blossom).collect(), Vec::new());
        for &child in &children {
            let leader = self.blossoms[child].leader;
            let record = &mut self.vertices[leader];
            (record.top, record.shift) = (child, shift);
            if leader != old_leader {
                self.list_vertices(child, &mut members);
                members.drain(..).for_each(|member| self.vertices[member].leader = leader);
            }
        }
        self.blossoms[blossom].next = std::mem::replace(&mut self.spare, blossom);
        children
    }

    /// The way round a cycle of children from `child` to the first that has an even number of
    /// steps, as each half with the child that it enters. The first step is a matched edge.
    fn even_way(&self, children: &[u32], child: u32) -> Vec<(u32, u32)> {
        let place = children.iter().position(|&other| other == child).expect("it is a child");
        let step = |place: usize| &self.blossoms[children[place]];
        if place % 2 == 1 {
            (place..children.len()).map(|place| (step(place).onward, step(place).next)).collect()
        } else {
            (0..place).rev().map(|place| (step(place).onward ^ 1, children[place])).collect()
        }
    }

    /// Matches the tail of `half` by it, and the rest of its outermost blossom inside.
    fn match_by(&mut self, half: u32) {
        let (mut next, mut waiting) = (Some((self.top(self.tail(half)), half)), Vec::new());
        while let Some((outer, half)) = next {
            let vertex = self.tail(half);
            self.vertices[vertex].mate = half;
            let mut child = vertex;
            while child != outer {
                let parent = self.blossoms[child].parent;
                let children: Vec<u32> = self.children(parent).collect();
                for pair in self.even_way(&children, child).chunks(2) {
                    let ((_, near), (half, far)) = (pair[0], pair[1]);
                    waiting.extend([(near, half), (far, half ^ 1)]);
                }
                let record = &mut self.blossoms[parent];
                (record.first, record.base) = (child, vertex);
                child = parent;
            }
            next = waiting.pop();
        }
    }
}

/// A list whose changes can be undone.
struct Journaled<T> {
    items: Vec<T>,
    /// Each item as it was before a change. `None` if changes are not recorded.
    journal: Option<Vec<(u32, T)>>,
}

/// The lengths of a list and of its journal.
type ListMark = (usize, usize);

impl<T: Copy> Journaled<T> {
    fn new(items: Vec<T>) -> Self {
        Self { items, journal: None }
    }

    /// A copy that records its changes.
    fn fork(&self) -> Self {
        Self { items: self.items.clone(), journal: Some(Vec::new()) }
    }

    /// Adds an item and returns its index.
    fn push(&mut self, item: T) -> u32 {
        if self.items.len() == self.items.capacity() {
            self.items.reserve_exact(self.items.len() / 8 + 1);
        }
        self.items.push(item);
        self.items.len() as u32 - 1
    }

    fn mark(&self) -> ListMark {
        (self.items.len(), self.journal.as_ref().map_or(0, Vec::len))
    }

    fn undo_to(&mut self, (length, changes): ListMark) {
        let Some(journal) = &mut self.journal else { return };
        journal.drain(changes..).rev().for_each(|(index, item)| self.items[index as usize] = item);
        self.items.truncate(length);
    }

    fn bytes(&self) -> usize {
        let journal = self.journal.as_ref().map_or(0, Vec::capacity);
        self.items.capacity() * size_of::<T>() + journal * size_of::<(u32, T)>()
    }
}

impl<T> Index<u32> for Journaled<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        &self.items[index as usize]
    }
}

impl<T: Copy> IndexMut<u32> for Journaled<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        let item = &mut self.items[index as usize];
        if let Some(journal) = &mut self.journal {
            journal.push((index, *item));
        }
        item
    }
}
