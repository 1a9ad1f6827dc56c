//! The Tower of Hanoi.

mod estimate;
mod packed;
mod rules;

pub use packed::{Wide, Word};
pub use rules::{Move, MoveRule};
