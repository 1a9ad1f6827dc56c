//! The one point where a command meets a problem's type.

use super::command::{Context, Task};
use super::exit::Ending;
use super::{Fields, Present};
use crate::Objective;

/// A command that waits for its problem. See [`Puzzle::build`](super::Puzzle::build).
pub struct Visitor<'a> {
    pub(super) task: &'a Task,
    pub(super) context: &'a mut Context,
}

/// A command that has run. Return it from [`Puzzle::build`](super::Puzzle::build).
#[must_use]
pub struct Visited(pub(super) Ending);

impl Visitor<'_> {
    /// The objective that the command works to.
    #[must_use]
    pub fn objective(&self) -> Objective {
        self.context.objective
    }

    /// Runs the command on a problem.
    pub fn visit(self, problem: &impl Present) -> Visited {
        self.context.instance = problem.describe();
        self.context.fields = Fields::collect(|fields| problem.instance_fields(fields));
        Visited(self.task.run(problem, self.context))
    }
}
