//! What a puzzle implements to be read from the command line.

use super::input::InputError;
use super::{Visited, Visitor};
use crate::Objective;

/// The arguments that name an instance of a puzzle, and the way from them to a problem.
///
/// Derive [`clap::Args`] for it. The first line of the type's doc comment describes the puzzle in
/// `list` and `--help`.
pub trait Puzzle: clap::Args {
    /// The name on the command line, such as `hanoi`.
    const NAME: &'static str;

    /// The objective when `--objective` is not given.
    const OBJECTIVE: Objective = Objective::Shortest;

    /// Instances for `--help`, each as typed after the puzzle's name, such as `--disks 4`. Every
    /// command shows the first, so it should be small.
    const EXAMPLES: &'static [&'static str] = &[];

    /// Makes the problem and hands it to [`Visitor::visit`], which runs the command. Each instance
    /// may get the type of problem that suits it, such as the smallest state that holds it.
    ///
    /// # Errors
    ///
    /// If the arguments, or a file that they name, are not an instance.
    fn build(self, visitor: Visitor<'_>) -> Result<Visited, InputError>;

    /// The arguments that a line of `--each` stands for, or `None` to have clap read it. Clap takes
    /// tens of microseconds, so write this if an instance can take as little.
    ///
    /// The line is trimmed, and is neither empty nor a `#` comment. This is not called if the
    /// command line itself gives any of the puzzle's arguments.
    #[must_use]
    fn from_line(line: &str) -> Option<Self> {
        let _ = line;
        None
    }
}
