//! Solving: from the options to a plan, and from its record to an outcome.

use std::cell::Cell;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::{fmt, thread};

use super::options::{self, SOLVING};
use super::{Search, audit, engines};
use crate::pattern::Schedule;
use crate::plan::{Abilities, Plan, Question};
use crate::problem::{Keep, Objective, SearchProblem, Solution};
use crate::run::{
    Error, Explanation, Halt, Hidden, MayHalt, Outcome, Progress, REPORT_EVERY, Record, RecordOf,
    Run, Strategy, lock,
};
use crate::strategy::best_first::SpareTree;
use crate::strategy::direct;
use crate::strategy::layers::SpareSweep;
use crate::system::stack_bytes;

/// Memory that one search leaves for the next, for states `S` and costs `C`. It saves very many
/// small searches their allocations, and never changes a result. See [`Search::solve_in`].
pub struct Workspace<S, C> {
    tree: SpareTree<S, C>,
    sweep: SpareSweep<S>,
}

impl<S, C> Workspace<S, C> {
    /// A workspace that holds no memory yet.
    #[must_use]
    pub fn new() -> Self {
        Self { tree: SpareTree::default(), sweep: SpareSweep::default() }
    }
}

impl<S, C> Default for Workspace<S, C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S, C> fmt::Debug for Workspace<S, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workspace").finish_non_exhaustive()
    }
}

#[expect(clippy::type_complexity, reason = "an alias would hide the type from readers")]
impl Search {
    /// Searches for the best solution.
    ///
    /// # Errors
    ///
    /// If an option is out of range, the strategy does not apply, a cost overflows, or the problem
    /// is found to break a law. Reaching a limit is not an error.
    #[inline]
    pub fn solve<P: SearchProblem>(
        &self,
        problem: &P,
    ) -> Result<Outcome<P::State, P::Action, P::Cost>, Error> {
        self.solve_in(problem, &mut Workspace::new())
    }

    /// As [`solve`](Self::solve), where breadth-first and best-first search keep their tables in
    /// `workspace`. It holds on to those for up to 16,384 states.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn solve_in<P: SearchProblem>(
        &self,
        problem: &P,
        workspace: &mut Workspace<P::State, P::Cost>,
    ) -> Result<Outcome<P::State, P::Action, P::Cost>, Error> {
        let (run, has, record) = self.begin_solving(problem)?;
        let (ending, steps) = self.run_plan(problem, &has, &run, &record, workspace);
        record.into_outcome(&run, ending, steps)
    }

    /// As [`solve`](Self::solve), from a solution that is known already. It is replayed, prunes the
    /// search, and is the outcome's unless a better one is found.
    ///
    /// ```
    /// use statewalk::{Search, Solution, from_fn};
    ///
    /// let problem = from_fn(1_u64, |&n| [('+', n + 1), ('*', n * 3)], |&n| n == 10);
    /// let by_ones = Solution::new(1, vec!['+'; 9], 9);
    /// assert_eq!(Search::new().node_limit(1).improve(&problem, by_ones.clone())?.cost(), Some(9));
    /// assert_eq!(Search::new().improve(&problem, by_ones)?.cost(), Some(3));
    /// # Ok::<(), statewalk::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve), and if it is no solution of this problem at the cost that it
    /// states.
    pub fn improve<P: SearchProblem>(
        &self,
        problem: &P,
        solution: Solution<P::State, P::Action, P::Cost>,
    ) -> Result<Outcome<P::State, P::Action, P::Cost>, Error> {
        let (run, has, record) = self.begin_solving(problem)?;
        if let Err(halt) = direct::replay(problem, &solution, &run, "the solution to improve") {
            return record.into_outcome(&run, Err(halt), Explanation::default());
        }
        record.offer(solution);
        let (ending, steps) = self.run_plan(problem, &has, &run, &record, &mut Workspace::new());
        record.into_outcome(&run, ending, steps)
    }

    /// As [`solve`](Self::solve), calling `observer` with each better solution, and with `None` about
    /// twenty times a second.
    ///
    /// The search runs on other threads and the observer on this one, so it may borrow anything. To
    /// stop the search from it, use a [`CancelToken`](crate::CancelToken).
    ///
    /// ```
    /// use statewalk::{Objective, Search, from_fn};
    ///
    /// let ring = from_fn(0, |&n| [('+', (n + 1) % 9), ('-', (n + 8) % 9)], |&n| n == 2);
    /// let mut costs = Vec::new();
    /// let outcome = Search::new().objective(Objective::Longest).solve_observed(&ring, |_, better| {
    ///     costs.extend(better.map(|solution| solution.cost()));
    /// })?;
    /// assert_eq!((costs.last(), outcome.cost()), (Some(&7), Some(7)));
    /// # Ok::<(), statewalk::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve), and if the system will not start a thread.
    pub fn solve_observed<P: SearchProblem>(
        &self,
        problem: &P,
        mut observer: impl FnMut(&Progress, Option<&Solution<P::State, P::Action, P::Cost>>),
    ) -> Result<Outcome<P::State, P::Action, P::Cost>, Error> {
        let caller = thread::current();
        let found = Mutex::new(Vec::new());
        let listener = |better: &Solution<_, _, _>| {
            lock(&found).push(better.clone());
            caller.unpark();
        };
        // A run keeps its progress up to date only for an observer.
        let mut search = self.clone();
        search.settings.observer.get_or_insert_with(|| Hidden(Arc::new(|_| {})));
        let (run, has, record) = search.begin_solving(problem)?;
        let (record, is_over) = (record.heard_by(&listener), AtomicBool::new(false));
        let work = || {
            let _wake = OnDrop(|| {
                is_over.store(true, Ordering::Release);
                caller.unpark();
            });
            self.run_plan(problem, &has, &run, &record, &mut Workspace::new())
        };
        let (ending, explanation) = thread::scope(|scope| {
            let worker = thread::Builder::new().stack_size(stack_bytes()).spawn_scoped(scope, work);
            let worker = worker.map_err(|it| Error::InvalidOption(format!("no thread: {it}")))?;
            // If the observer panics, the scope must not wait for the whole search.
            let _stop = OnDrop(|| run.abandon());
            loop {
                thread::park_timeout(REPORT_EVERY);
                let is_last = is_over.load(Ordering::Acquire);
                let (history, progress) = (std::mem::take(&mut *lock(&found)), run.progress());
                for better in &history {
                    observer(&progress, Some(better));
                }
                if is_last {
                    return Ok(worker.join().unwrap_or_else(|panic| resume_unwind(panic)));
                } else if history.is_empty() {
                    observer(&progress, None);
                }
            }
        })?;
        record.into_outcome(&run, ending, explanation)
    }

    #[inline]
    fn begin_solving<'r, P: SearchProblem>(
        &self,
        problem: &P,
    ) -> Result<(Run, Abilities, RecordOf<'r, P>), Error> {
        let (settings, run) = (&self.settings, self.begin_for(&SOLVING)?);
        let cycles_matter =
            settings.objective != Objective::Shortest || settings.strategy == Strategy::Anytime;
        let has = Abilities::of(problem, settings.objective, Keep::Goals, cycles_matter);
        options::require(settings, &has)?;
        let record = Record::new(&run, settings.ceiling::<P::Cost>(!has.step_cost));
        Ok((run, has, record))
    }

    /// Makes a plan, runs it and audits what it leaves in the record.
    fn run_plan<P: SearchProblem>(
        &self,
        problem: &P,
        has: &Abilities,
        run: &Run,
        record: &RecordOf<'_, P>,
        workspace: &mut Workspace<P::State, P::Cost>,
    ) -> (MayHalt, Explanation) {
        let spares = (Cell::from_mut(&mut workspace.tree), Cell::from_mut(&mut workspace.sweep));
        let (was_given, tables) = (record.was_offered(), self.tables.as_ref());
        let schedule = problem.stronger_heuristic().map(|it| Schedule::new(it, tables, run));
        let plan = Plan::new(Question::Solve, has, run);
        let (ending, steps) = engines::run(problem, (&plan, schedule), record, spares);
        match ending {
            Err(Halt::Failed(_)) => (ending, steps),
            _ => (audit::solved(problem, run, record, (&steps, was_given)).and(ending), steps),
        }
    }
}

struct OnDrop<F: Fn()>(F);

impl<F: Fn()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}
