//! The items of one priority: a list that is sorted when its turn comes or, for a crowd, a bucket
//! for each tie.

use std::cmp::Reverse;

use crate::run::{Halt, Lease};
use crate::store::SegmentedVec;

/// The empty lists of rows that the search has passed, for new rows to use.
pub(super) type Spares<T> = Vec<Vec<(u64, T)>>;

type Bucket<T> = SegmentedVec<T, 10>;

pub(super) struct Row<T> {
    /// Each item with its tie. It has no capacity while there are buckets.
    list: Vec<(u64, T)>,
    /// Whether the list is being kept in order, with the least tie last.
    is_sorted: bool,
    /// Indexed by tie. Those before `first` are empty.
    buckets: Vec<Bucket<T>>,
    first: usize,
    items: usize,
}

const SHORTEST_LIST: usize = 16;
const LONGEST_LIST: usize = 4096;
const MOST_BUCKETS: u64 = 256;

impl<T> Default for Row<T> {
    fn default() -> Self {
        Self { list: Vec::new(), is_sorted: false, buckets: Vec::new(), first: 0, items: 0 }
    }
}

impl<T> Row<T> {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.items == 0
    }

    #[inline]
    pub(super) fn has_place(&self, tie: u64) -> bool {
        self.list.len() < self.list.capacity() || tie < self.buckets.len() as u64
    }

    /// Fails, with `false`, for a crowd whose ties are too great for buckets.
    pub(super) fn make_place(
        &mut self,
        tie: u64,
        spares: &mut Spares<T>,
        lease: &mut Lease,
    ) -> Result<bool, Halt> {
        if self.has_place(tie) {
            return Ok(true);
        }
        if self.buckets.is_empty() && self.list.len() < LONGEST_LIST {
            match spares.pop_if(|_| self.list.is_empty()) {
                Some(spare) => self.list = spare,
                None => lease.reserve(&mut self.list, SHORTEST_LIST)?,
            }
            return Ok(true);
        }
        let greatest = self.list.iter().fold(tie, |most, &(tie, _)| most.max(tie));
        if greatest >= MOST_BUCKETS {
            return Ok(false);
        }
        let more = greatest as usize + 1 - self.buckets.len();
        lease.reserve(&mut self.buckets, more)?;
        self.buckets.resize_with(greatest as usize + 1, SegmentedVec::default);
        let list = std::mem::take(&mut self.list);
        let bytes = list.capacity() * size_of::<(u64, T)>();
        for (tie, item) in list {
            self.buckets[tie as usize].push(item, lease)?;
        }
        lease.shrink(bytes);
        self.first = 0;
        Ok(true)
    }

    /// The row must have a place for the tie.
    #[inline]
    pub(super) fn push(&mut self, tie: u64, item: T, lease: &mut Lease) -> Result<(), Halt> {
        if let Some(bucket) = self.buckets.get_mut(tie as usize) {
            bucket.push(item, lease)?;
            self.first = self.first.min(tie as usize);
        } else if self.is_sorted {
            let at = self.list.iter().rposition(|&(other, _)| other >= tie).map_or(0, |at| at + 1);
            self.list.insert(at, (tie, item));
        } else {
            self.list.push((tie, item));
        }
        self.items += 1;
        Ok(())
    }

    #[inline]
    pub(super) fn pop(&mut self, lease: &mut Lease) -> Option<(u64, T)> {
        self.items = self.items.checked_sub(1)?;
        while let Some(bucket) = self.buckets.get_mut(self.first) {
            if let Some(item) = bucket.pop(lease) {
                return Some((self.first as u64, item));
            }
            self.first += 1;
        }
        if !self.is_sorted {
            // A stable sort, so that the path found does not vary with the standard library.
            self.list.sort_by_key(|&(tie, _)| Reverse(tie));
            self.is_sorted = true;
        }
        self.list.pop()
    }

    /// Gives up the memory of an empty row.
    pub(super) fn release(&mut self, spares: &mut Spares<T>, lease: &mut Lease) {
        let Self { list, buckets, .. } = std::mem::take(self);
        if list.capacity() > 0 {
            spares.push(list);
        } else if !buckets.is_empty() {
            let own = buckets.capacity() * size_of::<Bucket<T>>();
            lease.shrink(own + buckets.iter().map(SegmentedVec::bytes).sum::<usize>());
        }
    }
}
