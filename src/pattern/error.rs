//! Why a table was not built.

use crate::run::{Error, Halt, StopReason};

/// Why a pattern database was not built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// A limit was reached, or the table would pass it.
    #[error("the pattern database was stopped: {0}")]
    Stopped(StopReason),
    /// An option is out of range, or the pattern's problem lacks an ability or breaks a law.
    #[error(transparent)]
    Invalid(#[from] Error),
}

impl BuildError {
    pub(super) fn of(halt: Halt) -> Self {
        match Halt::split(Err(halt)) {
            Ok(reason) => Self::Stopped(reason.unwrap_or(StopReason::Incomplete)),
            Err(error) => Self::Invalid(error),
        }
    }
}
