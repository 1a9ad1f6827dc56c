//! Polyominoes and polycubes packed into a board, as an
//! [`ExactCover`](statewalk::constraint::ExactCover).

mod cli;
mod picture;
mod present;
mod problem;
mod read;
mod shape;

pub use cli::PackingArgs;

// Only for the tests and the fuzzer, and no part of the API.
#[doc(hidden)]
pub use self::{read::Pieces, shape::Shape};
