//! The runs of a comparison, and the test of their claims. None of it is generic.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use itertools::Itertools;

use super::amount::Amount;
use super::results::{Comparison, Summary, Trial};
use crate::run::TimeLimit;
use crate::{Error, Objective, Search, Stats, Status, Store, Strategy};

/// A strategy is run again while its runs would fit in this time, up to this many in all.
const REPEAT_TIME: Duration = Duration::from_millis(500);
const MOST_RUNS: usize = 15;

/// Runs a search on the problem, and is told whether this is the strategy's first run.
type Solve<'a> = &'a mut dyn FnMut(&Search, bool) -> Result<Summary<String, Amount>, Error>;

/// The first runs are made in the order of the trials, before any other.
pub(crate) fn run(
    options: &Search,
    strategies: &[Strategy],
    solve: Solve<'_>,
) -> Result<Comparison<String, Amount>, Error> {
    let searches = options.split_options(&strategies.iter().copied().unique().collect_vec())?;
    let mut faults = Vec::new();
    let mut trials = searches.iter().map(|s| first_run(s, solve, &mut faults)).collect_vec();

    for _ in 1..MOST_RUNS {
        for (trial, search) in trials.iter_mut().zip(&searches) {
            let spent: Duration = trial.times.iter().sum();
            if trial.is_finished()
                && spent + trial.times[0] <= REPEAT_TIME
                && let Ok(summary) = attempt(search, solve, false)
                && summary.stopped_by.is_none()
                && trial.summary().is_some_and(|first| is_alike(first.stats, summary.stats))
            {
                trial.times.push(summary.stats.elapsed());
            }
        }
    }

    faults.extend(contradictions(&trials, options.settings.objective));
    let mut comparison = Comparison { trials, faults };
    let least = comparison.fastest().and_then(Trial::median_time).filter(|time| !time.is_zero());
    for trial in comparison.trials.iter_mut().filter(|trial| trial.is_finished()) {
        trial.ratio =
            trial.median_time().zip(least).map(|(own, least)| own.div_duration_f64(least));
    }
    Ok(comparison)
}

/// Whether two runs did about the same work. A later one may build or use a pattern database that
/// the first lacked, and its time would then belong to another search than the row reports.
fn is_alike(first: Stats, later: Stats) -> bool {
    first.expanded.max(later.expanded) <= 2 * first.expanded.min(later.expanded)
}

impl Search {
    /// The search for one trial: it has only the options that mean something to its strategy.
    pub(crate) fn for_trial(&self, strategy: Strategy) -> Self {
        let mut settings = self.settings.clone();
        settings.strategy = strategy;
        settings.weight = settings.weight.filter(|_| strategy == Strategy::WeightedAStar);
        settings.width = settings.width.filter(|_| strategy == Strategy::Beam);
        if !strategy.has_store(settings.objective) {
            settings.store = Store::Auto;
        }
        if settings.time_limit == TimeLimit::OnceSolved {
            settings.time_limit = TimeLimit::After(TimeLimit::ONCE_SOLVED);
        }
        Self { settings, tables: self.tables.clone() }
    }

    /// A search for each strategy, so long as every option goes to one of them.
    pub(crate) fn split_options(&self, strategies: &[Strategy]) -> Result<Vec<Self>, Error> {
        self.begin()?;
        let searches = strategies.iter().map(|&strategy| self.for_trial(strategy)).collect_vec();
        let is_unused = |has: fn(&Self) -> bool| has(self) && !searches.iter().any(has);
        let fault = if self.settings.strategy != Strategy::Auto {
            "a comparison takes a list of strategies, not one"
        } else if is_unused(|search| search.settings.weight.is_some()) {
            "a weight is for weighted-astar, which is not among the strategies"
        } else if is_unused(|search| search.settings.width.is_some()) {
            "a width is for beam, which is not among the strategies"
        } else if is_unused(|search| search.settings.store != Store::Auto) {
            "none of the strategies has a choice of store"
        } else {
            return Ok(searches);
        };
        Err(Error::InvalidOption(fault.to_owned()))
    }
}

/// Solves, and takes a panic for what it most likely is: the problem's own.
fn attempt(
    search: &Search,
    solve: Solve<'_>,
    is_first: bool,
) -> Result<Summary<String, Amount>, Error> {
    catch_unwind(AssertUnwindSafe(|| solve(search, is_first))).unwrap_or_else(|panic| {
        let owned = panic.downcast_ref::<String>().map(String::as_str);
        let message = owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Error::InvalidProblem(format!("panicked: {message}")))
    })
}

fn first_run(search: &Search, solve: Solve<'_>, faults: &mut Vec<String>) -> Trial<String, Amount> {
    let strategy = search.settings.strategy;
    let result = attempt(search, solve, true);
    let is_supported = !matches!(result, Err(Error::Unsupported { .. }));
    let reason = result.as_ref().err().map(|error| match error {
        Error::Unsupported { reason, .. } => reason.clone(),
        _ => error.to_string(),
    });
    if let Err(Error::InvalidProblem(fault)) = &result {
        faults.push(format!("{strategy} failed: {fault}"));
    }
    let summary = result.ok();
    let times = summary.iter().map(|summary| summary.stats.elapsed()).collect();
    let is_proved = summary.as_ref().is_some_and(|summary| match summary.status {
        Status::Optimal | Status::Unsolvable => true,
        Status::Feasible => search.settings.objective == Objective::Any,
        Status::Stopped => false,
    });
    Trial { strategy, summary, is_supported, is_proved, reason, times, ratio: None }
}

/// The claims that the best solution of all refutes.
fn contradictions(trials: &[Trial<String, Amount>], objective: Objective) -> Vec<String> {
    let summaries = trials.iter().filter_map(|trial| Some((trial.strategy, trial.summary()?)));
    let found = summaries.clone().filter_map(|(name, summary)| Some((name, summary.cost?)));
    let best =
        found.reduce(|best, next| if objective.prefers(next.1, best.1) { next } else { best });
    let Some((finder, cost)) = best else { return Vec::new() };
    let roundings = summaries.clone().map(|(_, summary)| summary.roundings).max().unwrap_or(0);
    let refuted = summaries.filter_map(|(name, summary)| {
        let beaten =
            summary.bound.filter(|&b| objective.prefers(cost, b) && !cost.ties(b, roundings));
        let claim = match summary.status {
            Status::Unsolvable => "that there is no solution".to_owned(),
            Status::Optimal => format!("that the optimum is {}", beaten?),
            _ => format!("that no solution beats {}", beaten?),
        };
        Some(format!("{name} proved {claim}, but {finder} found a solution of cost {cost}"))
    });
    refuted.collect()
}
