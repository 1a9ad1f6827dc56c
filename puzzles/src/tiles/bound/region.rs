//! The free cells that the head of a chain can reach, seen through a window of one bit a cell.

use crate::tiles::Chain;
use crate::tiles::grid::{ALL, COLUMN, Point, ROW, Rect, SIDE, bit};

/// One colour of a chessboard, since the side is odd.
const DARK: u128 = ALL & (u128::MAX / 3);

/// Where the rest of a chain can lie.
pub(super) struct FreeRegion {
    /// The window's lowest, leftmost cell.
    corner: Point,
    cells: u128,
    /// Whether the region goes on beyond the window.
    is_open: bool,
    /// The most tiles that it can take.
    pub(super) capacity: i32,
}

impl FreeRegion {
    /// `None` where there is no board and the head is on the outside of the chain.
    pub(super) fn around(chain: &Chain, board: Option<Point>) -> Option<Self> {
        let (head, extent) = (chain.head, chain.extent());
        let (below, above) = (head - extent.low, extent.high - head);
        if board.is_none() && [below.x, below.y, above.x, above.y].contains(&0) {
            return None;
        }
        let far = Point::new(SIDE, SIDE);
        let allowed = board.map(|board| extent.reach(board));
        let Rect { low, high } = allowed.unwrap_or(Rect { low: head - far, high: head + far });
        // The window is centred on the head, and then slid to waste nothing off the board.
        let place = |at: i32, low: i32, high: i32| (at - SIDE / 2).min(high + 1 - SIDE).max(low);
        let corner = Point::new(place(head.x, low.x, high.x), place(head.y, low.y, high.y));
        let free = chain.cells.free(corner, Rect { low, high });
        let (low, high) = (low - corner, high - corner);
        let edges = [
            (low.x < 0, COLUMN),
            (high.x >= SIDE, COLUMN << (SIDE - 1)),
            (low.y < 0, ROW),
            (high.y >= SIDE, ROW << (SIDE * (SIDE - 1))),
        ];
        let exits = edges.iter().filter(|(is_exit, _)| *is_exit).fold(0, |all, (_, e)| all | e);

        let first = bit(head - corner);
        let mut cells = flood(first, free);
        let is_open = cells & exits != 0;
        let mut capacity = board.map_or(i32::MAX, |board| {
            board.x.saturating_mul(board.y) - (chain.tiles().len() as u32).cast_signed()
        });
        if is_open {
            cells = flood(cells | exits & free, free);
        } else {
            capacity = capacity.min(longest_within(cells, first));
        }
        Some(Self { corner, cells, is_open, capacity })
    }

    /// A lower bound on the steps from a cell to the nearest that is in the region.
    pub(super) fn distance_to(&self, cell: Point) -> i32 {
        let Point { x, y } = cell - self.corner;
        let inside = Point::new(x.clamp(0, SIDE - 1), y.clamp(0, SIDE - 1));
        let outside = (x - inside.x).abs() + (y - inside.y).abs();
        // Beyond the window, any cell may be in an open region.
        let most = if self.is_open { (1 + x.min(y)).min(SIDE - x.max(y)).max(0) } else { i32::MAX };
        let (mut near, mut distance) = (bit(inside), outside);
        while near & self.cells == 0 && distance < most {
            (near, distance) = (spread(near), distance + 1);
        }
        distance.min(most)
    }
}

/// The cells to the right of these, to the left, above and below.
#[inline]
fn shifts(cells: u128) -> [u128; 4] {
    [cells << 1 & !COLUMN, (cells & !COLUMN) >> 1, cells << SIDE, cells >> SIDE]
}

#[inline]
fn spread(cells: u128) -> u128 {
    let [right, left, up, down] = shifts(cells);
    (cells | right | left | up | down) & ALL
}

/// The `free` cells that are connected to these.
#[inline]
fn flood(mut cells: u128, free: u128) -> u128 {
    loop {
        let more = spread(cells) & free;
        if more == cells {
            return cells;
        }
        cells = more;
    }
}

/// An upper bound on the cells of a path from `first`. A path alternates colours, and a cell with
/// only one neighbour can only be its last.
fn longest_within(cells: u128, first: u128) -> i32 {
    let [a, b, c, d] = shifts(cells);
    let passable = cells & ((a | b) & (c | d) | a & b | c & d) | first;
    let own = if first & DARK == 0 { !DARK } else { DARK };
    let count = |colour: u128| {
        let dead_end = i32::from(cells & !passable & colour != 0);
        ((passable & colour).count_ones().cast_signed(), dead_end)
    };
    let ((same, same_end), (other, other_end)) = (count(own), count(!own));
    let odd = 2 * (same + same_end - 1).min(other) + 1;
    let even = 2 * same.min(other + other_end);
    odd.max(even)
}
