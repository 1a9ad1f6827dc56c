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

mod harness;
mod results;
mod set;

#[cfg(feature = "cli")]
pub(crate) use harness::run;
pub(crate) use results::Amount;
pub use results::{Comparison, Summary, Trial};
pub use set::{Aggregate, SetComparison};

use crate::problem::SolutionOf;
use crate::run::Halt;
use crate::strategy::direct;
use crate::{Direct, Error, Search, SearchProblem, Strategy};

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
        self.compare_typed(problem, &Vec::from_iter(strategies))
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
            let comparison = self.compare_typed(&problem, &strategies)?;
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

    /// The harness sees no types, so each first run's summary is kept here, and put back after.
    fn compare_typed<P: SearchProblem>(
        &self,
        problem: &P,
        strategies: &[Strategy],
    ) -> Result<Comparison<P::State, P::Cost>, Error> {
        let (mut summaries, has_tables) = (Vec::new(), problem.stronger_heuristic().is_some());
        let untyped = harness::run(self, strategies, has_tables, &mut |search, is_first| {
            let outcome = search.solve(problem)?;
            if is_first && let Some(solution) = outcome.solution() {
                replay(search, problem, solution)?;
            }
            summaries.extend(is_first.then(|| Summary::of(&outcome, Clone::clone, |cost| cost)));
            Ok(Summary::of(&outcome, |_| String::new(), Amount::of))
        })?;
        Ok(untyped.with_summaries(summaries))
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
