//! Blossoms: odd cycles of smaller blossoms, matched inside at every vertex but their *base*. What a
//! matching keeps for each, and for each vertex, is in lists whose changes can be undone.
//!
//! One vertex of each outermost blossom, its *leader*, holds what is common to all of them. A
//! blossom has the leader of its largest child, so only the smaller children are ever relabelled.

use std::ops::{Index, IndexMut};

use super::Matching;
use crate::graph::network::NONE;

/// Wide enough for the sum of any number of 64-bit costs, and for the duals beside it.
pub(crate) type Weight = i128;

#[derive(Clone, Copy)]
#[repr(Rust, packed(8))]
pub(super) struct Vertex {
    /// The vertex's dual is this plus its leader's `shift`.
    pub(super) dual: Weight,
    pub(super) shift: Weight,
    /// The half that leads to its mate.
    pub(super) mate: u32,
    pub(super) leader: u32,
    /// In a leader, the outermost blossom.
    pub(super) top: u32,
}

#[derive(Clone, Copy)]
#[repr(Rust, packed(8))]
pub(super) struct Blossom {
    pub(super) dual: Weight,
    pub(super) base: u32,
    pub(super) leader: u32,
    size: u32,
    /// The child that holds the base; `NONE` in a single vertex.
    pub(super) first: u32,
    parent: u32,
    /// The next child of the parent, and the half that leads there.
    pub(super) next: u32,
    onward: u32,
}

impl Vertex {
    pub(super) fn alone(vertex: u32) -> Self {
        Self { dual: 0, shift: 0, mate: NONE, leader: vertex, top: vertex }
    }
}

impl Blossom {
    pub(super) fn of_vertex(vertex: u32) -> Self {
        let (first, parent, next, onward) = (NONE, NONE, NONE, NONE);
        Self { dual: 0, base: vertex, leader: vertex, size: 1, first, parent, next, onward }
    }

    pub(super) fn is_vertex(&self) -> bool {
        self.first == NONE
    }
}

pub(super) struct Journaled<T> {
    items: Vec<T>,
    /// Each item as it was before a change. `None` if changes are not recorded.
    journal: Option<Vec<(u32, T)>>,
}

/// Stands in the journal for an item that was pushed.
const PUSHED: u32 = u32::MAX;

impl<T: Copy> Journaled<T> {
    pub(super) fn new(items: Vec<T>) -> Self {
        Self { items, journal: None }
    }

    /// A copy that records its changes.
    pub(super) fn fork(&self) -> Self {
        Self { items: self.items.clone(), journal: Some(Vec::new()) }
    }

    /// Adds an item and returns its index.
    pub(super) fn push(&mut self, item: T) -> u32 {
        if let Some(journal) = &mut self.journal {
            journal.push((PUSHED, item));
        }
        if self.items.len() == self.items.capacity() {
            self.items.reserve_exact(self.items.len() / 8 + 1);
        }
        self.items.push(item);
        self.items.len() as u32 - 1
    }

    pub(super) fn changes(&self) -> usize {
        self.journal.as_ref().map_or(0, Vec::len)
    }

    /// Undoes all but the first `changes`.
    pub(super) fn undo_to(&mut self, changes: usize) {
        let Some(journal) = &mut self.journal else { return };
        for (index, item) in journal.drain(changes..).rev() {
            match index {
                PUSHED => drop(self.items.pop()),
                _ => self.items[index as usize] = item,
            }
        }
    }

    pub(super) fn bytes(&self) -> usize {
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

impl Matching {
    #[inline]
    pub(super) fn leader(&self, vertex: u32) -> u32 {
        self.vertices[vertex].leader
    }

    /// The outermost blossom that holds a vertex.
    #[inline]
    pub(super) fn top(&self, vertex: u32) -> u32 {
        self.vertices[self.leader(vertex)].top
    }

    /// The children of a blossom in the order of its cycle, from the one that holds its base.
    pub(super) fn children(&self, blossom: u32) -> impl Iterator<Item = u32> {
        let first = self.blossoms[blossom].first;
        let next = move |&child: &u32| Some(self.blossoms[child].next).filter(|&c| c != first);
        std::iter::successors((first != NONE).then_some(first), next)
    }

    /// Appends the vertices of a blossom.
    pub(super) fn list_vertices(&self, blossom: u32, list: &mut Vec<u32>) {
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
    pub(super) fn shrink(&mut self, cycle: &[u32]) -> u32 {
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
    pub(super) fn expand(&mut self, blossom: u32) -> Vec<u32> {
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
    pub(super) fn even_way(&self, children: &[u32], child: u32) -> Vec<(u32, u32)> {
        let place = children.iter().position(|&other| other == child).expect("it is a child");
        let step = |place: usize| &self.blossoms[children[place]];
        if place % 2 == 1 {
            (place..children.len()).map(|place| (step(place).onward, step(place).next)).collect()
        } else {
            (0..place).rev().map(|place| (step(place).onward ^ 1, children[place])).collect()
        }
    }

    /// Matches the tail of `half` by it, and the rest of its outermost blossom inside.
    pub(super) fn match_by(&mut self, half: u32) {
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
