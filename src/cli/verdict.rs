//! The result of a search as plain data, so that what prints it is compiled only once.

use std::fmt;

use super::json::Object;
use super::output::{BAD, GOOD, UNSURE};
use super::words;
use crate::compare::{Amount, Summary};
use crate::{Objective, Status};

/// The fields of `solve --summary`.
pub(super) type Verdict = Summary<String, Amount>;

impl Verdict {
    pub(super) fn write_json(&self, object: &mut Object<'_>, objective: Objective) -> fmt::Result {
        object.field("objective", &objective)?;
        object.field("status", &self.status)?;
        object.field("strategy", &self.strategy)?;
        object.field("length", &self.length)?;
        object.field("cost", &self.cost)?;
        object.field("bound", &self.bound)?;
        object.field("stopped_by", &self.stopped_by)?;
        object.field("start", &self.start)?;
        object.field("stats", &self.stats)?;
        object.field("resumed_at", &self.stats.resumed_at())
    }

    pub(super) fn style(&self, objective: Objective) -> anstyle::Style {
        match self.status {
            Status::Optimal => GOOD,
            Status::Feasible if objective == Objective::Any => GOOD,
            Status::Feasible | Status::Stopped => UNSURE,
            Status::Unsolvable => BAD,
        }
    }

    /// Whether the solution's cost tells more than its length does.
    pub(super) fn is_weighted(&self) -> bool {
        let plain = [Some(0), self.length].map(|cost| cost.map(Amount::Whole));
        self.cost.is_some() && !plain.contains(&self.cost)
    }

    /// The word that opens the result. Where any solution will do, one solves the puzzle.
    pub(super) fn word(&self, objective: Objective) -> String {
        let is_solved = objective == Objective::Any && self.length.is_some();
        if is_solved { "solved".to_owned() } else { self.status.to_string() }
    }

    /// What was found and what is proved, in words that follow [that word](Self::word) and a colon.
    pub(super) fn claim(
        &self,
        objective: Objective,
        nouns: [&str; 2],
        goal: Option<String>,
    ) -> String {
        let better = match objective {
            Objective::Shortest if self.cost != self.length.map(Amount::Whole) => Some("cheaper"),
            Objective::Shortest => Some("shorter"),
            Objective::Longest => Some("longer"),
            Objective::Any => None,
        };
        let bound = better
            .zip(self.bound)
            .map(|(better, bound)| format!("is {better} than {}", words::amount(bound)));
        let (Some(length), Some(cost)) = (self.length, self.cost) else {
            return match (self.status, bound) {
                (Status::Unsolvable, _) => "no solution exists.".to_owned(),
                (_, None) => "no solution was found, though one may exist.".to_owned(),
                (_, Some(bound)) => {
                    format!("no solution was found, though one may exist. None {bound}.")
                }
            };
        };
        let found = words::length_and_cost(length, cost, nouns);
        match (better, self.status, bound) {
            (None, ..) => match (goal, self.is_weighted()) {
                (Some(goal), false) => format!("{goal}."),
                (Some(goal), true) => format!("{goal}, at a cost of {}.", words::amount(cost)),
                (None, false) => {
                    format!("the goal is reached after {}.", words::counted(length, nouns))
                }
                (None, true) => format!("the goal is reached after {found}."),
            },
            (Some(better), Status::Optimal, _) => format!("{found}. No solution is {better}."),
            (Some(better), _, None) => format!("{found}. A {better} solution may exist."),
            (Some(better), _, Some(bound)) => {
                format!("{found}. A {better} solution may exist, but none {bound}.")
            }
        }
    }
}
