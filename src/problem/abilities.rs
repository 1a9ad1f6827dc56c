//! The abilities that take more than one function, or a generic one.
//!
//! Each is generic over the state and the action, not the problem, so that a wrapper can pass on
//! its inner problem's. A problem may implement one itself and return `Some(self)`.

use std::any::Any;
use std::sync::Arc;

use super::absent::ability;

ability! {
    /// A one-to-one numbering of states, which lets the engines keep a bit or two for each.
    pub trait Ranking<S>: Sync {
        /// One more than the greatest rank. Some ranks may go unused.
        fn size(&self) -> u64;
        /// The state's number, below [`size`](Self::size).
        fn rank(&self, state: &S) -> u64;
        /// The state that has this rank.
        fn unrank(&self, rank: u64) -> S;
    }
}

ability! {
    /// The moves of a problem, read backwards.
    pub trait Predecessors<S, A>: Sync {
        /// Calls `emit` with each action that leads to `state`, and the state that it is taken from.
        fn for_each(&self, state: &S, emit: impl FnMut(A, S));
    }
}

ability! {
    /// Turns each state into a number of a fixed width, and back, so that a sweep can keep it on disk or
    /// send it to another host. Unlike a [`Ranking`], it may leave most numbers unused.
    ///
    /// A key is `bits().div_ceil(64)` words, the least significant first. A sweep is quickest if what most
    /// moves change is in the low bits.
    pub trait Encoding<S>: Sync {
        /// The width of a key, from 1 to 256.
        fn bits(&self) -> u32;

        /// Writes the state's key over zeros. Two states have the same key exactly when they are equal.
        fn encode(&self, state: &S, key: &mut [u64]);

        /// The state that has this key.
        fn decode(&self, key: &[u64]) -> S;
    }
}

ability! {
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

        /// Tells the engine's own copy of a state that the solutions below it are only to be counted.
        /// From then on it may choose what to branch on by the failures that it meets, as long as it
        /// still reaches every solution once. By default nothing changes.
        fn begin_counting(&self, state: &mut S) {
            let _ = state;
        }

        /// The problem, from its only start, as constraints; by default it has none. Its costs must be
        /// integers.
        #[inline]
        fn formulation(&self) -> Option<Formulation> {
            None
        }

        /// Calls `emit` with the moves from the start to the goal that a solution of the
        /// [`formulation`](Self::formulation) stands for. [`replay`](Self::replay) must accept them.
        fn actions_of(&self, values: &[i64], emit: impl FnMut(A)) {
            let _ = (values, emit);
        }
    }
}

/// A problem stated as constraints, for [`Strategy::Learning`](crate::Strategy::Learning). A
/// [`Model`](crate::constraint::Model) and an [`ExactCover`](crate::constraint::ExactCover) give
/// one, and a problem that has the same solutions and costs as one of them can hand it on.
#[derive(Clone, Debug)]
pub struct Formulation {
    /// It is `Any`, because constraints take modules above this one.
    pub(crate) source: Arc<dyn Any + Send + Sync>,
    /// About how many terms its constraints have.
    pub(crate) size: u64,
    /// About how many of the problem's own moves take as long as loading it for learning.
    pub(crate) moves_to_load: u64,
    /// About how many of the problem's own moves take as long as a decision of learning; `None`
    /// where they propagate these same constraints.
    pub(crate) moves_per_decision: Option<u64>,
    /// Whether only some variables tell solutions apart, which the problem's moves ignore.
    pub(crate) is_projected: bool,
}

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

ability! {
    /// A group of symmetries: renamings of states that turn every move into a move of the same cost.
    /// The states that they map onto one another form a *class*, of which a search visits only one.
    pub trait Symmetry<S>: Sync {
        /// One state of this state's class, the same for all of them.
        fn representative(&self, state: &S) -> S;

        /// The number of different states in this state's class.
        fn class_size(&self, state: &S) -> u64;
    }
}

ability! {
    /// A group that maps the solutions of a tree onto one another, at equal costs. It serves counting
    /// alone, and so unlike a [`Symmetry`] it need not map moves to moves: a
    /// constraint problem that always fills the first row first still has its board's symmetries.
    pub trait SolutionSymmetry<S, A>: Sync {
        /// The number of different solutions in the class of the one that ends in this state.
        fn class_size(&self, goal: &S) -> u64;

        /// Calls `emit` with moves from a start, each with a weight, or returns `false`, as by default.
        /// A move may be any that [`InPlace::replay`] accepts.
        ///
        /// Only the solutions after these moves are then visited, and each counts as many times as its
        /// move's weight. That must give every class its size. For example, a first queen in the left
        /// half of its row has weight 2, and one in the middle has weight 1.
        fn first_moves(&self, start: &S, emit: impl FnMut(A, u64)) -> bool {
            let _ = (start, emit);
            false
        }
    }
}

ability! {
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
}

ability! {
    /// Tells when one state is at least as good as another, so that a search may drop the other unless
    /// it was reached by a better path.
    pub trait Dominance<S>: Sync {
        /// Only states with the same key are compared. The fewer share one, the faster the search.
        fn key(&self, state: &S) -> u64;

        /// Whether for every way from `other` to a goal there is one from `state` that is at least as
        /// good, and has no more moves. `false` claims nothing.
        fn dominates(&self, state: &S, other: &S) -> bool;
    }
}

/// A problem's offer of stronger heuristics. [`Stages::offer`](crate::pattern::Stages::offer)
/// makes one.
// It holds the list of stages as `Any`, because building a stage takes modules above this one.
#[derive(Clone, Copy, Debug)]
pub struct StrongerHeuristic<'a>(pub(crate) &'a (dyn Any + Send + Sync));
