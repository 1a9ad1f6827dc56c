//! Costs as their keys, so that the methods on graphs are compiled once for every type of cost.
//!
//! Keys order as their costs do, and zero is the key of no cost. Only adding depends on the type.

use crate::graph::space::Weighted;
use crate::problem::cost::ties;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Integer,
    /// A key is the bits of an `f64`.
    Decimal,
}

impl Arithmetic {
    pub(crate) fn of(graph: &Weighted) -> Self {
        if graph.is_integral { Self::Integer } else { Self::Decimal }
    }

    /// A sum that stops at the greatest cost. A part that overflows may belong to no whole path,
    /// so overflow is an error only in an answer.
    #[inline]
    pub(crate) fn add(self, a: u64, b: u64) -> u64 {
        match self {
            Self::Integer => a.saturating_add(b),
            Self::Decimal => (f64::from_bits(a) + f64::from_bits(b)).to_bits().min(self.greatest()),
        }
    }

    #[inline]
    pub(crate) fn greatest(self) -> u64 {
        match self {
            Self::Integer => u64::MAX,
            Self::Decimal => f64::MAX.to_bits(),
        }
    }

    #[inline]
    pub(crate) fn to_f64(self, key: u64) -> f64 {
        match self {
            Self::Integer => key as f64,
            Self::Decimal => f64::from_bits(key),
        }
    }

    /// The greatest cost that is no more than `value`, or else zero.
    #[inline]
    pub(crate) fn floor(self, value: f64) -> u64 {
        match self {
            #[expect(clippy::cast_sign_loss, reason = "it is meant to saturate")]
            Self::Integer => value as u64,
            Self::Decimal if value > 0.0 => value.min(f64::MAX).to_bits(),
            Self::Decimal => 0,
        }
    }

    /// Half of a sum, unless the sum overflowed, when its half is unknown.
    pub(crate) fn half(self, sum: u64) -> u64 {
        match self {
            _ if sum == self.greatest() => sum,
            Self::Integer => sum / 2,
            Self::Decimal => (f64::from_bits(sum) / 2.0).to_bits(),
        }
    }

    #[inline]
    pub(crate) fn ties(self, a: u64, b: u64) -> bool {
        a == b || self == Self::Decimal && ties(f64::from_bits(a), f64::from_bits(b))
    }
}

/// What each arc of a network costs.
#[derive(Clone, Copy)]
pub(crate) struct Costs<'a> {
    pub(crate) arithmetic: Arithmetic,
    pub(crate) of: &'a dyn Fn(u32) -> u64,
}

impl Costs<'_> {
    pub(crate) fn total(self, arcs: &[u32]) -> u64 {
        arcs.iter().fold(0, |sum, &arc| self.arithmetic.add(sum, (self.of)(arc)))
    }
}
