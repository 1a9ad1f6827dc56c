//! Finds the item with the fewest live options, among counts that come a block at a time.

use super::simd::{Block, LANES, Simd};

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
