//! A model's action.

use std::ops::RangeInclusive;

use super::sum::Variable;

/// A move of a [`Model`](super::Model): a variable is given a value, or narrowed to a range.
///
/// In a model with an objective, a choice may be about its sum. The last of a solution always is,
/// and has the solution's whole cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Choice {
    pub(super) variable: Option<Variable>,
    pub(super) min: i64,
    pub(super) max: i64,
}

impl Choice {
    /// The choice of one of these values, for a solution to be replayed.
    #[must_use]
    pub fn new(variable: Variable, values: RangeInclusive<i64>) -> Self {
        Self { variable: Some(variable), min: *values.start(), max: *values.end() }
    }

    /// The variable that is narrowed, or `None` for the objective's sum.
    #[must_use]
    pub fn variable(&self) -> Option<Variable> {
        self.variable
    }

    /// The values that are kept.
    #[must_use]
    pub fn values(&self) -> RangeInclusive<i64> {
        self.min..=self.max
    }
}
