//! How far a chain can still turn, given that turning takes [`Bridge`]s and bridges take steps.
//!
//! If the chain does not meet itself, a bridge is a simple curve across a strip, and such a curve
//! makes no full turn between entering the strip and leaving it. So the directions of two bridges
//! in a row differ by exactly a half turn, and the chain's last heading is within a quarter turn of
//! its last bridge's direction. Much net turning therefore takes many bridges, and many bridges
//! take many steps.

use crate::tiles::bridge::{Bridge, diagonal_direction};
use crate::tiles::grid::{Heading, passes, slot, step, stride};
use crate::tiles::quota::Quota;
use crate::tiles::{Bag, Chain, Tile, Tiles};

/// The farthest heading towards `limit` that a chain has the steps to end on, seen along the columns
/// and the rows.
///
/// The spans of the bridges grow and then shrink by at least one at a time. Where a spiral keeps its
/// hand, a difference of just one puts a bridge's end in the column next to the ring inside it. It
/// cannot turn while it passes that ring, which is two cells tall (or one, if it is an end of the
/// chain), so it takes that many straights. With none to spare, the spans differ by two.
pub(super) fn farthest(tiles: &Tiles, chain: &Chain, limit: Heading) -> Heading {
    let Chain { head, heading, .. } = *chain;
    let hand = if limit < heading { -1 } else { 1 };
    // No quota has more straights or pairs than the one that does not turn.
    let spare = &Quota::new(chain.left_over(), heading, heading);
    let widest = tiles.board.map_or([i32::MAX; 2], |board| [board.x - 1, board.y - 1]);
    [heading, heading + hand].into_iter().fold(limit, |limit, along| {
        let widest = widest[slot(along) % 2];
        let winding = Winding { chain, bag: &tiles.bag, spare, hand, widest };
        let top = chain.bridges.axes.top(chain.tiles().len(), along);
        let top = top.unwrap_or_else(|| Bridge::new(head, 2 * along));
        // Bisect on the number of bridges to come, of which fewer are never harder.
        let (mut possible, mut most) = (0, hand * (limit - top.heading()) / 2);
        while possible < most {
            let bridges = i32::midpoint(possible + 1, most).min(2 * possible + 2);
            if winding.allows(top, top.heading() + 2 * hand * bridges) {
                possible = bridges;
            } else {
                most = bridges - 1;
            }
        }
        hand * (hand * limit).min(hand * top.heading() + 2 * possible + 1)
    })
}

/// Turning to one hand, seen along the columns or the rows.
struct Winding<'a> {
    chain: &'a Chain,
    /// The bag before any tile was laid.
    bag: &'a Bag,
    spare: &'a Quota,
    /// 1 for the left and -1 for the right.
    hand: i32,
    /// The greatest span that the board allows.
    widest: i32,
}

impl Winding<'_> {
    /// Whether there are steps enough for a last bridge on heading `last` or beyond.
    ///
    /// The head lies in some bridge of the finished chain. That is one of those on the stack, which
    /// must first get back to the span that it has had; any above it cancel.
    fn allows(&self, top: Bridge, last: Heading) -> bool {
        let (mut bridge, mut span) = (top, top.progress(self.chain.head));
        while let Some(below) = self.chain.bridges.axes.below(bridge) {
            // It stays within the bridge below, unless that is the widest and it grows wider still.
            let (outer, is_widest) = below.span_under(bridge);
            if self.fits(bridge, span, Some(outer - 1 + i32::from(is_widest)), last)
                || is_widest && self.fits(bridge, outer + 1, None, last)
            {
                return true;
            }
            (bridge, span) = (below, outer);
        }
        self.fits(bridge, span.max(1), None, last)
    }

    /// Whether the steps left can take a bridge to at least this span, and make those that follow it
    /// up to heading `last`. With a `ceiling` on its span, they must all shrink.
    #[inline]
    fn fits(&self, bridge: Bridge, mut span: i32, ceiling: Option<i32>, last: Heading) -> bool {
        let Self { chain, hand, .. } = *self;
        let (now, onward) = (chain.heading, i32::from(hand > 0));
        let mut steps = [bridge.heading(), bridge.heading() + 2].map(|heading| {
            self.spare.padding(heading) + passes(now + onward, last + onward, heading).abs()
        });
        // The straights at the far end of a bridge, for each direction of bridge.
        let straights = |bag: &Bag, from: Heading| {
            [from, from + 2].map(|heading| bag.stock(Tile::straight(heading + hand)))
        };
        let to_come = (hand * (last - bridge.heading()) / 2).max(0);
        let (left, all) = (straights(chain.left_over(), last), straights(self.bag, last));
        // The least span of a shrinking bridge that has so many after it. The straights that keep
        // the first one tight lie at the end of the present bridge, and may have been laid already.
        let shrinking = |after: i32| match after {
            ..0 => 0,
            _ if after + 1 < to_come => 1 + widening(after, left, true),
            _ => 1 + widening(after, all, true).max(widening(after - 1, left, true) + after.min(1)),
        };
        if let Some(ceiling) = ceiling {
            span = span.max(shrinking(to_come - 1) + 1);
            if span > ceiling {
                return false;
            }
        }
        let ahead = straights(chain.left_over(), bridge.heading() + 2);
        // A bridge that began in the column of the first tile may begin the chain.
        let growing = |before: i32| span + widening(before, ahead, bridge.from == 0);

        steps[0] -= span - bridge.progress(chain.head);
        if span > self.widest || steps[0] < 0 {
            return false;
        }
        (0..to_come).all(|before| {
            let after = to_come - 1 - before;
            let mut span = shrinking(after);
            if ceiling.is_none() {
                // The widest bridge need not go round anything.
                let widest = (growing(before) + 1).max(shrinking(after - 1));
                span = span.min(growing(before + 1)).min(widest);
            }
            let steps = &mut steps[slot(before + 1) % 2];
            *steps -= span;
            *steps >= 0 && span <= self.widest
        })
    }
}

/// The least by which a spiral's span grows over so many bridges, if they have these straights to
/// use by turns. The first may have only the chain's own end to pass.
#[inline]
fn widening(bridges: i32, straights: [i32; 2], from_an_end: bool) -> i32 {
    let tight = [(straights[0] + i32::from(from_an_end)) >> 1, straights[1] >> 1];
    let bridges = bridges.max(0);
    2 * bridges - tight[0].min((bridges + 1) >> 1) - tight[1].min(bridges >> 1)
}

/// Whether some part of a quota could complete a chain, seen along the diagonal of a corner. It goes
/// down the stack as [`Winding::allows`] does.
///
/// Measure from the middle of one step to the middle of the next. Then a straight moves one line
/// along each diagonal, but a turn moves one line along its own diagonal and none along the other.
/// So a bridge of span `s` takes `s - 1` of the straights and turns that go its way, and a pair,
/// which serves both axes, serves only one diagonal.
///
/// Take three bridges in a row that turn to one hand, the third at least as wide as the second. The
/// last two must cross the ray that leads outwards from the start of the first, or they would make
/// a simple curve across a strip with a full turn in it. The nearest cell on that ray is two lines
/// out, so the second bridge is wider than the first by two. The same holds in reverse where spans
/// shrink. A turn to the other hand adds two bridges, which widen the spans by no less.
#[inline]
pub(super) fn diagonal_allows(chain: &Chain, quota: &Quota, corner: Heading) -> bool {
    let (head, heading, stacks) = (chain.head, chain.heading, &chain.bridges.diagonals);
    // Where no stack is kept, the chain from its last tile onwards is a chain too.
    let begun = || Bridge::new(head - step(heading), diagonal_direction(heading, corner));
    let mut bridge = stacks.top(chain.tiles().len(), corner).unwrap_or_else(begun);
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
        let Some(below) = stacks.below(bridge) else {
            return fits(span + i32::from(must_turn), true);
        };
        let (outer, is_widest) = below.span_under(bridge);
        let keeps_hand = (last > bridge.direction) == (bridge.direction > below.direction);
        let shrinking = last_span + 2 * to_come - i32::from(!keeps_hand);
        let narrowest = if to_come == 0 { span } else { span.max(shrinking) };
        if narrowest < outer + i32::from(is_widest) && fits(narrowest, false)
            || is_widest && fits(outer + 1, true)
        {
            return true;
        }
        (bridge, span) = (below, outer);
    }
}

/// The tiles of a quota that move along the diagonal of a corner.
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
