//! Where a search keeps its layers, what they take there, and which processes share it.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Run;

#[derive(Clone, Debug)]
pub(crate) struct WorkDir {
    pub(crate) path: PathBuf,
    /// The caller's name for the problem.
    pub(crate) instance: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Hosts {
    pub(crate) addresses: Vec<String>,
    pub(crate) process: usize,
    #[cfg_attr(not(feature = "cluster"), expect(dead_code, reason = "only peers compare it"))]
    pub(crate) instance: String,
}

/// It is left out of debugging output.
#[derive(Clone)]
pub(crate) struct Secret(
    #[cfg_attr(not(feature = "cluster"), expect(dead_code, reason = "only peers prove it"))]
    pub(crate) std::sync::Arc<[u8]>,
);

impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Secret")
    }
}

impl Hosts {
    /// This process's number, and how many there are.
    pub(crate) fn place(&self) -> (usize, usize) {
        (self.process, self.addresses.len())
    }

    /// What messages call a process.
    #[cfg(feature = "cluster")]
    pub(crate) fn name(&self, process: usize) -> String {
        match self.addresses.get(process) {
            Some(address) => format!("process {process} at {address}"),
            None => format!("process {process}"),
        }
    }
}

/// The bytes that a run holds in its work folder, and the depth that it found there.
#[derive(Default)]
pub(super) struct DiskUsage {
    held: AtomicU64,
    peak: AtomicU64,
    pub(super) resumed_at: OnceLock<u64>,
}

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
