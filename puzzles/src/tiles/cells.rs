//! A set of cells on an unbounded board, a bit for each.

use foldhash::HashMap;

use super::grid::Point;

/// A square of 64 by 64 cells, row by row.
type Chunk = [u64; 64];

/// The chunk around the origin is kept apart, so that a short chain never meets the hash table.
#[derive(Clone)]
pub(super) struct Cells {
    central: Chunk,
    others: HashMap<Point, Box<Chunk>>,
}

/// A cell's chunk, and its row and column there.
#[inline]
fn locate(cell: Point) -> (Point, usize, u32) {
    let Point { x, y } = cell + Point::new(32, 32);
    (Point::new(x >> 6, y >> 6), (y.cast_unsigned() % 64) as usize, x.cast_unsigned() % 64)
}

impl Cells {
    pub(super) fn new() -> Self {
        Self { central: [0; 64], others: HashMap::default() }
    }

    #[inline]
    pub(super) fn contains(&self, cell: Point) -> bool {
        let (chunk, row, column) = locate(cell);
        self.row(chunk, row) >> column & 1 == 1
    }

    /// Adds the cell if it is absent, and removes it if it is present.
    #[inline]
    pub(super) fn toggle(&mut self, cell: Point) {
        let (chunk, row, column) = locate(cell);
        let rows = if chunk == Point::default() {
            &mut self.central
        } else {
            self.others.entry(chunk).or_insert_with(|| Box::new([0; 64]))
        };
        rows[row] ^= 1 << column;
    }

    /// The rows of the square whose lowest, leftmost cell is `corner`, with that column in bit 0.
    /// Bits past `SIDE` mean nothing.
    #[inline]
    pub(super) fn square<const SIDE: usize>(&self, corner: Point) -> [u64; SIDE] {
        let (chunk, row, column) = locate(corner);
        if chunk == Point::default() && row.max(column as usize) + SIDE <= 64 {
            return std::array::from_fn(|up| self.central[row + up] >> column);
        }
        std::array::from_fn(|up| {
            let chunk = chunk + Point::new(0, (row + up >= 64).into());
            let [left, right] =
                [chunk, chunk + Point::new(1, 0)].map(|chunk| self.row(chunk, (row + up) % 64));
            ((u128::from(right) << 64 | u128::from(left)) >> column) as u64
        })
    }

    #[inline]
    fn row(&self, chunk: Point, row: usize) -> u64 {
        if chunk == Point::default() {
            return self.central[row];
        }
        self.others.get(&chunk).map_or(0, |rows| rows[row])
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.others.len() * size_of::<Chunk>()
            + self.others.capacity() * size_of::<(Point, Box<Chunk>)>()
    }
}
