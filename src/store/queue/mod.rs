//! A priority queue of numbers: a window and then a ring of buckets while most of its priorities lie
//! close together, and a binary heap otherwise. It is not generic, so it is compiled once. Its owner
//! pays for it from a lease.

mod ring;
mod row;
#[cfg(test)]
mod tests;
mod window;

use std::collections::BinaryHeap;

use ring::Ring;
pub(crate) use row::Entry;
use window::Window;

use crate::run::{Halt, Lease, MayHalt};

/// Yields the least priority first, and among equals the least tie.
#[derive(Default)]
pub(crate) struct Queue {
    /// An inverted priority above an [`Entry`], so that one comparison without a branch orders two.
    /// While there is a ring, this holds the outliers: entries that were too far ahead for it.
    heap: BinaryHeap<u128>,
    ring: Option<Ring>,
    /// Holds all the entries until one does not fit, and from then on none.
    window: Window,
    /// The number of pushes since then, while there was no ring.
    pushes: u64,
    /// Rises by one for each entry that leaves the ring, and falls by `OUTLIER_COST` for each outlier.
    /// The ring is given up when this runs out.
    credit: u64,
}

/// A priority and a number of entries that have it.
type Taken = Option<(u64, usize)>;

/// A heap tries a ring when its number of pushes is a power of two in this range.
const TRIALS: std::ops::RangeInclusive<u64> = 16..=1 << 16;

/// A ring is worth having while at most one entry in this many is an outlier.
const OUTLIER_COST: u64 = 16;

impl Queue {
    #[inline]
    pub(crate) fn is_heap(&self) -> bool {
        self.ring.is_none() && self.pushes > 0
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "a call costs a tenth of a small search")]
    pub(crate) fn push(&mut self, priority: u64, entry: Entry, lease: &mut Lease) -> MayHalt {
        let fits = match &mut self.ring {
            Some(ring) => ring.append(priority, entry),
            None => self.window.append(priority, entry),
        };
        if fits { Ok(()) } else { self.insert(priority, entry, lease) }
    }

    fn insert(&mut self, priority: u64, entry: Entry, lease: &mut Lease) -> MayHalt {
        if self.ring.is_some() {
            return self.place(priority, entry, lease);
        } else if self.pushes == 0 {
            if self.window.insert(priority, entry, lease)? {
                return Ok(());
            }
            self.leave_window(lease)?;
        }
        self.push_on_heap(priority, entry, lease)?;
        self.pushes += 1;
        if self.pushes.is_power_of_two() && TRIALS.contains(&self.pushes) {
            return self.try_ring(lease);
        }
        Ok(())
    }

    /// Puts an entry in the ring or among the outliers, or else gives the ring up.
    #[inline]
    fn place(&mut self, priority: u64, entry: Entry, lease: &mut Lease) -> MayHalt {
        if let Some(ring) = &mut self.ring {
            if ring.insert(priority, entry, lease)? {
                return Ok(());
            }
            match self.credit.checked_sub(OUTLIER_COST) {
                Some(credit) if !ring.reaches(priority) => self.credit = credit,
                _ => self.leave_ring(lease)?,
            }
        }
        self.push_on_heap(priority, entry, lease)
    }

    #[inline]
    fn push_on_heap(&mut self, priority: u64, entry: Entry, lease: &mut Lease) -> MayHalt {
        if self.heap.len() == self.heap.capacity() {
            self.enlarge_heap(lease)?;
        }
        self.heap.push(pack(priority, entry));
        Ok(())
    }

    #[cold]
    fn enlarge_heap(&mut self, lease: &mut Lease) -> MayHalt {
        let (old, more) = (self.heap.capacity(), self.heap.capacity().max(32));
        lease.grow((old + more) * size_of::<u128>())?;
        self.heap.try_reserve_exact(more).map_err(|_| Halt::MEMORY)?;
        lease.shrink(old * size_of::<u128>());
        Ok(())
    }

    #[cold]
    fn leave_window(&mut self, lease: &mut Lease) -> MayHalt {
        let (mut window, mut first) = (std::mem::take(&mut self.window), [Entry(0)]);
        while let Some((priority, _)) = window.take(&mut first) {
            self.push_on_heap(priority, first[0], lease)?;
        }
        lease.shrink(window.bytes());
        self.pushes = (self.heap.len() as u64 + 1).next_power_of_two() - 1;
        Ok(())
    }

    #[cold]
    fn try_ring(&mut self, lease: &mut Lease) -> MayHalt {
        let Some(first) = self.peek() else { return Ok(()) };
        let rows = Ring::most_rows(self.pushes);
        let outliers = self.heap.iter().filter(|&&keyed| unpack(keyed).0 - first >= rows).count();
        self.credit = self.heap.len() as u64;
        if outliers as u64 * OUTLIER_COST > self.credit {
            return Ok(());
        }
        let heap = std::mem::take(&mut self.heap);
        let bytes = heap.capacity() * size_of::<u128>();
        self.ring = Some(Ring::new(self.pushes));
        // The least is placed first, and so decides which are outliers.
        for (priority, entry) in heap.into_vec().into_iter().map(unpack) {
            self.place(priority, entry, lease)?;
        }
        lease.shrink(bytes);
        Ok(())
    }

    #[cold]
    fn leave_ring(&mut self, lease: &mut Lease) -> MayHalt {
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

    /// Moves some of the first entries, all of the least priority, to `out`, which is not empty.
    /// Gives that priority and their number, or `None` if the queue is empty.
    #[inline]
    pub(crate) fn take(&mut self, out: &mut [Entry], lease: &mut Lease) -> Result<Taken, Halt> {
        let taken = match &mut self.ring {
            None if self.pushes == 0 => return Ok(self.window.take(out)),
            None => return Ok(self.take_from_heap(out)),
            Some(ring) if self.heap.is_empty() => ring.take(out, lease),
            Some(_) => self.take_beside_outliers(out, lease)?,
        };
        self.credit += taken.map_or(0, |(_, count)| count as u64);
        Ok(taken)
    }

    /// The next entry of the priority that was last taken, if the queue is small and has one. It is
    /// quicker than [`take`](Self::take).
    #[inline]
    pub(crate) fn take_tied(&mut self) -> Option<Entry> {
        self.window.pop()
    }

    /// Moves the outliers that the ring has reached into it, and then takes from it.
    fn take_beside_outliers(
        &mut self,
        out: &mut [Entry],
        lease: &mut Lease,
    ) -> Result<Taken, Halt> {
        while let Some(ring) = &mut self.ring {
            let first = self.heap.peek().map(|&keyed| unpack(keyed));
            if let Some((priority, entry)) = first.filter(|&(first, _)| ring.reaches(first)) {
                self.heap.pop();
                self.place(priority, entry, lease)?;
                continue;
            }
            let taken = ring.take(out, lease);
            if taken.is_some() || first.is_none() {
                return Ok(taken);
            }
        }
        Ok(self.take_from_heap(out))
    }

    fn take_from_heap(&mut self, out: &mut [Entry]) -> Taken {
        let (least, mut count) = (self.peek()?, 0);
        while count < out.len() && self.peek() == Some(least) {
            out[count] = unpack(self.heap.pop()?).1;
            count += 1;
        }
        Some((least, count))
    }
}

#[inline]
fn pack(priority: u64, entry: Entry) -> u128 {
    u128::from(!priority) << 64 | u128::from(entry.0)
}

#[inline]
fn unpack(keyed: u128) -> (u64, Entry) {
    (!(keyed >> 64) as u64, Entry(keyed as u64))
}
