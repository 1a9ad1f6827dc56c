//! A set of cells on an unbounded board, a bit for each.

use foldhash::HashMap;

use super::grid::Point;

/// A square of 64 by 64 cells, row by row.
type Patch = [u64; 64];

/// The patch around the origin is kept apart, so that a short chain never meets the hash table.
#[derive(Clone)]
pub(super) struct Cells {
    home: Patch,
    others: HashMap<Point, Box<Patch>>,
}

/// A cell's patch, and its row and column there.
#[inline]
fn locate(cell: Point) -> (Point, usize, u32) {
    let Point { x, y } = cell + Point::new(32, 32);
    (Point::new(x >> 6, y >> 6), (y.cast_unsigned() % 64) as usize, x.cast_unsigned() % 64)
}

impl Cells {
    pub(super) fn new() -> Self {
        Self { home: [0; 64], others: HashMap::default() }
    }

    #[inline]
    pub(super) fn contains(&self, cell: Point) -> bool {
        let (patch, row, column) = locate(cell);
        self.row(patch, row) >> column & 1 == 1
    }

    /// Adds the cell if it is absent, and removes it if it is present.
    #[inline]
    pub(super) fn toggle(&mut self, cell: Point) {
        let (patch, row, column) = locate(cell);
        let rows = if patch == Point::default() {
            &mut self.home
        } else {
            self.others.entry(patch).or_insert_with(|| Box::new([0; 64]))
        };
        rows[row] ^= 1 << column;
    }

    /// The rows of the square whose lowest, leftmost cell is `corner`, with that column in bit 0.
    /// Bits past `SIDE` mean nothing.
    #[inline]
    pub(super) fn square<const SIDE: usize>(&self, corner: Point) -> [u64; SIDE] {
        let (patch, row, column) = locate(corner);
        if patch == Point::default() && row.max(column as usize) + SIDE <= 64 {
            return std::array::from_fn(|up| self.home[row + up] >> column);
        }
        std::array::from_fn(|up| {
            let patch = patch + Point::new(0, (row + up >= 64).into());
            let [left, right] =
                [patch, patch + Point::new(1, 0)].map(|patch| self.row(patch, (row + up) % 64));
            ((u128::from(right) << 64 | u128::from(left)) >> column) as u64
        })
    }

    #[inline]
    fn row(&self, patch: Point, row: usize) -> u64 {
        if patch == Point::default() {
            return self.home[row];
        }
        self.others.get(&patch).map_or(0, |rows| rows[row])
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.others.len() * size_of::<Patch>()
            + self.others.capacity() * size_of::<(Point, Box<Patch>)>()
    }
}
