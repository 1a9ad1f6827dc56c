//! What a matching keeps for each vertex and each blossom, in lists whose changes can be undone.

use std::ops::{Index, IndexMut};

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
    pub(super) size: u32,
    /// The child that holds the base; `NONE` in a single vertex.
    pub(super) first: u32,
    pub(super) parent: u32,
    /// The next child of the parent, and the half that leads there.
    pub(super) next: u32,
    pub(super) onward: u32,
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
