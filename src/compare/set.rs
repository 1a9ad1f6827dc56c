//! A comparison over a set of problems.

use std::time::Duration;

use itertools::Itertools;

use super::results::{Comparison, Timing, Trial};
use crate::Strategy;

/// A run that proves nothing is scored as this many times the longest run on its problem.
const PENALTY: f64 = 10.0;
/// The seconds added to each time in a score, so that the shortest runs, which are mostly noise,
/// weigh little.
const SHIFT: f64 = 50e-6;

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
/// The means of time, memory and states are geometric, and are over all of its runs, stopped ones
/// too. They are `None` if it solved no problem. A figure of 0 counts as 1 (or 1 ns), unless all
/// are 0.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Aggregate {
    strategy: Strategy,
    solved: usize,
    proved: usize,
    score_seconds: Option<f64>,
    is_leader: bool,
    mean_gap: Option<f64>,
    mean_seconds: Option<f64>,
    mean_peak_bytes: Option<f64>,
    mean_expanded: Option<f64>,
}

impl<S, C> SetComparison<S, C> {
    /// The comparisons must all have the same strategies, in the same order.
    pub(crate) fn new(comparisons: Vec<Comparison<S, C>>) -> Self {
        let strategies = 0..comparisons.first().map_or(0, |first| first.trials.len());
        let scores = strategies.map(|at| score(&comparisons, at)).collect_vec();
        let best = scores.iter().flatten().min_by(|a, b| a.median.total_cmp(&b.median));
        let aggregates = scores.iter().enumerate().map(|(at, score)| {
            let trials = || comparisons.iter().map(|comparison| &comparison.trials[at]);
            let solved = trials().filter_map(Trial::time_to_solve).count();
            let mean = |figure: fn(&Trial<S, C>) -> Option<u64>| {
                geometric_mean(&trials().filter_map(figure).collect_vec()).filter(|_| solved > 0)
            };
            let gaps = trials().filter_map(Trial::gap).collect_vec();
            Aggregate {
                strategy: comparisons[0].trials[at].strategy,
                solved,
                proved: trials().filter(|trial| trial.is_proved).count(),
                score_seconds: score.map(|score| score.median),
                is_leader: score.zip(best).is_some_and(|(own, best)| own.low <= best.high),
                mean_gap: (!gaps.is_empty()).then(|| gaps.iter().sum::<f64>() / gaps.len() as f64),
                mean_seconds: mean(|it| Some(it.median_time()?.as_nanos() as u64))
                    .map(|ns| ns / 1e9),
                mean_peak_bytes: mean(|it| Some(it.summary()?.stats.peak_bytes())),
                mean_expanded: mean(|it| Some(it.summary()?.stats.expanded())),
            }
        });
        let aggregates = aggregates.collect_vec();
        let is_common = |comparison: &&Comparison<S, C>| {
            let solvers = comparison.trials.iter().zip(&aggregates).filter(|(_, it)| it.solved > 0);
            solvers.map(|(trial, _)| trial.time_to_solve().is_some()).all_equal_value() == Ok(true)
        };
        let common = comparisons.iter().filter(is_common).count();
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

/// The shifted geometric mean of one strategy's times, with penalties. `None` if it proved nothing.
fn score<S, C>(comparisons: &[Comparison<S, C>], at: usize) -> Option<Timing> {
    let mean = |part: fn(Timing) -> f64| {
        let logarithms = comparisons.iter().map(|Comparison { trials, .. }| {
            let longest =
                trials.iter().filter_map(Trial::timing).map(|it| it.median).fold(0.0, f64::max);
            let own = trials[at].timing().filter(|_| trials[at].is_proved);
            own.map_or(PENALTY * (longest + SHIFT), |own| part(own) + SHIFT).ln()
        });
        ((logarithms.sum::<f64>() / comparisons.len() as f64).exp() - SHIFT).max(1e-9)
    };
    let has_proved = comparisons.iter().any(|comparison| comparison.trials[at].is_proved);
    has_proved.then(|| Timing {
        median: mean(|it| it.median),
        low: mean(|it| it.low),
        high: mean(|it| it.high),
    })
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

    /// What the strategies are ranked by; less is better. It is the geometric mean, over every
    /// problem and with a shift of 50 µs, of the time to prove an answer. Without a proof that time
    /// is ten times the longest run of any strategy on the problem. `None` if it proved nothing.
    #[must_use]
    pub fn score(&self) -> Option<Duration> {
        self.score_seconds.map(Duration::from_secs_f64)
    }

    /// Whether its score is the least, or [too close](Trial::is_leader) to that to call.
    #[must_use]
    pub fn is_leader(&self) -> bool {
        self.is_leader
    }

    /// The arithmetic mean of its solutions' [gaps](Trial::gap).
    #[must_use]
    pub fn mean_gap(&self) -> Option<f64> {
        self.mean_gap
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::{self, Amount, Summary};
    use crate::{Search, Stats, Status, StopReason};

    /// A comparison in which each strategy's runs take these milliseconds in turn. A strategy with
    /// none is stopped after one.
    fn timed(millis: [&[f64]; 3]) -> Comparison<String, Amount> {
        let strategies = [Strategy::Bfs, Strategy::Dijkstra, Strategy::AStar];
        let mut times = millis.map(|times| times.iter().cycle());
        let solve = &mut |search: &Search, _| {
            let strategy = search.settings.strategy;
            let time = times[strategies.iter().position(|&it| it == strategy).unwrap()].next();
            Ok(Summary {
                status: if time.is_some() { Status::Unsolvable } else { Status::Stopped },
                stopped_by: time.is_none().then_some(StopReason::Nodes),
                stats: Stats { seconds: time.unwrap_or(&1.0) / 1e3, ..Stats::default() },
                ..Summary::out_of_memory()
            })
        };
        compare::run(&Search::new(), &strategies, false, solve).unwrap()
    }

    #[test]
    fn a_win_within_the_noise_is_a_tie() {
        let leaders = |millis| timed(millis).trials.iter().map(Trial::is_leader).collect_vec();
        assert_eq!(leaders([&[10.0], &[10.5], &[13.0]]), [true, true, false]);
        assert_eq!(leaders([&[9.0, 10.0, 11.0], &[11.7], &[]]), [true, true, false]);
        // One slow first run does not decide a long race.
        let long = timed([&[1900.0, 1000.0, 1000.0], &[1500.0], &[9000.0]]);
        let runs = long.trials.iter().map(|it| (it.times.len(), it.is_leader)).collect_vec();
        assert_eq!(runs, [(3, true), (3, false), (1, false)]);
    }

    #[test]
    fn a_failure_is_a_penalty_and_no_instance_drops_out() {
        let trivial = timed([&[0.001], &[0.002], &[0.003]]);
        let set = SetComparison::new(vec![
            trivial,
            timed([&[], &[50.0], &[5.0]]),
            timed([&[1.0], &[], &[2.0]]),
        ]);
        assert!(set.aggregates.iter().map(Aggregate::is_leader).eq([false, false, true]));
        let expected = (51e-6_f64 * 0.5005 * 1.05e-3).cbrt() - SHIFT;
        assert!((set.aggregates[0].score_seconds.unwrap() - expected).abs() < 1e-6);
    }
}
