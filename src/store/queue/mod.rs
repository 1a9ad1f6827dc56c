//! A priority queue of numbers: buckets while its priorities lie close together, and a binary heap
//! otherwise. It is not generic, so it is compiled once. Its owner pays for it from a lease.

mod ring;
mod row;
#[cfg(test)]
mod tests;

use std::collections::BinaryHeap;

use ring::Ring;
pub(crate) use row::Entry;

use crate::run::{Halt, Lease};

/// Yields the least priority first, and among equals the least tie.
#[derive(Default)]
pub(crate) struct Queue {
    /// An inverted priority above an [`Entry`], so that one comparison without a branch orders two.
    /// Empty while there is a ring.
    heap: BinaryHeap<u128>,
    ring: Option<Ring>,
    /// The number of pushes onto the heap.
    pushes: u64,
}

/// A queue begins as a heap, which costs nothing to make, and tries a ring when its number of
/// pushes is a power of two in this range.
const TRIALS: std::ops::RangeInclusive<u64> = 64..=1 << 16;

impl Queue {
    #[inline]
    pub(crate) fn is_heap(&self) -> bool {
        self.ring.is_none()
    }

    #[inline]
    pub(crate) fn push(
        &mut self,
        priority: u64,
        entry: Entry,
        lease: &mut Lease,
    ) -> Result<(), Halt> {
        if self.ring.as_mut().is_some_and(|ring| ring.append(priority, entry)) {
            return Ok(());
        }
        self.push_slowly(priority, entry, lease)
    }

    fn push_slowly(&mut self, priority: u64, entry: Entry, lease: &mut Lease) -> Result<(), Halt> {
        if !self.is_heap() {
            return self.place(priority, entry, lease);
        }
        self.push_on_heap(priority, entry, lease)?;
        self.pushes += 1;
        if self.pushes.is_power_of_two() && TRIALS.contains(&self.pushes) {
            return self.try_ring(lease);
        }
        Ok(())
    }

    /// Puts an entry in the ring, or else gives the ring up.
    #[inline]
    fn place(&mut self, priority: u64, entry: Entry, lease: &mut Lease) -> Result<(), Halt> {
        if let Some(ring) = &mut self.ring {
            if ring.insert(priority, entry, lease)? {
                return Ok(());
            }
            self.leave_ring(lease)?;
        }
        self.push_on_heap(priority, entry, lease)
    }

    #[inline]
    fn push_on_heap(&mut self, priority: u64, entry: Entry, lease: &mut Lease) -> Result<(), Halt> {
        if self.heap.len() == self.heap.capacity() {
            self.enlarge_heap(lease)?;
        }
        self.heap.push(u128::from(!priority) << 64 | u128::from(entry.0));
        Ok(())
    }

    #[cold]
    fn enlarge_heap(&mut self, lease: &mut Lease) -> Result<(), Halt> {
        let (old, more) = (self.heap.capacity(), self.heap.capacity().max(32));
        lease.grow((old + more) * size_of::<u128>())?;
        self.heap.try_reserve_exact(more).map_err(|_| Halt::MEMORY)?;
        lease.shrink(old * size_of::<u128>());
        Ok(())
    }

    #[cold]
    fn try_ring(&mut self, lease: &mut Lease) -> Result<(), Halt> {
        let (Some(first), Some(&last)) = (self.peek(), self.heap.iter().min()) else {
            return Ok(());
        };
        if unpack(last).0 - first >= Ring::most_rows(self.pushes) {
            return Ok(());
        }
        let heap = std::mem::take(&mut self.heap);
        let bytes = heap.capacity() * size_of::<u128>();
        self.ring = Some(Ring::new(self.pushes));
        for (priority, entry) in heap.into_vec().into_iter().map(unpack) {
            self.place(priority, entry, lease)?;
        }
        lease.shrink(bytes);
        Ok(())
    }

    #[cold]
    fn leave_ring(&mut self, lease: &mut Lease) -> Result<(), Halt> {
        let Some(mut ring) = self.ring.take() else { return Ok(()) };
        let mut entries = [Entry(0); 32];
        while let Some((priority, count)) = ring.take(&mut entries, lease) {
            for &entry in &entries[..count] {
                self.push_on_heap(priority, entry, lease)?;
            }
        }
        lease.shrink(ring.bytes());
        Ok(())
    }

    fn peek(&self) -> Option<u64> {
        self.heap.peek().map(|&keyed| unpack(keyed).0)
    }

    /// Moves the first entries, all of the least priority, to `out`, which is not empty. Gives that
    /// priority and their number, or `None` if the queue is empty.
    #[inline]
    pub(crate) fn take(&mut self, out: &mut [Entry], lease: &mut Lease) -> Option<(u64, usize)> {
        match &mut self.ring {
            Some(ring) => ring.take(out, lease),
            None => self.take_from_heap(out),
        }
    }

    fn take_from_heap(&mut self, out: &mut [Entry]) -> Option<(u64, usize)> {
        let (least, mut count) = (self.peek()?, 0);
        while count < out.len() && self.peek() == Some(least) {
            out[count] = unpack(self.heap.pop()?).1;
            count += 1;
        }
        Some((least, count))
    }
}

#[inline]
fn unpack(keyed: u128) -> (u64, Entry) {
    (!(keyed >> 64) as u64, Entry(keyed as u64))
}
