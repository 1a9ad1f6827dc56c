//! A grid, its geometry, and the exact cover that it is. An option puts a digit in a cell, and so
//! covers the cell, and that digit in each of the cell's units.

use std::cell::RefCell;
use std::fmt;

use itertools::{Itertools, iproduct};
use statewalk::constraint::{CoverError, ExactCover};

pub(super) const MAX_SIDE: usize = 36;

const UNITS: [&str; 4] = ["row", "column", "box", "diagonal"];

/// A Sudoku whose clues do not clash. It prints as one line, with `.` for an empty cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    pub(super) shape: Geometry,
    /// Row by row, the digits from 1, and 0 for an empty cell.
    pub(super) cells: Vec<u8>,
    /// How each digit is written.
    pub(super) symbols: &'static str,
    /// With pencil marks, the cell and the digit of each option, in order. Without them it is empty,
    /// and every cell has an option for every digit.
    pub(super) allowed: Vec<(usize, u8)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Geometry {
    pub(super) side: usize,
    pub(super) box_height: usize,
    pub(super) has_diagonals: bool,
}

/// The height of the boxes that are nearest to square and no higher than wide, if a side has boxes.
pub(super) fn usual_box_height(side: usize) -> Option<usize> {
    (2..=side.isqrt()).rfind(|&height| side.is_multiple_of(height)).filter(|_| side <= MAX_SIDE)
}

impl Geometry {
    pub(super) fn box_width(self) -> usize {
        self.side / self.box_height
    }

    /// Each unit that a cell is in: its place in [`UNITS`], and its number among those of that kind.
    fn units(self, cell: usize) -> impl Iterator<Item = (usize, usize)> {
        let (row, column) = (cell / self.side, cell % self.side);
        let block = row - row % self.box_height + column / self.box_width();
        let diagonals = [row == column, row + column + 1 == self.side].into_iter();
        let diagonals = diagonals.positions(move |is_on| is_on && self.has_diagonals);
        [(0, row), (1, column), (2, block)].into_iter().chain(diagonals.map(|number| (3, number)))
    }

    /// A cell as solvers write it, such as `r2c7`.
    pub(super) fn name(self, cell: usize) -> String {
        format!("r{}c{}", cell / self.side + 1, cell % self.side + 1)
    }

    fn cover(self, options: &[(usize, u8)]) -> Result<ExactCover, CoverError> {
        let (mut cover, side) = (ExactCover::builder(), self.side);
        let units = iproduct!(0..3, 0..side).chain([(3, 0), (3, 1)]);
        let units = units.filter(|unit| unit.0 < 3 || self.has_diagonals);
        cover.primary((0..side * side).map(|cell| (None, cell)))?;
        cover.primary(iproduct!(units.map(Some), 1..=side))?;
        for &(cell, digit) in options {
            let digits = self.units(cell).map(|unit| (Some(unit), usize::from(digit)));
            cover.option(std::iter::once((None, cell)).chain(digits))?;
        }
        cover.build()
    }
}

impl Grid {
    pub(super) fn symbol(&self, digit: u8) -> char {
        digit.checked_sub(1).map_or('.', |at| self.symbols.as_bytes()[usize::from(at)].into())
    }

    pub(super) fn digit_named(&self, name: &str) -> Option<u8> {
        // A saved solution may call the digit `G` that no clue of a hexadecimal grid shows.
        let is_hexadecimal = self.symbols.starts_with('0') && self.shape.side == 16;
        let name = if is_hexadecimal && name == "g" { "0" } else { name };
        let at = self.symbols.to_lowercase().find(name.chars().exactly_one().ok()?)?;
        Some(at as u8 + 1)
    }

    /// The option that puts a digit in a cell, unless the pencil marks rule it out.
    pub(super) fn option(&self, cell: usize, digit: u8) -> Option<usize> {
        if self.allowed.is_empty() {
            return Some(cell * self.shape.side + usize::from(digit) - 1);
        }
        self.allowed.binary_search(&(cell, digit)).ok()
    }

    /// The cell and the digit of an option.
    pub(super) fn placement(&self, option: usize) -> (usize, u8) {
        let side = self.shape.side;
        self.allowed.get(option).copied().unwrap_or((option / side, (option % side) as u8 + 1))
    }

    pub(super) fn clues(&self) -> impl Iterator<Item = (usize, u8)> {
        self.cells.iter().copied().enumerate().filter(|&(_, digit)| digit > 0)
    }

    /// The first two cells that hold the same digit in one unit, and the kind of that unit.
    pub(super) fn clash(&self) -> Option<(usize, usize, &'static str)> {
        let mut seen = [[0_u64; MAX_SIDE]; UNITS.len()];
        for (cell, digit) in self.clues() {
            let is_taken = |&(kind, number): &(usize, usize)| {
                let digits = &mut seen[kind][number];
                std::mem::replace(digits, *digits | 1 << digit) >> digit & 1 == 1
            };
            if let Some(unit) = self.shape.units(cell).find(is_taken) {
                let is_twin = |&other: &usize| {
                    self.cells[other] == digit && self.shape.units(other).contains(&unit)
                };
                return Some(((0..cell).find(is_twin)?, cell, UNITS[unit.0]));
            }
        }
        None
    }

    pub(super) fn problem(&self) -> Result<ExactCover, CoverError> {
        thread_local! {
            /// The last empty grid, which is kept since a file may hold millions of puzzles.
            static EMPTY: RefCell<Option<(Geometry, ExactCover)>> = const { RefCell::new(None) };
        }
        let Geometry { side, .. } = self.shape;
        let clues = self.clues().filter_map(|(cell, digit)| self.option(cell, digit));
        if !self.allowed.is_empty() {
            return self.shape.cover(&self.allowed)?.given(clues);
        }
        EMPTY.with_borrow_mut(|kept| match kept {
            Some((shape, empty)) if *shape == self.shape => empty.given(clues),
            _ => {
                let options = iproduct!(0..side * side, 1..=side as u8).collect_vec();
                kept.insert((self.shape, self.shape.cover(&options)?)).1.given(clues)
            }
        })
    }

    /// The cells, with these options' digits written in.
    pub(super) fn filled(&self, options: impl Iterator<Item = usize>) -> Vec<u8> {
        let mut cells = self.cells.clone();
        options.map(|option| self.placement(option)).for_each(|(cell, digit)| cells[cell] = digit);
        cells
    }

    /// The clues and these options' digits, on one line.
    pub(super) fn line(&self, options: impl Iterator<Item = usize>) -> String {
        let symbols = self.filled(options).into_iter().map(|digit| self.symbol(digit) as u8);
        String::from_utf8(symbols.collect()).expect("the symbols are ASCII")
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.line(std::iter::empty()))
    }
}
