//! The best path known, and when it counts as proved.

use super::block_graph::BlockGraph;
use crate::longest::exact::{Arithmetic, Costs};
use crate::problem::cost::TOLERANCE;

/// The best path known through a stage, and a cost that no path there beats.
pub(super) struct Incumbent {
    pub(super) arcs: Vec<u32>,
    pub(super) cost: u64,
    pub(super) bound: u64,
    arithmetic: Arithmetic,
}

impl Incumbent {
    /// Without a `bound`, the path is known to be longest.
    pub(super) fn new(arcs: Vec<u32>, costs: Costs<'_>, bound: Option<u64>) -> Self {
        let cost = costs.total(&arcs);
        Self { arcs, cost, bound: bound.unwrap_or(cost), arithmetic: costs.arithmetic }
    }

    /// Keeps a path if it is longer.
    pub(super) fn offer(&mut self, graph: &BlockGraph, arcs: Vec<u32>) {
        let cost = graph.total(&arcs);
        if cost > self.cost {
            (self.arcs, self.cost) = (arcs, cost);
        }
    }

    /// Notes that no path which beats this one costs more than `bound`.
    pub(super) fn prove_bound(&mut self, bound: u64) {
        self.bound = self.bound.min(bound).max(self.cost);
    }

    pub(super) fn is_proved(&self) -> bool {
        self.cost_to_beat() >= self.bound
    }

    /// The cost, with its [`rounding`](Self::rounding).
    pub(super) fn cost_to_beat(&self) -> u64 {
        let margin = self.arithmetic.to_f64(self.cost) * self.rounding();
        self.arithmetic.add(self.cost, self.arithmetic.floor(margin))
    }

    /// The share by which the order of adding can move this path's cost, up to the tolerance for
    /// ties. A bound adds the same decimals in another order, so it may never come any closer.
    pub(super) fn rounding(&self) -> f64 {
        match self.arithmetic {
            Arithmetic::Integer => 0.0,
            Arithmetic::Decimal => (self.arcs.len() as f64 * f64::EPSILON).min(TOLERANCE),
        }
    }
}
