//! Tells every search that the process holds more memory than the command line's limit allows.
//!
//! A lease counts only what an engine knows of. This covers the rest, such as states whose problem
//! does not report their heap memory.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The size that the process was last seen to exceed, or zero.
static EXCEEDED: AtomicU64 = AtomicU64::new(0);

#[cfg(feature = "cli")]
pub(crate) fn report(exceeded: Option<u64>) {
    EXCEEDED.store(exceeded.unwrap_or(0), Relaxed);
}

/// It looks again before it says so, since an earlier search may have just freed the memory.
#[inline]
pub(crate) fn is_current() -> bool {
    let exceeded = EXCEEDED.load(Relaxed);
    exceeded > 0 && super::memory::resident().is_some_and(|bytes| bytes > exceeded)
}
