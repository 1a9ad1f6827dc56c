//! Backtracking over the paths that repeat no state.

use crate::problem::SearchProblem;
use crate::run::{Error, Halt, RecordOf, Run, Strategy};

/// Tries every path, for the longest.
pub(crate) fn exhaust<P: SearchProblem>(_: &P, _: &Run, _: &RecordOf<P>) -> Result<(), Halt> {
    Err(Error::unsupported(Strategy::Dfs, "is not available").into())
}

/// Finds the longest path by branch and bound, from whatever the record already holds.
pub(crate) fn branch_and_bound<P: SearchProblem>(
    _: &P,
    _: &Run,
    _: &RecordOf<P>,
) -> Result<(), Halt> {
    Err(Error::unsupported(Strategy::LongestPath, "is not available").into())
}
