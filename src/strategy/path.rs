//! From states back to actions. The engines store no actions, which keeps their nodes small.

use std::borrow::Borrow;

use crate::problem::{Cost, SearchProblem, Solution, SolutionOf, moves};
use crate::run::{Error, Halt, RecordOf, add, valid};

/// The solution that visits these states, by the cheapest action between each two.
pub(crate) fn connect<P: SearchProblem>(
    problem: &P,
    states: impl IntoIterator<Item = impl Borrow<P::State>>,
) -> Result<SolutionOf<P>, Halt> {
    let mut states = states.into_iter();
    let mut here = states.next().ok_or_else(broken_path)?;
    let start = here.borrow().clone();
    let (mut actions, mut total) = (Vec::with_capacity(states.size_hint().0), P::Cost::ZERO);
    for there in states {
        let mut cheapest: Option<(P::Action, P::Cost)> = None;
        problem.successors(here.borrow(), |action, next| {
            if next == *there.borrow() {
                let cost = moves::cost(problem, here.borrow(), &action);
                if cheapest.as_ref().is_none_or(|&(_, least)| cost < least) {
                    cheapest = Some((action, cost));
                }
            }
        });
        let (action, cost) = cheapest.ok_or_else(broken_path)?;
        let mut replayed = here.borrow().clone();
        if moves::play(problem, &mut replayed, &action).is_none() || replayed != *there.borrow() {
            return Err(Halt::invalid(
                "an action does not determine its successor: the actions out of a state must differ",
            ));
        }
        actions.push(action);
        total = add(total, cost)?;
        here = there;
    }
    if !problem.is_goal(here.borrow()) {
        return Err(Halt::invalid("`goals` lists a state that is not a goal"));
    }
    Ok(Solution::new(start, actions, total))
}

pub(crate) fn broken_path() -> Halt {
    Halt::invalid(
        "a path that the search found cannot be followed: the problem's successors vary, or its \
         ranking, predecessors or reversibility disagree with them",
    )
}

/// Adds costs in a search for a shortest path, where a path too dear for the type is dropped: any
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

    /// Halts if the problem has given a cost that is no cost.
    #[inline]
    pub(crate) fn check(&mut self) -> Result<(), Halt> {
        if self.fault.is_none() {
            return Ok(());
        }
        self.fault.take().map_or(Ok(()), Err)
    }

    /// Halts if there is no solution, and overflow may be why.
    pub(crate) fn excuse<P: SearchProblem>(&mut self, record: &RecordOf<P>) -> Result<(), Halt> {
        self.check()?;
        if self.overflowed && record.incumbent().is_none() {
            return Err(Error::CostOverflow.into());
        }
        Ok(())
    }

    /// Ends a search that has run out of states.
    pub(crate) fn conclude<P: SearchProblem>(&mut self, record: &RecordOf<P>) -> Result<(), Halt> {
        self.excuse::<P>(record)?;
        record.prove_complete();
        Ok(())
    }

    pub(crate) fn absorb(&mut self, other: &Self) {
        self.overflowed |= other.overflowed;
    }
}
