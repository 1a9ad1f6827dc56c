//! The tasks that no worker has taken yet, and the promise of those that have been.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::subtree::{Promise, Task};
use crate::problem::SearchProblem;
use crate::run::{Halt, Run, lock};

/// Shares a search among workers. Every path not yet searched is in a waiting task or under a
/// worker's claim, and passes between them under one lock, so their greatest promise is a bound.
pub(super) struct Pool<P: SearchProblem> {
    work: Mutex<Work<P>>,
    changed: Condvar,
    /// Workers that wait for a task.
    hungry: AtomicUsize,
}

struct Work<P: SearchProblem> {
    /// In order of promise, the greatest last.
    waiting: Vec<Task<P>>,
    /// For each worker, the promise of what it holds.
    claims: Vec<Option<Promise>>,
}

/// How long a waiting worker goes without looking at the limits.
const NAP: Duration = Duration::from_millis(2);

impl<P: SearchProblem> Pool<P> {
    pub(super) fn new(mut waiting: Vec<Task<P>>, workers: usize) -> Self {
        waiting.reverse();
        waiting.sort_by_key(|task| task.promise);
        let work = Mutex::new(Work { waiting, claims: vec![None; workers] });
        Self { work, changed: Condvar::new(), hungry: AtomicUsize::new(0) }
    }

    /// Ends a worker's claim, and gives it the most promising task. It waits while another worker
    /// may still share one, so `None` means that the search is over.
    pub(super) fn take(&self, worker: usize, run: &Run) -> Result<Option<Task<P>>, Halt> {
        let mut work = lock(&self.work);
        work.claims[worker] = None;
        loop {
            if let Some(task) = work.waiting.pop() {
                work.claims[worker] = Some(task.promise);
                return Ok(Some(task));
            }
            if work.claims.iter().all(Option::is_none) {
                self.changed.notify_all();
                return Ok(None);
            }
            self.hungry.fetch_add(1, Relaxed);
            drop(self.changed.wait_timeout(work, NAP).unwrap_or_else(PoisonError::into_inner));
            self.hungry.fetch_sub(1, Relaxed);
            run.check()?;
            work = lock(&self.work);
        }
    }

    /// Adds the task that `split` makes, if a worker would otherwise have none.
    #[inline]
    pub(super) fn share(&self, split: impl FnOnce() -> Option<Task<P>>) {
        if self.hungry.load(Relaxed) > 0 {
            let mut work = lock(&self.work);
            if work.waiting.is_empty() {
                work.waiting.extend(split());
                self.changed.notify_one();
            }
        }
    }

    /// Lowers a worker's claim to the promise of what it has left.
    pub(super) fn settle(&self, worker: usize, promise: Option<Promise>) {
        lock(&self.work).claims[worker] = Some(promise.unwrap_or(0));
    }

    /// The greatest promise of all that is left to search.
    pub(super) fn promise(&self) -> Option<Promise> {
        let work = lock(&self.work);
        let waiting = work.waiting.last().map(|task| task.promise);
        work.claims.iter().flatten().copied().chain(waiting).max()
    }
}
