//! A maze or a grid of costs, as one byte for each cell. Its edges are never stored.

use itertools::Itertools;

/// A row and a column, from zero.
pub(super) type Cell = [usize; 2];

pub(super) const WALL: u8 = b'#';
pub(super) const FLOOR: u8 = b'.';
/// Water is entered only from water, and left only for water.
pub(super) const WATER: u8 = b'W';
/// The slope of each direction. A direction's opposite is as far from the other end.
pub(super) const SLOPES: [u8; 4] = *b"^<>v";

/// A node is a cell's place in `cells`. A cell is a wall, floor, water, a slope, or a digit that is
/// the cost of entering it.
#[derive(Clone, Debug)]
pub(super) struct Grid {
    size: [usize; 2],
    /// The rows, each followed by a wall, between two rows of walls. So every node has four cells
    /// round it.
    cells: Vec<u8>,
    /// Whether there are slopes or water.
    has_rules: bool,
}

impl Grid {
    /// A grid of floor.
    pub(super) fn new(size @ [rows, columns]: [usize; 2]) -> Self {
        let mut cells = vec![WALL; (rows + 2) * (columns + 1)];
        for row in cells.chunks_mut(columns + 1).skip(1).take(rows) {
            row[..columns].fill(FLOOR);
        }
        Self { size, cells, has_rules: false }
    }

    #[inline]
    pub(super) fn set(&mut self, cell: Cell, kind: u8) {
        let place = self.place(cell);
        self.cells[place as usize] = kind;
        self.has_rules |= kind == WATER || SLOPES.contains(&kind);
    }

    /// The numbers of rows and of columns.
    pub(super) fn size(&self) -> [usize; 2] {
        self.size
    }

    /// One more than the greatest node.
    pub(super) fn bound(&self) -> usize {
        self.cells.len()
    }

    /// The nodes, in reading order.
    pub(super) fn nodes(&self) -> impl Iterator<Item = u32> {
        self.cells.iter().positions(|&kind| kind != WALL).map(|place| place as u32)
    }

    #[inline]
    pub(super) fn place(&self, [row, column]: Cell) -> u32 {
        ((row + 1) * (self.size[1] + 1) + column) as u32
    }

    #[inline]
    pub(super) fn cell(&self, node: u32) -> Cell {
        let stride = self.size[1] as u32 + 1;
        [(node / stride - 1) as usize, (node % stride) as usize]
    }

    /// What a cell of the grid holds.
    pub(super) fn kind(&self, cell: Cell) -> u8 {
        self.cells[self.place(cell) as usize]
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

    /// Calls `emit` with the direction of each move from a node, and the node that it reaches.
    #[inline]
    pub(super) fn for_each_out(&self, node: u32, mut emit: impl FnMut(u32, u32)) {
        for (direction, next) in self.around(node).into_iter().enumerate() {
            if self.allows(node, direction, next) {
                emit(direction as u32, next);
            }
        }
    }

    /// Calls `emit` with the direction of each move into a node, and the node that it leaves.
    #[inline]
    pub(super) fn for_each_in(&self, node: u32, mut emit: impl FnMut(u32, u32)) {
        for (side, before) in self.around(node).into_iter().enumerate() {
            if self.allows(before, 3 - side, node) {
                emit(3 - side as u32, before);
            }
        }
    }

    /// The node named `ROW,COLUMN`, or why there is none.
    pub(super) fn node_named(&self, name: &str) -> Result<u32, String> {
        let numbers =
            name.trim_matches(['(', ')']).split([',', ' ']).filter(|part| !part.is_empty());
        let Some((Ok(row), Ok(column))) = numbers.map(str::parse::<usize>).collect_tuple() else {
            return Err("a cell of a maze is ROW,COLUMN, counted from 1".into());
        };
        let [rows, columns] = self.size;
        if !(1..=rows).contains(&row) || !(1..=columns).contains(&column) {
            return Err(format!("the maze's cells run from 1,1 to {rows},{columns}"));
        }
        let cell = [row - 1, column - 1];
        if self.kind(cell) == WALL {
            Err("that cell is a wall".into())
        } else {
            Ok(self.place(cell))
        }
    }
}
