//! Solutions that are alike but for a renaming.

use super::abilities::Absent;

/// A group that maps the solutions of a tree onto one another, at equal costs. It serves counting
/// alone, and so unlike a [`Symmetry`](super::Symmetry) it need not map moves to moves: a
/// constraint problem that always fills the first row first still has its board's symmetries.
pub trait SolutionSymmetry<S, A>: Sync {
    /// The number of different solutions in the class of the one that ends in this state.
    fn class_size(&self, goal: &S) -> u64;

    /// Calls `emit` with moves from a start, each with a weight, or returns `false`, as by default.
    /// A move may be any that [`InPlace::replay`](super::InPlace::replay) accepts.
    ///
    /// Only the solutions after these moves are then visited, and each counts as many times as its
    /// move's weight. That must give every class its size. For example, a first queen in the left
    /// half of its row has weight 2, and one in the middle has weight 1.
    fn first_moves(&self, start: &S, emit: impl FnMut(A, u64)) -> bool {
        let _ = (start, emit);
        false
    }
}

impl<S, A, T: SolutionSymmetry<S, A>> SolutionSymmetry<S, A> for &T {
    #[inline]
    fn class_size(&self, goal: &S) -> u64 {
        T::class_size(self, goal)
    }

    fn first_moves(&self, start: &S, emit: impl FnMut(A, u64)) -> bool {
        T::first_moves(self, start, emit)
    }
}

impl<S, A> SolutionSymmetry<S, A> for Absent {
    fn class_size(&self, _: &S) -> u64 {
        match *self {}
    }
}
