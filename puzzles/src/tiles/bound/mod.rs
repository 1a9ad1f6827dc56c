//! The most tiles that can still be added to a chain.
//!
//! The rest of a chain ends on some heading, and then uses at most that heading's
//! [`Quota`](super::quota::Quota). The greatest quota is the *count bound*, which is exact where
//! tiles may overlap. Geometry lowers it:
//!
//! - [`winding`] and [`diagonal`] rule out headings that take more turning than there are tiles for;
//! - [`ends`] counts the tiles lost in moving a last cell that lies too near the first;
//! - [`board`] counts those lost to the board's size, edges and colouring;
//! - [`region`] counts the free cells within reach.
//!
//! [`completions`] takes the least of these, and [`joint`] makes one choice of tiles meet them all.

mod board;
mod completions;
mod diagonal;
mod ends;
mod joint;
mod region;
mod winding;

pub(super) use completions::{most_to_add, ranked_quotas};
pub(super) use joint::joint_bound;
