//! Pictures of a graph and a path through it.

pub(super) mod maze;
pub(super) mod network;
mod region;
pub(super) mod text;
mod total;
