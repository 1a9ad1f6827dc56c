//! Sliding-tile puzzles: the 8-puzzle, the 15-puzzle, and any board up to 5 by 5.
//!
//! ```
//! use statewalk::Search;
//! use statewalk_puzzles::sliding::{Board, Sliding};
//!
//! let start = Board::new(3, 3, [8, 6, 7, 2, 5, 4, 3, 0, 1])?;
//! let puzzle: Sliding = Sliding::new(&start, &Board::ordered(3, 3)?)?;
//! assert_eq!(Search::new().solve(&puzzle)?.cost(), Some(31));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod cli;
mod heuristic;
mod placements;
mod problem;
mod read;
mod state;

pub use board::{Board, BoardError, Direction};
pub use cli::SlidingArgs;
pub use problem::Sliding;
pub use state::{State, Word};
