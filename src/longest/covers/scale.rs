//! Costs as whole weights, so that a matching's bound is exact.

use crate::longest::block_graph::BlockGraph;
use crate::longest::exact::Arithmetic;
use crate::longest::structure::matching::Weight;

/// The weight of the heaviest decimal cost. It leaves 55 bits for sums and duals.
const HEAVIEST: f64 = (1_u128 << 70) as f64;

/// An integer cost is its own weight. A decimal one is rounded up, by less than one unit beyond
/// its last digit.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    arithmetic: Arithmetic,
    heaviest: f64,
    /// The most arcs that a path can have.
    arcs: usize,
}

impl Scale {
    /// For paths of up to `arcs` arcs, of which none costs more than `heaviest`.
    pub(super) fn new(arithmetic: Arithmetic, heaviest: u64, arcs: usize) -> Self {
        Self { arithmetic, heaviest: arithmetic.to_f64(heaviest.max(1)), arcs }
    }

    pub(super) fn weight(self, cost: u64) -> Weight {
        match self.arithmetic {
            Arithmetic::Integer => cost.into(),
            Arithmetic::Decimal => {
                let weight = (f64::from_bits(cost) / self.heaviest * HEAVIEST).ceil() as Weight;
                weight.max((cost > 0).into())
            }
        }
    }

    pub(super) fn path_weight(self, graph: &BlockGraph, arcs: &[u32]) -> Weight {
        arcs.iter().map(|&arc| self.weight(graph.cost(arc))).sum()
    }

    /// A cost that no path of this weight or less exceeds, in whatever order it is added up.
    pub(super) fn bound(self, weight: Weight) -> u64 {
        match self.arithmetic {
            Arithmetic::Integer => weight.max(0).try_into().unwrap_or(u64::MAX),
            Arithmetic::Decimal => {
                let rounding = 1.0 + (self.arcs + 4) as f64 * f64::EPSILON;
                self.arithmetic.floor(weight as f64 / HEAVIEST * rounding * self.heaviest)
            }
        }
    }

    /// Whether the heaviest path by weight, if it weighs this much, is also the longest by cost,
    /// to its last digit. It may not be where the heaviest arc lies on no path.
    pub(super) fn is_fine_enough_for(self, weight: Weight) -> bool {
        self.arithmetic == Arithmetic::Integer || weight as f64 >= HEAVIEST / 1024.0
    }
}
