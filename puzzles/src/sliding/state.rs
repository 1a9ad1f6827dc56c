//! A board in one machine word.

use std::fmt::Debug;
use std::hash::{Hash, Hasher};

use super::board::Board;

/// A word that a board is packed into: `u64` for up to 16 cells, and `u128` for any board.
pub trait Word: sealed::Cells + Copy + Debug + Default + Eq + Hash + Send + Sync + 'static {}

mod sealed {
    pub trait Cells {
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

        impl sealed::Cells for $integer {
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
    pub(super) fn pack(board: &Board, goal: &Board) -> Self {
        let mut state = Self { tiles: W::default(), blank: board.blank() as u32, distance: 0 };
        for (cell, &tile) in (0..).zip(&board.tiles) {
            state.tiles = state.tiles.toggled(W::unit(cell), tile);
            state.distance += u32::from(distance(goal, cell.into(), tile).unsigned_abs());
        }
        state
    }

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
    let (rows, columns) = (
        (cell / goal.width).abs_diff(home / goal.width),
        (cell % goal.width).abs_diff(home % goal.width),
    );
    (rows + columns) as i8
}
