//! How far a chain can still turn, given that turning takes [bridges](crate::tiles::bridge) and
//! bridges take steps.
//!
//! The spans of the bridges grow and then shrink by at least one at a time. Where a spiral keeps its
//! hand, a difference of just one puts a bridge's end in the column next to the ring inside it. It
//! cannot turn while it passes that ring, which is two cells tall (or one, if it is an end of the
//! chain), so it takes that many straights. With none to spare, the spans differ by two.

use crate::tiles::bridge::Bridge;
use crate::tiles::grid::{Heading, passes, slot};
use crate::tiles::quota::Quota;
use crate::tiles::{Bag, Chain, Tile, Tiles};

/// The farthest heading towards `limit` that the chain has the steps to end on.
#[inline]
pub(super) fn farthest(tiles: &Tiles, chain: &Chain, limit: Heading) -> Heading {
    let heading = chain.pose.heading;
    let hand = if limit < heading { -1 } else { 1 };
    // No quota has more straights or pairs than the one that does not turn.
    let spare = Quota::new(chain.left_over(), heading, heading);
    let widest = tiles.board.map_or([i32::MAX; 2], |board| [board.x - 1, board.y - 1]);
    [heading, heading + hand].into_iter().fold(limit, |limit, along| {
        let widest = widest[slot(along) % 2];
        Winding { chain, bag: &tiles.bag, spare: &spare, hand, widest }.farthest(along, limit)
    })
}

/// Turning to one hand, seen along one axis.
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
    /// The farthest heading, up to `limit`, that the axis of heading `along` allows.
    #[inline]
    fn farthest(&self, along: Heading, limit: Heading) -> Heading {
        let (chain, hand) = (self.chain, self.hand);
        let top = chain.bridge_at(chain.tiles().len(), along);
        let top = top.unwrap_or_else(|| Bridge::empty(chain.pose.head, 2 * along));
        // Bisect on the number of bridges to come, of which fewer are never harder.
        let (mut possible, mut most) = (0, hand * (limit - top.heading()) / 2);
        while possible < most {
            let bridges = i32::midpoint(possible + 1, most).min(2 * possible + 2);
            if self.allows(top, top.heading() + 2 * hand * bridges) {
                possible = bridges;
            } else {
                most = bridges - 1;
            }
        }
        hand * (hand * limit).min(hand * top.heading() + 2 * possible + 1)
    }

    /// Whether there are steps enough for a last bridge on heading `last` or beyond.
    ///
    /// The head lies in some bridge of the finished chain. That is one of those on the stack, which
    /// must first get back to the span that it has had; any above it cancel.
    fn allows(&self, top: Bridge, last: Heading) -> bool {
        let (chain, head) = (self.chain, self.chain.pose.head);
        let (mut bridge, mut span) = (top, top.progress(head));
        loop {
            let Some(below) = bridge.below(|length| chain.bridge_at(length, top.heading())) else {
                return self.fits(bridge, span.max(1), None, last);
            };
            // It stays within the bridge below, unless that is the widest and it grows wider still.
            let outer = below.span_under(bridge);
            if self.fits(bridge, span, Some(outer - 1 + i32::from(below.is_bottom())), last)
                || below.is_bottom() && self.fits(bridge, outer + 1, None, last)
            {
                return true;
            }
            (bridge, span) = (below, outer);
        }
    }

    /// Whether the steps left can take a bridge to at least this span, and make those that follow it
    /// up to heading `last`. With a `ceiling` on its span, they must all shrink.
    #[inline]
    fn fits(&self, bridge: Bridge, mut span: i32, ceiling: Option<i32>, last: Heading) -> bool {
        let Self { chain, hand, .. } = *self;
        let (now, onward) = (chain.pose.heading, i32::from(hand > 0));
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
        let growing = |before: i32| span + widening(before, ahead, bridge.may_begin_the_chain());

        steps[0] -= span - bridge.progress(chain.pose.head);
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
