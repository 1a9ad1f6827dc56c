//! How a run gives work to its threads.

use std::panic::resume_unwind;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{self, Relaxed};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::pool::{Pool, Share};
use super::{MayHalt, Run};
use crate::system::stack_bytes;

impl Run {
    /// The most threads that the run may use.
    pub(crate) fn threads(&self) -> usize {
        static CORES: OnceLock<usize> = OnceLock::new();
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let Pool { threads, share } = &self.0.pool;
        self.settings().threads.unwrap_or_else(|| match threads.get() {
            Some(Some(pool)) => pool.current_num_threads(),
            _ if share.get().is_some() || is_in_rayon() => share.get_or_init(Share::take).0,
            _ => *CORES.get_or_init(cores),
        })
    }

    fn pool(&self) -> Option<&ThreadPool> {
        let threads = self.threads();
        let build = || {
            self.0.is_parallel.store(true, Relaxed);
            ThreadPoolBuilder::new().num_threads(threads).stack_size(stack_bytes()).build().ok()
        };
        if threads == 1 { None } else { self.0.pool.threads.get_or_init(build).as_ref() }
    }

    /// Runs `work` on one of the run's threads, from where [`each`](Self::each) is cheap to call
    /// many times over.
    pub(crate) fn install(&self, work: &mut (dyn FnMut() + Send)) {
        match self.pool() {
            Some(pool) => enter(pool, work),
            None => work(),
        }
    }

    /// As [`each`](Self::each), over the numbers below `count`. It is not generic, so that rayon's
    /// machinery is compiled once and not for every problem.
    pub(crate) fn workers(
        &self,
        count: usize,
        work: &(dyn Fn(usize) -> MayHalt + Sync),
    ) -> MayHalt {
        let pool = if count > 1 { self.pool() } else { None };
        let Some(pool) = pool else { return (0..count).try_for_each(work) };
        let (first, is_halted) = (OnceLock::new(), &self.0.is_halted);
        enter(pool, &mut || {
            (0..count).into_par_iter().with_max_len(1).for_each(|index| {
                let _guard = PanicGuard(is_halted);
                if let Err(halt) = work(index) {
                    first.get_or_init(|| halt);
                    is_halted.store(true, Ordering::Release);
                }
            });
        });
        is_halted.store(false, Relaxed);
        first.into_inner().map_or(Ok(()), Err)
    }
}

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
struct PanicGuard<'a>(&'a AtomicBool);

impl Drop for PanicGuard<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.store(true, Relaxed);
        }
    }
}
