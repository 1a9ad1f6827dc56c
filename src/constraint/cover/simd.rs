//! Arithmetic on 32 bytes at once, and the search for the least of many such counts.
//!
//! The default x86-64 target has neither AVX2 nor a bit count, so a kernel is compiled twice and one
//! copy is chosen at run time.

use bytemuck::{Pod, Zeroable};

pub(super) const LANES: usize = 32;

/// A vector in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(32))]
pub(super) struct Block(pub(super) [u8; LANES]);

// SAFETY: a block is 32 bytes with no padding, and any bytes make one.
#[expect(unsafe_code, reason = "deriving it would add a procedural macro to every build")]
unsafe impl Zeroable for Block {}

// SAFETY: as above.
#[expect(unsafe_code, reason = "deriving it would add a procedural macro to every build")]
unsafe impl Pod for Block {}

macro_rules! by_lane {
    ($($name:ident: |$a:ident, $b:ident| $byte:expr;)*) => {$(
        #[inline]
        fn $name(self, mut a: Block, b: Block) -> Block {
            for lane in 0..LANES {
                let ($a, $b) = (a.0[lane], b.0[lane]);
                a.0[lane] = $byte;
            }
            a
        }
    )*};
}

/// Operations on each byte of a block. The defaults are plain loops, which the compiler vectorises.
pub(super) trait Simd: Copy {
    by_lane! {
        and: |x, y| x & y;
        and_not: |x, y| x & !y;
        or: |x, y| x | y;
        wrapping_add: |x, y| x.wrapping_add(y);
        saturating_add: |x, y| x.saturating_add(y);
        min: |x, y| x.min(y);
        max: |x, y| x.max(y);
        equal: |x, y| if x == y { u8::MAX } else { 0 };
    }

    #[inline]
    fn splat(self, byte: u8) -> Block {
        Block([byte; LANES])
    }

    #[inline]
    fn count_ones(self, mut a: Block) -> Block {
        for byte in &mut a.0 {
            *byte = byte.count_ones() as u8;
        }
        a
    }

    /// As `count_ones`, for bytes below 16.
    #[inline]
    fn count_low_ones(self, a: Block) -> Block {
        self.count_ones(a)
    }

    /// The top bit of each byte.
    #[inline]
    fn top_bits(self, a: Block) -> u32 {
        a.bit_of_each(7)
    }

    #[inline]
    fn least(self, a: Block) -> u8 {
        a.0.into_iter().fold(u8::MAX, u8::min)
    }

    /// The lanes that hold this byte.
    #[inline(always)]
    fn lanes_of(self, a: Block, byte: u8) -> u32 {
        self.top_bits(self.equal(a, self.splat(byte)))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Simd for Portable {}

impl Block {
    /// One bit of each byte, the first byte's lowest.
    #[inline]
    pub(super) fn bit_of_each(self, bit: u32) -> u32 {
        let mut bits = 0;
        for (at, word) in bytemuck::cast::<_, [u64; 4]>(self).into_iter().enumerate() {
            // The product has byte n's bit at place 56 + n.
            let spread = u64::from_le(word) >> bit & 0x0101_0101_0101_0101;
            bits |= ((spread.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32) << (8 * at);
        }
        bits
    }
}

/// The positions of a word's set bits, from the lowest.
#[inline]
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

/// The count of an item that is covered.
pub(super) const CLOSED: u8 = u8::MAX;

/// What a dense kernel finds once it has made every forced choice.
#[derive(Clone, Copy)]
pub(super) enum Propagated {
    Contradiction,
    Cover,
    /// The options of one item are in the queue from this place on, after the forced ones.
    Branch(usize),
}

/// For each lane, the least count so far and the first block that has it.
#[derive(Clone, Copy)]
pub(super) struct Fewest<S> {
    simd: S,
    counts: Block,
    blocks: Block,
    next_block: Block,
}

impl<S: Simd> Fewest<S> {
    #[inline(always)]
    pub(super) fn new(simd: S) -> Self {
        Self { simd, counts: simd.splat(CLOSED), blocks: simd.splat(0), next_block: simd.splat(0) }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, counts: Block) {
        let (simd, least) = (self.simd, self.simd.min(self.counts, counts));
        let if_less = simd.and_not(self.next_block, simd.equal(least, self.counts));
        (self.counts, self.blocks) = (least, simd.max(self.blocks, if_less));
        self.next_block = simd.wrapping_add(self.next_block, simd.splat(1));
    }

    /// The lanes whose least count is this.
    #[inline(always)]
    pub(super) fn lanes_of(&self, count: u8) -> u32 {
        self.simd.lanes_of(self.counts, count)
    }

    /// The item that has a lane's least count.
    #[inline(always)]
    pub(super) fn item(&self, lane: usize) -> usize {
        usize::from(self.blocks.0[lane % LANES]) * LANES + lane
    }

    /// The first item with the least count, or `None` if all are covered.
    #[inline(always)]
    pub(super) fn first(&self) -> Option<usize> {
        let (simd, count) = (self.simd, self.simd.least(self.counts));
        let others = simd.and_not(simd.splat(u8::MAX), simd.equal(self.counts, simd.splat(count)));
        let blocks = simd.or(self.blocks, others);
        let block = simd.least(blocks);
        let lane = simd.lanes_of(blocks, block).trailing_zeros() as usize;
        (count != CLOSED).then_some(usize::from(block) * LANES + lane)
    }
}
