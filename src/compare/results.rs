//! What a comparison found.

use std::time::Duration;

use super::amount::Amount;
use crate::{Cost, Outcome, Solution, Stats, Status, StopReason, Strategy};

/// The result of [`Search::compare`](crate::Search::compare), for states `S` and costs `C`.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[must_use]
pub struct Comparison<S, C> {
    pub(super) trials: Vec<Trial<S, C>>,
    pub(super) faults: Vec<String>,
}

impl<S, C> Comparison<S, C> {
    /// The same comparison, with these in place of its summaries, in order.
    pub(super) fn with_summaries<T, D>(self, summaries: Vec<Summary<T, D>>) -> Comparison<T, D> {
        let (mut summaries, mut trials) = (summaries.into_iter(), Vec::new());
        for trial in self.trials {
            let Trial { strategy, summary, is_supported, is_proved, reason, times, ratio } = trial;
            let summary = summary.and_then(|_| summaries.next());
            trials.push(Trial { strategy, summary, is_supported, is_proved, reason, times, ratio });
        }
        Comparison { trials, faults: self.faults }
    }

    /// A trial for each strategy, in the order asked for.
    #[must_use]
    pub fn trials(&self) -> &[Trial<S, C>] {
        &self.trials
    }

    /// The quickest trial to [prove](Trial::is_proved) its answer.
    #[must_use]
    pub fn fastest(&self) -> Option<&Trial<S, C>> {
        self.trials.iter().filter(|trial| trial.is_proved).min_by_key(|trial| trial.median_time())
    }

    /// Whatever cannot be right, in words: two strategies that contradict each other, a solution
    /// that does not replay, a panic. Most often the problem breaks a law, which
    /// [`check`](crate::check) can find.
    #[must_use]
    pub fn faults(&self) -> &[String] {
        &self.faults
    }
}

/// The results of one strategy.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Trial<S, C> {
    pub(super) strategy: Strategy,
    pub(super) summary: Option<Summary<S, C>>,
    pub(super) is_supported: bool,
    pub(super) is_proved: bool,
    pub(super) reason: Option<String>,
    pub(super) times: Vec<Duration>,
    pub(super) ratio: Option<f64>,
}

impl<S, C> Trial<S, C> {
    /// The strategy that was asked for.
    pub fn strategy(&self) -> Strategy {
        self.strategy
    }

    /// What its first run found, or `None` if it did not apply or failed.
    pub fn summary(&self) -> Option<&Summary<S, C>> {
        self.summary.as_ref()
    }

    /// Whether the strategy applies to the problem.
    pub fn is_supported(&self) -> bool {
        self.is_supported
    }

    /// Why there is no summary, such as "needs a heuristic".
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// How long each run took.
    pub fn times(&self) -> &[Duration] {
        &self.times
    }

    /// The median of the times.
    pub fn median_time(&self) -> Option<Duration> {
        median(self.times.clone())
    }

    /// The median distance of the times from their median, if there are several.
    pub fn spread(&self) -> Option<Duration> {
        let middle = self.median_time().filter(|_| self.times.len() > 1)?;
        median(self.times.iter().map(|time| time.abs_diff(middle)).collect())
    }

    /// The median time over that of the [fastest](Comparison::fastest) trial. A run that was
    /// stopped has none, since its time is only that of the limit.
    pub fn ratio(&self) -> Option<f64> {
        self.ratio
    }

    /// Whether it proved an optimum or that there is no solution or, for
    /// [`Objective::Any`](crate::Objective::Any), found a solution.
    pub fn is_proved(&self) -> bool {
        self.is_proved
    }

    /// The median time, if it ran to its end with a solution or a proof that there is none.
    pub(crate) fn time_to_solve(&self) -> Option<Duration> {
        let has_answer = self.summary.as_ref()?.status != Status::Stopped;
        self.median_time().filter(|_| has_answer && self.is_finished())
    }

    pub(super) fn is_finished(&self) -> bool {
        self.summary.as_ref().is_some_and(|summary| summary.stopped_by.is_none())
    }
}

fn median(mut times: Vec<Duration>) -> Option<Duration> {
    times.sort_unstable();
    let upper = *times.get(times.len() / 2)?;
    Some((times[(times.len() - 1) / 2] + upper) / 2)
}

/// An [`Outcome`] without its actions, which one trial would otherwise hold in memory while the
/// next one runs.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Summary<S, C> {
    pub(crate) status: Status,
    pub(crate) strategy: Strategy,
    pub(crate) length: Option<u64>,
    pub(crate) cost: Option<C>,
    pub(crate) bound: Option<C>,
    pub(crate) stopped_by: Option<StopReason>,
    pub(crate) start: Option<S>,
    pub(crate) stats: Stats,
    /// The most that adding up the cost can have rounded it, in roundings of an `f64`.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) roundings: u64,
}

impl<S: Clone, C: Cost> Summary<S, C> {
    pub(crate) fn of<A>(outcome: &Outcome<S, A, C>) -> Self {
        let length = outcome.solution().map(Solution::length);
        #[expect(clippy::cast_sign_loss, reason = "neither is negative")]
        let coarseness = (C::ROUNDING / f64::EPSILON) as u64;
        Self {
            status: outcome.status(),
            strategy: outcome.strategy(),
            length,
            cost: outcome.cost(),
            bound: outcome.bound(),
            stopped_by: outcome.stopped_by(),
            start: outcome.solution().map(|solution| solution.start().clone()),
            stats: outcome.stats(),
            roundings: length.unwrap_or(0).saturating_mul(coarseness),
        }
    }

    /// The same summary, in types that are no problem's own.
    pub(crate) fn erase(&self, name: impl FnOnce(&S) -> String) -> Summary<String, Amount> {
        let Self { status, strategy, length, stopped_by, stats, roundings, .. } = *self;
        let (cost, bound) = (self.cost.map(Amount::of), self.bound.map(Amount::of));
        let start = self.start.as_ref().map(name);
        Summary { status, strategy, length, cost, bound, stopped_by, start, stats, roundings }
    }
}

impl<S, C: Copy> Summary<S, C> {
    /// What is proved.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The strategy that ran last; never [`Strategy::Auto`].
    pub fn strategy(&self) -> Strategy {
        self.strategy
    }

    /// The number of actions in the best solution found.
    pub fn length(&self) -> Option<u64> {
        self.length
    }

    /// The cost of the best solution found.
    pub fn cost(&self) -> Option<C> {
        self.cost
    }

    /// A cost that no solution beats, if one is known.
    pub fn bound(&self) -> Option<C> {
        self.bound
    }

    /// Why the search ended early, or `None` if it ran to its end.
    pub fn stopped_by(&self) -> Option<StopReason> {
        self.stopped_by
    }

    /// Where the best solution found begins.
    pub fn start(&self) -> Option<&S> {
        self.start.as_ref()
    }

    /// The work done.
    pub fn stats(&self) -> Stats {
        self.stats
    }
}
