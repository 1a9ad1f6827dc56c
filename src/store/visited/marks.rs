//! One or two bits for each rank, with no states.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::run::{Halt, Run};
use crate::store::hardware::{Zeroed, prefetch};

/// A small number for each rank, 0 until it is claimed. Threads may share it.
pub(crate) struct Marks {
    words: Zeroed<AtomicU32>,
    bits: u32,
    size: u64,
}

impl Marks {
    /// `bits` is 1 or 2.
    pub(crate) fn new(run: &Run, size: u64, bits: u32) -> Result<Self, Halt> {
        Ok(Self { words: Zeroed::new(run, size.div_ceil((32 / bits).into()))?, bits, size })
    }

    /// The marks as a value that a hot loop can keep in registers.
    #[inline]
    pub(crate) fn view(&self) -> View<'_> {
        View {
            words: &self.words,
            scale: self.bits.into(),
            mask: (1 << self.bits) - 1,
            size: self.size,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    words: &'a [AtomicU32],
    scale: u64,
    mask: u32,
    size: u64,
}

impl View<'_> {
    /// Whether the marks are too many to stay in the cache.
    #[inline]
    pub(crate) fn is_large(self) -> bool {
        size_of_val(self.words) > 4 << 20
    }

    #[inline]
    pub(crate) fn prefetch(self, rank: u64) {
        if let Some(word) = self.words.get((rank.wrapping_mul(self.scale) / 32) as usize) {
            prefetch(word);
        }
    }

    #[inline]
    pub(crate) fn get(self, rank: u64) -> u32 {
        let bit = rank.wrapping_mul(self.scale);
        let word = self.words.get((bit / 32) as usize).map_or(0, |word| word.load(Relaxed));
        word >> (bit % 32) & self.mask
    }

    /// Marks a rank, and says whether it had no mark. If other threads are at work, `shared` must
    /// be set, and they must all use the same mark.
    #[inline]
    pub(crate) fn claim(self, rank: u64, mark: u32, shared: bool) -> Result<bool, Halt> {
        if rank >= self.size {
            return Err(out_of_range(rank, self.size));
        }
        let bit = rank * self.scale;
        let (word, shift) = (&self.words[(bit / 32) as usize], bit % 32);
        let mut old = word.load(Relaxed);
        if old >> shift & self.mask != 0 {
            return Ok(false);
        }
        if shared {
            old = word.fetch_or(mark << shift, Relaxed);
        } else {
            word.store(old | mark << shift, Relaxed);
        }
        Ok(old >> shift & self.mask == 0)
    }
}

#[cold]
pub(crate) fn out_of_range(rank: u64, size: u64) -> Halt {
    Halt::invalid(format!("the ranking gives rank {rank}, which is not below its size, {size}"))
}
