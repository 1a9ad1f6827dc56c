//! Puzzles for the [`statewalk`] search engine, written against its public API alone.

pub mod graph;
pub mod hanoi;
pub mod sliding;
pub mod tiles;
