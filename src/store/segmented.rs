//! A list that grows without moving, so its memory never doubles for a moment as a `Vec`'s can.

use std::ops::{Index, IndexMut, Range};

use crate::run::{Halt, Lease};

/// A list in segments of `1 << SHIFT` items. Its owner pays for it from a lease.
pub(crate) struct SegmentedVec<T, const SHIFT: u32 = 14> {
    /// All are full but the last.
    segments: Vec<Vec<T>>,
    length: usize,
}

/// A first segment is no smaller, since moving it would cost more than the memory is worth.
const FEWEST_BYTES: usize = 256;

impl<T, const SHIFT: u32> Default for SegmentedVec<T, SHIFT> {
    fn default() -> Self {
        Self { segments: Vec::new(), length: 0 }
    }
}

impl<T, const SHIFT: u32> SegmentedVec<T, SHIFT> {
    const SEGMENT: usize = 1 << SHIFT;

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.length
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T, lease: &mut Lease) -> Result<(), Halt> {
        match self.segments.last_mut() {
            Some(last) if last.len() < last.capacity().min(Self::SEGMENT) => last.push(item),
            _ => self.make_room(lease)?.push(item),
        }
        self.length += 1;
        Ok(())
    }

    /// The first segment doubles up to its full size, so that a small pile stays small.
    #[cold]
    fn make_room(&mut self, lease: &mut Lease) -> Result<&mut Vec<T>, Halt> {
        let at = self.length >> SHIFT;
        if at == self.segments.len() {
            lease.reserve(&mut self.segments, 1)?;
            self.segments.push(Vec::new());
        }
        let last = &mut self.segments[at];
        let fewest = FEWEST_BYTES.div_ceil(size_of::<T>().max(1)).next_power_of_two();
        lease.reserve(last, if at == 0 { fewest } else { Self::SEGMENT })?;
        Ok(last)
    }

    #[inline]
    pub(crate) fn pop(&mut self, lease: &mut Lease) -> Option<T> {
        self.length = self.length.checked_sub(1)?;
        // An empty segment is kept until now, so that a push after a pop does not allocate.
        if let Some(spare) = self.segments.pop_if(|last| last.is_empty()) {
            lease.shrink(spare.capacity() * size_of::<T>());
        }
        self.segments.last_mut()?.pop()
    }

    /// Frees the whole segments before `index`, after showing each of their items to `farewell`.
    pub(crate) fn discard_before(
        &mut self,
        index: usize,
        lease: &mut Lease,
        mut farewell: impl FnMut(&T),
    ) {
        let held =
            self.segments[..index >> SHIFT].iter_mut().rev().take_while(|kept| !kept.is_empty());
        for segment in held.map(std::mem::take) {
            segment.iter().for_each(&mut farewell);
            lease.shrink(segment.capacity() * size_of::<T>());
        }
    }

    /// What the pile has taken from its lease.
    pub(crate) fn bytes(&self) -> usize {
        let items: usize = self.segments.iter().map(Vec::capacity).sum();
        items * size_of::<T>() + self.segments.capacity() * size_of::<Vec<T>>()
    }

    /// The first items of a range that lie side by side: all of it, or up to a segment's end.
    #[inline]
    pub(crate) fn slice(&self, range: Range<usize>) -> &[T] {
        let rest = &self.segments[range.start >> SHIFT][range.start % Self::SEGMENT..];
        &rest[..range.len().min(rest.len())]
    }
}

impl<T, const SHIFT: u32> Index<usize> for SegmentedVec<T, SHIFT> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        &self.segments[index >> SHIFT][index % Self::SEGMENT]
    }
}

impl<T, const SHIFT: u32> IndexMut<usize> for SegmentedVec<T, SHIFT> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.segments[index >> SHIFT][index % Self::SEGMENT]
    }
}
