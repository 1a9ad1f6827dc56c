//! Every strategy on one problem, timed, and each checked against the others' proofs.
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
mod set;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use itertools::Itertools;

pub(crate) use results::Amount;
pub use results::{Comparison, Summary, Trial};
pub use set::{Aggregate, SetComparison};

use crate::pattern::Tables;
use crate::problem::SolutionOf;
use crate::problem::cost::{ties, ties_after};
use crate::run::{Halt, TimeLimit};
use crate::strategy::direct;
use crate::{Direct, Error, Objective, Search, SearchProblem, Status, Store, Strategy};

/// A strategy is run again while its runs would fit in this time, up to this many in all.
const REPEAT_TIME: Duration = Duration::from_millis(500);
const MOST_RUNS: usize = 15;
/// One that may be the fastest gets this many runs, if they fit in the longer time.
const CONTENDER_RUNS: usize = 3;
const CONTENDER_TIME: Duration = Duration::from_secs(10);

type Attempt = Result<Summary<String, Amount>, Error>;
/// Runs a search on the problem, and is told whether this is the strategy's first run.
type Solve<'a> = &'a mut dyn FnMut(&Search, bool) -> Attempt;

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
    /// Pattern databases are [built first](Comparison::table_time), so all get one heuristic.
    ///
    /// # Errors
    ///
    /// If an option is out of range, or means nothing to any of the strategies.
    pub fn compare_among<P: SearchProblem>(
        &self,
        problem: &P,
        strategies: impl IntoIterator<Item = Strategy>,
    ) -> Result<Comparison<P::State, P::Cost>, Error> {
        let strategies = Vec::from_iter(strategies);
        // `run` sees no types, so each first run's summary is kept here, and put back after.
        let (mut summaries, has_tables) = (Vec::new(), problem.stronger_heuristic().is_some());
        let untyped = run(self, &strategies, has_tables, &mut |search, is_first| {
            let outcome = search.solve(problem)?;
            if is_first && let Some(solution) = outcome.solution() {
                replay(search, problem, solution)?;
            }
            summaries.extend(is_first.then(|| Summary::of(&outcome, Clone::clone, |cost| cost)));
            Ok(Summary::of(&outcome, |_| String::new(), Amount::of))
        })?;
        Ok(untyped.with_summaries(summaries))
    }

    /// Runs [`compare_among`](Self::compare_among) on each problem in turn, and sums up how each
    /// strategy did. The problems may be made as they are needed, and are not kept.
    ///
    /// ```
    /// use statewalk::{Search, Strategy, from_fn};
    ///
    /// let reach = |goal: u32| from_fn(1, |&n| [('+', n + 1), ('*', n * 2)], move |&n| n == goal);
    /// let set = Search::new().compare_each([10, 20, 30].map(reach), [Strategy::Bfs, Strategy::AStar])?;
    /// let [bfs, astar] = set.aggregates() else { unreachable!() };
    ///
    /// assert_eq!((bfs.proved(), astar.proved(), set.common()), (3, 0, 3));
    /// assert!(bfs.is_leader() && astar.score().is_none());
    /// # Ok::<(), statewalk::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`compare_among`](Self::compare_among).
    pub fn compare_each<P: SearchProblem>(
        &self,
        problems: impl IntoIterator<Item = P>,
        strategies: impl IntoIterator<Item = Strategy>,
    ) -> Result<SetComparison<P::State, P::Cost>, Error> {
        let (strategies, mut comparisons) = (Vec::from_iter(strategies), Vec::new());
        for problem in problems {
            let comparison = self.compare_among(&problem, strategies.iter().copied())?;
            if self.is_cancelled() {
                break;
            }
            comparisons.push(comparison);
        }
        Ok(SetComparison::new(comparisons))
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.settings.cancel.as_ref().is_some_and(crate::CancelToken::is_cancelled)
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

/// Fails if what a search found is no solution of the problem. A very long one is taken on trust.
pub(crate) fn replay<P: SearchProblem>(
    search: &Search,
    problem: &P,
    solution: &SolutionOf<P>,
) -> Result<(), Error> {
    if solution.length() > Direct::REPLAY_LIMIT {
        return Ok(());
    }
    let limit = search.settings.memory_limit;
    let limited = limit.into_iter().fold(Search::new(), Search::memory_limit);
    let run = limited.objective(search.settings.objective).begin()?;
    Halt::split(direct::replay(problem, solution, &run, "its solution")).map(drop)
}

/// The runs of a comparison, which are not generic. The first ones are made in the order of the
/// trials. `has_tables` says whether the problem offers a stronger heuristic.
pub(crate) fn run(
    options: &Search,
    strategies: &[Strategy],
    has_tables: bool,
    solve: Solve<'_>,
) -> Result<Comparison<String, Amount>, Error> {
    let searches = options.split_options(&strategies.iter().copied().unique().collect_vec())?;
    let table_time = if has_tables { build_tables(&searches, solve) } else { Duration::ZERO };
    let searches = searches.into_iter().map(|search| search.tables(Tables::off())).collect_vec();
    let mut comparison = Comparison { trials: Vec::new(), faults: Vec::new(), table_time };
    for search in &searches {
        let (strategy, result) = (search.settings.strategy, attempt(search, solve, true));
        if let Err(Error::InvalidProblem(fault)) = &result {
            comparison.faults.push(format!("{strategy} failed: {fault}"));
        }
        comparison.trials.push(first_trial(search, result));
    }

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

    let fastest = comparison.fastest().and_then(Trial::timing);
    for trial in comparison.trials.iter_mut().filter(|trial| trial.is_finished()) {
        let Some((own, fastest)) = trial.timing().zip(fastest) else { continue };
        trial.ratio = Some(own.median / fastest.median).filter(|ratio| ratio.is_finite());
        trial.is_leader = trial.is_proved && own.low <= fastest.high;
    }
    rank_costs(&mut comparison, options.settings.objective);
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

/// Sets each trial's cost against the best solution of all, and notes the claims that it refutes.
fn rank_costs(comparison: &mut Comparison<String, Amount>, objective: Objective) {
    let Comparison { trials, faults, .. } = comparison;
    let found = trials.iter().filter_map(|it| Some((it.strategy, it.summary()?.cost?)));
    let best = found.reduce(|old, new| if objective.prefers(new.1, old.1) { new } else { old });
    let Some((finder, best)) = best else { return };
    let roundings = trials.iter().filter_map(|it| Some(it.summary()?.roundings)).max().unwrap_or(0);
    let is_rounding =
        |bound| matches!(bound, Amount::Decimal(it) if ties_after(best.to_f64(), it, roundings));
    for Trial { strategy, summary, gap, .. } in trials {
        let Some(Summary { status, cost, bound, .. }) = *summary else { continue };
        if let Some(cost) = cost.filter(|_| objective != Objective::Any) {
            let (cost, best) = (cost.to_f64(), best.to_f64());
            let share = if ties(cost, best) { 0.0 } else { (cost / best - 1.0).abs() };
            *gap = share.is_finite().then_some(share);
        }
        let beaten = bound.filter(|&it| objective.prefers(best, it) && !is_rounding(it));
        let claim = match (status, beaten) {
            (Status::Unsolvable, _) => "there is no solution".to_owned(),
            (Status::Optimal, Some(bound)) => format!("the optimum is {bound}"),
            (_, Some(bound)) => format!("no solution beats {bound}"),
            (_, None) => continue,
        };
        let refutation = format!("{finder} found a solution of cost {best}");
        faults.push(format!("{strategy} proved that {claim}, but {refutation}"));
    }
}

/// Solves, and takes a panic for what it most likely is: the problem's own.
fn attempt(search: &Search, solve: Solve<'_>, is_first: bool) -> Attempt {
    catch_unwind(AssertUnwindSafe(|| solve(search, is_first))).unwrap_or_else(|panic| {
        let owned = panic.downcast_ref::<String>().map(String::as_str);
        let message = owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Error::InvalidProblem(format!("panicked: {message}")))
    })
}

fn first_trial(search: &Search, result: Attempt) -> Trial<String, Amount> {
    Trial {
        strategy: search.settings.strategy,
        is_supported: !matches!(result, Err(Error::Unsupported { .. })),
        is_proved: result.as_ref().is_ok_and(|summary| match summary.status {
            Status::Optimal | Status::Unsolvable => true,
            Status::Feasible => search.settings.objective == Objective::Any,
            Status::Stopped => false,
        }),
        reason: result.as_ref().err().map(|error| match error {
            Error::Unsupported { reason, .. } => reason.clone(),
            _ => error.to_string(),
        }),
        times: result.iter().map(|summary| summary.stats.elapsed()).collect(),
        summary: result.ok(),
        ratio: None,
        gap: None,
        is_leader: false,
    }
}
