//! The abilities that take more than one function, or a generic one.
//!
//! Each is generic over the state and the action, not the problem, so that a wrapper can pass on
//! its inner problem's. A problem may implement one itself and return `Some(self)`.

/// A one-to-one numbering of states, which lets the engines keep a bit or two for each.
pub trait Ranking<S>: Sync {
    /// One more than the greatest rank. Some ranks may go unused.
    fn size(&self) -> u64;
    /// The state's number, below [`size`](Self::size).
    fn rank(&self, state: &S) -> u64;
    /// The state that has this rank.
    fn unrank(&self, rank: u64) -> S;
}

/// The moves of a problem, read backwards.
pub trait Predecessors<S, A>: Sync {
    /// Calls `emit` with each action that leads to `state`, and the state that it is taken from.
    fn for_each(&self, state: &S, emit: impl FnMut(A, S));
}

/// Moves made on a state itself, for states that are costly to copy.
pub trait InPlace<S, A>: Sync {
    /// Calls `emit` with each legal action: the same ones as `successors`, in the same order.
    fn actions(&self, state: &S, emit: impl FnMut(A));
    /// Makes a legal move.
    fn apply(&self, state: &mut S, action: &A);
    /// Takes back the last move made, which was `action`.
    fn undo(&self, state: &mut S, action: &A);
}

impl<S, T: Ranking<S>> Ranking<S> for &T {
    #[inline]
    fn size(&self) -> u64 {
        T::size(self)
    }
    #[inline]
    fn rank(&self, state: &S) -> u64 {
        T::rank(self, state)
    }
    #[inline]
    fn unrank(&self, rank: u64) -> S {
        T::unrank(self, rank)
    }
}

impl<S, A, T: Predecessors<S, A>> Predecessors<S, A> for &T {
    #[inline]
    fn for_each(&self, state: &S, emit: impl FnMut(A, S)) {
        T::for_each(self, state, emit);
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
}

/// The type of an ability that a problem lacks. It has no values, so code for it compiles away.
#[derive(Clone, Copy)]
pub(crate) enum Absent {}

impl<S> Ranking<S> for Absent {
    fn size(&self) -> u64 {
        match *self {}
    }
    fn rank(&self, _: &S) -> u64 {
        match *self {}
    }
    fn unrank(&self, _: u64) -> S {
        match *self {}
    }
}

impl<S, A> Predecessors<S, A> for Absent {
    fn for_each(&self, _: &S, _: impl FnMut(A, S)) {
        match *self {}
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
