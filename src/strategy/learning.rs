//! The learning engine on a problem's [`Formulation`]. All that is compiled for each problem is
//! the step from values to actions.

use std::cell::RefCell;

use num_bigint::BigUint;

use super::{Begun, Resume, Turn};
use crate::constraint::engine::{Learner, Valuation};
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Formulation, InPlace, Objective, SearchProblem, Solution, SolutionOf};
use crate::run::{Error, Halt, MayHalt, RecordOf, Run, Standing, StopReason};

pub(crate) fn formulation<P: SearchProblem>(problem: &P) -> Option<Formulation> {
    problem.in_place()?.formulation()
}

pub(crate) fn stated<P: SearchProblem>(problem: &P) -> Formulation {
    formulation(problem).expect("the plan has seen one")
}

pub(crate) fn solution<P: SearchProblem>(
    problem: &P,
    (values, cost): &Valuation,
) -> Result<SolutionOf<P>, Halt> {
    let (Some(moves), Some(start)) = (problem.in_place(), problem.starts().into_iter().next())
    else {
        return Err(Halt::invalid("a problem with a formulation has no start"));
    };
    if *cost > P::Cost::GREATEST.key() {
        return Err(Error::CostOverflow.into());
    }
    let mut actions = Vec::new();
    moves.actions_of(values, |action| actions.push(action));
    Ok(Solution::new(start, actions, P::Cost::from_key(*cost)))
}

/// Seeks any solution, or the best.
pub(crate) fn begin<'a, P: SearchProblem>(
    problem: &'a P,
    objective: Objective,
    run: &'a Run,
    record: &'a RecordOf<'a, P>,
) -> Begun<'a> {
    let mut learner = Learner::new(&stated(problem), objective, run)?;
    let mut offer = move |values: &Valuation| solution(problem, values).map(|it| record.offer(it));
    let work = move || learner.solve(record, P::Cost::GREATEST.key(), &mut offer);
    Ok(Some(in_turns(run, Box::new(work))))
}

/// Raises `count` to the number of solutions, or of those that are `best` by an objective.
pub(crate) fn begin_count<'a>(
    formulation: &Formulation,
    best: Option<Objective>,
    (run, standing): (&'a Run, &'a Standing),
    count: &'a RefCell<BigUint>,
) -> Begun<'a> {
    let (mut learner, mut found) = (Learner::for_all(formulation, best, run)?, 0_u64);
    let work = move || {
        while learner.next()?.is_some() {
            found += 1;
            count.replace_with(|known| std::mem::take(known).max(found.into()));
            if run.settings().count_limit == Some(found) {
                return Err(Halt::Stopped(StopReason::Count));
            }
        }
        standing.prove_complete();
        Ok(())
    };
    Ok(Some(in_turns(run, Box::new(work))))
}

/// The solutions that [`begin_count`] counts.
pub(crate) fn list<'p, P: SearchProblem>(
    problem: &'p P,
    best: Option<Objective>,
    run: &Run,
) -> Result<impl Iterator<Item = Result<SolutionOf<P>, Halt>> + use<'p, P>, Halt> {
    let mut learner = Learner::for_all(&stated(problem), best, run)?.on_one_thread();
    Ok(std::iter::from_fn(move || {
        Some(learner.next().transpose()?.and_then(|it| solution(problem, &it)))
    }))
}

fn in_turns<'a>(run: &'a Run, mut work: Box<dyn FnMut() -> MayHalt + 'a>) -> Resume<'a> {
    Box::new(move |decisions| {
        let has_ended = run.within(decisions, &mut work)?;
        Ok(if has_ended { Turn::Ended } else { Turn::Paused(0.0) })
    })
}
