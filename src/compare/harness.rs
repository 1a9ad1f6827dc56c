//! The runs of a comparison, and the test of their claims. None of it is generic.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use itertools::Itertools;

use super::results::{Amount, Comparison, Summary, Trial};
use crate::pattern::Tables;
use crate::problem::cost::ties;
use crate::run::TimeLimit;
use crate::{Error, Objective, Search, Status, Store, Strategy};

/// A strategy is run again while its runs would fit in this time, up to this many in all.
const REPEAT_TIME: Duration = Duration::from_millis(500);
const MOST_RUNS: usize = 15;
/// One that may be the fastest gets this many runs, if they fit in the longer time.
const CONTENDER_RUNS: usize = 3;
const CONTENDER_TIME: Duration = Duration::from_secs(10);

/// Runs a search on the problem, and is told whether this is the strategy's first run.
type Solve<'a> = &'a mut dyn FnMut(&Search, bool) -> Result<Summary<String, Amount>, Error>;

/// The first runs are made in the order of the trials. `has_tables` says whether the problem offers
/// a stronger heuristic.
pub(crate) fn run(
    options: &Search,
    strategies: &[Strategy],
    has_tables: bool,
    solve: Solve<'_>,
) -> Result<Comparison<String, Amount>, Error> {
    let searches = options.split_options(&strategies.iter().copied().unique().collect_vec())?;
    let table_time = if has_tables { build_tables(&searches, solve) } else { Duration::ZERO };
    let searches = searches.into_iter().map(|search| search.tables(Tables::off())).collect_vec();
    let mut faults = Vec::new();
    let trials = searches.iter().map(|search| first_run(search, solve, &mut faults)).collect();
    let mut comparison = Comparison { trials, faults, table_time };

    for _ in 1..MOST_RUNS {
        let least = comparison.fastest().and_then(Trial::median_time).unwrap_or_default();
        let trials = comparison.trials.iter_mut().zip(&searches);
        for (trial, search) in trials.filter(|(trial, _)| trial.is_finished()) {
            let (first, spent) = (trial.times[0], trial.times.iter().sum::<Duration>());
            let contends = trial.is_proved && first <= 2 * least && searches.len() > 1;
            let is_short = contends && trial.times.len() < CONTENDER_RUNS;
            if spent + first <= if is_short { CONTENDER_TIME } else { REPEAT_TIME }
                && let Ok(summary) = attempt(search, solve, false)
                && summary.stopped_by.is_none()
            {
                trial.times.push(summary.stats.elapsed());
            }
        }
    }
    rank(&mut comparison, options.settings.objective);
    Ok(comparison)
}

/// Gives the problem the pattern databases that it needs, and says how long they took.
///
/// One run that is not timed decides which those are, as if no table were saved and no other
/// problem had been searched. So every strategy gets the same heuristic, in any order.
fn build_tables(searches: &[Search], solve: Solve<'_>) -> Duration {
    let users = [Strategy::AStar, Strategy::IdaStar, Strategy::Auto, Strategy::WeightedAStar];
    let find = |&user| searches.iter().find(|search| search.settings.strategy == user);
    let Some(search) = users.iter().find_map(find) else { return Duration::ZERO };
    let tables = search.tables.clone().unwrap_or_else(Tables::in_memory).apart();
    // Whatever fails here fails again in the strategy's own trial, which reports it.
    drop(attempt(&search.clone().tables(tables.clone()), solve, false));
    tables.time_spent()
}

/// Sets each trial against the fastest and against the best solution.
fn rank(comparison: &mut Comparison<String, Amount>, objective: Objective) {
    let found = comparison.trials.iter().filter_map(|it| Some((it.strategy, it.summary()?.cost?)));
    let best =
        found.reduce(|best, next| if objective.prefers(next.1, best.1) { next } else { best });
    let refuted = best.map(|best| contradictions(&comparison.trials, best, objective));
    comparison.faults.extend(refuted.into_iter().flatten());

    let fastest = comparison.fastest().and_then(Trial::timing);
    let best = best.filter(|_| objective != Objective::Any).map(|(_, cost)| cost.to_f64());
    for trial in &mut comparison.trials {
        let costs = trial.summary().and_then(|summary| summary.cost).map(Amount::to_f64).zip(best);
        let gap = costs
            .map(|(cost, best)| if ties(cost, best) { 0.0 } else { (cost / best - 1.0).abs() });
        trial.gap = gap.filter(|gap| gap.is_finite());
        if let Some((own, fastest)) = trial.timing().zip(fastest).filter(|_| trial.is_finished()) {
            trial.ratio = Some(own.median / fastest.median).filter(|ratio| ratio.is_finite());
            trial.is_leader = trial.is_proved && own.overlaps(fastest);
        }
    }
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
    Trial {
        strategy,
        summary,
        is_supported,
        is_proved,
        reason,
        times,
        ratio: None,
        gap: None,
        is_leader: false,
    }
}

/// The claims that the best solution of all refutes.
fn contradictions(
    trials: &[Trial<String, Amount>],
    (finder, cost): (Strategy, Amount),
    objective: Objective,
) -> Vec<String> {
    let summaries = trials.iter().filter_map(|trial| Some((trial.strategy, trial.summary()?)));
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
