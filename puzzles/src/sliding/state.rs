//! A board in one machine word, its rank, and a key for where the boards are too many to rank.

use std::fmt::Debug;
use std::hash::{Hash, Hasher};

use itertools::iproduct;
use statewalk::pattern::Permutations;
use statewalk::{Encoding, Ranking};

use super::board::Board;

/// A word that a board is packed into: `u64` for up to 16 cells, and `u128` for any board.
pub trait Word: sealed::TileFields + Debug + Default + Eq + Hash + Send + Sync + 'static {}

mod sealed {
    use std::ops::{BitXor, Mul, Shl, Shr};

    pub trait TileFields:
        Copy
        + From<u8>
        + Into<u128>
        + BitXor<Output = Self>
        + Mul<Output = Self>
        + Shl<u8, Output = Self>
        + Shr<u8, Output = Self>
    {
        /// The bits of a cell.
        const WIDTH: u8;
        const CELLS: usize = 8 * size_of::<Self>() / Self::WIDTH as usize;

        #[inline]
        fn get(self, cell: u8) -> u8 {
            (self >> (cell * Self::WIDTH)).into() as u8 & ((1 << Self::WIDTH) - 1)
        }
    }
}

impl Word for u64 {}
impl sealed::TileFields for u64 {
    const WIDTH: u8 = 4;
}

impl Word for u128 {}
impl sealed::TileFields for u128 {
    const WIDTH: u8 = 5;
}

/// A packed board. [`Sliding::board`](super::Sliding::board) unpacks it.
#[derive(Clone, Copy, Debug, Eq)]
pub struct State<W = u64> {
    pub(super) tiles: W,
    // These two follow from `tiles`, and are carried along so that a move costs O(1).
    // They are as wide as leaves no padding, which copies more slowly.
    pub(super) blank: u32,
    /// The Manhattan distance to the goal.
    pub(super) distance: u32,
}

impl<W: PartialEq> PartialEq for State<W> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.tiles == other.tiles
    }
}

impl<W: Hash> Hash for State<W> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.tiles.hash(hasher);
    }
}

const TILE_BITS: u32 = 5;

/// Makes states from their tiles, keys or ranks, quickly enough for a sweep to do it for each.
#[derive(Clone, Debug)]
pub(super) struct Packer {
    /// By cell, then by tile: how far the cell is from the tile's place in the goal; 0 for the blank.
    pub(super) distances: Vec<[u8; 1 << TILE_BITS]>,
    /// The orders of the tiles, unless the boards are too many for a `u64`.
    orders: Option<Permutations>,
    /// That of the start, and so of every board that is ranked.
    parity: usize,
    width: usize,
}

impl Packer {
    pub(super) fn new(start: &Board, goal: &Board) -> Self {
        let (width, cells) = (goal.width, goal.tiles.len());
        let mut distances = vec![[0; 1 << TILE_BITS]; cells];
        for (cell, home) in iproduct!(0..cells, 0..cells).filter(|it| it.1 != goal.blank()) {
            let rows = (cell / width).abs_diff(home / width);
            let columns = (cell % width).abs_diff(home % width);
            distances[cell][usize::from(goal.tiles[home])] = (rows + columns) as u8;
        }
        let orders = Permutations::new(cells - 1, cells - 1);
        Self { distances, orders, parity: start.parity(), width }
    }

    #[inline]
    pub(super) fn ranking<W: Word>(&self) -> Option<impl Ranking<State<W>>> {
        self.orders.as_ref().map(|orders| Numbering(self, orders))
    }

    #[inline]
    fn cells(&self) -> u8 {
        self.distances.len() as u8
    }

    /// `tile` gives the tile in a cell.
    #[inline]
    pub(super) fn pack<W: Word>(&self, tile: impl Fn(u8) -> u8) -> State<W> {
        let mut state = State { tiles: W::default(), blank: 0, distance: 0 };
        for (cell, distances) in (0..).zip(&self.distances) {
            let tile = tile(cell);
            state.tiles = state.tiles ^ W::from(tile) << (cell * W::WIDTH);
            state.blank += u32::from(cell) * u32::from(tile == 0);
            state.distance += u32::from(distances[usize::from(tile) % distances.len()]);
        }
        state
    }
}

/// The tiles side by side.
impl<W: Word> Encoding<State<W>> for Packer {
    fn bits(&self) -> u32 {
        u32::from(self.cells()) * TILE_BITS
    }

    fn encode(&self, state: &State<W>, key: &mut [u64]) {
        let cells = (0..self.cells()).rev();
        let tiles = cells.fold(0, |all, cell| all << TILE_BITS | u128::from(state.tiles.get(cell)));
        key.iter_mut().zip([0, 64]).for_each(|(word, shift)| *word = (tiles >> shift) as u64);
    }

    fn decode(&self, key: &[u64]) -> State<W> {
        let tiles = key.iter().rev().fold(0, |tiles, &word| tiles << 64 | u128::from(word));
        self.pack(|cell| (tiles >> (u32::from(cell) * TILE_BITS)) as u8 % (1 << TILE_BITS))
    }
}

/// Ranks a board by the place of its tiles' order in the dictionary, halved, and then by its blank.
/// The two orders that halve to one number differ by a swap, so only one has the right parity.
struct Numbering<'a>(&'a Packer, &'a Permutations);

impl<W: Word> Ranking<State<W>> for Numbering<'_> {
    fn size(&self) -> u64 {
        self.1.size().div_ceil(2) * u64::from(self.0.cells())
    }

    #[inline]
    fn rank(&self, state: &State<W>) -> u64 {
        let (Self(packer, orders), blank) = (self, state.blank as u8);
        let tile = |place| state.tiles.get(place + u8::from(place >= blank)) - 1;
        let order = orders.rank((0..packer.cells() - 1).map(tile));
        order / 2 * u64::from(packer.cells()) + u64::from(blank)
    }

    fn unrank(&self, rank: u64) -> State<W> {
        let Self(packer, orders) = self;
        let (cells, mut tiles) = (u64::from(packer.cells()), [0; 32]);
        let (blank, order) = ((rank % cells) as u8, &mut tiles[..cells as usize - 1]);
        orders.unrank(rank / cells * 2, order);
        // Bit `t` of `odd` says whether an odd number of the tiles so far are greater than `t`.
        let (mut parity, mut odd) = (usize::from(blank) / packer.width * (packer.width - 1), 0_u32);
        for &tile in &*order {
            parity ^= (odd >> tile) as usize;
            odd ^= (1 << tile) - 1;
        }
        if let [.., a, b] = order {
            (*a, *b) = if parity % 2 == packer.parity { (*a, *b) } else { (*b, *a) };
        }
        packer.pack(|cell| {
            (tiles[usize::from(cell - u8::from(cell > blank))] + 1) * u8::from(cell != blank)
        })
    }
}
