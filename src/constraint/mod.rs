//! Ready-made constraint problems. Each is a [`SearchProblem`](crate::SearchProblem), so a
//! [`Search`](crate::Search) solves, counts and lists it within the usual limits.
//!
//! An [`ExactCover`] asks for a set of options that covers each item the right number of times.
//! A [`Model`] asks for a value for each variable that meets every constraint.

mod cover;
mod group;
mod model;

pub use cover::{CoverBuilder, CoverError, ExactCover, Selection};
pub use model::{Assignment, Choice, Model, ModelBuilder, ModelState, Sum, Variable};
