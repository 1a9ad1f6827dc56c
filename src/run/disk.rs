//! What a run holds in its work folder.

use std::sync::atomic::Ordering::Relaxed;

use super::Run;

impl Run {
    pub(crate) fn add_disk_bytes(&self, bytes: u64) {
        self.0.disk.peak.fetch_max(self.0.disk.held.fetch_add(bytes, Relaxed) + bytes, Relaxed);
    }

    pub(crate) fn remove_disk_bytes(&self, bytes: u64) {
        self.0.disk.held.fetch_sub(bytes, Relaxed);
    }

    pub(crate) fn note_resumed_at(&self, depth: u64) {
        self.0.disk.resumed_at.get_or_init(|| depth);
    }

    pub(super) fn disk_bytes(&self) -> Option<u64> {
        self.settings().work_dir.as_ref().map(|_| self.0.disk.held.load(Relaxed))
    }

    pub(super) fn peak_disk_bytes(&self) -> Option<u64> {
        self.settings().work_dir.as_ref().map(|_| self.0.disk.peak.load(Relaxed))
    }
}
