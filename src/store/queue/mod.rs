//! A priority queue: buckets while its priorities lie close together, and a binary heap otherwise.

mod heap;
mod ring;
mod row;
#[cfg(test)]
mod tests;

use heap::{Heap, Keyed};
use ring::Ring;

use crate::run::{Halt, Run};

/// Yields the least priority first, and among equals the least tie.
pub(crate) struct Queue<T> {
    /// Empty while there is a ring.
    heap: Heap<T>,
    ring: Option<Ring<T>>,
    pushes: u64,
    run: Run,
}

/// A ring has to earn the cost of making it, so a queue begins as a heap, and tries a ring when its
/// number of pushes is a power of two in this range.
const TRIALS: std::ops::RangeInclusive<u64> = 128..=1 << 16;

impl<T> Queue<T> {
    pub(crate) fn new(run: &Run) -> Self {
        Self { heap: Heap::new(run), ring: None, pushes: 0, run: run.clone() }
    }

    /// Whether a push is dear enough to be worth a look-up that might avoid it.
    #[inline]
    pub(crate) fn is_heap(&self) -> bool {
        self.ring.is_none()
    }

    #[inline]
    pub(crate) fn push(&mut self, priority: u64, tie: u64, item: T) -> Result<(), Halt> {
        self.pushes += 1;
        self.place(Keyed { priority, tie, item })?;
        if self.is_heap() && self.pushes.is_power_of_two() && TRIALS.contains(&self.pushes) {
            self.try_ring()?;
        }
        Ok(())
    }

    /// Puts an item in the ring, or else gives the ring up.
    #[inline]
    fn place(&mut self, keyed: Keyed<T>) -> Result<(), Halt> {
        if let Some(ring) = &mut self.ring {
            if ring.admits(keyed.priority, keyed.tie, self.pushes)? {
                return ring.push(keyed);
            }
            self.leave_ring()?;
        }
        self.heap.push(keyed)
    }

    #[cold]
    fn try_ring(&mut self) -> Result<(), Halt> {
        if self.heap.span() >= Ring::<T>::most_rows(self.pushes) {
            return Ok(());
        }
        let mut heap = std::mem::replace(&mut self.heap, Heap::new(&self.run));
        self.ring = Some(Ring::new(&self.run));
        heap.drain().try_for_each(|keyed| self.place(keyed))
    }

    #[cold]
    fn leave_ring(&mut self) -> Result<(), Halt> {
        let Some(mut ring) = self.ring.take() else { return Ok(()) };
        while let Some(priority) = ring.peek() {
            while let Some((tie, item)) = ring.pop() {
                self.heap.push(Keyed { priority, tie, item })?;
            }
        }
        Ok(())
    }

    /// The least priority in the queue.
    #[inline]
    pub(crate) fn peek(&mut self) -> Option<u64> {
        match &mut self.ring {
            Some(ring) => ring.peek(),
            None => self.heap.peek(),
        }
    }

    /// The next item, if it has this priority, which [`peek`](Self::peek) gave after the last push.
    #[inline]
    pub(crate) fn pop_at(&mut self, priority: u64) -> Option<T> {
        match &mut self.ring {
            Some(ring) => ring.pop().map(|(_, item)| item),
            None => (self.heap.peek()? == priority).then(|| self.heap.pop())?,
        }
    }
}
