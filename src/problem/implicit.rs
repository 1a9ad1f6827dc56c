//! A problem as the shortest-path engines see it: states and the costs between them.
//!
//! Searching backwards and reducing by symmetry both happen here, so no engine knows of either.

use std::hash::Hash;

use super::wrappers::forward;
use super::{
    Cost, Dominance, Keep, Objective, Predecessors, Ranking, SearchProblem, Symmetry, moves,
};

/// A graph given by a function. It has no actions, and need not be shared among threads.
pub(crate) trait ImplicitGraph: Copy {
    type State: Clone + Eq + Hash;
    type Cost: Cost;

    /// Calls `emit` with each state where the search begins, for as long as it returns true.
    fn roots(&self, emit: &mut dyn FnMut(Self::State) -> bool);

    /// Calls `emit` with the cost, unchecked, and the far end of each move from `state`.
    fn neighbours(&self, state: &Self::State, emit: impl FnMut(Self::Cost, Self::State));

    /// The heuristic, unchecked, or zero.
    fn estimate(&self, state: &Self::State) -> Self::Cost;

    fn is_reversible(&self) -> bool;

    fn ranking(&self) -> Option<impl Ranking<Self::State>>;

    fn dominance(&self) -> Option<impl Dominance<Self::State>>;

    fn heap_bytes(&self, state: &Self::State) -> usize;
}

/// A problem read forwards from its starts or backwards from its goals, whole or reduced.
pub(crate) struct View<'p, P> {
    pub(crate) problem: &'p P,
    is_backward: bool,
    /// If set, each state stands for its class under these symmetries.
    keep: Option<Keep>,
    prunes: bool,
}

impl<P> Clone for View<'_, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for View<'_, P> {}

impl<'p, P: SearchProblem> View<'p, P> {
    /// Every state, forwards.
    pub(crate) fn new(problem: &'p P) -> Self {
        Self { problem, is_backward: false, keep: None, prunes: false }
    }

    /// One state for each class under the symmetries that keep these states, if there are any.
    pub(crate) fn reduced(self, keep: Option<Keep>) -> Self {
        Self { keep: keep.filter(|&keep| self.problem.symmetry(keep).is_some()), ..self }
    }

    /// Lets an engine drop dominated states, where one best path is all that is wanted.
    pub(crate) fn pruned(self) -> Self {
        Self { prunes: true, ..self }
    }

    /// The other direction, if the problem can be read in it.
    pub(crate) fn opposite(self) -> Option<Self> {
        let exists = self.is_backward
            || self.problem.is_reversible()
            || self.problem.predecessors().is_some();
        exists.then_some(Self { is_backward: !self.is_backward, prunes: false, ..self })
    }

    #[inline]
    pub(crate) fn symmetry(&self) -> Option<impl Symmetry<P::State> + use<'p, P>> {
        self.problem.symmetry(self.keep?)
    }

    /// Whether `seen`, a state of this view, stands for the problem's state `real`.
    #[inline]
    pub(crate) fn stands_for(&self, seen: &P::State, real: &P::State) -> bool {
        self.symmetry().map_or_else(|| real == seen, |it| it.representative(real) == *seen)
    }

    /// The state of this view that stands for one of the problem's.
    #[inline]
    pub(crate) fn reduce(&self, state: P::State) -> P::State {
        match self.symmetry() {
            Some(symmetry) => symmetry.representative(&state),
            None => state,
        }
    }
}

impl<P: SearchProblem> ImplicitGraph for View<'_, P> {
    type State = P::State;
    type Cost = P::Cost;

    forward! { |this| this.problem;
        fn is_reversible(&self) -> bool;
        fn ranking(&self) -> Option<impl Ranking<P::State>>;
        fn heap_bytes(&self, state: &P::State) -> usize;
    }

    fn roots(&self, emit: &mut dyn FnMut(P::State) -> bool) {
        if !self.is_backward {
            self.problem.starts().into_iter().all(|start| emit(self.reduce(start)));
        } else if let Some(goals) = self.problem.goals() {
            goals.into_iter().all(|goal| emit(self.reduce(goal)));
        }
    }

    #[inline]
    fn neighbours(&self, state: &P::State, mut emit: impl FnMut(P::Cost, P::State)) {
        let (problem, symmetry) = (self.problem, self.symmetry());
        let reduce = |state| match &symmetry {
            Some(symmetry) => symmetry.representative(&state),
            None => state,
        };
        if self.is_backward
            && !problem.is_reversible()
            && let Some(predecessors) = problem.predecessors()
        {
            predecessors.for_each(state, |action, before| {
                emit(moves::cost(problem, &before, &action), reduce(before));
            });
        } else {
            problem.successors(
                state,
                #[inline(always)]
                |action, next| emit(moves::cost(problem, state, &action), reduce(next)),
            );
        }
    }

    #[inline]
    fn estimate(&self, state: &P::State) -> P::Cost {
        self.problem.heuristic().map_or(P::Cost::ZERO, |heuristic| heuristic(state))
    }

    #[inline]
    fn dominance(&self) -> Option<impl Dominance<P::State>> {
        if self.prunes { self.problem.dominance(Objective::Shortest) } else { None }
    }
}
