//! Graphs from files: edge lists, the common exchange formats, mazes and grids.

mod adjacency;
mod cli;
mod file;
mod grid;
mod model;
mod names;
mod picture;
mod present;
mod problem;
mod read;

pub use cli::GraphArgs;
pub use file::{Edges, GraphFile};
