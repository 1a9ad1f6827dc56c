//! Where a chain may end, and what a board's size, edges and colouring force on it. A quota fixes the
//! last cell, and only leaving tiles out can move it.

use std::iter::once_with;

use itertools::Itertools;

use crate::tiles::grid::{HEADINGS, Heading, Octant, Point, Rect, kind, slot, step, stride};
use crate::tiles::quota::Quota;

/// The fewest tiles to leave out of a quota to put its `last` cell far enough from the origin,
/// which the chain leaves on heading `first`.
///
/// If a king needs `d` moves to get from the last cell to the first, close the chain with his path.
/// The chain can cross it only in the `d - 1` cells between, and a closed curve with `c` crossings
/// makes at most `c + 1` full turns: smooth each crossing, and it falls into that many simple loops
/// at most. So the chain's net turning, and the turns into and out of the king's path, add up to at
/// most `4 d` quarter turns.
pub(super) fn loss_for_distance(quota: &Quota, first: Heading, last: Point) -> Option<i32> {
    let turning = quota.to - first;
    if turning.abs() + 4 <= 4 * last.x.abs().max(last.y.abs()) {
        return Some(0);
    }
    let turn = |from: Heading, to: Heading| turn(turning, to - from);
    let needed = |back| (turning.abs() + turn(quota.to, back) + turn(back, first)) / 4;
    let loss = |back, distance: i32| quota.loss(back, distance.max(1) + last.dot(step(back)));

    // On an exact diagonal the king has no choice of side, which matters if both turns are sharp.
    let (one, other) = (quota.to + 2, first + 2);
    let on_diagonal = once_with(|| {
        let distance = (turn(one, other) == 1).then(|| needed(one) - 1)?;
        Some(loss(one, distance)?.max(loss(other, distance)?))
    });
    let losses = HEADINGS.into_iter().map(|back| loss(back, needed(back))).chain(on_diagonal);
    losses.flatten().take_while_inclusive(|&loss| loss > 0).min()
}

/// The quarter turns that a change of heading adds to a chain's net `turning`, where the chain meets a
/// line that closes it. The line may take a half turn to either side, so that counts with the chain's
/// own hand.
fn turn(turning: i32, change: Heading) -> i32 {
    [0, 1, 2, -1][slot(if turning < 0 { -change } else { change })]
}

/// Whether a chain of exactly these tiles, from a first tile on the origin to its `last` cell, has
/// its ends far enough apart, given how few straights it has.
///
/// The king goes along a diagonal and along an axis, in either order. The chain crosses his level
/// or upright part in a single cell only by a straight; any other crossing there takes two cells.
/// If an end of the chain runs along that part, the cell of the end may be one of the two.
pub(super) fn are_far_enough(quota: &Quota, last: Point) -> bool {
    let (long, short) = (last.x.abs().max(last.y.abs()), last.x.abs().min(last.y.abs()));
    let towards = |way: Point| (0..8).find(|&direction| stride(direction) == way * -1);
    let signs = Point::new(last.x.signum(), last.y.signum());
    let Some(diagonal) = towards(signs) else { return false };
    let rest = last - signs * short;
    let axis = towards(Point::new(rest.x.signum(), rest.y.signum())).unwrap_or(diagonal);

    let turning = quota.to - quota.from;
    let hand = if turning < 0 { -1 } else { 1 };
    let turn = |from: Octant, to: Octant| [0, 1, 2, 3, 4, -3, -2, -1][kind(hand * (to - from))];
    let straights = quota.straights[slot(axis / 2 + 1)] + quota.straights[slot(axis / 2 - 1)];
    [[axis, diagonal], [diagonal, axis]].into_iter().all(|[out, back]| {
        let turns = [turn(2 * quota.to, out), turn(out, back), turn(back, 2 * quota.from)];
        let full_turns = (2 * turning.abs() + turns[0] + turns[1] + turns[2]) / 8;
        let along = i32::from(turns[0] == 4) + i32::from(turns[2] == 4);
        let crossings = short + ((long - short - 1 + straights + along) >> 1);
        long == short || full_turns <= crossings + 1
    })
}

/// The fewest tiles to leave out of a quota to bring its `last` cell into a rectangle.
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
pub(super) fn clear_of_edges(within: Rect, board: Point, first: Heading, last: Heading) -> Rect {
    let turn = |from: Heading, to: Heading| turn(last - first, to - from);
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
pub(super) fn loss_for_runs(quota: &Quota, board: Point) -> i32 {
    let mut loss = 0;
    for heading in HEADINGS {
        let straights = quota.straights[slot(heading)];
        let is_present = slot(heading) == slot(quota.from);
        let runs = quota.steps(heading) - straights + i32::from(is_present);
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
pub(super) fn most_by_colouring(straights: i32, board: Point) -> i32 {
    let scarcest = (board.x / 2).saturating_mul(board.y / 2);
    scarcest.saturating_mul(4).saturating_add(3 + 2 * straights)
}
