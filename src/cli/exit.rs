//! The ways that a command ends: with a code, with a failure, by a signal, or for lack of memory.

use std::fmt;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Once};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use tempfile::TempPath;

use super::words;
use crate::run::lock;
use crate::system::{memory, overrun};
use crate::{CancelToken, Status, StopReason};

/// An exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    /// A solution, or a job done.
    Done = 0,
    /// Proved unsolvable, or a fault found.
    Refuted = 1,
    /// Bad input or usage.
    Refused = 2,
    /// Stopped short of an answer.
    Incomplete = 3,
}

impl Exit {
    pub(super) fn of(status: Status) -> Self {
        match status {
            Status::Optimal | Status::Feasible => Self::Done,
            Status::Unsolvable => Self::Refuted,
            Status::Stopped => Self::Incomplete,
        }
    }

    pub(super) fn refuted_unless(is_sound: bool) -> Self {
        if is_sound { Self::Done } else { Self::Refuted }
    }

    pub(super) fn incomplete_unless(is_complete: bool) -> Self {
        if is_complete { Self::Done } else { Self::Incomplete }
    }
}

/// Why a command could not do its job. It is printed, and the exit code is 2.
#[derive(Debug)]
pub(super) struct Failure(pub(super) String);

impl<E: fmt::Display> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

/// The cause of clap's error, without the usage that it sets below.
pub(super) fn cause_of(error: &clap::Error) -> String {
    let text = error.to_string();
    let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
    cause.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// How a command ended, or a part of one.
pub(super) type Ending<T = Exit> = Result<T, Failure>;

/// The token of the search that is running, until a signal takes it.
pub(super) static RUNNING: Mutex<Option<CancelToken>> = Mutex::new(None);

/// The file that is being written, which is removed when it is dropped.
pub(super) static DRAFT: Mutex<Option<TempPath>> = Mutex::new(None);

/// What to print if memory runs out before the command has printed anything.
static FALLBACK: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Ends the process, and leaves no temporary file.
fn exit_now(code: i32) -> ! {
    let mut draft = lock(&DRAFT);
    draft.take();
    std::process::exit(code)
}

pub(super) fn set_fallback(report: Vec<u8>) {
    *lock(&FALLBACK) = report;
}

/// Prints the fallback report, and ends the process.
fn exit_for_memory() -> ! {
    // The lock is held to the end, so that the command prints nothing more.
    let report = lock(&FALLBACK);
    if !report.is_empty() {
        let mut out = io::stdout();
        let _ = out.write_all(&report).and_then(|()| out.flush());
    }
    let _ = writeln!(io::stderr(), "{}", words::stop(StopReason::Memory));
    exit_now(Exit::Incomplete as i32)
}

/// From now on Ctrl-C, SIGTERM and SIGHUP stop the search that is running, which then reports.
pub(super) fn handle_signals() {
    static ONCE: Once = Once::new();
    #[cfg(unix)]
    ONCE.call_once(|| drop(listen()));
    #[cfg(not(unix))]
    ONCE.call_once(|| drop(ctrlc::set_handler(|| interrupt(2))));
}

/// With no search to stop, a signal ends the process with the code that a shell expects.
fn interrupt(signal: i32) {
    match lock(&RUNNING).take() {
        Some(token) => token.cancel(),
        None => exit_now(128 + signal),
    }
}

#[cfg(unix)]
fn listen() -> io::Result<()> {
    use libc::{SIG_DFL, SIG_IGN, SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    // A program keeps its own handlers, and `nohup` its effect. A script's background job inherits
    // an ignored SIGINT, which is taken all the same.
    let is_free =
        |&signal: &i32| matches!((handler(signal), signal), (SIG_DFL, _) | (SIG_IGN, SIGINT));
    let mut signals = signal_hook::iterator::Signals::new([0; 0])?;
    let handle = signals.handle();
    // The thread comes first, since a signal that is taken with no thread to hear it is lost.
    thread::Builder::new().stack_size(128 << 10).spawn(move || {
        let mut first: Option<std::time::Instant> = None;
        for signal in &mut signals {
            // `timeout` and a closing terminal send theirs twice.
            let is_repeat =
                signal != SIGINT && first.is_some_and(|at| at.elapsed() < Duration::from_secs(1));
            // Once SIGXFSZ is taken, a write past `ulimit -f` fails as one to a full disk does.
            if signal != SIGXFSZ && !is_repeat {
                first = Some(std::time::Instant::now());
                interrupt(signal);
            }
        }
    })?;
    [SIGINT, SIGTERM, SIGHUP, SIGXFSZ]
        .into_iter()
        .filter(is_free)
        .try_for_each(|it| handle.add_signal(it))
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "there is no safe way to ask for a signal's handler")]
fn handler(signal: i32) -> libc::sighandler_t {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action);
        action.sa_sigaction
    }
}

/// The sizes at which searches stop and at which the process ends: in hundredths of the limit, and
/// at least this far above the size at the start, so that a tiny limit still gets a full report.
const THRESHOLDS: [(u64, u64); 2] = [(109, 6 << 20), (113, 12 << 20)];

/// A process is taken to grow by no more bytes than this in a microsecond.
const FASTEST_GROWTH: u64 = 4000;
const SHORTEST_PAUSE: Duration = Duration::from_micros(500);

/// While this lives, it holds the whole process to `--memory-limit`.
///
/// The engines pay for memory before they take it, and so stay within the limit. Reading, drawing
/// and a puzzle's own code do not, so a thread watches the process's real size. A little above the
/// limit it stops the searches, which report what they have. Above that it ends the process.
pub(super) struct Watchdog(Option<(Arc<AtomicBool>, JoinHandle<()>)>);

impl Watchdog {
    /// `None` if the system gives no size or no thread.
    pub(super) fn start(limit: u64) -> Option<Self> {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        tune_allocator(limit);
        let base = memory::resident()?;
        let [stop, end] =
            THRESHOLDS.map(|(share, least)| (limit / 100).saturating_mul(share).max(base + least));
        let is_over = Arc::new(AtomicBool::new(false));
        let switch = Arc::clone(&is_over);
        let watch = move || {
            while let Some(size) = memory::resident().filter(|_| !is_over.load(Relaxed)) {
                if size > end {
                    exit_for_memory();
                }
                overrun::report((size > stop).then_some(stop));
                let pause = Duration::from_micros(stop.saturating_sub(size) / FASTEST_GROWTH);
                thread::park_timeout(pause.max(SHORTEST_PAUSE));
            }
            overrun::report(None);
        };
        Some(Self(Some((switch, thread::Builder::new().spawn(watch).ok()?))))
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        if let Some((is_over, thread)) = self.0.take() {
            is_over.store(true, Relaxed);
            thread.thread().unpark();
            let _ = thread.join();
        }
    }
}

/// Has the allocator give large blocks back to the system when they are freed. Left alone, glibc
/// comes to keep blocks of up to 32 MiB, for each thread apart. Each thread's own arena also takes
/// 64 MiB of what `ulimit -v` allows.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn tune_allocator(limit: u64) {
    let large = (limit / 256).clamp(128 << 10, 32 << 20) as i32;
    #[expect(unsafe_code, reason = "there is no safe mallopt")]
    // SAFETY: it takes no pointer, and sets a number under the allocator's own lock.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, large);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * large);
        if let Some(bytes) = memory::within_ulimit() {
            libc::mallopt(libc::M_ARENA_MAX, (1 + (bytes >> 29)).min(64) as i32);
        }
    }
}
