//! Counting and listing solutions.
