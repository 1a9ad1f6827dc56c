//! Two spirals, joined back to back into one chain.
//!
//! The chain winds out from its first tile, goes once round a wide octagon that takes up all the
//! straights and pairs that are left, and winds in to its last tile. The second half is built from
//! the end backwards, as a spiral like the first: to take steps in reverse order only turns their
//! shape upside down. The halves meet on one side, the *junction*, and cannot touch if a line
//! separates their hulls.

use itertools::{Itertools, iproduct};

use super::spiral::{Spiral, Stock};
use crate::tiles::grid::{HEADINGS, Heading, Octant, Point, kind, passes, step, stride};
use crate::tiles::quota::Quota;

/// The way that a chain turns: from its first heading back to one reversal, on through the junction
/// to the other reversal, and back to its last heading. A chain that turns enough anyway has no use
/// for reversals, and then they are its first and last sides.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct SpiralLayout {
    reversals: [Octant; 2],
    junction: Octant,
    /// Both spirals have a side that faces the junction. Each in turn takes this many halves of its
    /// stock.
    shares: [i32; 2],
}

/// A chain that a layout has made.
pub(super) struct DoubleSpiral {
    halves: [Spiral; 2],
    /// The straights or pairs on the junction.
    middle: i32,
    /// The number of steps.
    pub(super) length: i32,
}

impl SpiralLayout {
    /// The layouts worth trying for a quota, the likeliest first.
    pub(super) fn all(quota: &Quota) -> impl Iterator<Item = Self> {
        let (first, last) = (2 * quota.from, 2 * quota.to);
        let hand = if last < first { -1 } else { 1 };
        let hands = [hand, -hand].into_iter().take(if (last - first).abs() <= 8 { 2 } else { 1 });
        let offsets = [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6];
        let (margins, shares) = match (last - first).abs() {
            ..48 => (0..=4, &[[1, 2], [2, 0], [0, 2]][..]),
            _ => (4..=4, &[[1, 2]][..]),
        };
        let layouts = iproduct!(margins.clone().rev(), margins.rev(), shares, hands, offsets);
        let layouts = layouts.filter_map(move |(before, after, &shares, hand, offset)| {
            let junction = quota.from + quota.to + offset;
            let reversals = [
                hand * (hand * first).min(hand * junction - before),
                hand * (hand * last).max(hand * junction + after),
            ];
            // A staircase can join the halves only if they come to it from its two ends.
            (junction % 2 == 0 || !reversals.contains(&junction)).then_some(Self {
                reversals,
                junction,
                shares,
            })
        });
        layouts.unique()
    }

    /// Lays as much of a quota as this layout can, if that makes more steps than `to_beat`.
    pub(super) fn lay(self, quota: &Quota, to_beat: i32) -> Option<DoubleSpiral> {
        let mut stock = self.stock(quota)?;
        let sides = [2 * quota.from, 2 * quota.to, self.reversals[0], self.reversals[1]];
        let (low, high) = sides.into_iter().minmax().into_option()?;
        let unreached: i32 = (high + 1..low + 8).map(|side| tiles_on(side, &stock)).sum();
        if quota.length() - unreached <= to_beat {
            return None;
        }

        let mut cores = [(0, quota.from), (1, quota.to)].map(|(half, heading)| {
            Spiral::new(heading, self.reversals[half], self.junction, self.shares[half])
        });
        while !cores.iter().all(Spiral::has_core) {
            for core in cores.iter_mut().filter(|core| !core.has_core()) {
                core.wind(&mut stock)?;
            }
        }

        // The sides that run against the junction bring the cores closer: shorten them until the
        // hulls are disjoint.
        let (mut length, mut against) = (quota.length(), [4, 3, -3].into_iter());
        loop {
            let (mut laid, surplus, left) = DoubleSpiral::finish(cores.clone(), stock)?;
            laid.length = length - (0..8).map(|side| tiles_on(side, &left)).sum::<i32>();
            if laid.length <= to_beat {
                return None;
            }
            if (0..8).any(|direction| laid.gap(direction) > 0) {
                return Some(laid);
            }
            let side = self.junction + against.next()?;
            let gain = -stride(side).dot(stride(self.junction));
            let cut = ((gain - laid.gap(self.junction)) / gain).min(surplus[kind(side)]);
            stock[kind(side)] -= cut;
            length -= cut * (1 + (side & 1));
        }
    }

    /// The quota's straights and pairs, less the pairs that it takes to go out to a reversal and
    /// back.
    fn stock(self, quota: &Quota) -> Option<Stock> {
        let Quota { from, to, .. } = *quota;
        let out = from + (self.reversals[0] - 2 * from) / 2;
        let back = to + (self.reversals[1] - 2 * to) / 2;
        let mut stock = [0; 8];
        for (index, corner) in HEADINGS.into_iter().enumerate() {
            let crossings = |from: Heading, to: Heading| passes(from, to, corner).abs();
            let made = crossings(from, out) + crossings(out, back) + crossings(back, to);
            stock[2 * index] = quota.straights[index];
            stock[2 * index + 1] = quota.pairs[index] - (made - crossings(from, to)) / 2;
        }
        stock.iter().all(|&count| count >= 0).then_some(stock)
    }
}

fn tiles_on(side: Octant, stock: &Stock) -> i32 {
    stock[kind(side)] * (1 + (side & 1))
}

impl DoubleSpiral {
    /// Winds the outer sides. Gives also what each took beyond its need, and the stock left.
    fn finish(mut halves: [Spiral; 2], mut stock: Stock) -> Option<(Self, Stock, Stock)> {
        let mut surplus = [0; 8];
        for half in &mut halves {
            while half.head.sides_left() > 0 {
                let side = kind(half.head.side);
                surplus[side] += half.wind(&mut stock)?;
            }
        }
        let middle = std::mem::take(&mut stock[kind(halves[0].head.side)]);
        Some((Self { halves, middle, length: 0 }, surplus, stock))
    }

    /// How far the second half's hull lies beyond the first's, in one direction.
    fn gap(&self, direction: Octant) -> i32 {
        let [first, second] = [&self.halves[0].head, &self.halves[1].head];
        let shared = if first.side % 2 == 0 { step(first.side / 2) } else { Point::default() };
        let last = first.cell + stride(first.side) * self.middle + second.cell - shared;
        last.dot(stride(direction)) - first.hull[kind(direction)] - second.hull[kind(direction)]
    }

    /// A byte for each heading, since there may be ten million.
    pub(super) fn steps(&self) -> Vec<u8> {
        let mut steps = Vec::with_capacity(self.length.cast_unsigned() as usize);
        self.halves[0].add_steps(self.middle, &mut steps);
        let half = steps.len();
        self.halves[1].add_steps(0, &mut steps);
        // On a straight junction, the last step of each half is the same step.
        if self.halves[0].head.side % 2 == 0 {
            steps.pop();
        }
        steps[half..].reverse();
        steps
    }
}
