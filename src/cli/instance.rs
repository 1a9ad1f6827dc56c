//! A problem as the commands see it. These traits name none of its types, so each command is
//! compiled once.

use std::fmt;
use std::ops::Range;

use super::erased::Erased;
use super::output::Output;
use super::results::{AnyDistances, Listed};
use super::verdict::Verdict;
use super::{Fields, Picture, View};
use crate::compare::Amount;
use crate::{Count, Error, Exploration, Search, Stats, StopReason};

/// The searches here run on the problem's own types, at full speed.
pub(super) trait Instance {
    /// What one action is called, and what several are.
    fn nouns(&self) -> [&'static str; 2];
    fn describe(&self) -> Option<String>;
    fn fields(&self) -> Fields;
    /// What the puzzle adds to the JSON of `solve` when there is no solution.
    fn unsolved_fields(&self) -> Fields;
    fn has_many_starts(&self) -> bool;
    /// The problem over boxed states, for work whose speed matters less.
    fn erased(&self) -> Erased<'_>;

    fn solve(&self, search: &Search) -> Result<Solved<'_>, Error>;
    /// One run of a comparison, whose solution is replayed if `is_first`.
    fn trial(&self, search: &Search, is_first: bool) -> Result<Verdict, Error>;
    fn count(&self, search: &Search, is_best: bool) -> Result<Count, Error>;
    fn list(&self, search: &Search, kind: Listed) -> Result<Box<dyn Listing + '_>, Error>;
    fn distances(
        &self,
        search: &Search,
        is_best: bool,
    ) -> Result<Box<dyn AnyDistances + '_>, Error>;
    /// With the text of up to `count` of the farthest states.
    fn explore(&self, search: &Search, count: usize) -> Result<(Exploration, Vec<String>), Error>;
}

pub(super) struct Solved<'a> {
    pub(super) verdict: Verdict,
    pub(super) solution: Option<Box<dyn AnySolution + 'a>>,
}

/// Solutions, each found when it is asked for.
pub(super) trait Listing {
    fn next(&mut self) -> Result<Option<Box<dyn AnySolution + '_>>, Error>;
    fn stopped_by(&self) -> Option<StopReason>;
    fn stats(&self) -> Stats;
}

/// A solution, with the problem that presents it.
pub(super) trait AnySolution {
    fn length(&self) -> u64;
    fn cost(&self) -> Amount;
    fn start(&self) -> String;
    fn fields(&self) -> Fields;
    fn summary(&self) -> String;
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
