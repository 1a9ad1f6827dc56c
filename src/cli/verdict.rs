//! The result of a search as plain data, so that what prints it is compiled only once.

use std::fmt;

use serde::Serialize;

use super::output::{BAD, GOOD, UNSURE};
use super::words;
use crate::compare::Summary;
use crate::{Cost, Objective, Stats, Status, StopReason, Strategy};

/// A cost of any type.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(super) enum Amount {
    Whole(u64),
    Decimal(f64),
}

impl Amount {
    pub(super) fn of<C: Cost>(cost: C) -> Self {
        if C::INTEGRAL { Self::Whole(cost.key()) } else { Self::Decimal(cost.to_f64()) }
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::Whole(cost) => words::number(cost),
            Self::Decimal(cost) => words::decimal(cost),
        })
    }
}

/// The fields of `solve --summary`.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Verdict {
    pub(super) status: Status,
    pub(super) strategy: Strategy,
    pub(super) length: Option<u64>,
    pub(super) cost: Option<Amount>,
    pub(super) bound: Option<Amount>,
    pub(super) stopped_by: Option<StopReason>,
    pub(super) start: Option<String>,
    pub(super) stats: Stats,
}

impl Verdict {
    pub(super) fn new<S, C: Cost>(summary: &Summary<S, C>, name: impl Fn(&S) -> String) -> Self {
        Self {
            status: summary.status(),
            strategy: summary.strategy(),
            length: summary.length(),
            cost: summary.cost().map(Amount::of),
            bound: summary.bound().map(Amount::of),
            stopped_by: summary.stopped_by(),
            start: summary.start().map(name),
            stats: summary.stats(),
        }
    }

    pub(super) fn style(&self) -> anstyle::Style {
        match self.status {
            Status::Optimal => GOOD,
            Status::Feasible | Status::Stopped => UNSURE,
            Status::Unsolvable => BAD,
        }
    }

    /// What was found and what is proved, in words that follow the status and a colon.
    pub(super) fn claim(&self, objective: Objective, nouns: [&str; 2]) -> String {
        let is_weighted =
            self.cost.is_some_and(|cost| Some(cost) != self.length.map(Amount::Whole));
        let better = match objective {
            Objective::Shortest if is_weighted => "cheaper",
            Objective::Shortest | Objective::Any => "shorter",
            Objective::Longest => "longer",
        };
        let bound = self.bound.map(|bound| format!("is {better} than {bound}"));
        let (Some(length), Some(cost)) = (self.length, self.cost) else {
            return match (self.status, bound) {
                (Status::Unsolvable, _) => "no solution exists.".to_owned(),
                (_, None) => "no solution was found, though one may exist.".to_owned(),
                (_, Some(bound)) => {
                    format!("no solution was found, though one may exist. None {bound}.")
                }
            };
        };
        let found = words::counted(length, nouns);
        let found = if is_weighted { format!("{found}, at a cost of {cost}") } else { found };
        match (self.status, bound) {
            (Status::Optimal, _) => format!("{found}. No solution is {better}."),
            (_, None) => format!("{found}. A {better} solution may exist."),
            (_, Some(bound)) => {
                format!("{found}. A {better} solution may exist, but none {bound}.")
            }
        }
    }
}
