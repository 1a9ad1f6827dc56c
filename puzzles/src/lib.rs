//! Puzzles for the [`statewalk`] search engine, written against its public API alone.
//!
//! Hanoi and Tiles are always built. Each other module has a default feature of its name.

#[cfg(feature = "graph")]
pub mod graph;
pub mod hanoi;
#[cfg(feature = "sliding")]
pub mod sliding;
pub mod tiles;
