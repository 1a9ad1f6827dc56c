//! What a board's size, edges and colouring force on a quota.

use crate::tiles::grid::{HEADINGS, Heading, Point, Rect, passes, slot};
use crate::tiles::quota::Quota;

/// The fewest tiles to leave out of a quota to bring its `last` cell into a rectangle.
#[inline]
pub(super) fn loss_for_last_cell(quota: &Quota, last: Point, within: Rect) -> Option<i32> {
    let (over, under) = (last - within.high, within.low - last);
    let across = if over.x > 0 { (0, over.x) } else { (2, under.x.max(0)) };
    let along = if over.y > 0 { (1, over.y) } else { (3, under.y.max(0)) };
    // One pair may serve both axes, but every step dropped is a tile dropped.
    let loss = quota.loss(across.0, across.1)?.max(quota.loss(along.0, along.1)?);
    Some(loss.max(across.1 + along.1))
}

/// The part of a rectangle where a chain can end, if it leaves the origin on heading `first`, ends
/// on heading `last` and does not meet itself. An end cannot wind round unless it is clear of the
/// board's edges.
///
/// Say that the last cell lies to the right of the first. Draw a line in from the left to the first
/// cell, and one out to the right from the last. The whole curve makes no more full turns than it
/// has crossings, and the chain can cross those lines only in the columns beyond its two ends. So
/// the board has at least that many such columns.
#[inline]
pub(super) fn clear_of_edges(within: Rect, board: Point, first: Heading, last: Heading) -> Rect {
    let hand = if last < first { -1 } else { 1 };
    // A line may make a half turn to either side, so that counts with the chain's own hand.
    let turn = |from: Heading, to: Heading| [0, 1, 2, -1][slot(hand * (to - from))];
    let farthest = |line: Heading, side: i32| {
        let full_turns = ((last - first).abs() + turn(line, first) + turn(last, line)) / 4;
        (side - 1 - full_turns).max(0)
    };
    let Rect { low, high } = within;
    Rect {
        low: Point::new(low.x.max(-farthest(2, board.x)), low.y.max(-farthest(3, board.y))),
        high: Point::new(high.x.min(farthest(0, board.x)), high.y.min(farthest(1, board.y))),
    }
}

/// The straights of a quota that no run has room for. Each run but the present one begins with a
/// turn, and each holds at most the board's side less two straights.
#[inline]
pub(super) fn loss_for_runs(quota: &Quota, board: Point) -> i32 {
    let onward = i32::from(quota.to > quota.from);
    let mut loss = 0;
    for heading in HEADINGS {
        let straights = quota.straights[slot(heading)];
        let turns = passes(quota.from + onward, quota.to + onward, heading).abs();
        let is_present = slot(heading) == slot(quota.from);
        let runs = quota.padding(heading) - straights + turns + i32::from(is_present);
        let side = if heading % 2 == 0 { board.x } else { board.y };
        loss += (straights - runs.saturating_mul((side - 2).max(0))).max(0);
    }
    loss
}

/// The most tiles that can lie apart on a board, with no more than so many straights.
///
/// Colour each cell by the parities of its column and row. Turns take a chain round the four colours
/// in order, and a straight reverses that order. So at most three tiles lie before, between or
/// after those of the scarcest colour, and two more for each straight.
#[inline]
pub(super) fn most_by_colouring(straights: i32, board: Point) -> i32 {
    let scarcest = (board.x / 2).saturating_mul(board.y / 2);
    scarcest.saturating_mul(4).saturating_add(3 + 2 * straights)
}
