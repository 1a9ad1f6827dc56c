//! Sets of cubes, and the ways to turn them. A flat shape is one cube thick.

use itertools::{Itertools, iproduct};

/// A column, a row and a layer.
pub(super) type Cube = [i32; 3];

/// A board or a piece: its cells, moved so that the least coordinate on each axis is 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Shape {
    /// In order, and never empty.
    pub(super) cells: Vec<Cube>,
}

/// One of the 48 symmetries of a cube: where each axis comes from, and with which sign.
#[derive(Clone, Copy, Debug)]
pub(super) struct CubeSymmetry([usize; 3], [i32; 3]);

impl CubeSymmetry {
    /// All of them, with the identity first.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        let axes = [[0, 1, 2], [1, 2, 0], [2, 0, 1], [1, 0, 2], [0, 2, 1], [2, 1, 0]];
        iproduct!(axes, [1, -1], [1, -1], [1, -1]).map(|(axes, x, y, z)| Self(axes, [x, y, z]))
    }

    /// Whether a piece can be turned so, without a mirror. That includes turning a flat piece over,
    /// unless it is one-sided.
    pub(super) fn is_rotation(self, is_one_sided: bool) -> bool {
        let Self(axes, signs) = self;
        (axes[1] == (axes[0] + 1) % 3) == (signs.iter().product::<i32>() == 1)
            && (!is_one_sided || (axes[2], signs[2]) == (2, 1))
    }

    /// The cells in the same order, turned and then moved to the origin.
    pub(super) fn apply(self, cells: &[Cube]) -> Vec<Cube> {
        let Self(axes, signs) = self;
        at_origin(cells.iter().map(|cell| [0, 1, 2].map(|to| signs[to] * cell[axes[to]])).collect())
    }
}

fn at_origin(mut cells: Vec<Cube>) -> Vec<Cube> {
    for axis in 0..3 {
        let least = cells.iter().map(|cell| cell[axis]).min().unwrap_or(0);
        for cell in &mut cells {
            cell[axis] -= least;
        }
    }
    cells
}

impl Shape {
    pub(super) fn new(cells: Vec<Cube>) -> Self {
        let mut cells = at_origin(cells);
        cells.sort_unstable();
        Self { cells }
    }

    pub(super) fn cuboid([width, height, depth]: [i32; 3]) -> Self {
        Self::new(iproduct!(0..width, 0..height, 0..depth).map(Cube::from).collect())
    }

    /// The width, the height and the depth.
    pub(super) fn extent(&self) -> [usize; 3] {
        let most = |axis: usize| self.cells.iter().map(|cell| cell[axis]).max().unwrap_or(0);
        [0, 1, 2].map(|axis| most(axis).unsigned_abs() as usize + 1)
    }

    pub(super) fn index_of(&self, cell: Cube) -> Option<usize> {
        self.cells.binary_search(&cell).ok()
    }

    pub(super) fn turned(&self, turn: CubeSymmetry) -> Self {
        Self::new(turn.apply(&self.cells))
    }

    /// The different shapes that rotations give.
    pub(super) fn orientations(&self, is_one_sided: bool) -> Vec<Self> {
        CubeSymmetry::all()
            .filter(|turn| turn.is_rotation(is_one_sided))
            .map(|turn| self.turned(turn))
            .unique()
            .collect()
    }

    /// How many more cells it has of one colour of a chessboard than of the other.
    pub(super) fn imbalance(&self) -> usize {
        let dark = self.cells.iter().filter(|cell| cell.iter().sum::<i32>() % 2 == 0).count();
        dark.abs_diff(self.cells.len() - dark)
    }
}
