//! The parts of a run's state that its leases and its work folder count in.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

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
