//! Ready-made constraint problems. Each is a [`SearchProblem`](crate::SearchProblem), so a
//! [`Search`](crate::Search) solves, counts and lists it within the usual limits.
//!
//! An [`ExactCover`] asks for a set of options that covers each item the right number of times.

mod cover;

pub use cover::{CoverBuilder, CoverError, ExactCover, Selection};
