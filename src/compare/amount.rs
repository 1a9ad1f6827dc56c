//! A cost of any type.

use std::fmt;

use crate::Cost;
use crate::problem::cost::ties_after;

/// A cost as the widest type of its kind. Amounts of different kinds are never compared.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(untagged))]
pub(crate) enum Amount {
    Whole(u64),
    Decimal(f64),
}

impl Amount {
    pub(crate) fn of<C: Cost>(cost: C) -> Self {
        if C::INTEGRAL { Self::Whole(cost.key()) } else { Self::Decimal(cost.to_f64()) }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn to_f64(self) -> f64 {
        match self {
            Self::Whole(cost) => cost.to_f64(),
            Self::Decimal(cost) => cost,
        }
    }

    /// Whether two costs are equal, but for the rounding of this many additions in `f64`.
    pub(super) fn ties(self, other: Self, roundings: u64) -> bool {
        match (self, other) {
            (Self::Decimal(one), Self::Decimal(other)) => ties_after(one, other, roundings),
            _ => self == other,
        }
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(cost) => cost.fmt(f),
            Self::Decimal(cost) => cost.fmt(f),
        }
    }
}
