//! The ways that a command ends.

use std::fmt;

use super::input::InputError;
use crate::Status;

/// An exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    /// A solution, or a job done.
    Done = 0,
    /// Proved unsolvable, or a fault found.
    Refuted = 1,
    /// Bad input or usage.
    Refused = 2,
    /// Stopped short of an answer.
    Incomplete = 3,
}

impl Exit {
    pub(super) fn of(status: Status) -> Self {
        match status {
            Status::Optimal | Status::Feasible => Self::Done,
            Status::Unsolvable => Self::Refuted,
            Status::Stopped => Self::Incomplete,
        }
    }

    pub(super) fn refuted_unless(is_sound: bool) -> Self {
        if is_sound { Self::Done } else { Self::Refuted }
    }

    pub(super) fn incomplete_unless(is_complete: bool) -> Self {
        if is_complete { Self::Done } else { Self::Incomplete }
    }
}

/// A command that could not do its job. It is printed, and the exit code is 2.
#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Search(#[from] crate::Error),
    #[error("{0}")]
    Other(String),
}

impl Failure {
    pub(super) fn new(message: impl fmt::Display) -> Self {
        Self::Other(message.to_string())
    }
}

impl From<clap::Error> for Failure {
    /// Keeps the cause, without the usage that clap sets below it.
    fn from(error: clap::Error) -> Self {
        let text = error.to_string();
        let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
        Self::new(cause.split_whitespace().collect::<Vec<_>>().join(" "))
    }
}

/// How a command ended.
pub(super) type Ending = Result<Exit, Failure>;
