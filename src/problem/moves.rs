//! Single moves and their costs, through whichever abilities a problem has, and a solution's states.

use super::{Cost, InPlace, SearchProblem, Solution};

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
pub(crate) fn is_legal<P: SearchProblem>(problem: &P, from: &P::State, action: &P::Action) -> bool {
    let mut is_listed = false;
    actions(problem, from, |other| is_listed |= other == *action);
    is_listed || problem.in_place().is_some_and(|moves| moves.replay(&mut from.clone(), action))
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

/// As [`play`], and says only whether the move was legal. That never copies a state that moves in place.
pub(crate) fn advance<P: SearchProblem>(
    problem: &P,
    state: &mut P::State,
    action: &P::Action,
) -> bool {
    match problem.in_place() {
        Some(moves) => moves.replay(state, action),
        None => play(problem, state, action).is_some(),
    }
}

pub(crate) type SolutionOf<P> =
    Solution<<P as SearchProblem>::State, <P as SearchProblem>::Action, <P as SearchProblem>::Cost>;

impl<S: Clone, A: Clone + PartialEq, C: Copy> Solution<S, A, C> {
    /// The start, and then the state after each action. It ends early at an action that `problem`
    /// does not allow, which happens only with another problem's solution.
    pub fn states<'a, P>(&'a self, problem: &'a P) -> impl Iterator<Item = S> + 'a
    where
        P: SearchProblem<State = S, Action = A>,
    {
        let later = self.actions().scan(self.start().clone(), |state, action| {
            advance(problem, state, &action).then(|| state.clone())
        });
        std::iter::once(self.start().clone()).chain(later).fuse()
    }

    /// The state after `steps` actions, or `None` past the end. It copies no state on the way if
    /// the problem moves in place, and does not walk there at all if a [`Plan`](super::Plan) can
    /// tell.
    pub fn state_after<P>(&self, problem: &P, steps: u64) -> Option<S>
    where
        P: SearchProblem<State = S, Action = A>,
    {
        if steps > self.length() {
            return None;
        }
        if let Some(state) = self.planned_state(steps) {
            return Some(state);
        }
        let mut state = self.start().clone();
        for (_, action) in (0..steps).zip(self.actions()) {
            advance(problem, &mut state, &action).then_some(())?;
        }
        Some(state)
    }
}
