//! Sliding-tile puzzles.
