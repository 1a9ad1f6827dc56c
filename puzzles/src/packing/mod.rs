//! Polyominoes and polycubes packed into a board, as an
//! [`ExactCover`](statewalk::constraint::ExactCover).

mod cli;
mod present;
mod problem;
mod read;
mod shape;

pub use cli::PackingArgs;
pub use read::Pieces;
pub use shape::Shape;
