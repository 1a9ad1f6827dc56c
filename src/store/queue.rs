//! A priority queue: buckets while its keys are small integers, and a binary heap otherwise.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::Pile;
use crate::run::{Halt, Lease, Run};

/// Yields the least priority first, and among equals the least tie.
pub(crate) struct Queue<T> {
    /// Indexed by priority. Those before `first` are empty, and there are none beside a heap.
    rows: Vec<Row<T>>,
    first: usize,
    pushes: u64,
    heap: Option<BinaryHeap<Keyed<T>>>,
    lease: Lease,
}

/// The items of one priority.
struct Row<T> {
    /// Indexed by tie. Those before `first` are empty.
    buckets: Vec<Pile<T, 10>>,
    first: usize,
    items: usize,
}

/// Buckets serve priorities below this plus the number of pushes, so empty rows never dominate.
const SMALL_PRIORITY: u64 = 4096;
const SMALL_TIE: u64 = 256;
/// A row this far behind the first is unlikely to fill again, and gives back its memory.
const FAR_BEHIND: usize = 64;

impl<T> Queue<T> {
    pub(crate) fn new(run: &Run) -> Self {
        Self { rows: Vec::new(), first: 0, pushes: 0, heap: None, lease: run.lease() }
    }

    /// A queue that is a heap from the start, which is cheaper to make for a few items.
    pub(crate) fn heap(run: &Run) -> Self {
        Self { heap: Some(BinaryHeap::new()), ..Self::new(run) }
    }

    /// Whether a push is dear enough to be worth a look-up that might avoid it.
    #[inline]
    pub(crate) fn is_heap(&self) -> bool {
        self.heap.is_some()
    }

    #[inline]
    pub(crate) fn push(&mut self, priority: u64, tie: u64, item: T) -> Result<(), Halt> {
        let (at, column) = (priority as usize, tie as usize);
        let has_bucket =
            priority < self.rows.len() as u64 && tie < self.rows[at].buckets.len() as u64;
        if !has_bucket && (self.is_heap() || !self.add_bucket(priority, tie)?) {
            return self.push_on_heap(Keyed { priority, tie, item });
        }
        let row = &mut self.rows[at];
        row.buckets[column].push(item, &mut self.lease)?;
        row.first = row.first.min(column);
        row.items += 1;
        self.first = self.first.min(at);
        self.pushes += 1;
        Ok(())
    }

    /// Makes the bucket for these keys, or moves to the heap for good and returns `false`.
    #[cold]
    fn add_bucket(&mut self, priority: u64, tie: u64) -> Result<bool, Halt> {
        if priority >= SMALL_PRIORITY + self.pushes || tie >= SMALL_TIE {
            for (priority, mut row) in (0..).zip(std::mem::take(&mut self.rows)) {
                for (tie, bucket) in (0..).zip(&mut row.buckets) {
                    while let Some(item) = bucket.pop(&mut self.lease) {
                        self.push_on_heap(Keyed { priority, tie, item })?;
                    }
                }
                row.release(&mut self.lease);
            }
            return Ok(false);
        }
        let empty_row = || Row { buckets: Vec::new(), first: usize::MAX, items: 0 };
        extend_past(&mut self.rows, priority as usize, &mut self.lease, empty_row)?;
        let buckets = &mut self.rows[priority as usize].buckets;
        extend_past(buckets, tie as usize, &mut self.lease, Pile::default)?;
        Ok(true)
    }

    fn push_on_heap(&mut self, keyed: Keyed<T>) -> Result<(), Halt> {
        let heap = self.heap.get_or_insert_default();
        if heap.len() == heap.capacity() {
            let (old, more) = (heap.capacity(), heap.capacity().max(4));
            self.lease.grow((old + more) * size_of::<Keyed<T>>())?;
            heap.try_reserve_exact(more).map_err(|_| Halt::MEMORY)?;
            self.lease.shrink(old * size_of::<Keyed<T>>());
        }
        heap.push(keyed);
        Ok(())
    }

    /// The least priority in the queue.
    #[inline]
    pub(crate) fn peek(&mut self) -> Option<u64> {
        if let Some(heap) = &self.heap {
            return heap.peek().map(|keyed| keyed.priority);
        }
        while self.rows.get(self.first)?.items == 0 {
            if let Some(behind) = self.first.checked_sub(FAR_BEHIND) {
                self.rows[behind].release(&mut self.lease);
            }
            self.first += 1;
        }
        Some(self.first as u64)
    }

    /// The next item, if it has this priority, which [`peek`](Self::peek) gave after the last push.
    #[inline]
    pub(crate) fn pop_at(&mut self, priority: u64) -> Option<T> {
        if let Some(heap) = &mut self.heap {
            return (heap.peek()?.priority == priority)
                .then(|| heap.pop())?
                .map(|keyed| keyed.item);
        }
        let row = &mut self.rows[priority as usize];
        row.items = row.items.checked_sub(1)?;
        loop {
            if let Some(item) = row.buckets[row.first].pop(&mut self.lease) {
                return Some(item);
            }
            row.first += 1;
        }
    }
}

impl<T> Row<T> {
    /// Frees the buckets, which are empty.
    fn release(&mut self, lease: &mut Lease) {
        let buckets = std::mem::take(&mut self.buckets);
        let own = buckets.capacity() * size_of::<Pile<T, 10>>();
        lease.shrink(own + buckets.iter().map(Pile::bytes).sum::<usize>());
    }
}

/// Lengthens a list until it has this index.
fn extend_past<T>(
    list: &mut Vec<T>,
    index: usize,
    lease: &mut Lease,
    make: impl FnMut() -> T,
) -> Result<(), Halt> {
    if index >= list.len() {
        lease.reserve(list, index + 1 - list.len())?;
        list.resize_with(index + 1, make);
    }
    Ok(())
}

/// An item that is greater when its keys are less, since the heap yields its greatest.
struct Keyed<T> {
    priority: u64,
    tie: u64,
    item: T,
}

impl<T> Ord for Keyed<T> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        // One wide comparison compiles without a branch.
        let key = |keyed: &Self| u128::from(keyed.priority) << 64 | u128::from(keyed.tie);
        key(other).cmp(&key(self))
    }
}

impl<T> PartialOrd for Keyed<T> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for Keyed<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<T> Eq for Keyed<T> {}
