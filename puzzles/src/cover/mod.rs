//! Exact-cover problems from files in Knuth's format, as an
//! [`ExactCover`](statewalk::constraint::ExactCover).

mod cli;
mod picture;
mod read;

pub use cli::CoverArgs;
// Only for the tests and the fuzzer, and no part of the API.
#[doc(hidden)]
pub use read::CoverFile;
