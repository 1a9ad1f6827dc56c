//! What stands for the pool where there are no threads. All work runs on the caller's.
#![expect(clippy::unused_self, clippy::unnecessary_wraps, reason = "it has the pool's methods")]

use super::Halt;

#[derive(Default)]
pub(super) struct Workers(());

impl Workers {
    pub(super) fn has_begun(&self) -> bool {
        false
    }

    pub(super) fn check(&self) -> Result<(), Halt> {
        Ok(())
    }

    pub(super) fn count(&self, _: Option<usize>) -> usize {
        1
    }

    pub(super) fn install(&self, _: usize, work: &mut (dyn FnMut() + Send)) {
        work();
    }

    pub(super) fn each(
        &self,
        _: usize,
        count: usize,
        work: &(dyn Fn(usize) -> Result<(), Halt> + Sync),
    ) -> Result<(), Halt> {
        (0..count).try_for_each(work)
    }
}
