//! The pool of a run's threads. It starts on first use, so a small search never pays for it.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::ThreadPool;

#[derive(Default)]
pub(super) struct Pool {
    /// `None` if the system would not start the threads; the work then runs on the caller's.
    pub(super) threads: OnceLock<Option<ThreadPool>>,
    /// Decided on first use, for a run that was begun on a thread of a rayon pool.
    pub(super) share: OnceLock<Share>,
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
