//! Finite-domain models.
//!
//! The [`builder`] takes a statement, and [`compile`] turns it into a [`network`] of propagators
//! over [`domains`]. The [`problem`] moves a [`state`] by the choices that [`branching`] offers.

mod branching;
mod builder;
mod choice;
mod compile;
mod domains;
mod linear;
mod network;
mod pigeonhole;
mod predicate;
mod problem;
mod state;
mod sum;
mod symmetry;
mod table;

pub use builder::ModelBuilder;
pub use choice::Choice;
pub use problem::{Assignment, Model};
pub use state::ModelState;
pub use sum::{Sum, Variable};
