//! Tracks the options that are still possible.

pub(super) use super::sparse::Sparse as Kernel;
