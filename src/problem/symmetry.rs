//! States that are alike but for a renaming.

use super::abilities::Absent;

/// The states that a search needs its symmetries to map onto themselves, as a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Keep {
    /// The starts, for a sweep.
    Starts,
    /// The goals, for a shortest path.
    Goals,
    /// Each of the two, for classes of solutions.
    Both,
}

/// A group of symmetries: renamings of states that turn every move into a move of the same cost.
/// The states that they map onto one another form a *class*, of which a search visits only one.
pub trait Symmetry<S>: Sync {
    /// One state of this state's class, the same for all of them.
    fn representative(&self, state: &S) -> S;

    /// The number of different states in this state's class.
    fn class_size(&self, state: &S) -> u64;
}

impl<S, T: Symmetry<S>> Symmetry<S> for &T {
    #[inline]
    fn representative(&self, state: &S) -> S {
        T::representative(self, state)
    }

    #[inline]
    fn class_size(&self, state: &S) -> u64 {
        T::class_size(self, state)
    }
}

impl<S> Symmetry<S> for Absent {
    fn representative(&self, _: &S) -> S {
        match *self {}
    }

    fn class_size(&self, _: &S) -> u64 {
        match *self {}
    }
}
