//! Ready-made constraint problems. Each is a [`SearchProblem`](crate::SearchProblem), so a
//! [`Search`](crate::Search) solves, counts and lists it within the usual limits.
//!
//! An [`ExactCover`] asks for a set of options that covers each item the right number of times.
//! A [`Model`] asks for a value for each variable that meets every constraint.

mod builder;
mod cover;
pub(crate) mod engine;
mod group;
mod lists;
mod model;
mod propagator;
mod statement;

pub use builder::{Conditional, Literal, ModelBuilder, Sum, Sums, Task, Variable};
pub use cover::{CoverBuilder, CoverError, ExactCover, Selection};
pub use model::{Assignment, Choice, Model, ModelState};
pub use statement::{ValueOrder, VariableOrder};
