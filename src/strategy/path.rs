//! From states back to actions. The engines store no actions, which keeps their nodes small.

use crate::problem::implicit::View;
use crate::problem::{Cost, Keep, SearchProblem, Solution, SolutionOf, moves};
use crate::run::{Error, Halt, RecordOf, Run, add, valid};

/// The problem as a search for a goal may see it. Symmetries that keep the goals keep every
/// distance to a goal, wherever they take the starts.
pub(crate) fn towards_goals<'p, P: SearchProblem>(problem: &'p P, run: &Run) -> View<'p, P> {
    View::new(problem).reduced((!run.settings().ignores_symmetry).then_some(Keep::Goals))
}

/// The solution that visits these states, by the cheapest action between each two.
pub(crate) fn connect<'s, P: SearchProblem<State: 's>>(
    problem: &P,
    states: impl IntoIterator<Item = &'s P::State>,
) -> Result<SolutionOf<P>, Halt> {
    lift_to_goal(View::new(problem), &Vec::from_iter(states))
}

/// As [`lift`], for a path that must end at a goal.
pub(crate) fn lift_to_goal<P: SearchProblem>(
    view: View<'_, P>,
    path: &[&P::State],
) -> Result<SolutionOf<P>, Halt> {
    let (solution, end) = lift(view, path)?;
    if !view.problem.is_goal(&end) {
        return Err(Halt::invalid(
            "`goals` lists a state that is not a goal, or a symmetry does not keep the goals",
        ));
    }
    Ok(solution)
}

/// The real moves, from a real start, that a path through a view stands for, and where they end.
#[inline(never)]
pub(crate) fn lift<P: SearchProblem>(
    view: View<'_, P>,
    path: &[&P::State],
) -> Result<(SolutionOf<P>, P::State), Halt> {
    let (problem, mut start) = (view.problem, None);
    let (&first, rest) = path.split_first().ok_or_else(broken_path)?;
    if view.symmetry().is_some() {
        start = problem.starts().into_iter().find(|start| view.stands_for(first, start));
    }
    let start = start.unwrap_or_else(|| first.clone());
    let (mut here, mut total) = (start.clone(), P::Cost::ZERO);
    let mut actions = Vec::with_capacity(rest.len() + 8);
    for &there in rest {
        // The actions that lead elsewhere are kept for a moment, past the end of the list.
        let (taken, mut cheapest, mut is_ambiguous) = (actions.len(), None, false);
        problem.successors(&here, |action, next| {
            if !view.stands_for(there, &next) {
                return actions.push(action);
            }
            let cost = moves::cost(problem, &here, &action);
            if cheapest.as_ref().is_none_or(|&(_, least, _)| cost < least) {
                is_ambiguous = actions[taken..].contains(&action);
                cheapest = Some((action, cost, next));
            }
        });
        let (action, cost, next) = cheapest.ok_or_else(broken_path)?;
        if is_ambiguous {
            return Err(Halt::invalid(
                "an action does not determine its successor: the actions out of a state must differ",
            ));
        }
        actions.truncate(taken);
        actions.push(action);
        (here, total) = (next, add(total, cost)?);
    }
    Ok((Solution::new(start, actions, total), here))
}

/// A solution has a state whose estimate is more than what is left of its cost.
#[cold]
pub(crate) fn refuted_heuristic<C: Cost>(moves: usize, [paid, estimate, total]: [C; 3]) -> Halt {
    Halt::invalid(format!(
        "the heuristic is not admissible: it gives {estimate} for the state after {moves} moves of a \
         solution, which has paid {paid} of its whole cost of {total}"
    ))
}

pub(crate) fn broken_path() -> Halt {
    Halt::invalid(
        "a path that the search found cannot be followed: the problem's successors vary, or its \
         ranking, predecessors, reversibility or symmetry disagree with them",
    )
}

/// Adds costs in a search for a shortest path, where a path too costly for the type is dropped: any
/// other solution is better. But if there is no other, the problem may not be called unsolvable.
#[derive(Default)]
pub(crate) struct Adder {
    overflowed: bool,
    fault: Option<Halt>,
}

impl Adder {
    /// `None` if the path is to be dropped. `step` comes unchecked from the problem.
    #[inline]
    pub(crate) fn add<C: Cost>(&mut self, total: C, step: C) -> Option<C> {
        let sum = valid(step).map_err(|fault| self.fault = Some(fault)).ok()?.checked_add(total);
        if sum.is_none() {
            self.overflowed = true;
        }
        sum
    }

    /// As [`add`](Self::add), for an estimate, which may say that the state is a dead end.
    #[inline]
    pub(crate) fn add_estimate<C: Cost>(&mut self, cost: C, estimate: C) -> Option<C> {
        match cost.checked_add(estimate) {
            Some(total) if estimate.is_valid() => Some(total),
            _ if estimate == C::DEAD_END => None,
            _ => self.add(cost, estimate),
        }
    }

    /// Halts if the problem has given a cost that is no cost.
    #[inline]
    pub(crate) fn check(&mut self) -> Result<(), Halt> {
        if self.fault.is_none() {
            return Ok(());
        }
        self.fault.take().map_or(Ok(()), Err)
    }

    /// Halts if there is no solution, and overflow may be why.
    pub(crate) fn check_overflow<P: SearchProblem>(
        &mut self,
        record: &RecordOf<P>,
    ) -> Result<(), Halt> {
        self.check()?;
        if self.overflowed && record.incumbent().is_none() {
            return Err(Error::CostOverflow.into());
        }
        Ok(())
    }

    /// Ends a search that has run out of states.
    pub(crate) fn conclude<P: SearchProblem>(&mut self, record: &RecordOf<P>) -> Result<(), Halt> {
        self.check_overflow::<P>(record)?;
        record.prove_complete();
        Ok(())
    }

    pub(crate) fn absorb(&mut self, other: &Self) {
        self.overflowed |= other.overflowed;
    }
}
