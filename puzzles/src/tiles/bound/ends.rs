//! Where a chain may end. A quota fixes the last cell, and only leaving tiles out can move it.

use crate::tiles::grid::{HEADINGS, Heading, Point, Rect, slot, step};
use crate::tiles::quota::Quota;

/// The fewest tiles to leave out of a quota to bring its `last` cell into a rectangle.
#[inline]
pub(super) fn price_of_board(quota: &Quota, last: Point, within: Rect) -> Option<i32> {
    let (over, under) = (last - within.high, within.low - last);
    let across = if over.x > 0 { (0, over.x) } else { (2, under.x.max(0)) };
    let along = if over.y > 0 { (1, over.y) } else { (3, under.y.max(0)) };
    // One pair may serve both axes, but every step dropped is a tile dropped.
    let price = quota.price(across.0, across.1)?.max(quota.price(along.0, along.1)?);
    Some(price.max(across.1 + along.1))
}

/// The fewest tiles to leave out of a quota to put its `last` cell far enough from an earlier
/// one. That is taken as the origin, and as the start of a chain that leaves on heading `first`.
///
/// If a king needs `d` moves to get from the last cell to the first, close the chain with his path.
/// The chain can cross it only in the `d - 1` cells between, and a closed curve with `c` crossings
/// makes at most `c + 1` full turns: smooth each crossing, and it falls into that many simple loops
/// at most. So the chain's net turning, and the turns into and out of the king's path, add up to at
/// most `4 d` quarter turns.
#[inline]
pub(super) fn price_of_distance(quota: &Quota, first: Heading, last: Point) -> Option<i32> {
    let turning = quota.to - first;
    if turning.abs() + 4 <= 4 * last.x.abs().max(last.y.abs()) {
        return Some(0);
    }
    price_when_near(quota, first, last)
}

fn price_when_near(quota: &Quota, first: Heading, last: Point) -> Option<i32> {
    let turning = quota.to - first;
    let hand = if turning < 0 { -1 } else { 1 };
    // The king may take a half turn to either side, so it counts with the chain's own hand.
    let turn = |from: Heading, to: Heading| [0, 1, 2, -1][slot(hand * (to - from))];
    let needed = |back| (turning.abs() + turn(quota.to, back) + turn(back, first)) / 4;
    let price = |back, distance: i32| quota.price(back, distance.max(1) + last.dot(step(back)));

    let mut cheapest = None;
    for back in HEADINGS {
        match price(back, needed(back)) {
            Some(0) => return Some(0),
            Some(price) => cheapest = Some(cheapest.map_or(price, |cheapest| price.min(cheapest))),
            None => {}
        }
    }
    // On an exact diagonal the king has no choice of side, which matters if both turns are sharp.
    let (one, other) = (quota.to + 2, first + 2);
    if turn(one, other) == 1
        && let Some((a, b)) = price(one, needed(one) - 1).zip(price(other, needed(one) - 1))
    {
        return Some(cheapest.map_or(a.max(b), |cheapest| a.max(b).min(cheapest)));
    }
    cheapest
}
