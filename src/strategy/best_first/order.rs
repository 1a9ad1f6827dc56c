//! The priorities of best-first search, and what each proves.

use crate::problem::Cost;
use crate::problem::cost::TOLERANCE;
use crate::problem::cost::sealed::Sealed;
use crate::run::{Settings, Strategy};

const DEFAULT_WEIGHT: f64 = 2.0;

/// What a state's priority is made of: *g*, the cost paid, and *h*, the heuristic.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    /// g
    Cost,
    /// g + h
    Total,
    /// g + weight × h
    Weighted(f64),
    /// h
    Estimate,
}

impl Order {
    /// The order of a best-first strategy. Where every move costs one, `bfs` has that of Dijkstra.
    pub(crate) fn of(strategy: Strategy, settings: &Settings) -> Self {
        match strategy {
            Strategy::AStar => Self::Total,
            Strategy::WeightedAStar => Self::Weighted(settings.weight.unwrap_or(DEFAULT_WEIGHT)),
            Strategy::Greedy => Self::Estimate,
            _ => Self::Cost,
        }
    }

    /// The priority's key, and the tie. `total` is g + h.
    #[inline]
    pub(super) fn priority<C: Cost>(self, paid: C, estimate: C, total: C) -> (u64, u32) {
        let priority = match self {
            Self::Cost | Self::Total => total.key(),
            Self::Weighted(weight) if C::INTEGRAL => {
                #[expect(clippy::cast_sign_loss, reason = "neither factor is negative")]
                let extra = ((weight - 1.0) * estimate.to_f64()) as u64;
                total.key().saturating_add(extra)
            }
            Self::Weighted(weight) => (paid.to_f64() + weight * estimate.to_f64()).key(),
            Self::Estimate => return (estimate.key(), 0),
        };
        // Of two states with one priority, the deeper has the smaller estimate.
        (priority, narrow::<C>(estimate.key()))
    }

    /// What is proved when `front` is the least priority in the queue. Thanks to reopening, the
    /// queue holds a state of a shortest path with its true g, and that state's priority is at
    /// most the weight times the path's cost.
    pub(crate) fn bound<C: Cost>(self, front: u64) -> Option<C> {
        // The margin keeps rounding from ever raising the bound.
        let lowered = |front: f64, weight: f64| front / weight * (1.0 - TOLERANCE - C::ROUNDING);
        Some(C::from_key(match self {
            Self::Cost | Self::Total | Self::Weighted(..=1.0) => front,
            #[expect(clippy::cast_sign_loss, reason = "neither number is negative")]
            Self::Weighted(weight) if C::INTEGRAL => lowered(front as f64, weight).ceil() as u64,
            Self::Weighted(weight) => lowered(f64::from_key(front).min(f64::MAX), weight).key(),
            Self::Estimate => return None,
        }))
    }
}

/// The key of an estimate in 32 bits, which keep its order but may merge close ones.
#[inline]
pub(crate) fn narrow<C: Cost>(key: u64) -> u32 {
    if C::INTEGRAL { key.min(u32::MAX.into()) as u32 } else { (key >> 32) as u32 }
}
