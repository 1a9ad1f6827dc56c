//! Counts and lists by backtracking on the problem itself, without holding its space.

use num_bigint::BigUint;

use crate::problem::cost::sealed::Sealed;
use crate::problem::cost::ties;
use crate::problem::{Objective, SearchProblem, SolutionOf};
use crate::run::{Halt, Record, Run};
use crate::strategy::backtrack::{self, Effort, Found, OnCycle, Walk};
use crate::strategy::direct;

/// Raises `count` to the number of solutions, or of the best. At a halt, or if it gives up at a cycle
/// and returns `false`, there are at least so many.
pub(super) fn count<P: SearchProblem>(
    problem: &P,
    best: Option<Objective>,
    on_cycle: OnCycle,
    run: &Run,
    count: &mut BigUint,
) -> Result<bool, Halt> {
    let optimum = optimum(problem, best, run)?;
    Ok(optimum.is_some() != best.is_some()
        || backtrack::count(problem, optimum, on_cycle, run, count)?)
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

/// The solutions of a finite tree in order of cost, storing none. For each cost, one walk lists
/// those that have it, and another finds the next cost. If all `have_one_cost`, one walk does.
pub(crate) fn cheapest_first<P: SearchProblem>(
    problem: &P,
    have_one_cost: bool,
    run: Run,
) -> impl Iterator<Item = Result<SolutionOf<P>, Halt>> + use<'_, P> {
    let walk = move |most: Option<P::Cost>, run: &Run| {
        Walk::new(problem, most.map(|cost| (Objective::Shortest, cost)), OnCycle::Skip, run)
    };
    let mut listing = have_one_cost.then(|| walk(None, &run));
    // The costs that are listed already, and those that are being listed.
    let (mut listed, mut level) = (None::<P::Cost>, None);
    let mut advance = move || loop {
        let is_new = |cost| listed.is_none_or(|listed| cost > listed && !ties(cost, listed));
        if let Some(walk) = &mut listing {
            match next(walk).transpose()? {
                Some(solution) if is_new(solution.cost()) => return Ok(Some(solution)),
                Some(_) => {}
                None if have_one_cost => return Ok(None),
                None => (listing, listed) = (None, level.take()),
            }
            continue;
        } else if listed.is_none() {
            level = optimum(problem, Some(Objective::Shortest), &run)?.map(|(_, cost)| cost);
        } else {
            let mut scan = walk(Some(P::Cost::GREATEST), &run);
            while let Some(solution) = next(&mut scan).transpose()? {
                if is_new(solution.cost()) {
                    scan.want_cheaper_than(*level.insert(solution.cost()));
                }
            }
        }
        if level.is_none() {
            return Ok(None);
        }
        listing = Some(walk(level, &run));
    };
    std::iter::from_fn(move || advance().transpose())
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
