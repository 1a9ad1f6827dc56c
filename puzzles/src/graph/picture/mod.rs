//! Pictures of a graph and a path through it.

mod layout;
pub(super) mod maze;
pub(super) mod network;
pub(super) mod text;
