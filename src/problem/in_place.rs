//! Moves made on a state itself.

use std::any::Any;
use std::sync::Arc;

use super::absent::ability;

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
