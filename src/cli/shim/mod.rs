//! All of the command line that is compiled for each type of problem. Keep it to forwarding, and to
//! the loops over actions, which may run billions of times.

mod solution;
mod unbox;

use std::cell::OnceCell;

use solution::present;
use unbox::{Unboxer, Unboxing, erase};

use super::erased::Erased;
use super::instance::{Instance, Listing, Solved};
use super::present::state_text;
use super::results::{AnyDistances, Listed};
use super::verdict::Verdict;
use super::{Fields, Present};
use crate::compare::{self, Summary};
use crate::{Count, Error, Exploration, Search};

/// A problem as an [`Instance`]. If `IS_ERASED`, no engine is compiled for its type. Listings and
/// distances always go through boxes, since most of their time goes to writing text.
pub(super) struct Shim<'p, P: Present, const IS_ERASED: bool> {
    problem: &'p P,
    boxed: OnceCell<(Erased<'p>, Unboxer<'p, P>)>,
}

impl<'p, P: Present, const IS_ERASED: bool> Shim<'p, P, IS_ERASED> {
    pub(super) fn new(problem: &'p P) -> Self {
        Self { problem, boxed: OnceCell::new() }
    }

    fn boxed(&self) -> &(Erased<'p>, Unboxer<'p, P>) {
        self.boxed.get_or_init(|| erase(self.problem))
    }
}

impl<P: Present, const IS_ERASED: bool> Instance for Shim<'_, P, IS_ERASED> {
    fn nouns(&self) -> [&'static str; 2] {
        P::ACTION_NOUNS
    }

    fn describe(&self) -> Option<String> {
        self.problem.describe()
    }

    fn fields(&self) -> Fields {
        Fields::collect(|fields| self.problem.instance_fields(fields))
    }

    fn unsolved_fields(&self) -> Fields {
        Fields::collect(|fields| self.problem.solution_fields(fields, None))
    }

    fn has_many_starts(&self) -> bool {
        let mut starts = self.problem.starts().into_iter();
        starts.next().is_some() && starts.next().is_some()
    }

    fn erased(&self) -> Erased<'_> {
        erase(self.problem).0
    }

    fn solve(&self, search: &Search) -> Result<Solved<'_>, Error> {
        let problem = self.problem;
        let (verdict, solution) = if IS_ERASED {
            let (erased, unboxer) = self.boxed();
            let (verdict, solution) = erased.solve(search)?;
            (verdict, solution.map(|boxed| unboxer.solution(&boxed, search)).transpose()?)
        } else {
            let outcome = search.solve(problem)?;
            let verdict = Summary::of(&outcome).erase(|start| state_text(problem, start));
            (verdict, outcome.into_solution())
        };
        Ok(Solved { verdict, solution: solution.map(|solution| present(problem, solution)) })
    }

    fn trial(&self, search: &Search, is_first: bool) -> Result<Verdict, Error> {
        if IS_ERASED {
            self.boxed().0.trial(search, is_first)
        } else {
            let summary = compare::trial(search, self.problem, is_first)?;
            Ok(summary.erase(|start| state_text(self.problem, start)))
        }
    }

    fn count(&self, search: &Search, is_best: bool) -> Result<Count, Error> {
        if IS_ERASED {
            self.boxed().0.count(search, is_best)
        } else if is_best {
            search.count_best(self.problem)
        } else {
            search.count(self.problem)
        }
    }

    fn list(&self, search: &Search, kind: Listed) -> Result<Box<dyn Listing + '_>, Error> {
        let (erased, unboxer) = self.boxed();
        Ok(Box::new(Unboxing { boxed: erased.list(search, kind)?, unboxer }))
    }

    fn distances(
        &self,
        search: &Search,
        is_best: bool,
    ) -> Result<Box<dyn AnyDistances + '_>, Error> {
        self.boxed().0.distances(search, is_best)
    }

    fn explore(&self, search: &Search, count: usize) -> Result<(Exploration, Vec<String>), Error> {
        if IS_ERASED {
            self.boxed().0.explore(search, count)
        } else {
            let (exploration, farthest) = search.explore_farthest(self.problem, count)?;
            Ok((
                exploration,
                farthest.iter().map(|state| state_text(self.problem, state)).collect(),
            ))
        }
    }
}
