//! Single moves, made and priced through whichever abilities a problem has.

use super::{Cost, InPlace, SearchProblem};

/// What `action` costs from `state`, unchecked.
#[inline]
pub(crate) fn cost<P: SearchProblem>(problem: &P, state: &P::State, action: &P::Action) -> P::Cost {
    problem.step_cost().map_or(P::Cost::ONE, |step_cost| step_cost(state, action))
}

/// Calls `emit` with each legal action.
#[inline]
pub(crate) fn actions<P: SearchProblem>(
    problem: &P,
    state: &P::State,
    mut emit: impl FnMut(P::Action),
) {
    match problem.in_place() {
        Some(moves) => moves.actions(state, emit),
        None => problem.successors(state, |action, _| emit(action)),
    }
}

/// Makes a move if it is legal, and returns its cost, unchecked.
#[inline]
pub(crate) fn play<P: SearchProblem>(
    problem: &P,
    state: &mut P::State,
    action: &P::Action,
) -> Option<P::Cost> {
    if let Some(moves) = problem.in_place() {
        let mut legal = false;
        moves.actions(state, |other| legal |= other == *action);
        let paid = legal.then(|| cost(problem, state, action))?;
        moves.apply(state, action);
        return Some(paid);
    }
    let mut found = None;
    problem.successors(state, |other, next| {
        if other == *action && found.is_none() {
            found = Some(next);
        }
    });
    let next = found?;
    Some(cost(problem, &std::mem::replace(state, next), action))
}
