//! Pictures of a graph and a path through it.

pub(super) mod maze;
pub(super) mod network;
pub(super) mod text;
