//! The longest-path engine.

use super::backtrack;
use crate::problem::SearchProblem;
use crate::run::{Halt, RecordOf, Run};

/// Finds the longest path, from whatever the record already holds.
pub(crate) fn search<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    backtrack::branch_and_bound(problem, run, record)
}
