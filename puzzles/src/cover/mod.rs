//! Exact-cover problems from files in Knuth's format, as an
//! [`ExactCover`](statewalk::constraint::ExactCover).

mod cli;
mod read;

pub use cli::CoverArgs;
pub use read::CoverFile;
