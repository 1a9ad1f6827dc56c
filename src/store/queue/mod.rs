//! A priority queue: buckets while its priorities lie close together, and a binary heap otherwise.

mod heap;
mod ring;
mod row;
#[cfg(test)]
mod tests;

use heap::{Heap, Keyed};
use ring::Ring;

use crate::run::{Halt, Lease, Run};

/// Yields the least priority first, and among equals the least tie.
pub(crate) struct Queue<T> {
    /// Empty while there is a ring.
    heap: Heap<T>,
    ring: Option<Ring<T>>,
    pushes: u64,
    lease: Lease,
}

/// A ring has to earn the cost of making it, so a queue begins as a heap, and tries a ring when its
/// number of pushes is a power of two in this range.
const TRIALS: std::ops::RangeInclusive<u64> = 128..=1 << 16;

impl<T> Queue<T> {
    pub(crate) fn new(run: &Run) -> Self {
        Self { heap: Heap::default(), ring: None, pushes: 0, lease: run.lease() }
    }

    /// Whether a push is dear enough to be worth a look-up that might avoid it.
    #[inline]
    pub(crate) fn is_heap(&self) -> bool {
        self.ring.is_none()
    }

    #[inline]
    pub(crate) fn push(&mut self, priority: u64, tie: u64, item: T) -> Result<(), Halt> {
        self.pushes += 1;
        if let Some(ring) = &mut self.ring
            && let Some(row) = ring.row(priority)
            && row.has_place(tie)
        {
            return row.push(tie, item, &mut self.lease);
        }
        self.push_slowly(Keyed { priority, tie, item })
    }

    fn push_slowly(&mut self, keyed: Keyed<T>) -> Result<(), Halt> {
        self.place(keyed)?;
        if self.is_heap() && self.pushes.is_power_of_two() && TRIALS.contains(&self.pushes) {
            self.try_ring()?;
        }
        Ok(())
    }

    /// Puts an item in the ring, or else gives the ring up.
    #[inline]
    fn place(&mut self, keyed: Keyed<T>) -> Result<(), Halt> {
        if let Some(ring) = &mut self.ring {
            let Keyed { priority, tie, .. } = keyed;
            if let Some(row) = ring.make_place(priority, tie, self.pushes, &mut self.lease)? {
                return row.push(tie, keyed.item, &mut self.lease);
            }
            self.leave_ring()?;
        }
        self.heap.push(keyed, &mut self.lease)
    }

    #[cold]
    fn try_ring(&mut self) -> Result<(), Halt> {
        if self.heap.span() >= Ring::<T>::most_rows(self.pushes) {
            return Ok(());
        }
        let heap = std::mem::take(&mut self.heap);
        let bytes = heap.bytes();
        self.ring = Some(Ring::default());
        heap.into_items().try_for_each(|keyed| self.place(keyed))?;
        self.lease.shrink(bytes);
        Ok(())
    }

    #[cold]
    fn leave_ring(&mut self) -> Result<(), Halt> {
        let Some(mut ring) = self.ring.take() else { return Ok(()) };
        while let Some(priority) = ring.peek(&mut self.lease) {
            while let Some((tie, item)) = ring.pop(&mut self.lease) {
                self.heap.push(Keyed { priority, tie, item }, &mut self.lease)?;
            }
        }
        self.lease.resize(self.heap.bytes())
    }

    /// The least priority in the queue.
    #[inline]
    pub(crate) fn peek(&mut self) -> Option<u64> {
        match &mut self.ring {
            Some(ring) => ring.peek(&mut self.lease),
            None => self.heap.peek(),
        }
    }

    /// The next item, if it has this priority, which [`peek`](Self::peek) gave after the last push.
    #[inline]
    pub(crate) fn pop_at(&mut self, priority: u64) -> Option<T> {
        match &mut self.ring {
            Some(ring) => ring.pop(&mut self.lease).map(|(_, item)| item),
            None => (self.heap.peek()? == priority).then(|| self.heap.pop())?,
        }
    }
}
