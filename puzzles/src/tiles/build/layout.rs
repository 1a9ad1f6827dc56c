//! Two scrolls, joined back to back into one chain.
//!
//! The chain winds out from its first tile, goes once round a wide octagon that takes up all the
//! straights and pairs that are left, and winds in to its last tile. The second half is built from
//! the end backwards, as a scroll like the first: to take steps in reverse order only turns their
//! shape upside down. The halves meet on one side, the *peak*, and cannot touch if a line separates
//! their hulls.

use itertools::{Itertools, iproduct};

use super::scroll::{Octant, Scroll, Stock, kind, stride};
use crate::tiles::grid::{HEADINGS, Heading, Point, passes, step};
use crate::tiles::quota::Quota;

/// The way that a chain turns: from its first heading back to one hook, on through the peak to the
/// other hook, and back to its last heading. A chain that turns enough anyway has no use for hooks,
/// and then they are its first and last sides.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Layout {
    hooks: [Octant; 2],
    peak: Octant,
    /// Both scrolls have a side that faces the peak. Each in turn takes this many halves of its stock.
    shares: [i32; 2],
}

/// A chain that a layout has made.
pub(super) struct Design {
    halves: [Scroll; 2],
    /// The straights or pairs on the peak.
    bridge: i32,
    /// The number of steps.
    pub(super) length: i32,
}

impl Layout {
    /// The layouts worth trying for a quota, the likeliest first.
    pub(super) fn all(quota: &Quota) -> impl Iterator<Item = Self> {
        let (first, last) = (2 * quota.from, 2 * quota.to);
        let hand = if last < first { -1 } else { 1 };
        let hands = [hand, -hand].into_iter().take(if (last - first).abs() <= 8 { 2 } else { 1 });
        let offsets = [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6];
        let (hooked, shares) = match (last - first).abs() {
            ..48 => (0..=4, &[[1, 2], [2, 0], [0, 2]][..]),
            _ => (4..=4, &[[1, 2]][..]),
        };
        let layouts = iproduct!(hooked.clone().rev(), hooked.rev(), shares, hands, offsets);
        let layouts = layouts.filter_map(move |(before, after, &shares, hand, offset)| {
            let peak = quota.from + quota.to + offset;
            let hooks = [
                hand * (hand * first).min(hand * peak - before),
                hand * (hand * last).max(hand * peak + after),
            ];
            // A staircase can join the halves only if they come to it from its two ends.
            (peak % 2 == 0 || !hooks.contains(&peak)).then_some(Self { hooks, peak, shares })
        });
        layouts.unique()
    }

    /// Lays as much of a quota as this layout can, if that makes more steps than `to_beat`.
    pub(super) fn design(self, quota: &Quota, to_beat: i32) -> Option<Design> {
        let mut stock = self.stock(quota)?;
        let sides = [2 * quota.from, 2 * quota.to, self.hooks[0], self.hooks[1]];
        let (low, high) = sides.into_iter().minmax().into_option()?;
        let unreached: i32 = (high + 1..low + 8).map(|side| tiles_on(side, &stock)).sum();
        if quota.length() - unreached <= to_beat {
            return None;
        }

        let mut cores = [(0, quota.from), (1, quota.to)].map(|(half, heading)| {
            Scroll::new(heading, self.hooks[half], self.peak, self.shares[half])
        });
        while !cores.iter().all(Scroll::has_core) {
            for core in cores.iter_mut().filter(|core| !core.has_core()) {
                core.wind(&mut stock)?;
            }
        }

        // The sides that run against the peak push the cores together: shorten them until they part.
        let (mut length, mut against) = (quota.length(), [4, 3, -3].into_iter());
        loop {
            let (mut design, surplus, left) = Design::finish(cores.clone(), stock)?;
            design.length = length - (0..8).map(|side| tiles_on(side, &left)).sum::<i32>();
            if design.length <= to_beat {
                return None;
            }
            if (0..8).any(|direction| design.gap(direction) > 0) {
                return Some(design);
            }
            let side = self.peak + against.next()?;
            let gain = -stride(side).dot(stride(self.peak));
            let cut = ((gain - design.gap(self.peak)) / gain).min(surplus[kind(side)]);
            stock[kind(side)] -= cut;
            length -= cut * (1 + (side & 1));
        }
    }

    /// The quota's straights and pairs, less the pairs that it takes to go out to a hook and back.
    fn stock(self, quota: &Quota) -> Option<Stock> {
        let Quota { from, to, .. } = *quota;
        let out = from + (self.hooks[0] - 2 * from) / 2;
        let back = to + (self.hooks[1] - 2 * to) / 2;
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

impl Design {
    /// Winds the outer sides. Gives also what each took beyond its need, and the stock left.
    fn finish(mut halves: [Scroll; 2], mut stock: Stock) -> Option<(Self, Stock, Stock)> {
        let mut surplus = [0; 8];
        for half in &mut halves {
            while half.tip.sides_left() > 0 {
                let side = kind(half.tip.side);
                surplus[side] += half.wind(&mut stock)?;
            }
        }
        let bridge = std::mem::take(&mut stock[kind(halves[0].tip.side)]);
        Some((Self { halves, bridge, length: 0 }, surplus, stock))
    }

    /// How far the second half's hull lies beyond the first's, in one direction.
    fn gap(&self, direction: Octant) -> i32 {
        let [first, second] = [&self.halves[0].tip, &self.halves[1].tip];
        let shared = if first.side % 2 == 0 { step(first.side / 2) } else { Point::default() };
        let last = first.cell + stride(first.side) * self.bridge + second.cell - shared;
        last.dot(stride(direction)) - first.hull[kind(direction)] - second.hull[kind(direction)]
    }

    pub(super) fn steps(&self) -> Vec<Heading> {
        let mut steps = self.halves[0].steps(self.bridge);
        // On a straight peak, the last step of each half is the same step.
        let shared = usize::from(self.halves[0].tip.side % 2 == 0);
        steps.extend(self.halves[1].steps(0).into_iter().rev().skip(shared));
        steps
    }
}
