//! Every strategy on one problem, timed, and each held to the others' proofs.
//!
//! ```
//! use statewalk::{Search, Strategy, from_fn};
//!
//! let problem = from_fn(1_u32, |&n| [("add one", n + 1), ("double", n * 2)], |&n| n == 10);
//! let comparison = Search::new().compare_among(&problem, [Strategy::Bfs, Strategy::AStar])?;
//! let [bfs, astar] = comparison.trials() else { unreachable!() };
//!
//! assert_eq!(bfs.summary().and_then(|summary| summary.cost()), Some(4));
//! assert!(!astar.is_supported());
//! assert!(comparison.faults().is_empty());
//! # Ok::<(), statewalk::Error>(())
//! ```

mod results;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use itertools::Itertools;
pub use results::{Comparison, Summary, Trial};

use crate::problem::cost::ties_after;
use crate::run::{Halt, OutcomeOf, TimeLimit};
use crate::strategy::direct::replay;
use crate::{Cost, Direct, Error, Objective, Search, SearchProblem, Status, Store, Strategy};

/// A strategy is run again while its runs would fit in this time, up to this many in all.
const REPEAT_TIME: Duration = Duration::from_millis(500);
const MOST_RUNS: usize = 15;

type TrialOf<P> = Trial<<P as SearchProblem>::State, <P as SearchProblem>::Cost>;

impl Search {
    /// Compares every strategy but [`Strategy::Auto`]. See [`compare_among`](Self::compare_among).
    ///
    /// # Errors
    ///
    /// As for [`compare_among`](Self::compare_among).
    pub fn compare<P: SearchProblem>(
        &self,
        problem: &P,
    ) -> Result<Comparison<P::State, P::Cost>, Error> {
        self.compare_among(problem, Strategy::ALL[1..].iter().copied())
    }

    /// Runs each strategy in turn, replays its solution, and tests its claims against the others'.
    ///
    /// The limits hold for each run apart, and the time limit is ten seconds unless one is set.
    /// Short runs are repeated, in rounds, so that a change in the machine's speed falls on all
    /// alike. A strategy that does not apply, fails or panics keeps its trial, with the reason.
    ///
    /// # Errors
    ///
    /// If an option is out of range, or means nothing to any of the strategies.
    pub fn compare_among<P: SearchProblem>(
        &self,
        problem: &P,
        strategies: impl IntoIterator<Item = Strategy>,
    ) -> Result<Comparison<P::State, P::Cost>, Error> {
        let searches = self.share_out(&strategies.into_iter().unique().collect_vec())?;
        let mut faults = Vec::new();
        let mut trials = searches.iter().map(|s| first_run(s, problem, &mut faults)).collect_vec();

        for _ in 1..MOST_RUNS {
            for (trial, search) in trials.iter_mut().zip(&searches) {
                let spent: Duration = trial.times.iter().sum();
                if trial.is_finished()
                    && spent + trial.times[0] <= REPEAT_TIME
                    && let Ok(outcome) = attempt(search, problem)
                    && outcome.stopped_by().is_none()
                {
                    trial.times.push(outcome.stats().elapsed());
                }
            }
        }

        faults.extend(contradiction(&trials, self.settings.objective));
        let mut comparison = Comparison { trials, faults };
        let least =
            comparison.fastest().and_then(Trial::median_time).filter(|time| !time.is_zero());
        for trial in comparison.trials.iter_mut().filter(|trial| trial.is_finished()) {
            trial.ratio =
                trial.median_time().zip(least).map(|(own, least)| own.div_duration_f64(least));
        }
        Ok(comparison)
    }

    /// The search for one trial: it has only the options that mean something to its strategy.
    pub(crate) fn for_trial(&self, strategy: Strategy) -> Self {
        let mut settings = self.settings.clone();
        settings.strategy = strategy;
        settings.weight = settings.weight.filter(|_| strategy == Strategy::WeightedAStar);
        settings.width = settings.width.filter(|_| strategy == Strategy::Beam);
        if !strategy.has_store(settings.objective) {
            settings.store = Store::Auto;
        }
        if settings.time_limit == TimeLimit::Patient {
            settings.time_limit = TimeLimit::After(TimeLimit::PATIENCE);
        }
        Self { settings }
    }

    /// A search for each strategy, so long as every option goes to one of them.
    fn share_out(&self, strategies: &[Strategy]) -> Result<Vec<Self>, Error> {
        self.begin()?;
        let searches = strategies.iter().map(|&strategy| self.for_trial(strategy)).collect_vec();
        let is_lost = |has: fn(&Self) -> bool| has(self) && !searches.iter().any(has);
        let fault = if self.settings.strategy != Strategy::Auto {
            "a comparison takes a list of strategies, not one"
        } else if is_lost(|search| search.settings.weight.is_some()) {
            "a weight is for weighted-astar, which is not among the strategies"
        } else if is_lost(|search| search.settings.width.is_some()) {
            "a width is for beam, which is not among the strategies"
        } else if is_lost(|search| search.settings.store != Store::Auto) {
            "none of the strategies has a choice of store"
        } else {
            return Ok(searches);
        };
        Err(Error::InvalidOption(fault.to_owned()))
    }
}

/// Solves, and takes a panic for what it most likely is: the problem's own.
fn attempt<P: SearchProblem>(search: &Search, problem: &P) -> Result<OutcomeOf<P>, Error> {
    catch_unwind(AssertUnwindSafe(|| search.solve(problem))).unwrap_or_else(|panic| {
        let owned = panic.downcast_ref::<String>().map(String::as_str);
        let message = owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Error::InvalidProblem(format!("panicked: {message}")))
    })
}

fn first_run<P: SearchProblem>(
    search: &Search,
    problem: &P,
    faults: &mut Vec<String>,
) -> TrialOf<P> {
    let strategy = search.settings.strategy;
    let replayed = attempt(search, problem).and_then(|outcome| {
        if let Some(solution) = outcome.solution().filter(|s| s.length() <= Direct::REPLAY_LIMIT) {
            let run = Search::new().objective(search.settings.objective).begin()?;
            Halt::split(replay(problem, solution, &run, "its solution"))?;
        }
        Ok(Summary::of(&outcome))
    });
    let is_supported = !matches!(replayed, Err(Error::Unsupported { .. }));
    let reason = replayed.as_ref().err().map(|error| match error {
        Error::Unsupported { reason, .. } => reason.clone(),
        _ => error.to_string(),
    });
    if let Err(Error::InvalidProblem(fault)) = &replayed {
        faults.push(format!("{strategy} failed: {fault}"));
    }
    let times = replayed.iter().map(|summary| summary.stats().elapsed()).collect();
    Trial { strategy, summary: replayed.ok(), is_supported, reason, times, ratio: None }
}

/// The claims that the best solution of all refutes.
fn contradiction<S, C: Cost>(trials: &[Trial<S, C>], objective: Objective) -> Vec<String> {
    let summaries = trials.iter().filter_map(|trial| Some((trial.strategy, trial.summary()?)));
    let found = summaries.clone().filter_map(|(name, summary)| Some((name, summary.cost()?)));
    let best =
        found.reduce(|best, next| if objective.prefers(next.1, best.1) { next } else { best });
    let Some((finder, cost)) = best else { return Vec::new() };
    let longest = summaries.clone().filter_map(|(_, summary)| summary.length()).max().unwrap_or(0);
    let refuted = summaries.filter_map(|(name, summary)| {
        let beaten = summary
            .bound()
            .filter(|&b| objective.prefers(cost, b) && !ties_after(cost, b, longest));
        let claim = match summary.status() {
            Status::Unsolvable => "that there is no solution".to_owned(),
            Status::Optimal => format!("that the optimum is {}", beaten?),
            _ => format!("that no solution beats {}", beaten?),
        };
        Some(format!("{name} proved {claim}, but {finder} found a solution of cost {cost}"))
    });
    refuted.collect()
}
