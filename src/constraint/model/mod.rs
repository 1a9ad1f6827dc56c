//! A model as a problem for backtracking.
//!
//! A statement becomes a [`network`] of propagators over [`domains`]. The [`problem`] moves a
//! [`state`] by the choices that [`branching`] offers.

mod branching;
mod domains;
mod network;
mod pigeonhole;
mod problem;
mod state;
mod symmetry;
mod table;

pub use problem::{Assignment, Choice, Model};
pub use state::ModelState;
