//! The kernel for a few hundred items with many options each, as in packing pentominoes.
//!
//! A state is a byte for each primary item, which says whether it is open, and a bit for each live
//! option. Choosing an option removes whole columns from that bit set. Most options conflict with
//! most others, so the items' options are then counted again, by adding up the rows that remain.

use foldhash::HashMap;

use super::matrix::{Entry, Matrix};
use super::simd::{Block, CLOSED, Fewest, LANES, Propagated, Simd, ones};

#[derive(Debug)]
pub(super) struct Bitset {
    /// The blocks that hold a byte for each primary item.
    item_blocks: usize,
    /// The state in which nothing is chosen: 1 for each open item, and then the live options.
    pub(super) root: Vec<Block>,
    /// For each option, 1 for each of its primary items.
    rows: Vec<Block>,
    /// For each item, and each colour of an item, the options that conflict with it.
    columns: Vec<Pair>,
    /// Where each entry's column begins.
    column_of: Vec<u32>,
}

/// The bits of 512 options, whose bytes in turn are the bits of one word.
type Pair = [Block; 2];
const PAIR_BITS: usize = 2 * 8 * LANES;

const MOST_OPTIONS: usize = 1 << 14;
const MOST_BYTES: usize = 4 << 20;

/// For each byte, the places of its ones, in 16 bits each.
static PLACES: [[u16; 8]; 256] = {
    let (mut table, mut byte) = ([[0; 8]; 256], 0);
    while byte < 256 {
        let (mut rest, mut found) = (byte, 0);
        while rest != 0 {
            table[byte][found] = usize::trailing_zeros(rest) as u16;
            (rest, found) = (rest & (rest - 1), found + 1);
        }
        byte += 1;
    }
    table
};

impl Bitset {
    /// `None` if the kernel does not suit the matrix.
    pub(super) fn new(matrix: &Matrix) -> Option<Self> {
        let item_blocks =
            [1, 2, 3, 4, 8].into_iter().find(|blocks| blocks * LANES >= matrix.primary)?;
        let pairs = matrix.options().div_ceil(PAIR_BITS);
        if !(1..=MOST_OPTIONS).contains(&matrix.options()) {
            return None;
        }
        let mut root = vec![Block::default(); item_blocks + 2 * pairs];
        let (open, live) =
            bytemuck::cast_slice_mut::<_, u8>(&mut root).split_at_mut(item_blocks * LANES);
        open[..matrix.primary].fill(1);
        let mut rows = vec![Block::default(); matrix.options() * item_blocks];
        let (mut columns, mut column_of) = (Vec::new(), Vec::new());
        let mut known = HashMap::<Entry, u32>::default();
        for (option, row) in rows.chunks_exact_mut(item_blocks).enumerate() {
            live[option / 8] |= 1 << (option % 8);
            for &entry in matrix.row(option) {
                let item = entry.item as usize;
                if item < matrix.primary {
                    row[item / LANES].0[item % LANES] = 1;
                }
                column_of.push(*known.entry(entry).or_insert_with(|| {
                    let first = columns.len();
                    columns.resize(first + pairs, Pair::default());
                    let column: &mut [u8] = bytemuck::cast_slice_mut(&mut columns[first..]);
                    for (other, held) in matrix.column(item) {
                        column[other / 8] |= u8::from(!held.agrees_with(entry)) << (other % 8);
                    }
                    first as u32
                }));
                if size_of_val(&columns[..]) > MOST_BYTES {
                    return None;
                }
            }
        }
        Some(Self { item_blocks, root, rows, columns, column_of })
    }

    #[inline(always)]
    pub(super) fn is_live(&self, state: &[Block], option: usize) -> bool {
        state[self.item_blocks + option / 8 / LANES].0[option / 8 % LANES] >> (option % 8) & 1 == 1
    }

    #[inline(always)]
    pub(super) fn choose(&self, simd: impl Simd, matrix: &Matrix, state: &mut [Block], row: usize) {
        let (open, live) = state.split_at_mut(self.item_blocks);
        for (block, &items) in open.iter_mut().zip(&self.rows[row * self.item_blocks..]) {
            *block = simd.and_not(*block, items);
        }
        let firsts = &self.column_of[matrix.span(row)];
        for (at, pair) in live.as_chunks_mut::<2>().0.iter_mut().enumerate() {
            let [mut low, mut high] = *pair;
            for &first in firsts {
                let column = &self.columns[first as usize + at];
                (low, high) = (simd.and_not(low, column[0]), simd.and_not(high, column[1]));
            }
            *pair = [low, high];
        }
    }

    /// Makes the forced choices. `scratch` has room for every option and eight more.
    #[inline(always)]
    pub(super) fn propagate(
        &self,
        simd: impl Simd,
        matrix: &Matrix,
        (state, scratch): (&mut [Block], &mut [u16]),
        queue: &mut Vec<u32>,
    ) -> Propagated {
        loop {
            let (open, live) = state.split_at(self.item_blocks);
            let live = list(simd, live, scratch);
            let fewest = match self.item_blocks {
                1 => self.count::<1, _>(simd, open, live),
                2 => self.count::<2, _>(simd, open, live),
                3 => self.count::<3, _>(simd, open, live),
                4 => self.count::<4, _>(simd, open, live),
                _ => self.count::<8, _>(simd, open, live),
            };
            if fewest.lanes_of(0) != 0 {
                return Propagated::Contradiction;
            }
            let Some(item) = fewest.first() else { return Propagated::Cover };
            let (first, mut found) = (queue.len(), 0);
            let holds: &[u8] = &bytemuck::cast_slice(&self.rows)[item..];
            for at in 0..live.len() {
                let option = live[at];
                live[found] = option;
                found += usize::from(holds[usize::from(option) * self.item_blocks * LANES]);
            }
            queue.extend(live[..found].iter().map(|&option| u32::from(option)));
            if found > 1 {
                return Propagated::Branch(first);
            }
            self.choose(simd, matrix, state, queue[first] as usize);
        }
    }

    #[inline(always)]
    fn count<const N: usize, S: Simd>(&self, simd: S, open: &[Block], live: &[u16]) -> Fewest<S> {
        let (rows, mut counts) = (self.rows.as_chunks::<N>().0, [simd.splat(0); N]);
        for &option in live {
            let row = &rows[usize::from(option)];
            for block in 0..N {
                counts[block] = simd.saturating_add(counts[block], row[block]);
            }
        }
        let mut fewest = Fewest::new(simd);
        for block in 0..N {
            let closed = simd.equal(open[block], simd.splat(0));
            fewest.add(simd.or(simd.min(counts[block], simd.splat(CLOSED - 1)), closed));
        }
        fewest
    }
}

/// The members of a bit set, in order. It takes one step for each byte that is not zero.
#[inline(always)]
fn list<'a>(simd: impl Simd, bits: &[Block], scratch: &'a mut [u16]) -> &'a mut [u16] {
    let mut length = 0;
    for (at, pair) in bits.as_chunks::<2>().0.iter().enumerate() {
        let zeros =
            u64::from(simd.lanes_of(pair[0], 0)) | u64::from(simd.lanes_of(pair[1], 0)) << LANES;
        let bytes: &[u8; 2 * LANES] = bytemuck::cast_ref(pair);
        for place in ones(!zeros) {
            let (byte, first) = (bytes[place % (2 * LANES)], (at * PAIR_BITS + 8 * place) as u16);
            let mut members = PLACES[usize::from(byte)];
            for member in &mut members {
                *member |= first;
            }
            scratch[length..length + 8].copy_from_slice(&members);
            length += byte.count_ones() as usize;
        }
    }
    &mut scratch[..length]
}
