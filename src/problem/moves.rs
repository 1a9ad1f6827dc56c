//! Single moves and their costs, through whichever abilities a problem has.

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

/// Whether a solution may make this move.
#[inline]
pub(crate) fn is_legal<P: SearchProblem>(
    problem: &P,
    state: &P::State,
    action: &P::Action,
) -> bool {
    let mut is_listed = false;
    actions(problem, state, |other| is_listed |= other == *action);
    is_listed || problem.in_place().is_some_and(|moves| moves.replay(&mut state.clone(), action))
}

/// Makes a move if it is legal, and returns its cost, unchecked.
#[inline]
pub(crate) fn play<P: SearchProblem>(
    problem: &P,
    state: &mut P::State,
    action: &P::Action,
) -> Option<P::Cost> {
    if let Some(moves) = problem.in_place() {
        // A cost is asked for before the move, and only of a legal one.
        if problem.step_cost().is_some() && !is_legal(problem, state, action) {
            return None;
        }
        let paid = cost(problem, state, action);
        return moves.replay(state, action).then_some(paid);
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
