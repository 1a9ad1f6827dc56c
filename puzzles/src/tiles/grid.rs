//! Cells, directions and sets of cells. Here x grows to the right and y upwards, so left turns are
//! positive.

use std::ops::{Add, Mul, RangeInclusive, Sub};

use foldhash::HashMap;

/// A cell, or the way from one cell to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Point {
    pub(super) x: i32,
    pub(super) y: i32,
}

impl Point {
    pub(super) const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    #[inline]
    pub(super) fn dot(self, other: Self) -> i32 {
        self.x * other.x + self.y * other.y
    }
}

impl Add for Point {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<i32> for Point {
    type Output = Self;
    #[inline]
    fn mul(self, times: i32) -> Self {
        Self::new(self.x * times, self.y * times)
    }
}

/// A direction of travel that remembers full turns: quarter turns to the left of rightwards. So 0
/// and 4 both point right, but a chain gets from one to the other by turning left four times.
///
/// *Corner* `h` is the one between headings `h` and `h + 1`.
pub(super) type Heading = i32;

/// The four headings, without full turns.
pub(super) const HEADINGS: [Heading; 4] = [0, 1, 2, 3];

/// The place of a heading, or of a corner, in an array of four.
#[inline]
pub(super) fn slot(heading: Heading) -> usize {
    (heading.cast_unsigned() % 4) as usize
}

/// One step on a heading.
#[inline]
pub(super) fn step(heading: Heading) -> Point {
    [Point::new(1, 0), Point::new(0, 1), Point::new(-1, 0), Point::new(0, -1)][slot(heading)]
}

/// A direction in eighths of a turn: `2 h` is heading `h`, and `2 h + 1` the diagonal that the pairs
/// of corner `h` follow. Like a heading, it remembers full turns.
pub(super) type Octant = i32;

/// The place of an octant in an array of eight.
#[inline]
pub(super) fn kind(direction: Octant) -> usize {
    (direction.cast_unsigned() % 8) as usize
}

/// One king's move in a direction: how far one straight, or one pair, goes.
#[inline]
pub(super) fn stride(direction: Octant) -> Point {
    const X: [i32; 8] = [1, 1, 0, -1, -1, -1, 0, 1];
    Point::new(X[kind(direction)], X[kind(direction - 2)])
}

/// How many of the numbers in `from..to` point as `heading` does; negative if `to` is the less.
#[inline]
pub(super) fn passes(from: Heading, to: Heading, heading: Heading) -> i32 {
    ((to - heading + 3) >> 2) - ((from - heading + 3) >> 2)
}

/// The heading in a range that points as this one does and is nearest to it. If there is none, it
/// gives one outside the range.
#[inline]
pub(super) fn nearest(heading: Heading, range: &RangeInclusive<Heading>) -> Heading {
    let lowest = range.start() + (heading - range.start()).rem_euclid(4);
    let highest = range.end() - (range.end() - heading).rem_euclid(4);
    heading.max(lowest).min(highest)
}

/// A rectangle of cells, with both corners inside it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rect {
    pub(super) low: Point,
    pub(super) high: Point,
}

impl Rect {
    #[inline]
    pub(super) fn including(self, cell: Point) -> Self {
        Self {
            low: Point::new(self.low.x.min(cell.x), self.low.y.min(cell.y)),
            high: Point::new(self.high.x.max(cell.x), self.high.y.max(cell.y)),
        }
    }

    /// The width and the height.
    #[inline]
    pub(super) fn size(self) -> Point {
        self.high - self.low + Point::new(1, 1)
    }

    #[inline]
    pub(super) fn fits(self, board: Point) -> bool {
        self.size().x <= board.x && self.size().y <= board.y
    }

    /// The cells that a board of this size can cover while it covers this rectangle.
    #[inline]
    pub(super) fn reach(self, board: Point) -> Self {
        let slack = board - self.size();
        Self { low: self.low - slack, high: self.high + slack }
    }

    /// The board of this size that has this rectangle in its middle.
    pub(super) fn centred_on(self, board: Point) -> Self {
        let slack = board - self.size();
        let low = self.low - Point::new(slack.x / 2, slack.y / 2);
        Self { low, high: low + board - Point::new(1, 1) }
    }
}

/// The side of a *window*: the largest square whose cells are the bits of a `u128`, row by row.
pub(super) const SIDE: i32 = 11;
/// A window's lowest row, all its cells, and its leftmost column.
pub(super) const ROW: u128 = (1 << SIDE) - 1;
pub(super) const ALL: u128 = (1 << (SIDE * SIDE)) - 1;
pub(super) const COLUMN: u128 = ALL / ROW;

/// The bit of a cell, counted from a window's lowest, leftmost one.
#[inline]
pub(super) fn bit(cell: Point) -> u128 {
    1 << (cell.y * SIDE + cell.x)
}

/// A square of 64 by 64 cells, row by row.
type CellChunk = [u64; 64];

/// The chunk around the origin is kept apart, so that a short chain never meets the hash table.
#[derive(Clone)]
pub(super) struct CellSet {
    central: CellChunk,
    others: HashMap<Point, Box<CellChunk>>,
}

/// A cell's chunk, and its row and column there.
#[inline]
fn locate(cell: Point) -> (Point, usize, u32) {
    let Point { x, y } = cell + Point::new(32, 32);
    (Point::new(x >> 6, y >> 6), (y.cast_unsigned() % 64) as usize, x.cast_unsigned() % 64)
}

impl CellSet {
    pub(super) fn new() -> Self {
        Self { central: [0; 64], others: HashMap::default() }
    }

    #[inline]
    pub(super) fn contains(&self, cell: Point) -> bool {
        let (chunk, row, column) = locate(cell);
        self.chunk(chunk)[row] >> column & 1 == 1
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

    /// The cells of a window that are absent, and lie within a rectangle that meets the window. Its
    /// lowest, leftmost cell is `corner`.
    #[inline]
    pub(super) fn free(&self, corner: Point, within: Rect) -> u128 {
        let (chunk, first, column) = locate(corner);
        let rows = (first..first + SIDE as usize).rev();
        let add = |all: u128, row: u128| all << SIDE | row & ROW;
        let taken = if first.max(column as usize) + SIDE as usize <= 64 {
            let chunk = self.chunk(chunk);
            rows.map(|row| u128::from(chunk[row] >> column)).fold(0, add)
        } else {
            let chunks = [0, 1].map(|y| [0, 1].map(|x| self.chunk(chunk + Point::new(x, y))));
            let halves = rows.map(|row| chunks[row / 64].map(|it| u128::from(it[row % 64])));
            halves.map(|[left, right]| (right << 64 | left) >> column).fold(0, add)
        };
        let (low, high) = (within.low - corner, within.high - corner);
        let columns = ROW << low.x.max(0) & ROW >> (SIDE - 1 - high.x).max(0);
        let rows = COLUMN << (SIDE * low.y.max(0)) & COLUMN >> (SIDE * (SIDE - 1 - high.y).max(0));
        !taken & (columns * rows)
    }

    #[inline]
    fn chunk(&self, chunk: Point) -> &CellChunk {
        if chunk == Point::default() {
            return &self.central;
        }
        self.others.get(&chunk).map_or(&[0; 64], |rows| rows)
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.others.len() * size_of::<CellChunk>()
            + self.others.capacity() * size_of::<(Point, Box<CellChunk>)>()
    }
}
