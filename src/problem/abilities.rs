//! The abilities that take more than one function, or a generic one.
//!
//! Each is generic over the state and the action, not the problem, so that a wrapper can pass on
//! its inner problem's. A problem may implement one itself and return `Some(self)`.

use std::marker::PhantomData;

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

/// Calls `with` on an ability, or else `without`. Where the ability's type is [`Absent`], nothing
/// that only `with` calls is compiled at all, which a `match` leaves to the optimiser.
#[inline]
pub(crate) fn either<T, U>(
    ability: Option<T>,
    with: impl FnOnce(T) -> U,
    without: impl FnOnce() -> U,
) -> U {
    if const { size_of::<Option<T>>() > 0 }
        && let Some(ability) = ability
    {
        return with(ability);
    }
    without()
}

/// As [`either`], for an ability that is costly to ask for, and so is judged by its type alone.
#[inline]
pub(crate) fn either_by_type<T, U>(
    _: impl FnOnce() -> Option<T>,
    with: impl FnOnce() -> U,
    without: impl FnOnce() -> U,
) -> U {
    if const { size_of::<Option<T>>() > 0 } { with() } else { without() }
}

/// [`Absent`], for an ability that is a list.
pub(crate) struct AbsentList<T>(Absent, PhantomData<T>);

impl<T> Iterator for AbsentList<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        match self.0 {}
    }
}
