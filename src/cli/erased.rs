//! A puzzle's problem over boxed states and actions. All that takes one is compiled twice, for whole
//! and for decimal costs, however many puzzles there are.

use std::fmt;

use super::Picture;
use super::results::{self, AnyDistances, Listed};
use super::verdict::Verdict;
use super::words::collect;
use crate::compare::{self, Amount, Summary};
use crate::{
    Cost, Count, DynAction, DynProblem, DynState, Error, Exploration, Search, SearchProblem,
    Solution, Solutions, Stats, StopReason,
};

pub(super) struct Erased<'a> {
    pub(super) problem: AnyCost<'a>,
    pub(super) present: Box<dyn DynPresent<'a> + 'a>,
}

pub(super) enum AnyCost<'a> {
    /// `i128` holds any integer cost, a negative one included.
    Whole(DynProblem<'a, i128>),
    Decimal(DynProblem<'a, f64>),
}

/// Evaluates `$body` with `$name` as the [`DynProblem`] in an [`AnyCost`].
macro_rules! with_problem {
    ($problem:expr, $name:ident => $body:expr) => {
        match $problem {
            $crate::cli::erased::AnyCost::Whole($name) => $body,
            $crate::cli::erased::AnyCost::Decimal($name) => $body,
        }
    };
}
pub(super) use with_problem;

/// The methods of [`Present`](super::Present) that take no solution.
pub(super) trait DynPresent<'a> {
    fn state_text(&self, state: &DynState<'a>) -> String;
    fn write_action(&self, out: &mut String, action: &DynAction<'a>) -> fmt::Result;
    fn read_action(&self, state: &DynState<'a>, text: &str) -> Result<DynAction<'a>, String>;
    fn diagram(&self, state: &DynState<'a>) -> String;
    fn picture(&self, state: &DynState<'a>) -> Option<Picture>;
    fn instance_picture(&self) -> Option<Picture>;
    fn locate(&self, state: &DynState<'a>) -> Option<[f64; 2]>;
    fn action_caption(&self) -> &'static str;
}

pub(super) type BoxedSolution<'a> = Solution<DynState<'a>, DynAction<'a>, Amount>;

/// Solutions over boxes, each found when it is asked for.
pub(super) trait BoxedListing<'a> {
    fn next(&mut self) -> Result<Option<BoxedSolution<'a>>, Error>;
    fn stopped_by(&self) -> Option<StopReason>;
    fn stats(&self) -> Stats;
}

impl<'a> Erased<'a> {
    pub(super) fn state_text(&self, state: &DynState<'a>) -> String {
        self.present.state_text(state)
    }

    pub(super) fn action_text(&self, action: &DynAction<'a>) -> String {
        collect(|text| self.present.write_action(text, action))
    }

    /// The puzzle's picture of a state, or else its diagram.
    pub(super) fn draw(&self, state: &DynState<'a>) -> Picture {
        let diagram = || Picture::of_text(&self.present.diagram(state));
        self.present.picture(state).unwrap_or_else(diagram)
    }

    pub(super) fn first_start(&self) -> Option<DynState<'a>> {
        with_problem!(&self.problem, problem => problem.starts().into_iter().next())
    }

    pub(super) fn solve(
        &self,
        search: &Search,
    ) -> Result<(Verdict, Option<BoxedSolution<'a>>), Error> {
        with_problem!(&self.problem, problem => {
            let outcome = search.solve(problem)?;
            let verdict = Summary::of(&outcome).erase(|start| self.state_text(start));
            Ok((verdict, outcome.into_solution().map(with_amount)))
        })
    }

    pub(super) fn trial(&self, search: &Search, is_first: bool) -> Result<Verdict, Error> {
        with_problem!(&self.problem, problem => {
            Ok(compare::trial(search, problem, is_first)?.erase(|start| self.state_text(start)))
        })
    }

    pub(super) fn count(&self, search: &Search, is_best: bool) -> Result<Count, Error> {
        with_problem!(&self.problem, problem => {
            if is_best { search.count_best(problem) } else { search.count(problem) }
        })
    }

    pub(super) fn list(
        &self,
        search: &Search,
        kind: Listed,
    ) -> Result<Box<dyn BoxedListing<'a> + '_>, Error> {
        with_problem!(&self.problem, problem => Ok(Box::new(kind.of(problem, search)?)))
    }

    pub(super) fn distances(
        &self,
        search: &Search,
        is_best: bool,
    ) -> Result<Box<dyn AnyDistances + '_>, Error> {
        let name = |state: &DynState<'a>| self.state_text(state);
        with_problem!(&self.problem, problem => results::distances(problem, search, is_best, name))
    }

    pub(super) fn explore(
        &self,
        search: &Search,
        count: usize,
    ) -> Result<(Exploration, Vec<String>), Error> {
        let (exploration, farthest) =
            with_problem!(&self.problem, problem => search.explore_farthest(problem, count))?;
        Ok((exploration, farthest.iter().map(|state| self.state_text(state)).collect()))
    }
}

fn with_amount<'a, C: Cost>(
    solution: Solution<DynState<'a>, DynAction<'a>, C>,
) -> BoxedSolution<'a> {
    let cost = Amount::of(solution.cost());
    solution.with_cost(cost)
}

impl<'a, C: Cost> BoxedListing<'a> for Solutions<'_, DynProblem<'a, C>> {
    fn next(&mut self) -> Result<Option<BoxedSolution<'a>>, Error> {
        Ok(Iterator::next(self).transpose()?.map(with_amount))
    }

    fn stopped_by(&self) -> Option<StopReason> {
        self.stopped_by()
    }

    fn stats(&self) -> Stats {
        self.stats()
    }
}
