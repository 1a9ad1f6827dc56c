//! What stands for the pool where there are no threads. All work runs on the caller's.

use super::{MayHalt, Run};

#[expect(clippy::unused_self, reason = "these are the pool's methods")]
impl Run {
    pub(crate) fn threads(&self) -> usize {
        1
    }

    pub(crate) fn install(&self, work: &mut (dyn FnMut() + Send)) {
        work();
    }

    pub(crate) fn workers(
        &self,
        count: usize,
        work: &(dyn Fn(usize) -> MayHalt + Sync),
    ) -> MayHalt {
        (0..count).try_for_each(work)
    }
}
