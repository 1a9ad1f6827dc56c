//! What a matching keeps for each vertex and each blossom.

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
