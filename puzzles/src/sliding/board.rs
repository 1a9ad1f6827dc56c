//! A board as people see it, and which boards can reach which.

use std::fmt;

use itertools::Itertools;

pub(super) const MAX_SIDE: usize = 5;

/// Where the blank goes. It prints as `U`, `D`, `L` or `R`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// To the row above.
    Up,
    /// To the row below.
    Down,
    /// To the column on the left.
    Left,
    /// To the column on the right.
    Right,
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["U", "D", "L", "R"][*self as usize])
    }
}

/// Why a board, or a puzzle of two boards, cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// A side is 0 or more than 5. Holds the width and the height.
    #[error("a board is from 1x1 to {MAX_SIDE}x{MAX_SIDE}, not {0}x{1}")]
    Size(usize, usize),
    /// The numbers do not fill the board. Holds the number of cells, and how many were given.
    #[error("the board has {0} cells, but {1} numbers are given")]
    Count(usize, usize),
    /// A number is too great for the board. Holds it, and the greatest tile.
    #[error("there is no tile {0}: this board's tiles go up to {1}")]
    OutOfRange(u8, u8),
    /// A number stands twice. Holds it, and one that is missing.
    #[error("{0} stands twice, and {1} is missing")]
    Repeated(u8, u8),
    /// The start and the goal are of different shapes.
    #[error("the start and the goal differ in shape")]
    Mismatch,
    /// The board has more than 16 cells, and the word is `u64`.
    #[error("a board of more than 16 cells needs `Sliding<u128>`")]
    NarrowWord,
}

/// Numbered tiles in a rectangle, with 0 for the blank. It prints as its numbers, row by row.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub(super) width: usize,
    pub(super) tiles: Vec<u8>,
}

impl Board {
    /// A board from its numbers, row by row.
    ///
    /// # Errors
    ///
    /// Unless each side is from 1 to 5, and each number below the count of cells stands once.
    pub fn new(width: usize, height: usize, tiles: impl Into<Vec<u8>>) -> Result<Self, BoardError> {
        let (cells, tiles) = (cells(width, height)?, tiles.into());
        if tiles.len() != usize::from(cells) {
            return Err(BoardError::Count(cells.into(), tiles.len()));
        }
        if let Some(&tile) = tiles.iter().find(|&&tile| tile >= cells) {
            return Err(BoardError::OutOfRange(tile, cells - 1));
        }
        let repeated = (0..tiles.len()).find(|&at| tiles[..at].contains(&tiles[at]));
        match repeated.zip((0..cells).find(|tile| !tiles.contains(tile))) {
            Some((at, missing)) => Err(BoardError::Repeated(tiles[at], missing)),
            None => Ok(Self { width, tiles }),
        }
    }

    /// The usual goal: 1, 2 and so on, with the blank last.
    ///
    /// # Errors
    ///
    /// Unless each side is from 1 to 5.
    pub fn ordered(width: usize, height: usize) -> Result<Self, BoardError> {
        Ok(Self { width, tiles: (1..cells(width, height)?).chain([0]).collect() })
    }

    /// A random board that can reach this one. A seed gives the same board on every platform.
    #[must_use]
    pub fn shuffled(&self, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut up_to = |last: usize| random.u32(0..=last as u32) as usize;
        let mut board = self.clone();
        if self.is_line() {
            board.tiles.remove(self.blank());
            board.tiles.insert(up_to(self.tiles.len() - 1), 0);
            return board;
        }
        for cell in (1..self.tiles.len()).rev() {
            board.tiles.swap(cell, up_to(cell));
        }
        if !board.can_reach(self) {
            board.change_parity();
        }
        board
    }

    /// The number of columns.
    #[must_use]
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    #[must_use]
    pub fn height(&self) -> usize {
        self.tiles.len() / self.width
    }

    /// The numbers, row by row.
    #[must_use]
    pub fn tiles(&self) -> &[u8] {
        &self.tiles
    }

    pub(super) fn blank(&self) -> usize {
        self.tiles.iter().take_while(|&&tile| tile != 0).count()
    }

    fn numbered(&self) -> impl Iterator<Item = &u8> {
        self.tiles.iter().filter(|&&tile| tile != 0)
    }

    fn is_line(&self) -> bool {
        self.width == 1 || self.height() == 1
    }

    /// What no move changes. A move along a row keeps the tiles' order. One along a column changes
    /// the blank's row and takes a tile past `width - 1` others.
    pub(super) fn parity(&self) -> usize {
        let greater_before = |(at, tile)| self.numbered().take(at).filter(|&it| it > tile).count();
        let inversions: usize = self.numbered().enumerate().map(greater_before).sum();
        (inversions + self.blank() / self.width * (self.width - 1)) % 2
    }

    /// Swaps the last two numbered tiles.
    pub(super) fn change_parity(&mut self) {
        if let Some((a, b)) = self.tiles.iter().positions(|&tile| tile != 0).rev().next_tuple() {
            self.tiles.swap(a, b);
        }
    }

    /// Boards of equal parity reach each other, except in a line, where no tile passes another.
    pub(super) fn can_reach(&self, other: &Self) -> bool {
        if self.is_line() {
            self.numbered().eq(other.numbered())
        } else {
            self.parity() == other.parity()
        }
    }
}

fn cells(width: usize, height: usize) -> Result<u8, BoardError> {
    let fits = |side| (1..=MAX_SIDE).contains(&side);
    let cells = (fits(width) && fits(height)).then(|| (width * height) as u8);
    cells.ok_or(BoardError::Size(width, height))
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.tiles.iter().format(" "))
    }
}
