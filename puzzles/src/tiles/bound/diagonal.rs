//! Whether a quota has the tiles for its turning, seen along the diagonals.
//!
//! Measure from the middle of one step to the middle of the next. Then a straight moves one line
//! along each diagonal, but a turn moves one line along its own diagonal and none along the other.
//! So a [bridge](crate::tiles::bridge) of span `s` takes `s - 1` of the straights and turns that go
//! its way, and a pair, which serves both axes, serves only one diagonal.
//!
//! Take three bridges in a row that turn to one hand, the third at least as wide as the second. The
//! last two must cross the ray that leads outwards from the start of the first, or they would make
//! a simple curve across a strip with a full turn in it. The nearest cell on that ray is two lines
//! out, so the second bridge is wider than the first by two. The same holds in reverse where spans
//! shrink. A turn to the other hand adds two bridges, which widen the spans by no less.

use crate::tiles::Chain;
use crate::tiles::bridge::{Bridge, diagonal_direction};
use crate::tiles::grid::{Heading, passes, slot, step, stride};
use crate::tiles::quota::Quota;

/// Whether some part of a quota could complete a chain that has begun.
#[inline]
pub(super) fn allows(chain: &Chain, quota: &Quota) -> bool {
    allows_along(chain, quota, 0) && allows_along(chain, quota, 1)
}

/// The head lies in some bridge of the finished chain. That is one of those on the stack, which
/// must first get back to the span that it has had; any above it cancel.
#[inline]
fn allows_along(chain: &Chain, quota: &Quota, corner: Heading) -> bool {
    let (head, heading) = (chain.pose.head, chain.pose.heading);
    // Where no stack is kept, the chain from its last tile onwards is a chain too.
    let mut bridge = chain.diagonal_at(chain.tiles().len(), corner).unwrap_or_else(|| {
        Bridge::empty(head - step(heading), diagonal_direction(heading, corner))
    });
    let mut span = bridge.progress(head);
    let last = diagonal_direction(quota.to, corner);
    loop {
        let to_come = (last - bridge.direction).abs() / 4;
        let hand = (last - bridge.direction).signum();
        // Turning to that hand, a bridge is entered on one of its headings and left on the other.
        let last_span = 1 + i32::from((2 * quota.to - last) == hand);
        let must_turn = span == 1 && bridge.direction - 2 * heading == hand;
        let fits = |span, may_grow| {
            let is_retreating = step(heading).dot(stride(bridge.direction)) < 0;
            let [same, opposite] = needs(span, to_come, last_span, may_grow);
            let present = span - bridge.progress(head) - i32::from(is_retreating);
            same + i64::from(present) <= supply(quota, bridge.heading())
                && opposite <= supply(quota, bridge.heading() + 2)
        };
        let Some(below) = bridge.below(|length| chain.diagonal_at(length, corner)) else {
            return fits(span + i32::from(must_turn), true);
        };
        // It stays within the bridge below, unless that is the widest and it grows wider still.
        let outer = below.span_under(bridge);
        let keeps_hand = (last > bridge.direction) == (bridge.direction > below.direction);
        let shrinking = last_span + 2 * to_come - i32::from(!keeps_hand);
        let narrowest = if to_come == 0 { span } else { span.max(shrinking) };
        if narrowest < outer + i32::from(below.is_bottom()) && fits(narrowest, false)
            || below.is_bottom() && fits(outer + 1, true)
        {
            return true;
        }
        (bridge, span) = (below, outer);
    }
}

/// The tiles of a quota that move along the diagonal of a corner.
#[inline]
fn supply(quota: &Quota, corner: Heading) -> i64 {
    let straights = quota.straights[slot(corner)] + quota.straights[slot(corner + 1)];
    let turns = 2 * quota.pairs[slot(corner)] + passes(quota.from, quota.to, corner).abs();
    i64::from(straights + turns)
}

/// The fewest tiles in the bridges that are `to_come` after one of this span: in those that go the
/// same way, and in those that go the opposite way.
///
/// Bridge `j` of them spans at least `span + 2 j` if it is among those that grow, and at least
/// `last_span + 2 (to_come - j)` if it is among those that shrink. The widest need only exceed the
/// two beside it, which saves one where those two amounts are equal.
#[inline]
fn needs(span: i32, to_come: i32, last_span: i32, may_grow: bool) -> [i64; 2] {
    let [span, to_come, last_span] = [span, to_come, last_span].map(i64::from);
    let slack = 2 * to_come + last_span - span;
    let growing = if may_grow { (slack / 4).clamp(0, to_come) } else { 0 };
    let shrinking = to_come - growing;
    let series = |first: i64, terms: i64| terms * (first + 2 * (terms - 1));
    let mut needs = [series(span + 3, growing / 2), series(span + 1, (growing + 1) / 2)];
    needs[usize::from(to_come % 2 == 1)] += series(last_span - 1, (shrinking + 1) / 2);
    needs[usize::from(to_come % 2 == 0)] += series(last_span + 1, shrinking / 2);
    needs[usize::from(growing % 2 == 1)] -= i64::from(growing > 0 && slack % 4 == 0);
    needs
}
