//! One run of a search: its limits, counters, threads and progress, and the types of its result.
//!
//! No engine reads a clock, counts or starts threads in a way of its own. It counts through a
//! [`Meter`], allocates through a [`Lease`], writes to a [`Record`], and passes a [`Halt`] up.

mod error;
mod memory;
mod meter;
mod outcome;
#[cfg(all(feature = "threads", not(target_family = "wasm")))]
mod pool;
mod record;
mod settings;
mod strategy;
#[cfg_attr(any(not(feature = "threads"), target_family = "wasm"), path = "no_pool.rs")]
mod threads;

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

pub use error::Error;
pub(crate) use error::{Halt, MayHalt, add, unless_memory, valid};
#[cfg(feature = "cli")]
pub(crate) use memory::default_limit as default_memory_limit;
pub(crate) use memory::{Lease, Unstored, footprint};
pub(crate) use meter::{Meter, luby};
use outcome::Scores;
pub use outcome::{
    Explanation, Outcome, PlanStep, Progress, Stats, Status, StopReason, UnusedAbility,
};
pub(crate) use record::{Claims, Record, RecordOf, Standing};
pub use settings::{CancelToken, Store};
pub(crate) use settings::{CostLimit, Hidden, Hosts, Settings, TimeLimit, WorkDir};
pub use strategy::Strategy;

use crate::system::Instant;

/// A handle on a running search; clones share it.
#[derive(Clone)]
pub(crate) struct Run(Arc<RunState>);

#[derive(Default)]
struct RunState {
    settings: Settings,
    /// Set at once if anything watches the run, and otherwise when the clock is first needed.
    began: OnceLock<Instant>,
    /// Expansions handed to meters, which is what the node limit bounds.
    claimed: AtomicU64,
    expanded: AtomicU64,
    generated: AtomicU64,
    /// Whether the default time limit counts, and whether it never will.
    holds_solution: AtomicBool,
    is_waived: AtomicBool,
    is_abandoned: AtomicBool,
    /// Whether work has been shared among threads.
    is_parallel: AtomicBool,
    /// Set while a worker has halted or panicked, to halt the others.
    is_halted: AtomicBool,
    /// The place in [`Strategy::ALL`] of the strategy that is running.
    strategy: AtomicUsize,
    /// When the observer was last called, in microseconds from `began`.
    reported: AtomicU64,
    scores: Mutex<Scores>,
    /// The count of expansions at which the tightest budget in force ends.
    budget_end: AtomicU64,
    memory: Gauge,
    default_memory_limit: OnceLock<u64>,
    /// What the layers in the work folder take, and the depth that the run found there.
    disk: Gauge,
    resumed_at: OnceLock<u64>,
    #[cfg(all(feature = "threads", not(target_family = "wasm")))]
    pool: pool::Pool,
}

/// The bytes that a run holds, and the most that it has held.
#[derive(Default)]
struct Gauge {
    held: AtomicU64,
    peak: AtomicU64,
}

/// How often the observer is called for a search whose scores have not changed.
pub(crate) const REPORT_EVERY: Duration = Duration::from_millis(50);

impl Run {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self(Arc::new(RunState {
            settings: settings.clone(),
            began: if settings.is_watched() { Instant::now().into() } else { OnceLock::new() },
            strategy: AtomicUsize::new(settings.strategy as usize),
            budget_end: AtomicU64::new(u64::MAX),
            ..RunState::default()
        }))
    }

    #[inline]
    pub(crate) fn settings(&self) -> &Settings {
        &self.0.settings
    }

    #[inline]
    pub(crate) fn is_observed(&self) -> bool {
        self.settings().observer.is_some()
    }

    /// Looks at the clock and the cancel token now. Inner loops use a [`Meter`] instead.
    pub(crate) fn check(&self) -> MayHalt {
        self.check_at(Instant::now())
    }

    fn elapsed_at(&self, now: Instant) -> Duration {
        now.saturating_duration_since(*self.0.began.get_or_init(|| now))
    }

    fn check_at(&self, now: Instant) -> MayHalt {
        let elapsed = self.elapsed_at(now);
        self.report(elapsed, REPORT_EVERY);
        let is_cancelled = self.settings().cancel.as_ref().is_some_and(CancelToken::is_cancelled);
        let is_solved = self.0.holds_solution.load(Relaxed);
        let is_late = match self.settings().time_limit {
            TimeLimit::OnceSolved => is_solved && elapsed >= TimeLimit::ONCE_SOLVED,
            TimeLimit::Unlimited => false,
            TimeLimit::After(limit) => elapsed >= limit,
        };
        if is_cancelled || self.0.is_abandoned.load(Relaxed) {
            Err(Halt::Stopped(StopReason::Cancelled))
        } else if is_late {
            Err(Halt::Stopped(StopReason::Time))
        } else if crate::system::overrun::is_current() {
            Err(Halt::MEMORY)
        } else if self.0.is_halted.load(Relaxed) {
            Err(Halt::Stopped(StopReason::Cancelled))
        } else {
            Ok(())
        }
    }

    /// The states expanded, less what live meters have yet to hand in.
    #[inline]
    pub(crate) fn expanded(&self) -> u64 {
        self.0.expanded.load(Relaxed)
    }

    /// The work done, less what live meters have yet to hand in.
    pub(crate) fn stats(&self) -> Stats {
        Stats {
            expanded: self.expanded(),
            generated: self.0.generated.load(Relaxed),
            seconds: self.0.began.get().map_or(0.0, |began| began.elapsed().as_secs_f64()),
            peak_bytes: self.0.memory.peak.load(Relaxed),
            peak_disk_bytes: self.disk().map(|disk| disk.peak.load(Relaxed)),
            resumed_at: self.0.resumed_at.get().copied(),
        }
    }

    pub(crate) fn progress(&self) -> Progress {
        let disk_bytes = self.disk().map(|disk| disk.held.load(Relaxed));
        let scores = *lock(&self.0.scores);
        Progress { strategy: self.strategy(), stats: self.stats(), scores, disk_bytes }
    }

    fn disk(&self) -> Option<&Gauge> {
        self.settings().work_dir.as_ref().map(|_| &self.0.disk)
    }

    pub(crate) fn add_disk_bytes(&self, bytes: u64) {
        self.0.disk.peak.fetch_max(self.0.disk.held.fetch_add(bytes, Relaxed) + bytes, Relaxed);
    }

    pub(crate) fn remove_disk_bytes(&self, bytes: u64) {
        self.0.disk.held.fetch_sub(bytes, Relaxed);
    }

    pub(crate) fn note_resumed_at(&self, depth: u64) {
        self.0.resumed_at.get_or_init(|| depth);
    }

    /// Names the strategy that runs from now on.
    pub(crate) fn show_strategy(&self, strategy: Strategy) {
        self.0.strategy.store(strategy as usize, Relaxed);
        if self.is_observed() {
            lock(&self.0.scores).depth = None;
        }
    }

    pub(crate) fn strategy(&self) -> Strategy {
        Strategy::ALL[self.0.strategy.load(Relaxed)]
    }

    /// Stops the run as a cancel token would, since nobody waits for its result.
    pub(crate) fn abandon(&self) {
        self.0.is_abandoned.store(true, Relaxed);
    }

    #[inline]
    pub(crate) fn show_depth(&self, depth: u64) {
        if self.is_observed() {
            lock(&self.0.scores).depth = Some(depth);
        }
    }

    /// Shows how much of a pattern database is built, or with `None` that the search goes on.
    pub(crate) fn show_table(&self, share: Option<f64>) {
        let before = std::mem::replace(&mut lock(&self.0.scores).table, share);
        if before.is_some() != share.is_some() {
            self.report(self.elapsed_at(Instant::now()), Duration::ZERO);
        }
    }

    /// Keeps the solutions from now on from starting the default time limit, if none has yet. They
    /// are found in passing, by a search that would otherwise go on to its proof.
    pub(crate) fn waive_default_time_limit(&self) {
        self.0.is_waived.store(!self.0.holds_solution.load(Relaxed), Relaxed);
    }

    fn show_scores(&self, [incumbent, bound]: [Option<f64>; 2]) {
        let counts = incumbent.is_some() && !self.0.is_waived.load(Relaxed);
        self.0.holds_solution.store(counts, Relaxed);
        if !self.is_observed() {
            return;
        }
        let mut scores = lock(&self.0.scores);
        let improved = scores.incumbent != incumbent;
        (scores.incumbent, scores.bound) = (incumbent, bound);
        drop(scores);
        let gap = if improved { Duration::ZERO } else { Duration::from_millis(1) };
        self.report(self.elapsed_at(Instant::now()), gap);
    }

    /// Calls the observer, unless it was called less than `gap` ago.
    fn report(&self, elapsed: Duration, gap: Duration) {
        let Some(Hidden(observer)) = &self.settings().observer else { return };
        let (now, gap) = (elapsed.as_micros() as u64, gap.as_micros() as u64);
        let due = |last: u64| (now.saturating_sub(last) >= gap).then_some(now.max(last));
        if self.0.reported.fetch_update(Relaxed, Relaxed, due).is_ok() {
            observer(&self.progress());
        }
    }

    /// Calls `work` on each item, in parallel. The first to halt halts the others' meters, and its
    /// halt is returned. One call must never wait for another that may not have begun.
    pub(crate) fn each<T: Send>(
        &self,
        items: &mut [T],
        work: impl Fn(&mut T) -> MayHalt + Sync,
    ) -> MayHalt {
        self.each_if(true, items, work)
    }

    /// As [`each`](Self::each) if `parallel`, and otherwise on this thread alone.
    pub(crate) fn each_if<T: Send>(
        &self,
        parallel: bool,
        items: &mut [T],
        work: impl Fn(&mut T) -> MayHalt + Sync,
    ) -> MayHalt {
        let (count, items) = (items.len(), Mutex::new(items.iter_mut()));
        let work = |_| {
            let item = lock(&items).next();
            item.map_or(Ok(()), &work)
        };
        if parallel { self.workers(count, &work) } else { (0..count).try_for_each(work) }
    }
}

/// Locks a mutex. Poison is ignored, since the panic behind it is on its way to the caller.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
