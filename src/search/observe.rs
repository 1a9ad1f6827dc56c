//! Solving under an observer that stays on the caller's thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use super::Search;
use super::solve::Workspace;
use crate::problem::{SearchProblem, Solution};
use crate::run::{Error, Observer, Outcome, Progress, Run};
use crate::system::stack_bytes;

impl Search {
    /// As [`solve`](Self::solve), calling `observer` with each better solution, and with `None` as
    /// often as [`on_progress`](Self::on_progress) would.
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
        let (mut search, caller) = (self.clone(), thread::current());
        let earlier = search.settings.observer.take();
        search.settings.observer = Some(Observer(Arc::new(move |progress| {
            if let Some(Observer(earlier)) = &earlier {
                earlier(progress);
            }
            caller.unpark();
        })));
        let (run, record) = search.begin_solving(problem)?;
        let (record, is_over, caller) =
            (record.keeping_history(), AtomicBool::new(false), thread::current());
        let ending = thread::scope(|scope| {
            let worker =
                thread::Builder::new().stack_size(stack_bytes()).spawn_scoped(scope, || {
                    let _wake = OnDrop(|| {
                        is_over.store(true, Ordering::Release);
                        caller.unpark();
                    });
                    super::solve::dispatch(
                        problem,
                        self.tables.as_ref(),
                        &run,
                        &record,
                        &mut Workspace::new(),
                    )
                });
            let worker =
                worker.map_err(|error| Error::InvalidOption(format!("no thread: {error}")))?;
            // If the observer panics, the scope must not wait for the whole search.
            let _stop = OnDrop(|| Run::abandon(&run));
            loop {
                // The observer may park too, and so use up a wake-up.
                thread::park_timeout(std::time::Duration::from_millis(100));
                let is_last = is_over.load(Ordering::Acquire);
                let (history, progress) = (record.take_history(), run.progress());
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
        record.into_outcome(&run, ending)
    }
}

struct OnDrop<F: Fn()>(F);

impl<F: Fn()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}
