//! A problem and its presenter as the commands see them. These traits name none of their types, so
//! each command is compiled once.

use std::fmt;
use std::ops::Range;

use super::output::Output;
use super::verdict::Verdict;
use super::words::collect;
use super::{Fields, Picture, View};
use crate::compare::Amount;
use crate::{
    Count, DynAction, DynProblem, DynState, Error, Explanation, Exploration, Search, Solution,
};

pub(super) trait Instance {
    /// What one action is called, and what several are.
    fn nouns(&self) -> [&'static str; 2];
    fn action_caption(&self) -> &'static str;
    fn describe(&self) -> Option<String>;
    fn describe_goal(&self) -> Option<String>;
    fn fields(&self) -> Fields;
    /// What the puzzle adds to the JSON of `solve` when there is no solution.
    fn unsolved_fields(&self) -> Fields;
    fn picture(&self) -> Option<Picture>;
    /// The problem over boxed states, for work whose speed matters less.
    fn erased(&self) -> Erased<'_>;

    fn solve(&self, search: &Search) -> Result<Solved<'_>, Error>;
    fn count(&self, search: &Search, is_best: bool) -> Result<Count, Error>;
    /// With the text of up to `count` of the farthest states.
    fn explore(&self, search: &Search, count: usize) -> Result<(Exploration, Vec<String>), Error>;
}

pub(super) struct Solved<'a> {
    pub(super) verdict: Verdict,
    pub(super) plan: Explanation,
    pub(super) solution: Option<Box<dyn AnySolution + 'a>>,
}

/// A solution in the problem's own types, with its presenter.
pub(super) trait AnySolution {
    fn length(&self) -> u64;
    fn cost(&self) -> Amount;
    fn start(&self) -> String;
    /// The text of the last state.
    fn end(&self) -> String;
    fn fields(&self) -> Fields;
    fn summary(&self) -> String;
    /// Fails if it is not a solution of the problem.
    fn replay(&self, search: &Search) -> Result<(), Error>;
    fn write_text(&self, out: &mut Output, view: &View) -> fmt::Result;
    /// Writes these actions as a JSON list of strings.
    fn write_json(&self, out: &mut Output, steps: Range<u64>) -> fmt::Result;
    /// The text of each action after the first `steps`.
    fn actions_from(&self, steps: u64) -> Box<dyn Iterator<Item = String> + '_>;
    /// A picture of the state after `steps` actions, and of each later one.
    fn frames_from(&self, steps: u64) -> Box<dyn Iterator<Item = Picture> + '_>;
    /// The puzzle's one picture of these steps of the solution, if it has one.
    fn picture(&self, steps: Range<u64>) -> Option<Picture>;
}

/// A problem over boxed states and actions, and their presenter. Whatever takes one is compiled
/// twice, for whole and for decimal costs, however many puzzles there are.
pub(super) struct Erased<'a> {
    pub(super) problem: AnyCost<'a>,
    pub(super) presenter: Box<dyn DynPresenter<'a> + 'a>,
}

pub(super) enum AnyCost<'a> {
    /// `i128` holds any integer cost, a negative one included.
    Whole(DynProblem<'a, i128>),
    Decimal(DynProblem<'a, f64>),
}

/// Evaluates `$body` with `$name` as the [`DynProblem`] of an [`Erased`].
macro_rules! with_problem {
    ($erased:expr, $name:ident => $body:expr) => {
        match &$erased.problem {
            $crate::cli::instance::AnyCost::Whole($name) => $body,
            $crate::cli::instance::AnyCost::Decimal($name) => $body,
        }
    };
}
pub(super) use with_problem;

/// A solution over boxes, with the key of its cost.
pub(super) type BoxedSolution<'a> = Solution<DynState<'a>, DynAction<'a>, u64>;

/// The methods of a [`Presenter`](super::Presenter) that take a state, an action or a solution.
pub(super) trait DynPresenter<'a> {
    fn state_text(&self, state: &DynState<'a>) -> String;
    fn write_action(&self, out: &mut String, action: &DynAction<'a>) -> fmt::Result;
    fn read_action(&self, state: &DynState<'a>, text: &str) -> Result<DynAction<'a>, String>;
    /// The puzzle's picture of a state, or else its diagram.
    fn draw(&self, state: &DynState<'a>) -> Picture;
    fn locate(&self, state: &DynState<'a>) -> Option<[f64; 2]>;
    fn unbox(&self, solution: &BoxedSolution<'a>) -> Result<Box<dyn AnySolution + '_>, Error>;
    /// Searches on the problem's own types, from a solution that is known.
    fn improve(&self, search: &Search, known: &BoxedSolution<'a>) -> Result<Solved<'_>, Error>;
}

impl<'a> Erased<'a> {
    pub(super) fn state_text(&self, state: &DynState<'a>) -> String {
        self.presenter.state_text(state)
    }

    pub(super) fn action_text(&self, action: &DynAction<'a>) -> String {
        collect(|text| self.presenter.write_action(text, action))
    }

    /// The start of this number, counted from 0.
    pub(super) fn start(&self, number: usize) -> Option<DynState<'a>> {
        with_problem!(self, it => crate::SearchProblem::starts(it).into_iter().nth(number))
    }
}
