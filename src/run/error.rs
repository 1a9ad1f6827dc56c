//! Why a search could not answer, or ended early.

use super::{StopReason, Strategy};
use crate::problem::Cost;

/// A search that could not be run, or whose answer could not be trusted. Reaching a limit is not
/// an error: see [`Outcome::stopped_by`](crate::Outcome::stopped_by).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The strategy does not apply to this problem, objective or option.
    #[error("{strategy} {reason}")]
    #[non_exhaustive]
    Unsupported {
        /// The strategy that was asked for.
        strategy: Strategy,
        /// What it lacks, in words that follow its name, such as "needs a heuristic".
        reason: String,
    },
    /// An option is out of range, or does not apply.
    #[error("{0}")]
    InvalidOption(String),
    /// The answer depends on a path whose cost is too great for the cost's type.
    #[error("a path's cost overflows the cost type")]
    CostOverflow,
    /// The problem broke a law that the engines rely on, such as by giving a negative cost.
    #[error("{0}")]
    InvalidProblem(String),
    /// The [work folder](crate::Search::work_dir) is in use, holds another search, is damaged, or
    /// cannot be read or written.
    #[error("{0}")]
    WorkDir(String),
    /// One of the [hosts](crate::Search::hosts) runs another search, failed, or cannot be reached.
    #[error("{0}")]
    Cluster(String),
}

impl Error {
    pub(crate) fn unsupported(strategy: Strategy, reason: impl Into<String>) -> Self {
        Self::Unsupported { strategy, reason: reason.into() }
    }
}

/// What makes an engine return before its end. Engines pass it up with `?`.
#[derive(Clone, Debug)]
pub(crate) enum Halt {
    /// A limit was reached.
    Stopped(StopReason),
    /// A worker has what all of them were looking for, or has given up, so the others may stop.
    Found,
    /// The budget of [`Run::within`](super::Run::within) is spent.
    BudgetSpent,
    Failed(Box<Error>),
}

/// The result of work that gives no value.
pub(crate) type MayHalt = Result<(), Halt>;

impl Halt {
    pub(crate) const MEMORY: Self = Self::Stopped(StopReason::Memory);

    #[cold]
    pub(crate) fn invalid(what: impl Into<String>) -> Self {
        Error::InvalidProblem(what.into()).into()
    }

    pub(crate) fn is_memory(&self) -> bool {
        matches!(self, Self::Stopped(StopReason::Memory))
    }

    /// Splits how an engine ended into an error, or the reason for a stop if there was one.
    pub(crate) fn split(ending: MayHalt) -> Result<Option<StopReason>, Error> {
        match ending {
            Ok(()) | Err(Self::Found | Self::BudgetSpent) => Ok(None),
            Err(Self::Stopped(reason)) => Ok(Some(reason)),
            Err(Self::Failed(error)) => Err(*error),
        }
    }
}

/// The ending of work that a search can do without: running out of memory gives the default.
pub(crate) fn unless_memory<T: Default>(ending: Result<T, Halt>) -> Result<T, Halt> {
    ending.or_else(|halt| if halt.is_memory() { Ok(T::default()) } else { Err(halt) })
}

impl std::str::FromStr for Strategy {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = Self::ALL.iter().copied().find(|strategy| strategy.name() == name);
        known.ok_or_else(|| Error::InvalidOption(format!("there is no strategy `{name}`")))
    }
}

impl From<Error> for Halt {
    #[cold]
    fn from(error: Error) -> Self {
        Self::Failed(Box::new(error))
    }
}

/// Refuses a cost or estimate from the problem that is negative, infinite or NaN.
#[inline]
pub(crate) fn valid<C: Cost>(cost: C) -> Result<C, Halt> {
    if cost.is_valid() {
        Ok(cost)
    } else {
        // A copy, so that the hot path need not keep the cost in memory.
        Err(invalid_cost(&{ cost }))
    }
}

#[cold]
fn invalid_cost(cost: &dyn std::fmt::Display) -> Halt {
    Halt::invalid(format!("a cost or estimate is {cost}; it must be finite and not negative"))
}

/// Adds a step from the problem to a path's cost, where overflow is an error.
#[inline]
pub(crate) fn add<C: Cost>(total: C, step: C) -> Result<C, Halt> {
    total.checked_add(valid(step)?).ok_or_else(|| Error::CostOverflow.into())
}
