//! Holds the whole process to `--memory-limit`, in every stage of a command and for any puzzle.
//!
//! The engines pay for memory before they take it, and so stay within the limit. Reading, drawing
//! and a puzzle's own code do not, so a thread watches the process's real size. A little above the
//! limit it stops the searches, which report what they have. Above that it ends the process.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::{abort, words};
use crate::StopReason;
use crate::system::{memory, overrun};

/// The sizes at which searches stop and at which the process ends: in hundredths of the limit, and
/// at least this far above the size at the start, so that a tiny limit still gets a full report.
const THRESHOLDS: [(u64, u64); 2] = [(109, 6 << 20), (113, 12 << 20)];

/// A process is taken to grow by no more bytes than this in a microsecond.
const FASTEST_GROWTH: u64 = 4000;
const SHORTEST_PAUSE: Duration = Duration::from_micros(500);

/// The process is watched while this lives.
pub(super) struct Watchdog(Option<(Sender<()>, JoinHandle<()>)>);

impl Watchdog {
    /// `None` if the system gives no size or no thread.
    pub(super) fn start(limit: u64) -> Option<Self> {
        tune_allocator(limit);
        let base = memory::resident()?;
        let [stop, end] =
            THRESHOLDS.map(|(share, least)| (limit / 100).saturating_mul(share).max(base + least));
        let (sender, receiver) = mpsc::channel();
        let watch = move || {
            while let Some(size) = memory::resident() {
                if size > end {
                    abort::exit_incomplete(words::stop(StopReason::Memory));
                }
                overrun::report((size > stop).then_some(stop));
                let pause = Duration::from_micros(stop.saturating_sub(size) / FASTEST_GROWTH);
                let pause = pause.max(SHORTEST_PAUSE);
                if receiver.recv_timeout(pause) != Err(RecvTimeoutError::Timeout) {
                    break;
                }
            }
            overrun::report(None);
        };
        Some(Self(Some((sender, thread::Builder::new().spawn(watch).ok()?))))
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}

/// Has the allocator give large blocks back to the system when they are freed. Left alone, glibc
/// comes to keep blocks of up to 32 MiB, for each thread apart. Each thread's own arena also takes
/// 64 MiB of what `ulimit -v` allows.
fn tune_allocator(limit: u64) {
    let large = (limit / 256).clamp(128 << 10, 32 << 20) as i32;
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "there is no safe mallopt")]
    // SAFETY: it takes no pointer, and sets a number under the allocator's own lock.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, large);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * large);
        if let Some(bytes) = memory::within_ulimit() {
            libc::mallopt(libc::M_ARENA_MAX, (1 + (bytes >> 29)).min(64) as i32);
        }
    }
    #[cfg(not(all(target_os = "linux", target_env = "gnu")))]
    let _ = large;
}
