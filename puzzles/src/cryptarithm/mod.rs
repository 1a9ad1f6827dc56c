//! Cryptarithms such as `SEND + MORE = MONEY`, as a [`Model`](statewalk::constraint::Model).

mod cli;
mod equation;
mod picture;
mod problem;

pub use cli::CryptarithmArgs;
// Only for the tests and the fuzzer, and no part of the API.
#[doc(hidden)]
pub use equation::Equation;
