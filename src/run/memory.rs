//! The memory limit. Whatever grows with a search asks a lease before it allocates.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Halt, Run};

/// The bytes that a run holds.
#[derive(Default)]
pub(super) struct Ledger {
    held: AtomicU64,
    peak: AtomicU64,
    default_limit: OnceLock<u64>,
}

/// Below this, a search does not spend time asking the system for the default limit.
const SURELY_FITS: u64 = 8 << 20;

impl Ledger {
    pub(super) fn peak(&self) -> u64 {
        self.peak.load(Relaxed)
    }
}

/// Three quarters of what the machine, or the container if it has less, can still give.
pub(crate) fn default_limit() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    // The page cache counts against a container too, but the system gives it up on demand.
    let container =
        system.cgroup_limits().map(|group| group.total_memory.saturating_sub(group.rss));
    let free = machine.into_iter().chain(container).min().unwrap_or(2 << 30);
    (free / 4 * 3).max(SURELY_FITS)
}

impl Run {
    /// A lease of no bytes yet.
    pub(crate) fn lease(&self) -> Lease {
        Lease { run: self.clone(), bytes: 0 }
    }

    /// Whether `bytes` more would stay within the limit.
    pub(crate) fn has_room(&self, bytes: u64) -> bool {
        self.allows(self.0.ledger.held.load(Relaxed).saturating_add(bytes))
    }

    fn allows(&self, total: u64) -> bool {
        match self.settings().memory_limit {
            Some(limit) => total <= limit,
            None => {
                total <= SURELY_FITS
                    || total <= *self.0.ledger.default_limit.get_or_init(default_limit)
            }
        }
    }
}

/// A share of the memory limit, given back on drop.
pub(crate) struct Lease {
    run: Run,
    bytes: usize,
}

impl Lease {
    /// Takes `bytes` more, or stops the search.
    pub(crate) fn grow(&mut self, bytes: usize) -> Result<(), Halt> {
        let ledger = &self.run.0.ledger;
        let more =
            |held: u64| held.checked_add(bytes as u64).filter(|&total| self.run.allows(total));
        let before = ledger.held.fetch_update(Relaxed, Relaxed, more).map_err(|_| Halt::MEMORY)?;
        ledger.peak.fetch_max(before + bytes as u64, Relaxed);
        self.bytes += bytes;
        Ok(())
    }

    /// Gives `bytes` back.
    pub(crate) fn shrink(&mut self, bytes: usize) {
        let bytes = bytes.min(self.bytes);
        self.run.0.ledger.held.fetch_sub(bytes as u64, Relaxed);
        self.bytes -= bytes;
    }

    /// Holds exactly `bytes`, or stops the search.
    pub(crate) fn resize(&mut self, bytes: usize) -> Result<(), Halt> {
        if bytes > self.bytes {
            return self.grow(bytes - self.bytes);
        }
        self.shrink(self.bytes - bytes);
        Ok(())
    }

    /// Makes room in `list` for `more` items, and pays for it. The list must have got all its
    /// capacity in this way.
    #[inline]
    pub(crate) fn reserve<T>(&mut self, list: &mut Vec<T>, more: usize) -> Result<(), Halt> {
        if list.capacity() - list.len() >= more { Ok(()) } else { self.enlarge(list, more) }
    }

    #[cold]
    fn enlarge<T>(&mut self, list: &mut Vec<T>, more: usize) -> Result<(), Halt> {
        let (old, needed) = (list.capacity(), list.len().saturating_add(more));
        let capacity = needed.max(old * 2).max(4);
        // The allocator may hold the old block and the new one at once.
        self.grow(capacity.saturating_mul(size_of::<T>()))?;
        list.try_reserve_exact(capacity - list.len()).map_err(|_| Halt::MEMORY)?;
        self.shrink(old * size_of::<T>());
        Ok(())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.shrink(self.bytes);
    }
}

/// What a state's heap memory really takes, with the allocator's header and rounding.
#[inline]
pub(crate) fn footprint(heap_bytes: usize) -> usize {
    if heap_bytes == 0 { 0 } else { (heap_bytes + 8).next_multiple_of(16).max(32) }
}

/// A lease for many small amounts, such as the heap memory of states. It draws in large steps, so
/// that adding to it is cheap and can happen where an error cannot be returned.
pub(crate) struct HeapLease {
    lease: Lease,
    bytes: usize,
}

impl HeapLease {
    const STEP: usize = 16 << 10;

    pub(crate) fn new(run: &Run) -> Self {
        Self { lease: run.lease(), bytes: 0 }
    }

    #[inline]
    pub(crate) fn add(&mut self, heap_bytes: usize) {
        self.bytes += footprint(heap_bytes);
    }

    #[inline]
    pub(crate) fn remove(&mut self, heap_bytes: usize) {
        self.bytes = self.bytes.saturating_sub(footprint(heap_bytes));
    }

    /// Pays for what was added, or stops the search.
    #[inline]
    pub(crate) fn commit(&mut self) -> Result<(), Halt> {
        if self.lease.bytes.wrapping_sub(self.bytes) <= 2 * Self::STEP {
            return Ok(());
        }
        self.lease.resize(self.bytes + Self::STEP)
    }
}
