//! A fast state-space search engine.

pub mod check;
#[cfg(feature = "cli")]
pub mod cli;
pub mod compare;
pub mod graph;
mod problem;
mod run;
mod search;
mod store;
mod strategy;

pub use problem::{
    Cost, Direct, FnProblem, InPlace, Objective, Plan, Predecessors, Ranking, Request,
    SearchProblem, Solution, from_fn,
};
pub use run::{CancelToken, Error, Outcome, Progress, Stats, Status, StopReason, Store, Strategy};
pub use search::count::*;
pub use search::{Exploration, Search};
