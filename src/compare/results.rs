//! What a comparison found.

use std::fmt;
use std::time::Duration;

use crate::{Cost, Outcome, Solution, Stats, Status, StopReason, Strategy};

/// The result of [`Search::compare`](crate::Search::compare), for states `S` and costs `C`.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[must_use]
pub struct Comparison<S, C> {
    pub(super) trials: Vec<Trial<S, C>>,
    pub(super) faults: Vec<String>,
    pub(super) table_time: Duration,
}

impl<S, C> Comparison<S, C> {
    /// The same comparison, with these in place of its summaries, in order.
    pub(super) fn with_summaries<T, D>(self, summaries: Vec<Summary<T, D>>) -> Comparison<T, D> {
        let mut summaries = summaries.into_iter();
        let trials = self.trials.into_iter().map(|it| Trial {
            strategy: it.strategy,
            summary: it.summary.and_then(|_| summaries.next()),
            is_supported: it.is_supported,
            is_proved: it.is_proved,
            reason: it.reason,
            times: it.times,
            ratio: it.ratio,
            gap: it.gap,
            is_leader: it.is_leader,
        });
        Comparison { trials: trials.collect(), faults: self.faults, table_time: self.table_time }
    }

    /// A trial for each strategy, in the order asked for.
    #[must_use]
    pub fn trials(&self) -> &[Trial<S, C>] {
        &self.trials
    }

    /// The quickest trial to [prove](Trial::is_proved) its answer. Others may be
    /// [as quick](Trial::is_leader).
    #[must_use]
    pub fn fastest(&self) -> Option<&Trial<S, C>> {
        self.trials.iter().filter(|trial| trial.is_proved).min_by_key(|trial| trial.median_time())
    }

    /// The time that building or loading pattern databases took. That is done before the runs, and
    /// is in no trial's time or memory.
    #[must_use]
    pub fn table_time(&self) -> Duration {
        self.table_time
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
    pub(super) gap: Option<f64>,
    pub(super) is_leader: bool,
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

    /// Whether it is the [fastest](Comparison::fastest) trial, or proved its answer in a time that
    /// is too close to that one's to call. Each median is taken to be uncertain by five times its
    /// [spread](Self::spread) over the root of its runs, and by at least 5%, or by 15% with fewer
    /// than three runs.
    pub fn is_leader(&self) -> bool {
        self.is_leader
    }

    /// How far its cost is from the best that any trial found, as a share of that. It is `None`
    /// with no solution, and for [`Objective::Any`](crate::Objective::Any).
    pub fn gap(&self) -> Option<f64> {
        self.gap
    }

    pub(super) fn timing(&self) -> Option<Timing> {
        let median = self.median_time()?.as_secs_f64();
        let (runs, spread) = (self.times.len() as f64, self.spread().unwrap_or_default());
        // For normal noise this is nearly three standard errors of a median.
        let error = 5.0 * spread.as_secs_f64() / median / runs.sqrt();
        let factor = 1.0 + error.max(if runs < 3.0 { 0.15 } else { 0.05 });
        Some(Timing { median, low: median / factor, high: median * factor })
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

/// A time in seconds, and the range in which other runs might have put it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Timing {
    pub(super) median: f64,
    pub(super) low: f64,
    pub(super) high: f64,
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
    /// Whether a step ran on boxed states, which is several times slower.
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "it is only written out"))]
    pub(crate) is_boxed: bool,
    /// The most that adding up the cost can have rounded it, in roundings of an `f64`.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) roundings: u64,
}

impl<S, C: Copy> Summary<S, C> {
    /// That of an outcome, whose start and costs these functions convert.
    pub(crate) fn of<T, A, D: Cost>(
        outcome: &Outcome<T, A, D>,
        state: impl FnOnce(&T) -> S,
        cost: fn(D) -> C,
    ) -> Self {
        let length = outcome.solution().map(Solution::length);
        #[expect(clippy::cast_sign_loss, reason = "neither is negative")]
        let coarseness = (D::ROUNDING / f64::EPSILON) as u64;
        Self {
            status: outcome.status(),
            strategy: outcome.strategy(),
            length,
            cost: outcome.cost().map(cost),
            bound: outcome.bound().map(cost),
            stopped_by: outcome.stopped_by(),
            start: outcome.solution().map(|solution| state(solution.start())),
            stats: outcome.stats(),
            is_boxed: outcome.explanation().steps().iter().any(|step| step.is_boxed),
            roundings: length.unwrap_or(0).saturating_mul(coarseness),
        }
    }

    /// That of a search that never began.
    #[cfg(any(test, feature = "cli"))]
    pub(crate) fn out_of_memory() -> Self {
        Self {
            status: Status::Stopped,
            strategy: Strategy::Auto,
            length: None,
            cost: None,
            bound: None,
            stopped_by: Some(StopReason::Memory),
            start: None,
            stats: Stats::default(),
            is_boxed: false,
            roundings: 0,
        }
    }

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

/// A cost as the widest type of its kind. Amounts of different kinds are never compared.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(untagged))]
pub(crate) enum Amount {
    Whole(u64),
    Decimal(f64),
}

impl Amount {
    pub(crate) fn of<C: Cost>(cost: C) -> Self {
        if C::INTEGRAL { Self::Whole(cost.key()) } else { Self::Decimal(cost.to_f64()) }
    }

    pub(crate) fn to_f64(self) -> f64 {
        match self {
            Self::Whole(cost) => cost.to_f64(),
            Self::Decimal(cost) => cost,
        }
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(cost) => cost.fmt(f),
            Self::Decimal(cost) => cost.fmt(f),
        }
    }
}
