//! A list that grows without moving, so its memory never doubles for a moment as a `Vec`'s can.

use std::ops::{Index, IndexMut, Range};

use super::hardware::populate;
use crate::run::{Halt, Lease, MayHalt};

/// A list in segments of `1 << SHIFT` items. Its owner pays for it from a lease.
///
/// The last segment stands apart, so that a short list is a plain `Vec`, and the newest items of a
/// long one are as quick to reach.
pub(crate) struct SegmentedVec<T, const SHIFT: u32 = 14> {
    full: Vec<Vec<T>>,
    last: Vec<T>,
    /// The number of items before `last`.
    before: usize,
}

impl<T, const SHIFT: u32> Default for SegmentedVec<T, SHIFT> {
    fn default() -> Self {
        Self { full: Vec::new(), last: Vec::new(), before: 0 }
    }
}

impl<T, const SHIFT: u32> SegmentedVec<T, SHIFT> {
    const SEGMENT: usize = 1 << SHIFT;
    /// A first segment is no smaller, since moving it would cost more than the memory is worth.
    const FEWEST: usize = (512 / size_of::<T>().next_power_of_two()).next_power_of_two();

    /// An empty list in the memory of [`take_spare`](Self::take_spare).
    #[inline]
    pub(crate) fn reusing(spare: Vec<T>, lease: &mut Lease) -> Result<Self, Halt> {
        lease.grow(spare.capacity().max(Self::FEWEST) * size_of::<T>())?;
        let spare = if spare.capacity() == 0 { Vec::with_capacity(Self::FEWEST) } else { spare };
        Ok(Self { full: Vec::new(), last: spare, before: 0 })
    }

    /// The memory of a list that is used no more.
    pub(crate) fn take_spare(&mut self) -> Vec<T> {
        self.last.clear();
        std::mem::take(&mut self.last)
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.before + self.last.len()
    }

    #[inline]
    fn has_room(&self) -> bool {
        self.last.len() < self.last.capacity() && self.last.len() < Self::SEGMENT
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T, lease: &mut Lease) -> MayHalt {
        if self.has_room() {
            self.last.push(item);
            Ok(())
        } else {
            self.make_room(lease).map(|()| self.last.push(item))
        }
    }

    /// Adds an item if that takes no memory.
    #[inline]
    pub(crate) fn push_within_capacity(&mut self, item: T) -> bool {
        let fits = self.has_room();
        if fits {
            self.last.push(item);
        }
        fits
    }

    /// The first segment grows fourfold up to its full size, so that a short list stays small.
    #[cold]
    #[inline(never)]
    fn make_room(&mut self, lease: &mut Lease) -> MayHalt {
        let length = self.last.len();
        if length < Self::SEGMENT {
            let wanted = (4 * length).max(Self::FEWEST).min(Self::SEGMENT);
            return lease.reserve(&mut self.last, wanted - length);
        }
        let mut next = Vec::new();
        lease.reserve(&mut self.full, 1)?;
        lease.reserve(&mut next, Self::SEGMENT)?;
        if size_of::<T>() << SHIFT >= 64 << 10 {
            populate(next.spare_capacity_mut());
        }
        self.full.push(std::mem::replace(&mut self.last, next));
        self.before += Self::SEGMENT;
        Ok(())
    }

    #[inline]
    pub(crate) fn pop(&mut self, lease: &mut Lease) -> Option<T> {
        // An empty segment is kept until now, so that a push after a pop does not allocate.
        if self.last.is_empty() {
            let spare = std::mem::replace(&mut self.last, self.full.pop()?);
            lease.shrink(spare.capacity() * size_of::<T>());
            self.before -= Self::SEGMENT;
        }
        self.last.pop()
    }

    /// Frees the whole segments before `index`, after showing each of their items to `on_drop`.
    pub(crate) fn discard_before(
        &mut self,
        index: usize,
        lease: &mut Lease,
        mut on_drop: impl FnMut(&T),
    ) {
        let mut end = (index >> SHIFT).min(self.full.len());
        while end > 0 && !self.full[end - 1].is_empty() {
            end -= 1;
            let segment = std::mem::take(&mut self.full[end]);
            for item in &segment {
                on_drop(item);
            }
            lease.shrink(segment.capacity() * size_of::<T>());
        }
    }

    /// What the list has taken from its lease.
    pub(crate) fn bytes(&self) -> usize {
        let items: usize = self.full.iter().map(Vec::capacity).sum();
        (items + self.last.capacity()) * size_of::<T>() + self.full.capacity() * size_of::<Vec<T>>()
    }

    /// The first items of a range that lie side by side: all of it, or up to a segment's end.
    #[inline]
    pub(crate) fn slice(&self, range: Range<usize>) -> &[T] {
        let segment = self.full.get(range.start >> SHIFT).unwrap_or(&self.last);
        let rest = &segment[range.start % Self::SEGMENT..];
        &rest[..range.len().min(rest.len())]
    }
}

impl<T, const SHIFT: u32> Index<usize> for SegmentedVec<T, SHIFT> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        if self.before == 0 {
            return &self.last[index];
        }
        &self.full.get(index >> SHIFT).unwrap_or(&self.last)[index % Self::SEGMENT]
    }
}

impl<T, const SHIFT: u32> IndexMut<usize> for SegmentedVec<T, SHIFT> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        if self.before == 0 {
            return &mut self.last[index];
        }
        &mut self.full.get_mut(index >> SHIFT).unwrap_or(&mut self.last)[index % Self::SEGMENT]
    }
}
