//! What the methods share: their inputs, and how they decline.

use super::semiring::Semiring;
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
