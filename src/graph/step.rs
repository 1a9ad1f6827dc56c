//! The action of a graph problem.

/// A move along one edge of a [`GraphProblem`](super::GraphProblem). Parallel edges are different
/// steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Step<N, E, C> {
    pub(super) target: N,
    pub(super) edge: E,
    pub(super) cost: C,
}

impl<N: Copy, E: Copy, C: Copy> Step<N, E, C> {
    /// The node moved to.
    pub fn target(&self) -> N {
        self.target
    }

    /// The edge taken.
    pub fn edge(&self) -> E {
        self.edge
    }

    /// What the edge costs.
    pub fn cost(&self) -> C {
        self.cost
    }
}
