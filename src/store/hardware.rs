//! Hints to the processor. Large searches wait on memory and on mispredicted branches.
//!
//! The `unsafe` here is for hints that change no result, and that other platforms
//! go without.

use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;

use crate::run::{Halt, Lease, Run};

/// Starts loading `place` into the cache.
#[inline]
pub fn prefetch<T>(place: &T) {
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "there is no safe prefetch")]
    // SAFETY: a prefetch cannot fault, and every x86-64 processor has SSE.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(place).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = place;
}

/// Asks for huge pages under a block, so that random access to it seldom misses the TLB. Call it
/// before a large table is filled. It does nothing except on Linux.
pub fn advise_huge_pages<T>(block: &mut [T]) {
    #[cfg(target_os = "linux")]
    advise(block, 2 << 20, libc::MADV_HUGEPAGE);
    #[cfg(not(target_os = "linux"))]
    let _ = block;
}

/// Maps the pages of a block that is about to be filled, which is quicker than a fault for each.
pub(super) fn populate<T>(block: &mut [T]) {
    #[cfg(target_os = "linux")]
    advise(block, 4 << 10, libc::MADV_POPULATE_WRITE);
    #[cfg(not(target_os = "linux"))]
    let _ = block;
}

/// Gives advice on the whole pages within a block. A system that does not take it is only slower.
#[cfg(target_os = "linux")]
fn advise<T>(block: &mut [T], page: usize, advice: libc::c_int) {
    let start = block.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(page);
    let length = size_of_val(block).saturating_sub(skipped) / page * page;
    if length > 0 {
        #[expect(unsafe_code, reason = "there is no safe madvise for a heap block")]
        // SAFETY: the range lies within `block`, and neither advice changes its contents.
        unsafe {
            libc::madvise(start.add(skipped).cast(), length, advice);
        }
    }
}

/// Pushes `item` if `keep`, without a branch on `keep`.
#[inline]
pub(crate) fn push_if<T>(list: &mut Vec<T>, item: T, keep: bool) {
    let length = list.len();
    list.push(item);
    list.truncate(length + usize::from(keep));
}

/// An array of zeros, paid for, whose pages the system supplies as they are touched.
pub(super) fn zeros<T: Zeroable>(length: u64, lease: &mut Lease) -> Result<Box<[T]>, Halt> {
    let length = usize::try_from(length).map_err(|_| Halt::MEMORY)?;
    lease.grow(length.saturating_mul(size_of::<T>()))?;
    let mut items = bytemuck::try_zeroed_slice_box(length).map_err(|()| Halt::MEMORY)?;
    advise_huge_pages(&mut items);
    Ok(items)
}

/// An array of [`zeros`] with a lease of its own.
pub(crate) struct Zeroed<T> {
    items: Box<[T]>,
    _lease: Lease,
}

impl<T: Zeroable> Zeroed<T> {
    pub(crate) fn new(run: &Run, length: u64) -> Result<Self, Halt> {
        let mut lease = run.lease();
        Ok(Self { items: zeros(length, &mut lease)?, _lease: lease })
    }

    /// The array, which the run no longer pays for.
    pub(crate) fn into_inner(self) -> Box<[T]> {
        self.items
    }
}

impl<T> Deref for Zeroed<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Zeroed<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}
