//! A binary heap that pays for its growth.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use itertools::Itertools;

use crate::run::{Halt, Lease, Run};

pub(super) struct Heap<T> {
    items: BinaryHeap<Keyed<T>>,
    lease: Lease,
}

impl<T> Heap<T> {
    pub(super) fn new(run: &Run) -> Self {
        Self { items: BinaryHeap::new(), lease: run.lease() }
    }

    #[inline]
    pub(super) fn push(&mut self, keyed: Keyed<T>) -> Result<(), Halt> {
        if self.items.len() == self.items.capacity() {
            self.enlarge()?;
        }
        self.items.push(keyed);
        Ok(())
    }

    #[cold]
    fn enlarge(&mut self) -> Result<(), Halt> {
        let (old, more) = (self.items.capacity(), self.items.capacity().max(16));
        self.lease.grow((old + more) * size_of::<Keyed<T>>())?;
        self.items.try_reserve_exact(more).map_err(|_| Halt::MEMORY)?;
        self.lease.shrink(old * size_of::<Keyed<T>>());
        Ok(())
    }

    #[inline]
    pub(super) fn peek(&self) -> Option<u64> {
        self.items.peek().map(|keyed| keyed.priority)
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<T> {
        self.items.pop().map(|keyed| keyed.item)
    }

    /// How far the greatest priority lies above the least.
    pub(super) fn span(&self) -> u64 {
        let ends = self.items.iter().map(|keyed| keyed.priority).minmax().into_option();
        ends.map_or(0, |(least, greatest)| greatest - least)
    }

    /// In no order.
    pub(super) fn drain(&mut self) -> impl Iterator<Item = Keyed<T>> {
        self.items.drain()
    }
}

/// An item that is greater when its keys are less, since the heap yields its greatest.
pub(super) struct Keyed<T> {
    pub(super) priority: u64,
    pub(super) tie: u64,
    pub(super) item: T,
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
