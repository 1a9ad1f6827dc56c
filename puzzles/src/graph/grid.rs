//! A maze or a grid of costs, as one byte for each cell. Its edges are never stored.

use itertools::Itertools;

/// A row and a column, from zero.
pub(super) type MazeCell = [usize; 2];

pub(super) const WALL: u8 = b'#';
pub(super) const FLOOR: u8 = b'.';
/// Water is entered only from water, and left only for water.
pub(super) const WATER: u8 = b'W';
/// The slope of each direction. A direction's opposite is as far from the other end.
pub(super) const SLOPES: [u8; 4] = *b"^<>v";

/// The length of a diagonal move: √2 to 32 binary places. Sums of those are exact below two million,
/// so paths of one length tie, in whatever order they are added up.
pub(super) const DIAGONAL: f64 = 6_074_001_000.0 / 4_294_967_296.0;

/// The upright and the level direction that make each diagonal one. Those are numbered from 4.
const DIAGONALS: [[usize; 2]; 4] = [[0, 1], [0, 2], [3, 1], [3, 2]];

/// A node is a cell's place in `cells`. A cell is a wall, floor, water, a slope, or a digit that is
/// the cost of entering it.
#[derive(Clone, Debug)]
pub(super) struct MazeGrid {
    /// The numbers of rows and of columns.
    pub(super) size: [usize; 2],
    /// The rows, each followed by a wall, between two rows of walls. So every node has four cells
    /// round it.
    pub(super) cells: Vec<u8>,
    /// Whether there are slopes or water.
    has_rules: bool,
    pub(super) has_diagonals: bool,
}

impl MazeGrid {
    /// `kinds` has the cell that each byte stands for, if any. Short rows are filled with floor.
    pub(super) fn new(rows: &[&str], width: usize, kinds: &[Option<u8>], is_octile: bool) -> Self {
        let mut cells = vec![WALL; (rows.len() + 2) * (width + 1)];
        for (row, cells) in rows.iter().zip(cells.chunks_mut(width + 1).skip(1)) {
            let kinds = row.bytes().filter_map(|byte| kinds[usize::from(byte)]);
            cells[..width].fill(FLOOR);
            cells[..width].iter_mut().zip(kinds).for_each(|(cell, kind)| *cell = kind);
        }
        let has_rules = SLOPES.iter().chain(&[WATER]).any(|kind| cells.contains(kind));
        Self { size: [rows.len(), width], cells, has_rules, has_diagonals: is_octile }
    }

    /// The nodes, in reading order.
    pub(super) fn nodes(&self) -> impl Iterator<Item = u32> {
        self.cells.iter().positions(|&kind| kind != WALL).map(|place| place as u32)
    }

    #[inline]
    pub(super) fn place(&self, [row, column]: MazeCell) -> u32 {
        ((row + 1) * (self.size[1] + 1) + column) as u32
    }

    #[inline]
    pub(super) fn cell(&self, node: u32) -> MazeCell {
        let stride = self.size[1] as u32 + 1;
        [(node / stride - 1) as usize, (node % stride) as usize]
    }

    /// The cost of entering a node.
    #[inline]
    pub(super) fn cost(&self, node: u32) -> u64 {
        let kind = self.cells[node as usize];
        if kind.is_ascii_digit() { u64::from(kind - b'0') } else { 1 }
    }

    /// The cells above, to the left, to the right and below.
    #[inline]
    fn around(&self, node: u32) -> [u32; 4] {
        let stride = self.size[1] as u32 + 1;
        [node - stride, node - 1, node + 1, node + stride]
    }

    #[inline]
    fn allows(&self, from: u32, direction: usize, to: u32) -> bool {
        let (from, to) = (self.cells[from as usize], self.cells[to as usize]);
        let may_leave = || from == SLOPES[direction] || !SLOPES.contains(&from);
        let may_enter = || to != SLOPES[3 - direction] && (from == WATER) == (to == WATER);
        from != WALL && to != WALL && (!self.has_rules || may_leave() && may_enter())
    }

    /// Where a diagonal move leads. It cuts no corner: both ways round it must be open.
    #[inline]
    fn diagonal(&self, node: u32, direction: u32) -> Option<u32> {
        let ([upright, level], around) = (DIAGONALS[direction as usize - 4], self.around(node));
        let next = (around[upright] + around[level]).wrapping_sub(node);
        let is_open = |first: usize, second| {
            self.allows(node, first, around[first]) && self.allows(around[first], second, next)
        };
        (is_open(upright, level) && is_open(level, upright)).then_some(next)
    }

    /// Calls `emit` with the direction of each move from a node, and the node that it reaches.
    #[inline]
    pub(super) fn for_each_out(&self, node: u32, mut emit: impl FnMut(u32, u32)) {
        for (direction, next) in self.around(node).into_iter().enumerate() {
            if self.allows(node, direction, next) {
                emit(direction as u32, next);
            }
        }
        for direction in if self.has_diagonals { 4..8 } else { 0..0 } {
            if let Some(next) = self.diagonal(node, direction) {
                emit(direction, next);
            }
        }
    }

    /// Calls `emit` with the direction of each move into a node, and the node that it leaves.
    #[inline]
    pub(super) fn for_each_in(&self, node: u32, mut emit: impl FnMut(u32, u32)) {
        let around = self.around(node);
        for (side, before) in around.into_iter().enumerate() {
            if self.allows(before, 3 - side, node) {
                emit(3 - side as u32, before);
            }
        }
        for (direction, [upright, level]) in (4..8).zip(DIAGONALS).filter(|_| self.has_diagonals) {
            let before = (around[3 - upright] + around[3 - level]).wrapping_sub(node);
            let is_node = self.cells.get(before as usize).is_some_and(|&kind| kind != WALL);
            if is_node && self.diagonal(before, direction).is_some() {
                emit(direction, before);
            }
        }
    }

    /// The node in a row and a column, from 1, or why there is none.
    pub(super) fn node_at(&self, row: usize, column: usize) -> Result<u32, String> {
        let [rows, columns] = self.size;
        if !(1..=rows).contains(&row) || !(1..=columns).contains(&column) {
            return Err(format!("the maze's cells run from 1,1 to {rows},{columns}"));
        }
        let node = self.place([row - 1, column - 1]);
        (self.cells[node as usize] != WALL).then_some(node).ok_or("that cell is a wall".into())
    }
}
