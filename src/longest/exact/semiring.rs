//! What the exact methods add up over all paths.

use crate::run::Halt;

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
