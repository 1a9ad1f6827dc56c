//! A grid as an exact cover. An option puts a digit in a cell, and so covers four items: the cell,
//! and that digit in the cell's row, column and box.

use std::sync::OnceLock;

use itertools::iproduct;
use statewalk::constraint::{CoverError, ExactCover, Selection};

use super::grid::{Grid, Shape};

impl Shape {
    pub(super) fn option(self, cell: usize, digit: u8) -> usize {
        cell * self.side + usize::from(digit) - 1
    }

    /// The cell and the digit of an option.
    pub(super) fn placement(self, option: usize) -> (usize, u8) {
        (option / self.side, (option % self.side) as u8 + 1)
    }

    fn empty_problem(self) -> Result<ExactCover, CoverError> {
        let mut cover = ExactCover::builder();
        cover.primary(iproduct!(0..4, 0..self.side, 0..self.side))?;
        for (cell, digit) in iproduct!(0..self.side * self.side, 0..self.side) {
            let [row, column, block] = self.units(cell);
            cover.option([
                (0, row, column),
                (1, row, digit),
                (2, column, digit),
                (3, block, digit),
            ])?;
        }
        cover.build()
    }
}

impl Grid {
    /// The empty grid of each size is built once, since a file may hold millions of puzzles.
    pub(super) fn problem(&self) -> Result<ExactCover, CoverError> {
        static EMPTY: [OnceLock<Result<ExactCover, CoverError>>; 26] =
            [const { OnceLock::new() }; 26];
        let empty = EMPTY[self.shape.side].get_or_init(|| self.shape.empty_problem());
        let clues = self.cells.iter().enumerate().filter(|&(_, &digit)| digit > 0);
        empty
            .as_ref()
            .map_err(Clone::clone)?
            .given(clues.map(|(cell, &digit)| self.shape.option(cell, digit)))
    }

    /// This grid with the chosen digits written in.
    pub(super) fn filled(&self, chosen: &Selection) -> Self {
        let mut filled = self.clone();
        for (cell, digit) in chosen.options().iter().map(|&option| self.shape.placement(option)) {
            filled.cells[cell] = digit;
        }
        filled
    }
}
