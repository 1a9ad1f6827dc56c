//! The kernel for items with few options each, as in Sudoku and queens.
//!
//! A state holds a bit field for each primary item: one bit that says that it is open, and one for
//! each of its options that is live. Choosing an option is one AND with a mask made in advance, and
//! counting bits gives every item's options at once. The fields are cut into *planes* of eight bits,
//! so that a block holds one byte of each of 32 items.

use super::matrix::Matrix;
use super::simd::{Block, CLOSED, Fewest, LANES, Propagated, Simd, ones};

#[derive(Debug)]
pub(super) struct Planes {
    /// The number of planes.
    pub(super) depth: usize,
    /// Whether the last plane uses only its lower four bits, which are quicker to count.
    is_narrow: bool,
    /// The state in which nothing is chosen: for each 32 items, a block for each plane.
    pub(super) root: Vec<Block>,
    /// For each option, the bits that remain after it is chosen.
    masks: Vec<Block>,
    /// The option of each bit of each item's field.
    options: Vec<u16>,
    /// For each option, one of its bits, as a byte of the state and a mask.
    homes: Vec<(usize, u8)>,
}

/// Larger masks than these, in all and for one option, lose to the other kernels.
const MOST_BYTES: usize = 1 << 20;
const MOST_BLOCKS: usize = 64;

/// From this size of state, several forced choices are made at a time.
const MANY_BLOCKS: usize = 12;

/// How often each item has been left without options. Among the items with the fewest, a count
/// branches on the one that has failed most, which halves the tree of a hard Sudoku.
#[derive(Clone, Default)]
pub(super) struct Failures {
    /// How many more are to be noted.
    left: u32,
    /// Empty before the first failure and after the last that is noted.
    pub(super) by_item: Vec<Block>,
}

/// A longer count goes back to the items' own order, under which more of its states merge.
const MOST_FAILURES: u32 = 1 << 12;

impl Failures {
    pub(super) fn begin(&mut self) {
        self.left = MOST_FAILURES;
    }

    #[inline(always)]
    fn add(&mut self, item: usize, blocks: usize) -> Propagated {
        if self.left > 0 {
            self.left -= 1;
            self.by_item.resize(blocks, Block::default());
            let count = &mut bytes(&mut self.by_item)[item];
            *count = count.saturating_add(1);
        } else {
            self.by_item.clear();
        }
        Propagated::Contradiction
    }

    /// The item that has failed most of those with as few options as `item`, or else that one.
    #[inline(always)]
    fn worst<const PLANES: usize>(&self, simd: impl Simd, state: &[Block], item: usize) -> usize {
        if self.by_item.is_empty() {
            return item;
        }
        let bits = simd.splat(field::<PLANES>(state, item).count_ones() as u8);
        let mut fewest = Fewest::new(simd);
        for (planes, &failures) in state.as_chunks::<PLANES>().0.iter().zip(&self.by_item) {
            let mut count = simd.splat(0);
            for &plane in planes {
                count = simd.wrapping_add(count, simd.count_ones(plane));
            }
            // Every other item gets `CLOSED`, and so does one that has never failed.
            let failures = simd.and(failures, simd.equal(count, bits));
            fewest.add(simd.and_not(simd.splat(CLOSED), failures));
        }
        fewest.first().unwrap_or(item)
    }
}

impl Planes {
    /// `None` if the kernel does not suit the matrix.
    pub(super) fn new(matrix: &Matrix) -> Option<Self> {
        let bits = 1 + (0..matrix.primary).map(|item| matrix.column(item).len()).max()?;
        let planes = [1, 2, 3, 4, 8].into_iter().find(|planes| 8 * planes >= bits)?;
        let size = matrix.primary.div_ceil(LANES) * planes;
        if size > MOST_BLOCKS || matrix.options() * size * LANES > MOST_BYTES {
            return None;
        }
        let place = |item: usize, bit: usize| {
            ((item / LANES * planes + bit / 8) * LANES + item % LANES, 1_u8 << (bit % 8))
        };
        let (mut root, mut options) =
            (vec![Block::default(); size], vec![0; matrix.primary * 8 * planes]);
        let mut copies = vec![Vec::new(); matrix.options()];
        for item in 0..matrix.primary {
            bytes(&mut root)[place(item, 0).0] |= 1;
            for (bit, (option, _)) in (1..).zip(matrix.column(item)) {
                let (byte, mask) = place(item, bit);
                bytes(&mut root)[byte] |= mask;
                options[item * 8 * planes + bit] = option as u16;
                copies[option].push((byte, mask));
            }
        }
        let mut masks = root.repeat(matrix.options());
        let mut last_cleared = vec![usize::MAX; matrix.options()];
        for (option, mask) in masks.chunks_exact_mut(size).map(bytes).enumerate() {
            for &entry in matrix.row(option) {
                if (entry.item as usize) < matrix.primary {
                    mask[place(entry.item as usize, 0).0] &= !1;
                }
                for (other, held) in matrix.column(entry.item as usize) {
                    if !held.agrees_with(entry)
                        && std::mem::replace(&mut last_cleared[other], option) != option
                    {
                        copies[other].iter().for_each(|&(byte, bit)| mask[byte] &= !bit);
                    }
                }
            }
        }
        let homes = copies.iter().map(|bits| bits[0]).collect();
        Some(Self { depth: planes, is_narrow: bits + 4 <= 8 * planes, root, masks, options, homes })
    }

    #[inline(always)]
    pub(super) fn is_live(&self, state: &[Block], option: usize) -> bool {
        let (byte, mask) = self.homes[option];
        state[byte / LANES].0[byte % LANES] & mask != 0
    }

    #[inline(always)]
    fn mask(&self, option: usize) -> &[Block] {
        &self.masks[option * self.root.len()..][..self.root.len()]
    }

    #[inline(always)]
    pub(super) fn choose(&self, simd: impl Simd, state: &mut [Block], option: usize) {
        for (block, &mask) in state.iter_mut().zip(self.mask(option)) {
            *block = simd.and(*block, mask);
        }
    }

    /// Sets `state` to `parent` with the option chosen, if one is given, and makes the forced choices.
    #[inline(always)]
    pub(super) fn propagate(
        &self,
        simd: impl Simd,
        from: Option<(&[Block], usize)>,
        work: (&mut [Block], &mut Failures),
        queue: &mut Vec<u32>,
    ) -> Propagated {
        match (self.depth, self.is_narrow) {
            (1, _) => self.propagate_in::<1, false>(simd, from, work, queue),
            (2, true) => self.propagate_in::<2, true>(simd, from, work, queue),
            (2, false) => self.propagate_in::<2, false>(simd, from, work, queue),
            (3, _) => self.propagate_in::<3, false>(simd, from, work, queue),
            (4, _) => self.propagate_in::<4, false>(simd, from, work, queue),
            _ => self.propagate_in::<8, false>(simd, from, work, queue),
        }
    }

    #[inline(always)]
    fn propagate_in<const PLANES: usize, const IS_NARROW: bool>(
        &self,
        simd: impl Simd,
        from: Option<(&[Block], usize)>,
        (state, failures): (&mut [Block], &mut Failures),
        queue: &mut Vec<u32>,
    ) -> Propagated {
        let mut fewest = match from {
            Some((parent, option)) => {
                count::<PLANES, IS_NARROW, _>(simd, Some(parent), self.mask(option), state)
            }
            None => count::<PLANES, IS_NARROW, _>(simd, None, &self.root, state),
        };
        loop {
            if let empty @ 1.. = fewest.lanes_of(0) {
                let item = fewest.item(empty.trailing_zeros() as usize);
                return failures.add(item, state.len() / PLANES);
            }
            let singles = fewest.lanes_of(1);
            if singles == 0 {
                let Some(item) = fewest.first() else { return Propagated::Cover };
                let (item, first) = (failures.worst::<PLANES>(simd, state, item), queue.len());
                for bit in ones(field::<PLANES>(state, item) & !1) {
                    queue.push(self.options[item * 8 * PLANES + bit].into());
                }
                return Propagated::Branch(first);
            }
            let only = |state: &[Block], lane: usize| {
                let item = fewest.item(lane);
                let bit = (field::<PLANES>(state, item) & !1).trailing_zeros() as usize;
                (item as u16, self.options[item * 8 * PLANES + bit])
            };
            let mut option = only(state, singles.trailing_zeros() as usize).1;
            // In a large state, counting costs far more than masking, so several choices share a count.
            if state.len() >= MANY_BLOCKS {
                // One option is often the last of several items. A filter drops the repeats without
                // a branch, and any other option that it drops is found again by the next count.
                let (mut others, mut count, mut seen) =
                    ([(0, 0); LANES], 0, 1_u64 << (option % 64));
                for lane in ones((singles & (singles - 1)).into()) {
                    let (item, other) = only(state, lane);
                    others[count % LANES] = (item, other);
                    count += (!seen >> (other % 64) & 1) as usize;
                    seen |= 1 << (other % 64);
                }
                for &(item, other) in &others[..count] {
                    queue.push(option.into());
                    self.choose(simd, state, option.into());
                    if field::<PLANES>(state, item.into()) <= 1 {
                        return failures.add(item.into(), state.len() / PLANES);
                    }
                    option = other;
                }
            }
            queue.push(option.into());
            let mask = self.mask(option.into());
            fewest = count::<PLANES, IS_NARROW, _>(simd, None, mask, state);
        }
    }
}

/// Sets `state` to what the mask leaves of `parent`, or else of itself, and counts each item's options.
#[inline(always)]
fn count<const PLANES: usize, const IS_NARROW: bool, S: Simd>(
    simd: S,
    parent: Option<&[Block]>,
    mask: &[Block],
    state: &mut [Block],
) -> Fewest<S> {
    let (mut fewest, state) = (Fewest::new(simd), state.as_chunks_mut::<PLANES>().0);
    let mask = &mask.as_chunks::<PLANES>().0[..state.len()];
    let parent = parent.map(|parent| &parent.as_chunks::<PLANES>().0[..mask.len()]);
    for at in 0..state.len() {
        // Without its open bit, a covered item's count wraps to `CLOSED`.
        let mut count = simd.splat(u8::MAX);
        for plane in 0..PLANES {
            let old = if let Some(parent) = parent { parent[at][plane] } else { state[at][plane] };
            let block = simd.and(old, mask[at][plane]);
            state[at][plane] = block;
            let is_low = IS_NARROW && plane == PLANES - 1;
            let ones = if is_low { simd.count_low_ones(block) } else { simd.count_ones(block) };
            count = simd.wrapping_add(count, ones);
        }
        fewest.add(count);
    }
    fewest
}

#[inline(always)]
fn field<const PLANES: usize>(state: &[Block], item: usize) -> u64 {
    let (blocks, mut field) = (&state.as_chunks::<PLANES>().0[item / LANES], 0);
    for (plane, block) in blocks.iter().enumerate() {
        field |= u64::from(block.0[item % LANES]) << (8 * plane);
    }
    field
}

fn bytes(blocks: &mut [Block]) -> &mut [u8] {
    bytemuck::cast_slice_mut(blocks)
}
