//! States that were reached by different choices, and have the same ways to a goal.

use super::abilities::Absent;

/// Encodes what remains to be decided in a state, exactly and in a fixed number of words.
///
/// Backtracking searches on from only one of the states that share a key. So their ways to a goal
/// must match one to one, at equal costs. The problem must be acyclic.
pub trait MergeKey<S>: Sync {
    /// The length of every key.
    fn words(&self) -> usize;

    /// Overwrites `key` with the state's, or returns `false` for a state that is not worth looking
    /// up, such as one with a forced move.
    fn write(&self, state: &S, key: &mut [u64]) -> bool;
}

impl<S, T: MergeKey<S>> MergeKey<S> for &T {
    #[inline]
    fn words(&self) -> usize {
        T::words(self)
    }

    #[inline]
    fn write(&self, state: &S, key: &mut [u64]) -> bool {
        T::write(self, state, key)
    }
}

impl<S> MergeKey<S> for Absent {
    fn words(&self) -> usize {
        match *self {}
    }

    fn write(&self, _: &S, _: &mut [u64]) -> bool {
        match *self {}
    }
}
