//! Moves made on a state itself.

use super::abilities::Absent;

/// Moves made on a state itself, for states that are costly to copy.
pub trait InPlace<S, A>: Sync {
    /// Calls `emit` with each legal action: the same ones as `successors`, in the same order.
    fn actions(&self, state: &S, emit: impl FnMut(A));

    /// Makes a legal move.
    fn apply(&self, state: &mut S, action: &A);

    /// Takes back the last move made, which was `action`.
    fn undo(&self, state: &mut S, action: &A);

    /// Makes a move of a solution that is being replayed, and says whether it was legal. If it was
    /// not, the state stays as it is.
    ///
    /// By default the legal moves are those of [`actions`](Self::actions). A problem whose
    /// `actions` offers only one order of independent choices accepts the other orders here.
    #[inline]
    fn replay(&self, state: &mut S, action: &A) -> bool
    where
        A: PartialEq,
    {
        let mut is_legal = false;
        self.actions(state, |other| is_legal |= other == *action);
        if is_legal {
            self.apply(state, action);
        }
        is_legal
    }

    /// Prepares the engine's own copy of a start for attempt number `attempt`, from 0, and says
    /// whether attempts differ. By default they do not.
    ///
    /// From then on that copy may learn from failures, and order its choices by what it has learnt
    /// and by a seed made from `attempt`. It must still reach every solution once, and
    /// [`replay`](Self::replay) must accept the moves that it makes.
    fn restart(&self, start: &mut S, attempt: u64) -> bool {
        let _ = (start, attempt);
        false
    }

    /// A move that rules out ways to a goal that cost more than `budget`, and no others; by default
    /// there is none. A branch and bound for the least integer cost makes it in place of branching,
    /// so that the problem can draw conclusions from the best solution so far.
    ///
    /// The move costs nothing, [`apply`](Self::apply) and [`replay`](Self::replay) accept it, and
    /// after it there is no further cut for the same budget.
    #[inline]
    fn cut(&self, state: &S, budget: u64) -> Option<A> {
        let _ = (state, budget);
        None
    }
}

impl<S, A, T: InPlace<S, A>> InPlace<S, A> for &T {
    #[inline]
    fn actions(&self, state: &S, emit: impl FnMut(A)) {
        T::actions(self, state, emit);
    }

    #[inline]
    fn apply(&self, state: &mut S, action: &A) {
        T::apply(self, state, action);
    }

    #[inline]
    fn undo(&self, state: &mut S, action: &A) {
        T::undo(self, state, action);
    }

    #[inline]
    fn replay(&self, state: &mut S, action: &A) -> bool
    where
        A: PartialEq,
    {
        T::replay(self, state, action)
    }

    fn restart(&self, start: &mut S, attempt: u64) -> bool {
        T::restart(self, start, attempt)
    }

    #[inline]
    fn cut(&self, state: &S, budget: u64) -> Option<A> {
        T::cut(self, state, budget)
    }
}

impl<S, A> InPlace<S, A> for Absent {
    fn actions(&self, _: &S, _: impl FnMut(A)) {
        match *self {}
    }

    fn apply(&self, _: &mut S, _: &A) {
        match *self {}
    }

    fn undo(&self, _: &mut S, _: &A) {
        match *self {}
    }
}
