//! Sudoku with any side up to 36, as an [`ExactCover`](statewalk::constraint::ExactCover).

mod cli;
mod find;
mod grid;
mod picture;
mod read;

pub use cli::SudokuArgs;
// Only for the tests and the fuzzer, and no part of the API.
#[doc(hidden)]
pub use grid::Grid;
