//! A run's threads. They start on first use, so a small search never pays for them.

use std::panic::resume_unwind;
use std::sync::atomic::Ordering;
use std::sync::{Mutex, OnceLock};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::parts::{Share, Workers};
use super::{Halt, Run, lock};
use crate::system::stack_bytes;

/// Runs `work` in `pool`. A thread of another pool that waited for it through rayon would meanwhile
/// start that pool's other jobs, on this run's time. So a plain thread waits in its place.
fn enter(pool: &ThreadPool, work: &mut (dyn FnMut() + Send)) {
    let is_foreign = pool.current_thread_index().is_none() && is_in_rayon();
    let has_run = is_foreign
        && std::thread::scope(|scope| {
            let waiter =
                std::thread::Builder::new().spawn_scoped(scope, || pool.install(&mut *work));
            waiter.map(|it| it.join().unwrap_or_else(|panic| resume_unwind(panic))).is_ok()
        });
    if !has_run {
        pool.install(work);
    }
}

fn is_in_rayon() -> bool {
    rayon::current_thread_index().is_some()
}

/// Halts the other workers if this one unwinds.
struct PanicGuard<'a>(&'a Workers);

impl Drop for PanicGuard<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.is_halted.store(true, Ordering::Relaxed);
        }
    }
}

impl Run {
    /// The most threads that the run may use.
    pub(crate) fn threads(&self) -> usize {
        static CORES: OnceLock<usize> = OnceLock::new();
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let Workers { pool, share, .. } = &self.0.workers;
        self.settings().threads.unwrap_or_else(|| match pool.get() {
            Some(Some(pool)) => pool.current_num_threads(),
            _ if share.get().is_some() || is_in_rayon() => share.get_or_init(Share::take).0,
            _ => *CORES.get_or_init(cores),
        })
    }

    fn pool(&self) -> Option<&ThreadPool> {
        let threads = self.threads();
        let build =
            || ThreadPoolBuilder::new().num_threads(threads).stack_size(stack_bytes()).build().ok();
        if threads == 1 { None } else { self.0.workers.pool.get_or_init(build).as_ref() }
    }

    /// Runs `work` on one of the run's threads, from where [`each`](Self::each) is cheap to call
    /// many times over.
    pub(crate) fn install(&self, work: &mut (dyn FnMut() + Send)) {
        match self.pool() {
            Some(pool) => enter(pool, work),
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
        self.each_if(true, items, work)
    }

    /// As [`each`](Self::each) if `parallel`, and otherwise on this thread alone.
    pub(crate) fn each_if<T: Send>(
        &self,
        parallel: bool,
        items: &mut [T],
        work: impl Fn(&mut T) -> Result<(), Halt> + Sync,
    ) -> Result<(), Halt> {
        let (count, items) = (items.len(), Mutex::new(items.iter_mut()));
        let work = |_| {
            let item = lock(&items).next();
            item.map_or(Ok(()), &work)
        };
        if parallel { self.workers(count, &work) } else { in_turn(count, &work) }
    }

    /// As [`each`](Self::each), over the numbers below `count`. It is not generic, so that rayon's
    /// machinery is compiled once and not for every problem.
    pub(crate) fn workers(
        &self,
        count: usize,
        work: &(dyn Fn(usize) -> Result<(), Halt> + Sync),
    ) -> Result<(), Halt> {
        let Some(pool) = (count > 1).then(|| self.pool()).flatten() else {
            return in_turn(count, work);
        };
        let (workers, first) = (&self.0.workers, OnceLock::new());
        enter(pool, &mut || {
            (0..count).into_par_iter().with_max_len(1).for_each(|index| {
                let _guard = PanicGuard(workers);
                if let Err(halt) = work(index) {
                    first.get_or_init(|| halt);
                    workers.is_halted.store(true, Ordering::Release);
                }
            });
        });
        workers.is_halted.store(false, Ordering::Relaxed);
        first.into_inner().map_or(Ok(()), Err)
    }
}

fn in_turn(count: usize, work: &dyn Fn(usize) -> Result<(), Halt>) -> Result<(), Halt> {
    (0..count).try_for_each(work)
}
