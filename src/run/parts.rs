//! The parts of a run's state that its leases and its threads work on.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use rayon::ThreadPool;

use super::error::Halt;
use super::outcome::StopReason;

/// The bytes that a run holds.
#[derive(Default)]
pub(super) struct Ledger {
    pub(super) held: AtomicU64,
    pub(super) peak: AtomicU64,
    pub(super) default_limit: OnceLock<u64>,
}

impl Ledger {
    pub(super) fn peak(&self) -> u64 {
        self.peak.load(Relaxed)
    }
}

/// The bytes that a run holds in its work folder, and the depth that it found there.
#[derive(Default)]
pub(super) struct DiskUsage {
    pub(super) held: AtomicU64,
    pub(super) peak: AtomicU64,
    pub(super) resumed_at: OnceLock<u64>,
}

#[derive(Default)]
pub(super) struct Workers {
    /// `None` if the system would not start the threads; the work then runs on the caller's.
    pub(super) pool: OnceLock<Option<ThreadPool>>,
    /// Decided on first use, for a run that was begun on a thread of a rayon pool.
    pub(super) share: OnceLock<Share>,
    /// Set while a worker has halted or panicked, to halt the others.
    pub(super) is_halted: AtomicBool,
}

impl Workers {
    #[inline]
    pub(super) fn has_begun(&self) -> bool {
        self.pool.get().is_some()
    }

    pub(super) fn check(&self) -> Result<(), Halt> {
        if self.is_halted.load(Relaxed) {
            return Err(Halt::Stopped(StopReason::Cancelled));
        }
        Ok(())
    }
}

/// The threads that a run takes by default inside a rayon pool. One such run at a time takes as many
/// as that pool has. Any other takes one, since the pool is then busy with searches already.
pub(super) struct Share(pub(super) usize);

static IS_SHARE_TAKEN: AtomicBool = AtomicBool::new(false);

impl Share {
    pub(super) fn take() -> Self {
        let size = rayon::current_num_threads();
        Self(if size > 1 && !IS_SHARE_TAKEN.swap(true, Relaxed) { size } else { 1 })
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        if self.0 > 1 {
            IS_SHARE_TAKEN.store(false, Relaxed);
        }
    }
}
