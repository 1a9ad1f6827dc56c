//! A grid and its geometry.

use std::fmt::{self, Write};

/// The sides that a grid may have, each with the height of its boxes.
pub(super) const SHAPES: [(usize, usize); 5] = [(4, 2), (6, 2), (9, 3), (16, 4), (25, 5)];

/// A Sudoku whose clues do not clash. It prints as one line, with `.` for an empty cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    pub(super) shape: Shape,
    /// Row by row, the digits from 1, and 0 for an empty cell.
    pub(super) cells: Vec<u8>,
    /// How each digit is written.
    pub(super) symbols: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    pub(super) side: usize,
    pub(super) box_height: usize,
}

impl Shape {
    pub(super) fn of_cells(count: usize) -> Option<Self> {
        let shape = SHAPES.into_iter().find(|(side, _)| side * side == count);
        shape.map(|(side, box_height)| Self { side, box_height })
    }

    pub(super) fn box_width(self) -> usize {
        self.side / self.box_height
    }

    /// The row, the column and the box that a cell is in.
    pub(super) fn units(self, cell: usize) -> [usize; 3] {
        let (row, column) = (cell / self.side, cell % self.side);
        [row, column, row - row % self.box_height + column / self.box_width()]
    }

    /// A cell as solvers write it, such as `r2c7`.
    pub(super) fn name(self, cell: usize) -> String {
        format!("r{}c{}", cell / self.side + 1, cell % self.side + 1)
    }
}

impl Grid {
    pub(super) fn symbol(&self, digit: u8) -> char {
        digit.checked_sub(1).map_or('.', |at| self.symbols.as_bytes()[usize::from(at)].into())
    }

    /// The first two cells that hold the same digit in one unit, and the kind of that unit.
    pub(super) fn clash(&self) -> Option<(usize, usize, &'static str)> {
        let mut seen = [[0_u32; 25]; 3];
        for (cell, &digit) in self.cells.iter().enumerate().filter(|&(_, &digit)| digit > 0) {
            for (kind, unit) in self.shape.units(cell).into_iter().enumerate() {
                if seen[kind][unit] >> digit & 1 == 1 {
                    let is_twin = |&other: &usize| {
                        self.cells[other] == digit && self.shape.units(other)[kind] == unit
                    };
                    return Some(((0..cell).find(is_twin)?, cell, ["row", "column", "box"][kind]));
                }
                seen[kind][unit] |= 1 << digit;
            }
        }
        None
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cells.iter().try_for_each(|&digit| f.write_char(self.symbol(digit)))
    }
}
