//! The result of a search, in JSON and in words.

use std::fmt;

use super::format::Object;
use super::instance::{Instance, Verdict, with_problem};
use super::output::{BAD, GOOD, UNSURE};
use super::words;
use crate::compare::Amount;
use crate::{Objective, SearchProblem, Status};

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
        self.cost.is_some_and(|it| it.to_f64() > 0.0 && Some(it) != self.length.map(Amount::Whole))
    }

    /// The word that opens the result. Where any solution will do, one solves the puzzle.
    pub(super) fn word(&self, objective: Objective) -> String {
        let is_solved = objective == Objective::Any && self.length.is_some();
        if is_solved { "solved".to_owned() } else { self.status.to_string() }
    }

    /// The word and the claim together.
    pub(super) fn sentence(&self, objective: Objective, instance: &dyn Instance) -> String {
        words::capitalised(&self.word(objective)) + ": " + &self.claim(objective, instance)
    }

    /// What was found and what is proved, in words that follow [that word](Self::word) and a colon.
    pub(super) fn claim(&self, objective: Objective, instance: &dyn Instance) -> String {
        // Choices that add up to an answer come in the search's own order, so their number tells nothing.
        let are_choices =
            || with_problem!(instance.erased(), it => it.is_tree() && it.step_cost().is_some());
        let goal =
            instance.describe_goal().filter(|_| objective == Objective::Any || are_choices());
        let better = match objective {
            _ if goal.is_some() => "better",
            Objective::Longest => "longer",
            _ if self.cost == self.length.map(Amount::Whole) => "shorter",
            _ => "cheaper",
        };
        let bound =
            self.bound.filter(|_| objective != Objective::Any && self.status != Status::Unsolvable);
        let bound = bound.map(|bound| format!("is {better} than {}", words::amount(bound)));
        let (Some(length), Some(cost)) = (self.length, self.cost) else {
            let bound = bound.map(|bound| format!(" None {bound}.")).unwrap_or_default();
            return words::unsolved(self.status).to_owned() + &bound;
        };
        let names_cost =
            if objective == Objective::Any { self.is_weighted() } else { cost.to_f64() > 0.0 };
        let found = match goal {
            Some(goal) if names_cost => format!("{goal}, at a cost of {}.", words::amount(cost)),
            Some(goal) => goal + ".",
            None if objective == Objective::Any => words::reached(length, cost, instance.nouns()),
            None if length == 0 => format!("0 {}, since the start is a goal.", instance.nouns()[1]),
            None => words::length_and_cost(length, cost, instance.nouns()) + ".",
        };
        match bound {
            _ if objective == Objective::Any => found,
            _ if self.status == Status::Optimal => format!("{found} No solution is {better}."),
            Some(bound) => format!("{found} A {better} solution may exist, but none {bound}."),
            None => format!("{found} A {better} solution may exist."),
        }
    }
}
