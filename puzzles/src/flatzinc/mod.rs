//! `FlatZinc`, the language in which `MiniZinc` hands a model to a solver.
//!
//! [`FlatZincArgs`] makes a file a puzzle like any other, and [`SolverArgs`] is the command that
//! `MiniZinc` calls. Both only translate, to a [`Model`](statewalk::constraint::Model).

mod bounds;
mod builtins;
mod cli;
mod parse;
mod program;
mod register;
mod solver;
mod tokens;
mod translate;

pub use cli::FlatZincArgs;
pub use solver::SolverArgs;
