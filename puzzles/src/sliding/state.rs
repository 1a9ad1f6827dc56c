//! A board in one machine word, its rank, and a key for where the boards are too many to rank.

use std::fmt::Debug;
use std::hash::{Hash, Hasher};

use statewalk::pattern::Permutations;
use statewalk::{Encoding, Ranking};

use super::board::Board;

/// A word that a board is packed into: `u64` for up to 16 cells, and `u128` for any board.
pub trait Word:
    sealed::TileFields + Copy + Debug + Default + Eq + Hash + Send + Sync + 'static
{
}

mod sealed {
    pub trait TileFields {
        const CELLS: usize;

        fn get(self, cell: u8) -> u8;
        /// Moves every tile one cell towards the first.
        fn shifted(self) -> Self;
        /// A word with a 1 in the cell.
        fn unit(cell: u8) -> Self;
        /// Puts `tile` in those of `cells` that are blank, and takes it out of the others. `cells`
        /// has a 1 in each.
        fn toggled(self, cells: Self, tile: u8) -> Self;
    }
}

macro_rules! word {
    ($integer:ty, $bits:literal) => {
        impl Word for $integer {}

        impl sealed::TileFields for $integer {
            const CELLS: usize = Self::BITS as usize / $bits;

            #[inline]
            fn get(self, cell: u8) -> u8 {
                (self >> (cell * $bits)) as u8 & ((1 << $bits) - 1)
            }
            #[inline]
            fn shifted(self) -> Self {
                self >> $bits
            }
            #[inline]
            fn unit(cell: u8) -> Self {
                1 << (cell * $bits)
            }
            #[inline]
            fn toggled(self, cells: Self, tile: u8) -> Self {
                self ^ cells.wrapping_mul(tile.into())
            }
        }
    };
}

word!(u64, 4);
word!(u128, 5);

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

impl<W: Word> State<W> {
    #[inline]
    pub(super) fn tile(&self, cell: u8) -> u8 {
        self.tiles.get(cell)
    }

    #[inline]
    pub(super) fn blank(&self) -> u8 {
        self.blank as u8
    }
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

/// How far a cell is from the tile's place in the goal; 0 for the blank.
pub(super) fn distance(goal: &Board, cell: usize, tile: u8) -> i8 {
    let home = goal.tiles.iter().position(|&other| other == tile && tile != 0).unwrap_or(cell);
    let rows = (cell / goal.width).abs_diff(home / goal.width);
    (rows + (cell % goal.width).abs_diff(home % goal.width)) as i8
}

const TILE_BITS: u32 = 5;

/// Makes states from their tiles, quickly enough for a sweep to do it for each.
#[derive(Clone, Debug)]
pub(super) struct Packer {
    /// By cell, and then by tile.
    distances: Vec<[u8; 1 << TILE_BITS]>,
}

impl Packer {
    pub(super) fn new(goal: &Board) -> Self {
        let from =
            |cell| std::array::from_fn(|tile| distance(goal, cell, tile as u8).unsigned_abs());
        Self { distances: (0..goal.tiles.len()).map(from).collect() }
    }

    /// `tile` gives the tile in a cell.
    #[inline]
    pub(super) fn pack<W: Word>(&self, tile: impl Fn(u8) -> u8) -> State<W> {
        let mut state = State { tiles: W::default(), blank: 0, distance: 0 };
        for (cell, distances) in (0..).zip(&self.distances) {
            let tile = tile(cell);
            state.tiles = state.tiles.toggled(W::unit(cell), tile);
            state.blank += u32::from(cell) * u32::from(tile == 0);
            state.distance += u32::from(distances[usize::from(tile) % distances.len()]);
        }
        state
    }
}

/// The tiles side by side.
impl<W: Word> Encoding<State<W>> for Packer {
    fn bits(&self) -> u32 {
        self.distances.len() as u32 * TILE_BITS
    }

    fn encode(&self, state: &State<W>, key: &mut [u64]) {
        let cells = (0..self.distances.len() as u8).rev();
        let tiles = cells.fold(0, |tiles, cell| tiles << TILE_BITS | u128::from(state.tile(cell)));
        key.iter_mut().zip([0, 64]).for_each(|(word, shift)| *word = (tiles >> shift) as u64);
    }

    fn decode(&self, key: &[u64]) -> State<W> {
        let tiles = key.iter().rev().fold(0, |tiles, &word| tiles << 64 | u128::from(word));
        self.pack(|cell| (tiles >> (u32::from(cell) * TILE_BITS)) as u8 % (1 << TILE_BITS))
    }
}

/// Ranks a board by the place of its tiles' order in the dictionary, halved, and then by its blank.
/// The two orders that halve to one number differ by a swap, so only one has the right parity.
#[derive(Clone, Debug)]
pub(super) struct Numbering {
    orders: Permutations,
    cells: u8,
    size: u64,
    parity: usize,
    width: usize,
    packer: Packer,
}

impl Numbering {
    /// `None` where the boards are too many for a `u64`.
    pub(super) fn new(start: &Board, goal: &Board) -> Option<Self> {
        let cells = goal.tiles.len();
        let orders = Permutations::new(cells - 1, cells - 1)?;
        let size = orders.size().div_ceil(2).checked_mul(cells as u64)?;
        let (parity, packer) = (start.parity(), Packer::new(goal));
        Some(Self { orders, cells: cells as u8, size, parity, width: goal.width, packer })
    }
}

impl<W: Word> Ranking<State<W>> for Numbering {
    fn size(&self) -> u64 {
        self.size
    }

    #[inline]
    fn rank(&self, state: &State<W>) -> u64 {
        let tile = |place| state.tile(place + u8::from(place >= state.blank())) - 1;
        let order = self.orders.rank((0..self.cells - 1).map(tile));
        order / 2 * u64::from(self.cells) + u64::from(state.blank())
    }

    fn unrank(&self, rank: u64) -> State<W> {
        let (cells, mut tiles) = (u64::from(self.cells), [0; 32]);
        let (blank, order) = ((rank % cells) as u8, &mut tiles[..usize::from(self.cells) - 1]);
        self.orders.unrank(rank / cells * 2, order);
        // Bit `t` of `odd` says whether an odd number of the tiles so far are greater than `t`.
        let (mut parity, mut odd) = (usize::from(blank) / self.width * (self.width - 1), 0_u32);
        for &tile in &*order {
            parity ^= (odd >> tile) as usize;
            odd ^= (1 << tile) - 1;
        }
        if let [.., a, b] = order {
            (*a, *b) = if parity % 2 == self.parity { (*a, *b) } else { (*b, *a) };
        }
        self.packer.pack(|cell| {
            (tiles[usize::from(cell - u8::from(cell > blank))] + 1) * u8::from(cell != blank)
        })
    }
}
