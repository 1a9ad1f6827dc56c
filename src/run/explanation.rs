//! What a search did and why: the steps of its plan that ran, and the abilities that went unused.

use std::fmt;
use std::time::Duration;

use super::StopReason;

/// The steps that a search ran, and the abilities that none of its plan's steps could use. It
/// displays as a line or two for each.
///
/// ```
/// use statewalk::{Search, from_fn};
///
/// let line = from_fn(0_u64, |&n| [("step", n + 1)], |&n| n == 9).with_heuristic(|&n| 9 - n);
/// let outcome = Search::new().solve(&line)?;
/// let step = &outcome.explanation().steps()[0];
/// assert_eq!((step.method(), step.expanded(), step.cost()), ("astar", 9, Some(9.0)));
/// # Ok::<(), statewalk::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Explanation {
    pub(crate) steps: Vec<PlanStep>,
    pub(crate) unused: Vec<UnusedAbility>,
}

impl Explanation {
    /// The steps, in the order in which they began. One that ran in several turns stands once.
    #[must_use]
    pub fn steps(&self) -> &[PlanStep] {
        &self.steps
    }

    /// The problem's abilities that the plan had no use for.
    #[must_use]
    pub fn unused(&self) -> &[UnusedAbility] {
        &self.unused
    }
}

/// One method that a search ran, with what it spent and what was known when it ended.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct PlanStep {
    pub(crate) method: &'static str,
    pub(crate) reason: &'static str,
    #[cfg_attr(feature = "serde", serde(rename = "boxed"))]
    pub(crate) is_boxed: bool,
    pub(crate) expanded: u64,
    pub(crate) seconds: f64,
    pub(crate) cost: Option<f64>,
    pub(crate) bound: Option<f64>,
    #[cfg_attr(feature = "serde", serde(rename = "answered"))]
    pub(crate) has_answered: bool,
    pub(crate) stopped_by: Option<StopReason>,
}

impl PlanStep {
    /// A strategy's name, or that of a part of one, such as `backtracking`.
    #[must_use]
    pub fn method(&self) -> &'static str {
        self.method
    }

    /// Why the plan has this step.
    #[must_use]
    pub fn reason(&self) -> &'static str {
        self.reason
    }

    /// Whether it ran on boxed states, as the problem's [`ENGINES`](crate::SearchProblem::ENGINES)
    /// leave its engine out.
    #[must_use]
    pub fn is_boxed(&self) -> bool {
        self.is_boxed
    }

    /// The states that it expanded.
    #[must_use]
    pub fn expanded(&self) -> u64 {
        self.expanded
    }

    /// The time that it took.
    #[must_use]
    pub fn elapsed(&self) -> Duration {
        Duration::from_secs_f64(self.seconds)
    }

    /// The cost of the best solution when it last ran.
    #[must_use]
    pub fn cost(&self) -> Option<f64> {
        self.cost
    }

    /// The best bound when it last ran.
    #[must_use]
    pub fn bound(&self) -> Option<f64> {
        self.bound
    }

    /// Whether it left nothing for a later step to do.
    #[must_use]
    pub fn has_answered(&self) -> bool {
        self.has_answered
    }

    /// The limit that ended it, if one did.
    #[must_use]
    pub fn stopped_by(&self) -> Option<StopReason> {
        self.stopped_by
    }
}

/// An ability that a problem has, and that a search did not use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct UnusedAbility {
    pub(crate) ability: &'static str,
    pub(crate) reason: &'static str,
}

impl UnusedAbility {
    /// The name of its method in [`SearchProblem`](crate::SearchProblem).
    #[must_use]
    pub fn ability(&self) -> &'static str {
        self.ability
    }

    /// What it lacked, in words that follow its name, such as "needs `goals`".
    #[must_use]
    pub fn reason(&self) -> &'static str {
        self.reason
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, step) in (1..).zip(&self.steps) {
            let PlanStep { method, reason, expanded, .. } = step;
            let boxed = if step.is_boxed { " on boxed states" } else { "" };
            writeln!(f, "{number}. {method}{boxed}: {reason}")?;
            write!(f, "   {expanded} expanded in {:.1?}", step.elapsed())?;
            step.cost.map_or(Ok(()), |cost| write!(f, ", cost {cost}"))?;
            step.bound.map_or(Ok(()), |bound| write!(f, ", bound {bound}"))?;
            match step.stopped_by {
                Some(limit) => writeln!(f, ", stopped: {limit}"),
                None => writeln!(f, "{}", if step.has_answered { ", answered" } else { "" }),
            }?;
        }
        self.unused.iter().try_for_each(|it| writeln!(f, "Unused: `{}` {}", it.ability, it.reason))
    }
}
