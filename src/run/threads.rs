//! How an engine shares work among a run's threads.

use std::sync::Mutex;

use super::{Halt, Run, lock};

impl Run {
    /// The most threads that the run may use.
    pub(crate) fn threads(&self) -> usize {
        self.0.workers.count(self.settings().threads)
    }

    /// Runs `work` on one of the run's threads, from where [`each`](Self::each) is cheap to call
    /// many times over.
    pub(crate) fn install(&self, work: &mut (dyn FnMut() + Send)) {
        self.0.workers.install(self.threads(), work);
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
        if parallel { self.workers(count, &work) } else { (0..count).try_for_each(work) }
    }

    /// As [`each`](Self::each), over the numbers below `count`. It is not generic, so that rayon's
    /// machinery is compiled once and not for every problem.
    pub(crate) fn workers(
        &self,
        count: usize,
        work: &(dyn Fn(usize) -> Result<(), Halt> + Sync),
    ) -> Result<(), Halt> {
        self.0.workers.each(if count > 1 { self.threads() } else { 1 }, count, work)
    }
}
