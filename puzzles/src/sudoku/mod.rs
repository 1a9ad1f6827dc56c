//! Sudoku with sides of 4, 6, 9, 16 and 25, as an [`ExactCover`](statewalk::constraint::ExactCover).

mod cli;
mod grid;
mod line;
mod picture;
mod problem;
mod read;

pub use cli::SudokuArgs;
// Only for the tests and the fuzzer, and no part of the API.
#[doc(hidden)]
pub use grid::Grid;
