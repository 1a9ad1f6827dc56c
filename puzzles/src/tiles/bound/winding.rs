//! How far a chain can still turn, given that turning takes [swings](crate::tiles::swing) and
//! swings take steps.

use std::ops::RangeInclusive;

use crate::tiles::Chain;
use crate::tiles::grid::{Heading, Point, passes, slot};
use crate::tiles::quota::Quota;
use crate::tiles::swing::Swing;

/// Those of the `endings` that the chain has the steps to reach.
#[inline]
pub(super) fn narrow(
    chain: &Chain,
    board: Option<Point>,
    endings: RangeInclusive<Heading>,
) -> RangeInclusive<Heading> {
    let heading = chain.pose.heading;
    // No quota has more straights or pairs than the one that does not turn.
    let spare = Quota::new(chain.left_over(), heading, heading);
    let widest = board.map_or([i32::MAX; 2], |board| [board.x - 1, board.y - 1]);
    let farthest = |hand: i32, limit: Heading| {
        [heading, heading + hand].into_iter().fold(limit, |limit, along| {
            let widest = widest[slot(along) % 2].into();
            Winding { chain, spare: &spare, hand, widest }.farthest(along, limit)
        })
    };
    farthest(-1, *endings.start())..=farthest(1, *endings.end())
}

/// Turning to one hand, seen along one axis.
struct Winding<'a> {
    chain: &'a Chain,
    spare: &'a Quota,
    /// 1 for the left and -1 for the right.
    hand: i32,
    /// The greatest span that the board allows.
    widest: i64,
}

impl Winding<'_> {
    /// The farthest heading, up to `limit`, that the axis of heading `along` allows.
    #[inline]
    fn farthest(&self, along: Heading, limit: Heading) -> Heading {
        let (chain, hand) = (self.chain, self.hand);
        let top = chain.swing_at(chain.tiles().len(), along);
        let top = top.unwrap_or_else(|| Swing::unbegun(chain.pose.head, along));
        // Bisect on the number of swings to come, of which fewer are never harder.
        let (mut possible, mut most) = (0, hand * (limit - top.heading) / 2);
        while possible < most {
            let swings = i32::midpoint(possible + 1, most).min(2 * possible + 2);
            if self.allows(top, top.heading + 2 * hand * swings) {
                possible = swings;
            } else {
                most = swings - 1;
            }
        }
        hand * (hand * limit).min(hand * top.heading + 2 * possible + 1)
    }

    /// Whether there are steps enough for a last swing on heading `last` or beyond.
    ///
    /// The head lies in some swing of the finished chain. That is one of those on the stack, which
    /// must first get back to the span that it has had; any above it cancel.
    fn allows(&self, top: Swing, last: Heading) -> bool {
        let Self { chain, hand, .. } = *self;
        let (head, now) = (chain.pose.head, chain.pose.heading);
        let onward = i32::from(hand > 0);
        let steps = |heading| {
            let turns = passes(now + onward, last + onward, heading).abs();
            i64::from(self.spare.padding(heading) + turns)
        };
        let (mut swing, mut span) = (top, top.progress(head));
        loop {
            let below = swing.below(|length| chain.swing_at(length, top.heading));
            let to_come = i64::from(hand * (last - swing.heading) / 2).max(0);
            let onward = steps(swing.heading) + i64::from(swing.progress(head));
            let fits = |span| self.fits(span, to_come, [onward, steps(swing.heading + 2)]);
            let Some(below) = below else { return fits(span.into()) };
            let outer = i64::from(below.span_under(swing));
            // It stays within the swing below, and so must all that follow; or it becomes the widest.
            let shrinking = (to_come + 1).max(span.into());
            let stays = shrinking < outer + i64::from(below.is_bottom())
                && shrinking + every_other(to_come - 1) <= onward
                && every_other(to_come) <= steps(swing.heading + 2);
            if stays || below.is_bottom() && fits(outer + 1) {
                return true;
            }
            (swing, span) = (below, below.span_under(swing));
        }
    }

    /// Whether the widest swing so far, of at least this span, and `to_come` more can be made from
    /// so many steps in its direction and against it.
    fn fits(&self, least_span: i64, to_come: i64, [onward, back]: [i64; 2]) -> bool {
        for growing in 0..=to_come {
            // Spans go up by ones from `span`, and then down by ones to 1.
            let shrinking = to_come - growing;
            let span = least_span.max(shrinking - growing).max(1);
            let peak = span + growing;
            let mut needs = [
                every_other(peak - growing % 2) - every_other(span - 2),
                every_other(peak - (growing + 1) % 2) - every_other(span - 1),
            ];
            if span == least_span && (needs[0] > onward || needs[1] > back || peak > self.widest) {
                break;
            }
            needs[usize::from(growing % 2 == 0)] += every_other(shrinking);
            needs[usize::from(growing % 2 == 1)] += every_other(shrinking - 1);
            if needs[0] <= onward && needs[1] <= back && peak <= self.widest {
                return true;
            }
        }
        false
    }
}

/// `n + (n - 2) + (n - 4) + ...`, down to 1 or 2; and 0 for `n` from -2 to 0.
#[inline]
fn every_other(n: i64) -> i64 {
    ((n + 1) * (n + 1)) >> 2
}
