//! A run's threads. They start on first use, so a small search never pays for them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Halt, Run, StopReason, lock};

#[derive(Default)]
pub(super) struct Crew {
    /// `None` if the system would not start the threads; the work then runs on the caller's.
    pool: OnceLock<Option<ThreadPool>>,
    /// Set while a worker has halted or panicked, to halt the others.
    broken: AtomicBool,
}

impl Crew {
    pub(super) fn check(&self) -> Result<(), Halt> {
        if self.broken.load(Ordering::Relaxed) {
            return Err(Halt::Stopped(StopReason::Cancelled));
        }
        Ok(())
    }
}

/// Halts the other workers if this one unwinds.
struct PanicGuard<'a>(&'a Crew);

impl Drop for PanicGuard<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.broken.store(true, Ordering::Relaxed);
        }
    }
}

impl Run {
    /// The most threads that the run may use.
    pub(crate) fn threads(&self) -> usize {
        static CORES: OnceLock<usize> = OnceLock::new();
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.settings().threads.unwrap_or_else(|| *CORES.get_or_init(cores))
    }

    fn pool(&self) -> Option<&ThreadPool> {
        let build = || ThreadPoolBuilder::new().num_threads(self.threads()).build().ok();
        if self.threads() == 1 { None } else { self.0.crew.pool.get_or_init(build).as_ref() }
    }

    /// Runs `work` on one of the run's threads, from where [`each`](Self::each) is cheap to call
    /// many times over.
    pub(crate) fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match self.pool() {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// Calls `work` on each item, in parallel. The first to halt halts the others' meters, and its
    /// halt is returned. One call must never wait for another that may not have begun.
    pub(crate) fn each<T: Send>(
        &self,
        items: &mut [T],
        work: impl Fn(&mut T) -> Result<(), Halt> + Sync,
    ) -> Result<(), Halt> {
        let items: Vec<_> = items.iter_mut().map(Mutex::new).collect();
        self.workers(items.len(), &|index| work(&mut lock(&items[index])))
    }

    /// As [`each`](Self::each) if `parallel`, and otherwise on this thread alone.
    pub(crate) fn each_if<T: Send>(
        &self,
        parallel: bool,
        items: &mut [T],
        work: impl Fn(&mut T) -> Result<(), Halt> + Sync,
    ) -> Result<(), Halt> {
        if parallel { self.each(items, work) } else { items.iter_mut().try_for_each(work) }
    }

    /// As [`each`](Self::each), over the numbers below `count`. It is not generic, so that rayon's
    /// machinery is compiled once and not for every problem.
    pub(crate) fn workers(
        &self,
        count: usize,
        work: &(dyn Fn(usize) -> Result<(), Halt> + Sync),
    ) -> Result<(), Halt> {
        let Some(pool) = (count > 1).then(|| self.pool()).flatten() else {
            return (0..count).try_for_each(work);
        };
        let (crew, first) = (&self.0.crew, OnceLock::new());
        pool.install(|| {
            (0..count).into_par_iter().with_max_len(1).for_each(|index| {
                let _guard = PanicGuard(crew);
                if let Err(halt) = work(index) {
                    first.get_or_init(|| halt);
                    crew.broken.store(true, Ordering::Release);
                }
            });
        });
        crew.broken.store(false, Ordering::Relaxed);
        first.into_inner().map_or(Ok(()), Err)
    }
}
