//! The one point where a command meets a problem's type.

use super::Present;
use crate::Objective;

/// A command that waits for its problem. See [`Puzzle::build`](super::Puzzle::build).
pub struct Visitor<'a> {
    objective: &'a Objective,
}

/// A command that has run. Return it from [`Puzzle::build`](super::Puzzle::build).
#[must_use]
pub struct Visited(());

impl Visitor<'_> {
    /// The objective that the command works to.
    #[must_use]
    pub fn objective(&self) -> Objective {
        *self.objective
    }

    /// Runs the command on a problem.
    pub fn visit(self, _problem: &impl Present) -> Visited {
        Visited(())
    }
}
