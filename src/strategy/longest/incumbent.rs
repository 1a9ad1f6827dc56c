//! The best path known, and when it counts as proved.

use crate::problem::Cost;
use crate::strategy::exact::plus;

/// The best path known through a stage, and a cost that no path there beats.
pub(super) struct Incumbent<C> {
    pub(super) arcs: Vec<u32>,
    pub(super) cost: C,
    pub(super) bound: C,
}

impl<C: Cost> Incumbent<C> {
    /// Without a `bound`, the path is known to be longest.
    pub(super) fn new(arcs: Vec<u32>, cost: impl Fn(u32) -> C, bound: Option<C>) -> Self {
        let cost = arcs.iter().map(|&arc| cost(arc)).fold(C::ZERO, plus);
        Self { arcs, cost, bound: bound.unwrap_or(cost) }
    }

    pub(super) fn is_proved(&self) -> bool {
        plus(self.cost, self.rounding()) >= self.bound
    }

    /// How far the order of adding can move this path's cost, up to the twelfth digit. A bound
    /// adds the same decimals in another order, so a gap this small could never be closed.
    pub(super) fn rounding(&self) -> C {
        if C::INTEGRAL {
            return C::ZERO;
        }
        let share = (self.arcs.len() as f64 * f64::EPSILON).min(1e-12);
        C::from_key((self.cost.to_f64() * share).to_bits())
    }
}
