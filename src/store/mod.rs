//! Visited sets and queues. Each pays for its memory before it takes it.

pub(crate) mod dominance;
mod hardware;
mod queue;
mod segmented;
pub(crate) mod visited;

pub(crate) use hardware::{Zeroed, push_if};
pub use hardware::{advise_huge_pages, prefetch};
pub(crate) use queue::{Entry, Queue};
pub(crate) use segmented::SegmentedVec;
pub(crate) use visited::{Marks, Promotion, Visited, out_of_range};

pub(crate) use crate::problem::erased::hash;
