//! A comparison over a set of problems.

use std::time::Duration;

use super::results::{Comparison, Trial};
use crate::{Stats, Strategy};

/// The result of [`Search::compare_each`](crate::Search::compare_each).
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[must_use]
pub struct SetComparison<S, C> {
    comparisons: Vec<Comparison<S, C>>,
    aggregates: Vec<Aggregate>,
    common: usize,
}

/// The results of one strategy on a set of problems.
///
/// The means are geometric, and are over the [common](SetComparison::common) problems, so that no
/// strategy gains by failing on the hard ones. They are `None` if there are no such problems, or if
/// this strategy solved none. A figure of 0 counts as 1 (or 1 ns), unless all are 0.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Aggregate {
    strategy: Strategy,
    solved: usize,
    proved: usize,
    mean_seconds: Option<f64>,
    mean_peak_bytes: Option<f64>,
    mean_expanded: Option<f64>,
}

/// One trial, without its types.
#[derive(Clone, Copy)]
struct Measured {
    strategy: Strategy,
    is_proved: bool,
    /// Its median time and its work, if it solved the problem.
    solved: Option<(Duration, Stats)>,
}

impl<S, C> SetComparison<S, C> {
    /// The comparisons must all have the same strategies, in the same order.
    pub(crate) fn new(comparisons: Vec<Comparison<S, C>>) -> Self {
        let measure = |trial: &Trial<S, C>| Measured {
            strategy: trial.strategy,
            is_proved: trial.is_proved,
            solved: trial.time_to_solve().zip(trial.summary.as_ref().map(|summary| summary.stats)),
        };
        let rows: Vec<_> =
            comparisons.iter().map(|it| it.trials.iter().map(measure).collect()).collect();
        let (aggregates, common) = aggregate(&rows);
        Self { comparisons, aggregates, common }
    }

    /// A comparison for each problem, in order. If the search was cancelled, they end before the
    /// problem that it interrupted.
    pub fn comparisons(&self) -> &[Comparison<S, C>] {
        &self.comparisons
    }

    /// An aggregate for each strategy, in the order asked for; none if there is no comparison.
    #[must_use]
    pub fn aggregates(&self) -> &[Aggregate] {
        &self.aggregates
    }

    /// How many problems were solved by every strategy that solved any.
    #[must_use]
    pub fn common(&self) -> usize {
        self.common
    }
}

/// `rows` has a row for each problem, and a column for each strategy.
fn aggregate(rows: &[Vec<Measured>]) -> (Vec<Aggregate>, usize) {
    let Some(first) = rows.first() else { return (Vec::new(), 0) };
    let count =
        |at: usize, test: fn(&Measured) -> bool| rows.iter().filter(|row| test(&row[at])).count();
    let solved: Vec<usize> =
        (0..first.len()).map(|at| count(at, |it| it.solved.is_some())).collect();
    let is_common = |row: &&Vec<Measured>| {
        row.iter().any(|it| it.solved.is_some())
            && row.iter().zip(&solved).all(|(it, &solved)| it.solved.is_some() || solved == 0)
    };
    let common: Vec<_> = rows.iter().filter(is_common).collect();
    let aggregates = first.iter().enumerate().map(|(at, &Measured { strategy, .. })| {
        let mean = |figure: fn((Duration, Stats)) -> u64| {
            geometric_mean(
                &common.iter().filter_map(|row| row[at].solved.map(figure)).collect::<Vec<_>>(),
            )
        };
        Aggregate {
            strategy,
            solved: solved[at],
            proved: count(at, |it| it.is_proved),
            mean_seconds: mean(|(time, _)| time.as_nanos() as u64).map(|nanos| nanos / 1e9),
            mean_peak_bytes: mean(|(_, stats)| stats.peak_bytes()),
            mean_expanded: mean(|(_, stats)| stats.expanded()),
        }
    });
    (aggregates.collect(), common.len())
}

fn geometric_mean(figures: &[u64]) -> Option<f64> {
    if *figures.iter().max()? == 0 {
        return Some(0.0);
    }
    let logarithms: f64 = figures.iter().map(|&figure| (figure.max(1) as f64).ln()).sum();
    Some((logarithms / figures.len() as f64).exp())
}

impl Aggregate {
    /// The strategy that was asked for.
    #[must_use]
    pub fn strategy(&self) -> Strategy {
        self.strategy
    }

    /// On how many problems it ran to its end, with a solution or a proof that there is none.
    #[must_use]
    pub fn solved(&self) -> usize {
        self.solved
    }

    /// On how many problems it [proved](Trial::is_proved) its answer.
    #[must_use]
    pub fn proved(&self) -> usize {
        self.proved
    }

    /// The mean of its median times.
    #[must_use]
    pub fn mean_time(&self) -> Option<Duration> {
        self.mean_seconds.map(Duration::from_secs_f64)
    }

    /// The mean of its peak memory.
    #[must_use]
    pub fn mean_peak_bytes(&self) -> Option<f64> {
        self.mean_peak_bytes
    }

    /// The mean of the states that it expanded.
    #[must_use]
    pub fn mean_expanded(&self) -> Option<f64> {
        self.mean_expanded
    }
}
