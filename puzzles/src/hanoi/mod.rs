//! The Tower of Hanoi, on up to 16 posts with up to 64 disks.
//!
//! [`Hanoi`] is the problem of getting from one [`Position`] to another, for the engines to solve.
//! [`Tower`] is the classic exercise, whose disks you move yourself.

mod cli;
mod direct;
mod packed;
mod position;
mod problem;
mod read;
mod rules;
mod symmetry;
mod tower;

pub use cli::HanoiArgs;
pub use packed::{Wide, Word};
pub use position::Position;
pub use problem::Hanoi;
pub use rules::{Error, Move, MoveRule};
pub use tower::{Step, Tower};
