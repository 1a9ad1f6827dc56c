//! Solving under an observer that stays on the caller's thread.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use super::Search;
use super::solve::Workspace;
use crate::problem::{SearchProblem, Solution};
use crate::run::{Error, Observer, Outcome, Progress, REPORT_EVERY, Run, lock};
use crate::system::stack_bytes;

impl Search {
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
    #[expect(clippy::type_complexity, reason = "an alias would hide the type from readers")]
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
        search.settings.observer.get_or_insert_with(|| Observer(Arc::new(|_| {})));
        let (run, plan, record) = search.begin_solving(problem)?;
        let (record, is_over) = (record.heard_by(&listener), AtomicBool::new(false));
        let (ending, explanation) = thread::scope(|scope| {
            let worker =
                thread::Builder::new().stack_size(stack_bytes()).spawn_scoped(scope, || {
                    let _wake = OnDrop(|| {
                        is_over.store(true, Ordering::Release);
                        caller.unpark();
                    });
                    let (tables, workspace) = (self.tables.as_ref(), &mut Workspace::new());
                    super::solve::solve(problem, &plan, tables, &run, &record, workspace)
                });
            let worker =
                worker.map_err(|error| Error::InvalidOption(format!("no thread: {error}")))?;
            // If the observer panics, the scope must not wait for the whole search.
            let _stop = OnDrop(|| Run::abandon(&run));
            loop {
                thread::park_timeout(REPORT_EVERY);
                let is_last = is_over.load(Ordering::Acquire);
                let (history, progress) = (std::mem::take(&mut *lock(&found)), run.progress());
                for better in &history {
                    observer(&progress, Some(better));
                }
                if is_last {
                    return Ok(worker
                        .join()
                        .unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
                } else if history.is_empty() {
                    observer(&progress, None);
                }
            }
        })?;
        record.into_outcome(&run, ending, explanation)
    }
}

struct OnDrop<F: Fn()>(F);

impl<F: Fn()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}
