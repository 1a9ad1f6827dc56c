//! A solution's states, found by playing its actions in a problem.

use super::{SearchProblem, Solution, moves};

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
            moves::play(problem, state, &action).map(|_| state.clone())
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
            moves::play(problem, &mut state, &action)?;
        }
        Some(state)
    }
}
