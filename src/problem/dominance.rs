//! States that are no better than others.

use super::abilities::Absent;

/// Tells when one state is at least as good as another, so that a search may drop the other unless
/// it was reached by a better path.
pub trait Dominance<S>: Sync {
    /// Only states with the same key are compared. The fewer share one, the faster the search.
    fn key(&self, state: &S) -> u64;

    /// Whether for every way from `other` to a goal there is one from `state` that is at least as
    /// good, and has no more moves. `false` claims nothing.
    fn dominates(&self, state: &S, other: &S) -> bool;
}

impl<S, T: Dominance<S>> Dominance<S> for &T {
    #[inline]
    fn key(&self, state: &S) -> u64 {
        T::key(self, state)
    }

    #[inline]
    fn dominates(&self, state: &S, other: &S) -> bool {
        T::dominates(self, state, other)
    }
}

impl<S> Dominance<S> for Absent {
    fn key(&self, _: &S) -> u64 {
        match *self {}
    }

    fn dominates(&self, _: &S, _: &S) -> bool {
        match *self {}
    }
}
