//! What the methods share: what they add up, their inputs, and how they decline.

use crate::graph::space::Weighted;
use crate::problem::cost::ties;
use crate::run::{Halt, Meter, Run};

/// Why a method gave no sum.
pub(crate) enum Refusal {
    /// It would take more effort or memory than there is. Another method may still succeed.
    TooHard,
    Halted(Halt),
}

impl From<Halt> for Refusal {
    fn from(halt: Halt) -> Self {
        if halt.is_memory() { Self::TooHard } else { Self::Halted(halt) }
    }
}

/// An attempt's result, or `None` if it was too hard.
pub(crate) fn attempt<T>(result: Result<T, Refusal>) -> Result<Option<T>, Halt> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Refusal::TooHard) => Ok(None),
        Err(Refusal::Halted(halt)) => Err(halt),
    }
}

/// What each arc of a network adds to a path.
pub(crate) type Values<'a, R> = &'a dyn Fn(u32) -> <R as Semiring>::Value;

/// The sum over all paths, or `None` if there are no paths.
pub(crate) type Sum<R> = Result<Option<<R as Semiring>::Value>, Refusal>;

/// Sums paths in a semiring, as long as that is expected to take no more work than `effort`. A unit
/// of work is one pair of table rows, some tens of nanoseconds.
pub(crate) struct PathSum<'a, R> {
    pub(crate) semiring: &'a mut R,
    pub(crate) run: &'a Run,
    pub(crate) meter: &'a mut Meter,
    pub(crate) effort: f64,
}

/// A way to summarise sets of paths, in which `times` joins two parts of a path and `add` joins
/// alternatives. Each method is written once against this, and so both maximises and counts.
pub(crate) trait Semiring {
    /// The summary of a set of paths that is not empty.
    type Value: Clone;

    /// The path of no arcs.
    fn one(&self) -> Self::Value;

    /// Every path of `a` joined to every path of `b`. Both must be interned.
    fn times(&self, a: &Self::Value, b: &Self::Value) -> Self::Value;

    /// Adds alternatives.
    fn add(&self, sum: &mut Self::Value, other: Self::Value);

    /// Whether two sums of parallel arcs may stand for each other, as the two directions of an
    /// undirected edge. Neither is interned.
    fn are_alike(&self, a: &Self::Value, b: &Self::Value) -> bool;

    /// Stores what a finished sum refers to, so that it can be a factor. The value of a single arc
    /// is interned already.
    #[inline]
    fn intern(&mut self, _value: &mut Self::Value) -> Result<(), Halt> {
        Ok(())
    }

    /// The heap memory that a value owns.
    #[inline]
    fn heap_bytes(_value: &Self::Value) -> usize {
        0
    }

    /// Adds to a sum that may be empty so far.
    #[inline]
    fn include(&self, sum: &mut Option<Self::Value>, other: Self::Value) {
        match sum {
            Some(sum) => self.add(sum, other),
            None => *sum = Some(other),
        }
    }
}

/// How the keys of costs add. Keys order as their costs do, and zero is the key of no cost, so the
/// methods on graphs are compiled once for every type of cost.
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
