//! A binary heap that pays for its growth.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use itertools::Itertools;

use crate::run::{Halt, Lease};

pub(super) struct Heap<T>(BinaryHeap<Keyed<T>>);

impl<T> Default for Heap<T> {
    fn default() -> Self {
        Self(BinaryHeap::new())
    }
}

impl<T> Heap<T> {
    #[inline]
    pub(super) fn push(&mut self, keyed: Keyed<T>, lease: &mut Lease) -> Result<(), Halt> {
        if self.0.len() == self.0.capacity() {
            self.enlarge(lease)?;
        }
        self.0.push(keyed);
        Ok(())
    }

    #[cold]
    fn enlarge(&mut self, lease: &mut Lease) -> Result<(), Halt> {
        let (old, more) = (self.bytes(), self.0.capacity().max(16));
        lease.grow(old + more * size_of::<Keyed<T>>())?;
        self.0.try_reserve_exact(more).map_err(|_| Halt::MEMORY)?;
        lease.shrink(old);
        Ok(())
    }

    #[inline]
    pub(super) fn peek(&self) -> Option<u64> {
        self.0.peek().map(|keyed| keyed.priority)
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<T> {
        self.0.pop().map(|keyed| keyed.item)
    }

    /// How far the greatest priority lies above the least.
    pub(super) fn span(&self) -> u64 {
        let ends = self.0.iter().map(|keyed| keyed.priority).minmax().into_option();
        ends.map_or(0, |(least, greatest)| greatest - least)
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<Keyed<T>>()
    }

    /// In no order.
    pub(super) fn into_items(self) -> impl Iterator<Item = Keyed<T>> {
        self.0.into_iter()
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
