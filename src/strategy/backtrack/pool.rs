//! The tasks that no worker has taken yet, and the bounds of those that have been.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use super::rules::Score;
use crate::run::{Halt, Run, lock};

/// Shares a search among workers. Every path not yet searched is in a waiting task or under a
/// worker's claim, and passes between them under one lock, so the best of their bounds is a bound.
pub(crate) struct Pool<T> {
    work: Mutex<Work<T>>,
    changed: Condvar,
    /// Workers that wait for a task.
    idle: AtomicUsize,
}

struct Work<T> {
    /// In order of bound, the best last.
    waiting: Vec<(Score, T)>,
    /// For each worker, the bound of what it holds.
    claims: Vec<Option<Score>>,
}

/// How long a waiting worker goes without looking at the limits.
const LONGEST_WAIT: Duration = Duration::from_millis(2);

impl<T> Pool<T> {
    /// The tasks must be in order of bound, the best last.
    pub(crate) fn new(waiting: Vec<(Score, T)>, workers: usize) -> Self {
        let work = Mutex::new(Work { waiting, claims: vec![None; workers] });
        Self { work, changed: Condvar::new(), idle: AtomicUsize::new(0) }
    }

    /// Ends a worker's claim, and gives it the best task. It waits while another worker may still
    /// share one, so `None` means that the search is over.
    pub(crate) fn take(&self, worker: usize, run: &Run) -> Result<Option<(Score, T)>, Halt> {
        let mut work = lock(&self.work);
        work.claims[worker] = None;
        loop {
            if let Some(task) = work.waiting.pop() {
                work.claims[worker] = Some(task.0);
                return Ok(Some(task));
            }
            if work.claims.iter().all(Option::is_none) {
                if self.idle.load(Relaxed) > 0 {
                    self.changed.notify_all();
                }
                return Ok(None);
            }
            self.idle.fetch_add(1, Relaxed);
            drop(self.changed.wait_timeout(work, LONGEST_WAIT));
            self.idle.fetch_sub(1, Relaxed);
            run.check()?;
            work = lock(&self.work);
        }
    }

    /// Adds the task that `split` makes, if a worker would otherwise have none.
    pub(crate) fn share(&self, split: impl FnOnce() -> Option<(Score, T)>) {
        if self.idle.load(Relaxed) > 0 {
            let mut work = lock(&self.work);
            if work.waiting.is_empty()
                && let Some(task) = split()
            {
                work.waiting.push(task);
                self.changed.notify_one();
            }
        }
    }

    /// Lowers a worker's claim to the bound of what it has left.
    pub(super) fn lower_claim(&self, worker: usize, bound: Score) {
        lock(&self.work).claims[worker] = Some(bound);
    }

    /// The best score of all that is left to search.
    pub(crate) fn bound(&self) -> Option<Score> {
        let work = lock(&self.work);
        work.claims.iter().copied().max().flatten().max(work.waiting.last().map(|task| task.0))
    }
}
