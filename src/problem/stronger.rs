//! The offer of a heuristic that takes time to build.

use std::any::Any;

/// A problem's offer of stronger heuristics. [`Stages::offer`](crate::pattern::Stages::offer)
/// makes one.
// It holds the list of stages as `Any`, because building a stage takes modules above this one.
#[derive(Clone, Copy, Debug)]
pub struct StrongerHeuristic<'a>(pub(crate) &'a (dyn Any + Send + Sync));
