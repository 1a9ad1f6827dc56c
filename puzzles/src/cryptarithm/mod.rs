//! Cryptarithms such as `SEND + MORE = MONEY`, as a [`Model`](statewalk::constraint::Model).

mod cli;
mod equation;
mod problem;

pub use cli::CryptarithmArgs;
pub use equation::Equation;
