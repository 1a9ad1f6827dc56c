//! Exact cover, with secondary items, colours, multiplicities and costs.
//!
//! The [`builder`] makes a [`matrix`]. A [`selection`] is a state of the [`problem`], and leaves the
//! tracking of live options to one of three kernels: [`planes`] or [`bitset`] where vector
//! instructions pay, and otherwise [`sparse`].
#![expect(clippy::inline_always, reason = "a kernel is compiled with its caller's instructions")]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod bitset;
mod builder;
mod costs;
mod dense;
mod error;
mod formulation;
mod matrix;
mod planes;
mod problem;
mod selection;
mod simd;
mod sparse;
mod symmetry;
#[cfg(test)]
mod tests;

pub use builder::CoverBuilder;
pub use error::CoverError;
pub use problem::ExactCover;
pub use selection::Selection;
