//! A command line for any puzzle.

pub mod input;
mod page;
mod present;
mod puzzle;
mod steps;
mod visitor;

pub use page::{Picture, Piece};
pub use present::{Present, View};
pub use puzzle::Puzzle;
pub use visitor::{Visited, Visitor};
