//! The engine's lazy and large results, behind traits that name no type of the problem.

use std::fmt;

use crate::compare::Amount;
use crate::{Distances, Error, Search, SearchProblem, Solutions, Stats, StopReason};

/// Which solutions a listing yields.
#[derive(Clone, Copy)]
pub(super) enum Listed {
    All,
    Best,
    /// All, in order of cost.
    Cheapest,
}

impl Listed {
    pub(super) fn of<'p, P: SearchProblem>(
        self,
        problem: &'p P,
        search: &Search,
    ) -> Result<Solutions<'p, P>, Error> {
        match self {
            Self::All => search.solutions(problem),
            Self::Best => search.best_solutions(problem),
            Self::Cheapest => search.cheapest_solutions(problem),
        }
    }
}

/// States and their distances.
pub(super) trait AnyDistances {
    fn len(&self) -> usize;
    fn stopped_by(&self) -> Option<StopReason>;
    fn stats(&self) -> Stats;
    /// Calls `write` with each state's text and distance, nearest first.
    fn try_for_each(&self, write: &mut dyn FnMut(&str, Amount) -> fmt::Result) -> fmt::Result;
}

/// The distances to every state or, if `is_best`, to those on an optimal solution.
pub(super) fn distances<'p, P: SearchProblem>(
    problem: &'p P,
    search: &Search,
    is_best: bool,
    name: impl Fn(&P::State) -> String + 'p,
) -> Result<Box<dyn AnyDistances + 'p>, Error> {
    let distances = if is_best { search.best_states(problem) } else { search.distances(problem) }?;
    Ok(Box::new((distances, name)))
}

impl<P: SearchProblem, F: Fn(&P::State) -> String> AnyDistances for (Distances<'_, P>, F) {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn stopped_by(&self) -> Option<StopReason> {
        self.0.stopped_by()
    }

    fn stats(&self) -> Stats {
        self.0.stats()
    }

    fn try_for_each(&self, write: &mut dyn FnMut(&str, Amount) -> fmt::Result) -> fmt::Result {
        for (state, cost) in self.0.iter() {
            write(&self.1(state), Amount::of(cost))?;
        }
        Ok(())
    }
}
