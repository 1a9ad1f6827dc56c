//! A problem read forwards from its starts, or backwards from its goals.

use crate::problem::{Predecessors, SearchProblem, moves};

pub(crate) struct Heading<'p, P> {
    pub(crate) problem: &'p P,
    backward: bool,
}

impl<'p, P: SearchProblem> Heading<'p, P> {
    pub(crate) fn forward(problem: &'p P) -> Self {
        Self { problem, backward: false }
    }

    /// Only for a problem that [`can_go_backward`].
    pub(crate) fn backward(problem: &'p P) -> Self {
        Self { problem, backward: true }
    }

    /// The other way, if the problem can be read in it.
    pub(crate) fn opposite(&self) -> Option<Self> {
        let Self { problem, backward } = *self;
        (backward || can_step_back(problem)).then_some(Self { problem, backward: !backward })
    }

    /// The states where the search begins.
    pub(crate) fn roots(&self) -> Vec<P::State> {
        if self.backward {
            self.problem.goals().into_iter().flatten().collect()
        } else {
            self.problem.starts().into_iter().collect()
        }
    }

    /// Calls `emit` with the cost, unchecked, and the far end of each move from `state`.
    #[inline]
    pub(crate) fn neighbours(&self, state: &P::State, mut emit: impl FnMut(P::Cost, P::State)) {
        let problem = self.problem;
        if self.backward
            && !problem.is_reversible()
            && let Some(predecessors) = problem.predecessors()
        {
            predecessors.for_each(state, |action, before| {
                emit(moves::cost(problem, &before, &action), before);
            });
        } else {
            problem
                .successors(state, |action, next| emit(moves::cost(problem, state, &action), next));
        }
    }
}

pub(crate) fn can_go_backward<P: SearchProblem>(problem: &P) -> bool {
    problem.goals().is_some() && can_step_back(problem)
}

fn can_step_back<P: SearchProblem>(problem: &P) -> bool {
    problem.is_reversible() || problem.predecessors().is_some()
}
