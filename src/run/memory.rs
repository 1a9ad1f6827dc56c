//! The memory limit. Whatever grows with a search asks a lease before it allocates.

use std::sync::atomic::Ordering::Relaxed;

use super::{Halt, MayHalt, Run};

/// Below this, a search does not spend time asking the system for the default limit.
const SURELY_FITS: u64 = 8 << 20;

/// What a batched lease may hold before the run hears of it.
const FREE_CREDIT: usize = 64 << 10;
const LARGEST_STEP: usize = 16 << 10;

/// What a machine that does not say is taken to have free.
const ASSUMED_FREE: u64 = 2 << 30;

/// Three quarters of what the machine, or the container if it has less, can still give.
pub(crate) fn default_limit() -> u64 {
    let [machine, container] = crate::system::memory::free();
    let free = machine.unwrap_or(ASSUMED_FREE).min(container.unwrap_or(u64::MAX));
    (free / 4 * 3).max(SURELY_FITS)
}

impl Run {
    /// A lease of no bytes yet.
    pub(crate) fn lease(&self) -> Lease {
        Lease { run: self.clone(), bytes: 0, paid: 0, credit: 0, most: 0, is_batched: false }
    }

    /// A lease for one of the few main structures of a search. It draws on the limit in steps, so
    /// that many small amounts are cheap, and without a set limit not at all while it is small.
    #[inline]
    pub(crate) fn batched_lease(&self) -> Lease {
        let credit = if self.settings().memory_limit.is_none() { FREE_CREDIT } else { 0 };
        Lease { run: self.clone(), bytes: 0, paid: 0, credit, most: 0, is_batched: true }
    }

    /// Whether `bytes` more would stay within the limit.
    pub(crate) fn has_room(&self, bytes: u64) -> bool {
        self.allows(self.0.memory.held.load(Relaxed).saturating_add(bytes))
    }

    /// The bytes that are left of the limit.
    pub(crate) fn room(&self) -> u64 {
        self.memory_limit().saturating_sub(self.0.memory.held.load(Relaxed))
    }

    fn allows(&self, total: u64) -> bool {
        let surely_fits = self.settings().memory_limit.is_none() && total <= SURELY_FITS;
        surely_fits || total <= self.memory_limit()
    }

    fn memory_limit(&self) -> u64 {
        let default = || *self.0.default_memory_limit.get_or_init(default_limit);
        self.settings().memory_limit.unwrap_or_else(default)
    }
}

/// A share of the memory limit, given back on drop.
pub(crate) struct Lease {
    run: Run,
    bytes: usize,
    /// What the run has been charged, and how far `bytes` may grow before it is charged again.
    paid: usize,
    credit: usize,
    /// The most that `bytes` has been.
    most: usize,
    is_batched: bool,
}

impl Lease {
    #[inline]
    pub(crate) fn run(&self) -> &Run {
        &self.run
    }

    /// Takes `bytes` more, or stops the search.
    #[inline]
    pub(crate) fn grow(&mut self, bytes: usize) -> MayHalt {
        let total = self.bytes.saturating_add(bytes);
        if total > self.credit {
            self.pay(total)?;
        }
        (self.bytes, self.most) = (total, self.most.max(total));
        Ok(())
    }

    fn step(&self, total: usize) -> usize {
        if self.is_batched { (total / 64).min(LARGEST_STEP) } else { 0 }
    }

    fn pay(&mut self, total: usize) -> MayHalt {
        let (memory, total) = (&self.run.0.memory, total.saturating_add(self.step(total)));
        let due = (total - self.paid) as u64;
        let more = |held: u64| held.checked_add(due).filter(|&total| self.run.allows(total));
        let before = memory.held.fetch_update(Relaxed, Relaxed, more).map_err(|_| Halt::MEMORY)?;
        memory.peak.fetch_max(before + due, Relaxed);
        (self.paid, self.credit) = (total, total);
        Ok(())
    }

    /// Gives `bytes` back.
    #[inline]
    pub(crate) fn shrink(&mut self, bytes: usize) {
        self.bytes = self.bytes.saturating_sub(bytes);
        if self.paid > self.bytes + 2 * self.step(self.bytes) {
            self.refund();
        }
    }

    fn refund(&mut self) {
        let kept = self.bytes + self.step(self.bytes);
        self.run.0.memory.held.fetch_sub((self.paid - kept) as u64, Relaxed);
        (self.paid, self.credit) = (kept, kept);
    }

    /// Counts towards the run's peak what was held on credit.
    pub(crate) fn note_peak(&self) {
        let memory = &self.run.0.memory;
        if self.paid == 0 && self.credit > 0 {
            memory.peak.fetch_max(memory.held.load(Relaxed) + self.most as u64, Relaxed);
        }
    }

    /// Holds exactly `bytes`, or stops the search.
    pub(crate) fn resize(&mut self, bytes: usize) -> MayHalt {
        if bytes > self.bytes {
            return self.grow(bytes - self.bytes);
        }
        self.shrink(self.bytes - bytes);
        Ok(())
    }

    /// Makes room in `list` for `more` items, and pays for it. The list must have got all its
    /// capacity in this way.
    #[inline]
    pub(crate) fn reserve<T>(&mut self, list: &mut Vec<T>, more: usize) -> MayHalt {
        if list.capacity() - list.len() >= more { Ok(()) } else { self.enlarge(list, more) }
    }

    #[cold]
    fn enlarge<T>(&mut self, list: &mut Vec<T>, more: usize) -> MayHalt {
        let (old, needed) = (list.capacity(), list.len().saturating_add(more));
        let capacity = self.pay_for_list(old, needed, size_of::<T>())?;
        list.try_reserve_exact(capacity - list.len()).map_err(|_| Halt::MEMORY)
    }

    /// Gives the list's new capacity.
    fn pay_for_list(&mut self, old: usize, needed: usize, item: usize) -> Result<usize, Halt> {
        let capacity = needed.max(old * 2).max(4);
        // The allocator may hold the old block and the new one at once.
        self.grow(capacity.saturating_mul(item))?;
        self.shrink(old * item);
        Ok(capacity)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.note_peak();
        self.shrink(self.bytes);
    }
}

/// What a state's heap memory really takes, with the allocator's header and rounding.
#[inline]
pub(crate) fn footprint(heap_bytes: usize) -> usize {
    if heap_bytes == 0 { 0 } else { (heap_bytes + 8).next_multiple_of(16).max(32) }
}

/// The heap memory of successors that are listed but not yet stored. One expansion can list more
/// than the limit allows, so each is admitted before it is kept.
#[derive(Default)]
pub(crate) struct Unstored {
    bytes: usize,
    is_refused: bool,
}

impl Unstored {
    /// Less than this is not worth a look at the limit.
    const LARGE: usize = 256 << 10;

    /// Says whether there is room for one more successor. If not, it must be dropped.
    #[inline]
    pub(crate) fn admits(&mut self, heap_bytes: usize, run: &Run) -> bool {
        if heap_bytes == 0 {
            return true;
        }
        self.bytes += footprint(heap_bytes);
        self.is_refused |= self.bytes >= Self::LARGE && !run.has_room(self.bytes as u64);
        !self.is_refused
    }

    #[inline]
    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Says whether it is time to store them, or stops the search if any was dropped.
    #[inline]
    pub(crate) fn is_large(&self) -> Result<bool, Halt> {
        let is_large = self.bytes >= Self::LARGE;
        if is_large && self.is_refused { Err(Halt::MEMORY) } else { Ok(is_large) }
    }
}
