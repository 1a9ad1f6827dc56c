//! How far a chain can still turn, given that turning takes bridges and bridges take steps.
//!
//! Seen along the columns, the rows or either diagonal, a chain splits into bridges as Hammersley and
//! Welsh split a self-avoiding walk.
//!
//! A *bridge* runs from one line across the axis to another, and stays between them. Every chain
//! splits into bridges whose spans first grow strictly and then shrink strictly, but for one
//! possible tie at the widest: cut it where it last stands on its farthest line, and go on cutting
//! in the same way towards each end.
//!
//! If the chain does not meet itself, a bridge is a simple curve across a strip, and such a curve
//! makes no full turn between entering the strip and leaving it. So the directions of two bridges
//! in a row differ by exactly a half turn, and the chain's last heading is within a quarter turn of
//! its last bridge's direction. Much net turning therefore takes many bridges, and many bridges
//! take many steps.

use super::grid::{Heading, Octant, Point, kind, passes, slot, step, stride};
use super::quota::Quota;
use super::{Bag, Tile};

/// The farthest heading towards `limit` that the bag has the steps to reach, seen along the columns
/// and the rows. A chain from its last tile onwards is a chain too, so earlier tiles are left aside.
///
/// The spans of the bridges grow and then shrink by at least one at a time. Where a spiral keeps its
/// hand, a difference of just one puts a bridge's end in the column next to the ring inside it. It
/// cannot turn while it passes that ring, which is two cells tall (or one, if it is an end of the
/// chain), so it takes that many straights. With none to spare, the spans differ by two.
#[inline]
pub(super) fn farthest(bag: &Bag, board: Option<Point>, from: Heading, limit: Heading) -> Heading {
    let hand = if limit < from { -1 } else { 1 };
    // No quota has more straights or pairs than the one that does not turn.
    let spare = Quota::new(bag, from, from);
    let widest = board.map_or([i32::MAX; 2], |board| [board.x - 1, board.y - 1]);
    // The straights at the far end of a bridge on this heading, and of one that goes the other way.
    let straights = |heading| [0, 2].map(|turn| bag.stock(Tile::straight(heading + turn + hand)));

    // Whether there are steps enough for so many bridges after the one on heading `first`.
    let allows = |first: Heading, bridges: i32| {
        let last = first + 2 * hand * bridges;
        let mut steps =
            [first, first + 2].map(|heading| Quota { to: last, ..spare }.steps(heading));
        // The first bridge has a step, which the last tile has taken if it goes that way.
        steps[0] -= i32::from(first != from);
        let (outwards, inwards) = (straights(first + 2), straights(last));
        let fits = |before: i32| {
            let after = bridges - 1 - before;
            // The widest bridge need not go round anything.
            let as_widest = (least_span(before, outwards) + 1).max(least_span(after - 1, inwards));
            let span =
                as_widest.min(least_span(before + 1, outwards)).min(least_span(after, inwards));
            let steps = &mut steps[slot(before + 1) % 2];
            *steps -= span;
            *steps >= 0 && span <= widest[slot(first) % 2]
        };
        (0..bridges).all(fits) && steps[0] >= 0
    };
    [from, from + hand].into_iter().fold(limit, |limit, first| {
        // Bisect on the number of bridges to come, of which fewer are never harder.
        let (mut possible, mut most) = (0, hand * (limit - first) / 2);
        while possible < most {
            let bridges = i32::midpoint(possible + 1, most).min(2 * possible + 2);
            if allows(first, bridges) {
                possible = bridges;
            } else {
                most = bridges - 1;
            }
        }
        hand * (hand * limit).min(hand * first + 2 * possible + 1)
    })
}

/// The least span of a spiral's bridge that has so many between it and an end of the chain, if they
/// have these straights to use by turns. The innermost has only that end to pass.
#[inline]
fn least_span(inside: i32, straights: [i32; 2]) -> i32 {
    let (tight, inside) = ([(straights[0] + 1) >> 1, straights[1] >> 1], inside.max(0));
    1 + 2 * inside - tight[0].min((inside + 1) >> 1) - tight[1].min(inside >> 1)
}

/// The steps whose diagonal bridges are kept. They only sharpen a bound, and no search proves a
/// longer chain, so such a chain is laid without that cost.
const MOST_STEPS: usize = 1024;

/// A chain's bridges along the two diagonals. Those that later steps can still lengthen form a stack,
/// from the widest so far at the bottom to the one that ends at the chain's head on top. This holds
/// the top of both stacks after each step.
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
#[derive(Clone, Default)]
pub(super) struct Diagonals(pub(super) Vec<[Bridge; 2]>);

impl Diagonals {
    /// Records a step from `cell`.
    #[inline]
    pub(super) fn push(&mut self, cell: Point, heading: Heading) {
        if self.0.len() < MOST_STEPS {
            self.0.push([0, 1].map(|corner| self.after_step(cell, heading, corner)));
        }
    }

    fn after_step(&self, cell: Point, heading: Heading, corner: Heading) -> Bridge {
        let (length, begun) = (self.0.len(), Bridge::new(cell, heading, corner));
        let top = self.top(length, corner).filter(|it| kind(it.direction) == kind(begun.direction));
        let top = top.unwrap_or(Bridge { below: length as u32, ..begun });
        let Some(below) = self.below(top) else { return top };
        let overshoot = 1 - below.progress(cell);
        match self.below(below) {
            // The last two bridges have cancelled, and the one before them goes on.
            Some(outer) if overshoot == 0 => outer,
            None if overshoot > 0 => Bridge { below: 0, ..top },
            _ => top,
        }
    }

    /// The top bridge on the diagonal of a corner after so many steps, if it is kept.
    #[inline]
    fn top(&self, steps: usize, corner: Heading) -> Option<Bridge> {
        Some(self.0.get(steps.checked_sub(1)?)?[slot(corner) % 2])
    }

    #[inline]
    fn below(&self, bridge: Bridge) -> Option<Bridge> {
        self.top(bridge.below as usize, bridge.heading())
    }

    /// Whether some part of a quota could complete the chain that has taken so many steps to `head`,
    /// seen along the diagonal of a corner.
    ///
    /// The head lies in some bridge of the finished chain. That is one of those on the stack, which
    /// must first get back to the span that it has had; any above it cancel.
    #[inline]
    pub(super) fn allow(&self, steps: usize, head: Point, quota: &Quota, corner: Heading) -> bool {
        // Where no stack is kept, the chain is taken from its last tile onwards.
        let heading = quota.from;
        let begun = || Bridge::new(head - step(heading), heading, corner);
        let mut bridge = self.top(steps, corner).unwrap_or_else(begun);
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
            let Some(below) = self.below(bridge) else {
                return fits(span + i32::from(must_turn), true);
            };
            // It stays within the span that the bridge below had when this one began, unless that
            // is the widest and it grows wider still.
            let (outer, is_widest) = (-bridge.from - below.from, below.below == 0);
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
}

#[derive(Clone, Copy)]
pub(super) struct Bridge {
    direction: Octant,
    /// Where it began, measured in its own direction.
    from: i32,
    /// The number of steps when the bridge below was last on top, or 0 at the bottom.
    below: u32,
}

impl Bridge {
    /// The bridge on the diagonal of a corner that begins with a step from `cell`.
    #[inline]
    fn new(cell: Point, heading: Heading, corner: Heading) -> Self {
        let direction = diagonal_direction(heading, corner);
        Self { direction, from: cell.dot(stride(direction)), below: 0 }
    }

    /// The lesser of the two headings that advance it.
    #[inline]
    fn heading(self) -> Heading {
        self.direction >> 1
    }

    /// How far along this bridge a cell lies.
    #[inline]
    fn progress(self, cell: Point) -> i32 {
        cell.dot(stride(self.direction)) - self.from
    }
}

/// The direction of a step on `heading` along the diagonal that corner `corner` lies on.
#[inline]
fn diagonal_direction(heading: Heading, corner: Heading) -> Octant {
    2 * (heading - ((heading - corner) & 1)) + 1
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
