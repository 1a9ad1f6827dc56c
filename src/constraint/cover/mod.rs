//! Exact cover, with secondary items, colours and multiplicities.
//!
//! The [`builder`] makes a [`matrix`]. A [`selection`] is a state of the [`problem`], and leaves
//! the tracking of live options to a [`kernel`] that suits the matrix.

mod bits;
mod builder;
mod error;
mod kernel;
mod matrix;
mod problem;
mod selection;
mod sparse;
mod symmetry;

pub use builder::CoverBuilder;
pub use error::CoverError;
pub use problem::ExactCover;
pub use selection::Selection;
