//! Counts and lists by backtracking on the problem itself, without holding its space.

use num_bigint::BigUint;

use crate::problem::{Objective, SearchProblem, SolutionOf};
use crate::run::{Halt, Record, Run};
use crate::strategy::backtrack::{self, Effort, Found, OnCycle, Walk};
use crate::strategy::direct;

/// Sets `count` to the number of solutions, or of the best. At a halt there are at least so many.
pub(super) fn count<P: SearchProblem>(
    problem: &P,
    best: Option<Objective>,
    run: &Run,
    count: &mut BigUint,
) -> Result<(), Halt> {
    let optimum = optimum(problem, best, run)?;
    if optimum.is_some() == best.is_some() {
        backtrack::count(problem, optimum, OnCycle::Skip, run, count)?;
    }
    Ok(())
}

/// The solutions that [`count`] counts.
pub(super) fn list<'p, P: SearchProblem>(
    problem: &'p P,
    best: Option<Objective>,
    run: &Run,
) -> Result<impl Iterator<Item = Result<SolutionOf<P>, Halt>> + use<'p, P>, Halt> {
    let optimum = optimum(problem, best, run)?;
    let is_solvable = optimum.is_some() == best.is_some();
    let mut walk = is_solvable.then(|| Walk::new(problem, optimum, OnCycle::Skip, run));
    Ok(std::iter::from_fn(move || next(walk.as_mut()?)))
}

/// The next solution of a walk that skips cycles.
pub(super) fn next<P: SearchProblem>(
    walk: &mut Walk<'_, P>,
) -> Option<Result<SolutionOf<P>, Halt>> {
    match walk.next() {
        Ok(Found::Solution(solution)) => Some(Ok(solution)),
        Ok(Found::Cycle | Found::End) => None,
        Err(halt) => Some(Err(halt)),
    }
}

/// The objective with its best cost; `None` without an objective, or without a solution.
pub(super) fn optimum<P: SearchProblem>(
    problem: &P,
    best: Option<Objective>,
    run: &Run,
) -> Result<Option<(Objective, P::Cost)>, Halt> {
    let Some(objective) = best else { return Ok(None) };
    let record = Record::detached(objective);
    direct::search(problem, run, &record)?;
    if !record.is_proved() {
        backtrack::solve(problem, objective, Effort::FULL, run, &record)?;
    }
    Ok(record.incumbent().map(|cost| (objective, cost)))
}
